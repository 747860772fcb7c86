//! Blocks, and the function that holds them and their nodes.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use engine::bytecode::Layout;
use engine::interface::{RegionInfo, Space};
use engine::ops::{Op, Width};

use super::{BlockId, ENTRY, Kind, Node, PROLOGUE, Value, Variable, facts};
use crate::collections::{Arena, Few};
use crate::heap::{self, Heap, Weights};
use crate::limits::{Exceeded, Tuning};

#[derive(Clone, Debug)]
pub struct Edge {
    pub target: BlockId,
    pub args: Few<Value>,
}

impl Edge {
    pub fn to(target: BlockId) -> Self {
        Self { target, args: Few::new() }
    }
}

/// How a block ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    #[default]
    Return,
    Unreachable,
    /// Takes its one edge.
    Jump,
    /// Takes the first of its two edges if the value is true.
    Branch(Value),
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Few<Value>,
    pub nodes: Few<Value>,
    pub exit: Exit,
    pub edges: Few<Edge, 2>,
    /// The site of the exit.
    pub site: u32,
    /// Whether a whole work-group or sub-group must be here together, as for a barrier. Only a reader's output says so.
    pub is_meeting: bool,
}

impl Block {
    pub fn jump(&mut self, edge: Edge) {
        self.exit = Exit::Jump;
        self.edges.clear();
        self.edges.push(edge);
    }

    /// The values that the exit uses.
    pub fn exit_uses(&self) -> impl Iterator<Item = Value> {
        let condition = if let Exit::Branch(condition) = self.exit { Some(condition) } else { None };
        condition.into_iter().chain(self.edges.iter().flat_map(|edge| edge.args.iter().copied()))
    }

    pub fn map_exit_uses(&mut self, mut map: impl FnMut(Value) -> Value) {
        if let Exit::Branch(condition) = &mut self.exit {
            *condition = map(*condition);
        }
        self.edges.iter_mut().flat_map(|edge| &mut edge.args).for_each(|arg| *arg = map(*arg));
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub(super) nodes: Arena<Node>,
    args: Vec<Value>,
    pub blocks: Vec<Block>,
    /// The first is the null region.
    pub regions: Vec<RegionInfo>,
    variables: u32,
    pub address_width: Width,
    pub tuning: Tuning,
    /// What there is for it and for the work on it, if the tuning counts that.
    pub heap: Heap,
    /// The most that was held at any check of that.
    #[cfg(feature = "std")]
    pub most_heap: usize,
    /// Whether the work-items of a sub-group must run in step.
    pub has_sub_groups: bool,
}

impl Function {
    /// A function that does nothing.
    pub fn new(address_width: Width) -> Self {
        let mut blocks = alloc::vec![Block::default(); 2];
        blocks[PROLOGUE].jump(Edge::to(ENTRY));
        let regions = alloc::vec![RegionInfo::NULL];
        Self {
            nodes: Arena::with_capacity(0),
            args: Vec::new(),
            blocks,
            regions,
            variables: 0,
            address_width,
            tuning: Tuning::NATIVE,
            heap: Heap::ENDLESS,
            #[cfg(feature = "std")]
            most_heap: 0,
            has_sub_groups: false,
        }
    }

    /// Moves everything but the nodes and blocks into a function that has as many blocks, all empty.
    pub fn successor(&mut self, node_count: usize) -> Self {
        Self {
            nodes: Arena::with_capacity(node_count),
            args: Vec::with_capacity(node_count * 2),
            blocks: alloc::vec![Block::default(); self.blocks.len()],
            regions: core::mem::take(&mut self.regions),
            variables: self.variables,
            address_width: self.address_width,
            tuning: self.tuning,
            heap: self.heap,
            #[cfg(feature = "std")]
            most_heap: self.most_heap,
            has_sub_groups: self.has_sub_groups,
        }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// What counts against the limit on a kernel's size.
    pub fn size(&self) -> usize {
        self.nodes.len() + 3 * self.blocks.len()
    }

    /// Its bytes on a microcontroller, without its edges' arguments.
    pub fn weight(&self, &[node, arg, block]: &Weights) -> usize {
        let bytes = |count: usize, each: usize| count as u64 * each as u64;
        let all = bytes(self.nodes.len(), node) + bytes(self.args.len(), arg) + bytes(self.blocks.len(), block);
        all.try_into().unwrap_or(usize::MAX)
    }

    pub fn edge_argument_count(&self) -> usize {
        self.blocks.iter().flat_map(|block| &block.edges).map(|edge| edge.args.len()).sum()
    }

    /// Fails unless a microcontroller's heap has room for it with these weights, and for the bytes `beside` it.
    #[inline(always)]
    pub fn check_heap(&mut self, weights: &Weights, beside: usize) -> Result<(), Exceeded> {
        if !self.tuning.counts_heap() {
            return Ok(());
        }
        let bytes = self.weight(weights).saturating_add(beside);
        #[cfg(feature = "std")]
        {
            self.most_heap = self.most_heap.max(self.heap.holding(bytes).held());
        }
        self.heap.check(bytes, bytes)
    }

    /// The same for a pass over it.
    pub fn check_heap_for_pass(&mut self) -> Result<(), Exceeded> {
        let edges = if self.tuning.counts_heap() { self.edge_argument_count() } else { 0 };
        self.check_heap(&heap::IN_A_PASS, edges.saturating_mul(heap::EDGE_ARGUMENT))
    }

    /// Every node, whether or not it is still in a block.
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.nodes.len() as u32).map(Value)
    }

