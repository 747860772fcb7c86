//! Picks the loads that need not copy: arithmetic can read their lanes from memory itself, if it all comes before
//! anything that could change that memory or the set of active lanes. Likewise the stores that need not copy.

use alloc::{vec, vec::Vec};

use engine::bytecode::Reg;
use engine::ops::Width;

use super::registers::Allocation;
use crate::ir::{Exit, Function, Kind, Value};

#[derive(Default)]
pub struct Loans {
    /// For each value, how many of its uses are not known to be able to borrow it.
    other_uses: Vec<u32>,
    lent: Vec<Option<Reg>>,
    /// For each varying register, the borrowed one through which a load into it lends.
    slots: Vec<Option<Reg>>,
}

impl Loans {
    pub fn new(function: &Function) -> Self {
        let mut other_uses = function.use_counts();
        // A branch's test is in no block's list.
        for block in &function.blocks {
            if let Exit::Branch(test) = block.exit {
                function.args(test).iter().for_each(|arg| other_uses[arg.index()] += 1);
            }
        }
        Self { other_uses, lent: vec![None; function.node_count()], slots: Vec::new() }
    }

    /// Looks through a block's nodes before they are emitted.
    pub fn plan(&mut self, function: &Function, nodes: &[Value]) {
        for stretch in nodes.split(|&value| function[value].kind.has_effect()) {
            let mut loads: Vec<Value> = Vec::new();
            for &value in stretch {
                match function[value].kind {
                    Kind::Load(access) if access.size >= 4 => loads.push(value),
                    Kind::Op(..) | Kind::Pair(..) if function[value].varying => {
                        for arg in function
                            .args(value)
                            .iter()
                            .filter(|arg| loads.iter().rev().take(16).any(|load| load == *arg))
                        {
                            self.other_uses[arg.index()] -= 1;
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    /// The register through which `load` is read, if it can lend.
    pub fn lend(&mut self, load: Value, allocation: &mut Allocation) -> Option<Reg> {
        if self.other_uses[load.index()] == 0 {
            let index = allocation.reg(load).index() as usize;
            self.slots.resize(self.slots.len().max(index + 1), None);
            let slot =
                self.slots[index].get_or_insert_with(|| Reg::borrowed(allocation.fresh(false, Width::W64).index()));
            self.lent[load.index()] = Some(*slot);
        }
        self.of(load)
    }

    /// Whether the store after `value` is its only use, and stores all of it.
    pub fn is_only_stored(&self, function: &Function, value: Value, next: Value) -> bool {
        let is_whole = matches!(function[next].kind, Kind::Store(access) if access.size >= 4);
        is_whole && function.args(next)[5] == value && self.other_uses[value.index()] == 1
    }

    pub fn of(&self, value: Value) -> Option<Reg> {
        self.lent[value.index()]
    }
}
