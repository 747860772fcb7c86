//! Maths, integer, common, geometric and relational functions, and conversions.

use spirv::{Op, OpenclStd100Op as Std};

use super::sets::*;
use crate::builtins::row::{Bytes, How, Row};
use crate::text::sym;
use crate::types::Scalar::*;

#[rustfmt::skip]
pub const MATHS: &[Row] = &[
    row(FLOATS, ANY, &["T T"], same!(
        acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1
        fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc
        degrees radians sign
    )),
    row(FLOATS, ANY, &["T T T"], same!(
        atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder
    )),
    row(FLOATS, ANY, &["T T T T"], same!(fma mad)),
    row(FLOATS, ANY, &["T T T", "T T S"], same!(fmax fmin)),
    row(FLOATS, ANY, &["T T glpx*T"], same!(fract modf sincos)),
    row(FLOATS, ANY, &["T T glpx*int#"], same!(frexp lgamma_r)),
    row(FLOATS, ANY, &["T T T glpx*int#"], same!(remquo)),
    row(FLOATS, ANY, &["int# T"], same!(ilogb)),
    row(FLOATS, ANY, &["T T int#", "T T int"], same!(ldexp)),
    row(FLOATS, ANY, &["T T int#"], same!(pown rootn)),
    row(FLOATS, ANY, &["T U"], same!(nan)),
    row(&[Float], ANY, &["T T"], same!(
        half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt
        half_tan native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_recip
        native_rsqrt native_sin native_sqrt native_tan
    )),
    row(&[Float], ANY, &["T T T"], same!(half_divide half_powr native_divide native_powr)),
    row(NUMBERS, ANY, &["T T T", "T T S"], &[
        ("max", How::Std([Std::fmax_common, Std::s_max, Std::u_max])),
        ("min", How::Std([Std::fmin_common, Std::s_min, Std::u_min])),
    ]),
    row(NUMBERS, ANY, &["T T T T", "T T S S"], &[("clamp", How::Std([Std::fclamp, Std::s_clamp, Std::u_clamp]))]),
    row(FLOATS, ANY, &["T T T T", "T T T S"], same!(mix)),
    row(FLOATS, ANY, &["T T T", "T S T"], same!(step)),
    row(FLOATS, ANY, &["T T T T", "T S S T"], same!(smoothstep)),
    row(FLOATS, &[3, 4], &["T T T"], same!(cross)),
    row(FLOATS, &[1, 2, 3, 4], &["S T T"], &[("dot", How::Dot), ("distance", std(Std::distance))]),
    row(FLOATS, &[1, 2, 3, 4], &["S T"], same!(length)),
    row(FLOATS, &[1, 2, 3, 4], &["T T"], same!(normalize)),
    row(&[Float], &[1, 2, 3, 4], &["S T T"], same!(fast_distance)),
    row(&[Float], &[1, 2, 3, 4], &["S T"], same!(fast_length)),
    row(&[Float], &[1, 2, 3, 4], &["T T"], same!(fast_normalize)),
    row(FLOATS, ANY, &["R T T"], &[
        ("isequal", How::Test(Op::FOrdEqual)),
        ("isnotequal", How::Test(Op::FUnordNotEqual)),
        ("isgreater", How::Test(Op::FOrdGreaterThan)),
        ("isgreaterequal", How::Test(Op::FOrdGreaterThanEqual)),
        ("isless", How::Test(Op::FOrdLessThan)),
        ("islessequal", How::Test(Op::FOrdLessThanEqual)),
        ("islessgreater", How::Test(Op::FOrdNotEqual)),
        ("isordered", How::Test(Op::Ordered)),
        ("isunordered", How::Test(Op::Unordered)),
    ]),
    row(FLOATS, ANY, &["R T"], &[
        ("isfinite", How::Test(Op::IsFinite)),
        ("isinf", How::Test(Op::IsInf)),
        ("isnan", How::Test(Op::IsNan)),
        ("isnormal", How::Test(Op::IsNormal)),
        ("signbit", How::Test(Op::SignBitSet)),
    ]),
];

