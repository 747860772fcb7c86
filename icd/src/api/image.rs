//! The calls that make images and ask about them.

#![expect(clippy::too_many_arguments, reason = "the signatures are OpenCL's")]

use opencl_sys::*;

use super::info::Info;
use super::pointer::{HostPointer, In, Out, Properties, Room};
use super::{created, memory};
use crate::commands::transfer::Place;
use crate::objects::context::Context;
use crate::objects::image::{FormatCode, describe, formats, image_type};
use crate::objects::memory::{Memory, check_flags};
use crate::objects::shape::{Shape, Triple};
use crate::objects::{Handle, Ref, device};
use crate::system::Storage;
use crate::{Result, ensure, tool};

unsafe fn new(
    context: Ref<Context>,
    flags: cl_mem_flags,
    code: In<FormatCode>,
    desc: Option<cl_image_desc>,
    host: HostPointer,
) -> Result<Memory> {
    check_flags(flags)?;
    let code = code.get().ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    let desc = desc.ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    let parent = Handle::<Memory>::from_address(desc.buffer.addr());
    let mut image = describe(code, &desc, !host.is_null() || !parent.is_null())?;

    let mut memory = if !parent.is_null() || image.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER {
        ensure(
            matches!(image.kind, CL_MEM_OBJECT_IMAGE1D_BUFFER | CL_MEM_OBJECT_IMAGE2D),
            CL_INVALID_IMAGE_DESCRIPTOR,
        )?;
        let parent = parent.get().map_err(|_| CL_INVALID_IMAGE_DESCRIPTOR)?;
        context.owns(&parent.context)?;
        if let Some(other) = &parent.image {
            image = image.viewing(other, desc.image_row_pitch)?;
        }
        let storage = parent.storage.slice(0, image.len()).map_err(|_| CL_INVALID_IMAGE_SIZE)?;
        let view = Memory::within(parent, flags, storage)?;
        memory::check_host_pointer(flags, host).map(|()| view)?
    } else if flags & CL_MEM_USE_HOST_PTR != 0 {
        memory::check_host_pointer(flags, host)?;
        // SAFETY: the client lends the image that it describes for the life of the object, and orders all uses of it.
        let (storage, _) = unsafe { host.storage(&context, image.len()) }?;
        Memory::new(context, flags, tool::follow(storage, true)?)
    } else {
        memory::check_host_pointer(flags, host)?;
        let given = Shape::new([0; 3], image.in_bytes(image.size), image.strides)?;
        let packed = image.host_shape(image.size, [0; 2])?;
        image.strides = packed.pitches;
        ensure(image.len() as u64 <= device::max_allocation(), CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        // SAFETY: the client orders all uses of an image.
        let storage = tool::follow(unsafe { Storage::zeroed(image.len()) }?, false)?;
        if flags & CL_MEM_COPY_HOST_PTR != 0 {
            // SAFETY: the client lends the image that it describes for this call.
            Place::new(&storage, packed)?.copy_from(&unsafe { host.place(&context, given) }?)?;
        }
        Memory::new(context, flags, storage)
    };
    // The engine has a limit of its own on the number of pixels.
    spirloom::Image::from_memory(image.description(), memory.storage.cells())
        .map_err(|_| CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
    memory.image = Some(image);
    Ok(memory)
}

pub unsafe fn create(
    context: Handle<Context>,
    flags: cl_mem_flags,
    code: In<FormatCode>,
    desc: In<cl_image_desc>,
    host: HostPointer,
) -> Result<Handle<Memory>> {
    // SAFETY: passed on from the client.
    created(unsafe { new(context.get()?, flags, code, desc.get(), host) }?)
}

pub unsafe fn create_with_properties(
    context: Handle<Context>,
    properties: Properties<cl_mem_properties>,
    flags: cl_mem_flags,
    code: In<FormatCode>,
    desc: In<cl_image_desc>,
    host: HostPointer,
) -> Result<Handle<Memory>> {
    let (context, properties) = (context.get()?, memory::properties(properties)?);
    // SAFETY: passed on from the client.
    let mut image = unsafe { new(context, flags, code, desc.get(), host) }?;
    image.properties = properties;
    created(image)
}

/// The OpenCL 1.1 calls, which have no descriptor and so blame the size.
unsafe fn create_old(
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
    // SAFETY: passed on from the client.
    match unsafe { new(context, flags, code, Some(desc), host) } {
        Err(CL_INVALID_IMAGE_DESCRIPTOR) => Err(CL_INVALID_IMAGE_SIZE),
        other => created(other?),
    }
}

pub unsafe fn create_2d(
    context: Handle<Context>,
    flags: cl_mem_flags,
    code: In<FormatCode>,
    width: usize,
    height: usize,
    row_pitch: usize,
    host: HostPointer,
) -> Result<Handle<Memory>> {
    // SAFETY: passed on from the client.
    unsafe { create_old(context.get()?, flags, code, CL_MEM_OBJECT_IMAGE2D, [width, height, 1], [row_pitch, 0], host) }
}

pub unsafe fn create_3d(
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
    let (size, pitches) = ([width, height, depth], [row_pitch, slice_pitch]);
    // SAFETY: passed on from the client.
    unsafe { create_old(context, flags, code, CL_MEM_OBJECT_IMAGE3D, size, pitches, host) }
}

pub fn supported_formats(
    context: Handle<Context>,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    list: Room<FormatCode>,
    count: Out<cl_uint>,
) -> Result {
    context.get()?;
    check_flags(flags)?;
    let image_type = image_type(kind).ok_or(CL_INVALID_VALUE)?;
    ensure(list.len() > 0 || list.is_null(), CL_INVALID_VALUE)?;
    list.fill(formats(image_type).map(|(code, _)| code));
    count.set(formats(image_type).count() as cl_uint);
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
        CL_IMAGE_BUFFER => {
            let buffer = memory.parent.as_ref().filter(|parent| parent.image.is_none());
            Info::handle(buffer.map(|buffer| buffer.handle()).unwrap_or_default())
        }
        CL_IMAGE_NUM_MIP_LEVELS | CL_IMAGE_NUM_SAMPLES => Info::uint(0),
        _ => return Err(CL_INVALID_VALUE),
    })
}
