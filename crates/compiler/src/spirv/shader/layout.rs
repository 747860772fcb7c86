//! A shader's types, laid out as their decorations say, and otherwise with each scalar at a multiple of its size.
//!
//! The rest of the reader takes an element's size for its stride. So where the two differ, an array gets a **variant**
//! of its element type whose size is the stride. A matrix is an array of columns, and a row-major one is an array of
//! overlapping columns whose components are a stride apart. Variants have ids that no module can define.

use alloc::vec::Vec;

use spirv::{Decoration, Op, StorageClass};

use crate::limits::Exceeded;
use crate::spirv::log::{Problem, Result};
use crate::spirv::module::{Definition, Module};
use crate::spirv::types::{Id, Number, Shape, Type};
use crate::spirv::words::Inst;

/// A type's index among the module's types, added to this, is also an id for it.
pub const FIRST_VARIANT: Id = 1 << 31;

/// Far above any buffer, and low enough that no sum of offsets overflows.
const MAX_SIZE: u64 = 1 << 48;

#[derive(Clone, Copy)]
pub struct Declared {
    /// The instruction that declares the type, or that which it is a variant of.
    position: u32,
    /// A type for pointers to it, if it lies otherwise than the module's own pointer types would have it.
    pointer: Option<Id>,
}

impl Module {
    fn declared(&self, ty: Id) -> Option<Declared> {
        let Definition::Type(index) = self.definition(ty) else { return None };
        self.shader.declared.get(index as usize).copied()
    }

