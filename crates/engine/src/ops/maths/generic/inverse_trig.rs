//! The inverse trigonometric functions, in radians and in half turns.
//!
//! Each finds a small angle from a polynomial, converts it to the unit, and only then adds parts of a turn, so that the
//! results in half turns are exact where the specification says so.

use super::constants::{ASIN, ATAN, ATAN_LIMIT, QUARTER_PI_PARTS};
use super::consts::{FRAC_1_PI, FRAC_PI_2};
use super::toolkit::polynomial;
use super::{Float, sqrt};

/// A unit of angle, as the sizes of a radian and of parts of a turn in it.
#[derive(Clone, Copy)]
struct Unit {
    radian: Float,
    quarter_turn: Float,
    /// As a sum. The second part is in radians.
    eighth_turn: [Float; 2],
}

const RADIANS: Unit = Unit { radian: 1.0, quarter_turn: FRAC_PI_2, eighth_turn: QUARTER_PI_PARTS };
const HALF_TURNS: Unit = Unit { radian: FRAC_1_PI, quarter_turn: 0.5, eighth_turn: [0.25, 0.0] };

/// A little less than tan π/8.
const STEEP: Float = 0.41;

/// asin |x| up to |x| = ½, and from there, where the series would converge slowly, ½ acos |x|.
#[cfg_attr(not(small), inline(always))]
fn small_arc(x: Float, unit: Unit) -> Float {
    let half_angle_square = 0.5 - 0.5 * x.abs();
    let half_angle_sine = sqrt(half_angle_square);
    let (sine, square) = if x.abs() <= 0.5 { (x.abs(), x * x) } else { (half_angle_sine, half_angle_square) };
    (sine + sine * (square * polynomial(square, &ASIN))) * unit.radian
}

#[inline(always)]
fn arcsine(x: Float, unit: Unit) -> Float {
    let arc = small_arc(x, unit);
    (if x.abs() <= 0.5 { arc } else { unit.quarter_turn - 2.0 * arc }).copysign(x)
}

#[inline(always)]
fn arccosine(x: Float, unit: Unit) -> Float {
    let arc = small_arc(x, unit).copysign(x);
    let nearest_end = if x < 0.0 { 2.0 * unit.quarter_turn } else { 0.0 };
    if x.abs() <= 0.5 { unit.quarter_turn - arc } else { nearest_end + 2.0 * arc }
}

/// The angle of the point (x, y), from the nearest axis or diagonal.
#[cfg_attr(not(small), inline(always))]
fn arctangent(y: Float, x: Float, unit: Unit) -> Float {
    let (run, rise) = (x.abs(), y.abs());
    // The series serves for as long as it can, since an angle below a half has no room for the error of a reduction.
    let (is_flat, is_steep) = ((rise < ATAN_LIMIT * run) | (rise == 0.0), STEEP * rise >= run);
    // Halving keeps the sum from overflowing.
    let scale = if run > 1.0 { 0.5 } else { 1.0 };
    let (difference, sum) = (scale * rise - scale * run, scale * rise + scale * run);
    let from_diagonal = if is_steep & (run != rise) { (2.0, -run, rise) } else { (1.0, difference, sum) };
    let (eighths, numerator, denominator) = if is_flat { (0.0, rise, run) } else { from_diagonal };
    let tangent = if run == rise { 0.0 } else { numerator / denominator };
    let (eighths, tangent) = if x.is_sign_negative() { (4.0 - eighths, -tangent) } else { (eighths, tangent) };

    let (square, [high, low]) = (tangent * tangent, unit.eighth_turn);
    let rest = tangent * (square * polynomial(square, &ATAN)) + eighths * low;
    (eighths * high + (tangent + rest) * unit.radian).copysign(y)
}

#[inline(always)]
pub(crate) fn asin(x: Float) -> Float {
    arcsine(x, RADIANS)
}

#[inline(always)]
pub(crate) fn acos(x: Float) -> Float {
    arccosine(x, RADIANS)
}

#[inline(always)]
pub(crate) fn atan(x: Float) -> Float {
    arctangent(x, 1.0, RADIANS)
}

#[inline(always)]
pub(crate) fn atan2(y: Float, x: Float) -> Float {
    arctangent(y, x, RADIANS)
}

#[inline(always)]
pub(crate) fn asinpi(x: Float) -> Float {
    arcsine(x, HALF_TURNS)
}

#[inline(always)]
pub(crate) fn acospi(x: Float) -> Float {
    arccosine(x, HALF_TURNS)
}

#[inline(always)]
pub(crate) fn atanpi(x: Float) -> Float {
    arctangent(x, 1.0, HALF_TURNS)
}

#[inline(always)]
pub(crate) fn atan2pi(y: Float, x: Float) -> Float {
    arctangent(y, x, HALF_TURNS)
}
