//! How an NDRange is cut into units and chunks.
//!
//! A chunk is a box of work-items, the same shape throughout a launch and clipped at the edges. A unit is what a
//! worker takes at a time: one chunk if the kernel cannot observe its work-groups, and otherwise one work-group, or
//! several small ones that fill a chunk together.

use super::mask::{BLOCK, BlockBits, MAX_WIDTH, Mask};
use crate::SMALL;
use crate::bytecode::{Axis, Dimension, Input, Layout};
use crate::interface::{Grouping, KernelInfo};

/// Rows narrower than this are stacked in a chunk. Wider ones are not, as that keeps their y uniform.
const NARROW_ROW: usize = 64;
/// Work-groups up to this size share a chunk. Larger ones do not, as that keeps their group id uniform.
const SMALL_GROUP: usize = 128;
/// One with memory or barriers takes whole blocks there, which below this size costs more than it saves.
const TINY_GROUP: usize = 4;

/// A box of work-items. Positions leave out the range's offset.
#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    pub origin: [usize; 3],
    pub extent: [usize; 3],
}

impl Tile {
    /// How many tiles of `size` cover this one along each dimension.
    fn counts(&self, size: [usize; 3]) -> [usize; 3] {
        [0, 1, 2]
            .map(|d| if self.extent[d] <= size[d] { self.extent[d].min(1) } else { self.extent[d].div_ceil(size[d]) })
    }

    /// The tile of `size` with this index, clipped, where `counts` came from [`counts`](Self::counts).
    fn part(&self, size: [usize; 3], counts: [usize; 3], mut index: usize) -> Self {
        let mut part = *self;
        for d in 0..3 {
            let start = if counts[d] > 1 {
                let position = index % counts[d];
                index /= counts[d];
                position * size[d]
            } else {
                0
            };
            part.origin[d] += start;
            part.extent[d] = size[d].min(self.extent[d] - start);
        }
        part
    }

    pub fn volume(&self) -> u64 {
        self.extent.iter().product::<usize>() as u64
    }
}

/// A checked NDRange and the shape of its chunks.
#[derive(Clone, Copy)]
pub struct Geometry {
    dimensions: u8,
    pub global: [usize; 3],
    pub offset: [usize; 3],
    pub local: [usize; 3],
    grouping: Grouping,
    sub_group: u8,
    /// A chunk's lanes along x, y and z within one work-group, and its number of work-groups.
    shape: [u16; 4],
    /// The lanes from the start of one work-group of a chunk to the next, of which the last few may be padding.
    pitch: u16,
    unit_counts: [usize; 3],
}

impl Geometry {
    /// The product of `global` must fit in a `usize`, and no `local` size may be zero. It has no units until it is shaped.
    pub fn new(dimensions: u8, global: [usize; 3], offset: [usize; 3], local: [usize; 3], kernel: &KernelInfo) -> Self {
        let &KernelInfo { grouping, sub_group, .. } = kernel;
        Self { dimensions, global, offset, local, grouping, sub_group, shape: [1; 4], pitch: 1, unit_counts: [0; 3] }
    }

    /// With chunks of at most `width` lanes, which extend beyond one row only if `any_layout` is set.
    pub fn shaped(mut self, width: usize, any_layout: bool) -> Self {
        let width = width.clamp(1, MAX_WIDTH);
        let extent = if self.grouping == Grouping::None { self.global.map(|size| size.max(1)) } else { self.local };
        // Equal parts waste the fewest lanes, and fours of blocks have the quickest loops.
        let (parts, round) = (extent[0].div_ceil(width), if SMALL { BLOCK } else { 4 * BLOCK });
        let x = extent[0].div_ceil(parts).next_multiple_of(if parts > 1 { round } else { 1 }).min(width);
        let (mut shape, mut padding) = ([x, 1, 1, 1], 0);
        if self.grouping >= Grouping::SubGroups {
            let all = self.local.iter().product::<usize>() + usize::from(self.sub_group.saturating_sub(1));
            shape[0] = self.grouping.whole_sub_groups(self.sub_group, all.min(width)).clamp(1, MAX_WIDTH);
        } else if any_layout && parts == 1 && (self.grouping != Grouping::None || x < NARROW_ROW) {
            shape[1] = extent[1].min(width / x);
            shape[2] = extent[2].min(width / (x * shape[1]));
            let lanes = x * shape[1] * shape[2];
            let pitch = match self.grouping {
                Grouping::Ids => lanes,
                Grouping::Memory | Grouping::Barriers if lanes >= TINY_GROUP => lanes.next_multiple_of(BLOCK),
                _ => usize::MAX,
            };
            let is_uniform = (0..3).all(|d| self.global[d].is_multiple_of(self.local[d]));
            if is_uniform && shape[..3] == extent && pitch <= SMALL_GROUP {
                shape[3] = (self.global[0] / self.local[0]).min(width / pitch).max(1);
                padding = if shape[3] > 1 { pitch - lanes } else { 0 };
            }
        }
        (self.shape, self.pitch) = (shape.map(|lanes| lanes as u16), (shape[0] * shape[1] * shape[2] + padding) as u16);
        self.unit_counts = self.whole().counts(self.unit_size());
        self
    }

