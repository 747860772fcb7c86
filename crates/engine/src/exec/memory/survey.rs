//! Finds at run time how the lanes of an index are related.
//!
//! The compiler separates an address into a uniform part and a varying index that seldom changes, so a survey is
//! usually made once a launch, or once outside a loop, and serves many accesses.

use core::marker::PhantomData;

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

/// The first multiples of a step, to compare lanes with.
pub(super) struct Ramp<X>([X; BLOCK]);

impl<X: Word> Ramp<X> {
    #[inline(always)]
    pub fn new(step: u64) -> Self {
        let ramp = Self(block_of(|lane| X::from_u64(step.wrapping_mul(lane as u64))));
        // A compiler that knows the numbers works each lane out in another way, and not in vectors.
        if SMALL { ramp } else { core::hint::black_box(ramp) }
    }

    /// Whether `lanes` are `first`, `first + step`, and so on.
    #[inline(always)]
    pub fn fits(&self, lanes: &[X], first: u64) -> bool {
        are_shifted(lanes, &self.0, first)
    }

    /// The same for each run, from wherever it starts.
    #[inline(always)]
    fn fits_runs(&self, lanes: &[X; BLOCK]) -> bool {
        let mut all = true;
        for run in lanes.as_chunks::<RUN>().0 {
            // SAFETY: a reference is readable. Volatile, or the compiler takes this lane out of the vector.
            all &= self.fits(run, unsafe { core::ptr::read_volatile(&run[0]) }.to_u64());
        }
        all
    }
}

/// Whether each of `lanes` is `distance` past its like in `from`.
#[inline(always)]
fn are_shifted<X: Word>(lanes: &[X], from: &[X; BLOCK], distance: u64) -> bool {
    let mut stray = X::default();
    for (lane, from) in lanes.iter().zip(from) {
        stray = X::from_u64(stray.to_u64() | lane.to_u64() ^ from.to_u64().wrapping_add(distance));
    }
    stray == X::default()
}

/// The pattern of a varying register over the live blocks.
pub struct Survey<X>(PhantomData<X>);

impl<X: Word> Handler for Survey<X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: verified to be a varying register of width `X`.
        let index = unsafe { chunk.registers.varying::<X>(instr.of::<Unary>().value) }.cast::<[X; BLOCK]>();
        // SAFETY: only live blocks are asked for, and nothing writes the register meanwhile.
        let lanes_of = |block: usize| unsafe { &*index.add(block) };

        let start = chunk.active.span().start;
        let (first, second) = (lanes_of(start / BLOCK)[0].to_u64(), lanes_of(start / BLOCK)[1].to_u64());
        let step = second.wrapping_sub(first);
        let (ramp, mut blocks) = (Ramp::new(step), chunk.active.blocks());
        let is_linear = loop {
            let Some(block) = blocks.next() else { break true };
            if !ramp.fits(lanes_of(block), first.wrapping_add(step.wrapping_mul((block * BLOCK - start) as u64))) {
                break false;
            }
        };

        let mut pattern = Pattern::LINEAR;
        if !SMALL
            && !is_linear
            && let Some(tiled) = tiling(chunk.active.live(), &ramp, &lanes_of)
        {
            pattern = tiled;
        } else if !is_linear {
            pattern = Pattern(0);
            let (level, rising) = (Ramp::new(0), Ramp::new(1));
            for (seen, block) in chunk.active.blocks().enumerate() {
                if seen == PATIENCE && pattern.0 == 0 {
                    break;
                }
                let lanes = lanes_of(block);
                if rising.fits_runs(lanes) {
                    pattern.0 |= 1 << block;
                } else if level.fits_runs(lanes) {
                    pattern.0 |= 1 << (32 + block);
                }
            }
        }
        // SAFETY: verified to be a uniform register.
        unsafe { chunk.registers.set_uniform(instr.of::<Unary>().result, pattern.0) };
        next
    }
}

#[inline(always)]
fn tiling<'a, X: Word>(live: u32, ramp: &Ramp<X>, lanes_of: &impl Fn(usize) -> &'a [X; BLOCK]) -> Option<Pattern> {
    let start = live.trailing_zeros() as usize;
    let first = lanes_of(start);
    if live >> start & 2 == 0 || !ramp.fits_runs(first) {
        return None;
    }
    let step = difference(first[0], lanes_of(start + 1)[0]);
    for block in Ones(live) {
        if !are_shifted(lanes_of(block), first, (step as u64).wrapping_mul((block - start) as u64)) {
            return None;
        }
    }
    (step << 33 >> 33 == step).then_some(Pattern((step << 33) as u64 | Pattern::TILED))
}

/// How far `to` is past `from`, as a signed number of their width.
#[inline(always)]
pub(super) fn difference<X: Word>(from: X, to: X) -> i64 {
    let difference = to.to_u64().wrapping_sub(from.to_u64());
    if size_of::<X>() == 4 { (difference as i32).into() } else { difference as i64 }
}
