//! Runs many turns of a loop that only adds up products, as in a filter or a product of matrices.
//!
//! Its loads are checked once for all those turns and read where they lie, and each sum takes several terms for one store.
//! The terms are added in the loop's own order, so the bits are the same.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::address::{Address, Addresses};
use super::raw::Stored;
use super::survey::{Pattern, RUN, difference};
use crate::bytecode::forms::{self, Compute, Memory, Words};
use crate::bytecode::{Datum, Instruction, Opcode, Path, Reg};
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa, Levels};
use crate::exec::mask::{BLOCK, MAX_WIDTH};
use crate::exec::registers::{end_block, lanes_from};
use crate::exec::tally::{self, Work};
use crate::ops::table::{narrow, wide};
use crate::ops::{Op, Operation, Width, Word};

/// The turns that one pass over the sums takes.
const TERMS: usize = 4;
/// Fewer turns do not repay the checks.
const FEWEST_TURNS: u64 = 3;
/// With no more than this, and steps of 32 bits, nothing overflows.
const MOST_TURNS: u64 = 1 << 20;
/// What a turn costs each lane in fuel: the loads, the sum and the counter.
const STEPS: i64 = 4;

// What the prefix's `factors` say. The first is always the first load. Any other word names a uniform register.
const NARROW_LOAD: u32 = 1;
const WIDE_LOAD: u32 = 3;
const FIRST_AGAIN: u32 = 5;
const ONE: u32 = 7;

/// The handler of a prefix that comes before one load or two, and an operation that adds them or their product to its
/// own result.
pub(in crate::exec) fn phrase(prefix: &Instruction, rest: &[Instruction]) -> Option<(Levels, Words)> {
    // A load's datum, its word among the factors, and the register through which it is read.
    let load = |instruction: &Instruction| {
        let Opcode::Load(Path::Uniform | Path::Varying, datum, index) = instruction.opcode else { return None };
        let memory = instruction.operands::<Memory>();
        let name = if memory.loan().is_borrowed() { memory.loan() } else { memory.result };
        Some((datum, if index == Width::W32 { NARROW_LOAD } else { WIDE_LOAD }, name))
    };
    let ((datum, first, name), second) = (load(rest.first()?)?, load(rest.get(1)?));
    let operation = rest.get(1 + usize::from(second.is_some()))?;
    let (Opcode::Uniform(op, width) | Opcode::Varying(op, width)) = operation.opcode else { return None };
    let &Compute { result, sources: [a, b, c], .. } = operation.operands();
    let other = if a == name { b } else { a };
    let (total, factor) = match (op, second) {
        (Op::Add | Op::FAdd, None) => (other, ONE),
        (Op::MulAdd | Op::FMulAdd, None) if other == name => (c, FIRST_AGAIN),
        (Op::MulAdd | Op::FMulAdd, None) if other.is_uniform() && other != c && datum.size() >= 4 => (c, other.0),
        (Op::MulAdd | Op::FMulAdd, Some((same, word, named))) if (same, named) == (datum, other) => (c, word),
        _ => return None,
    };
    if a != name && b != name || total != result || total == name || width != datum.width() {
        return None;
    }
    let handler = match (op, datum) {
        (Op::FAdd | Op::FMulAdd, Datum::U32) => Levels::of::<Sum<narrow::FMulAdd, u32>>(),
        (Op::FAdd | Op::FMulAdd, Datum::U64) if wide::FMulAdd::ENABLED => Levels::of::<Sum<wide::FMulAdd, u64>>(),
        (Op::Add | Op::MulAdd, Datum::U8) => Levels::of::<Sum<narrow::MulAdd, u8>>(),
        (Op::Add | Op::MulAdd, Datum::I8) => Levels::of::<Sum<narrow::MulAdd, i8>>(),
        (Op::Add | Op::MulAdd, Datum::U16) => Levels::of::<Sum<narrow::MulAdd, u16>>(),
        (Op::Add | Op::MulAdd, Datum::I16) => Levels::of::<Sum<narrow::MulAdd, i16>>(),
        (Op::Add | Op::MulAdd, Datum::U32) => Levels::of::<Sum<narrow::MulAdd, u32>>(),
        _ => return None,
    };
    Some((handler, forms::encode(forms::Sum { factors: [first, factor], ..*prefix.operands() })))
}

/// Where the values of one side of the products lie.
struct Factor {
    /// For each run of the live blocks in order, its first value in the first turn.
    places: [MaybeUninit<*const u8>; MAX_WIDTH / RUN],
    /// From turn to turn.
    step: isize,
    /// Whether a run has one value. Otherwise its values are neighbours.
    is_spread: bool,
    /// Whether the same holds of each block.
    has_blocks: bool,
}

impl Factor {
    #[inline(always)]
    fn new() -> Self {
        Self { places: [MaybeUninit::uninit(); _], step: 0, is_spread: true, has_blocks: true }
    }

