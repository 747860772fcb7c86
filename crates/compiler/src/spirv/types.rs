//! Types, laid out by OpenCL's rules whatever the host's are. A shader's are laid out again, by `shader::layout`.

use alloc::vec::Vec;

use engine::interface::{Scalar, ValueType};
use engine::limits::Limit;
use engine::ops::Width;
use spirv::{Decoration, Op, StorageClass};

use super::log::{Problem, Result, named};
use super::module::{Definition, Module};
use super::words::Inst;
use crate::limits::Exceeded;

pub(super) type Id = u32;

/// A scalar type that operations work on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Number {
    Bool,
    Int(u32),
    Float(u32),
}

impl Number {
    /// The bits that a value of it uses.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 32,
            Self::Int(bits) | Self::Float(bits) => bits,
        }
    }

    pub fn width(self) -> Width {
        Width::holding(self.bits())
    }

    /// The bytes that a load or store of it touches.
    pub fn bytes(self) -> u32 {
        if self == Self::Bool { 1 } else { self.bits().div_ceil(8) }
    }

    pub fn scalar(self) -> Scalar {
        match (self, self.bytes()) {
            (Self::Float(_), 2) => Scalar::Float16,
            (Self::Float(_), 4) => Scalar::Float32,
            (Self::Float(_), _) => Scalar::Float64,
            (_, 1) => Scalar::Int8,
            (_, 2) => Scalar::Int16,
            (_, 3 | 4) => Scalar::Int32,
            (_, _) => Scalar::Int64,
        }
    }
}

#[derive(Clone)]
pub(super) enum Shape {
    /// `void`, or a struct that is declared and not defined.
    Empty,
    /// With the number of its parameters.
    Function(usize),
    Number(Number),
    Vector(Id, u32),
    Array(Id, u64),
    /// Each member's type and offset.
    Struct(Vec<(Id, u64)>),
    Pointer(StorageClass, Id),
    #[cfg(feature = "images")]
    Opaque(super::image::Opaque),
    /// Declared by the instruction at this position. It is a problem only if a kernel uses it.
    Unsupported(u32),
}

#[derive(Clone)]
pub(super) struct Type {
    pub shape: Shape,
    /// In bytes. Like `parts`, it saturates.
    pub size: u64,
    pub align: u32,
    /// How many IR values a value of this type takes.
    pub parts: u32,
    pub depth: u32,
}

#[cfg(feature = "images")]
impl Type {
    pub fn opaque(opaque: super::image::Opaque) -> Self {
        Self {
            shape: Shape::Opaque(opaque),
            size: (4 * opaque.parts()).into(),
            align: 4,
            parts: opaque.parts(),
            depth: 0,
        }
    }
}

/// What a composite type comes down to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leaf {
    Number(Number),
    /// Takes two parts: a region and an offset.
    Pointer,
}

impl Module {
    /// The type that an instruction declares, or `None` if it declares none.
    pub(super) fn read_type(&self, inst: &Inst) -> Result<Option<Type>> {
        let plain = |shape, size: u32, parts| Type { shape, size: size.into(), align: size.max(1), parts, depth: 0 };
        let number = |number: Number| plain(Shape::Number(number), number.bytes().next_power_of_two(), 1);
        let unsupported = || plain(Shape::Unsupported(inst.position), 1, 1);
        let Some(op) = inst.op() else { return Ok(None) };
        let found = match op {
            Op::TypeVoid | Op::TypeOpaque => plain(Shape::Empty, 0, 0),
            Op::TypeFunction => plain(Shape::Function(inst.rest(2).len()), 0, 0),
            Op::TypeBool => number(Number::Bool),
            Op::TypeEvent => number(Number::Int(self.address_width.bits())),
            Op::TypeInt if (1..=64).contains(&inst.word(1)?) => number(Number::Int(inst.word(1)?)),
            Op::TypeFloat if matches!(inst.rest(1), [16 | 32 | 64]) => number(Number::Float(inst.word(1)?)),
            Op::TypeVector => {
                let (component, count) = (self.declared_type(inst.word(1)?)?, inst.word(2)?);
                match component.shape {
                    Shape::Number(_) if (1..=64).contains(&count) => {
                        plain(Shape::Vector(inst.word(1)?, count), component.align * count.next_power_of_two(), count)
                    }
                    _ => unsupported(),
                }
            }
            Op::TypeArray => self.array_of(inst.word(1)?, self.integer_constant(inst.word(2)?)?)?,
            Op::TypeStruct => self.read_struct(inst)?,
            Op::TypePointer | Op::TypeForwardPointer => match StorageClass::from_u32(inst.word(1)?) {
                Some(class) => {
                    plain(Shape::Pointer(class, inst.word(2).unwrap_or(0)), self.address_width.bits() / 8, 2)
                }
                None => unsupported(),
            },
            #[cfg(feature = "images")]
            Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => match self.read_opaque(inst)? {
                Some(opaque) => Type::opaque(opaque),
                None => unsupported(),
            },
            _ if op.is_type() => unsupported(),
            _ => return Ok(None),
        };
        self.limits.check(Limit::TypeDepth, "the depth of nested types", found.depth as usize)?;
        Ok(Some(found))
    }

