//! The exponentials. Each writes its result as 2^n × exp r with |r| at most ½ ln 2, and takes exp r from a polynomial.

use super::constants::{EXP, LN_2_PARTS, LN_10_PARTS};
use super::consts::{LN_2, LOG2_E, LOG10_2};
use super::toolkit::{BIAS, PRECISION, ROUNDER, Sum, at_most, polynomial, power_of_rounded, within};
use super::{Bits, Float};

/// The largest power of two that [`scale`] is asked for. It is far beyond both overflow and underflow.
const EXPONENT_LIMIT: Float = 1.5 * BIAS as Float;

/// The largest magnitude that [`exp_parts`] takes.
pub(super) const ARGUMENT_LIMIT: Float = EXPONENT_LIMIT * LN_2;

/// x × 2^n for a `rounded` of n + [`ROUNDER`], in two steps so that it overflows and underflows as it should.
#[inline(always)]
pub(super) fn scale(x: Float, rounded: Float) -> Float {
    let both_exponents = rounded.to_bits().wrapping_add(2 * BIAS as Bits);
    let first = both_exponents >> 1;
    x * Float::from_bits(first << (PRECISION - 1)) * Float::from_bits((both_exponents - first) << (PRECISION - 1))
}

/// Writes `x` as n ln 2 + r. Returns r and n + [`ROUNDER`].
#[inline(always)]
fn reduce(x: Float) -> (Sum, Float) {
    let rounded = x * LOG2_E + ROUNDER;
    let n = rounded - ROUNDER;
    (Sum { high: x - n * LN_2_PARTS[0], low: n * -LN_2_PARTS[1] }, rounded)
}

/// exp r - 1 - r.
#[inline(always)]
fn curvature(r: Float) -> Float {
    r * r * polynomial(r, &EXP)
}

/// exp x as the two arguments of [`scale`].
#[cfg_attr(not(small), inline(always))]
pub(super) fn exp_parts(x: Float) -> (Float, Float) {
    let (r, rounded) = reduce(x);
    let r = r.value();
    (1.0 + (r + curvature(r)), rounded)
}

/// [`exp_parts`] for an argument of extra precision and any size.
///
/// The error before the last rounding is a fraction of an ulp, so a result that can be represented comes out exactly.
#[cfg_attr(not(small), inline(always))]
pub(super) fn exp_parts_of_sum(x: Sum) -> (Float, Float) {
    let high = within(x.high, ARGUMENT_LIMIT);
    let low = if high == x.high { x.low } else { 0.0 };
    let rounded = (high + low) * LOG2_E + ROUNDER;
    let n = rounded - ROUNDER;
    let r = Sum { high: high - n * LN_2_PARTS[0], low: low - n * LN_2_PARTS[1] };
    let leading = 1.0 + r.value();
    let lost = ((1.0 - leading) + r.high) + r.low;
    (leading + (lost + curvature(r.value())), rounded)
}

#[cfg_attr(not(small), inline(always))]
pub(super) fn exp_of_sum(x: Sum) -> Float {
    let (significand, rounded) = exp_parts_of_sum(x);
    scale(significand, rounded)
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn exp(x: Float) -> Float {
    let (significand, rounded) = exp_parts(within(x, ARGUMENT_LIMIT));
    scale(significand, rounded)
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn exp2(x: Float) -> Float {
    let x = within(x, EXPONENT_LIMIT);
    let rounded = x + ROUNDER;
    let r = (x - (rounded - ROUNDER)) * LN_2;
    scale(1.0 + (r + curvature(r)), rounded)
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn exp10(x: Float) -> Float {
    let result = exp_of_sum(Sum::split(within(x, EXPONENT_LIMIT * LOG10_2)).times(Sum::from_parts(LN_10_PARTS)));
    if x.is_nan() { Float::NAN } else { result }
}

/// exp x - 1 for an `x` from where that rounds to -1 to just beyond where it overflows.
#[cfg_attr(not(small), inline(always))]
pub(super) fn expm1_in_range(x: Float) -> Float {
    let (r, rounded) = reduce(x);
    // Working on half the result keeps 2^n finite.
    let half_power = power_of_rounded(rounded - 1.0);
    2.0 * (((half_power - 0.5) + half_power * r.high) + half_power * (r.low + curvature(r.value())))
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn expm1(x: Float) -> Float {
    const LOWEST: Float = -(PRECISION as Float);
    const HIGHEST: Float = (BIAS as Float + 1.25) * LN_2;
    let result = expm1_in_range(at_most(if x < LOWEST { LOWEST } else { x }, HIGHEST));
    if x.abs() < Float::EPSILON / 4.0 { x } else { result }
}
