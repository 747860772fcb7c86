//! Conversions between integers and the three floating-point formats.
//!
//! A half is passed as its bit pattern in the low 16 bits of a `u32`. A rounding mode has SPIR-V's number for it.
//! Conversions to integers round toward zero, saturate, and take NaN to zero.

use core::cmp::Ordering;

use super::fused::odd_sum_f32;

const TOWARD_ZERO: u32 = 1;
const TOWARD_POSITIVE: u32 = 2;
const TOWARD_NEGATIVE: u32 = 3;

/// Whether `as` from a float to a 32-bit integer is compiled one lane at a time. Elsewhere it is the better code.
const CASTS_ARE_SCALAR: bool = cfg!(any(target_arch = "x86", target_arch = "x86_64"));

const HALF_SIGN: u32 = 0x8000;
const HALF_MAGNITUDE: u32 = 0x7fff;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_NAN: u32 = 0x7e00;
const HALF_MIN_NORMAL: u32 = 0x0400;
/// How many more fraction bits `f32` has than half.
const EXTRA_BITS: u32 = 13;
/// The difference between the exponent biases of `f32` and half, in the exponent field of `f32`.
const REBIAS: u32 = (127 - 15) << 23;
/// The `f32` whose last place is worth the smallest subnormal half.
const SUBNORMAL_ANCHOR: f32 = 0.5;

/// What to add to the bits of a result rounded to nearest to have it rounded in `mode`. `nearest_to_exact` compares
/// the two magnitudes.
#[inline(always)]
fn correction(nearest_to_exact: Option<Ordering>, negative: bool, mode: u32) -> i32 {
    let (outward, inward) =
        if negative { (TOWARD_NEGATIVE, TOWARD_POSITIVE) } else { (TOWARD_POSITIVE, TOWARD_NEGATIVE) };
    match nearest_to_exact {
        Some(Ordering::Less) if mode == outward => 1,
        Some(Ordering::Greater) if mode == inward || mode == TOWARD_ZERO => -1,
        _ => 0,
    }
}

/// The integer part of an `x` from zero up to 2³², and zero for any other.
#[inline(always)]
fn integer_part(x: f32) -> u32 {
    let significand = x.to_bits() << 8 | 1 << 31;
    significand.unbounded_shr((127 + 31u32).wrapping_sub(x.to_bits() >> 23))
}

#[inline(always)]
pub(crate) fn f32_to_i32(x: f32) -> i32 {
    const LIMIT: f32 = -(i32::MIN as f32);
    if !CASTS_ARE_SCALAR {
        return x as i32;
    }
    let sign = x.to_bits() as i32 >> 31;
    let signed = (integer_part(x.abs()) as i32 ^ sign).wrapping_sub(sign);
    if x.abs() >= LIMIT { i32::MAX ^ sign } else { signed }
}

#[inline(always)]
pub(crate) fn f32_to_u32(x: f32) -> u32 {
    const LIMIT: f32 = -2.0 * i32::MIN as f32;
    if !CASTS_ARE_SCALAR {
        return x as u32;
    }
    integer_part(x) | if x >= LIMIT { u32::MAX } else { 0 }
}

#[inline(always)]
pub(crate) fn f32_to_i64(x: f32) -> i64 {
    x as i64
}

#[inline(always)]
pub(crate) fn f32_to_u64(x: f32) -> u64 {
    x as u64
}

/// An integer that rounds to a float of `digits` as `magnitude` does, and for `f32` is exact as a double. Some machines
/// convert by way of a double, which would otherwise round twice.
fn rounded_to_odd(magnitude: u64, digits: u32) -> u64 {
    const LOST: u64 = u64::MAX >> f64::MANTISSA_DIGITS;
    if digits == f64::MANTISSA_DIGITS || magnitude >> f64::MANTISSA_DIGITS == 0 {
        return magnitude;
    }
    (magnitude | ((magnitude & LOST) + LOST)) & !LOST
}

macro_rules! integers_to_float {
    ($float:ty, $from_signed:ident, $from_unsigned:ident, $from_magnitude:ident) => {
        fn $from_magnitude(magnitude: u64, negative: bool, mode: u32) -> $float {
            let nearest = crate::ops::convert::rounded_to_odd(magnitude, <$float>::MANTISSA_DIGITS) as $float;
            // Casting 2⁶⁴ back would saturate, and might look exact.
            let order =
                if nearest == u64::MAX as $float { Ordering::Greater } else { (nearest as u64).cmp(&magnitude) };
            let bits = nearest.to_bits().wrapping_add_signed(correction(Some(order), negative, mode) as _);
            if negative { -<$float>::from_bits(bits) } else { <$float>::from_bits(bits) }
        }

        pub(crate) fn $from_signed(x: i64, mode: u32) -> $float {
            $from_magnitude(x.unsigned_abs(), x < 0, mode)
        }

        pub(crate) fn $from_unsigned(x: u64, mode: u32) -> $float {
            $from_magnitude(x, false, mode)
        }
    };
}

integers_to_float!(f32, i64_to_f32_rounded, u64_to_f32_rounded, magnitude_to_f32);

