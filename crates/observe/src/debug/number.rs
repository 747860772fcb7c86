//! Numbers in expressions, with the conversions and the arithmetic of OpenCL C.
//!
//! Where that leaves the result open, integers wrap and a conversion to one saturates.

use alloc::format;
use core::cmp::Ordering;

use half::f16;

use super::answers::Result;
use super::value::{Encoding, Value};

/// The type of a number, which has 1 to 8 bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scalar {
    pub encoding: Encoding,
    pub bytes: u8,
}

#[derive(Clone, Copy)]
pub struct Number {
    pub ty: Scalar,
    /// As it is stored, with zeros above.
    pub bits: u64,
}

impl Scalar {
    pub const INT: Self = Self::integer(4, true);

    pub const fn integer(bytes: u8, is_signed: bool) -> Self {
        Self { encoding: if is_signed { Encoding::Signed } else { Encoding::Unsigned }, bytes }
    }

    pub const fn float(bytes: u8) -> Self {
        Self { encoding: Encoding::Float, bytes }
    }

    pub fn named(name: &str, address_bytes: u8) -> Option<Self> {
        let bytes = |names: [&str; 4], name: &str| names.iter().position(|&it| it == name).map(|power| 1 << power);
        let (stem, is_signed) = name.strip_prefix('u').map_or((name, true), |stem| (stem, false));
        match name {
            "size_t" | "uintptr_t" => Some(Self::integer(address_bytes, false)),
            "ptrdiff_t" | "intptr_t" => Some(Self::integer(address_bytes, true)),
            "half" | "float" | "double" => bytes(["", "half", "float", "double"], name).map(Self::float),
            _ => bytes(["char", "short", "int", "long"], stem).map(|bytes| Self::integer(bytes, is_signed)),
        }
    }

    pub fn is_float(self) -> bool {
        self.encoding == Encoding::Float
    }

    /// The bits of a `u64` that it does not have.
    fn spare_bits(self) -> u32 {
        64 - 8 * u32::from(self.bytes.clamp(1, 8))
    }

    fn promoted(self) -> Self {
        if self.is_float() || self.bytes >= 4 { self } else { Self::INT }
    }

    /// By the usual arithmetic conversions.
    pub fn common(self, other: Self) -> Self {
        let rank = |ty: &Self| (ty.is_float(), ty.bytes, ty.encoding == Encoding::Unsigned);
        core::cmp::max_by_key(self.promoted(), other.promoted(), rank)
    }

    /// An integer as this type has it: wrapped, or rounded.
    pub fn of_integer(self, value: i128) -> Number {
        match (self.encoding, self.bytes) {
            (Encoding::Float, 4) => self.of_float((value as f32).into()),
            (Encoding::Float, _) => self.of_float(value as f64),
            _ => Number { ty: self, bits: value as u64 & u64::MAX >> self.spare_bits() },
        }
    }

    /// A real number as this type has it: rounded, or cut towards zero.
    pub fn of_float(self, value: f64) -> Number {
        let most = i128::from(u64::MAX >> self.spare_bits());
        let bits = match (self.encoding, self.bytes) {
            (Encoding::Float, 2) => f16::from_f64(value).to_bits().into(),
            (Encoding::Float, 4) => (value as f32).to_bits().into(),
            (Encoding::Float, _) => value.to_bits(),
            (Encoding::Signed, _) => return self.of_integer((value as i128).clamp(!(most / 2), most / 2)),
            (Encoding::Unsigned, _) => return self.of_integer((value as i128).clamp(0, most)),
        };
        Number { ty: self, bits }
    }
}

impl From<bool> for Number {
    fn from(truth: bool) -> Self {
        Scalar::INT.of_integer(truth.into())
    }
}

