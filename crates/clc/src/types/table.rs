//! The table of types. Two types are the same if their numbers are. An enum is its integer type.

use alloc::vec::Vec;

use hashbrown::HashMap;
use spirv::StorageClass;

use super::record::Record;
use super::scalar::Scalar;

/// Scalars and vectors have the numbers below [`FIRST_LISTED`], so that they need no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

const FIRST_LISTED: u32 = 32 * Scalar::ALL.len() as u32;

impl Type {
    /// Of what has had an error. It suits every use, so that no second error follows.
    pub const ERROR: Type = Type(FIRST_LISTED);
    pub const VOID: Type = Type(FIRST_LISTED + 1);
    pub const SAMPLER: Type = Type(FIRST_LISTED + 2);
    pub const EVENT: Type = Type(FIRST_LISTED + 3);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const CHAR: Type = Type::scalar(Scalar::Char);
    pub const INT: Type = Type::scalar(Scalar::Int);
    pub const UINT: Type = Type::scalar(Scalar::UInt);
    pub const FLOAT: Type = Type::scalar(Scalar::Float);
    pub const TRUTH: Type = Type::scalar(Scalar::Truth);

    pub const fn scalar(scalar: Scalar) -> Type {
        Type::number(scalar, 1)
    }

    pub const fn number(scalar: Scalar, width: u8) -> Type {
        Type(32 * scalar as u32 + width as u32)
    }

    /// The component and the width of a scalar or a vector.
    pub fn numbers(self) -> Option<(Scalar, u8)> {
        Some((*Scalar::ALL.get(self.0 as usize / 32)?, (self.0 % 32) as u8))
    }

    pub fn component(self) -> Option<Scalar> {
        self.numbers().map(|(scalar, _)| scalar)
    }

    pub fn as_scalar(self) -> Option<Scalar> {
        self.component().filter(|_| !self.is_vector())
    }

    /// 1 for all but vectors.
    pub fn width(self) -> u8 {
        self.numbers().map_or(1, |(_, width)| width)
    }

    pub fn is_vector(self) -> bool {
        self.width() > 1
    }

    /// Whether it is one integer.
    pub fn is_integer(self) -> bool {
        self.as_scalar().is_some_and(Scalar::is_integer)
    }

    /// As wide, with another component.
    pub fn of(self, scalar: Scalar) -> Type {
        Type::number(scalar, self.width())
    }

    /// Of the same component, with another width.
    pub fn with_width(self, width: u8) -> Type {
        self.component().map_or(self, |scalar| Type::number(scalar, width))
    }

    /// What comparing two of these gives.
    pub fn relation(self) -> Type {
        self.component().filter(|_| self.is_vector()).map_or(Type::INT, |scalar| self.of(scalar.with_sign(true)))
    }

    pub fn in_space(self, space: Space) -> Qualified {
        Qualified { space, ..self.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Not said. What a pointer points to always has a space.
    Unstated,
    Private,
    Global,
    Constant,
    Local,
    Generic,
}

impl Space {
    pub fn class(self) -> StorageClass {
        match self {
            Space::Unstated | Space::Private => StorageClass::Function,
            Space::Global => StorageClass::CrossWorkgroup,
            Space::Constant => StorageClass::UniformConstant,
            Space::Local => StorageClass::Workgroup,
            Space::Generic => StorageClass::Generic,
        }
    }

    /// Whether every pointer into `other` is one into this.
    pub fn holds(self, other: Space) -> bool {
        self == other || self == Space::Generic && other != Space::Constant
    }
}

/// An array's qualifiers are those of its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qualified {
    pub ty: Type,
    pub space: Space,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    /// The logarithm of the alignment that a typedef's attribute gives it in place of its own.
    pub align_log: Option<u8>,
}

impl From<Type> for Qualified {
    fn from(ty: Type) -> Qualified {
        Qualified {
            ty,
            space: Space::Unstated,
            is_const: false,
            is_volatile: false,
            is_restrict: false,
            align_log: None,
        }
    }
}

impl Qualified {
    /// Another type with the same qualifiers.
    pub fn with(self, ty: Type) -> Qualified {
        Qualified { ty, ..self }
    }

