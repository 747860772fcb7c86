//! The program text that the tools quote. They read no file themselves: their caller finds each one.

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
    /// Without their endings.
    pub lines: Vec<String>,
}

impl File {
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
    // What the module has in it is what was compiled, whatever has become of the file.
    let find = |index: u32, name: &String| {
        symbols.embedded.get(&index).map(|text| SourceFile::new(name, text)).or_else(|| sources(name))
    };
    let load = |(index, name): (u32, &String)| match (bytes < MAX_SOURCE_BYTES).then(|| find(index, name)).flatten() {
        Some(SourceFile { name, text }) => {
            bytes += text.len();
            File { name, lines: text.lines().map(String::from).collect() }
        }
        None => File { name: name.clone(), lines: Vec::new() },
    };
    (0..).zip(&symbols.files).map(load).collect()
}
