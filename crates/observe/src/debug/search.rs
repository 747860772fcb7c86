//! Going backwards. A stretch of the past is run again to find where to stop, and then once more to stop there.
//!
//! The stretches lead away from the start: its own group, the group before, the rest of the launch, and so on through
//! earlier launches. So a short way back costs little more than its own group.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::answers::Cause;
use super::history::Time;
use super::motion::Goal;

/// A way back that has been set out on.
pub enum Travel {
    Searching(Search),
    Landing(Landing),
    /// To the first step that can be gone back to, with this focus.
    ToBeginning(usize),
}

/// A stop that has been found.
pub struct Landing {
    pub time: Time,
    pub focus: usize,
    pub causes: Vec<Cause>,
}

pub struct Search {
    /// What it looks for besides breakpoints and watchpoints, and how many of those are still to be passed.
    pub goal: Goal,
    count: usize,
    /// The focus that it set out with.
    focus: usize,
    /// The stretch's first group and its last step. It is cut short at the end of the launch.
    pub from: u64,
    pub until: Time,
    /// Where it set out from, which is no place to stop.
    origin: Time,
    /// The latest steps in the stretch that meet the goal. For lines of one call, they are apart by their depths.
    finds: Vec<VecDeque<(Time, usize)>>,
    /// The latest breakpoint or watchpoint there.
    hit: Option<Landing>,
}

impl Search {
    /// It starts with the group of `now`, up to that step.
    pub fn new(goal: Goal, count: usize, focus: usize, now: Time, origin: Time) -> Self {
        Self { goal, count: count.max(1), focus, from: now.group, until: now, origin, finds: Vec::new(), hit: None }
    }

    /// The focus in a group with this many work-items.
    pub fn focus(&self, items: usize) -> usize {
        self.focus.min(items.saturating_sub(1))
    }

    /// The focus takes a step in a call of this depth.
    pub fn note_step(&mut self, now: Time, focus: usize, depth: usize, meets_goal: bool) {
        // Calls that are deeper have returned, and `next` does not enter those.
        let level = if matches!(self.goal, Goal::Line(most) if most != usize::MAX) { depth } else { 0 };
        self.finds.resize(level + 1, VecDeque::new());
        if meets_goal && now < self.origin {
            let finds = &mut self.finds[level];
            if finds.len() == self.count {
                finds.pop_front();
            }
            finds.push_back((now, focus));
        }
    }

    pub fn note_hit(&mut self, hit: Landing) {
        match &mut self.hit {
            _ if hit.time >= self.origin => {}
            Some(last) if last.time == hit.time => last.causes.extend(hit.causes),
            Some(last) if last.time > hit.time => {}
            last => *last = Some(hit),
        }
    }

    /// The stretch is over. Gives the stop, if it was in there.
    pub fn conclude(&mut self) -> Option<Landing> {
        let (hit, finds) = (self.hit.take(), core::mem::take(&mut self.finds));
        let is_after_hit = |find: &(Time, usize)| hit.as_ref().is_none_or(|hit| find.0 > hit.time);
        for (time, focus) in finds.into_iter().flatten().rev().take_while(is_after_hit) {
            self.count -= 1;
            if self.count == 0 {
                return Some(Landing { time, focus, causes: [Cause::Arrived].into() });
            }
        }
        hit
    }

    /// Moves on to the stretch before, if this launch has one.
    pub fn widen(&mut self) -> bool {
        let Some(last) = self.from.checked_sub(1) else { return false };
        let is_first_try = self.from == self.origin.group && self.until.launch == self.origin.launch;
        self.from = if is_first_try { last } else { 0 };
        self.until = Time { group: last, ..self.until }.group_end();
        true
    }

    /// Moves on to the whole of the launch before.
    pub fn leave_launch(&mut self) {
        (self.from, self.until) = (0, Time { launch: self.until.launch - 1, ..self.until }.launch_end());
    }
}
