//! The layout of a worker's memory. Its size depends on the chunks in flight, never on the size of the range.
//!
//! ```text
//! shared state | regions | local memory | frame | frame | ...
//! frame: chunk | waiting lanes | uniform registers | places | varying registers | private memory
//! ```

use super::chunk::{Chunk, Shared, Waiting};
use super::code::Code;
use super::mask::BLOCK;
use super::memory::Region;
use super::registers::Registers;

/// A cache line, or on a microcontroller the largest alignment that any part needs.
pub(super) const ALIGN: usize = if crate::SMALL { 8 } else { 64 };

/// Where each part starts, in bytes: from the start of the memory, or from the start of a frame.
#[derive(Clone, Copy)]
pub struct Workspace {
    /// A chunk's width, rounded up to whole blocks.
    pub(super) lanes: usize,
    pub(super) regions: usize,
    pub(super) local: usize,
    /// The local memory of one work-group.
    pub(super) group_stride: usize,
    pub(super) frames: usize,
    pub(super) frame_count: usize,
    pub(super) frame_size: usize,
    pub(super) waiting: usize,
    pub(super) waiting_capacity: usize,
    pub(super) uniforms: usize,
    pub(super) varyings: usize,
    pub(super) private: usize,
}

/// The end of `count` items of `size` bytes from `start`, aligned. It saturates, so that too much never looks little.
const fn after(start: usize, count: usize, size: usize) -> usize {
    start.saturating_add(count.saturating_mul(size)).saturating_add(ALIGN - 1) & !(ALIGN - 1)
}

impl Workspace {
    /// For `frame_count` chunks of `width` lanes and `groups` work-groups each. `local` is in bytes per work-group, and
    /// `private` in bytes per work-item, a multiple of four.
    pub const fn new(
        code: &Code,
        region_count: usize,
        [width, groups, frame_count]: [usize; 3],
        local: usize,
        private: usize,
    ) -> Self {
        let scalar_lanes = if crate::SMALL { 0 } else { code.extent.scalar_lanes as usize };
        let lanes = (if scalar_lanes > width { scalar_lanes } else { width }).next_multiple_of(BLOCK);
        // The sets of waiting lanes are disjoint, so there cannot be more of them than lanes.
        let waiting_capacity =
            if (code.extent.max_waiting as usize) < width { code.extent.max_waiting as usize } else { width };
        let waiting = after(0, 1, size_of::<Chunk>());
        let uniforms = after(waiting, waiting_capacity, size_of::<Waiting>());
        let places = Self::places(uniforms, code);
        let per_register = Registers::PLACES * size_of::<usize>();
        let varyings =
            if per_register == 0 { places } else { after(places, code.extent.varyings as usize, per_register) };
        let private_start = after(varyings, code.extent.varyings as usize, lanes * size_of::<u32>());
        let regions = after(0, 1, size_of::<Shared>());
        let local_start = after(regions, region_count, size_of::<Region>());
        let group_stride = after(0, 1, local);
        Self {
            lanes,
            regions,
            local: local_start,
            group_stride,
            frames: after(local_start, groups, group_stride),
            frame_count,
            frame_size: match scalar_lanes {
                0 => after(private_start, lanes, private),
                _ if private == 0 => private_start,
                _ => after(private_start.saturating_add(private), lanes, size_of::<u32>()),
            },
            waiting,
            waiting_capacity,
            uniforms,
            varyings,
            private: private_start,
        }
    }

    /// Where the registers' places start, if the uniform registers start at `uniforms`.
    pub(super) const fn places(uniforms: usize, code: &Code) -> usize {
        after(uniforms, code.extent.uniforms as usize, size_of::<u64>())
    }

    /// The private memory that a work-item has room for, and among how many lanes it is interleaved. That of scalar code is
    /// among one, and is followed by a word for each lane, so that no lane's access could leave the frame.
    pub(super) const fn private_room(&self, code: &Code) -> (usize, usize) {
        let all = self.frame_size - self.private;
        if crate::SMALL || code.extent.scalar_lanes == 0 {
            return ((all / self.lanes) & !3, self.lanes);
        }
        (all.saturating_sub(self.lanes * size_of::<u32>()), 1)
    }

    /// The bytes that a worker needs, at any alignment.
    pub const fn size(&self) -> usize {
        after(self.frames, self.frame_count, self.frame_size).saturating_add(ALIGN - 1)
    }
}
