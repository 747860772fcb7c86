//! Handlers for the table of operations, and the masked copy.
//!
//! An operation is total, so its loop computes every lane of a live block, active or not. The register allocator makes sure
//! that no waiting lane needs what this overwrites.

use core::marker::PhantomData;

use super::chunk::Chunk;
use super::code::Instr;
use super::isa::{Handler, Isa};
use super::mask::{BLOCK, WHOLE_BLOCK};
use super::registers::{Blocks, Registers, Spare, block_of, end_block, lane_mask, lanes_from, write_block};
use super::tally::{self, Work};
use crate::bytecode::Reg;
use crate::bytecode::forms::{Compute, Unary};
use crate::ops::{Lane, Op, Operation, Word};

pub(super) type WordOf<L> = <L as Lane>::Word;

/// Applies `R` to uniform registers.
#[inline(always)]
pub(super) unsafe fn apply_to_uniforms<R: Operation, I: Isa>(registers: Registers, sources: &[Reg; 3]) -> u64 {
    #[inline(always)]
    unsafe fn operand<L: Lane>(registers: Registers, reg: Reg) -> L {
        // SAFETY: an operand that the operation has is a uniform register, as the caller requires.
        let bits = if WordOf::<L>::WIDTH.is_some() { unsafe { registers.uniform(reg) } } else { 0 };
        L::from_word(Word::from_u64(bits))
    }
    // SAFETY: passed on from the caller.
    let (a, b, c) =
        unsafe { (operand(registers, sources[0]), operand(registers, sources[1]), operand(registers, sources[2])) };
    let result = if I::FUSES && !R::HAS_QUICK { R::fused(a, b, c) } else { R::apply(a, b, c) };
    result.to_word().to_u64()
}

/// Applies `R` to registers, and hands each live block's results to `sink`.
#[inline(always)]
pub(super) unsafe fn apply_to_blocks<R: Operation, I: Isa>(
    chunk: &Chunk,
    sources: &[Reg; 3],
    mut sink: impl FnMut(usize, [WordOf<R::Out>; BLOCK]),
) {
    // SAFETY: passed on from the caller.
    unsafe {
        if !apply_by_mix::<R, I>(chunk, sources, &mut sink) {
            apply_to_any_mix::<R, I>(chunk, sources, sink);
        }
    }
}

/// The same, in one loop that serves every mix of uniform and varying operands.
#[inline(always)]
unsafe fn apply_to_any_mix<R: Operation, I: Isa>(
    chunk: &Chunk,
    &[a, b, c]: &[Reg; 3],
    mut sink: impl FnMut(usize, [WordOf<R::Out>; BLOCK]),
) {
    let (registers, mut spares) = (chunk.registers, (Spare::new(), Spare::new(), Spare::new()));
    // SAFETY: the caller's operands have the operation's widths, and the spares outlive the loop.
    unsafe {
        let operands =
            (registers.feed(a, &mut spares.0), registers.feed(b, &mut spares.1), registers.feed(c, &mut spares.2));
        sweep::<R, I>(chunk, operands, &mut sink);
    }
}

/// The same if there is a loop just for this mix, as it says.
#[inline(always)]
unsafe fn apply_by_mix<R: Operation, I: Isa>(
    chunk: &Chunk,
    &[a, b, c]: &[Reg; 3],
    sink: &mut impl FnMut(usize, [WordOf<R::Out>; BLOCK]),
) -> bool {
    if const { !I::SPECIALISES || !R::OP.is_cheap() } {
        return false;
    }
    if a.is_uniform() {
        return false;
    }
    let registers = chunk.registers;
    // SAFETY: the caller's operands have the operation's widths, and each is read in the form that it has.
    unsafe {
        let a = registers.lanes_of(a);
        if const { WordOf::<R::C>::WIDTH.is_some() } && !c.is_uniform() {
            let c = registers.lanes_of(c);
            if const { WordOf::<R::B>::WIDTH.is_some() } && !b.is_uniform() {
                sweep::<R, I>(chunk, (a, registers.lanes_of(b), c), sink);
            } else {
                sweep::<R, I>(chunk, (a, registers.fixed(b), c), sink);
            }
        } else if const { WordOf::<R::B>::WIDTH.is_some() } && !b.is_uniform() {
            sweep::<R, I>(chunk, (a, registers.lanes_of(b), registers.fixed(c)), sink);
        } else {
            sweep::<R, I>(chunk, (a, registers.fixed(b), registers.fixed(c)), sink);
        }
    }
    true
}

