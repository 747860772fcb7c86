//! How many operands each instruction has, so that none that is given goes unread and none that is read is missing.

use core::ops::RangeInclusive;

use spirv::{Decoration, ExecutionMode, ImageOperands, MemoryAccess, Op, OpenclStd100Op as Std};

use super::log::{Problem, Result, named};
use super::module::Module;
use super::types::{Id, Shape};
use super::words::Inst;

/// The instructions from `first` to `last` have from `least` to `most` words of operands.
struct Run {
    first: u16,
    last: u16,
    least: u8,
    most: u8,
}

/// As a run's `most`, no limit.
const ANY: u8 = u8::MAX;

/// Makes runs of entries such as `Undef 2`, `Variable 3 to 4` and `IAdd..SMulExtended 4`, in numerical order.
macro_rules! runs {
    ($set:ident: $($first:ident $(.. $last:ident)? $least:literal $(to $most:expr)?,)*) => {
        &[$(Run {
            first: $set::$first as u16,
            last: *[$set::$first as u16 $(, $set::$last as u16)?].last().unwrap(),
            least: $least,
            most: *[$least $(, $most)?].last().unwrap(),
        }),*]
    };
}

/// With the result's type and id. What is left out is not supported.
const CORE: &[Run] = runs! { Op:
    Nop 0, Undef 2, SourceContinued 1 to ANY, Source 2 to ANY, SourceExtension 1 to ANY, Name 2 to ANY,
    MemberName 3 to ANY, String 2 to ANY, Line 3, Extension 1 to ANY, ExtInstImport 2 to ANY, ExtInst 4 to ANY,
    MemoryModel 2, EntryPoint 3 to ANY, ExecutionMode 2 to ANY, Capability..TypeBool 1,

    TypeInt 3, TypeFloat 2 to 3, TypeVector 3, TypeImage 8 to 9, TypeSampler 1, TypeSampledImage 2, TypeArray 3,
    TypeStruct 1 to ANY, TypeOpaque 2 to ANY, TypePointer 3, TypeFunction 2 to ANY, TypeEvent 1,
    TypeForwardPointer..ConstantFalse 2, Constant 3 to ANY, ConstantComposite 2 to ANY, ConstantSampler 5,
    ConstantNull..SpecConstantFalse 2, SpecConstant 3 to ANY, SpecConstantComposite 2 to ANY, SpecConstantOp 3 to ANY,

    Function 4, FunctionParameter 2, FunctionEnd 0, FunctionCall 3 to ANY, Variable 3 to 4, Load 3 to ANY,
    Store..CopyMemory 2 to ANY, CopyMemorySized..InBoundsAccessChain 3 to ANY, PtrAccessChain 4 to ANY,
    GenericPtrMemSemantics 3, InBoundsPtrAccessChain 4 to ANY,
    Decorate 2 to ANY, MemberDecorate 3 to ANY, DecorationGroup 1, GroupDecorate..GroupMemberDecorate 1 to ANY,

    VectorExtractDynamic 4, VectorInsertDynamic 5, VectorShuffle 4 to ANY, CompositeConstruct 2 to ANY,
    CompositeExtract 3 to ANY, CompositeInsert 4 to ANY, CopyObject 3,
    SampledImage 4, ImageSampleExplicitLod 5 to ANY, ImageRead 4 to ANY, ImageWrite 3 to ANY, Image..ImageQueryOrder 3,
    ImageQuerySizeLod 4, ImageQuerySize 3, ImageQueryLevels..GenericCastToPtr 3, GenericCastToPtrExplicit 4,

    Bitcast..FNegate 3, IAdd..SMulExtended 4, Any..SignBitSet 3, LessOrGreater..LogicalAnd 4, LogicalNot 3, Select 5,
    IEqual..BitwiseAnd 4, Not 3, BitFieldInsert 6, BitFieldSExtract..BitFieldUExtract 5, BitReverse..BitCount 3,

    ControlBarrier 3, MemoryBarrier 2, AtomicLoad 5, AtomicStore 4, AtomicExchange 6,
    AtomicCompareExchange..AtomicCompareExchangeWeak 8, AtomicIIncrement..AtomicIDecrement 5, AtomicIAdd..AtomicXor 6,

    Phi 2 to ANY, LoopMerge 3 to ANY, SelectionMerge 2, Label..Branch 1, BranchConditional 3 to ANY, Switch 2 to ANY,
    Return 0, ReturnValue 1, Unreachable 0, LifetimeStart..LifetimeStop 2,

    GroupAsyncCopy 8, GroupWaitEvents 3, GroupAll..GroupAny 4, GroupBroadcast..GroupSMax 5, NoLine 0,
    AtomicFlagTestAndSet 5, AtomicFlagClear 3, SizeOf 3, ModuleProcessed 1 to ANY, ExecutionModeId..DecorateId 2 to ANY,

    GroupNonUniformElect 3, GroupNonUniformAll..GroupNonUniformAllEqual 4, GroupNonUniformBroadcast 5,
    GroupNonUniformBroadcastFirst..GroupNonUniformInverseBallot 4,
    GroupNonUniformBallotBitExtract..GroupNonUniformBallotBitCount 5,
    GroupNonUniformBallotFindLSB..GroupNonUniformBallotFindMSB 4, GroupNonUniformShuffle..GroupNonUniformShuffleDown 5,
    GroupNonUniformIAdd..GroupNonUniformLogicalXor 5 to 6, CopyLogical 3, PtrEqual..PtrDiff 4,

    GroupNonUniformRotateKHR 5 to 6, ExtInstWithForwardRefsKHR 4 to ANY, SDot..SUDot 4 to 5,
    SDotAccSat..SUDotAccSat 5 to 6, SubgroupShuffleINTEL 4, SubgroupShuffleDownINTEL..SubgroupShuffleUpINTEL 5,
    SubgroupShuffleXorINTEL 4, SubgroupBlockReadINTEL 3, SubgroupBlockWriteINTEL 2, SubgroupImageBlockReadINTEL 4,
    SubgroupImageBlockWriteINTEL 3, AtomicFMinEXT..AtomicFMaxEXT 6, AssumeTrueKHR 1, ExpectKHR 4, AtomicFAddEXT 6,
    GroupIMulKHR..GroupLogicalXorKHR 5,
};

