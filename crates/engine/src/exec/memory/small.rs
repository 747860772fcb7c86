//! Loads and stores for microcontrollers: see [`exec::small`](crate::exec::small).
//!
//! If the lanes' places lie along a [`Line`], as with a linear index or a private array with a uniform one, only its ends
//! are checked. Otherwise a [`Window`] checks each lane with two comparisons, and no 64-bit arithmetic.
//! A chunk holds one work-group here, so local memory has a single copy.

use core::marker::PhantomData;
use core::ops::Range;
use core::ptr;

use super::address::{Address, within};
use super::private;
use super::raw::Stored;
use super::region::{Placement, Region};
use super::single::{Format, LoadEach, StoreEach, proceed};
use crate::bytecode::forms::Unary;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::small::{Cursor, STEP, for_lanes, steps};
use crate::ops::{Width, Word};

pub use super::single::StoreEach as StoreUniform;

pub type Load<T, X> = LoadFrom<T, X, false>;
pub type LoadPrivate<T, X> = LoadFrom<T, X, true>;
pub type Store<T, X> = StoreTo<T, X, false>;
pub type StorePrivate<T, X> = StoreTo<T, X, true>;

/// Whether an access is left to the slow path, as 64-bit indices and data are not worth their flash.
const fn is_rare<T: Stored, X: Word>() -> bool {
    T::SIZE == 8 || matches!(X::WIDTH, Some(Width::W64))
}

/// The region of an access instruction of the chunk's code, whose operand for it must be uniform.
///
/// It is `None` for an instruction that is half done, whose result may have replaced indices. The slow path goes on with that.
#[inline(always)]
unsafe fn region<'a>(chunk: &'a Chunk, instr: &Instr) -> Option<&'a Region> {
    // SAFETY: passed on from the caller.
    chunk.known_region(unsafe { chunk.registers.uniform(instr.memory().region) }).filter(|_| chunk.lanes_done == 0)
}

/// The low half of the offset of an access instruction of the chunk's code, at an index of 32 bits.
#[inline(always)]
unsafe fn low_offset(chunk: &Chunk, instr: &Instr, index: u32) -> usize {
    let (registers, memory) = (chunk.registers, instr.memory());
    // SAFETY: passed on from the caller.
    let (base, bias) = unsafe { (registers.uniform(memory.base) as u32, registers.uniform(memory.bias) as u32) };
    base.wrapping_add(index.wrapping_add(bias).wrapping_mul(memory.scale)) as usize
}

/// Whether that is the whole offset in the first and the last active lane, as it always is with 32-bit addresses.
#[inline(always)]
unsafe fn are_offsets_narrow(chunk: &Chunk, instr: &Instr) -> bool {
    #[cold]
    #[inline(never)]
    unsafe fn at_both_ends(chunk: &Chunk, instr: &Instr) -> bool {
        let (lanes, format) = (chunk.extent(), Format::of::<u32, u32>());
        // SAFETY: passed on from the caller.
        unsafe { (chunk.offset(instr, lanes.start, format) | chunk.offset(instr, lanes.end - 1, format)) >> 32 == 0 }
    }
    // SAFETY: passed on from the caller.
    chunk.shared().address_mask >> 32 == 0 || unsafe { at_both_ends(chunk, instr) }
}

/// The offset of such an instruction with a uniform index, if `size` bytes there lie within `len`.
#[inline(always)]
unsafe fn uniform_offset(chunk: &Chunk, instr: &Instr, size: usize, len: usize) -> Option<usize> {
    // SAFETY: passed on from the caller.
    let offset = unsafe { Address::of(chunk, instr).offset(chunk.registers.uniform(instr.memory().index) as u32) };
    within(offset, size, len)
}

/// Checks and places one lane. Its *element* is its index less `lowest`. If that is at most `last`, its offset is
/// `origin + element * scale` in 32 bits, which is in bounds if it is at most `limit`.
#[derive(Clone, Copy)]
struct Window {
    start: *mut u8,
    index: *const u32,
    lowest: u32,
    last: u32,
    origin: u32,
    scale: u32,
    limit: u32,
}

