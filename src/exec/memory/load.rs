//! Loads from global, constant and local memory.
//!
//! A block copy also fills the inactive lanes of a live block, but only where their addresses are in bounds too. An
//! inactive lane never faults.

use core::marker::PhantomData;

use super::address::{Address, Addresses, Line, within};
use super::raw::Stored;
use super::single::{Format, proceed};
use super::survey::{Pattern, RUN};
use super::{INDEX, REGION, RESULT, SURVEY};
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::{BLOCK, Mask, WHOLE_BLOCK};
use crate::exec::registers::{block_of, write_block};
use crate::ops::Word;

/// A load whose operands and result are all uniform.
pub struct LoadScalar<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for LoadScalar<T, X> {
    const HAS_LOOPS: bool = false;

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let registers = chunk.registers;
        // SAFETY: verified to be uniform registers; the bytes are read only once found within the region.
        unsafe {
            let region = chunk.region(registers.uniform(instr.reg(REGION)));
            let offset = Address::<X>::of(chunk, instr).offset(X::from_u64(registers.uniform(instr.reg(INDEX))));
            let Some(offset) = within(offset, T::SIZE, region.readable) else {
                return proceed(chunk.load_each(instr, Format::of::<T, X>()), next);
            };
            registers.set_uniform(instr.reg(RESULT), T::read(region.start.add(offset)).to_u64());
        }
        next
    }
}

/// A load from a uniform region, with a varying index and result.
pub struct Load<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for Load<T, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { load::<T, X>(chunk, instr) }, next)
    }
}

#[inline(always)]
unsafe fn load<T: Stored, X: Word>(chunk: &mut Chunk, instr: &Instr) -> Option<()> {
    let registers = chunk.registers;
    // SAFETY: the operands are verified to have these forms and widths. Every read is at an offset that `line`,
    // `runs` or `within` found to be inside the region. A lane's index is read before its result is written.
    unsafe {
        let region = chunk.region(registers.uniform(instr.reg(REGION)));
        let pattern = Pattern(registers.uniform(instr.reg(SURVEY)));
        let addresses = Addresses::<X>::of(chunk, instr);
        let result = registers.varying::<T::Word>(instr.reg(RESULT));
        let len = region.readable;
        if pattern.is_linear()
            && region.group_stride == 0
            && let Some(line) = addresses.line(&chunk.active, T::SIZE, len)
        {
            load_line::<T>(&chunk.active, region.start, line, result);
            return Some(());
        }

        let consecutive = addresses.consecutive_blocks(pattern, &chunk.active, T::SIZE, len);
        let equal = pattern.equal_blocks();
        for block in chunk.active.blocks() {
            let start = region.start_for(chunk, block);
            if consecutive >> block & 1 != 0
                && let Some(runs) = addresses.runs(block, RUN * T::SIZE, len)
            {
                write_block(result, block, block_of(|i| T::read(start.add(runs[i / RUN] + i % RUN * T::SIZE))));
            } else if equal >> block & 1 != 0
                && let Some(runs) = addresses.runs(block, T::SIZE, len)
            {
                write_block(result, block, block_of(|i| T::read(start.add(runs[i / RUN]))));
            } else {
                let is_whole = chunk.active.bits(block) == WHOLE_BLOCK;
                let lanes = chunk.active.lanes_of(block);
                let mut gather = |lane: usize| match within(addresses.offset(lane), T::SIZE, len) {
                    Some(offset) => {
                        result.add(lane).write(T::read(start.add(offset)));
                        Some(())
                    }
                    None => chunk.load_lane(instr, lane, Format::of::<T, X>()),
                };
                if is_whole {
                    for lane in 0..BLOCK {
                        gather(block * BLOCK + lane)?;
                    }
                } else {
                    for lane in lanes {
                        gather(lane)?;
                    }
                }
            }
        }
    }
    Some(())
}

/// Every lane of `line` in the live span must be readable, and `result` must be a varying register.
#[inline(always)]
unsafe fn load_line<T: Stored>(active: &Mask, start: *mut u8, line: Line, result: *mut T::Word) {
    // SAFETY: passed on from the caller.
    unsafe {
        if line.step == T::SIZE as isize {
            let origin = line.place(start, 0);
            for block in active.blocks() {
                let first = origin.wrapping_add(block * BLOCK * T::SIZE);
                write_block(result, block, block_of(|i| T::read(first.add(i * T::SIZE))));
            }
        } else if line.step == 0 {
            let values = [T::read(line.place(start, 0)); BLOCK];
            for block in active.blocks() {
                write_block(result, block, values);
            }
        } else {
            for block in active.blocks() {
                let first = line.place(start, block * BLOCK);
                write_block(result, block, block_of(|i| T::read(first.offset(i as isize * line.step))));
            }
        }
    }
}
