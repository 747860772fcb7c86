//! The handlers by which the lanes of a sub-group see one another's values.
//!
//! An instruction's [`Reach`] cuts the chunk into runs of lanes, each a sub-group or a cluster within one, and only the
//! active lanes take part. Chunks bring lanes together as early as they can, so which of them are active does not depend
//! on the rest of the chunk.

use core::marker::PhantomData;

use super::chunk::Chunk;
use super::code::Instr;
use super::isa::{Handler, Isa};
use super::mask::BLOCK;
use super::memory::proceed;
use crate::bytecode::Reach;
use crate::bytecode::forms::Collective;
use crate::interface::MAX_SUB_GROUP;
use crate::ops::Operation;

/// The active lanes of the run of `size` from `first` on.
fn run(chunk: &Chunk, first: usize, size: usize) -> impl Iterator<Item = usize> + Clone {
    (first..first + size).filter(|lane| chunk.active.bits(lane / BLOCK) >> (lane % BLOCK) & 1 != 0)
}

/// Calls `f` with the first lane of each run of `size`. `None` means that the slice is over.
fn each_run(chunk: &mut Chunk, size: usize, mut f: impl FnMut(&Chunk, usize)) -> Option<()> {
    (chunk.first_undone()..chunk.registers.lanes).step_by(size).try_for_each(|first| {
        f(chunk, first);
        chunk.pay_toll(first + size)
    })
}

/// The value in another lane of the sub-group, or zero if there is no such active lane.
pub struct Shuffle;

impl Handler for Shuffle {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (&Collective { result, value, other, reach }, registers) = (instr.of(), chunk.registers);
        // The result may share a register with the values, so they are copied first.
        let mut values = [0; MAX_SUB_GROUP];
        // SAFETY: verified to be such registers, and an active lane is one of the chunk's.
        unsafe {
            let (_, size) = Reach::decode(registers.uniform(reach));
            let values = &mut values[..size];
            let outcome = each_run(chunk, size, |chunk, first| {
                let lanes = run(chunk, first, size);
                values.fill(0);
                lanes.clone().for_each(|lane| values[lane & (size - 1)] = registers.get(value, lane));
                for lane in lanes {
                    let source = registers.get(other, lane) as u32 as usize;
                    registers.set(result, lane, values.get(source).copied().unwrap_or(0));
                }
            });
            proceed(outcome, next)
        }
    }
}

/// Combines values by `R`, from the identity on and in the order of the lanes.
pub struct Combine<R>(PhantomData<R>);

impl<R: Operation> Handler for Combine<R> {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { combine(chunk, instr, R::on_bits) }, next)
    }
}

/// Runs a [`Combine`] instruction of the chunk's code. A lane is read before it is written, so the result may share a
/// register with an operand.
#[inline(never)]
unsafe fn combine(chunk: &mut Chunk, instr: &Instr, meaning: fn(u64, u64, u64) -> u64) -> Option<()> {
    let (&Collective { result, value, other: identity, reach }, registers) = (instr.of(), chunk.registers);
    // SAFETY: verified to be such registers, and an active lane is one of the chunk's.
    unsafe {
        let (reach, size) = Reach::decode(registers.uniform(reach));
        each_run(chunk, size, |chunk, first| {
            let (lanes, mut so_far) = (run(chunk, first, size), None);
            for lane in lanes.clone() {
                let before = so_far.unwrap_or_else(|| registers.get(identity, lane));
                let after = *so_far.insert(meaning(before, registers.get(value, lane), 0));
                if let Reach::Scan(is_inclusive) = reach {
                    registers.set(result, lane, if is_inclusive { after } else { before });
                }
            }
            if let (Reach::Cluster(_), Some(total)) = (reach, so_far) {
                lanes.for_each(|lane| registers.set(result, lane, total));
            }
        })
    }
}
