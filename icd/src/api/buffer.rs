//! The calls on buffers and sub-buffers.

#![expect(clippy::too_many_arguments, reason = "the signatures are OpenCL's")]

use opencl_sys::*;

use super::command::Command;
use super::pointer::{HostPointer, In, List, Opaque, Properties, triple};
use super::{created, memory};
use crate::commands::transfer::{self, Place};
use crate::objects::context::Context;
use crate::objects::memory::{Memory, check_flags};
use crate::objects::shape::{Shape, Triple};
use crate::objects::{Handle, Ref, device};
use crate::system::{ALIGNMENT, Storage};
use crate::{Result, ensure, tool};

unsafe fn new(context: Ref<Context>, flags: cl_mem_flags, size: usize, host: HostPointer) -> Result<Memory> {
    check_flags(flags)?;
    ensure(size > 0 && size as u64 <= device::max_allocation(), CL_INVALID_BUFFER_SIZE)?;
    memory::check_host_pointer(flags, host)?;
    // SAFETY: the client lends `size` bytes, for the buffer's life if it says so and otherwise for this call.
    let given = (!host.is_null()).then(|| unsafe { host.storage(&context, size) });
    let (storage, shared) = match given.transpose().map_err(|_| CL_INVALID_BUFFER_SIZE)? {
        Some((bytes, shared)) if flags & CL_MEM_USE_HOST_PTR != 0 => (tool::follow(bytes, true)?, shared),
        given => {
            // SAFETY: the client orders all uses of a buffer.
            let storage = tool::follow(unsafe { Storage::zeroed(size) }?, false)?;
            given.map_or(Ok(()), |(bytes, _)| storage.copy_from(0, &bytes, 0, size))?;
            (storage, None)
        }
    };
    let mut buffer = Memory::new(context, flags, storage);
    buffer.shared = shared;
    Ok(buffer)
}

pub unsafe fn create(
    context: Handle<Context>,
    flags: cl_mem_flags,
    size: usize,
    host: HostPointer,
) -> Result<Handle<Memory>> {
    // SAFETY: passed on from the client.
    created(unsafe { new(context.get()?, flags, size, host) }?)
}

pub unsafe fn create_with_properties(
    context: Handle<Context>,
    properties: Properties<cl_mem_properties>,
    flags: cl_mem_flags,
    size: usize,
    host: HostPointer,
) -> Result<Handle<Memory>> {
    let (context, properties) = (context.get()?, memory::properties(properties)?);
    // SAFETY: passed on from the client.
    let mut buffer = unsafe { new(context, flags, size, host) }?;
    buffer.properties = properties;
    created(buffer)
}

pub fn create_sub(
    parent: Handle<Memory>,
    flags: cl_mem_flags,
    kind: cl_buffer_create_type,
    region: In<cl_buffer_region>,
) -> Result<Handle<Memory>> {
    let parent = parent.get()?;
    ensure(parent.image.is_none() && parent.parent.is_none(), CL_INVALID_MEM_OBJECT)?;
    ensure(kind == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE)?;
    let region = region.get().ok_or(CL_INVALID_VALUE)?;
    let storage = parent.storage.slice(region.origin, region.size)?;
    let buffer = Memory::within(parent, flags, storage)?;
    ensure(region.size > 0, CL_INVALID_BUFFER_SIZE)?;
    ensure(region.origin.is_multiple_of(ALIGNMENT), CL_MISALIGNED_SUB_BUFFER_OFFSET)?;
    created(buffer)
}

pub fn used_by(command: &Command, buffer: Handle<Memory>) -> Result<Ref<Memory>> {
    let buffer = memory::used_by(command, buffer)?;
    ensure(buffer.image.is_none(), CL_INVALID_MEM_OBJECT).map(|()| buffer)
}

fn rectangle(origin: In<Triple>, region: In<Triple>, pitches: [usize; 2]) -> Result<Shape> {
    let shape = Shape::new(triple(origin)?, triple(region)?, pitches)?;
    ensure(shape.pitches[1].is_multiple_of(shape.pitches[0]), CL_INVALID_VALUE).map(|()| shape)
}

/// Enqueues a read or a write of a buffer by the host, as `kind` says.
fn with_host(command: Command, kind: cl_command_type, buffer: &Memory, inside: Place, outside: Place) -> Result {
    if matches!(kind, CL_COMMAND_READ_BUFFER | CL_COMMAND_READ_BUFFER_RECT) {
        buffer.check_host_reads()?;
        command.submit(kind, transfer::copy(inside, outside))
    } else {
        buffer.check_host_writes()?;
        command.submit(kind, transfer::copy(outside, inside))
    }
}

