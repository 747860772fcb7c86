//! How a shader's types are described to people and to the host API.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use engine::interface::{Member, Scalar, ValueType};
use spirv::{Decoration, Op};

use crate::spirv::log::Result;
use crate::spirv::module::Module;
use crate::spirv::types::{Id, Number, Shape};

/// Structs within structs can have any number of members, so a layout and an element's fields are cut off here.
const MAX_MEMBERS: usize = 256;

/// A name that is short enough to be copied for each element of an array.
pub fn shortened(mut name: String) -> String {
    while name.len() > 128 {
        name.pop();
    }
    name
}

/// What a block holds, as far as a buffer can be held to it.
#[derive(Clone, PartialEq, Eq)]
pub struct Contents {
    pub element: ValueType,
    /// That type in OpenCL C, or nothing for a struct.
    pub type_name: String,
    pub fields: Vec<(u32, Scalar)>,
    /// The stride of the block's one array, or 0 if it is not just that.
    pub stride: u32,
}

impl Contents {
    pub const ANY: Self =
        Self { element: ValueType::new(None, 1, 0), type_name: String::new(), fields: Vec::new(), stride: 0 };
}

impl Module {
    pub(in crate::spirv) fn is_signed(&self, scalar: Id) -> bool {
        self.declaration(scalar).is_some_and(|inst| inst.op() != Some(Op::TypeInt) || inst.word(2).ok() == Some(1))
    }

    /// The name of a type or a variable, or nothing.
    pub(in crate::spirv) fn short_name(&self, id: Id) -> String {
        shortened(self.name(self.original(id)))
    }

    /// Whether a block is a compiler's own, around one member that the source declared as the variable.
    pub(in crate::spirv) fn is_wrapper(&self, block: Id) -> bool {
        let name = self.member_name(block, 0);
        matches!(self.declared_type(block).map(|ty| &ty.shape), Ok(Shape::Struct(members)) if members.len() == 1)
            && (name.is_empty() || name.starts_with(['_', '@']))
    }

    /// In GLSL, without and with the lengths of arrays: `vec4` and `[][2]`.
    pub(in crate::spirv) fn spell_type(&self, mut ty: Id) -> Result<(String, String)> {
        let mut lengths = String::new();
        while let (&Shape::Array(element, count), None) = (&self.declared_type(ty)?.shape, self.matrix(ty)) {
            lengths += &if count == 0 { "[]".into() } else { format!("[{count}]") };
            ty = element;
        }
        let named =
            |id: Id, otherwise: &str| Some(self.short_name(id)).filter(|it| !it.is_empty()).unwrap_or(otherwise.into());
        let name = match self.declared_type(ty)?.shape {
            Shape::Number(_) => self.spell_scalar(ty)?.0.into(),
            Shape::Vector(component, count) => format!("{}vec{count}", self.spell_scalar(component)?.1),
            Shape::Array(column, columns) => match self.declared_type(column)?.shape {
                Shape::Vector(component, rows) if u64::from(rows) == columns => {
                    format!("{}mat{rows}", self.spell_scalar(component)?.1)
                }
                Shape::Vector(component, rows) => format!("{}mat{columns}x{rows}", self.spell_scalar(component)?.1),
                _ => "mat".into(),
            },
            Shape::Pointer(_, pointee) if self.numbers(pointee).is_ok() => self.spell_type(pointee)?.0 + "*",
            Shape::Pointer(_, pointee) => named(pointee, "struct") + if self.is_block(pointee) { "" } else { "*" },
            _ => named(ty, "struct"),
        };
        Ok((name, lengths))
    }

    /// A scalar's name, and what its vectors' names start with.
    pub(in crate::spirv) fn spell_scalar(&self, ty: Id) -> Result<(&'static str, &'static str)> {
        let Shape::Number(number) = self.declared_type(ty)?.shape else { return Ok(("void", "")) };
        Ok(match (number, number.scalar(), self.is_signed(ty)) {
            (Number::Bool, ..) => ("bool", "b"),
            (_, Scalar::Float16, _) => ("float16_t", "f16"),
            (_, Scalar::Float32, _) => ("float", ""),
            (_, Scalar::Float64, _) => ("double", "d"),
            (_, Scalar::Int8, true) => ("int8_t", "i8"),
            (_, Scalar::Int8, false) => ("uint8_t", "u8"),
            (_, Scalar::Int16, true) => ("int16_t", "i16"),
            (_, Scalar::Int16, false) => ("uint16_t", "u16"),
            (_, Scalar::Int32, true) => ("int", "i"),
            (_, Scalar::Int32, false) => ("uint", "u"),
            (_, _, true) => ("int64_t", "i64"),
            (_, _, false) => ("uint64_t", "u64"),
        })
    }

    /// A scalar or vector of `count` components as the host API describes it, and its name in OpenCL C.
    pub(in crate::spirv) fn host_vector(&self, component: Id, count: u32, size: u64) -> Result<(ValueType, String)> {
        let (scalar, sign) = match self.declared_type(component)?.shape {
            Shape::Number(number) => (number.scalar(), if self.is_signed(component) { "" } else { "u" }),
            _ => (Scalar::Int64, "u"),
        };
        let length = if count == 1 { String::new() } else { count.to_string() };
        Ok((ValueType::new(Some(scalar), count, size as u32), format!("{sign}{scalar}{length}")))
    }

