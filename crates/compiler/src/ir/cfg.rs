//! Predecessors, dominators and loops of an ordered function.

use alloc::{vec, vec::Vec};

use super::tree::Tree;
use super::{BlockId, Function};

/// The blocks from `header` to `latch`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub preheader: BlockId,
    pub header: BlockId,
    pub latch: BlockId,
    /// 1 for a loop that is in no other.
    pub depth: u32,
    parent: Option<u32>,
}

impl Loop {
    pub fn contains(&self, block: BlockId) -> bool {
        (self.header..=self.latch).contains(&block)
    }

    /// The edges that leave the loop, each as its block and its index there.
    pub fn exits(self, function: &Function) -> impl Iterator<Item = (BlockId, usize)> {
        (self.header..=self.latch).flat_map(move |block| {
            let edges = function.blocks[block].edges.iter().enumerate();
            edges.filter(move |(_, edge)| edge.target > self.latch).map(move |(index, _)| (block, index))
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// The range of `Cfg::incoming` that leads here.
    first_edge: u32,
    edge_count: u32,
    innermost_loop: Option<u32>,
    /// In a preorder walk of the dominator tree: this block's number, and the size of its subtree.
    preorder: u32,
    dominated: u32,
}

pub struct Cfg {
    places: Vec<Place>,
    /// Each edge as twice its block plus its index there.
    incoming: Vec<u32>,
    /// Sorted by header.
    pub loops: Vec<Loop>,
}

impl Cfg {
    pub fn of(function: &Function) -> Self {
        let mut cfg = Self { places: vec![Place::default(); function.blocks.len()], incoming: vec![], loops: vec![] };
        cfg.find_edges(function);
        cfg.find_loops();
        cfg.find_dominators();
        cfg
    }

    fn find_edges(&mut self, function: &Function) {
        for edge in function.blocks.iter().flat_map(|block| &block.edges) {
            self.places[edge.target].edge_count += 1;
        }
        let mut total = 0;
        for place in &mut self.places {
            place.first_edge = total;
            total += core::mem::take(&mut place.edge_count);
        }
        self.incoming = vec![0; total as usize];
        for (source, block) in function.blocks.iter().enumerate() {
            for (index, edge) in block.edges.iter().enumerate() {
                let place = &mut self.places[edge.target];
                self.incoming[(place.first_edge + place.edge_count) as usize] = (source * 2 + index) as u32;
                place.edge_count += 1;
            }
        }
    }

    fn find_loops(&mut self) {
        let mut open: Option<u32> = None;
        for block in 0..self.places.len() {
            while let Some(ended) = open.map(|index| self.loops[index as usize]).filter(|open| open.latch < block) {
                open = ended.parent;
            }
            let ends = self.predecessors(block).next().zip(self.predecessors(block).next_back());
            if let Some((preheader, latch)) = ends.filter(|&(_, last)| last >= block) {
                let depth = open.map_or(0, |parent| self.loops[parent as usize].depth) + 1;
                self.loops.push(Loop { preheader, header: block, latch, depth, parent: open });
                open = Some(self.loops.len() as u32 - 1);
            }
            self.places[block].innermost_loop = open;
        }
    }

    /// In a reducible graph back edges change no dominator, so one pass in topological order is enough.
    fn find_dominators(&mut self) {
        let count = self.places.len();
        let mut tree = Tree::new(count);
        for block in 1..count {
            let forward = self.predecessors(block).rev().filter(|&source| source < block);
            tree.attach(block, forward.reduce(|a, b| tree.common_ancestor(a, b)).unwrap_or(0));
        }
        let parent = tree.parent;
        for block in (0..count).rev() {
            self.places[block].dominated += 1;
            if block > 0 {
                self.places[parent[block]].dominated += self.places[block].dominated;
            }
        }
        let mut next_child = vec![1; count];
        for block in 1..count {
            let number = next_child[parent[block]];
            next_child[parent[block]] += self.places[block].dominated;
            (self.places[block].preorder, next_child[block]) = (number, number + 1);
        }
    }

    /// The edges into `block`, earliest first, each as its source and its index there.
    pub fn incoming(&self, block: BlockId) -> impl DoubleEndedIterator<Item = (BlockId, usize)> + ExactSizeIterator {
        let place = &self.places[block];
        let edges = &self.incoming[place.first_edge as usize..][..place.edge_count as usize];
        edges.iter().map(|&edge| (edge as usize / 2, edge as usize % 2))
    }

    pub fn predecessors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator {
        self.incoming(block).map(|(source, _)| source)
    }

    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.places[b].preorder.wrapping_sub(self.places[a].preorder) < self.places[a].dominated
    }

    /// The loops that `block` is in, innermost first.
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = Loop> {
        let get = |index: Option<u32>| index.map(|index| self.loops[index as usize]);
        core::iter::successors(get(self.places[block].innermost_loop), move |inner| get(inner.parent))
    }

    /// The outermost loop that `inside` is in and `outside` is not.
    pub fn outermost_between(&self, inside: BlockId, outside: BlockId) -> Option<Loop> {
        self.loops_around(inside).take_while(|around| !around.contains(outside)).last()
    }

    pub fn loop_headed_by(&self, block: BlockId) -> Option<Loop> {
        self.loops_around(block).next().filter(|innermost| innermost.header == block)
    }

    pub fn depth(&self, block: BlockId) -> u32 {
        self.loops_around(block).next().map_or(0, |innermost| innermost.depth)
    }
}
