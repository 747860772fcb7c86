//! The sub-group instructions that kernels lack.

use alloc::vec::Vec;

use engine::bytecode::Reach;
use engine::ops::Op;
use spirv::{Op as Spv, Scope};

use super::super::Translator;
use super::super::group::{COLLECTIVES, is_collective, no_collectives};
use crate::ir::Value;
use crate::spirv::log::Result;
use crate::spirv::types::Number;
use crate::spirv::words::Inst;

impl Translator<'_> {
    pub(super) fn shader_sub_group_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let translate: fn(&mut Self, Spv, &Inst) -> Result<Vec<Value>> = match op {
            Spv::GroupNonUniformQuadBroadcast | Spv::GroupNonUniformQuadSwap => Self::in_quad,
            Spv::SubgroupAllKHR
            | Spv::SubgroupAnyKHR
            | Spv::GroupNonUniformQuadAllKHR
            | Spv::GroupNonUniformQuadAnyKHR => Self::all_or_any,
            Spv::SubgroupBallotKHR
            | Spv::SubgroupAllEqualKHR
            | Spv::SubgroupFirstInvocationKHR
            | Spv::SubgroupReadInvocationKHR => Self::without_scope,
            _ => {
                self.shading.loops.sub_group_operations += u32::from(is_collective(op));
                return None;
            }
        };
        self.shading.loops.sub_group_operations += 1;
        Some(if COLLECTIVES {
            translate(self, op, inst).and_then(|parts| self.define(inst, &parts))
        } else {
            Err(no_collectives())
        })
    }

    fn in_quad(&mut self, op: Spv, inst: &Inst) -> Result<Vec<Value>> {
        let (given, lane) = (self.index(inst.word(4)?)?, self.lane());
        let source = if op == Spv::GroupNonUniformQuadSwap {
            // The directions are horizontal, vertical and diagonal.
            let flipped = self.b.immediate(Op::Add, given, 1);
            self.b.binary(Op::Xor, lane, flipped)
        } else {
            let first = self.b.immediate(Op::And, lane, !3);
            self.b.binary(Op::Add, first, given)
        };
        self.in_lane(inst.word(3)?, source)
    }

    fn all_or_any(&mut self, op: Spv, inst: &Inst) -> Result<Vec<Value>> {
        let operation =
            if matches!(op, Spv::SubgroupAllKHR | Spv::GroupNonUniformQuadAllKHR) { Op::And } else { Op::Or };
        let is_whole = matches!(op, Spv::SubgroupAllKHR | Spv::SubgroupAnyKHR);
        let reach = if is_whole { Reach::WHOLE } else { Reach::Cluster(self.sub_group_size.min(4).into()) };
        let (_, truth) = self.scalar(inst.word(2)?)?;
        Ok(self.combine(Scope::Subgroup, operation, reach, Number::Bool, [truth].into()))
    }

    /// The older forms of some instructions, which lack only the scope.
    fn without_scope(&mut self, op: Spv, inst: &Inst) -> Result<Vec<Value>> {
        let operands = [&inst.operands[..2], &[0], inst.rest(2)].concat();
        let newer = Inst { operands: &operands, ..*inst };
        match op {
            Spv::SubgroupBallotKHR => self.vote(Spv::GroupNonUniformBallot, &newer, &[]),
            Spv::SubgroupAllEqualKHR => self.vote(Spv::GroupNonUniformAllEqual, &newer, &[]),
            Spv::SubgroupFirstInvocationKHR => self.exchange(Spv::GroupNonUniformBroadcastFirst, &newer, inst.rest(2)),
            _ => self.exchange(Spv::GroupNonUniformBroadcast, &newer, inst.rest(2)),
        }
    }
}
