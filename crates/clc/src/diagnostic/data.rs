//! What a message holds.

use alloc::string::String;
use alloc::vec::Vec;

/// Whether a [`Diagnostic`] fails the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// There is no module.
    Error,
    /// The source is probably wrong, or will not build everywhere.
    Warning,
}

/// An error or a warning. `Display` gives it as text, with its source lines and with no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it fails the build.
    pub severity: Severity,
    /// For a warning, the name by which `-Wno-NAME` turns it off.
    pub name: Option<&'static str>,
    /// What is wrong, in one line. Names and code are between backticks.
    pub message: String,
    /// Where. For a token from a macro, this is the use of the macro, and a note gives the token.
    pub location: Option<Location>,
    /// Other places that bear on it.
    pub notes: Vec<Note>,
    /// What to do.
    pub help: Option<String>,
}

/// A second place in a [`Diagnostic`], such as an earlier declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What is there.
    pub message: String,
    /// The place.
    pub location: Location,
}

/// A stretch of one line. Lines and columns count from 1, and a column is a `char`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The name of the source or the header, or what `#line` gave.
    pub file: String,
    /// The line's number, after `#line`.
    pub line: u32,
    /// Where the stretch starts.
    pub column: u32,
    /// The column after its end, which is greater than `column`.
    pub end_column: u32,
    /// The line's text, or the part of a long line that is around `column`.
    pub excerpt: String,
    /// The column at which `excerpt` starts.
    pub excerpt_column: u32,
}

impl Diagnostic {
    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn note(&mut self, location: Option<Location>, message: impl Into<String>) -> &mut Self {
        self.notes.extend(location.map(|location| Note { message: message.into(), location }));
        self
    }

    /// Offers a name in place of one that is not known.
    pub(crate) fn suggest(&mut self, name: Option<impl core::fmt::Display>) -> &mut Self {
        self.help = name.map(|name| alloc::format!("did you mean `{name}`?")).or(self.help.take());
        self
    }
}
