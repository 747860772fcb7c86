//! Loads and stores for microcontrollers: see [`exec::small`](crate::exec::small).
//!
//! An instruction first finds the [`Window`] of indices that are in bounds, so that each lane takes one comparison and
//! no 64-bit arithmetic. A chunk holds one work-group here, so local memory has a single copy.

use core::marker::PhantomData;
use core::ptr;

use super::address::{Addresses, Window, within};
use super::raw::Stored;
use super::single::{Format, LoadEach, StoreEach, proceed};
use crate::bytecode::forms::Unary;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::registers::Spare;
use crate::exec::small::{STEP, for_lanes, unrolled};
use crate::ops::{Width, Word};

pub use super::single::{LoadEach as LoadPrivate, StoreEach as StorePrivate, StoreEach as StoreUniform};

/// Whether an access is left to the slow path, as 64-bit indices and data are not worth their flash.
const fn is_rare<T: Stored, X: Word>() -> bool {
    T::SIZE == 8 || matches!(X::WIDTH, Some(Width::W64))
}

/// The indices at which `size` bytes are in bounds, and where the first of them leads. `instr` must be an access
/// instruction of the chunk's code, with a uniform region and a varying index of 32 bits.
#[inline(never)]
unsafe fn window(chunk: &Chunk, instr: &Instr, size: usize, is_write: bool) -> Option<(Window<u32>, *mut u8)> {
    // SAFETY: passed on from the caller.
    let (region, addresses) =
        unsafe { (chunk.region(chunk.registers.uniform(instr.memory().region)), Addresses::of(chunk, instr)) };
    let window = addresses.window(size, if is_write { region.writable } else { region.readable })?;
    Some((window, region.start.wrapping_add(window.origin)))
}

/// Where a uniform load goes, or null if that is for the slow path to find out. `instr` must be an access instruction
/// of the chunk's code whose operands are all uniform.
#[inline(never)]
unsafe fn scalar_place(chunk: &Chunk, instr: &Instr, format: Format) -> *mut u8 {
    // SAFETY: passed on from the caller.
    let (region, offset) =
        unsafe { (chunk.region(chunk.registers.uniform(instr.memory().region)), chunk.offset(instr, 0, format)) };
    within(offset, format.size.into(), region.readable)
        .map_or(ptr::null_mut(), |offset| region.start.wrapping_add(offset))
}

/// A load whose operands and result are all uniform.
pub struct LoadUniform<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for LoadUniform<T, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: verified to be uniform registers; the bytes are read only once found within the region.
        unsafe {
            let place = scalar_place(chunk, instr, const { Format::of::<T, X>() });
            if place.is_null() {
                return LoadEach::<T, X>::run::<I>(chunk, instr, next);
            }
            chunk.registers.set_uniform(instr.memory().result, T::read(place).to_u64());
        }
        next
    }
}

/// Whether a varying register counts up by one across the span of the active lanes.
pub struct Survey<X>(PhantomData<X>);

impl<X: Word> Handler for Survey<X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let span = chunk.active.span();
        // SAFETY: verified to be a uniform register and a varying one of width `X`; the span's lanes are the chunk's.
        unsafe {
            let index = chunk.registers.varying::<X>(instr.of::<Unary>().value);
            let (mut lane, last) = (index.add(span.start), index.add(span.end - 1));
            while lane != last && lane.add(1).read() == X::from_u64(lane.read().to_u64().wrapping_add(1)) {
                lane = lane.add(1);
            }
            chunk.registers.set_uniform(instr.of::<Unary>().result, (lane == last).into());
        }
        next
    }
}

/// A load from a uniform region, with a varying index and result.
pub struct Load<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for Load<T, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        if const { is_rare::<T, X>() } {
            // SAFETY: passed on from the caller.
            return unsafe { LoadEach::<T, X>::run::<I>(chunk, instr, next) };
        }
        let (registers, span) = (chunk.registers, chunk.active.span());
        // SAFETY: the operands are verified to have these forms and widths, and every read is within the window. A
        // lane's index is read before its result is written.
        unsafe {
            let Some((window, start)) = window(chunk, instr, T::SIZE, false) else {
                return LoadEach::<T, X>::run::<I>(chunk, instr, next);
            };
            let result = registers.varying::<T::Word>(instr.memory().result);
            if registers.uniform(instr.memory().survey) as u32 != 0
                && window.scale == T::SIZE
                && let Some(first) = window.lane(span.start, span.end - span.start - 1)
            {
                let mut source = start.add(first * T::SIZE);
                let (mut target, end) = (result.add(span.start), result.add(span.end));
                while target != end {
                    unrolled(
                        #[inline(always)]
                        |i| target.add(i).write(T::read(source.add(i * T::SIZE))),
                    );
                    (source, target) = (source.add(STEP * T::SIZE), target.add(STEP));
                }
                return next;
            }
            let outcome = for_lanes(
                chunk.active,
                #[inline(always)]
                |lane| match window.lane(lane, 0) {
                    Some(element) => {
                        result.add(lane).write(T::read(start.add(element * window.scale)));
                        Some(())
                    }
                    None => chunk.load_lane(instr, lane, const { Format::of::<T, X>() }),
                },
            );
            proceed(outcome, next)
        }
    }
}

/// A store to a uniform region, with a varying index.
pub struct Store<T, X>(PhantomData<(T, X)>);

impl<T: Stored, X: Word> Handler for Store<T, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        if const { is_rare::<T, X>() } {
            // SAFETY: passed on from the caller.
            return unsafe { StoreEach::<T, X>::run::<I>(chunk, instr, next) };
        }
        let mut spare = Spare::new();
        // SAFETY: the operands are verified to have these forms and widths, and every write is within the window.
        unsafe {
            let Some((window, start)) = window(chunk, instr, T::SIZE, true) else {
                return StoreEach::<T, X>::run::<I>(chunk, instr, next);
            };
            let values = chunk.registers.feed::<T::Word>(instr.memory().value, &mut spare);
            let outcome = for_lanes(
                chunk.active,
                #[inline(always)]
                |lane| match window.lane(lane, 0) {
                    Some(element) => {
                        T::write(start.add(element * window.scale), values.lane(lane));
                        Some(())
                    }
                    None => chunk.store_lane(instr, lane, const { Format::of::<T, X>() }),
                },
            );
            proceed(outcome, next)
        }
    }
}
