//! Lets other work-items run between the turns of a loop that [polls](super::polling).
//!
//! A chunk runs a loop until all its lanes have left, so a lane that has taken a lock could never release it while its
//! neighbours spin. The loop is therefore stretched over all that follows it, up to the next barrier or sub-group
//! operation. Each way into this **stretch**, round a polling loop in it, and out of it sets a variable, and then:
//!
//! ```text
//! head:    go where the variable says
//!          ...                            the stretch
//! tail:    if it names a way out, take that
//!          Yield                          the work-group's other chunks have a turn
//!          go to head
//! ```
//!
//! To the later passes and the engine that is a loop like any other, so lanes still meet where they must.

mod extent;

use alloc::{vec, vec::Vec};

use engine::bytecode::Dimension;
use engine::ops::{Op, Width};

use self::extent::Planner;
use super::{order, polling, ssa};
use crate::heap;
use crate::ir::{BlockId, Builder, Cfg, Edge, Exit, Function, Id, Kind, Value, Variable};
use crate::limits::{Exceeded, Limits};

/// In one round of this many, about half the lanes stand aside. In step, two that each take a lock, fail to get the
/// other's and let their own go would do so for ever.
const ROUNDS_TO_STAND_ASIDE: u64 = 8;

/// Gives whether anything changed.
pub fn run(function: &mut Function, limits: &Limits) -> Result<bool, Exceeded> {
    if function.has(Kind::Yield) || polling::find(function, &Cfg::of(function)).is_empty() {
        return Ok(false);
    }
    function.check_heap(&heap::GIVING_WAY, 0)?;
    part_at_meetings(function)?;
    let cfg = Cfg::of(function);
    let (mut planner, mut stretches) = (Planner::new(function, &cfg), Vec::<Stretch>::new());
    let mut together = Vec::new();
    for around in polling::find(function, &cfg) {
        if planner.has_meeting(&around) {
            together.push(around.latch);
            continue;
        }
        let index = *planner.owners[around.header].get_or_insert(stretches.len());
        if index == stretches.len() {
            planner.claim(around, index);
            limits.check_work(planner.steps)?;
            stretches.push(Stretch { index, latches: Vec::new(), site: function.blocks[around.latch].site });
        }
        stretches[index].latches.push(around.latch);
    }
    let owners = planner.owners;
    // The lanes of such a loop go round together, and only other chunks can have what they wait for.
    for latch in together {
        let node = function.add(Kind::Yield, Width::W32, &[], latch, function.blocks[latch].site);
        function.blocks[latch].nodes.push(node);
    }

    let detours = detours(function);
    let mut builder = Builder::new(core::mem::replace(function, Function::new(Width::W32)), None, false);
    let mut origins: Vec<Vec<(BlockId, BlockId)>> = vec![Vec::new(); stretches.len()];
    let stretch_of = |block: BlockId| owners.get(block).copied().flatten();
    for &(source, detour) in &detours {
        let (from, to) = (stretch_of(source), target_of(&builder.function, detour).and_then(stretch_of));
        for index in [from, to.filter(|_| to != from)].into_iter().flatten() {
            origins[index].push((source, detour));
        }
    }
    for (stretch, edges) in stretches.iter().zip(&origins) {
        stretch.close(&mut builder, edges, &|block| stretch_of(block) == Some(stretch.index));
    }
    *function = builder.function;
    limits.check_size(function.size())?;
    function.check_heap_for_pass()?;
    order::run(function)?;
    ssa::repair(function);
    ssa::construct(function, limits)?;
    Ok(true)
}

/// Starts a new block at the first meeting of each block.
fn part_at_meetings(function: &mut Function) -> Result<(), Exceeded> {
    for id in 0..function.blocks.len() {
        let nodes = &function.blocks[id].nodes;
        let Some(position) = nodes.iter().position(|&value| function[value].kind.is_meeting()) else { continue };
        let mut rest = core::mem::take(&mut function.blocks[id]);
        let (next, first) = (function.blocks.len(), &mut function.blocks[id]);
        (first.params, first.site) = (core::mem::take(&mut rest.params), rest.site);
        first.nodes = rest.nodes.drain(..position).collect();
        first.jump(Edge::to(next));
        function.blocks.push(rest);
    }
    order::run(function)
}

/// Turns parameters into variables, so that any edge can be led elsewhere. Each edge, and each return, gets a block of
/// its own. Gives those, each after the block that it comes from.
fn detours(function: &mut Function) -> Vec<(BlockId, BlockId)> {
    let count = function.blocks.len();
    let mut variables: Vec<Vec<Variable>> = vec![Vec::new(); count];
    for (id, variables) in variables.iter_mut().enumerate() {
        let params = core::mem::take(&mut function.blocks[id].params);
        for &param in &params {
            let variable = function.add_variable();
            function.redefine(param, Kind::Get(variable), &[]);
            variables.push(variable);
        }
        let block = &mut function.blocks[id];
        block.nodes = params.into_iter().chain(core::mem::take(&mut block.nodes)).collect();
    }
    let mut detours = Vec::new();
    for id in crate::ir::ENTRY..count {
        let site = function.blocks[id].site;
        for index in 0..function.blocks[id].edges.len() {
            let detour = function.add_block();
            let edge = core::mem::replace(&mut function.blocks[id].edges[index], Edge::to(detour));
            for (&variable, &arg) in variables[edge.target].iter().zip(&edge.args) {
                let set = function.add(Kind::Set(variable), Width::W32, &[arg], detour, site);
                function.blocks[detour].nodes.push(set);
            }
            function.blocks[detour].jump(Edge::to(edge.target));
            function.blocks[detour].site = site;
            detours.push((id, detour));
        }
        if function.blocks[id].exit == Exit::Return {
            let detour = function.add_block();
            function.blocks[id].jump(Edge::to(detour));
            detours.push((id, detour));
        }
    }
    detours
}

