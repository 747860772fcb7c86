//! Follows a launch from probe to probe, and decides where it stops.

mod backwards;

use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::ops::ControlFlow;

use compiler::probes::{Detail, Placed, Probe, Step};
use engine::exec::View;
use engine::interface::Fault;

use super::answers::Cause;
use super::history::{Edit, History, Time};
use super::inspector::{Inspector, Store};
use super::motion::Goal;
use super::points::{Armed, Point, Trigger};
use super::search::{Landing, Travel};
use super::state::State;
use crate::events::{Events, Next, Rewind, TooLarge};
use crate::lockstep::{Arrival, Crowd, Lockstep};
use crate::scene::Scene;

/// The observer that stops launches. It first stops at the first line of the first launch that it observes, and its
/// breakpoints last from launch to launch.
#[derive(Default)]
pub struct Session {
    pub(super) state: State,
    lockstep: Lockstep,
    pub(super) history: History,
    pub(super) points: Vec<Armed>,
    pub(super) points_made: usize,
    pub(super) goal: Goal,
    /// How often the goal is to be passed before it counts.
    pub(super) passes: usize,
    /// The way back that it is on, and what the launch must do before that can go on.
    travel: Option<Travel>,
    rewind: Option<Rewind>,
    pub(super) focus: usize,
    /// How many calls above the focus's innermost the chosen one is.
    pub(super) level: usize,
    pub(super) is_stopped: bool,
    /// Whether that is after the launch's last step.
    pub(crate) is_at_end: bool,
    causes: Vec<Cause>,
    is_interrupted: bool,
    /// How many have begun.
    launches: u64,
    /// Whether it cannot stop in the group that is running, and so keeps no state for that.
    is_skimming: bool,
}

