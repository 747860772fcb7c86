//! Sets of lanes.
//!
//! Lanes are handled a block at a time, and a block with no lane in the set costs nothing.

use core::ops::Range;

use super::isa::Isa;
use crate::SMALL;

/// The lanes that one step of a lane loop handles: a few vectors, or fewer where memory is scarce.
pub const BLOCK: usize = if SMALL { 8 } else { 16 };
pub(super) const MAX_BLOCKS: usize = if SMALL { 16 } else { 32 };
/// The most lanes that a chunk can have.
pub const MAX_WIDTH: usize = BLOCK * MAX_BLOCKS;

/// One bit for each lane of a block.
#[cfg(not(small))]
pub(super) type BlockBits = u16;
#[cfg(small)]
pub(super) type BlockBits = u8;
pub(super) const WHOLE_BLOCK: BlockBits = BlockBits::MAX >> (BlockBits::BITS as usize - BLOCK);

/// The positions of the set bits of a word, lowest first.
pub(super) struct Ones(pub u32);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let position = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        position
    }
}

/// The runs of set bits in a word, lowest first.
pub(super) struct Stretches(u32);

impl Iterator for Stretches {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        // Adding its lowest bit clears a run, and sets the bit after it.
        let carried = self.0.wrapping_add(self.0 & self.0.wrapping_neg());
        let stretch = (self.0 != 0).then(|| self.0.trailing_zeros() as usize..carried.trailing_zeros() as usize);
        self.0 &= carried;
        stretch
    }
}

#[derive(Clone, Copy)]
pub(super) struct Mask {
    bits: [BlockBits; MAX_BLOCKS],
    /// Which entries of `bits` are not zero.
    live: u32,
    count: u32,
}

impl Mask {
    pub const EMPTY: Self = Self { bits: [0; MAX_BLOCKS], live: 0, count: 0 };

    /// The first `count` lanes.
    pub fn first(count: usize) -> Self {
        let (whole, rest) = (count.min(MAX_WIDTH) / BLOCK, count % BLOCK);
        let mut mask = Self { live: ((1u64 << whole) - 1) as u32, count: (whole * BLOCK) as u32, ..Self::EMPTY };
        for (block, bits) in mask.bits.iter_mut().enumerate() {
            *bits = if block < whole { WHOLE_BLOCK } else { 0 };
        }
        if rest != 0 {
            mask.add(whole, WHOLE_BLOCK >> (BLOCK - rest));
        }
        mask
    }

    /// The set with these bits for each block. The CPU must have the level `I`.
    #[inline(always)]
    pub unsafe fn of<I: Isa>(bits: [BlockBits; MAX_BLOCKS]) -> Self {
        let mut count = 0;
        for &word in bits.as_chunks::<{ 64 / BLOCK }>().0 {
            count += bytemuck::cast::<_, u64>(word).count_ones();
        }
        // SAFETY: passed on from the caller.
        Self { bits, live: unsafe { I::occupied(&bits) }, count }
    }

    /// For each block, the lanes that are in the set and whose bit in `chosen` differs from that in `flip`.
    #[inline(always)]
    pub fn select(&self, chosen: &[BlockBits; MAX_BLOCKS], flip: BlockBits) -> [BlockBits; MAX_BLOCKS] {
        let mut selected = self.bits;
        for (bits, chosen) in selected.iter_mut().zip(chosen) {
            *bits &= chosen ^ flip;
        }
        selected
    }

    /// Adds lanes that are not in the set yet.
    #[inline(always)]
    pub fn add(&mut self, block: usize, bits: BlockBits) {
        self.bits[block % MAX_BLOCKS] |= bits;
        self.live |= u32::from(bits != 0) << block;
        self.count += bits.count_ones();
    }

    /// Adds the lanes of a disjoint set.
    #[inline(always)]
    pub fn merge(&mut self, other: &Self) {
        for (bits, more) in self.bits.iter_mut().zip(&other.bits) {
            *bits |= more;
        }
        self.live |= other.live;
        self.count += other.count;
    }

    #[inline(always)]
    pub fn is_within(&self, other: &Self) -> bool {
        self.bits.iter().zip(&other.bits).fold(0, |outside, (bits, others)| outside | bits & !others) == 0
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.count
    }

    #[inline(always)]
    pub fn bits(&self, block: usize) -> BlockBits {
        self.bits[block % MAX_BLOCKS]
    }

    /// The blocks that have a lane in the set.
    #[inline(always)]
    pub fn blocks(&self) -> Ones {
        Ones(self.live)
    }

