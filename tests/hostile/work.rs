//! Small modules that would have a build copy or go over the same thing again and again.

use rspirv::dr::Operand;
use rspirv::spirv::{ExecutionModel, Op, StorageClass, Word};
use spirloom::{Context, Error, FaultKind, Limit, Program, Queue};

use crate::{Module, assert_refused, limited, refusal};

/// Under a limit that is low, so that it is soon reached.
#[track_caller]
fn assert_stopped(module: &[u8], limit: Limit) {
    let (log, bytes) = refusal(&limited(limit, 100_000), module);
    assert!(log.contains(&format!("(`{}`)", limit.name())), "{}", &log[..log.len().min(500)]);
    assert!(bytes < 48 << 20, "{bytes} bytes");
}

impl Module {
    fn array(&mut self, element: Word, len: u64) -> Word {
        let len = self.code.constant_bit64(self.long, len);
        self.code.type_array(element, len)
    }
}

#[test]
fn a_thousand_entry_points_for_one_large_function() {
    let mut module = Module::new();
    let leaf = module.calling(None, &[]);
    let kernel = module.doubling(leaf, 18);
    (0..1000).for_each(|number| module.code.entry_point(ExecutionModel::Kernel, kernel, format!("k{number}"), []));
    assert_refused(&module.finish(kernel), "(`program-size`)");
}

#[test]
fn large_variables_that_nothing_sets() {
    let mut module = Module::new();
    let array = module.array(module.long, 6000);
    let pointer = module.code.type_pointer(None, StorageClass::Function, array);
    let leaf = module
        .function(None, |code| (0..1000).for_each(|_| _ = code.variable(pointer, None, StorageClass::Function, None)));
    let kernel = module.doubling(leaf, 3);
    assert_stopped(&module.finish(kernel), Limit::KernelSize);
}

#[test]
fn a_long_name_that_is_inlined_often() {
    let mut module = Module::new();
    let (long, id) = (module.long, module.code.id());
    let pointer = module.code.type_pointer(None, StorageClass::Function, long);
    let leaf = module.function(None, |code| {
        code.variable(pointer, Some(id), StorageClass::Function, None);
        code.convert_ptr_to_u(long, None, id).unwrap();
    });
    module.code.name(id, "x".repeat(200_000));
    let kernel = module.doubling(leaf, 12);
    assert_stopped(&module.finish(kernel), Limit::ProgramSize);
}

#[test]
fn a_value_of_many_empty_members() {
    let mut module = Module::new();
    let empty = module.structure(&[]);
    let element = module.structure(&[&[module.long][..], &[empty; 60_000]].concat());
    let array = module.array(element, 8192);
    let kernel = module.function(None, |code| (0..900).for_each(|_| _ = code.undef(array, None)));
    assert_stopped(&module.finish(kernel), Limit::ProgramSize);
}

#[test]
fn an_initialiser_that_doubles() {
    let mut module = Module::new();
    let innermost = (module.long, module.code.constant_bit64(module.long, 1));
    let (ty, value) = (0..56).fold(innermost, |(ty, value), level| {
        let copies = if level < 36 { 1 } else { 2 };
        let outer = module.structure(&[ty; 2][..copies]);
        (outer, module.code.constant_composite(outer, vec![value; copies]))
    });
    let pointer = module.code.type_pointer(None, StorageClass::UniformConstant, ty);
    module.code.variable(pointer, None, StorageClass::UniformConstant, Some(value));
    let kernel = module.calling(None, &[]);
    assert_stopped(&module.finish(kernel), Limit::ProgramSize);
}

#[test]
fn a_jump_to_many_large_phis() {
    let mut module = Module::new();
    let array = module.array(module.long, 6000);
    let value = module.code.constant_null(array);
    let kernel = module.function(None, |code| {
        let [from, to] = [(); 2].map(|()| code.id());
        for label in [from, to] {
            code.branch(label).unwrap();
            code.begin_block(Some(label)).unwrap();
        }
        (0..10_000).for_each(|_| _ = code.phi(array, None, [(value, from)]).unwrap());
    });
    assert_stopped(&module.finish(kernel), Limit::KernelSize);
}

#[test]
fn errors_that_each_quote_a_long_file_name() {
    let mut module = Module::new();
    let file = module.code.string("x".repeat(200_000));
    let line = [Operand::IdRef(file), Operand::LiteralBit32(1), Operand::LiteralBit32(1)];
    let line = rspirv::dr::Instruction::new(Op::Line, None, None, line.to_vec());
    module.code.module_mut().types_global_values.push(line);
    let mut module = module.bytes();
    module.extend((20_000..60_000u32).flat_map(|opcode| (1 << 16 | opcode).to_le_bytes()));
    let (log, bytes) = refusal(&Context::default(), &module);
    assert!(log.ends_with("the log is full, so the build stopped here") && bytes < 64 << 20, "{bytes} bytes");
}

#[test]
fn clearing_memory_is_paid_for_from_the_budget() {
    for (class, bytes) in [(StorageClass::Function, 4 << 20), (StorageClass::Workgroup, 256 << 10)] {
        let (context, mut module) = (Context::default().with_threads(1), Module::new());
        let kernel = module.with_array(class, bytes / 8);
        let program = Program::build(&context, &module.finish(kernel)).unwrap();
        let (kernel, mut queue) = (program.kernel("hostile").unwrap(), Queue::new(&context));
        let range = spirloom::NdRange::new([1 << 20]).with_local([1]);
        let mut launch = queue.start(&kernel, range).unwrap().with_budget(1_000_000);
        let outcome = launch.advance(u64::MAX);
        assert!(matches!(outcome, Err(Error::Fault(fault)) if fault.kind() == FaultKind::BudgetSpent));
        assert!(launch.progress().0 * bytes <= 64 << 20, "{} work-items ran", launch.progress().0);
    }
}

#[test]
fn linking_a_great_many_extensions() {
    let mut module = Module::new();
    (0..100_000).for_each(|number| module.code.extension(format!("SPV_{number}")));
    let error = spirloom::link(&Context::default(), &[&module.bytes()]).unwrap_err();
    assert!(error.to_string().contains("over 1024 capabilities and extensions"), "{error}");
}

#[test]
fn linking_kernels_that_would_each_list_many_variables() {
    let mut module = Module::new();
    module.code.set_version(1, 4);
    let pointer = module.code.type_pointer(None, StorageClass::CrossWorkgroup, module.long);
    let kernel = module.calling(None, &[]);
    for number in 0..5000 {
        module.code.variable(pointer, None, StorageClass::CrossWorkgroup, None);
        module.code.entry_point(ExecutionModel::Kernel, kernel, format!("k{number}"), []);
    }
    let error = spirloom::link(&Context::default(), &[&module.bytes()]).unwrap_err();
    assert!(error.to_string().contains("would list over 16777216 variables"), "{error}");
}
