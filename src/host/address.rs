//! Where buffers lie among the device's addresses.
//!
//! A launch lays out its own variables in the low addresses. A buffer takes a range above those, when it is first given
//! to a kernel that uses addresses, and keeps it. So a pointer that one launch leaves in memory means the same to the
//! next, and one into a buffer that is missing means nothing. Ranges are handed out in rotation, so that the address
//! of a buffer that is gone is not soon used again. They depend on the order of a program's calls, and never on the host.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use engine::interface::{address_gap, first_buffer_address};

use super::argument::{Home, Memory};
use super::call::{Bound, Call};

/// The addresses of one allocation, for memory that is not a [`Buffer`](crate::Buffer): see [`Arg::within`](crate::Arg::within).
#[derive(Debug)]
pub struct AddressRange {
    pub(super) len: usize,
    /// The first page, or 0 until one is needed: for modules with 32-bit and with 64-bit addresses.
    first: [AtomicU32; 2],
    /// Whether those pages were its own from the start, and not taken from the process's.
    #[cfg_attr(not(feature = "std"), allow(dead_code, reason = "nothing is given back"))]
    is_apart: bool,
}

impl AddressRange {
    /// For an allocation of `len` bytes.
    pub const fn new(len: usize) -> Self {
        Self { len, first: [const { AtomicU32::new(0) }; 2], is_apart: false }
    }

    /// For allocations that no kernel sees together with any others, such as a job's. Their addresses follow from these
    /// lengths alone, whatever else the process does.
    pub fn apart(lens: impl IntoIterator<Item = usize>) -> impl Iterator<Item = Self> {
        let mut used = [0u32; 2];
        lens.into_iter().map(move |len| {
            let first = [0, 1].map(|space| {
                let (zone, count) = room([u32::MAX.into(), u64::MAX][space], len)?;
                let first = zone.start + used[space];
                used[space] += Some(count).filter(|&count| count <= zone.end - first)?;
                Some(first)
            });
            Self { len, first: first.map(|first| AtomicU32::new(first.unwrap_or(0))), is_apart: true }
        })
    }

    /// Its first address, or `None` if the addresses have run out. With `renew` it takes others.
    pub(super) fn start(&self, address_mask: u64, renew: bool) -> Option<u64> {
        let slot = &self.first[usize::from(address_mask == u64::MAX)];
        if renew || slot.load(Relaxed) == 0 {
            (!self.is_apart).then(|| pages::claim(slot, address_mask, self.len, renew))??;
        }
        Some(u64::from(slot.load(Relaxed)) * address_gap(address_mask))
    }
}

/// A program whose kernels use no addresses has none of these, so firmware can leave the code out.
pub(super) type Placer = fn(&Call, usize, &mut Memory, Option<Home>) -> Option<()>;

/// An address that is aligned only as a microcontroller's pointers are, which keeps a kernel's arguments small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(Rust, packed(4))]
pub(super) struct Packed(pub u64);

/// Gives an address to memory that is to be the argument with this index.
pub(super) fn place(kernel: &Call, index: usize, memory: &mut Memory, home: Option<Home>) -> Option<()> {
    #[cfg(feature = "std")]
    if memory.address != Packed(0) {
        // It is at the host's address.
        return Some(());
    }
    let (mask, all) = (kernel.program.address_mask, kernel.arguments.as_slice());
    let others = all.iter().enumerate().filter_map(|(at, bound)| match bound {
        Bound::Memory(other) if other.address != Packed(0) && at != index => Some(other),
        _ => None,
    });
    // Where the memory would be if it were of one allocation with another argument.
    let beside = |other: &Memory| {
        { other.address.0 }.wrapping_add_signed(memory.start.addr().wrapping_sub(other.start.addr()) as isize as i64)
    };
    let overlaps = |a: u64, b: u64, other: &Memory| a < b + other.len as u64 && b < a + memory.len as u64;
    for attempt in 0..=all.len() {
        let is_shared = |other: &&Memory| overlaps(memory.start.addr() as u64, other.start.addr() as u64, other);
        let (address, is_part) = match (home, others.clone().find(is_shared)) {
            (Some((range, offset)), _) => {
                range.len.checked_sub(offset)?.checked_sub(memory.len)?;
                (range.start(mask, attempt > 0)? + offset as u64, memory.len < range.len)
            }
            (None, Some(other)) if attempt == 0 => (beside(other), false),
            (None, _) => (passing(mask, memory.len)?, false),
        };
        let clashes = |other: &Memory| overlaps(address, other.address.0, other) && address != beside(other);
        if !others.clone().any(clashes) {
            (memory.address, memory.is_part) = (Packed(address), is_part);
            return Some(());
        }
    }
    None
}

