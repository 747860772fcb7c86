//! Values as the debugger gives them out.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::answers::Refusal;
use crate::text::printable;

/// The value of a variable or an expression. It displays as gdb would show it, and with `{:x}` as `print/x` would.
///
/// A value of more than 256 parts is cut short; [`Stop::memory`](super::Stop::memory) reads any part of memory.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing has set it.
    Unset,
    /// Its type is not known, or is one such as an image.
    Opaque,
    /// It cannot be read or worked out.
    Unreadable(Refusal),
    /// A truth value.
    Bool(bool),
    /// An integer.
    Int {
        /// The number.
        value: i128,
        /// The size of its type.
        bytes: u8,
    },
    /// A floating-point number.
    Float {
        /// The number.
        value: f64,
        /// The size of its type.
        bytes: u8,
        /// How it is stored.
        bits: Option<u64>,
    },
    /// A pointer.
    Pointer(Address),
    /// An array or a vector.
    List {
        /// Its elements.
        elements: Vec<Value>,
        /// Whether it has more.
        is_cut_short: bool,
    },
    /// A struct.
    Struct {
        /// Its members, with their names.
        members: Vec<(String, Value)>,
        /// Whether it has more.
        is_cut_short: bool,
    },
}

/// An address as a kernel sees it. It displays as `0x200000010 <input+16>`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Address {
    /// The number.
    pub flat: u64,
    /// The buffer or variable that it is in or near, and the offset there in bytes.
    pub within: Option<(String, i64)>,
}

/// How the bytes of a number are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// As an integer in two's complement.
    Signed,
    /// As an integer with no sign.
    Unsigned,
    /// As a `half`, a `float` or a `double`.
    Float,
}

impl Value {
    fn write(&self, f: &mut fmt::Formatter<'_>, in_hex: bool) -> fmt::Result {
        let mut list = |parts: &mut dyn Iterator<Item = (Option<&str>, &Self)>, is_cut_short: bool| {
            let mut comma = "";
            f.write_str("{")?;
            for (name, part) in parts {
                f.write_str(core::mem::replace(&mut comma, ", "))?;
                name.map_or(Ok(()), |name| write!(f, "{} = ", printable(name)))?;
                part.write(f, in_hex)?;
            }
            if is_cut_short { write!(f, "{comma}...}}") } else { f.write_str("}") }
        };
        match *self {
            Self::List { ref elements, is_cut_short } => list(&mut elements.iter().map(|it| (None, it)), is_cut_short),
            Self::Struct { ref members, is_cut_short } => {
                list(&mut members.iter().map(|(name, value)| (Some(&**name), value)), is_cut_short)
            }
            Self::Unset => f.write_str("<unset>"),
            Self::Opaque => f.write_str("<opaque>"),
            Self::Unreadable(ref refusal) => write!(f, "<{refusal}>"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int { value, bytes } if in_hex => {
                write!(f, "{:#x}", value as u64 & u64::MAX >> (64 - 8 * bytes.clamp(1, 8)))
            }
            Self::Int { value, .. } => write!(f, "{value}"),
            Self::Float { bits: Some(bits), .. } if in_hex => write!(f, "{bits:#x}"),
            // With the fewest digits that tell it from its neighbours.
            Self::Float { value, bytes: 8, .. } => write!(f, "{value:?}"),
            Self::Float { value, .. } => write!(f, "{:?}", value as f32),
            Self::Pointer(ref address) => write!(f, "{address}"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, false)
    }
}

impl fmt::LowerHex for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, true)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.flat)?;
        match &self.within {
            Some((name, 0)) => write!(f, " <{}>", printable(name)),
            Some((name, offset)) => write!(f, " <{}{offset:+}>", printable(name)),
            None => Ok(()),
        }
    }
}