#[inline(always)]
pub(crate) fn f16_to_f32(bits: u32) -> f32 {
    let magnitude = bits & HALF_MAGNITUDE;
    let normal = (magnitude << EXTRA_BITS) + if magnitude >= HALF_INFINITY { 2 * REBIAS } else { REBIAS };
    let subnormal = f32::from_bits(SUBNORMAL_ANCHOR.to_bits() + magnitude) - SUBNORMAL_ANCHOR;
    f32::from_bits(if magnitude < HALF_MIN_NORMAL { subnormal.to_bits() } else { normal } | (bits & HALF_SIGN) << 16)
}

/// Rounds to nearest, ties to even.
#[inline(always)]
pub(crate) fn f32_to_f16(x: f32) -> u32 {
    let bits = x.abs().to_bits();
    let rounding = (1 << (EXTRA_BITS - 1)) - 1 + (bits >> EXTRA_BITS & 1);
    let normal = ((bits + rounding).wrapping_sub(REBIAS) >> EXTRA_BITS).min(HALF_INFINITY);
    let subnormal = (x.abs() + SUBNORMAL_ANCHOR).to_bits().wrapping_sub(SUBNORMAL_ANCHOR.to_bits());
    let number = if bits < REBIAS + (HALF_MIN_NORMAL << EXTRA_BITS) { subnormal } else { normal };
    (x.to_bits() >> 16 & HALF_SIGN) | if x.is_nan() { HALF_NAN } else { number }
}

#[inline]
pub(crate) fn f32_to_f16_rounded(x: f32, mode: u32) -> u32 {
    let nearest = f32_to_f16(x);
    let order = f16_to_f32(nearest).abs().partial_cmp(&x.abs());
    nearest.wrapping_add_signed(correction(order, x.is_sign_negative(), mode))
}

/// a × b + c, rounded once. The product of two halves is exact in `f32`.
#[cfg_attr(not(small), inline(always))]
pub(crate) fn fma_f16(a: u32, b: u32, c: u32) -> u32 {
    f32_to_f16(odd_sum_f32(f16_to_f32(a) * f16_to_f32(b), f16_to_f32(c)))
}

pub(crate) fn nextafter_f16(bits: u32, toward: u32) -> u32 {
    let (x, toward) = (f16_to_f32(bits), f16_to_f32(toward));
    match x.partial_cmp(&toward) {
        Some(Ordering::Less) => f32_to_f16_rounded(x.next_up(), TOWARD_POSITIVE),
        Some(Ordering::Greater) => f32_to_f16_rounded(x.next_down(), TOWARD_NEGATIVE),
        Some(Ordering::Equal) => f32_to_f16(toward),
        None => HALF_NAN,
    }
}

pub(crate) use double::*;

mod double {
    use super::{CASTS_ARE_SCALAR, Ordering, TOWARD_ZERO, correction, f32_to_f16_rounded};
    use crate::ops::maths::double::trunc;

    /// The integer part of `x`, held between the limits, modulo 2³².
    #[inline(always)]
    fn clamped_integer(x: f64, lowest: f64, highest: f64) -> u32 {
        /// Adding this leaves a small integer in the low bits of the sum.
        const ALIGNER: f64 = 1.5 / f64::EPSILON;
        let number = if x.is_nan() { 0.0 } else { x };
        (trunc(number.clamp(lowest, highest)) + ALIGNER).to_bits() as u32
    }

    #[inline(always)]
    pub(crate) fn f64_to_i32(x: f64) -> i32 {
        if CASTS_ARE_SCALAR { clamped_integer(x, i32::MIN.into(), i32::MAX.into()) as i32 } else { x as i32 }
    }

    #[inline(always)]
    pub(crate) fn f64_to_u32(x: f64) -> u32 {
        if CASTS_ARE_SCALAR { clamped_integer(x, 0.0, u32::MAX.into()) } else { x as u32 }
    }

    #[inline(always)]
    pub(crate) fn f64_to_i64(x: f64) -> i64 {
        x as i64
    }

    #[inline(always)]
    pub(crate) fn f64_to_u64(x: f64) -> u64 {
        x as u64
    }

    integers_to_float!(f64, i64_to_f64_rounded, u64_to_f64_rounded, magnitude_to_f64);

    pub(crate) fn f64_to_f32_rounded(x: f64, mode: u32) -> f32 {
        let nearest = x as f32;
        let order = f64::from(nearest).abs().partial_cmp(&x.abs());
        f32::from_bits(nearest.to_bits().wrapping_add_signed(correction(order, x.is_sign_negative(), mode)))
    }

    pub(crate) fn f64_to_f16_rounded(x: f64, mode: u32) -> u32 {
        // Keeping a trace of the lost bits in the last place stops the two roundings from adding up.
        let truncated = f64_to_f32_rounded(x, TOWARD_ZERO);
        f32_to_f16_rounded(f32::from_bits(truncated.to_bits() | u32::from(f64::from(truncated) != x)), mode)
    }
}

#[cfg(test)]
mod tests;
