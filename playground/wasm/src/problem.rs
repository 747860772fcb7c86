//! Whatever is wrong, in the form that the checker gives its findings.

use serde_json::{Value, json};
use spirloom::{Fault, FaultKind};
use spirloom_job::{Error, fault_name};

pub fn of_diagnostic(diagnostic: &clc::Diagnostic) -> Value {
    let mark = |at: &clc::Location, label: &str| json!({ "file": at.file, "line": at.line, "column": at.column, "end_column": at.end_column, "label": label });
    let notes = diagnostic.notes.iter().map(|note| mark(&note.location, &note.message));
    json!({
        "severity": if diagnostic.severity == clc::Severity::Error { "error" } else { "warning" },
        "message": diagnostic.message,
        "help": diagnostic.help,
        "marks": Value::from_iter(diagnostic.location.iter().map(|at| mark(at, "")).chain(notes)),
    })
}

/// The log of a build from SPIR-V, with the places that it names as `--> FILE:LINE:COLUMN`.
pub fn of_log(severity: &str, log: &str) -> Value {
    let mark = |line: &str| {
        let (rest, column) = line.trim_start().strip_prefix("--> ")?.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(
            json!({ "file": file, "line": line.parse::<u32>().ok()?, "column": column.parse::<u32>().ok()?, "label": "" }),
        )
    };
    json!({ "severity": severity, "message": log, "marks": Value::from_iter(log.lines().filter_map(mark)) })
}

pub fn of_error(error: &Error) -> Value {
    let mut problem = of_log("error", error.message());
    problem["help"] = json!(error.help());
    if let Some(place) = error.place() {
        let length = place.text().get(place.span()).unwrap_or_default().chars().take_while(|&it| it != '\n').count();
        let (file, line, column) = (place.path().to_string_lossy(), place.line(), place.column());
        problem["marks"] =
            json!([{ "file": file, "line": line, "column": column, "end_column": column + length, "label": "" }]);
    }
    problem
}

pub fn of_fault(fault: &Fault) -> Value {
    let label = fault.detail().to_string();
    let mark = fault
        .location()
        .map(|at| json!({ "file": at.file(), "line": at.line(), "column": at.column(), "label": label }));
    let access = fault.access().filter(|_| fault.kind() != FaultKind::NullPointer);
    let action = access.map(|access| if access.is_write() { "write" } else { "read" });
    let memory = access.map(|access| {
        let name = access.name().unwrap_or("the memory");
        // Only the label tells of elements: `element 4 of 4, ...`.
        let count = label.strip_prefix("element ").and_then(|rest| rest.split([' ', ',']).nth(2)?.parse().ok());
        json!({
            "name": name,
            "offset": access.offset(),
            "size": access.size(),
            "region_size": access.region_size(),
            "element_size": count.and_then(|count| access.region_size().checked_div(count)).unwrap_or(0),
        })
    });
    let help = match fault.kind() {
        FaultKind::OutOfBounds => Some("check the index and the buffer's size"),
        FaultKind::BudgetSpent => Some("look for a loop that never ends"),
        _ => None,
    };
    json!({
        "severity": "error",
        "class": fault_name(fault.kind()),
        "message": if mark.is_some() { fault.headline().to_string() } else { format!("{}\n{label}", fault.headline()) },
        "help": help,
        "kernel": fault.kernel(),
        "marks": Value::from_iter(mark),
        "work_items": [{ "global": fault.work_item(), "group": fault.group(), "action": action }],
        "memory": memory,
    })
}
