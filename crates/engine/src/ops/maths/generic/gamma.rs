//! The gamma function and its logarithm.
//!
//! Small arguments step to the neighbourhood of two by Γ(x + 1) = x Γ(x). Large ones use Stirling's series, and large
//! negative ones the reflection Γ(x) Γ(-x) = -π / (x sin πx).

use super::constants::{GAMMA, LN_SQRT_TAU, STIRLING, STIRLING_FROM};
use super::consts::PI;
use super::exp::{exp_parts_of_sum, scale};
use super::log::precise_log;
use super::toolkit::{BIAS, Sum, at_most, polynomial};
use super::{Float, exp, floor, log, log1p, rint, sinpi};

/// Γ(x) as (1 + `excess`) × `above` / `below`.
struct Stepped {
    excess: Float,
    above: Float,
    below: Float,
}

impl Stepped {
    /// Takes about |x| steps, so `x` must be small.
    fn new(x: Float) -> Self {
        let mut whole = rint(x);
        let fraction = x - whole;
        let (mut above, mut below) = (1.0, 1.0);
        while whole > 2.0 {
            whole -= 1.0;
            above *= whole + fraction;
        }
        while whole < 2.0 {
            below *= whole + fraction;
            whole += 1.0;
        }
        Self { excess: fraction * polynomial(fraction, &GAMMA), above, below }
    }
}

/// ln Γ(x) - (x - ½) ln x + x.
fn stirling_correction(x: Float) -> Float {
    let reciprocal = 1.0 / x;
    LN_SQRT_TAU + reciprocal * polynomial(reciprocal * reciprocal, &STIRLING)
}

/// Γ(x) Γ(-x).
fn reflection(x: Float) -> Float {
    -PI / (x * sinpi(x))
}

/// Whether `x` is zero, a negative integer or -∞.
fn is_pole(x: Float) -> bool {
    x <= 0.0 && rint(x) == x
}

pub(crate) fn tgamma(x: Float) -> Float {
    if is_pole(x) {
        return if x == 0.0 { 1.0 / x } else { Float::NAN };
    }
    if x.abs() < STIRLING_FROM {
        let Stepped { excess, above, below } = Stepped::new(x);
        return (above + above * excess) / below;
    }
    // Far beyond overflow and underflow, but small enough for subtracting it below to be exact.
    let magnitude = at_most(x.abs(), BIAS as Float / 2.0);
    let Sum { high, low } = precise_log(magnitude).times(Sum::split(magnitude - 0.5));
    let parts = Sum::split(magnitude);
    let (high, low, factor) = (high - parts.high, low - parts.low, exp(stirling_correction(magnitude)));
    let (exponent, factor) =
        if x > 0.0 { (Sum { high, low }, factor) } else { (Sum { high: -high, low: -low }, reflection(x) / factor) };
    let (significand, rounded) = exp_parts_of_sum(exponent);
    scale(significand * factor, rounded)
}

pub(crate) fn lgamma(x: Float) -> Float {
    let magnitude = x.abs();
    if is_pole(x) || x == Float::INFINITY {
        return Float::INFINITY;
    }
    // Near the zeros, which go on past -STIRLING_FROM, the two terms of the reflection would cancel.
    if -2.0 * STIRLING_FROM < x && x < STIRLING_FROM {
        let Stepped { excess, above, below } = Stepped::new(x);
        // At most one of the two is not one.
        let steps = log((above * below).abs());
        return log1p(excess) + if x > 2.0 { steps } else { -steps } + 0.0;
    }
    let of_magnitude = (magnitude - 0.5) * (log(magnitude) - 1.0) + (stirling_correction(magnitude) - 0.5);
    if x > 0.0 { of_magnitude } else { log(reflection(x).abs()) - of_magnitude }
}

/// The sign of Γ(x), or zero where it has none.
pub(crate) fn lgamma_sign(x: Float) -> i32 {
    if is_pole(x) || x.is_nan() {
        0
    } else if x > 0.0 || floor(x) == 2.0 * floor(0.5 * floor(x)) {
        1
    } else {
        -1
    }
}
