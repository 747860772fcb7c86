//! The hyperbolic functions and their inverses, from the exponential and the logarithm.

use super::constants::SINH;
use super::exp::{ARGUMENT_LIMIT, exp_parts, expm1_in_range, scale};
use super::log::log1p_doubled;
use super::toolkit::{INTEGERS_FROM, PRECISION, at_most, odd_series};
use super::{Float, log1p, sqrt};

/// ½ exp |x|, which is still finite a little beyond where exp |x| is not.
#[inline(always)]
fn half_exp(x: Float) -> Float {
    let (significand, rounded) = exp_parts(at_most(x.abs(), ARGUMENT_LIMIT));
    scale(significand, rounded - 1.0)
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn sinh(x: Float) -> Float {
    let half = half_exp(x);
    let small = odd_series(x, &SINH);
    (if x.abs() < 1.0 { small } else { half - 0.25 / half }).copysign(x)
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn cosh(x: Float) -> Float {
    let half = half_exp(x);
    half + 0.25 / half
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn tanh(x: Float) -> Float {
    let grown = expm1_in_range(at_most(2.0 * x.abs(), PRECISION as Float));
    let result = (grown / (grown + 2.0)).copysign(x);
    if x.abs() < Float::EPSILON { x } else { result }
}

/// ln(1 + `excess`). For a huge `x`, whose square may have overflowed on the way to `excess`, that is ln 2x.
#[inline(always)]
fn area(x: Float, excess: Float) -> Float {
    let (argument, doublings) = if x > INTEGERS_FROM { (x - 1.0, 1.0) } else { (excess, 0.0) };
    log1p_doubled(argument, doublings)
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn asinh(x: Float) -> Float {
    let square = x * x;
    area(x.abs(), x.abs() + square / (1.0 + sqrt(1.0 + square))).copysign(x)
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn acosh(x: Float) -> Float {
    let above_one = x - 1.0;
    let result = area(x, above_one + sqrt(above_one * above_one + 2.0 * above_one));
    if x < 1.0 { Float::NAN } else { result }
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn atanh(x: Float) -> Float {
    let magnitude = x.abs();
    let result = (0.5 * log1p(2.0 * magnitude / (1.0 - magnitude))).copysign(x);
    if magnitude > 1.0 { Float::NAN } else { result }
}
