//! Everything that can go wrong. Each error's `Display` is a whole message that names what is at fault.

#[cfg(feature = "images")]
mod image;
mod launch;

use core::fmt;

#[cfg(feature = "images")]
pub use image::ImageError;
pub(crate) use launch::Complaint;
pub use launch::{ArgumentError, ArgumentErrorKind, RangeError};

use engine::interface::Fault;
use engine::storage::Text;

/// Why a call failed. The context, and everything made from it, stays usable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// Source or a module could not be built.
    #[cfg(feature = "alloc")]
    Build(BuildLog),
    /// The program has no kernel of this name.
    #[non_exhaustive]
    UnknownKernel {
        #[doc(hidden)]
        name: Text,
        #[doc(hidden)]
        known: Text,
    },
    /// An argument is unknown, unset or of the wrong type. Nothing has run.
    Argument(ArgumentError),
    /// The NDRange is not one that the kernel can run. Nothing has run.
    InvalidRange(RangeError),
    /// Something needs more memory than there is, or than a limit allows. Nothing has run, unless it is printed text.
    #[non_exhaustive]
    OutOfMemory {
        /// What needs it.
        what: &'static str,
        /// How many bytes it needs.
        needed: u64,
        /// The limit, unless it was the allocator that refused.
        limit: Option<u64>,
    },
    /// A copy to or from a buffer goes past its end.
    #[non_exhaustive]
    OutOfRange {
        /// The first element of the copy.
        offset: usize,
        /// The number of elements in the copy.
        count: usize,
        /// The number of elements in the buffer.
        len: usize,
    },
    /// The host tried to write to a buffer that borrows read-only memory.
    ReadOnlyBuffer,
    /// An image's description is wrong, or does not fit its memory.
    #[cfg(feature = "images")]
    InvalidImage(ImageError),
    /// An observer was given a launch that has run, or whose program was not built for that kind of observer.
    #[cfg(feature = "check")]
    NotObservable,
    /// A kernel stopped. The work-items that ran before it have left their results.
    Fault(Fault),
}

impl Error {
    #[cfg(feature = "alloc")]
    pub(crate) fn of_build(log: alloc::string::String) -> Self {
        Self::Build(BuildLog(log))
    }

    pub(crate) fn check_memory(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed <= limit { Ok(()) } else { Err(Self::OutOfMemory { what, needed, limit: Some(limit) }) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            #[cfg(feature = "alloc")]
            Self::Build(log) => log.fmt(f),
            Self::UnknownKernel { name, known } => {
                match name.known() {
                    Some(name) => write!(f, "the program has no kernel `{name}`")?,
                    None => f.write_str("the program has no kernel of that name")?,
                }
                known.known().map_or(Ok(()), |known| write!(f, "; it has {known}"))
            }
            Self::Argument(error) => error.fmt(f),
            Self::InvalidRange(error) => error.fmt(f),
            Self::OutOfMemory { what, needed, limit: Some(limit) } => {
                write!(f, "{what} needs {needed} bytes, and the limit is {limit}")
            }
            Self::OutOfMemory { what, needed, limit: None } => {
                write!(f, "{what} needs {needed} bytes, which could not be allocated")
            }
            Self::OutOfRange { offset, count, len } => {
                write!(f, "{count} elements from element {offset} do not fit in a buffer of {len}")
            }
            Self::ReadOnlyBuffer => f.write_str("the buffer is read-only"),
            #[cfg(feature = "images")]
            Self::InvalidImage(error) => error.fmt(f),
            #[cfg(feature = "check")]
            Self::NotObservable => {
                f.write_str("an observer needs a new launch of a program from `Context::for_observer`")
            }
            Self::Fault(fault) => fault.fmt(f),
        }
    }
}

impl core::error::Error for Error {}

/// Every problem that a build found.
#[cfg(feature = "alloc")]
#[derive(Clone)]
pub struct BuildLog(alloc::string::String);

#[cfg(feature = "alloc")]
impl BuildLog {
    /// The whole log.
    pub fn as_str(&self) -> &str {
        self.0.trim_ascii_end()
    }
}

#[cfg(feature = "alloc")]
impl fmt::Display for BuildLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Unquoted, so that the log stays readable when `main` returns it or a test unwraps it.
#[cfg(feature = "alloc")]
impl fmt::Debug for BuildLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}

macro_rules! format_as_displayed {
    ($($error:ty),*) => {$(
        #[cfg(feature = "defmt")]
        impl defmt::Format for $error {
            fn format(&self, f: defmt::Formatter<'_>) {
                defmt::Display2Format(self).format(f);
            }
        }
    )*};
}

format_as_displayed!(Error, ArgumentError, RangeError);
