//! Which blocks belong to the stretch of a polling loop.
//!
//! It has whole loops and other blocks, none with a meeting, from the loop to the first meeting that the loop leads to.
//! That takes in other branches, in which a neighbour may be about to do what the loop waits for. A branch that leads to
//! a meeting of its own is left out, and so runs first.

use alloc::{vec, vec::Vec};

use crate::ir::{BlockId, Cfg, Function, Loop};

pub struct Planner<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    /// For each block, the first from there on that starts with a meeting, or else the end.
    next_meeting: Vec<BlockId>,
    /// The stretch of each block.
    pub owners: Vec<Option<usize>>,
    pub steps: usize,
}

impl<'a> Planner<'a> {
    pub fn new(function: &'a Function, cfg: &'a Cfg) -> Self {
        let count = function.blocks.len();
        let mut next_meeting = vec![count; count + 1];
        for (id, block) in function.blocks.iter().enumerate().rev() {
            let meets = block.nodes.first().is_some_and(|&value| function[value].kind.is_meeting());
            next_meeting[id] = if meets { id } else { next_meeting[id + 1] };
        }
        Self { function, cfg, next_meeting, owners: vec![None; count], steps: 0 }
    }

    pub fn has_meeting(&self, around: &Loop) -> bool {
        self.next_meeting[around.header] <= around.latch
    }

    pub fn claim(&mut self, polling: Loop, stretch: usize) {
        let (blocks, cfg) = (&self.function.blocks, self.cfg);
        let first = cfg.loops_around(polling.header).take_while(|outer| !self.has_meeting(outer)).last();
        let start = first.unwrap_or(polling).header;
        let limit = cfg.loops_around(start).nth(1).map_or(blocks.len(), |outer| outer.latch + 1);
        let meets = |id: BlockId| self.next_meeting[id] == id;
        // A loop that the stretch is not in stands or falls with its header.
        let head = |id: BlockId| cfg.outermost_between(id, start).map_or(id, |entered| entered.header);

        let mut is_reached = vec![true];
        let mut end = start + 1;
        while end < limit {
            let reached = cfg.predecessors(end).any(|from| is_reached.get(from.wrapping_sub(start)) == Some(&true));
            if reached && meets(end) {
                end = head(end);
                break;
            }
            is_reached.push(reached);
            end += 1;
        }
        self.steps += is_reached.len();

        let mut is_early = vec![false; end - start];
        for id in (start..end).rev() {
            let mut onward = blocks[id].edges.iter().filter(|edge| edge.target > id);
            is_early[id - start] = meets(id) || onward.any(|edge| is_early.get(edge.target - start) == Some(&true));
        }
        for id in (start..end).filter(|&id| !is_early[head(id) - start]) {
            self.owners[id].get_or_insert(stretch);
        }
    }
}