    pub(in crate::spirv) fn host_scalar_name(&self, ty: Id) -> Option<String> {
        match self.declared_type(ty).ok()?.shape {
            Shape::Number(Number::Bool) => Some("bool".into()),
            _ => self.host_vector(ty, 1, 0).ok().map(|(_, name)| name),
        }
    }

    /// Each scalar of a type, with its offset.
    pub(in crate::spirv) fn fields(&self, ty: Id) -> Result<Vec<(u32, Scalar)>> {
        Ok(self.leaves(ty)?.into_iter().map(|(leaf, at)| (at as u32, self.leaf_number(leaf).scalar())).collect())
    }

    /// Looks through arrays and through structs of one member, to what a buffer for the block would be an array of.
    /// With a `stride`, it is itself the element of one.
    pub(in crate::spirv) fn contents(&self, block: Id, mut stride: Option<u32>) -> Result<Contents> {
        let (mut ty, mut unit) = (block, stride);
        let (component, count) = loop {
            match &self.declared_type(ty)?.shape {
                &Shape::Array(element, _) => {
                    unit = u32::try_from(self.declared_type(element)?.size).ok();
                    (ty, stride) = (element, stride.or(unit));
                }
                Shape::Struct(members) => match members[..] {
                    [(only, 0)] => ty = only,
                    _ => {
                        let is_whole =
                            members.last().is_some_and(|it| !self.is_declared_by(it.0, Op::TypeRuntimeArray));
                        let is_listed = is_whole && self.declared_type(ty)?.parts as usize <= MAX_MEMBERS;
                        return Ok(Contents {
                            element: ValueType::new(None, 1, unit.unwrap_or(0)),
                            fields: if is_listed { self.fields(ty).unwrap_or_default() } else { Vec::new() },
                            stride: stride.unwrap_or(0),
                            ..Contents::ANY
                        });
                    }
                },
                &Shape::Vector(component, count) => break (component, count),
                Shape::Number(_) | Shape::Pointer(..) => break (ty, 1),
                _ => return Ok(Contents::ANY),
            }
        };
        // An element with padding, as in std140, is described as the vector that would fill it.
        let bytes = self.declared_type(self.original(component))?.size as u32;
        let (count, room) = match unit.map_or(count, |unit| unit / bytes.max(1)) {
            4 if count == 3 => (3, 4),
            room @ (2 | 4 | 8 | 16) => (room, room),
            _ => (1, 1),
        };
        let (element, name) = self.host_vector(component, count, (room * bytes).into())?;
        Ok(Contents { element, type_name: name + "*", fields: Vec::new(), stride: stride.unwrap_or(0) })
    }

    /// A member's name, or else one that is made from its position.
    pub(in crate::spirv) fn member_label(&self, ty: Id, index: usize) -> String {
        Some(self.member_name(ty, index)).filter(|name| !name.is_empty()).unwrap_or_else(|| format!("m{index}"))
    }

    /// Adds a row for a struct's member, which is at `start` in its block, and then those of any struct that it holds.
    pub(in crate::spirv) fn list_member(
        &self,
        (parent, index): (Id, usize),
        path: String,
        start: u64,
        rows: &mut Vec<Member>,
    ) -> Result<()> {
        let (mut ty, offset, _) = self.member(parent, index as u64)?;
        let (name, lengths) = self.spell_type(ty)?;
        let given = |decoration| self.member_decoration(parent, index, decoration);
        let mut row = Member::new(
            path.clone().into(),
            (name + &lengths).into(),
            start.saturating_add(offset),
            self.declared_type(ty)?.size,
        );
        row.matrix_stride = given(Decoration::MatrixStride).and_then(<[u32]>::first).map(|&stride| stride.into());
        row.is_row_major = row.matrix_stride.is_some() && given(Decoration::RowMajor).is_some();
        let mut prefix = path;
        while let (&Shape::Array(element, _), None) = (&self.declared_type(ty)?.shape, self.matrix(ty)) {
            row.array_stride = row.array_stride.or(Some(self.declared_type(element)?.size));
            (ty, prefix) = (element, prefix + "[]");
        }
        let start = row.offset;
        rows.push(row);
        self.list_members(ty, &(shortened(prefix) + "."), start, rows)
    }

    /// The same for each member, if the type is a struct.
    pub(in crate::spirv) fn list_members(
        &self,
        ty: Id,
        prefix: &str,
        start: u64,
        rows: &mut Vec<Member>,
    ) -> Result<()> {
        let Shape::Struct(members) = &self.declared_type(ty)?.shape else { return Ok(()) };
        for index in 0..members.len() {
            if rows.len() >= MAX_MEMBERS {
                break;
            }
            self.list_member((ty, index), format!("{prefix}{}", self.member_label(ty, index)), start, rows)?;
        }
        Ok(())
    }
}
