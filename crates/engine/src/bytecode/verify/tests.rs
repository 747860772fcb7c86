//! Each test makes one thing wrong in code that is otherwise accepted.

use std::vec::Vec;

use super::Malformed;
use crate::bytecode::forms::{self, BackEdge, Bare, Branch, Compute, Form, Forward, Memory};
use crate::bytecode::*;
use crate::ops::Op;
use crate::ops::Width::{self, W32, W64};

const UNIFORMS: u32 = 20;
const VARYINGS: u32 = 24;
const U: Reg = Reg::uniform(1);
const V: Reg = Reg::varying(1, W32);
const LOAN: Reg = Reg::borrowed(3);

fn one(opcode: Opcode, operands: impl Form) -> Instruction {
    Instruction::new(opcode, operands)
}

fn code(instructions: &[Instruction]) -> Bytecode<'_> {
    let extent = Extent { body: 1, uniforms: UNIFORMS, varyings: VARYINGS, ..Extent::default() };
    Bytecode { instructions, constants: &[], inputs: &[], axes: &[], sites: &[], extent }
}

/// A body between an empty prologue and a return, so that its first instruction has the index 1.
fn framed(body: &[Instruction]) -> Vec<Instruction> {
    let end = [one(Opcode::Return, Bare {})];
    [&end[..], body, &end].concat()
}

#[track_caller]
fn check(body: &[Instruction], expected: Result<(), Malformed>) {
    assert_eq!(code(&framed(body)).verify(), expected, "{body:?}");
}

fn load(path: Path, datum: Datum, operands: Memory) -> Instruction {
    one(Opcode::Load(path, datum, W32), operands)
}

fn lending(loan: Reg) -> Instruction {
    load(Path::Varying, Datum::U32, Memory { result: V, index: V, value: loan, ..Memory::default() })
}

fn reading(source: Reg, width: Width) -> Instruction {
    let operands = Compute { result: Reg::varying(4, width), sources: [source, U, Reg::NONE], ..Compute::default() };
    one(Opcode::Varying(Op::Add, width), operands)
}

fn store(index: Width) -> Instruction {
    let operands = Memory { index: Reg::varying(2, index), value: V, ..Memory::default() };
    one(Opcode::Store(Path::Varying, Datum::U32, index), operands)
}

/// A word that suits an operand of the instruction at index 1, and those nearest to it that do not.
fn samples(operand: Operand) -> (u32, Vec<u32>) {
    let other = |width| if width == W32 { W64 } else { W32 };
    let last = |width: Width| Reg::varying(VARYINGS - width.bits() / 32, width);
    let beyond = |width| Reg::varying(last(width).index() + 1, width);
    let (uniform, past, ragged) = (Reg::uniform(UNIFORMS - 1), Reg::uniform(UNIFORMS), Reg(4));
    let (good, bad) = match operand {
        Operand::Unused => return (0, [1].into()),
        Operand::Number => return (0, Vec::new()),
        Operand::Cost => return (1, [0].into()),
        Operand::Truth => return (u32::MAX, [1].into()),
        Operand::Ahead => return (2, [0, 1, 3, u32::MAX].into()),
        Operand::Behind => return (1, [2, u32::MAX].into()),
        Operand::Read(fit) | Operand::Write(fit) => match fit {
            Fit::Uniform => (uniform, [past, ragged, LOAN, V].to_vec()),
            Fit::Varying(width) => (last(width), [beyond(width), last(other(width)), uniform, LOAN].to_vec()),
            Fit::Either(width) | Fit::Lent(width) => {
                (last(width), [beyond(width), last(other(width)), past, ragged, LOAN].to_vec())
            }
            Fit::Any => (last(W64), [beyond(W32), beyond(W64), past, ragged, LOAN].to_vec()),
        },
        Operand::Loan(_) => (Reg::borrowed(VARYINGS - 1), [Reg::borrowed(VARYINGS), uniform, V].to_vec()),
        Operand::State | Operand::Records => unreachable!("a stream has a test of its own"),
    };
    (good.0, bad.into_iter().map(|reg| reg.0).collect())
}

