//! From coordinates to pixels, and between a pixel's bits and its channels' values.
//!
//! A channel of 8 or 16 bits is given by its `shift` within a word, which is [`ABSENT`] if the pixel lacks it, and by
//! the `largest` number that it holds, which also tells its size and whether it is signed.

/// The shift that leaves nothing of a channel.
#[cfg(feature = "images")]
pub const ABSENT: u32 = 32;

/// Coordinates are cut off here, far outside any image that can be sampled.
const FAR: f32 = (1 << 22) as f32;
/// Added to a number within [`FAR`], this rounds it to an integer, ties to even, and leaves that in the low bits.
const ROUNDER: f32 = 3.0 * FAR;

/// NaN gives `low`.
#[inline(always)]
fn clamp(x: f32, low: f32, high: f32) -> f32 {
    let raised = if x > low { x } else { low };
    if raised < high { raised } else { high }
}

/// The integer nearest to a coordinate, ties to even.
#[inline(always)]
pub(crate) fn nearest(x: f32) -> i32 {
    (clamp(x, -FAR, FAR) + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

/// The pixel that a coordinate is in.
#[inline(always)]
pub(crate) fn floor(x: f32) -> i32 {
    let nearest = nearest(x);
    nearest.wrapping_sub((nearest as f32 > clamp(x, -FAR, FAR)).into())
}

/// How far a coordinate is into its pixel.
#[inline(always)]
pub(crate) fn fraction(x: f32) -> f32 {
    clamp(x, -FAR, FAR) - floor(x) as f32
}

/// Brings an index within `0..size`: by one step of `period` if that is enough, and otherwise to the nearer end.
#[inline(always)]
pub(crate) fn within(index: i32, size: i32, period: i32) -> i32 {
    let (up, down) = (if index < 0 { period } else { 0 }, if index >= size { period } else { 0 });
    index.wrapping_add(up).wrapping_sub(down).min(size.wrapping_sub(1)).max(0)
}

/// A signed channel's sign bit, or zero for an unsigned channel.
#[inline(always)]
fn sign_bit(largest: u32) -> u32 {
    largest.wrapping_add(1) & 0x8080
}

#[inline(always)]
pub(crate) fn unpack(word: u32, shift: u32, largest: u32) -> i32 {
    let bits = word.unbounded_shr(shift);
    (bits & largest).wrapping_sub(bits & sign_bit(largest)) as i32
}

#[inline(always)]
pub(crate) fn unpack_normalized(word: u32, shift: u32, largest: u32) -> f32 {
    let value = unpack(word, shift, largest) as f32 / largest as i32 as f32;
    if value > -1.0 { value } else { -1.0 }
}

#[inline(always)]
fn place(value: i32, shift: u32, largest: u32) -> u32 {
    (value as u32 & (largest | sign_bit(largest))).unbounded_shl(shift)
}

/// Saturates a value, which is signed if the channel is.
#[inline(always)]
pub(crate) fn pack(value: u32, shift: u32, largest: u32) -> u32 {
    let signed = (value as i32).min(largest as i32).max(!largest as i32);
    place(if sign_bit(largest) == 0 { value.min(largest) as i32 } else { signed }, shift, largest)
}

/// Saturates, rounds to nearest with ties to even, and takes NaN to zero.
#[inline(always)]
pub(crate) fn pack_normalized(value: f32, shift: u32, largest: u32) -> u32 {
    let (least, most) = ((sign_bit(largest) as i32).wrapping_neg() as f32, largest as i32 as f32);
    place(if value.is_nan() { 0 } else { nearest(clamp(value * most, least, most)) }, shift, largest)
}
