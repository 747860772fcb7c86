//! The formats and layouts of images.
//!
//! An image has three axes, and an array's index takes the first that its pixels leave free, as in OpenCL's origins.

use opencl_sys::*;
use spirloom::{ChannelOrder, ChannelType, ImageDesc, ImageFormat, ImageType};

use super::device;
use super::shape::{Shape, Triple};
use crate::{Result, ensure};

const ORDERS: [(cl_channel_order, ChannelOrder); 4] =
    [(CL_R, ChannelOrder::R), (CL_RG, ChannelOrder::Rg), (CL_RGBA, ChannelOrder::Rgba), (CL_BGRA, ChannelOrder::Bgra)];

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
}

pub fn formats() -> impl Iterator<Item = (FormatCode, ImageFormat)> {
    ORDERS.into_iter().flat_map(|(order_code, order)| {
        let format =
            move |(type_code, data_type)| Some(([order_code, type_code], ImageFormat::new(order, data_type).ok()?));
        CHANNEL_TYPES.into_iter().filter_map(format)
    })
}

fn format(code: FormatCode) -> Result<ImageFormat> {
    formats().find(|(known, _)| *known == code).map(|(_, format)| format).ok_or_else(|| {
        let [order, data_type] = code;
        let packed = matches!(data_type, CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 | CL_UNORM_INT_101010);
        let exists = (CL_R..=CL_ABGR).contains(&order) && (CL_SNORM_INT8..=CL_UNORM_INT_101010_2).contains(&data_type);
        let fits = packed == [CL_RGB, CL_RGBx].contains(&order);
        if exists && fits { CL_IMAGE_FORMAT_NOT_SUPPORTED } else { CL_INVALID_IMAGE_FORMAT_DESCRIPTOR }
    })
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
    let format = format(code)?;
    let kind = desc.image_type;
    let image_type = image_type(kind).ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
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
    ensure(whole_pixels && (has_memory || pitches == [0; 2]), CL_INVALID_IMAGE_DESCRIPTOR)?;
    let shape = image.host_shape(size, pitches).map_err(|_| CL_INVALID_IMAGE_DESCRIPTOR)?;
    Ok(Image { strides: shape.pitches, ..image })
}
