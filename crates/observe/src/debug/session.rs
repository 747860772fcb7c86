//! Follows a launch from probe to probe, and decides where it stops.

use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::ops::ControlFlow;

use compiler::probes::{Detail, Placed, Probe, Step};
use engine::exec::{Lanes, View};
use engine::interface::Fault;

use super::answers::Cause;
use super::inspector::Inspector;
use super::points::{Armed, Point, Trigger};
use super::state::State;
use crate::events::Events;
use crate::events::TooLarge;
use crate::scene::Scene;

/// What a session waits for, besides breakpoints and watchpoints.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Goal {
    /// Any work-item's next step.
    #[default]
    Anything,
    /// The focus begins a line in a call that is no deeper than this.
    Line(usize),
    /// The focus comes to a step in a call that is less deep than this.
    Instruction(usize),
    /// A work-item of a later group starts.
    Item(u64, usize),
    Nothing,
    /// Not even those, or a fault.
    Detached,
}

/// The observer that stops launches. It first stops at the first line of the first launch that it observes, and its
/// breakpoints last from launch to launch.
#[derive(Default)]
pub struct Session {
    pub(super) state: State,
    pub(super) points: Vec<Armed>,
    pub(super) points_made: usize,
    pub(super) goal: Goal,
    /// How often the goal is to be passed before it counts.
    pub(super) passes: usize,
    pub(super) focus: usize,
    /// How many calls above the focus's innermost the chosen one is.
    pub(super) level: usize,
    pub(super) is_stopped: bool,
    causes: Vec<Cause>,
    is_interrupted: bool,
}

impl Session {
    /// A session with no breakpoints.
    pub fn new() -> Self {
        Self::default()
    }

    /// Why it has stopped. After a launch's end, whether the work-item that was being stepped has finished.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// The breakpoints and watchpoints, with their numbers.
    pub fn points(&self) -> impl Iterator<Item = (usize, &Point)> {
        self.points.iter().map(|armed| (armed.number, &armed.point))
    }

    /// Removes a breakpoint or a watchpoint, and gives it if there was one.
    pub fn remove_point(&mut self, number: usize) -> Option<Point> {
        let index = self.points.iter().position(|armed| armed.number == number)?;
        Some(self.points.remove(index).point)
    }

    /// Asks for a stop at the next line that any work-item begins.
    pub fn interrupt(&mut self) {
        self.is_interrupted = true;
    }

    /// Stops no more, in this launch or in later ones, not even at a fault.
    pub fn detach(&mut self) {
        self.goal = Goal::Detached;
    }

    /// Whether it has been [detached](Self::detach).
    pub fn is_detached(&self) -> bool {
        self.goal == Goal::Detached
    }

    /// The same session, ready to see everything again: it stops at its breakpoints or, with none, at the first line.
    #[must_use]
    pub fn restarted(mut self) -> Self {
        self.forget_launch();
        let goal = if self.points.is_empty() { Goal::Anything } else { Goal::Nothing };
        Self { points: self.points, points_made: self.points_made, goal, ..Self::default() }
    }

    /// Drops what holds for one launch only.
    fn forget_launch(&mut self) {
        self.points.retain(|armed| matches!(armed.trigger, Trigger::Break(_)));
        if let Goal::Item(..) = self.goal {
            self.goal = Goal::Anything;
        }
        (self.state, self.is_stopped) = (State::default(), false);
    }

    fn stop(&mut self) {
        (self.is_stopped, self.goal, self.passes, self.level) = (true, Goal::Nothing, 0, 0);
    }

    /// Gives whether to stop, having noted why.
    fn reach(&mut self, scene: &Scene, view: &View, placed: &Placed, step: Step) -> bool {
        let (known, fresh) = (self.causes.len(), self.state.step(scene, placed, step, view));
        self.notice_writes(scene, view);
        self.notice_breakpoints(scene, view, placed, step, fresh);
        let has = |lanes: Lanes, item: usize| item.checked_sub(view.first()).is_some_and(|lane| lanes.contains(lane));
        let depth = scene.probed.frames[step.frame as usize].depth;
        let is_interrupted = step.starts_line && core::mem::take(&mut self.is_interrupted);
        let is_reached = match self.goal {
            Goal::Line(most) => has(fresh, self.focus) && depth <= most,
            Goal::Instruction(limit) => has(view.lanes(), self.focus) && depth < limit,
            Goal::Item(group, item) if group == scene.group && has(view.lanes(), item) => {
                self.focus = item;
                true
            }
            goal => goal == Goal::Anything,
        };
        if (is_interrupted || self.goal == Goal::Anything) && !has(view.lanes(), self.focus) {
            self.focus = view.first() + view.lanes().iter().next().unwrap_or(0);
        }
        if is_interrupted {
            self.causes.push(Cause::Interrupted);
        }
        match self.passes {
            _ if !is_reached => {}
            0 => self.causes.push(Cause::Arrived),
            _ => self.passes -= 1,
        }
        self.causes.len() > known
    }

