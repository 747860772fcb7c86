//! The error function and its complement.

use super::Float;
use super::constants::{ERF, ERFC, ERFC_LIMIT, ERFC_PIVOT};
use super::exp::{exp_parts, exp_parts_of_sum, scale};
use super::toolkit::{PRECISION, Sum, at_most, polynomial, power_of_rounded};

/// erf x for |x| up to one.
#[cfg_attr(not(small), inline(always))]
fn near_zero(x: Float) -> Float {
    x * polynomial(x * x, &ERF)
}

/// exp(x²) erfc x, for `x` from a half to [`ERFC_LIMIT`].
#[cfg_attr(not(small), inline(always))]
fn scaled_tail(x: Float) -> Float {
    let reciprocal = 1.0 / (x + ERFC_PIVOT);
    polynomial((x - ERFC_PIVOT) * reciprocal, &ERFC) * reciprocal
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn erf(x: Float) -> Float {
    /// The result is one from here on. Stopping keeps the tail clear of the subnormal numbers, which are slow.
    const SATURATED: Float = (PRECISION.isqrt() + 1) as Float;
    let magnitude = at_most(x.abs(), SATURATED);
    let (significand, rounded) = exp_parts(-(magnitude * magnitude));
    let far = (1.0 - significand * power_of_rounded(rounded) * scaled_tail(magnitude)).copysign(x);
    let near = near_zero(x);
    if magnitude < 1.0 { near } else { far }
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn erfc(x: Float) -> Float {
    let magnitude = at_most(x.abs(), ERFC_LIMIT);
    let (significand, rounded) = exp_parts_of_sum(Sum::split(magnitude).times(Sum::split(-magnitude)));
    let tail = scale(significand * scaled_tail(magnitude), rounded);
    let far = if x < 0.0 { 2.0 - tail } else { tail };
    let near = 1.0 - near_zero(x);
    if magnitude < 0.5 { near } else { far }
}
