//! The formats and layouts of images.
//!
//! An image has three axes, and an array's index takes the first that its pixels leave free, as in OpenCL's origins.

use opencl_sys::*;
use spirloom::{ChannelOrder, ChannelType, ImageDesc, ImageFormat, ImageType};

use super::device;
use super::shape::{Shape, Triple};
use crate::{Result, ensure};

/// Of cl_khr_gl_depth_images, and not in `opencl-sys`.
const CL_DEPTH_STENCIL: cl_channel_order = 0x10be;
const CL_UNORM_INT24: cl_channel_type = 0x10df;

const ORDERS: [(cl_channel_order, ChannelOrder); 13] = [
    (CL_R, ChannelOrder::R),
    (CL_RG, ChannelOrder::Rg),
    (CL_RGBA, ChannelOrder::Rgba),
    (CL_BGRA, ChannelOrder::Bgra),
    (CL_A, ChannelOrder::A),
    (CL_RA, ChannelOrder::Ra),
    (CL_ARGB, ChannelOrder::Argb),
    (CL_ABGR, ChannelOrder::Abgr),
    (CL_INTENSITY, ChannelOrder::Intensity),
    (CL_LUMINANCE, ChannelOrder::Luminance),
    (CL_DEPTH, ChannelOrder::Depth),
    (CL_sRGBA, ChannelOrder::Srgba),
    (CL_sBGRA, ChannelOrder::Sbgra),
];

/// The order of a 2D image that views another's pixels, with that other's order.
const VIEWS: [[cl_channel_order; 2]; 5] =
    [[CL_sRGBA, CL_RGBA], [CL_RGBA, CL_sRGBA], [CL_sBGRA, CL_BGRA], [CL_BGRA, CL_sBGRA], [CL_DEPTH, CL_R]];

const CHANNEL_TYPES: [(cl_channel_type, ChannelType); 12] = [
    (CL_SNORM_INT8, ChannelType::Snorm8),
    (CL_SNORM_INT16, ChannelType::Snorm16),
    (CL_UNORM_INT8, ChannelType::Unorm8),
    (CL_UNORM_INT16, ChannelType::Unorm16),
    (CL_SIGNED_INT8, ChannelType::Sint8),
    (CL_SIGNED_INT16, ChannelType::Sint16),
    (CL_SIGNED_INT32, ChannelType::Sint32),
    (CL_UNSIGNED_INT8, ChannelType::Uint8),
    (CL_UNSIGNED_INT16, ChannelType::Uint16),
    (CL_UNSIGNED_INT32, ChannelType::Uint32),
    (CL_HALF_FLOAT, ChannelType::Half),
    (CL_FLOAT, ChannelType::Float),
];

/// A `cl_image_format`: the channel order, then the channel type.
pub type FormatCode = [cl_uint; 2];

#[derive(Clone, Copy)]
pub struct Image {
    pub kind: cl_mem_object_type,
    pub image_type: ImageType,
    pub code: FormatCode,
    pub format: ImageFormat,
    pub size: Triple,
    /// The bytes between neighbours along the second and third axes.
    pub strides: [usize; 2],
}

impl Image {
    pub fn has_slices(&self) -> bool {
        matches!(self.kind, CL_MEM_OBJECT_IMAGE1D_ARRAY | CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D)
    }

    /// The row and slice pitches as OpenCL reports them.
    pub fn pitches(&self) -> [usize; 2] {
        match self.kind {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [self.strides[0]; 2],
            _ => [self.strides[0], if self.has_slices() { self.strides[1] } else { 0 }],
        }
    }

    /// The bytes that it takes, or more than any memory has.
    pub fn len(&self) -> usize {
        self.strides[1].saturating_mul(self.size[2])
    }

    pub fn in_bytes(&self, [x, y, z]: Triple) -> Triple {
        [x * self.format.pixel_size(), y, z]
    }

    /// How `pixels`, no more than the image has, lie in client memory with OpenCL's row and slice pitches.
    pub fn host_shape(&self, pixels: Triple, [row, slice]: [usize; 2]) -> Result<Shape> {
        let pitches = match self.kind {
            CL_MEM_OBJECT_IMAGE1D_ARRAY if slice != 0 => [slice, 0],
            CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D => [row, slice],
            _ => [row, 0],
        };
        Shape::new([0; 3], self.in_bytes(pixels), pitches)
    }

    pub fn description(&self) -> ImageDesc {
        let [row, slice] = self.pitches();
        ImageDesc::new(self.image_type, self.format, self.size).with_pitches(row, slice)
    }

