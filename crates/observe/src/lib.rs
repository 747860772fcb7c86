//! The checker, the profiler and the debugger. They read what the compiler's probes and the engine show them, and use
//! no file, clock or terminal.
//!
//! This crate lies under `spirloom`, whose module `check` has its public items and says how to use them.

#![no_std]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod checker;
pub mod debug;
#[allow(missing_docs, reason = "only the host API sees it")]
pub mod events;
mod finding;
mod lockstep;
pub mod profile;
mod prompt;
#[allow(missing_docs, reason = "only the host API sees it")]
pub mod scene;
mod shadow;
mod source;
mod text;
#[allow(missing_docs, reason = "only the host API sees the rest of it")]
pub mod unwritten;

pub use checker::{Checker, Mapping};
pub use events::Observer;
pub use finding::{Action, Class, Finding, Mark, Memory, WorkItem};
pub use profile::Profiler;
pub use prompt::{Completions, Console, Debugger, Ending};
#[doc(hidden)]
pub use source::load as load_sources;
pub use source::{SourceFile, Sources};
pub use text::printable;
pub use unwritten::Unwritten;
