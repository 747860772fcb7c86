//! A SPIR-V interpreter that runs OpenCL kernels with no JIT and no LLVM.
//!
//! Each instruction runs for a chunk of work-items in SIMD loops. Every access is bounds-checked, nothing that a
//! module or a kernel does can panic, and a race-free kernel gives the same bits on every machine.
//!
//! ```
//! use spirloom::{Buffer, Context, Program, Queue};
//!
//! # let spirv = include_bytes!("self_test/kernels.spv");
//! let context = Context::default();
//! let program = Program::build(&context, spirv)?;
//! let (a, b) = (Buffer::read_only(&[3, 7, 5])?, Buffer::read_only(&[5, 7, 3])?);
//! let sum = Buffer::<i32>::zeroed(&context, 3)?;
//!
//! let mut kernel = program.kernel("add")?;
//! kernel.set_arg("a", &a)?;
//! kernel.set_arg("b", &b)?;
//! kernel.set_arg("sum", &sum)?;
//! Queue::new(&context).run(&kernel, 3)?;
//! assert_eq!(sum.to_vec(), [8, 14, 8]);
//! # Ok::<(), spirloom::Error>(())
//! ```
//!
//! # Features
//!
//! All but `defmt` are on by default. Each only adds.
//!
//! | Feature | Adds |
//! |---|---|
//! | `alloc` | Building SPIR-V at run time, and buffers and queues that own their memory |
//! | `std` | Threads, a clock, limits that can be changed, and the names of instructions in build logs |
//! | `f64`, `f16`, `images`, `printf` | Those parts of the kernel language |
//! | `collectives` | Sub-groups, and the reductions, scans and broadcasts of a work-group |
//! | `check` | The `check` module's tools, and a device that imitates a smaller one |
//! | `defmt` | `defmt::Format` for errors |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[cfg(feature = "check")]
pub mod check;
#[cfg(feature = "alloc")]
mod code;
#[cfg(feature = "alloc")]
mod collections;
mod error;
mod exec;
#[doc(hidden)]
pub mod float_mode;
mod host;
mod interface;
#[cfg(feature = "alloc")]
mod ir;
mod limits;
mod ops;
#[cfg(feature = "alloc")]
mod passes;
#[cfg(feature = "check")]
mod probes;
#[cfg(feature = "alloc")]
mod self_test;
#[cfg(feature = "alloc")]
mod spirv;
mod storage;

#[cfg(feature = "alloc")]
pub use error::BuildLog;
pub use error::{ArgumentError, ArgumentErrorKind, Error, Fault, Location, MemoryAccess, RangeError};
pub use exec::{FaultKind, OutOfBounds, Simd};
#[cfg(feature = "alloc")]
pub use host::Lowering;
#[cfg(feature = "alloc")]
pub use host::spec_constants;
pub use host::{
    AddressRange, Arg, ArgKey, Buffer, Context, Device, Element, Event, IntoArg, Kernel, Launch, NdRange, Platform,
    Program, Queue, Sizing, Status,
};
pub use interface::{Access, KernelInfo, Param, ParamKind, Scalar, ValueType};
#[cfg(feature = "std")]
pub use limits::Limit;
#[cfg(feature = "alloc")]
pub use self_test::{SelfTest, self_test};
#[cfg(feature = "alloc")]
pub use spirv::link;
#[cfg(feature = "images")]
pub use {
    error::ImageError,
    host::{Image, ImageDesc},
    interface::{Addressing, ChannelOrder, ChannelType, Filter, ImageFormat, ImageType, Sampler},
};

/// What the source that is generated for kernels lowered at build time refers to. It is not a stable interface.
#[doc(hidden)]
pub mod __lowered {
    pub use core::sync::atomic::AtomicU8;

    pub use crate::exec::Dimension::{X, Y, Z};
    pub use crate::exec::{Axis, Code, Input, Instr, Site, handlers};
    pub use crate::host::{Compiled, Parts};
    pub use crate::interface::*;
    pub use crate::ops::table::{narrow, wide};
    pub use crate::storage::{Table, Text};
}
