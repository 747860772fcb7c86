//! Binary fractions of any length and exponent. Sums and products are exact.

use core::ops::{Add, Div, Mul, Neg, Sub};

use num_bigint::{BigInt, Sign};

/// The bits that an inexact operation keeps.
pub(crate) const WORKING_BITS: i64 = 160;

/// An IEEE 754 binary format.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    precision: i64,
    /// Numbers from 2 to this power up overflow.
    exponent_limit: i64,
}

pub(crate) const HALF: Format = Format { precision: 11, exponent_limit: 16 };
pub(crate) const SINGLE: Format = Format { precision: 24, exponent_limit: 128 };
pub(crate) const DOUBLE: Format = Format { precision: 53, exponent_limit: 1024 };

impl Format {
    /// The exponent of an ulp, for numbers just below 2^`order`.
    pub(crate) fn last_place(self, order: i64) -> i64 {
        order.clamp(3 - self.exponent_limit, self.exponent_limit) - self.precision
    }
}

/// The rounding modes, with SPIR-V's numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rounding {
    Nearest = 0,
    TowardZero = 1,
    Up = 2,
    Down = 3,
}

impl Rounding {
    pub(crate) const ALL: [Self; 4] = [Self::Nearest, Self::TowardZero, Self::Up, Self::Down];
}

/// `integer` × 2^`exponent`.
#[derive(Clone, Debug)]
pub(crate) struct Real {
    integer: BigInt,
    exponent: i64,
}

impl Real {
    pub(crate) fn new(integer: impl Into<BigInt>, exponent: i64) -> Self {
        let integer = integer.into();
        // A zero with a far-off exponent would make every sum with it that long.
        Self { exponent: if integer.sign() == Sign::NoSign { 0 } else { exponent }, integer }
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.integer.sign() == Sign::NoSign
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.integer.sign() == Sign::Minus
    }

    pub(crate) fn abs(&self) -> Self {
        Self::new(self.integer.magnitude().clone(), self.exponent)
    }

    /// The least n for which the magnitude is below 2^n; very low for zero.
    pub(crate) fn order(&self) -> i64 {
        if self.is_zero() { i32::MIN.into() } else { self.exponent + self.integer.bits() as i64 }
    }

    pub(crate) fn scaled(&self, power_of_two: i64) -> Self {
        Self::new(self.integer.clone(), self.exponent + power_of_two)
    }

    /// Rounds down to [`WORKING_BITS`].
    pub(crate) fn trimmed(self) -> Self {
        let excess = (self.integer.bits() as i64 - WORKING_BITS).max(0);
        Self::new(self.integer >> excess, self.exponent + excess)
    }

    /// The number of whole units of 2^`exponent`, rounded down.
    pub(crate) fn in_units_of(&self, exponent: i64) -> BigInt {
        let shift = self.exponent - exponent;
        if shift >= 0 { &self.integer << shift } else { &self.integer >> -shift }
    }

    pub(crate) fn sqrt(&self) -> Self {
        let exponent = self.order() / 2 - WORKING_BITS;
        Self::new(self.in_units_of(2 * exponent).sqrt(), exponent)
    }

    /// Rounds to `format`, whose every number an `f64` can hold.
    pub(crate) fn rounded(&self, format: Format, mode: Rounding) -> f64 {
        let (outward, sign) = if self.is_negative() { (Rounding::Down, -1.0) } else { (Rounding::Up, 1.0) };
        let last_place = format.last_place(self.order());
        if self.order() > format.exponent_limit {
            let largest = libm::ldexp(((1u64 << format.precision) - 1) as f64, last_place as i32);
            return sign * if mode == Rounding::Nearest || mode == outward { f64::INFINITY } else { largest };
        }
        let units = u64::try_from(self.abs().in_units_of(last_place)).unwrap();
        let rest = self.abs() - Self::new(units, last_place);
        let beyond_half = &rest - Self::new(1, last_place - 1);
        let increment = match mode {
            Rounding::Nearest if beyond_half.is_zero() => units % 2 == 1,
            Rounding::Nearest => !beyond_half.is_negative(),
            _ => mode == outward && !rest.is_zero(),
        };
        let magnitude = libm::ldexp((units + u64::from(increment)) as f64, last_place as i32);
        sign * if magnitude >= libm::ldexp(1.0, format.exponent_limit as i32) { f64::INFINITY } else { magnitude }
    }

    pub(crate) fn to_f64(&self) -> f64 {
        self.rounded(DOUBLE, Rounding::Nearest)
    }

    fn sum(&self, other: &Self) -> Self {
        let exponent = self.exponent.min(other.exponent);
        Self::new(self.in_units_of(exponent) + other.in_units_of(exponent), exponent)
    }

    fn difference(&self, other: &Self) -> Self {
        self.sum(&-other.clone())
    }

    fn product(&self, other: &Self) -> Self {
        Self::new(&self.integer * &other.integer, self.exponent + other.exponent)
    }

    /// Rounds toward zero, to [`WORKING_BITS`].
    fn quotient(&self, other: &Self) -> Self {
        let exponent = self.exponent + self.integer.bits() as i64 - other.integer.bits() as i64 - WORKING_BITS;
        Self::new(self.in_units_of(exponent) / &other.integer, exponent - other.exponent)
    }
}

impl From<f64> for Real {
    fn from(x: f64) -> Self {
        assert!(x.is_finite());
        let (fraction, exponent) = libm::frexp(x);
        Self::new(libm::ldexp(fraction, 53) as i64, i64::from(exponent) - 53)
    }
}

impl Neg for Real {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.integer, self.exponent)
    }
}

/// Implements an operator for values and references, with an `f64` also allowed on the right.
macro_rules! operator {
    ($trait:ident, $method:ident, $function:ident) => {
        operator!($trait, $method, $function, Real);
        operator!($trait, $method, $function, &Real);
    };
    ($trait:ident, $method:ident, $function:ident, $left:ty) => {
        operator!($trait, $method, $function, $left, Real, |right| &right);
        operator!($trait, $method, $function, $left, &Real, |right| right);
        operator!($trait, $method, $function, $left, f64, |right| &Real::from(right));
    };
    ($trait:ident, $method:ident, $function:ident, $left:ty, $right:ty, |$name:ident| $borrowed:expr) => {
        impl $trait<$right> for $left {
            type Output = Real;

            fn $method(self, $name: $right) -> Real {
                self.$function($borrowed)
            }
        }
    };
}

operator!(Add, add, sum);
operator!(Sub, sub, difference);
operator!(Mul, mul, product);
operator!(Div, div, quotient);
