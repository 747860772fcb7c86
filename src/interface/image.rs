//! The kinds and formats of images, samplers, and how a host describes both to a kernel.

use core::fmt;

use crate::error::{Error, ImageError};

/// An image's dimensions, and whether it is an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ImageType {
    Image1d,
    Image1dBuffer,
    Image1dArray,
    Image2d,
    Image2dArray,
    Image3d,
}

impl ImageType {
    /// How many axes its pixels lie along. An array's index is not one.
    pub const fn dimensions(self) -> usize {
        match self {
            Self::Image1d | Self::Image1dBuffer | Self::Image1dArray => 1,
            Self::Image2d | Self::Image2dArray => 2,
            Self::Image3d => 3,
        }
    }

    /// Whether it is an array of images.
    pub const fn is_array(self) -> bool {
        matches!(self, Self::Image1dArray | Self::Image2dArray)
    }
}

/// The name in OpenCL C.
impl fmt::Display for ImageType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Image1d => "image1d_t",
            Self::Image1dBuffer => "image1d_buffer_t",
            Self::Image1dArray => "image1d_array_t",
            Self::Image2d => "image2d_t",
            Self::Image2dArray => "image2d_array_t",
            Self::Image3d => "image3d_t",
        })
    }
}

/// A pixel's channels, in the order in which they lie in memory.
// The numbers here, and those of channel types and addressing modes, are SPIR-V's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ChannelOrder {
    R = 0,
    Rg = 2,
    Rgba = 5,
    Bgra = 6,
}

impl ChannelOrder {
    /// The number of channels.
    pub const fn channels(self) -> usize {
        match self {
            Self::R => 1,
            Self::Rg => 2,
            Self::Rgba | Self::Bgra => 4,
        }
    }
}

/// How a channel is stored. Kernels see an `Snorm` as a float from -1 to 1, and a `Unorm` as one from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ChannelType {
    Snorm8 = 0,
    Snorm16 = 1,
    Unorm8 = 2,
    Unorm16 = 3,
    Sint8 = 7,
    Sint16 = 8,
    Sint32 = 9,
    Uint8 = 10,
    Uint16 = 11,
    Uint32 = 12,
    Half = 13,
    Float = 14,
}

impl ChannelType {
    /// The size in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::Snorm8 | Self::Unorm8 | Self::Sint8 | Self::Uint8 => 1,
            Self::Snorm16 | Self::Unorm16 | Self::Sint16 | Self::Uint16 | Self::Half => 2,
            Self::Sint32 | Self::Uint32 | Self::Float => 4,
        }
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
    /// Any order goes with any type, except that `Bgra` takes only `Unorm8`.
    pub fn new(order: ChannelOrder, data_type: ChannelType) -> Result<Self, Error> {
        match order == ChannelOrder::Bgra && data_type != ChannelType::Unorm8 {
            true => Err(Error::InvalidImage(ImageError::Format { order, data_type })),
            false => Ok(Self { order, data_type }),
        }
    }

    /// Every format.
    pub fn all() -> impl Iterator<Item = Self> {
        use ChannelType::*;
        let types = [Snorm8, Snorm16, Unorm8, Unorm16, Sint8, Sint16, Sint32, Uint8, Uint16, Uint32, Half, Float];
        let orders = [ChannelOrder::R, ChannelOrder::Rg, ChannelOrder::Rgba, ChannelOrder::Bgra].into_iter();
        orders.flat_map(move |order| types.into_iter().filter_map(move |data_type| Self::new(order, data_type).ok()))
    }

    /// The size of a pixel in bytes.
    pub const fn pixel_size(self) -> usize {
        self.order.channels() * self.data_type.size()
    }
}

/// What a sampler makes of a coordinate outside the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Addressing {
    /// The kernel promises that there is none. One that does occur is treated as by `ClampToEdge`.
    None = 0,
    /// The nearest pixel of the edge.
    ClampToEdge = 1,
    /// The border colour: zeros, with an alpha of one if the format has no alpha.
    Clamp = 2,
    /// The image repeats. Unless coordinates are normalised, this is `ClampToEdge`.
    Repeat = 3,
    /// The image repeats, and every other copy is mirrored. Unless coordinates are normalised, this is `ClampToEdge`.
    MirroredRepeat = 4,
}

/// Which pixels a sampler reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Filter {
    /// The one that the coordinate is in.
    Nearest = 0,
    /// The two nearest along each axis, weighted by their distance.
    Linear = 1,
}

/// How a kernel's coordinates select pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sampler {
    normalized: bool,
    addressing: Addressing,
    filter: Filter,
}

impl Sampler {
    /// Normalised coordinates run from 0 to 1 across the image, and others count pixels.
    pub const fn new(normalized: bool, addressing: Addressing, filter: Filter) -> Self {
        Self { normalized, addressing, filter }
    }

    /// What a kernel holds for it, which is what OpenCL C's `CLK_` flags come to.
    pub(crate) const fn bits(self) -> u32 {
        self.normalized as u32 | (self.addressing as u32) << 1 | 0x10 << self.filter as u32
    }
}

/// What a kernel is told of an image, among its argument bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Descriptor {
    pub size: [u32; 3],
    /// The pixels from one step to the next along the second and third axes.
    pub strides: [u32; 2],
    pub format: ImageFormat,
}

impl Descriptor {
    /// The sizes, the strides, and a word with a byte each for the order and the type.
    pub fn words(&self) -> [u32; 6] {
        let Self { size: [x, y, z], strides: [row, slice], format } = *self;
        [x, y, z, row, slice, format.order as u32 | (format.data_type as u32) << 8]
    }
}
