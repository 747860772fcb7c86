//! Why no module was made.

use std::{fmt, io};

/// A failure to make a module. `Display` gives the whole message for the user.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A program is not installed. The text says how to get it.
    MissingTool(String),
    /// The build options are malformed.
    InvalidOptions(String),
    /// A tool rejected the source. The text is its whole log.
    Rejected(String),
    /// A file could not be read or written, or a tool could not be started.
    Io {
        /// What was tried, such as "read `a.cl`".
        action: String,
        /// The system's answer.
        cause: io::Error,
    },
}

impl Error {
    pub(crate) fn io(action: impl Into<String>) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Io { action: action.into(), cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::MissingTool(text) | Error::InvalidOptions(text) | Error::Rejected(text) => {
                f.write_str(text.trim_end())
            }
            Error::Io { action, cause } => write!(f, "cannot {action}: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
