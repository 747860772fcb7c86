//! The layout of `Float`, and the branch-free steps that the algorithms share.

use super::{Bits, Float, consts};

pub(super) const PRECISION: u32 = Float::MANTISSA_DIGITS;
pub(super) const FRACTION_BITS: u32 = PRECISION - 1;
pub(super) const FRACTION_MASK: Bits = (1 << FRACTION_BITS) - 1;
pub(super) const SIGN_MASK: Bits = 1 << (Bits::BITS - 1);
pub(super) const BIAS: i32 = Float::MAX_EXP - 1;

/// Every number from this one up is an integer.
pub(super) const INTEGERS_FROM: Float = power_of_two(FRACTION_BITS as i32);

/// Adding this to a number of less than a third its size rounds it to an integer, which is left in the low bits of the
/// sum in two's complement. Unlike a cast, that vectorises.
pub(super) const ROUNDER: Float = 1.5 * INTEGERS_FROM;

/// A number held as an unevaluated sum, for more precision than one `Float` has.
#[derive(Clone, Copy)]
pub(super) struct Sum {
    pub(super) high: Float,
    pub(super) low: Float,
}

impl Sum {
    /// Cuts `x` so that the product of two `high` parts is exact. The `high` part of a NaN may be infinite.
    #[inline(always)]
    pub(super) fn split(x: Float) -> Self {
        let high = leading_bits(x, PRECISION / 2);
        Self { high, low: x - high }
    }

    #[inline(always)]
    pub(super) const fn from_parts([high, low]: [Float; 2]) -> Self {
        Self { high, low }
    }

    #[inline(always)]
    pub(super) fn value(self) -> Float {
        self.high + self.low
    }

    /// The product of two sums whose `high` parts have at most half the precision.
    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Self {
        Self { high: self.high * other.high, low: self.high * other.low + self.low * other.value() }
    }
}

/// 2^`exponent`, which must be a normal number.
#[inline(always)]
pub(super) const fn power_of_two(exponent: i32) -> Float {
    Float::from_bits((exponent.wrapping_add(BIAS) as Bits) << FRACTION_BITS)
}

/// 2^n for a `rounded` of n + [`ROUNDER`]. The result must be a normal number.
#[inline(always)]
pub(super) fn power_of_rounded(rounded: Float) -> Float {
    Float::from_bits(rounded.to_bits().wrapping_add(BIAS as Bits) << FRACTION_BITS)
}

/// `x` with all but the first `count` bits of its significand cleared.
#[inline(always)]
pub(super) fn leading_bits(x: Float, count: u32) -> Float {
    Float::from_bits(x.to_bits() & (Bits::MAX << (PRECISION - count)))
}

/// `x`, negated if the top bit of `sign` is set.
#[inline(always)]
pub(super) fn flip_sign(x: Float, sign: Bits) -> Float {
    Float::from_bits(x.to_bits() ^ (sign & SIGN_MASK))
}

/// The smaller of the two, or NaN if `x` is.
#[inline(always)]
pub(super) fn at_most(x: Float, limit: Float) -> Float {
    if x > limit { limit } else { x }
}

/// `x` held between `-limit` and `limit`, or NaN if `x` is.
#[inline(always)]
pub(super) fn within(x: Float, limit: Float) -> Float {
    at_most(if x < -limit { -limit } else { x }, limit)
}

/// Whether `x` is finite and not zero.
#[inline(always)]
pub(super) fn is_ordinary(x: Float) -> bool {
    (x.abs() > 0.0) & (x.abs() < Float::INFINITY)
}

/// Scales a subnormal `magnitude` into the normal range. Also returns the exponent that undoes the scaling.
#[inline(always)]
pub(super) fn normalise(magnitude: Float) -> (Float, Float) {
    let subnormal = magnitude < Float::MIN_POSITIVE;
    // Selecting the factor keeps a normal number from meeting a multiplication that overflows.
    let factor = if subnormal { INTEGERS_FROM } else { 1.0 };
    (magnitude * factor, if subnormal { -(FRACTION_BITS as Float) } else { 0.0 })
}

/// Writes a positive, finite `x` as m × 2^k with m between √½ and √2. Returns (m, k).
#[inline(always)]
pub(super) fn near_one(x: Float) -> (Float, Float) {
    const LOWEST: Bits = consts::FRAC_1_SQRT_2.to_bits();
    let (x, adjustment) = normalise(x);
    let shifted = x.to_bits().wrapping_add(Float::to_bits(1.0) - LOWEST);
    let exponent = Float::from_bits((shifted >> FRACTION_BITS) | ROUNDER.to_bits()) - (ROUNDER + BIAS as Float);
    (Float::from_bits((shifted & FRACTION_MASK) + LOWEST), exponent + adjustment)
}

/// Writes a finite `x` as ± integer × 2^exponent. Returns (integer, exponent).
#[inline(always)]
pub(super) fn integer_and_exponent(x: Float) -> (Bits, i32) {
    let bits = x.abs().to_bits();
    let biased = (bits >> FRACTION_BITS).max(1);
    (bits - ((biased - 1) << FRACTION_BITS), biased as i32 - BIAS - FRACTION_BITS as i32)
}

/// The polynomial with these coefficients, lowest power first.
///
/// The higher terms run as two interleaved chains, which halves the latency. The first is added last, for accuracy.
#[inline(always)]
pub(super) fn polynomial<const TERMS: usize>(x: Float, coefficients: &[Float; TERMS]) -> Float {
    let square = x * x;
    // Every second coefficient from `first` on, as a polynomial in `square`.
    let chain = |first: usize| {
        let mut index = first + (TERMS - 1 - first) / 2 * 2;
        let mut sum = coefficients[index];
        while index > first {
            index -= 2;
            sum = sum * square + coefficients[index];
        }
        sum
    };
    let higher = if TERMS > 2 { x * chain(1) + square * chain(2) } else { x * chain(1) };
    coefficients[0] + higher
}

/// x + x³ P(x²), the form in which the odd functions are fitted.
#[inline(always)]
pub(super) fn odd_series<const TERMS: usize>(x: Float, coefficients: &[Float; TERMS]) -> Float {
    let square = x * x;
    x + x * (square * polynomial(square, coefficients))
}
