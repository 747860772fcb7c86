//! How far a paused worker's text is complete.

use super::{Chunk, Job, Stop, Worker};

impl Worker {
    /// The position of a work-item such that each one before it has ended, waits at a barrier for it, or is past its
    /// last `printf`. The worker must have a unit left.
    pub fn first_to_print(&self, job: &Job) -> [usize; 3] {
        if !self.is_in_unit {
            return job.geometry.unit(self.units.start).origin;
        }
        let cursor = &self.cursor;
        // SAFETY: `new` prepared the frames, and no chunk is running.
        let chunk_of = |turn: usize| unsafe { &*self.frame(job, turn).cast::<Chunk>() };
        let turn = (0..cursor.turn).find(|&turn| chunk_of(turn).stop == Stop::Yielded).unwrap_or(cursor.turn);
        let has_started = turn < cursor.turn || !cursor.is_first_round || cursor.paused_at.is_some();
        let chunk = chunk_of(turn);
        let last = || chunk.started.blocks().flat_map(|block| chunk.started.lanes_of(block)).last();
        let lane = has_started.then(|| chunk.lowest_before(job.code.quiet_from).or_else(last)).flatten();
        job.geometry.position(&cursor.unit, turn, lane.unwrap_or(0))
    }
}