/// A step that some work-items are about to take.
#[derive(Clone, Copy)]
struct Reached<'a> {
    placed: &'a Placed,
    step: Step,
    /// Those for which it begins a line.
    fresh: &'a Crowd,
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

    /// Asks for a stop at the next line that any work-item begins. On a way back, that is wherever the replay is.
    pub fn interrupt(&mut self) {
        self.is_interrupted = true;
    }

    /// Stops no more, in this launch or in later ones, not even at a fault.
    pub fn detach(&mut self) {
        self.aim(Goal::Detached, 1);
        self.is_skimming |= !self.history.has_edits();
    }

    /// Whether it has been [detached](Self::detach).
    pub fn is_detached(&self) -> bool {
        self.goal == Goal::Detached
    }

    /// The same session, ready to see everything again: it stops at its breakpoints or, with none, at the first line.
    #[must_use]
    pub fn restarted(mut self) -> Self {
        self.drop_watches(|_| true);
        let goal = if self.points.is_empty() { Goal::Anything } else { Goal::Nothing };
        Self { points: self.points, points_made: self.points_made, goal, ..Self::default() }
    }

    /// Sets out forwards, unless it has been detached.
    pub(super) fn aim(&mut self, goal: Goal, count: usize) {
        if !self.is_detached() {
            (self.goal, self.passes, self.travel) = (goal, count.saturating_sub(1), None);
            // One that was asked for at this stop has not begun.
            self.rewind.take_if(|_| self.is_stopped);
        }
    }

    /// Drops the watchpoints for which `is_over` holds of the last step that they can last to.
    fn drop_watches(&mut self, is_over: impl Fn(Time) -> bool) {
        self.points.retain(|armed| !matches!(&armed.trigger, Trigger::Watch(watch) if is_over(watch.end())));
    }

    fn stop(&mut self) {
        self.aim(Goal::Nothing, 1);
        (self.is_stopped, self.level) = (true, 0);
    }

    /// Stops a launch that has just been completed, from where the only way is back.
    pub(crate) fn stop_at_end(&mut self) {
        self.stop();
        self.state.active.parts.clear();
        self.is_at_end = true;
    }

    /// The fault at which it has stopped, if it has.
    pub(super) fn fault(&self) -> Option<&Fault> {
        self.causes.iter().find_map(|cause| if let Cause::Fault(fault) = cause { Some(fault) } else { None })
    }

    /// The work-items that are about to take the latest step.
    pub(super) fn active(&self) -> &Crowd {
        &self.state.active
    }

    /// Changes some bytes, which must be writable.
    pub(super) fn apply(&mut self, scene: &Scene, view: &mut View, Edit { item, store, offset, bytes }: &Edit) {
        match *store {
            Store::Slot(slot) => self.state.replace(scene, slot, *item, *offset as usize, bytes),
            Store::Region(region) => {
                self.history.group.keep(scene, view, region, *offset..offset + bytes.len() as u64);
                for (offset, &byte) in (*offset..).zip(bytes) {
                    view.write(region, *item, offset, byte);
                    self.state.shadow.mark_set(region, *item, offset);
                }
            }
        }
    }

    /// The group takes a step. Gives whether the launch is to be suspended before it.
    fn step(&mut self, scene: &Scene, view: &mut View, placed: &Placed, step: Step) -> bool {
        self.history.now.step += 1;
        if !self.is_skimming {
            let fresh = self.state.step(scene, placed, step, &self.lockstep.crowd);
            let reached = Reached { placed, step, fresh: &fresh };
            if self.is_interrupted && self.travel.is_some() {
                self.aim(Goal::Nothing, 1);
            }
            let stops = match self.travel {
                Some(_) => self.retrace(scene, view, reached),
                None => !self.is_detached() && self.reach(scene, view, reached),
            };
            if stops {
                self.drop_temporary_breakpoints();
                self.stop();
            }
            self.history.edits().to_vec().iter().for_each(|edit| self.apply(scene, view, edit));
        }
        // From the furthest step on, what is printed is new.
        self.is_stopped || self.rewind.is_some() || self.history.now == self.history.furthest
    }

    /// Gives whether to stop, having noted why.
    fn reach(&mut self, scene: &Scene, view: &View, reached: Reached) -> bool {
        let known = self.causes.len();
        for Landing { focus, causes, .. } in self.hits(scene, view, reached, false) {
            self.focus = focus;
            self.causes.extend(causes);
        }
        let is_interrupted = reached.step.starts_line && core::mem::take(&mut self.is_interrupted);
        let is_reached = match self.goal {
            Goal::Item(group, item) if group == scene.group && self.active().contains(item) => {
                self.focus = item;
                true
            }
            goal => goal == Goal::Anything || self.meets(scene, goal, reached),
        };
        if is_interrupted || self.goal == Goal::Anything {
            self.focus = self.active().nearest(self.focus).unwrap_or(0);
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

    /// Whether the focus takes a step that meets a goal.
    fn meets(&self, scene: &Scene, goal: Goal, Reached { placed, step, fresh }: Reached) -> bool {
        let depth = scene.probed.frames[step.frame as usize].depth;
        self.active().contains(self.focus) && goal.is_met(depth, placed.place.file_line(), fresh.contains(self.focus))
    }

    /// The watchpoints that have changed since the last step, and then the first breakpoint that is at this one.
    fn hits(&mut self, scene: &Scene, view: &View, reached: Reached, is_backwards: bool) -> Vec<Landing> {
        let inspector = Inspector { scene, state: &self.state, view, item: 0, step: Some(reached.step) };
        let (now, mut hits) = (self.history.now, Vec::new());
        for Armed { number, point, trigger } in &mut self.points {
            let (Trigger::Watch(watch), Point::Watch(expression)) = (trigger, point) else { continue };
            let Some((change, after)) = watch.take_change(inspector) else { continue };
            let (writer, place) = (scene.grid.global_id(scene.group, change.item), change.place);
            let (step, old, new) = match is_backwards {
                true => ((now.step - 1).max(1), after, change.old),
                false => (now.step, change.old, after),
            };
            let (number, expression, is_undone) = (*number, expression.clone(), is_backwards);
            let causes = [Cause::Watchpoint { number, expression, writer, place, old, new, is_undone }].into();
            hits.push(Landing { time: Time { step, ..now }, focus: change.item, causes });
        }
        let focus = hits.last().map_or(self.focus, |hit| hit.focus);
        hits.extend(self.points.iter().find_map(|armed| {
            let Trigger::Break(tripwire) = &armed.trigger else { return None };
            let focus = tripwire.hits(inspector, reached.placed, reached.fresh).nearest(focus)?;
            Some(Landing { time: now, focus, causes: [Cause::Breakpoint { number: armed.number }].into() })
        }));
        hits
    }

    fn drop_temporary_breakpoints(&mut self) {
        let is_cause =
            |wanted| self.causes.iter().any(|it| matches!(*it, Cause::Breakpoint { number } if number == wanted));
        let is_temporary = |point: &Point| matches!(point, Point::Break { breakpoint, .. } if breakpoint.is_temporary);
        self.points.retain(|armed| !(is_temporary(&armed.point) && is_cause(armed.number)));
    }

    /// Keeps up with a probe that is not a step.
    fn follow(&mut self, scene: &Scene, placed: &Placed, view: &mut View) {
        if !matches!(self.travel, Some(Travel::Landing(_))) {
            let inspector = Inspector { scene, state: &self.state, view, item: 0, step: None };
            for armed in &mut self.points {
                if let Trigger::Watch(watch) = &mut armed.trigger {
                    watch.expect_write(inspector, placed);
                }
            }
        }
        self.state.shadow.probe(scene, placed, view);
        if let Probe::Assign { slot, offset, size } = placed.probe {
            self.state.assign(scene, view, slot as usize, offset as usize, size.into());
        }
    }
}

impl Events for Session {
    fn detail(&self) -> Detail {
        Detail::Debug
    }

    fn begin(&mut self, scene: &Scene) -> Result<(), TooLarge> {
        // The last launch may have been dropped, which its observer is not told, or have stopped at a fault.
        let before = self.history.now.launch;
        if !self.history.begin(scene) {
            (self.travel, self.rewind) = (None, None);
            self.drop_watches(|_| true);
        } else if self.history.now.launch < before {
            self.enter_earlier_launch();
        }
        self.launches += 1;
        if let Goal::Item(..) = self.goal {
            self.goal = Goal::Anything;
        }
        (self.state, self.is_stopped) = (State::default(), false);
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
        self.history.begin_group(scene);
        self.lockstep.begin_group();
        self.state.begin_group(scene);
        let (first, focus) = match &self.travel {
            Some(Travel::Searching(search)) => (search.from, search.focus(scene.items)),
            Some(Travel::Landing(landing)) => (landing.time.group, 0),
            Some(Travel::ToBeginning(_)) | None => (0, 0),
        };
        self.focus = focus;
        self.is_skimming = (self.is_detached() || scene.group < first) && !self.history.has_edits();
        for armed in &mut self.points {
            if let Trigger::Watch(watch) = &mut armed.trigger {
                watch.begin_group(scene, self.history.now);
            }
        }
    }

    fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> ControlFlow<()> {
        match (self.lockstep.arrive(scene, placed, view), &placed.probe) {
            (Arrival::Leads, &Probe::Step(step)) if self.step(scene, view, placed, step) => {
                return ControlFlow::Break(());
            }
            (Arrival::Waits, _) | (_, Probe::Step(_)) => {}
            (_, &Probe::Replacement { slot, offset, size, wanted }) => {
                self.state.answer(scene, view, slot as usize, offset as usize..offset as usize + size as usize, wanted);
            }
            (_, probe) => {
                if let Probe::Memory(piece) = probe
                    && piece.touch.writes()
                    && !self.is_detached()
                {
                    self.history.group.expect_write(scene, view, piece.size);
                }
                if !self.is_skimming {
                    self.follow(scene, placed, view);
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn suspended(&mut self, _: &Scene, _: View) -> Next {
        if self.is_stopped || self.rewind.is_some() { Next::Return } else { Next::Resume }
    }

    fn resume(&mut self) {
        self.is_at_end = false;
        if core::mem::take(&mut self.is_stopped) {
            self.causes.clear();
        }
    }

    fn end_group(&mut self, scene: &Scene) {
        if self.travel.is_some() {
            return self.retrace_end_of_group(scene);
        }
        let end = self.history.now.group_end();
        self.drop_watches(|last| last == end);
        if self.goal.follows_focus() {
            self.causes.push(Cause::Finished(scene.grid.global_id(scene.group, self.focus)));
            self.aim(Goal::Anything, 1);
        }
    }

    fn end(&mut self, scene: &Scene, fault: Option<(&Fault, View)>) {
        if self.rewind.is_some() && fault.is_none() {
            return;
        }
        self.resume();
        let Some((fault, _)) = fault.filter(|_| !self.is_detached()) else {
            let end = self.history.now.launch_end();
            self.drop_watches(|last| last == end || scene.place_in_series.is_none());
            (self.state, self.travel) = (State::default(), None);
            return self.history.end(scene);
        };
        let faulty = scene.grid.find(fault.work_item()).filter(|&(group, _)| group == scene.group);
        self.focus = faulty.map_or(0, |(_, item)| item);
        self.causes.push(Cause::Fault(fault.clone()));
        self.stop();
    }

    fn is_repeating(&self) -> bool {
        self.history.now < self.history.furthest
    }

    fn wanted_rewind(&self) -> Option<Rewind> {
        self.rewind
    }

    fn rewind(&mut self, scene: &Scene, mut view: View) {
        let Some(rewind) = self.rewind.take() else { return };
        self.resume();
        self.history.rewind(scene, &mut view, rewind);
        self.history.now.step = 0;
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