    /// With chunks of at most `width` lanes whose rows are one block, if the range is cut freely and has room for that.
    pub fn in_tiles(mut self, width: usize) -> Option<Self> {
        let rows = self.global[1].min(width.min(MAX_WIDTH) / BLOCK);
        (self.grouping == Grouping::None && self.global[0] >= BLOCK && rows >= BLOCK / 2).then(|| {
            (self.shape, self.pitch) = ([BLOCK as u16, rows as u16, 1, 1], (BLOCK * rows) as u16);
            self.unit_counts = self.whole().counts(self.unit_size());
            self
        })
    }

    pub fn layout(&self) -> Layout {
        let [x, y, z, groups] = self.shape.map(|lanes| lanes > 1);
        let large = (0..3).any(|d| self.offset[d].saturating_add(self.global[d]) >= 1 << 31);
        // Code for one lane has no varying registers, which operations across a sub-group need.
        Layout { items: [x || self.grouping >= Grouping::SubGroups, y, z], groups, large }
    }

    /// The lanes of a chunk that is not clipped.
    pub fn width(&self) -> usize {
        usize::from(self.pitch) * self.groups_per_chunk()
    }

    /// Whether there is padding between a chunk's work-groups.
    pub(super) fn has_gaps(&self) -> bool {
        !SMALL && self.pitch != self.shape[0] * self.shape[1] * self.shape[2]
    }

    /// Whether a work-item may wait in a loop for one of another unit.
    #[cfg(feature = "std")]
    pub fn polls(&self) -> bool {
        matches!(self.grouping, Grouping::Polling | Grouping::Independent)
    }

    /// The most work-items that one of these threads gets, if each runs by itself. Those that share local memory never do.
    pub fn single_file(&self, threads: usize) -> Option<u64> {
        let together = match self.grouping {
            Grouping::None => 1,
            Grouping::Ids => self.local.iter().product::<usize>() as u64,
            Grouping::Memory | Grouping::Barriers if self.local == [1; 3] => 1,
            _ => return None,
        };
        Some(self.items().div_ceil(together).div_ceil(threads as u64) * together)
    }

    pub fn groups_per_chunk(&self) -> usize {
        if SMALL { 1 } else { self.shape[3].into() }
    }

    pub fn items(&self) -> u64 {
        self.whole().volume()
    }

    pub fn units(&self) -> u64 {
        self.unit_counts.iter().product::<usize>() as u64
    }

    /// How many chunks are in flight at once in a worker.
    pub fn frames(&self) -> usize {
        if self.grouping >= Grouping::Barriers {
            self.chunks_in(&Tile { origin: [0; 3], extent: self.unit_size() })
        } else {
            1
        }
    }

    fn whole(&self) -> Tile {
        Tile { origin: [0; 3], extent: self.global }
    }

    fn chunk_size(&self) -> [usize; 3] {
        let [x, y, z, groups] = self.shape.map(usize::from);
        [x * groups, y, z]
    }

    fn unit_size(&self) -> [usize; 3] {
        let [x, y, z] = self.local;
        if self.grouping == Grouping::None { self.chunk_size() } else { [x * usize::from(self.shape[3]), y, z] }
    }

    pub(super) fn unit(&self, index: u64) -> Tile {
        self.whole().part(self.unit_size(), self.unit_counts, index as usize)
    }

    /// Moves on to the next unit without dividing.
    pub(super) fn step_unit(&self, unit: &mut Tile) {
        let size = self.unit_size();
        for (d, global) in self.global.into_iter().enumerate() {
            let start = unit.origin[d] + unit.extent[d];
            unit.origin[d] = if start < global { start } else { 0 };
            unit.extent[d] = size[d].min(global - unit.origin[d]);
            if start < global {
                break;
            }
        }
    }

    /// A unit as its chunks see it.
    fn unrolled(&self, unit: &Tile) -> Tile {
        if self.grouping >= Grouping::SubGroups {
            Tile { extent: [unit.extent.iter().product(), 1, 1], ..*unit }
        } else {
            *unit
        }
    }

    pub(super) fn chunks_in(&self, unit: &Tile) -> usize {
        let [x, y, z, _] = self.shape;
        let is_whole = !SMALL && self.local == [usize::from(x), y.into(), z.into()];
        if self.grouping == Grouping::None || is_whole {
            return 1;
        }
        self.unrolled(unit).counts(self.chunk_size()).iter().product()
    }

    pub(super) fn chunk(&self, unit: &Tile, index: usize) -> Tile {
        let unit = self.unrolled(unit);
        unit.part(self.chunk_size(), unit.counts(self.chunk_size()), index)
    }

