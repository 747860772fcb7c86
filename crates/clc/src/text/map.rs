//! Where tokens come from. Each inclusion of a file gets its own stretch of one range of offsets.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

use super::file::File;
use super::symbol::Symbol;

/// Where a token was written, and which use of a macro brought it. A macro's arguments keep their own origins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub offset: u32,
    /// From 1, or 0 for none.
    pub expansion: u32,
}

pub struct Expansion {
    pub name: Symbol,
    pub call: Origin,
    /// The offset of the outermost call.
    root: u32,
}

struct Inclusion {
    file: Rc<File>,
    start: u32,
    /// From which line of the file each `#line` holds, and the number and name that it gives that line.
    renumberings: Vec<(u32, u32, Rc<str>)>,
}

pub struct Position<'a> {
    pub file: &'a Rc<str>,
    pub line: u32,
    /// The bytes before it in `text`, which is its line.
    pub indent: usize,
    pub text: &'a [u8],
}

/// The lines from one `#line` to the next, or to the end of their file.
pub struct Stretch<'a> {
    /// What tells it from the others.
    pub key: (usize, usize),
    pub file: &'a File,
    pub lines: Range<u32>,
    /// The number that the first is given.
    pub number: u32,
}

#[derive(Default)]
pub struct Map {
    inclusions: Vec<Inclusion>,
    expansions: Vec<Expansion>,
    /// The first offset that is not in use.
    pub end: u32,
    /// The offsets below this are those of the predefined macros, which no message quotes.
    pub predefined_end: u32,
    /// The offset of the source's first byte.
    pub source_start: u32,
}

impl Map {
    /// Gives the offset of the file's first byte.
    pub fn include(&mut self, file: Rc<File>) -> u32 {
        let start = self.end;
        self.end += file.text.len() as u32 + 1;
        self.inclusions.push(Inclusion { file, start, renumberings: Vec::new() });
        start
    }

    /// Gives the number for the origins of the macro's tokens.
    pub fn expand(&mut self, name: Symbol, call: Origin) -> u32 {
        self.expansions.push(Expansion { name, call, root: self.root(call) });
        self.expansions.len() as u32
    }

    pub fn expansion(&self, origin: Origin) -> Option<&Expansion> {
        self.expansions.get((origin.expansion as usize).wrapping_sub(1))
    }

    /// The offset of what the user wrote outside any macro's definition.
    pub fn root(&self, origin: Origin) -> u32 {
        self.expansion(origin).map_or(origin.offset, |expansion| expansion.root)
    }

    fn inclusion_at(&self, offset: u32) -> usize {
        self.inclusions.partition_point(|inclusion| inclusion.start <= offset) - 1
    }

    /// Obeys a `#line` that ends at `offset`.
    pub fn renumber(&mut self, offset: u32, number: u32, name: Option<Rc<str>>) {
        let (name, index) = (name.unwrap_or_else(|| self.position(offset).file.clone()), self.inclusion_at(offset));
        let Inclusion { file, start, renumberings } = &mut self.inclusions[index];
        renumberings.push((file.line_at(offset - *start).0 + 1, number, name));
    }

    /// The renumbered lines that an offset is among, if it is.
    pub fn stretch(&self, offset: u32) -> Option<Stretch<'_>> {
        let inclusion = self.inclusion_at(offset);
        let Inclusion { file, start, renumberings } = &self.inclusions[inclusion];
        let line = file.line_at(offset - start).0;
        let index = renumberings.partition_point(|&(from, ..)| from <= line).checked_sub(1)?;
        let (from, number, _) = renumberings[index];
        let end = renumberings.get(index + 1).map_or(file.line_at(file.text.len() as u32).0 + 1, |next| next.0 - 1);
        Some(Stretch { key: (inclusion, index), file, lines: from..end, number })
    }

    pub fn position(&self, offset: u32) -> Position<'_> {
        let Inclusion { file, start, renumberings } = &self.inclusions[self.inclusion_at(offset)];
        let (line, line_start) = file.line_at(offset - start);
        let (text, indent) = (file.line(line), (offset - start - line_start) as usize);
        match renumberings[..renumberings.partition_point(|&(from, ..)| from <= line)].last() {
            Some((from, number, name)) => {
                Position { file: name, line: number.saturating_add(line - from), indent, text }
            }
            None => Position { file: &file.name, line, indent, text },
        }
    }
}
