//! Runs OpenCL kernels, from OpenCL C or SPIR-V, and Vulkan compute shaders, with no JIT and no LLVM.
//!
//! Each instruction runs for a chunk of work-items in SIMD loops. Every access is bounds-checked, nothing that
//! source, a module or a kernel does can panic, and a race-free kernel gives the same bits on every machine.
//!
//! ```
//! use spirloom::{Buffer, Context, Program, Queue};
//!
//! let source = "kernel void add(global const int *a, global const int *b, global int *sum) {
//!                   size_t i = get_global_id(0);
//!                   sum[i] = a[i] + b[i];
//!               }";
//! let context = Context::default();
//! let program = Program::build_source(&context, source)?;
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
//! All but the last two are on by default. None takes anything from the API, or changes what a kernel computes.
//!
//! | Feature | Adds |
//! |---|---|
//! | `alloc` | Building SPIR-V at run time, and buffers and queues that own their memory |
//! | `std` | Threads, a clock, limits that can be changed, and the names of instructions in build logs |
//! | `source` | The OpenCL C compiler, which needs only `alloc`; and with `std`, `Bindings` for build scripts |
//! | `f64`, `f16`, `images`, `printf` | Those parts of the kernel language |
//! | `collectives` | Sub-groups, and the reductions, scans and broadcasts of a work-group |
//! | `shaders` | Vulkan compute shaders |
//! | `check` | The `check` module's tools, and a device that imitates a smaller one |
//! | `small` | The engine of a microcontroller, for testing firmware's kernels on a host. It is slower |
//! | `defmt` | `defmt::Format` for errors |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod bindings;
#[doc(hidden)]
pub mod c_api;
#[cfg(feature = "check")]
pub mod check;
mod error;
#[doc(hidden)]
pub mod float_mode;
mod host;
#[cfg(feature = "alloc")]
mod self_test;

#[cfg(all(feature = "std", feature = "source"))]
pub use bindings::script::Bindings;
/// The decoder of SPIR-V, for the driver and the command. It is not a stable interface.
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub use compiler::words;
pub use engine::exec::{OutOfBounds, Simd};
#[cfg(all(feature = "shaders", feature = "images"))]
pub use engine::interface::Comparison;
pub use engine::interface::{Access, Fault, FaultKind, KernelInfo, Location, MemoryAccess, Param, ParamKind};
#[cfg(feature = "shaders")]
pub use engine::interface::{Binding, Member};
pub use engine::interface::{Scalar, ValueType};
pub use error::{ArgumentError, ArgumentErrorKind, Error, RangeError};
/// What kernels need on a microcontroller, for the command. It is not a stable interface.
#[cfg(feature = "std")]
#[doc(hidden)]
pub use host::needs;
/// The source of faults, for jobs. It is not a stable interface.
#[cfg(feature = "check")]
#[doc(hidden)]
pub use host::quoting::SourceMap;
#[cfg(all(feature = "shaders", feature = "images"))]
#[doc(hidden)]
pub use host::takes_cubes;
pub use host::{
    AddressRange, AnyThread, Arg, ArgKey, Buffer, Context, Device, Element, Event, IntoArg, IntoArgs, Kernel,
    KernelWith, Launch, LocalBytes, NdRange, OneThread, Platform, Program, ProgramRef, Queue, ReadOnlyBuffer, Sizing,
    Status, Threading,
};
#[cfg(feature = "source")]
pub use host::{Module, Source};
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub use {compiler::Constant, host::describe_constants};
#[cfg(feature = "images")]
pub use {
    engine::interface::{Addressing, ChannelOrder, ChannelType, Filter, ImageType, Sampler},
    error::ImageError,
    host::{Image, ImageDesc, ImageFormat},
};
#[cfg(feature = "std")]
pub use {engine::limits::Limit, host::trace_passes};
#[cfg(feature = "alloc")]
pub use {
    error::BuildLog,
    host::{Lowering, link, spec_constants},
    self_test::{SelfTest, self_test},
};

/// What the source that is generated for kernels lowered at build time refers to. It is not a stable interface.
#[doc(hidden)]
pub mod __lowered {
    pub use core::sync::atomic::AtomicU8;

    pub use engine::bytecode::Datum::*;
    pub use engine::bytecode::Dimension::*;
    pub use engine::bytecode::{Axis, Bytecode, Extent, Input, Instruction, Opcode, Path};
    pub use engine::exec::{Compiled, Linked};
    #[cfg(feature = "images")]
    pub use engine::interface::{Access::*, ImageType::*};
    pub use engine::interface::{Scalar::*, *};
    pub use engine::ops::Op;
    pub use engine::ops::Width::*;
    pub use engine::storage::{Table, Text};

    pub use crate::__slot as slot;
    pub use crate::host::Parts;
}
