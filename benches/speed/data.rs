//! Seeded inputs.

use std::iter::repeat_with;
use std::ops::Range;

use fastrand::Rng;

pub fn floats(seed: u64, count: usize, range: Range<f32>) -> Vec<f32> {
    let mut rng = Rng::with_seed(seed);
    repeat_with(|| range.start + (range.end - range.start) * rng.f32()).take(count).collect()
}

/// Floats from 0 to 1.
pub fn fractions(seed: u64, count: usize) -> Vec<f32> {
    floats(seed, count, 0.0..1.0)
}

pub fn ints<T: TryFrom<i64, Error: std::fmt::Debug>>(seed: u64, count: usize, range: Range<i64>) -> Vec<T> {
    let mut rng = Rng::with_seed(seed);
    repeat_with(|| T::try_from(rng.i64(range.clone())).expect("the range fits the type")).take(count).collect()
}

pub fn bytes(seed: u64, count: usize) -> Vec<u8> {
    ints(seed, count, 0..256)
}

/// Where each of a list of rows starts, and then where the last one ends.
pub fn starts(lengths: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let ends = lengths.into_iter().scan(0, |end, length| {
        *end += length;
        Some(*end)
    });
    std::iter::once(0).chain(ends).collect()
}
