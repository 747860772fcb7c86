//! Gives a parameter and its arguments one register, where that saves their copies and no two of them are wanted at once.
//!
//! Such a **web** lies where lanes neither part nor meet. There a chunk takes one path, as scalar code does, so a value
//! needs its register only on the paths that lead to its uses.

use alloc::{vec, vec::Vec};
use core::cmp::Reverse;

use super::{Interval, Liveness};
use crate::ir::{BlockId, Exit, Kind, PROLOGUE, Value};

/// The steps that the search may take for each position in the function. It then leaves the other copies.
const EFFORT: usize = 32;

/// Sorted and disjoint ranges of positions, each up to but not including its second.
type Spans = Vec<(u32, u32)>;

struct Weaver<'a, 'b> {
    liveness: &'a mut Liveness<'b>,
    owners: Vec<Value>,
    /// Every use, with its block and position, sorted.
    uses: Vec<(Value, BlockId, u32)>,
    /// Where each web, or value by itself, is wanted. Empty until that is known.
    spans: Vec<Spans>,
    /// The positions at which lanes part or meet, sorted.
    partings: Vec<u32>,
    /// For each block, the last value that was found to be wanted at its start.
    wanted: Vec<Option<Value>>,
    steps: usize,
}

/// Gives for each value the one whose register it has, and whether that is a web's. The owner's interval covers them all.
pub(super) fn weave(liveness: &mut Liveness, masked: &[bool]) -> (Vec<Value>, Vec<bool>) {
    let (function, count) = (liveness.function, liveness.function.node_count());
    let can_share = |value: Value| {
        let node = &function[value];
        node.block() != PROLOGUE && !node.kind.is_leaf() && !(node.kind == Kind::Param && masked[node.block()])
    };
    let (mut copies, mut is_copied) = (Vec::new(), vec![false; count]);
    for (id, edge) in
        function.blocks.iter().enumerate().flat_map(|(id, it)| it.edges.iter().map(move |edge| (id, edge)))
    {
        for (&param, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
            if can_share(param) && can_share(arg) && function[param].varying == function[arg].varying {
                copies.push((Reverse(liveness.cfg.depth(id).min(liveness.cfg.depth(edge.target))), param, arg));
                (is_copied[param.index()], is_copied[arg.index()]) = (true, true);
            }
        }
    }
    let (owners, mut is_in_web) = (function.values().collect(), vec![false; count]);
    if copies.is_empty() {
        return (owners, is_in_web);
    }
    crate::collections::sort(&mut copies);
    let is_wanted: Vec<bool> =
        function.values().map(|value| is_copied[value.index()] || function[value].varying).collect();
    let mut weaver = Weaver::new(liveness, masked, owners, &is_wanted);
    for &(_, param, arg) in &copies {
        if weaver.steps > 0 && weaver.unite(param, arg) {
            (is_in_web[param.index()], is_in_web[arg.index()]) = (true, true);
        }
    }
    // A web's register is idle from a parameter's last use until its next value is made. The values on the way there take
    // it, which halves the registers of a loop that updates its state, and so lets chunks be wider.
    for &(_, _, mut later) in copies.iter().filter(|copy| function[copy.2].varying) {
        while is_in_web[later.index()]
            && weaver.steps > 0
            && matches!(function[later].kind, Kind::Op(..) | Kind::Pair(..))
        {
            let is_alike = |&&arg: &&Value| {
                let (node, next) = (&function[arg], &function[later]);
                node.varying && node.width == next.width && node.block() == next.block() && node.kind.is_pure()
            };
            let mut args = function.args(later).iter().filter(is_alike).copied();
            let Some(earlier) =
                args.find(|&arg| !is_copied[arg.index()] && !is_in_web[arg.index()] && weaver.unite(later, arg))
            else {
                break;
            };
            (is_in_web[earlier.index()], later) = (true, earlier);
        }
    }
    let owners: Vec<Value> = function.values().map(|value| weaver.owner(value)).collect();

    // A loop's parameter may still lend its register to a web that ends before it does, unless it is in one itself.
    let intervals = &mut liveness.intervals;
    for value in function.values() {
        let (own, owner) = (intervals[value.index()].feeds.take(), owners[value.index()].index());
        let may_lend = |param: &Value| {
            !is_in_web[param.index()] && (!is_in_web[owner] || intervals[owner].end <= intervals[param.index()].end)
        };
        intervals[owner].feeds = own.filter(may_lend).or(intervals[owner].feeds);
    }
    (owners, is_in_web)
}

