//! Instructions with too many operands, or too few.

use spirv::Op;

use crate::{Module, refusal};

/// Whether any number of operands can be right, or only the types or the extended instruction set say how many are.
fn is_open(op: Op) -> bool {
    op.is_debug() && op != Op::Line
        || op.is_annotation()
        || matches!(op, Op::Extension | Op::ExtInstImport | Op::ExtInst | Op::EntryPoint | Op::ExecutionMode)
        || matches!(op, Op::TypeStruct | Op::TypeOpaque | Op::TypeFloat | Op::TypeImage | Op::Variable)
        || matches!(op, Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain)
        || matches!(op, Op::ImageRead | Op::ImageWrite | Op::CopyMemorySized | Op::LoopMerge | Op::TypeFunction)
}

fn assert_counted(module: &Module, index: usize) {
    let (op, operands) = &module.instructions[index];
    let more = [&operands[..], &[operands.last().copied().unwrap_or(1)]].concat();
    for wrong in [Some(more), operands.split_last().map(|(_, fewer)| fewer.to_vec())].into_iter().flatten() {
        let mut module = module.clone();
        module.instructions[index].1 = wrong;
        let log = refusal(&module.bytes());
        assert!(log.contains("invalid SPIR-V"), "{op:?} with {:?}: {log}", module.instructions[index].1);
    }
}

#[test]
fn each_kind_of_instruction_is_refused_with_an_operand_more_or_less() {
    let mut tried = Vec::new();
    let sources = [("control", "branches"), ("atomic", "classic"), ("vector", "swizzles"), ("image", "sampling")];
    for (topic, source) in sources {
        let module = Module::case(topic, &format!("{source}.clang15-O2-64"));
        assert_eq!(refusal(&module.bytes()), "");
        for (index, &(op, _)) in module.instructions.iter().enumerate() {
            if !is_open(op) && !tried.contains(&op) {
                tried.push(op);
                assert_counted(&module, index);
            }
        }
    }
    assert!(tried.len() > 60, "{tried:?}");
}

#[test]
fn a_kernel_has_the_parameters_of_its_type() {
    let mut module = Module::case("race", "saxpy.clang15-O2-64");
    let (_, signature) = module.instructions.iter_mut().find(|(op, _)| *op == Op::TypeFunction).unwrap();
    signature.pop();
    assert!(refusal(&module.bytes()).contains("another number of parameters"));
}

/// The function's declaration agrees with its calls, as it would if the source had one of its own.
#[test]
fn an_imported_built_in_is_refused_with_an_argument_more() {
    let mut module = Module::case("extension", "imports.clang22-64");
    let is_import = |pair: &[(Op, Vec<u32>)]| pair[0].0 == Op::FunctionParameter && pair[1].0 == Op::FunctionEnd;
    let last = module.instructions.windows(2).position(is_import).unwrap();
    let head = module.instructions[..last].iter().rposition(|(op, _)| *op == Op::Function).unwrap();
    let (&[_, function, _, ty], extra) = (&module.instructions[head].1[..], module.instructions[last].1[0]) else {
        unreachable!()
    };
    let (new_type, parameter) = (module.fresh_id(), module.fresh_id());
    let declared = module.instructions.iter().position(|(op, it)| *op == Op::TypeFunction && it[0] == ty).unwrap();
    let signature = [&[new_type], &module.instructions[declared].1[1..], &[extra]].concat();
    module.instructions[head].1[3] = new_type;
    module.instructions.insert(last + 1, (Op::FunctionParameter, vec![extra, parameter]));
    module.instructions.insert(declared + 1, (Op::TypeFunction, signature));
    for (_, call) in module.instructions.iter_mut().filter(|(op, it)| *op == Op::FunctionCall && it[2] == function) {
        call.push(call[call.len() - 1]);
    }
    let log = refusal(&module.bytes());
    assert!(log.contains("a call to `") && log.contains("too many operands"), "{log}");
}
