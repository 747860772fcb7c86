//! The capabilities, extensions and version that a module needs for what it uses.

use spirv::{BuiltIn, Capability, GroupOperation, Op};

use super::writer::Writer;
use crate::tree::{Kind, Node, Tree};
use crate::types::{Scalar, Type};

impl Writer {
    fn require_extension(&mut self, name: &'static str, capability: Capability) {
        self.extensions.insert(name);
        self.require(capability);
    }

    fn require_non_uniform(&mut self, capability: Capability) {
        self.minor_version = self.minor_version.max(3);
        self.require(Capability::GroupNonUniform);
        self.require(capability);
    }

    pub fn require_for_input(&mut self, built_in: BuiltIn) {
        if (BuiltIn::SubgroupEqMask as u32..=BuiltIn::SubgroupLtMask as u32).contains(&(built_in as u32)) {
            self.require_non_uniform(Capability::GroupNonUniformBallot);
        }
    }

    pub fn require_for(&mut self, op: Op, tree: &Tree, node: Node) {
        use Capability::*;
        let is_among = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
        let operands = tree.operands(node);
        let is_wide = operands.first().is_some_and(|&pointer| tree.types.size(tree.target(pointer).ty) == 8);
        match op {
            _ if is_among(Op::AtomicLoad, Op::AtomicXor) && is_wide => self.require(Int64Atomics),
            Op::AtomicFAddEXT => {
                self.require_extension(
                    "SPV_EXT_shader_atomic_float_add",
                    if is_wide { AtomicFloat64AddEXT } else { AtomicFloat32AddEXT },
                );
            }
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => {
                let capability = if is_wide { AtomicFloat64MinMaxEXT } else { AtomicFloat32MinMaxEXT };
                self.require_extension("SPV_EXT_shader_atomic_float_min_max", capability);
            }
            _ if is_among(Op::BitFieldInsert, Op::BitReverse) => {
                self.require_extension("SPV_KHR_bit_instructions", BitInstructions)
            }
            _ if is_among(Op::SDot, Op::SUDotAccSat) => {
                self.require_extension("SPV_KHR_integer_dot_product", DotProduct);
                let is_packed = tree.ty(operands[0]) == Type::scalar(Scalar::UInt);
                self.require(if is_packed { DotProductInput4x8BitPacked } else { DotProductInput4x8Bit });
            }
            _ if is_among(Op::GroupAll, Op::GroupSMax) => self.require(Groups),
            _ if is_among(Op::GroupIMulKHR, Op::GroupLogicalXorKHR) => {
                self.require(Groups);
                self.require_extension("SPV_KHR_uniform_group_instructions", GroupUniformArithmeticKHR);
            }
            Op::GroupNonUniformElect => self.require_non_uniform(GroupNonUniform),
            _ if is_among(Op::GroupNonUniformAll, Op::GroupNonUniformAllEqual) => {
                self.require_non_uniform(GroupNonUniformVote)
            }
            _ if is_among(Op::GroupNonUniformBroadcast, Op::GroupNonUniformBallotFindMSB) => {
                self.require_non_uniform(GroupNonUniformBallot);
            }
            Op::GroupNonUniformShuffle | Op::GroupNonUniformShuffleXor => {
                self.require_non_uniform(GroupNonUniformShuffle)
            }
            Op::GroupNonUniformShuffleUp | Op::GroupNonUniformShuffleDown => {
                self.require_non_uniform(GroupNonUniformShuffleRelative)
            }
            _ if is_among(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) => {
                let is_clustered = tree.kind(operands[1]) == Kind::Literal(GroupOperation::ClusteredReduce as u32);
                self.require_non_uniform(if is_clustered {
                    GroupNonUniformClustered
                } else {
                    GroupNonUniformArithmetic
                });
            }
            Op::GroupNonUniformRotateKHR => {
                self.require_non_uniform(GroupNonUniform);
                self.require_extension("SPV_KHR_subgroup_rotate", GroupNonUniformRotateKHR);
            }
            _ if is_among(Op::SubgroupShuffleINTEL, Op::SubgroupImageBlockWriteINTEL) => {
                let capability = match op {
                    Op::SubgroupBlockReadINTEL | Op::SubgroupBlockWriteINTEL => SubgroupBufferBlockIOINTEL,
                    Op::SubgroupImageBlockReadINTEL | Op::SubgroupImageBlockWriteINTEL => SubgroupImageBlockIOINTEL,
                    _ => SubgroupShuffleINTEL,
                };
                self.require_extension("SPV_INTEL_subgroups", capability);
            }
            _ => {}
        }
    }
}
