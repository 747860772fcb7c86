//! [Phrases](super::phrase) of scalar instructions, which save dispatches: the end of a loop, a look-up in a table, any two
//! of the commonest instructions, and one operation on each component of a vector.

use core::marker::PhantomData;

use super::arithmetic::{Uniform, apply_to_uniforms};
use super::chain::Chain;
use super::chunk::Chunk;
use super::code::Instr;
use super::control::{BranchIf, Jump, Repeat};
use super::isa::{Handler, Isa, Levels};
use super::memory::Stored;
use super::memory::element::{self, LoadElement, StoreElement};
use crate::bytecode::forms::{Compute, Forward, Memory};
use crate::bytecode::{Bytecode, Datum, Instruction, Opcode, Path};
use crate::ops::pair::{Pair, among_pairs};
use crate::ops::table::{narrow, table_of, wide};
use crate::ops::{Op, Operation, Width};

/// `First`, and then if it falls through, `Second` for the next instruction, which must be one of `Second`.
pub struct Sequence<First, Second>(PhantomData<(First, Second)>);

impl<First: Handler, Second: Handler> Handler for Sequence<First, Second> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        // SAFETY: a sequence is bound only to verified instructions of its handlers.
        unsafe { First::quick::<I>(chunk, instr, next).map(|to| then::<Second, I>(chunk, to, next)) }
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, _: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller. The instruction is the one before the next.
        unsafe { First::portable(chunk, next.sub(1), Chain::LAST) }
    }
}

/// Goes on through the instruction `to` if it is `expected`, which must be one of `H`, and that is quick.
#[inline(always)]
unsafe fn then<H: Handler, I: Isa>(chunk: &mut Chunk, to: *const Instr, expected: *const Instr) -> *const Instr {
    // SAFETY: passed on from the caller.
    if to == expected { unsafe { H::quick::<I>(chunk, &*to, to.add(1)).unwrap_or(to) } } else { to }
}

/// The jump `First`, and then if it goes to its target, `Second` for that instruction, which must be one of `Second`.
pub struct Taken<First, Second>(PhantomData<(First, Second)>);

impl<First: Handler, Second: Handler> Handler for Taken<First, Second> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let target = chunk.at(instr.of::<Forward>().target);
        // SAFETY: as for a sequence.
        unsafe { First::quick::<I>(chunk, instr, next).map(|to| then::<Second, I>(chunk, to, target)) }
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe { First::run::<I>(chunk, instr, next) }
    }
}

/// The operation `R`, and then a load of a `T` whose index is its result. That is handed over in one of the CPU's registers,
/// since the next look-up often waits for this one.
pub struct LookUp<R, T>(PhantomData<(R, T)>);

impl<R: Operation, T: Stored> Handler for LookUp<R, T> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let Compute { result, sources, .. } = instr.of();
        // SAFETY: as for a sequence.
        unsafe {
            let index = apply_to_uniforms::<R, I>(chunk.registers, sources);
            chunk.registers.set_uniform(*result, index);
            Some(LoadElement::<T>::at(chunk, &*next, index).map_or(next, |()| next.add(1)))
        }
    }

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe { Uniform::<R>::run::<I>(chunk, instr, next) }
    }
}

/// Fewer operations than this are quicker as a [`Sequence`].
pub const FEWEST_ALIKE: u32 = 3;

/// As many operations `R` in a row as the first says.
pub struct Several<R>(PhantomData<R>);

impl<R: Operation> Handler for Several<R> {
    const HAS_LOOPS: bool = Uniform::<R>::HAS_LOOPS;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        // SAFETY: passed on from the caller.
        Some(unsafe { Self::run::<I>(chunk, instr, next) })
    }

    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let registers = chunk.registers;
        // SAFETY: linking counted verified instructions of this operation.
        unsafe {
            each_alike(instr, next, |Compute { result, sources, .. }| {
                registers.set_uniform(*result, apply_to_uniforms::<R, I>(registers, sources));
            })
        }
    }
}

/// Calls `f` for an operation that linking has counted, and for those like it from `next` on. Gives the next instruction.
#[inline(always)]
pub(super) unsafe fn each_alike(instr: &Instr, next: *const Instr, mut f: impl FnMut(&Compute)) -> *const Instr {
    // SAFETY: the count is at least 1, and is of instructions of the same code.
    unsafe {
        let (mut at, end) = (next.sub(1), next.sub(1).add(instr.of::<Compute>().named[0] as usize));
        loop {
            f((*at).of());
            at = at.add(1);
            if at == end {
                return end;
            }
        }
    }
}

pub(super) fn several(opcode: Opcode) -> Option<Levels> {
    const fn if_cheap<R: Operation, const UNUSED: bool>() -> Option<Levels> {
        const { if R::ENABLED && R::OP.is_cheap() { Some(Levels::of::<Several<R>>()) } else { None } }
    }
    match opcode {
        Opcode::Uniform(op, width) => (const { table_of!(if_cheap, false) })[op as usize][width as usize],
        Opcode::UniformPair(inner, outer, width) => among_pairs!(if_cheap, false, (inner, outer, width)),
        _ => None,
    }
}

/// Where a loop has its test.
#[derive(Clone, Copy)]
enum Test {
    AtTop,
    /// There too, and the sequence starts at the back edge.
    AtTopWithoutStep,
    /// At the bottom, where it jumps to the back edge.
    JumpsBack,
    /// At the bottom, where it falls into the back edge.
    JumpsOut,
}

