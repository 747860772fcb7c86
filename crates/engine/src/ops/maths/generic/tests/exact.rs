//! The functions that have one right answer, against `libm` in `f64` or against their definitions.

use super::super::*;
use super::std::vec::Vec;
use super::{FORMAT, argument, integer, landmarks};
use crate::ops::maths::testing::{Random, Real, Rounding, same, samples};

fn arguments() -> impl Iterator<Item = Float> {
    let mut random = Random::default();
    landmarks().chain((0..samples(20_000)).map(move |_| argument(&mut random)))
}

fn pairs() -> impl Iterator<Item = (Float, Float)> {
    let near_multiples = arguments().zip((1..3000).cycle()).map(|(y, halves)| (y * 0.5 * halves as Float, y));
    landmarks()
        .flat_map(|x| landmarks().map(move |y| (x, y)))
        .chain(arguments().zip(arguments().skip(1)))
        .chain(near_multiples)
}

/// Asserts that a call gives `expected` rounded to `Float`.
macro_rules! assert_gives {
    ($function:ident($($argument:expr),*), $expected:expr) => {{
        let (result, expected) = ($function($($argument),*), $expected as Float);
        let (name, arguments) = (stringify!($function), ($($argument,)*));
        assert!(same(result, expected), "{name}{arguments:?} is {result:e}, not {expected:e}");
    }};
}

#[test]
fn rounding_to_integers() {
    for x in arguments() {
        let wide = f64::from(x);
        assert_gives!(ceil(x), libm::ceil(wide));
        assert_gives!(floor(x), libm::floor(wide));
        assert_gives!(rint(x), libm::rint(wide));
        assert_gives!(round(x), libm::round(wide));
        assert_gives!(trunc(x), libm::trunc(wide));
        assert_gives!(modf_fraction(x), libm::modf(wide).0);
        if x.is_finite() && x != 0.0 {
            assert_gives!(fract(x), (wide - libm::floor(wide)).min(Float::next_down(1.0).into()));
        }
    }
}

#[test]
fn exponents() {
    let mut random = Random::default();
    for x in arguments().filter(|x| x.is_finite() && *x != 0.0) {
        let (fraction, exponent) = libm::frexp(x.into());
        assert_gives!(frexp_fraction(x), fraction);
        assert_gives!(logb(x), exponent - 1);
        assert_eq!((frexp_exponent(x), ilogb(x)), (exponent, exponent - 1), "{x:e}");
        let into_subnormals = Float::MIN_EXP - exponent - random.below(60) as i32;
        for n in [integer(&mut random), into_subnormals, Float::MAX_EXP - exponent, i32::MIN, i32::MAX] {
            let exact = Real::from(f64::from(x)).scaled(n.clamp(-3000, 3000).into());
            assert_gives!(ldexp(x, n), exact.rounded(FORMAT, Rounding::Nearest));
        }
    }
}

#[test]
fn remainders() {
    for (x, y) in pairs() {
        let (a, b) = (f64::from(x), f64::from(y));
        let (rest, quotient) = libm::remquo(a, b);
        assert_gives!(fmod(x, y), libm::fmod(a, b));
        assert_gives!(remainder(x, y), rest);
        assert_eq!(remquo_quotient(x, y), quotient % 128, "remquo({x:e}, {y:e})");
    }
}

#[test]
fn comparisons() {
    for (x, y) in pairs() {
        let mut numbers: Vec<Float> = [x, y].into_iter().filter(|x| !x.is_nan()).collect();
        numbers.sort_by(Float::total_cmp);
        assert_gives!(fmin(x, y), *numbers.first().unwrap_or(&x));
        assert_gives!(fmax(x, y), *numbers.last().unwrap_or(&x));
        numbers.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
        assert_gives!(minmag(x, y), *numbers.first().unwrap_or(&x));
        assert_gives!(maxmag(x, y), *numbers.last().unwrap_or(&x));
        assert_gives!(fdim(x, y), libm::fdim(x.into(), y.into()));
        assert_gives!(nextafter(x, y), libm::Libm::<Float>::nextafter(x, y));
    }
}

/// No bound asks for these, but kernels that cast the result to an integer rely on them.
#[test]
fn results_that_can_be_represented_are_exact() {
    const LIMIT: u64 = 1 << Float::MANTISSA_DIGITS;
    for base in 2..200u64 {
        for (n, power) in (1..).map_while(|n| Some((n as i32, base.checked_pow(n).filter(|&power| power <= LIMIT)?))) {
            let (base, power) = (base as Float, power as Float);
            assert_gives!(pow(base, n as Float), power);
            assert_gives!(pown(base, n), power);
            assert_gives!(rootn(power, n), base);
            if n == 3 {
                assert_gives!(cbrt(power), base);
            }
            if base == 10.0 {
                assert_gives!(exp10(n as Float), power);
                assert_gives!(log10(power), n);
            }
        }
    }
    for n in Float::MIN_EXP - Float::MANTISSA_DIGITS as i32..Float::MAX_EXP {
        let power = libm::ldexp(1.0, n) as Float;
        assert_gives!(exp2(n as Float), power);
        assert_gives!(pow(2.0, n as Float), power);
        assert_gives!(log2(power), n);
    }
    for n in 1..12u32 {
        assert_gives!(tgamma(n as Float), (1..n).product::<u32>());
    }
}

#[test]
fn a_fast_path_declines_or_agrees() {
    for (x, y) in pairs() {
        for (fast, full) in [
            (sin_fast(x), sin(x)),
            (cos_fast(x), cos(x)),
            (tan_fast(x), tan(x)),
            (pow_fast(x, y), pow(x, y)),
            (fmod_fast(x, y), fmod(x, y)),
        ] {
            assert!(fast.is_nan() || same(fast, full), "{fast:e} and {full:e} at ({x:e}, {y:e})");
        }
    }
}

#[test]
fn the_fast_paths_take_everyday_arguments() {
    for x in (-1000..1000).map(|step| step as Float * 0.25) {
        assert!(!(sin_fast(x) + cos_fast(x) + tan_fast(x) + pow_fast(x, 2.0) + fmod_fast(x, 0.7)).is_nan(), "{x}");
    }
}