    /// This image as a view of another's pixels. A row pitch that was left out is the other's.
    pub fn viewing(self, other: &Image, row_pitch: usize) -> Result<Image> {
        let is_alike = [self.kind, other.kind] == [CL_MEM_OBJECT_IMAGE2D; 2] && self.size == other.size;
        ensure(is_alike && [0, other.strides[0]].contains(&row_pitch), CL_INVALID_IMAGE_DESCRIPTOR)?;
        let orders = [self.code[0], other.code[0]];
        let is_compatible = self.code[1] == other.code[1] && (orders[0] == orders[1] || VIEWS.contains(&orders));
        ensure(is_compatible, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR).map(|()| Image { strides: other.strides, ..self })
    }
}

/// Those that an image of this type can have.
pub fn formats(image_type: ImageType) -> impl Iterator<Item = (FormatCode, ImageFormat)> {
    let has_depths = image_type.with_depth(true).is_depth();
    let orders = ORDERS.into_iter().filter(move |&(code, _)| code != CL_DEPTH || has_depths);
    orders.flat_map(|(order_code, order)| {
        let format =
            move |(type_code, data_type)| Some(([order_code, type_code], ImageFormat::new(order, data_type).ok()?));
        CHANNEL_TYPES.into_iter().filter_map(format)
    })
}

/// Whether OpenCL has such a format, on any device.
fn exists([order, data_type]: FormatCode) -> bool {
    let is_packed_order = [CL_RGB, CL_RGBx].contains(&order);
    match data_type {
        CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 | CL_UNORM_INT_101010 => is_packed_order,
        CL_UNORM_INT_101010_2 => order == CL_RGBA,
        CL_UNORM_INT24 => order == CL_DEPTH_STENCIL,
        CL_SNORM_INT8..=CL_FLOAT => (CL_R..=CL_ABGR).contains(&order) && !is_packed_order,
        _ => false,
    }
}

pub fn image_type(kind: cl_mem_object_type) -> Option<ImageType> {
    Some(match kind {
        CL_MEM_OBJECT_IMAGE1D => ImageType::Image1d,
        CL_MEM_OBJECT_IMAGE1D_BUFFER => ImageType::Image1dBuffer,
        CL_MEM_OBJECT_IMAGE1D_ARRAY => ImageType::Image1dArray,
        CL_MEM_OBJECT_IMAGE2D => ImageType::Image2d,
        CL_MEM_OBJECT_IMAGE2D_ARRAY => ImageType::Image2dArray,
        CL_MEM_OBJECT_IMAGE3D => ImageType::Image3d,
        _ => return None,
    })
}

/// Checks a descriptor, and returns the image as it lies in the client's memory or buffer.
pub fn describe(code: FormatCode, desc: &cl_image_desc, has_memory: bool) -> Result<Image> {
    ensure(exists(code), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    let kind = desc.image_type;
    let image_type = image_type(kind).ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    let (_, format) = formats(image_type).find(|(known, _)| *known == code).ok_or(CL_IMAGE_FORMAT_NOT_SUPPORTED)?;
    ensure(desc.num_mip_levels == 0 && desc.num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR)?;
    let size = match kind {
        CL_MEM_OBJECT_IMAGE1D_ARRAY => [desc.image_width, desc.image_array_size, 1],
        CL_MEM_OBJECT_IMAGE2D => [desc.image_width, desc.image_height, 1],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => [desc.image_width, desc.image_height, desc.image_array_size],
        CL_MEM_OBJECT_IMAGE3D => [desc.image_width, desc.image_height, desc.image_depth],
        _ => [desc.image_width, 1, 1],
    };
    let limit = device::engine().max_image_size(image_type);
    ensure(size.iter().zip(limit).all(|(size, limit)| (1..=limit).contains(size)), CL_INVALID_IMAGE_SIZE)?;
    let image = Image { kind, image_type, code, format, size, strides: [0; 2] };
    let pitches = [desc.image_row_pitch, if image.has_slices() { desc.image_slice_pitch } else { 0 }];
    let whole_pixels = pitches.iter().all(|pitch| pitch.is_multiple_of(format.pixel_size()));
    let is_over_buffer = kind == CL_MEM_OBJECT_IMAGE2D && !desc.buffer.is_null();
    ensure(whole_pixels || !is_over_buffer, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    ensure(whole_pixels && (has_memory || pitches == [0; 2]), CL_INVALID_IMAGE_DESCRIPTOR)?;
    let shape = image.host_shape(size, pitches).map_err(|_| CL_INVALID_IMAGE_DESCRIPTOR)?;
    let row = if pitches[0] == 0 { size[0] * format.pixel_size() } else { pitches[0] };
    ensure(pitches[1].is_multiple_of(row), CL_INVALID_IMAGE_DESCRIPTOR)?;
    Ok(Image { strides: shape.pitches, ..image })
}
