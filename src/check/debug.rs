//! The debugger as a value: a [`Session`] is advanced with its launch, and a [`Stop`] answers with data.
//!
//! A session follows one work-item, the *focus*, and the rest of the focus's group moves in step with it. When it
//! stops, [`Launch::advance`](crate::Launch::advance) returns early and [`Launch::stop`](crate::Launch::stop) has the
//! answers. Where it stops does not depend on the slices in which the launch is advanced, so it can also
//! [go back](Stop::go_back), by running again.
//!
//! ```
//! use spirloom::check::debug::{Motion, Session};
//! use spirloom::{Buffer, Context, Program, Queue};
//!
//! # let spirv = include_bytes!("../self_test/kernels.spv");
//! let mut session = Session::new();
//! let context = Context::default().for_observer(&session);
//! let program = Program::build(&context, spirv)?;
//! let (input, sum) = (Buffer::read_only(&[3, 7, 5])?, Buffer::<i32>::zeroed(&context, 3)?);
//! let mut kernel = program.kernel("add")?;
//! kernel.set_arg("a", &input)?;
//! kernel.set_arg("b", &input)?;
//! kernel.set_arg("sum", &sum)?;
//!
//! let mut queue = Queue::new(&context);
//! let mut launch = queue.start(&kernel, 3)?.with_observer(&mut session, &|_| None)?;
//! launch.advance(u64::MAX)?;
//! let mut stop = launch.stop().expect("it stops at the first line");
//! stop.follow([2, 0, 0])?;
//! assert_eq!(stop.evaluate("get_global_id(0) * 10")?.to_string(), "20");
//! stop.go(Motion::Continue);
//! launch.finish()?;
//! assert_eq!(sum.to_vec(), [6, 14, 10]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Names and source are given as they are. What displays itself is [printable](super::printable).

pub use observe::debug::{Address, Array, Breakpoint, Call, Cause, Encoding, File, Following, Motion, Place, Point};
pub use observe::debug::{Progress, Refusal, Session, Stop, Target, Value, Variable, WorkItem};