    /// The place of a run of a live block, which must have been set.
    #[inline(always)]
    unsafe fn place(&self, run: usize) -> *const u8 {
        // SAFETY: passed on from the caller.
        unsafe { self.places.get_unchecked(run).assume_init() }
    }

    /// Gives every run of the chunk the same place.
    #[inline(always)]
    fn share(&mut self, chunk: &Chunk, place: *const u8) {
        self.places[..chunk.active.live().count_ones() as usize * (BLOCK / RUN)].fill(MaybeUninit::new(place));
    }

    /// Finds what a load of the chunk's code reads in `turns` turns, if that is all in bounds. Its index has the width of
    /// `X`, and `steps` are the uniform registers with what a turn adds to its base and to its bias.
    #[inline(never)]
    unsafe fn locate<X: Word>(
        &mut self,
        chunk: &Chunk,
        load: &Instr,
        size: usize,
        steps: [Reg; 2],
        turns: usize,
    ) -> Option<()> {
        let (registers, memory) = (chunk.registers, load.memory());
        // SAFETY: the operands are verified; the window reads the index only in live blocks, or else the one copy of it.
        unsafe {
            let (region, address) = (chunk.region(registers.uniform(memory.region)), Address::<X>::of(chunk, load));
            let elements = difference(X::default(), X::from_u64(registers.uniform(steps[1])));
            let (earliest, step, reach) = address.over(registers.uniform(steps[0]), elements, turns as i64 - 1)?;
            let (back, only) = (if step < 0 { reach } else { 0 }, memory.index.is_uniform());
            let index = X::from_u64(if only { registers.uniform(memory.index) } else { 0 });
            let addresses = Addresses::new(earliest, if only { &index } else { registers.varying(memory.index) });
            let live = chunk.active.live();
            let pattern = match only {
                true => Pattern::of_step(0),
                false => addresses.by_block(Pattern(registers.uniform(memory.survey)), &chunk.active),
            };
            (self.step, self.is_spread) = (step, live & !pattern.equal_blocks() == 0);
            if !self.is_spread && (live & !pattern.consecutive_blocks() != 0 || memory.scale as usize != size) {
                return None;
            }
            let margin = elements.unsigned_abs() * turns as u64 + RUN as u64;
            let window = addresses.window(size + reach, region.readable)?;
            addresses.is_far_from_wrapping(&window, margin).then_some(())?;
            if only {
                self.share(chunk, region.start.add(window.origin + back + window.lane(0, 0)? * window.scale));
                return Some(());
            }
            let start_of = region.starts(chunk, window.origin + back);
            let (more, apart) = if self.is_spread { (0, 0) } else { (RUN - 1, RUN) };
            for (places, block) in
                self.places.as_chunks_mut::<{ BLOCK / RUN }>().0.iter_mut().zip(chunk.active.blocks())
            {
                let runs = window.runs(block, more)?;
                self.has_blocks &= runs[0] + apart == runs[1];
                for (place, element) in places.iter_mut().zip(runs) {
                    place.write(start_of(block).add(element * window.scale));
                }
            }
        }
        Some(())
    }
}

/// Adds `R`'s products of values that are each a `T` in memory.
struct Sum<R, T>(PhantomData<(R, T)>);

impl<R: Operation, T: Stored> Handler for Sum<R, T> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let (registers, prefix) = (chunk.registers, instr.of::<forms::Sum>());
        // SAFETY: passed on from the caller; the result is verified to be a uniform register.
        unsafe {
            let (turns, after) = Self::try_turns::<I>(chunk, prefix, next).unwrap_or((1, next));
            registers.set_uniform(prefix.result, turns as u64);
            after
        }
    }
}

