//! The results that OpenCL C prescribes under "Edge Case Behavior", and the exact ones among C99's annex F.
//!
//! The accuracy tests hold the rest of annex F, by comparing every zero, infinity and NaN with `libm`'s.

use super::super::*;
use super::SMALLEST;
use crate::ops::maths::testing::same;

const INF: Float = Float::INFINITY;
const NAN: Float = Float::NAN;

macro_rules! cases {
    ($($call:expr => $expected:expr),* $(,)?) => {
        $(assert!(same($call, $expected), "{} is {:?}, not {:?}", stringify!($call), $call, $expected);)*
    };
}

#[test]
fn half_turns() {
    cases! { acospi(1.0) => 0.0, acospi(1.5) => NAN, acospi(-1.5) => NAN, asinpi(1.5) => NAN, asinpi(-1.5) => NAN }
    for sign in [1.0, -1.0] {
        let (zero, infinity) = (sign * 0.0, sign * INF);
        cases! {
            asinpi(zero) => zero, atanpi(zero) => zero, atanpi(infinity) => sign * 0.5,
            atan2pi(zero, -0.0) => sign, atan2pi(zero, 0.0) => zero,
            atan2pi(zero, -3.0) => sign, atan2pi(zero, 3.0) => zero,
            atan2pi(-3.0, zero) => -0.5, atan2pi(3.0, zero) => 0.5,
            atan2pi(sign * 3.0, -INF) => sign, atan2pi(sign * 3.0, INF) => zero,
            atan2pi(infinity, 3.0) => sign * 0.5, atan2pi(infinity, -3.0) => sign * 0.5,
            atan2pi(infinity, -INF) => sign * 0.75, atan2pi(infinity, INF) => sign * 0.25,
            cospi(zero) => 1.0, cospi(infinity) => NAN, sinpi(infinity) => NAN, tanpi(infinity) => NAN,
        }
        for even in [0.0, 2.0, 4.0, 1000.0, 4194302.0] {
            let (even, odd) = (sign * even, sign * (even + 1.0));
            cases! {
                sinpi(even) => zero, sinpi(odd) => zero, cospi(even + 0.5) => 0.0, cospi(odd + 0.5) => 0.0,
                tanpi(even) => zero, tanpi(odd) => -zero, tanpi(even + 0.5) => INF, tanpi(odd + 0.5) => -INF,
            }
        }
    }
}

#[test]
fn powers() {
    for zero in [0.0, -0.0] {
        let infinity = INF.copysign(zero);
        cases! {
            pow(zero, -INF) => INF, pow(NAN, zero) => 1.0, pow(-3.0, zero) => 1.0, pow(-1.0, infinity) => 1.0,
            pown(zero, 0) => 1.0, pown(infinity, 0) => 1.0,
            pown(zero, -3) => infinity, pown(zero, -2) => INF, pown(zero, 2) => 0.0, pown(zero, 3) => zero,
            powr(3.0, zero) => 1.0, powr(zero, -3.0) => INF, powr(zero, -INF) => INF, powr(zero, 3.0) => 0.0,
            powr(zero, 0.0) => NAN, powr(zero, -0.0) => NAN, powr(INF, zero) => NAN, powr(1.0, infinity) => NAN,
            powr(zero, NAN) => NAN, powr(NAN, zero) => NAN,
            rootn(zero, -3) => infinity, rootn(zero, -2) => INF, rootn(zero, 2) => 0.0, rootn(zero, 3) => zero,
        }
    }
    cases! {
        pow(1.0, NAN) => 1.0, pow(1.0, Float::MAX) => 1.0, pown(NAN, 0) => 1.0, pown(-1.0, i32::MAX) => -1.0,
        powr(1.0, Float::MAX) => 1.0, powr(-1.0, 2.0) => NAN, powr(1.0, NAN) => NAN,
        rootn(-4.0, 2) => NAN, rootn(1.0, 0) => NAN,
    }
}

#[test]
fn integers_and_fractions() {
    cases! { ceil(-0.5) => -0.0, rint(-0.5) => -0.0, round(-0.25) => -0.0, trunc(-0.5) => -0.0 }
    cases! { fract(NAN) => NAN, fract(-SMALLEST) => Float::next_down(1.0) }
    for zero in [0.0, -0.0] {
        let infinity = INF.copysign(zero);
        cases! { fract(zero) => zero, fract(infinity) => zero, modf_fraction(infinity) => zero }
    }
}

#[test]
fn exponents() {
    for x in [0.0, -0.0, INF, -INF, NAN] {
        cases! { frexp_fraction(x) => x, frexp_exponent(x) => 0, ldexp(x, i32::MIN) => x, ldexp(x, i32::MAX) => x }
    }
    cases! {
        ilogb(0.0) => i32::MIN, ilogb(-INF) => i32::MAX, ilogb(NAN) => i32::MAX,
        logb(-0.0) => -INF, logb(-INF) => INF, logb(NAN) => NAN,
    }
}

#[test]
fn remainders_and_neighbours() {
    for (x, y) in [(INF, 3.0), (-INF, 3.0), (3.0, 0.0), (NAN, 3.0), (0.0, NAN)] {
        cases! { fmod(x, y) => NAN, remainder(x, y) => NAN, remquo_quotient(x, y) => 0 }
    }
    cases! {
        fdim(INF, NAN) => NAN, fdim(NAN, INF) => NAN,
        nextafter(-0.0, 1.0) => SMALLEST, nextafter(0.0, -1.0) => -SMALLEST,
    }
}

#[test]
fn exact_points_and_limits() {
    for zero in [0.0, -0.0] {
        let (infinity, one) = (INF.copysign(zero), Float::copysign(1.0, zero));
        cases! {
            cos(zero) => 1.0, cosh(zero) => 1.0, exp(zero) => 1.0, exp2(zero) => 1.0, exp10(zero) => 1.0,
            tanh(infinity) => one, erf(infinity) => one, hypot(-3.0, zero) => 3.0, hypot(NAN, infinity) => INF,
        }
    }
    cases! { exp10(-INF) => 0.0, exp10(INF) => INF, expm1(-INF) => -1.0, erfc(-INF) => 2.0 }
    for pole in [0.0, -0.0, -1.0, -2.0, -1e30] {
        cases! { lgamma(pole) => INF, lgamma_sign(pole) => 0 }
    }
    cases! { lgamma(1.0) => 0.0, lgamma(2.0) => 0.0, lgamma(-INF) => INF, lgamma_sign(0.5) => 1 }
}
