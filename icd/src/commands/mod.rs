//! Commands. `transfer` and `launch` turn checked arguments into a command's work, which owns all that it needs and can
//! run on any thread. `schedule` alone decides where and when, and `callbacks` alone where events call the client.

mod callbacks;
pub mod color;
pub mod launch;
pub mod schedule;
pub mod transfer;

use crate::objects::event::Work;

/// The work of a command that only takes its place in the order, and keeps `objects` alive until its turn.
pub fn holding(objects: impl Send + 'static) -> Work {
    Box::new(move || {
        drop(objects);
        Ok(())
    })
}
