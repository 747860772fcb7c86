//! The sub-group instructions that kernels lack, and where a shader's invocations meet again after a loop.

use alloc::vec::Vec;

use engine::bytecode::{Input, Reach};
use engine::ops::{Op, Width};
use spirv::{Op as Spv, Scope};

use super::super::Translator;
use super::super::group::{COLLECTIVES, is_collective, no_collectives};
use crate::ir::{BlockId, Exit, Kind, Value};
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

impl Translator<'_> {
    pub(super) fn shader_sub_group_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let translate: fn(&mut Self, Spv, &Inst) -> Result<Vec<Value>> = match op {
            Spv::LoopMerge => return Some(self.enter_loop(inst)),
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
                self.shading.sub_group_operations += u32::from(is_collective(op));
                return None;
            }
        };
        self.shading.sub_group_operations += 1;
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

    fn enter_loop(&mut self, inst: &Inst) -> Result<()> {
        let header = self.block_of(self.frames.last().map_or(0, |frame| frame.label))?;
        self.shading.loops.insert(inst.word(0)?, (header, self.shading.sub_group_operations));
        Ok(())
    }

    /// Ends a block that jumps to `label`. In a shader, what comes just before a `break` is part of the loop, and a
    /// sub-group operation there sees only the invocations that leave in that turn. The passes take a loop to be the
    /// blocks that can go round again, so the block gets a way to do that, which is never taken.
    pub(in crate::spirv::translate) fn jump_in_shader(&mut self, label: Id, target: BlockId) {
        match self.shading.loops.get(&label) {
            Some(&(header, before)) if before != self.shading.sub_group_operations => {
                let dimensions = self.b.emit(Kind::Input(Input::WorkDim), Width::W32, &[]);
                let always = self.b.immediate(Op::Ne, dimensions, 0);
                self.b.end(Exit::Branch(always), &[target, header]);
            }
            _ => self.b.end(Exit::Jump, &[target]),
        }
    }
}
