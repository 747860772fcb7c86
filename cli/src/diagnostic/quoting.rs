//! The lines of source that a diagnostic shows, and the marks under them.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use spirloom::check::debug::File;
use spirloom::check::{Mark, Sources};

use crate::text::printable_lines;

pub struct Position {
    pub(super) file: String,
    pub line: usize,
    /// From 1; or 0 if it is not known.
    pub(super) column: usize,
    /// The text from the start of that line and the bytes to mark in it, if the file was found.
    pub(super) source: Option<(String, Range<usize>)>,
}

impl Position {
    /// `text` is that of the line.
    pub(super) fn new(file: &str, line: u32, column: u32, text: Option<&str>) -> Self {
        let source = text.and_then(|text| excerpt(text, mark(text, column)));
        Self { file: file.to_owned(), line: line as usize, column: column as usize, source }
    }
}

/// The lines of `text` that `span` lies in, made printable, and its place in them. A job may have thousands of
/// diagnostics, so each keeps little: nothing if the span is far along its line.
pub fn excerpt(text: &str, span: Range<usize>) -> Option<(String, Range<usize>)> {
    const REACH: usize = 1000;
    let before = text.get(..span.start)?;
    let start = before.bytes().rev().take(REACH).position(|byte| byte == b'\n').map(|back| span.start - back);
    let start = start.or((span.start < REACH).then_some(0))?;
    let rest = text[span.start..].char_indices().map(|(at, character)| (span.start + at, character));
    let mut ends = rest.filter(|&(at, character)| at >= span.start + REACH || (at >= span.end && character == '\n'));
    let end = ends.next().map_or(text.len(), |(at, _)| at);
    Some((printable_lines(&text[start..end]).into_owned(), span.start - start..span.end.min(end) - start))
}

/// Quotes each marked line once, with all its marks.
pub fn marked<'a>(mut group: Group<'a>, marks: &'a [Mark]) -> Group<'a> {
    let is_beside =
        |a: &Mark, b: &Mark| a.source.is_some() && (&a.file, a.line, &a.source) == (&b.file, b.line, &b.source);
    let mut lines: Vec<Vec<&Mark>> = Vec::new();
    for mark in marks {
        match lines.iter_mut().find(|line| is_beside(line[0], mark)) {
            Some(line) => line.push(mark),
            None => lines.push(vec![mark]),
        }
    }
    for line in lines {
        let Mark { file, line: number, column, source, label, .. } = line[0];
        group = match source {
            Some(source) => group.element(Snippet::source(source).path(file).line_start(*number as usize).annotations(
                line.iter().map(|&one| {
                    let kind =
                        if std::ptr::eq(one, &marks[0]) { AnnotationKind::Primary } else { AnnotationKind::Context };
                    kind.span(mark(source, one.column)).label(&one.label)
                }),
            )),
            None if *number == 0 => group.element(Level::NOTE.no_name().message(label)),
            None if *column == 0 => group.element(Level::NOTE.no_name().message(format!("{file}:{number}: {label}"))),
            None => group.element(Level::NOTE.no_name().message(format!("{file}:{number}:{column}: {label}"))),
        };
    }
    group
}

/// Puts the source under each `--> FILE:LINE:COLUMN` of a build log, unless it is there already.
pub fn quote(log: &str, sources: Sources) -> String {
    let quoted = |line: &str| {
        let (rest, column) = line.strip_prefix("  --> ")?.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        let (file, line) = (File::numbered(sources(file)?), line.parse().ok()?);
        let Position { file, line, source, .. } =
            Position::new(&file.name, line, column.parse().ok()?, file.quotation(line));
        let (text, span) = source?;
        let snippet = Snippet::source(text).path(file).line_start(line).annotation(AnnotationKind::Primary.span(span));
        Some(Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]))
    };
    let lines = log.lines().zip(log.lines().skip(1).chain([""]));
    let lines =
        lines.map(|(line, next)| (next.trim() != "|").then(|| quoted(line)).flatten().unwrap_or(line.to_owned()));
    lines.collect::<Vec<_>>().join("\n")
}

/// The character of a line at a byte column; or the whole line if it has no such column.
fn mark(line: &str, column: u32) -> Range<usize> {
    let content = line.trim_end();
    let character = |offset: usize| Some(offset..offset + content.get(offset..)?.chars().next()?.len_utf8());
    let whole = content.len() - content.trim_start().len()..content.len();
    (column as usize).checked_sub(1).and_then(character).unwrap_or(whole)
}
