//! Where buffers lie among the device's addresses.
//!
//! A launch lays out its own variables in the low addresses. A buffer takes a range above those, when it is first given
//! to a kernel that uses addresses, and keeps it. So a pointer that one launch leaves in memory means the same to the
//! next, and one into a buffer that is missing means nothing. Ranges are handed out in rotation, so that the address
//! of a buffer that is gone is not soon used again. They depend on the order of a program's calls, and never on the host.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::exec::{address_gap, first_buffer_address};

/// The addresses of one allocation, for memory that is not a [`Buffer`](crate::Buffer): see [`Arg::within`](crate::Arg::within).
#[derive(Debug)]
pub struct AddressRange {
    len: usize,
    /// The first page, or 0 until one is needed: for modules with 32-bit and with 64-bit addresses.
    first: [AtomicU32; 2],
}

impl AddressRange {
    /// For an allocation of `len` bytes.
    pub const fn new(len: usize) -> Self {
        Self { len, first: [const { AtomicU32::new(0) }; 2] }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Its first address, or `None` if the addresses have run out. With `renew` it takes others.
    pub(super) fn start(&self, address_mask: u64, renew: bool) -> Option<u64> {
        let slot = &self.first[usize::from(address_mask == u64::MAX)];
        if renew || slot.load(Relaxed) == 0 {
            pages::claim(slot, address_mask, self.len, renew)?;
        }
        Some(u64::from(slot.load(Relaxed)) * address_gap(address_mask))
    }
}

/// An address for `len` bytes that nothing holds on to.
pub(super) fn passing(address_mask: u64, len: usize) -> Option<u64> {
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
                if *slot.get_mut() != 0 {
                    let mut space = space(is_wide);
                    space.held.remove(slot.get_mut());
                    // No buffer is left that could hold a pointer, so what runs next gets the addresses it would alone.
                    if space.held.is_empty() {
                        space.next = 0;
                    }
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
