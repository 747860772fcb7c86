//! Images, which are views of memory, and how they and samplers become arguments.

use core::cell::Cell;

use engine::interface::{Access, ChannelOrder, ChannelType, Descriptor, ImageType, Sampler};

use super::argument::{Given, Memory, arguments};
use super::{AnyThread, Buffer, Device, Element, OneThread};
use crate::error::{Error, ImageError};

/// Kernels count pixels with 32-bit indices.
const MAX_SPAN: u64 = 1 << 31;

impl Device {
    /// The largest size of an image along each axis. An array's length takes the first axis that its pixels leave.
    pub const fn max_image_size(self, image_type: ImageType) -> [usize; 3] {
        image_type.max_size()
    }

    /// The most pixels from an image's first to its last, counting those that its pitches skip.
    pub const fn max_image_pixels(self) -> u64 {
        MAX_SPAN
    }
}

/// How a pixel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct ImageFormat {
    /// Its channels.
    pub order: ChannelOrder,
    /// The type of each.
    pub data_type: ChannelType,
}

impl ImageFormat {
    /// A format, if the order goes with the type:
    ///
    /// | Order | Types |
    /// |---|---|
    /// | `R`, `A`, `Rg`, `Ra`, `Rgba` | Any |
    /// | `Bgra`, `Argb`, `Abgr` | Those of 8 bits |
    /// | `Intensity`, `Luminance` | Those that kernels see as floats |
    /// | `Depth` | `Unorm16`, `Float` |
    /// | `Srgba`, `Sbgra` | `Unorm8` |
    pub fn new(order: ChannelOrder, data_type: ChannelType) -> Result<Self, Error> {
        use {ChannelOrder::*, ChannelType::*};
        let exists = match order {
            Bgra | Argb | Abgr => data_type.size() == 1,
            Intensity | Luminance => matches!(data_type, Snorm8 | Snorm16 | Unorm8 | Unorm16 | Half | Float),
            Depth => matches!(data_type, Unorm16 | Float),
            Srgba | Sbgra => data_type == Unorm8,
            _ => true,
        };
        exists.then_some(Self { order, data_type }).ok_or(Error::InvalidImage(ImageError::Format { order, data_type }))
    }

    /// Every format.
    pub fn all() -> impl Iterator<Item = Self> {
        use {ChannelOrder::*, ChannelType::*};
        let types = [Snorm8, Snorm16, Unorm8, Unorm16, Sint8, Sint16, Sint32, Uint8, Uint16, Uint32, Half, Float];
        let orders = [R, Rg, Rgba, Bgra, A, Ra, Argb, Abgr, Intensity, Luminance, Depth, Srgba, Sbgra].into_iter();
        orders.flat_map(move |order| types.into_iter().filter_map(move |data_type| Self::new(order, data_type).ok()))
    }

    /// The size of a pixel in bytes.
    pub const fn pixel_size(self) -> usize {
        self.order.channels() * self.data_type.size()
    }
}

/// How an image lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDesc {
    image_type: ImageType,
    format: ImageFormat,
    size: [usize; 3],
    pitches: [usize; 2],
}

impl ImageDesc {
    /// An image with no gaps. An array's length takes the first axis that its pixels leave, and any other has size 1.
    /// A 2D image or array has the type for depths exactly if that is its format's order.
    pub const fn new(image_type: ImageType, format: ImageFormat, size: [usize; 3]) -> Self {
        let image_type = image_type.with_depth(matches!(format.order, ChannelOrder::Depth));
        Self { image_type, format, size, pitches: [0; 2] }
    }

    /// Sets the bytes from one row to the next, and from one slice or array element to the next. 0 leaves no gap.
    #[must_use]
    pub const fn with_pitches(self, row: usize, slice: usize) -> Self {
        Self { pitches: [row, slice], ..self }
    }

