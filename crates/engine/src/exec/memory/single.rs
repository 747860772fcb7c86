//! Accesses one lane at a time: any region, any form of operand, and every fault.

use core::marker::PhantomData;
use core::ptr;

use super::address::{Address, within};
use super::private;
use super::raw::Stored;
use super::region::{Placement, Region};
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::BLOCK;
use crate::exec::trap::{Trap, TrappedAccess};
use crate::interface::FaultKind;
use crate::ops::{Width, Word};

/// Describes an access at run time, so that one copy of the slow path serves every type.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(super) struct Format {
    pub size: u8,
    pub signed: bool,
    wide_index: bool,
}

impl Format {
    pub const fn of<T: Stored, X: Word>() -> Self {
        Self { size: T::SIZE as u8, signed: T::SIGNED, wide_index: matches!(X::WIDTH, Some(Width::W64)) }
    }
}

/// Where one lane's access goes, once checked.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Consecutive bytes. The flag says whether another thread may be using them.
    Plain(*mut u8, #[cfg_attr(not(feature = "std"), allow(dead_code))] bool),
    /// A lane's private memory, at an offset.
    Private { lane: usize, offset: usize },
    /// At an offset of the region with this number, and let pass although it would fault. Its bytes outside the region
    /// read as zero, and it takes no writes.
    Stray { lane: u16, region: u32, offset: usize },
}

/// What an access does, which decides what is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Read,
    Write,
    Atomic,
}

impl Place {
    /// The place must have been located for at least `size` bytes in this chunk.
    pub unsafe fn read(self, chunk: &Chunk, size: u8) -> u64 {
        (0..size).rev().fold(0, |value, index| {
            // SAFETY: `locate` or `byte` checked these bytes.
            value << 8 | self.byte(chunk, index).map_or(0, |byte| unsafe { u8::read(byte) }.into())
        })
    }

    /// The place must have been located for writing at least `size` bytes in this chunk.
    pub unsafe fn write(self, chunk: &Chunk, size: u8, mut value: u64) {
        let size = if let Self::Stray { .. } = self { 0 } else { size };
        for byte in (0..size).filter_map(|index| self.byte(chunk, index)) {
            // SAFETY: `locate` checked these bytes.
            unsafe { u8::write(byte, value as u32) };
            value >>= 8;
        }
    }

    fn byte(self, chunk: &Chunk, index: u8) -> Option<*mut u8> {
        match self {
            Self::Plain(start, _) => Some(start.wrapping_add(index.into())),
            Self::Private { lane, offset } => Some(private::byte(chunk, lane, offset + usize::from(index))),
            Self::Stray { lane, region, offset } => {
                let (region, offset) = (chunk.region(region.into()), offset.wrapping_add(index.into()));
                (offset < region.len).then(|| chunk.place(&region, lane.into(), offset).byte(chunk, 0))?
            }
        }
    }
}

impl Chunk {
    /// One lane's offset in an access instruction of the chunk's code.
    pub(super) unsafe fn offset(&self, instr: &Instr, lane: usize, format: Format) -> u64 {
        // SAFETY: verified to be an access instruction with declared registers.
        unsafe {
            let index = self.registers.get(instr.memory().index, lane);
            if format.wide_index {
                Address::<u64>::of(self, instr).offset(index)
            } else {
                Address::<u32>::of(self, instr).offset(index as u32)
            }
        }
    }

