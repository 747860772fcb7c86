//! The table of operations.
//!
//! Every entry exists at both widths, where `U`, `S` and `F` are the unsigned, signed and floating-point types of that
//! width. `quick` names a branch-free form that may give up by returning NaN, and `fused` a form for CPUs that have a
//! fused multiply-add. Both must give the same bits as the entry's function. `when` leaves an entry out of the
//! builds, and the width, that have no use for it.

use super::operation::operations;

operations! {
    mod narrow {
        use core::primitive::{f32 as F, i32 as S, u32 as U};
        use crate::ops::convert::{
            self, f32_to_f16_rounded as to_f16_rounded, f32_to_i32 as to_i32, f32_to_i64 as to_i64,
            f32_to_u32 as to_u32, f32_to_u64 as to_u64, i64_to_f32_rounded as from_i64_rounded,
            u64_to_f32_rounded as from_u64_rounded,
        };
        use crate::ops::{image, int::narrow as int, maths::single as maths, srgb};
        const IMAGES: bool = cfg!(feature = "images");
        const FLUSHES: bool = cfg!(feature = "std");
    }
    mod wide {
        use core::primitive::{f64 as F, i64 as S, u64 as U};
        use crate::ops::convert::{
            self, f64_to_f16_rounded as to_f16_rounded, f64_to_i32 as to_i32, f64_to_i64 as to_i64,
            f64_to_u32 as to_u32, f64_to_u64 as to_u64, i64_to_f64_rounded as from_i64_rounded,
            u64_to_f64_rounded as from_u64_rounded,
        };
        use crate::ops::{image, int::wide as int, maths::double as maths, srgb};
        const IMAGES: bool = false;
        const FLUSHES: bool = false;
    }

    Copy(U) -> U = |a| a;
    Select(bool, U, U) -> U = |test, a, b| if test { a } else { b };
    /// What an atomic exchange does to the old value.
    Exchange(U, U) -> U = |_, new| new;
    /// What an atomic compare-and-exchange does to the old value.
    CompareExchange(U, U, U) -> U = |old, new, expected| if old == expected { new } else { old };
    /// What an atomic operation does to a big-endian value. The third operand is that operation's number.
    OnSwapped(U, U, U) -> U = int::on_swapped, when cfg!(feature = "std");

    Add(U, U) -> U = U::wrapping_add;
    Sub(U, U) -> U = U::wrapping_sub;
    Mul(U, U) -> U = U::wrapping_mul;
    MulAdd(U, U, U) -> U = |a: U, b, c| a.wrapping_mul(b).wrapping_add(c);
    DivU(U, U) -> U = int::div_unsigned, quick int::quick::div_unsigned;
    DivS(S, S) -> S = int::div_signed, quick int::quick::div_signed;
    RemU(U, U) -> U = int::rem_unsigned, quick int::quick::rem_unsigned;
    RemS(S, S) -> S = int::rem_signed, quick int::quick::rem_signed;
    MulHighU(U, U) -> U = int::mul_high_unsigned;
    MulHighS(S, S) -> S = int::mul_high_signed;
    AddSatU(U, U) -> U = U::saturating_add;
    AddSatS(S, S) -> S = S::saturating_add;
    SubSatU(U, U) -> U = U::saturating_sub;
    SubSatS(S, S) -> S = S::saturating_sub;
    MadSatU(U, U, U) -> U = int::mad_saturating_unsigned;
    MadSatS(S, S, S) -> S = int::mad_saturating_signed;
    MinU(U, U) -> U = U::min;
    MinS(S, S) -> S = S::min;
    MaxU(U, U) -> U = U::max;
    MaxS(S, S) -> S = S::max;
    Abs(S) -> U = S::unsigned_abs;

    And(U, U) -> U = |a, b| a & b;
    Or(U, U) -> U = |a, b| a | b;
    Xor(U, U) -> U = |a, b| a ^ b;
    /// The bits of the second operand where the third has ones, and elsewhere those of the first.
    BitSelect(U, U, U) -> U = |a, b, mask| a ^ (a ^ b) & mask, when !crate::SMALL;
    Shl(U, U) -> U = |a: U, n| a.wrapping_shl(n as u32);
    ShrU(U, U) -> U = |a: U, n| a.wrapping_shr(n as u32);
    ShrS(S, U) -> S = |a: S, n| a.wrapping_shr(n as u32);
    Rotate(U, U) -> U = int::rotate;
    LeadingZeros(U) -> U = |a: U| a.leading_zeros() as U;
    TrailingZeros(U) -> U = |a: U| a.trailing_zeros() as U;
    CountOnes(U) -> U = |a: U| a.count_ones() as U;
    ReverseBits(U) -> U = U::reverse_bits;
    SwapBytes(U) -> U = U::swap_bytes, when cfg!(feature = "std");
    ExtendSign(S, U) -> S = int::extend_sign;
    WidenU(u32) -> U = |a| a as U;
    WidenS(i32) -> S = |a| a as S;
    Narrow(U) -> u32 = |a| a as u32;

    Eq(U, U) -> bool = |a, b| a == b;
    Ne(U, U) -> bool = |a, b| a != b;
    LtU(U, U) -> bool = |a, b| a < b;
    LtS(S, S) -> bool = |a, b| a < b;
    LeU(U, U) -> bool = |a, b| a <= b;
    LeS(S, S) -> bool = |a, b| a <= b;

    FEq(F, F) -> bool = |a, b| a == b;
    FLt(F, F) -> bool = |a, b| a < b;
    FLe(F, F) -> bool = |a, b| a <= b;
    FUnordered(F, F) -> bool = |a: F, b: F| a.is_nan() | b.is_nan();

    FAdd(F, F) -> F = |a, b| a + b;
    FSub(F, F) -> F = |a, b| a - b;
    FMul(F, F) -> F = |a, b| a * b;
    FDiv(F, F) -> F = |a, b| a / b;
    /// Rounds twice, like the two entries below it.
    FMulAdd(F, F, F) -> F = |a, b, c| a * b + c;
    FMulSub(F, F, F) -> F = |a, b, c| a * b - c;
    FSubMul(F, F, F) -> F = |a, b, c| c - a * b;
    Fma(F, F, F) -> F = maths::fma, fused F::mul_add;
    FlushSubnormal(F) -> F = |a: F| if a.abs() < F::MIN_POSITIVE { F::copysign(0.0, a) } else { a }, when FLUSHES;

    FToS32(F) -> i32 = to_i32;
    FToU32(F) -> u32 = to_u32;
    FToS64(F) -> i64 = to_i64;
    FToU64(F) -> u64 = to_u64;
    FFromS32(i32) -> F = |a| a as F;
    FFromU32(u32) -> F = |a| a as F;
    /// The second operand of this and the other rounded conversions is a rounding mode in SPIR-V's numbering.
    FFromS64(i64, u32) -> F = from_i64_rounded;
    FFromU64(u64, u32) -> F = from_u64_rounded;
    FWiden(f32) -> F = |a| a as F;
    FNarrow(F) -> f32 = |a| a as f32;
    FNarrowRounded(f64, u32) -> f32 = convert::f64_to_f32_rounded;
    FromHalf(u32) -> f32 = convert::f16_to_f32;
    ToHalf(f32) -> u32 = convert::f32_to_f16;
    ToHalfRounded(F, u32) -> u32 = to_f16_rounded;
    FmaHalf(u32, u32, u32) -> u32 = convert::fma_f16;
    NextAfterHalf(u32, u32) -> u32 = convert::nextafter_f16;

    NearestLayer(f32) -> i32 = image::nearest, when IMAGES;
    PixelFloor(f32) -> i32 = image::floor, when IMAGES;
    PixelFraction(f32) -> f32 = image::fraction, when IMAGES;
    PixelWithin(i32, i32, i32) -> i32 = image::within, when IMAGES;
    Unpack(u32, u32, u32) -> i32 = image::unpack, when IMAGES;
    UnpackNormalized(u32, u32, u32) -> f32 = image::unpack_normalized, when IMAGES;
    Pack(u32, u32, u32) -> u32 = image::pack, when IMAGES;
    PackNormalized(f32, u32, u32) -> u32 = image::pack_normalized, when IMAGES;
    UnpackSrgb(u32, u32) -> f32 = srgb::unpack, when IMAGES;
    PackSrgb(f32, u32) -> u32 = srgb::pack, when IMAGES;

    Acos(F) -> F = maths::acos;
    Acosh(F) -> F = maths::acosh;
    AcosPi(F) -> F = maths::acospi;
    Asin(F) -> F = maths::asin;
    Asinh(F) -> F = maths::asinh;
    AsinPi(F) -> F = maths::asinpi;
    Atan(F) -> F = maths::atan;
    Atan2(F, F) -> F = maths::atan2;
    Atan2Pi(F, F) -> F = maths::atan2pi;
    Atanh(F) -> F = maths::atanh;
    AtanPi(F) -> F = maths::atanpi;
    Cbrt(F) -> F = maths::cbrt;
    Ceil(F) -> F = maths::ceil;
    Cos(F) -> F = maths::cos, quick maths::cos_fast;
    Cosh(F) -> F = maths::cosh;
    CosPi(F) -> F = maths::cospi;
    Erf(F) -> F = maths::erf;
    Erfc(F) -> F = maths::erfc;
    Exp(F) -> F = maths::exp;
    Exp2(F) -> F = maths::exp2;
    Exp10(F) -> F = maths::exp10;
    ExpM1(F) -> F = maths::expm1;
    Fdim(F, F) -> F = maths::fdim;
    Floor(F) -> F = maths::floor;
    Fmax(F, F) -> F = maths::fmax;
    Fmin(F, F) -> F = maths::fmin;
    Fmod(F, F) -> F = maths::fmod, quick maths::fmod_fast;
    Fract(F) -> F = maths::fract;
    FrexpExponent(F) -> i32 = maths::frexp_exponent;
    FrexpFraction(F) -> F = maths::frexp_fraction;
    Hypot(F, F) -> F = maths::hypot;
    Ilogb(F) -> i32 = maths::ilogb;
    Ldexp(F, i32) -> F = maths::ldexp;
    Lgamma(F) -> F = maths::lgamma;
    LgammaSign(F) -> i32 = maths::lgamma_sign;
    Log(F) -> F = maths::log;
    Log2(F) -> F = maths::log2;
    Log10(F) -> F = maths::log10;
    Log1p(F) -> F = maths::log1p;
    Logb(F) -> F = maths::logb;
    MaxMag(F, F) -> F = maths::maxmag;
    MinMag(F, F) -> F = maths::minmag;
    ModfFraction(F) -> F = maths::modf_fraction;
    NextAfter(F, F) -> F = maths::nextafter;
    Pow(F, F) -> F = maths::pow;
    PowN(F, i32) -> F = maths::pown;
    PowR(F, F) -> F = maths::powr;
    Remainder(F, F) -> F = maths::remainder;
    RemquoQuotient(F, F) -> i32 = maths::remquo_quotient;
    Rint(F) -> F = maths::rint;
    RootN(F, i32) -> F = maths::rootn;
    Round(F) -> F = maths::round;
    Rsqrt(F) -> F = maths::rsqrt;
    Sin(F) -> F = maths::sin, quick maths::sin_fast;
    Sinh(F) -> F = maths::sinh;
    SinPi(F) -> F = maths::sinpi;
    Sqrt(F) -> F = maths::sqrt;
    Tan(F) -> F = maths::tan, quick maths::tan_fast;
    Tanh(F) -> F = maths::tanh;
    TanPi(F) -> F = maths::tanpi;
    Tgamma(F) -> F = maths::tgamma;
    Trunc(F) -> F = maths::trunc;
}
