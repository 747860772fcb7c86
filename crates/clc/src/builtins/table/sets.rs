//! The sets of types that rows range over, and short ways to write a row.

use spirv::{Op, OpenclStd100Op as Std};

use crate::builtins::row::{How, Row};
use crate::types::Scalar::{self, *};

pub const NUMBERS: &[Scalar] = &[Char, UChar, Short, UShort, Int, UInt, Long, ULong, Float, Double, Half];
pub const WHOLE: &[Scalar] = &[Char, UChar, Short, UShort, Int, UInt, Long, ULong];
pub const FLOATS: &[Scalar] = &[Float, Double, Half];
/// Those that groups combine.
pub const WIDE: &[Scalar] = &[Int, UInt, Long, ULong, Float, Double, Half];
pub const WIDE_WHOLE: &[Scalar] = &[Int, UInt, Long, ULong];

pub const ONE: &[u8] = &[1];
pub const ANY: &[u8] = &crate::types::WIDTHS;
pub const SEVERAL: &[u8] = &[2, 3, 4, 8, 16];

type Functions = &'static [(&'static str, How)];

pub const fn row(
    scalars: &'static [Scalar],
    widths: &'static [u8],
    signatures: &'static [&'static str],
    functions: Functions,
) -> Row {
    Row { scalars, widths, signatures, functions }
}

/// A row whose signatures name all their types.
pub const fn fixed(signatures: &'static [&'static str], functions: Functions) -> Row {
    row(&[Int], ONE, signatures, functions)
}

pub const fn std(function: Std) -> How {
    How::Std([function; 3])
}

pub const fn by_sign(signed: Std, unsigned: Std) -> How {
    How::Std([signed, signed, unsigned])
}

pub const fn op(op: Op) -> How {
    How::Op([op; 3])
}

/// Functions that have their own names in OpenCL.std.
macro_rules! same {
    ($($name:ident)*) => { &[$((stringify!($name), std(Std::$name))),*] };
}

pub(super) use same;
