//! Why and where a kernel stopped early.

/// What went wrong in a running kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum FaultKind {
    /// An access outside the buffer or variable that the pointer came from.
    OutOfBounds,
    /// A write to constant memory or to a read-only buffer.
    ReadOnly,
    /// An access through a null pointer, or through one made from an integer that is no object's address.
    NullPointer,
    /// An atomic operation at an offset that is not a multiple of its size.
    Misaligned,
    /// A barrier that only part of a work-group reached.
    BarrierDivergence,
    /// A work-item reached code that the compiler marked as unreachable.
    Unreachable,
    /// The launch used up its budget of steps.
    BudgetSpent,
    /// The caller stopped the launch.
    Interrupted,
}

/// The access that a fault is about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TrappedAccess {
    pub region: u32,
    pub region_len: usize,
    pub offset: i64,
    pub size: u8,
    pub write: bool,
}

/// A fault, as the chunk sees it.
#[derive(Clone, Copy)]
pub(super) struct Trap {
    pub kind: FaultKind,
    pub pc: u32,
    pub lane: u16,
    pub access: Option<TrappedAccess>,
}

/// A fault, placed in the NDRange.
#[derive(Clone, Copy)]
pub(crate) struct Stopped {
    pub kind: FaultKind,
    pub pc: u32,
    /// The work-item's position in the range, without the range's offset.
    pub position: [usize; 3],
    pub access: Option<TrappedAccess>,
}
