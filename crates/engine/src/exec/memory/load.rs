//! Loads from global, constant and local memory.
//!
//! A block copy also fills the inactive lanes of a live block, but only where their addresses are in bounds too. An
//! inactive lane never faults.

use core::marker::PhantomData;

use super::address::{Addresses, FAR, Line, Tiles};
use super::raw::Stored;
use super::single::{Format, proceed};
use super::survey::{Pattern, RUN};
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::{BLOCK, Mask, Ones};
use crate::exec::registers::{InMemory, Spare, block_of, write_block};
use crate::exec::tally::{self, Work};
use crate::ops::Word;

/// No more active lanes than this are loaded a lane at a time. With more, a loop over each block's would end unforeseeably.
const SPARSE: u32 = 4;

/// A load whose operands and result are all uniform.
pub struct LoadUniform<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for LoadUniform<T, X> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        // SAFETY: verified to be uniform registers; the bytes are read only once found within the region.
        unsafe {
            let value = T::read(chunk.scalar::<X>(instr, T::SIZE, false)?);
            chunk.registers.set_uniform(instr.memory().result, value.to_u64());
        }
        Some(next)
    }

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { chunk.load_each(instr, Format::of::<T, X>()) }, next)
    }
}

/// A load from a uniform region, with a varying index and result. If it has a loan, the result is read through that.
pub struct Load<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for Load<T, X> {
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let (registers, loan) = (chunk.registers, instr.memory().loan());
        // SAFETY: the operands are verified to have these forms and widths, and `row` finds every live block readable.
        unsafe {
            let row = chunk.row::<X>(instr, T::SIZE, false)?;
            let (lanes, result) = (row.cast::<T::Word>(), registers.varying::<T::Word>(instr.memory().result));
            if loan.is_borrowed() {
                if cfg!(target_endian = "little") && T::SIZE == size_of::<T::Word>() && lanes.is_aligned() {
                    registers.lend(loan, lanes);
                    return Some(next);
                }
                registers.lend(loan, result);
            }
            // A short row that leaps, as in a loop over a whole range's worth, would otherwise miss the cache every time.
            let (bytes, leap) = (registers.lanes * T::SIZE, chunk.movement(instr, row.addr()));
            if bytes <= FAR && leap.unsigned_abs() > FAR {
                (0..bytes).step_by(64).for_each(|byte| I::prefetch(row.wrapping_offset(leap).wrapping_add(byte)));
            }
            let line = Line { origin: 0, step: T::SIZE as isize };
            let is_done = chunk.active.by_fours(
                #[inline(always)]
                |block| load_block::<T>(row, line, result, block),
            );
            if !is_done {
                load_by::<T>(&chunk.active, row, line, result);
            }
        }
        Some(next)
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { load::<T, X, I>(chunk, instr) }, next)
    }
}

