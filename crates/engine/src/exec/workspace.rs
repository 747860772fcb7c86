//! The layout of a worker's memory. Its size depends on the chunks in flight, never on the size of the range.
//!
//! ```text
//! shared state | regions | local memory | frame | frame | ...
//! frame: chunk | waiting lanes | uniform registers | places | varying registers | private memory
//! ```

use super::chunk::{Chunk, Shared, Waiting};
use super::code::Code;
use super::mask::{BLOCK, MAX_WIDTH};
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

/// What the layout takes from the target.
#[derive(Clone, Copy)]
pub struct Target {
    pub block: usize,
    pub max_width: usize,
    align: usize,
    chunk: usize,
    waiting: usize,
    shared: usize,
    region: usize,
    /// The bytes beside each varying register.
    places: usize,
}

impl Target {
    pub const NATIVE: Self = Self {
        block: BLOCK,
        max_width: MAX_WIDTH,
        align: ALIGN,
        chunk: size_of::<Chunk>(),
        waiting: size_of::<Waiting>(),
        shared: size_of::<Shared>(),
        region: size_of::<Region>(),
        places: Registers::PLACES * size_of::<usize>(),
    };

    /// A microcontroller of 32 bits with the `printf` feature, for a host to say what that would need.
    pub const BOARD: Self =
        Self { block: 8, max_width: 128, align: 8, chunk: 128, waiting: 28, shared: 120, region: 40, places: 0 };

    /// The end of `count` items of `size` bytes from `start`, aligned. It saturates, so that too much never looks little.
    const fn after(&self, start: usize, count: usize, size: usize) -> usize {
        start.saturating_add(count.saturating_mul(size)).saturating_add(self.align - 1) & !(self.align - 1)
    }
}

impl Workspace {
    /// For `frame_count` chunks of `width` lanes and `groups` work-groups each. `local` is in bytes per work-group, and
    /// `private` in bytes per work-item, a multiple of four.
    pub const fn new(code: &Code, region_count: usize, chunks: [usize; 3], local: usize, private: usize) -> Self {
        Self::on(&Target::NATIVE, code, region_count, chunks, local, private)
    }

    /// The bytes that such a worker needs on a target, at any alignment.
    pub const fn size_on(
        target: &Target,
        code: &Code,
        region_count: usize,
        chunks: [usize; 3],
        local: usize,
        private: usize,
    ) -> usize {
        Self::on(target, code, region_count, chunks, local, private).size_for(target)
    }

    #[inline(always)]
    const fn on(
        target: &Target,
        code: &Code,
        region_count: usize,
        [width, groups, frame_count]: [usize; 3],
        local: usize,
        private: usize,
    ) -> Self {
        let scalar_lanes = if crate::SMALL { 0 } else { code.extent.scalar_lanes as usize };
        let lanes = (if scalar_lanes > width { scalar_lanes } else { width }).next_multiple_of(target.block);
        // The sets of waiting lanes are disjoint, so there cannot be more of them than lanes.
        let waiting_capacity =
            if (code.extent.max_waiting as usize) < width { code.extent.max_waiting as usize } else { width };
        let waiting = target.after(0, 1, target.chunk);
        let uniforms = target.after(waiting, waiting_capacity, target.waiting);
        let places = Self::places(target, uniforms, code);
        let varyings = if target.places == 0 {
            places
        } else {
            target.after(places, code.extent.varyings as usize, target.places)
        };
        let private_start = target.after(varyings, code.extent.varyings as usize, lanes * size_of::<u32>());
        let regions = target.after(0, 1, target.shared);
        let local_start = target.after(regions, region_count, target.region);
        let group_stride = target.after(0, 1, local);
        Self {
            lanes,
            regions,
            local: local_start,
            group_stride,
            frames: target.after(local_start, groups, group_stride),
            frame_count,
            frame_size: match scalar_lanes {
                0 => target.after(private_start, lanes, private),
                _ if private == 0 => private_start,
                _ => target.after(private_start.saturating_add(private), lanes, size_of::<u32>()),
            },
            waiting,
            waiting_capacity,
            uniforms,
            varyings,
            private: private_start,
        }
    }

    /// Where the registers' places start, if the uniform registers start at `uniforms`.
    pub(super) const fn places(target: &Target, uniforms: usize, code: &Code) -> usize {
        target.after(uniforms, code.extent.uniforms as usize, size_of::<u64>())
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
        self.size_for(&Target::NATIVE)
    }

    #[inline(always)]
    const fn size_for(&self, target: &Target) -> usize {
        target.after(self.frames, self.frame_count, self.frame_size).saturating_add(target.align - 1)
    }
}
