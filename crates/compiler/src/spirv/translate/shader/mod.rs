//! The instructions that only shaders have, or that mean more in one. Each is seen here before the families that kernels
//! share, and most come down to those.

mod glsl;
mod loops;
mod matrix;
mod memory;
mod packing;
mod subgroup;
mod variables;

use alloc::vec::Vec;

use spirv::{Op as Spv, OpenclStd100Op as Std};

use super::Translator;
use super::float::HALF;
use crate::collections::{HashMap, Numbers};
use crate::ir::Value;
use crate::spirv::log::{Problem, Result};
use crate::spirv::shader::{Descriptors, Set};
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// `OpFDot2MixAcc32VALVE` and `OpFDot2MixAcc16VALVE`, which the `spirv` crate has no names for.
pub(super) const MIXED_DOTS: [u16; 2] = [6916, 6917];

/// What a translator keeps for a shader.
#[derive(Default)]
pub(super) struct Shading {
    group_size: [u32; 3],
    descriptors: Descriptors,
    /// The variables of the interface that have been used.
    used: Numbers,
    /// The region of each buffer whose size is among the argument bytes, and where.
    sizes: Vec<(Value, u32)>,
    /// By region.
    known: HashMap<u32, variables::Known>,
    /// The regions that are declared volatile or coherent.
    volatile: Numbers,
    /// The one region of all the blocks in work-group memory.
    shared_blocks: Option<u32>,
    loops: loops::Loops,
    /// The bytes that the descriptions of parameters take.
    held: usize,
}

impl Translator<'_> {
    /// `None` leaves the instruction to the other families.
    pub(super) fn shader_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        if !self.module.is_shader() {
            return None;
        }
        let families = [
            Self::shader_memory_instruction,
            Self::matrix_instruction,
            Self::shader_sub_group_instruction,
            #[cfg(feature = "images")]
            Self::texture_instruction,
        ];
        match op {
            Spv::ExtInst | Spv::ExtInstWithForwardRefsKHR => match self.module.set_of(inst)? {
                Set::Glsl => Some(self.glsl_function(inst)),
                Set::Printf => Some(self.debug_printf(inst)),
                Set::DebugInfo => None,
            },
            Spv::LoopMerge => Some(self.open_loop(inst)),
            Spv::QuantizeToF16 => Some(self.quantize(inst)),
            Spv::FmaKHR => self.float_function(Std::fma, inst, inst.rest(2)),
            Spv::CompositeConstructReplicateEXT
            | Spv::ConstantCompositeReplicateEXT
            | Spv::SpecConstantCompositeReplicateEXT => Some(self.replicate(inst)),
            _ => families.iter().find_map(|family| family(self, op, inst)),
        }
    }

    /// The dot product of two pairs of halves, added to a half or a `float`. It is computed in `float`.
    pub(super) fn mixed_dot(&mut self, inst: &Inst) -> Result<()> {
        let &[_, _, first, second, addend] = inst.operands else { return Err(inst.invalid("has the wrong operands")) };
        let ((HALF, xs), (HALF, ys), (number @ Number::Float(16 | 32), addend)) =
            (self.components(first)?, self.components(second)?, self.scalar(addend)?)
        else {
            return Err(inst.invalid("has operands of the wrong type"));
        };
        let [xs, ys] =
            [xs, ys].map(|halves| halves.into_iter().map(|x| self.b.computable(HALF, x)).collect::<Vec<_>>());
        let (product, addend) = (super::geometric::dot(&mut self.b, &xs, &ys), self.b.computable(number, addend));
        let sum = self.b.binary(engine::ops::Op::FAdd, product, addend);
        let sum = self.b.storable(number, sum);
        self.define(inst, &[sum])
    }

    /// The constant that a truth value must be if `exit` leads to `target`. Where `&&` or `||` is cut short, glslang
    /// passes on the first operand itself, and the passes only thread a jump that passes on a constant.
    pub(super) fn known_on_arrival(&mut self, id: Id, exit: &Inst, target: Id) -> Result<Option<Value>> {
        let (Some(Spv::BranchConditional), &[test, if_true, if_false, ..]) = (exit.op(), exit.operands) else {
            return Ok(None);
        };
        let (test, passed) = (self.operand(test)?, self.operand(id)?);
        if !self.module.is_shader() || if_true == if_false || passed.ty != test.ty {
            return Ok(None);
        }
        let (&[test], &[passed]) = (self.parts(test), self.parts(passed)) else { return Ok(None) };
        let is_opposite = self.b.function.with_constant(test, engine::ops::Op::Xor) == Some((passed, u32::MAX.into()));
        Ok((passed == test || is_opposite).then(|| self.b.truth((target == if_true) != is_opposite)))
    }

    fn replicate(&mut self, inst: &Inst) -> Result<()> {
        let (count, parts) = (self.module.widths(inst.word(0)?)?.len(), self.parts_of(inst.word(2)?)?);
        self.define(inst, &parts.into_iter().cycle().take(count).collect::<Vec<_>>())
    }

    #[cfg(not(feature = "printf"))]
    fn debug_printf(&mut self, _: &Inst) -> Result<()> {
        Err(Problem::needs_feature("`debugPrintfEXT`", "printf"))
    }

    #[cfg(feature = "printf")]
    fn debug_printf(&mut self, inst: &Inst) -> Result<()> {
        let (module, id) = (self.module, inst.word(4)?);
        let region = module.shader.formats.get(&id).ok_or_else(|| module.is_not(id, "a string"))?;
        let format = self.shared_region(region.clone());
        let mut arguments = Vec::new();
        for &id in inst.rest(5) {
            let (number, mut parts) = self.components(id)?;
            if number == Number::Bool {
                parts.iter_mut().for_each(|truth| *truth = self.b.truncate(*truth, 1));
            }
            let ty = self.operand(id)?.ty;
            arguments.push(self.pooled(ty, &parts));
        }
        let text = self.known_string(format).ok_or(Problem::Follows)?;
        self.print_text(format, &text, &arguments)
    }
}