/// What only shaders have.
#[cfg(feature = "shaders")]
const SHADER: &[Run] = runs! { Op:
    TypeMatrix 3, TypeRuntimeArray 2, ImageTexelPointer 5, ArrayLength 4, Transpose 3,
    ImageSampleDrefExplicitLod 6 to ANY, ImageSampleProjExplicitLod 5 to ANY, ImageSampleProjDrefExplicitLod 6 to ANY,
    ImageFetch 4 to ANY, ImageGather..ImageDrefGather 5 to ANY, GroupNonUniformQuadBroadcast..GroupNonUniformQuadSwap 5,
    SubgroupBallotKHR..SubgroupFirstInvocationKHR 3, FmaKHR 5, SubgroupAllKHR..SubgroupAllEqualKHR 3,
    SubgroupReadInvocationKHR 4, ConstantCompositeReplicateEXT..CompositeConstructReplicateEXT 3,
    GroupNonUniformQuadAllKHR..GroupNonUniformQuadAnyKHR 3,
};

/// The functions that are left out have one operand.
const OPENCL_STD: &[Run] = runs! { Std:
    atan2 2, atan2pi 2, copysign 2, fdim 2, fma 3, fmax..hypot 2, ldexp 2, lgamma_r 2, mad 3, maxmag..modf 2,
    nextafter..remainder 2, remquo 3, rootn 2, sincos 2, half_divide 2, half_powr 2, native_divide 2, native_powr 2,
    fclamp 3, fmax_common..fmin_common 2, mix 3, step 2, smoothstep 3, cross..distance 2, fast_distance 2,
    s_abs_diff..u_rhadd 2, s_clamp..u_clamp 3, s_mad_hi..s_mad_sat 3, s_max..s_upsample 2, s_mad24..u_mad24 3,
    s_mul24..u_mul24 2, vloadn..vstoren 3, vload_half 2, vload_halfn..vstore_half 3, vstore_half_r 4, vstore_halfn 3,
    vstore_halfn_r 4, vloada_halfn..vstorea_halfn 3, vstorea_halfn_r 4, shuffle 2, shuffle2 3, printf 1 to ANY,
    prefetch 2, bitselect..select 3, u_abs_diff..u_mul_hi 2, u_mad_hi 3,
};