/// Where a detour leads, unless it returns.
fn target_of(function: &Function, detour: BlockId) -> Option<BlockId> {
    function.blocks[detour].edges.first().map(|edge| edge.target)
}

struct Stretch {
    index: usize,
    /// Those of its polling loops.
    latches: Vec<BlockId>,
    site: u32,
}

impl Stretch {
    /// `edges` are the detours from and to its blocks, each with its source.
    fn close(&self, b: &mut Builder, edges: &[(BlockId, BlockId)], has: &dyn Fn(BlockId) -> bool) {
        let [before, head, tail, again, after] = [(); 5].map(|()| b.function.add_block());
        let (way, round) = (b.function.add_variable(), b.function.add_variable());
        let (mut ways_in, mut ways_out) = (Vec::new(), Vec::new());
        b.site = self.site;
        for &(source, detour) in edges {
            let target = target_of(&b.function, detour);
            let (ways, first, via) = match (has(source), target) {
                (false, _) => (&mut ways_in, 0, before),
                (true, Some(target)) if has(target) && !self.latches.contains(&source) => continue,
                (true, Some(target)) if has(target) => (&mut ways_in, 0, tail),
                (true, _) => (&mut ways_out, edges.len(), tail),
            };
            let number = b.constant(Width::W32, (first + ways.len()) as u64);
            let setter = b.function.add_block();
            if via == before {
                // A way in comes after its detour and a way out before it, so that one edge can be both.
                b.function.blocks[detour].jump(Edge::to(setter));
                ways.extend(target);
            } else {
                let edge = b.function.blocks[source].edges.iter_mut().find(|edge| edge.target == detour);
                edge.into_iter().for_each(|edge| edge.target = setter);
                ways.push(detour);
            }
            b.block = setter;
            b.emit(Kind::Set(way), Width::W32, &[number]);
            b.end(Exit::Jump, &[via]);
        }

        b.block = before;
        let zero = b.constant(Width::W32, 0);
        b.emit(Kind::Set(round), Width::W32, &[zero]);
        b.end(Exit::Jump, &[head]);

        let chooser = b.function.add_block();
        b.block = head;
        let (chosen, count) = (b.emit(Kind::Get(way), Width::W32, &[]), b.emit(Kind::Get(round), Width::W32, &[]));
        let next = b.immediate(Op::Add, count, 1);
        b.emit(Kind::Set(round), Width::W32, &[next]);
        let waits = stands_aside(b, count);
        b.end(Exit::Branch(waits), &[tail, chooser]);
        dispatch(b, chooser, chosen, 0, &ways_in);

        b.block = tail;
        let chosen = b.emit(Kind::Get(way), Width::W32, &[]);
        let stays = b.immediate(Op::LtU, chosen, edges.len() as u64);
        b.end(Exit::Branch(stays), &[again, after]);
        b.block = again;
        b.emit(Kind::Yield, Width::W32, &[]);
        b.end(Exit::Jump, &[head]);
        dispatch(b, after, chosen, edges.len(), &ways_out);
    }
}

/// Goes from `block` to the one of `targets` that is `chosen`, where they are numbered from `first`.
fn dispatch(b: &mut Builder, block: BlockId, chosen: Value, first: usize, targets: &[BlockId]) {
    b.block = block;
    let Some((&last, others)) = targets.split_last() else { return b.end(Exit::Unreachable, &[]) };
    for (number, &target) in (first as u64..).zip(others) {
        let (is_chosen, next) = (b.immediate(Op::Eq, chosen, number), b.function.add_block());
        b.end(Exit::Branch(is_chosen), &[target, next]);
        b.block = next;
    }
    b.end(Exit::Jump, &[last]);
}

/// Whether a work-item leaves this round out. It is the top bit of a hash of its local id and the round.
fn stands_aside(b: &mut Builder, round: Value) -> Value {
    let mut id = b.constant(Width::W32, 1);
    for dimension in [Dimension::Z, Dimension::Y, Dimension::X] {
        let (outer, own) = (b.immediate(Op::Shl, id, 10), b.emit(Kind::Id(Id::Local, dimension), Width::W32, &[]));
        id = b.binary(Op::Add, outer, own);
    }
    let factor = b.immediate(Op::Mul, round, 0x9e37_79b1);
    let (hash, phase) = (b.binary(Op::Mul, id, factor), b.immediate(Op::And, round, ROUNDS_TO_STAND_ASIDE - 1));
    let (is_picked, is_due) = (b.immediate(Op::LtS, hash, 0), b.immediate(Op::Eq, phase, ROUNDS_TO_STAND_ASIDE - 1));
    b.binary(Op::And, is_picked, is_due)
}