impl Window {
    /// For an access instruction of the chunk's code, with a uniform region and a varying index of 32 bits.
    #[inline(never)]
    unsafe fn of(chunk: &Chunk, instr: &Instr, size: u8, is_write: bool) -> Option<Self> {
        let (registers, memory) = (chunk.registers, instr.memory());
        // SAFETY: passed on from the caller.
        let &Region { start, readable, writable, .. } = unsafe { region(chunk, instr) }?;
        let limit = if is_write { writable } else { readable }.checked_sub(size.into())?;
        // SAFETY: passed on from the caller.
        let (index, base, bias) = unsafe {
            (registers.varying::<u32>(memory.index), registers.uniform(memory.base), registers.uniform(memory.bias))
        };
        let (scale, limit) = (memory.scale, limit.min(i32::MAX as usize) as u32);
        let (mut lowest, mut last) = (0, u32::MAX);
        if chunk.shared().address_mask >> 32 != 0 {
            // Offsets within 2^30 of one that is within 2^30 of zero are told apart by their low halves.
            // SAFETY: the index register has every lane of the chunk.
            let anchor = unsafe { index.add(chunk.extent().start).read() };
            let (biased, reach) = (anchor.wrapping_add(bias as u32), 1 << (scale | 1).leading_zeros() >> 2);
            if base.wrapping_add(u64::from(biased) * u64::from(scale)).wrapping_add(1 << 30) >> 31 != 0 {
                return None;
            }
            (lowest, last) = (anchor.wrapping_sub(biased.min(reach)), biased.min(reach) + (!biased).min(reach));
        }
        let origin = (base as u32).wrapping_add(lowest.wrapping_add(bias as u32).wrapping_mul(scale));
        Some(Self { start, index, lowest, last, origin, scale, limit })
    }

    /// `lane` must be the chunk's.
    #[inline(always)]
    unsafe fn offset(&self, lane: usize) -> Option<usize> {
        // SAFETY: the index register has every lane of the chunk.
        let element = unsafe { self.index.add(lane).read() }.wrapping_sub(self.lowest);
        let offset = self.origin.wrapping_add(element.wrapping_mul(self.scale));
        (element <= self.last && offset <= self.limit).then_some(offset as usize)
    }
}

/// Evenly spaced places that are all in bounds, for the lanes from the lowest active one to the highest.
#[derive(Clone, Copy)]
struct Line {
    start: *mut u8,
    step: isize,
}

impl Line {
    /// `instr` must be an access instruction of the chunk's code, with a uniform region and an index of 32 bits, and
    /// `lanes` the extent of the active ones.
    #[inline(always)]
    unsafe fn of<const PRIVATE: bool>(
        chunk: &Chunk,
        instr: &Instr,
        lanes: &Range<usize>,
        size: usize,
        is_write: bool,
    ) -> Option<Self> {
        let (registers, memory) = (chunk.registers, instr.memory());
        // SAFETY: passed on from the caller, and the index is read in the form that it has.
        unsafe {
            if !PRIVATE && !are_offsets_narrow(chunk, instr) {
                return None;
            }
            let region = region(chunk, instr)?;
            if PRIVATE {
                let (Placement::Private(start), false) = (region.placement, memory.index.is_varying()) else {
                    return None;
                };
                let offset = uniform_offset(chunk, instr, size, region.len)?;
                // The lanes' private memories are interleaved a word at a time.
                let start = private::byte(chunk, lanes.start, start + offset);
                return (offset & (size - 1) == 0).then_some(Self { start, step: 4 });
            }
            let limit = region.usable(is_write).checked_sub(size)?;
            let step = (registers.uniform(memory.survey) as u32).wrapping_mul(memory.scale) as i32 as isize;
            if step == 0 || step != step as i16 as isize {
                return None;
            }
            let first = low_offset(chunk, instr, *registers.varying::<u32>(memory.index).add(lanes.start));
            // A survey is a value like any other, so it is the ends that say that the line is in bounds.
            let last = first.wrapping_add_signed(step * (lanes.end - 1 - lanes.start) as isize);
            let is_line = first <= limit && last <= limit;
            is_line.then_some(Self { start: region.start.wrapping_add(first), step })
        }
    }
}

