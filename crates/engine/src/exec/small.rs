//! Lane loops for microcontrollers, which have no vectors and little flash. They stand in for the handlers of the same
//! names, with the same operands and results, except that no register is ever borrowed.
//!
//! What all operations share is out of line. The commonest have an unrolled loop of their own, and in a lowered kernel
//! the other short ones have a plain loop. The rest are called through a pointer, a lane at a time.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::chunk::Chunk;
use super::code::Instr;
use super::control::split;
use super::isa::{Handler, Isa};
use super::mask::{BLOCK, BlockBits, MAX_BLOCKS, Mask};
use super::memory::proceed;
use crate::bytecode::forms::{self, Branch, Compute, Unary};
use crate::bytecode::{Instruction, Opcode, Reg};
use crate::ops::Op;
use crate::ops::{Lane, Meaning, Operation, Width, Word};

/// The lanes in one pass of an unrolled loop.
pub(super) const STEP: usize = 4;

/// Calls `lane` with each number below [`STEP`]. A compiler that is asked for small code would not unroll a loop.
#[inline(always)]
pub(super) fn unrolled(mut lane: impl FnMut(usize)) {
    lane(0);
    lane(1);
    lane(2);
    lane(3);
}

/// The whole steps that hold the active lanes.
#[inline(always)]
pub(super) fn steps(chunk: &Chunk) -> Range<usize> {
    let Range { start, end } = chunk.extent();
    start & !(STEP - 1)..(end + STEP - 1) & !(STEP - 1)
}

/// Calls `f` for each lane of `mask`, lowest first, until it gives `None`.
#[inline(always)]
pub(super) fn for_lanes(mask: &Mask, mut f: impl FnMut(usize) -> Option<()>) -> Option<()> {
    for block in mask.blocks() {
        let (mut lane, mut bits) = (block * BLOCK, u32::from(mask.bits(block)));
        while bits != 0 {
            if bits & 1 != 0 {
                f(lane)?;
            }
            (lane, bits) = (lane + 1, bits >> 1);
        }
    }
    Some(())
}

const fn widths<R: Operation>() -> [Option<Width>; 4] {
    const fn of<L: Lane>() -> Option<Width> {
        <L::Word as Word>::WIDTH
    }
    [of::<R::Out>(), of::<R::A>(), of::<R::B>(), of::<R::C>()]
}

const fn arity<R: Operation>() -> usize {
    let [_, _, b, c] = widths::<R>();
    1 + b.is_some() as usize + c.is_some() as usize
}

/// Whether an operation has a loop of its own. All its registers then have 32 bits.
pub const fn is_common<R: Operation>() -> bool {
    use Op::*;
    matches!(widths::<R>(), [Some(Width::W32), Some(Width::W32), None | Some(Width::W32), None | Some(Width::W32)])
        && (R::Out::IS_BOOL
            || matches!(R::OP, Copy | Select | Add | Sub | Mul | MulAdd | MinU | MinS | MaxU | MaxS | Abs)
            || matches!(R::OP, And | Or | Xor | Shl | ShrU | ShrS)
            || matches!(R::OP, FAdd | FSub | FMul | FMulAdd | FMulSub | FSubMul))
}

/// Whether an operation takes a few of the processor's instructions, so that a slice can hold a whole chunk of it.
const fn is_short<R: Operation>() -> bool {
    use Op::*;
    let is_narrow = matches!(widths::<R>(), [Some(Width::W32), Some(Width::W32), ..]);
    is_common::<R>()
        || matches!(R::OP, Copy | Select | Add | Sub | Mul | MulAdd | MinU | MinS | MaxU | MaxS | Abs | And | Or | Xor)
        || matches!(R::OP, Shl | ShrU | ShrS | ExtendSign | WidenU | WidenS | Narrow | Eq | Ne | LtU | LtS | LeU | LeS)
        || is_narrow && matches!(R::OP, DivU | DivS | RemU | RemS | MulHighU | MulHighS | Rotate | LeadingZeros)
        || is_narrow && matches!(R::OP, AddSatU | AddSatS | SubSatU | SubSatS | FDiv | FFromS32 | FFromU32)
}

/// Runs an operation's instruction for each active lane, or once if its result is uniform.
#[inline(never)]
unsafe fn apply(chunk: &mut Chunk, instr: &Instr, arity: usize, meaning: Meaning) -> *const Instr {
    let &Compute { result, sources: [a, b, c], .. } = instr.of();
    // An operand that the operation lacks is not declared.
    let (b, c) = (if arity > 1 { b } else { a }, if arity > 2 { c } else { a });
    let outcome = chunk.each_lane(result.is_varying(), |chunk, lane| {
        let registers = &chunk.registers;
        // SAFETY: verified to be declared registers.
        unsafe {
            let value = meaning(registers.get(a, lane), registers.get(b, lane), registers.get(c, lane));
            registers.set(result, lane, value);
        }
        Some(())
    });
    proceed(outcome, chunk.after(instr))
}

