//! The exact remainders, by long division of the significands.

use super::toolkit::{PRECISION, Sum, flip_sign, integer_and_exponent, power_of_two};
use super::{Bits, DoubleBits, Float, ldexp, trunc};

/// Divides |x| by |y|. Returns what is left, and the low bits of the quotient.
fn divide(x: Float, y: Float) -> (Float, Bits) {
    if x.abs() < y.abs() {
        return (x.abs(), 0);
    }
    let (mut rest, exponent) = integer_and_exponent(x);
    let (divisor, divisor_exponent) = integer_and_exponent(y);
    if divisor == 0 || !x.is_finite() || y.is_nan() {
        return (Float::NAN, 0);
    }
    let mut places = exponent.abs_diff(divisor_exponent);
    let mut quotient: Bits = 0;
    loop {
        let step = places.min(Bits::BITS - 1);
        let dividend = DoubleBits::from(rest) << step;
        let digit = (dividend / DoubleBits::from(divisor)) as Bits;
        rest = (dividend as Bits).wrapping_sub(digit.wrapping_mul(divisor));
        quotient = (quotient << step).wrapping_add(digit);
        places -= step;
        if places == 0 {
            return (ldexp(rest as Float, divisor_exponent), quotient);
        }
    }
}

/// Like [`divide`], but with the quotient rounded to nearest, ties to even.
fn divide_to_nearest(x: Float, y: Float) -> (Float, Bits) {
    let (rest, quotient) = divide(x, y);
    let twice = rest + rest;
    let round_up = y.is_finite() && (twice > y.abs() || (twice == y.abs() && quotient & 1 == 1));
    if round_up { (rest - y.abs(), quotient.wrapping_add(1)) } else { (rest, quotient) }
}

/// [`fmod`] for a quotient so short that its products with the halves of `y` are exact.
#[cfg_attr(not(small), inline(always))]
pub(crate) fn fmod_fast(x: Float, y: Float) -> Float {
    const QUOTIENT_LIMIT: Float = power_of_two(PRECISION as i32 / 2 - 1);
    let quotient = trunc(x.abs() / y.abs());
    let divisor = Sum::split(y.abs());
    let rest = (x.abs() - quotient * divisor.high) - quotient * divisor.low;
    // The division may have rounded up to the next integer.
    let rest = rest + if rest < 0.0 { y.abs() } else { 0.0 };
    if (quotient < QUOTIENT_LIMIT) & (rest >= 0.0) { rest.copysign(x) } else { Float::NAN }
}

pub(crate) fn fmod(x: Float, y: Float) -> Float {
    divide(x, y).0.copysign(x)
}

pub(crate) fn remainder(x: Float, y: Float) -> Float {
    flip_sign(divide_to_nearest(x, y).0, x.to_bits())
}

/// The low seven bits of the quotient that [`remainder`] uses, with the sign of x / y.
pub(crate) fn remquo_quotient(x: Float, y: Float) -> i32 {
    let low_bits = (divide_to_nearest(x, y).1 & 0x7f) as i32;
    if x.is_sign_negative() == y.is_sign_negative() { low_bits } else { -low_bits }
}