    #[inline]
    pub(super) fn array_of(&self, id: Id, count: u64) -> Result<Type> {
        let element = self.declared_type(id)?;
        Ok(Type {
            shape: Shape::Array(id, count),
            size: element.size.saturating_mul(count),
            align: element.align,
            parts: element.parts.saturating_mul(count.try_into().unwrap_or(u32::MAX)),
            depth: element.depth + 1,
        })
    }

    fn read_struct(&self, inst: &Inst) -> Result<Type> {
        let is_packed = self.decoration(inst.word(0)?, Decoration::CPacked).is_some();
        let (mut members, mut whole) =
            (Vec::new(), Type { shape: Shape::Empty, size: 0, align: 1, parts: 0, depth: 1 });
        let aligned = |size: u64, align: u32| size.checked_next_multiple_of(align.into()).unwrap_or(u64::MAX);
        for &id in inst.rest(1) {
            let member = self.declared_type(id)?;
            let align = if is_packed { 1 } else { member.align };
            let offset = aligned(whole.size, align);
            members.push((id, offset));
            whole.size = offset.saturating_add(member.size);
            whole.align = whole.align.max(align);
            whole.parts = whole.parts.saturating_add(member.parts);
            whole.depth = whole.depth.max(member.depth + 1);
        }
        Ok(Type { shape: Shape::Struct(members), size: aligned(whole.size, whole.align), ..whole })
    }

    /// A type that a kernel uses.
    pub(super) fn ty(&self, id: Id) -> Result<&Type> {
        let found = self.declared_type(id)?;
        let Shape::Unsupported(position) = found.shape else { return Ok(found) };
        let inst = self.inst(position)?;
        Err(match inst.op() {
            Some(Op::TypeInt) => Problem::unsupported(format_args!("an integer of {} bits", inst.word(1)?)),
            Some(Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage) if !cfg!(feature = "images") => {
                Problem::needs_feature("an image or sampler", "images")
            }
            Some(Op::TypeImage | Op::TypeSampledImage) if self.is_shader() => {
                Problem::unsupported("a multisampled image or an input attachment")
            }
            Some(Op::TypeImage | Op::TypeSampledImage) => {
                Problem::unsupported("a multisampled or cube image, a depth image that is not 2D, or a sampled buffer,")
            }
            #[cfg(feature = "shaders")]
            Some(Op::TypeFloat) if inst.operands.len() > 2 => {
                let encoding = named(spirv::FPEncoding::from_u32, inst.word(2)?);
                Problem::unsupported(format_args!("the floating-point encoding {encoding}"))
            }
            #[cfg(feature = "shaders")]
            Some(Op::TypeVector) if self.ty(inst.word(1)?).is_err() => return self.ty(inst.word(1)?),
            Some(Op::TypePipe | Op::TypeReserveId | Op::TypePipeStorage) => Problem::unsupported("a pipe"),
            Some(Op::TypeQueue | Op::TypeDeviceEvent) => Problem::unsupported("device-side enqueue"),
            _ => Problem::unsupported(format_args!("this type, an Op{},", named(Op::from_u32, inst.opcode.into()))),
        })
    }

    /// The component type and count of a scalar or vector.
    pub(super) fn numbers(&self, id: Id) -> Result<(Number, usize)> {
        let (component, count) =
            if let Shape::Vector(component, count) = self.ty(id)?.shape { (component, count) } else { (id, 1) };
        match self.ty(component)?.shape {
            Shape::Number(Number::Float(64)) if !cfg!(feature = "f64") => {
                Err(Problem::needs_feature("`double`", "f64"))
            }
            Shape::Number(Number::Float(16)) if !cfg!(feature = "f16") => Err(Problem::needs_feature("`half`", "f16")),
            Shape::Number(number) => Ok((number, count as usize)),
            _ => Err(Problem::invalid(format_args!("%{id} is used as a scalar or vector type and is not one"))),
        }
    }

    /// The component type and count of a vector of up to 32 components, each of which fills 1, 2, 4 or 8 bytes.
    pub(super) fn vector(&self, id: Id) -> Option<(Number, usize)> {
        let Definition::Type(_) = self.definition(id) else { return None };
        let Shape::Vector(component, count @ ..=32) = self.declared_type(id).ok()?.shape else { return None };
        let component = self.declared_type(component).ok()?;
        let Shape::Number(number) = component.shape else { return None };
        // The components of a column of a row-major matrix lie apart.
        (!self.is_shader() || component.size == number.bytes().into()).then_some(())?;
        (number != Number::Bool && matches!(number.bits(), 8 | 16 | 32 | 64)).then_some((number, count as usize))
    }

