//! Private memory that could not be turned into registers.
//!
//! The lanes' memories are interleaved a word at a time, so that an access with a uniform index is a row copy.

use core::marker::PhantomData;

use super::address::{Address, within};
use super::raw::Stored;
use super::region::Placement;
use super::single::{Format, proceed};
use super::{INDEX, REGION, RESULT, VALUE};
use crate::exec::arithmetic::blend_block;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::BLOCK;
use crate::exec::registers::{Spare, block_of, write_block};
use crate::ops::Word;

const WORD: usize = 4;

/// The byte at `offset` in a lane's private memory.
#[inline(always)]
pub(super) fn byte(chunk: &Chunk, lane: usize, offset: usize) -> *mut u8 {
    Interleaved::of(chunk).byte(lane, offset)
}

#[derive(Clone, Copy)]
struct Interleaved {
    start: *mut u8,
    lanes: usize,
}

impl Interleaved {
    #[inline(always)]
    fn of(chunk: &Chunk) -> Self {
        Self { start: chunk.private, lanes: chunk.registers.lanes }
    }

    #[inline(always)]
    fn byte(self, lane: usize, offset: usize) -> *mut u8 {
        self.start.wrapping_add((offset / WORD * self.lanes + lane) * WORD + offset % WORD)
    }

    /// `offset` must come from [`Variable::check`].
    #[inline(always)]
    unsafe fn read<T: Stored>(self, lane: usize, offset: usize) -> T::Word {
        // SAFETY: a checked access is in bounds, and is either within one word or two whole words.
        unsafe {
            if T::SIZE <= WORD {
                return T::read(self.byte(lane, offset));
            }
            let (low, high) = (u32::read(self.byte(lane, offset)), u32::read(self.byte(lane, offset + WORD)));
            Word::from_u64(u64::from(high) << 32 | u64::from(low))
        }
    }

    /// `offset` must come from [`Variable::check`].
    #[inline(always)]
    unsafe fn write<T: Stored>(self, lane: usize, offset: usize, value: T::Word) {
        // SAFETY: as in `read`.
        unsafe {
            if T::SIZE <= WORD {
                return T::write(self.byte(lane, offset), value);
            }
            u32::write(self.byte(lane, offset), value.to_u64() as u32);
            u32::write(self.byte(lane, offset + WORD), (value.to_u64() >> 32) as u32);
        }
    }
}

/// The variable that an access instruction names.
#[derive(Clone, Copy)]
struct Variable<X> {
    address: Address<X>,
    start: usize,
    len: usize,
}

impl<X: Word> Variable<X> {
    /// `instr` must be an access instruction of the chunk's code, with a uniform region.
    #[inline(always)]
    unsafe fn of(chunk: &Chunk, instr: &Instr) -> Self {
        // SAFETY: passed on from the caller.
        let (region, address) =
            unsafe { (chunk.region(chunk.registers.uniform(instr.reg(REGION))), Address::of(chunk, instr)) };
        match region.placement {
            Placement::Private(start) => Self { address, start, len: region.len },
            Placement::Host { .. } | Placement::Local(_) => Self { address, start: 0, len: 0 },
        }
    }

    /// The offset in private memory, if the access is in bounds and aligned well enough to be done by words.
    #[inline(always)]
    fn check<T: Stored>(&self, index: X) -> Option<usize> {
        let offset = within(self.address.offset(index), T::SIZE, self.len)?;
        offset.is_multiple_of(T::SIZE.min(WORD)).then_some(self.start + offset)
    }
}

/// A load from a private variable. The index and the result may each be uniform or varying.
pub struct LoadPrivate<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for LoadPrivate<T, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, memory, format) = (chunk.registers, Interleaved::of(chunk), Format::of::<T, X>());
        let (result, index) = (instr.reg(RESULT), instr.reg(INDEX));
        // SAFETY: the registers are verified, with a varying result if the index is varying. Memory is read only at
        // checked offsets, for lanes of the chunk.
        unsafe {
            let variable = Variable::<X>::of(chunk, instr);
            if index.is_varying() {
                let (result, index) = (registers.varying::<T::Word>(result), registers.varying::<X>(index));
                let outcome = chunk.each_lane(true, |chunk, lane| {
                    let Some(offset) = variable.check::<T>(index.add(lane).read()) else {
                        return chunk.load_lane(instr, lane, format);
                    };
                    result.add(lane).write(memory.read::<T>(lane, offset));
                    Some(())
                });
                return proceed(outcome, next);
            }
            let Some(offset) = variable.check::<T>(X::from_u64(registers.uniform(index))) else {
                return proceed(chunk.load_each(instr, format), next);
            };
            if result.is_varying() {
                let result = registers.varying(result);
                for block in chunk.active.blocks() {
                    write_block(result, block, block_of(|i| memory.read::<T>(block * BLOCK + i, offset)));
                }
            } else {
                registers.set_uniform(result, memory.read::<T>(0, offset).to_u64());
            }
        }
        next
    }
}

/// A store to a private variable. The index and the value may each be uniform or varying.
pub struct StorePrivate<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for StorePrivate<T, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, memory, format) = (chunk.registers, Interleaved::of(chunk), Format::of::<T, X>());
        let mut spares = (Spare::new(), Spare::new());
        // SAFETY: the registers are verified. Memory is written only at checked offsets, for lanes of the chunk, and a
        // word-aligned offset is the start of a row.
        unsafe {
            let variable = Variable::<X>::of(chunk, instr);
            let indices = registers.source::<X>(instr.reg(INDEX), &mut spares.0);
            let values = registers.source::<T::Word>(instr.reg(VALUE), &mut spares.1);
            if T::SIZE >= WORD
                && !instr.reg(INDEX).is_varying()
                && let Some(offset) = variable.check::<T>(indices.lane(0))
            {
                for block in chunk.active.blocks() {
                    let values = values.block(block);
                    for word in 0..T::SIZE / WORD {
                        let words = block_of(|i| ((values[i].to_u64() >> (32 * word)) as u32).to_le());
                        let row = memory.byte(0, offset + word * WORD).cast();
                        blend_block::<u32>(row, block, chunk.active.bits(block).into(), words);
                    }
                }
                return next;
            }
            let outcome = chunk.each_lane(true, |chunk, lane| {
                let Some(offset) = variable.check::<T>(indices.lane(lane)) else {
                    return chunk.store_lane(instr, lane, format);
                };
                memory.write::<T>(lane, offset, values.lane(lane));
                Some(())
            });
            proceed(outcome, next)
        }
    }
}
