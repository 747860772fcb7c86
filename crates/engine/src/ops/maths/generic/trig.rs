//! Sine, cosine and tangent. Each takes whole quarter turns off its argument, and gives the rest to two polynomials.

use super::constants::{
    CANCELLATION_LIMIT, COS, HALF_PI_PARTS, QUARTER_PI_BITS, REDUCTION_LIMIT, SIN, TWO_OVER_PI_BITS,
};
use super::consts::{FRAC_2_PI, FRAC_PI_2};
use super::toolkit::{ROUNDER, flip_sign, integer_and_exponent, odd_series, polynomial, power_of_two};
use super::{Bits, DoubleBits, Float, rint};

/// An angle of `quarter_turns` × π/2 + `rest`. Only the low two bits of `quarter_turns` have a meaning.
#[derive(Clone, Copy)]
struct Angle {
    quarter_turns: Bits,
    rest: Float,
}

impl Angle {
    /// Reduces |x| radians by subtracting π/2 in parts. The rest is NaN if that would not be accurate.
    #[cfg_attr(not(small), inline(always))]
    fn from_moderate(x: Float) -> Self {
        let x = x.abs();
        let rounded = x * FRAC_2_PI + ROUNDER;
        let n = rounded - ROUNDER;
        let [first, second, third, last] = HALF_PI_PARTS;
        let rest = x - n * first - n * second - n * third - n * last;
        let accurate = (x <= REDUCTION_LIMIT) & (rest.abs() >= n * CANCELLATION_LIMIT);
        // All ones is a NaN, and takes one instruction fewer than a select.
        let spoiler = if accurate { 0 } else { Bits::MAX };
        Self { quarter_turns: rounded.to_bits(), rest: Float::from_bits(rest.to_bits() | spoiler) }
    }

    /// Reduces |x| radians, for |x| of at least one, by multiplying with just those bits of 2/π that decide the last
    /// two bits of the quarter turns and the fraction (Payne and Hanek's method).
    #[inline(never)]
    fn from_large(x: Float) -> Self {
        const WORD: u32 = Bits::BITS;
        let (integer, exponent) = integer_and_exponent(x);
        let first_bit = (exponent + 2 * WORD as i32 - 2) as u32;
        let Some(&[a, b, c, d, ..]) = TWO_OVER_PI_BITS.get((first_bit / WORD) as usize..).filter(|_| x.is_finite())
        else {
            return Self { quarter_turns: 0, rest: Float::NAN };
        };
        let product = |high: Bits, low: Bits| {
            let pair = DoubleBits::from(high) << WORD | DoubleBits::from(low);
            (pair << (first_bit % WORD) >> WORD) * DoubleBits::from(integer)
        };
        // Fixed point, with two bits before the point.
        let turns = (product(a, b) << WORD).wrapping_add(product(b, c)).wrapping_add(product(c, d) >> WORD);

        let fraction = turns << 2;
        let round_up = (fraction >> (2 * WORD - 1)) as Bits;
        let magnitude = if round_up == 1 { fraction.wrapping_neg() } else { fraction };
        let zeros = (magnitude | 1).leading_zeros();
        let radians = ((magnitude << zeros >> WORD) * DoubleBits::from(QUARTER_PI_BITS)) >> WORD;
        let rest = radians as Bits as Float * power_of_two(1 - (WORD + zeros) as i32);
        Self {
            quarter_turns: (turns >> (2 * WORD - 2)) as Bits + round_up,
            rest: flip_sign(rest, round_up << (WORD - 1)),
        }
    }

    /// Reduces |x| radians, whatever their size.
    #[inline]
    fn from_radians(x: Float) -> Self {
        let angle = Self::from_moderate(x);
        if angle.rest.is_nan() { Self::from_large(x) } else { angle }
    }

    /// Reduces |x| half turns. Only the conversion of the rest to radians rounds.
    #[cfg_attr(not(small), inline(always))]
    fn from_half_turns(x: Float) -> Self {
        let quarters = 2.0 * (x.abs() - 2.0 * rint(0.5 * x.abs()));
        let rounded = quarters + ROUNDER;
        Self { quarter_turns: rounded.to_bits(), rest: (quarters - (rounded - ROUNDER)) * FRAC_PI_2 }
    }

    /// The sine and cosine of the rest.
    #[cfg_attr(not(small), inline(always))]
    fn of_rest(self) -> (Float, Float) {
        let square = self.rest * self.rest;
        (odd_series(self.rest, &SIN), 1.0 + square * (square * polynomial(square, &COS) - 0.5))
    }

    #[cfg_attr(not(small), inline(always))]
    fn sin(self) -> Float {
        let (sin, cos) = self.of_rest();
        flip_sign(if self.quarter_turns & 1 == 0 { sin } else { cos }, self.quarter_turns << (Bits::BITS - 2))
    }

    #[inline(always)]
    fn cos(self) -> Float {
        Self { quarter_turns: self.quarter_turns.wrapping_add(1), ..self }.sin()
    }

    #[cfg_attr(not(small), inline(always))]
    fn tan(self) -> Float {
        let (sin, cos) = self.of_rest();
        let (above, below) = if self.quarter_turns & 1 == 0 { (sin, cos) } else { (-cos, sin) };
        above / below
    }
}

#[inline(always)]
pub(crate) fn sin_fast(x: Float) -> Float {
    flip_sign(Angle::from_moderate(x).sin(), x.to_bits())
}

#[inline(always)]
pub(crate) fn cos_fast(x: Float) -> Float {
    Angle::from_moderate(x).cos()
}

#[inline(always)]
pub(crate) fn tan_fast(x: Float) -> Float {
    flip_sign(Angle::from_moderate(x).tan(), x.to_bits())
}

pub(crate) fn sin(x: Float) -> Float {
    flip_sign(Angle::from_radians(x).sin(), x.to_bits())
}

pub(crate) fn cos(x: Float) -> Float {
    Angle::from_radians(x).cos()
}

pub(crate) fn tan(x: Float) -> Float {
    flip_sign(Angle::from_radians(x).tan(), x.to_bits())
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn sinpi(x: Float) -> Float {
    // Adding zero turns -0 into +0, so that a zero result takes the sign of x alone.
    flip_sign(Angle::from_half_turns(x).sin() + 0.0, x.to_bits())
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn cospi(x: Float) -> Float {
    Angle::from_half_turns(x).cos() + 0.0
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn tanpi(x: Float) -> Float {
    let angle = Angle::from_half_turns(x);
    let tan = angle.tan();
    // The zeros and the poles are positive in the first half of a turn and negative in the second.
    let exact = flip_sign(tan.abs(), angle.quarter_turns << (Bits::BITS - 2));
    flip_sign(if angle.rest == 0.0 { exact } else { tan }, x.to_bits())
}
