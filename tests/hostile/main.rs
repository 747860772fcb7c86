//! Modules and launches that are made to exhaust or mislead their host. Each is refused in little memory, by a message
//! that names the cause.

mod limits;
mod work;

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, InsertPoint, Instruction, Operand};
use rspirv::spirv::{
    AddressingModel, Capability, ExecutionModel, FunctionControl, MemoryModel, Op, StorageClass, Word,
};
use spirloom::{Buffer, Context, Device, Error, Limit, NdRange, Program, Queue};

struct Module {
    code: Builder,
    void: Word,
    signature: Word,
    long: Word,
}

impl Module {
    fn new() -> Self {
        let mut code = Builder::new();
        code.set_version(1, 2);
        [Capability::Addresses, Capability::Kernel, Capability::Int64].into_iter().for_each(|one| code.capability(one));
        code.memory_model(AddressingModel::Physical64, MemoryModel::OpenCL);
        let (void, long) = (code.type_void(), code.type_int(64, 0));
        Self { signature: code.type_function(void, []), code, void, long }
    }

    fn function(&mut self, id: Option<Word>, body: impl FnOnce(&mut Builder)) -> Word {
        let id = self.code.begin_function(self.void, id, FunctionControl::NONE, self.signature).unwrap();
        self.code.begin_block(None).unwrap();
        body(&mut self.code);
        self.code.ret().unwrap();
        self.code.end_function().unwrap();
        id
    }

    fn calling(&mut self, id: Option<Word>, callees: &[Word]) -> Word {
        let void = self.void;
        self.function(id, |code| {
            callees.iter().for_each(|&callee| _ = code.function_call(void, None, callee, []).unwrap())
        })
    }

    /// A function that calls `leaf` 2^`levels` times.
    fn doubling(&mut self, leaf: Word, levels: u32) -> Word {
        (0..levels).fold(leaf, |callee, _| self.calling(None, &[callee; 2]))
    }

    fn structure(&mut self, members: &[Word]) -> Word {
        let id = self.code.id();
        self.code.type_struct_id(Some(id), members.iter().copied())
    }

    /// A function that writes, in a way that cannot be dropped, to the first element of a new variable.
    fn with_array(&mut self, class: StorageClass, len: u64) -> Word {
        let (len, zero) = (self.code.constant_bit64(self.long, len), self.code.constant_bit64(self.long, 0));
        let array = self.code.type_array(self.long, len);
        let [pointer, element] = [array, self.long].map(|pointee| self.code.type_pointer(None, class, pointee));
        let global = (class != StorageClass::Function).then(|| self.code.variable(pointer, None, class, None));
        let long = self.long;
        self.function(None, |code| {
            let variable = global.unwrap_or_else(|| code.variable(pointer, None, class, None));
            let address = code.convert_ptr_to_u(long, None, variable).unwrap();
            let first = code.access_chain(element, None, variable, [zero]).unwrap();
            code.store(first, address, None, []).unwrap();
        })
    }

    fn finish(mut self, kernel: Word) -> Vec<u8> {
        self.code.entry_point(ExecutionModel::Kernel, kernel, "hostile", []);
        self.bytes()
    }

    fn bytes(self) -> Vec<u8> {
        self.code.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect()
    }
}

fn limited(limit: Limit, value: u64) -> Context {
    Context::new(Device::default().with_limit(limit, value).unwrap())
}

/// The log of a build that fails, and the most memory that it took.
#[track_caller]
fn refusal(context: &Context, module: &[u8]) -> (String, u64) {
    let (began, mut outcome) = (std::time::Instant::now(), None);
    let heap = allocation_counter::measure(|| outcome = Program::build(context, module).err());
    println!("refused in {:.1?} and {} bytes", began.elapsed(), heap.bytes_max);
    let Some(Error::Build(log)) = outcome else { panic!("expected a failed build, got {outcome:?}") };
    (log.to_string(), heap.bytes_max)
}

/// A refusal may take memory in proportion to the module, and no more.
#[track_caller]
fn assert_refused(module: &[u8], words: &str) {
    let (log, bytes) = refusal(&Context::default(), module);
    assert!(log.contains(words), "{log}");
    assert!(bytes < (64 << 10) + 8 * module.len() as u64, "{bytes} bytes");
}

