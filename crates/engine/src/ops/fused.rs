//! Fused multiply-add in software, rounded once, for CPUs that have no instruction for it.
//!
//! A narrow format computes in a wider one, where the product is exact, and rounds the sum *to odd*: an inexact sum
//! takes whichever neighbour has its last bit set. Rounding that again gives what rounding the exact sum would.

macro_rules! sum_rounded_to_odd {
    ($visibility:vis $name:ident, $float:ty, $bits:ty) => {
        #[inline(always)]
        $visibility fn $name(a: $float, b: $float) -> $float {
            let sum = a + b;
            let b_part = sum - a;
            let error = (a - (sum - b_part)) + (b - b_part);
            // The error of a sum that is not finite is NaN, which counts as exact.
            let inexact = <$bits>::from(error.abs() > 0.0);
            let too_large = ((sum.to_bits() ^ error.to_bits()) >> (<$bits>::BITS - 1)) & inexact;
            <$float>::from_bits(sum.to_bits().wrapping_sub(too_large) | inexact)
        }
    };
}

sum_rounded_to_odd!(pub(super) odd_sum_f32, f32, u32);
sum_rounded_to_odd!(odd_sum_f64, f64, u64);

#[cfg_attr(not(small), inline(always))]
pub(crate) fn fma_f32(a: f32, b: f32, c: f32) -> f32 {
    odd_sum_f64(f64::from(a) * f64::from(b), f64::from(c)) as f32
}

pub(crate) use double::fma_f64;

/// There is no format wider than `f64`, so it computes in integers.
mod double {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    /// The exponent of the smallest subnormal number.
    const LOWEST_EXPONENT: i32 = f64::MIN_EXP - f64::MANTISSA_DIGITS as i32;

    /// ± `magnitude` × 2^`exponent`.
    #[derive(Clone, Copy)]
    struct Term {
        negative: bool,
        magnitude: u128,
        exponent: i32,
    }

    impl Term {
        fn new(x: f64) -> Self {
            let bits = x.abs().to_bits();
            let above_lowest = (bits >> FRACTION_BITS).saturating_sub(1);
            Self {
                negative: x.is_sign_negative(),
                magnitude: (bits - (above_lowest << FRACTION_BITS)).into(),
                exponent: above_lowest as i32 + LOWEST_EXPONENT,
            }
        }

        /// Moves the leading bit to bit 125, which leaves room for a carry above and zeros below.
        fn normalised(self) -> Self {
            let shift = self.magnitude.leading_zeros() - 2;
            Self { magnitude: self.magnitude << shift, exponent: self.exponent - shift as i32, ..self }
        }

        /// The magnitude in units of 2^`exponent`, rounded to odd.
        fn in_units_of(self, exponent: i32) -> u128 {
            let shift = exponent.abs_diff(self.exponent).min(u128::BITS - 1);
            if exponent < self.exponent {
                return self.magnitude << shift;
            }
            self.magnitude >> shift | u128::from(self.magnitude.trailing_zeros() < shift)
        }

        /// The nearest `f64`, ties to even. The magnitude must not be zero.
        fn rounded(self) -> f64 {
            let last_place =
                (self.exponent + self.magnitude.ilog2() as i32 - FRACTION_BITS as i32).max(LOWEST_EXPONENT);
            let quarters = self.in_units_of(last_place - 2) as u64;
            let significand = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
            // The significand's leading bit, and any carry out of it, add to the exponent field.
            let bits = (u64::from(last_place.abs_diff(LOWEST_EXPONENT)) << FRACTION_BITS) + significand;
            f64::from_bits(bits.min(f64::INFINITY.to_bits()) | u64::from(self.negative) << 63)
        }
    }

    pub(crate) fn fma_f64(a: f64, b: f64, c: f64) -> f64 {
        if a == 0.0 || b == 0.0 || !a.is_finite() || !b.is_finite() {
            return a * b + c;
        }
        if c == 0.0 {
            return a * b;
        }
        if !c.is_finite() {
            return c;
        }
        let (a, b, addend) = (Term::new(a), Term::new(b), Term::new(c).normalised());
        let product = Term {
            negative: a.negative != b.negative,
            magnitude: a.magnitude * b.magnitude,
            exponent: a.exponent + b.exponent,
        }
        .normalised();
        let product_leads = (product.exponent, product.magnitude) > (addend.exponent, addend.magnitude);
        let (larger, smaller) = if product_leads { (product, addend) } else { (addend, product) };
        let aligned = smaller.in_units_of(larger.exponent);
        let magnitude =
            if larger.negative == smaller.negative { larger.magnitude + aligned } else { larger.magnitude - aligned };
        if magnitude == 0 { 0.0 } else { Term { magnitude, ..larger }.rounded() }
    }
}

#[cfg(test)]
mod tests;
