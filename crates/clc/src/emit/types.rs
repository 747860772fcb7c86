//! Types. SPIR-V's integers have no sign, a `bool` is a byte, and a pointer to `void` points to bytes.

use alloc::vec::Vec;

use spirv::{AccessQualifier, Capability, Decoration, Dim, Op, StorageClass};

use super::emitter::Emitter;
use super::writer::Id;
use crate::types::{Access, Image, Scalar, Shape, Space, Type};

impl Emitter<'_> {
    pub(super) fn ty(&mut self, ty: Type) -> Id {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let id = match self.tree.types.shape(ty) {
            Shape::Error | Shape::Void => self.out.unique(Op::TypeVoid, None, &[]),
            Shape::Sampler => self.out.unique(Op::TypeSampler, None, &[]),
            Shape::Event => self.out.unique(Op::TypeEvent, None, &[]),
            Shape::Number(scalar, width) => self.number_type(scalar, width),
            Shape::Atomic(scalar) => self.number_type(scalar, 1),
            Shape::AtomicFlag => self.number_type(Scalar::Int, 1),
            Shape::Image(image, access) => self.image_type(image, access),
            Shape::SampledImage(image) => {
                let image = self.image_type(image, Access::Read);
                self.out.unique(Op::TypeSampledImage, None, &[image])
            }
            Shape::Pointer(to) => {
                let pointee = self.ty(if to.ty == Type::VOID { Type::CHAR } else { to.ty });
                self.pointer_type(to.space.class(), pointee)
            }
            Shape::Array(_, None | Some(0)) => self.out.unique(Op::TypeStruct, None, &[]),
            Shape::Array(element, Some(length)) => {
                let element = self.ty(element);
                self.array_type(element, length)
            }
            Shape::Record(_) => self.record_type(ty),
        };
        self.types.insert(ty, id);
        id
    }

    fn number_type(&mut self, scalar: Scalar, width: u8) -> Id {
        let capability = match scalar {
            _ if width > 4 => Capability::Vector16,
            _ if width > 1 => Capability::Kernel,
            Scalar::Bool | Scalar::Char | Scalar::UChar => Capability::Int8,
            Scalar::Short | Scalar::UShort => Capability::Int16,
            Scalar::Long | Scalar::ULong => Capability::Int64,
            Scalar::Half => Capability::Float16Buffer,
            Scalar::Double => Capability::Float64,
            Scalar::Int | Scalar::UInt | Scalar::Float | Scalar::Truth => Capability::Kernel,
        };
        self.out.require(capability);
        match scalar {
            _ if width > 1 => {
                let component = self.number_type(scalar, 1);
                self.out.unique(Op::TypeVector, None, &[component, width.into()])
            }
            Scalar::Truth => self.out.unique(Op::TypeBool, None, &[]),
            _ if scalar.is_float() => self.out.unique(Op::TypeFloat, None, &[scalar.bits()]),
            _ => self.out.unique(Op::TypeInt, None, &[scalar.bits(), 0]),
        }
    }

    fn image_type(&mut self, image: Image, access: Access) -> Id {
        let (dimensions, capability) = match image {
            Image::Line | Image::Lines => (Dim::Dim1D, Capability::Sampled1D),
            Image::Buffer => (Dim::DimBuffer, Capability::SampledBuffer),
            Image::Plane | Image::Planes | Image::DepthPlane | Image::DepthPlanes => {
                (Dim::Dim2D, Capability::ImageBasic)
            }
            Image::Volume => (Dim::Dim3D, Capability::ImageBasic),
        };
        let (qualifier, for_access) = match access {
            Access::Read => (AccessQualifier::ReadOnly, Capability::ImageBasic),
            Access::Write => (AccessQualifier::WriteOnly, Capability::ImageBasic),
            Access::ReadWrite => (AccessQualifier::ReadWrite, Capability::ImageReadWrite),
        };
        [Capability::ImageBasic, capability, for_access].into_iter().for_each(|it| self.out.require(it));
        let (void, is_array) =
            (self.ty(Type::VOID), matches!(image, Image::Lines | Image::Planes | Image::DepthPlanes));
        let operands = [void, dimensions as u32, image.is_depth().into(), is_array.into(), 0, 0, 0, qualifier as u32];
        self.out.unique(Op::TypeImage, None, &operands)
    }

    pub(super) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        if class == Space::Generic.class() {
            self.out.require(Capability::GenericPointer);
        }
        self.out.unique(Op::TypePointer, None, &[class as u32, pointee])
    }

    pub(super) fn array_type(&mut self, element: Id, length: u64) -> Id {
        let length = self.number(self.tree.types.address(false), length);
        self.out.unique(Op::TypeArray, None, &[element, length])
    }

    pub(super) fn struct_type(&mut self, fields: &[Id], is_packed: bool) -> Id {
        let id = self.out.fresh(Op::TypeStruct, None, fields);
        if is_packed {
            self.out.decorate(id, Decoration::CPacked, &[]);
        }
        id
    }

    fn record_type(&mut self, ty: Type) -> Id {
        let (fields, is_packed) =
            self.tree.types.record(ty).map_or((&[][..], false), |it| (&it.fields[..], it.is_packed));
        let mut ids = Vec::with_capacity(fields.len());
        for &field in fields {
            ids.push(self.ty(field));
        }
        self.struct_type(&ids, is_packed)
    }
}