    /// The kind of image.
    pub const fn image_type(&self) -> ImageType {
        self.image_type
    }

    /// How its pixels are stored.
    pub const fn format(&self) -> ImageFormat {
        self.format
    }

    /// Its size along each axis.
    pub const fn size(&self) -> [usize; 3] {
        self.size
    }

    /// Whether a parameter of this type takes it. One for colours also takes depths, which it sees as red.
    #[doc(hidden)]
    pub fn suits(&self, wanted: ImageType) -> bool {
        [self.image_type, self.image_type.with_depth(false)].contains(&wanted)
    }

    /// Checks that it describes an image in `given` bytes.
    fn check(&self, given: usize) -> Result<Descriptor, ImageError> {
        let Self { image_type, format, size, pitches: [row, slice] } = *self;
        for (axis, (size, limit)) in size.into_iter().zip(Device::default().max_image_size(image_type)).enumerate() {
            if !(1..=limit).contains(&size) {
                return Err(ImageError::Size { image_type, axis, size, limit });
            }
        }
        let pixel_size = format.pixel_size();
        let pitches = if image_type == ImageType::Image1dArray && slice != 0 { [slice, 0] } else { [row, slice] };
        let (mut strides, mut stride, mut pixels) = ([0; 2], 1u64, size[0] as u64);
        for (axis, pitch) in pitches.into_iter().enumerate() {
            stride = stride.saturating_mul(size[axis] as u64);
            if pitch != 0 {
                let least = stride.saturating_mul(pixel_size as u64);
                if (pitch as u64) < least || !pitch.is_multiple_of(pixel_size) {
                    return Err(ImageError::Pitch { pitch, least, pixel_size });
                }
                stride = (pitch / pixel_size) as u64;
            }
            strides[axis] = stride.min(MAX_SPAN) as u32;
            pixels = pixels.saturating_add(stride.saturating_mul(size[axis + 1] as u64 - 1));
        }
        match pixels.saturating_mul(pixel_size as u64) {
            _ if pixels > MAX_SPAN => Err(ImageError::Span { pixels, limit: MAX_SPAN }),
            needed if needed > given as u64 => Err(ImageError::Memory { needed, given }),
            _ => Ok(Descriptor::new(size.map(|pixels| pixels as u32), strides, format.order, format.data_type)),
        }
    }
}

/// Memory seen as pixels. The host reads and writes them through the buffer or the cells that it views.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    desc: ImageDesc,
    pub(super) descriptor: Descriptor,
    pub(super) memory: Memory<'a>,
}

impl<'a> Image<'a> {
    /// A view of a buffer's bytes, whatever its elements are. A read-only buffer gives an image that is only read.
    pub fn new<T: Element>(desc: ImageDesc, buffer: &'a Buffer<'_, T>) -> Result<Self, Error> {
        Self::viewing(desc, buffer.memory())
    }

    /// A view of little-endian memory, which may overlap other arguments.
    pub fn from_memory(desc: ImageDesc, bytes: &'a [Cell<u8>]) -> Result<Self, Error> {
        Self::viewing(desc, Memory::of_cells(bytes, Access::ReadWrite))
    }

    fn viewing(desc: ImageDesc, memory: Memory<'a>) -> Result<Self, Error> {
        ImageFormat::new(desc.format.order, desc.format.data_type)?;
        Ok(Self { desc, descriptor: desc.check(memory.len).map_err(Error::InvalidImage)?, memory })
    }

    /// How it lies in memory.
    pub const fn desc(&self) -> &ImageDesc {
        &self.desc
    }

    pub(super) fn fits(&self, wanted: ImageType, access: Access) -> bool {
        self.desc.suits(wanted) && (self.memory.is_writable || access == Access::ReadOnly)
    }
}

arguments! {
    ['b: 'a] &Image<'b>: OneThread = |it| Given::Image(it);
    [] Sampler: AnyThread = |it| Given::Sampler(it);
}
