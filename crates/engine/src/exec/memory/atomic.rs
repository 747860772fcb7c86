//! Atomic operations. Lanes take their turns in order, so hardware atomics are needed only while other threads share
//! the memory: never for local memory, and never without `std`.
//!
//! The work-group functions rely on that order, and on each lane getting the old value that its turn finds.

use core::marker::PhantomData;

use super::address::Addresses;
use super::raw::Stored;
use super::region::Placement;
use super::single::{Format, Place, Use, proceed};
use crate::SMALL;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::{BLOCK, WHOLE_BLOCK};
use crate::exec::registers::{InMemory, Spare};
use crate::ops::Op;
use crate::ops::{Lane, Operation, Word};

/// Replaces a `T` in memory with `R(old, value, expected)`, and gives the old value. With `Copy` it is a load.
pub struct Atomic<R, T, X>(PhantomData<(R, T, X)>);

impl<R: Operation<Out: Lane<Word = T::Word>>, T: Stored, X: Word> Handler for Atomic<R, T, X> {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        proceed(unsafe { update_all::<R, T, X>(chunk, instr) }, next)
    }
}

#[inline(always)]
unsafe fn update_all<R: Operation, T: Stored, X: Word>(chunk: &mut Chunk, instr: &Instr) -> Option<()> {
    let (registers, format) = (chunk.registers, Format::of::<T, X>());
    let mut spares = (Spare::new(), Spare::new(), Spare::new());
    // SAFETY: the registers are verified, with a varying result if the index is varying. Memory is touched only at
    // elements that the window found in the writable part of the region.
    unsafe {
        let is_plain = const { !SMALL && size_of::<X>() == 4 }
            && instr.memory().index.is_varying()
            && !instr.memory().region.is_varying();
        let region = is_plain.then(|| chunk.region(registers.uniform(instr.memory().region)));
        let region = region.filter(|region| !chunk.is_contended(region.placement));
        let Some((region, window)) = region.and_then(|region| {
            Some((region, Addresses::<X>::of(chunk, instr).aligned_window(T::SIZE, region.writable)?))
        }) else {
            if const { matches!(R::OP, Op::Copy) } {
                return load_each(chunk, instr, format);
            }
            return update_each(chunk, instr, format, R::on_bits);
        };
        let (start_of, result) =
            (region.starts(chunk, window.origin), registers.varying::<T::Word>(instr.memory().result));
        let values = registers.feed::<T::Word>(instr.memory().value, &mut spares.0);
        let expected = registers.feed::<T::Word>(instr.memory().expected(), &mut spares.1);
        for block in chunk.active.blocks() {
            let start = start_of(block);
            let update = |lane: usize, element: usize| {
                let place = start.add(element * window.scale);
                let old = T::read(place);
                let new = R::on_bits(old.to_u64(), values.lane(lane).to_u64(), expected.lane(lane).to_u64());
                T::write(place, Word::from_u64(new));
                result.add(lane).write(old);
            };
            if chunk.active.bits(block) == WHOLE_BLOCK
                && let Some(elements) = window.block(block, WHOLE_BLOCK)
            {
                let elements = InMemory::new(elements, &mut spares.2);
                (0..BLOCK).for_each(|i| update(block * BLOCK + i, elements.get(i).to_u64() as usize));
                continue;
            }
            for lane in chunk.active.lanes_of(block) {
                match window.lane(lane, 0) {
                    Some(element) => update(lane, element),
                    None => update_lane(chunk, instr, lane, format, R::on_bits)?,
                }
            }
        }
    }
    Some(())
}

/// Runs an atomic instruction of the chunk's code lane by lane.
#[inline(never)]
unsafe fn update_each(
    chunk: &mut Chunk,
    instr: &Instr,
    format: Format,
    meaning: fn(u64, u64, u64) -> u64,
) -> Option<()> {
    // SAFETY: passed on from the caller.
    chunk.each_lane(true, |chunk, lane| unsafe { update_lane(chunk, instr, lane, format, meaning) })
}

/// Runs an atomic load of the chunk's code lane by lane. What is read-only cannot change, and needs only a plain load.
#[inline(never)]
unsafe fn load_each(chunk: &mut Chunk, instr: &Instr, format: Format) -> Option<()> {
    // SAFETY: passed on from the caller. The result and the address are where a load has them.
    chunk.each_lane(true, |chunk, lane| unsafe {
        match chunk.region(chunk.registers.get(instr.memory().region, lane)).placement {
            Placement::Host { writable: false, .. } => chunk.load_lane(instr, lane, format),
            _ => update_lane(chunk, instr, lane, format, |old, _, _| old),
        }
    })
}

/// Runs an atomic instruction of the chunk's code for one lane.
#[inline(never)]
unsafe fn update_lane(
    chunk: &mut Chunk,
    instr: &Instr,
    lane: usize,
    format: Format,
    meaning: fn(u64, u64, u64) -> u64,
) -> Option<()> {
    let registers = chunk.registers;
    // SAFETY: the registers are verified, and the place is used as it was located.
    unsafe {
        let (value, expected) =
            (registers.get(instr.memory().value, lane), registers.get(instr.memory().expected(), lane));
        let place = chunk.locate(instr, lane, format, Use::Atomic)?;
        let update = |old| meaning(old, value, expected);
        let plainly = || {
            let old = place.read(chunk, format.size);
            place.write(chunk, format.size, update(old));
            old
        };
        let old = match place {
            #[cfg(feature = "std")]
            Place::Plain(start, true) => contended::update(start, format.size, update, plainly),
            Place::Plain(..) | Place::Private { .. } | Place::Stray { .. } => plainly(),
        };
        registers.set(instr.memory().result, lane, old);
    }
    Some(())
}

#[cfg(feature = "std")]
mod contended {
    use core::sync::atomic::{self, Ordering::SeqCst};
    use std::sync::{Mutex, PoisonError};

    /// Serves the sizes that the CPU has no atomics for, and buffers that the caller placed at odd addresses.
    static LOCK: Mutex<()> = Mutex::new(());

    /// `size` bytes at `start` must be writable. `plainly` does the same update with ordinary accesses.
    pub(super) unsafe fn update(
        start: *mut u8,
        size: u8,
        update: impl Fn(u64) -> u64,
        plainly: impl FnOnce() -> u64,
    ) -> u64 {
        macro_rules! in_hardware {
            ($bits:literal, $atomic:ident, $word:ty) => {
                #[cfg(target_has_atomic = $bits)]
                if usize::from(size) == size_of::<$word>() && start.addr().is_multiple_of(size_of::<$word>()) {
                    // SAFETY: the place is writable, and aligned for the atomic type.
                    let place = unsafe { atomic::$atomic::from_ptr(start.cast()) };
                    let new = |old| Some((update(<$word>::from_le(old).into()) as $word).to_le());
                    return <$word>::from_le(place.fetch_update(SeqCst, SeqCst, new).unwrap_or_else(|old| old)).into();
                }
            };
        }
        in_hardware!("32", AtomicU32, u32);
        in_hardware!("64", AtomicU64, u64);
        let _turn = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        plainly()
    }
}

/// Orders this thread's accesses as other threads see them.
pub struct Fence;

impl Handler for Fence {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, _: &Instr, next: *const Instr) -> *const Instr {
        if chunk.shared().concurrent {
            core::sync::atomic::fence(core::sync::atomic::Ordering::SeqCst);
        }
        next
    }
}
