//! What the driver has told of a program, as JSON with the keys of `check --json`.

use std::process::ExitStatus;

use serde_json::{Value, json};
use spirloom::check::Profiler;

/// `reports` has a line for each fault or finding, with its `rendered` text and its `finding` or null.
/// `profiles` has one for each process, if they were profiled.
pub fn json(reports: &[u8], profiles: Option<&[u8]>, ending: ExitStatus) -> Value {
    let mut json = json!({
        "status": if ending.success() && reports.is_empty() { "passed" } else { "failed" },
        "exit_code": ending.code(),
        "diagnostics": Value::from_iter(lines(reports).iter().map(diagnostic)),
    });
    if let Some(profiles) = profiles {
        json["profile"] = Profiler::json_of_parts(&lines(profiles));
    }
    json
}

/// A process that is killed may leave part of a line.
fn lines(file: &[u8]) -> Vec<Value> {
    file.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}

fn diagnostic(report: &Value) -> Value {
    let (finding, rendered) = (&report["finding"], report["rendered"].as_str().unwrap_or_default());
    let (mark, headline) = (&finding["marks"][0], rendered.lines().next().unwrap_or_default());
    json!({
        "severity": finding["severity"].as_str().unwrap_or("error"),
        "message": finding["message"].as_str().unwrap_or(headline.trim_start_matches("error: ")),
        "detail": mark["label"].as_str().unwrap_or_default(),
        "help": finding["help"],
        "file": mark["file"],
        "line": mark["line"],
        "column": mark["column"],
        "finding": finding,
        "rendered": rendered,
    })
}
