//! Submissions' marks, as text, JUnit, CSV and JSON.

use std::path::Path;

use csv::{QuoteStyle, WriterBuilder};
use serde_json::{Value, json};
use spirloom::check::printable;

use super::Question;
use crate::Status;
use crate::run::junit::{self, Case, Suite};
use crate::stdout::say;

/// How one submission did.
pub struct Mark<'a> {
    name: String,
    questions: &'a [Question],
    /// One for each question.
    cases: Vec<Case>,
}

pub fn name_of(submission: &Path) -> &Path {
    submission.file_name().map_or(submission, Path::new)
}

impl<'a> Mark<'a> {
    pub(super) fn new(submission: &Path, questions: &'a [Question], cases: Vec<Case>) -> Self {
        Self { name: name_of(submission).to_string_lossy().into(), questions, cases }
    }

    /// Each case with the points that it has earned.
    fn earned(&self) -> impl Iterator<Item = (&Case, u64)> {
        let points = |case: &Case, question: &Question| u64::from(question.points) * u64::from(has_passed(case));
        self.cases.iter().zip(self.questions).map(move |(case, question)| (case, points(case, question)))
    }

    pub fn points(&self) -> u64 {
        self.earned().map(|(_, points)| points).sum()
    }

    pub fn out_of(&self) -> u64 {
        self.questions.iter().map(|question| u64::from(question.points)).sum()
    }

    /// A line with the mark, and one for each thing that went wrong.
    pub fn print(&self, name_width: usize) {
        let (out_of, name_width) = (self.out_of().to_string(), name_width.min(60));
        say!("{:name_width$}  {:2$} of {out_of}", printable(&self.name), self.points(), out_of.len());
        match &self.cases[..] {
            [first, _, ..] if self.cases.iter().all(|case| !has_passed(case) && case.message == first.message) => {
                say!("    every job: {}", printable(&first.message));
            }
            cases => {
                for case in cases.iter().filter(|case| !has_passed(case)) {
                    say!("    {}: {}", printable(&case.name), printable(&case.message));
                }
            }
        }
    }
}

fn has_passed(case: &Case) -> bool {
    case.status == Status::Passed
}

pub fn junit(marks: &[Mark]) -> Vec<u8> {
    let suites = marks.iter().map(|mark| Suite {
        name: &mark.name,
        properties: vec![("mark", mark.points().to_string()), ("out-of", mark.out_of().to_string())],
        cases: &mark.cases,
    });
    junit::of_suites(&suites.collect::<Vec<_>>())
}

/// A row for each submission, with its mark and then its points for each job.
pub(super) fn csv(questions: &[Question], marks: &[Mark]) -> Vec<u8> {
    let jobs = questions.iter().map(|question| cell(&question.path.to_string_lossy()));
    let heading = ["submission", "mark", "out of"].map(String::from).into_iter().chain(jobs).collect();
    let rows = marks.iter().map(|mark| {
        let numbers = [mark.points(), mark.out_of()].into_iter().chain(mark.earned().map(|(_, points)| points));
        [cell(&mark.name)].into_iter().chain(numbers.map(|number| number.to_string())).collect::<Vec<_>>()
    });
    let mut table = WriterBuilder::new().quote_style(QuoteStyle::NonNumeric).from_writer(Vec::new());
    [heading].into_iter().chain(rows).for_each(|row| table.write_record(row).expect("the rows are of one length"));
    table.into_inner().expect("writing to memory cannot fail")
}

/// Text that no spreadsheet takes for a formula.
fn cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}

pub fn json(marks: &[Mark]) -> Value {
    let job = |(case, points): (&Case, u64)| {
        json!({
            "path": case.name,
            "status": case.status.name(),
            "points": points,
            "seconds": case.seconds,
            "message": case.message,
            "details": case.details,
            "printf": case.printed,
        })
    };
    let submission = |mark: &Mark| {
        let jobs = Value::from_iter(mark.earned().map(job));
        json!({ "name": mark.name, "mark": mark.points(), "out_of": mark.out_of(), "jobs": jobs })
    };
    json!({ "submissions": Value::from_iter(marks.iter().map(submission)) })
}
