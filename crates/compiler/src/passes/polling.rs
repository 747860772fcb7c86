//! Finds the loops that **poll**: those that may go round until another work-item has changed something.
//!
//! A value is *polled* if it comes from an atomic operation, a volatile load, or a plain load in a loop that has a fence
//! or an atomic operation on the same place. So is what is computed from one, or read from a region that one was stored
//! to. A loop polls if such a value can decide when it ends. Taking a loop for one that polls costs only time.

use alloc::{vec, vec::Vec};

use engine::interface::Space;
use engine::ops::Op;

use crate::collections::Numbers;
use crate::ir::{BlockId, Cfg, Exit, Function, Kind, Loop, Value};

/// After this many sweeps over a loop, it is taken to poll.
const MAX_SWEEPS: usize = 8;

pub fn find(function: &Function, cfg: &Cfg) -> Vec<Loop> {
    let mut analysis =
        Analysis { f: function, cfg, polled: vec![false; function.node_count()], stored: Numbers::default() };
    cfg.loops.iter().copied().filter(|&around| analysis.polls(around)).collect()
}

/// Stands for a region that is not known, and so for all.
const ANY_REGION: u32 = u32::MAX;

struct Analysis<'a> {
    f: &'a Function,
    cfg: &'a Cfg,
    /// For the values of the loop at hand.
    polled: Vec<bool>,
    /// The regions that may hold a polled value.
    stored: Numbers,
}

impl Analysis<'_> {
    fn polls(&mut self, around: Loop) -> bool {
        let (f, blocks) = (self.f, &self.f.blocks[around.header..=around.latch]);
        let nodes = || blocks.iter().flat_map(|block| block.nodes.iter().copied());
        let has = |kind: Kind| nodes().any(|value| f[value].kind == kind);
        let (has_fence, has_barrier) = (has(Kind::Fence), has(Kind::Barrier));
        let place = |access: Value| f.args(access)[..2].iter().map(|part| part.index() as u32);
        let atomics = nodes().filter(|&value| matches!(f[value].kind, Kind::Atomic(..)));
        // Regions and offsets alike. To pair one atomic's region with another's offset only makes a loop give way.
        let mut atomic_parts = Numbers::default();
        atomics.for_each(|value| place(value).for_each(|part| _ = atomic_parts.insert(part)));
        let is_source = |value: Value| {
            let looks_again = match f[value].kind {
                Kind::Atomic(..) => true,
                Kind::Load(access) => {
                    access.volatile || has_fence || place(value).all(|part| atomic_parts.contains(part))
                }
                _ => return false,
            };
            // A barrier already lets the rest of the work-group run, and nobody else can reach its local memory.
            let space = f.region(f.args(value)[0]).map_or(Space::Global, |region| region.space);
            looks_again && (space == Space::Global || space == Space::Local && !has_barrier)
        };
        if !nodes().any(is_source) {
            return false;
        }
        blocks.iter().flat_map(|block| &block.params).for_each(|param| self.polled[param.index()] = false);
        nodes().for_each(|value| self.polled[value.index()] = is_source(value));
        self.stored = Numbers::default();
        (0..MAX_SWEEPS).find_map(|_| self.sweep(around)).unwrap_or(true)
    }

    /// Spreads what is polled through the loop once, and says whether the loop polls if that has become clear.
    fn sweep(&mut self, around: Loop) -> Option<bool> {
        let (f, cfg) = (self.f, self.cfg);
        let (mut changed, mut is_steered) = (false, false);
        for id in around.header..=around.latch {
            let block = &f.blocks[id];
            for (position, &param) in block.params.iter().enumerate() {
                let mut args = cfg.incoming(id).map(|(from, edge)| f.blocks[from].edges[edge].args[position]);
                let is_polled = is_steered || args.any(|arg| self.is_polled(around, arg));
                changed |= self.mark(param, is_polled);
            }
            for &value in &block.nodes {
                let (kind, mut is_polled) =
                    (f[value].kind, f.args(value).iter().any(|&arg| self.is_polled(around, arg)));
                if kind.access().is_some() {
                    let region = if let Kind::Region(number) = f[f.args(value)[0]].kind { number } else { ANY_REGION };
                    if (is_polled || is_steered) && !matches!(kind, Kind::Load(_)) {
                        changed |= self.stored.insert(region);
                    }
                    is_polled |= self.stored.contains(region) || self.stored.contains(ANY_REGION);
                    is_polled |= region == ANY_REGION && !self.stored.is_empty();
                }
                changed |= self.mark(value, is_polled);
            }
            let Exit::Branch(test) = block.exit else { continue };
            let is_polled = self.is_polled(around, test) && !self.is_lock_free(id, test);
            let leaves = block.edges.iter().any(|edge| !around.contains(edge.target));
            if leaves && (is_polled || is_steered && !cfg.dominates(id, around.latch)) {
                return Some(true);
            }
            is_steered |= is_polled;
        }
        (!changed).then_some(false)
    }

    fn is_polled(&self, around: Loop, value: Value) -> bool {
        around.contains(self.f[value].block()) && self.polled[value.index()]
    }

    fn mark(&mut self, value: Value, is_polled: bool) -> bool {
        is_polled && !core::mem::replace(&mut self.polled[value.index()], true)
    }

    /// Whether a block leaves its loop once a compare-and-exchange has found what was last read from the same place.
    /// That fails only if another work-item has succeeded, so it waits for nobody.
    fn is_lock_free(&self, block: BlockId, test: Value) -> bool {
        let f = self.f;
        let Some(around) = self.cfg.loops_around(block).next() else { return false };
        let (Kind::Op(op @ (Op::Eq | Op::Ne), _), &[a, b]) = (f[test].kind, f.args(test)) else { return false };
        let is_retried = |exchange: Value, expected: Value| {
            let (Kind::Atomic(Op::CompareExchange, _), &[region, offset, _, given]) =
                (f[exchange].kind, f.args(exchange))
            else {
                return false;
            };
            let position = f.blocks[around.header].params.iter().position(|&param| param == expected);
            let read = position.map_or(expected, |position| f.blocks[around.latch].edges[0].args[position]);
            given == expected
                && matches!(f[read].kind, Kind::Load(_) | Kind::Atomic(Op::Copy | Op::CompareExchange, _))
                && around.contains(f[read].block())
                && f.args(read)[..2] == [region, offset]
                && [region, offset].iter().all(|&part| !around.contains(f[part].block()))
        };
        let on_success = f.blocks[block].edges[usize::from(op == Op::Ne)].target;
        !around.contains(on_success) && (is_retried(a, b) || is_retried(b, a))
    }
}
