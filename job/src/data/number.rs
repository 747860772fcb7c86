//! The scalar types of a job, and their values as text and as bits.
//!
//! A number travels as the `u64` that holds its bits, zero-extended, so nothing is lost between a file and a buffer.

use std::fmt;

use half::f16;
use spirloom::Scalar;

use crate::error::{Error, Result};

/// A scalar type. Unlike SPIR-V's, it has a sign, which reading and printing need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberType {
    scalar: Scalar,
    unsigned: bool,
}

/// Each type with its OpenCL C name and its Rust name.
const NAMES: [(&str, &str, NumberType); 11] = [
    ("char", "i8", NumberType::signed(Scalar::Int8)),
    ("uchar", "u8", NumberType::UCHAR),
    ("short", "i16", NumberType::signed(Scalar::Int16)),
    ("ushort", "u16", NumberType::USHORT),
    ("int", "i32", NumberType::signed(Scalar::Int32)),
    ("uint", "u32", NumberType::unsigned(Scalar::Int32)),
    ("long", "i64", NumberType::signed(Scalar::Int64)),
    ("ulong", "u64", NumberType::ULONG),
    ("half", "f16", NumberType::signed(Scalar::Float16)),
    ("float", "f32", NumberType::signed(Scalar::Float32)),
    ("double", "f64", NumberType::DOUBLE),
];

/// Above this a `double` no longer holds every integer.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

impl NumberType {
    pub(crate) const UCHAR: Self = Self::unsigned(Scalar::Int8);
    pub(crate) const USHORT: Self = Self::unsigned(Scalar::Int16);
    pub(crate) const ULONG: Self = Self::unsigned(Scalar::Int64);
    pub(crate) const DOUBLE: Self = Self::signed(Scalar::Float64);

    pub(crate) const fn signed(scalar: Scalar) -> Self {
        Self { scalar, unsigned: false }
    }

    const fn unsigned(scalar: Scalar) -> Self {
        Self { scalar, unsigned: true }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|row| row.2)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|row| row.0 == name || row.1 == name).map(|row| row.2)
    }

    /// The name in OpenCL C.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|row| row.2 == self).map_or("?", |row| row.0)
    }

    /// The type as SPIR-V sees it.
    pub fn scalar(self) -> Scalar {
        self.scalar
    }

    /// The size in bytes.
    pub fn size(self) -> usize {
        self.scalar.size()
    }

    /// Whether it is `half`, `float` or `double`.
    pub fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::Float16 | Scalar::Float32 | Scalar::Float64)
    }

    pub(crate) fn is_unsigned(self) -> bool {
        self.unsigned
    }

    fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.size())
    }

    /// The lowest and highest value of an integer type.
    pub(crate) fn limits(self) -> (i128, i128) {
        let mask = i128::from(self.mask());
        if self.unsigned { (0, mask) } else { (-(mask / 2) - 1, mask / 2) }
    }

    /// Reads `text` as a value of this type.
    pub(crate) fn parse(self, text: &str) -> Result<Number> {
        let not_a_number = || Error::new(format!("`{text}` is not a number"));
        if self.is_float() {
            // Parsing straight to `float` avoids rounding twice.
            let value = match self.scalar {
                Scalar::Float32 => text.parse::<f32>().map(f64::from),
                _ => text.parse::<f64>(),
            };
            let value = value.ok().or_else(|| Some(parse_integer(text)?.0 as f64)).ok_or_else(not_a_number)?;
            let number = self.rounded(value);
            let overflowed = number.to_f64().is_infinite() && text.contains(|c: char| c.is_ascii_digit());
            return if overflowed { Err(self.too_large(text)) } else { Ok(number) };
        }
        match parse_integer(text) {
            Some((value, radix)) if radix != 10 && (0..=i128::from(self.mask())).contains(&value) => {
                Ok(self.with_bits(value as u64))
            }
            Some((value, _)) => self.integer(value),
            None => match text.parse::<f64>().map_err(|_| not_a_number())? {
                value if value.fract() != 0.0 => {
                    Err(Error::new(format!("{text} is not a whole number, as `{self}` needs")))
                }
                value if value.abs() >= EXACT_INTEGERS => {
                    Err(Error::new(format!("{text} is too large to be exact with a point or an exponent")))
                }
                value => self.integer(value as i128),
            },
        }
    }

    /// Reads `text` for a place whose sign the module does not record, so either reading of the bits is allowed.
    pub(crate) fn parse_signless(scalar: Scalar, text: &str) -> Result<Number> {
        let signed = Self::signed(scalar);
        if signed.is_float() || text.starts_with('-') { signed } else { Self::unsigned(scalar) }.parse(text)
    }

    pub(crate) fn integer(self, value: i128) -> Result<Number> {
        let (min, max) = self.limits();
        if (min..=max).contains(&value) {
            Ok(self.with_bits(value as u64))
        } else {
            Err(Error::new(format!("{value} does not fit in `{self}`, which holds {min} to {max}")))
        }
    }

    /// The nearest value of a floating-point type.
    pub(crate) fn rounded(self, value: f64) -> Number {
        self.with_bits(match self.scalar {
            Scalar::Float16 => {
                // `half` drops the low 32 bits before it rounds, so fold them into one that it keeps.
                let sticky = u64::from(value.to_bits() as u32 != 0) << 32;
                f16::from_f64_const(f64::from_bits(value.to_bits() | sticky)).to_bits().into()
            }
            Scalar::Float32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        })
    }

    pub(crate) fn too_large(self, value: impl fmt::Display) -> Error {
        Error::new(format!("{value} is too large for `{self}`"))
    }

    pub(crate) fn with_bits(self, bits: u64) -> Number {
        Number { ty: self, bits: bits & self.mask() }
    }

    /// The number at the start of `bytes`, which are little-endian.
    pub(crate) fn load(self, bytes: &[u8]) -> Number {
        let mut word = [0; 8];
        word[..self.size()].copy_from_slice(&bytes[..self.size()]);
        self.with_bits(u64::from_le_bytes(word))
    }
}

