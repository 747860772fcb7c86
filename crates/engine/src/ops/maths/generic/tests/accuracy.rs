//! Each inexact function against its bound in OpenCL's full profile. `--nocapture` shows the worst errors.
//! `atan` is held to one ulp instead, since programs compare it that closely with their host's.
//!
//! A function has two references. The rough one, built on `libm` in `f64`, judges `f32` results and all special
//! cases. The precise one judges the other `f64` results.

use core::f64::consts::PI;

use super::{FORMAT, Float, IS_SINGLE, argument, integer, landmarks, std};
use crate::ops::maths::testing::{Random, Real, exhaustive_range, precise, same, samples};

struct Function {
    name: &'static str,
    bound: f64,
    ours: fn(Float, f64) -> Float,
    rough: fn(f64, f64) -> f64,
    precise: fn(&Real, &Real) -> Real,
    /// Picks a second argument to go with the first.
    second: Option<fn(Float, &mut Random) -> f64>,
}

fn is_ordinary(x: f64) -> bool {
    x.is_finite() && x != 0.0
}

impl Function {
    /// The error in ulps. A zero, an infinity or a NaN that the reference gives must be matched exactly.
    fn error(&self, x: Float, y: f64) -> f64 {
        let (result, x) = (f64::from((self.ours)(x, y)), f64::from(x));
        let rough = (self.rough)(x, y);
        if !is_ordinary(rough) || !result.is_finite() || result.signum() != rough.signum() {
            return if same(result, rough as Float) { 0.0 } else { f64::INFINITY };
        }
        if IS_SINGLE || !is_ordinary(x) || !is_ordinary(y) {
            return libm::ldexp((result - rough).abs(), -FORMAT.last_place(libm::frexp(rough).1.into()) as i32);
        }
        let exact = (self.precise)(&x.into(), &y.into());
        (&exact - result).abs().scaled(-FORMAT.last_place(exact.order())).to_f64()
    }

    fn check(&self) {
        let mut worst = (0.0, 0.0, 0.0);
        let mut try_at = |x, y| {
            let error = self.error(x, y);
            if error > worst.0 {
                worst = (error, x, y);
            }
        };
        for x in landmarks() {
            match self.second {
                // The pairs of ordinary numbers are too many for the precise reference.
                Some(_) => landmarks()
                    .map(f64::from)
                    .filter(|&y| IS_SINGLE || !is_ordinary(x as f64 * y))
                    .for_each(|y| try_at(x, y)),
                None => try_at(x, 1.0),
            }
        }
        let mut random = Random::default();
        for _ in 0..samples(if IS_SINGLE { 100_000 } else { 500 }) {
            let x = argument(&mut random);
            try_at(x, self.second.map_or(1.0, |second| second(x, &mut random)));
        }
        if IS_SINGLE && self.second.is_none() {
            exhaustive_range().for_each(|x| try_at(x as Float, 1.0));
        }
        let (error, x, y) = worst;
        let report = std::format!("{} f{}: {error:.2} ulp at ({x:e}, {y:e})", self.name, 8 * size_of::<Float>());
        std::println!("{report}");
        assert!(error <= self.bound, "{report}, beyond the bound of {}", self.bound);
    }
}

/// One test for each line of `name: bound, rough reference, precise reference;`.
macro_rules! unary {
    ($($name:ident: $bound:literal, $rough:expr, $precise:expr;)*) => {$(
        #[test]
        fn $name() {
            const ROUGH: fn(f64) -> f64 = $rough;
            const PRECISE: fn(&Real) -> Real = $precise;
            Function {
                name: stringify!($name),
                bound: $bound,
                ours: |x, _| super::super::$name(x),
                rough: |x, _| ROUGH(x),
                precise: |x, _| PRECISE(x),
                second: None,
            }
            .check();
        }
    )*};
}

/// The same for two arguments. A line also gives the type of the second, and what picks it.
macro_rules! binary {
    ($($name:ident($type:ty = $second:expr): $bound:literal, $rough:expr, $precise:expr;)*) => {$(
        #[test]
        fn $name() {
            const ROUGH: fn(f64, f64) -> f64 = $rough;
            const PRECISE: fn(&Real, &Real) -> Real = $precise;
            Function {
                name: stringify!($name),
                bound: $bound,
                ours: |x, y| super::super::$name(x, y as $type),
                rough: |x, y| ROUGH(x, (y as $type).into()),
                precise: |x, y| PRECISE(x, &f64::from(y.to_f64() as $type).into()),
                second: Some($second),
            }
            .check();
        }
    )*};
}