    pub(in crate::spirv) fn declaration(&self, ty: Id) -> Option<Inst<'_>> {
        Inst::at(&self.words, self.declared(ty)?.position)
    }

    /// The id that a type's names and decorations are on.
    pub(in crate::spirv) fn original(&self, ty: Id) -> Id {
        self.declaration(ty).and_then(|inst| inst.word(0).ok()).unwrap_or(ty)
    }

    /// The type that a pointer to `ty` must have to keep its layout, if the declared one will not do.
    pub(in crate::spirv) fn pointer_to_variant(&self, ty: Id) -> Option<Id> {
        self.declared(ty)?.pointer
    }

    pub(in crate::spirv) fn is_declared_by(&self, ty: Id, op: Op) -> bool {
        self.declaration(ty).is_some_and(|inst| inst.opcode == op as u16)
    }

    /// A matrix's components, its columns and its rows.
    pub(in crate::spirv) fn matrix(&self, ty: Id) -> Option<(Number, usize, usize)> {
        let &Shape::Array(column, columns) = &self.declared_type(ty).ok()?.shape else { return None };
        let (number, rows) = self.numbers(column).ok().filter(|_| self.is_declared_by(ty, Op::TypeMatrix))?;
        Some((number, columns as usize, rows))
    }

    pub(in crate::spirv) fn is_block(&self, ty: Id) -> bool {
        [Decoration::Block, Decoration::BufferBlock].iter().any(|&it| self.decoration(self.original(ty), it).is_some())
    }

    /// Corrects what a kernel would make of the type that is declared at a position. It must be the next to be added.
    pub(in crate::spirv) fn lay_out(&mut self, position: u32, found: Type) -> Result<Type> {
        let inst = self.inst(position)?;
        let (op, id, first, second) = (inst.op(), inst.word(0)?, inst.word(1), inst.word(2));
        let laid_out = match (op, &found.shape) {
            (_, &Shape::Vector(component, count)) => {
                let component = self.declared_type(component)?;
                Type { size: component.size * u64::from(count), align: component.align, ..found }
            }
            (Some(Op::TypeMatrix), _) => match (first?, second?) {
                (column, count @ 2..=4) if self.is_column(column) => self.array_of(column, count.into())?,
                _ => found,
            },
            (Some(Op::TypeArray | Op::TypeRuntimeArray), shape) => {
                let count = if let &Shape::Array(_, count) = shape { count } else { 0 };
                let element = match self.decoration(id, Decoration::ArrayStride) {
                    Some(&[stride]) => self.strided(first?, stride)?,
                    _ => first?,
                };
                self.array_of(element, count)?
            }
            (_, Shape::Struct(_)) => self.with_offsets(id, found)?,
            #[cfg(feature = "images")]
            (Some(Op::TypeImage | Op::TypeSampledImage | Op::TypePointer), _) => {
                self.shader_opaque(&inst)?.map(Type::opaque).unwrap_or(found)
            }
            _ => found,
        };
        if laid_out.size > MAX_SIZE {
            return Err(Problem::found(alloc::format!("the type %{id} is larger than any memory")));
        }
        self.limits.check(engine::limits::Limit::TypeDepth, "the depth of nested types", laid_out.depth as usize)?;
        self.shader.declared.push(Declared { position, pointer: None });
        Ok(laid_out)
    }

    fn is_column(&self, ty: Id) -> bool {
        let Ok(&Type { shape: Shape::Vector(component, 2..=4), .. }) = self.declared_type(ty) else { return false };
        matches!(self.declared_type(component), Ok(Type { shape: Shape::Number(Number::Float(_)), .. }))
    }

    fn with_offsets(&mut self, id: Id, found: Type) -> Result<Type> {
        let Shape::Struct(natural) = &found.shape else { return Ok(found) };
        let (mut members, mut size, mut is_explicit) = (Vec::new(), 0, false);
        for (index, &(mut ty, mut offset)) in natural.iter().enumerate() {
            let given = |decoration| self.member_decoration(id, index, decoration);
            if let Some(&[at]) = given(Decoration::Offset) {
                (offset, is_explicit) = (at.into(), true);
            }
            if let Some(&[stride]) = given(Decoration::MatrixStride) {
                ty = self.with_matrix_layout(ty, stride.into(), given(Decoration::RowMajor).is_some())?;
            }
            members.push((ty, offset));
            size = offset.saturating_add(self.declared_type(ty)?.size).max(size);
        }
        Ok(Type { shape: Shape::Struct(members), size: if is_explicit { size } else { size.max(found.size) }, ..found })
    }

    /// The variant of a matrix, or of arrays of them, that has this stride. Any other type stays as it is.
    fn with_matrix_layout(&mut self, ty: Id, stride: u64, is_row_major: bool) -> Result<Id> {
        let whole = self.declared_type(ty)?.clone();
        let Shape::Array(element, count) = whole.shape else { return Ok(ty) };
        let inner = self.declared_type(element)?.clone();
        let (element, size) = match inner.shape {
            Shape::Vector(component, rows) if self.is_declared_by(ty, Op::TypeMatrix) && is_row_major => {
                let (size, spaced) = (self.declared_type(component)?.size, self.with_size(component, stride)?);
                let column = Type { shape: Shape::Vector(spaced, rows), size, ..inner };
                (self.add_rearranged(element, column)?, stride * u64::from(rows - 1) + size * count)
            }
            Shape::Vector(..) if self.is_declared_by(ty, Op::TypeMatrix) => {
                (self.with_size(element, stride)?, stride * (count - 1) + inner.size)
            }
            Shape::Array(..) => {
                let rearranged = self.with_matrix_layout(element, stride, is_row_major)?;
                (self.with_size(rearranged, inner.size)?, whole.size)
            }
            _ => return Ok(ty),
        };
        self.add_rearranged(ty, Type { shape: Shape::Array(element, count), size, ..whole })
    }

    fn strided(&mut self, element: Id, stride: u32) -> Result<Id> {
        self.limits.hold(crate::spirv::census::ANNOTATION)?;
        self.shader.strides.insert([element, stride], ());
        self.with_size(element, stride.into())
    }

    /// The step that a pointer type is decorated with. In work-group memory that counts only if it is an array's too,
    /// since nothing else there has a layout for it to step through.
    pub(in crate::spirv) fn pointer_stride(&self, pointer: Id) -> Option<u64> {
        let (class, pointee) = self.pointer(pointer).ok()?;
        let &stride = self.decoration(pointer, Decoration::ArrayStride)?.first()?;
        (class != StorageClass::Workgroup || self.shader.strides.get(&[pointee, stride]).is_some())
            .then_some(stride.into())
    }

    fn with_size(&mut self, ty: Id, size: u64) -> Result<Id> {
        match self.declared_type(ty)? {
            same if same.size == size => Ok(ty),
            other => self.add_variant(ty, Type { size, ..other.clone() }),
        }
    }

    /// Adds a variant whose insides lie differently, and a pointer to it.
    fn add_rearranged(&mut self, of: Id, variant: Type) -> Result<Id> {
        let id = self.add_variant(of, variant)?;
        let shape = Shape::Pointer(StorageClass::StorageBuffer, id);
        let pointer = self.add_variant(of, Type { shape, size: 8, align: 8, parts: 2, depth: 0 })?;
        self.shader.declared[(id - FIRST_VARIANT) as usize].pointer = Some(pointer);
        Ok(id)
    }

    fn add_variant(&mut self, of: Id, variant: Type) -> Result<Id> {
        let declared = self.declared(of).ok_or_else(|| self.is_not(of, "a type"))?;
        let weight = 1 + if let Shape::Struct(members) = &variant.shape { members.len() } else { 0 };
        self.shader.copied += weight;
        Exceeded::check("the number of types with a layout of their own", self.shader.copied, self.words.len())?;
        self.limits.hold(weight * crate::spirv::census::TYPE)?;
        self.shader.declared.push(declared);
        Ok(FIRST_VARIANT + self.add_type(variant))
    }
}
