//! Work-items, work-groups and sub-groups.

use spirv::{BuiltIn, GroupOperation, Op, Scope};

use super::sets::*;
use crate::builtins::row::{Group, How, Memory, Row};
use crate::types::Scalar::*;

const ADD: Group = Group::Combine([Op::GroupFAdd, Op::GroupIAdd, Op::GroupIAdd]);
const MIN: Group = Group::Combine([Op::GroupFMin, Op::GroupSMin, Op::GroupUMin]);
const MAX: Group = Group::Combine([Op::GroupFMax, Op::GroupSMax, Op::GroupUMax]);
const COMBINATIONS: &[(&str, How)] =
    &[("sub_group_$_add", sub(ADD)), ("sub_group_$_min", sub(MIN)), ("sub_group_$_max", sub(MAX))];

const fn work(group: Group) -> How {
    How::Group(Scope::Workgroup, group)
}

const fn sub(group: Group) -> How {
    How::Group(Scope::Subgroup, group)
}

#[rustfmt::skip]
pub const WORK_ITEMS: &[Row] = &[
    fixed(&["uint"], &[("get_work_dim", How::Input(BuiltIn::WorkDim))]),
    fixed(&["size_t uint"], &[
        ("get_global_id", How::Dimension(BuiltIn::GlobalInvocationId, 0)),
        ("get_local_id", How::Dimension(BuiltIn::LocalInvocationId, 0)),
        ("get_group_id", How::Dimension(BuiltIn::WorkgroupId, 0)),
        ("get_global_offset", How::Dimension(BuiltIn::GlobalOffset, 0)),
        ("get_global_size", How::Dimension(BuiltIn::GlobalSize, 1)),
        ("get_local_size", How::Dimension(BuiltIn::WorkgroupSize, 1)),
        ("get_num_groups", How::Dimension(BuiltIn::NumWorkgroups, 1)),
    ]),
];

#[rustfmt::skip]
pub const WORK_ITEMS_SINCE_2_0: &[Row] = &[
    fixed(&["size_t uint"], &[("get_enqueued_local_size", How::Dimension(BuiltIn::EnqueuedWorkgroupSize, 1))]),
    fixed(&["size_t"], &[
        ("get_global_linear_id", How::Input(BuiltIn::GlobalLinearId)),
        ("get_local_linear_id", How::Input(BuiltIn::LocalInvocationIndex)),
    ]),
];

#[rustfmt::skip]
pub const WORK_GROUPS: &[Row] = &[
    fixed(&["int int"], &[
        ("work_group_all", work(Group::Vote(Op::GroupAll))),
        ("work_group_any", work(Group::Vote(Op::GroupAny))),
    ]),
    row(WIDE, ONE, &["T T size_t", "T T size_t size_t", "T T size_t size_t size_t"], &[
        ("work_group_broadcast", work(Group::Broadcast)),
    ]),
    row(WIDE, ONE, &["T T"], &[
        ("work_group_$_add", work(ADD)),
        ("work_group_$_min", work(MIN)),
        ("work_group_$_max", work(MAX)),
    ]),
];

#[rustfmt::skip]
pub const UNIFORM_ARITHMETIC: &[Row] = &[
    row(WIDE, ONE, &["T T"], &[
        ("work_group_$_mul", work(Group::Combine([Op::GroupFMulKHR, Op::GroupIMulKHR, Op::GroupIMulKHR]))),
    ]),
    row(WIDE_WHOLE, ONE, &["T T"], &[
        ("work_group_$_and", work(Group::Combine([Op::GroupBitwiseAndKHR; 3]))),
        ("work_group_$_or", work(Group::Combine([Op::GroupBitwiseOrKHR; 3]))),
        ("work_group_$_xor", work(Group::Combine([Op::GroupBitwiseXorKHR; 3]))),
    ]),
    fixed(&["int int"], &[
        ("work_group_$_logical_and", work(Group::CombineTruths(Op::GroupLogicalAndKHR))),
        ("work_group_$_logical_or", work(Group::CombineTruths(Op::GroupLogicalOrKHR))),
        ("work_group_$_logical_xor", work(Group::CombineTruths(Op::GroupLogicalXorKHR))),
    ]),
];

