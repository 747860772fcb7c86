//! Does several accesses to neighbouring elements as one: the components of a vector, or the fields of a struct.
//!
//! A **bundle** comes before the `N` loads or stores that it stands for, which share a region and an index. If it
//! finds them to be neighbours and all in bounds it skips them, and otherwise they run as if it were not there.

use core::marker::PhantomData;

use super::address::Address;
use super::raw::Stored;
use super::records::{self, Records, Visitor};
use crate::bytecode::forms::Memory;
use crate::bytecode::{Datum, Instruction, Opcode, Path};
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa, Levels};
use crate::exec::mask::{BLOCK, Mask, Ones, WHOLE_BLOCK};
use crate::exec::registers::{Feed, Spare, block_of, write_block};
use crate::ops::Width;

/// The handler of a prefix for loads or stores that are alike, and share a region and a 32-bit index.
pub(in crate::exec) fn phrase(members: &[Instruction]) -> Option<Levels> {
    macro_rules! of {
        ($handler:ident, $stored:ty) => {
            match members.len() {
                2 => Levels::of::<$handler<$stored, 2>>(),
                3 => Levels::of::<$handler<$stored, 3>>(),
                4 => Levels::of::<$handler<$stored, 4>>(),
                _ => return None,
            }
        };
    }
    let shared = |one: &Instruction| (one.opcode, one.operands::<Memory>().region, one.operands::<Memory>().index);
    let first = members.first().filter(|first| members.iter().all(|one| shared(one) == shared(first)))?;
    Some(match first.opcode {
        Opcode::Load(Path::Varying, Datum::U8, Width::W32) => of!(LoadBundle, u8),
        Opcode::Load(Path::Varying, Datum::U16, Width::W32) => of!(LoadBundle, u16),
        Opcode::Load(Path::Varying, Datum::I16, Width::W32) => of!(LoadBundle, i16),
        Opcode::Load(Path::Varying, Datum::U32, Width::W32) => of!(LoadBundle, u32),
        Opcode::Store(Path::Varying, Datum::U8, Width::W32) => of!(StoreBundle, u8),
        Opcode::Store(Path::Varying, Datum::U16, Width::W32) => of!(StoreBundle, u16),
        Opcode::Store(Path::Varying, Datum::U32, Width::W32) => of!(StoreBundle, u32),
        _ => return None,
    })
}

/// Whether each access of the chunk's code is `size` bytes past the one before.
#[inline(always)]
unsafe fn are_neighbours(chunk: &Chunk, members: &[Instr], size: usize) -> bool {
    // SAFETY: passed on from the caller.
    let address = |member: &Instr| unsafe { Address::<u32>::of(chunk, member) };
    (1..members.len()).all(|k| records::distance(address(&members[0]), address(&members[k])) == Some(k * size))
}

/// Comes before `N` loads of a `T`.
struct LoadBundle<T, const N: usize> {
    results: [*mut u32; N],
    element: PhantomData<T>,
}

impl<T: Stored<Word = u32>, const N: usize> Handler for LoadBundle<T, N> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, _: &Instr, next: *const Instr) -> *const Instr {
        let (registers, bytes) = (chunk.registers, N * T::SIZE);
        // SAFETY: `phrase` found the instructions that follow to be `N` loads of lanes, with one narrow index.
        unsafe {
            let loads = &*next.cast::<[Instr; N]>();
            if !are_neighbours(chunk, loads, T::SIZE) {
                return next;
            }
            let Some(records) =
                Records::<u32>::find(chunk, &loads[0], T::SIZE, bytes.next_power_of_two().max(4), false)
            else {
                return next;
            };
            let mut results = [core::ptr::null_mut(); N];
            for (result, load) in results.iter_mut().zip(loads) {
                *result = registers.varying::<u32>(load.memory().result);
                if load.memory().loan().is_borrowed() {
                    registers.lend(load.memory().loan(), *result);
                }
            }
            let dense = (bytes == 4 || bytes == 8).then_some(bytes);
            records.visit::<I>(chunk, dense, &mut Self { results, element: PhantomData });
            next.add(N)
        }
    }
}

