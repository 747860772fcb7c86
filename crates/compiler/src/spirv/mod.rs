//! Reads SPIR-V, as OpenCL's kernels and Vulkan's compute shaders have it. Nothing outside this module knows the dialects.
//!
//! [`Module::read`] indexes a module's declarations, and [`Module::kernel`] translates one entry point, with every call
//! inlined, into the IR. Neither panics on any input: they check what they rely on and no more, and go on after a
//! problem so that one [`Log`] can name them all.

mod census;
mod early;
#[cfg(feature = "images")]
mod image;
mod inlining;
#[cfg(feature = "shaders")]
mod interface;
mod kernel;
mod lines;
mod link;
mod log;
mod lost;
mod module;
#[cfg(feature = "check")]
mod observe;
mod operands;
#[cfg(feature = "shaders")]
mod shader;
mod spellings;
mod translate;
mod types;
mod variables;
pub mod words;
mod work;

pub use census::Census;
#[cfg(feature = "shaders")]
pub use interface::description_bytes;
pub use lines::Lines;
pub use link::link;
pub use log::Log;
pub use module::{Constant, Module};
pub use variables::Data;
