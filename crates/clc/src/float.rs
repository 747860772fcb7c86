//! IEEE 754's binary formats, with rounding to nearest even in exact integer arithmetic.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Half,
    Single,
    Double,
}

impl Format {
    /// The bits of the fraction and of the exponent.
    fn fields(self) -> (u32, u32) {
        match self {
            Format::Half => (10, 5),
            Format::Single => (23, 8),
            Format::Double => (52, 11),
        }
    }

    pub fn sign(self) -> u64 {
        1 << (self.fields().0 + self.fields().1)
    }

    pub fn infinity(self) -> u64 {
        self.sign() - (1 << self.fields().0)
    }

    /// The exponent of the last place of a subnormal.
    fn least_exponent(self) -> i64 {
        2 - (1 << (self.fields().1 - 1)) - i64::from(self.fields().0)
    }

    /// The bits of the number nearest to `mantissa` times two to the `exponent`.
    pub fn round(self, mantissa: u64, exponent: i64) -> u64 {
        let Some(top) = mantissa.checked_ilog2() else { return 0 };
        let (fraction, least) = (self.fields().0, self.least_exponent());
        let last_place = (exponent + i64::from(top) - i64::from(fraction)).max(least);
        if last_place - least >= 1 << self.fields().1 {
            return self.infinity();
        }
        let kept = match last_place - exponent {
            shift @ ..=0 => mantissa << -shift,
            shift @ 1..=64 => {
                let (wide, half) = (u128::from(mantissa), 1 << (shift - 1));
                ((wide + half - 1 + (wide >> shift & 1)) >> shift) as u64
            }
            _ => 0,
        };
        // The leading bit adds one to the exponent's field, and so does a carry out of the fraction.
        ((((last_place - least) as u64) << fraction) + kept).min(self.infinity())
    }

    /// The bits in the format `to` of the number with these bits. Every NaN gives one NaN, on every host.
    pub fn convert(self, bits: u64, to: Format) -> u64 {
        let (magnitude, fraction) = (bits & (self.sign() - 1), self.fields().0);
        let scale = (magnitude >> fraction).saturating_sub(1);
        let converted = match magnitude.cmp(&self.infinity()) {
            core::cmp::Ordering::Greater => return to.infinity() | 1 << (to.fields().0 - 1),
            core::cmp::Ordering::Equal => to.infinity(),
            core::cmp::Ordering::Less => {
                to.round(magnitude - (scale << fraction), self.least_exponent() + scale as i64)
            }
        };
        if bits & self.sign() == 0 { converted } else { converted | to.sign() }
    }

    pub fn encode(self, value: f64) -> u64 {
        Format::Double.convert(value.to_bits(), self)
    }

    pub fn decode(self, bits: u64) -> f64 {
        f64::from_bits(self.convert(bits, Format::Double))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn singles_round_as_rust_rounds_them() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            // Exponents around a single's range, and fractions that often end in a tie.
            let value = f64::from_bits(rng.u64(860..1170) << 52 | rng.u64(..1 << 52) & u64::MAX << rng.u32(..40));
            assert_eq!(Format::Single.encode(-value), (-value as f32).to_bits().into(), "{value:e}");
            assert_eq!(Format::Single.decode((value as f32).to_bits().into()), f64::from(value as f32));
            let integer = rng.u64(..) >> rng.u32(..64);
            assert_eq!(Format::Double.round(integer, 0), (integer as f64).to_bits());
        }
    }

    #[test]
    fn halves_have_their_limits() {
        let cases = [(1.0, 0x3c00), (65504.0, 0x7bff), (65519.9, 0x7bff), (65520.0, 0x7c00), (6e-8, 1), (2.9e-8, 0)];
        for (value, bits) in cases {
            assert_eq!(Format::Half.encode(value), bits, "{value}");
        }
    }
}