#[rustfmt::skip]
pub const SUB_GROUPS: &[Row] = &[
    fixed(&["uint"], &[
        ("get_sub_group_size", How::Input(BuiltIn::SubgroupSize)),
        ("get_max_sub_group_size", How::Input(BuiltIn::SubgroupMaxSize)),
        ("get_num_sub_groups", How::Input(BuiltIn::NumSubgroups)),
        ("get_enqueued_num_sub_groups", How::Input(BuiltIn::NumEnqueuedSubgroups)),
        ("get_sub_group_id", How::Input(BuiltIn::SubgroupId)),
        ("get_sub_group_local_id", How::Input(BuiltIn::SubgroupLocalInvocationId)),
    ]),
    fixed(&["void uint", "void uint uint"], &[("sub_group_barrier", How::Memory(Memory::Barrier(Scope::Subgroup)))]),
    fixed(&["int int"], &[
        ("sub_group_all", sub(Group::Vote(Op::GroupAll))),
        ("sub_group_any", sub(Group::Vote(Op::GroupAny))),
    ]),
    row(WIDE, ONE, &["T T uint"], &[("sub_group_broadcast", sub(Group::Broadcast))]),
    row(WIDE, ONE, &["T T"], COMBINATIONS),
];

pub const EXTENDED_TYPES: &[Row] = &[
    row(NUMBERS, ANY, &["T T uint"], &[("sub_group_broadcast", sub(Group::Broadcast))]),
    row(&[Char, UChar, Short, UShort], ONE, &["T T"], COMBINATIONS),
];

#[rustfmt::skip]
pub const VOTES: &[Row] = &[
    fixed(&["int"], &[("sub_group_elect", sub(Group::Ask(Op::GroupNonUniformElect)))]),
    fixed(&["int int"], &[
        ("sub_group_non_uniform_all", sub(Group::Vote(Op::GroupNonUniformAll))),
        ("sub_group_non_uniform_any", sub(Group::Vote(Op::GroupNonUniformAny))),
    ]),
    row(NUMBERS, ONE, &["int T"], &[("sub_group_non_uniform_all_equal", sub(Group::Ask(Op::GroupNonUniformAllEqual)))]),
];

#[rustfmt::skip]
pub const BALLOTS: &[Row] = &[
    row(NUMBERS, ANY, &["T T uint"], &[
        ("sub_group_non_uniform_broadcast", sub(Group::Plain(Op::GroupNonUniformBroadcast))),
    ]),
    row(NUMBERS, ANY, &["T T"], &[("sub_group_broadcast_first", sub(Group::Plain(Op::GroupNonUniformBroadcastFirst)))]),
    fixed(&["uint4 int"], &[("sub_group_ballot", sub(Group::Vote(Op::GroupNonUniformBallot)))]),
    fixed(&["int uint4"], &[("sub_group_inverse_ballot", sub(Group::Ask(Op::GroupNonUniformInverseBallot)))]),
    fixed(&["int uint4 uint"], &[
        ("sub_group_ballot_bit_extract", sub(Group::Ask(Op::GroupNonUniformBallotBitExtract))),
    ]),
    fixed(&["uint uint4"], &[
        ("sub_group_ballot_bit_count", sub(Group::BitCount(GroupOperation::Reduce))),
        ("sub_group_ballot_inclusive_scan", sub(Group::BitCount(GroupOperation::InclusiveScan))),
        ("sub_group_ballot_exclusive_scan", sub(Group::BitCount(GroupOperation::ExclusiveScan))),
        ("sub_group_ballot_find_lsb", sub(Group::Plain(Op::GroupNonUniformBallotFindLSB))),
        ("sub_group_ballot_find_msb", sub(Group::Plain(Op::GroupNonUniformBallotFindMSB))),
    ]),
    fixed(&["uint4"], &[
        ("get_sub_group_eq_mask", How::Input(BuiltIn::SubgroupEqMask)),
        ("get_sub_group_ge_mask", How::Input(BuiltIn::SubgroupGeMask)),
        ("get_sub_group_gt_mask", How::Input(BuiltIn::SubgroupGtMask)),
        ("get_sub_group_le_mask", How::Input(BuiltIn::SubgroupLeMask)),
        ("get_sub_group_lt_mask", How::Input(BuiltIn::SubgroupLtMask)),
    ]),
];

