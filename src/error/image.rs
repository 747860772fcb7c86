//! What can be wrong with the description of an image.

use core::fmt;

use engine::interface::{ChannelOrder, ChannelType, ImageType};

/// Why an image cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are what each variant speaks of")]
pub enum ImageError {
    /// The channel order does not go with the channel type.
    #[non_exhaustive]
    Format { order: ChannelOrder, data_type: ChannelType },
    /// The size along an axis is zero, or over the device's limit.
    #[non_exhaustive]
    Size { image_type: ImageType, axis: usize, size: usize, limit: usize },
    /// A pitch is less than what it steps over, or is not a whole number of pixels.
    #[non_exhaustive]
    Pitch { pitch: usize, least: u64, pixel_size: usize },
    /// The image spans more pixels than any may, counting those that its pitches skip.
    #[non_exhaustive]
    Span { pixels: u64, limit: u64 },
    /// The memory ends before the image's last pixel.
    #[non_exhaustive]
    Memory { needed: u64, given: usize },
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Format { order, data_type } => {
                write!(f, "no image format has the order {order:?} with channels of type {data_type:?}")
            }
            Self::Size { image_type, axis, size, limit } => {
                write!(f, "the size of an {image_type} along axis {axis} must be from 1 to {limit}, and is {size}")
            }
            Self::Pitch { pitch, least, pixel_size } => {
                write!(f, "the image's pitch of {pitch} bytes must be at least {least} and a multiple of {pixel_size}")
            }
            Self::Span { pixels, limit } => write!(f, "the image spans {pixels} pixels, and the limit is {limit}"),
            Self::Memory { needed, given } => write!(f, "the image needs {needed} bytes, and its memory has {given}"),
        }
    }
}

impl core::error::Error for ImageError {}
