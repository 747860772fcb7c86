//! Orders a function (see [`crate::ir`]), whatever its control-flow graph, and drops unreachable blocks.
//!
//! The graph is cut into strongly connected components, in topological order. A component with a cycle is a loop: it
//! gets one header, one preheader and one latch, and is then cut again without its header. A loop with several entries
//! is irreducible, and gets a header that dispatches on a variable.
//!
//! Compilers give nested loops one header, and often one latch. Work-items may go round the inner loop different numbers
//! of times before a [meeting](crate::ir::Block::is_meeting) in the outer, so such a pair is parted again.

use alloc::{vec, vec::Vec};

use engine::ops::{Op, Width};

use crate::collections::Few;
use crate::heap;
use crate::ir::{BlockId, ENTRY, Edge, Exit, Function, Kind, PROLOGUE};
use crate::limits::{Exceeded, MAX_LOOP_DEPTH};

type EdgeId = (BlockId, usize);

#[derive(Clone, Default)]
struct Visit {
    /// The set of blocks that this one was last put in.
    set: u32,
    /// Tarjan's depth-first number, 0 before the visit and `u32::MAX` once in a component, and his low link.
    number: u32,
    low: u32,
    /// Whether a meeting can come before this block's end, in the same turn of the loop that is being shaped.
    is_late: bool,
    incoming: Few<EdgeId, 2>,
}

struct Orderer<'a> {
    function: &'a mut Function,
    visits: Vec<Visit>,
    sets: u32,
}

pub fn run(function: &mut Function) -> Result<(), Exceeded> {
    let count = function.blocks.len();
    let mut orderer = Orderer { function, visits: vec![Visit::default(); count], sets: 0 };
    let components = orderer.components(&(0..count).collect::<Vec<_>>(), PROLOGUE);
    for &block in [PROLOGUE].iter().chain(components.iter().flatten()) {
        for (index, edge) in orderer.function.blocks[block].edges.iter().enumerate() {
            orderer.visits[edge.target].incoming.push((block, index));
        }
    }
    let mut order = vec![PROLOGUE];
    let mut pending: Vec<(Few<BlockId, 2>, u32)> = components.into_iter().map(|component| (component, 0)).collect();
    while let Some((mut blocks, depth)) = pending.pop() {
        if let [block] = blocks[..]
            && orderer.function.blocks[block].edges.iter().all(|edge| edge.target != block)
        {
            order.push(block);
            continue;
        }
        Exceeded::check("the depth of nested loops", depth as usize + 1, MAX_LOOP_DEPTH)?;
        orderer.function.check_heap(&heap::IN_A_PASS, 0)?;
        let header = orderer.shape_loop(&mut blocks, &mut order)?;
        order.push(header);
        pending.extend(orderer.components(&blocks, header).into_iter().map(|component| (component, depth + 1)));
    }
    renumber(function, &order);
    Ok(())
}

