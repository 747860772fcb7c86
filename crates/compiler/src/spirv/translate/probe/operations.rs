//! The arithmetic that an instruction stands for, as the profiler counts it.
//!
//! Comparisons, conversions, addresses and moves are no operations.

use spirv::{GlslStd450Op as Glsl, Op, OpenclStd100Op as Std};

use super::super::Translator;
use crate::probes::Operations;
use crate::spirv::module::Definition;
use crate::spirv::types::{Leaf, Number};
use crate::spirv::words::Inst;

impl Translator<'_> {
    pub(super) fn arithmetic_of(&mut self, inst: &Inst) -> Option<Operations> {
        let is_among = |first: Op, last: Op| (first as u16..=last as u16).contains(&inst.opcode);
        let each = match inst.op()? {
            Op::Dot | Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => None,
            Op::ExtInst => Some(self.operations_of_function(inst)?),
            _ if is_among(Op::SNegate, Op::OuterProduct) || is_among(Op::ShiftRightLogical, Op::Not) => Some(1),
            _ if is_among(Op::BitFieldInsert, Op::BitCount) => Some(1),
            _ => return None,
        };
        let result = self.module.leaves(inst.word(0).ok()?).ok()?;
        let each = each.or_else(|| {
            // A product of r x k and k x c scalars has r x c sums of k terms.
            let [left, right] = [2, 3].map(|index| Some(self.parts_of(inst.word(index).ok()?).ok()?.len()));
            Some((2 * (left? * right?).checked_div(result.len())?.isqrt()).saturating_sub(1))
        })?;
        let count = (each * result.len()) as u32;
        match result.first()?.0 {
            Leaf::Number(Number::Float(_)) => Some(Operations { float: count, integer: 0 }),
            Leaf::Number(Number::Int(_)) => Some(Operations { float: 0, integer: count }),
            _ => None,
        }
    }

    /// For each scalar of the result.
    fn operations_of_function(&self, inst: &Inst) -> Option<usize> {
        let (module, number) = (self.module, inst.word(3).ok()?);
        let Definition::InstructionSet(position) = module.definition(inst.word(2).ok()?) else { return None };
        match &*module.string(module.inst(position).ok()?.rest(1)).0 {
            "OpenCL.std" => match Std::from_u32(number)? {
                Std::fma | Std::mad | Std::s_mad24 | Std::u_mad24 => Some(2),
                Std::s_mad_hi | Std::u_mad_hi | Std::s_mad_sat | Std::u_mad_sat => Some(2),
                Std::select | Std::shuffle | Std::shuffle2 | Std::printf | Std::prefetch => None,
                _ if (Std::vloadn as u32..=Std::vstorea_halfn_r as u32).contains(&number) => None,
                _ => Some(1),
            },
            "GLSL.std.450" => Some(if number == Glsl::Fma as u32 { 2 } else { 1 }),
            _ => None,
        }
    }
}
