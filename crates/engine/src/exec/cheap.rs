//! Cheap operations on lanes, whose time is mostly what surrounds them.
//!
//! Each has a handler for every common **mix** of uniform and varying operands, which linking picks. Where only a few lanes
//! are active, it also does the operations like it that follow, so the components of a vector take one dispatch.

use core::marker::PhantomData;

use super::arithmetic::{Varying, WordOf, compute};
use super::chain::Chain;
use super::chunk::Chunk;
use super::code::Instr;
use super::isa::{Handler, Isa, Levels};
use super::mask::BLOCK;
use super::registers::{Blocks, Feed, Fixed, Registers, end_block, write_block};
use super::scalar::each_alike;
use super::tally::{self, Work};
use crate::bytecode::forms::Compute;
use crate::bytecode::{Instruction, Opcode, Reg};
use crate::ops::pair::among_pairs;
use crate::ops::table::{narrow, table_of, wide};
use crate::ops::{Op, Operation, Width, Word};

/// One bit for each source of an operation that is not uniform.
pub(super) fn mix(operation: &Instruction) -> u8 {
    let sources = operation.operands::<Compute>().sources;
    sources.iter().rev().fold(0, |mix, source| mix << 1 | u8::from(!source.is_uniform()))
}

/// The handler for a verified operation on lanes, if it has one for its mix.
pub(super) fn handler(operation: &Instruction) -> Option<Levels> {
    macro_rules! among {
        ($($mix:literal)*) => {
            match (operation.opcode, mix(operation)) {
                $((Opcode::Varying(op, width), $mix) => (const { table_of!(of, $mix) })[op as usize][width as usize],
                (Opcode::VaryingPair(inner, outer, width), $mix) => among_pairs!(of, $mix, (inner, outer, width)),)*
                _ => None,
            }
        };
    }
    among!(0b001 0b011 0b101 0b111)
}

/// It is evaluated as the engine is compiled, so the handlers that it declines never reach the binary.
const fn of<R: Operation, const MIX: u8>() -> Option<Levels> {
    const {
        let has = 1 | (WordOf::<R::B>::WIDTH.is_some() as u8) << 1 | (WordOf::<R::C>::WIDTH.is_some() as u8) << 2;
        // A pair whose inner operation has one operand repeats it.
        let is_possible = if has == 0b101 { MIX & 2 != 0 } else { MIX & !has == 0 };
        let is_wanted = cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) && R::ENABLED && R::OP.is_cheap();
        if is_wanted && !R::HAS_QUICK && is_possible { Some(Levels::of::<Mixed<R, MIX>>()) } else { None }
    }
}

/// The operation `R`, whose first source is varying and whose others are as `MIX` says.
struct Mixed<R, const MIX: u8>(PhantomData<R>);

/// A source that is read through its pointer if it varies, and otherwise is uniform or absent.
#[derive(Clone, Copy)]
struct Source<W>(Feed<W>, Fixed<W>);

impl<W: Word> Source<W> {
    #[inline(always)]
    unsafe fn new(registers: Registers, reg: Reg, varies: bool) -> Self {
        // SAFETY: the caller names a register of that form, and of the width of `W`.
        unsafe {
            if varies {
                Self(registers.lanes_of(reg), Fixed::default())
            } else {
                Self(Feed::NONE, registers.fixed(reg))
            }
        }
    }

    #[inline(always)]
    unsafe fn part<const N: usize>(self, block: usize, varies: bool) -> [W; N] {
        // SAFETY: the caller names a live block, and the form that this was made with.
        unsafe { if varies { self.0.part(block) } else { self.1.part(block) } }
    }
}

impl<R: Operation, const MIX: u8> Mixed<R, MIX> {
    /// What computes the first `N` lanes of a live block.
    #[inline(always)]
    unsafe fn lanes<I: Isa, const N: usize>(
        registers: Registers,
        &[a, b, c]: &[Reg; 3],
    ) -> impl Fn(usize) -> [WordOf<R::Out>; N] + use<R, MIX, I, N> {
        // SAFETY: the sources are verified to have the operation's widths, and linking found their forms.
        unsafe {
            let a = registers.lanes_of(a);
            let (b, c) = (Source::new(registers, b, MIX & 2 != 0), Source::new(registers, c, MIX & 4 != 0));
            #[inline(always)]
            move |block| compute::<R, I, N>(&a.part(block), &b.part(block, MIX & 2 != 0), &c.part(block, MIX & 4 != 0))
        }
    }
}

impl<R: Operation, const MIX: u8> Handler for Mixed<R, MIX> {
    const IS_LINK: bool = true;
    const GOES_ON: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        const HALF: usize = BLOCK / 2;
        if const { !I::SPECIALISES } {
            return None;
        }
        let registers = chunk.registers;
        // SAFETY: the result is verified to have the operation's width, and each block is read before it is written.
        // Linking counted instructions that have this handler.
        unsafe {
            if chunk.active.is_within_half_a_block() {
                return Some(each_alike(
                    instr,
                    next,
                    #[inline(always)]
                    |Compute { result, sources, .. }| {
                        tally::count(Work::Block, 1);
                        let result = registers.varying::<WordOf<R::Out>>(*result).cast::<[_; HALF]>();
                        result.write(Self::lanes::<I, HALF>(registers, sources)(0));
                        end_block();
                    },
                ));
            }
            let Compute { result, sources, .. } = instr.of();
            let (result, lanes) = (registers.varying(*result), Self::lanes::<I, BLOCK>(registers, sources));
            let is_done = chunk.active.by_fours(
                #[inline(always)]
                |block| {
                    tally::count(Work::Block, 1);
                    write_block(result, block, lanes(block));
                },
            );
            is_done.then_some(next)
        }
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: as above. The instruction is the one before the next.
        unsafe {
            if const { !I::SPECIALISES } {
                return Varying::<R>::portable(chunk, next.sub(1), Chain::LAST);
            }
            tally::count(Work::Block, chunk.active.live().count_ones() as usize);
            let (registers, Compute { result, sources, .. }) = (chunk.registers, instr.of());
            let (result, lanes) = (registers.varying(*result), Self::lanes::<I, BLOCK>(registers, sources));
            for stretch in chunk.active.stretches() {
                for block in stretch {
                    write_block(result, block, lanes(block));
                }
            }
        }
        next
    }
}
