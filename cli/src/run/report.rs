//! What became of each job, as text and as JSON.

use std::fmt::Write;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use spirloom::check::printable;
use spirloom_job::{Buffer, Completed, Counted, Number, Outcome, counted};

use crate::diagnostic::Diagnostic;
use crate::status::Status;
use crate::stdout::{self, say};

/// On a terminal, a longer buffer is shown by its two ends.
const TERMINAL_ELEMENTS: usize = 1024;
const END_ELEMENTS: usize = 8;

pub struct Report {
    pub path: PathBuf,
    pub status: Status,
    pub elapsed: Duration,
    pub has_expectations: bool,
    /// How many of the diagnostics are the checker's, if it ran.
    pub findings: Option<usize>,
    pub diagnostics: Vec<Diagnostic>,
    pub launches: Vec<Completed>,
    /// The profiler's counts that the job bounds.
    pub counts: Vec<Counted>,
    /// The start of what the kernels printed, if a report needs it, and the length of the whole.
    pub printed: String,
    pub printed_len: u64,
    /// The buffers to print.
    pub outputs: Vec<Buffer>,
    /// The files that were saved.
    pub files: Vec<PathBuf>,
}

impl Report {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            status: Status::Passed,
            elapsed: Duration::ZERO,
            has_expectations: false,
            findings: None,
            diagnostics: Vec::new(),
            launches: Vec::new(),
            counts: Vec::new(),
            printed: String::new(),
            printed_len: 0,
            outputs: Vec::new(),
            files: Vec::new(),
        }
    }

    pub fn add(&mut self, status: Status, diagnostic: Diagnostic) {
        self.status = self.status.max(status);
        self.diagnostics.push(diagnostic);
    }

    pub fn keep_printed(&mut self, outcome: &Outcome) {
        (self.printed, self.printed_len) = (String::from_utf8_lossy(&outcome.printed).into(), outcome.printed_len);
        let (kept, total) = (outcome.printed.len() as u64, outcome.printed_len);
        if kept < total {
            let mut warning = Diagnostic::error(&format!("the report has the first {kept} of {total} printed bytes"));
            warning.help = Some("without `--json`, standard output has them all".to_owned());
            self.add(Status::Passed, warning.into_warning());
        }
    }

    pub fn print(&self, in_batch: bool, verbose: bool) {
        if in_batch {
            say!("{:6}  {} ({:.1?})", self.status.name(), shown(&self.path), self.elapsed);
        }
        for launch in self.launches.iter().filter(|_| verbose) {
            say!("ran `{}` in {:.1?} ({} steps)", printable(&launch.kernel), launch.elapsed, launch.steps);
        }
        for Counted { count, kernel, value, .. } in self.counts.iter().filter(|_| verbose) {
            say!("`{}`{} is {value}", count.name(), kernel.as_ref().map_or(String::new(), |it| format!(" of `{it}`")));
        }
        self.outputs.iter().for_each(|buffer| stdout::line(listing(buffer, std::io::stdout().is_terminal())));
        self.files.iter().for_each(|file| say!("wrote {}", shown(file)));
        self.diagnostics.iter().for_each(Diagnostic::print);
        match (self.findings, self.has_expectations && self.status == Status::Passed) {
            _ if in_batch => {}
            (None, false) => {}
            (None, true) => say!("every expectation is met"),
            (Some(0), true) => say!("no findings, and every expectation is met"),
            (Some(0), false) if self.status != Status::Passed => {}
            (Some(0), false) => say!("no findings"),
            (Some(count), _) => say!("{}", counted(count, "finding")),
        }
    }

    pub fn into_json(self) -> Value {
        let launch = |launch: &Completed| json!({ "kernel": launch.kernel, "steps": launch.steps, "seconds": launch.elapsed.as_secs_f64() });
        let count = |it: &Counted| json!({ "count": it.count.name(), "kernel": it.kernel, "value": it.value });
        let output = |Buffer { name, data, .. }: &Buffer| {
            let values = Value::from_iter(data.numbers().map(json_number));
            (name.clone(), json!({ "type": data.element().to_string(), "shape": data.shape(), "values": values }))
        };
        let mut json = json!({
            "path": self.path.to_string_lossy(),
            "status": self.status.name(),
            "seconds": self.elapsed.as_secs_f64(),
            "launches": Value::from_iter(self.launches.iter().map(launch)),
            "counts": Value::from_iter(self.counts.iter().map(count)),
            "outputs": Value::from_iter(self.outputs.iter().map(output)),
            "files": Value::from_iter(self.files.iter().map(|file| file.to_string_lossy())),
            "printf_bytes": self.printed_len,
            "diagnostics": Value::from_iter(self.diagnostics.iter().map(Diagnostic::json)),
        });
        json["printf"] = self.printed.into();
        json
    }
}

/// JSON has no infinity or NaN, so those stay text.
fn json_number(number: Number) -> Value {
    let text = number.to_string();
    let parsed = match number.ty().is_float() {
        true => text.parse().ok().and_then(serde_json::Number::from_f64),
        false => text.parse().ok(),
    };
    parsed.map_or(Value::String(text), Value::Number)
}

/// `name = [...]`, which a job file can take back as `values`. Each run along the last axis has a line.
fn listing(Buffer { name, data, .. }: &Buffer, on_terminal: bool) -> String {
    let is_vector = data.element().fields().len() > 1;
    let list = |text: &mut String, elements: &mut dyn Iterator<Item = _>| {
        for (index, element) in elements.enumerate() {
            text.extend([if index > 0 { ", " } else { "" }, if is_vector { "[" } else { "" }]);
            for (index, number) in Iterator::enumerate(element) {
                _ = write!(text, "{}{number}", if index > 0 { ", " } else { "" });
            }
            text.extend(is_vector.then_some(']'));
        }
    };
    let (mut text, mut elements) = (format!("{} = [", printable(name)), data.elements());
    match data.shape() {
        _ if on_terminal && data.len() > TERMINAL_ELEMENTS => {
            list(&mut text, &mut elements.by_ref().take(END_ELEMENTS));
            text += ", ..., ";
            list(&mut text, &mut elements.skip(data.len() - 2 * END_ELEMENTS));
            return format!("{text}]\n({} elements; redirect or save them to see all)", data.len());
        }
        &[_, .., width] if !data.is_empty() => {
            for _ in 0..data.len() / width {
                text += "\n    [";
                list(&mut text, &mut elements.by_ref().take(width));
                text += "],";
            }
            text += "\n";
        }
        _ => list(&mut text, &mut elements),
    }
    text + "]"
}

pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

fn tally(reports: &[Report]) -> [usize; 3] {
    Status::tally(reports.iter().map(|report| report.status))
}

pub fn print_summary(reports: &[Report]) {
    let [passed, failed, errors] = tally(reports);
    say!("\n{}: {passed} passed, {failed} failed, {}", counted(reports.len(), "job"), counted(errors, "error"));
    for report in reports.iter().filter(|report| report.status != Status::Passed) {
        say!("{:6}  {}", report.status.name(), shown(&report.path));
    }
}

pub fn json(reports: Vec<Report>) -> Value {
    let [passed, failed, errors] = tally(&reports);
    let mut json = json!({ "passed": passed, "failed": failed, "errors": errors });
    json["jobs"] = reports.into_iter().map(Report::into_json).collect();
    json
}
