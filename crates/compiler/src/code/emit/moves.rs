//! The copies that pass an edge's arguments to its target's parameters.

use alloc::{vec, vec::Vec};

use engine::bytecode::forms::{Compute, Unary};
use engine::bytecode::{Opcode, Reg};
use engine::ops::{Op, Width};

use super::Emitter;
use crate::ir::Edge;

#[derive(Clone, Copy)]
pub struct Move {
    to: Reg,
    from: Reg,
    width: Width,
}

impl Emitter<'_> {
    pub fn moves(&self, edge: &Edge) -> Vec<Move> {
        let pairs = self.function.blocks[edge.target].params.iter().zip(&edge.args);
        let reg = |value| self.allocation.reg(value);
        let moves =
            pairs.map(|(&param, &arg)| Move { to: reg(param), from: reg(arg), width: self.function[param].width });
        moves.filter(|copy| copy.to != copy.from).collect()
    }

    /// Does the moves as if all at once.
    pub fn copy_all(&mut self, moves: Vec<Move>, masked: bool) {
        // For each register: how many of the moves that are left read it, and which of them writes it.
        let [mut readers, mut writers] = [(); 2].map(|()| crate::collections::HashMap::<u32, usize>::default());
        for (index, copy) in moves.iter().enumerate() {
            *readers.entry(copy.from.0).or_default() += 1;
            *writers.entry(copy.to.0).or_default() = index;
        }
        let mut is_done = vec![false; moves.len()];
        // A move may free the one that writes its source. What the first round leaves lies in cycles.
        for breaks_cycles in [false, true] {
            for (start, first) in moves.iter().enumerate() {
                let mut saved = None;
                if breaks_cycles && !is_done[start] {
                    let class = usize::from(first.to.is_varying()) + usize::from(first.to.is_wide());
                    let spare =
                        *self.spares[class].get_or_insert_with(|| self.allocation.fresh(class > 0, first.width));
                    self.copy(Move { to: spare, from: first.to, width: width_of(first.to) }, false);
                    *readers.entry(first.to.0).or_default() = 0;
                    saved = Some(spare);
                }
                let mut next = Some(start);
                while let Some(index) = next.filter(|&index| !is_done[index]) {
                    let copy = moves[index];
                    if readers.get(&copy.to.0).is_some_and(|&count| count > 0) {
                        break;
                    }
                    self.copy(
                        Move { from: saved.filter(|_| copy.from == first.to).unwrap_or(copy.from), ..copy },
                        masked,
                    );
                    readers.entry(copy.from.0).and_modify(|count| *count = count.saturating_sub(1));
                    (is_done[index], next) = (true, writers.get(&copy.from.0).copied());
                }
            }
        }
    }

    fn copy(&mut self, copy: Move, masked: bool) {
        let opcode = match copy.to.is_varying() {
            true if masked => {
                return self.push(Opcode::Blend(copy.width), Unary { result: copy.to, value: copy.from }, 0);
            }
            true => Opcode::Varying(Op::Copy, copy.width),
            false => Opcode::Uniform(Op::Copy, copy.width),
        };
        self.push(opcode, Compute { result: copy.to, sources: [copy.from, Reg::NONE, Reg::NONE], named: [0; 3] }, 0);
    }
}

/// The width of a copy that keeps all of a register.
fn width_of(reg: Reg) -> Width {
    if reg.is_varying() && !reg.is_wide() { Width::W32 } else { Width::W64 }
}
