//! The values of numbers, characters and strings. An error is the message that says what is wrong.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::float::Format;

pub struct Integer {
    pub value: u64,
    pub is_decimal: bool,
    pub is_unsigned: bool,
    pub is_long: bool,
}

fn split_radix(text: &str) -> (u32, &str) {
    match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (if text.starts_with('0') { 8 } else { 10 }, text),
    }
}

pub fn is_float(text: &str) -> bool {
    text.contains(if split_radix(text).0 == 16 { ['.', 'p', 'P'] } else { ['.', 'e', 'E'] })
}

pub fn integer(text: &str) -> Result<Integer, String> {
    let (radix, rest) = split_radix(text);
    let (digits, suffix) = rest.split_at(rest.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(rest.len()));
    let length = suffix.strip_prefix(['u', 'U']).or(suffix.strip_suffix(['u', 'U']));
    match length.unwrap_or(suffix) {
        "" | "l" | "L" | "ll" | "LL" if !digits.is_empty() => {}
        "f" | "F" if radix != 2 => return Err(format!("`{text}` needs a decimal point: write `{digits}.0f`")),
        _ => return Err(format!("`{text}` is not a number")),
    }
    if !digits.chars().all(|c| c.is_digit(radix)) {
        return Err(format!("`{text}` is in base {radix} because of how it starts, and has a digit that is not"));
    }
    let value = u64::from_str_radix(digits, radix).map_err(|_| format!("`{text}` does not fit in 64 bits"))?;
    Ok(Integer { value, is_decimal: radix == 10, is_unsigned: length.is_some(), is_long: suffix.contains(['l', 'L']) })
}

/// The format and bits of a floating-point number. Without a suffix it has the format `plain`.
pub fn float(text: &str, plain: Format) -> Result<(Format, u64), String> {
    let (number, format) = match text.split_at_checked(text.len().saturating_sub(1)) {
        Some((number, "f" | "F")) => (number, Format::Single),
        Some((number, "h" | "H")) => (number, Format::Half),
        Some((number, "l" | "L")) => (number, plain),
        _ => (text, plain),
    };
    let bits = match (split_radix(number), format) {
        ((16, digits), _) => hexadecimal(digits, format),
        (_, Format::Single) => number.parse::<f32>().ok().map(|value| value.to_bits().into()),
        _ => number.parse::<f64>().ok().map(|value| format.encode(value)),
    };
    Ok((format, bits.ok_or_else(|| format!("`{text}` is not a number"))?))
}

fn hexadecimal(text: &str, format: Format) -> Option<u64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (mut mantissa, mut exponent) = (0u64, i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64);
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // The lowest bit is far below any format's, and stands for all that is lost.
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    (whole.len() + fraction.len() > 0).then(|| format.round(mantissa, exponent))
}

/// What a string or a character is made of, by its prefix.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// None, or `u8`.
    Utf8,
    /// `u`.
    Utf16,
    /// `U`.
    Utf32,
    /// `L`, which is the same with a sign.
    Wide,
}

impl Encoding {
    pub fn bytes(self) -> u32 {
        [1, 2, 4, 4][self as usize]
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Encoding::Utf8 | Encoding::Wide)
    }

    fn push(self, c: char, units: &mut Vec<u32>) {
        match self {
            Encoding::Utf8 => units.extend(c.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
            Encoding::Utf16 => units.extend(c.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit))),
            Encoding::Utf32 | Encoding::Wide => units.push(c.into()),
        }
    }
}

/// The encoding of a string or a character, and what is between its quotes.
pub fn unquote(token: &[u8]) -> (Encoding, &[u8]) {
    match token {
        [b'u', b'8', _, inside @ .., _] => (Encoding::Utf8, inside),
        [b'u', _, inside @ .., _] => (Encoding::Utf16, inside),
        [b'U', _, inside @ .., _] => (Encoding::Utf32, inside),
        [b'L', _, inside @ .., _] => (Encoding::Wide, inside),
        _ => (Encoding::Utf8, &token[1..token.len() - 1]),
    }
}

/// The elements that the text between quotes stands for.
pub fn units(mut rest: &[u8], encoding: Encoding) -> Result<Vec<u32>, String> {
    let mut units = Vec::new();
    let escaped = |value: Option<u32>| {
        let fits = |&value: &u32| u64::from(value) >> (8 * encoding.bytes()) == 0;
        value.filter(fits).ok_or("this escape does not give one character")
    };
    loop {
        let plain = rest.split_off(..rest.iter().take_while(|&&byte| byte != b'\\').count()).unwrap_or_default();
        match encoding {
            Encoding::Utf8 => units.extend(plain.iter().map(|&byte| u32::from(byte))),
            _ => String::from_utf8_lossy(plain).chars().for_each(|c| encoding.push(c, &mut units)),
        }
        let [_, letter, ref after @ ..] = *rest else { return Ok(units) };
        rest = if matches!(letter, b'0'..=b'7') { &rest[1..] } else { after };
        match letter {
            b'0'..=b'7' => units.push(escaped(digits(&mut rest, 8, 3))?),
            b'x' => units.push(escaped(digits(&mut rest, 16, usize::MAX))?),
            b'u' | b'U' => {
                let c = digits(&mut rest, 16, if letter == b'u' { 4 } else { 8 }).and_then(char::from_u32);
                encoding.push(c.ok_or("this `\\u` names no character")?, &mut units);
            }
            _ => {
                let control = b"abefnrtv".iter().position(|&known| known == letter);
                units.push(control.map_or(letter, |index| b"\x07\x08\x1b\x0c\n\r\t\x0b"[index]).into());
            }
        }
    }
}

/// A string as text for people.
pub fn text(token: &[u8]) -> Result<String, String> {
    let bytes: Vec<u8> = units(unquote(token).1, Encoding::Utf8)?.into_iter().map(|unit| unit as u8).collect();
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn digits(rest: &mut &[u8], radix: u32, most: usize) -> Option<u32> {
    let count = rest.iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
    u32::from_str_radix(core::str::from_utf8(rest.split_off(..count)?).ok()?, radix).ok()
}

/// The encoding and the value of a character constant.
pub fn character(token: &[u8]) -> Result<(Encoding, i64), String> {
    let (encoding, inside) = unquote(token);
    let value = match (encoding, &units(inside, encoding)?[..]) {
        (_, []) => return Err("there is no character between these quotes".into()),
        (Encoding::Utf8, &[byte]) => (byte as i8).into(),
        (Encoding::Utf8, several) => several.iter().fold(0, |value, &byte| value << 8 | byte as i32).into(),
        (Encoding::Wide, &[unit]) => (unit as i32).into(),
        (_, &[unit]) => unit.into(),
        _ => return Err("this is more than one character of its type".into()),
    };
    Ok((encoding, value))
}
