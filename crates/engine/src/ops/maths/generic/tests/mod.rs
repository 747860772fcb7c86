//! Tests of the maths functions. Like them, they are compiled once for each precision.

#![allow(clippy::unnecessary_cast, clippy::useless_conversion, reason = "`Float` is `f64` in only one of the two")]

extern crate std;

mod accuracy;
mod exact;
mod special_cases;

use super::consts::FRAC_PI_2;
use super::toolkit::{BIAS, INTEGERS_FROM, PRECISION};
use super::{Bits, Float};
use crate::ops::maths::testing::{DOUBLE, Format, Random, SINGLE};

const IS_SINGLE: bool = Bits::BITS == 32;
const FORMAT: Format = if IS_SINGLE { SINGLE } else { DOUBLE };
const SMALLEST: Float = Float::from_bits(1);

/// Numbers at which something changes, with their neighbours, in both signs.
fn landmarks() -> impl Iterator<Item = Float> {
    let limits = [SMALLEST, Float::MIN_POSITIVE, INTEGERS_FROM, 2.0 * INTEGERS_FROM, Float::INFINITY, Float::NAN];
    let signalling = Float::from_bits(Float::INFINITY.to_bits() + 1);
    let points = limits.into_iter().chain([0.5, 1.0, 1.5, 2.0, 3.0]);
    points.flat_map(|x| [x.next_down(), x, x.next_up()]).chain([signalling]).flat_map(|x| [x, -x])
}

/// An argument from one of the places where algorithms go wrong.
fn argument(random: &mut Random) -> Float {
    let unit = random.signed_unit();
    let mut power_of_two = |from: i32, to: i32| libm::ldexp(1.0, from + random.below((to - from + 1) as u64) as i32);
    let (tiny, moderate) = (power_of_two(-(PRECISION as i32), 0), power_of_two(0, BIAS.ilog2() as i32 + 1));
    let large = power_of_two(0, PRECISION as i32);
    let nudge = random.signed_unit() * tiny;
    (match random.below(10) {
        0 => Float::from_bits(random.bits() as Bits).into(),
        1 => Float::from_bits(random.awkward_bits() as Bits).into(),
        2 => unit * tiny,
        3 => unit * large,
        4 => (1.0 + nudge).copysign(unit),
        5 => libm::rint(unit * moderate) / 2.0 + nudge,
        6 => libm::rint(unit * large) * f64::from(FRAC_PI_2),
        7 => unit,
        _ => unit * moderate,
    }) as Float
}

/// An integer of any size, most often a small one.
fn integer(random: &mut Random) -> i32 {
    random.awkward_bits() as i32 >> random.below(48).min(28)
}