impl Number {
    /// A literal of C, such as `12`, `0xffu`, `017` or `2.5e-3f`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let digits = text.trim_end_matches(['u', 'l']);
        let (suffix, prefixed) = (&text[digits.len()..], |(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
        let octal = digits.starts_with('0').then_some((digits, 8));
        let (body, radix) = [("0x", 16), ("0b", 2)].into_iter().find_map(prefixed).or(octal).unwrap_or((digits, 10));
        if let Ok(value) = u64::from_str_radix(body, radix) {
            let (is_unsigned, is_long) = (suffix.contains('u'), suffix.contains('l'));
            let is_allowed = |&(bytes, is_signed): &(u8, bool)| match is_signed {
                _ if is_long && bytes == 4 => false,
                true => !is_unsigned,
                false => is_unsigned || radix != 10 || bytes == 8,
            };
            let types = [(4, true), (4, false), (8, true), (8, false)].into_iter().filter(is_allowed);
            let mut numbers =
                types.map(|(bytes, is_signed)| Scalar::integer(bytes, is_signed).of_integer(value.into()));
            return numbers.find(|number| number.integer() == Some(value.into())).filter(|_| suffix.len() <= 3);
        }
        match (text.strip_suffix('f'), text.strip_suffix('h')) {
            (Some(digits), _) => Some(Scalar::float(4).of_float(digits.parse::<f32>().ok()?.into())),
            (_, Some(digits)) => Some(Scalar::float(2).of_float(digits.parse().ok()?)),
            _ => Some(Scalar::float(8).of_float(text.parse().ok().filter(|_| text.contains(['.', 'e']))?)),
        }
    }

    pub fn integer(self) -> Option<i128> {
        let spare = self.ty.spare_bits();
        match self.ty.encoding {
            Encoding::Signed => Some(((self.bits << spare) as i64 >> spare).into()),
            Encoding::Unsigned => Some(self.bits.into()),
            Encoding::Float => None,
        }
    }

    fn real(self) -> f64 {
        match (self.integer(), self.ty.bytes) {
            (Some(value), _) => value as f64,
            (None, 2) => f16::from_bits(self.bits as u16).into(),
            (None, 4) => f32::from_bits(self.bits as u32).into(),
            (None, _) => f64::from_bits(self.bits),
        }
    }

    pub fn is_true(self) -> bool {
        self.real() != 0.0
    }

    pub fn value(self) -> Value {
        let bytes = self.ty.bytes;
        let float = || Value::Float { value: self.real(), bytes, bits: Some(self.bits) };
        self.integer().map_or_else(float, |value| Value::Int { value, bytes })
    }

    pub fn convert(self, ty: Scalar) -> Self {
        match self.integer() {
            _ if ty == self.ty => self,
            Some(value) => ty.of_integer(value),
            None => ty.of_float(self.real()),
        }
    }

    /// For `+`, `-` and `~`.
    pub fn unary(self, operator: &str) -> Result<Self> {
        let ty = self.ty.promoted();
        Ok(match (operator, self.integer()) {
            ("+", _) => self.convert(ty),
            ("-", Some(value)) => ty.of_integer(-value),
            ("-", None) => ty.of_float(-self.real()),
            (_, Some(value)) => ty.of_integer(!value),
            (_, None) => return Err(format!("`{operator}` is for integers").into()),
        })
    }

    /// For any operator that takes two numbers and evaluates both.
    pub fn binary(self, operator: &str, other: Self) -> Result<Self> {
        if let ("<<" | ">>", Some(value), Some(count)) = (operator, self.integer(), other.integer()) {
            let ty = self.ty.promoted();
            let count = count.rem_euclid(8 * i128::from(ty.bytes));
            return Ok(ty.of_integer(if operator == "<<" { value << count } else { value >> count }));
        }
        let ty = self.ty.common(other.ty);
        let (left, right) = (self.convert(ty), other.convert(ty));
        let (integers, x, y) = (left.integer().zip(right.integer()), left.real(), right.real());
        let order = integers.map_or(x.partial_cmp(&y), |(x, y)| Some(x.cmp(&y)));
        let truth = |test: fn(Ordering) -> bool| order.map_or(operator == "!=", test).into();
        Ok(match (operator, integers) {
            ("==", _) => truth(Ordering::is_eq),
            ("!=", _) => truth(Ordering::is_ne),
            ("<", _) => truth(Ordering::is_lt),
            ("<=", _) => truth(Ordering::is_le),
            (">", _) => truth(Ordering::is_gt),
            (">=", _) => truth(Ordering::is_ge),
            ("+", Some((x, y))) => ty.of_integer(x + y),
            ("-", Some((x, y))) => ty.of_integer(x - y),
            ("*", Some((x, y))) => ty.of_integer(x.wrapping_mul(y)),
            ("/", Some((x, y))) => ty.of_integer(x.checked_div(y).ok_or("division by zero")?),
            ("%", Some((x, y))) => ty.of_integer(x.checked_rem(y).ok_or("division by zero")?),
            ("&", Some((x, y))) => ty.of_integer(x & y),
            ("|", Some((x, y))) => ty.of_integer(x | y),
            ("^", Some((x, y))) => ty.of_integer(x ^ y),
            // A `double` has enough digits that rounding twice gives the narrower type's own result.
            ("+", None) => ty.of_float(x + y),
            ("-", None) => ty.of_float(x - y),
            ("*", None) => ty.of_float(x * y),
            ("/", None) => ty.of_float(x / y),
            _ => return Err(format!("`{operator}` is for integers").into()),
        })
    }
}
