//! The types of a shader's images. A cube is an array of 2D images, six for each.

use alloc::{format, string::String};

use engine::interface::{Access, ChannelOrder, ChannelType, ImageType, Role};
use spirv::{Dim, ImageFormat, Op, StorageClass};

use crate::spirv::image::{Opaque, image_shape};
use crate::spirv::log::Result;
use crate::spirv::module::Module;
use crate::spirv::types::{Id, Shape};
use crate::spirv::words::Inst;

impl Module {
    /// What a type declaration means, where a kernel's would mean something else. A variable that holds a descriptor
    /// never changes, so a pointer to one is held as the descriptor itself.
    pub(super) fn shader_opaque(&self, inst: &Inst) -> Result<Option<Opaque>> {
        let opaque = |id: Id| match self.declared_type(id).map(|ty| &ty.shape) {
            Ok(&Shape::Opaque(opaque)) => Some(opaque),
            _ => None,
        };
        Ok(match inst.op() {
            Some(Op::TypePointer) if inst.word(1)? == StorageClass::UniformConstant as u32 => opaque(inst.word(2)?),
            Some(Op::TypeImage) => {
                let kind = if is_cube(inst) && inst.word(5)? == 0 {
                    Some(ImageType::Image2dArray)
                } else {
                    image_shape(inst)?
                };
                let access = if inst.word(6)? == 1 { Access::ReadOnly } else { Access::ReadWrite };
                kind.map(|kind| Opaque::Image(kind, access))
            }
            // A texel buffer has no use for a sampler.
            Some(Op::TypeSampledImage) => {
                opaque(inst.word(1)?).filter(|image| matches!(image, Opaque::Image(ImageType::Image1dBuffer, _)))
            }
            _ => None,
        })
    }

    /// The `OpTypeImage` of an image, of a sampled image, or of a pointer to either.
    pub(in crate::spirv) fn image_declaration(&self, ty: Id) -> Result<Inst<'_>> {
        let inner = |inst: &Inst| match inst.op() {
            Some(Op::TypePointer) => self.declaration(inst.word(2).ok()?),
            Some(Op::TypeSampledImage) => self.declaration(inst.word(1).ok()?),
            _ => None,
        };
        let mut chain = core::iter::successors(self.declaration(ty), inner).take(3);
        chain.find(|inst| inst.op() == Some(Op::TypeImage)).ok_or_else(|| self.is_not(ty, "the type of an image"))
    }

    /// Its type in GLSL, and the format that it asks for.
    pub(in crate::spirv) fn describe_image(&self, image: &Inst, access: Access) -> Result<(String, Role)> {
        let (_, prefix) = self.spell_scalar(image.word(1)?)?;
        let qualifier = match (image.word(6)? == 2, access) {
            (false, _) | (_, Access::ReadWrite) => "",
            (_, Access::ReadOnly) => "readonly ",
            (_, Access::WriteOnly) => "writeonly ",
        };
        let dimensions = match Dim::from_u32(image.word(2)?) {
            Some(Dim::Dim1D) => "1D",
            Some(Dim::Dim3D) => "3D",
            Some(Dim::DimCube) => "Cube",
            Some(Dim::DimBuffer) => "Buffer",
            _ => "2D",
        };
        let (kind, array) =
            (if image.word(6)? == 2 { "image" } else { "texture" }, if image.word(4)? == 0 { "" } else { "Array" });
        let usual = match prefix.as_bytes() {
            [b'i', ..] => ChannelType::Sint32,
            [b'u', ..] => ChannelType::Uint32,
            _ => ChannelType::Unorm8,
        };
        let declared = ImageFormat::from_u32(image.word(7)?).and_then(format_of);
        let (order, channel) = declared.unwrap_or((ChannelOrder::Rgba, usual));
        Ok((format!("{qualifier}{prefix}{kind}{dimensions}{array}"), Role::Texels(order, channel, is_cube(image))))
    }
}

pub(in crate::spirv) fn is_cube(image: &Inst) -> bool {
    image.word(2).ok() == Some(Dim::DimCube as u32)
}

/// `None` for one that is packed or not given.
fn format_of(format: ImageFormat) -> Option<(ChannelOrder, ChannelType)> {
    use ImageFormat::*;
    let rows = [
        (ChannelType::Float, [R32f, Rg32f, Rgba32f]),
        (ChannelType::Half, [R16f, Rg16f, Rgba16f]),
        (ChannelType::Unorm8, [R8, Rg8, Rgba8]),
        (ChannelType::Unorm16, [R16, Rg16, Rgba16]),
        (ChannelType::Snorm8, [R8Snorm, Rg8Snorm, Rgba8Snorm]),
        (ChannelType::Snorm16, [R16Snorm, Rg16Snorm, Rgba16Snorm]),
        (ChannelType::Sint8, [R8i, Rg8i, Rgba8i]),
        (ChannelType::Sint16, [R16i, Rg16i, Rgba16i]),
        (ChannelType::Sint32, [R32i, Rg32i, Rgba32i]),
        (ChannelType::Uint8, [R8ui, Rg8ui, Rgba8ui]),
        (ChannelType::Uint16, [R16ui, Rg16ui, Rgba16ui]),
        (ChannelType::Uint32, [R32ui, Rg32ui, Rgba32ui]),
    ];
    let orders = [ChannelOrder::R, ChannelOrder::Rg, ChannelOrder::Rgba];
    rows.into_iter().find_map(|(channel, row)| Some((orders[row.iter().position(|&it| it == format)?], channel)))
}
