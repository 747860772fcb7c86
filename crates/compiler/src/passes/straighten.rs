//! Takes branches and jumps out: joins blocks that always follow each other, skips empty ones, and turns a branch
//! whose arms are short and pure into selects.

use alloc::{vec, vec::Vec};

use engine::ops::Op;

use super::order;
use crate::collections::Few;
use crate::ir::{BlockId, ENTRY, Edge, Exit, Function, Kind, PROLOGUE, Value};
use crate::limits::Exceeded;

/// The most nodes in an arm that are computed for lanes that do not take it.
const MAX_SPECULATED: usize = 10;
/// Going backwards, only blocks this short are joined, or a long chain would be copied over and over.
const SHORT_BLOCK: usize = 4 * MAX_SPECULATED;
/// The most arguments of an edge that is copied to each of several predecessors.
const MAX_COPIED_ARGS: usize = 16;

struct Straightener<'a> {
    function: &'a mut Function,
    predecessors: Vec<u32>,
    is_header: Vec<bool>,
    changed: bool,
}

/// Gives whether anything changed.
pub fn run(function: &mut Function) -> Result<bool, Exceeded> {
    let count = function.blocks.len();
    let (mut predecessors, mut is_header) = (vec![0; count], vec![false; count]);
    for (source, block) in function.blocks.iter().enumerate() {
        for edge in &block.edges {
            predecessors[edge.target] += 1;
            is_header[edge.target] |= edge.target <= source;
        }
    }
    let mut pass = Straightener { function, predecessors, is_header, changed: false };
    pass.thread_known_tests();
    // Inner branches come later than the ones around them, so backwards they collapse from the inside out.
    for block in (ENTRY..count).rev() {
        pass.skip_empty_targets(block);
        while pass.select(block) || pass.join(block, SHORT_BLOCK) {}
    }
    for block in ENTRY..count {
        while pass.join(block, usize::MAX) {}
    }
    let changed = pass.changed;
    if changed {
        order::run(function)?;
    }
    Ok(changed)
}

