//! What a [`Profiler`](super::Profiler) has counted, as plain data: a [`Profile`] for each kernel, with [`Counts`] for
//! the whole of it, for each line and for each access. A [`Count`] gives each figure its name.
//!
//! ```
//! use spirloom::check::Profiler;
//! use spirloom::check::profile::{Count, Pattern};
//! use spirloom::{Buffer, Context, NdRange, Program, Queue};
//!
//! # let spirv = include_bytes!("../self_test/kernels.spv");
//! let mut profiler = Profiler::new();
//! let context = Context::default().for_observer(&profiler);
//! let program = Program::build(&context, spirv)?;
//! let (input, sum) = (Buffer::<i32>::zeroed(&context, 64)?, Buffer::<i32>::zeroed(&context, 64)?);
//! let mut kernel = program.kernel("add")?;
//! kernel.set_arg("a", &input)?;
//! kernel.set_arg("b", &input)?;
//! kernel.set_arg("sum", &sum)?;
//! let range = NdRange::new([64]).with_local([32]);
//! Queue::new(&context).start(&kernel, range)?.with_observer(&mut profiler, &|_| None)?.finish()?;
//!
//! assert_eq!(profiler.totals().global.reads, 128);
//! assert_eq!(Count::named("used-share").unwrap().of(&profiler.totals()), Some(1.0));
//! assert!(profiler.profiles()[0].accesses.iter().all(|access| access.pattern == Pattern::Contiguous));
//! # Ok::<(), spirloom::Error>(())
//! ```
//!
//! Names and source are given as they are, and are not yet [printable](super::printable).

pub use engine::interface::Space;
pub use observe::debug::{File, Place};
pub use observe::profile::{Access, Count, Counts, Direction, Line, Moment, Pattern, Profile, Sample};
pub use observe::profile::{BANK_BYTES, BANKS, BLOCK_BYTES, Timeline, Transfers, WARP};
