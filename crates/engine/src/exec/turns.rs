//! Handlers with which a chunk of one work-item runs the turns of a loop as its lanes.

use core::marker::PhantomData;

use super::chunk::Chunk;
use super::code::Instr;
use super::isa::{Handler, Isa};
use super::mask::{MAX_WIDTH, Mask};
use crate::bytecode::MAX_SCALAR_LANES;
use crate::bytecode::forms::{Compute, Unary};
use crate::ops::{Operation, Word};

const _: () = assert!(MAX_SCALAR_LANES as usize <= MAX_WIDTH);

/// Makes every lane active, and gives each its number.
pub struct Spread;

impl Handler for Spread {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let registers = chunk.registers;
        chunk.active = Mask::first(registers.lanes);
        // SAFETY: verified to be a varying register of 32 bits, which has every lane.
        let lanes =
            unsafe { core::slice::from_raw_parts_mut(registers.varying(instr.of::<Unary>().result), registers.lanes) };
        lanes.iter_mut().zip(0u32..).for_each(|(lane, number)| *lane = number);
        next
    }
}

/// Leaves the first so many lanes active.
pub struct Keep;

impl Handler for Keep {
    const HAS_LOOPS: bool = false;
    const GOES_ON: bool = true;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: verified to be a uniform register.
        let count = unsafe { chunk.registers.uniform(instr.of::<Unary>().value) }.max(1);
        if count < chunk.active.count().into() {
            chunk.active = Mask::first((count as usize).min(chunk.registers.lanes));
        }
        next
    }
}

/// Takes a total through `R` with the value of each of the first lanes in turn, as many as are active.
pub struct Fold<R>(PhantomData<R>);

impl<R: Operation> Handler for Fold<R> {
    const HAS_LOOPS: bool = false;
    const GOES_ON: bool = true;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        type Value<R> = super::arithmetic::WordOf<<R as Operation>::A>;
        let (registers, &Compute { result, sources: [total, terms, _], .. }) = (chunk.registers, instr.of());
        let count = registers.lanes.min(chunk.active.count() as usize);
        let add = |total: Value<R>, term: Value<R>| Word::from_u64(R::on_bits(total.to_u64(), term.to_u64(), 0));
        // SAFETY: verified to be uniform registers but for the terms, which are not borrowed and have the operation's width.
        unsafe {
            let first = Word::from_u64(registers.uniform(total));
            let last = match terms.is_varying() {
                true => core::slice::from_raw_parts(registers.varying(terms), count).iter().copied().fold(first, add),
                false => core::iter::repeat_n(Word::from_u64(registers.uniform(terms)), count).fold(first, add),
            };
            registers.set_uniform(result, last.to_u64());
        }
        next
    }
}
