//! Reads ahead for a load in a loop in which each lane walks along memory of its own.
//!
//! Each turn of such a loop would visit one cache line for every lane, to take one element from it. A **stream**
//! instead copies a whole record from each lane into registers of its own, from which the next turns are served. That is
//! right only for memory that the launch does not write, and for as long as the load's index stays the same.

use core::marker::PhantomData;
use core::ptr;

use super::address::Address;
use super::raw::Stored;
use super::records::{self, MAX_RECORD, Records, Visitor};
use crate::bytecode::{Datum, Instruction, Opcode, Path, STREAM_UNIFORMS, STREAM_VARYINGS, forms};
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa, Levels};
use crate::exec::mask::{BLOCK, Mask, Ones};
use crate::exec::registers::write_block;
use crate::ops::{Width, Word};

const _: () = assert!(MAX_RECORD == 4 * STREAM_VARYINGS as usize && size_of::<State>() <= 8 * STREAM_UNIFORMS as usize);

/// Any bits are valid, and no bounds check relies on them.
#[repr(C)]
struct State {
    /// Cleared by the code before the loop, as the index may have changed.
    is_valid: u64,
    /// The load's operands when its registers were filled.
    base: u64,
    bias: u64,
    /// The lanes that they were filled for, which is none if their records could not be had.
    lanes: Mask,
    /// The addresses that the next chunk is likely to want, and that have yet to be asked for.
    ahead: [usize; 2],
}

/// How many cache lines of those a turn asks for. All at once would hold the CPU up, and leave memory idle afterwards.
const LINES_A_TURN: usize = 32;

/// The handler of a prefix for this load.
pub(in crate::exec) fn phrase(load: &Instruction) -> Option<Levels> {
    fn of<T: Stored<Word = u32>>(index: Width) -> Option<Levels> {
        Some(if index == Width::W32 { Levels::of::<Stream<T, u32>>() } else { Levels::of::<Stream<T, u64>>() })
    }
    let Opcode::Load(Path::Varying, datum, index) = load.opcode else { return None };
    match datum {
        Datum::U8 => of::<u8>(index),
        Datum::I8 => of::<i8>(index),
        Datum::U16 => of::<u16>(index),
        Datum::I16 => of::<i16>(index),
        Datum::U32 => of::<u32>(index),
        Datum::U64 => None,
    }
}

/// Comes before a load of a `T`, and skips it if it can serve it.
struct Stream<T, X>(PhantomData<(T, X)>);

impl<T: Stored<Word = u32>, X: Word> Handler for Stream<T, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, operands) = (chunk.registers, instr.of::<forms::Stream>());
        // SAFETY: the state and the records are verified to be declared in full, and `phrase` found next a load of
        // lanes with an index of width `X`. The state may share registers with the load, so no reference to it is kept.
        // A byte within a record is within their registers.
        unsafe {
            let (load, state) = (&*next, registers.uniforms.add(operands.state.index() as usize).cast::<State>());
            let mut held =
                Held { first: registers.varying(operands.records), lanes: registers.lanes, span: [usize::MAX, 0] };
            let address = Address::<X>::of(chunk, load);
            let ahead = records::distance(address.with((*state).base, (*state).bias), address);
            let byte = match ahead.filter(|&byte| (*state).is_valid != 0 && byte % T::SIZE == 0 && byte < MAX_RECORD) {
                Some(byte) => byte,
                None => {
                    let (base, bias) = (registers.uniform(load.memory().base), registers.uniform(load.memory().bias));
                    let mut lanes = Mask::EMPTY;
                    if is_never_written(chunk, registers.uniform(load.memory().region), operands.written)
                        && let Some(records) = Records::<X>::find(chunk, load, T::SIZE, MAX_RECORD, false)
                    {
                        records.visit::<I>(chunk, None, &mut held);
                        lanes = chunk.active;
                    }
                    let [start, end] = held.span;
                    let ahead = match (*state).is_valid {
                        0 if start < end => [end, end.saturating_add(end - start)],
                        0 => [0; 2],
                        _ => (*state).ahead,
                    };
                    *state = State { is_valid: 1, base, bias, lanes, ahead };
                    0
                }
            };
            let [from, end] = (*state).ahead;
            if from < end {
                (0..LINES_A_TURN).for_each(|line| I::prefetch(ptr::without_provenance(from.wrapping_add(line * 64))));
                (*state).ahead[0] = from.saturating_add(LINES_A_TURN * 64);
            }
            if !chunk.active.is_within(&(*state).lanes) {
                return next;
            }
            let (word, result, loan) =
                (held.word(byte / 4), registers.varying::<u32>(load.memory().result), load.memory().loan());
            if loan.is_borrowed() {
                registers.lend(loan, if T::SIZE == 4 { word } else { result });
            }
            if T::SIZE < 4 || !loan.is_borrowed() {
                for block in chunk.active.blocks() {
                    let words = word.add(block * BLOCK).cast::<[u32; BLOCK]>().read();
                    write_block(result, block, records::extract::<T>(&words, byte % 4));
                }
            }
            next.add(1)
        }
    }
}

#[inline(never)]
fn is_never_written(chunk: &Chunk, number: u64, written: u32) -> bool {
    let region = chunk.region(number);
    Ones(written).all(|other| !region.overlaps(&chunk.region(other as u64)))
}

struct Held {
    first: *mut u32,
    lanes: usize,
    /// The addresses of the first and the last record, among blocks whose lanes are close together.
    span: [usize; 2],
}

impl Held {
    #[inline(always)]
    fn word(&self, word: usize) -> *mut u32 {
        self.first.wrapping_add(word * self.lanes)
    }
}

impl Visitor for Held {
    #[inline(always)]
    unsafe fn visit<I: Isa>(&mut self, block: usize, place: impl Fn(usize) -> *mut u8) {
        let mut places = [ptr::null_mut(); BLOCK];
        places.iter_mut().enumerate().for_each(|(lane, start)| *start = place(lane));
        // What is wanted next is the same lanes' next records if the lanes are far apart, and otherwise the next chunk's.
        let step = places[BLOCK - 1].addr().wrapping_sub(places[0].addr()) / (BLOCK - 1);
        if step < 4 * MAX_RECORD {
            self.span = [self.span[0].min(places[0].addr()), self.span[1].max(places[BLOCK - 1].addr())];
        } else {
            places.iter().for_each(|start| I::prefetch(start.wrapping_add(MAX_RECORD)));
        }
        for word in (0..MAX_RECORD / 4).step_by(4) {
            let at = |k: usize| self.word(word + k).wrapping_add(block * BLOCK);
            // SAFETY: the records were found at the largest size, and there is a register for each of their words.
            unsafe { I::read_quads(|lane| places[lane].add(word * 4), &[at(0), at(1), at(2), at(3)]) };
        }
    }
}