/// Any operation, uniform or varying. Linking binds this to those that are not common, and so needs no handler for each.
#[cfg(feature = "alloc")]
pub struct AnyOperation;

#[cfg(feature = "alloc")]
impl AnyOperation {
    /// An instruction's words, with its operation named among them if it has one.
    pub fn naming(instruction: &Instruction) -> forms::Words {
        let (Opcode::Uniform(op, width) | Opcode::Varying(op, width)) = instruction.opcode else {
            return instruction.words;
        };
        let arity = op.signature(width).operands.iter().flatten().count();
        forms::encode(Compute { named: [arity as u32, op as u32, width as u32], ..*instruction.operands() })
    }
}

#[cfg(feature = "alloc")]
impl Handler for AnyOperation {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let [arity, op, width] = instr.of::<Compute>().named.map(|operand| operand as usize);
        let Some(meaning) = Op::MEANINGS.get(op).and_then(|widths| widths[width % 2]) else { return next };
        // SAFETY: `naming` gave the arity of the operation that the operands were verified for.
        unsafe { apply(chunk, instr, arity, meaning) }
    }
}

/// An operand of a loop: its next lanes, and how many bytes it is to the ones after those.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    lanes: *const u32,
    stride: usize,
}

impl Cursor {
    /// For a loop that takes one lane at a time from `first` on. `reg` must be declared, and uniform or of `size` bytes.
    #[inline(never)]
    pub unsafe fn single(chunk: &Chunk, reg: Reg, first: usize, size: usize) -> Self {
        let low_word = if cfg!(target_endian = "big") { 8 - size } else { 0 };
        // SAFETY: passed on from the caller.
        unsafe {
            if reg.is_varying() {
                Self { lanes: chunk.registers.varying::<u32>(reg).byte_add(first * size), stride: size }
            } else {
                Self { lanes: chunk.registers.uniforms.byte_add(reg.0 as usize + low_word).cast(), stride: 0 }
            }
        }
    }

    /// The same for an operand of the type `L`, or for none if that is `()`.
    #[inline(always)]
    unsafe fn of<L: Lane>(chunk: &Chunk, reg: Reg, first: usize) -> Self {
        match const { size_of::<L::Word>() } {
            0 => Self { lanes: core::ptr::dangling(), stride: 0 },
            // SAFETY: passed on from the caller.
            size => unsafe { Self::single(chunk, reg, first, size) },
        }
    }

    /// The word that lies `lanes` further on, for a cursor that takes one at a time.
    #[inline(always)]
    pub unsafe fn at(self, lanes: usize) -> u32 {
        // SAFETY: passed on from the caller.
        unsafe { self.lanes.byte_add(lanes * self.stride).read() }
    }

    /// Reads the lanes that it is at as a `T`, and moves on.
    #[inline(always)]
    pub unsafe fn take<T>(&mut self) -> T {
        let lanes = self.lanes;
        self.lanes = lanes.wrapping_byte_add(self.stride);
        // SAFETY: passed on from the caller.
        unsafe { lanes.cast::<T>().read() }
    }
}

/// The operands of an unrolled loop over the [`steps`] of the active lanes. A uniform one is spread over its spare.
struct Walk {
    operands: [Cursor; 3],
    spares: [[u32; STEP]; 3],
    first: usize,
    end: usize,
}

impl Walk {
    /// The first `arity` sources must be declared, and uniform or of 32 bits. The walk must not move.
    #[inline(never)]
    unsafe fn prepare(walk: *mut Self, chunk: &Chunk, sources: &[Reg; 3], arity: usize) {
        let (span, registers) = (steps(chunk), chunk.registers);
        // SAFETY: passed on from the caller; only fields of `walk` are written.
        unsafe {
            ((*walk).first, (*walk).end) = (span.start, span.end);
            let (mut source, end) = (sources.as_ptr(), sources.as_ptr().add(arity));
            let (mut operand, mut spare) =
                ((&raw mut (*walk).operands).cast::<Cursor>(), (&raw mut (*walk).spares).cast::<u32>());
            while source != end {
                let reg = source.read();
                operand.write(if reg.is_varying() {
                    Cursor { lanes: registers.varying::<u32>(reg).add(span.start), stride: STEP * 4 }
                } else {
                    let value = registers.uniform(reg) as u32;
                    unrolled(
                        #[inline(always)]
                        |i| spare.add(i).write(value),
                    );
                    Cursor { lanes: spare, stride: 0 }
                });
                (source, operand, spare) = (source.add(1), operand.add(1), spare.add(STEP));
            }
        }
    }
}

