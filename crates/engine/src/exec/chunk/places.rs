//! Where the lanes of a stopped chunk are.

use super::Chunk;

impl Chunk {
    /// The lowest lane that will go on from an instruction before `pc`.
    pub(in crate::exec) fn lowest_before(&self, pc: u32) -> Option<usize> {
        // SAFETY: valid by the contract of `new`, and the chunk is not running.
        let waiting = unsafe { &*self.waiting }.iter().take(self.waiting_len).map(|entry| (entry.pc, &entry.lanes));
        waiting.chain([(self.pc, &self.active)]).filter(|place| place.0 < pc).map(|place| place.1.lowest()).min()
    }
}
