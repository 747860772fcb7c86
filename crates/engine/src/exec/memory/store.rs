//! Stores to global and local memory. Only active lanes write, in the order of their lanes.

use core::marker::PhantomData;
use core::ptr;

use super::address::Addresses;
use super::raw::Stored;
use super::single::{Format, proceed};
use super::survey::{Pattern, RUN};
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::{BLOCK, WHOLE_BLOCK};
use crate::exec::registers::{Blocks, Feed, InMemory, Spare, end_block};
use crate::exec::tally::{self, Work};
use crate::ops::Word;

/// A store whose operands are all uniform.
pub struct StoreUniform<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for StoreUniform<T, X> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let registers = chunk.registers;
        // SAFETY: verified to be uniform registers; the bytes are written only once found within the region.
        unsafe {
            T::write(chunk.scalar::<X>(instr, T::SIZE, true)?, Word::from_u64(registers.uniform(instr.memory().value)));
        }
        Some(next)
    }

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { chunk.store_each(instr, Format::of::<T, X>()) }, next)
    }
}

/// A store to a uniform region, with a varying index.
pub struct Store<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for Store<T, X> {
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let (registers, value) = (chunk.registers, instr.memory().value);
        // SAFETY: the operands are verified to have these forms and widths, and `row` finds every live block writable.
        unsafe {
            let row = chunk.row::<X>(instr, T::SIZE, true).filter(|_| value.is_varying())?;
            store_row::<T, I>(chunk, row, registers.lanes_of(value)).then_some(next)
        }
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { store::<T, X, I>(chunk, instr) }, next)
    }
}

/// Writes `values` from `first` on, `step` bytes apart. All those places must be writable.
#[inline(always)]
unsafe fn write_all<T: Stored>(first: *mut u8, step: isize, values: &[T::Word]) {
    for (i, &value) in values.iter().enumerate() {
        // SAFETY: passed on from the caller.
        unsafe { T::write(first.offset(i as isize * step), value) };
    }
    end_block();
}

/// Stores the active lanes side by side from lane 0 at `row`, where every live block must be writable. It does nothing,
/// and says so, if many of them would go one at a time.
#[inline(always)]
unsafe fn store_row<T: Stored, I: Isa>(chunk: &Chunk, row: *mut u8, values: Feed<T::Word>) -> bool {
    let (active, ahead) = (&chunk.active, chunk.registers.lanes * T::SIZE);
    let missing = active.live().count_ones() * BLOCK as u32 - active.count();
    let has_masks = const { T::SIZE >= I::MASKS_FROM };
    if !has_masks && missing >= BLOCK as u32 {
        return false;
    }
    for stretch in active.stretches() {
        for block in stretch {
            let (first, bits) = (row.wrapping_add(block * BLOCK * T::SIZE), active.bits(block));
            // The next chunk very likely writes what follows, and a store that misses holds up all after it.
            I::prefetch(first.wrapping_add(ahead));
            // SAFETY: passed on from the caller.
            unsafe {
                // A test of each block would often go the wrong way, unless nearly all are whole.
                if missing < BLOCK as u32 && bits == WHOLE_BLOCK {
                    write_all::<T>(first, T::SIZE as isize, &values.block(block));
                } else {
                    I::write_where::<T>(first, bits, values.lanes(block));
                }
            }
        }
    }
    true
}

