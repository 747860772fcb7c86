//! What can be wrong with a launch before it runs.

use core::fmt;

use engine::interface::{ParamKind, ValueType};
use engine::storage::Text;

/// What is wrong with an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ArgumentErrorKind {
    /// The kernel has no parameter of that name or at that position.
    Unknown,
    /// It was never set.
    Unset,
    /// It is not of the kind or type that the parameter takes.
    WrongType,
    /// It is not as many bytes as the parameter takes.
    WrongSize,
}

/// What was given for a parameter.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Complaint {
    /// With the number of parameters.
    Unknown(usize),
    Unset,
    Value(ValueType),
    Bytes(usize),
    Buffer(Option<ValueType>),
    Local(usize),
    /// With whether its memory can be written.
    #[cfg(feature = "images")]
    Image(crate::ImageType, bool),
    #[cfg(feature = "images")]
    Sampler,
    /// An image of integers for a shader that takes floats, or the reverse.
    #[cfg(all(feature = "shaders", feature = "images"))]
    Texels(crate::ChannelType),
    #[cfg(all(feature = "shaders", feature = "images"))]
    NoCube,
    /// Too few bytes.
    #[cfg(feature = "shaders")]
    PushConstants {
        given: usize,
        wanted: usize,
    },
    #[cfg(all(feature = "shaders", feature = "std"))]
    NoAddress,
}

/// An argument that a kernel cannot take.
#[derive(Clone, Debug)]
pub struct ArgumentError {
    pub(crate) kernel: Text,
    pub(crate) index: Option<usize>,
    pub(crate) name: Text,
    pub(crate) wanted: Option<ParamKind>,
    pub(crate) complaint: Complaint,
}

impl ArgumentError {
    /// What is wrong.
    pub fn kind(&self) -> ArgumentErrorKind {
        match (self.complaint, self.wanted) {
            (Complaint::Unknown(_), _) => ArgumentErrorKind::Unknown,
            (Complaint::Unset, _) => ArgumentErrorKind::Unset,
            (Complaint::Bytes(_), Some(ParamKind::Value(_))) | (Complaint::Local(_), Some(ParamKind::Local(_))) => {
                ArgumentErrorKind::WrongSize
            }
            #[cfg(feature = "shaders")]
            (Complaint::PushConstants { .. }, _) => ArgumentErrorKind::WrongSize,
            _ => ArgumentErrorKind::WrongType,
        }
    }

    /// The parameter's position, unless it was asked for by a name that no parameter has.
    pub fn index(&self) -> Option<usize> {
        self.index
    }
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("argument")?;
        self.index.map_or(Ok(()), |index| write!(f, " {index}"))?;
        self.name.known().map_or(Ok(()), |name| write!(f, " `{name}`"))?;
        write!(f, " of kernel `{}` ", self.kernel)?;
        self.wanted
            .map_or(Ok(()), |wanted| f.write_str("takes ").and(wanted.describe(f)).and(f.write_str(", and ")))?;
        match self.complaint {
            Complaint::Unknown(count) => write!(f, "does not exist; the kernel has {count}, numbered from 0"),
            Complaint::Unset => f.write_str("is not set"),
            Complaint::Value(value) => write!(f, "was given a value of type {value}"),
            Complaint::Bytes(count) => write!(f, "was given {count} bytes"),
            Complaint::Buffer(Some(element)) => write!(f, "was given a buffer of {element}"),
            Complaint::Buffer(None) => f.write_str("was given a buffer"),
            Complaint::Local(bytes) => write!(f, "was given {bytes} bytes of local memory"),
            #[cfg(feature = "images")]
            Complaint::Image(image_type, true) => write!(f, "was given an {image_type}"),
            #[cfg(feature = "images")]
            Complaint::Image(image_type, false) => write!(f, "was given an {image_type} in read-only memory"),
            #[cfg(feature = "images")]
            Complaint::Sampler => f.write_str("was given a sampler"),
            #[cfg(all(feature = "shaders", feature = "images"))]
            Complaint::Texels(given) => {
                let [held, wanted] = if given.is_integer() { ["integers", "floats"] } else { ["floats", "integers"] };
                write!(f, "was given one of {held} ({given:?}), though the shader's texels are {wanted}")
            }
            #[cfg(all(feature = "shaders", feature = "images"))]
            Complaint::NoCube => f.write_str("was given one that is no cube, which has six square layers"),
            #[cfg(feature = "shaders")]
            Complaint::PushConstants { given, wanted } => write!(f, "takes {wanted} bytes, and was given {given}"),
            #[cfg(all(feature = "shaders", feature = "std"))]
            Complaint::NoAddress => {
                f.write_str("cannot be made reachable, since it is not memory with a lasting address")
            }
        }
    }
}

impl core::error::Error for ArgumentError {}

/// What is wrong with an NDRange.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the numbers that each variant speaks of")]
pub enum RangeError {
    /// It has not one to three dimensions, or its sizes and offset disagree on how many.
    #[non_exhaustive]
    Dimensions { global: usize, other: usize },
    /// An id, or the number of work-items, does not fit in this many bits.
    #[non_exhaustive]
    Overflow { bits: u32 },
    /// A local size is zero.
    #[non_exhaustive]
    LocalZero { dimension: usize },
    /// A work-group has more work-items than the device allows.
    #[non_exhaustive]
    LocalTooLarge { items: u64, limit: usize },
    /// A local size does not divide the global size.
    #[non_exhaustive]
    NotDivisible { dimension: usize, global: u64, local: u64 },
    /// The kernel requires another local size.
    #[non_exhaustive]
    RequiredSize { required: [u32; 3] },
    /// A shader's global size is no multiple of its work-group's size.
    #[cfg(feature = "shaders")]
    #[non_exhaustive]
    PartialGroup { dimension: usize, global: u64, local: u64 },
    /// A shader was given a global offset.
    #[cfg(feature = "shaders")]
    ShaderOffset,
}

impl fmt::Display for RangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Dimensions { global: global @ 1..=3, other } => {
                write!(f, "the global size has {global} dimensions, and the local size or offset has {other}")
            }
            Self::Dimensions { global, .. } => write!(f, "the range has {global} dimensions, and must have 1, 2 or 3"),
            Self::Overflow { bits } => {
                write!(f, "the range is too large: its size and its ids must fit in {bits} bits")
            }
            Self::LocalZero { dimension } => write!(f, "the local size is 0 in dimension {dimension}"),
            Self::LocalTooLarge { items, limit } => {
                write!(f, "the local size makes work-groups of {items} work-items, and the limit is {limit}")
            }
            Self::NotDivisible { dimension, global, local } => {
                write!(f, "the local size {local} does not divide the global size {global} in dimension {dimension}")
            }
            Self::RequiredSize { required: [x, y, z] } => {
                write!(f, "the kernel requires the local size ({x}, {y}, {z})")
            }
            #[cfg(feature = "shaders")]
            Self::PartialGroup { dimension, global, local } => write!(
                f,
                "the global size {global} is not a multiple of the shader's work-group size {local} in dimension \
                 {dimension}; it counts invocations, so round it up to {}, or give the number of groups",
                global.div_ceil(local.max(1)).saturating_mul(local)
            ),
            #[cfg(feature = "shaders")]
            Self::ShaderOffset => f.write_str("a shader's ids start at 0, so it takes no global offset"),
        }
    }
}

impl core::error::Error for RangeError {}
