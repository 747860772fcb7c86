//! The type of a buffer's elements: a list of numbers at offsets, laid out as OpenCL C does.

use std::fmt;

use spirloom::{Param, ParamKind};

use super::NumberType;
use crate::error::{Error, Result};

/// The most numbers that one element may hold.
const MAX_FIELDS: usize = 1 << 20;
/// Room for those and for any padding that vectors bring.
const MAX_BYTES: usize = 1 << 27;

/// A scalar, a vector or a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ElementType {
    name: String,
    size: usize,
    align: usize,
    fields: Vec<(usize, NumberType)>,
    is_struct: bool,
}

impl ElementType {
    /// The scalar or vector type of that name, such as `uchar`, `float4`, `f32x4` or `bytes`.
    pub fn named(name: &str) -> Result<Self> {
        if name == "bytes" {
            return Ok(Self { name: name.to_owned(), ..Self::vector(NumberType::UCHAR, 1) });
        }
        let spelling = name.replace("unsigned ", "u");
        let vector = [2, 3, 4, 8, 16].into_iter().find_map(|count| {
            let base = spelling.strip_suffix(&count.to_string())?;
            Some((NumberType::named(base.strip_suffix('x').unwrap_or(base))?, count))
        });
        let (number, count) = NumberType::named(&spelling).map(|number| (number, 1)).or(vector).ok_or_else(|| {
            Error::unknown("type", name, NumberType::all().map(NumberType::name).chain(["float4", "bytes"]))
        })?;
        Ok(Self::vector(number, count))
    }

    /// What `param` holds or points to, if that is a scalar or a vector. An integer is taken to be signed unless the
    /// module records its type in the source.
    #[doc(hidden)]
    pub fn of_param(param: &Param) -> Option<Self> {
        let (ParamKind::Value(ty) | ParamKind::Global(ty) | ParamKind::Constant(ty) | ParamKind::Local(ty)) =
            param.kind()
        else {
            return None;
        };
        Self::in_source(param).or_else(|| Some(Self::vector(NumberType::signed(ty.scalar()?), ty.components())))
    }

    /// The scalar or vector type that the source gave to `param` or to what it points to.
    pub(crate) fn in_source(param: &Param) -> Option<Self> {
        let name = param.type_name()?.trim_end_matches('*').trim();
        // A Rust name or `bytes` would be the source's own typedef, which may mean anything.
        Self::named(name).ok().filter(|element| element.name == name.replace("unsigned ", "u") && !element.is_bytes())
    }

    fn vector(number: NumberType, count: usize) -> Self {
        let size = number.size() * count.next_power_of_two();
        let name = if count == 1 { number.to_string() } else { format!("{number}{count}") };
        let fields = (0..count).map(|index| (index * number.size(), number)).collect();
        Self { name, size, align: size, fields, is_struct: false }
    }

    /// A byte of a struct that holds no number.
    pub(crate) fn padding() -> Self {
        Self { fields: Vec::new(), is_struct: true, ..Self::vector(NumberType::UCHAR, 1) }
    }

    /// A struct of `members`, each with the length of its array.
    pub(crate) fn structure(members: &[(Self, usize)], packed: bool) -> Result<Self> {
        let (mut size, mut align, mut fields) = (0usize, 1, Vec::new());
        for (member, count) in members {
            if member.fields.len().saturating_mul(*count) > MAX_FIELDS - fields.len() {
                return Err(Error::new(format!("a struct may hold at most {MAX_FIELDS} numbers")));
            }
            if member.size.saturating_mul(*count) > MAX_BYTES - size.min(MAX_BYTES) {
                return Err(Error::new(format!("a struct may take at most {MAX_BYTES} bytes")));
            }
            if !packed {
                size = size.next_multiple_of(member.align);
                align = align.max(member.align);
            }
            for _ in 0..*count {
                fields.extend(member.fields.iter().map(|&(offset, number)| (size + offset, number)));
                size += member.size;
            }
        }
        if fields.is_empty() {
            return Err(Error::new("a struct needs at least one field"));
        }
        Ok(Self { name: "struct".to_owned(), size: size.next_multiple_of(align), align, fields, is_struct: true })
    }

    /// The size in bytes, padding included.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The byte offset and type of each number in an element.
    pub fn fields(&self) -> &[(usize, NumberType)] {
        &self.fields
    }

    /// The type of a scalar or of a vector's components; `None` for a struct.
    pub fn component(&self) -> Option<NumberType> {
        (!self.is_struct).then(|| self.fields[0].1)
    }

    pub(crate) fn is_bytes(&self) -> bool {
        self.name == "bytes"
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
