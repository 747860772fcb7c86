//! The bytecode of one kernel.

use super::isa::HandlerFn;
use super::registers::Reg;
use crate::storage::Table;

/// One instruction: its handler, and operands whose meaning the handler gives. The result, if any, comes first.
#[derive(Clone, Copy)]
pub struct Instr {
    /// What to run.
    pub handler: HandlerFn,
    /// Registers, jump targets and immediates.
    pub operands: [u32; 8],
}

impl Instr {
    #[inline(always)]
    pub(super) fn reg(&self, index: usize) -> Reg {
        Reg(self.operands[index])
    }
}

/// An axis of an NDRange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Dimension {
    X,
    Y,
    Z,
}

/// A uniform value that the launch provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// Up to eight of the by-value argument bytes.
    Argument {
        /// Where they start.
        offset: u32,
        /// How many there are.
        size: u8,
    },
    /// The number of dimensions.
    WorkDim,
    /// The size of the range.
    GlobalSize(Dimension),
    /// The first global id.
    GlobalOffset(Dimension),
    /// The size of a whole work-group.
    EnqueuedLocalSize(Dimension),
    /// The number of work-groups.
    GroupCount(Dimension),
    /// The size of the chunk's work-group, which is smaller at the edge of a non-uniform range.
    LocalSize(Dimension),
    /// The global id of the chunk's first lane.
    FirstGlobalId(Dimension),
    /// The local id of the chunk's first lane.
    FirstLocalId(Dimension),
    /// The group id of the chunk's first lane.
    FirstGroupId(Dimension),
}

impl Input {
    /// Whether the value changes from chunk to chunk.
    pub(crate) fn is_per_chunk(self) -> bool {
        matches!(self, Self::LocalSize(_) | Self::FirstGlobalId(_) | Self::FirstLocalId(_) | Self::FirstGroupId(_))
    }
}

/// A coordinate of a lane within its chunk. It is the same in every chunk of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Along a dimension, within the lane's work-group.
    Item(Dimension),
    /// Which of the chunk's work-groups the lane is in. They lie side by side along x.
    Group,
    /// Along x, across the chunk's work-groups.
    Across,
    /// Zero in every lane: the index of an access whose address is uniform while its data is not.
    Zero,
}

/// The axes along which a chunk has more than one lane. Code is specialised for it: an id along any other is uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// For x, y and z.
    pub items: [bool; 3],
    /// Whether a chunk holds several work-groups.
    pub groups: bool,
    /// Whether a global id or size may reach 2^31. Otherwise ids are computed in 32 bits.
    pub large: bool,
}

impl Layout {
    /// Lanes along x alone, which can run any range that is not large.
    pub const ROW: Self = Self { items: [true, false, false], groups: false, large: false };
}

#[cfg(feature = "alloc")]
#[cfg_attr(not(target_has_atomic = "ptr"), allow(dead_code, reason = "only rows are compiled"))]
impl Layout {
    /// How many layouts there are.
    pub const COUNT: usize = 32;

    /// A number below [`COUNT`](Self::COUNT) that no other layout has.
    pub fn index(self) -> usize {
        let [x, y, z] = self.items;
        [x, y, z, self.groups, self.large].into_iter().fold(0, |index, flag| index << 1 | usize::from(flag))
    }

    /// Whether a chunk is a single lane, so that every value is uniform.
    pub fn is_single(self) -> bool {
        self.items == [false; 3] && !self.groups
    }
}

/// Where an instruction that can fault came from.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// The index of the bytecode instruction.
    pub pc: u32,
    /// The position of the module's instruction, in words.
    pub word: u32,
    /// An index into the program's file names.
    pub file: u32,
    /// From 1, or 0 if unknown.
    pub line: u32,
    /// From 1, or 0 if unknown.
    pub column: u32,
}

/// A kernel compiled for one layout of chunks.
///
/// The instructions before `body` are the prologue: they depend on nothing that changes between chunks, and run once.
pub struct Code {
    /// The prologue, then the body. Each ends in a return.
    pub instrs: Table<Instr>,
    /// Where the body starts.
    pub body: u32,
    /// The values of the first uniform registers.
    pub constants: Table<u64>,
    /// What the uniform registers after the constants hold.
    pub inputs: Table<Input>,
    /// What the first rows hold.
    pub axes: Table<Axis>,
    /// The number of uniform registers.
    pub uniforms: u32,
    /// The number of rows. A row has 32 bits for each lane, and a 64-bit register takes two.
    pub rows: u32,
    /// How many of them belong to streams, which pass through the cache instead of staying there.
    pub stream_rows: u32,
    /// At how many places lanes can be waiting at once.
    pub max_waiting: u32,
    /// Sorted by instruction.
    pub sites: Table<Site>,
}

impl Code {
    pub(crate) fn site(&self, pc: u32) -> Option<Site> {
        self.sites.iter().find(|site| site.pc == pc).copied()
    }
}