    /// The nodes in the blocks' lists.
    pub fn listed(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.nodes.iter().copied())
    }

    pub fn args(&self, value: Value) -> &[Value] {
        let node = &self[value];
        &self.args[node.first_arg as usize..][..node.arg_count.into()]
    }

    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        let node = self[value];
        &mut self.args[node.first_arg as usize..][..node.arg_count.into()]
    }

    /// Makes a node that belongs to `block`, without putting it in the block's list.
    pub fn add(&mut self, kind: Kind, width: Width, args: &[Value], block: BlockId, site: u32) -> Value {
        let block = match kind {
            Kind::Id(..) => ENTRY,
            Kind::Input(input) if input.is_per_chunk() => ENTRY,
            _ if kind.is_leaf() => PROLOGUE,
            _ => block,
        } as u32;
        let value = Value(self.nodes.len() as u32);
        self.nodes.push(Node { kind, width, bits: 0, varying: false, arg_count: 0, first_arg: 0, block, site });
        self.redefine(value, kind, args);
        value
    }

    /// Changes what a node computes.
    pub fn redefine(&mut self, value: Value, kind: Kind, args: &[Value]) {
        let (first_arg, arg_count) = (self.args.len() as u32, args.len() as u8);
        self.args.extend_from_slice(args);
        let bits = facts::significant_bits(self, kind, self[value].width, args);
        let varying = match kind {
            Kind::Axis(_) | Kind::Spread => true,
            Kind::Survey | Kind::Fold(_) => false,
            _ => args.iter().any(|&arg| self[arg].varying),
        };
        self[value] = Node { kind, bits, varying, first_arg, arg_count, ..self[value] };
    }

    /// Makes a node stand for another value, until the next rewrite drops it.
    pub fn forward(&mut self, value: Value, to: Value) {
        self.redefine(value, Kind::Op(Op::Copy, self[value].width), &[to]);
    }

    pub fn add_constant(&mut self, width: Width, bits: u64) -> Value {
        self.add(Kind::Const(bits & width.mask()), width, &[], PROLOGUE, 0)
    }

    /// Makes room for more blocks on a microcontroller, where doubling would want room for three times as many at once.
    pub fn reserve_blocks(&mut self, count: usize) {
        if engine::SMALL && self.blocks.capacity() - self.blocks.len() < count {
            self.blocks.reserve_exact(count + self.blocks.len() / 4 + 3);
        }
    }

    pub fn add_block(&mut self) -> BlockId {
        self.reserve_blocks(1);
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    pub fn add_param(&mut self, block: BlockId, width: Width) -> Value {
        let param = self.add(Kind::Param, width, &[], block, 0);
        self.blocks[block].params.push(param);
        param
    }

    pub fn variable_count(&self) -> usize {
        self.variables as usize
    }

    pub fn add_variable(&mut self) -> Variable {
        self.variables += 1;
        Variable(self.variables - 1)
    }

    /// A new block that takes the parameters of `target` and passes them on to it.
    pub fn add_block_before(&mut self, target: BlockId, site: u32) -> BlockId {
        let block = self.add_block();
        let params = self.blocks[target].params.clone();
        let args = params.into_iter().map(|param| self.add_param(block, self[param].width)).collect();
        self.blocks[block].jump(Edge { target, args });
        self.blocks[block].site = site;
        block
    }

    pub fn constant(&self, value: Value) -> Option<u64> {
        if let Kind::Const(bits) = self[value].kind { Some(bits) } else { None }
    }

    /// The arguments of `value`, if it is the operation `op`.
    pub fn operands<const N: usize>(&self, value: Value, op: Op) -> Option<[Value; N]> {
        matches!(self[value].kind, Kind::Op(found, _) if found == op).then(|| self.args(value).try_into().ok())?
    }

    /// The other operand and the constant, if `value` is `op` with a constant second operand.
    pub fn with_constant(&self, value: Value, op: Op) -> Option<(Value, u64)> {
        let [operand, constant] = self.operands(value, op)?;
        Some((operand, self.constant(constant)?))
    }

    /// The region that `value` names, if it is known.
    pub fn region(&self, value: Value) -> Option<&RegionInfo> {
        if let Kind::Region(number) = self[value].kind { self.regions.get(number as usize) } else { None }
    }

    /// Whether `value` is known to name memory that each lane has to itself. A chunk of one work-item needs no such thing.
    pub fn is_interleaved(&self, value: Value, layout: Layout) -> bool {
        (engine::SMALL || !layout.is_single())
            && self.region(value).is_some_and(|region| region.space == Space::Private)
    }

    /// Whether a chunk must be a run of one work-group's linear local ids, as sub-groups and observers need.
    pub fn has_linear_chunks(&self) -> bool {
        #[cfg(feature = "check")]
        if self.blocks[ENTRY].nodes.iter().any(|&value| matches!(self[value].kind, Kind::Probe(_))) {
            return true;
        }
        cfg!(feature = "collectives") && self.has_sub_groups
    }

    /// Whether a node of this kind is in a block's list.
    pub fn has(&self, kind: Kind) -> bool {
        self.listed().any(|value| self[value].kind == kind)
    }

    /// Whether lanes may part at the end of a block.
    pub fn splits(&self, block: BlockId) -> bool {
        matches!(self.blocks[block].exit, Exit::Branch(test) if self[test].varying)
    }

    /// How often each value is used.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = alloc::vec![0; self.nodes.len()];
        let uses = self.listed().flat_map(|value| self.args(value).iter().copied());
        uses.chain(self.blocks.iter().flat_map(Block::exit_uses)).for_each(|used| counts[used.index()] += 1);
        counts
    }
}

impl Index<Value> for Function {
    type Output = Node;

    fn index(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }
}

impl IndexMut<Value> for Function {
    fn index_mut(&mut self, value: Value) -> &mut Node {
        &mut self.nodes[value.index()]
    }
}
