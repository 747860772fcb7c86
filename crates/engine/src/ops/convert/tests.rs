//! The conversions, against exact arithmetic and the language's casts.

use half::f16;

use super::*;
use crate::ops::maths::testing::{self, Format, Random, Real, Rounding, same, samples};

fn patterns() -> impl Iterator<Item = u64> {
    let mut random = Random::default();
    (0..samples(10_000)).map(move |_| random.awkward_bits())
}

/// Numbers of every size, with those at and beside each power of two, and ties between halves.
fn numbers() -> impl Iterator<Item = f64> {
    let powers = (-160..140).map(|n| libm::ldexp(1.0, n));
    let ties = (0..0x7c00).step_by(31).map(|bits| f64::midpoint(half_value(bits), half_value(bits + 1)));
    let edges = powers.chain(ties).chain([0.0, 65504.0, 65520.0, f32::MAX.into(), f64::INFINITY, f64::NAN]);
    let beside =
        edges.flat_map(|x| [x, x.next_down(), x.next_up(), (x as f32).next_down().into(), (x as f32).next_up().into()]);
    let moderate = patterns().map(|bits| libm::ldexp(bits as f64, (bits % 101) as i32 - 95));
    beside.chain(moderate).chain(patterns().map(f64::from_bits)).flat_map(|x| [x, -x])
}

fn half_value(bits: u32) -> f64 {
    f16::from_bits(bits.try_into().unwrap()).into()
}

fn rounded(x: f64, format: Format, mode: Rounding) -> f64 {
    if x.is_finite() && x != 0.0 { Real::from(x).rounded(format, mode) } else { x }
}

#[test]
fn floats_to_integers() {
    for wide in numbers() {
        let x = wide as f32;
        assert_eq!((f32_to_i32(x), f32_to_u32(x)), (x as i32, x as u32), "{x:e}");
        #[cfg(feature = "f64")]
        assert_eq!((f64_to_i32(wide), f64_to_u32(wide)), (wide as i32, wide as u32), "{wide:e}");
    }
}

#[test]
fn integers_to_floats() {
    let integers = patterns().map(|bits| bits >> (bits % 61)).chain(patterns()).chain([0, 1 << 63, u64::MAX]);
    for (unsigned, mode) in integers.flat_map(|x| Rounding::ALL.map(|mode| (x, mode))) {
        let signed = unsigned.wrapping_neg() as i64;
        let check = |format, from_unsigned: f64, from_signed: f64| {
            assert!(same(from_unsigned, Real::new(unsigned, 0).rounded(format, mode)), "{unsigned} {mode:?}");
            assert!(same(from_signed, Real::new(signed, 0).rounded(format, mode)), "{signed} {mode:?}");
        };
        check(
            testing::SINGLE,
            u64_to_f32_rounded(unsigned, mode as u32).into(),
            i64_to_f32_rounded(signed, mode as u32).into(),
        );
        #[cfg(feature = "f64")]
        check(testing::DOUBLE, u64_to_f64_rounded(unsigned, mode as u32), i64_to_f64_rounded(signed, mode as u32));
    }
}

#[test]
fn narrowing() {
    for (wide, mode) in numbers().flat_map(|x| Rounding::ALL.map(|mode| (x, mode))) {
        let x = wide as f32;
        assert!(
            same(half_value(f32_to_f16_rounded(x, mode as u32)), rounded(x.into(), testing::HALF, mode)),
            "{x:e} {mode:?}"
        );
        #[cfg(feature = "f64")]
        for (format, result) in [
            (testing::HALF, half_value(f64_to_f16_rounded(wide, mode as u32))),
            (testing::SINGLE, f64_to_f32_rounded(wide, mode as u32).into()),
        ] {
            assert!(same(result, rounded(wide, format, mode)), "{wide:e} {mode:?}");
        }
    }
}

#[test]
fn every_half_widens_and_narrows_back() {
    for bits in 0..=0xffff {
        let x = f16_to_f32(bits);
        assert!(same(x, half_value(bits)) && same(x, half_value(f32_to_f16(x))), "{bits:#x}");
    }
}

#[test]
fn halves_step_to_their_neighbours() {
    for sign in [0, HALF_SIGN] {
        for bits in (0..HALF_INFINITY).map(|magnitude| sign | magnitude) {
            assert_eq!(nextafter_f16(bits, sign | HALF_INFINITY), bits + 1);
            assert_eq!(nextafter_f16(bits + 1, 0), bits);
            assert_eq!(nextafter_f16(bits, bits), bits);
        }
        assert_eq!(nextafter_f16(sign, sign ^ HALF_SIGN), sign ^ HALF_SIGN);
        assert_eq!(nextafter_f16(sign, sign ^ HALF_SIGN | 5), sign ^ HALF_SIGN | 1);
    }
    assert!(half_value(nextafter_f16(HALF_NAN, 0)).is_nan() && half_value(nextafter_f16(0, HALF_NAN)).is_nan());
}
