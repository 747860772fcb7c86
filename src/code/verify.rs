//! Checks everything about bytecode that `exec` trusts, so that a fault in a pass cannot become a stray access.

use super::Assembly;
use super::opcode::{Opcode, Operand};
use crate::exec::Reg;
use crate::ops::Width;

/// Gives the index of the first malformed instruction.
pub fn verify(assembly: &Assembly) -> Result<(), usize> {
    let Assembly { instrs, constants, inputs, axes, .. } = assembly;
    let body = assembly.body as usize;
    let ends_well = |end: usize| instrs.get(end.wrapping_sub(1)).is_some_and(|(opcode, _)| !opcode.falls_through());
    if constants.len() + inputs.len() > assembly.uniforms as usize
        || axes.len() > assembly.rows as usize
        || body >= instrs.len()
        || !ends_well(body)
        || !ends_well(instrs.len())
    {
        return Err(0);
    }
    let is_sound = |pc: usize| {
        let (opcode, operands) = &instrs[pc];
        // These two write a result for each lane of a varying index.
        let has_room = !matches!(opcode, Opcode::Load(..) | Opcode::Atomic(..))
            || Reg(operands[0]).is_varying()
            || !Reg(operands[4]).is_varying();
        has_room
            && opcode.operands().into_iter().zip(operands).all(|(wanted, &given)| fits(assembly, pc, wanted, given))
    };
    (0..instrs.len()).find(|&pc| !is_sound(pc)).map_or(Ok(()), Err)
}

fn fits(assembly: &Assembly, pc: usize, wanted: Operand, given: u32) -> bool {
    let reg = Reg(given);
    let is_uniform = reg == Reg::uniform(reg.index()) && reg.index() < assembly.uniforms;
    let is_varying =
        |width: Width| reg == Reg::varying(reg.index(), width) && reg.index() + width.bits() / 32 <= assembly.rows;
    match wanted {
        Operand::Unused | Operand::Number => true,
        Operand::Ahead => (pc + 1..assembly.instrs.len()).contains(&(given as usize)),
        Operand::Behind => given as usize <= pc,
        Operand::Uniform => is_uniform,
        Operand::Varying(width) => is_varying(width),
        Operand::Either(width) => is_uniform || is_varying(width),
        Operand::Any => is_uniform || is_varying(Width::W32) || is_varying(Width::W64),
    }
}
