//! Functions that compare their two arguments. -0 counts as less than +0 in the minima and maxima.

use super::Float;

/// The larger argument. A NaN loses to a number.
#[inline(always)]
pub(crate) fn fmax(x: Float, y: Float) -> Float {
    let larger = if (x < y) | x.is_nan() { y } else { x };
    if x == y { Float::from_bits(x.to_bits() & y.to_bits()) } else { larger }
}

/// The smaller argument. A NaN loses to a number.
#[inline(always)]
pub(crate) fn fmin(x: Float, y: Float) -> Float {
    let smaller = if (x > y) | x.is_nan() { y } else { x };
    if x == y { Float::from_bits(x.to_bits() | y.to_bits()) } else { smaller }
}

#[inline(always)]
pub(crate) fn maxmag(x: Float, y: Float) -> Float {
    let otherwise = if y.abs() > x.abs() { y } else { fmax(x, y) };
    if x.abs() > y.abs() { x } else { otherwise }
}

#[inline(always)]
pub(crate) fn minmag(x: Float, y: Float) -> Float {
    let otherwise = if y.abs() < x.abs() { y } else { fmin(x, y) };
    if x.abs() < y.abs() { x } else { otherwise }
}

#[inline(always)]
pub(crate) fn fdim(x: Float, y: Float) -> Float {
    if x <= y { 0.0 } else { x - y }
}

#[inline]
pub(crate) fn nextafter(x: Float, toward: Float) -> Float {
    if x.is_nan() || toward.is_nan() {
        x + toward
    } else if x < toward {
        x.next_up()
    } else if x > toward {
        x.next_down()
    } else {
        toward
    }
}
