//! Private memory that could not be turned into registers.
//!
//! The lanes' memories are interleaved a word at a time, so that an access with a uniform index copies a register.

use core::marker::PhantomData;
use core::ptr;

use super::address::{Address, Addresses, Window, within};
use super::raw::Stored;
use super::region::Placement;
use super::single::{Format, proceed};
use crate::exec::arithmetic::blend_block;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::{BLOCK, BlockBits};
use crate::exec::registers::{Blocks, InMemory, Spare, block_of, write_block};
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
        #[cfg(not(small))]
        let lanes = chunk.shared().interleaving;
        #[cfg(small)]
        let lanes = chunk.registers.lanes;
        Self { start: chunk.private, lanes }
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
            unsafe { (chunk.region(chunk.registers.uniform(instr.memory().region)), Address::of(chunk, instr)) };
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

    /// The same for an instruction of the chunk's code, if it `is_scalar`. Then its index must be uniform.
    #[inline(always)]
    unsafe fn scalar<T: Stored>(chunk: &Chunk, instr: &Instr, is_scalar: bool) -> Option<usize> {
        is_scalar.then_some(())?;
        // SAFETY: passed on from the caller.
        unsafe { Self::of(chunk, instr).check::<T>(X::from_u64(chunk.registers.uniform(instr.memory().index))) }
    }

    /// For an instruction of the chunk's code with a varying index, if each of its elements lies within one word.
    #[inline(always)]
    unsafe fn words<T: Stored>(&self, chunk: &Chunk, instr: &Instr) -> Option<Words<X>> {
        let lanes = Interleaved::of(chunk).lanes;
        if const { T::SIZE > WORD } || u32::try_from((self.start + self.len + WORD) as u64 * lanes as u64).is_err() {
            return None;
        }
        // SAFETY: passed on from the caller.
        let window = unsafe { Addresses::<X>::of(chunk, instr) }.aligned_window(T::SIZE, self.len)?;
        Some(Words { window, origin: (self.start + window.origin) as u32, lanes: lanes as u32 })
    }
}

/// Checks and places a block of accesses with vector code.
#[derive(Clone, Copy)]
struct Words<X> {
    window: Window<X>,
    origin: u32,
    lanes: u32,
}

impl<X: Word> Words<X> {
    /// Where in the chunk's private memory each lane of one of its blocks points, if those in `bits` are in bounds.
    #[inline(always)]
    unsafe fn block(&self, block: usize, bits: BlockBits) -> Option<[u32; BLOCK]> {
        // SAFETY: passed on from the caller.
        let (elements, word) = (unsafe { self.window.block(block, bits) }?, WORD as u32);
        Some(block_of(
            #[inline(always)]
            |i| {
                let offset = self.origin + elements[i].to_u64() as u32 * self.window.scale as u32;
                (offset / word * self.lanes + (block * BLOCK + i) as u32) * word + offset % word
            },
        ))
    }
}

