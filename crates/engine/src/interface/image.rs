//! The kinds and formats of images, samplers, and how a host describes both to a kernel.

use core::fmt;

use crate::ops::image::ABSENT;

/// An image's dimensions, whether it is an array, and whether it holds depths.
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
    Image2dDepth,
    Image2dArrayDepth,
}

impl ImageType {
    /// How many axes its pixels lie along. An array's index is not one.
    pub const fn dimensions(self) -> usize {
        match self {
            Self::Image1d | Self::Image1dBuffer | Self::Image1dArray => 1,
            Self::Image2d | Self::Image2dArray | Self::Image2dDepth | Self::Image2dArrayDepth => 2,
            Self::Image3d => 3,
        }
    }

    #[doc(hidden)]
    pub const fn max_size(self) -> [usize; 3] {
        match self {
            Self::Image1d => [16384, 1, 1],
            Self::Image1dBuffer => [1 << 24, 1, 1],
            Self::Image1dArray => [16384, 2048, 1],
            Self::Image2d | Self::Image2dDepth => [16384, 16384, 1],
            Self::Image2dArray | Self::Image2dArrayDepth => [16384, 16384, 2048],
            Self::Image3d => [2048; 3],
        }
    }

    /// Whether it is an array of images.
    pub const fn is_array(self) -> bool {
        matches!(self, Self::Image1dArray | Self::Image2dArray | Self::Image2dArrayDepth)
    }

    /// Whether kernels see its pixels as depths, which are scalars.
    pub const fn is_depth(self) -> bool {
        matches!(self, Self::Image2dDepth | Self::Image2dArrayDepth)
    }

    /// The type of the same shape for depths, if there is one, or for colours.
    #[doc(hidden)]
    pub const fn with_depth(self, is_depth: bool) -> Self {
        match (self, is_depth) {
            (Self::Image2d, true) => Self::Image2dDepth,
            (Self::Image2dArray, true) => Self::Image2dArrayDepth,
            (Self::Image2dDepth, false) => Self::Image2d,
            (Self::Image2dArrayDepth, false) => Self::Image2dArray,
            _ => self,
        }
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
            Self::Image2dDepth => "image2d_depth_t",
            Self::Image2dArrayDepth => "image2d_array_depth_t",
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
    A = 1,
    Rg = 2,
    Ra = 3,
    Rgba = 5,
    Bgra = 6,
    Argb = 7,
    /// One channel, which is read as red, green, blue and alpha, and written from red.
    Intensity = 8,
    /// One channel, which is read as red, green and blue, and written from red.
    Luminance = 9,
    /// One channel, which kernels see as a scalar in a 2D image or an array of those.
    Depth = 13,
    /// As `Rgba`, with red, green and blue stored in sRGB. Kernels read and write linear values.
    Srgba = 17,
    /// As `Bgra`, in the same way.
    Sbgra = 18,
    Abgr = 19,
}

impl ChannelOrder {
    /// The number of channels.
    pub const fn channels(self) -> usize {
        match self {
            Self::R | Self::A | Self::Intensity | Self::Luminance | Self::Depth => 1,
            Self::Rg | Self::Ra => 2,
            Self::Rgba | Self::Bgra | Self::Argb | Self::Abgr | Self::Srgba | Self::Sbgra => 4,
        }
    }

    /// Whether its colours are stored in sRGB.
    pub const fn is_srgb(self) -> bool {
        matches!(self, Self::Srgba | Self::Sbgra)
    }

    /// The channels that red, green, blue and alpha are read from. A channel is written from the first that has it.
    #[doc(hidden)]
    pub const fn places(self) -> [Option<u8>; 4] {
        match self {
            Self::R | Self::Depth => [Some(0), None, None, None],
            Self::A => [None, None, None, Some(0)],
            Self::Intensity => [Some(0); 4],
            Self::Luminance => [Some(0), Some(0), Some(0), None],
            Self::Rg => [Some(0), Some(1), None, None],
            Self::Ra => [Some(0), None, None, Some(1)],
            Self::Rgba | Self::Srgba => [Some(0), Some(1), Some(2), Some(3)],
            Self::Bgra | Self::Sbgra => [Some(2), Some(1), Some(0), Some(3)],
            Self::Argb => [Some(1), Some(2), Some(3), Some(0)],
            Self::Abgr => [Some(3), Some(2), Some(1), Some(0)],
        }
    }

