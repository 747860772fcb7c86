//! Handlers that take the last few lanes out of a loop, one at a time, into a scalar copy of it.

use core::ptr;

use super::chunk::Chunk;
use super::code::Instr;
use super::isa::{Handler, Isa};
use super::mask::{BLOCK, Mask};
use crate::bytecode::forms::{Forward, Straggle, Unary};

/// A turn of a scalar loop takes about a fifth as long as one that has a block of lanes.
const FEW_LANES: u32 = 4;
/// The turns after which those lanes are taken to have many more to go, as moving them costs a few.
const PATIENCE: u64 = 8;

/// Sends the active lanes forward once they have been few for a while.
pub struct IfStraggling;

impl Handler for IfStraggling {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let counter = instr.of::<Straggle>().turns;
        (chunk.active.count() > FEW_LANES).then(|| {
            // SAFETY: verified to be a uniform register.
            unsafe { chunk.registers.set_uniform(counter, 0) };
            next
        })
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, &Straggle { target, turns: counter }) = (chunk.registers, instr.of());
        let is_few = chunk.active.count() <= FEW_LANES;
        // SAFETY: verified to be a uniform register.
        let turns = unsafe {
            let turns = if is_few { registers.uniform(counter).wrapping_add(1) } else { 0 };
            registers.set_uniform(counter, turns % PATIENCE);
            turns
        };
        if turns == PATIENCE { chunk.go_to(target) } else { next }
    }
}

/// Sends forward all the active lanes but the lowest.
pub struct SingleOut;

impl Handler for SingleOut {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (all, lowest, mut others) = (chunk.active, chunk.active.lowest(), Mask::EMPTY);
        chunk.active = Mask::EMPTY;
        chunk.active.add(lowest / BLOCK, 1 << (lowest % BLOCK));
        all.blocks().for_each(|block| others.add(block, all.bits(block) & !chunk.active.bits(block)));
        if others.count() == 0 || chunk.park(instr.of::<Forward>().target, &others) { next } else { ptr::null() }
    }
}

/// The value in the lowest active lane, as a uniform one.
pub struct Pick;

impl Handler for Pick {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, &Unary { result, value }) = (chunk.registers, instr.of());
        // SAFETY: verified to be a uniform register and any declared one.
        unsafe { registers.set_uniform(result, registers.get(value, chunk.active.lowest())) };
        next
    }
}
