//! The types of images and samplers.
//!
//! An image is held as a pointer to its pixels followed by the words of its [`Descriptor`], a sampler as one word, and
//! a sampled image as both. So they pass through calls, variables and memory as any struct does.

use engine::interface::{Access, Descriptor, ImageType};
use spirv::{AccessQualifier, Dim, Op};

use super::log::{Problem, Result};
use super::module::Module;
use super::types::{Id, Leaf, Number, Shape};
use super::words::Inst;

#[derive(Clone, Copy)]
pub(super) enum Opaque {
    Image(ImageType, Access),
    Sampler,
    SampledImage(ImageType),
}

impl Opaque {
    /// Each leaf with its offset.
    pub fn leaves(self) -> impl Iterator<Item = (Leaf, u64)> {
        let (pointer, words) = match self {
            Self::Image(..) => (Some((Leaf::Pointer, 0)), 2..2 + Descriptor::WORDS as u64),
            Self::Sampler => (None, 0..1),
            Self::SampledImage(_) => (Some((Leaf::Pointer, 0)), 2..3 + Descriptor::WORDS as u64),
        };
        pointer.into_iter().chain(words.map(|word| (Leaf::Number(Number::Int(32)), 4 * word)))
    }

    /// How many IR values it takes. In memory there is a word for each.
    pub fn parts(self) -> u32 {
        self.leaves().map(|(leaf, _)| if leaf == Leaf::Pointer { 2 } else { 1 }).sum()
    }
}

impl Module {
    /// `None` for a kind of image that is not supported.
    pub(super) fn read_opaque(&self, inst: &Inst) -> Result<Option<Opaque>> {
        Ok(match inst.op() {
            Some(Op::TypeImage) => image_type(inst)?,
            Some(Op::TypeSampledImage) => match self.declared_type(inst.word(1)?)?.shape {
                Shape::Opaque(Opaque::Image(image_type, _)) if image_type != ImageType::Image1dBuffer => {
                    Some(Opaque::SampledImage(image_type))
                }
                _ => None,
            },
            _ => Some(Opaque::Sampler),
        })
    }

    pub(super) fn opaque(&self, id: Id) -> Result<Opaque> {
        match self.ty(id)?.shape {
            Shape::Opaque(opaque) => Ok(opaque),
            _ => Err(Problem::invalid(format_args!("%{id} is used as an image or sampler type and is not one"))),
        }
    }
}

/// The type for colours that has the shape of an `OpTypeImage`.
pub(super) fn image_shape(inst: &Inst) -> Result<Option<ImageType>> {
    let (is_array, is_multisampled) = (inst.word(4)? != 0, inst.word(5)? != 0);
    Ok(Some(match (Dim::from_u32(inst.word(2)?), is_array) {
        _ if is_multisampled => return Ok(None),
        (Some(Dim::Dim1D), false) => ImageType::Image1d,
        (Some(Dim::Dim1D), true) => ImageType::Image1dArray,
        (Some(Dim::DimBuffer), false) => ImageType::Image1dBuffer,
        (Some(Dim::Dim2D), false) => ImageType::Image2d,
        (Some(Dim::Dim2D), true) => ImageType::Image2dArray,
        (Some(Dim::Dim3D), false) => ImageType::Image3d,
        _ => return Ok(None),
    }))
}

fn image_type(inst: &Inst) -> Result<Option<Opaque>> {
    let (Some(image_type), is_depth) = (image_shape(inst)?, inst.word(3)? == 1) else { return Ok(None) };
    let image_type = image_type.with_depth(is_depth);
    if image_type.is_depth() != is_depth {
        return Ok(None);
    }
    let access = match inst.word(8).ok().and_then(AccessQualifier::from_u32) {
        Some(AccessQualifier::ReadOnly) | None => Access::ReadOnly,
        Some(AccessQualifier::WriteOnly) => Access::WriteOnly,
        Some(AccessQualifier::ReadWrite) => Access::ReadWrite,
    };
    Ok(Some(Opaque::Image(image_type, access)))
}
