//! Handlers for jumps, branches, loops and barriers.

use core::marker::PhantomData;
use core::ptr;

use super::arithmetic::{apply_to_blocks, apply_to_uniforms};
use super::chunk::{Chunk, Stop};
use super::code::Instr;
use super::isa::{Handler, Isa};
use super::mask::{BLOCK, BlockBits, MAX_BLOCKS, Mask};
use super::registers::block_of;
use crate::bytecode::forms::{BackEdge, Branch, Forward};
use crate::interface::FaultKind;
use crate::ops::{Operation, Word};

/// So few lanes that a branch is likely to send them all the same way.
const FEW_LANES: u32 = 4;

/// Sends the active lanes forward, to meet any that wait there.
pub struct Jump;

impl Handler for Jump {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, _: *const Instr) -> Option<*const Instr> {
        chunk.go_straight_to(instr.of::<Forward>().target)
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, _: *const Instr) -> *const Instr {
        chunk.go_to(instr.of::<Forward>().target)
    }
}

/// Jumps forward if the test `R` on uniform operands gives what is wanted.
pub struct BranchIf<R>(PhantomData<R>);

impl<R: Operation> Handler for BranchIf<R> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        // SAFETY: passed on from the caller.
        if unsafe { Self::jumps::<I>(chunk, instr) } {
            chunk.go_straight_to(instr.of::<Branch>().target)
        } else {
            Some(next)
        }
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        if unsafe { Self::jumps::<I>(chunk, instr) } { chunk.go_to(instr.of::<Branch>().target) } else { next }
    }
}

impl<R: Operation> BranchIf<R> {
    #[inline(always)]
    unsafe fn jumps<I: Isa>(chunk: &Chunk, instr: &Instr) -> bool {
        let branch = instr.of::<Branch>();
        // SAFETY: verified to be uniform registers.
        unsafe { apply_to_uniforms::<R, I>(chunk.registers, &branch.sources) as u32 == branch.wanted }
    }
}

/// Sends forward the lanes in which the test `R` gives what is wanted.
pub struct SplitIf<R>(PhantomData<R>);

impl<R: Operation> Handler for SplitIf<R> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let branch = instr.of::<Branch>();
        let (target, flip) = (branch.target, !branch.wanted as BlockBits);
        let mut passed = [0; MAX_BLOCKS];
        // SAFETY: verified to have the operation's widths, with a uniform bound for an axis; the caller vouches for the level.
        // A mask has no more blocks than `passed`.
        unsafe {
            let axis = if const { size_of::<R::A>() == 4 } { branch.axis } else { 0 };
            let bound = if axis == 0 { 0 } else { chunk.registers.uniform(branch.sources[usize::from(axis == 1)]) };
            let test = |place: u64| if axis == 1 { R::on_bits(place, bound, 0) } else { R::on_bits(bound, place, 0) };
            // A lane's place in its chunk is below the chunk's width, so a bound that is not decides for every lane.
            if bound >= chunk.registers.lanes as u64 {
                return if test(0) as u32 == branch.wanted { chunk.go_to(target) } else { next };
            }
            #[cfg(not(small))]
            let axis = if chunk.shared().has_gaps { 0 } else { axis };
            if axis != 0 && branch.is_lane == 1 {
                passed = around(
                    bound as usize,
                    [test(0) as BlockBits, test(bound) as BlockBits, test(bound + 1) as BlockBits],
                );
            } else {
                apply_to_blocks::<R, I>(
                    chunk,
                    &branch.sources,
                    #[inline(always)]
                    |block, truths| *passed.get_unchecked_mut(block) = I::pack(block_of(|i| truths[i].to_u64() as u32)),
                );
            }
            // Reading `passed` as vectors waits for each store to it, which is most of the time for a few blocks.
            let leaves = |block: usize| chunk.active.bits(block) & (passed[block % MAX_BLOCKS] ^ flip);
            if chunk.active.count() <= FEW_LANES {
                if chunk.active.blocks().all(|block| leaves(block) == 0) {
                    return next;
                }
                if chunk.active.blocks().all(|block| leaves(block) == chunk.active.bits(block)) {
                    return chunk.go_to(target);
                }
            }
            split::<I>(chunk, &passed, flip, target, next)
        }
    }
}

/// For each block, the bits of `below` in the lanes before `lane`, of `at` in that one, and of `above` in the rest.
#[inline(always)]
fn around(lane: usize, [below, at, above]: [BlockBits; 3]) -> [BlockBits; MAX_BLOCKS] {
    let (own, bit) = ((lane / BLOCK) as BlockBits, 1 << (lane % BLOCK));
    let mixed = below & (bit - 1) | at & bit | above & !(bit | (bit - 1));
    let mut blocks = [0; MAX_BLOCKS];
    for (block, bits) in (0..).zip(&mut blocks) {
        let choose = |is_chosen: bool, bits: BlockBits| BlockBits::from(is_chosen).wrapping_neg() & bits;
        *bits = choose(block < own, below) | choose(block == own, mixed) | choose(block > own, above);
    }
    blocks
}

