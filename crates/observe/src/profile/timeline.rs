//! Records which work-items of a group take each step, for the picture of its life.

use alloc::vec::Vec;
use core::ops::Range;

use compiler::probes::{Placed, Probe};

use super::data::{Moment, Timeline};
use crate::lockstep::Crowd;

/// How much of a work-group's life is kept for its picture.
const MAX_MOMENTS: usize = 120;

impl Timeline {
    pub(super) fn add(&mut self, placed: &Placed, crowd: &Crowd) {
        if self.is_cut_short {
            return;
        }
        let mut active: Vec<Range<usize>> = Vec::new();
        for run in crowd.runs() {
            match active.last_mut().filter(|last| last.end == run.start) {
                Some(last) => last.end = run.end,
                None => active.push(run),
            }
        }
        let ((file, line), is_barrier) = (placed.place.file_line(), matches!(placed.probe, Probe::Barrier(_)));
        let is_full = self.moments.len() == MAX_MOMENTS;
        match self.moments.last_mut() {
            Some(last) if (last.file, last.line, &last.active, last.is_barrier) == (file, line, &active, false) => {
                last.is_barrier = is_barrier;
            }
            _ if is_full => self.is_cut_short = true,
            _ => self.moments.push(Moment { file, line, active, is_barrier }),
        }
    }

    /// The moments that have only some of the group's work-items.
    pub(super) fn partings(&self) -> usize {
        self.moments.iter().filter(|moment| moment.active.first() != Some(&(0..self.work_items))).count()
    }
}