/// A load whose operands and result are all uniform.
pub struct LoadUniform<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for LoadUniform<T, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        /// Null if it is for the slow path to find out.
        #[inline(never)]
        unsafe fn place(chunk: &Chunk, instr: &Instr, size: usize) -> *mut u8 {
            // SAFETY: passed on from the caller.
            unsafe {
                let Some(region) = region(chunk, instr) else { return ptr::null_mut() };
                let Some(offset) = uniform_offset(chunk, instr, size, region.readable) else { return ptr::null_mut() };
                region.start.wrapping_add(offset)
            }
        }
        // SAFETY: verified to be uniform registers; the bytes are read only once found within the region.
        unsafe {
            let place = if const { size_of::<X>() == 4 } { place(chunk, instr, T::SIZE) } else { ptr::null_mut() };
            if place.is_null() {
                return LoadEach::<T, X>::run::<I>(chunk, instr, next);
            }
            chunk.registers.set_uniform(instr.memory().result, T::read(place).to_u64());
        }
        next
    }
}

/// The step by which a varying register goes across the [`steps`] of the active lanes, or 0 unless it is even and short.
pub struct Survey<X>(PhantomData<X>);

impl<X: Word> Handler for Survey<X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (&Unary { result, value }, span) = (instr.of(), steps(chunk));
        let mut step = 0;
        // SAFETY: verified to be a uniform register and a varying one of width `X`. The span's lanes are the chunk's,
        // and at least two.
        unsafe {
            if const { size_of::<X>() == 4 } {
                let index = chunk.registers.varying::<u32>(value);
                let (mut lane, last) = (index.add(span.start), index.add(span.end - 1));
                let first_step = (*lane.add(1)).wrapping_sub(*lane) as i16 as u32;
                while lane != last && *lane.add(1) == (*lane).wrapping_add(first_step) {
                    lane = lane.add(1);
                }
                step = if lane == last { first_step } else { 0 };
            }
            chunk.registers.set_uniform(result, step.into());
        }
        next
    }
}

/// A load from a uniform region, which is a private variable or else has a varying index and result.
pub struct LoadFrom<T, X, const PRIVATE: bool>(PhantomData<(T, X)>);

impl<T: Stored, X: Word, const PRIVATE: bool> Handler for LoadFrom<T, X, PRIVATE> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe {
            if const { is_rare::<T, X>() } {
                return LoadEach::<T, X>::run::<I>(chunk, instr, next);
            }
            load::<PRIVATE>(chunk, instr, const { Format::of::<T, X>() }, read_line::<T>)
        }
    }
}

/// Fills the words from `target` up to `end` from a line's places.
#[inline(never)]
unsafe fn read_line<T: Stored>(Line { mut start, step }: Line, mut target: *mut u32, end: *mut u32) {
    #[inline(always)]
    unsafe fn word<T: Stored>(start: *mut u8, distance: isize) -> u32 {
        // SAFETY: passed on from the caller.
        unsafe { T::read(start.offset(distance)) }.to_u64() as u32
    }
    // SAFETY: passed on from the caller.
    unsafe {
        while !(end.addr() - target.addr()).is_multiple_of(STEP * 4) {
            target.write(word::<T>(start, 0));
            (start, target) = (start.wrapping_offset(step), target.add(1));
        }
        if target == end {
            return;
        }
        // Unless they are hidden, the compiler adds the step for each lane.
        let [twice, thrice] = core::hint::black_box([2 * step, 3 * step]);
        loop {
            // With no load between them, stores can share an instruction.
            target.cast::<[u32; STEP]>().write([
                word::<T>(start, 0),
                word::<T>(start, step),
                word::<T>(start, twice),
                word::<T>(start, thrice),
            ]);
            (start, target) = (start.wrapping_offset(STEP as isize * step), target.add(STEP));
            if target == end {
                return;
            }
        }
    }
}

/// Runs a [`LoadFrom`] of the chunk's code, of up to 32 bits and with an index of 32.
#[inline(never)]
unsafe fn load<const PRIVATE: bool>(
    chunk: &mut Chunk,
    instr: &Instr,
    format: Format,
    read_line: unsafe fn(Line, *mut u32, *mut u32),
) -> *const Instr {
    let (lanes, result) = (chunk.extent(), instr.memory().result);
    // SAFETY: the operands are verified, and only checked places are read. A lane's index is read before its result
    // is written.
    let outcome = unsafe {
        match Line::of::<PRIVATE>(chunk, instr, &lanes, format.size.into(), false) {
            Some(line) if !PRIVATE || result.is_varying() => {
                let result = chunk.registers.varying::<u32>(result);
                read_line(line, result.add(lanes.start), result.add(lanes.end));
                Some(())
            }
            _ if PRIVATE => chunk.load_each(instr, format),
            _ => gather(chunk, instr, format),
        }
    };
    proceed(outcome, chunk.after(instr))
}

