//! Fused multiply-add in each format, against exact arithmetic.

use half::f16;

use super::*;
use crate::ops::convert::fma_f16;
use crate::ops::maths::testing::{self, Format, Random, Real, Rounding, same, samples};

fn expected(a: f64, b: f64, c: f64, format: Format) -> f64 {
    if !a.is_finite() || !b.is_finite() {
        return a * b + c;
    }
    if !c.is_finite() {
        return c;
    }
    let exact = Real::from(a) * b + c;
    // An exact zero takes its sign by the rules of addition.
    if exact.is_zero() { a * b + c } else { exact.rounded(format, Rounding::Nearest) }
}

/// Checks a function that takes numbers of `format` as `f64`s. `number` makes one from random bits.
fn check(format: Format, number: fn(u64) -> f64, fma: fn(f64, f64, f64) -> f64) {
    let check_at = |a, b, c| assert!(same(fma(a, b, c), expected(a, b, c, format)), "fma({a:e}, {b:e}, {c:e})");
    let largest = Real::new(1, 2000).rounded(format, Rounding::TowardZero);
    let special = [0.0, number(1), 1.0, largest, f64::INFINITY, f64::NAN].into_iter().flat_map(|x| [x, -x]);
    for a in special.clone() {
        for b in special.clone() {
            special.clone().for_each(|c| check_at(a, b, c));
        }
    }
    let mut random = Random::default();
    for _ in 0..samples(40_000) {
        let [a, b, c] = [(); 3].map(|()| number(random.awkward_bits()));
        check_at(a, b, c);
        if [a, b, c].iter().all(|x| x.is_finite()) {
            // Addends that cancel the product, and that overlap it at every distance.
            let (product, addend) = (Real::from(a) * b, Real::from(libm::frexp(c).0));
            let overlapping = addend.scaled(product.order().max(-3000) + random.below(180) as i64 - 120);
            for c in [-product, overlapping] {
                check_at(a, b, c.rounded(format, Rounding::Nearest));
            }
        }
    }
}

#[test]
fn half() {
    check(
        testing::HALF,
        |bits| f16::from_bits(bits as u16).into(),
        |a, b, c| {
            let [a, b, c] = [a, b, c].map(|x| f16::from_f64(x).to_bits().into());
            f16::from_bits(fma_f16(a, b, c) as u16).into()
        },
    );
}

#[test]
fn single() {
    check(
        testing::SINGLE,
        |bits| f32::from_bits(bits as u32).into(),
        |a, b, c| fma_f32(a as f32, b as f32, c as f32).into(),
    );
}

#[cfg(feature = "f64")]
#[test]
fn double() {
    check(testing::DOUBLE, f64::from_bits, fma_f64);
}

/// The sum in `f64` is a tie between two subnormal numbers, and the exact sum is not.
#[test]
fn a_subnormal_result_is_rounded_once() {
    let [a, b, c] = [0x1a00_0001, 0x19ff_fffe, 0x0040_0001].map(f32::from_bits);
    assert_eq!(fma_f32(a, b, c).to_bits(), 0x0040_0001);
}
