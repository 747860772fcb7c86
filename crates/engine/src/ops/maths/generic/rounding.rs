//! Rounding to integers, and the fractions that it leaves.
//!
//! None of these uses a rounding instruction, since the baseline of x86-64 has none and would call a library.

use super::Float;
use super::toolkit::{INTEGERS_FROM, at_most};

const BELOW_ONE: Float = Float::next_down(1.0);
const BELOW_HALF: Float = Float::next_down(0.5);

#[inline(always)]
fn nearest_integer(magnitude: Float) -> Float {
    let rounder = if magnitude < INTEGERS_FROM { INTEGERS_FROM } else { 0.0 };
    (magnitude + rounder) - rounder
}

/// Rounds to nearest, ties to even.
#[inline(always)]
pub(crate) fn rint(x: Float) -> Float {
    nearest_integer(x.abs()).copysign(x)
}

#[inline(always)]
pub(crate) fn trunc(x: Float) -> Float {
    let nearest = nearest_integer(x.abs());
    (nearest - if nearest > x.abs() { 1.0 } else { 0.0 }).copysign(x)
}

#[inline(always)]
pub(crate) fn floor(x: Float) -> Float {
    let nearest = rint(x);
    nearest - if nearest > x { 1.0 } else { 0.0 }
}

#[inline(always)]
pub(crate) fn ceil(x: Float) -> Float {
    -floor(-x)
}

/// Rounds to nearest, ties away from zero.
#[inline(always)]
pub(crate) fn round(x: Float) -> Float {
    // A whole half would carry the number just below a half up to one.
    trunc(x + BELOW_HALF.copysign(x))
}

/// x - floor x, kept below one.
#[inline(always)]
pub(crate) fn fract(x: Float) -> Float {
    let fraction = at_most(x - floor(x), BELOW_ONE);
    if (x == 0.0) | x.is_infinite() { Float::copysign(0.0, x) } else { fraction }
}

/// x - trunc x, with the sign of `x`.
#[inline(always)]
pub(crate) fn modf_fraction(x: Float) -> Float {
    (if x.is_infinite() { 0.0 } else { x - trunc(x) }).copysign(x)
}
