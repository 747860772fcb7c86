//! Errors, and the places in a job file that they point to.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Something wrong with a job, its data or its module; also an expectation that was not met.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    place: Option<Place>,
    help: Option<String>,
    unbuilt: Option<PathBuf>,
}

impl Error {
    /// An error with no place and no advice.
    #[doc(hidden)]
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, help: None, unbuilt: None }
    }

    /// Adds a line on what to do.
    #[must_use]
    #[doc(hidden)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// What happened. The first line stands alone; a build log or a list of differences may follow it.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The part of the job file that is at fault.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Whether a compiler or Spirloom refused the module. The message then holds the whole log.
    pub fn is_build_failure(&self) -> bool {
        self.unbuilt.is_some()
    }

    /// The module that was refused, for a build failure.
    #[doc(hidden)]
    pub fn unbuilt_module(&self) -> Option<&Path> {
        self.unbuilt.as_deref()
    }

    /// Reports that `module` was refused, with the log.
    #[doc(hidden)]
    pub fn build(module: &Path, log: impl fmt::Display) -> Self {
        let message = format!("cannot build {}\n{}", module.display(), log.to_string().trim_end());
        Self { unbuilt: Some(module.to_owned()), ..Self::new(message) }
    }

    /// Reports that a file cannot be read.
    #[doc(hidden)]
    pub fn unreadable(path: &Path, error: &std::io::Error) -> Self {
        Self::new(format!("cannot read {}: {error}", path.display()))
    }

    /// Points at `place`, unless a more exact one is known already.
    pub(crate) fn at(mut self, place: &Place) -> Self {
        self.place.get_or_insert_with(|| place.clone());
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn prefixed(mut self, subject: impl fmt::Display) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self
    }

    pub(crate) fn reworded(mut self, from: &str, to: &str) -> Self {
        self.message = self.message.replace(from, to);
        self
    }

    /// Reports that `name` is none of `known`, and suggests the nearest one.
    #[doc(hidden)]
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let error = Self::new(format!("unknown {what} `{name}`"));
        let likeness = |candidate: &str| strsim::jaro_winkler(&name.to_lowercase(), &candidate.to_lowercase());
        let Some(nearest) = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) else {
            return error.with_help(format!("there is no {what} to choose from"));
        };
        if likeness(nearest) >= 0.8 || known.len() == 1 {
            error.with_help(format!("did you mean `{nearest}`?"))
        } else {
            error.with_help(format!("the nearest is `{nearest}`; the choices are `{}`", known.join("`, `")))
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}:{}:{}: ", place.path().display(), place.line(), place.column())?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {}

/// A stretch of a job file.
#[derive(Clone)]
pub struct Place {
    file: Arc<File>,
    span: Range<usize>,
}

struct File {
    path: PathBuf,
    text: String,
    /// Where each line starts.
    lines: Vec<usize>,
}

impl Place {
    pub(crate) fn start_of(path: &Path, text: String) -> Self {
        let lines = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { file: Arc::new(File { path: path.to_owned(), text, lines }), span: 0..0 }
    }

    pub(crate) fn with_span(&self, span: Range<usize>) -> Self {
        Self { file: Arc::clone(&self.file), span }
    }

    /// The job file.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The whole text of the job file.
    pub fn text(&self) -> &str {
        &self.file.text
    }

    /// The bytes of [`text`](Self::text) that are meant.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The line where it starts, from 1.
    pub fn line(&self) -> usize {
        self.file.lines.partition_point(|&start| start <= self.span.start)
    }

    /// The character in that line where it starts, from 1.
    pub fn column(&self) -> usize {
        let start = self.file.lines[self.line() - 1];
        self.text().get(start..self.span.start).unwrap_or(&self.text()[start..]).chars().count() + 1
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path().display(), self.line(), self.column())
    }
}

/// "1 element", "2 elements".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
