//! What became of each job, as text and as JSON.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use spirloom_job::{Buffer, Completed, Number, counted};

use crate::Status;
use crate::diagnostic::Diagnostic;
use crate::stdout::say;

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
    pub printed: String,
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
            printed: String::new(),
            outputs: Vec::new(),
            files: Vec::new(),
        }
    }

    pub fn add(&mut self, status: Status, diagnostic: Diagnostic) {
        self.status = self.status.max(status);
        self.diagnostics.push(diagnostic);
    }

    fn verdict(&self) -> &'static str {
        match self.status {
            Status::Passed => "passed",
            Status::Failed => "failed",
            Status::Error => "error",
            Status::Interrupted => "interrupted",
        }
    }

    pub fn print(&self, in_batch: bool, verbose: bool) {
        if in_batch {
            say!("{:6}  {} ({:.1?})", self.verdict(), self.path.display(), self.elapsed);
        }
        for launch in self.launches.iter().filter(|_| verbose) {
            say!("ran `{}` in {:.1?} ({} steps)", launch.kernel, launch.elapsed, launch.steps);
        }
        self.outputs.iter().for_each(|buffer| say!("{}", listing(buffer, std::io::stdout().is_terminal())));
        self.files.iter().for_each(|file| say!("wrote {}", file.display()));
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

    fn json(&self) -> Value {
        let launch = |launch: &Completed| json!({ "kernel": launch.kernel, "steps": launch.steps, "seconds": launch.elapsed.as_secs_f64() });
        let output = |Buffer { name, data, .. }: &Buffer| {
            let values = Value::from_iter(data.numbers().map(json_number));
            (name.clone(), json!({ "type": data.element().to_string(), "shape": data.shape(), "values": values }))
        };
        json!({
            "path": self.path.to_string_lossy(),
            "status": self.verdict(),
            "seconds": self.elapsed.as_secs_f64(),
            "launches": Value::from_iter(self.launches.iter().map(launch)),
            "outputs": Value::from_iter(self.outputs.iter().map(output)),
            "files": Value::from_iter(self.files.iter().map(|file| file.to_string_lossy())),
            "printf": self.printed,
            "diagnostics": Value::from_iter(self.diagnostics.iter().map(Diagnostic::json)),
        })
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
    fn show(element: impl Iterator<Item = Number>) -> String {
        let numbers: Vec<String> = element.map(|number| number.to_string()).collect();
        if numbers.len() == 1 { numbers.concat() } else { format!("[{}]", numbers.join(", ")) }
    }
    let list = |skip, count| data.elements().skip(skip).take(count).map(show).collect::<Vec<_>>();
    if on_terminal && data.len() > TERMINAL_ELEMENTS {
        let [head, tail] = [0, data.len() - END_ELEMENTS].map(|start| list(start, END_ELEMENTS).join(", "));
        return format!("{name} = [{head}, ..., {tail}]\n({} elements; redirect or save them to see all)", data.len());
    }
    let elements = list(0, data.len());
    match data.shape() {
        [_, .., width] if !data.is_empty() => {
            let rows: Vec<String> = elements.chunks(*width).map(|row| format!("    [{}],\n", row.join(", "))).collect();
            format!("{name} = [\n{}]", rows.concat())
        }
        _ => format!("{name} = [{}]", elements.join(", ")),
    }
}

/// How many jobs passed, failed, and could not be run to their end.
pub fn tally(reports: &[Report]) -> [usize; 3] {
    let [passed, failed] =
        [Status::Passed, Status::Failed].map(|status| reports.iter().filter(|r| r.status == status).count());
    [passed, failed, reports.len() - passed - failed]
}

pub fn print_summary(reports: &[Report]) {
    let [passed, failed, errors] = tally(reports);
    say!("\n{}: {passed} passed, {failed} failed, {}", counted(reports.len(), "job"), counted(errors, "error"));
    for report in reports.iter().filter(|report| report.status != Status::Passed) {
        say!("{:6}  {}", report.verdict(), report.path.display());
    }
}

pub fn json(reports: &[Report]) -> Value {
    let [passed, failed, errors] = tally(reports);
    let jobs = Value::from_iter(reports.iter().map(Report::json));
    json!({ "jobs": jobs, "passed": passed, "failed": failed, "errors": errors })
}