impl<'a, 'b> Weaver<'a, 'b> {
    fn new(liveness: &'a mut Liveness<'b>, masked: &[bool], owners: Vec<Value>, is_wanted: &[bool]) -> Self {
        let (function, mut uses, mut partings) = (liveness.function, Vec::new(), Vec::new());
        for (id, block) in function.blocks.iter().enumerate() {
            let (start, end) = (liveness.starts[id], liveness.end_of(id));
            let mut add = |used: &[Value], position: u32| {
                uses.extend(used.iter().filter(|value| is_wanted[value.index()]).map(|&value| (value, id, position)));
            };
            block.nodes.iter().zip(start + 1..).for_each(|(&value, position)| add(function.args(value), position));
            if let Exit::Branch(test) = block.exit {
                add(function.args(test), end);
            }
            block.edges.iter().for_each(|edge| add(&edge.args, end));
            partings.extend(masked[id].then_some(start).into_iter().chain(function.splits(id).then_some(end - 1)));
        }
        crate::collections::sort(&mut uses);
        let steps = EFFORT * liveness.starts[function.blocks.len()] as usize;
        let (spans, wanted) = (vec![Vec::new(); owners.len()], vec![None; function.blocks.len()]);
        Self { liveness, owners, uses, spans, partings, wanted, steps }
    }

    fn owner(&mut self, mut value: Value) -> Value {
        while self.owners[value.index()] != value {
            self.owners[value.index()] = self.owners[self.owners[value.index()].index()];
            value = self.owners[value.index()];
        }
        value
    }

    /// Makes one web of those of two values, and says whether it did.
    fn unite(&mut self, a: Value, b: Value) -> bool {
        let (a, b) = (self.owner(a), self.owner(b));
        let [x, y] = [a, b].map(|value| self.liveness.intervals[value.index()]);
        let (start, last_read, end) = (x.start.min(y.start), x.last_read.max(y.last_read), x.end.max(y.end));
        let next_parting = self.partings.get(self.partings.partition_point(|&position| position < start));
        if a == b || next_parting.is_some_and(|&position| position <= end) {
            return false;
        }
        for value in [a, b] {
            if self.spans[value.index()].is_empty() {
                self.spans[value.index()] = self.find_spans(value);
            }
        }
        let mut both = [&self.spans[a.index()][..], &self.spans[b.index()]].concat();
        self.steps = self.steps.saturating_sub(both.len());
        crate::collections::sort(&mut both);
        if both.windows(2).any(|pair| pair[1].0 < pair[0].1) {
            return false;
        }
        (self.spans[a.index()], self.spans[b.index()]) = (joined(both), Vec::new());
        self.liveness.intervals[a.index()] = Interval { start, last_read, end, ..x };
        self.owners[b.index()] = a;
        true
    }

    /// Walks back from each use of a value that is in no web yet to where it is made.
    fn find_spans(&mut self, value: Value) -> Spans {
        let Liveness { function, cfg, starts, intervals } = &*self.liveness;
        let home = function[value].block();
        let made = if function[value].kind == Kind::Param { starts[home] } else { intervals[value.index()].start };
        let own = self.uses[self.uses.partition_point(|one| one.0 < value)..].iter().take_while(|one| one.0 == value);
        let mut pending: Vec<(BlockId, u32)> = own.map(|&(_, block, position)| (block, position)).collect();
        let mut spans = vec![(made, made + 1)];
        while let Some((block, until)) = pending.pop() {
            spans.push((if block == home { made } else { starts[block] }, until));
            if block != home && self.wanted[block].replace(value) != Some(value) {
                pending.extend(cfg.predecessors(block).map(|from| (from, starts[from + 1])));
            }
        }
        self.steps = self.steps.saturating_sub(spans.len());
        crate::collections::sort(&mut spans);
        joined(spans)
    }
}

/// Sorted spans, with those that touch made one.
fn joined(mut spans: Spans) -> Spans {
    spans.dedup_by(|next, last| {
        let touches = next.0 <= last.1;
        last.1 = if touches { last.1.max(next.1) } else { last.1 };
        touches
    });
    spans
}
