//! Which operands of an instruction are ids, from the SPIR-V grammar.

use alloc::vec::Vec;

use spirv::{MemoryAccess, Op, OpenclStd100Op as Std};

use crate::spirv::words;

/// The indices of the ids among `operands`, or `None` for an instruction whose layout is unknown.
///
/// `wide_selector` says that an `OpSwitch` compares 64-bit values.
pub(super) fn positions(op: Op, operands: &[u32], wide_selector: bool) -> Option<Vec<usize>> {
    let count = operands.len();
    let word = |index: usize| operands.get(index).copied();
    let first = |ids: usize| (0..ids.min(count)).collect::<Vec<_>>();
    let except = |literal: usize| (0..count).filter(|&index| index != literal).collect::<Vec<_>>();
    Some(match op {
        Op::Capability | Op::Extension | Op::MemoryModel | Op::ModuleProcessed => first(0),
        Op::SourceContinued | Op::SourceExtension => first(0),
        Op::Name | Op::MemberName | Op::String | Op::Line | Op::ExtInstImport | Op::ExecutionMode => first(1),
        Op::Decorate | Op::DecorateString | Op::MemberDecorate | Op::MemberDecorateString => first(1),
        Op::TypeInt | Op::TypeFloat | Op::TypeOpaque | Op::TypePipe | Op::TypeForwardPointer => first(1),
        Op::SelectionMerge | Op::LifetimeStart | Op::LifetimeStop => first(1),
        Op::TypeVector | Op::TypeMatrix | Op::TypeImage | Op::LoopMerge => first(2),
        Op::Constant | Op::SpecConstant | Op::ConstantSampler | Op::ConstantPipeStorage => first(2),
        Op::CompositeExtract | Op::ArrayLength | Op::GenericCastToPtrExplicit | Op::BranchConditional => first(3),
        Op::VectorShuffle | Op::CompositeInsert | Op::SDot | Op::UDot | Op::SUDot => first(4),
        Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => first(5),
        Op::TypePointer | Op::DecorateId | Op::ExecutionModeId => except(1),
        Op::Function | Op::Variable => except(2),
        Op::ImageWrite => except(3),
        Op::ImageRead | Op::ImageFetch | Op::ImageSampleExplicitLod | Op::ImageSampleImplicitLod => except(4),
        Op::GroupNonUniformBallotBitCount => except(3),
        _ if within(op, Op::GroupIAdd, Op::GroupSMax) => except(3),
        _ if within(op, Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) => except(3),
        _ if within(op, Op::GroupIMulKHR, Op::GroupLogicalXorKHR) => except(3),
        Op::Source => (2..count.min(3)).collect(),
        Op::GroupMemberDecorate => (0..count).filter(|&index| index == 0 || index % 2 == 1).collect(),
        Op::EntryPoint => {
            let (_, interface) = words::string(operands.get(2..)?);
            core::iter::once(1).chain(count - interface.len()..count).collect()
        }
        Op::Switch => {
            let case = if wide_selector { 3 } else { 2 };
            (0..count).filter(|&index| index == 0 || (index - 1) % case == 0).collect()
        }
        Op::Load | Op::CopyMemorySized => with_memory_operands(operands, 3),
        Op::Store | Op::CopyMemory => with_memory_operands(operands, 2),
        Op::ExtInst => {
            let ends_in_literal = matches!(
                word(3).and_then(Std::from_u32),
                Some(
                    Std::vloadn
                        | Std::vload_halfn
                        | Std::vloada_halfn
                        | Std::vstore_half_r
                        | Std::vstore_halfn_r
                        | Std::vstorea_halfn_r
                )
            );
            (0..count - usize::from(ends_in_literal)).filter(|&index| index != 3).collect()
        }
        Op::SpecConstantOp => {
            let ids = match word(2).and_then(Op::from_u32)? {
                Op::CompositeExtract => 4,
                Op::VectorShuffle | Op::CompositeInsert => 5,
                _ => count,
            };
            (0..ids.min(count)).filter(|&index| index != 2).collect()
        }
        // Graphics only, and some have literals.
        _ if within(op, Op::ImageSampleDrefImplicitLod, Op::ImageDrefGather) => return None,
        _ if within(op, Op::ImageSparseSampleImplicitLod, Op::ImageSparseTexelsResident) => return None,
        Op::ImageSparseRead => return None,
        _ if within(op, Op::Nop, Op::PtrDiff) => first(count),
        _ if within(op, Op::SubgroupShuffleINTEL, Op::SubgroupImageBlockWriteINTEL) => first(count),
        Op::AssumeTrueKHR | Op::ExpectKHR | Op::GroupNonUniformRotateKHR => first(count),
        Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => first(count),
        _ => return None,
    })
}

fn within(op: Op, first: Op, last: Op) -> bool {
    (first as u32..=last as u32).contains(&(op as u32))
}

/// `leading` ids, then masks, each followed by an alignment and scopes as its bits say.
fn with_memory_operands(operands: &[u32], leading: usize) -> Vec<usize> {
    let mut ids: Vec<usize> = (0..leading).collect();
    let mut next = leading;
    while let Some(&mask) = operands.get(next) {
        let mask = MemoryAccess::from_bits_retain(mask);
        let scopes = mask & (MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE);
        let start = next + 1 + usize::from(mask.contains(MemoryAccess::ALIGNED));
        next = start + scopes.bits().count_ones() as usize;
        ids.extend(start..next);
    }
    ids.retain(|&index| index < operands.len());
    ids
}
