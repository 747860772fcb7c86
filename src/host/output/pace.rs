//! Runs a launch that prints in slices, and between them hands over the text whose turn has come.

use alloc::vec::Vec;
use std::sync::{Mutex, PoisonError};

use engine::exec::{Geometry, Job, Stopped};

use super::held::Turn;
use super::{MAX_COUNTED, Output};
use crate::host::plan::Plan;
use crate::host::workers::Workers;

/// The memory for held text, within what the context's limit leaves.
const HEAP: core::ops::RangeInclusive<usize> = 16 << 10..=32 << 20;
/// The steps of a slice while text is plentiful. Printing a byte takes dozens.
const SHORT_SLICE: i64 = 4 << 20;
/// The steps of a slice for each thread while it is scarce: enough to repay starting the threads again.
const LONG_SLICE: i64 = 64 << 20;

const LAST: Turn = [u64::MAX; 2];

#[derive(Default)]
pub struct Pace {
    slice: i64,
    /// The group and local id of the earliest work-item that could still print after the last slice.
    leader: Option<[u64; 2]>,
    /// Whether the last slice was that work-item's alone, and did not see it finish.
    is_stalled: bool,
}

impl Output<'_> {
    /// Spends `fuel`, or less if the workers run out of units or are suspended. Gives the steps spent, and the fault
    /// if there was one.
    pub fn run(&mut self, plan: &Plan, workers: &mut Workers, fuel: i64) -> (u64, Option<Stopped>) {
        let context = workers.context;
        let heap = (context.memory_limit - plan.working_limit(context)).clamp(*HEAP.start(), *HEAP.end());
        let longest = LONG_SLICE.saturating_mul(context.threads().try_into().unwrap_or(i64::MAX));
        let mut spent = 0;
        loop {
            let is_crowded = self.held.has_spilled() || self.held.heap() > heap / 8;
            // Others would only add to the text that waits for the earliest worker. But it may need a lock of theirs.
            let is_alone = is_crowded && !self.pace.is_stalled;
            let (whole, before) = (self.pace.slice.clamp(SHORT_SLICE, longest), self.held.heap());
            let slice =
                if is_crowded && !is_alone { whole / 4 } else { whole }.min(fuel.saturating_sub_unsigned(spent));
            let run = if is_alone { Workers::run_earliest } else { Workers::run };
            let (steps, fault) = self.collect(heap, plan, |plan| run(workers, plan, slice));
            spent += steps;
            let is_plentiful = is_crowded || self.held.has_spilled() || self.held.heap() > before + heap / 32;
            self.pace.slice = if is_plentiful { SHORT_SLICE } else { whole.saturating_mul(2) };

            // Text may be held from further on than the launch now is.
            #[cfg(feature = "check")]
            if workers.observed.as_ref().is_some_and(|observed| observed.is_repeating()) {
                return (spent, fault);
            }
            let earliest = workers.earliest(fault.as_ref());
            let leader = earliest.map(|worker| ids(&plan.job.geometry, worker.first_to_print(&plan.job)));
            self.pace.is_stalled = is_alone && leader == self.pace.leader;
            self.pace.leader = leader;
            self.release(leader.map_or(LAST, |leader| self.held.turn_of(leader)));
            #[cfg(feature = "check")]
            if workers.first.is_suspended() {
                return (spent, fault);
            }
            if leader.is_none() || fuel.saturating_sub_unsigned(spent) <= 0 || self.failure.is_some() {
                return (spent, fault);
            }
        }
    }

    /// Runs `work` with a plan whose printer leads here.
    fn collect<T>(&mut self, heap: usize, plan: &Plan, work: impl FnOnce(&Plan) -> T) -> T {
        let (room, shared) = (self.room, Mutex::new((&mut self.held, &mut self.dropped, &mut self.failure)));
        let printer = &|turn, bytes: &[u8]| {
            let (held, dropped, failure) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            if failure.is_none() {
                **dropped += held.add(turn, bytes, room);
                **failure = held.fit(heap).err();
            }
            failure.is_none() && (!held.drops(turn) || **dropped < MAX_COUNTED)
        };
        work(&Plan { job: Job { printer, ..plan.job }, ..*plan })
    }

    /// Hands over everything, once the launch has ended.
    pub fn flush(&mut self) {
        self.release(LAST);
    }

    /// Hands over the text of every turn as far as `last`, gathered so that short turns do not cost a call each.
    fn release(&mut self, last: Turn) {
        const GATHERED: usize = 4096;
        let (mut held, mut gathered) = (core::mem::take(&mut self.held), Vec::new());
        let outcome = held.release(last, &mut |text| {
            if gathered.len() + text.len() > GATHERED {
                self.deliver(&gathered);
                gathered.clear();
            }
            if text.len() > GATHERED { self.deliver(text) } else { gathered.extend_from_slice(text) }
        });
        self.deliver(&gathered);
        self.held = held;
        self.failure = self.failure.take().or(outcome.err());
    }
}

/// The linear group id and linear local id of the work-item at a position in the range.
fn ids(geometry: &Geometry, position: [usize; 3]) -> [u64; 2] {
    let [group, item] = (0..3).rev().fold([0, 0], |[group, item], d| {
        let (global, local) = (geometry.global[d], geometry.local[d]);
        let (index, place) = (position[d] / local, position[d] % local);
        [group * global.div_ceil(local) + index, item * local.min(global - index * local) + place]
    });
    [group as u64, item as u64]
}