/// Applies a common operation to lane `i` of those at `a`, `b` and `c`, of which it reads only as many as it has operands.
#[inline(always)]
unsafe fn apply_at<R: Operation>([a, b, c]: [*const u32; 3], i: usize) -> u32 {
    // SAFETY: passed on from the caller.
    unsafe {
        let b = if const { arity::<R>() > 1 } { b.add(i).read() } else { 0 };
        let c = if const { arity::<R>() > 2 } { c.add(i).read() } else { 0 };
        R::on_bits(a.add(i).read().into(), b.into(), c.into()) as u32
    }
}

/// An operation on uniform values.
pub struct Uniform<R>(PhantomData<R>);

impl<R: Operation> Handler for Uniform<R> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe {
            if const { is_short::<R>() } {
                super::arithmetic::Uniform::<R>::run::<I>(chunk, instr, next)
            } else {
                apply(chunk, instr, const { arity::<R>() }, R::on_bits)
            }
        }
    }
}

/// An operation whose result is varying, and may share its register with a source.
pub struct Varying<R>(PhantomData<R>);

impl<R: Operation> Handler for Varying<R> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe {
            let &Compute { result, sources: [a, b, c], .. } = instr.of();
            if const { is_common::<R>() && matches!(R::OP, Op::MulAdd | Op::FMulAdd) }
                && result.0 == c.0
                && a.is_varying()
                && !b.is_varying()
            {
                accumulate::<R>(chunk, result, a, b);
            } else if const { is_common::<R>() } {
                in_steps::<R>(chunk, instr.of());
            } else if const { is_short::<R>() } {
                in_lanes::<R>(chunk, instr.of());
            } else {
                return apply(chunk, instr, const { arity::<R>() }, R::on_bits);
            }
        }
        next
    }
}

/// Runs a varying instruction of a common operation.
#[inline(always)]
unsafe fn in_steps<R: Operation>(chunk: &Chunk, compute: &Compute) {
    let mut walk = MaybeUninit::<Walk>::uninit();
    let walk = walk.as_mut_ptr();
    // SAFETY: verified to have the operation's widths. `prepare` fills in what is read of the walk, whose steps have
    // no lane beyond the chunk's.
    unsafe {
        Walk::prepare(walk, chunk, &compute.sources, const { arity::<R>() });
        let mut a = (*walk).operands[0];
        let mut b = if const { arity::<R>() > 1 } { (*walk).operands[1] } else { a };
        let mut c = if const { arity::<R>() > 2 } { (*walk).operands[2] } else { a };
        let lanes = chunk.registers.varying::<u32>(compute.result);
        let (mut result, end) = (lanes.add((*walk).first), lanes.add((*walk).end));
        loop {
            // With no store between them, the loads of two lanes can be one instruction.
            let sources = [a.lanes, b.lanes, c.lanes];
            let (first, second) = (apply_at::<R>(sources, 0), apply_at::<R>(sources, 1));
            (*result, *result.add(1)) = (first, second);
            let (third, fourth) = (apply_at::<R>(sources, 2), apply_at::<R>(sources, 3));
            (*result.add(2), *result.add(3)) = (third, fourth);
            (a.lanes, b.lanes) = (a.lanes.byte_add(a.stride), b.lanes.byte_add(b.stride));
            (c.lanes, result) = (c.lanes.byte_add(c.stride), result.add(STEP));
            if result == end {
                return;
            }
        }
    }
}

/// Runs a multiply-add that adds varying `values` times a uniform `factor` to `sums`, as any filter's inner loop does.
#[inline(always)]
unsafe fn accumulate<R: Operation>(chunk: &Chunk, sums: Reg, values: Reg, factor: Reg) {
    #[inline(always)]
    fn apply<R: Operation>(value: u32, factor: u32, sum: u32) -> u32 {
        R::on_bits(value.into(), factor.into(), sum.into()) as u32
    }
    /// Beside another loop, this one would not keep its pointers in registers.
    #[inline(never)]
    unsafe fn by_pairs<R: Operation>(
        mut sums: *mut [u32; 2],
        end: *mut [u32; 2],
        mut values: *const [u32; 2],
        factor: u32,
    ) {
        loop {
            // SAFETY: the caller passes a multiple of `STEP` pairs, and not none.
            unsafe {
                unrolled(
                    #[inline(always)]
                    |i| {
                        let ([a, b], [c, d]) = (*values.add(i), *sums.add(i));
                        *sums.add(i) = [apply::<R>(a, factor, c), apply::<R>(b, factor, d)];
                    },
                );
                (sums, values) = (sums.add(STEP), values.add(STEP));
            }
            if sums == end {
                return;
            }
        }
    }
    let (registers, Range { start, mut end }) = (chunk.registers, chunk.extent());
    // SAFETY: verified to be registers of 32 bits, and the lanes are the chunk's.
    unsafe {
        let (sums, values) = (registers.varying::<u32>(sums), registers.varying::<u32>(values));
        let factor = registers.uniform(factor) as u32;
        while !(end - start).is_multiple_of(2 * STEP) {
            end -= 1;
            *sums.add(end) = apply::<R>(*values.add(end), factor, *sums.add(end));
        }
        if end != start {
            by_pairs::<R>(sums.add(start).cast(), sums.add(end).cast(), values.add(start).cast(), factor);
        }
    }
}

