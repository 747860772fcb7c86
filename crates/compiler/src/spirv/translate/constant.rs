//! Values at module scope. A constant is translated like any other instruction, the first time that it is used.

use alloc::vec::Vec;

use engine::interface::Origin;
use engine::limits::Limit;
use spirv::{Decoration, Op as Spv};

use super::{Local, Operand, Translator};
use crate::ir::ENTRY;
use crate::spirv::log::{Problem, Result};
use crate::spirv::module::Definition;
use crate::spirv::types::{Id, Number};
use crate::spirv::variables::Storage;
use crate::spirv::words::{self, Inst};

impl Translator<'_> {
    /// Translates a constant or a variable at module scope. Whatever that takes goes in the entry block.
    pub(super) fn module_value(&mut self, id: Id) -> Result<Operand> {
        self.module.limits.check(Limit::TypeDepth, "the depth of nested constants", self.constant_depth as usize)?;
        let user = core::mem::replace(&mut self.b.block, ENTRY);
        self.constant_depth += 1;
        let outcome = self.define_module_value(id);
        self.constant_depth -= 1;
        self.b.block = user;
        let local = *self.locals.entry(id).or_insert(Local::Broken);
        outcome?;
        if let Local::Value(operand) = local { Ok(operand) } else { Err(self.module.is_not(id, "a value")) }
    }

    fn define_module_value(&mut self, id: Id) -> Result<()> {
        let module = self.module;
        let global = match module.definition(id) {
            Definition::Constant(position) => return self.instruction(&module.inst(position)?),
            Definition::Global(index) => &module.globals[index as usize],
            _ => return Err(module.is_not(id, "a value")),
        };
        let operand = match global.storage {
            #[cfg(feature = "shaders")]
            _ if module.is_shader() => self.shader_variable(global)?,
            Storage::BuiltIn(built_in) => {
                let value = self.built_in(built_in, global.pointee)?;
                let value = self.pooled(global.pointee, &value);
                self.private_copy(id, global.pointer, value)?
            }
            _ => self.add_region(global.pointer, module.region_of(global)?),
        };
        self.locals.insert(id, Local::Value(operand));
        Ok(())
    }

    /// Makes every program-scope variable a region, since an address from memory may be that of any of them.
    pub(super) fn reach_all_globals(&mut self) {
        if !core::mem::replace(&mut self.has_all_globals, true) {
            for global in &self.module.globals {
                if let Storage::Region(Origin::Variable { .. }, _) = global.storage {
                    // A variable with a problem is left for the kernel that names it to report.
                    if !self.locals.contains_key(&global.id) && self.operand(global.id).is_err() {
                        self.locals.remove(&global.id);
                    }
                }
            }
        }
    }

    pub(super) fn constant_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        Some(match op {
            Spv::ConstantTrue | Spv::SpecConstantTrue => self.define_scalar(inst, 1),
            Spv::ConstantFalse | Spv::SpecConstantFalse => self.define_scalar(inst, 0),
            Spv::Constant | Spv::SpecConstant => self.define_scalar(inst, words::literal(inst.rest(2))),
            Spv::ConstantNull | Spv::Undef => {
                inst.word(0).and_then(|ty| self.zeros(ty)).and_then(|zeros| self.define(inst, &zeros))
            }
            Spv::SpecConstantOp => self.spec_constant_op(inst),
            _ => return None,
        })
    }

    fn define_scalar(&mut self, inst: &Inst, default: u64) -> Result<()> {
        let module = self.module;
        let spec_id = module.decoration(inst.word(1)?, Decoration::SpecId).and_then(<[u32]>::first);
        let given = module.specializations.iter().rev().find(|(id, _)| Some(id) == spec_id);
        let bits = given.map_or(default, |&(_, bits)| bits);
        let value = match module.numbers(inst.word(0)?)?.0 {
            Number::Bool => self.b.truth(bits != 0),
            number => self.b.constant(number.width(), bits & u64::MAX >> (64 - number.bits())),
        };
        self.define(inst, &[value])
    }

    fn spec_constant_op(&mut self, inst: &Inst) -> Result<()> {
        let opcode = inst.word(2)? as u16;
        let operands: Vec<u32> = inst.operands[..2].iter().chain(inst.rest(3)).copied().collect();
        // Whatever the operation, it must not end the entry block or have an effect there.
        let (chains, values) = (
            Spv::AccessChain as u16..=Spv::InBoundsPtrAccessChain as u16,
            Spv::VectorExtractDynamic as u16..=Spv::BitCount as u16,
        );
        if !chains.contains(&opcode) && !values.contains(&opcode) {
            return Err(inst.invalid("names an operation that is not constant"));
        }
        let inner = Inst { opcode, operands: &operands, position: inst.position };
        inner.check_operands(self.module)?;
        self.instruction(&inner)
    }

    pub fn integer_constant(&mut self, id: Id) -> Result<u64> {
        let (_, value) = self.scalar(id)?;
        self.b.function.constant(value).ok_or_else(|| self.module.is_not(id, "a constant"))
    }

    /// The offset, size and bits of each scalar of a constant, as it would be kept in memory.
    pub fn constant_scalars(&mut self, id: Id) -> Result<Vec<(u64, u32, u64)>> {
        let operand = self.operand(id)?;
        let mut scalars = Vec::new();
        let stored = self.stored_form(operand)?;
        self.check_size(0)?;
        for (number, offset, value) in stored {
            let bits = self.b.function.constant(value);
            let bits = bits.ok_or_else(|| Problem::unsupported("an initialiser that is not known until the launch"))?;
            scalars.push((offset, number.bytes(), bits));
        }
        Ok(scalars)
    }
}
