//! Loads and stores, fences, atomics, copies, address spaces and images.

use spirv::{Op, OpenclStd100Op as Std, Scope};

use super::sets::*;
use crate::builtins::row::{How, ImageHow, Memory, Row};
use crate::types::Scalar::{self, *};
use crate::types::Space;

const MIN: [Op; 3] = [Op::AtomicFMinEXT, Op::AtomicSMin, Op::AtomicUMin];
const MAX: [Op; 3] = [Op::AtomicFMaxEXT, Op::AtomicSMax, Op::AtomicUMax];
const ADD: [Op; 3] = [Op::AtomicFAddEXT, Op::AtomicIAdd, Op::AtomicIAdd];
const ATOMIC: &[Scalar] = &[Int, UInt, Long, ULong, Float, Double];

const fn relaxed(op: Op) -> How {
    How::Memory(Memory::Relaxed([op; 3]))
}

const fn ordered(op: Op, arguments: usize) -> How {
    How::Memory(Memory::Ordered([op; 3], arguments))
}

/// The atomic functions of OpenCL C 1.x that take one value.
macro_rules! updates {
    ($prefix:literal) => {
        &[
            (concat!($prefix, "add"), relaxed(Op::AtomicIAdd)),
            (concat!($prefix, "sub"), relaxed(Op::AtomicISub)),
            (concat!($prefix, "xchg"), relaxed(Op::AtomicExchange)),
            (concat!($prefix, "min"), How::Memory(Memory::Relaxed(MIN))),
            (concat!($prefix, "max"), How::Memory(Memory::Relaxed(MAX))),
            (concat!($prefix, "and"), relaxed(Op::AtomicAnd)),
            (concat!($prefix, "or"), relaxed(Op::AtomicOr)),
            (concat!($prefix, "xor"), relaxed(Op::AtomicXor)),
        ]
    };
}

/// Rows for C11's functions, each followed by its `_explicit` forms, which take these orders and then perhaps a scope.
/// A row after `@` stands as it is.
macro_rules! with_explicit {
    ($($scalars:expr, $signature:literal + $orders:literal: $($name:literal $how:expr),+;)* $(@ $rest:expr,)*) => {
        &[
            $(
                row($scalars, ONE, &[$signature], &[$(($name, $how)),+]),
                row(
                    $scalars,
                    ONE,
                    &[concat!($signature, " ", $orders), concat!($signature, " ", $orders, " uint")],
                    &[$((concat!($name, "_explicit"), $how)),+],
                ),
            )*
            $($rest),*
        ]
    };
}

const STEPS: [(&str, How); 2] =
    [("atom_inc", relaxed(Op::AtomicIIncrement)), ("atom_dec", relaxed(Op::AtomicIDecrement))];

