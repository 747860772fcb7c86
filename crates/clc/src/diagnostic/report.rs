//! Collects the messages of one compilation, and turns tokens into places.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::data::{Diagnostic, Location, Severity};
use crate::limits;
use crate::options::Options;
use crate::text::{Origin, Text, Token};

/// How many characters of a long line are quoted on each side of a mark's start.
const CONTEXT: usize = 100;
const REPEATS_PER_MESSAGE: usize = 16;
/// The messages that may come with a suggestion, which takes a look at every name.
const ADVISED: usize = 100;

/// An error has been reported, and what was being read cannot be finished.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

impl From<&mut Diagnostic> for Reported {
    fn from(_: &mut Diagnostic) -> Reported {
        Reported
    }
}

pub struct Reporter<'a> {
    options: &'a Options,
    diagnostics: Vec<Diagnostic>,
    /// The text and the place of each.
    said: HashSet<(String, Option<Location>)>,
    errors: usize,
    has_more_warnings: bool,
    /// The warnings and the errors that were dropped as repeats, each of which still took time.
    repeats: [usize; 2],
    /// Takes the help and the notes of a message that is not reported.
    dropped: Diagnostic,
}

fn unplaced(severity: Severity, message: String) -> Diagnostic {
    Diagnostic { severity, name: None, message, location: None, notes: Vec::new(), help: None }
}

impl<'a> Reporter<'a> {
    pub fn new(options: &'a Options) -> Self {
        Reporter {
            options,
            diagnostics: Vec::new(),
            said: HashSet::new(),
            errors: 0,
            has_more_warnings: false,
            repeats: [0; 2],
            dropped: unplaced(Severity::Error, String::new()),
        }
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Whether it is time to stop.
    pub fn is_full(&self) -> bool {
        self.errors + self.repeats[1] / REPEATS_PER_MESSAGE >= limits::ERRORS
    }

    /// Whether it is still worth looking for the name that was meant.
    pub fn takes_suggestions(&self) -> bool {
        self.errors + self.repeats[1] < ADVISED
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        let too_many = |what: &str| format!("there are too many {what}: the limit is {}", limits::ERRORS);
        if self.has_more_warnings {
            self.diagnostics.push(unplaced(Severity::Warning, too_many("warnings to report them all")));
        }
        if self.is_full() {
            self.diagnostics.push(unplaced(Severity::Error, too_many("errors to go on")));
        }
        self.diagnostics
    }

    /// An error in the tokens from the first of a pair to the second.
    pub fn error(&mut self, text: &Text, tokens: Option<[Token; 2]>, message: String) -> &mut Diagnostic {
        self.add(text, tokens, unplaced(Severity::Error, message))
    }

    pub fn warn(&mut self, text: &Text, tokens: [Token; 2], name: &'static str, message: String) -> &mut Diagnostic {
        let Some(is_fatal) = self.options.is_warning_fatal(name) else { return self.drop_message() };
        let severity = if is_fatal { Severity::Error } else { Severity::Warning };
        self.add(text, Some(tokens), Diagnostic { name: Some(name), ..unplaced(severity, message) })
    }

    /// Stands for a message that would only follow from an earlier one.
    pub fn drop_message(&mut self) -> &mut Diagnostic {
        self.dropped.notes.clear();
        &mut self.dropped
    }

    fn add(&mut self, text: &Text, tokens: Option<[Token; 2]>, mut diagnostic: Diagnostic) -> &mut Diagnostic {
        let is_error = diagnostic.severity == Severity::Error;
        let warnings = self.diagnostics.len() - self.errors + self.repeats[0] / REPEATS_PER_MESSAGE;
        let is_surplus_warning = !is_error && warnings >= limits::ERRORS;
        self.has_more_warnings |= is_surplus_warning;
        if self.is_full() || is_surplus_warning {
            return self.drop_message();
        }
        if let Some([first, last]) = tokens {
            diagnostic.location = locate(text, [first, last]);
            // The innermost macro that the user wrote.
            let (mut origin, mut symbol) = (first.origin, first.text);
            while let Some(expansion) = text.map.expansion(origin) {
                if origin.offset >= text.map.predefined_end {
                    let end = origin.offset + text.symbols.bytes(symbol).len() as u32;
                    let message = format!("this comes from the macro `{}`", text.symbols.text(expansion.name));
                    diagnostic.note(Some(location(text, origin.offset, end)), message);
                    break;
                }
                (origin, symbol) = (expansion.call, expansion.name);
            }
        }
        // A macro can use its argument, and so a mistake in it, many times.
        if !self.said.insert((diagnostic.message.clone(), diagnostic.location.clone())) {
            self.repeats[usize::from(is_error)] += 1;
            return self.drop_message();
        }
        self.errors += usize::from(is_error);
        self.diagnostics.push(diagnostic);
        let last = self.diagnostics.len() - 1;
        &mut self.diagnostics[last]
    }
}

/// What the user wrote, outside any macro's definition, for the tokens from the first to the second.
pub fn locate(text: &Text, tokens: [Token; 2]) -> Option<Location> {
    let [(start, first_end), (_, last_end)] = tokens.map(|token| {
        let (mut origin, mut symbol): (Origin, _) = (token.origin, token.text);
        while let Some(expansion) = text.map.expansion(origin) {
            (origin, symbol) = (expansion.call, expansion.name);
        }
        (origin.offset, origin.offset + text.symbols.bytes(symbol).len() as u32)
    });
    (start >= text.map.predefined_end).then(|| location(text, start, first_end.max(last_end)))
}

fn location(text: &Text, start: u32, end: u32) -> Location {
    let position = text.map.position(start);
    let (before, rest) = position.text.split_at(position.indent.min(position.text.len()));
    // A line can be all of a large source, so no more of it is decoded than can be quoted.
    let is_first_byte = |byte: &u8| byte & 0xc0 != 0x80;
    let far = before.len().saturating_sub(4 * CONTEXT + 3);
    let (far, near) = before.split_at(before[..far].iter().rposition(is_first_byte).unwrap_or(0));
    let rest = &rest[..rest.len().min(8 * CONTEXT)];
    let marked = &rest[..rest.len().min((end - start) as usize)];
    let [near, rest, marked] = [near, rest, marked].map(String::from_utf8_lossy);
    let (far, indent) = (
        if far.is_ascii() { far.len() } else { far.iter().filter(|it| is_first_byte(it)).count() },
        near.chars().count(),
    );
    let (column, skipped) = (far + indent + 1, indent.saturating_sub(CONTEXT));
    Location {
        file: position.file.to_string(),
        line: position.line,
        column: column as u32,
        end_column: (column + marked.chars().count().max(1)) as u32,
        excerpt: near.chars().skip(skipped).chain(rest.chars()).take(2 * CONTEXT).collect(),
        excerpt_column: (far + skipped) as u32 + 1,
    }
}
