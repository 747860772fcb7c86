//! Checks everything about bytecode that `exec` trusts, so that a fault in a pass cannot become a stray access.

use alloc::{vec, vec::Vec};

use super::Assembly;
use super::opcode::{Opcode, Operand, Path};
use crate::exec::Reg;
use crate::exec::handlers::{STREAM_ROWS, STREAM_SLOTS};
use crate::limits::{HAS_ROOM, Tuning};
use crate::ops::Width;

/// Gives the index of the first malformed instruction.
pub fn verify(assembly: &Assembly, tuning: Tuning) -> Result<(), usize> {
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
    let mut is_target = vec![false; instrs.len()];
    for (_, operands) in instrs.iter().filter(|instr| HAS_ROOM && instr.0.jumps()) {
        is_target.get_mut(operands[0] as usize).into_iter().for_each(|is_target| *is_target = true);
    }
    // A loan lasts for as long as the same lanes run straight on.
    let mut loans: Vec<(u32, Width)> = Vec::new();
    for (pc, &(opcode, operands)) in instrs.iter().enumerate() {
        if HAS_ROOM && (is_target[pc] || pc == body || !(opcode.has_result() || opcode.is_prefix())) {
            loans.clear();
        }
        let is_lent =
            |wanted, given| matches!(wanted, Operand::Source(width) if HAS_ROOM && loans.contains(&(given, width)));
        let all_fit = opcode
            .operands()
            .into_iter()
            .zip(operands)
            .all(|(wanted, given)| is_lent(wanted, given) || fits(assembly, pc, wanted, given));
        let is_sound = match opcode {
            // A load that lends has a result for each lane, and so does an access with a varying index.
            Opcode::Load(..) if operands[6] != 0 => Reg(operands[0]).is_varying(),
            Opcode::Load(..) | Opcode::Atomic(..) => Reg(operands[0]).is_varying() || !Reg(operands[4]).is_varying(),
            Opcode::SplitIf(..) => {
                operands[5] == 0 || fits(assembly, pc, Operand::Uniform, operands[if operands[5] == 1 { 2 } else { 1 }])
            }
            _ if opcode.is_prefix() => HAS_ROOM && is_followed_rightly(assembly, pc),
            _ => true,
        };
        if !all_fit || !is_sound {
            return Err(pc);
        }
        // The lane loops of a microcontroller cannot read a loan.
        if tuning.is_small() {
            continue;
        }
        loans.retain(|&(loan, _)| !opcode.has_result() || loan & !7 != operands[0]);
        if let Opcode::Stream(..) = opcode {
            loans.retain(|&(loan, _)| Reg(loan).index().wrapping_sub(Reg(operands[0]).index()) >= STREAM_SLOTS);
        }
        if let (Operand::Loan(width), loan @ 1..) = (opcode.operands()[6], operands[6]) {
            loans.retain(|&(earlier, _)| earlier != loan);
            loans.push((loan, width));
        }
    }
    Ok(())
}

/// Whether the instructions after a prefix are those that it stands for.
fn is_followed_rightly(assembly: &Assembly, pc: usize) -> bool {
    let ((prefix, operands), rest) = (assembly.instrs[pc], &assembly.instrs[pc + 1..]);
    let all_are = |count: u8, wanted: Opcode| {
        let shared = |operands: &[u32; 8]| [operands[1], operands[4]];
        let members = rest.get(..count.into());
        members.is_some_and(|all| all.iter().all(|one| one.0 == wanted && shared(&one.1) == shared(&all[0].1)))
    };
    match (prefix, rest) {
        (Opcode::Direct(value, index), [(operation, given), (Opcode::Store(Path::Lanes, _, found), _), ..]) => {
            let is_plain = |at: usize| !matches!(operation.operands()[at], Operand::Unused) || given[at] == 0;
            operation.lanes_result() == Some(value) && *found == index && (1..4).all(is_plain)
        }
        (Opcode::LoadBundle(access, count), _) => all_are(count, Opcode::Load(Path::Lanes, access, Width::W32)),
        (Opcode::StoreBundle(access, count), _) => all_are(count, Opcode::Store(Path::Lanes, access, Width::W32)),
        (Opcode::Stream(access, index), _) => {
            all_are(1, Opcode::Load(Path::Lanes, access, index))
                && Reg(operands[1]).index() + STREAM_ROWS <= assembly.rows
        }
        _ => false,
    }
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
        Operand::Either(width) | Operand::Source(width) => is_uniform || is_varying(width),
        Operand::Loan(_) => given == 0 || reg.is_borrowed() && reg.index() < assembly.uniforms,
        Operand::State => is_uniform && reg.index() + STREAM_SLOTS <= assembly.uniforms,
        Operand::Any => is_uniform || is_varying(Width::W32) || is_varying(Width::W64),
    }
}
