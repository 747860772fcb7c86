//! The problems found in a module.

use alloc::string::{String, ToString};
use core::fmt::{self, Write};

use hashbrown::HashMap;

use super::Lines;
use crate::limits::Exceeded;

pub(super) type Result<T> = core::result::Result<T, Problem>;

pub(super) enum Problem {
    /// A whole sentence for the log.
    Found(String),
    /// The same, for a problem after which there is no point in going on.
    Fatal(String),
    /// A consequence of a problem that is in the log already.
    Follows,
}

impl Problem {
    #[cold]
    pub fn invalid(what: impl fmt::Display) -> Self {
        Self::sentence("invalid SPIR-V: ", &what, "")
    }

    #[cold]
    pub fn unsupported(what: impl fmt::Display) -> Self {
        Self::sentence("", &what, " is not supported")
    }

    /// For something that only a Cargo feature, which is off, provides.
    #[cold]
    pub fn needs_feature(what: &str, feature: &str) -> Self {
        Self::Found(alloc::format!("{what} needs the `{feature}` feature, which this build of Spirloom leaves out"))
    }

    fn sentence(start: &str, what: &dyn fmt::Display, end: &str) -> Self {
        Self::Found(alloc::format!("{start}{what}{end}"))
    }
}

impl From<Exceeded> for Problem {
    fn from(exceeded: Exceeded) -> Self {
        Self::Fatal(exceeded.to_string())
    }
}

/// A build's messages. Each is given once, at the first place where it applies.
#[derive(Default)]
pub struct Log {
    pub text: String,
    pub has_errors: bool,
    said: HashMap<String, ()>,
}

impl Log {
    pub fn error(&mut self, message: fmt::Arguments<'_>) {
        self.has_errors = true;
        let _ = writeln!(self.text, "error: {message}");
    }

    pub fn warning(&mut self, message: &str) {
        let _ = writeln!(self.text, "warning: {message}");
    }

    /// Records a problem with the instruction at a word, and gives whether it is worth going on.
    pub(super) fn report(&mut self, problem: Problem, lines: &Lines, word: u32) -> bool {
        self.has_errors = true;
        let (message, go_on) = match problem {
            Problem::Found(message) => (message, true),
            Problem::Fatal(message) => (message, false),
            Problem::Follows if self.text.is_empty() => ("invalid SPIR-V: an id is used in two ways".into(), true),
            Problem::Follows => return true,
        };
        if !self.said.contains_key(&message) {
            self.error(format_args!("{message}"));
            let site = lines.locate(word);
            let _ = match lines.files.get(site.file as usize).filter(|_| site.line != 0) {
                Some(file) => writeln!(self.text, "  --> {file}:{}:{}", site.line, site.column),
                None if word != 0 => {
                    writeln!(self.text, "  --> the instruction at byte {:#x} of the module", u64::from(word) * 4)
                }
                None => Ok(()),
            };
            self.said.insert(message, ());
        }
        go_on
    }
}

/// Shows a value of one of the `spirv` crate's enums by name, or without `std`, where the names would cost tens of
/// kilobytes, by number.
pub(super) struct Named<T>(pub fn(u32) -> Option<T>, pub u32);

impl<T: fmt::Debug> fmt::Display for Named<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0(self.1).filter(|_| cfg!(feature = "std")) {
            #[cfg(feature = "std")]
            Some(known) => write!(f, "{known:?}"),
            _ => write!(f, "#{}", self.1),
        }
    }
}
