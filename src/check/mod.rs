//! Tools that watch a kernel run: a [`Checker`] that finds mistakes, a [`Profiler`], and a debugger, which is a
//! [`debug::Session`] to a program and a [`Debugger`] to a person. They use no file, clock or terminal.
//!
//! Each is an [`Observer`]. A program that is built in a context [for an observer](crate::Context::for_observer) has
//! probes among its instructions, and a launch [with that observer](crate::Launch::with_observer) shows it a whole
//! chunk of work-items at each. Other programs have no probes, and pay nothing.
//!
//! ```
//! use spirloom::check::{Checker, Class};
//! use spirloom::{Buffer, Context, Program, Queue};
//!
//! # let spirv = include_bytes!("../self_test/kernels.spv");
//! let mut checker = Checker::new();
//! let context = Context::default().for_observer(&checker);
//! let program = Program::build(&context, spirv)?;
//! let (input, too_short) = (Buffer::<i32>::zeroed(&context, 8)?, Buffer::<i32>::zeroed(&context, 5)?);
//!
//! let mut kernel = program.kernel("add")?;
//! kernel.set_arg("a", &input)?;
//! kernel.set_arg("b", &input)?;
//! kernel.set_arg("sum", &too_short)?;
//! Queue::new(&context).start(&kernel, 8)?.with_observer(&mut checker, &|_| None)?.finish()?;
//!
//! let findings = checker.take_findings();
//! assert_eq!((findings[0].class(), findings[0].count()), (Class::OutOfBounds, 3));
//! # Ok::<(), spirloom::Error>(())
//! ```

pub mod debug;
pub mod profile;

#[doc(hidden)]
pub use observe::Mapping;
pub use observe::{Action, Memory, Unwritten, WorkItem};
pub use observe::{Checker, Class, Completions, Console, Debugger, Ending, Finding, Mark, Observer, Profiler};
pub use observe::{SourceFile, Sources, printable};