impl<T: Stored<Word = u32>, const N: usize> Visitor for LoadBundle<T, N> {
    #[inline(always)]
    unsafe fn visit<I: Isa>(&mut self, block: usize, place: impl Fn(usize) -> *mut u8) {
        // SAFETY: the records were found at the size that is read, and each result is a varying register.
        unsafe {
            let words = match N * T::SIZE {
                ..=4 => [block_of(|lane| u32::read(place(lane))); 2],
                5..=8 => I::read_pairs(place),
                _ => {
                    let mut blocks = self.results;
                    blocks.iter_mut().for_each(|lanes| *lanes = lanes.add(block * BLOCK));
                    return I::read_quads(place, &blocks);
                }
            };
            for (k, &result) in self.results.iter().enumerate() {
                write_block(result, block, records::extract::<T>(&words[k * T::SIZE / 4], k * T::SIZE % 4));
            }
        }
    }
}

/// Comes before `N` stores of a `T`.
struct StoreBundle<T, const N: usize> {
    values: [Feed<u32>; N],
    active: Mask,
    element: PhantomData<T>,
}

impl<T: Stored<Word = u32>, const N: usize> Handler for StoreBundle<T, N> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, _: &Instr, next: *const Instr) -> *const Instr {
        let bytes = N * T::SIZE;
        let mut spares = [const { Spare::new() }; N];
        // SAFETY: `phrase` found the instructions that follow to be `N` stores of lanes, with one narrow index.
        unsafe {
            let stores = &*next.cast::<[Instr; N]>();
            if !are_neighbours(chunk, stores, T::SIZE) {
                return next;
            }
            let Some(records) = Records::<u32>::find(chunk, &stores[0], T::SIZE, bytes, true) else { return next };
            let mut values = [Feed::NONE; N];
            for ((value, store), spare) in values.iter_mut().zip(stores).zip(&mut spares) {
                *value = chunk.registers.feed(store.memory().value, spare);
            }
            let dense = bytes.is_power_of_two().then_some(bytes);
            records.visit::<I>(chunk, dense, &mut Self { values, active: chunk.active, element: PhantomData });
            next.add(N)
        }
    }
}

impl<T: Stored<Word = u32>, const N: usize> Visitor for StoreBundle<T, N> {
    #[inline(always)]
    unsafe fn visit<I: Isa>(&mut self, block: usize, place: impl Fn(usize) -> *mut u8) {
        let bytes = N * T::SIZE;
        // SAFETY: the block is live, and the records were found to be writable at this size.
        unsafe {
            let mut blocks = [self.values[0].lanes(block); N];
            blocks.iter_mut().zip(&self.values).for_each(|(lanes, source)| *lanes = source.lanes(block));
            if self.active.bits(block) != WHOLE_BLOCK {
                for lane in Ones(self.active.bits(block).into()) {
                    let record = place(lane % BLOCK);
                    (0..N).for_each(|k| T::write(record.add(k * T::SIZE), blocks[k][lane % BLOCK]));
                }
                return;
            }
            if bytes > 8 {
                return I::write_quads(place, &blocks);
            }
            let kept = u32::MAX >> (32 - 8 * T::SIZE);
            let word = |word: usize, lane: usize| {
                let members = (0..N).filter(|k| k * T::SIZE / 4 == word);
                members.fold(0, |word, k| word | (blocks[k][lane] & kept) << (k * T::SIZE % 4 * 8))
            };
            if bytes <= 4 {
                copy_each(block_of(|lane| word(0, lane).to_le()), bytes, place);
            } else {
                let both = I::pair_up(block_of(|lane| word(0, lane)), block_of(|lane| word(1, lane)));
                copy_each(block_of(|lane| both[lane].to_le()), bytes, place);
            }
        }
    }
}

/// Copies the first `bytes` of each lane's word, which must have that many, to a place that must be writable.
#[inline(always)]
unsafe fn copy_each<W>(words: [W; BLOCK], bytes: usize, place: impl Fn(usize) -> *mut u8) {
    for (lane, word) in words.iter().enumerate() {
        // SAFETY: passed on from the caller.
        unsafe { place(lane).copy_from_nonoverlapping(core::ptr::from_ref(word).cast(), bytes) };
    }
}
