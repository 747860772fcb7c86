//! What keeps time and memory bounded, whatever the module: the limits that a user sets, and a build's share of them.

#[cfg(feature = "alloc")]
mod build;
mod settings;

#[cfg(feature = "alloc")]
pub use build::{Exceeded, HAS_ROOM, Limits, MAX_LOOP_DEPTH, Tuning};
pub use settings::{Limit, Settings};
