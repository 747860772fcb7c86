//! Commands. `transfer` and `launch` turn checked arguments into a command's work, which owns all that it needs and can
//! run on any thread. `schedule` alone decides where and when, by way of `pool`, and `process` sees to `fork` and exit.

pub mod color;
pub mod launch;
mod pool;
mod printing;
mod process;
pub mod schedule;
mod task;
pub mod transfer;

use crate::Result;
use crate::system::Loan;

/// What a command does.
pub struct Work {
    run: Box<dyn FnOnce() -> Result + Send>,
    /// What it uses that is the client's.
    loans: Vec<Loan>,
}

impl Work {
    pub fn new(loans: impl IntoIterator<Item = Loan>, run: impl FnOnce() -> Result + Send + 'static) -> Work {
        Work { loans: loans.into_iter().collect(), run: Box::new(run) }
    }
}

/// The work of a command that only takes its place in the order, and keeps `objects` alive until its turn.
pub fn holding(objects: impl Send + 'static) -> Work {
    Work::new(None, move || {
        drop(objects);
        Ok(())
    })
}
