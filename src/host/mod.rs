//! The host API. It has OpenCL's objects, but calls are synchronous and objects borrow one another, so there is nothing
//! to release and nothing to lock.

mod address;
mod argument;
mod buffer;
#[cfg(feature = "alloc")]
mod build;
mod call;
mod context;
mod device;
mod element;
mod event;
mod extensions;
#[cfg(feature = "images")]
mod image;
mod kernel;
mod launch;
mod lowered;
#[cfg(feature = "alloc")]
mod lowering;
#[cfg(feature = "std")]
pub mod needs;
#[cfg(feature = "check")]
mod observed;
#[cfg(feature = "printf")]
mod output;
mod plan;
mod program;
mod queue;
#[cfg(feature = "check")]
pub(crate) mod quoting;
mod range;
#[cfg(feature = "shaders")]
mod shader;
#[cfg(feature = "std")]
mod shared;
#[cfg(feature = "source")]
mod source;
mod threading;
#[cfg(feature = "std")]
mod threads;
#[cfg(feature = "check")]
mod unwritten;
#[cfg(feature = "std")]
mod workers;

pub use address::AddressRange;
pub use argument::{Arg, ArgKey, IntoArg, IntoArgs, LocalBytes};
pub use buffer::{Buffer, ReadOnlyBuffer};
#[cfg(feature = "std")]
pub use build::trace_passes;
#[cfg(feature = "alloc")]
pub use build::{describe_constants, link, spec_constants};
pub use call::{MAX_PARAMS, MAX_VALUE_BYTES, MAX_WIDE_VALUE_BYTES, has_room_for};
pub use context::Context;
pub use device::{Device, Platform};
pub use element::Element;
pub use event::{Event, Status};
#[cfg(feature = "images")]
pub use image::{Image, ImageDesc, ImageFormat};
pub use kernel::{Kernel, KernelWith, bind};
pub use launch::Launch;
pub use lowered::{Parts, Sizing, working_memory_at};
#[cfg(feature = "alloc")]
pub use lowering::Lowering;
pub use program::{Program, ProgramRef};
pub use queue::Queue;
pub use range::NdRange;
#[cfg(all(feature = "shaders", feature = "images"))]
pub use shader::takes_cubes;
#[cfg(feature = "source")]
pub use source::{Module, Source};
pub use threading::{AnyThread, OneThread, Threading};