#[rustfmt::skip]
pub const MEMORY: &[Row] = &[
    row(NUMBERS, SEVERAL, &["T size_t glpcx&S"], &[("vload#", How::Load(Std::vloadn))]),
    row(NUMBERS, SEVERAL, &["void T size_t glpx*S"], &[("vstore#", How::Store(Std::vstoren, Std::vstoren))]),
    fixed(&["float size_t glpcx&half"], &[
        ("vload_half", How::Load(Std::vload_half)),
        ("vloada_half", How::Load(Std::vload_half)),
    ]),
    row(&[Float], SEVERAL, &["T size_t glpcx&half"], &[
        ("vload_half#", How::Load(Std::vload_halfn)),
        ("vloada_half#", How::Load(Std::vloada_halfn)),
    ]),
    row(&[Float, Double], ONE, &["void T size_t glpx*half"], &[
        ("vstore_half~", How::Store(Std::vstore_half, Std::vstore_half_r)),
        ("vstorea_half~", How::Store(Std::vstore_half, Std::vstore_half_r)),
    ]),
    row(&[Float, Double], SEVERAL, &["void T size_t glpx*half"], &[
        ("vstore_half#~", How::Store(Std::vstore_halfn, Std::vstore_halfn_r)),
        ("vstorea_half#~", How::Store(Std::vstorea_halfn, Std::vstorea_halfn_r)),
    ]),
    fixed(&["void uint"], &[
        ("barrier", How::Memory(Memory::Barrier(Scope::Workgroup))),
        ("mem_fence", How::Memory(Memory::Fence(4))),
        ("read_mem_fence", How::Memory(Memory::Fence(2))),
        ("write_mem_fence", How::Memory(Memory::Fence(3))),
    ]),
    row(NUMBERS, ANY, &["event l*T g&T size_t event", "event g*T l&T size_t event"], &[
        ("async_work_group_copy", How::Memory(Memory::AsyncCopy)),
    ]),
    row(NUMBERS, ANY, &["event l*T g&T size_t size_t event", "event g*T l&T size_t size_t event"], &[
        ("async_work_group_strided_copy", How::Memory(Memory::AsyncCopy)),
    ]),
    fixed(&["void int px*event"], &[("wait_group_events", How::Memory(Memory::Wait))]),
    fixed(&["void g&void size_t"], &[("prefetch", How::Nothing)]),
    fixed(&["int c&char ..."], &[("printf", How::Printf)]),
    row(&[Int, UInt], ONE, &["T glx!T T"], updates!("atomic_")),
    row(&[Int, UInt], ONE, &["T glx!T T"], updates!("atom_")),
    row(&[Int, UInt], ONE, &["T glx!T"], &[("atomic_inc", STEPS[0].1), ("atomic_dec", STEPS[1].1), STEPS[0], STEPS[1]]),
    row(&[Int, UInt], ONE, &["T glx!T T T"], &[
        ("atomic_cmpxchg", relaxed(Op::AtomicCompareExchange)),
        ("atom_cmpxchg", relaxed(Op::AtomicCompareExchange)),
    ]),
    row(&[Float], ONE, &["T glx!T T"], &[("atomic_xchg", relaxed(Op::AtomicExchange))]),
];

pub const LONG_ATOMICS: &[Row] = &[
    row(&[Long, ULong], ONE, &["T glx!T T"], updates!("atom_")),
    row(&[Long, ULong], ONE, &["T glx!T"], &STEPS),
    row(&[Long, ULong], ONE, &["T glx!T T T"], &[("atom_cmpxchg", relaxed(Op::AtomicCompareExchange))]),
];

pub const MEMORY_SINCE_2_0: &[Row] = with_explicit! {
    ATOMIC, "T glx!A" + "uint": "atomic_load" ordered(Op::AtomicLoad, 1);
    ATOMIC, "void glx!A T" + "uint": "atomic_store" ordered(Op::AtomicStore, 2);
    ATOMIC, "T glx!A T" + "uint": "atomic_exchange" ordered(Op::AtomicExchange, 2);
    ATOMIC, "bool glx!A glpx*T T" + "uint uint":
        "atomic_compare_exchange_strong" How::Memory(Memory::CompareExchange),
        "atomic_compare_exchange_weak" How::Memory(Memory::CompareExchange);
    WIDE_WHOLE, "T glx!A T" + "uint":
        "atomic_fetch_add" ordered(Op::AtomicIAdd, 2),
        "atomic_fetch_sub" ordered(Op::AtomicISub, 2),
        "atomic_fetch_and" ordered(Op::AtomicAnd, 2),
        "atomic_fetch_or" ordered(Op::AtomicOr, 2),
        "atomic_fetch_xor" ordered(Op::AtomicXor, 2),
        "atomic_fetch_min" How::Memory(Memory::Ordered(MIN, 2)),
        "atomic_fetch_max" How::Memory(Memory::Ordered(MAX, 2));
    &[Int], "bool glx!flag" + "uint": "atomic_flag_test_and_set" ordered(Op::AtomicFlagTestAndSet, 1);
    &[Int], "void glx!flag" + "uint": "atomic_flag_clear" ordered(Op::AtomicFlagClear, 1);
    @ row(ATOMIC, ONE, &["void glx!A T"], &[("atomic_init", How::Memory(Memory::Initialize))]),
    @ fixed(&["void uint uint uint"], &[("atomic_work_item_fence", How::Memory(Memory::Fence(4)))]),
    @ fixed(&["void uint", "void uint uint"], &[
        ("work_group_barrier", How::Memory(Memory::Barrier(Scope::Workgroup))),
    ]),
};

