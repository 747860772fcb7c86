//! A kernel's parameters and their types.

use core::fmt;

use crate::storage::{Table, Text};

/// A scalar type. SPIR-V does not record whether an integer is signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Scalar {
    /// `char` or `uchar`.
    Int8,
    /// `short` or `ushort`.
    Int16,
    /// `int` or `uint`.
    Int32,
    /// `long` or `ulong`.
    Int64,
    /// `half`.
    Float16,
    /// `float`.
    Float32,
    /// `double`.
    Float64,
}

impl Scalar {
    /// The size in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::Int8 => 1,
            Self::Int16 | Self::Float16 => 2,
            Self::Int32 | Self::Float32 => 4,
            Self::Int64 | Self::Float64 => 8,
        }
    }
}

/// The name in OpenCL C, the signed one for an integer.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Int8 => "char",
            Self::Int16 => "short",
            Self::Int32 => "int",
            Self::Int64 => "long",
            Self::Float16 => "half",
            Self::Float32 => "float",
            Self::Float64 => "double",
        })
    }
}

/// The type of a by-value argument or of a buffer's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ValueType {
    #[doc(hidden)]
    pub scalar: Option<Scalar>,
    #[doc(hidden)]
    pub components: u32,
    #[doc(hidden)]
    pub size: u32,
}

impl ValueType {
    #[doc(hidden)]
    pub const fn new(scalar: Option<Scalar>, components: u32, size: u32) -> Self {
        Self { scalar, components, size }
    }

    /// The type of the components, or `None` for a struct or a type that the module does not reveal.
    pub const fn scalar(self) -> Option<Scalar> {
        self.scalar
    }

    /// The length of a vector, and otherwise 1.
    pub const fn components(self) -> usize {
        self.components as usize
    }

    /// The size in bytes, or 0 if it is not known. A vector of three takes the room of four.
    pub const fn size(self) -> usize {
        self.size as usize
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.scalar, self.components) {
            (Some(scalar), 1) => write!(f, "{scalar}"),
            (Some(scalar), components) => write!(f, "{scalar}{components}"),
            (None, _) if self.size == 0 => f.write_str("void"),
            (None, _) => write!(f, "struct({} bytes)", self.size),
        }
    }
}

/// What a kernel may do with memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// The qualifier in OpenCL C.
impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::ReadOnly => "read_only",
            Self::WriteOnly => "write_only",
            Self::ReadWrite => "read_write",
        })
    }
}

/// What a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParamKind {
    /// A scalar, vector or struct, by value.
    Value(ValueType),
    /// A buffer of such elements.
    Global(ValueType),
    /// A buffer that the kernel only reads.
    Constant(ValueType),
    /// Memory that each work-group gets, of a size that the caller gives.
    Local(ValueType),
    /// An image.
    #[cfg(feature = "images")]
    Image(super::ImageType, Access),
    /// A sampler.
    #[cfg(feature = "images")]
    Sampler,
}

impl ParamKind {
    /// Writes what it takes, as in "a buffer of float".
    #[doc(hidden)]
    pub fn describe(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => write!(f, "a value of type {value}"),
            Self::Global(element) | Self::Constant(element) => write!(f, "a buffer of {element}"),
            Self::Local(_) => f.write_str("a size of local memory"),
            #[cfg(feature = "images")]
            Self::Image(image_type, access) => write!(f, "a {access} {image_type}"),
            #[cfg(feature = "images")]
            Self::Sampler => f.write_str("a sampler"),
        }
    }
}

/// What a shader's parameter has more than a kernel's. It takes no room in a build without shaders.
#[derive(Debug)]
#[doc(hidden)]
pub struct MaybeSlot(#[cfg(feature = "shaders")] pub Table<super::Slot>);

impl MaybeSlot {
    /// For a kernel's.
    pub const NONE: Self = Self(
        #[cfg(feature = "shaders")]
        Table::Static(&[]),
    );
}

/// One of a kernel's parameters.
#[derive(Debug)]
pub struct Param {
    #[doc(hidden)]
    pub name: Text,
    #[doc(hidden)]
    pub type_name: Text,
    #[doc(hidden)]
    pub kind: ParamKind,
    /// `const`, `restrict` and `volatile`.
    #[doc(hidden)]
    pub qualifiers: [bool; 3],
    /// Where a by-value argument is among the kernel's argument bytes.
    #[doc(hidden)]
    pub offset: u32,
    #[doc(hidden)]
    pub fields: Table<(u32, Scalar)>,
    #[doc(hidden)]
    pub slot: MaybeSlot,
}

impl Param {
    /// The name, if the module records it.
    pub fn name(&self) -> Option<&str> {
        self.name.known()
    }

    /// The type as the source spells it, if the module records it. For a shader it is spelled as in OpenCL C.
    pub fn type_name(&self) -> Option<&str> {
        self.type_name.known()
    }

    /// What it takes.
    pub fn kind(&self) -> ParamKind {
        self.kind
    }

    /// Whether it points to `const`.
    pub fn is_const(&self) -> bool {
        self.qualifiers[0]
    }

    /// Whether it is `restrict`.
    pub fn is_restrict(&self) -> bool {
        self.qualifiers[1]
    }

    /// Whether it points to `volatile`.
    pub fn is_volatile(&self) -> bool {
        self.qualifiers[2]
    }

    /// Each scalar in a by-value struct, with its offset in bytes; or in an element of a shader's buffer of structs.
    pub fn fields(&self) -> &[(u32, Scalar)] {
        &self.fields
    }
}

/// As it would be declared: `global const float4* body`, or in a shader `readonly buffer vec4 body[]`.
impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "shaders")]
        if let Some(slot) = self.slot() {
            return f.write_str(&slot.declaration);
        }
        let named = |f: &mut fmt::Formatter<'_>| self.name().map_or(Ok(()), |name| write!(f, " {name}"));
        let (space, value) = match self.kind {
            ParamKind::Value(value) => ("", value),
            ParamKind::Global(value) if self.is_const() => ("global const ", value),
            ParamKind::Global(value) => ("global ", value),
            ParamKind::Constant(value) => ("constant ", value),
            ParamKind::Local(value) => ("local ", value),
            #[cfg(feature = "images")]
            ParamKind::Image(image_type, access) => return write!(f, "{access} {image_type}").and_then(|()| named(f)),
            #[cfg(feature = "images")]
            ParamKind::Sampler => return f.write_str("sampler_t").and_then(|()| named(f)),
        };
        match self.type_name() {
            Some(name) => write!(f, "{space}{name}")?,
            None => write!(f, "{space}{value}{}", if space.is_empty() { "" } else { "*" })?,
        }
        named(f)
    }
}
