//! The calls that read, write, copy, fill and map images.

#![expect(clippy::too_many_arguments, reason = "the signatures are OpenCL's")]

use opencl_sys::*;

use super::command::Command;
use super::pointer::{Array, HostPointer, In, Opaque, Out, triple};
use super::{buffer, memory};
use crate::commands::color;
use crate::commands::transfer::{self, Place};
use crate::objects::image::Image;
use crate::objects::memory::Memory;
use crate::objects::shape::{Shape, Triple};
use crate::objects::{Handle, Ref};
use crate::{Result, ensure};

/// A box of pixels within an image.
struct Pixels {
    memory: Ref<Memory>,
    image: Image,
    shape: Shape,
}

impl Pixels {
    fn new(command: &Command, image: Handle<Memory>, origin: In<Triple>, region: In<Triple>) -> Result<Pixels> {
        let memory = memory::used_by(command, image)?;
        let image = memory.image.ok_or(CL_INVALID_MEM_OBJECT)?;
        let (origin, region) = (triple(origin)?, triple(region)?);
        ensure((0..3).all(|axis| origin[axis].saturating_add(region[axis]) <= image.size[axis]), CL_INVALID_VALUE)?;
        let shape = Shape::new(image.in_bytes(origin), image.in_bytes(region), image.strides)?;
        Ok(Pixels { memory, image, shape })
    }

    fn place(&self) -> Result<Place> {
        Place::in_object(&self.memory, self.shape)
    }

    /// The same pixels, packed into a buffer.
    fn packed_in(&self, buffer: &Ref<Memory>, offset: usize) -> Result<Place> {
        let is_own = self.memory.parent.as_ref().is_some_and(|parent| parent.handle() == buffer.handle());
        ensure(!(is_own && self.image.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER), CL_INVALID_MEM_OBJECT)?;
        Place::in_object(buffer, Shape::new([offset, 0, 0], self.shape.size(), [0; 2])?)
    }
}

/// `clEnqueueReadImage` or `clEnqueueWriteImage`, as `KIND` says.
pub unsafe fn host<const KIND: cl_command_type>(
    command: Command,
    image: Handle<Memory>,
    blocking: cl_bool,
    origin: In<Triple>,
    region: In<Triple>,
    row_pitch: usize,
    slice_pitch: usize,
    host: HostPointer,
) -> Result {
    let pixels = Pixels::new(&command, image, origin, region)?;
    ensure(slice_pitch == 0 || pixels.image.has_slices(), CL_INVALID_VALUE)?;
    let shape = pixels.image.host_shape(triple(region)?, [row_pitch, slice_pitch])?;
    // SAFETY: the client lends the pixels that it describes until the command has ended.
    let outside = unsafe { host.place(&command.queue.context, shape) }?;
    let (from, to) = if KIND == CL_COMMAND_READ_IMAGE {
        pixels.memory.check_host_reads()?;
        (pixels.place()?, outside)
    } else {
        pixels.memory.check_host_writes()?;
        (outside, pixels.place()?)
    };
    command.blocking(blocking).submit(KIND, transfer::copy(from, to))
}

pub fn copy(
    command: Command,
    source: Handle<Memory>,
    target: Handle<Memory>,
    source_origin: In<Triple>,
    target_origin: In<Triple>,
    region: In<Triple>,
) -> Result {
    let from = Pixels::new(&command, source, source_origin, region)?;
    let to = Pixels::new(&command, target, target_origin, region)?;
    ensure(from.image.code == to.image.code, CL_IMAGE_FORMAT_MISMATCH)?;
    command.submit(CL_COMMAND_COPY_IMAGE, transfer::copy_apart(from.place()?, to.place()?)?)
}

pub fn copy_to_buffer(
    command: Command,
    source: Handle<Memory>,
    target: Handle<Memory>,
    origin: In<Triple>,
    region: In<Triple>,
    offset: usize,
) -> Result {
    let target = buffer::used_by(&command, target)?;
    let from = Pixels::new(&command, source, origin, region)?;
    command.submit(CL_COMMAND_COPY_IMAGE_TO_BUFFER, transfer::copy(from.place()?, from.packed_in(&target, offset)?))
}

pub fn copy_from_buffer(
    command: Command,
    source: Handle<Memory>,
    target: Handle<Memory>,
    offset: usize,
    origin: In<Triple>,
    region: In<Triple>,
) -> Result {
    let source = buffer::used_by(&command, source)?;
    let to = Pixels::new(&command, target, origin, region)?;
    command.submit(CL_COMMAND_COPY_BUFFER_TO_IMAGE, transfer::copy(to.packed_in(&source, offset)?, to.place()?))
}

/// `color` holds four floats or four integers, as the image's channel type says, or one float for a depth.
pub unsafe fn fill(
    command: Command,
    image: Handle<Memory>,
    color: Array<u32>,
    origin: In<Triple>,
    region: In<Triple>,
) -> Result {
    let pixels = Pixels::new(&command, image, origin, region)?;
    // SAFETY: it is null or has as many values as that.
    let color = unsafe { color.with_len(if pixels.image.code[0] == CL_DEPTH { 1 } else { 4 }) }.non_empty()?;
    let pixel = spirloom::float_mode::with_default(|| color::pixel(pixels.image.format, &color));
    command.submit(CL_COMMAND_FILL_IMAGE, transfer::fill(pixels.place()?, pixel))
}

pub fn map(
    command: Command,
    image: Handle<Memory>,
    blocking: cl_bool,
    flags: cl_map_flags,
    origin: In<Triple>,
    region: In<Triple>,
    row_pitch: Out<usize>,
    slice_pitch: Out<usize>,
) -> Result<Opaque> {
    let pixels = Pixels::new(&command, image, origin, region)?;
    ensure(!(row_pitch.is_null() || (slice_pitch.is_null() && pixels.image.has_slices())), CL_INVALID_VALUE)?;
    let [row, slice] = pixels.image.pitches();
    row_pitch.set(row);
    slice_pitch.set(slice);
    memory::map(command.blocking(blocking), CL_COMMAND_MAP_IMAGE, &pixels.memory, flags, pixels.shape)
}