/// `clEnqueueReadBuffer` or `clEnqueueWriteBuffer`, as `KIND` says.
pub unsafe fn host_range<const KIND: cl_command_type>(
    command: Command,
    buffer: Handle<Memory>,
    blocking: cl_bool,
    offset: usize,
    size: usize,
    host: HostPointer,
) -> Result {
    let buffer = used_by(&command, buffer)?;
    let inside = Place::in_object(&buffer, Shape::linear(offset, size)?)?;
    // SAFETY: the client lends `size` bytes until the command has ended.
    let outside = unsafe { host.place(&command.queue.context, Shape::linear(0, size)?) }?;
    with_host(command.blocking(blocking), KIND, &buffer, inside, outside)
}

/// `clEnqueueReadBufferRect` or `clEnqueueWriteBufferRect`, as `KIND` says.
pub unsafe fn host_rect<const KIND: cl_command_type>(
    command: Command,
    buffer: Handle<Memory>,
    blocking: cl_bool,
    origin: In<Triple>,
    host_origin: In<Triple>,
    region: In<Triple>,
    row_pitch: usize,
    slice_pitch: usize,
    host_row_pitch: usize,
    host_slice_pitch: usize,
    host: HostPointer,
) -> Result {
    let buffer = used_by(&command, buffer)?;
    let inside = Place::in_object(&buffer, rectangle(origin, region, [row_pitch, slice_pitch])?)?;
    let shape = rectangle(host_origin, region, [host_row_pitch, host_slice_pitch])?;
    // SAFETY: the client lends the rectangle that it describes until the command has ended.
    let outside = unsafe { host.place(&command.queue.context, shape) }?;
    with_host(command.blocking(blocking), KIND, &buffer, inside, outside)
}

pub fn copy(
    command: Command,
    source: Handle<Memory>,
    target: Handle<Memory>,
    source_offset: usize,
    target_offset: usize,
    size: usize,
) -> Result {
    let (source, target) = (used_by(&command, source)?, used_by(&command, target)?);
    let from = Place::in_object(&source, Shape::linear(source_offset, size)?)?;
    let to = Place::in_object(&target, Shape::linear(target_offset, size)?)?;
    command.submit(CL_COMMAND_COPY_BUFFER, transfer::copy_apart(from, to)?)
}

pub fn copy_rect(
    command: Command,
    source: Handle<Memory>,
    target: Handle<Memory>,
    source_origin: In<Triple>,
    target_origin: In<Triple>,
    region: In<Triple>,
    source_row_pitch: usize,
    source_slice_pitch: usize,
    target_row_pitch: usize,
    target_slice_pitch: usize,
) -> Result {
    let same_buffer = source == target;
    let (source, target) = (used_by(&command, source)?, used_by(&command, target)?);
    let from = rectangle(source_origin, region, [source_row_pitch, source_slice_pitch])?;
    let to = rectangle(target_origin, region, [target_row_pitch, target_slice_pitch])?;
    ensure(!same_buffer || from.pitches[0] == to.pitches[0] || from.pitches[1] == to.pitches[1], CL_INVALID_VALUE)?;
    let (from, to) = (Place::in_object(&source, from)?, Place::in_object(&target, to)?);
    command.submit(CL_COMMAND_COPY_BUFFER_RECT, transfer::copy_apart(from, to)?)
}

/// Checks a pattern with which `size` bytes from `start` are to be filled.
pub fn pattern(pattern: List<u8>, start: usize, size: usize) -> Result<Vec<u8>> {
    ensure(pattern.len().is_power_of_two() && pattern.len() <= ALIGNMENT, CL_INVALID_VALUE)?;
    ensure(start.is_multiple_of(pattern.len()) && size.is_multiple_of(pattern.len()), CL_INVALID_VALUE)?;
    pattern.non_empty()
}

pub fn fill(command: Command, buffer: Handle<Memory>, bytes: List<u8>, offset: usize, size: usize) -> Result {
    let place = Place::in_object(&used_by(&command, buffer)?, Shape::linear(offset, size)?)?;
    command.submit(CL_COMMAND_FILL_BUFFER, transfer::fill(place, pattern(bytes, offset, size)?))
}

pub fn map(
    command: Command,
    buffer: Handle<Memory>,
    blocking: cl_bool,
    flags: cl_map_flags,
    offset: usize,
    size: usize,
) -> Result<Opaque> {
    let buffer = used_by(&command, buffer)?;
    ensure(size > 0 && buffer.storage.slice(offset, size).is_ok(), CL_INVALID_VALUE)?;
    memory::map(command.blocking(blocking), CL_COMMAND_MAP_BUFFER, &buffer, flags, Shape::linear(offset, size)?)
}