    /// The storage class of a pointer type, and the type that it points to.
    pub(super) fn pointer(&self, id: Id) -> Result<(StorageClass, Id)> {
        match self.ty(id)?.shape {
            Shape::Pointer(class, pointee) => Ok((class, pointee)),
            _ => Err(Problem::invalid(format_args!("%{id} is used as a pointer type and is not one"))),
        }
    }

    /// The type and offset of a composite's member, and how many parts come before it.
    pub(super) fn member(&self, id: Id, index: u64) -> Result<(Id, u64, usize)> {
        let repeated = |element: Id| {
            let ty = self.ty(element)?;
            Ok((
                element,
                index.wrapping_mul(ty.size),
                index.saturating_mul(ty.parts.into()).try_into().unwrap_or(usize::MAX),
            ))
        };
        match &self.ty(id)?.shape {
            &Shape::Vector(element, count) if index < count.into() => repeated(element),
            &Shape::Array(element, count) if index < count => repeated(element),
            Shape::Struct(members) if index < members.len() as u64 => {
                let (before, (member, offset)) = (&members[..index as usize], members[index as usize]);
                let parts = before.iter().map(|&(id, _)| self.declared_type(id).map_or(0, |ty| ty.parts as usize));
                Ok((member, offset, parts.fold(0, usize::saturating_add)))
            }
            _ => Err(Problem::invalid(format_args!("the type %{id} has no member {index}"))),
        }
    }

    /// The leaves of a type that is small enough to be held as a value, each with its offset.
    pub(super) fn leaves(&self, id: Id) -> Result<Vec<(Leaf, u64)>> {
        let limit = (self.limits.kernel_size / 16).clamp(16, 8192);
        Exceeded::check("the number of scalars in one value", self.ty(id)?.parts as usize, limit)?;
        let mut leaves = Vec::new();
        self.collect_leaves(id, 0, &mut leaves)?;
        Ok(leaves)
    }

    fn collect_leaves(&self, id: Id, offset: u64, leaves: &mut Vec<(Leaf, u64)>) -> Result<()> {
        let ty = self.ty(id)?;
        let mut repeat = |element: Id, count: u64| {
            let size = self.ty(element)?.size;
            (0..count).try_for_each(|index| self.collect_leaves(element, offset + index * size, leaves))
        };
        match &ty.shape {
            _ if ty.parts == 0 => {}
            Shape::Empty | Shape::Function(_) | Shape::Unsupported(_) => {}
            &Shape::Vector(element, count) => repeat(element, count.into())?,
            &Shape::Array(element, count) => repeat(element, count)?,
            &Shape::Number(number) => leaves.push((Leaf::Number(number), offset)),
            Shape::Pointer(..) => leaves.push((Leaf::Pointer, offset)),
            #[cfg(feature = "images")]
            Shape::Opaque(opaque) => leaves.extend(opaque.leaves().map(|(leaf, at)| (leaf, offset + at))),
            Shape::Struct(members) => {
                members.iter().try_for_each(|&(member, at)| self.collect_leaves(member, offset + at, leaves))?;
            }
        }
        Ok(())
    }

    /// The width of each part of a value.
    pub(super) fn widths(&self, id: Id) -> Result<Vec<Width>> {
        let mut widths = Vec::new();
        for (leaf, _) in self.leaves(id)? {
            match leaf {
                Leaf::Number(number) => widths.push(number.width()),
                Leaf::Pointer => widths.extend([Width::W32, self.address_width]),
            }
        }
        Ok(widths)
    }

    /// The elements of an array of any number of dimensions; or the type itself, if it is no array.
    pub(super) fn innermost(&self, mut id: Id) -> Result<Id> {
        while let Shape::Array(element, _) = self.ty(id)?.shape {
            id = element;
        }
        Ok(id)
    }

    /// How the host API describes a type. An array is described by its elements.
    pub(super) fn value_type(&self, id: Id) -> Result<ValueType> {
        let id = self.innermost(id)?;
        let ty = self.ty(id)?;
        let size = ty.size.try_into().unwrap_or(0);
        Ok(match ty.shape {
            Shape::Number(_) | Shape::Vector(..) => {
                let scalar = self.leaves(id)?.first().and_then(|&(leaf, _)| self.leaf_number(leaf).scalar().into());
                ValueType::new(scalar, ty.parts, size)
            }
            Shape::Pointer(..) => ValueType::new(Some(self.leaf_number(Leaf::Pointer).scalar()), 1, size),
            #[cfg(feature = "images")]
            Shape::Opaque(_) => ValueType::new(None, 1, size),
            Shape::Empty | Shape::Function(_) | Shape::Array(..) | Shape::Struct(_) | Shape::Unsupported(_) => {
                ValueType::new(None, 1, size)
            }
        })
    }

    /// How a leaf is kept in memory.
    pub(super) fn leaf_number(&self, leaf: Leaf) -> Number {
        match leaf {
            Leaf::Number(number) => number,
            Leaf::Pointer => Number::Int(self.address_width.bits()),
        }
    }
}
