//! Values, and what computes them.

use engine::bytecode::{Axis, Dimension, Input};
use engine::ops::{Op, Width};

use super::BlockId;

/// A node, or its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(super) u32);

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
pub struct Transfer {
    /// 1, 2, 4 or 8 bytes.
    pub size: u8,
    /// Whether a load of 1 or 2 bytes extends the sign to 32 bits.
    pub signed: bool,
    /// Whether it must happen just as it is written.
    pub volatile: bool,
    /// The bytes per step of the index, once `passes::address` has split the offset.
    pub scale: u32,
}

impl Transfer {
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
    /// An entry of the table of operations.
    Op(Op, Width),
    /// `[a, b, c]`: the second operation of the first and `c`, at the node's width. Only `passes::fuse` makes it.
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
    Load(Transfer),
    /// `[region, offset, value]`
    Store(Transfer),
    /// `[region, offset, value, expected]`: replaces the old value with the operation's result, and gives the old.
    Atomic(Op, Transfer),
    /// `[value, identity, reach]`: combines the values of a sub-group's active lanes, so it must stay in its block.
    Combine(Op),
    /// `[value, lane, reach]`: the value in an active lane of the sub-group. It too must stay in its block.
    Shuffle,
    /// `[turns, steps...]`: how many turns of its loop the accesses after it stand for. Only `passes::sums` makes it.
    Sum,
    /// Makes every lane active, and gives its number. Only `passes::spread` makes this and the next three.
    Spread,
    /// `[count]`: leaves the first lanes active.
    Keep,
    /// `[total, terms]`: the operation on the total and each active lane's term in turn. It is uniform.
    Fold(Op),
    /// `[region, offset, bytes]`: where the host has those bytes if they may be read, or with `true` written. Otherwise 0.
    Locate(bool),
    Barrier,
    Fence,
    /// Marks a sub-group's barrier. Its lanes run in step, so it takes no instruction.
    Meet,
    /// Lets the work-group's other chunks run. Only `passes::give_way` makes it.
    Yield,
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
            _ => !self.has_result() || matches!(self, Self::Atomic(..) | Self::Sum | Self::Spread),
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
        !matches!(
            self,
            Self::Set(_) | Self::Store(_) | Self::Keep | Self::Barrier | Self::Fence | Self::Meet | Self::Yield
        )
    }

    /// Whether it matters which lanes are here together.
    pub fn is_meeting(self) -> bool {
        matches!(self, Self::Barrier | Self::Meet | Self::Combine(_) | Self::Shuffle)
    }

    pub fn access(self) -> Option<Transfer> {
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
    /// Whether lanes may differ. It follows from the arguments; `passes::uniformity` finds the other causes.
    pub varying: bool,
    pub(super) arg_count: u8,
    pub(super) first_arg: u32,
    /// Kept right by `passes::order` and `passes::rewrite`. For a leaf, the first block in which it is known.
    pub(super) block: u32,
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
