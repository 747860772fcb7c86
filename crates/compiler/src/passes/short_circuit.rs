//! Turns a branch on `a & b` or `a | b` into a branch on each, as the source had it before an optimiser merged them.
//!
//! A branch computes its own test, and one whose test is uniform or on a lane's place costs next to nothing. Combining
//! the tests takes a pass over the lanes for each, and another for the result.

use engine::ops::Op;

use super::order;
use crate::ir::{Block, BlockId, ENTRY, Edge, Exit, Function, Kind, Value};
use crate::limits::Exceeded;

pub fn run(function: &mut Function) -> Result<(), Exceeded> {
    let (uses, count) = (function.use_counts(), function.blocks.len());
    let mut id = ENTRY;
    while id < function.blocks.len() {
        id += usize::from(split(function, id, &uses).is_none());
    }
    if function.blocks.len() > count { order::run(function) } else { Ok(()) }
}

fn split(function: &mut Function, id: BlockId, uses: &[u32]) -> Option<()> {
    let block = &function.blocks[id];
    let Exit::Branch(both) = block.exit else { return None };
    let (Kind::Op(op @ (Op::And | Op::Or), _), &[second, first]) = (function[both].kind, function.args(both)) else {
        return None;
    };
    let is_own = |value: Value| uses[value.index()] == 1 && function.is_truth(value);
    // Both branches get the edge that the first test alone can decide on, and with it the copies of its arguments.
    let (decided, undecided) = if op == Op::And { (1, 0) } else { (0, 1) };
    ([both, first, second].into_iter().all(is_own) && block.edges[decided].args.len() <= 1).then_some(())?;
    let rest = Block { exit: Exit::Branch(second), edges: block.edges.clone(), site: block.site, ..Block::default() };
    function.blocks.push(rest);
    function.blocks[id].exit = Exit::Branch(first);
    function.blocks[id].edges[undecided] = Edge::to(function.blocks.len() - 1);
    Some(())
}
