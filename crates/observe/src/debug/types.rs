//! The types of expressions: those of the module, and those that a cast or an operator makes.

use alloc::string::String;

use compiler::probes::symbols::{Id, Symbols, Type};

use super::number::Scalar;
use super::value::Encoding;

/// A deeper type is cut short. Debug information is not checked, and may even have cycles.
pub const MAX_DEPTH: usize = 32;

/// A type, with some levels of pointers to it.
#[derive(Clone, Copy)]
pub struct Ty {
    base: Base,
    pointers: u8,
}

#[derive(Clone, Copy)]
enum Base {
    Declared(Id),
    Bool,
    /// With the number of its components.
    Numbers(Scalar, u8),
}

/// What a type is, without its aliases.
#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Number(Scalar),
    Bool,
    Vector(Ty, u64),
    Array(Ty, u64),
    /// The size, and each member's name, offset and type.
    Struct(u64, &'a [(String, u64, Id)]),
    Pointer(Ty),
    /// As `void` is.
    Unknown,
}

impl From<Id> for Ty {
    fn from(id: Id) -> Self {
        Self { base: Base::Declared(id), pointers: 0 }
    }
}

impl From<Scalar> for Ty {
    fn from(scalar: Scalar) -> Self {
        Self { base: Base::Numbers(scalar, 1), pointers: 0 }
    }
}

impl Ty {
    pub const VOID: Self = Self { base: Base::Declared(0), pointers: 0 };

    /// The type that OpenCL C or the module calls by one word.
    pub fn named(name: &str, symbols: &Symbols) -> Option<Self> {
        let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
        let lanes = ["", "2", "3", "4", "8", "16"].into_iter().find(|&lanes| lanes == &name[stem.len()..]);
        let base = match (name, Scalar::named(stem, symbols.address_bytes), lanes) {
            ("void", ..) => return Some(Self::VOID),
            ("bool", ..) => Base::Bool,
            (_, Some(scalar), Some(lanes)) => Base::Numbers(scalar, lanes.parse().unwrap_or(1)),
            _ => Base::Declared(*symbols.type_names.get(name)?),
        };
        Some(Self { base, pointers: 0 })
    }

    pub fn pointer(self) -> Self {
        Self { pointers: self.pointers.saturating_add(1), ..self }
    }

    pub fn kind(self, symbols: &Symbols) -> Kind<'_> {
        let id = match self.base {
            _ if self.pointers > 0 => return Kind::Pointer(Self { pointers: self.pointers - 1, ..self }),
            Base::Bool => return Kind::Bool,
            Base::Numbers(scalar, 1) => return Kind::Number(scalar),
            Base::Numbers(scalar, lanes) => return Kind::Vector(scalar.into(), lanes.into()),
            Base::Declared(id) => id,
        };
        let meant = |ty: &&Type| if let Type::Alias(id) = ty { symbols.types.get(id) } else { None };
        match core::iter::successors(symbols.types.get(&id), meant).take(MAX_DEPTH).last() {
            Some(&Type::Int { bytes, signed }) => Kind::Number(Scalar::integer(bytes, signed)),
            Some(&Type::Float { bytes }) => Kind::Number(Scalar { encoding: Encoding::Float, bytes }),
            Some(Type::Bool) => Kind::Bool,
            Some(&Type::Vector(element, len)) => Kind::Vector(element.into(), len),
            Some(&Type::Array(element, len)) => Kind::Array(element.into(), len),
            Some(Type::Struct(size, members)) => Kind::Struct(*size, members),
            Some(&Type::Pointer(to)) => Kind::Pointer(to.into()),
            Some(Type::Alias(_)) | None => Kind::Unknown,
        }
    }

    /// One for a type that is not known, as for `void`.
    pub fn size(mut self, symbols: &Symbols) -> u64 {
        let mut count = 1u64;
        for _ in 0..MAX_DEPTH {
            let given =
                if let (Base::Declared(id), 0) = (self.base, self.pointers) { symbols.sizes.get(&id) } else { None };
            if let Some(&size) = given {
                return count.saturating_mul(size);
            }
            let size = match self.kind(symbols) {
                Kind::Vector(element, len) => Err((element, len.next_power_of_two())),
                Kind::Array(element, len) => Err((element, len)),
                Kind::Number(scalar) => Ok(scalar.bytes.into()),
                Kind::Pointer(_) => Ok(symbols.address_bytes.into()),
                Kind::Struct(size, _) => Ok(size),
                Kind::Bool | Kind::Unknown => Ok(1),
            };
            match size {
                Ok(size) => return count.saturating_mul(size),
                Err((element, len)) => (self, count) = (element, count.saturating_mul(len)),
            }
        }
        count
    }
}
