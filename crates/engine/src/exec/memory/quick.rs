//! Where bytes lie that are side by side, in the fewest steps: one element, a row of them, or any stretch.

use super::address::{Address, Addresses, within};
use super::survey::Pattern;
use crate::bytecode::forms::Compute;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::ops::Word;

impl Chunk {
    /// Where an access of this code to a uniform region points with its uniform index of width `X`, if `size` bytes there are
    /// in bounds.
    #[inline(always)]
    pub(super) unsafe fn scalar<X: Word>(&self, instr: &Instr, size: usize, writes: bool) -> Option<*mut u8> {
        // SAFETY: passed on from the caller.
        unsafe {
            let region = self.known_region(self.registers.uniform(instr.memory().region))?;
            let offset =
                Address::<X>::of(self, instr).offset(X::from_u64(self.registers.uniform(instr.memory().index)));
            Some(region.start.add(within(offset, size, region.usable(writes))?))
        }
    }

    /// How far an access of this code has moved since it last said where it starts. It is only a guide to prefetching.
    #[inline(always)]
    pub(super) fn movement(&mut self, instr: &Instr, origin: usize) -> isize {
        let (slot, origins) = (core::ptr::from_ref(instr).addr() / 8, &mut self.shared_mut().last_origins);
        origin.wrapping_sub(core::mem::replace(&mut origins[slot % origins.len()], origin)) as isize
    }

    /// Where lane 0 is for such an access with a varying index, if its elements of `size` are neighbours and the live span is
    /// in bounds.
    #[inline(always)]
    pub(super) unsafe fn row<X: Word>(&self, instr: &Instr, size: usize, writes: bool) -> Option<*mut u8> {
        // SAFETY: passed on from the caller.
        unsafe {
            let region = self.known_region(self.registers.uniform(instr.memory().region))?;
            if !Pattern(self.registers.uniform(instr.memory().survey)).is_linear() || region.group_stride != 0 {
                return None;
            }
            let len = region.usable(writes);
            Some(region.start.wrapping_add(Addresses::<X>::of(self, instr).row(&self.active, size, len)?))
        }
    }
}

/// Where the host has some bytes of a region, or 0 unless they can be read, or with `WRITES` written. It touches none.
pub struct Locate<const WRITES: bool>;

impl<const WRITES: bool> Handler for Locate<WRITES> {
    const HAS_LOOPS: bool = false;
    const GOES_ON: bool = true;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, Compute { result, sources, .. }) = (chunk.registers, instr.of());
        // SAFETY: verified to be uniform registers.
        let [region, offset, bytes] = sources.map(|source| unsafe { registers.uniform(source) });
        let region = chunk.region(region);
        let len = region.usable(WRITES);
        let offset = usize::try_from(bytes).ok().and_then(|bytes| within(offset, bytes, len));
        // SAFETY: likewise.
        unsafe { registers.set_uniform(*result, offset.map_or(0, |offset| (region.start.addr() + offset) as u64)) };
        next
    }
}