fn counts_in(runs: &[Run], number: u16) -> Option<RangeInclusive<usize>> {
    let run = runs.get(runs.partition_point(|run| run.last < number)).filter(|run| run.first <= number)?;
    Some(run.least.into()..=if run.most == ANY { usize::MAX } else { run.most.into() })
}

/// The bits of each kind of mask that an operand follows. Two follow `GRAD`.
const MEMORY_PARAMETERS: MemoryAccess =
    MemoryAccess::VOLATILE.union(MemoryAccess::NONTEMPORAL).union(MemoryAccess::NON_PRIVATE_POINTER).complement();
const IMAGE_PARAMETERS: ImageOperands = ImageOperands::NON_PRIVATE_TEXEL
    .union(ImageOperands::VOLATILE_TEXEL)
    .union(ImageOperands::SIGN_EXTEND)
    .union(ImageOperands::ZERO_EXTEND)
    .union(ImageOperands::NONTEMPORAL)
    .complement();

impl Inst<'_> {
    /// Holds an instruction to the number of operands that its opcode allows, and that its other operands call for.
    pub(super) fn check_operands(&self, module: &Module) -> Result<()> {
        let allowed = counts_in(CORE, self.opcode);
        #[cfg(feature = "shaders")]
        let allowed = allowed.or_else(|| counts_in(SHADER, self.opcode));
        let Some(allowed) = allowed else { return Ok(()) };
        let count = match *self.operands {
            // clang 22 gives the type of a null event twice.
            [ty, _, again] if again == ty && self.opcode == Op::ConstantNull as u16 => 2,
            _ => self.operands.len(),
        };
        let wanted = self.count_called_for(module).unwrap_or(count).max(*allowed.start()).min(*allowed.end());
        if count == wanted {
            return Ok(());
        }
        Err(self.invalid(if count < wanted { "has too few operands" } else { "has too many operands" }))
    }

    fn count_called_for(&self, module: &Module) -> Option<usize> {
        let (count, word) = (self.operands.len(), |index: usize| self.operands.get(index).copied());
        let after_mask = |index: usize, parameters: u32| {
            word(index).map_or(index, |mask| index + 1 + (mask & parameters).count_ones() as usize)
        };
        let after_memory = |index: usize| after_mask(index, MEMORY_PARAMETERS.bits());
        let after_image = |index: usize| {
            let has_gradient = word(index).is_some_and(|mask| mask & ImageOperands::GRAD.bits() != 0);
            after_mask(index, IMAGE_PARAMETERS.bits()) + usize::from(has_gradient)
        };
        Some(match self.op()? {
            Op::Load => after_memory(3),
            Op::Store => after_memory(2),
            Op::CopyMemory => after_memory(after_memory(2)),
            Op::CopyMemorySized => after_memory(after_memory(3)),
            Op::ImageRead | Op::ImageSampleExplicitLod => after_image(4),
            Op::ImageWrite => after_image(3),
            #[cfg(feature = "shaders")]
            Op::ImageFetch | Op::ImageSampleProjExplicitLod => after_image(4),
            #[cfg(feature = "shaders")]
            Op::ImageSampleDrefExplicitLod
            | Op::ImageSampleProjDrefExplicitLod
            | Op::ImageGather
            | Op::ImageDrefGather => after_image(5),
            Op::Phi => count & !1,
            // It has a weight for both of its targets, or for neither.
            Op::BranchConditional if count >= 5 => 5,
            Op::BranchConditional => 3,
            Op::Constant | Op::SpecConstant => match module.declared_type(word(0)?).ok()?.shape {
                Shape::Number(number) => 2 + number.bits().div_ceil(32) as usize,
                _ => return None,
            },
            Op::Decorate => match Decoration::from_u32(word(1)?)? {
                Decoration::SaturatedConversion | Decoration::CPacked | Decoration::Volatile => 2,
                Decoration::SpecId | Decoration::BuiltIn | Decoration::FuncParamAttr | Decoration::FPRoundingMode => 3,
                Decoration::LinkageAttributes => self.after_string(2) + 1,
                _ => return None,
            },
            Op::EntryPoint => count.max(self.after_string(2)),
            Op::ExecutionMode | Op::ExecutionModeId => match ExecutionMode::from_u32(word(1)?)? {
                ExecutionMode::LocalSize | ExecutionMode::LocalSizeId => 5,
                ExecutionMode::LocalSizeHint | ExecutionMode::LocalSizeHintId => 5,
                ExecutionMode::SubgroupSize => 3,
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The index of the operand after a string, which is past the end if the string does not end.
    fn after_string(&self, start: usize) -> usize {
        start + 1 + self.rest(start).iter().take_while(|&&word| !word.to_le_bytes().contains(&0)).count()
    }
}

pub(super) fn check_function(function: Std, given: usize) -> Result<()> {
    let allowed = counts_in(OPENCL_STD, function as u16).unwrap_or(1..=1);
    check_arguments(&format_args!("the OpenCL.std function {}", named(Std::from_u32, function as u32)), given, allowed)
}

/// For a call to a built-in function.
pub(super) fn check_arguments(
    function: &dyn core::fmt::Display,
    given: usize,
    allowed: RangeInclusive<usize>,
) -> Result<()> {
    if allowed.contains(&given) {
        return Ok(());
    }
    let how_many = if given < *allowed.start() { "few" } else { "many" };
    Err(Problem::invalid(format_args!(
        "{function} has too {how_many} operands ({given}); if the source has its own function of that name, which a \
         compiler may take for the built-in, rename it"
    )))
}

/// The operands that may let a variable's address go somewhere. A literal that is mistaken for one only costs time.
pub(super) fn possible_pointers<'a>(inst: &Inst<'a>) -> &'a [Id] {
    let range = |start: usize, end: usize| inst.operands.get(start..end).unwrap_or_default();
    match inst.op() {
        Some(Op::Load | Op::Line | Op::LifetimeStart | Op::LifetimeStop | Op::CompositeExtract) => &[],
        Some(Op::VectorShuffle | Op::Switch | Op::BranchConditional | Op::LoopMerge | Op::SelectionMerge) => &[],
        Some(Op::Function) => &[],
        Some(Op::Store) => range(1, 2),
        Some(Op::Variable) => inst.rest(3),
        Some(Op::CompositeInsert) => range(2, 3),
        Some(Op::ExtInst) => inst.rest(4),
        _ => inst.operands,
    }
}

#[cfg(test)]
mod tests {
    use rspirv::grammar::{self, LogicalOperand, OperandKind as Kind, OperandQuantifier as Quantifier};

    use super::*;

    /// What the Khronos grammar says.
    fn counts(operands: &[LogicalOperand]) -> RangeInclusive<usize> {
        let has_any_length = |operand: &LogicalOperand| {
            operand.quantifier == Quantifier::ZeroOrMore
                || matches!(operand.kind, Kind::LiteralString | Kind::LiteralContextDependentNumber)
                || matches!(operand.kind, Kind::MemoryAccess | Kind::ImageOperands | Kind::LoopControl)
                || matches!(operand.kind, Kind::Decoration | Kind::ExecutionMode | Kind::LiteralSpecConstantOpInteger)
        };
        let least = operands.iter().filter(|operand| operand.quantifier == Quantifier::One).count();
        least..=if operands.iter().any(has_any_length) { usize::MAX } else { operands.len() }
    }

    #[test]
    fn the_tables_agree_with_the_grammar() {
        let tables = [
            CORE,
            #[cfg(feature = "shaders")]
            SHADER,
        ];
        for runs in tables.into_iter().chain([OPENCL_STD]) {
            assert!(runs.iter().flat_map(|run| [2 * run.first, 2 * run.last + 1]).is_sorted());
        }
        for inst in grammar::INSTRUCTION_TABLE.iter() {
            let ours = tables.iter().find_map(|runs| counts_in(runs, inst.opcode as u16));
            assert!(ours.is_none_or(|ours| ours == counts(inst.operands)), "{}", inst.opname);
        }
        for inst in grammar::OPENCL_STD_100_INSTRUCTION_TABLE.iter() {
            let ours = counts_in(OPENCL_STD, u32::from(inst.opcode) as u16).unwrap_or(1..=1);
            assert_eq!(ours, counts(inst.operands), "{}", inst.opname);
        }
    }
}