    /// The same blocks, one bit each.
    #[inline(always)]
    pub fn live(&self) -> u32 {
        self.live
    }

    /// The same blocks as runs of neighbours, which a loop can step through with no more than an addition.
    #[inline(always)]
    pub fn stretches(&self) -> Stretches {
        Stretches(self.live)
    }

    /// Calls `f` for each live block if they are the first few fours, and says whether they are. That is the usual case,
    /// and has the shortest loop.
    #[cfg(not(small))]
    #[inline(always)]
    pub fn by_fours(&self, mut f: impl FnMut(usize)) -> bool {
        let (past, mut left, mut first) = (u64::from(self.live) + 1, self.live, 0);
        if past & 0x1_1111_1110 == 0 || past & u64::from(left) != 0 {
            return false;
        }
        loop {
            for block in 0..4 {
                f(first + block);
            }
            (first, left) = (first + 4, left >> 4);
            if left == 0 {
                return true;
            }
        }
    }

    /// The first of every four blocks, if the live ones come in such fours.
    #[cfg(not(small))]
    #[inline(always)]
    pub fn fours(&self) -> Option<Ones> {
        let firsts = self.live & 0x1111_1111;
        (firsts.wrapping_mul(15) == self.live).then_some(Ones(firsts))
    }

    /// Whether every live block is whole.
    #[inline(always)]
    pub fn has_whole_blocks(&self) -> bool {
        self.count == self.live.count_ones() * BLOCK as u32
    }

    /// Whether all its lanes are in the first half of the first block.
    #[inline(always)]
    pub fn is_within_half_a_block(&self) -> bool {
        self.live == 1 && self.bits[0] >> (BLOCK / 2) == 0
    }

    /// Whether it is lane 0 alone.
    #[inline(always)]
    pub fn is_first_lane(&self) -> bool {
        self.live == 1 && self.bits[0] == 1
    }

    /// Calls `f` for its lanes in `blocks`, lowest first. They are listed beforehand, since a loop over each block's bits
    /// would end where the CPU cannot foresee it.
    #[cfg(not(small))]
    #[inline(always)]
    pub fn for_lanes_in(&self, blocks: u32, mut f: impl FnMut(usize)) {
        /// The positions of the set bits of each byte.
        static POSITIONS: [[u8; 8]; 256] = {
            let (mut table, mut index) = ([[0; 8]; 256], 0);
            while index < 256 * 8 {
                let (byte, bit) = (index / 8, index % 8);
                if byte >> bit & 1 != 0 {
                    table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
                }
                index += 1;
            }
            table
        };
        let (mut list, mut len) = ([core::mem::MaybeUninit::<u16>::uninit(); MAX_WIDTH], 0);
        for block in Ones(blocks) {
            for (half, byte) in self.bits(block).to_le_bytes().into_iter().enumerate() {
                let first = (block * BLOCK + half * 8) as u16;
                for (entry, position) in list[len..len + 8].iter_mut().zip(POSITIONS[usize::from(byte)]) {
                    entry.write(first + u16::from(position));
                }
                len += byte.count_ones() as usize;
            }
        }
        // SAFETY: each byte wrote eight entries, and counted no more.
        list[..len].iter().for_each(|lane| f(unsafe { lane.assume_init() }.into()));
    }

    /// The lanes of `block` that are in the set.
    #[inline(always)]
    pub fn lanes_of(&self, block: usize) -> impl Iterator<Item = usize> + use<> {
        Ones(self.bits(block).into()).map(move |lane| block * BLOCK + lane)
    }

    /// The lanes from the start of the first live block to the end of the last. The set must not be empty.
    #[inline(always)]
    pub fn span(&self) -> Range<usize> {
        self.live.trailing_zeros() as usize * BLOCK..(32 - self.live.leading_zeros() as usize) * BLOCK
    }

    /// The lanes from the lowest to the highest. The set must not be empty.
    #[cfg(small)]
    #[inline(always)]
    pub fn extent(&self) -> Range<usize> {
        let Range { start, end } = self.span();
        let (first, last) = (u32::from(self.bits(start / BLOCK)), u32::from(self.bits(end / BLOCK - 1)));
        start + first.trailing_zeros() as usize..end + (32 - BLOCK) - last.leading_zeros() as usize
    }

    /// The lowest lane, or 0 for an empty set.
    pub fn lowest(&self) -> usize {
        self.blocks().next().and_then(|block| self.lanes_of(block).next()).unwrap_or(0)
    }
}