pub const FLOAT_ATOMICS: &[Row] = with_explicit! {
    &[Float, Double], "T glx!A T" + "uint":
        "atomic_fetch_add" How::Memory(Memory::Ordered(ADD, 2)),
        "atomic_fetch_sub" ordered(Op::AtomicISub, 2),
        "atomic_fetch_min" How::Memory(Memory::Ordered(MIN, 2)),
        "atomic_fetch_max" How::Memory(Memory::Ordered(MAX, 2));
};

/// A cast's result points to what its argument does.
#[rustfmt::skip]
pub const GENERIC: &[Row] = &[
    fixed(&["void x&void"], &[
        ("to_global", How::ToSpace(Space::Global)),
        ("to_local", How::ToSpace(Space::Local)),
        ("to_private", How::ToSpace(Space::Private)),
    ]),
    fixed(&["uint x&void"], &[("get_fence", How::Memory(Memory::FenceOf))]),
];

const READS: &[&str] = &["T r:02345 sampler float@", "T r:02345 sampler int@", "T rx:012345 int@"];
const WRITES: &[&str] = &["void wx:012345 int@ T"];

#[rustfmt::skip]
pub const IMAGES: &[Row] = &[
    row(&[Float], &[4], READS, &[("read_imagef", How::Image(ImageHow::Read))]),
    row(&[Int], &[4], READS, &[("read_imagei", How::Image(ImageHow::Read))]),
    row(&[UInt], &[4], READS, &[("read_imageui", How::Image(ImageHow::Read))]),
    row(&[Float], &[4], WRITES, &[("write_imagef", How::Image(ImageHow::Write))]),
    row(&[Int], &[4], WRITES, &[("write_imagei", How::Image(ImageHow::Write))]),
    row(&[UInt], &[4], WRITES, &[("write_imageui", How::Image(ImageHow::Write))]),
    fixed(&["int rwx:01234567"], &[
        ("get_image_width", How::Image(ImageHow::Size(0))),
        ("get_image_channel_order", How::Image(ImageHow::Format(Op::ImageQueryOrder, 0x10b0))),
        ("get_image_channel_data_type", How::Image(ImageHow::Format(Op::ImageQueryFormat, 0x10d0))),
    ]),
    fixed(&["int rwx:34567"], &[("get_image_height", How::Image(ImageHow::Size(1)))]),
    fixed(&["int rwx:5"], &[("get_image_depth", How::Image(ImageHow::Size(2)))]),
    fixed(&["size_t rwx:247"], &[("get_image_array_size", How::Image(ImageHow::Layers))]),
    fixed(&["int2 rwx:3467", "int4 rwx:5"], &[("get_image_dim", How::Image(ImageHow::Sizes))]),
];

#[rustfmt::skip]
pub const DEPTH_IMAGES: &[Row] = &[
    fixed(&["float r:67 sampler float@", "float r:67 sampler int@", "float rx:67 int@"], &[
        ("read_imagef", How::Image(ImageHow::Read)),
    ]),
    fixed(&["void wx:67 int@ float"], &[("write_imagef", How::Image(ImageHow::Write))]),
];

pub const HALF_IMAGES: &[Row] = &[
    row(&[Half], &[4], READS, &[("read_imageh", How::Image(ImageHow::Read))]),
    row(&[Half], &[4], WRITES, &[("write_imageh", How::Image(ImageHow::Write))]),
];
