//! OpenCL's objects: what each holds, and the rules that keep it consistent. None of them runs a command.

pub mod callbacks;
pub mod context;
pub mod device;
pub mod event;
mod handle;
pub mod image;
pub mod kernel;
pub mod memory;
pub mod program;
pub mod queue;
pub mod sampler;
pub mod shape;
pub mod shared;

pub use handle::{Handle, Kind, Object, Ref, Still, WeakRef, held_by_client, hold_still, publish};
