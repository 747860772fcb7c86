//! What a launch tells its observer. Work-groups run one after another, on the thread that advances the launch.

use core::any::Any;
use core::ops::ControlFlow;

use compiler::probes::{Detail, Placed};
use engine::exec::View;
use engine::interface::Fault;

use super::scene::Scene;

/// One of this module's tools. What it is told is not a stable interface, so nothing else can implement this.
pub trait Observer: Events {}

impl<T: Events> Observer for T {}

/// What becomes of a launch that an observer has suspended.
pub enum Next {
    /// It goes on at once.
    Resume,
    /// It returns to its caller, and goes on when it is next advanced.
    Return,
    /// It returns to its caller, which hands over what has been printed, and asks again when it is next advanced.
    AskAgain,
    /// It ends, as one that was interrupted.
    End,
}

/// How far a launch is to go back, so that its observer can see something again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rewind {
    /// To the start of the group that began last.
    Group,
    /// To its own start.
    Launch,
    /// To the launch before it in its series.
    Earlier,
}

/// What an observer would need more memory for than it may have, or than there is.
pub struct TooLarge {
    pub what: &'static str,
    pub needed: u64,
    pub limit: Option<u64>,
}

#[doc(hidden)]
pub trait Events {
    /// Which probes it needs.
    fn detail(&self) -> Detail;

    fn begin(&mut self, scene: &Scene) -> Result<(), TooLarge>;

    fn begin_group(&mut self, scene: &Scene);

    /// A chunk has reached a probe. `Break` suspends it there.
    fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> ControlFlow<()>;

    /// The chunk that is shown is suspended, and nothing is running.
    fn suspended(&mut self, _scene: &Scene, _view: View) -> Next {
        Next::Return
    }

    /// The suspended chunk is about to go on.
    fn resume(&mut self) {}

    /// Every work-item of the group has returned.
    fn end_group(&mut self, scene: &Scene);

    /// The last group has ended. The launch is about to be over, unless the observer now wants to go back.
    fn completed(&mut self, _scene: &Scene, _view: View) {}

    /// The launch is over: complete, given up, or with a fault in the chunk that is shown.
    fn end(&mut self, scene: &Scene, fault: Option<(&Fault, View)>);

    /// Whether what runs next has run before, and so must print nothing. It suspends the chunk when that changes.
    fn is_repeating(&self) -> bool {
        false
    }

    /// It is asked while a chunk is suspended, and after a group or the launch has ended.
    fn wanted_rewind(&self) -> Option<Rewind> {
        None
    }

    /// The launch is about to go back as it wanted, and needs its memory as it was then.
    fn rewind(&mut self, _scene: &Scene, _view: View) {}

    /// Itself, if it can be asked while a launch has borrowed it.
    fn as_any(&mut self) -> Option<&mut dyn Any> {
        None
    }
}
