//! What a module says of its source: lines, functions, variables and their types.
//!
//! A module with no line information has its own listing as its source, so the tools need not treat it apart.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// Names a type, function, scope or value within a module.
pub type Id = u32;

/// A position in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The file's position among those of the module.
    pub file: u32,
    /// From 1, or 0 if there is no position.
    pub line: u32,
    /// In bytes from 1, or 0 if the module does not say.
    pub column: u32,
}

impl Place {
    /// No position.
    pub const NOWHERE: Self = Self { file: 0, line: 0, column: 0 };

    /// Without the column.
    pub fn file_line(self) -> (u32, u32) {
        (self.file, self.line)
    }
}

pub enum Type {
    Int {
        bytes: u8,
        signed: bool,
    },
    Float {
        bytes: u8,
    },
    Bool,
    Vector(Id, u64),
    /// One of no elements in memory has as many as there is room for.
    Array(Id, u64),
    /// The size, and each member's name, offset and type.
    Struct(u64, Vec<(String, u64, Id)>),
    Pointer(Id),
    Alias(Id),
}

#[derive(Default)]
pub struct Declaration {
    pub name: String,
    /// Its type in the source, or 0 if only that of its slot is known.
    pub ty: Id,
    /// The function that it belongs to, or 0 at module scope.
    pub function: Id,
    /// The block of the source that it belongs to, or 0.
    pub scope: Id,
    /// The key of its slot.
    pub holder: Id,
    /// Where it lies in what that slot points to.
    pub offset: u64,
    pub place: Place,
    pub is_parameter: bool,
}

#[derive(Default)]
pub struct Symbols {
    /// Empty if the module has no line information.
    pub files: Vec<String>,
    /// By file, the text that the module itself has, with its first line's number: a shader's source, or what `#line` numbered.
    pub excerpts: BTreeMap<u32, Vec<(u32, String)>>,
    /// Each holds from its word to the next one's.
    pub lines: Vec<(u32, Place)>,
    /// The functions' instructions, each with its word.
    pub listing: Vec<(u32, String)>,
    pub functions: BTreeMap<Id, String>,
    /// The word at which each function starts.
    pub function_starts: Vec<u32>,
    pub types: BTreeMap<Id, Type>,
    /// The sizes of the types that are not laid out as in OpenCL C.
    pub sizes: BTreeMap<Id, u64>,
    /// The names of typedefs, and the tags of structs.
    pub type_names: BTreeMap<String, Id>,
    /// The bits and the integer type of each constant of an enum; `None` if constants of one name differ.
    pub enumerators: BTreeMap<String, Option<(u64, Id)>>,
    /// The block around each block.
    pub scopes: BTreeMap<Id, Id>,
    pub variables: Vec<Declaration>,
    pub address_bytes: u8,
    pub is_big_endian: bool,
    /// Whether advice is to name the functions of GLSL, and not those of OpenCL C.
    pub is_shader: bool,
}

impl Symbols {
    pub fn place(&self, word: u32) -> Place {
        if self.files.is_empty() {
            return Place { file: 0, line: self.listing.partition_point(|line| line.0 <= word) as u32, column: 0 };
        }
        let before = self.lines.partition_point(|line| line.0 <= word).checked_sub(1);
        before.map_or(Place::NOWHERE, |index| self.lines[index].1)
    }
}