impl Straightener<'_> {
    /// The one edge of `block`, if it has no parameters and leads on to something other than a loop's header.
    fn onward(&self, block: BlockId) -> Option<&Edge> {
        let block = &self.function.blocks[block];
        block
            .edges
            .first()
            .filter(|edge| block.exit == Exit::Jump && block.params.is_empty() && !self.is_header[edge.target])
    }

    /// A copy of an edge of `block` for one of its predecessors, unless such copies could add up to much.
    fn moved_back(&self, block: BlockId, edge: &Edge) -> Option<Edge> {
        (self.predecessors[block] == 1 || edge.args.len() <= MAX_COPIED_ARGS).then(|| edge.clone())
    }

    /// `a && b` compiles to a block that only branches on its one parameter. An edge that brings a constant there can
    /// go straight on, which leaves two branches that each compute their own test.
    fn thread_known_tests(&mut self) {
        let uses = self.function.use_counts();
        for block in ENTRY..self.function.blocks.len() {
            for index in 0..self.function.blocks[block].edges.len() {
                let edge = &self.function.blocks[block].edges[index];
                let (old, tester) = (edge.target, &self.function.blocks[edge.target]);
                let (&[param], &[arg]) = (&tester.params[..], &edge.args[..]) else { continue };
                let only_tests =
                    tester.exit == Exit::Branch(param) && tester.nodes.is_empty() && uses[param.index()] == 1;
                if let Some(truth) = self.function.constant(arg).filter(|_| only_tests && !self.is_header[old]) {
                    let Some(onward) = self.moved_back(old, &tester.edges[usize::from(truth == 0)]) else { continue };
                    self.predecessors[onward.target] += 1;
                    self.predecessors[old] -= 1;
                    self.function.blocks[block].edges[index] = onward;
                    self.changed = true;
                }
            }
        }
    }

    fn skip_empty_targets(&mut self, block: BlockId) {
        for index in 0..self.function.blocks[block].edges.len() {
            let empty = self.function.blocks[block].edges[index].target;
            if self.is_header[empty] || !self.function.blocks[empty].nodes.is_empty() {
                continue;
            }
            let Some(edge) = self.onward(empty).and_then(|edge| self.moved_back(empty, edge)) else { continue };
            self.predecessors[empty] -= 1;
            if self.predecessors[empty] == 0 {
                self.function.blocks[empty] = Default::default();
            } else {
                self.predecessors[edge.target] += 1;
            }
            self.function.blocks[block].edges[index] = edge;
            self.changed = true;
        }
    }

    /// Appends the block that `block` jumps to, if nothing else leads there.
    fn join(&mut self, block: BlockId, max_len: usize) -> bool {
        let function = &mut *self.function;
        let (Exit::Jump, [edge]) = (function.blocks[block].exit, &function.blocks[block].edges[..]) else {
            return false;
        };
        if self.predecessors[edge.target] != 1 || function.blocks[edge.target].nodes.len() > max_len {
            return false;
        }
        let edge = edge.clone();
        let next = core::mem::take(&mut function.blocks[edge.target]);
        next.params.iter().zip(edge.args).for_each(|(&param, arg)| function.forward(param, arg));
        let joined = &mut function.blocks[block];
        joined.nodes.extend(next.params.into_iter().chain(next.nodes));
        (joined.exit, joined.edges, joined.site) = (next.exit, next.edges, next.site);
        self.changed = true;
        true
    }

    /// The block that `edge` leads to, if it is an arm that can be speculated.
    fn arm(&self, edge: &Edge, budget: usize) -> Option<BlockId> {
        let nodes = &self.function.blocks[edge.target].nodes;
        let is_copy = |value: Value| matches!(self.function[value].kind, Kind::Op(Op::Copy, _));
        let can_speculate = self.predecessors[edge.target] == 1
            && self.onward(edge.target).is_some()
            && nodes.len() <= SHORT_BLOCK
            && nodes.iter().filter(|&&value| !is_copy(value)).count() <= budget
            && nodes.iter().all(|&value| matches!(self.function[value].kind, Kind::Op(op, _) if op.is_cheap()));
        can_speculate.then_some(edge.target)
    }

    fn select(&mut self, block: BlockId) -> bool {
        let blocks = &self.function.blocks;
        let (Exit::Branch(test), [first, second]) = (blocks[block].exit, &blocks[block].edges[..]) else {
            return false;
        };
        // A test that is the same throughout a launch is a plain jump, which is cheaper than any arm.
        let budget = if self.function[test].block() == PROLOGUE { 0 } else { MAX_SPECULATED };
        let (a, b) = (self.arm(first, budget), self.arm(second, budget));
        let end = |arm: Option<BlockId>, edge| arm.map_or(edge, |arm| &blocks[arm].edges[0]);
        let meets = |arms: &[Option<BlockId>; 2]| end(arms[0], first).target == end(arms[1], second).target;
        let Some(arms) = [[None, None], [a, None], [None, b], [a, b]].into_iter().find(meets) else { return false };
        let (if_true, if_false) = (end(arms[0], first).clone(), end(arms[1], second).clone());

        let function = &mut *self.function;
        for arm in arms.into_iter().flatten() {
            let nodes = core::mem::take(&mut function.blocks[arm]).nodes;
            function.blocks[block].nodes.extend(nodes);
        }
        let mut args = Few::<Value>::new();
        for (a, b) in if_true.args.into_iter().zip(if_false.args) {
            let (width, site) = (function[a].width, function.blocks[block].site);
            let select = function.add(Kind::Op(Op::Select, width), width, &[test, a, b], block, site);
            function.blocks[block].nodes.push(select);
            args.push(select);
        }
        function.blocks[block].jump(Edge { target: if_true.target, args });
        self.predecessors[if_true.target] -= 1;
        self.changed = true;
        true
    }
}
