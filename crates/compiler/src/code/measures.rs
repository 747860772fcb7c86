//! What a launch needs to know of finished bytecode, and what a microcontroller must know before it makes any.

use alloc::{vec, vec::Vec};

use engine::bytecode::{Instruction, Opcode, Operand, Path};

use crate::ir::{Function, guess};

/// At least as many as a microcontroller makes of a function. Breaking a cycle takes one more copy for every two.
pub fn most_instructions(function: &Function) -> usize {
    let own: usize = function.blocks.iter().map(|block| block.nodes.len() + block.edges.len() / 2 * 2 + 1).sum();
    own + function.edge_argument_count() * 3 / 2
}

/// The most jump targets that lie ahead of any one instruction while a jump to them lies behind it.
pub fn max_waiting(instrs: &[Instruction]) -> u32 {
    if !instrs.iter().any(|instr| matches!(instr.opcode, Opcode::SplitIf(..))) {
        return 0;
    }
    // A jump in a loop lies behind the instructions before it too, so a target counts from the start of such loops.
    let mut opened = vec![u32::MAX; instrs.len()];
    let mut loops: Vec<(u32, usize)> = Vec::new();
    for (pc, instr) in instrs.iter().enumerate().rev() {
        loops.retain(|&(start, _)| start as usize <= pc);
        match instr.jump() {
            Some((Operand::Behind, start)) => loops.push((start, pc)),
            Some((_, target)) => {
                let target = target as usize;
                let from = loops.iter().find(|&&(_, end)| end < target).map_or(pc as u32, |&(start, _)| start);
                if let Some(opened) = opened.get_mut(target) {
                    *opened = from.min(*opened);
                }
            }
            None => {}
        }
    }
    let mut change = vec![0i32; instrs.len()];
    for (target, &from) in opened.iter().enumerate().filter(|(_, from)| **from != u32::MAX) {
        change[from as usize] += 1;
        change[target] -= 1;
    }
    let open = change.into_iter().scan(0, |open, change| {
        *open += change;
        Some(*open)
    });
    open.max().unwrap_or(0) as u32
}

/// See [`Extent::block_cost`](engine::bytecode::Extent::block_cost). It is 0 if there is no loop.
pub fn block_cost(instrs: &[Instruction]) -> u32 {
    let loops = instrs.iter().enumerate().filter_map(|(pc, instr)| match instr.jump()? {
        (Operand::Behind, start) => Some(&instrs[start as usize..=pc]),
        _ => None,
    });
    let Some(longest) = loops.max_by_key(|body| body.len()) else { return 0 };
    // Over the time of a scalar instruction, for a block that has few lanes.
    let cost = |instr: &Instruction| match instr.opcode {
        Opcode::Varying(..) | Opcode::VaryingPair(..) | Opcode::Blend(_) => 2,
        Opcode::Load(Path::Uniform, ..) | Opcode::Store(Path::Uniform, ..) => 1,
        Opcode::Load(..) | Opcode::Store(..) | Opcode::SplitIf(..) | Opcode::Survey(_) => 8,
        _ => 1,
    };
    (longest.iter().map(cost).sum::<usize>() / longest.len()) as u32
}

/// See [`Extent::transposes`](engine::bytecode::Extent::transposes).
pub fn transposes(f: &Function) -> bool {
    /// Lanes that are this many bytes apart share no cache line.
    const FAR: u64 = 64;
    f.listed().any(|node| {
        let access = f[node].kind.access().filter(|_| f[f.args(node)[3]].varying);
        access.is_some_and(|it| {
            guess::row_step(f, node).unsigned_abs() == it.size.into() && guess::lane_step(f, node).unsigned_abs() >= FAR
        })
    })
}
