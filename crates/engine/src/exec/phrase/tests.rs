//! A phrase's handler trusts what it was picked for, so each test makes one thing wrong in instructions that have one.

use crate::bytecode::forms::{self, Bare, Compute, Memory};
use crate::bytecode::{Bytecode, Datum, Extent, Instruction, Opcode, Path, Reg};
use crate::ops::Op;
use crate::ops::Width::{self, W32, W64};

const U: Reg = Reg::uniform(1);
const INDEX: Reg = Reg::varying(0, W32);
const A: Reg = Reg::varying(1, W32);
const B: Reg = Reg::varying(2, W32);
const TOTAL: Reg = Reg::varying(3, W32);

fn starting_at(instructions: &[Instruction], pc: usize) -> Option<forms::Words> {
    let code = Bytecode { instructions, constants: &[], inputs: &[], axes: &[], sites: &[], extent: Extent::default() };
    super::starting_at(&code, pc).map(|(_, words)| words)
}

fn together(count: u8) -> Instruction {
    Instruction::new(Opcode::Together(count), Bare {})
}

fn load(datum: Datum, result: Reg) -> Instruction {
    Instruction::new(Opcode::Load(Path::Varying, datum, W32), Memory { result, index: INDEX, ..Memory::default() })
}

fn store(datum: Datum, value: Reg) -> Instruction {
    Instruction::new(Opcode::Store(Path::Varying, datum, W32), Memory { value, index: INDEX, ..Memory::default() })
}

fn compute(op: Op, width: Width, result: Reg, sources: [Reg; 3]) -> Instruction {
    Instruction::new(Opcode::Varying(op, width), Compute { result, sources, named: [0; 3] })
}

fn with(instruction: Instruction, change: impl FnOnce(&mut Memory)) -> Instruction {
    let mut operands = *instruction.operands();
    change(&mut operands);
    Instruction::new(instruction.opcode, operands)
}

#[track_caller]
fn check(good: &[&[Instruction]], bad: &[&[Instruction]]) {
    for phrase in good {
        assert!(starting_at(phrase, 0).is_some(), "{phrase:?}");
        assert!(starting_at(&phrase[..phrase.len() - 1], 0).is_none(), "{phrase:?} without its end");
    }
    bad.iter().for_each(|phrase| assert!(starting_at(phrase, 0).is_none(), "{phrase:?}"));
}

#[test]
fn a_result_goes_to_memory_only_for_a_store_of_all_of_it() {
    let (two, add) = (together(2), compute(Op::Add, W32, A, [A, B, Reg::NONE]));
    let private = Instruction { opcode: Opcode::Store(Path::Private, Datum::U32, W32), ..store(Datum::U32, A) };
    check(
        &[&[two, add, store(Datum::U32, A)]],
        &[
            &[two, add, store(Datum::U16, A)],
            &[two, add, store(Datum::U64, A)],
            &[two, add, store(Datum::U32, B)],
            &[two, add, private],
            &[two, load(Datum::U32, A), store(Datum::U32, A)],
        ],
    );
}

#[test]
fn the_members_of_a_bundle_are_alike() {
    let (two, first, second) = (together(2), load(Datum::U32, A), load(Datum::U32, B));
    check(
        &[&[two, first, second], &[two, store(Datum::U8, A), store(Datum::U8, B)]],
        &[
            &[two, first, with(second, |memory| memory.region = U)],
            &[two, first, with(second, |memory| memory.index = TOTAL)],
            &[two, first, load(Datum::U8, B)],
            &[together(1), first],
            &[together(5), first, first, first, first, first],
        ],
    );
}

#[test]
fn a_stream_serves_a_load_of_at_most_a_word() {
    let stream = Instruction::new(Opcode::Stream, forms::Stream::default());
    check(&[&[stream, load(Datum::I8, A)]], &[&[stream, load(Datum::U64, A)], &[stream, store(Datum::U32, A)]]);
}

#[test]
fn a_sum_adds_its_loads_to_its_own_result() {
    let sum = Instruction::new(Opcode::Sum, forms::Sum::default());
    let (a, b) = (load(Datum::U32, A), load(Datum::U32, B));
    let add = |sources| compute(Op::FMulAdd, W32, TOTAL, sources);
    check(
        &[
            &[sum, a, b, add([B, A, TOTAL])],
            &[sum, a, add([A, A, TOTAL])],
            &[sum, a, add([A, U, TOTAL])],
            &[sum, load(Datum::I16, A), compute(Op::Add, W32, TOTAL, [TOTAL, A, Reg::NONE])],
        ],
        &[
            &[sum, a, b, add([A, B, INDEX])],
            &[sum, a, b, add([A, A, TOTAL])],
            &[sum, a, add([A, B, TOTAL])],
            &[sum, a, add([B, U, TOTAL])],
            &[sum, a, load(Datum::U16, B), add([A, B, TOTAL])],
            &[sum, load(Datum::U8, A), compute(Op::MulAdd, W32, TOTAL, [A, U, TOTAL])],
            &[sum, a, b, compute(Op::FMulAdd, W64, TOTAL, [A, B, TOTAL])],
            &[sum, a, b, compute(Op::FMulSub, W32, TOTAL, [A, B, TOTAL])],
        ],
    );
}

#[test]
fn operations_are_counted_together_only_if_their_operands_have_the_same_forms() {
    let (lanes, fixed) = (compute(Op::Add, W32, A, [A, B, Reg::NONE]), compute(Op::Add, W32, A, [A, U, Reg::NONE]));
    let other = compute(Op::Sub, W32, A, [A, B, Reg::NONE]);
    let count = |all: &[Instruction]| starting_at(all, 0).map(|words| forms::view::<Compute>(&words).named[0]);
    let counts = [&[lanes, lanes, lanes, other][..], &[lanes, fixed, lanes], &[lanes; 40]].map(count);
    let is_specialised = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
    assert_eq!(counts, [3, 1, 16].map(|count| is_specialised.then_some(count)));
}
