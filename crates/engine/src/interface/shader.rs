//! What a Vulkan shader says of a parameter beyond what a kernel does: its binding, its other names and its layout.

use core::fmt;

use super::Param;
use crate::storage::{Table, Text};

/// Where a Vulkan program would bind a parameter. It displays as `0.1`, or as `0.1[2]` for an element of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    /// The descriptor set.
    pub set: u32,
    /// The binding within that set.
    pub binding: u32,
    /// The index, if the binding is an array of descriptors.
    pub element: Option<u32>,
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.set, self.binding)?;
        self.element.map_or(Ok(()), |index| write!(f, "[{index}]"))
    }
}

/// A part of a block, and where it lies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    #[doc(hidden)]
    pub path: Text,
    #[doc(hidden)]
    pub type_name: Text,
    /// In bytes from the start of the block. Within an array, it is that of the first element.
    pub offset: u64,
    /// In bytes, or 0 for an array whose length comes from the buffer.
    pub size: u64,
    /// The bytes from one element to the next, if it is an array.
    pub array_stride: Option<u64>,
    /// The bytes from one column to the next, or from one row to the next, if it is a matrix or an array of them.
    pub matrix_stride: Option<u64>,
    /// Whether it is a matrix that is stored row by row.
    pub is_row_major: bool,
}

impl Member {
    #[doc(hidden)]
    pub const fn new(path: Text, type_name: Text, offset: u64, size: u64) -> Self {
        Self { path, type_name, offset, size, array_stride: None, matrix_stride: None, is_row_major: false }
    }

    /// How it is reached from the block, as in `particles[].mass`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its type in GLSL, as in `vec3` or `float[4]`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }
}

/// What the host has to tell a shader of an argument, or to check in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing more than for a kernel.
    Plain,
    /// A buffer whose size goes among the argument bytes, in 64 bits.
    Measured,
    /// A push constant that is a pointer. It takes a buffer, whose address goes among the argument bytes, or an address.
    Address,
    /// An image, with the format that the shader declares or else a usual one for its type of texel, and whether it
    /// is of cubes.
    #[cfg(feature = "images")]
    Texels(super::ChannelOrder, super::ChannelType, bool),
}

/// A parameter of a shader.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Slot {
    /// `None` for a push constant.
    pub binding: Option<Binding>,
    pub role: Role,
    /// Whether a launch may leave it unset.
    pub is_optional: bool,
    /// Its other names.
    pub aliases: Table<Text>,
    pub declaration: Text,
    pub members: Table<Member>,
}

impl Param {
    #[doc(hidden)]
    pub fn slot(&self) -> Option<&Slot> {
        self.slot.0.first()
    }

    /// Where a shader's parameter is bound, unless it is a push constant.
    pub fn binding(&self) -> Option<Binding> {
        self.slot()?.binding
    }

    /// Where a push constant lies in its block, in bytes.
    pub fn push_constant_offset(&self) -> Option<usize> {
        self.slot()?.binding.is_none().then_some(self.offset as usize)
    }

    /// Whether a launch may leave it unset, as it may a binding that the shader does not use.
    pub fn is_optional(&self) -> bool {
        self.slot().is_some_and(|slot| slot.is_optional)
    }

    /// The other names by which a shader's parameter can be set: its binding, as in `0.1`, and what the source calls
    /// its block and each variable on that binding.
    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        self.slot().into_iter().flat_map(|slot| slot.aliases.iter().map(Text::as_str))
    }

    /// The layout of a shader's block, of a push constant, or of the block that one points to. A program in static data does not keep it.
    pub fn members(&self) -> &[Member] {
        self.slot().map_or(&[], |slot| &slot.members)
    }
}

impl super::KernelInfo {
    /// The size in bytes of a shader's push constants.
    pub fn push_constant_size(&self) -> usize {
        let end = |param: &Param| {
            let size = if let super::ParamKind::Value(value) = param.kind { value.size() } else { size_of::<u64>() };
            Some(param.push_constant_offset()?.saturating_add(size))
        };
        self.params.iter().filter_map(end).max().unwrap_or(0)
    }
}
