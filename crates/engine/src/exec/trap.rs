//! Why and where a kernel stopped early.

use crate::interface::FaultKind;

/// The access that a fault is about.
#[derive(Clone, Copy, Debug)]
pub struct TrappedAccess {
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
pub struct Stopped {
    pub kind: FaultKind,
    pub pc: u32,
    /// The work-item's position in the range, without the range's offset.
    pub position: [usize; 3],
    pub access: Option<TrappedAccess>,
}
