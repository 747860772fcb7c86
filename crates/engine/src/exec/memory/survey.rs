//! Finds at run time how the lanes of an index are related.
//!
//! The compiler separates an address into a uniform part and a varying index that seldom changes, so a survey is
//! usually made once a launch, or once outside a loop, and serves many accesses.

use core::marker::PhantomData;
use core::ptr;

use crate::SMALL;
use crate::bytecode::forms::Unary;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::{BLOCK, Ones};
use crate::exec::registers::block_of;
use crate::ops::Word;

/// The lanes that are related or not as a whole: one vector, and the row of an 8x8 work-group.
pub(super) const RUN: usize = if BLOCK < 8 { BLOCK } else { 8 };

/// An index that has shown no pattern in this many blocks is taken to have none.
const PATIENCE: usize = 4;

/// The result of a survey. It picks the fastest way to an access's results, and bounds checks never rely on it.
#[derive(Clone, Copy)]
pub(super) struct Pattern(pub u64);

impl Pattern {
    /// No run is both consecutive and equal, so this value is free to mean something else.
    const LINEAR: Self = Self(u64::MAX);

    /// Marks a tiled index, whose step from block to block is in the bits above.
    const TILED: u64 = 1 << 32 | 1;

    /// The step from each block to the next, if the index is not linear but has one step within runs, another from run
    /// to run, and this one. So it is in a work-group whose rows are 8 or 16 long.
    #[inline(always)]
    pub fn tiled(self) -> Option<i64> {
        (!SMALL && self.0 & Self::TILED == Self::TILED && !self.is_linear()).then_some(self.0 as i64 >> 33)
    }

    /// What a linear or tiled index with this step within runs is, block by block.
    #[inline(always)]
    pub fn of_step(step: i64) -> Self {
        Self(match step {
            0 => u64::MAX << 32,
            1 => u32::MAX.into(),
            _ => 0,
        })
    }

    /// Whether the index grows by the same step from each lane to the next.
    #[inline(always)]
    pub fn is_linear(self) -> bool {
        self.0 == Self::LINEAR.0
    }

    /// The blocks in which every run counts up by one. Not for a linear or tiled index.
    #[inline(always)]
    pub fn consecutive_blocks(self) -> u32 {
        self.0 as u32
    }

    /// The blocks in which every run has one value throughout. Not for a linear or tiled index.
    #[inline(always)]
    pub fn equal_blocks(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// Whether a block's lanes count up by `step` from its first. The CPU must have the level `I`.
#[inline(always)]
pub(super) unsafe fn is_ramp<X: Word, I: Isa>(lanes: &[X; BLOCK], step: u64) -> bool {
    // SAFETY: passed on from the caller.
    unsafe { I::follows(lanes, &block_of(|lane| X::from_u64(lane as u64)), step, [lanes[0].to_u64(); 2]) }
}

/// The same for each run, from wherever it starts.
#[inline(always)]
unsafe fn has_ramps<X: Word, I: Isa>(lanes: &[X; BLOCK], step: u64) -> bool {
    // SAFETY: passed on from the caller, and a reference is readable. Volatile, or the compiler takes these lanes out of
    // the vectors.
    unsafe {
        let firsts = [ptr::read_volatile(&lanes[0]).to_u64(), ptr::read_volatile(&lanes[BLOCK - RUN]).to_u64()];
        I::follows(lanes, &block_of(|lane| X::from_u64((lane % RUN) as u64)), step, firsts)
    }
}

/// The pattern of a varying register over the live blocks.
pub struct Survey<X>(PhantomData<X>);

impl<X: Word> Handler for Survey<X> {
    const GOES_ON: bool = true;

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, &Unary { result, value }) = (chunk.registers, instr.of());
        // SAFETY: verified to be a uniform register, and a varying one of width `X`.
        unsafe {
            registers.set_uniform(result, survey::<X, I>(registers.varying::<X>(value).cast(), chunk.active.live()).0)
        };
        next
    }
}

/// `blocks` must have those that are `live`, of which there must be one. The CPU must have the level `I`.
#[inline(always)]
unsafe fn survey<X: Word, I: Isa>(blocks: *const [X; BLOCK], live: u32) -> Pattern {
    // SAFETY: passed on from the caller; only live blocks are read.
    unsafe {
        let start = live.trailing_zeros() as usize;
        let (first, has_second) = (&*blocks.add(start), live >> start & 2 != 0);
        let step = difference(first[0], first[1]);
        // The blocks that are not known to be like the first.
        let mut others = live;
        if has_ramps::<X, I>(first, step as u64) {
            let times = |count: usize| difference(X::default(), X::from_u64(step.wrapping_mul(count as i64) as u64));
            let block_step = if has_second { difference(first[0], (*blocks.add(start + 1))[0]) } else { times(BLOCK) };
            others &= others - 1;
            while others != 0 {
                let block = others.trailing_zeros() as usize;
                let distance = block_step.wrapping_mul((block - start) as i64) as u64;
                if !I::follows(&*blocks.add(block), first, 1, [distance; 2]) {
                    break;
                }
                others &= others - 1;
            }
            if others == 0
                && block_step == times(BLOCK)
                && difference(first[0], first[BLOCK - RUN]) == times(BLOCK - RUN)
            {
                return Pattern::LINEAR;
            }
            if others == 0 && has_second && block_step << 33 >> 33 == block_step {
                return Pattern((block_step << 33) as u64 | Pattern::TILED);
            }
        }
        let alike = u64::from(live & !others);
        let mut pattern = Pattern(Pattern::of_step(step).0 & (alike << 32 | alike));
        for (seen, block) in Ones(others).enumerate() {
            if seen == PATIENCE && pattern.0 == 0 {
                break;
            }
            if has_ramps::<X, I>(&*blocks.add(block), 1) {
                pattern.0 |= 1 << block;
            } else if has_ramps::<X, I>(&*blocks.add(block), 0) {
                pattern.0 |= 1 << (32 + block);
            }
        }
        pattern
    }
}

/// How far `to` is past `from`, as a signed number of their width.
#[inline(always)]
pub(super) fn difference<X: Word>(from: X, to: X) -> i64 {
    let difference = to.to_u64().wrapping_sub(from.to_u64());
    if size_of::<X>() == 4 { (difference as i32).into() } else { difference as i64 }
}
