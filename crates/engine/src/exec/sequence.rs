//! Runs scalar instructions that often come together under one dispatch: the end of a loop, copies, and a look-up in a table.
//!
//! A sequence takes the place of its first instruction's handler. The others stay where they are, for their operands
//! and for any jump that leads among them.

use core::marker::PhantomData;

use super::arithmetic::{Uniform, apply_to_uniforms};
use super::chunk::Chunk;
use super::code::Instr;
use super::control::{BranchIf, Repeat};
use super::isa::{Handler, Isa, Levels};
use super::memory::Stored;
use super::memory::handlers::LoadUniform;
use crate::bytecode::forms::{Compute, Forward, Memory};
use crate::bytecode::{Datum, Instruction, Opcode, Path};
use crate::ops::pair::Pair;
use crate::ops::table::{narrow, wide};
use crate::ops::{Op, Operation, Width};

/// `First`, and then if it falls through, `Second` for the next instruction, which must be one of `Second`.
pub struct Sequence<First, Second>(PhantomData<(First, Second)>);

impl<First: Handler, Second: Handler> Handler for Sequence<First, Second> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        // SAFETY: a sequence is bound only to verified instructions of its handlers.
        unsafe { First::quick::<I>(chunk, instr, next).map(|to| then::<Second, I>(chunk, to, next)) }
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe { First::run::<I>(chunk, instr, next) }
    }
}

/// Goes on through the instruction `to` if it is `expected`, which must be one of `H`, and that is quick.
#[inline(always)]
unsafe fn then<H: Handler, I: Isa>(chunk: &mut Chunk, to: *const Instr, expected: *const Instr) -> *const Instr {
    // SAFETY: passed on from the caller.
    if to == expected { unsafe { H::quick::<I>(chunk, &*to, to.add(1)).unwrap_or(to) } } else { to }
}

/// `Jump`, and then if it goes to its target, `Second` for that instruction, which must be one of `Second`.
pub struct Taken<Jump, Second>(PhantomData<(Jump, Second)>);

impl<Jump: Handler, Second: Handler> Handler for Taken<Jump, Second> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let target = chunk.at(instr.of::<Forward>().target);
        // SAFETY: as for a sequence.
        unsafe { Jump::quick::<I>(chunk, instr, next).map(|to| then::<Second, I>(chunk, to, target)) }
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe { Jump::run::<I>(chunk, instr, next) }
    }
}

/// The operation `R`, and then a load of a `T` whose index is its result. That is handed over in one of the CPU's registers,
/// since the next look-up often waits for this one.
pub struct LookUp<R, T>(PhantomData<(R, T)>);

impl<R: Operation, T: Stored> Handler for LookUp<R, T> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let Compute { result, sources, .. } = instr.of();
        // SAFETY: as for a sequence.
        unsafe {
            let index = apply_to_uniforms::<R, I>(chunk.registers, sources);
            chunk.registers.set_uniform(*result, index);
            Some(LoadUniform::<T, u32>::at(chunk, &*next, index).map_or(next, |()| next.add(1)))
        }
    }

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe { Uniform::<R>::run::<I>(chunk, instr, next) }
    }
}

/// Where a loop has its test.
#[derive(Clone, Copy)]
enum Test {
    AtTop,
    /// There too, and the sequence starts at the back edge.
    AtTopWithoutStep,
    /// At the bottom, where it jumps to the back edge.
    JumpsBack,
    /// At the bottom, where it falls into the back edge.
    JumpsOut,
}

impl Test {
    fn handler<Step: Handler, Branch: Handler>(self) -> Levels {
        match self {
            Self::AtTop => Levels::of::<Sequence<Step, Taken<Repeat, Branch>>>(),
            Self::AtTopWithoutStep => Levels::of::<Taken<Repeat, Branch>>(),
            Self::JumpsBack => Levels::of::<Sequence<Step, Taken<Branch, Repeat>>>(),
            Self::JumpsOut => Levels::of::<Sequence<Step, Sequence<Branch, Repeat>>>(),
        }
    }
}

/// A handler for the verified instruction at `pc` and those that it leads to, if they make a sequence.
pub fn starting_at(instructions: &[Instruction], pc: usize) -> Option<Levels> {
    loop_end(instructions, pc).or_else(|| {
        let [first, second] = instructions.get(pc..)?.first_chunk()?;
        let is_index = first.result() == Some(second.operands::<Memory>().index);
        match (first.opcode, second.opcode) {
            (Opcode::Uniform(Op::Copy, Width::W32), Opcode::Uniform(Op::Copy, Width::W32)) => {
                Some(Levels::of::<Sequence<Uniform<narrow::Copy>, Uniform<narrow::Copy>>>())
            }
            (index, Opcode::Load(Path::Uniform, Datum::U8, Width::W32)) if is_index => look_up::<u8>(index),
            (index, Opcode::Load(Path::Uniform, Datum::U32, Width::W32)) if is_index => look_up::<u32>(index),
            _ => None,
        }
    })
}

fn look_up<T: Stored>(index: Opcode) -> Option<Levels> {
    macro_rules! among {
        ($($single:ident)*; $($inner:ident $outer:ident),*) => {
            Some(match index {
                $(Opcode::Uniform(Op::$single, Width::W32) => Levels::of::<LookUp<narrow::$single, T>>(),)*
                $(Opcode::UniformPair(Op::$inner, Op::$outer, Width::W32) => {
                    Levels::of::<LookUp<Pair<narrow::$inner, narrow::$outer>, T>>()
                })*
                _ => return None,
            })
        };
    }
    among!(Add MulAdd And Xor ShrU; Add And, Xor And, ShrU And)
}

fn loop_end(instructions: &[Instruction], pc: usize) -> Option<Levels> {
    let opcode = |pc: usize| instructions.get(pc).map(|instruction| instruction.opcode);
    let target = |pc: usize| opcode(instructions.get(pc)?.jump()?.1 as usize);
    let (test, shape, width) = match (opcode(pc)?, opcode(pc + 1), target(pc + 1)) {
        (Opcode::Repeat, ..) => match target(pc)? {
            test @ Opcode::BranchIf(_, width) => (test, Test::AtTopWithoutStep, width),
            _ => return None,
        },
        (Opcode::Uniform(Op::Add, width), Some(second), Some(target)) => match (second, target) {
            (Opcode::Repeat, _) => (target, Test::AtTop, width),
            (Opcode::BranchIf(..), Opcode::Repeat) => (second, Test::JumpsBack, width),
            _ if opcode(pc + 2)? == Opcode::Repeat => (second, Test::JumpsOut, width),
            _ => return None,
        },
        _ => return None,
    };
    macro_rules! among {
        ($($width:ident $table:ident: $($test:ident)*;)*) => {
            match (test, width) {
                $($((Opcode::BranchIf(Op::$test, Width::$width), Width::$width) => {
                    Some(shape.handler::<Uniform<$table::Add>, BranchIf<$table::$test>>())
                })*)*
                _ => None,
            }
        };
    }
    among! {
        W32 narrow: Eq Ne LtU LtS LeU LeS;
        W64 wide: Eq Ne LtU LtS;
    }
}