/// Runs a varying instruction of any operation, for the lanes from the lowest active one to the highest.
#[inline(always)]
unsafe fn in_lanes<R: Operation>(chunk: &Chunk, &Compute { result, sources: [a, b, c], .. }: &Compute) {
    type WordOf<L> = <L as Lane>::Word;
    let Range { start, end } = chunk.extent();
    // SAFETY: verified to have the operation's widths, and the lanes are the chunk's.
    unsafe {
        let mut a = Cursor::of::<R::A>(chunk, a, start);
        let (mut b, mut c) = (Cursor::of::<R::B>(chunk, b, start), Cursor::of::<R::C>(chunk, c, start));
        let lanes = chunk.registers.varying::<WordOf<R::Out>>(result);
        let (mut result, end) = (lanes.add(start), lanes.add(end));
        while result != end {
            let (a, b, c) = (a.take::<WordOf<R::A>>(), b.take::<WordOf<R::B>>(), c.take::<WordOf<R::C>>());
            result.write(Word::from_u64(R::on_bits(a.to_u64(), b.to_u64(), c.to_u64())));
            result = result.add(1);
        }
    }
}

/// Copies the active lanes, and leaves the others as they are.
pub struct Blend<W>(PhantomData<W>);

impl<W: Word> Handler for Blend<W> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let mut spare = super::registers::Spare::new();
        // SAFETY: verified to be a varying register and any register, both of width `W`.
        unsafe {
            let result = chunk.registers.varying::<W>(instr.of::<Unary>().result);
            let source = chunk.registers.feed::<W>(instr.of::<Unary>().value, &mut spare);
            for_lanes(
                &chunk.active,
                #[inline(always)]
                |lane| {
                    result.add(lane).write(source.lane(lane));
                    Some(())
                },
            );
        }
        next
    }
}

/// Sends forward the lanes in which the test `R` gives what is wanted.
pub struct SplitIf<R>(PhantomData<R>);

impl<R: Operation> Handler for SplitIf<R> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, _: *const Instr) -> *const Instr {
        unsafe fn test_step<R: Operation>(a: *const u32, b: *const u32) -> u32 {
            let mut bits = 0;
            // SAFETY: `split_by` passes `STEP` lanes of each of a test's two operands.
            unrolled(
                #[inline(always)]
                |i| bits |= unsafe { apply_at::<R>([a, b, b], i) } & 1 << i,
            );
            bits
        }
        // SAFETY: passed on from the caller. Only tests of two operands of 32 bits are bound.
        unsafe { split_by::<I>(chunk, instr, test_step::<R>) }
    }
}

/// `instr` must be a [`SplitIf`] of the chunk's code, and `test` give a bit for each of [`STEP`] lanes of its operands.
#[inline(never)]
unsafe fn split_by<I: Isa>(
    chunk: &mut Chunk,
    instr: &Instr,
    test: unsafe fn(*const u32, *const u32) -> u32,
) -> *const Instr {
    let branch = instr.of::<Branch>();
    let (mut passed, flip) = ([0; MAX_BLOCKS], !branch.wanted as BlockBits);
    let mut walk = MaybeUninit::<Walk>::uninit();
    let walk = walk.as_mut_ptr();
    // SAFETY: the operands are verified to have the operation's widths, and the walk has the lanes of these steps.
    unsafe {
        Walk::prepare(walk, chunk, &branch.sources, 2);
        let (mut a, mut b) = ((*walk).operands[0], (*walk).operands[1]);
        for step in (*walk).first / STEP..(*walk).end / STEP {
            passed[step * STEP / BLOCK % MAX_BLOCKS] |= (test(a.lanes, b.lanes) << (step * STEP % BLOCK)) as BlockBits;
            (a.lanes, b.lanes) = (a.lanes.byte_add(a.stride), b.lanes.byte_add(b.stride));
        }
        split::<I>(chunk, &passed, flip, branch.target, chunk.after(instr))
    }
}
