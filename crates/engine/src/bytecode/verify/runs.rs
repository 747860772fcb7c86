//! The rules that span several instructions: how long a loan stands, and what must follow a prefix.

use alloc::{vec, vec::Vec};

use super::Malformed;
use crate::bytecode::forms::Memory;
use crate::bytecode::{Bytecode, Instruction, Opcode, Path, Reg};
use crate::ops::Width;

pub fn verify(code: &Bytecode) -> Result<(), Malformed> {
    if !code.is_framed() {
        return Err(Malformed(0));
    }
    let mut is_target = vec![false; code.instructions.len()];
    for (_, target) in code.instructions.iter().filter_map(|instruction| instruction.jump()) {
        is_target.get_mut(target as usize).into_iter().for_each(|is_target| *is_target = true);
    }
    // A loan lasts for as long as the same lanes run straight on.
    let mut loans: Vec<(Reg, Width)> = Vec::new();
    for (pc, instruction) in code.instructions.iter().enumerate() {
        let opcode = instruction.opcode;
        if is_target[pc] || pc == code.extent.body as usize {
            loans.clear();
        }
        let rest = &code.instructions[pc + 1..];
        if !code.is_sound(pc, &loans) || opcode.is_prefix() && !is_followed_rightly(opcode, rest) {
            return Err(Malformed(pc));
        }
        match (opcode, instruction.operands::<Memory>().loan()) {
            (Opcode::Load(_, datum, _), loan) if loan.is_borrowed() => {
                loans.retain(|&(other, _)| other != loan);
                loans.push((loan, datum.width()));
            }
            _ if opcode.is_prefix() || instruction.result().is_some() && instruction.jump().is_none() => {}
            _ => loans.clear(),
        }
    }
    Ok(())
}

/// Whether the instructions after a prefix are those that it stands for.
fn is_followed_rightly(prefix: Opcode, rest: &[Instruction]) -> bool {
    let all_are = |count: u8, wanted: Opcode| {
        let shared = |one: &Instruction| [one.operands::<Memory>().region, one.operands::<Memory>().index];
        let members = rest.get(..count.into());
        members.is_some_and(|all| all.iter().all(|one| one.opcode == wanted && shared(one) == shared(&all[0])))
    };
    match (prefix, rest) {
        (Opcode::Direct(value, index), [operation, store, ..]) => {
            operation.opcode.varying_result() == Some(value)
                && matches!(store.opcode, Opcode::Store(Path::Varying, _, found) if found == index)
        }
        (Opcode::LoadBundle(datum, count), _) => all_are(count, Opcode::Load(Path::Varying, datum, Width::W32)),
        (Opcode::StoreBundle(datum, count), _) => all_are(count, Opcode::Store(Path::Varying, datum, Width::W32)),
        (Opcode::Stream(datum, index), _) => all_are(1, Opcode::Load(Path::Varying, datum, index)),
        _ => false,
    }
}