    /// Checks one lane's part in an access instruction of the chunk's code. `None` means that the chunk has faulted.
    #[inline(never)]
    pub(super) unsafe fn locate(&mut self, instr: &Instr, lane: usize, format: Format, usage: Use) -> Option<Place> {
        // SAFETY: verified to be an access instruction with declared registers.
        let (number, offset) =
            unsafe { (self.registers.get(instr.memory().region, lane), self.offset(instr, lane, format)) };
        let (number, offset) = self.follow(number as u32, offset, format.size);
        let region = self.region(number.into());
        let kind = match (within(offset, format.size.into(), region.len), region.placement) {
            (None, _) if region.address == 0 => FaultKind::NullPointer,
            (None, _) => FaultKind::OutOfBounds,
            (Some(offset), _) if usage == Use::Atomic && offset & usize::from(format.size - 1) != 0 => {
                FaultKind::Misaligned
            }
            (Some(_), Placement::Host { writable: false, .. }) if usage != Use::Read => FaultKind::ReadOnly,
            (Some(offset), _) => return Some(self.place(&region, lane, offset)),
        };
        let offset = if self.shared().address_mask == u64::MAX { offset as i64 } else { (offset as i32).into() };
        // An offset that the host's integers cannot hold has no byte in range.
        let near = isize::try_from(offset).unwrap_or(isize::MIN) as usize;
        let stray = Place::Stray { lane: lane as u16, region: number, offset: near };
        #[cfg(feature = "check")]
        if self.shared().watch.is_some_and(|watch| watch.forgives) {
            return Some(stray);
        }
        let (size, write) = (format.size, usage != Use::Read);
        let access = Some(TrappedAccess { region: number, region_len: region.len, offset, size, write });
        let (pc, rule) = (self.pc_of(instr), self.shared().out_of_bounds);
        if kind == FaultKind::OutOfBounds && self.strays.admit(rule, usage, lane, offset, region.len) {
            self.shared_mut().ignored.get_or_insert(Trap { kind, pc, lane: lane as u16, access });
            return Some(stray);
        }
        self.trap(kind, pc, lane, access);
        None
    }

    /// Where a lane finds the byte at `offset` of a region.
    fn place(&self, region: &Region, lane: usize, offset: usize) -> Place {
        match region.placement {
            Placement::Private(start) => Place::Private { lane, offset: start + offset },
            Placement::Host { .. } | Placement::Local(_) => {
                Place::Plain(region.starts(self, offset)(lane / BLOCK), self.is_contended(region.placement))
            }
        }
    }

    /// Whether another thread may be using the same memory.
    #[inline(always)]
    pub(super) fn is_contended(&self, placement: Placement) -> bool {
        matches!(placement, Placement::Host { shared, .. } if shared || self.shared().concurrent)
    }

    /// Runs a load instruction of the chunk's code for one lane.
    #[inline(never)]
    pub(super) unsafe fn load_lane(&mut self, instr: &Instr, lane: usize, format: Format) -> Option<()> {
        // SAFETY: passed on from the caller; the place is read as it was located.
        unsafe {
            let mut value = self.locate(instr, lane, format, Use::Read)?.read(self, format.size);
            if format.signed {
                let spare = 32 - 8 * u32::from(format.size);
                value = (((value as i32) << spare >> spare) as u32).into();
            }
            self.registers.set(instr.memory().result, lane, value);
        }
        Some(())
    }

    /// Runs a store instruction of the chunk's code for one lane.
    #[inline(never)]
    pub(super) unsafe fn store_lane(&mut self, instr: &Instr, lane: usize, format: Format) -> Option<()> {
        // SAFETY: passed on from the caller; the place is written as it was located.
        unsafe {
            let value = self.registers.get(instr.memory().value, lane);
            self.locate(instr, lane, format, Use::Write)?.write(self, format.size, value);
        }
        Some(())
    }

    /// Runs a load instruction of the chunk's code lane by lane.
    #[inline(never)]
    pub(super) unsafe fn load_each(&mut self, instr: &Instr, format: Format) -> Option<()> {
        // SAFETY: passed on from the caller.
        self.each_lane(instr.memory().result.is_varying(), |chunk, lane| unsafe {
            chunk.load_lane(instr, lane, format)
        })
    }

    /// Runs a store instruction of the chunk's code lane by lane.
    #[inline(never)]
    pub(super) unsafe fn store_each(&mut self, instr: &Instr, format: Format) -> Option<()> {
        // SAFETY: passed on from the caller.
        self.each_lane(true, |chunk, lane| unsafe { chunk.store_lane(instr, lane, format) })
    }
}

/// `next`, unless the access faulted.
#[inline(always)]
pub(in crate::exec) fn proceed(outcome: Option<()>, next: *const Instr) -> *const Instr {
    if outcome.is_some() { next } else { ptr::null() }
}

/// A load whose region differs between lanes.
pub struct LoadEach<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for LoadEach<T, X> {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { chunk.load_each(instr, Format::of::<T, X>()) }, next)
    }
}

/// A store whose region differs between lanes.
pub struct StoreEach<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for StoreEach<T, X> {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { chunk.store_each(instr, Format::of::<T, X>()) }, next)
    }
}
