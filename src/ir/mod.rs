//! The one intermediate form: a kernel as a single function of scalar SSA values.
//!
//! # Rules
//!
//! - A value is 32 or 64 bits and has no other type. A truth value is all zeros or all ones. An integer or half that
//!   is narrower than its value is held zero-extended.
//! - A pointer is two values: a region number, and an offset of the function's address width.
//! - Blocks take parameters in place of phis, and each edge carries their arguments.
//! - Leaves ([`Kind::is_leaf`]) are in no block's list. Pure nodes are total, so they may be moved or speculated freely.
//! - Block [`PROLOGUE`] holds only pure nodes that are the same in every chunk, and jumps to [`ENTRY`], which is in no
//!   loop.
//!
//! A reader may break dominance, use variables, and leave any control-flow graph. From `passes::order` on, the function
//! is *ordered*: blocks are numbered in topological order; each loop is a contiguous range that is entered at its first
//! block by a jump from a preheader, and whose only back edge is a jump from its last. From `passes::ssa` on,
//! definitions dominate their uses.

mod builder;
mod cfg;
mod facts;
mod rules;

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

pub use builder::{Builder, Rank};
pub use cfg::{Cfg, Loop};

use crate::collections::Few;
use crate::exec::{Axis, Dimension, Input};
use crate::interface::RegionInfo;
use crate::limits::Tuning;
use crate::ops::{Op, Width};

pub type BlockId = usize;
pub const PROLOGUE: BlockId = 0;
pub const ENTRY: BlockId = 1;

/// A node, or its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A scalar that can be assigned many times. It starts as zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(pub u32);

/// Which of its ids a work-item asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Id {
    Global,
    Local,
    Group,
    /// The linear local id, in a function that has sub-groups. It has 32 bits and no dimension.
    Linear,
}

/// How a load, store or atomic operation touches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// 1, 2, 4 or 8 bytes.
    pub size: u8,
    /// Whether a load of 1 or 2 bytes extends the sign to 32 bits.
    pub signed: bool,
    /// Whether it must happen just as it is written.
    pub volatile: bool,
    /// The bytes per step of the index, once `passes::address` has split the offset.
    pub scale: u32,
}

impl Access {
    pub fn of(size: u8) -> Self {
        Self { size, signed: false, volatile: false, scale: 1 }
    }

    pub fn width(self) -> Width {
        Width::holding(u32::from(self.size) * 8)
    }
}

/// What a node does. Brackets list its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Const(u64),
    /// The number of one of the function's regions.
    Region(u32),
    Input(Input),
    /// A work-item's id, until `passes::bind` expresses it in inputs and axes.
    Id(Id, Dimension),
    Axis(Axis),
    /// A block's parameter.
    Param,
    /// A row of the table of operations.
    Op(Op, Width),
    /// `[a, b, c]`: the second row of the first and `c`, at the node's width. Only `passes::fuse` makes it.
    Pair(Op, Op),
    /// `[region, offset]`: a pointer as an integer, until `passes::bind` expresses it with `AddressOf`.
    Flatten,
    /// `[region]`: the address of a region's first byte.
    AddressOf,
    /// `[address]`: the region that an address belongs to.
    RegionAt,
    /// `[region]`: its address space, as a number.
    SpaceOf,
    /// `[index]`: how the lanes of a varying value are related. It is uniform.
    Survey,
    Get(Variable),
    /// `[value]`
    Set(Variable),
    /// `[region, offset]`. In this and the next two, `passes::address` changes the arguments to those of the bytecode.
    Load(Access),
    /// `[region, offset, value]`
    Store(Access),
    /// `[region, offset, value, expected]`: replaces the old value with the operation's result, and gives the old.
    Atomic(Op, Access),
    /// `[value, identity, reach]`: combines the values of a sub-group's active lanes, so it must stay in its block.
    Combine(Op),
    /// `[value, lane]`: the value in an active lane of the sub-group. It too must stay in its block.
    Shuffle,
    Barrier,
    Fence,
    /// `[spec, value, region, group, turn]`: one piece of what `printf` writes.
    #[cfg(feature = "printf")]
    Print,
    /// Shows up to six 64-bit arguments to an observer, with the number of a probe.
    #[cfg(feature = "check")]
    Probe(u32),
    /// The same, for a result that the observer gives to each lane. It is dropped if nothing uses that.
    #[cfg(feature = "check")]
    Ask(u32),
}

