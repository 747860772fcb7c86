//! Turns what came of a job into diagnostics.

use std::time::Duration;

use spirloom::FaultKind;
use spirloom_job::Outcome;

use super::flags::Origins;
use super::report::Report;
use crate::diagnostic::Diagnostic;
use crate::interrupt;
use crate::status::Status;

/// Adds a diagnostic to `report` for everything in `outcome` that the user should know.
pub fn judge(outcome: &Outcome, timeout: Option<Duration>, origins: &Origins, report: &mut Report) {
    let describe = |fault| Diagnostic::fault(fault, outcome.quotation(fault));
    if let Some(warning) = Diagnostic::build_warnings(&outcome.warnings) {
        report.add(Status::Passed, warning);
    }
    if outcome.printed_dropped > 0 {
        let dropped = outcome.printed_dropped;
        let message = format!("at least {dropped} bytes of printed text were beyond the limit `printf-output`");
        report.add(Status::Passed, Diagnostic::error(&message).into_warning());
    }
    for fault in outcome.launches.iter().flat_map(|launch| &launch.ignored_fault) {
        let mut warning = describe(fault).into_warning();
        warning.help = None;
        warning
            .notes
            .push("ignored, as were any like it: bytes outside read as zeros, and none was written".to_owned());
        report.add(Status::Passed, warning);
    }
    if let Some(fault) = outcome.unexpected_fault() {
        let mut diagnostic = describe(fault);
        if fault.kind() == FaultKind::Interrupted {
            // What the job expects of its end says nothing about one that never got there.
            return match timeout.filter(|_| !interrupt::requested()) {
                Some(timeout) => {
                    diagnostic.title = format!("timed out after {timeout:?}");
                    diagnostic.help = Some("look for a loop that never ends, or raise `--timeout`".to_owned());
                    report.add(Status::Failed, diagnostic);
                }
                None => report.add(Status::Interrupted, diagnostic),
            };
        }
        report.add(Status::Failed, diagnostic);
    }
    // Under `check` they have been given already.
    if report.findings.is_none() {
        outcome.findings.iter().for_each(|finding| report.add(Status::Failed, Diagnostic::finding(finding)));
    }
    outcome.unmet.iter().for_each(|unmet| report.add(Status::Failed, origins.explain(unmet.into())));
}
