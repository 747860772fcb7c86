//! Sets of lanes.
//!
//! Lanes are handled a block at a time, and a block with no lane in the set costs nothing.

const BARE_METAL: bool = cfg!(target_os = "none");

/// The lanes that one step of a lane loop handles: a few vectors, or as many scalars as a microcontroller keeps in
/// registers.
pub const BLOCK: usize = if BARE_METAL { 4 } else { 16 };
pub(super) const MAX_BLOCKS: usize = if BARE_METAL { 16 } else { 32 };
/// The most lanes that a chunk can have.
pub const MAX_WIDTH: usize = BLOCK * MAX_BLOCKS;

/// One bit for each lane of a block.
pub(super) type BlockBits = u16;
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
        let mut mask = Self::EMPTY;
        for block in 0..count.div_ceil(BLOCK) {
            mask.add(block, WHOLE_BLOCK >> ((block + 1) * BLOCK).saturating_sub(count));
        }
        mask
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

    /// Takes out the lanes of a subset.
    #[inline(always)]
    pub fn remove(&mut self, subset: &Self) {
        for block in subset.blocks() {
            let bits = &mut self.bits[block % MAX_BLOCKS];
            *bits ^= subset.bits(block);
            self.live ^= u32::from(*bits == 0) << block;
        }
        self.count -= subset.count;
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

    /// The lanes of `block` that are in the set.
    #[inline(always)]
    pub fn lanes_of(&self, block: usize) -> impl Iterator<Item = usize> + use<> {
        Ones(self.bits(block).into()).map(move |lane| block * BLOCK + lane)
    }

    /// The lanes from the start of the first live block to the end of the last. The set must not be empty.
    #[inline(always)]
    pub fn span(&self) -> core::ops::Range<usize> {
        self.live.trailing_zeros() as usize * BLOCK..(32 - self.live.leading_zeros() as usize) * BLOCK
    }

    /// The lowest lane, or 0 for an empty set.
    pub fn lowest(&self) -> usize {
        self.blocks().next().and_then(|block| self.lanes_of(block).next()).unwrap_or(0)
    }
}
