//! The debugger as a value: a [`Session`] is advanced with its launch, and a [`Stop`] answers with data.

mod answers;
mod evaluate;
mod expression;
mod history;
mod inspector;
mod journal;
mod local;
mod motion;
mod number;
mod points;
mod search;
mod session;
mod state;
mod stop;
mod swizzle;
mod types;
mod value;
mod watch;

pub use self::answers::{Array, Call, Cause, Progress, Refusal, Variable, WorkItem};
pub use self::motion::Motion;
pub use self::points::{Breakpoint, Point, Target};
pub use self::session::Session;
pub use self::stop::{Following, Stop};
pub use self::value::{Address, Encoding, Value};
pub use super::source::File;
pub use compiler::probes::symbols::Place;
