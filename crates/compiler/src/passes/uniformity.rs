//! Finds which values of a function with closed loops are varying, and the blocks where diverged lanes meet.
//!
//! A value is uniform if it is the same in all the lanes that are active when it is computed. So a uniform value can
//! live inside a divergent branch or loop, and becomes varying only where lanes that went different ways meet.

use alloc::collections::BinaryHeap;
use alloc::{vec, vec::Vec};
use core::cmp::Reverse;

use engine::bytecode::Layout;
use engine::interface::Space;

use crate::ir::{BlockId, Cfg, Function, Kind, Value};

/// After this many sweeps, or this many steps a block in search of meeting places, the analysis assumes the worst.
const MAX_SWEEPS: usize = 32;
const MAX_STEPS: usize = 256;

/// Sets each node's `varying`, and gives for each block whether diverged lanes meet there.
pub fn run(function: &mut Function, layout: Layout) -> Vec<bool> {
    let count = function.blocks.len();
    if layout.is_single() {
        return vec![false; count];
    }
    let cfg = Cfg::of(function);
    let is_per_lane = |space: Space| space == Space::Private || space == Space::Local && layout.groups;
    let any_per_lane = function.regions.iter().any(|region| is_per_lane(region.space));
    let mut meetings = Meetings { cfg: &cfg, meets: vec![false; count], labels: vec![None; count], steps: 0 };
    let mut traced = vec![false; count];
    for sweep in 0.. {
        let mut changed = false;
        for (id, traced) in traced.iter_mut().enumerate() {
            for position in 0..function.blocks[id].params.len() {
                let param = function.blocks[id].params[position];
                let mut args = cfg.incoming(id).map(|(from, edge)| function.blocks[from].edges[edge].args[position]);
                let varies = sweep >= MAX_SWEEPS || meetings.meets[id] || args.any(|arg| function[arg].varying);
                changed |= mark(function, param, varies);
            }
            for position in 0..function.blocks[id].nodes.len() {
                let value = function.blocks[id].nodes[position];
                let args = function.args(value);
                let differs_by_lane = match function[value].kind {
                    Kind::Atomic(..) | Kind::Combine(_) | Kind::Shuffle => true,
                    #[cfg(feature = "check")]
                    Kind::Ask(_) => true,
                    Kind::Load(_) | Kind::Store(_) => {
                        function.region(args[0]).map_or(any_per_lane, |r| is_per_lane(r.space))
                    }
                    _ => false,
                };
                let varies = differs_by_lane || args.iter().any(|&arg| function[arg].varying);
                changed |= mark(function, value, varies);
            }
            if function.splits(id) && !*traced {
                meetings.trace(function, id);
                (*traced, changed) = (true, true);
            }
        }
        if !changed {
            break;
        }
    }
    meetings.meets
}

fn mark(function: &mut Function, value: Value, varies: bool) -> bool {
    varies && !core::mem::replace(&mut function[value].varying, true)
}

struct Meetings<'a> {
    cfg: &'a Cfg,
    meets: Vec<bool>,
    /// For each block that is pending in a trace, the block from which all the lanes that reach it have come together.
    labels: Vec<Option<BlockId>>,
    steps: usize,
}

impl Meetings<'_> {
    /// Follows the two sides of a divergent branch, in the order in which a chunk runs them, until they are one again.
    fn trace(&mut self, function: &Function, branch: BlockId) {
        if self.steps > MAX_STEPS * self.meets.len() {
            return;
        }
        let mut pending = BinaryHeap::new();
        for edge in &function.blocks[branch].edges {
            self.meets[edge.target] |= self.labels[edge.target].is_some();
            self.reach(&mut pending, edge.target, edge.target);
        }
        while let Some(Reverse(block)) = pending.pop() {
            let label = self.labels[block].take().unwrap_or(block);
            if pending.is_empty() {
                break;
            }
            self.steps += 1;
            for edge in function.blocks[block].edges.iter().filter(|edge| edge.target > block) {
                self.reach(&mut pending, edge.target, label);
            }
            // Some lanes go round again while others have left, so any exit can be taken at different times.
            if let Some(around) = self.cfg.loops_around(block).next().filter(|l| l.latch == block && l.contains(branch))
            {
                self.steps += around.latch - around.header;
                for (source, edge) in around.exits(function) {
                    let target = function.blocks[source].edges[edge].target;
                    self.meets[target] = true;
                    self.reach(&mut pending, target, target);
                }
            }
        }
        if self.steps > MAX_STEPS * self.meets.len() {
            for (block, meets) in self.meets.iter_mut().enumerate() {
                *meets = self.cfg.loop_headed_by(block).is_none();
            }
        }
    }

    fn reach(&mut self, pending: &mut BinaryHeap<Reverse<BlockId>>, block: BlockId, label: BlockId) {
        match self.labels[block].replace(label) {
            None => pending.push(Reverse(block)),
            Some(earlier) if earlier != label => (self.meets[block], self.labels[block]) = (true, Some(block)),
            Some(_) => {}
        }
    }
}
