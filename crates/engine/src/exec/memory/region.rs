//! Regions, and the flat addresses that stand for them when a pointer becomes an integer or is kept in memory.

use core::ptr;

use super::address::within;
use super::single::proceed;
use super::stray::is_near;
use crate::bytecode::forms::Unary;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::MAX_BLOCKS;
use crate::interface::{Space, address_gap, first_buffer_address};

/// Where a region's bytes are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Memory that outlives the launch.
    Host {
        start: *mut u8,
        writable: bool,
        /// Whether other launches may use it at the same time.
        shared: bool,
        /// Whether it is cut from a larger allocation, so that the addresses beside it are not its own.
        is_part: bool,
    },
    /// At this offset in each work-group's local memory.
    Local(usize),
    /// At this offset, a multiple of four, in each work-item's private memory.
    Private(usize),
}

/// A buffer or variable, as a worker sees it. Region 0 is empty and has address 0: null points into it.
#[derive(Clone, Copy)]
pub struct Region {
    /// The first byte, for the chunk's first work-group. Null for private memory, unless the code is scalar.
    pub(super) start: *mut u8,
    /// How many bytes from `start` may be read. Zero if that is null, which keeps the plain paths away from it.
    pub(super) readable: usize,
    /// How many bytes from `start` may be written.
    pub(super) writable: usize,
    /// The distance between the copies of a chunk's work-groups, or zero if they share one.
    pub(super) group_stride: usize,
    pub len: usize,
    pub address: u64,
    pub placement: Placement,
}

impl Region {
    pub const NULL: Self =
        Self::new(Placement::Host { start: ptr::null_mut(), writable: false, shared: false, is_part: false }, 0, 0);

    pub const fn new(placement: Placement, len: usize, address: u64) -> Self {
        Self { start: ptr::null_mut(), readable: 0, writable: 0, group_stride: 0, len, address, placement }
    }

    /// Opens the region for access by a worker whose local memory starts at `local`.
    pub(in crate::exec) fn bound(self, local: *mut u8, group_stride: usize) -> Self {
        match self.placement {
            Placement::Host { start, writable, .. } => {
                Self { start, readable: self.len, writable: if writable { self.len } else { 0 }, ..self }
            }
            Placement::Local(offset) => {
                Self { start: local.wrapping_add(offset), readable: self.len, writable: self.len, group_stride, ..self }
            }
            Placement::Private(_) => self,
        }
    }

    /// Whether both are seen at the host's own addresses, and this runs from within `whole` to its end.
    fn is_rest_of(&self, whole: &Self) -> bool {
        let is_shared = |region: &Self| region.address != 0 && region.address == region.start.addr() as u64;
        let end = |region: &Self| region.address.wrapping_add(region.len as u64);
        is_shared(self) && is_shared(whole) && whole.address < self.address && end(whole) == end(self)
    }

    /// How many bytes from its start may be written, or else read.
    #[inline(always)]
    pub(super) fn usable(&self, writes: bool) -> usize {
        if writes { self.writable } else { self.readable }
    }

    /// Whether the two have a byte in common.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let (start, other_start) = (self.start.addr(), other.start.addr());
        start < other_start + other.readable && other_start < start + self.readable
    }

    /// Gives the byte at `offset` for the lanes of any block.
    #[inline(always)]
    pub(super) fn starts(&self, chunk: &Chunk, offset: usize) -> impl Fn(usize) -> *mut u8 + use<> {
        let (start, stride, shared) = (self.start.wrapping_add(offset), self.group_stride, chunk.shared);
        move |block| {
            // SAFETY: the table is in the worker's memory, and does not change while chunks run.
            let group = unsafe { (*shared).group_of_block[block % MAX_BLOCKS] };
            start.wrapping_add(usize::from(group) * stride)
        }
    }
}

impl Chunk {
    /// Makes plain memory of the private regions, for this chunk of scalar code alone.
    ///
    /// # Safety
    /// The regions must fit its private memory, and no chunk may be running.
    #[cfg(not(small))]
    pub(in crate::exec) unsafe fn open_private(&mut self) {
        // SAFETY: the table is in the worker's memory, and nothing else is using it.
        for region in unsafe { &mut *self.shared().regions.cast_mut() } {
            if let Placement::Private(offset) = region.placement {
                (region.start, region.readable, region.writable) =
                    (self.private.wrapping_add(offset), region.len, region.len);
            }
        }
    }

