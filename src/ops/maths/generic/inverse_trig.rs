//! The inverse trigonometric functions, in radians and in half turns.
//!
//! Each finds a small angle from a polynomial, converts it to the unit, and only then adds quarter turns, so that the
//! results in half turns are exact where the specification says so.

use super::constants::{ASIN, ATAN};
use super::consts::{FRAC_1_PI, FRAC_PI_2};
use super::toolkit::{odd_series, polynomial};
use super::{Float, sqrt};

/// A unit of angle, as the sizes of a radian and a quarter turn in it.
#[derive(Clone, Copy)]
struct Unit {
    radian: Float,
    quarter_turn: Float,
}

const RADIANS: Unit = Unit { radian: 1.0, quarter_turn: FRAC_PI_2 };
const HALF_TURNS: Unit = Unit { radian: FRAC_1_PI, quarter_turn: 0.5 };

/// asin |x| up to |x| = ½, and from there, where the series would converge slowly, ½ acos |x|.
#[cfg_attr(not(target_os = "none"), inline(always))]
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

/// The angle of the point (|x|, |y|).
#[cfg_attr(not(target_os = "none"), inline(always))]
fn first_quadrant(y: Float, x: Float, unit: Unit) -> Float {
    let (x, y) = (x.abs(), y.abs());
    let steep = y > x;
    let (smaller, larger) = if steep { (x, y) } else { (y, x) };
    let arc = odd_series(smaller / larger, &ATAN) * unit.radian;
    let angle = if steep { unit.quarter_turn - arc } else { arc };
    let diagonal = if y == 0.0 { 0.0 } else { 0.5 * unit.quarter_turn };
    if x == y { diagonal } else { angle }
}

#[inline(always)]
fn arctangent(y: Float, x: Float, unit: Unit) -> Float {
    let angle = first_quadrant(y, x, unit);
    (if x.is_sign_negative() { 2.0 * unit.quarter_turn - angle } else { angle }).copysign(y)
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