impl Test {
    fn handler<Step: Handler, Branch: Handler>(self) -> Levels {
        match self {
            Self::AtTop => Levels::of::<Sequence<Step, Taken<Repeat, Branch>>>(),
            Self::AtTopWithoutStep => Levels::of::<Taken<Repeat, Branch>>(),
            Self::JumpsBack => Levels::of::<Sequence<Step, Taken<Branch, Repeat>>>(),
            Self::JumpsOut => Levels::of::<Sequence<Step, Sequence<Branch, Repeat>>>(),
        }
    }
}

/// A handler for the verified instruction at `pc` and those that it leads to, if they make a sequence.
pub(super) fn starting_at(code: &Bytecode, pc: usize) -> Option<Levels> {
    special(code, pc).or_else(|| {
        // The second must not be taken from a phrase that saves more.
        any_two(opcode(code, pc)?, opcode(code, pc + 1)?).filter(|_| special(code, pc + 1).is_none())
    })
}

/// That of an instruction, unless it is an access to something other than an element.
fn opcode(code: &Bytecode, pc: usize) -> Option<Opcode> {
    let instruction = code.instructions.get(pc)?;
    let is_access = matches!(instruction.opcode, Opcode::Load(..) | Opcode::Store(..));
    (!is_access || element::operands(instruction, code).is_some()).then_some(instruction.opcode)
}

fn special(code: &Bytecode, pc: usize) -> Option<Levels> {
    loop_end(code.instructions, pc).or_else(|| {
        let [first, second] = code.instructions.get(pc..)?.first_chunk()?;
        let is_index = first.result() == Some(second.operands::<Memory>().index);
        match opcode(code, pc + 1)? {
            Opcode::Load(_, Datum::U8, _) if is_index => look_up::<u8>(first.opcode),
            Opcode::Load(_, Datum::U32, _) if is_index => look_up::<u32>(first.opcode),
            _ => None,
        }
    })
}

fn any_two(first: Opcode, second: Opcode) -> Option<Levels> {
    /// Evaluates `$output` with `$handler` standing for that of an opcode, if it is among the commonest.
    macro_rules! common {
        ($opcode:expr, $handler:ident => $output:expr) => {
            common!($opcode, $handler => $output; Copy Add Xor FMulAdd; Eq LtU LtS FLt; U8 u8, U32 u32)
        };
        ($opcode:expr, $handler:ident => $output:expr; $($op:ident)*; $($test:ident)*; $($datum:ident $type:ty),*) => {
            match $opcode {
                $(Opcode::Uniform(Op::$op, Width::W32) => {
                    type $handler = Uniform<narrow::$op>;
                    $output
                })*
                $(Opcode::BranchIf(Op::$test, Width::W32) => {
                    type $handler = BranchIf<narrow::$test>;
                    $output
                })*
                $(Opcode::Load(Path::Uniform, Datum::$datum, Width::W32) => {
                    type $handler = LoadElement<$type>;
                    $output
                }
                Opcode::Store(Path::Uniform, Datum::$datum, Width::W32) => {
                    type $handler = StoreElement<$type>;
                    $output
                })*
                _ => None,
            }
        };
    }
    fn after<First: Handler>(second: Opcode) -> Option<Levels> {
        if second == Opcode::Jump {
            return Some(Levels::of::<Sequence<First, Jump>>());
        }
        common!(second, Second => Some(Levels::of::<Sequence<First, Second>>()))
    }
    common!(first, First => after::<First>(second))
}

fn look_up<T: Stored>(index: Opcode) -> Option<Levels> {
    macro_rules! among {
        ($($single:ident)*; $($inner:ident $outer:ident),*) => {
            Some(match index {
                $(Opcode::Uniform(Op::$single, Width::W32) => Levels::of::<LookUp<narrow::$single, T>>(),)*
                $(Opcode::UniformPair(Op::$inner, Op::$outer, Width::W32) => {
                    Levels::of::<LookUp<Pair<narrow::$inner, narrow::$outer>, T>>()
                })*
                _ => return None,
            })
        };
    }
    among!(Add MulAdd And Xor ShrU; Add And, Xor And, ShrU And)
}

fn loop_end(instructions: &[Instruction], pc: usize) -> Option<Levels> {
    let opcode = |pc: usize| instructions.get(pc).map(|instruction| instruction.opcode);
    let target = |pc: usize| opcode(instructions.get(pc)?.jump()?.1 as usize);
    let (test, shape, width) = match (opcode(pc)?, opcode(pc + 1), target(pc + 1)) {
        (Opcode::Repeat, ..) => match target(pc)? {
            test @ Opcode::BranchIf(_, width) => (test, Test::AtTopWithoutStep, width),
            _ => return None,
        },
        (Opcode::Uniform(Op::Add, width), Some(second), Some(target)) => match (second, target) {
            (Opcode::Repeat, _) => (target, Test::AtTop, width),
            (Opcode::BranchIf(..), Opcode::Repeat) => (second, Test::JumpsBack, width),
            _ if opcode(pc + 2)? == Opcode::Repeat => (second, Test::JumpsOut, width),
            _ => return None,
        },
        _ => return None,
    };
    macro_rules! among {
        ($($width:ident $table:ident: $($test:ident)*;)*) => {
            match (test, width) {
                $($((Opcode::BranchIf(Op::$test, Width::$width), Width::$width) => {
                    Some(shape.handler::<Uniform<$table::Add>, BranchIf<$table::$test>>())
                })*)*
                _ => None,
            }
        };
    }
    among! {
        W32 narrow: Eq Ne LtU LtS LeU LeS;
        W64 wide: Eq Ne LtU LtS;
    }
}
