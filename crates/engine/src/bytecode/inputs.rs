//! What a launch puts into registers, and the layouts of chunks that code is compiled for.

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
    pub fn is_per_chunk(self) -> bool {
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
