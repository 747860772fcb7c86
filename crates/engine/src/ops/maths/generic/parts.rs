//! Taking a number apart into significand and exponent, and putting it together.

use super::Float;
use super::toolkit::{BIAS, FRACTION_BITS, FRACTION_MASK, is_ordinary, normalise, power_of_two};

/// Writes a finite, non-zero `x` as m × 2^k with |m| in [1, 2). Returns (m, k).
#[inline(always)]
fn significand_and_exponent(x: Float) -> (Float, i32) {
    let (normal, adjustment) = normalise(x.abs());
    let significand = Float::from_bits((normal.to_bits() & FRACTION_MASK) | Float::to_bits(1.0));
    let bias = if adjustment < 0.0 { BIAS + FRACTION_BITS as i32 } else { BIAS };
    (significand.copysign(x), (normal.to_bits() >> FRACTION_BITS) as i32 - bias)
}

#[inline(always)]
pub(crate) fn frexp_fraction(x: Float) -> Float {
    if is_ordinary(x) { 0.5 * significand_and_exponent(x).0 } else { x }
}

#[inline(always)]
pub(crate) fn frexp_exponent(x: Float) -> i32 {
    if is_ordinary(x) { significand_and_exponent(x).1 + 1 } else { 0 }
}

/// The exponent. Zero gives `i32::MIN` and NaN `i32::MAX`, which are clang's `FP_ILOGB0` and `FP_ILOGBNAN`.
#[inline(always)]
pub(crate) fn ilogb(x: Float) -> i32 {
    let special = if x == 0.0 { i32::MIN } else { i32::MAX };
    if is_ordinary(x) { significand_and_exponent(x).1 } else { special }
}

#[inline(always)]
pub(crate) fn logb(x: Float) -> Float {
    let special = if x == 0.0 { Float::NEG_INFINITY } else { x.abs() };
    if is_ordinary(x) { significand_and_exponent(x).1 as Float } else { special }
}

/// x × 2^n, rounded once.
#[cfg_attr(not(small), inline(always))]
pub(crate) fn ldexp(x: Float, n: i32) -> Float {
    const LIMIT: i32 = BIAS + BIAS / 2;
    let (significand, exponent) = significand_and_exponent(x);
    let total = exponent.saturating_add(n).clamp(-LIMIT, LIMIT);
    // The first product is a normal number, so only the second can round.
    let scaled = significand * power_of_two(total >> 1) * power_of_two(total - (total >> 1));
    if is_ordinary(x) { scaled } else { x }
}