impl<R: Operation, T: Stored> Sum<R, T> {
    /// Gives the turns that it has run, and the instruction after the phrase.
    #[inline(always)]
    unsafe fn try_turns<I: Isa>(
        chunk: &mut Chunk,
        prefix: &forms::Sum,
        loads: *const Instr,
    ) -> Option<(usize, *const Instr)> {
        let (registers, charge) = (chunk.registers, STEPS * i64::from(chunk.active.count()));
        // SAFETY: `phrase` found the loads that the factors name, and after them an operation whose result has the width of
        // a `T`'s word. `locate` finds every place readable in every turn, and `fixed` outlives its use.
        unsafe {
            let mut turns = registers.uniform(prefix.turns).min(MOST_TURNS);
            if turns as i64 * charge > chunk.fuel {
                turns = turns.min((chunk.fuel / charge).max(0) as u64);
            }
            let turns = (turns >= FEWEST_TURNS).then_some(turns as usize)?;
            let (mut factors, mut fixed, mut count) = ([Factor::new(), Factor::new()], [0; 8], 0);
            for ((factor, &word), steps) in factors.iter_mut().zip(&prefix.factors).zip(prefix.steps.as_chunks().0) {
                let load = &*loads.add(count);
                match word {
                    NARROW_LOAD => factor.locate::<u32>(chunk, load, T::SIZE, *steps, turns)?,
                    WIDE_LOAD => factor.locate::<u64>(chunk, load, T::SIZE, *steps, turns)?,
                    FIRST_AGAIN => break,
                    _ => {
                        let value = if word == ONE { Self::ONE } else { registers.uniform(Reg(word)) };
                        T::write(fixed.as_mut_ptr(), Word::from_u64(value));
                        factor.share(chunk, fixed.as_ptr());
                        break;
                    }
                }
                count += 1;
            }
            let (a, b) = (&factors[0], &factors[usize::from(prefix.factors[1] != FIRST_AGAIN)]);
            let (a, b) = if a.is_spread { (b, a) } else { (a, b) };
            let result = (*loads.add(count)).of::<Compute>().result;
            match (result.is_uniform(), a.is_spread, b.is_spread, a.has_blocks && b.has_blocks) {
                (true, true, ..) => {
                    let mut total = Word::from_u64(registers.uniform(result));
                    for turn in 0..turns as isize {
                        let (x, y) = (a.place(0).offset(turn * a.step), b.place(0).offset(turn * b.step));
                        total = Self::add(T::read(x), T::read(y), total);
                    }
                    registers.set_uniform(result, total.to_u64());
                }
                (false, false, true, true) => Self::add_turns::<BLOCK, true>(chunk, result, a, b, turns),
                (false, false, true, false) => Self::add_turns::<RUN, true>(chunk, result, a, b, turns),
                (false, false, false, true) => Self::add_turns::<BLOCK, false>(chunk, result, a, b, turns),
                (false, false, false, false) => Self::add_turns::<RUN, false>(chunk, result, a, b, turns),
                _ => return None,
            }
            // The verifier takes the loads to have lent their results.
            for memory in (0..count).map(|load| (*loads.add(load)).memory()).filter(|it| it.loan().is_borrowed()) {
                registers.lend(memory.loan(), registers.varying::<T::Word>(memory.result));
            }
            chunk.fuel -= (turns as i64 - 1) * charge;
            Some((turns, loads.add(count + 1)))
        }
    }

    /// What a plain sum multiplies its terms by.
    const ONE: u64 = match (R::OP, T::SIZE) {
        (Op::FMulAdd, 4) => 1f32.to_bits() as u64,
        (Op::FMulAdd, _) => 1f64.to_bits(),
        _ => 1,
    };

    #[inline(always)]
    fn add(a: T::Word, b: T::Word, total: T::Word) -> T::Word {
        Word::from_u64(R::on_bits(a.to_u64(), b.to_u64(), total.to_u64()))
    }

    /// Takes `N` lanes at a time, whose values of `a` must be neighbours. `SPREAD` says what those of `b` are.
    #[inline(always)]
    unsafe fn add_turns<const N: usize, const SPREAD: bool>(
        chunk: &Chunk,
        result: Reg,
        a: &Factor,
        b: &Factor,
        turns: usize,
    ) {
        tally::count(Work::Block, turns * chunk.active.live().count_ones() as usize);
        // SAFETY: passed on from the caller.
        unsafe {
            let sums = chunk.registers.varying(result);
            for turn in (0..turns / TERMS).map(|pass| pass * TERMS) {
                Self::pass::<N, SPREAD, TERMS>(chunk, sums, a, b, turn as isize);
            }
            for turn in turns / TERMS * TERMS..turns {
                Self::pass::<N, SPREAD, 1>(chunk, sums, a, b, turn as isize);
            }
        }
    }

    /// Adds the terms of `COUNT` turns from `turn` on. Sums that stayed in the CPU's registers for longer would gain little,
    /// and compilers do not reliably make vectors of those.
    #[inline(always)]
    unsafe fn pass<const N: usize, const SPREAD: bool, const COUNT: usize>(
        chunk: &Chunk,
        sums: *mut T::Word,
        a: &Factor,
        b: &Factor,
        turn: isize,
    ) {
        let (a_step, b_step, mut run) = (a.step, b.step, 0);
        for stretch in chunk.active.stretches() {
            for part in stretch.start * (BLOCK / N)..stretch.end * (BLOCK / N) {
                // SAFETY: these lanes are in a live block, whose runs have places, and those are readable in these turns.
                unsafe {
                    let (place, x, y) = (sums.add(part * N), a.place(run), b.place(run));
                    let mut totals = place.cast::<[T::Word; N]>().read();
                    for turn in (0..COUNT as isize).map(|term| turn + term) {
                        let (x, y) = (x.offset(turn * a_step), y.offset(turn * b_step));
                        totals = lanes_from(
                            #[inline(always)]
                            |i| {
                                let y = if SPREAD { y } else { y.add(i * T::SIZE) };
                                Self::add(T::read(x.add(i * T::SIZE)), T::read(y), totals[i])
                            },
                        );
                    }
                    place.cast::<[T::Word; N]>().write(totals);
                }
                end_block();
                run += N / RUN;
            }
        }
    }
}