    /// What a kernel's write makes of a linear red, green or blue in an sRGB image.
    #[doc(hidden)]
    pub fn to_srgb(value: f32) -> u8 {
        crate::ops::srgb::pack(value, 0) as u8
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

    /// Whether kernels see it as an integer.
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::Sint8 | Self::Sint16 | Self::Sint32 | Self::Uint8 | Self::Uint16 | Self::Uint32)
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

/// When a shader's depth comparison passes: the reference is on the left, and the texel on the right.
// The numbers are Vulkan's, and have a bit each for less, equal and greater.
#[cfg(feature = "shaders")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[allow(missing_docs)]
pub enum Comparison {
    Never = 0,
    Less = 1,
    Equal = 2,
    LessOrEqual = 3,
    Greater = 4,
    NotEqual = 5,
    GreaterOrEqual = 6,
    Always = 7,
}

/// How a kernel's coordinates select pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sampler {
    normalized: bool,
    addressing: Addressing,
    filter: Filter,
    #[cfg(feature = "shaders")]
    comparison: Option<Comparison>,
}

impl Sampler {
    /// The fields of the word that a kernel holds.
    #[doc(hidden)]
    pub const NORMALIZED: u32 = 1;
    #[doc(hidden)]
    pub const LINEAR: u32 = 2;
    #[doc(hidden)]
    pub const ADDRESSING: u32 = 7 << 2;
    /// The first of the bits in which its comparison differs from the default.
    #[doc(hidden)]
    pub const COMPARISON: u32 = 5;

    /// Normalised coordinates run from 0 to 1 across the image, and others count pixels.
    pub const fn new(normalized: bool, addressing: Addressing, filter: Filter) -> Self {
        Self {
            normalized,
            addressing,
            filter,
            #[cfg(feature = "shaders")]
            comparison: None,
        }
    }

    /// With this test for a shader's depth comparisons, in place of [`Comparison::LessOrEqual`].
    #[cfg(feature = "shaders")]
    #[must_use]
    pub const fn with_comparison(self, comparison: Comparison) -> Self {
        Self { comparison: Some(comparison), ..self }
    }

    /// The word that a kernel holds for it.
    #[doc(hidden)]
    pub const fn bits(self) -> u32 {
        let bits = Self::encode(self.normalized, self.addressing as u32, self.filter as u32);
        #[cfg(feature = "shaders")]
        if let Some(comparison) = self.comparison {
            return bits | (comparison as u32 ^ Comparison::LessOrEqual as u32) << Self::COMPARISON;
        }
        bits
    }

    /// The same, from SPIR-V's numbers for the modes.
    #[doc(hidden)]
    pub const fn encode(normalized: bool, addressing: u32, filter: u32) -> u32 {
        (normalized as u32 * Self::NORMALIZED)
            | (filter * Self::LINEAR)
            | (addressing << Self::ADDRESSING.trailing_zeros())
    }
}

/// What a kernel is told of an image, among its argument bytes. A reader holds the same fields as IR values.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Descriptor<W = u32> {
    pub size: [W; 3],
    /// The pixels from one step to the next along the second and third axes.
    pub strides: [W; 2],
    /// Four fields of a byte each.
    pub format: W,
    /// A byte each for red, green, blue and alpha: the channel's first bit within its word.
    pub shifts: W,
    /// The largest number that a channel of 8 or 16 bits holds.
    pub largest: W,
}

#[allow(missing_docs)]
impl Descriptor {
    pub const WORDS: usize = 8;
    /// The first bit of each field of `format`.
    pub const ORDER: u32 = 0;
    pub const CHANNEL_TYPE: u32 = 8;
    pub const CHANNEL_SIZE: u32 = 16;
    pub const PIXEL_SIZE: u32 = 24;

    pub fn new(size: [u32; 3], strides: [u32; 2], order: ChannelOrder, data_type: ChannelType) -> Self {
        use ChannelType::{Sint8, Sint16, Snorm8, Snorm16};
        let bits = 8 * data_type.size() as u32;
        let shifts = order.places().map(|place| place.map_or(ABSENT, |place| u32::from(place) * bits % 32) as u8);
        let is_signed = matches!(data_type, Snorm8 | Snorm16 | Sint8 | Sint16);
        Self {
            size,
            strides,
            format: (order as u32) << Self::ORDER
                | (data_type as u32) << Self::CHANNEL_TYPE
                | (data_type.size() as u32) << Self::CHANNEL_SIZE
                | ((order.channels() * data_type.size()) as u32) << Self::PIXEL_SIZE,
            shifts: u32::from_le_bytes(shifts),
            largest: u32::MAX >> (32 - bits + u32::from(is_signed)),
        }
    }

    pub fn words(&self) -> [u32; Self::WORDS] {
        let Self { size: [x, y, z], strides: [row, slice], format, shifts, largest } = *self;
        [x, y, z, row, slice, format, shifts, largest]
    }
}

#[allow(missing_docs)]
impl<W> Descriptor<W> {
    pub fn from_words([x, y, z, row, slice, format, shifts, largest]: [W; Descriptor::WORDS]) -> Self {
        Self { size: [x, y, z], strides: [row, slice], format, shifts, largest }
    }
}