    #[inline(always)]
    fn regions(&self) -> &[Region] {
        // SAFETY: the table is in the worker's memory, and does not change while chunks run.
        unsafe { &*self.shared().regions }
    }

    /// The region with this number. Numbers are values, so they are not trusted.
    #[inline(always)]
    pub(super) fn region(&self, number: u64) -> Region {
        self.known_region(number).copied().unwrap_or(Region::NULL)
    }

    #[inline(always)]
    pub(super) fn known_region(&self, number: u64) -> Option<&Region> {
        self.regions().get(number as u32 as usize)
    }

    /// The region that an address is in or near. Where arguments overlap it is the one that allows the most. If none of
    /// them covers the others it is 0, and each access [follows](Self::follow) the address for itself.
    fn region_at(&self, address: u64) -> usize {
        let (regions, gap) = (self.regions(), address_gap(self.shared().address_mask));
        let is_around = |region: &&Region| {
            let margin = if let Placement::Host { is_part: true, .. } = region.placement { 0 } else { gap / 2 - 1 };
            address.wrapping_sub(region.address).wrapping_add(margin) <= region.len as u64 + 2 * margin
        };
        let covers = |one: &Region, other: &Region| {
            let start = within(other.address.wrapping_sub(one.address), other.len, one.len);
            start.is_some() && (one.writable > 0 || other.writable == 0)
        };
        let is_best =
            |one: &Region| is_around(&one) && regions.iter().filter(is_around).all(|other| covers(one, other));
        regions.iter().position(is_best).unwrap_or(0)
    }

    /// The region and offset of an access, which are as given unless it is through region 0, into an argument or
    /// just beside one; or reaches back from an argument into the shared allocation that it is the rest of.
    pub(super) fn follow(&self, number: u32, offset: u64, size: u8) -> (u32, u64) {
        let (mut found, mut best) = ((number, offset), 0);
        if cfg!(feature = "std") && (offset as i64) < 0 {
            let rest = self.region(number.into());
            let wholes = (0..).zip(self.regions()).filter(|(_, whole)| rest.is_rest_of(whole));
            if let Some((number, whole)) = wholes.max_by_key(|(_, whole)| whole.len) {
                return (number, offset.wrapping_add(rest.address - whole.address));
            }
        }
        if number == 0 && offset >= first_buffer_address(self.shared().address_mask) {
            for (number, region) in (0..).zip(self.regions()) {
                let offset = offset.wrapping_sub(region.address);
                let rank = match within(offset, size.into(), region.len) {
                    Some(_) => 2 + u8::from(region.writable > 0),
                    None => is_near(offset, region.len).into(),
                };
                if rank > best {
                    (found, best) = ((number, offset), rank);
                }
            }
        }
        found
    }

    /// Sets the result to `f` of one operand: in each active lane, or once if the result is uniform.
    unsafe fn map_lanes(&mut self, instr: &Instr, f: impl Fn(&Self, u64) -> u64) -> Option<()> {
        let (registers, &Unary { result, value }) = (self.registers, instr.of());
        self.each_lane(result.is_varying(), |chunk, lane| {
            // SAFETY: verified to be declared registers.
            unsafe { registers.set(result, lane, f(chunk, registers.get(value, lane))) };
            Some(())
        })
    }
}

/// The flat address of a region's first byte.
pub struct AddressOf;

impl Handler for AddressOf {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { chunk.map_lanes(instr, |chunk, number| chunk.region(number).address) }, next)
    }
}

/// The address space of a region, as a generic pointer can tell it.
pub struct SpaceOf;

impl Handler for SpaceOf {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let space = |chunk: &Chunk, number| match chunk.region(number).placement {
            Placement::Host { .. } => Space::Global as u64,
            Placement::Local(_) => Space::Local as u64,
            Placement::Private(_) => Space::Private as u64,
        };
        // SAFETY: passed on from the caller.
        proceed(unsafe { chunk.map_lanes(instr, space) }, next)
    }
}

/// The region that a flat address is in or near, or else 0.
pub struct RegionAt;

impl Handler for RegionAt {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        let outcome = unsafe { chunk.map_lanes(instr, |chunk, address| chunk.region_at(address) as u64) };
        if !crate::SMALL {
            chunk.fuel -= chunk.regions().len() as i64 * i64::from(chunk.active.count());
        }
        proceed(outcome, next)
    }
}