/// A load from a private variable. The index and the result may each be uniform or varying. If it has a loan,
/// the result is read through that.
pub struct LoadPrivate<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for LoadPrivate<T, X> {
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let (registers, result) = (chunk.registers, instr.memory().result);
        // SAFETY: verified to have a uniform index if the result is uniform. The offset is checked.
        unsafe {
            let offset = Variable::<X>::scalar::<T>(chunk, instr, !result.is_varying())?;
            registers.set_uniform(result, Interleaved::of(chunk).read::<T>(0, offset).to_u64());
        }
        Some(next)
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, memory, format) = (chunk.registers, Interleaved::of(chunk), Format::of::<T, X>());
        let (result, index) = (instr.memory().result, instr.memory().index);
        // SAFETY: the registers are verified, with a varying result if the index is varying. Memory is read only at
        // checked offsets, for lanes of the chunk.
        unsafe {
            let variable = Variable::<X>::of(chunk, instr);
            let loan = instr.memory().loan();
            if loan.is_borrowed() {
                registers.lend(loan, registers.varying::<T::Word>(result));
            }
            if index.is_varying() {
                let (result, index) = (registers.varying::<T::Word>(result), registers.varying::<X>(index));
                let words = variable.words::<T>(chunk, instr);
                for block in chunk.active.blocks() {
                    if let Some(places) = words.and_then(|words| words.block(block, chunk.active.bits(block))) {
                        let mut spare = Spare::new();
                        let places = InMemory::new(places, &mut spare);
                        for i in 0..BLOCK {
                            let value = T::read(memory.start.add(places.get(i) as usize));
                            result.add(block * BLOCK + i).write_volatile(value);
                        }
                        continue;
                    }
                    for lane in chunk.active.lanes_of(block) {
                        match variable.check::<T>(index.add(lane).read()) {
                            Some(offset) => result.add(lane).write(memory.read::<T>(lane, offset)),
                            None if chunk.load_lane(instr, lane, format).is_none() => return ptr::null(),
                            None => {}
                        }
                    }
                }
                return next;
            }
            let Some(offset) = variable.check::<T>(X::from_u64(registers.uniform(index))) else {
                return proceed(chunk.load_each(instr, format), next);
            };
            if cfg!(target_endian = "little") && T::SIZE == WORD && loan.is_borrowed() {
                registers.lend(loan, memory.byte(0, offset).cast::<T::Word>());
            } else if result.is_varying() {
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
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let (index, value) = (instr.memory().index, instr.memory().value);
        let is_scalar = !index.is_varying() && !value.is_varying() && chunk.active.is_first_lane();
        // SAFETY: the registers are verified, and found to be uniform. The offset is checked.
        unsafe {
            let offset = Variable::<X>::scalar::<T>(chunk, instr, is_scalar)?;
            Interleaved::of(chunk).write::<T>(0, offset, Word::from_u64(chunk.registers.uniform(value)));
        }
        Some(next)
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, memory, format) = (chunk.registers, Interleaved::of(chunk), Format::of::<T, X>());
        let mut spares = (Spare::new(), Spare::new());
        // SAFETY: the registers are verified. Memory is written only at checked offsets, for lanes of the chunk, and a
        // word-aligned offset has that word of every lane after it.
        unsafe {
            let variable = Variable::<X>::of(chunk, instr);
            let indices = registers.feed::<X>(instr.memory().index, &mut spares.0);
            let values = registers.feed::<T::Word>(instr.memory().value, &mut spares.1);
            if T::SIZE >= WORD
                && !instr.memory().index.is_varying()
                && let Some(offset) = variable.check::<T>(indices.lane(0))
            {
                for block in chunk.active.blocks() {
                    let values = values.block(block);
                    for word in 0..T::SIZE / WORD {
                        let words = block_of(|i| ((values[i].to_u64() >> (32 * word)) as u32).to_le());
                        let words_at = memory.byte(0, offset + word * WORD).cast();
                        blend_block::<u32>(words_at, block, chunk.active.bits(block).into(), words);
                    }
                }
                return next;
            }
            let words = if instr.memory().index.is_varying() { variable.words::<T>(chunk, instr) } else { None };
            for block in chunk.active.blocks() {
                if let Some(places) = words.and_then(|words| words.block(block, chunk.active.bits(block))) {
                    for lane in chunk.active.lanes_of(block) {
                        T::write(memory.start.add(places[lane % BLOCK] as usize), values.lane(lane));
                    }
                    continue;
                }
                for lane in chunk.active.lanes_of(block) {
                    match variable.check::<T>(indices.lane(lane)) {
                        Some(offset) => memory.write::<T>(lane, offset, values.lane(lane)),
                        None if chunk.store_lane(instr, lane, format).is_none() => return ptr::null(),
                        None => {}
                    }
                }
            }
        }
        next
    }
}
