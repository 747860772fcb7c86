//! The program text that the tools quote. They read no file themselves: their caller finds each one.

mod numbering;

use alloc::string::String;
use alloc::{vec, vec::Vec};

use compiler::probes::symbols::Symbols;

/// The name of the listing as a file.
const LISTING: &str = "<SPIR-V>";

/// No more files are read after this much, since a module can name one file any number of times.
const MAX_SOURCE_BYTES: usize = 32 << 20;

/// Finds a source file by the name that a module records. The module chooses that name, so it may be any path.
pub type Sources<'a> = &'a dyn Fn(&str) -> Option<SourceFile>;

/// A file that a tool may quote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceFile {
    /// The name to show for it.
    pub name: String,
    /// Its contents.
    pub text: String,
}

impl SourceFile {
    /// A file with this name and these contents.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

/// A source file, with no lines if it was not found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// The name to show for it.
    pub name: String,
    /// By their numbers, and without their endings. One that `#line` leaves in doubt is empty.
    pub lines: Vec<String>,
}

impl File {
    /// A file as a module that has no text of its own refers to it.
    #[doc(hidden)]
    pub fn numbered(SourceFile { name, text }: SourceFile) -> Self {
        Self { lines: numbering::lines(&name, &text, MAX_SOURCE_BYTES / size_of::<String>()), name }
    }

    /// The line with this number, if there is something there to quote.
    #[doc(hidden)]
    pub fn quotation(&self, number: u32) -> Option<&str> {
        self.line(number).filter(|line| !line.trim().is_empty())
    }

    /// The line with this number, from 1.
    pub fn line(&self, number: u32) -> Option<&str> {
        Some(self.lines.get(number.checked_sub(1)? as usize)?)
    }
}

/// The files that places refer to. There is at least one.
pub fn load(symbols: &Symbols, sources: Sources) -> Vec<File> {
    if symbols.files.is_empty() {
        let lines = symbols.listing.iter().map(|line| line.1.clone()).collect();
        return vec![File { name: LISTING.into(), lines }];
    }
    let mut bytes = 0;
    let load = |(index, name): (u32, &String)| {
        let found = (bytes < MAX_SOURCE_BYTES).then(|| sources(name)).flatten();
        let SourceFile { name, text } = found.unwrap_or_else(|| SourceFile::new(name, ""));
        let most = MAX_SOURCE_BYTES.saturating_sub(bytes) / size_of::<String>();
        // What the module has in it is what was compiled, whatever has become of the file.
        let lines = match symbols.excerpts.get(&index).map(Vec::as_slice) {
            Some([(_, whole)]) if symbols.is_shader => numbering::lines(&name, whole, most),
            Some(excerpts) => piece_together(excerpts, most),
            // Its compiler has set the renumbered lines apart, so these are where their numbers say.
            None if !symbols.is_shader && !symbols.excerpts.is_empty() => text.lines().map(String::from).collect(),
            None => numbering::lines(&name, &text, most),
        };
        bytes += text.len().max(lines.len() * size_of::<String>());
        File { name, lines }
    };
    (0..).zip(&symbols.files).map(load).collect()
}

/// Up to `most` lines, of which those that no excerpt has are empty.
fn piece_together(excerpts: &[(u32, String)], most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (first, text) in excerpts {
        for (number, line) in (*first as usize..=most).zip(text.lines()).filter(|&(number, _)| number > 0) {
            lines.resize(lines.len().max(number), String::new());
            lines[number - 1] = line.into();
        }
    }
    lines
}