#[inline(always)]
unsafe fn store<T: Stored, X: Word, I: Isa>(chunk: &mut Chunk, instr: &Instr) -> Option<()> {
    let registers = chunk.registers;
    let mut spare = Spare::new();
    // SAFETY: the operands are verified to have these forms and widths. Every write is at an offset that `line`,
    // `tiles` or the window found to be inside the writable part of the region.
    unsafe {
        let region = chunk.region(registers.uniform(instr.memory().region));
        let pattern = Pattern(registers.uniform(instr.memory().survey));
        let addresses = Addresses::<X>::of(chunk, instr);
        let values = registers.feed::<T::Word>(instr.memory().value, &mut spare);
        let len = region.writable;
        if pattern.is_linear()
            && region.group_stride == 0
            && let Some(line) = addresses.line(&chunk.active, T::SIZE, len)
        {
            if line.step == T::SIZE as isize && store_row::<T, I>(chunk, line.place(region.start, 0), values) {
                return Some(());
            }
            // The order matters only between lanes that overlap.
            let (mut in_part, are_apart) = (0, line.step.unsigned_abs() >= T::SIZE);
            for block in chunk.active.blocks() {
                let first = line.place(region.start, block * BLOCK);
                I::prefetch(first.wrapping_offset(line.step.wrapping_mul(registers.lanes as isize)));
                if chunk.active.bits(block) != WHOLE_BLOCK || !are_apart {
                    in_part |= 1 << block;
                } else if line.step == T::SIZE as isize {
                    write_all::<T>(first, T::SIZE as isize, &values.block(block));
                } else {
                    tally::count(Work::LoneAccess, BLOCK);
                    for (i, value) in values.lanes(block).iter().enumerate() {
                        // Volatile, or the compiler loads a vector only to take it apart.
                        T::write(first.offset(i as isize * line.step), ptr::read_volatile(value));
                    }
                }
            }
            chunk.active.for_lanes_in(in_part, |lane| T::write(line.place(region.start, lane), values.lane(lane)));
            return Some(());
        }

        if let Some(step) = pattern.tiled().filter(|_| region.group_stride == 0 && chunk.active.has_whole_blocks())
            && let Some(tiles) = addresses.tiles(&chunk.active, step, T::SIZE, len)
        {
            if tiles.step() == T::SIZE as isize {
                tiles.look_ahead::<I>(chunk, instr, region.start);
                for block in chunk.active.blocks() {
                    for (index, run) in values.block(block).as_chunks::<RUN>().0.iter().enumerate() {
                        write_all::<T>(tiles.run(region.start, block, index), T::SIZE as isize, run);
                    }
                }
                return Some(());
            }
            if T::SIZE == 4
                && tiles.is_transposed(&chunk.active, T::SIZE)
                && let Some(fours) = chunk.active.fours()
            {
                for block in fours {
                    let at = |k: usize| &*ptr::from_ref(values.lanes(block + k)).cast();
                    I::write_quads(|lane| tiles.lane(region.start, block, lane), &[at(0), at(1), at(2), at(3)]);
                }
                return Some(());
            }
        }

        let Some(window) = addresses.window(T::SIZE, len) else {
            return chunk.store_each(instr, Format::of::<T, X>());
        };
        let (pattern, start_of) = (addresses.by_block(pattern, &chunk.active), region.starts(chunk, window.origin));
        let consecutive = if window.scale == T::SIZE { pattern.consecutive_blocks() } else { 0 };
        for block in chunk.active.blocks() {
            let start = start_of(block);
            if chunk.active.bits(block) == WHOLE_BLOCK {
                if consecutive >> block & 1 != 0
                    && let Some(runs) = window.runs(block, RUN - 1)
                {
                    for (element, run) in runs.into_iter().zip(values.block(block).as_chunks::<RUN>().0) {
                        write_all::<T>(start.add(element * T::SIZE), T::SIZE as isize, run);
                    }
                    continue;
                }
                if let Some(elements) = window.block(block, WHOLE_BLOCK) {
                    tally::count(Work::LoneAccess, BLOCK);
                    let mut spare = Spare::new();
                    let elements = InMemory::new(elements, &mut spare);
                    for (i, value) in values.lanes(block).iter().enumerate() {
                        T::write(
                            start.add(elements.get(i).to_u64() as usize * window.scale),
                            ptr::read_volatile(value),
                        );
                    }
                    continue;
                }
            }
            if const { T::SIZE >= I::MASKS_FROM }
                && consecutive >> block & 1 != 0
                && let Some(runs) = window.runs(block, RUN - 1)
            {
                for (run, element) in runs.into_iter().enumerate() {
                    let first = start.add(element * T::SIZE).wrapping_sub(run * RUN * T::SIZE);
                    let bits = chunk.active.bits(block) & WHOLE_BLOCK >> (BLOCK - RUN) << (run * RUN);
                    I::write_where::<T>(first, bits, values.lanes(block));
                }
                continue;
            }
            for lane in chunk.active.lanes_of(block) {
                match window.lane(lane, 0) {
                    Some(element) => T::write(start.add(element * window.scale), values.lane(lane)),
                    None => chunk.store_lane(instr, lane, Format::of::<T, X>())?,
                }
            }
        }
    }
    Some(())
}
