//! How far a paused worker's text is complete.

use super::{Chunk, Job, Worker};

impl Worker {
    /// The position of a work-item such that each one before it has ended, waits at a barrier for it, or will go on
    /// from no instruction before `pc`. The worker must have a unit left.
    pub fn first_before(&self, job: &Job, pc: u32) -> [usize; 3] {
        if !self.is_in_unit {
            return job.geometry.unit(self.units.start).origin;
        }
        let cursor = &self.cursor;
        let turn =
            if cursor.yielded == 0 { cursor.turn } else { cursor.turn.min(cursor.yielded.trailing_zeros() as _) };
        let has_started = turn < cursor.turn || !cursor.is_first_round || cursor.paused_at.is_some();
        // SAFETY: `new` prepared the frame, and no chunk is running.
        let chunk = unsafe { &*self.frame(job, turn).cast::<Chunk>() };
        let last = || chunk.started.blocks().flat_map(|block| chunk.started.lanes_of(block)).last();
        let lane = has_started.then(|| chunk.lowest_before(pc).or_else(last)).flatten();
        job.geometry.position(&cursor.unit, turn, lane.unwrap_or(0))
    }
}