    fn notice_writes(&mut self, scene: &Scene, view: &View) {
        let inspector = Inspector { scene, state: &self.state, view, item: 0, step: None };
        for armed in &mut self.points {
            let (Trigger::Watch(watch), Point::Watch(expression)) = (&mut armed.trigger, &armed.point) else {
                continue;
            };
            let Some(change) = watch.take_change(inspector) else { continue };
            self.causes.push(Cause::Watchpoint {
                number: armed.number,
                expression: expression.clone(),
                writer: scene.grid.global_id(scene.group, change.item),
                place: change.place,
                old: change.old,
                new: watch.value(inspector),
            });
            self.focus = change.item;
        }
    }

    fn notice_breakpoints(&mut self, scene: &Scene, view: &View, placed: &Placed, step: Step, fresh: Lanes) {
        let inspector = Inspector { scene, state: &self.state, view, item: 0, step: Some(step) };
        let hit = self.points.iter().find_map(|armed| {
            let Trigger::Break(tripwire) = &armed.trigger else { return None };
            let hits = tripwire.hits(inspector, placed, fresh);
            Some((armed.number, tripwire.breakpoint.is_temporary, hits, hits.iter().next()?))
        });
        let Some((number, is_temporary, hits, first)) = hit else { return };
        if !hits.contains(self.focus.wrapping_sub(view.first())) {
            self.focus = view.first() + first;
        }
        self.causes.push(Cause::Breakpoint { number });
        if is_temporary {
            self.remove_point(number);
        }
    }
}

impl Events for Session {
    fn detail(&self) -> Detail {
        Detail::Debug
    }

    fn begin(&mut self, scene: &Scene) -> Result<(), TooLarge> {
        // The last launch may have been dropped, which its observer is not told, or have stopped at a fault.
        self.forget_launch();
        self.causes.clear();
        self.state = State::new(scene)?;
        for armed in &mut self.points {
            if let Trigger::Break(tripwire) = &mut armed.trigger {
                tripwire.steps = tripwire.breakpoint.target.steps(scene);
            }
        }
        Ok(())
    }

    fn begin_group(&mut self, scene: &Scene) {
        self.state.begin_group(scene);
        self.focus = 0;
    }

    fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> ControlFlow<()> {
        if let Probe::Replacement { .. } = placed.probe {
            view.answer(|_| 0);
        }
        if self.is_detached() {
            return ControlFlow::Continue(());
        }
        let inspector = Inspector { scene, state: &self.state, view, item: 0, step: None };
        for armed in &mut self.points {
            if let Trigger::Watch(watch) = &mut armed.trigger {
                watch.expect_write(inspector, placed);
            }
        }
        self.state.shadow.probe(scene, placed, view);
        match placed.probe {
            Probe::Assign { slot, offset, size } => {
                self.state.assign(scene, view, slot as usize, offset as usize, size.into());
            }
            Probe::Step(step) if self.reach(scene, view, placed, step) => {
                self.stop();
                return ControlFlow::Break(());
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn resume(&mut self) {
        self.is_stopped = false;
        self.causes.clear();
    }

    fn end_group(&mut self, scene: &Scene) {
        self.points.retain(|armed| !matches!(&armed.trigger, Trigger::Watch(watch) if watch.owner.is_some()));
        if let Goal::Line(_) | Goal::Instruction(_) = self.goal {
            self.causes.push(Cause::Finished(scene.grid.global_id(scene.group, self.focus)));
            (self.goal, self.passes) = (Goal::Anything, 0);
        }
    }

    fn end(&mut self, scene: &Scene, fault: Option<(&Fault, View)>) {
        if self.is_stopped {
            self.resume();
        }
        let Some((fault, _)) = fault.filter(|_| !self.is_detached()) else { return self.forget_launch() };
        let faulty = scene.grid.find(fault.work_item()).filter(|&(group, _)| group == scene.group);
        self.focus = faulty.map_or(0, |(_, item)| item);
        self.causes.push(Cause::Fault(fault.clone()));
        self.stop();
    }

    fn as_any(&mut self) -> Option<&mut dyn Any> {
        Some(self)
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("causes", &self.causes).finish_non_exhaustive()
    }
}
