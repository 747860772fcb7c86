//! Every instruction of OpenCL.std builds, with the right number of operands and no other.

use rspirv::grammar::OPENCL_STD_100_INSTRUCTION_TABLE;
use spirloom::{Context, Program};
use spirv::{AddressingModel, ExecutionModel, MemoryModel, Op, OpenclStd100Op as Std, StorageClass};

// The ids of the types.
const VOID: u32 = 1;
const FLOAT: u32 = 2;
const INT: u32 = 3;
const LONG: u32 = 4;
const FLOAT4: u32 = 5;
const INT4: u32 = 6;
const POINTER: u32 = 7;
/// Stands for a constant, empty string.
const FORMAT: u32 = 8;
/// The kernel has a parameter of each type from `FLOAT` to `POINTER`, whose id is this much higher.
const PARAMETERS: u32 = 20;

/// The types of a function's result and operands. Literal operands are left to the caller.
fn signature(function: Std) -> (u32, &'static [u32]) {
    let name = format!("{function:?}");
    let count = OPENCL_STD_100_INSTRUCTION_TABLE.lookup_opcode(function as u32).unwrap().operands.len();
    match function {
        Std::ilogb => (INT, &[FLOAT]),
        Std::nan => (FLOAT, &[INT]),
        Std::ldexp | Std::pown | Std::rootn => (FLOAT, &[FLOAT, INT]),
        Std::fract | Std::frexp | Std::lgamma_r | Std::modf | Std::sincos => (FLOAT, &[FLOAT, POINTER]),
        Std::remquo => (FLOAT, &[FLOAT, FLOAT, POINTER]),
        Std::s_upsample | Std::u_upsample => (LONG, &[INT, INT]),
        Std::length | Std::fast_length => (FLOAT, &[FLOAT4]),
        Std::distance | Std::fast_distance => (FLOAT, &[FLOAT4, FLOAT4]),
        Std::cross => (FLOAT4, &[FLOAT4, FLOAT4]),
        Std::normalize | Std::fast_normalize => (FLOAT4, &[FLOAT4]),
        Std::shuffle => (FLOAT4, &[FLOAT4, INT4]),
        Std::shuffle2 => (FLOAT4, &[FLOAT4, FLOAT4, INT4]),
        Std::prefetch => (VOID, &[POINTER, LONG]),
        Std::printf => (INT, &[FORMAT]),
        Std::vload_half => (FLOAT, &[LONG, POINTER]),
        Std::vstore_half | Std::vstore_half_r => (VOID, &[FLOAT, LONG, POINTER]),
        _ if name.starts_with("vload") => (FLOAT4, &[LONG, POINTER]),
        _ if name.starts_with("vstore") => (VOID, &[FLOAT4, LONG, POINTER]),
        // The rest have operands of their result's type.
        Std::clz | Std::ctz | Std::popcount | Std::rotate | Std::select | Std::bitselect => (INT, &[INT; 3][..count]),
        _ if name.starts_with("s_") || name.starts_with("u_") => (INT, &[INT; 3][..count]),
        _ => (FLOAT, &[FLOAT; 3][..count]),
    }
}

fn literal(function: Std) -> Option<u32> {
    match function {
        Std::vloadn | Std::vload_halfn | Std::vloada_halfn => Some(4),
        Std::vstore_half_r | Std::vstore_halfn_r | Std::vstorea_halfn_r => Some(spirv::FPRoundingMode::RTZ as u32),
        _ => None,
    }
}

/// A kernel that stores what the function with this number gives.
fn module(number: u32, (result, operands): (u32, &[u32]), literal: Option<u32>) -> Vec<u8> {
    let [set, kernel, signature, label, value, byte, one, text, constant, empty] =
        std::array::from_fn(|i| 10 + i as u32);
    let mut words = vec![spirv::MAGIC_NUMBER, 0x1_0000, 0, 2 * PARAMETERS, 0];
    let mut add = |op: Op, operands: &[u32]| {
        words.push((operands.len() as u32 + 1) << 16 | op as u32);
        words.extend(operands);
    };
    let name = [*b"Open", *b"CL.s", *b"td\0\0"].map(u32::from_le_bytes);
    add(Op::ExtInstImport, &[set, name[0], name[1], name[2]]);
    add(Op::MemoryModel, &[AddressingModel::Physical64 as u32, MemoryModel::OpenCL as u32]);
    add(Op::EntryPoint, &[ExecutionModel::Kernel as u32, kernel, b'k'.into()]);
    add(Op::TypeVoid, &[VOID]);
    add(Op::TypeFloat, &[FLOAT, 32]);
    [[INT, 32, 0], [LONG, 64, 0], [byte, 8, 0]].iter().for_each(|operands| add(Op::TypeInt, operands));
    [[FLOAT4, FLOAT, 4], [INT4, INT, 4]].iter().for_each(|operands| add(Op::TypeVector, operands));
    add(Op::TypePointer, &[POINTER, StorageClass::CrossWorkgroup as u32, FLOAT]);
    add(Op::Constant, &[INT, one, 1]);
    add(Op::TypeArray, &[text, byte, one]);
    add(Op::TypePointer, &[constant, StorageClass::UniformConstant as u32, text]);
    add(Op::ConstantNull, &[text, empty]);
    add(Op::Variable, &[constant, FORMAT + PARAMETERS, StorageClass::UniformConstant as u32, empty]);
    add(Op::TypeFunction, &[signature, VOID, FLOAT, INT, LONG, FLOAT4, INT4, POINTER]);
    add(Op::Function, &[VOID, kernel, 0, signature]);
    (FLOAT..=POINTER).for_each(|ty| add(Op::FunctionParameter, &[ty, ty + PARAMETERS]));
    add(Op::Label, &[label]);
    let operands = operands.iter().map(|ty| ty + PARAMETERS).chain(literal);
    add(Op::ExtInst, &[result, value, set, number].into_iter().chain(operands).collect::<Vec<_>>());
    if result != VOID {
        add(Op::Store, &[POINTER + PARAMETERS, value]);
    }
    add(Op::Return, &[]);
    add(Op::FunctionEnd, &[]);
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn no_function_is_missing() {
    let functions: Vec<Std> = (0..1000).filter_map(Std::from_u32).collect();
    assert!(functions.len() > 150);
    let failure = |&function: &Std| {
        let module = module(function as u32, signature(function), literal(function));
        let error = Program::build(&Context::default(), &module).err()?;
        Some(format!("{function:?}: {error}"))
    };
    assert_eq!(functions.iter().filter_map(failure).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_unknown_function_is_refused() {
    let error = Program::build(&Context::default(), &module(999, (FLOAT, &[FLOAT]), None)).unwrap_err();
    assert!(error.to_string().contains("the OpenCL.std function #999 is not supported"), "{error}");
}

#[test]
fn each_function_is_refused_with_an_operand_more_or_less() {
    for function in (0..1000).filter_map(Std::from_u32) {
        let (result, operands) = signature(function);
        let mut wrong = vec![("too few", operands[1..].to_vec())];
        wrong.extend((function != Std::printf).then(|| ("too many", [operands, &[INT]].concat())));
        for (complaint, operands) in wrong {
            let module = module(function as u32, (result, &operands), literal(function));
            let error = Program::build(&Context::default(), &module).unwrap_err().to_string();
            assert!(error.contains(&format!("function {function:?} has {complaint} operands")), "{error}");
        }
    }
}
