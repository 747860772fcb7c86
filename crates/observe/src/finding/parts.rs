//! Who has a part in a finding, and in what memory.

use alloc::string::String;

use compiler::probes::Touch;

use crate::scene::{Area, Scene, space_name};
use crate::text::printable;

/// What a work-item did to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// A plain load.
    Read,
    /// A plain store.
    Write,
    /// An atomic operation that changes nothing.
    AtomicRead,
    /// Any other atomic operation.
    AtomicWrite,
}

impl Action {
    /// Its name in reports, such as `atomic-read`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::AtomicRead => "atomic-read",
            Self::AtomicWrite => "atomic-write",
        }
    }

    pub(crate) fn of(touch: Touch) -> Self {
        match touch {
            Touch::Read => Self::Read,
            Touch::Write => Self::Write,
            Touch::AtomicRead => Self::AtomicRead,
            Touch::AtomicWrite => Self::AtomicWrite,
        }
    }
}

/// A work-item that has a part in a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorkItem {
    /// Its global id.
    pub global: [u64; 3],
    /// Its local id.
    pub local: [u64; 3],
    /// The id of its work-group.
    pub group: [u64; 3],
    /// What it did to the finding's [memory](super::Finding::memory), if anything.
    pub action: Option<Action>,
    /// Whether the access is an asynchronous copy's. That is the whole group's work, for which this work-item stands.
    pub is_copy: bool,
}

impl WorkItem {
    pub(crate) fn new(scene: &Scene, group: u64, item: usize) -> Self {
        let (grid, action) = (&scene.grid, None);
        let (global, local) = (grid.global_id(group, item), grid.local_id(group, item));
        Self { global, local, group: grid.group_id(group), action, is_copy: false }
    }
}

/// Some bytes of a buffer or variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Memory {
    /// The name of the buffer or variable, or else a description such as `argument 2`.
    pub name: String,
    /// Its address space: `global`, `constant`, `local` or `private`.
    pub space: &'static str,
    /// Its length in bytes.
    pub len: u64,
    /// The size of one of its elements in bytes, or 0 if that is not known.
    pub element_size: u32,
    /// The first of the bytes, which may be out of bounds.
    pub offset: i64,
    /// How many bytes there are.
    pub size: u32,
}

impl Memory {
    pub(crate) fn new(area: &Area, offset: i64, size: u32) -> Self {
        let (name, space) = (printable(&area.name()).into(), space_name(area.info.space));
        Self { name, space, len: area.len as u64, element_size: area.info.element, offset, size }
    }

    /// The index of the element that the first byte is in. Arrays of arrays count their innermost elements.
    pub fn element(&self) -> Option<i64> {
        self.offset.checked_div_euclid(self.element_size.into())
    }

    /// How many elements the buffer or variable has.
    pub fn elements(&self) -> Option<u64> {
        self.len.checked_div(self.element_size.into())
    }
}