    /// The position in the range of a lane of one of a unit's chunks.
    pub(super) fn position(&self, unit: &Tile, index: usize, lane: usize) -> [usize; 3] {
        let (origin, displacement) = (self.chunk(unit, index).origin, self.displacement(lane));
        if self.grouping >= Grouping::SubGroups {
            return unit.part([1; 3], unit.extent, origin[0] - unit.origin[0] + displacement[0]).origin;
        }
        [0, 1, 2].map(|d| origin[d] + displacement[d])
    }

    /// A lane's place in its chunk. Padding carries the outermost axis on, which keeps a linear index linear.
    pub(super) fn coordinate(&self, lane: usize, axis: Axis) -> u32 {
        let pitch = usize::from(self.pitch).max(1);
        let (group, lane) = if self.groups_per_chunk() > 1 { ((lane / pitch) as u32, lane % pitch) } else { (0, lane) };
        let outermost = self.shape[..3].iter().rposition(|&lanes| lanes > 1).unwrap_or(0);
        let along = |axis: usize| {
            let inner: u32 = self.shape.iter().take(axis).map(|&lanes| u32::from(lanes)).product();
            match axis.cmp(&outermost) {
                core::cmp::Ordering::Less => lane as u32 / inner.max(1) % u32::from(self.shape[axis]).max(1),
                core::cmp::Ordering::Equal if axis == 0 => lane as u32,
                core::cmp::Ordering::Equal => lane as u32 / inner.max(1),
                core::cmp::Ordering::Greater => 0,
            }
        };
        match axis {
            Axis::Item(dimension) => along(dimension as usize),
            Axis::Group => group,
            Axis::Across => along(0) + group * u32::from(self.shape[0]),
            Axis::Zero => 0,
        }
    }

    /// Every lane's coordinate. Along a row it either counts up or stays, so only a row's first lane takes divisions.
    pub(super) fn fill_coordinates(&self, axis: Axis, lanes: &mut [u32]) {
        let step = u32::from(matches!(axis, Axis::Item(Dimension::X) | Axis::Across));
        let pitch = if self.groups_per_chunk() > 1 { self.pitch.into() } else { lanes.len() }.max(1);
        let row = if self.shape[1..3] == [1; 2] { pitch } else { self.shape[0].into() }.max(1);
        let mut start = 0;
        while start < lanes.len() {
            let (first, len) = (self.coordinate(start, axis), row.min(pitch - start % pitch));
            lanes.iter_mut().skip(start).take(len).zip(0..).for_each(|(lane, place)| *lane = first + place * step);
            start += len;
        }
    }

    /// A lane's distance from the first lane of its chunk.
    fn displacement(&self, lane: usize) -> [usize; 3] {
        use Dimension::{Y, Z};
        [Axis::Across, Axis::Item(Y), Axis::Item(Z)].map(|axis| self.coordinate(lane, axis) as usize)
    }

    /// The lanes that lie within a chunk's tile.
    pub(super) fn lanes(&self, chunk: &Tile) -> Mask {
        let [x, y, z, _] = self.shape.map(usize::from);
        if self.has_gaps() {
            let (one, blocks, mut mask) = (Mask::first(x * y * z), usize::from(self.pitch) / BLOCK, Mask::EMPTY);
            for group in 0..chunk.extent[0] / x {
                one.blocks().for_each(|block| mask.add(group * blocks + block, one.bits(block)));
            }
            return mask;
        }
        // Clipping the outermost axis alone leaves the first lanes.
        if self.shape[3] > 1 || (y * z == 1 || chunk.extent[0] == x) && (z == 1 || chunk.extent[1] == y) {
            return Mask::first(chunk.volume() as usize);
        }
        let mut mask = Mask::EMPTY;
        for lane in 0..self.width() {
            let is_inside = self.displacement(lane).iter().zip(chunk.extent).all(|(&place, extent)| place < extent);
            mask.add(lane / BLOCK, BlockBits::from(is_inside) << (lane % BLOCK));
        }
        mask
    }

    /// The value of an input for a chunk of a unit.
    pub(super) fn input(&self, input: Input, arguments: &[u8], unit: &Tile, chunk: &Tile) -> u64 {
        let value = match input {
            Input::Argument { offset, size } => {
                let bytes = arguments.iter().skip(offset as usize).take(size.into());
                return bytes.rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
            }
            Input::WorkDim => self.dimensions.into(),
            Input::GlobalSize(d) => self.global[d as usize],
            Input::GlobalOffset(d) => self.offset[d as usize],
            Input::EnqueuedLocalSize(d) => self.local[d as usize],
            Input::GroupCount(d) => self.global[d as usize].div_ceil(self.local[d as usize].max(1)),
            Input::LocalSize(d) => unit.extent[d as usize].min(self.local[d as usize]),
            Input::FirstGlobalId(d) => self.offset[d as usize] + chunk.origin[d as usize],
            Input::FirstLocalId(d) => chunk.origin[d as usize] - unit.origin[d as usize],
            Input::FirstGroupId(d) => unit.origin[d as usize] / self.local[d as usize].max(1),
        };
        value as u64
    }
}
