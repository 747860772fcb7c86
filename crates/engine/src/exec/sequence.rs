//! Runs the instructions that close a loop under one dispatch. A loop with few lanes spends much of its time on them.
//!
//! A sequence takes the place of its first instruction's handler. The others stay where they are, for their operands
//! and for any jump that leads among them.

use core::marker::PhantomData;

use super::arithmetic::Uniform;
use super::chunk::Chunk;
use super::code::Instr;
use super::control::{BranchIf, Repeat};
use super::isa::{Handler, Isa, Levels};
use crate::bytecode::forms::Forward;
use crate::bytecode::{Instruction, Opcode};
use crate::ops::table::{narrow, wide};
use crate::ops::{Op, Width};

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

/// Where a loop has its test.
#[derive(Clone, Copy)]
enum Test {
    AtTop,
    /// At the bottom, where it jumps to the back edge.
    JumpsBack,
    /// At the bottom, where it falls into the back edge.
    JumpsOut,
}

impl Test {
    fn handler<Step: Handler, Branch: Handler>(self) -> Levels {
        match self {
            Self::AtTop => Levels::of::<Sequence<Step, Taken<Repeat, Branch>>>(),
            Self::JumpsBack => Levels::of::<Sequence<Step, Taken<Branch, Repeat>>>(),
            Self::JumpsOut => Levels::of::<Sequence<Step, Sequence<Branch, Repeat>>>(),
        }
    }
}

/// A handler for the verified instruction at `pc` and those that it leads to, if they are such an end.
pub fn starting_at(instructions: &[Instruction], pc: usize) -> Option<Levels> {
    let opcode = |pc: usize| instructions.get(pc).map(|instruction| instruction.opcode);
    let Opcode::Uniform(Op::Add, width) = opcode(pc)? else { return None };
    let (second, (_, target)) = (opcode(pc + 1)?, instructions[pc + 1].jump()?);
    let (test, shape) = match (second, opcode(target as usize)) {
        (Opcode::Repeat, Some(test)) => (test, Test::AtTop),
        (Opcode::BranchIf(..), Some(Opcode::Repeat)) => (second, Test::JumpsBack),
        _ if opcode(pc + 2)? == Opcode::Repeat => (second, Test::JumpsOut),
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
