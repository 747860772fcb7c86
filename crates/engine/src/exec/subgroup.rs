//! The handlers by which the lanes of a sub-group see one another's values.
//!
//! A sub-group is [`SUB_GROUP`] lanes from a multiple of that, and only the active ones take part. Chunks bring lanes
//! together as early as they can, so which of them are active does not depend on the rest of the chunk.

use core::marker::PhantomData;

use super::chunk::Chunk;
use super::code::Instr;
use super::isa::{Handler, Isa};
use super::mask::{BLOCK, Ones};
use crate::bytecode::Reach;
use crate::bytecode::forms::Collective;
use crate::interface::SUB_GROUP;
use crate::ops::Operation;

/// One number for each lane of a sub-group.
type Values = [u64; SUB_GROUP];

/// Calls `f` for each sub-group, with its active lanes as bits and its `value` and `other`, which are zero in the other
/// lanes. Its results are written afterwards, so they may share a register with an operand.
///
/// `instr` must be a collective instruction of the chunk's code.
unsafe fn each_sub_group(chunk: &Chunk, instr: &Instr, f: &dyn Fn(u32, &Values, &Values) -> Values) {
    let &Collective { result, value, other, .. } = instr.of();
    for first in (0..chunk.registers.lanes).step_by(SUB_GROUP) {
        let bits = |lane: usize| u32::from(chunk.active.bits((first + lane) / BLOCK)) << lane;
        let active = (0..SUB_GROUP).step_by(BLOCK).fold(0, |all, lane| all | bits(lane));
        let (mut a, mut b) = ([0; SUB_GROUP], [0; SUB_GROUP]);
        for lane in Ones(active) {
            // SAFETY: the caller vouches for the registers, and an active lane is one of the chunk's.
            [a[lane], b[lane]] = [value, other].map(|reg| unsafe { chunk.registers.get(reg, first + lane) });
        }
        let results = f(active, &a, &b);
        // SAFETY: as above.
        Ones(active).for_each(|lane| unsafe { chunk.registers.set(result, first + lane, results[lane]) });
    }
}

/// The value in another lane of the sub-group, or zero if there is no such active lane.
pub struct Shuffle;

impl Handler for Shuffle {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let pick = |_, values: &Values, lanes: &Values| lanes.map(|lane| values.get(lane as usize).map_or(0, |&x| x));
        // SAFETY: verified to be such registers.
        unsafe { each_sub_group(chunk, instr, &pick) };
        next
    }
}

/// Combines values by `R`, from the identity on and in the order of the lanes.
pub struct Combine<R>(PhantomData<R>);

impl<R: Operation> Handler for Combine<R> {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe { combine(chunk, instr, R::on_bits) };
        next
    }
}

/// Runs a [`Combine`] instruction of the chunk's code.
#[inline(never)]
unsafe fn combine(chunk: &Chunk, instr: &Instr, meaning: fn(u64, u64, u64) -> u64) {
    // SAFETY: verified to be a uniform register.
    let reach = Reach::decode(unsafe { chunk.registers.uniform(instr.of::<Collective>().reach) });
    let size = if let Reach::Cluster(size) = reach { size as usize } else { SUB_GROUP };
    let fold = |active: u32, values: &Values, identities: &Values| {
        let mut results = [0; SUB_GROUP];
        for first in (0..SUB_GROUP).step_by(size) {
            let (cluster, mut so_far) = (active & ((1 << size) - 1) << first, None);
            for lane in Ones(cluster) {
                let before = so_far.unwrap_or(identities[lane]);
                let after = *so_far.insert(meaning(before, values[lane], 0));
                results[lane] = if reach == Reach::Scan(false) { before } else { after };
            }
            if let (Reach::Cluster(_), Some(total)) = (reach, so_far) {
                Ones(cluster).for_each(|lane| results[lane] = total);
            }
        }
        results
    };
    // SAFETY: verified to be such registers.
    unsafe { each_sub_group(chunk, instr, &fold) }
}
