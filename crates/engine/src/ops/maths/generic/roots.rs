//! Roots other than the square root.

use super::constants::CBRT;
use super::toolkit::{
    BIAS, PRECISION, ROUNDER, Sum, is_ordinary, near_one, polynomial, power_of_rounded, power_of_two,
};
use super::{Float, sqrt};

#[inline(always)]
pub(crate) fn rsqrt(x: Float) -> Float {
    1.0 / sqrt(x)
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn hypot(x: Float, y: Float) -> Float {
    // Between SMALL and LARGE squares are safe, and one step of UP or DOWN brings any other number there.
    const LARGE: Float = power_of_two(BIAS / 2 - 1);
    const SMALL: Float = power_of_two(PRECISION as i32 / 2 - BIAS / 2);
    const UP: Float = power_of_two(BIAS * 3 / 4);
    const DOWN: Float = 1.0 / UP;
    let size = x.abs() + y.abs();
    let (factor, inverse) = if size < SMALL { (UP, DOWN) } else { (1.0, 1.0) };
    let (factor, inverse) = if size > LARGE { (DOWN, UP) } else { (factor, inverse) };
    let (a, b) = (x * factor, y * factor);
    let result = sqrt(a * a + b * b) * inverse;
    if x.is_infinite() | y.is_infinite() { Float::INFINITY } else { result }
}

/// One step of Halley's method, which triples the correct bits of `root` as the cube root of `x`.
#[inline(always)]
fn refine_cube_root(root: Float, x: Float) -> Float {
    let quotient = x / (root * root);
    root + root * ((quotient - root) / (root + root + quotient))
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn cbrt(x: Float) -> Float {
    /// The parabola through ∛½, 1 and ∛2.
    const ROOT_OF_POWER: [Float; 3] = [1.0, 0.23311, 0.02681];
    let (m, k) = near_one(x.abs());
    let rounded_third = k * (1.0 / 3.0) + ROUNDER;
    let left_over = k - 3.0 * (rounded_third - ROUNDER);
    let reduced = m * power_of_rounded(left_over + ROUNDER);
    let mut root = polynomial(m, &CBRT) * polynomial(left_over, &ROOT_OF_POWER);
    if PRECISION > f32::MANTISSA_DIGITS {
        root = refine_cube_root(root, reduced);
    }
    // With half the bits, the root's square in the last step is exact.
    let result = refine_cube_root(Sum::split(root).high, reduced) * power_of_rounded(rounded_third);
    if is_ordinary(x) { result.copysign(x) } else { x }
}
