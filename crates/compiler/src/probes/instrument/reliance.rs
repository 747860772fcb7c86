//! Which accesses depend on what an atomic operation has read.
//!
//! A work-item that makes an access whatever its atomic operations read could as well have made it before any other
//! work-item released anything. So those operations order it only by luck, and the checker must not count on them.
//! In doubt an access is taken to depend on them, which can hide a race but never makes one up.

use alloc::{vec, vec::Vec};

use crate::ir::{BlockId, Cfg, Exit, Function, Kind, Value};
use crate::probes::Reliance;

/// After this many sweeps, every access is assumed to depend on an atomic operation.
const MAX_SWEEPS: usize = 32;

/// What may depend on the result of an atomic operation.
#[derive(Clone, PartialEq, Eq)]
pub struct Dependents {
    values: Vec<bool>,
    /// Whether the block is reached, or when.
    blocks: Vec<bool>,
    /// What the region holds.
    regions: Vec<bool>,
}

impl Dependents {
    pub fn find(function: &Function) -> Self {
        let all = |is_dependent: bool| Self {
            values: vec![is_dependent; function.node_count()],
            blocks: vec![is_dependent; function.blocks.len()],
            regions: vec![is_dependent; function.regions.len()],
        };
        let (cfg, mut found) = (Cfg::of(function), all(false));
        for _ in 0..MAX_SWEEPS {
            let before = found.clone();
            found.spread_through_values(function, &cfg);
            found.spread_through_branches(function);
            if found == before {
                return found;
            }
        }
        all(true)
    }

    /// For an access in a block, at a region and an offset.
    pub fn reliance(&self, block: BlockId, place: &[Value]) -> Reliance {
        match (self.blocks[block], self.has_any(place)) {
            (true, _) => Reliance::Control,
            (false, true) => Reliance::Address,
            (false, false) => Reliance::None,
        }
    }

    fn has_any(&self, values: &[Value]) -> bool {
        values.iter().any(|value| self.values[value.index()])
    }

    /// Whether it depends on an atomic operation that an edge from this block is taken.
    fn steers(&self, function: &Function, block: BlockId) -> bool {
        self.blocks[block] || matches!(function.blocks[block].exit, Exit::Branch(test) if self.values[test.index()])
    }

    fn spread_through_values(&mut self, function: &Function, cfg: &Cfg) {
        for (id, block) in function.blocks.iter().enumerate() {
            for (position, param) in block.params.iter().enumerate() {
                self.values[param.index()] |= cfg.incoming(id).any(|(from, edge)| {
                    self.steers(function, from) || self.values[function.blocks[from].edges[edge].args[position].index()]
                });
            }
            for &value in &block.nodes {
                let (kind, args) = (function[value].kind, function.args(value));
                let mut is_dependent = self.has_any(args) || matches!(kind, Kind::Atomic(..));
                if kind.access().is_some() {
                    let regions = match function[args[0]].kind {
                        Kind::Region(number) => &mut self.regions[number as usize..=number as usize],
                        _ => &mut self.regions[..],
                    };
                    if let Kind::Load(_) = kind {
                        is_dependent |= regions.contains(&true);
                    } else if is_dependent || self.blocks[id] {
                        regions.fill(true);
                    }
                }
                self.values[value.index()] |= is_dependent;
            }
        }
    }

    /// The ways from a branch have met again at the furthest block that any of them leads to. They never do if one
    /// returns; nor if one goes round a loop, where a work-item may be waiting for another.
    fn spread_through_branches(&mut self, function: &Function) {
        let (mut is_led_to, mut meeting) = (vec![false; function.blocks.len()], 0);
        for (id, block) in function.blocks.iter().enumerate() {
            self.blocks[id] |= is_led_to[id] && id < meeting;
            if !self.steers(function, id) {
                continue;
            }
            if block.edges.is_empty() {
                meeting = BlockId::MAX;
            }
            for edge in &block.edges {
                is_led_to[edge.target] = true;
                self.blocks[edge.target] |= edge.target <= id;
                meeting = if edge.target <= id { BlockId::MAX } else { meeting.max(edge.target) };
            }
        }
    }
}
