//! Runs the instructions that close a loop under one dispatch. A loop with few lanes spends much of its time on them.
//!
//! A sequence takes the place of its first instruction's handler. The others stay where they are, for their operands
//! and for any jump that leads among them.

use core::marker::PhantomData;

use super::chunk::Chunk;
use super::code::Instr;
use super::isa::{Handler, Isa};

/// `First`, and then if it falls through, `Second` for the next instruction, which must be one of `Second`.
pub struct Sequence<First, Second>(PhantomData<(First, Second)>);

impl<First: Handler, Second: Handler> Handler for Sequence<First, Second> {
    const HAS_LOOPS: bool = false;

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: a sequence is bound only to verified instructions of its handlers.
        unsafe {
            let to = First::run::<I>(chunk, instr, next);
            if to == next { Second::run::<I>(chunk, &*next, next.add(1)) } else { to }
        }
    }
}

/// `Jump`, and then if it goes to its target, `Second` for that instruction, which must be one of `Second`.
pub struct Taken<Jump, Second>(PhantomData<(Jump, Second)>);

impl<Jump: Handler, Second: Handler> Handler for Taken<Jump, Second> {
    const HAS_LOOPS: bool = false;

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: as for a sequence.
        unsafe {
            let to = Jump::run::<I>(chunk, instr, next);
            if to == chunk.at(instr.operands[0]) { Second::run::<I>(chunk, &*to, to.add(1)) } else { to }
        }
    }
}
