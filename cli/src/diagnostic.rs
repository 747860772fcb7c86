//! Errors and warnings in the manner of a compiler's: what happened, the line where, and what to do.

mod quoting;

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::{Value, json};
use spirloom::check::{Finding, Sources, printable};
use spirloom::{Fault, FaultKind};
use spirloom_job::{Error, Quotation, fault_name, find_source};

use self::quoting::{Position, excerpt, marked, quote};
use crate::text::printable_lines;

#[derive(Default)]
pub struct Diagnostic {
    pub is_warning: bool,
    pub title: String,
    /// The rest of a long message, such as a build log, shown as it is.
    body: String,
    pub position: Option<Position>,
    /// Words for the marked place.
    label: String,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// What a script may want to know about a fault.
    fault: Value,
    finding: Option<Finding>,
}

impl From<&Error> for Diagnostic {
    fn from(error: &Error) -> Self {
        Self::quoting(error, &|file| find_source(file, &[error.unbuilt_module()?]))
    }
}

impl Diagnostic {
    /// Describes an error. A build log gets the lines that it points to from `sources`.
    pub fn quoting(error: &Error, sources: Sources) -> Self {
        let position = error.place().map(|place| Position {
            file: place.path().display().to_string(),
            line: place.line(),
            column: place.column(),
            source: excerpt(place.text(), place.span()).filter(|_| place.span().end > 0),
        });
        let message = if error.is_build_failure() { quote(error.message(), sources) } else { error.message().into() };
        let limit = spirloom::Limit::ALL.iter().find(|limit| message.contains(&format!("(`{}`)", limit.name())));
        let raise =
            limit.map(|limit| format!("`--limit {}=N` changes the limit, up to {}", limit.name(), limit.most()));
        Self { position, help: error.help().map(str::to_owned).or(raise), ..Self::error(&message) }
    }

    pub fn error(message: &str) -> Self {
        let (title, body) = message.split_once('\n').unwrap_or((message, ""));
        Self { title: title.to_owned(), body: body.to_owned(), ..Self::default() }
    }

    pub fn into_warning(self) -> Self {
        Self { is_warning: true, ..self }
    }

    /// Presents the log of a build that succeeded, unless it is empty.
    pub fn build_warnings(log: &str) -> Option<Self> {
        (!log.is_empty()).then(|| Self::error(&format!("the build has warnings\n{log}")).into_warning())
    }

    pub fn fault(fault: &Fault, quotation: Option<&Quotation>) -> Self {
        let triple = |[x, y, z]: [u64; 3]| format!("({x}, {y}, {z})");
        let (work_item, group) = (triple(fault.work_item()), triple(fault.group()));
        let mut notes = vec![format!("kernel `{}`, work-item {work_item} in group {group}", fault.kernel())];
        if let (None, Some(offset)) = (fault.location(), fault.instruction_offset()) {
            notes.push(format!("at byte {offset:#x} of the module; its compiler would record the line with `-g`"));
        }
        let help = match fault.kind() {
            FaultKind::OutOfBounds => {
                Some("check the index and the buffer's size; `--out-of-bounds ignore` lets it pass")
            }
            FaultKind::BudgetSpent => Some("look for a loop that never ends, or raise the budget"),
            _ => None,
        };
        let access = fault.access().map(|access| {
            json!({
                "name": access.name(),
                "argument": access.argument(),
                "offset": access.offset(),
                "size": access.size(),
                "region_size": access.region_size(),
                "write": access.is_write(),
            })
        });
        Self {
            position: fault.location().map(|at| {
                let (file, text) = quotation.map_or((at.file(), None), |it| (&it.file, it.text.as_deref()));
                Position::new(file, at.line(), at.column(), text)
            }),
            label: fault.detail().to_string(),
            notes,
            help: help.map(str::to_owned),
            fault: json!({
                "kind": fault_name(fault.kind()),
                "kernel": fault.kernel(),
                "work_item": fault.work_item(),
                "group": fault.group(),
                "access": access,
            }),
            ..Self::error(&fault.headline().to_string())
        }
    }

    pub fn finding(finding: &Finding) -> Self {
        let mark = finding.marks().first().filter(|mark| mark.line != 0);
        Self {
            is_warning: finding.class().is_warning(),
            position: mark.map(|mark| Position::new(&mark.file, mark.line, mark.column, None)),
            label: finding.marks().first().map(|mark| mark.label.clone()).unwrap_or_default(),
            notes: vec![finding.whereabouts()],
            help: Some(finding.help().to_owned()),
            finding: Some(finding.clone()),
            ..Self::error(finding.message())
        }
    }

    /// Writes it to standard error, in colour on a terminal.
    pub fn print(&self) {
        let gap = if self.finding.is_some() { "\n" } else { "" };
        _ = writeln!(anstream::stderr(), "{}{gap}", self.render(&Renderer::styled()));
    }

    /// The title; and for a build log, its first error.
    pub fn summary(&self) -> String {
        let first = self.body.lines().find_map(|line| line.strip_prefix("error: "));
        first.map_or_else(|| self.title.clone(), |first| format!("{}: {first}", self.title))
    }

    pub fn plain(&self) -> String {
        self.render(&Renderer::plain())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let title = level.primary_title(printable(&self.title));
        if let Some(finding) = &self.finding {
            let group = marked(Group::with_title(title.id(finding.class().name())), finding.marks());
            let group = group.elements(self.notes.iter().map(|note| Level::NOTE.no_name().message(printable(note))));
            return renderer.render(&[group.element(Level::HELP.message(finding.help()))]);
        }
        let mut group = Group::with_title(title);
        let mut label = Some(self.label.as_str()).filter(|label| !label.is_empty());
        match &self.position {
            Some(Position { file, line, source: Some((text, span)), .. }) => {
                let mark = AnnotationKind::Primary.span(span.clone()).label(label.take().map(printable));
                group = group.element(Snippet::source(text).path(printable(file)).line_start(*line).annotation(mark));
            }
            Some(Position { file, line, column: 0, .. }) => {
                group = group.element(Origin::path(printable(file)).line(*line))
            }
            Some(Position { file, line, column, .. }) => {
                group = group.element(Origin::path(printable(file)).line(*line).char_column(*column));
            }
            None => {}
        }
        let body = Some(self.body.as_str()).filter(|body| !body.is_empty());
        // A log has a layout of its own, which an indent would only disturb.
        let (log, body) = if self.position.is_none() && self.notes.is_empty() { (body, None) } else { (None, body) };
        let notes = label.into_iter().chain(body).chain(self.notes.iter().map(String::as_str));
        group = group.elements(notes.map(|note| Level::NOTE.no_name().message(printable_lines(note))));
        group = group.elements(self.help.iter().map(|help| Level::HELP.message(printable(help))));
        log.into_iter().fold(renderer.render(&[group]), |text, log| text + "\n" + &printable_lines(log))
    }

    pub fn json(&self) -> Value {
        let position = self.position.as_ref();
        json!({
            "severity": if self.is_warning { "warning" } else { "error" },
            "message": self.title,
            "detail": self.label.clone() + &self.body,
            "help": self.help,
            "file": position.map(|at| &at.file),
            "line": position.map(|at| at.line),
            "column": position.map(|at| at.column),
            "fault": self.fault,
            "finding": self.finding.as_ref().map(Finding::json),
            "rendered": self.plain(),
        })
    }
}
