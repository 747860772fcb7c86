//! The powers, as exp(y ln x) with the logarithm and the product in extra precision.

use super::exp::exp_of_sum;
use super::log::precise_log;
use super::toolkit::{PRECISION, Sum, is_ordinary, power_of_two, within};
use super::{Float, rint};

/// An exponent that takes every base but one to zero or infinity, yet leaves y ln x finite.
const EXPONENT_LIMIT: Float = power_of_two(2 * PRECISION as i32);

/// `magnitude` to a power other than zero. Neither may be NaN.
#[cfg_attr(not(small), inline(always))]
fn power(magnitude: Float, y: Sum) -> Float {
    let result = exp_of_sum(precise_log(magnitude).times(y));
    let limit = if (magnitude == 0.0) == (y.value() < 0.0) { Float::INFINITY } else { 0.0 };
    if is_ordinary(magnitude) { result } else { limit }
}

/// `n`, with the precision that a conversion to `f32` would lose.
#[inline(always)]
fn split_integer(n: i32) -> Sum {
    let high = Sum::split(n as Float).high;
    Sum { high, low: ((n & !0xff) as Float - high) + (n & 0xff) as Float }
}

/// [`pow`], except that it gives NaN whenever an argument is NaN, and for -∞ to a fractional power.
#[cfg_attr(not(small), inline(always))]
pub(crate) fn pow_fast(x: Float, y: Float) -> Float {
    let y = within(y, EXPONENT_LIMIT);
    let magnitude = if y == 0.0 { 1.0 } else { power(x.abs(), Sum::split(y)) };
    let integer = rint(y) == y;
    let odd = integer & (2.0 * rint(0.5 * y) != y);
    let result = if odd { magnitude.copysign(x) } else { magnitude };
    if x.is_nan() | y.is_nan() | ((x < 0.0) & !integer) { Float::NAN } else { result }
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn pow(x: Float, y: Float) -> Float {
    let result = pow_fast(if (x == Float::NEG_INFINITY) & (rint(y) != y) { -x } else { x }, y);
    if (x == 1.0) | (y == 0.0) { 1.0 } else { result }
}

/// exp(y ln x), which unlike [`pow`] is NaN wherever that expression has no limit.
#[cfg_attr(not(small), inline(always))]
pub(crate) fn powr(x: Float, y: Float) -> Float {
    let result = power(x.abs(), Sum::split(within(y, EXPONENT_LIMIT)));
    let indeterminate = ((y == 0.0) & !is_ordinary(x)) | ((x == 1.0) & y.is_infinite());
    if x.is_nan() | y.is_nan() | (x < 0.0) | indeterminate { Float::NAN } else { result }
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn pown(x: Float, n: i32) -> Float {
    let magnitude = if x.is_nan() { x } else { power(x.abs(), split_integer(n)) };
    let result = if n & 1 == 1 { magnitude.copysign(x) } else { magnitude };
    if n == 0 { 1.0 } else { result }
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn rootn(x: Float, n: i32) -> Float {
    let (divisor, reciprocal) = (split_integer(n), 1.0 / n as Float);
    let high = Sum::split(reciprocal).high;
    let low = ((1.0 - high * divisor.high) - high * divisor.low) * reciprocal;
    let magnitude = power(x.abs(), Sum { high, low });
    let odd = n & 1 == 1;
    let result = if odd { magnitude.copysign(x) } else { magnitude };
    if x.is_nan() | (n == 0) | ((x < 0.0) & !odd) { Float::NAN } else { result }
}
