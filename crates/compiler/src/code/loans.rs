//! Picks the loads that need not copy: arithmetic can read their lanes from memory itself, if it all comes before
//! anything that could change that memory or the set of active lanes. Likewise the stores that need not copy.

use alloc::{vec, vec::Vec};

use engine::bytecode::Reg;

use crate::ir::{Block, Exit, Function, Kind, Value};

#[derive(Default)]
pub struct Loans {
    /// For each value, how many of its uses are not known to be able to borrow it.
    other_uses: Vec<u32>,
    lent: Vec<Option<Reg>>,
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
        Self { other_uses, lent: vec![None; function.node_count()] }
    }

    /// Looks through a block's nodes, and the test of its branch, before they are emitted.
    pub fn plan(&mut self, function: &Function, block: &Block) {
        let test = if let Exit::Branch(test) = block.exit { Some(test) } else { None };
        let mut loads: Vec<Value> = Vec::new();
        for value in block.nodes.iter().copied().chain(test) {
            match function[value].kind {
                kind if kind.has_effect() => loads.clear(),
                Kind::Load(access) if access.size >= 4 => loads.push(value),
                Kind::Op(..) | Kind::Pair(..) if function[value].varying => {
                    for arg in function.args(value) {
                        self.other_uses[arg.index()] -= u32::from(loads.iter().rev().take(16).any(|load| load == arg));
                    }
                }
                _ => {}
            }
        }
    }

    /// The register through which `load` is read, if it can lend. Its result is in `register`.
    pub fn lend(&mut self, load: Value, register: Reg) -> Option<Reg> {
        self.lent[load.index()] = (self.other_uses[load.index()] == 0).then(|| Reg::borrowed(register.index()));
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