#[test]
fn every_operand_of_every_instruction_is_checked() {
    use Opcode::*;
    let mut opcodes =
        [Jump, Repeat, IfStraggling, SingleOut, Pick, Return, Unreachable, Barrier, Yield, Fence].to_vec();
    opcodes.extend([AddressOf, RegionAt, SpaceOf, Print, Probe(None)]);
    for width in [W32, W64] {
        for op in [Op::Abs, Op::Select, Op::WidenU, Op::Narrow] {
            opcodes.extend([Uniform(op, width), Varying(op, width)]);
        }
        opcodes.extend([UniformPair(Op::Shl, Op::Xor, width), VaryingPair(Op::Shl, Op::Xor, width), Blend(width)]);
        opcodes.extend([BranchIf(Op::Eq, width), SplitIf(Op::Eq, width), Survey(width), Probe(Some(width))]);
        opcodes.extend([Combine(Op::Add, width), Shuffle(width), Atomic(Op::Add, Datum::U64, width)]);
        for path in [Path::Uniform, Path::Varying, Path::Private, Path::Each] {
            opcodes.extend([Load(path, Datum::I8, width), Load(path, Datum::U64, width)]);
            opcodes.extend([Store(path, Datum::U16, width), Store(path, Datum::U64, width)]);
        }
    }
    for opcode in opcodes {
        let good = Instruction { opcode, words: opcode.operands().map(|operand| samples(operand).0) };
        check(&[good], Ok(()));
        for (position, operand) in opcode.operands().into_iter().enumerate() {
            for word in samples(operand).1 {
                let mut bad = good;
                bad.words[position] = word;
                check(&[bad], Err(Malformed(1)));
                assert_eq!(code(&framed(&[bad])).verify_plain(), Err(Malformed(1)));
            }
        }
    }
}

#[test]
fn the_code_has_two_ends_and_room_for_what_it_is_given() {
    let all = framed(&[one(Opcode::Fence, Bare {})]);
    let good = code(&all);
    let starting = |body| Bytecode { extent: Extent { body, ..good.extent }, ..good };
    let given = Bytecode { constants: &[0; UNIFORMS as usize - 1], inputs: &[Input::WorkDim], ..good };
    assert_eq!(given.verify(), Ok(()));
    for bad in [
        starting(0),
        starting(2),
        starting(3),
        code(&[]),
        code(&all[..2]),
        Bytecode { inputs: &[Input::WorkDim; 2], ..given },
        Bytecode { axes: &[Axis::Zero; VARYINGS as usize + 1], ..good },
    ] {
        assert_eq!((bad.verify(), bad.verify_plain()), (Err(Malformed(0)), Err(Malformed(0))), "{bad:?}");
    }
}

#[test]
fn what_differs_by_lane_needs_a_varying_result() {
    for (index, value) in [(V, Reg::NONE), (U, LOAN)] {
        let operands = Memory { result: V, index, value, ..Memory::default() };
        check(&[load(Path::Private, Datum::U32, operands)], Ok(()));
        check(&[load(Path::Private, Datum::U32, Memory { result: U, ..operands })], Err(Malformed(1)));
    }
    let atomic = Memory { result: U, index: V, ..Memory::default() };
    check(&[one(Opcode::Atomic(Op::Add, Datum::U32, W32), atomic)], Err(Malformed(1)));
}

#[test]
fn the_bound_of_an_axis_is_uniform() {
    for (axis, expected) in [(0, Ok(())), (1, Ok(())), (2, Err(Malformed(1))), (3, Err(Malformed(1)))] {
        let operands = Branch { target: 2, sources: [V, U, Reg::NONE], axis, ..Branch::default() };
        check(&[one(Opcode::SplitIf(Op::LtU, W32), operands)], expected);
    }
}

#[test]
fn a_loan_is_read_only_while_it_stands() {
    let (lend, read) = (lending(LOAN), reading(LOAN, W32));
    assert_eq!(code(&framed(&[lend, read])).verify_plain(), Err(Malformed(2)));
    if crate::SMALL {
        return check(&[lend, read], Err(Malformed(2)));
    }
    check(&[lend, reading(U, W32), read], Ok(()));
    check(&[lend, reading(LOAN, W64)], Err(Malformed(2)));
    check(&[lending(Reg::borrowed(4)), read], Err(Malformed(2)));
    let test = forms::Branch { target: 4, sources: [LOAN, U, Reg::NONE], ..Default::default() };
    let split = one(Opcode::SplitIf(Op::LtU, W32), test);
    check(&[lend, read, split], Ok(()));
    let wide = Memory { result: Reg::varying(4, W64), index: V, value: LOAN, ..Memory::default() };
    for between in [
        store(W32),
        one(Opcode::Barrier, Bare {}),
        one(Opcode::SingleOut, Forward { target: 4 }),
        one(Opcode::IfStraggling, forms::Straggle { target: 4, turns: U }),
        split,
        load(Path::Varying, Datum::U64, wide),
    ] {
        check(&[lend, between, read], Err(Malformed(3)));
    }
    check(&[one(Opcode::Jump, Forward { target: 3 }), lend, read], Err(Malformed(3)));
    check(&[lend, read, one(Opcode::Repeat, BackEdge { target: 2, cost: 1 })], Err(Malformed(2)));
}
