//! The one rule that spans several instructions: how long a loan stands.

use alloc::{vec, vec::Vec};

use super::Malformed;
use crate::bytecode::forms::Memory;
use crate::bytecode::{Bytecode, Opcode, Reg};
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
        if !code.is_sound(pc, &loans) {
            return Err(Malformed(pc));
        }
        match (opcode, instruction.operands::<Memory>().loan()) {
            (Opcode::Load(_, datum, _), loan) if loan.is_borrowed() => {
                loans.retain(|&(other, _)| other != loan);
                loans.push((loan, datum.width()));
            }
            (Opcode::Spread, _) => loans.clear(),
            _ if opcode.is_prefix() || instruction.result().is_some() && instruction.jump().is_none() => {}
            _ => loans.clear(),
        }
    }
    Ok(())
}
