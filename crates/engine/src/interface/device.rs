//! What every device has in common: its groups and its addresses.

/// The most work-items in a work-group.
pub const MAX_GROUP: usize = 1024;
/// The work-items in a whole sub-group, on every machine, unless a kernel or a setting asks for another size.
pub const DEFAULT_SUB_GROUP: u8 = 16;
/// The most work-items in a sub-group.
pub const MAX_SUB_GROUP: usize = 64;

/// This many work-items as the size of a sub-group, if one can have it.
pub const fn sub_group_size(items: usize) -> Option<u8> {
    if items.is_power_of_two() && items <= MAX_SUB_GROUP { Some(items as u8) } else { None }
}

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

impl Grouping {
    /// The most lanes in a chunk of whole sub-groups, where `width` is wanted.
    pub const fn whole_sub_groups(self, sub_group: u8, width: usize) -> usize {
        let size = sub_group as usize;
        if matches!(self, Self::Independent) || width < size { size } else { width & size.wrapping_neg() }
    }
}

/// The space left between regions, so that a pointer a little outside its object still finds it.
pub const fn address_gap(address_mask: u64) -> u64 {
    if address_mask == u64::MAX { 1 << 32 } else { 1 << 12 }
}

/// Where the addresses of buffers start. A launch's variables lie below.
pub const fn first_buffer_address(address_mask: u64) -> u64 {
    if address_mask == u64::MAX { 1 << 62 } else { 1 << 29 }
}
