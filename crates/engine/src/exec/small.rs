//! Lane loops for microcontrollers, which have no vectors and little flash. They stand in for the handlers of the same
//! names, with the same operands and results, except that no register is ever borrowed.
//!
//! What all operations share is out of line. Only the commonest have a loop of their own, and the others are called
//! through a pointer, a lane at a time.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::chunk::Chunk;
use super::code::Instr;
use super::control::split;
use super::isa::{Handler, Isa};
use super::mask::{BLOCK, BlockBits, MAX_BLOCKS, Mask};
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

/// Calls `f` for each lane of `mask`, lowest first, until it gives `None`.
#[inline(always)]
pub(super) fn for_lanes(mask: Mask, mut f: impl FnMut(usize) -> Option<()>) -> Option<()> {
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

/// Applies `meaning` to one lane of the first `arity` sources, which must be declared.
#[inline(never)]
unsafe fn apply_to_lane(chunk: &Chunk, sources: &[Reg; 3], lane: usize, arity: usize, meaning: Meaning) -> u64 {
    let mut values = [0; 3];
    for (value, &reg) in values.iter_mut().zip(sources).take(arity) {
        // SAFETY: passed on from the caller.
        *value = unsafe { chunk.registers.get(reg, lane) };
    }
    meaning(values[0], values[1], values[2])
}

/// Runs an operation's instruction for each active lane, or once if its result is uniform.
#[inline(never)]
unsafe fn apply(chunk: &mut Chunk, instr: &Instr, arity: usize, meaning: Meaning) -> *const Instr {
    let Compute { result, sources, .. } = instr.of();
    for_lanes(chunk.active, |lane| {
        // SAFETY: verified to be declared registers.
        unsafe { chunk.registers.set(*result, lane, apply_to_lane(chunk, sources, lane, arity, meaning)) };
        result.is_varying().then_some(())
    });
    chunk.after(instr)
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

/// An operand of an unrolled loop: [`STEP`] of its lanes, and how far it is to the next ones.
#[derive(Clone, Copy)]
struct Cursor {
    lanes: *const u32,
    stride: usize,
}

/// The operands of an unrolled loop over the span of the active lanes. A uniform one is spread over its spare.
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
        let span = chunk.active.span();
        // SAFETY: passed on from the caller; only fields of `walk` are written.
        unsafe {
            ((*walk).first, (*walk).end) = (span.start, span.end);
            for (index, &reg) in sources.iter().enumerate().take(arity) {
                let spare = (&raw mut (*walk).spares[index]).cast::<u32>();
                (*walk).operands[index] = if reg.is_varying() {
                    Cursor { lanes: chunk.registers.varying::<u32>(reg).add(span.start), stride: STEP * 4 }
                } else {
                    let value = chunk.registers.uniform(reg) as u32;
                    unrolled(|i| spare.add(i).write(value));
                    Cursor { lanes: spare, stride: 0 }
                };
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
            if const { is_common::<R>() } {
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
        // SAFETY: verified to have the operation's widths. `prepare` fills in what is read of the walk, and a span is a
        // multiple of `STEP` lanes, none beyond the chunk's.
        unsafe {
            if const { !is_common::<R>() } {
                return apply(chunk, instr, const { arity::<R>() }, R::on_bits);
            }
            let mut walk = MaybeUninit::<Walk>::uninit();
            let walk = walk.as_mut_ptr();
            Walk::prepare(walk, chunk, &instr.of::<Compute>().sources, const { arity::<R>() });
            let mut a = (*walk).operands[0];
            let mut b = if const { arity::<R>() > 1 } { (*walk).operands[1] } else { a };
            let mut c = if const { arity::<R>() > 2 } { (*walk).operands[2] } else { a };
            let lanes = chunk.registers.varying::<u32>(instr.of::<Compute>().result);
            let (mut result, end) = (lanes.add((*walk).first), lanes.add((*walk).end));
            loop {
                unrolled(
                    #[inline(always)]
                    |i| result.add(i).write(apply_at::<R>([a.lanes, b.lanes, c.lanes], i)),
                );
                (a.lanes, b.lanes) = (a.lanes.byte_add(a.stride), b.lanes.byte_add(b.stride));
                (c.lanes, result) = (c.lanes.byte_add(c.stride), result.add(STEP));
                if result == end {
                    return next;
                }
            }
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
            for_lanes(chunk.active, |lane| {
                result.add(lane).write(source.lane(lane));
                Some(())
            });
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
        let is_quick = const { is_common::<R>() && arity::<R>() == 2 };
        let test = if is_quick { Test::Step(test_step::<R>) } else { Test::Lane(arity::<R>(), R::on_bits) };
        // SAFETY: passed on from the caller.
        unsafe { split_by::<I>(chunk, instr, test) }
    }
}

#[derive(Clone, Copy)]
enum Test {
    /// Gives a bit for each of [`STEP`] lanes of two operands of 32 bits.
    Step(unsafe fn(*const u32, *const u32) -> u32),
    /// With the number of operands.
    Lane(usize, Meaning),
}

/// `instr` must be a [`SplitIf`] of the chunk's code, and `test` its operation.
#[inline(never)]
unsafe fn split_by<I: Isa>(chunk: &mut Chunk, instr: &Instr, test: Test) -> *const Instr {
    let branch = instr.of::<Branch>();
    let (mut passed, flip) = ([0; MAX_BLOCKS], !branch.wanted as BlockBits);
    let mut walk = MaybeUninit::<Walk>::uninit();
    let walk = walk.as_mut_ptr();
    // SAFETY: the operands are verified to have the operation's widths, and a live block lies within the walk's span.
    unsafe {
        if let Test::Step(_) = test {
            Walk::prepare(walk, chunk, &branch.sources, 2);
        }
        for block in chunk.active.blocks() {
            let mut bits = 0;
            match test {
                Test::Step(test) => {
                    let step = (block * BLOCK - (*walk).first) / STEP;
                    let (a, b) = ((*walk).operands[0], (*walk).operands[1]);
                    let (a_lanes, b_lanes) = (a.lanes.byte_add(step * a.stride), b.lanes.byte_add(step * b.stride));
                    const { assert!(BLOCK == 2 * STEP) };
                    bits =
                        test(a_lanes, b_lanes) | test(a_lanes.byte_add(a.stride), b_lanes.byte_add(b.stride)) << STEP;
                }
                Test::Lane(arity, meaning) => {
                    for i in 0..BLOCK {
                        bits |=
                            apply_to_lane(chunk, &branch.sources, block * BLOCK + i, arity, meaning) as u32 & 1 << i;
                    }
                }
            }
            passed[block % MAX_BLOCKS] = bits as BlockBits;
        }
        split::<I>(chunk, &passed, flip, branch.target, chunk.after(instr))
    }
}