#[rustfmt::skip]
pub const INTEGERS: &[Row] = &[
    row(WHOLE, ANY, &["U T"], &[("abs", by_sign(Std::s_abs, Std::u_abs))]),
    row(WHOLE, ANY, &["U T T"], &[("abs_diff", by_sign(Std::s_abs_diff, Std::u_abs_diff))]),
    row(WHOLE, ANY, &["T T"], same!(clz popcount)),
    row(WHOLE, ANY, &["T T T"], &[
        ("add_sat", by_sign(Std::s_add_sat, Std::u_add_sat)),
        ("sub_sat", by_sign(Std::s_sub_sat, Std::u_sub_sat)),
        ("hadd", by_sign(Std::s_hadd, Std::u_hadd)),
        ("rhadd", by_sign(Std::s_rhadd, Std::u_rhadd)),
        ("mul_hi", by_sign(Std::s_mul_hi, Std::u_mul_hi)),
        ("rotate", std(Std::rotate)),
    ]),
    row(WHOLE, ANY, &["T T T T"], &[
        ("mad_hi", by_sign(Std::s_mad_hi, Std::u_mad_hi)),
        ("mad_sat", by_sign(Std::s_mad_sat, Std::u_mad_sat)),
    ]),
    row(&[Char, UChar, Short, UShort, Int, UInt], ANY, &["W T U"], &[
        ("upsample", by_sign(Std::s_upsample, Std::u_upsample)),
    ]),
    row(&[Int, UInt], ANY, &["T T T"], &[("mul24", by_sign(Std::s_mul24, Std::u_mul24))]),
    row(&[Int, UInt], ANY, &["T T T T"], &[("mad24", by_sign(Std::s_mad24, Std::u_mad24))]),
];

pub const NUMBERS_SINCE_2_0: &[Row] = &[row(WHOLE, ANY, &["T T"], same!(ctz))];

#[rustfmt::skip]
pub const VECTORS: &[Row] = &[
    row(NUMBERS, ANY, &["%# T"], &[("convert_%#^~", How::Convert)]),
    row(&[Char, Short, Int, Long], ANY, &["int T"], &[("any", How::Signs(Op::Any)), ("all", How::Signs(Op::All))]),
    row(NUMBERS, ANY, &["T T T T"], same!(bitselect)),
    row(NUMBERS, ANY, &["T T T I", "T T T U"], same!(select)),
    row(NUMBERS, &[2, 4, 8, 16], &["T M U"], same!(shuffle)),
    row(NUMBERS, &[2, 4, 8, 16], &["T M M U"], same!(shuffle2)),
];

#[rustfmt::skip]
pub const BIT_FIELDS: &[Row] = &[
    row(WHOLE, ANY, &["T T T uint uint"], &[("bitfield_insert", op(Op::BitFieldInsert))]),
    row(WHOLE, ANY, &["I T uint uint"], &[("bitfield_extract_signed", op(Op::BitFieldSExtract))]),
    row(WHOLE, ANY, &["U T uint uint"], &[("bitfield_extract_unsigned", op(Op::BitFieldUExtract))]),
    row(WHOLE, ANY, &["T T"], &[("bit_reverse", op(Op::BitReverse))]),
];

#[rustfmt::skip]
pub const DOT_PRODUCTS: &[Row] = &[
    fixed(&["uint uchar4 uchar4", "int char4 char4", "int uchar4 char4", "int char4 uchar4"], &[("dot", How::Dot)]),
    fixed(
        &["uint uchar4 uchar4 uint", "int char4 char4 int", "int uchar4 char4 int", "int char4 uchar4 int"],
        &[("dot_acc_sat", How::Dot)],
    ),
    fixed(&["uint uint uint"], &[("dot_4x8packed_uu_uint", How::PackedDot(false, false))]),
    fixed(&["int uint uint"], &[
        ("dot_4x8packed_ss_int", How::PackedDot(true, true)),
        ("dot_4x8packed_us_int", How::PackedDot(false, true)),
        ("dot_4x8packed_su_int", How::PackedDot(true, false)),
    ]),
    fixed(&["uint uint uint uint"], &[("dot_acc_sat_4x8packed_uu_uint", How::PackedDot(false, false))]),
    fixed(&["int uint uint int"], &[
        ("dot_acc_sat_4x8packed_ss_int", How::PackedDot(true, true)),
        ("dot_acc_sat_4x8packed_us_int", How::PackedDot(false, true)),
        ("dot_acc_sat_4x8packed_su_int", How::PackedDot(true, false)),
    ]),
];

/// The tests for overflow whose names have this sign and length.
macro_rules! overflows {
    ($sign:literal, $($length:literal),+) => {
        &[$(
            (concat!("__builtin_", $sign, "add", $length, "_overflow"), How::Overflow(sym::PLUS)),
            (concat!("__builtin_", $sign, "sub", $length, "_overflow"), How::Overflow(sym::MINUS)),
            (concat!("__builtin_", $sign, "mul", $length, "_overflow"), How::Overflow(sym::STAR)),
        )+]
    };
}