impl Kind {
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Const(_) | Self::Region(_) | Self::Input(_) | Self::Id(..) | Self::Axis(_))
    }

    /// Whether the result depends on the arguments alone.
    pub fn is_pure(self) -> bool {
        matches!(self, Self::Op(..) | Self::Pair(..))
            || matches!(self, Self::Flatten | Self::AddressOf | Self::RegionAt | Self::SpaceOf | Self::Survey)
    }

    /// Whether the node must stay although nothing uses its result.
    pub fn has_effect(self) -> bool {
        match self {
            Self::Load(access) => access.volatile,
            _ => !self.has_result() || matches!(self, Self::Atomic(..)),
        }
    }

    pub fn has_result(self) -> bool {
        #[cfg(feature = "check")]
        if let Self::Probe(_) = self {
            return false;
        }
        #[cfg(feature = "printf")]
        if self == Self::Print {
            return false;
        }
        !matches!(self, Self::Set(_) | Self::Store(_) | Self::Barrier | Self::Fence)
    }

    pub fn access(self) -> Option<Access> {
        match self {
            Self::Load(access) | Self::Store(access) | Self::Atomic(_, access) => Some(access),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: Kind,
    pub width: Width,
    /// The result is below `1 << bits` in every active lane.
    pub bits: u8,
    /// Whether lanes may differ. False until `passes::uniformity` has run.
    pub varying: bool,
    arg_count: u8,
    first_arg: u32,
    /// Kept right by `passes::order` and `passes::rewrite`. For a leaf, the first block in which it is known.
    block: u32,
    /// The position in the module, in words, of the instruction that it came from.
    pub site: u32,
}

impl Node {
    pub fn block(&self) -> BlockId {
        self.block as usize
    }

    pub fn set_block(&mut self, block: BlockId) {
        self.block = block as u32;
    }
}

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
    nodes: Vec<Node>,
    args: Vec<Value>,
    pub blocks: Vec<Block>,
    /// The first is the null region.
    pub regions: Vec<RegionInfo>,
    variables: u32,
    pub address_width: Width,
    pub tuning: Tuning,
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
            nodes: Vec::new(),
            args: Vec::new(),
            blocks,
            regions,
            variables: 0,
            address_width,
            tuning: Tuning::NATIVE,
            has_sub_groups: false,
        }
    }

    /// Moves everything but the nodes and blocks into a function that has as many blocks, all empty.
    pub fn successor(&mut self, node_count: usize) -> Self {
        Self {
            nodes: Vec::with_capacity(node_count),
            args: Vec::with_capacity(node_count * 2),
            blocks: alloc::vec![Block::default(); self.blocks.len()],
            regions: core::mem::take(&mut self.regions),
            variables: self.variables,
            address_width: self.address_width,
            tuning: self.tuning,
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
            Kind::Axis(_) => true,
            Kind::Survey => false,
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

    pub fn add_block(&mut self) -> BlockId {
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

    /// Whether a chunk must be a run of one work-group's linear local ids, as sub-groups and observers need.
    pub fn has_linear_chunks(&self) -> bool {
        #[cfg(feature = "check")]
        if self.blocks[ENTRY].nodes.iter().any(|&value| matches!(self[value].kind, Kind::Probe(_))) {
            return true;
        }
        cfg!(feature = "collectives") && self.has_sub_groups
    }

    /// Whether a sub-group may go round the loop with this header and latch until another has done something.
    pub fn may_wait_in(&self, header: BlockId, latch: BlockId) -> bool {
        let polls = |&value: &Value| self[value].kind.has_result() && self[value].kind.has_effect();
        cfg!(feature = "collectives")
            && self.has_sub_groups
            && self.blocks[header..=latch].iter().flat_map(|block| &block.nodes).any(polls)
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