impl Orderer<'_> {
    fn gather(&mut self, blocks: &[BlockId]) {
        self.sets += 1;
        for &block in blocks {
            let visit = &mut self.visits[block];
            (visit.set, visit.number, visit.is_late) = (self.sets, 0, false);
        }
    }

    fn is_gathered(&self, block: BlockId) -> bool {
        self.visits[block].set == self.sets
    }

    /// The components of `blocks` without `root`, as reached from it, last first.
    fn components(&mut self, blocks: &[BlockId], root: BlockId) -> Vec<Few<BlockId, 2>> {
        self.gather(blocks);
        self.visits[root].number = u32::MAX;
        let (mut components, mut open, mut counter) = (Vec::new(), Vec::new(), 0);
        let mut path = vec![(root, 0)];
        while let Some((block, tried)) = path.last_mut() {
            let block = *block;
            // The second edge is followed first, which puts the first edge's target first in the order.
            if let Some(target) = self.function.blocks[block].edges.iter().rev().nth(*tried).map(|edge| edge.target) {
                *tried += 1;
                if self.is_gathered(target) && self.visits[target].number == 0 {
                    counter += 1;
                    (self.visits[target].number, self.visits[target].low) = (counter, counter);
                    open.push(target);
                    path.push((target, 0));
                } else if self.is_gathered(target) {
                    self.visits[block].low = self.visits[block].low.min(self.visits[target].number);
                }
                continue;
            }
            path.pop();
            let Some(&(parent, _)) = path.last() else { break };
            let low = self.visits[block].low;
            if low == self.visits[block].number {
                let start = open.iter().rposition(|&member| member == block).unwrap_or(0);
                let component = Few::<BlockId, 2>::from(&open[start..]);
                open.truncate(start);
                component.iter().for_each(|&member| self.visits[member].number = u32::MAX);
                components.push(component);
            } else {
                self.visits[parent].low = self.visits[parent].low.min(low);
            }
        }
        components
    }

    /// Gives a loop its header and latch, which join `blocks`, and its preheader, which if new joins `order`.
    fn shape_loop(&mut self, blocks: &mut Few<BlockId, 2>, order: &mut Vec<BlockId>) -> Result<BlockId, Exceeded> {
        let mut entries = self.survey_loop(blocks);
        // As an entry, a latch that two loops share gives each of them a back edge of its own.
        if let Some(&latch) = blocks.iter().find(|&&block| self.is_shared_latch(block, &entries)) {
            self.visits[latch].is_late = false;
            entries.push(latch);
        }
        let mut header = match entries[..] {
            [header] => header,
            _ => self.dispatch(&entries, blocks, order)?,
        };
        if self.joins_early_and_late(header) {
            let (mut inner, others) = self.take_incoming(header, true);
            let outer = self.funnel(others, header).unwrap_or(header);
            inner.push((outer, 0));
            self.visits[header].incoming = inner;
            blocks.push(outer);
            header = outer;
        }
        let (back, forward) = self.take_incoming(header, false);
        if let Some(preheader) = self.funnel(forward, header) {
            order.push(preheader);
        }
        if let Some(latch) = self.funnel(back, header) {
            blocks.push(latch);
        }
        Ok(header)
    }

    /// Gathers a loop's blocks, marks those that are late, and gives its entries.
    fn survey_loop(&mut self, blocks: &[BlockId]) -> Vec<BlockId> {
        self.gather(blocks);
        let (mut entries, mut late) = (Vec::new(), Vec::new());
        for &block in blocks {
            if self.visits[block].incoming.iter().any(|edge| !self.is_gathered(edge.0)) {
                self.visits[block].number = 1;
                entries.push(block);
            }
            if self.function.blocks[block].is_meeting {
                late.push(block);
            }
        }
        while let Some(block) = late.pop() {
            self.visits[block].is_late = true;
            for edge in &self.function.blocks[block].edges {
                if self.is_gathered(edge.target) && core::mem::replace(&mut self.visits[edge.target].number, 1) == 0 {
                    late.push(edge.target);
                }
            }
        }
        entries
    }

    fn is_shared_latch(&self, latch: BlockId, entries: &[BlockId]) -> bool {
        let block = &self.function.blocks[latch];
        let is_latch = matches!((&block.edges[..], entries), ([edge], &[header]) if edge.target == header);
        is_latch && !block.is_meeting && self.joins_early_and_late(latch)
    }

    /// Whether `block` is reached from within the loop both after a meeting and without one.
    fn joins_early_and_late(&self, block: BlockId) -> bool {
        let mut seen = [false; 2];
        for &(source, _) in &self.visits[block].incoming {
            seen[usize::from(self.visits[source].is_late)] |= self.is_gathered(source);
        }
        seen == [true; 2]
    }

    /// Takes the edges into `header`, as the back edges (or only the early ones) and the others.
    fn take_incoming(&mut self, header: BlockId, only_early: bool) -> (Few<EdgeId, 2>, Few<EdgeId, 2>) {
        let incoming = core::mem::take(&mut self.visits[header].incoming);
        incoming.into_iter().partition(|edge| self.is_gathered(edge.0) && !(only_early && self.visits[edge.0].is_late))
    }

    /// Makes `edges` reach `header` through one jump, and gives the block that this takes, if any.
    fn funnel(&mut self, edges: Few<EdgeId, 2>, header: BlockId) -> Option<BlockId> {
        let &(source, _) = edges.first()?;
        if edges.len() == 1 && self.function.blocks[source].exit == Exit::Jump {
            return None;
        }
        let block = self.function.add_block_before(header, self.function.blocks[source].site);
        edges.iter().for_each(|&(source, index)| self.function.blocks[source].edges[index].target = block);
        self.visits.push(Visit { incoming: edges, ..Visit::default() });
        Some(block)
    }

    fn add_block(&mut self, is_in_loop: bool, blocks: &mut Few<BlockId, 2>, order: &mut Vec<BlockId>) -> BlockId {
        let block = self.function.add_block();
        self.visits.push(Visit { set: if is_in_loop { self.sets } else { 0 }, ..Visit::default() });
        if is_in_loop {
            blocks.push(block)
        } else {
            order.push(block)
        }
        block
    }

    fn connect(&mut self, source: BlockId, exit: Exit, targets: &[BlockId]) {
        self.function.blocks[source].exit = exit;
        for (index, &target) in targets.iter().enumerate() {
            self.function.blocks[source].edges.push(Edge::to(target));
            self.visits[target].incoming.push((source, index));
        }
    }

    /// Sends every edge into one of `entries` through a new header, with a variable that says where it was going.
    fn dispatch(
        &mut self,
        entries: &[BlockId],
        blocks: &mut Few<BlockId, 2>,
        order: &mut Vec<BlockId>,
    ) -> Result<BlockId, Exceeded> {
        // Only a reader's output should come here, and that has no parameters.
        let params = entries.iter().map(|&entry| self.function.blocks[entry].params.len()).sum();
        Exceeded::check("the parameters of an irreducible loop", params, 0)?;
        let variable = self.function.add_variable();
        let header = self.add_block(true, blocks, order);
        let chosen = self.function.add(Kind::Get(variable), Width::W32, &[], header, 0);
        self.function.blocks[header].nodes.push(chosen);
        let mut chooser = header;
        for (number, &entry) in entries.iter().enumerate() {
            let constant = self.function.add_constant(Width::W32, number as u64);
            for (source, index) in core::mem::take(&mut self.visits[entry].incoming) {
                self.function.check_heap(&heap::IN_A_PASS, 0)?;
                let detour = self.add_block(self.is_gathered(source), blocks, order);
                let set = self.function.add(Kind::Set(variable), Width::W32, &[constant], detour, 0);
                self.function.blocks[detour].nodes.push(set);
                self.function.blocks[detour].site = self.function.blocks[source].site;
                self.function.blocks[source].edges[index].target = detour;
                self.visits[detour].incoming.push((source, index));
                self.visits[detour].is_late = self.visits[source].is_late;
                self.connect(detour, Exit::Jump, &[header]);
            }
            if number + 1 == entries.len() {
                self.connect(chooser, Exit::Jump, &[entry]);
            } else {
                let test = self.function.add(Kind::Op(Op::Eq, Width::W32), Width::W32, &[chosen, constant], chooser, 0);
                self.function.blocks[chooser].nodes.push(test);
                let next = self.add_block(true, blocks, order);
                self.connect(chooser, Exit::Branch(test), &[entry, next]);
                chooser = next;
            }
        }
        Ok(header)
    }
}

fn renumber(function: &mut Function, order: &[BlockId]) {
    let mut numbers = vec![0; function.blocks.len()];
    order.iter().enumerate().for_each(|(number, &block)| numbers[block] = number);
    // What was defined in a dropped block is nowhere, which a reader's invalid use of it must be able to tell.
    for value in function.values() {
        if !function[value].kind.is_leaf() {
            function[value].set_block(u32::MAX as BlockId);
        }
    }
    let mut blocks: Vec<_> = order.iter().map(|&block| core::mem::take(&mut function.blocks[block])).collect();
    for (number, block) in blocks.iter_mut().enumerate() {
        block.edges.iter_mut().for_each(|edge| edge.target = numbers[edge.target]);
        block.params.iter().chain(&block.nodes).for_each(|&value| function[value].set_block(number));
    }
    debug_assert_eq!(numbers[ENTRY], ENTRY);
    function.blocks = blocks;
}
