//! From an access instruction's operands to offsets, and the bounds checks that cover many lanes at once.

use core::marker::PhantomData;

use super::survey::{Pattern, RUN};
use super::{BASE, BIAS, INDEX, SCALE};
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::mask::{BLOCK, Mask};
use crate::ops::{Width, Word};

/// The uniform parts of an address whose index has the width of `X`.
#[derive(Clone, Copy)]
pub(super) struct Address<X> {
    base: u64,
    bias: u64,
    pub scale: u32,
    mask: u64,
    index: PhantomData<X>,
}

/// `offset`, if `size` bytes there lie within `len`.
#[inline(always)]
pub(super) fn within(offset: u64, size: usize, len: usize) -> Option<usize> {
    (offset < (len as u64 + 1).saturating_sub(size as u64)).then_some(offset as usize)
}

impl<X: Word> Address<X> {
    const IS_NARROW: bool = matches!(X::WIDTH, Some(Width::W32));

    /// `instr` must be an access instruction of the chunk's code.
    #[inline(always)]
    pub unsafe fn of(chunk: &Chunk, instr: &Instr) -> Self {
        let registers = chunk.registers;
        // SAFETY: verified to be uniform registers.
        let (base, bias) = unsafe { (registers.uniform(instr.reg(BASE)), registers.uniform(instr.reg(BIAS))) };
        Self { base, bias, scale: instr.operands[SCALE], mask: chunk.shared().address_mask, index: PhantomData }
    }

    #[inline(always)]
    fn biased(&self, index: X) -> u64 {
        X::from_u64(self.bias.wrapping_add(index.to_u64())).to_u64()
    }

    #[inline(always)]
    fn scaled(&self, biased: u64) -> u64 {
        self.base.wrapping_add(biased.wrapping_mul(self.scale.into())) & self.mask
    }

    #[inline(always)]
    pub fn offset(&self, index: X) -> u64 {
        self.scaled(self.biased(index))
    }
}

/// An address with a varying index.
#[derive(Clone, Copy)]
pub(super) struct Addresses<X> {
    pub address: Address<X>,
    index: *const X,
}

/// The offset of lane `l` is `origin + l * step`, which wraps only for lanes outside the live span.
#[derive(Clone, Copy)]
pub(super) struct Line {
    origin: usize,
    pub step: isize,
}

impl Line {
    #[inline(always)]
    pub fn place(self, start: *mut u8, lane: usize) -> *mut u8 {
        start.wrapping_add(self.origin.wrapping_add_signed(self.step.wrapping_mul(lane as isize)))
    }
}

impl<X: Word> Addresses<X> {
    /// `instr` must be an access instruction of the chunk's code, with a varying index of width `X`.
    #[inline(always)]
    pub unsafe fn of(chunk: &Chunk, instr: &Instr) -> Self {
        // SAFETY: passed on from the caller.
        unsafe { Self { address: Address::of(chunk, instr), index: chunk.registers.varying(instr.reg(INDEX)) } }
    }

    /// `lane` must be one of the chunk's.
    #[inline(always)]
    pub unsafe fn offset(&self, lane: usize) -> u64 {
        // SAFETY: the index register has every lane of the chunk.
        self.address.offset(unsafe { self.index.add(lane).read() })
    }

    /// The step between the indices of the first two lanes of the span of `active`, and the first index.
    #[inline(always)]
    unsafe fn first_step(&self, active: &Mask) -> (i64, X) {
        // SAFETY: a live block has at least two lanes.
        let [first, second] = unsafe { self.index.add(active.span().start).cast::<[X; 2]>().read() };
        let step = second.to_u64().wrapping_sub(first.to_u64());
        (if Address::<X>::IS_NARROW { (step as i32).into() } else { step as i64 }, first)
    }

    /// For a linear index: where the lanes are, if `size` bytes in each lane of the live span lie within `len`.
    /// Only the first two indices are read, so what this checks is what will be accessed, whatever the others are.
    #[inline(always)]
    pub unsafe fn line(&self, active: &Mask, size: usize, len: usize) -> Option<Line> {
        let span = active.span();
        let steps = span.len() as i64 - 1;
        // SAFETY: `active` is the chunk's mask, as the caller requires.
        let (index_step, first) = unsafe { self.first_step(active) };
        let index_step = i64::from(i32::try_from(index_step).ok()?);
        let step = i32::try_from(index_step * i64::from(self.address.scale)).ok()?;
        let biased = self.address.biased(first);
        if Address::<X>::IS_NARROW && u32::try_from(biased as i64 + index_step * steps).is_err() {
            return None;
        }
        let offset = self.address.scaled(biased);
        let start = within(offset, size, len)?;
        within(offset.wrapping_add_signed(i64::from(step) * steps), size, len)?;
        let step = step as isize;
        Some(Line { origin: start.wrapping_add_signed(step.wrapping_mul(span.start as isize).wrapping_neg()), step })
    }

    /// The blocks whose runs each address consecutive elements of `size` bytes, one bit a block.
    #[inline(always)]
    pub unsafe fn consecutive_blocks(&self, pattern: Pattern, active: &Mask, size: usize, len: usize) -> u32 {
        // A run that wraps passes the largest index. If that is out of bounds, the run's own check refuses it.
        let may_wrap = Address::<X>::IS_NARROW
            && self.address.mask == u64::MAX
            && within(self.address.scaled(u32::MAX.into()), size, len).is_some();
        if self.address.scale as usize != size || may_wrap {
            0
        } else if pattern.is_linear() {
            // SAFETY: `active` is the chunk's mask, as the caller requires.
            if unsafe { self.first_step(active) }.0 == 1 { u32::MAX } else { 0 }
        } else {
            pattern.consecutive_blocks()
        }
    }

    /// The offset of each run of `block`, if `size` bytes at every one lie within `len`.
    #[inline(always)]
    pub unsafe fn runs(&self, block: usize, size: usize, len: usize) -> Option<[usize; BLOCK / RUN]> {
        let mut starts = [0; BLOCK / RUN];
        for (run, start) in starts.iter_mut().enumerate() {
            // SAFETY: the caller's block is one of the chunk's.
            *start = within(unsafe { self.offset(block * BLOCK + run * RUN) }, size, len)?;
        }
        Some(starts)
    }
}
