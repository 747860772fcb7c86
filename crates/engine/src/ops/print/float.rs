//! The conversions `f`, `e`, `g` and `a`, correctly rounded at any precision.

use super::decimal::Decimal;
use super::{ALTERNATE, Sink, Spec};

/// The hexadecimal digits after the point of a `double`.
const HEX_DIGITS: u32 = 13;

pub fn write(spec: Spec, bits: u64, sink: Sink) {
    let (exponent_bits, fraction_bits) = match spec.size {
        2 => (5, 10),
        4 => (8, 23),
        _ => (11, 52),
    };
    let (fraction, all_ones) = (bits & ((1 << fraction_bits) - 1), (1 << exponent_bits) - 1);
    let biased = (bits >> fraction_bits) as i32 & all_ones;
    // Machines differ in the sign that they give a NaN, so it is not shown.
    let is_nan = biased == all_ones && fraction != 0;
    let sign = spec.sign(bits >> (exponent_bits + fraction_bits) & 1 != 0 && !is_nan);
    let mantissa = fraction | u64::from(biased != 0) << fraction_bits;
    let exponent = biased.max(1) - all_ones / 2 - fraction_bits;
    if biased == all_ones {
        spec.field([sign, b""], false, &|sink| sink(&spec.cased(if is_nan { *b"nan" } else { *b"inf" })), sink);
    } else if spec.letter.eq_ignore_ascii_case(&b'a') {
        spec.field([sign, &spec.cased(*b"0x")], true, &|sink| hexadecimal(spec, mantissa, exponent, sink), sink);
    } else {
        decimal(spec, sign, Decimal::new(mantissa, exponent), sink);
    }
}

fn decimal(spec: Spec, sign: &[u8], mut number: Decimal, sink: Sink) {
    let (style, precision) = (spec.letter.to_ascii_lowercase(), i32::from(spec.precision.unwrap_or(6)));
    let after_first = if style == b'g' { precision.max(1) - 1 } else { precision };
    number.round(if style == b'f' { -precision } else { number.highest() - after_first });
    let highest = number.highest();
    let mut lowest = if style == b'f' { -precision } else { highest - after_first };
    let has_exponent = style == b'e' || style == b'g' && !(-4..=after_first).contains(&highest);
    // The place of the digit before the point.
    let unit = if has_exponent { highest } else { 0 };
    while style == b'g' && !spec.has(ALTERNATE) && lowest < unit && number.digit(lowest) == 0 {
        lowest += 1;
    }
    let body = |sink: Sink| {
        for place in (lowest..=highest.max(unit)).rev() {
            spec.digit(number.digit(place).into(), sink);
            if place == unit && (lowest < unit || spec.has(ALTERNATE)) {
                sink(b".");
            }
        }
        if has_exponent {
            write_exponent(spec, b'e', highest, 2, sink);
        }
    };
    spec.field([sign, b""], true, &body, sink);
}

/// Every number but zero is normalised, subnormals too.
fn hexadecimal(spec: Spec, mantissa: u64, exponent: i32, sink: Sink) {
    let top = mantissa.checked_ilog2();
    let mut digits = mantissa << (4 * HEX_DIGITS - top.unwrap_or(0));
    let count = spec.precision.map_or(HEX_DIGITS.saturating_sub(digits.trailing_zeros() / 4), u32::from);
    if let dropped @ 1.. = 4 * HEX_DIGITS.saturating_sub(count) {
        digits += (1 << (dropped - 1)) - 1 + (digits >> dropped & 1);
    }
    for index in 0..=count {
        spec.digit(HEX_DIGITS.checked_sub(index).map_or(0, |place| digits >> (4 * place)), sink);
        if index == 0 && (count > 0 || spec.has(ALTERNATE)) {
            sink(b".");
        }
    }
    write_exponent(spec, b'p', top.map_or(0, |top| exponent + top as i32), 1, sink);
}

fn write_exponent(spec: Spec, letter: u8, exponent: i32, least: usize, sink: Sink) {
    sink(&spec.cased([letter, if exponent < 0 { b'-' } else { b'+' }]));
    spec.digits(exponent.unsigned_abs().into(), 10, least, sink);
}
