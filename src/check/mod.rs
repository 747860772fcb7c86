//! Tools that watch a kernel run: a [`Checker`] that finds mistakes, a [`Profiler`] and a [`Debugger`].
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

mod checker;
mod debug;
mod finding;
mod profile;
pub(crate) mod scene;
mod shadow;
mod source;
mod table;

use core::ops::ControlFlow;

pub use checker::Checker;
pub use debug::{Completions, Console, Debugger, Ending};
pub use finding::{Class, Finding, Mark};
pub use profile::Profiler;
pub use source::{SourceFile, Sources};

use self::scene::Scene;
use crate::exec::View;
use crate::probes::{Detail, Placed};
use crate::{Error, Fault};

/// One of this module's tools. What it is told is not a stable interface, so nothing else can implement this.
pub trait Observer: sealed::Events {}

impl<T: sealed::Events> Observer for T {}

pub(crate) mod sealed {
    use super::{ControlFlow, Detail, Error, Fault, Placed, Scene, View};

    /// The observer interface. Work-groups run one after another, on the thread that advances the launch.
    pub trait Events {
        /// Which probes it needs.
        fn detail(&self) -> Detail;

        fn begin(&mut self, scene: &Scene) -> Result<(), Error>;

        fn begin_group(&mut self, scene: &Scene);

        /// A chunk has reached a probe. `Break` ends the launch.
        fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> ControlFlow<()>;

        /// Every work-item of the group has returned.
        fn end_group(&mut self, scene: &Scene);

        /// The launch is over: complete, given up, or with a fault in the chunk that is shown.
        fn end(&mut self, scene: &Scene, fault: Option<(&Fault, &View)>);
    }
}
