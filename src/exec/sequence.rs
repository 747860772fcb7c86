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

/// A back edge, and then `Header` for its target, which must be an instruction of `Header`.
pub struct RepeatInto<Header>(PhantomData<Header>);

impl<Header: Handler> Handler for RepeatInto<Header> {
    const HAS_LOOPS: bool = false;

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: as for a sequence; a back edge gives its target, or null.
        unsafe {
            let to = super::control::Repeat::run::<I>(chunk, instr, next);
            if to.is_null() { to } else { Header::run::<I>(chunk, &*to, to.add(1)) }
        }
    }
}
