//! What every device has in common: its groups and its addresses.

/// The most work-items in a work-group.
pub const MAX_GROUP: usize = 1024;
/// The work-items in a whole sub-group, on every machine.
pub const SUB_GROUP: usize = 16;

/// How much a kernel depends on its work-groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grouping {
    /// Not at all, so the range can be cut in any way.
    None,
    /// It asks for local or group ids.
    Ids,
    /// It has local memory.
    Memory,
    /// It has barriers, so all of a group's chunks are in flight at once.
    Barriers,
    /// It may wait in a loop for another work-item, so besides, no chunk holds several work-groups.
    Polling,
    /// It has sub-groups too, so a group is unrolled into one row, which is cut between sub-groups.
    SubGroups,
    /// Its sub-groups may wait for one another in loops, so each is a chunk of its own.
    Independent,
}

/// The space left between regions, so that a pointer a little outside its object still finds it.
pub const fn address_gap(address_mask: u64) -> u64 {
    if address_mask == u64::MAX { 1 << 32 } else { 1 << 12 }
}

/// Where the addresses of buffers start. A launch's variables lie below.
pub const fn first_buffer_address(address_mask: u64) -> u64 {
    if address_mask == u64::MAX { 1 << 62 } else { 1 << 29 }
}
