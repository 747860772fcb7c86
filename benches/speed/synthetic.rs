//! Large modules of several shapes, since a pass can be linear in instructions and quadratic in blocks or variables.

use rspirv::binary::Assemble;
use rspirv::dr::Builder;
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionModel, FunctionControl, MemoryModel, StorageClass, Word,
};

use crate::harness::Result;

/// Adds a piece to the kernel that turns one value into the next, and says how many instructions it took.
pub type Shape = fn(&mut Kernel, Word) -> Result<(Word, usize)>;

pub const SHAPES: &[(&str, Shape)] =
    &[("one block", arithmetic), ("branches", branch), ("loops", counted_loop), ("variables", variable)];

pub struct Kernel {
    code: Builder,
    uint: Word,
    boolean: Word,
    /// The work-item's id, and the address of its element of the buffer.
    id: Word,
    cell: Word,
    block: Word,
    /// The private variables that the entry block must declare.
    variables: Vec<Word>,
}

impl Kernel {
    fn begin(&mut self, block: Word) -> Result<()> {
        self.block = self.code.begin_block(Some(block))?;
        Ok(())
    }
}

fn arithmetic(k: &mut Kernel, x: Word) -> Result<(Word, usize)> {
    let square = k.code.i_mul(k.uint, None, x, x)?;
    let sum = k.code.i_add(k.uint, None, square, k.id)?;
    Ok((k.code.bitwise_xor(k.uint, None, sum, x)?, 3))
}

/// The store keeps the branch from becoming a select.
fn branch(k: &mut Kernel, x: Word) -> Result<(Word, usize)> {
    let (before, taken, join) = (k.block, k.code.id(), k.code.id());
    let less = k.code.u_less_than(k.boolean, None, x, k.id)?;
    k.code.branch_conditional(less, taken, join, [])?;
    k.begin(taken)?;
    let (changed, count) = arithmetic(k, x)?;
    k.code.store(k.cell, changed, None, [])?;
    k.code.branch(join)?;
    k.begin(join)?;
    Ok((k.code.phi(k.uint, None, [(x, before), (changed, taken)])?, count + 7))
}

fn counted_loop(k: &mut Kernel, x: Word) -> Result<(Word, usize)> {
    let (before, body, after, next) = (k.block, k.code.id(), k.code.id(), k.code.id());
    k.code.branch(body)?;
    k.begin(body)?;
    let current = k.code.phi(k.uint, None, [(x, before), (next, body)])?;
    let (changed, count) = arithmetic(k, current)?;
    k.code.i_sub(k.uint, Some(next), changed, x)?;
    let again = k.code.u_less_than(k.boolean, None, next, k.id)?;
    k.code.branch_conditional(again, body, after, [])?;
    k.begin(after)?;
    Ok((next, count + 7))
}

/// As unoptimised code does, keeps a value in a variable of its own across a branch.
fn variable(k: &mut Kernel, x: Word) -> Result<(Word, usize)> {
    let slot = k.code.id();
    k.variables.push(slot);
    k.code.store(slot, x, None, [])?;
    let (changed, count) = branch(k, x)?;
    let kept = k.code.load(k.uint, None, slot, None, [])?;
    Ok((k.code.i_add(k.uint, None, kept, changed)?, count + 4))
}

/// A module whose one kernel repeats `shape` until it has about that many instructions.
pub fn module(shape: Shape, instructions: usize) -> Result<Vec<u8>> {
    let mut code = Builder::new();
    code.set_version(1, 2);
    code.capability(Capability::Addresses);
    code.capability(Capability::Kernel);
    code.memory_model(AddressingModel::Physical32, MemoryModel::OpenCL);
    let (void, boolean, uint) = (code.type_void(), code.type_bool(), code.type_int(32, 0));
    let uint3 = code.type_vector(uint, 3);
    let id_pointer = code.type_pointer(None, StorageClass::Input, uint3);
    let global_pointer = code.type_pointer(None, StorageClass::CrossWorkgroup, uint);
    let private_pointer = code.type_pointer(None, StorageClass::Function, uint);
    let global_id = code.variable(id_pointer, None, StorageClass::Input, None);
    code.decorate(global_id, Decoration::BuiltIn, [BuiltIn::GlobalInvocationId.into()]);

    let signature = code.type_function(void, [global_pointer]);
    let function = code.begin_function(void, None, FunctionControl::NONE, signature)?;
    code.entry_point(ExecutionModel::Kernel, function, "large", [global_id]);
    let (buffer, block) = (code.function_parameter(global_pointer)?, code.id());
    code.begin_block(None)?;
    code.branch(block)?;
    code.begin_block(Some(block))?;
    let ids = code.load(uint3, None, global_id, None, [])?;
    let id = code.composite_extract(uint, None, ids, [0])?;
    let cell = code.in_bounds_ptr_access_chain(global_pointer, None, buffer, id, [])?;
    let (mut x, mut written) = (code.load(uint, None, cell, None, [])?, 0);

    let mut kernel = Kernel { code, uint, boolean, id, cell, block, variables: Vec::new() };
    while written < instructions {
        let (next, count) = shape(&mut kernel, x)?;
        (x, written) = (next, written + count);
    }
    let Kernel { mut code, variables, .. } = kernel;
    code.store(cell, x, None, [])?;
    code.ret()?;
    code.end_function()?;

    let mut module = code.module();
    let declare = |slot| {
        let operands = vec![StorageClass::Function.into()];
        rspirv::dr::Instruction::new(rspirv::spirv::Op::Variable, Some(private_pointer), Some(slot), operands)
    };
    module.functions[0].blocks[0].instructions.splice(0..0, variables.into_iter().map(declare));
    Ok(module.assemble().into_iter().flat_map(u32::to_le_bytes).collect())
}
