//! Images: their formats, creation and queries.
//!
//! An image has three axes, and an array's index takes the first that its pixels leave free, as in OpenCL's origins.

#![expect(clippy::too_many_arguments, reason = "the signatures are OpenCL's")]

use opencl_sys::*;
use spirloom::{ChannelOrder, ChannelType, ImageDesc, ImageFormat, ImageType};

use crate::context::Context;
use crate::ffi::{HostPointer, In, Out};
use crate::info::Info;
use crate::memory::{self, Memory};
use crate::object::{self, Handle, Ref};
use crate::storage::Storage;
use crate::transfer::{Place, Shape, Triple};
use crate::{Result, device, ensure};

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

fn formats() -> impl Iterator<Item = (FormatCode, ImageFormat)> {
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

fn image_type(kind: cl_mem_object_type) -> Option<ImageType> {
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
fn describe(code: FormatCode, desc: &cl_image_desc, has_memory: bool) -> Result<Image> {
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

fn new(
    context: Ref<Context>,
    flags: cl_mem_flags,
    code: In<FormatCode>,
    desc: Option<cl_image_desc>,
    host: HostPointer,
) -> Result<Memory> {
    memory::check_flags(flags)?;
    let code = code.get().ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    let desc = desc.ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    let parent = Handle::<Memory>::from_address(desc.buffer.addr());
    let mut image = describe(code, &desc, !host.as_ptr().is_null() || !parent.is_null())?;
    let length = |image: &Image| image.strides[1].saturating_mul(image.size[2]);

    let mut memory = if !parent.is_null() || image.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER {
        ensure(
            matches!(image.kind, CL_MEM_OBJECT_IMAGE1D_BUFFER | CL_MEM_OBJECT_IMAGE2D),
            CL_INVALID_IMAGE_DESCRIPTOR,
        )?;
        let parent = parent.get().ok().filter(|parent| parent.image.is_none()).ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
        context.owns(&parent.context)?;
        let storage = parent.storage.slice(0, length(&image)).map_err(|_| CL_INVALID_IMAGE_SIZE)?;
        let view = Memory::within(parent, flags, storage)?;
        memory::check_host_pointer(flags, host).map(|()| view)?
    } else if flags & CL_MEM_USE_HOST_PTR != 0 {
        memory::check_host_pointer(flags, host)?;
        Memory::new(context, flags, Storage::borrowed(host, length(&image))?)
    } else {
        memory::check_host_pointer(flags, host)?;
        let given = Shape::new([0; 3], image.in_bytes(image.size), image.strides)?;
        let packed = image.host_shape(image.size, [0; 2])?;
        image.strides = packed.pitches;
        ensure(length(&image) as u64 <= device::max_allocation(), CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        let storage = Storage::zeroed(length(&image))?;
        if flags & CL_MEM_COPY_HOST_PTR != 0 {
            Place::new(&storage, packed)?.copy_from(&Place::on_host(host, given)?)?;
        }
        Memory::new(context, flags, storage)
    };
    // The engine has a limit of its own on the number of pixels.
    spirloom::Image::from_memory(image.description(), memory.storage.cells())
        .map_err(|_| CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
    memory.image = Some(image);
    Ok(memory)
}

pub fn create(
    context: Handle<Context>,
    flags: cl_mem_flags,
    code: In<FormatCode>,
    desc: In<cl_image_desc>,
    host: HostPointer,
) -> Result<Handle<Memory>> {
    object::create(new(context.get()?, flags, code, desc.get(), host)?)
}

pub fn create_with_properties(
    context: Handle<Context>,
    properties: In<cl_mem_properties>,
    flags: cl_mem_flags,
    code: In<FormatCode>,
    desc: In<cl_image_desc>,
    host: HostPointer,
) -> Result<Handle<Memory>> {
    let (context, properties) = (context.get()?, memory::properties(properties)?);
    let mut image = new(context, flags, code, desc.get(), host)?;
    image.properties = properties;
    object::create(image)
}

/// The OpenCL 1.1 calls, which have no descriptor and so blame the size.
fn create_old(
    context: Ref<Context>,
    flags: cl_mem_flags,
    code: In<FormatCode>,
    image_type: cl_mem_object_type,
    [image_width, image_height, image_depth]: Triple,
    [image_row_pitch, image_slice_pitch]: [usize; 2],
    host: HostPointer,
) -> Result<Handle<Memory>> {
    let desc = cl_image_desc {
        image_type,
        image_width,
        image_height,
        image_depth,
        image_array_size: 0,
        image_row_pitch,
        image_slice_pitch,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: std::ptr::null_mut(),
    };
    match new(context, flags, code, Some(desc), host) {
        Err(CL_INVALID_IMAGE_DESCRIPTOR) => Err(CL_INVALID_IMAGE_SIZE),
        other => object::create(other?),
    }
}

pub fn create_2d(
    context: Handle<Context>,
    flags: cl_mem_flags,
    code: In<FormatCode>,
    width: usize,
    height: usize,
    row_pitch: usize,
    host: HostPointer,
) -> Result<Handle<Memory>> {
    create_old(context.get()?, flags, code, CL_MEM_OBJECT_IMAGE2D, [width, height, 1], [row_pitch, 0], host)
}

pub fn create_3d(
    context: Handle<Context>,
    flags: cl_mem_flags,
    code: In<FormatCode>,
    width: usize,
    height: usize,
    depth: usize,
    row_pitch: usize,
    slice_pitch: usize,
    host: HostPointer,
) -> Result<Handle<Memory>> {
    let context = context.get()?;
    ensure(depth > 1, CL_INVALID_IMAGE_SIZE)?;
    create_old(context, flags, code, CL_MEM_OBJECT_IMAGE3D, [width, height, depth], [row_pitch, slice_pitch], host)
}

pub fn supported_formats(
    context: Handle<Context>,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    room: cl_uint,
    list: Out<FormatCode>,
    count: Out<cl_uint>,
) -> Result {
    context.get()?;
    memory::check_flags(flags)?;
    ensure(image_type(kind).is_some() && (room > 0 || list.is_null()), CL_INVALID_VALUE)?;
    list.set_all(formats().map(|(code, _)| code).take(room as usize));
    count.set(formats().count() as cl_uint);
    Ok(())
}

pub fn info(memory: Handle<Memory>, name: cl_image_info) -> Result<Info> {
    let memory = memory.get()?;
    let image = memory.image.ok_or(CL_INVALID_MEM_OBJECT)?;
    let [width, second, third] = image.size;
    let (height, depth, array_size) = match image.kind {
        CL_MEM_OBJECT_IMAGE1D_ARRAY => (0, 0, second),
        CL_MEM_OBJECT_IMAGE2D => (second, 0, 0),
        CL_MEM_OBJECT_IMAGE2D_ARRAY => (second, 0, third),
        CL_MEM_OBJECT_IMAGE3D => (second, third, 0),
        _ => (0, 0, 0),
    };
    Ok(match name {
        CL_IMAGE_FORMAT => Info::list(&image.code),
        CL_IMAGE_ELEMENT_SIZE => Info::size(image.format.pixel_size()),
        CL_IMAGE_ROW_PITCH => Info::size(image.pitches()[0]),
        CL_IMAGE_SLICE_PITCH => Info::size(image.pitches()[1]),
        CL_IMAGE_WIDTH => Info::size(width),
        CL_IMAGE_HEIGHT => Info::size(height),
        CL_IMAGE_DEPTH => Info::size(depth),
        CL_IMAGE_ARRAY_SIZE => Info::size(array_size),
        CL_IMAGE_BUFFER => Info::handle(memory.parent.as_ref().map(|parent| parent.handle()).unwrap_or_default()),
        CL_IMAGE_NUM_MIP_LEVELS | CL_IMAGE_NUM_SAMPLES => Info::uint(0),
        _ => return Err(CL_INVALID_VALUE),
    })
}