#[inline(always)]
unsafe fn load<T: Stored, X: Word, I: Isa>(chunk: &mut Chunk, instr: &Instr) -> Option<()> {
    let registers = chunk.registers;
    // SAFETY: the operands are verified to have these forms and widths. Every read is at an offset that `line`, `tiles`
    // or the window found to be inside the region. A lane's index is read before its result is written.
    unsafe {
        let region = chunk.region(registers.uniform(instr.memory().region));
        let pattern = Pattern(registers.uniform(instr.memory().survey));
        let addresses = Addresses::<X>::of(chunk, instr);
        let result = registers.varying::<T::Word>(instr.memory().result);
        let (len, loan) = (region.readable, instr.memory().loan());
        if loan.is_borrowed() {
            registers.lend(loan, result);
        }
        if pattern.is_linear()
            && region.group_stride == 0
            && let Some(line) = addresses.line(&chunk.active, T::SIZE, len)
        {
            load_line::<T>(&chunk.active, region.start, line, result);
            return Some(());
        }

        if let Some(step) = pattern.tiled().filter(|_| region.group_stride == 0)
            && let Some(tiles) = addresses.tiles(&chunk.active, step, T::SIZE, len)
        {
            tiles.look_ahead::<I>(chunk, instr, region.start);
            if T::SIZE == 4
                && tiles.is_transposed(&chunk.active, T::SIZE)
                && let Some(fours) = chunk.active.fours()
            {
                for block in fours {
                    let at = |k: usize| result.add((block + k) * BLOCK).cast();
                    I::read_quads(|lane| tiles.lane(region.start, block, lane), &[at(0), at(1), at(2), at(3)]);
                }
                return Some(());
            }
            match tiles.step() {
                0 => load_tiles::<T>(&chunk.active, region.start, tiles, 0, result),
                step if step == T::SIZE as isize => {
                    load_tiles::<T>(&chunk.active, region.start, tiles, T::SIZE as isize, result)
                }
                step => {
                    tally::count(Work::LoneAccess, chunk.active.count() as usize);
                    load_tiles::<T>(&chunk.active, region.start, tiles, step, result)
                }
            }
            return Some(());
        }

        let Some(window) = addresses.window(T::SIZE, len) else {
            return chunk.load_each(instr, Format::of::<T, X>());
        };
        let (pattern, start_of) = (addresses.by_block(pattern, &chunk.active), region.starts(chunk, window.origin));
        let mut left = chunk.active.live();
        if window.scale == T::SIZE {
            for block in Ones(left & pattern.consecutive_blocks()) {
                let Some(runs) = window.runs(block, RUN - 1) else { continue };
                let start = start_of(block);
                write_block(result, block, block_of(|i| T::read(start.add((runs[i / RUN] + i % RUN) * T::SIZE))));
                left ^= 1 << block;
            }
        }
        for block in Ones(left & pattern.equal_blocks()) {
            let Some(runs) = window.runs(block, 0) else { continue };
            let start = start_of(block);
            write_block(result, block, block_of(|i| T::read(start.add(runs[i / RUN] * window.scale))));
            left ^= 1 << block;
        }
        for block in Ones(left) {
            let (start, bits) = (start_of(block), chunk.active.bits(block));
            tally::count(Work::LoneAccess, bits.count_ones() as usize);
            if chunk.active.count() > SPARSE
                && let Some(elements) = window.block_of_only(block, bits)
            {
                let lanes = result.add(block * BLOCK);
                if window.scale == T::SIZE {
                    gather::<T, X>(lanes, start, &elements, T::SIZE);
                } else {
                    gather::<T, X>(lanes, start, &elements, window.scale);
                }
                continue;
            }
            for lane in chunk.active.lanes_of(block) {
                match window.lane(lane, 0) {
                    Some(element) => result.add(lane).write(T::read(start.add(element * window.scale))),
                    None => chunk.load_lane(instr, lane, Format::of::<T, X>())?,
                }
            }
        }
    }
    Some(())
}

/// Fills a block of lanes. Every element must be readable.
#[inline(always)]
unsafe fn gather<T: Stored, X: Word>(lanes: *mut T::Word, start: *const u8, elements: &[X; BLOCK], scale: usize) {
    let mut spare = Spare::new();
    let elements = InMemory::new(*elements, &mut spare);
    for lane in 0..BLOCK {
        // SAFETY: passed on from the caller. Volatile, or the compiler would put a vector together.
        unsafe { lanes.add(lane).write_volatile(T::read(start.add(elements.get(lane).to_u64() as usize * scale))) };
    }
}

/// Every lane of `line` in the live span must be readable, and `result` must be a varying register.
#[inline(always)]
unsafe fn load_line<T: Stored>(active: &Mask, start: *mut u8, line: Line, result: *mut T::Word) {
    // SAFETY: passed on from the caller.
    unsafe {
        if line.step == 0 {
            let values = [T::read(line.place(start, 0)); BLOCK];
            active.stretches().flatten().for_each(|block| write_block(result, block, values));
        } else if line.step == -(T::SIZE as isize) {
            load_by::<T>(active, start, Line { step: -(T::SIZE as isize), ..line }, result);
        } else {
            tally::count(Work::LoneAccess, active.count() as usize);
            load_by::<T>(active, start, line, result);
        }
    }
}

/// As [`load_line`], where `step` is that of the tiles, and best a constant.
#[inline(always)]
unsafe fn load_tiles<T: Stored>(active: &Mask, start: *mut u8, tiles: Tiles, step: isize, result: *mut T::Word) {
    for stretch in active.stretches() {
        for block in stretch {
            let lane = |i: usize| tiles.run(start, block, i / RUN).wrapping_offset((i % RUN) as isize * step);
            // SAFETY: passed on from the caller.
            unsafe { write_block(result, block, block_of(|i| T::read(lane(i)))) };
        }
    }
}

/// As [`load_line`]. A step that is a constant makes vector code of it.
#[inline(always)]
unsafe fn load_by<T: Stored>(active: &Mask, start: *mut u8, line: Line, result: *mut T::Word) {
    for stretch in active.stretches() {
        for block in stretch {
            // SAFETY: passed on from the caller.
            unsafe { load_block::<T>(start, line, result, block) };
        }
    }
}

/// The same for one live block.
#[inline(always)]
unsafe fn load_block<T: Stored>(start: *mut u8, line: Line, result: *mut T::Word, block: usize) {
    let first = line.place(start, block * BLOCK);
    // SAFETY: passed on from the caller.
    unsafe { write_block(result, block, block_of(|i| T::read(first.offset(i as isize * line.step)))) };
}
