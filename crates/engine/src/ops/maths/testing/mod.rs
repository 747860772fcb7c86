//! What the tests of floating-point operations share: seeded arguments, and references to judge results by.

extern crate std;

pub(crate) mod precise;
mod real;

pub(crate) use real::{DOUBLE, Format, HALF, Real, Rounding, SINGLE};

/// `usual`, times the environment variable `SPIRLOOM_MATHS_EFFORT` if that is set.
pub(crate) fn samples(usual: u64) -> u64 {
    usual * std::env::var("SPIRLOOM_MATHS_EFFORT").map_or(1, |text| text.parse().expect("the effort is a whole number"))
}

/// Every `f32` in the range that `SPIRLOOM_MATHS_RANGE` gives, as in `0.5..2` or `-0.5..-2`. None if that is not set.
pub(crate) fn exhaustive_range() -> impl Iterator<Item = f32> {
    let text = std::env::var("SPIRLOOM_MATHS_RANGE").unwrap_or("0..0".into());
    let ends = text.split_once("..").expect("the range is FROM..TO");
    let [from, to] = [ends.0, ends.1].map(|end| end.parse::<f32>().expect("the range's ends are numbers").to_bits());
    (from.min(to)..from.max(to)).map(f32::from_bits)
}

/// Whether the two have the same bits, or are both NaN.
pub(crate) fn same(a: impl Into<f64>, b: impl Into<f64>) -> bool {
    let (a, b) = (a.into(), b.into());
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

/// The SplitMix64 generator, with a fixed seed.
#[derive(Default)]
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub(crate) fn below(&mut self, limit: u64) -> u64 {
        self.bits() % limit
    }

    /// Uniform between -1 and 1.
    pub(crate) fn signed_unit(&mut self) -> f64 {
        self.bits() as i64 as f64 / i64::MAX as f64
    }

    /// Random bits, often with long runs of zeros or ones, which is where rounding goes wrong.
    pub(crate) fn awkward_bits(&mut self) -> u64 {
        let mut bits = self.bits();
        for _ in 0..self.below(4) {
            let run = (u64::MAX >> self.below(64)) << self.below(32);
            bits = if self.below(2) == 0 { bits | run } else { bits & !run };
        }
        bits
    }
}
