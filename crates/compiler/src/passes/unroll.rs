//! Unrolls short loops of known length. It matters most where the counter indexes a private array, which can then
//! become registers.
//!
//! The pass only peels iterations off the front, which is right whatever their number. Folding then finds the loop
//! itself unreachable.

use alloc::vec::Vec;

use engine::interface::Origin;

use super::sums::Summing;
use super::{close, order};
use crate::collections::HashMap;
use crate::ir::{BlockId, Cfg, Exit, Function, Kind, Loop, Value};
use crate::limits::{Exceeded, Limits};

/// The most nodes that unrolling may make: for any loop, and for one that indexes private memory.
const SMALL: usize = 400;
const LARGE: usize = 6000;
const SMALL_IN_FIRMWARE: usize = 48;
const MAX_TRIPS: usize = 128;
/// A loop that only adds up loads is quicker as it is, if its header runs more often than this.
const MOST_SUMMED: usize = 6;

/// Gives whether anything changed.
pub fn run(function: &mut Function, limits: &Limits) -> Result<bool, Exceeded> {
    if choose(function, limits).is_empty() {
        return Ok(false);
    }
    close::run(function, limits)?;
    for (chosen, trips) in choose(function, limits) {
        let mut entering = chosen.preheader;
        for _ in 0..trips {
            entering = peel(function, chosen, entering);
        }
    }
    order::run(function)?;
    Ok(true)
}

/// Loops that do not overlap, inner ones preferred, each with how often its header runs.
fn choose(function: &Function, limits: &Limits) -> Vec<(Loop, usize)> {
    let cfg = Cfg::of(function);
    let mut room = (limits.kernel_size / 2).saturating_sub(function.size());
    let mut chosen: Vec<(Loop, usize)> = Vec::new();
    for &candidate in cfg.loops.iter().rev() {
        if chosen.last().is_some_and(|(inner, _)| candidate.contains(inner.header)) {
            continue;
        }
        let blocks = &function.blocks[candidate.header..=candidate.latch];
        let size: usize = blocks.iter().map(|block| block.nodes.len() + block.params.len() + 1).sum();
        let indexes_private = blocks.iter().flat_map(|block| &block.nodes).any(|&value| {
            let args = function.args(value);
            function[value].kind.access().is_some()
                && function.region(args[0]).is_some_and(|region| region.origin == Origin::Private)
                && candidate.contains(function[args[1]].block())
        });
        let small = if function.tuning.is_small() { SMALL_IN_FIRMWARE } else { SMALL };
        let most = (if indexes_private { LARGE } else { small }).min(room / 3) / size;
        if let Some(trips) = count_trips(function, &cfg, candidate, most.min(MAX_TRIPS + 1))
            && (trips <= MOST_SUMMED
                || function.tuning.is_small()
                || Summing::find(function, candidate).is_none_or(|summing| !summing.has_close_lanes(function)))
        {
            room = room.saturating_sub(3 * trips * size);
            chosen.push((candidate, trips));
        }
    }
    chosen
}

/// Runs the loop's counters until a test that every iteration passes leads out.
fn count_trips(function: &Function, cfg: &Cfg, around: Loop, most: usize) -> Option<usize> {
    let tests: Vec<(Value, bool)> = around
        .exits(function)
        .filter(|&(block, _)| cfg.dominates(block, around.latch) && cfg.depth(block) == around.depth)
        .filter_map(|(block, edge)| match function.blocks[block].exit {
            Exit::Branch(test) => Some((test, edge == 0)),
            Exit::Jump | Exit::Return | Exit::Unreachable => None,
        })
        .collect();
    let params = &function.blocks[around.header].params;
    let step = |from: BlockId, known: &[(Value, u64)]| -> Vec<(Value, u64)> {
        let args = params.iter().zip(&function.blocks[from].edges[0].args);
        args.filter_map(|(&param, &arg)| Some((param, evaluate(function, arg, known, 4)?))).take(8).collect()
    };
    let mut known = step(around.preheader, &[]);
    for trips in 1..=most {
        if tests.iter().any(|&(test, leaves)| evaluate(function, test, &known, 4).is_some_and(|t| (t != 0) == leaves)) {
            return Some(trips);
        }
        known = step(around.latch, &known);
        if known.is_empty() {
            break;
        }
    }
    None
}

fn evaluate(function: &Function, value: Value, known: &[(Value, u64)], depth: u32) -> Option<u64> {
    match function[value].kind {
        Kind::Const(bits) => Some(bits),
        Kind::Param => known.iter().find(|(param, _)| *param == value).map(|&(_, bits)| bits),
        Kind::Op(op, width) => {
            let mut operands = [0; 3];
            for (operand, &arg) in operands.iter_mut().zip(function.args(value)) {
                *operand = evaluate(function, arg, known, depth.checked_sub(1)?)?;
            }
            op.fold(width, operands)
        }
        _ => None,
    }
}

/// Puts a copy of a closed loop's body on the jump from `entering` to its header, and gives the copy's latch.
fn peel(function: &mut Function, around: Loop, entering: BlockId) -> BlockId {
    let first = function.blocks.len();
    let mut copies: HashMap<Value, Value> = HashMap::default();
    let mut args = Vec::new();
    for id in around.header..=around.latch {
        let mut block = function.blocks[id].clone();
        let copy_id = function.blocks.len();
        for value in block.params.iter_mut().chain(&mut block.nodes) {
            args.clear();
            args.extend(function.args(*value).iter().map(|arg| *copies.get(arg).unwrap_or(arg)));
            let node = function[*value];
            let copy = function.add(node.kind, node.width, &args, copy_id, node.site);
            copies.insert(core::mem::replace(value, copy), copy);
        }
        block.map_exit_uses(|used| *copies.get(&used).unwrap_or(&used));
        for edge in block.edges.iter_mut().filter(|edge| edge.target != around.header && around.contains(edge.target)) {
            edge.target += first - around.header;
        }
        function.blocks.push(block);
    }
    function.blocks[entering].edges[0].target = first;
    function.blocks.len() - 1
}
