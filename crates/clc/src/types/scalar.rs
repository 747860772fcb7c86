//! The numbers that vectors are made of.

use crate::float::Format;

/// A scalar, and the lengths of vectors.
pub const WIDTHS: [u8; 6] = [1, 2, 3, 4, 8, 16];

/// In the order of OpenCL C's ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    /// A byte that is 0 or 1.
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
    /// SPIR-V's Boolean, which comparisons give and branches take. No source can name it.
    Truth,
}

use Scalar::*;

impl Scalar {
    pub const ALL: [Scalar; 13] =
        [Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double, Truth];

    /// Those that there are vectors of.
    pub fn numbers() -> impl Iterator<Item = Scalar> {
        Self::ALL[Char as usize..=Double as usize].iter().copied()
    }

    pub fn integer(bytes: u32, is_signed: bool) -> Scalar {
        Self::ALL[Char as usize + 2 * bytes.clamp(1, 8).ilog2() as usize + usize::from(!is_signed)]
    }

    pub fn name(self) -> &'static str {
        ["bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double", "bool"]
            [self as usize]
    }

    pub fn bytes(self) -> u32 {
        match self {
            Bool | Char | UChar | Truth => 1,
            Short | UShort | Half => 2,
            Int | UInt | Float => 4,
            Long | ULong | Double => 8,
        }
    }

    pub fn bits(self) -> u32 {
        8 * self.bytes()
    }

    pub fn is_integer(self) -> bool {
        self <= ULong
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Char | Short | Int | Long)
    }

    pub fn format(self) -> Option<Format> {
        match self {
            Half => Some(Format::Half),
            Float => Some(Format::Single),
            Double => Some(Format::Double),
            _ => None,
        }
    }

    pub fn is_float(self) -> bool {
        self.format().is_some()
    }

    /// The integer of the same size.
    pub fn with_sign(self, is_signed: bool) -> Scalar {
        Scalar::integer(self.bytes(), is_signed)
    }

    /// Cuts a value down to the bits that this type has.
    pub fn wrap(self, bits: u64) -> u64 {
        bits & u64::MAX >> (64 - self.bits())
    }

    /// The value of an integer's bits, read as signed whatever the type.
    pub fn signed_value(self, bits: u64) -> i64 {
        (bits << (64 - self.bits())) as i64 >> (64 - self.bits())
    }

    pub fn value(self, bits: u64) -> i128 {
        if self.is_signed() { self.signed_value(bits).into() } else { bits.into() }
    }
}