/// Sends the lanes whose bit in `passed` differs from `flip` to `target`. The CPU must have the level `I`.
#[inline(always)]
pub(super) unsafe fn split<I: Isa>(
    chunk: &mut Chunk,
    passed: &[BlockBits; MAX_BLOCKS],
    flip: BlockBits,
    target: u32,
    next: *const Instr,
) -> *const Instr {
    let (leaving, staying) = (chunk.active.select(passed, flip), chunk.active.select(passed, !flip));
    let is_empty = |blocks: &[BlockBits; MAX_BLOCKS]| blocks.iter().fold(0, |any, bits| any | bits) == 0;
    if is_empty(&leaving) {
        return next;
    }
    if is_empty(&staying) {
        return chunk.go_to(target);
    }
    // SAFETY: passed on from the caller.
    let (leaving, staying) = unsafe { (Mask::of::<I>(leaving), Mask::of::<I>(staying)) };
    chunk.active = staying;
    chunk.note_active();
    if chunk.park(target, &leaving) { next } else { ptr::null() }
}

/// The back edge of a loop, where fuel is counted.
pub struct Repeat;

impl Repeat {
    #[inline(always)]
    fn charge(chunk: &Chunk, cost: u32) -> i64 {
        i64::from(cost) * i64::from(chunk.active.count())
    }
}

impl Handler for Repeat {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, _: *const Instr) -> Option<*const Instr> {
        let &BackEdge { target, cost } = instr.of();
        chunk.fuel = Some(chunk.fuel - Self::charge(chunk, cost)).filter(|&fuel| fuel > 0)?;
        Some(chunk.at(target))
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, _: *const Instr) -> *const Instr {
        let &BackEdge { target, cost } = instr.of();
        chunk.fuel -= Self::charge(chunk, cost);
        if chunk.fuel > 0 { chunk.at(target) } else { chunk.stop(Stop::Paused(chunk.pc_of(instr)), target) }
    }
}

/// A prefix that fits no phrase. With `COUNTS` it says that what follows is one turn of its loop.
#[cfg(not(small))]
pub struct Decline<const COUNTS: bool>;

#[cfg(not(small))]
impl<const COUNTS: bool> Handler for Decline<COUNTS> {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        if COUNTS {
            // SAFETY: verified to be a uniform register.
            unsafe { chunk.registers.set_uniform(instr.of::<crate::bytecode::forms::Sum>().result, 1) };
        }
        next
    }
}

/// Lets the work-group's other chunks run, since this one may be waiting for something that they have yet to do.
pub struct Yield;

impl Handler for Yield {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        if chunk.shared().whole_groups { next } else { chunk.stop(Stop::Yielded, chunk.pc_of(instr) + 1) }
    }
}

/// Ends the active lanes.
pub struct Return;

impl Handler for Return {
    const HAS_LOOPS: bool = false;

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, _: &Instr, _: *const Instr) -> *const Instr {
        chunk.resume()
    }
}

/// Faults.
pub struct Unreachable;

impl Handler for Unreachable {
    const HAS_LOOPS: bool = false;

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, _: *const Instr) -> *const Instr {
        chunk.trap(FaultKind::Unreachable, chunk.pc_of(instr), chunk.active.lowest(), None)
    }
}

/// Waits for the rest of the work-group.
///
/// A lane that is not active here has returned or waits further on, so it will never reach this barrier.
pub struct Barrier;

impl Handler for Barrier {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, _: &Instr, next: *const Instr) -> Option<*const Instr> {
        (chunk.active.count() == chunk.started.count() && chunk.shared().whole_groups).then_some(next)
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        if chunk.active.count() != chunk.started.count()
            && let Some(lane) = lane_of_split_group(chunk)
        {
            return chunk.trap(FaultKind::BarrierDivergence, chunk.pc_of(instr), lane, None);
        }
        if chunk.shared().whole_groups {
            return next;
        }
        let pc = chunk.pc_of(instr);
        chunk.stop(Stop::Barrier(pc), pc + 1)
    }
}

/// An active lane whose work-group is not all active.
#[cold]
fn lane_of_split_group(chunk: &Chunk) -> Option<usize> {
    let group = |block: usize| chunk.shared().group_of_block.get(block).map_or(0, |&group| 1u32 << (group % 32));
    let incomplete = chunk.started.blocks().filter(|&block| chunk.active.bits(block) != chunk.started.bits(block));
    let groups_with_absentees = incomplete.fold(0, |groups, block| groups | group(block));
    let block = chunk.active.blocks().find(|&block| groups_with_absentees & group(block) != 0)?;
    chunk.active.lanes_of(block).next()
}
