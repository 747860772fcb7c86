//! Whether an outcome meets what a job expects.

use spirloom::Fault;

use super::outcome::Outcome;
use crate::error::{Error, counted};
use crate::parse::expect::{Check, Expectation, fault_name};

/// How much more printed text is kept than a job expects.
pub(crate) const SURPLUS: usize = 1 << 20;

impl Expectation {
    /// Whether it asks for a fault of this kind, whatever it says of the details.
    pub(crate) fn foresees(&self, fault: &Fault) -> bool {
        matches!(self.check, Check::Fault { kind, .. } if kind == fault.kind())
    }

    /// How much printed text is enough to judge it by: all that could meet it, and more to show what went wrong.
    pub(crate) fn text_needed(&self) -> usize {
        match &self.check {
            Check::Printed(text) => text.len() + SURPLUS,
            Check::PrintedLines(lines) => lines.iter().map(|line| line.len() + "\r\n".len()).sum::<usize>() + SURPLUS,
            Check::Buffer { .. }
            | Check::Fault { .. }
            | Check::BuildError(_)
            | Check::Findings { .. }
            | Check::Count { .. } => 0,
        }
    }

    /// Says why `outcome` does not meet it.
    pub(crate) fn unmet(&self, outcome: &Outcome) -> Option<Error> {
        let printed = || String::from_utf8_lossy(&outcome.printed);
        let message = match (&self.check, &outcome.build_failure) {
            (Check::BuildError(texts), Some(log)) => lacking("the build log", log, texts),
            (Check::BuildError(_), None) => Some("expected the build to fail, but it succeeded".to_owned()),
            (_, Some(_)) => Some("nothing ran, because the build failed".to_owned()),
            (Check::Fault { kind, contains, work_item, line }, None) => match &outcome.fault {
                Some(fault) if self.foresees(fault) => fault_details(fault, contains, *work_item, *line),
                Some(fault) => {
                    Some(format!("expected the fault {}, but got {}", fault_name(*kind), fault_name(fault.kind())))
                }
                None => Some(format!("expected the fault {}, but every launch completed", fault_name(*kind))),
            },
            // After a surprise, wrong results are only its echo.
            _ if outcome.unexpected_fault().is_some() => None,
            (Check::Buffer { buffer, start, data, tolerance }, None) => {
                let buffer = &outcome.buffers[*buffer];
                let differences = buffer.data.differences_at(*start, data, *tolerance);
                differences.map(|differences| format!("`{}` is not as expected: {differences}", buffer.name))
            }
            // Each is judged in a run of its own.
            (Check::Findings { .. } | Check::Count { .. }, None) => None,
            (Check::Printed(text), None) => {
                line_difference(printed().split_inclusive('\n').collect(), text.split_inclusive('\n').collect(), "")
            }
            (Check::PrintedLines(lines), None) if outcome.printed_len > outcome.printed.len() as u64 => Some(format!(
                "the printed text is not as expected\nit has {} bytes, expected {}",
                outcome.printed_len,
                counted(lines.len(), "line")
            )),
            (Check::PrintedLines(lines), None) => {
                let printed = printed();
                let (mut found, mut expected): (Vec<_>, Vec<_>) =
                    (printed.lines().collect(), lines.iter().map(String::as_str).collect());
                found.sort_unstable();
                expected.sort_unstable();
                line_difference(found, expected, " in sorted order")
            }
        };
        message.map(|message| Error::new(message).at(&self.place))
    }
}

fn lacking(what: &str, text: &str, parts: &[String]) -> Option<String> {
    let missing = parts.iter().find(|part| !text.contains(part.as_str()))?;
    Some(format!("{what} does not contain {missing:?}\n{text}"))
}

fn fault_details(fault: &Fault, contains: &[String], work_item: Option<[u64; 3]>, line: Option<u64>) -> Option<String> {
    let found_line = fault.location().map(|location| u64::from(location.line()));
    match (work_item, line) {
        (Some(item), _) if item != fault.work_item() => {
            Some(format!("expected the fault in work-item {item:?}, but it was in {:?}", fault.work_item()))
        }
        (_, Some(line)) if found_line != Some(line) => Some(match found_line {
            Some(found) => format!("expected the fault on line {line}, but it was on line {found}"),
            None => format!("expected the fault on line {line}, but the module has no line for it"),
        }),
        _ => lacking("the fault's message", &fault.to_string(), contains),
    }
}

fn line_difference(found: Vec<&str>, expected: Vec<&str>, order: &str) -> Option<String> {
    let index = (0..found.len().max(expected.len())).find(|&index| found.get(index) != expected.get(index))?;
    // Of a long line, only the part around the difference is quoted.
    let [a, b] = [&found, &expected].map(|lines| lines.get(index).map_or("", |line| line).chars());
    let start = a.zip(b).take_while(|(a, b)| a == b).count().saturating_sub(100);
    let show = |lines: &[&str]| {
        let Some(line) = lines.get(index) else { return "nothing".to_owned() };
        let mut rest = line.chars().skip(start);
        let part: String = rest.by_ref().take(200).collect();
        format!("{}{part:?}{}", if start > 0 { "..." } else { "" }, rest.next().map_or("", |_| "..."))
    };
    let (line, found, expected) = (index + 1, show(&found), show(&expected));
    Some(format!("the printed text is not as expected\nline {line}{order} is {found}, expected {expected}"))
}
