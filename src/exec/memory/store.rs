//! Stores to global and local memory. Only active lanes write, in the order of their lanes.

use core::marker::PhantomData;

use super::address::{Address, Addresses, within};
use super::raw::Stored;
use super::single::{Format, proceed};
use super::survey::{Pattern, RUN};
use super::{INDEX, REGION, SURVEY, VALUE};
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::{BLOCK, WHOLE_BLOCK};
use crate::exec::registers::Spare;
use crate::ops::Word;

/// A store whose operands are all uniform.
pub struct StoreScalar<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for StoreScalar<T, X> {
    const HAS_LOOPS: bool = false;

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let registers = chunk.registers;
        // SAFETY: verified to be uniform registers; the bytes are written only once found within the region.
        unsafe {
            let region = chunk.region(registers.uniform(instr.reg(REGION)));
            let offset = Address::<X>::of(chunk, instr).offset(X::from_u64(registers.uniform(instr.reg(INDEX))));
            let Some(offset) = within(offset, T::SIZE, region.writable) else {
                return proceed(chunk.store_each(instr, Format::of::<T, X>()), next);
            };
            T::write(region.start.add(offset), Word::from_u64(registers.uniform(instr.reg(VALUE))));
        }
        next
    }
}

/// A store to a uniform region, with a varying index.
pub struct Store<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for Store<T, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { store::<T, X>(chunk, instr) }, next)
    }
}

/// Writes `values` from `first` on, `step` bytes apart. All those places must be writable.
#[inline(always)]
unsafe fn write_all<T: Stored>(first: *mut u8, step: isize, values: &[T::Word]) {
    for (i, &value) in values.iter().enumerate() {
        // SAFETY: passed on from the caller.
        unsafe { T::write(first.offset(i as isize * step), value) };
    }
}

#[inline(always)]
unsafe fn store<T: Stored, X: Word>(chunk: &mut Chunk, instr: &Instr) -> Option<()> {
    let registers = chunk.registers;
    let mut spare = Spare::new();
    // SAFETY: the operands are verified to have these forms and widths. Every write is at an offset that `line`,
    // `runs` or `within` found to be inside the writable part of the region.
    unsafe {
        let region = chunk.region(registers.uniform(instr.reg(REGION)));
        let pattern = Pattern(registers.uniform(instr.reg(SURVEY)));
        let addresses = Addresses::<X>::of(chunk, instr);
        let values = registers.source::<T::Word>(instr.reg(VALUE), &mut spare);
        let len = region.writable;
        if pattern.is_linear()
            && region.group_stride == 0
            && let Some(line) = addresses.line(&chunk.active, T::SIZE, len)
        {
            for block in chunk.active.blocks() {
                let first = line.place(region.start, block * BLOCK);
                if chunk.active.bits(block) != WHOLE_BLOCK {
                    for lane in chunk.active.lanes_of(block) {
                        T::write(line.place(region.start, lane), values.lane(lane));
                    }
                } else if line.step == T::SIZE as isize {
                    write_all::<T>(first, T::SIZE as isize, &values.block(block));
                } else {
                    write_all::<T>(first, line.step, &values.block(block));
                }
            }
            return Some(());
        }

        let consecutive = addresses.consecutive_blocks(pattern, &chunk.active, T::SIZE, len);
        for block in chunk.active.blocks() {
            let start = region.start_for(chunk, block);
            if consecutive >> block & 1 != 0
                && chunk.active.bits(block) == WHOLE_BLOCK
                && let Some(runs) = addresses.runs(block, RUN * T::SIZE, len)
            {
                let values = values.block(block);
                for (offset, run) in runs.into_iter().zip(values.as_chunks::<RUN>().0) {
                    write_all::<T>(start.add(offset), T::SIZE as isize, run);
                }
                continue;
            }
            for lane in chunk.active.lanes_of(block) {
                match within(addresses.offset(lane), T::SIZE, len) {
                    Some(offset) => T::write(start.add(offset), values.lane(lane)),
                    None => chunk.store_lane(instr, lane, Format::of::<T, X>())?,
                }
            }
        }
    }
    Some(())
}