/// The same, with a varying index and result.
#[inline(never)]
unsafe fn gather(chunk: &mut Chunk, instr: &Instr, format: Format) -> Option<()> {
    // SAFETY: as in `load`.
    unsafe {
        let Some(window) = Window::of(chunk, instr, format.size, false) else { return chunk.load_each(instr, format) };
        let result = chunk.registers.varying::<u32>(instr.memory().result);
        for_lanes(
            &{ chunk.active },
            #[inline(always)]
            |lane| {
                let Some(offset) = window.offset(lane) else {
                    chunk.load_lane(instr, lane, format)?;
                    return chunk.pay_toll(lane + 1);
                };
                let place = window.start.add(offset);
                result.add(lane).write(match (format.size, format.signed) {
                    (4, _) => u32::read(place),
                    (1, false) => u8::read(place),
                    (1, true) => i8::read(place),
                    (_, false) => u16::read(place),
                    (_, true) => i16::read(place),
                });
                Some(())
            },
        )
    }
}

/// A store to a uniform region, which is a private variable or else has a varying index.
pub struct StoreTo<T, X, const PRIVATE: bool>(PhantomData<(T, X)>);

impl<T: Stored, X: Word, const PRIVATE: bool> Handler for StoreTo<T, X, PRIVATE> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe {
            if const { is_rare::<T, X>() } {
                return StoreEach::<T, X>::run::<I>(chunk, instr, next);
            }
            store::<PRIVATE>(chunk, instr, const { Format::of::<T, X>() }, write_line::<T>)
        }
    }
}

/// Writes `count` values, which must be some, to a line's places.
#[inline(never)]
unsafe fn write_line<T: Stored>(Line { mut start, step }: Line, mut values: Cursor, mut count: usize) {
    loop {
        // SAFETY: passed on from the caller.
        unsafe { T::write(start, Word::from_u64(values.take::<u32>().into())) };
        (start, count) = (start.wrapping_offset(step), count - 1);
        if count == 0 {
            return;
        }
    }
}

/// Runs a [`StoreTo`] of the chunk's code, of up to 32 bits and with an index of 32.
#[inline(never)]
unsafe fn store<const PRIVATE: bool>(
    chunk: &mut Chunk,
    instr: &Instr,
    format: Format,
    write_line: unsafe fn(Line, Cursor, usize),
) -> *const Instr {
    let lanes = chunk.extent();
    // SAFETY: the operands are verified, and only checked places are written.
    let outcome = unsafe {
        let values = Cursor::single(chunk, instr.memory().value, lanes.start, 4);
        match Line::of::<PRIVATE>(chunk, instr, &lanes, format.size.into(), true) {
            Some(line) if chunk.active.count() as usize == lanes.end - lanes.start => {
                write_line(line, values, lanes.end - lanes.start);
                Some(())
            }
            None if PRIVATE => chunk.store_each(instr, format),
            line => scatter(chunk, instr, format, line, values, lanes.start),
        }
    };
    proceed(outcome, chunk.after(instr))
}

/// The same for the active lanes alone. `values` and `line` start at the lane `first`. With no line the index must be varying.
#[inline(never)]
unsafe fn scatter(
    chunk: &mut Chunk,
    instr: &Instr,
    format: Format,
    line: Option<Line>,
    values: Cursor,
    first: usize,
) -> Option<()> {
    // SAFETY: as in `store`.
    unsafe {
        let window = if line.is_none() { Window::of(chunk, instr, format.size, true) } else { None };
        if line.is_none() && window.is_none() {
            return chunk.store_each(instr, format);
        }
        for_lanes(
            &{ chunk.active },
            #[inline(always)]
            |lane| {
                let place = if let Some(line) = line {
                    line.start.offset((lane - first) as isize * line.step)
                } else if let Some(window) = &window
                    && let Some(offset) = window.offset(lane)
                {
                    window.start.add(offset)
                } else {
                    chunk.store_lane(instr, lane, format)?;
                    return chunk.pay_toll(lane + 1);
                };
                match (format.size, values.at(lane - first)) {
                    (4, value) => u32::write(place, value),
                    (1, value) => u8::write(place, value),
                    (_, value) => u16::write(place, value),
                }
                Some(())
            },
        )
    }
}
