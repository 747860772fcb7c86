//! The problems found in a module.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt::{self, Write};

use super::Lines;
use crate::collections::{HashMap, Hashing};
use crate::limits::Exceeded;

pub(super) type Result<T> = core::result::Result<T, Problem>;

/// It is one word, which keeps each of the reader's many `?` small.
pub(super) enum Problem {
    Found(Box<Finding>),
    /// A consequence of a problem that is in the log already.
    Follows,
}

pub(super) struct Finding {
    /// A whole sentence for the log.
    pub message: String,
    /// Whether there is no point in going on.
    is_fatal: bool,
}

impl Problem {
    #[cold]
    pub fn found(message: String) -> Self {
        Self::Found(Box::new(Finding { message, is_fatal: false }))
    }

    #[cold]
    pub fn fatal(message: String) -> Self {
        Self::Found(Box::new(Finding { message, is_fatal: true }))
    }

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
        Self::found(alloc::format!("{what} needs the `{feature}` feature, which this build of Spirloom leaves out"))
    }

    fn sentence(start: &str, what: &dyn fmt::Display, end: &str) -> Self {
        Self::found(alloc::format!("{start}{what}{end}"))
    }
}

impl From<Exceeded> for Problem {
    fn from(exceeded: Exceeded) -> Self {
        Self::fatal(exceeded.to_string())
    }
}

/// A build's messages. Each is given once, at the first place where it applies.
pub struct Log {
    pub text: String,
    pub has_errors: bool,
    /// Where each problem's message starts in `text`, under its hash or the first free number after that.
    said: HashMap<u32, u32>,
    hashing: Hashing,
    /// The length past which the build gives up.
    room: usize,
}

/// A hundred thousand errors or so. A module can make each quote a long name.
const MAX_BYTES: usize = 16 << 20;

impl Log {
    /// For a build within `memory` bytes.
    pub fn new(memory: usize) -> Self {
        Self {
            text: String::new(),
            has_errors: false,
            said: HashMap::default(),
            hashing: Hashing::default(),
            room: MAX_BYTES.min(memory / 16),
        }
    }

    pub fn is_full(&self) -> bool {
        self.text.len() > self.room
    }

    pub fn error(&mut self, message: fmt::Arguments<'_>) {
        self.has_errors = true;
        let _ = writeln!(self.text, "error: {message}");
    }

    /// Records a limit of the whole module.
    pub fn exceeded(&mut self, exceeded: Exceeded) {
        self.report(exceeded.into(), &Lines::default(), 0);
    }

    /// The text, for a build that failed.
    pub fn take_failure(&mut self) -> String {
        if self.is_full() {
            self.text.push_str("error: the log is full, so the build stopped here");
        }
        core::mem::take(&mut self.text)
    }

    pub fn warning(&mut self, message: &str) {
        let _ = writeln!(self.text, "warning: {message}");
    }

    /// Whether a message has yet to be given. If so, it must be the next.
    fn is_new(&mut self, message: &str) -> bool {
        let mut key = core::hash::BuildHasher::hash_one(&self.hashing, message) as u32;
        while let Some(&start) = self.said.get(&key) {
            let rest =
                self.text.as_bytes().get(start as usize..).and_then(|rest| rest.strip_prefix(message.as_bytes()));
            if let Some([b'\n', ..]) = rest {
                return false;
            }
            key = key.wrapping_add(1);
        }
        self.said.insert(key, (self.text.len() + "error: ".len()) as u32);
        true
    }

    /// Records a problem with the instruction at a word, and gives whether it is worth going on.
    pub(super) fn report(&mut self, problem: Problem, lines: &Lines, word: u32) -> bool {
        self.has_errors = true;
        let Finding { message, is_fatal } = match problem {
            Problem::Found(finding) => *finding,
            Problem::Follows if self.text.is_empty() => {
                Finding { message: "invalid SPIR-V: an id is used in two ways".into(), is_fatal: false }
            }
            Problem::Follows => return true,
        };
        if self.is_new(&message) {
            self.error(format_args!("{message}"));
            let site = lines.locate(word);
            let _ = match lines.files.get(site.file as usize).filter(|_| site.line != 0) {
                Some(file) => writeln!(self.text, "  --> {file}:{}:{}", site.line, site.column),
                None if word != 0 => {
                    writeln!(self.text, "  --> the instruction at byte {:#x} of the module", u64::from(word) * 4)
                }
                None => Ok(()),
            };
        }
        !is_fatal && !self.is_full()
    }
}

/// Shows a value of one of the `spirv` crate's enums by name, or without `std`, where the names would cost tens of
/// kilobytes, by number.
#[inline(always)]
pub(super) fn named<T: fmt::Debug>(_from: fn(u32) -> Option<T>, number: u32) -> impl fmt::Display {
    #[cfg(feature = "std")]
    return Named(_from(number), number);
    #[cfg(not(feature = "std"))]
    Named(None::<core::convert::Infallible>, number)
}

struct Named<T>(Option<T>, u32);

impl<T: fmt::Debug> fmt::Display for Named<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(known) => write!(f, "{known:?}"),
            None => write!(f, "#{}", self.1),
        }
    }
}
