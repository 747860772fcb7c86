//! A session on its way back: which stretch of the past it runs next, and what it does there.

use engine::exec::View;

use super::{Reached, Session};
use crate::debug::answers::Cause;
use crate::debug::history::Time;
use crate::debug::motion::Goal;
use crate::debug::search::{Search, Travel};
use crate::events::Rewind;
use crate::scene::Scene;

impl Session {
    /// Whether it has been told to [go back](crate::debug::Stop::go_back), and has not yet stopped there.
    pub fn is_going_back(&self) -> bool {
        self.travel.is_some()
    }

    /// Sets out from a stop.
    pub(in crate::debug) fn aim_back(&mut self, goal: Goal, count: usize) {
        self.aim(Goal::Nothing, 1);
        let now = self.history.now;
        // A fault comes after its step, and nothing comes after a fault or the end.
        let origin = if self.fault().is_some() || self.is_at_end { now.group_end() } else { now };
        self.history.furthest = self.history.furthest.max(origin);
        if goal == Goal::Nothing && self.points.is_empty() {
            return self.go_to_beginning(self.focus);
        }
        self.travel = Some(Travel::Searching(Search::new(goal, count, self.focus, now, origin)));
        self.rewind = Some(Rewind::Group);
    }

    fn go_to_beginning(&mut self, focus: usize) {
        self.travel = Some(Travel::ToBeginning(focus));
        self.rewind = Some(if self.history.has_earlier() { Rewind::Earlier } else { Rewind::Launch });
    }

    /// A launch that has run before begins, with memory still as it left that.
    pub(super) fn enter_earlier_launch(&mut self) {
        match self.travel {
            Some(Travel::ToBeginning(focus)) => self.go_to_beginning(focus),
            _ => self.rewind = Some(Rewind::Launch),
        }
    }

    /// A step is taken again. Gives whether to stop, having noted why.
    pub(super) fn retrace(&mut self, scene: &Scene, view: &View, reached: Reached) -> bool {
        let now = self.history.now;
        match self.travel.take() {
            Some(Travel::Searching(mut search)) => {
                if now.group >= search.from {
                    self.hits(scene, view, reached, true).into_iter().for_each(|hit| search.note_hit(hit));
                    if self.active().contains(self.focus) {
                        let depth = scene.probed.frames[reached.step.frame as usize].depth;
                        search.note_step(now, self.focus, depth, self.meets(scene, search.goal, reached));
                    }
                }
                self.go_on_with(search, now);
                false
            }
            Some(Travel::Landing(landing)) if now < landing.time => {
                self.travel = Some(Travel::Landing(landing));
                false
            }
            Some(Travel::Landing(landing)) => {
                (self.focus, self.causes) = (landing.focus.min(scene.items - 1), landing.causes);
                true
            }
            Some(Travel::ToBeginning(focus)) => {
                self.focus = self.active().nearest(focus).unwrap_or(0);
                let is_first = scene.place_in_series.map_or(self.launches == 1, |place| place == 0);
                self.causes.push(Cause::Beginning { is_first });
                true
            }
            None => false,
        }
    }

    pub(super) fn retrace_end_of_group(&mut self, scene: &Scene) {
        let (now, is_last) = (self.history.now, scene.group + 1 == scene.grid.groups());
        match self.travel.take() {
            Some(Travel::Searching(search)) => {
                self.go_on_with(search, if is_last { now.launch_end() } else { now.group_end() });
            }
            // A kernel with no steps has no beginning to stop at, so the next one's will do.
            Some(Travel::ToBeginning(_)) => self.aim(Goal::Anything, 1),
            travel => self.travel = travel,
        }
    }

    /// Decides what comes next, once a search has seen everything up to `seen`.
    fn go_on_with(&mut self, mut search: Search, seen: Time) {
        if seen < search.until {
            return self.travel = Some(Travel::Searching(search));
        }
        let (travel, rewind) = match search.conclude() {
            Some(landing) if landing.time.group == self.history.now.group => (Travel::Landing(landing), Rewind::Group),
            Some(landing) => (Travel::Landing(landing), Rewind::Launch),
            None if search.widen() => (Travel::Searching(search), Rewind::Launch),
            None if self.history.has_earlier() => {
                search.leave_launch();
                (Travel::Searching(search), Rewind::Earlier)
            }
            None => (Travel::ToBeginning(search.focus(usize::MAX)), Rewind::Launch),
        };
        (self.travel, self.rewind) = (Some(travel), Some(rewind));
    }
}