/// The combinations of the work-items that are active, with more parameters after the value.
macro_rules! non_uniform {
    ($prefix:literal, $more:literal) => {{
        use Op::*;
        &[
            row(
                NUMBERS,
                ONE,
                &[concat!("T T", $more)],
                &[
                    (
                        concat!($prefix, "add"),
                        sub(Group::Combine([GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd])),
                    ),
                    (
                        concat!($prefix, "mul"),
                        sub(Group::Combine([GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul])),
                    ),
                    (
                        concat!($prefix, "min"),
                        sub(Group::Combine([GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin])),
                    ),
                    (
                        concat!($prefix, "max"),
                        sub(Group::Combine([GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax])),
                    ),
                ],
            ),
            row(
                WHOLE,
                ONE,
                &[concat!("T T", $more)],
                &[
                    (concat!($prefix, "and"), sub(Group::Combine([GroupNonUniformBitwiseAnd; 3]))),
                    (concat!($prefix, "or"), sub(Group::Combine([GroupNonUniformBitwiseOr; 3]))),
                    (concat!($prefix, "xor"), sub(Group::Combine([GroupNonUniformBitwiseXor; 3]))),
                ],
            ),
            fixed(
                &[concat!("int int", $more)],
                &[
                    (concat!($prefix, "logical_and"), sub(Group::CombineTruths(GroupNonUniformLogicalAnd))),
                    (concat!($prefix, "logical_or"), sub(Group::CombineTruths(GroupNonUniformLogicalOr))),
                    (concat!($prefix, "logical_xor"), sub(Group::CombineTruths(GroupNonUniformLogicalXor))),
                ],
            ),
        ]
    }};
}

pub const NON_UNIFORM_ARITHMETIC: &[Row] = non_uniform!("sub_group_non_uniform_$_", "");
pub const CLUSTERS: &[Row] = non_uniform!("sub_group_clustered_reduce_", " uint");

#[rustfmt::skip]
pub const SHUFFLES: &[Row] = &[row(NUMBERS, ONE, &["T T uint"], &[
    ("sub_group_shuffle", sub(Group::Plain(Op::GroupNonUniformShuffle))),
    ("sub_group_shuffle_xor", sub(Group::Plain(Op::GroupNonUniformShuffleXor))),
])];

#[rustfmt::skip]
pub const RELATIVE_SHUFFLES: &[Row] = &[row(NUMBERS, ONE, &["T T uint"], &[
    ("sub_group_shuffle_up", sub(Group::Plain(Op::GroupNonUniformShuffleUp))),
    ("sub_group_shuffle_down", sub(Group::Plain(Op::GroupNonUniformShuffleDown))),
])];

#[rustfmt::skip]
pub const ROTATIONS: &[Row] = &[
    row(NUMBERS, ONE, &["T T int"], &[("sub_group_rotate", sub(Group::Plain(Op::GroupNonUniformRotateKHR)))]),
    row(NUMBERS, ONE, &["T T int uint"], &[
        ("sub_group_clustered_rotate", sub(Group::Plain(Op::GroupNonUniformRotateKHR))),
    ]),
];

const INTEL_SHUFFLES: &[(&str, How)] = &[
    ("intel_sub_group_shuffle", op(Op::SubgroupShuffleINTEL)),
    ("intel_sub_group_shuffle_xor", op(Op::SubgroupShuffleXorINTEL)),
];
const INTEL_SLIDES: &[(&str, How)] = &[
    ("intel_sub_group_shuffle_up", op(Op::SubgroupShuffleUpINTEL)),
    ("intel_sub_group_shuffle_down", op(Op::SubgroupShuffleDownINTEL)),
];

#[rustfmt::skip]
pub const INTEL: &[Row] = &[
    row(&[Int, UInt, Float], ANY, &["T T uint"], INTEL_SHUFFLES),
    row(&[Long, ULong, Double, Half], ONE, &["T T uint"], INTEL_SHUFFLES),
    row(&[Int, UInt, Float], ANY, &["T T T uint"], INTEL_SLIDES),
    row(&[Long, ULong, Double, Half], ONE, &["T T T uint"], INTEL_SLIDES),
    row(&[UInt], &[1, 2, 4, 8], &["T g&S"], &[("intel_sub_group_block_read#", op(Op::SubgroupBlockReadINTEL))]),
    row(&[UInt], &[1, 2, 4, 8], &["void g*S T"], &[("intel_sub_group_block_write#", op(Op::SubgroupBlockWriteINTEL))]),
    row(&[UInt], &[1, 2, 4, 8], &["T rx:3 int2"], &[
        ("intel_sub_group_block_read#", op(Op::SubgroupImageBlockReadINTEL)),
    ]),
    row(&[UInt], &[1, 2, 4, 8], &["void wx:3 int2 T"], &[
        ("intel_sub_group_block_write#", op(Op::SubgroupImageBlockWriteINTEL)),
    ]),
];
