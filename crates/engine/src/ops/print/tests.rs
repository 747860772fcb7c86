use std::string::String;
use std::{format, vec::Vec};

use super::{FLAGS, Spec};

fn text(flags: &str, width: u16, precision: Option<u16>, letter: char, size: u8, bits: u64) -> String {
    let flags = (0..).zip(FLAGS).map(|(bit, flag)| u8::from(flags.contains(char::from(flag))) << bit).sum();
    let mut bytes = Vec::new();
    Spec { letter: letter as u8, flags, size, width, precision }.write(bits, &mut |piece| bytes.extend(piece));
    String::from_utf8(bytes).unwrap()
}

#[test]
fn digits_are_those_of_rusts_exact_formatting() {
    let mut state = 1u64;
    let random = core::iter::repeat_with(|| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        f64::from_bits(state)
    });
    let edges = [0.0, -0.0, 0.5, 1.5, 0.125, 9.9999995, 999_999_999.5, 1e23, f64::MAX, 5e-324, 4.450147717014402e-308];
    for x in random.take(300).chain(edges).filter(|x| x.is_finite()) {
        for precision in [0, 1, 2, 6, 17, 330, 1100] {
            let (ours, digits) = (|letter| text("", 0, Some(precision), letter, 8, x.to_bits()), precision.into());
            assert_eq!(ours('f'), format!("{x:.digits$}"));
            let scientific = format!("{x:.digits$e}");
            let (mantissa, exponent) = scientific.split_once('e').unwrap();
            assert_eq!(ours('e'), format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap()));
        }
    }
}

#[test]
fn floats_follow_cs_rules() {
    for (flags, width, precision, letter, x, expected) in [
        ("", 0, None, 'g', 100_000.0, "100000"),
        ("", 0, None, 'g', 999_999.5, "1e+06"),
        ("", 0, None, 'g', 0.0001, "0.0001"),
        ("", 0, None, 'G', 0.000_012_5, "1.25E-05"),
        ("", 0, None, 'g', 0.0, "0"),
        ("#", 0, None, 'g', 1.5, "1.50000"),
        ("", 0, Some(0), 'g', 25.0, "2e+01"),
        ("#", 0, Some(0), 'f', 2.5, "2."),
        ("+0", 9, Some(2), 'f', 1.005, "+00001.00"),
        ("0", 6, None, 'F', f64::NEG_INFINITY, "  -INF"),
        ("-", 5, None, 'e', -f64::NAN, "nan  "),
        ("", 0, None, 'a', 0.1, "0x1.999999999999ap-4"),
        ("", 0, None, 'a', 0.0, "0x0p+0"),
        ("", 0, None, 'a', 5e-324, "0x1p-1074"),
        ("", 0, Some(0), 'a', 1.5, "0x2p+0"),
        ("", 0, Some(1), 'a', 1.031_25, "0x1.0p+0"),
        ("0", 24, Some(15), 'A', -10.0, "-0X01.400000000000000P+3"),
    ] {
        assert_eq!(text(flags, width, precision, letter, 8, f64::to_bits(x)), expected);
    }
    assert_eq!(text("", 0, Some(10), 'f', 4, 0.1f32.to_bits().into()), "0.1000000015");
    assert_eq!(text("", 0, None, 'a', 2, 0x8001), "-0x1p-24");
}

#[test]
fn integers_follow_cs_rules() {
    for (flags, width, precision, letter, size, bits, expected) in [
        ("", 0, None, 'd', 8, 1 << 63, "-9223372036854775808"),
        ("", 0, None, 'o', 8, u64::MAX, "1777777777777777777777"),
        ("", 0, None, 'i', 1, 0x180, "-128"),
        ("+", 0, Some(0), 'd', 4, 0, "+"),
        ("+", 0, None, 'u', 4, 7, "7"),
        ("0", 6, Some(3), 'd', 4, 7, "   007"),
        ("-0", 4, None, 'd', 4, 7, "7   "),
        ("#", 0, Some(0), 'o', 4, 0, "0"),
        ("#", 0, None, 'o', 4, 8, "010"),
        ("#", 0, None, 'x', 4, 0, "0"),
        ("#0", 6, None, 'X', 2, 0xab, "0X00AB"),
        ("", 0, None, 'p', 8, 0, "0x0"),
        ("", 3, None, 'c', 4, 0x141, "  A"),
    ] {
        assert_eq!(text(flags, width, precision, letter, size, bits), expected);
    }
}