/// An address for `len` bytes that nothing holds on to.
fn passing(address_mask: u64, len: usize) -> Option<u64> {
    Some(u64::from(pages::take(address_mask, len)?) * address_gap(address_mask))
}

/// The pages that buffers may have, and how many `len` bytes take with their gap. A page is as large as that gap.
fn room(address_mask: u64, len: usize) -> Option<(core::ops::Range<u32>, u32)> {
    let shift = address_gap(address_mask).trailing_zeros();
    // The top half of 64 bits is left out, so that an address is positive in a `long`.
    let zone =
        (first_buffer_address(address_mask) >> shift) as u32..(address_mask.min(i64::MAX as u64) >> shift) as u32;
    let count = u32::try_from((len as u64 >> shift) + 2).ok()?;
    (count <= zone.end - zone.start).then_some((zone, count))
}

/// With `std`, the rotation steps over the ranges that are held.
#[cfg(feature = "std")]
mod pages {
    use alloc::collections::BTreeMap;
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use std::sync::{Mutex, MutexGuard, PoisonError};

    struct Space {
        next: u32,
        /// The end of each range, by its start.
        held: BTreeMap<u32, u32>,
    }

    fn space(is_wide: bool) -> MutexGuard<'static, Space> {
        static SPACES: [Mutex<Space>; 2] = [const { Mutex::new(Space { next: 0, held: BTreeMap::new() }) }; 2];
        SPACES[usize::from(is_wide)].lock().unwrap_or_else(PoisonError::into_inner)
    }

    impl Space {
        fn take(&mut self, address_mask: u64, len: usize) -> Option<u32> {
            let (zone, count) = super::room(address_mask, len)?;
            let first = [self.next.max(zone.start), zone.start].into_iter().find_map(|mut start| {
                loop {
                    let end = start.checked_add(count).filter(|&end| end <= zone.end)?;
                    match self.held.range(..end).next_back() {
                        Some((_, &taken_until)) if taken_until > start => start = taken_until,
                        _ => return Some(start),
                    }
                }
            })?;
            self.next = first + count;
            Some(first)
        }
    }

    pub fn take(address_mask: u64, len: usize) -> Option<u32> {
        space(address_mask == u64::MAX).take(address_mask, len)
    }

    pub fn claim(slot: &AtomicU32, address_mask: u64, len: usize, renew: bool) -> Option<()> {
        let mut space = space(address_mask == u64::MAX);
        // Another thread may have been first.
        if renew || slot.load(Relaxed) == 0 {
            let (first, old) = (space.take(address_mask, len)?, slot.load(Relaxed));
            let end = space.next;
            space.held.insert(first, end);
            space.held.remove(&old);
            slot.store(first, Relaxed);
        }
        Some(())
    }

    impl Drop for super::AddressRange {
        fn drop(&mut self) {
            for (is_wide, slot) in [false, true].into_iter().zip(&mut self.first) {
                if *slot.get_mut() != 0 && !self.is_apart {
                    space(is_wide).held.remove(slot.get_mut());
                }
            }
        }
    }
}

/// Without `std` there is no lock to keep a table under. Two buffers that come to share addresses are parted when a
/// kernel is given both.
#[cfg(not(feature = "std"))]
mod pages {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

    pub fn take(address_mask: u64, len: usize) -> Option<u32> {
        static NEXT: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];
        let (next, (zone, count)) = (&NEXT[usize::from(address_mask == u64::MAX)], super::room(address_mask, len)?);
        let first = Some(next.load(Relaxed)).filter(|first| (zone.start..=zone.end - count).contains(first));
        let first = first.unwrap_or(zone.start);
        next.store(first + count, Relaxed);
        Some(first)
    }

    pub fn claim(slot: &AtomicU32, address_mask: u64, len: usize, _: bool) -> Option<()> {
        take(address_mask, len).map(|first| slot.store(first, Relaxed))
    }
}
