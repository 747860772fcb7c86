//! The debugger as a value: a [`Session`] is advanced with its launch, and a [`Stop`] answers with data.

mod answers;
mod expression;
mod inspector;
mod points;
mod session;
mod state;
mod stop;
mod value;

pub use self::answers::{Call, Cause, Progress, Refusal, Variable, WorkItem};
pub use self::points::{Breakpoint, Point, Target};
pub use self::session::Session;
pub use self::stop::{Following, Motion, Stop};
pub use self::value::{Address, Encoding, Value};
pub use super::source::File;
pub use compiler::probes::symbols::Place;