    pub fn align(self) -> Option<u32> {
        self.align_log.map(|log| 1 << log)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Image {
    Line,
    Buffer,
    Lines,
    Plane,
    Planes,
    Volume,
    DepthPlane,
    DepthPlanes,
}

impl Image {
    pub const ALL: [Image; 8] = {
        use Image::*;
        [Line, Buffer, Lines, Plane, Planes, Volume, DepthPlane, DepthPlanes]
    };

    pub fn name(self) -> &'static str {
        match self {
            Image::Line => "image1d_t",
            Image::Buffer => "image1d_buffer_t",
            Image::Lines => "image1d_array_t",
            Image::Plane => "image2d_t",
            Image::Planes => "image2d_array_t",
            Image::Volume => "image3d_t",
            Image::DepthPlane => "image2d_depth_t",
            Image::DepthPlanes => "image2d_array_depth_t",
        }
    }

    /// How many numbers pick a pixel.
    pub fn axes(self) -> u8 {
        [1, 1, 2, 2, 3, 3, 2, 3][self as usize]
    }

    pub fn is_depth(self) -> bool {
        matches!(self, Image::DepthPlane | Image::DepthPlanes)
    }

    /// The feature or extension that declares it.
    pub fn need(self) -> &'static str {
        if self.is_depth() { "cl_khr_depth_images" } else { "__opencl_c_images" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Error,
    Void,
    Sampler,
    Event,
    Number(Scalar, u8),
    Pointer(Qualified),
    /// The length is `None` until it is known.
    Array(Type, Option<u64>),
    /// A struct or a union, by its index.
    Record(usize),
    Image(Image, Access),
    /// An image with its sampler, which only a read makes.
    SampledImage(Image),
    Atomic(Scalar),
    AtomicFlag,
}

pub struct Types {
    shapes: Vec<Shape>,
    known: HashMap<Shape, Type>,
    pub(super) records: Vec<Record>,
    pub pointer_bytes: u32,
}

impl Types {
    pub fn new(address_bits: u32) -> Types {
        let shapes = [Shape::Error, Shape::Void, Shape::Sampler, Shape::Event].into();
        Types { shapes, known: HashMap::new(), records: Vec::new(), pointer_bytes: address_bits / 8 }
    }

    pub fn shape(&self, ty: Type) -> Shape {
        match ty.numbers() {
            Some((scalar, width)) => Shape::Number(scalar, width),
            None => self.shapes[(ty.0 - FIRST_LISTED) as usize],
        }
    }

    /// For the shapes that have no constant in [`Type`].
    pub fn intern(&mut self, shape: Shape) -> Type {
        *self.known.entry(shape).or_insert_with(|| {
            self.shapes.push(shape);
            Type(FIRST_LISTED + self.shapes.len() as u32 - 1)
        })
    }

    /// An access relies on no more than its type's own alignment, so only a lower one makes another pointer.
    pub fn pointer(&mut self, mut to: Qualified) -> Type {
        to.align_log = to.align_log.filter(|log| 1 << log < self.align(to.ty));
        if to.ty == Type::ERROR { to.ty } else { self.intern(Shape::Pointer(to)) }
    }

    pub fn array(&mut self, element: Type, length: Option<u64>) -> Type {
        if element == Type::ERROR { element } else { self.intern(Shape::Array(element, length)) }
    }

    pub fn pointee(&self, ty: Type) -> Option<Qualified> {
        if let Shape::Pointer(to) = self.shape(ty) { Some(to) } else { None }
    }

    /// The element of an array of any number of dimensions, or else the type itself.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Shape::Array(element, _) = self.shape(ty) {
            ty = element;
        }
        ty
    }

    /// Whether its values are only ever in memory.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Array(..) | Shape::Record(_))
    }

    /// `size_t`, or with a sign `ptrdiff_t`.
    pub fn address(&self, is_signed: bool) -> Type {
        Type::scalar(Scalar::integer(self.pointer_bytes, is_signed))
    }

    pub fn is_complete(&self, ty: Type) -> bool {
        match self.shape(ty) {
            Shape::Void | Shape::Array(_, None) => false,
            Shape::Record(index) => self.records[index].is_complete,
            _ => true,
        }
    }

    pub fn size(&self, ty: Type) -> u64 {
        match self.shape(ty) {
            Shape::Array(element, length) => self.size(element).saturating_mul(length.unwrap_or(0)),
            Shape::Record(index) => self.records[index].size,
            _ => self.align(ty).into(),
        }
    }

    pub fn align(&self, ty: Type) -> u32 {
        match self.shape(ty) {
            Shape::Error | Shape::Void => 1,
            Shape::Number(scalar, width) => scalar.bytes() * u32::from(width.next_power_of_two()),
            Shape::Atomic(scalar) => scalar.bytes(),
            Shape::AtomicFlag => 4,
            Shape::Sampler | Shape::Event | Shape::Image(..) | Shape::SampledImage(_) | Shape::Pointer(_) => {
                self.pointer_bytes
            }
            Shape::Array(element, _) => self.align(element),
            Shape::Record(index) => self.records[index].align,
        }
    }

    /// How many steps lead to its innermost part. A pointer to a struct that is completed later can double that.
    pub fn depth(&self, ty: Type) -> u32 {
        match self.shape(ty) {
            Shape::Pointer(Qualified { ty: inner, .. }) | Shape::Array(inner, _) => 1 + self.depth(inner),
            Shape::Record(index) => self.records[index].depth,
            _ => 0,
        }
    }

    /// The type as a struct's member in SPIR-V, where a pointer that leads to a struct points to bytes. So no type
    /// refers to itself, and none depends on which other structs its unit happens to define.
    pub fn as_field(&mut self, ty: Type) -> Type {
        let mut inner = ty;
        while let Shape::Pointer(Qualified { ty, .. }) | Shape::Array(ty, _) = self.shape(inner) {
            inner = ty;
        }
        match self.shape(ty) {
            _ if !matches!(self.shape(inner), Shape::Record(_)) => ty,
            Shape::Pointer(to) => self.pointer(to.with(Type::CHAR)),
            Shape::Array(element, length) => {
                let element = self.as_field(element);
                self.array(element, length)
            }
            _ => ty,
        }
    }
}