/// GCC's and clang's, but for those that take a type, which the parser reads.
#[rustfmt::skip]
pub const GNU: &[Row] = &[
    // llvm-spirv's name for a specialisation constant, with its id and its default.
    row(NUMBERS, ONE, &["T int T"], &[("__spirv_SpecConstant", How::Specialization)]),
    fixed(&["long long long"], &[("__builtin_expect", How::Identity)]),
    fixed(&["long long long float"], &[("__builtin_expect_with_probability", How::Identity)]),
    fixed(&["long long"], &[("__builtin_unpredictable", How::Identity)]),
    fixed(&["int c&char ..."], &[("__builtin_printf", How::Printf)]),
    fixed(&["void bool"], &[("__builtin_assume", How::Nothing)]),
    fixed(&["void glpcx&void ..."], &[("__builtin_prefetch", How::Nothing)]),
    fixed(&["void"], &[("__builtin_unreachable", op(Op::Unreachable)), ("__builtin_trap", op(Op::Unreachable))]),
    fixed(&["void glpx*void glpcx&void size_t"], &[
        ("__builtin_memcpy", How::Bytes(Bytes::Copy)),
        ("__builtin_memmove", How::Bytes(Bytes::Move)),
    ]),
    fixed(&["void glpx*void int size_t"], &[("__builtin_memset", How::Bytes(Bytes::Set))]),
    fixed(&["int glpcx&void glpcx&void size_t"], &[("__builtin_memcmp", How::Bytes(Bytes::Compare))]),
    row(WHOLE, ONE, &["bool N N glpx*T"], overflows!("", "")),
    row(&[Int], ONE, &["bool T T glpx*T"], overflows!("s", "")),
    row(&[UInt], ONE, &["bool T T glpx*T"], overflows!("u", "")),
    row(&[Long], ONE, &["bool T T glpx*T"], overflows!("s", "l", "ll")),
    row(&[ULong], ONE, &["bool T T glpx*T"], overflows!("u", "l", "ll")),
    fixed(&["float"], &[("__builtin_inff", How::Infinity), ("__builtin_huge_valf", How::Infinity)]),
    row(&[Double], ONE, &["T"], &[("__builtin_inf", How::Infinity), ("__builtin_huge_val", How::Infinity)]),
    fixed(&["float c&char"], &[("__builtin_nanf", How::Nan)]),
    row(&[Double], ONE, &["T c&char"], &[("__builtin_nan", How::Nan)]),
    fixed(&["int uint"], &[
        ("__builtin_clz", How::Count(Std::clz)),
        ("__builtin_ctz", How::Count(Std::ctz)),
        ("__builtin_popcount", How::Count(Std::popcount)),
        ("__builtin_ffs", How::FirstSet),
        ("__builtin_parity", How::Parity),
    ]),
    fixed(&["int ulong"], &[
        ("__builtin_clzl", How::Count(Std::clz)),
        ("__builtin_clzll", How::Count(Std::clz)),
        ("__builtin_ctzl", How::Count(Std::ctz)),
        ("__builtin_ctzll", How::Count(Std::ctz)),
        ("__builtin_popcountl", How::Count(Std::popcount)),
        ("__builtin_popcountll", How::Count(Std::popcount)),
        ("__builtin_ffsl", How::FirstSet),
        ("__builtin_ffsll", How::FirstSet),
        ("__builtin_parityl", How::Parity),
        ("__builtin_parityll", How::Parity),
    ]),
    fixed(&["int int"], &[("__builtin_abs", std(Std::s_abs))]),
    fixed(&["long long"], &[("__builtin_labs", std(Std::s_abs)), ("__builtin_llabs", std(Std::s_abs))]),
    fixed(&["uchar uchar"], &[("__builtin_bitreverse8", op(Op::BitReverse))]),
    fixed(&["ushort ushort"], &[("__builtin_bswap16", How::SwapBytes), ("__builtin_bitreverse16", op(Op::BitReverse))]),
    fixed(&["uint uint"], &[("__builtin_bswap32", How::SwapBytes), ("__builtin_bitreverse32", op(Op::BitReverse))]),
    fixed(&["ulong ulong"], &[("__builtin_bswap64", How::SwapBytes), ("__builtin_bitreverse64", op(Op::BitReverse))]),
    fixed(&["uchar uchar uchar"], &[
        ("__builtin_rotateleft8", std(Std::rotate)),
        ("__builtin_rotateright8", How::RotateRight),
    ]),
    fixed(&["ushort ushort ushort"], &[
        ("__builtin_rotateleft16", std(Std::rotate)),
        ("__builtin_rotateright16", How::RotateRight),
    ]),
    fixed(&["uint uint uint"], &[
        ("__builtin_rotateleft32", std(Std::rotate)),
        ("__builtin_rotateright32", How::RotateRight),
    ]),
    fixed(&["ulong ulong ulong"], &[
        ("__builtin_rotateleft64", std(Std::rotate)),
        ("__builtin_rotateright64", How::RotateRight),
    ]),
];