#[inline(always)]
pub(super) fn compute<R: Operation, I: Isa, const N: usize>(
    a: &[WordOf<R::A>; N],
    b: &[WordOf<R::B>; N],
    c: &[WordOf<R::C>; N],
) -> [WordOf<R::Out>; N] {
    lanes_from(
        #[inline(always)]
        |i| {
            let (a, b, c) = (Lane::from_word(a[i]), Lane::from_word(b[i]), Lane::from_word(c[i]));
            if I::FUSES { R::fused(a, b, c) } else { R::quick(a, b, c) }.to_word()
        },
    )
}

/// The lane loop. The operands must have every live block.
#[inline(always)]
unsafe fn sweep<R: Operation, I: Isa>(
    chunk: &Chunk,
    (a, b, c): (impl Blocks<WordOf<R::A>>, impl Blocks<WordOf<R::B>>, impl Blocks<WordOf<R::C>>),
    sink: &mut impl FnMut(usize, [WordOf<R::Out>; BLOCK]),
) {
    tally::count(Work::Block, chunk.active.live().count_ones() as usize);
    for stretch in chunk.active.stretches() {
        for block in stretch {
            // SAFETY: passed on from the caller.
            let (a, b, c) = unsafe { (a.block(block), b.block(block), c.block(block)) };
            let mut results = compute::<R, I, BLOCK>(&a, &b, &c);
            if const { R::HAS_QUICK }
                && results.iter().fold(false, |any, &result| any | R::Out::from_word(result).is_nan())
            {
                redo_hard_lanes::<R>(&mut results, &a, &b, &c);
            }
            sink(block, results);
            end_block();
        }
    }
}

#[cold]
#[inline(never)]
fn redo_hard_lanes<R: Operation>(
    results: &mut [WordOf<R::Out>; BLOCK],
    a: &[WordOf<R::A>; BLOCK],
    b: &[WordOf<R::B>; BLOCK],
    c: &[WordOf<R::C>; BLOCK],
) {
    for (i, result) in results.iter_mut().enumerate().filter(|(_, result)| R::Out::from_word(**result).is_nan()) {
        *result = Word::from_u64(R::on_bits(a[i].to_u64(), b[i].to_u64(), c[i].to_u64()));
    }
}

/// An operation on uniform values.
pub struct Uniform<R>(PhantomData<R>);

impl<R: Operation> Handler for Uniform<R> {
    const HAS_LOOPS: bool = matches!(R::OP, Op::Fma);
    const IS_LINK: bool = R::OP.is_cheap();

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        // SAFETY: passed on from the caller.
        Some(unsafe { Self::run::<I>(chunk, instr, next) })
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, Compute { result, sources, .. }) = (chunk.registers, instr.of());
        // SAFETY: verified to be uniform registers.
        unsafe { registers.set_uniform(*result, apply_to_uniforms::<R, I>(registers, sources)) };
        next
    }
}

/// An operation whose result is varying, and may share its register with a source.
pub struct Varying<R>(PhantomData<R>);

impl<R: Operation> Handler for Varying<R> {
    const GOES_ON: bool = R::OP.is_cheap();

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let Compute { result, sources, .. } = instr.of();
        // SAFETY: verified to have the operation's widths; each block is read before it is written.
        unsafe {
            let start = chunk.registers.varying(*result);
            apply_to_any_mix::<R, I>(
                chunk,
                sources,
                #[inline(always)]
                |block, values| write_block(start, block, values),
            );
        }
        next
    }
}

/// Copies the active lanes, and leaves the others as they are.
pub struct Blend<W>(PhantomData<W>);

impl<W: Word> Handler for Blend<W> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let mut spare = Spare::new();
        // SAFETY: verified to be a varying register and any register, both of width `W`.
        unsafe {
            let result = chunk.registers.varying::<W>(instr.of::<Unary>().result);
            let source = chunk.registers.feed::<W>(instr.of::<Unary>().value, &mut spare);
            for block in chunk.active.blocks() {
                blend_block(result, block, chunk.active.bits(block).into(), source.block(block));
            }
        }
        next
    }
}

/// Writes the lanes that `bits` selects to one of the chunk's blocks in a varying register.
#[inline(always)]
pub(super) unsafe fn blend_block<W: Word>(register: *mut W, block: usize, bits: u32, new: [W; BLOCK]) {
    // SAFETY: the caller's register has this block.
    unsafe {
        if bits == WHOLE_BLOCK.into() {
            return write_block(register, block, new);
        }
        let old = register.add(block * BLOCK).cast::<[W; BLOCK]>().read();
        let blended = block_of(
            #[inline(always)]
            |i| {
                let chosen = lane_mask(bits, i);
                W::from_u64(new[i].to_u64() & chosen | old[i].to_u64() & !chosen)
            },
        );
        write_block(register, block, blended);
    }
}