impl fmt::Display for NumberType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The value and radix of an integer, `true` or `false`.
pub(crate) fn parse_integer(text: &str) -> Option<(i128, u32)> {
    let (digits, radix) = match text.split_at_checked(2) {
        _ if text.eq_ignore_ascii_case("true") => ("1", 10),
        _ if text.eq_ignore_ascii_case("false") => ("0", 10),
        Some(("0x" | "0X", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        Some(("0b", digits)) => (digits, 2),
        _ => (text, 10),
    };
    Some((i128::from_str_radix(digits, radix).ok()?, radix))
}

/// One value of a [`NumberType`]. It displays as the shortest text that reads back the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    ty: NumberType,
    bits: u64,
}

impl Number {
    /// Its type.
    pub fn ty(self) -> NumberType {
        self.ty
    }

    /// Its bits, zero-extended.
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// Its value, rounded if it is a large 64-bit integer.
    pub fn to_f64(self) -> f64 {
        match self.ty.scalar {
            Scalar::Float16 => f16::from_bits(self.bits as u16).to_f64_const(),
            Scalar::Float32 => f32::from_bits(self.bits as u32).into(),
            Scalar::Float64 => f64::from_bits(self.bits),
            _ => self.rank() as f64,
        }
    }

    /// Its place among the values of its type, with zero at 0: an integer's value, or a float's distance in ulps.
    pub(crate) fn rank(self) -> i128 {
        let (bits, sign) = (i128::from(self.bits), 1 << (8 * self.ty.size() - 1));
        match bits & sign {
            0 => bits,
            _ if self.ty.unsigned => bits,
            _ if self.ty.is_float() => sign - bits,
            _ => bits - 2 * sign,
        }
    }

    /// Writes it, little-endian, at the start of `bytes`.
    pub(crate) fn store(self, bytes: &mut [u8]) {
        let size = self.ty.size();
        bytes[..size].copy_from_slice(&self.bits.to_le_bytes()[..size]);
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ty.scalar {
            _ if !self.ty.is_float() => write!(f, "{}", self.rank()),
            _ if self.to_f64().is_nan() => f.write_str("nan"),
            Scalar::Float64 => write!(f, "{:?}", self.to_f64()),
            _ => write!(f, "{:?}", self.to_f64() as f32),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(ty: &str, text: &str) -> Option<u64> {
        NumberType::named(ty).unwrap().parse(text).ok().map(Number::bits)
    }

    #[test]
    fn integers_are_range_checked() {
        assert_eq!(bits("char", "-128"), Some(0x80));
        assert_eq!(bits("char", "128"), None);
        assert_eq!(bits("char", "0x80"), Some(0x80));
        assert_eq!(bits("char", "0x100"), None);
        assert_eq!(bits("uint", "-1"), None);
        assert_eq!(bits("ulong", "18446744073709551615"), Some(u64::MAX));
        assert_eq!(bits("ulong", "18446744073709551616"), None);
    }

    #[test]
    fn an_integer_may_have_a_point_only_if_it_is_exact() {
        assert_eq!(bits("int", "3.000e+00"), Some(3));
        for text in ["2.5", "nan", "inf", "9007199254740993.0"] {
            assert_eq!(bits("long", text), None, "{text}");
        }
    }

    #[test]
    fn decimals_round_once() {
        // Each is just above the midpoint between 1 and the next value of its type.
        assert_eq!(bits("float", "1.00000005960464477539062500001"), Some(0x3f80_0001));
        assert_eq!(bits("half", "1.00048828126"), Some(0x3c01));
        assert_eq!(bits("half", "1.00048828125"), Some(0x3c00));
    }

    #[test]
    fn only_a_named_infinity_is_infinite() {
        assert_eq!(bits("float", "-inf"), Some(0xff80_0000));
        assert_eq!(bits("float", "1e39"), None);
        assert_eq!(bits("half", "65520"), None);
        assert_eq!(bits("double", "1e309"), None);
    }

    #[test]
    fn every_half_reads_back_from_its_text() {
        let half = NumberType::named("half").unwrap();
        for number in (0..=0xffff).map(|bits| half.with_bits(bits)).filter(|n| !n.to_f64().is_nan()) {
            assert_eq!(half.parse(&number.to_string()).unwrap(), number);
        }
    }
}
