//! The functions to at least 80 bits, from their series and identities, for finite arguments in their domains.
//!
//! Nothing here shares a constant or a reduction with the code under test.

use num_bigint::BigInt;

use super::real::{Real, WORKING_BITS};
use super::std::sync::LazyLock;

/// π by Machin's formula, long enough to reduce the largest `f64`.
static LONG_PI: LazyLock<Real> = LazyLock::new(|| {
    const BITS: i64 = 1400;
    let arccot = |x: i32| -> BigInt {
        let mut power = (BigInt::from(1) << BITS) * -x;
        let terms = (0..BITS / 4).map(|k| {
            power /= -x * x;
            &power / (2 * k + 1)
        });
        terms.sum()
    };
    Real::new(arccot(5) * 16 - arccot(239) * 4, -BITS)
});

pub(crate) fn pi() -> Real {
    LONG_PI.clone().trimmed()
}

fn one() -> Real {
    Real::new(1, 0)
}

/// The sum of the series that starts with `term`, and whose term k is term k - 1 times `factor` / `divisor(k)`.
fn series(mut term: Real, factor: &Real, divisor: impl Fn(f64) -> f64) -> Real {
    let mut sum = term.clone();
    for k in 1.. {
        term = term * factor / divisor(k.into());
        if term.is_zero() || term.order() < sum.order() - WORKING_BITS {
            break;
        }
        sum = (sum + &term).trimmed();
    }
    sum
}

pub(crate) fn expm1(x: &Real) -> Real {
    let halvings = (x.order() + 10).max(0);
    let small = x.scaled(-halvings).trimmed();
    (0..halvings).fold(series(small.clone(), &small, |k| k + 1.0), |grown, _| ((&grown + 2.0) * grown).trimmed())
}

pub(crate) fn exp(x: &Real) -> Real {
    let grown = (expm1(&x.abs()) + 1.0).trimmed();
    if x.is_negative() { one() / grown } else { grown }
}

/// One step of Newton's method from the `f64` result, which doubles its bits.
pub(crate) fn log(x: &Real) -> Real {
    let rough = if x.order() > 1000 {
        libm::log(x.scaled(-500).to_f64()) + 500.0 * libm::log(2.0)
    } else {
        libm::log(x.to_f64())
    };
    let step = x * exp(&Real::from(-rough)) - 1.0;
    (&step - (&step * &step).scaled(-1) + rough).trimmed()
}

pub(crate) fn log1p(x: &Real) -> Real {
    if x.order() < -60 { x - (x * x).scaled(-1) } else { log(&(x + 1.0)) }
}

pub(crate) fn pow(x: &Real, y: &Real) -> Real {
    exp(&(y * log(x)))
}

pub(crate) fn sinh(x: &Real) -> Real {
    (expm1(x) - expm1(&-x.clone())).scaled(-1)
}

pub(crate) fn cosh(x: &Real) -> Real {
    (exp(x) + exp(&-x.clone())).scaled(-1)
}

pub(crate) fn tanh(x: &Real) -> Real {
    if x.order() > 7 { x / x.abs() } else { sinh(x) / cosh(x) }
}

pub(crate) fn asinh(x: &Real) -> Real {
    log1p(&(x.abs() + x * x / ((x * x + 1.0).sqrt() + 1.0))) * (x / x.abs())
}

/// The sine of `x`, in units of which `half_turn` make half a turn.
fn sine(mut x: Real, half_turn: &Real) -> Real {
    // A quotient has only so many bits, so a large argument takes several rounds.
    while (x.abs() / half_turn).to_f64() > 0.51 {
        let quotient = &x / half_turn + 0.5;
        let unit = (quotient.order() - WORKING_BITS).max(0);
        let whole = quotient.in_units_of(unit);
        let rest = x - Real::new(whole.clone(), unit) * half_turn;
        x = if unit == 0 && whole.bit(0) { -rest } else { rest };
    }
    let radians = (x / half_turn * pi()).trimmed();
    series(radians.clone(), &-(&radians * &radians).trimmed(), |k| 2.0 * k * (2.0 * k + 1.0))
}

pub(crate) fn sin(x: &Real) -> Real {
    sine(x.clone(), &LONG_PI)
}

pub(crate) fn cos(x: &Real) -> Real {
    sine(x + LONG_PI.scaled(-1), &LONG_PI)
}

pub(crate) fn sinpi(x: &Real) -> Real {
    sine(x.clone(), &one())
}

pub(crate) fn cospi(x: &Real) -> Real {
    sine(x + 0.5, &one())
}

/// Turns the point back by the `f64` result. The angle that is left equals its tangent.
pub(crate) fn atan2(y: &Real, x: &Real) -> Real {
    let rough = Real::from(libm::atan2(y.to_f64(), x.to_f64()));
    let (sin, cos) = (sin(&rough), cos(&rough));
    (y * &cos - x * &sin) / (x * cos + y * sin) + rough
}

pub(crate) fn atan(x: &Real) -> Real {
    atan2(x, &one())
}

pub(crate) fn asin(x: &Real) -> Real {
    atan2(x, &(one() - x * x).sqrt())
}

pub(crate) fn acos(x: &Real) -> Real {
    atan2(&(one() - x * x).sqrt(), x)
}

pub(crate) fn erf(x: &Real) -> Real {
    if x.order() > 3 {
        return x / x.abs();
    }
    let square = x * x;
    series(x.scaled(1), &square, |k| k + 0.5) / (exp(&square) * pi().sqrt())
}

pub(crate) fn erfc(x: &Real) -> Real {
    if x.to_f64() < 6.0 {
        return one() - erf(x);
    }
    let continued_fraction = (1..40).rev().fold(x.clone(), |below, k| x + Real::new(k, -1) / below);
    one() / (exp(&(x * x)) * pi().sqrt() * continued_fraction)
}

/// Steps `x` up to where Stirling's series is accurate. Returns ln Γ there, and the product of the steps.
fn stepped_log_gamma(x: &Real) -> (Real, Real) {
    const BERNOULLI: [(f64, f64); 8] =
        [(1., 6.), (-1., 30.), (1., 42.), (-1., 30.), (5., 66.), (-691., 2730.), (7., 6.), (-3617., 510.)];
    let (mut x, mut steps) = (x.clone(), one());
    while (&x - 64.0).is_negative() {
        steps = (steps * &x).trimmed();
        x = x + 1.0;
    }
    let mut sum = (&x - 0.5) * log(&x) - &x + log(&pi().scaled(1)).scaled(-1);
    let mut power = one() / &x;
    for ((above, below), k) in BERNOULLI.into_iter().zip(1..) {
        sum = sum + &power * above / (below * f64::from(2 * k * (2 * k - 1)));
        power = power / (&x * &x);
    }
    (sum, steps)
}

pub(crate) fn tgamma(x: &Real) -> Real {
    let (logarithm, steps) = stepped_log_gamma(x);
    exp(&logarithm) / steps
}

pub(crate) fn lgamma(x: &Real) -> Real {
    let (logarithm, steps) = stepped_log_gamma(x);
    logarithm - log(&steps.abs().scaled(-200)) - log(&Real::new(1, 200))
}
