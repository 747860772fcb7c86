//! What the debugger says of a launch, besides values.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use compiler::probes::symbols::Place;
use engine::interface::Fault;

use super::value::Value;
use crate::scene::triple;
use crate::text::printable;

pub(super) type Result<T> = core::result::Result<T, Refusal>;

/// Why a question has no answer, or a request cannot be met.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// No variable of this name can be seen from the chosen call.
    UnknownVariable(String),
    /// The group of the work-item with this global id has ended.
    Finished([u64; 3]),
    /// The text is no expression, for this reason.
    Malformed(String),
    /// Any other reason, in words.
    Other(String),
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self::Other(reason)
    }
}

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self::Other(reason.into())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownVariable(name) => write!(f, "there is no variable `{}` here", printable(name)),
            Self::Finished(id) => write!(f, "work-item {} has finished", triple(*id)),
            Self::Malformed(reason) | Self::Other(reason) => f.write_str(&printable(reason)),
        }
    }
}

impl core::error::Error for Refusal {}

/// Why a launch has stopped. There may be several reasons at once.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Cause {
    /// It has come to the first line, or as far as it was asked to go.
    Arrived,
    /// The work-item with this global id ended while it was being stepped.
    Finished([u64; 3]),
    /// A breakpoint has been reached.
    #[non_exhaustive]
    Breakpoint {
        /// Its number.
        number: usize,
    },
    /// Something that is watched has changed.
    #[non_exhaustive]
    Watchpoint {
        /// The watchpoint's number.
        number: usize,
        /// What it watches, as it was given.
        expression: String,
        /// The global id of the work-item that wrote.
        writer: [u64; 3],
        /// Where it wrote.
        place: Place,
        /// The value before.
        old: Value,
        /// The value now.
        new: Value,
        /// Whether it was met on the way back. The write is then about to happen, and `old` is what it will write.
        is_undone: bool,
    },
    /// It has gone back as far as it can, to the first step of a launch.
    #[non_exhaustive]
    Beginning {
        /// Whether no launch came before this one.
        is_first: bool,
    },
    /// [`Session::interrupt`](super::Session::interrupt) was called.
    Interrupted,
    /// The launch has ended with a fault, and cannot go on.
    Fault(Fault),
}

/// One of the calls that a work-item is in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call {
    /// Tells it from the kernel's other calls, of the same function too.
    pub id: u32,
    /// The function's name, or its id as in `%12`.
    pub function: String,
    /// Its parameters.
    pub arguments: Vec<Variable>,
    /// What it is about to run, or where it makes the next call.
    pub place: Place,
    /// The SPIR-V instruction there, unless the listing is itself the source.
    pub instruction: Option<String>,
}

/// A variable, as one work-item has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Whether it is a parameter of its function.
    pub is_parameter: bool,
    /// Its value.
    pub value: Value,
}

/// A variable or an argument in a work-group's local memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Array {
    /// Its name.
    pub name: String,
    /// The flat address of its first element.
    pub address: u64,
    /// The length of each dimension, the outermost first. `tile[16][17]` has two, an argument one, and a scalar none.
    pub shape: Vec<usize>,
    /// The bytes from one element to the next.
    pub element_size: usize,
    /// Every element, row after row.
    pub elements: Vec<Value>,
}

/// A work-item of the group that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorkItem {
    /// Its global id.
    pub id: [u64; 3],
    /// How far it is.
    pub progress: Progress,
}

/// How far a work-item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It has run nothing.
    NotStarted,
    /// It is about to run this.
    Active(Place),
    /// It was last here, and waits or has returned.
    Idle(Place),
}