#[test]
fn four_billion_ids() {
    let header: Vec<u8> = [0x0723_0203, 0x1_0000, 0, u32::MAX, 0].into_iter().flat_map(u32::to_le_bytes).collect();
    assert_refused(&header, "bound on ids is over the limit of 4194303");
}

#[test]
fn recursion() {
    let mut module = Module::new();
    let first = module.code.id();
    let second = module.calling(None, &[first]);
    module.calling(Some(first), &[second]);
    let kernel = module.calling(None, &[first]);
    assert_refused(&module.finish(kernel), "is recursive");
}

#[test]
fn calls_that_double_at_each_of_sixty_levels() {
    let mut module = Module::new();
    let leaf = module.calling(None, &[]);
    let kernel = module.doubling(leaf, 60);
    assert_refused(&module.finish(kernel), "once its calls are inlined, is over the limit of 2000000");
}

#[test]
fn a_chain_of_calls_deeper_than_any_stack_builds() {
    let mut module = Module::new();
    let leaf = module.calling(None, &[]);
    let kernel = (0..20_000).fold(leaf, |callee, _| module.calling(None, &[callee]));
    let program = Program::build(&Context::default(), &module.finish(kernel)).unwrap();
    assert_eq!(program.kernels().count(), 1);
}

#[test]
fn types_nested_a_hundred_thousand_deep() {
    let mut module = Module::new();
    (0..100_000).fold(module.long, |inner, _| module.structure(&[inner]));
    let kernel = module.calling(None, &[]);
    assert_refused(&module.finish(kernel), "the depth of nested types is over the limit of 64");
}

#[test]
fn arrays_of_a_terabyte() {
    for (class, words) in [
        (StorageClass::Function, "private memory, in bytes for each work-item, is over the limit"),
        (StorageClass::Workgroup, "local memory, in bytes, is over the limit"),
        (StorageClass::CrossWorkgroup, "over the limit"),
    ] {
        let mut module = Module::new();
        let kernel = module.with_array(class, 1 << 37);
        assert_refused(&module.finish(kernel), words);
    }
}

#[test]
fn a_range_whose_size_overflows() {
    let (context, mut module) = (Context::default(), Module::new());
    let kernel = module.calling(None, &[]);
    let program = Program::build(&context, &module.finish(kernel)).unwrap();
    let kernel = program.kernel("hostile").unwrap();
    for range in [NdRange::new([usize::MAX / 2; 3]), NdRange::new([2]).with_offset([usize::MAX])] {
        let error = Queue::new(&context).run(&kernel, range).unwrap_err();
        assert!(matches!(error, Error::InvalidRange(_)) && error.to_string().contains("bits"), "{error}");
    }
}

#[test]
fn a_buffer_larger_than_memory() {
    for len in [usize::MAX, usize::MAX / 64] {
        let error = Buffer::<u32>::zeroed(&Context::default(), len).unwrap_err();
        assert!(matches!(error, Error::OutOfMemory { .. }) && error.to_string().contains("limit"), "{error}");
    }
}

#[test]
fn integers_of_different_widths_in_one_operation() {
    let module = |op: Op, [result, first, second]: [u32; 3]| {
        let mut module = Module::new();
        let result = if result == 1 { module.code.type_bool() } else { module.code.type_int(result, 0) };
        let operands = [first, second].map(|bits| {
            let int = module.code.type_int(bits, 0);
            Operand::IdRef(module.code.constant_bit32(int, 1))
        });
        let kernel = module.function(None, |code| {
            let instruction = Instruction::new(op, Some(result), Some(code.id()), operands.into());
            code.insert_into_block(InsertPoint::End, instruction).unwrap();
        });
        module.finish(kernel)
    };
    for (op, bits) in [(Op::ShiftLeftLogical, [16, 32, 16]), (Op::IAdd, [8, 8, 32]), (Op::ULessThan, [1, 16, 8])] {
        assert_refused(&module(op, bits), &format!("Op{op:?} has operands of the wrong type"));
    }
    // A shift's count may be of any width.
    Program::build(&Context::default(), &module(Op::ShiftLeftLogical, [16, 16, 32])).unwrap();
}