unary! {
    acos: 4.0, libm::acos, precise::acos;
    acosh: 4.0, |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }, |x| precise::log(&(x + (x * x - 1.0).sqrt()));
    acospi: 5.0, |x| libm::acos(x) / PI, |x| precise::acos(x) / precise::pi();
    asin: 4.0, libm::asin, precise::asin;
    asinh: 4.0, libm::asinh, precise::asinh;
    asinpi: 5.0, |x| libm::asin(x) / PI, |x| precise::asin(x) / precise::pi();
    atan: 1.0, libm::atan, precise::atan;
    atanh: 5.0, libm::atanh, |x| (precise::log1p(x) - precise::log1p(&-x.clone())).scaled(-1);
    atanpi: 5.0, |x| libm::atan(x) / PI, |x| precise::atan(x) / precise::pi();
    cbrt: 2.0, libm::cbrt, |x| root(x, &3.0.into());
    cos: 4.0, libm::cos, precise::cos;
    cosh: 4.0, libm::cosh, precise::cosh;
    cospi: 4.0, rough_cospi, precise::cospi;
    erf: 16.0, libm::erf, precise::erf;
    erfc: 16.0, libm::erfc, precise::erfc;
    exp: 3.0, libm::exp, precise::exp;
    exp2: 3.0, libm::exp2, |x| precise::pow(&2.0.into(), x);
    exp10: 3.0, |x| libm::pow(10.0, x), |x| precise::pow(&10.0.into(), x);
    expm1: 3.0, libm::expm1, |x| if x.to_f64() < -200.0 { (-1.0).into() } else { precise::expm1(x) };
    log: 3.0, libm::log, precise::log;
    log2: 3.0, libm::log2, |x| precise::log(x) / precise::log(&2.0.into());
    log10: 3.0, libm::log10, |x| precise::log(x) / precise::log(&10.0.into());
    log1p: 2.0, libm::log1p, precise::log1p;
    rsqrt: 2.0, |x| 1.0 / libm::sqrt(x), |x| x.sqrt() / x;
    sin: 4.0, libm::sin, precise::sin;
    sinh: 4.0, libm::sinh, precise::sinh;
    sinpi: 4.0, rough_sinpi, precise::sinpi;
    sqrt: 0.5, libm::sqrt, Real::sqrt;
    tan: 5.0, libm::tan, |x| precise::sin(x) / precise::cos(x);
    tanh: 5.0, libm::tanh, precise::tanh;
    tanpi: 6.0, |x| rough_sinpi(x) / rough_cospi(x), |x| precise::sinpi(x) / precise::cospi(x);
    tgamma: 16.0, libm::tgamma, precise::tgamma;
}

binary! {
    atan2(Float = other_side): 6.0, libm::atan2, precise::atan2;
    atan2pi(Float = other_side): 6.0, |y, x| libm::atan2(y, x) / PI, |y, x| precise::atan2(y, x) / precise::pi();
    hypot(Float = other_side): 4.0, libm::hypot, |x, y| (x * x + y * y).sqrt();
    pow(Float = exponent): 16.0, libm::pow, signed_power;
    pown(i32 = exponent): 16.0, libm::pow, signed_power;
    powr(Float = exponent): 16.0, rough_powr, precise::pow;
    rootn(i32 = |_, random| integer(random).into()): 16.0, rough_rootn, root;
}

/// The specification sets no bound, and near the zeros below -2 ours has only absolute accuracy.
#[test]
fn lgamma() {
    Function {
        name: "lgamma",
        bound: 16.0,
        ours: |x, _| super::super::lgamma(x.abs()),
        rough: |x, _| libm::lgamma(x.abs()),
        precise: |x, _| precise::lgamma(&x.abs()),
        second: None,
    }
    .check();

    let mut random = Random::default();
    for x in (0..samples(1000)).map(|_| -argument(&mut random).abs()).filter(|x| x.fract().abs() > 0.0) {
        let (rough, sign) = libm::lgamma_r(x.into());
        // Near the zeros `libm` is not accurate enough to judge by.
        let expected = if (-30.0..-2.0).contains(&x) { precise::lgamma(&f64::from(x).into()).to_f64() } else { rough };
        let tolerance = 16.0 * f64::from(Float::EPSILON) * expected.abs().max(1.0);
        assert!((f64::from(super::super::lgamma(x)) - expected).abs() <= tolerance, "lgamma({x:e})");
        assert_eq!(super::super::lgamma_sign(x), sign, "lgamma_sign({x:e})");
    }
}

/// Half the time, a number of about the size of `x`.
fn other_side(x: Float, random: &mut Random) -> f64 {
    (if random.below(2) == 0 { x * (3.0 * random.signed_unit()) as Float } else { argument(random) }).into()
}

/// Mostly an exponent that takes `x` anywhere in the range of `Float`, since the largest results are the hardest.
fn exponent(x: Float, random: &mut Random) -> f64 {
    let spanning = 1.1 * f64::from(Float::MAX_EXP) * random.signed_unit() / libm::log2(x.abs().into());
    match random.below(4) {
        0 => argument(random).into(),
        1 => libm::rint(spanning),
        _ => spanning,
    }
}

fn signed_power(x: &Real, y: &Real) -> Real {
    let magnitude = precise::pow(&x.abs(), y);
    if x.is_negative() && y.in_units_of(0).bit(0) { -magnitude } else { magnitude }
}

fn root(x: &Real, n: &Real) -> Real {
    precise::exp(&(precise::log(&x.abs()) / n)) * (x / x.abs())
}

fn rough_sinpi(x: f64) -> f64 {
    let rest = libm::remainder(x, 2.0);
    let folded = if rest.abs() > 0.5 { rest.signum() - rest } else { rest };
    if folded == 0.0 { 0.0f64.copysign(x) } else { libm::sin(PI * folded) }
}

fn rough_cospi(x: f64) -> f64 {
    libm::sin(PI * (0.5 - libm::remainder(x, 2.0).abs()))
}

fn rough_powr(x: f64, y: f64) -> f64 {
    if (y * libm::log(x)).is_nan() { f64::NAN } else { libm::pow(x.abs(), y) }
}

fn rough_rootn(x: f64, n: f64) -> f64 {
    let magnitude = libm::pow(x.abs(), 1.0 / n);
    match n % 2.0 == 0.0 {
        true if n == 0.0 || x < 0.0 => f64::NAN,
        true => magnitude,
        false => magnitude.copysign(x),
    }
}
