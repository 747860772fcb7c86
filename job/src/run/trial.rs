//! The further runs that some expectations need: one under the checker, and one under the profiler.

use std::ops::ControlFlow;
use std::task::Poll;

use spirloom::check::profile::Counts;
use spirloom::check::{Finding, Profiler};

use super::Monitor;
use super::outcome::{Counted, Outcome};
use crate::error::{Error, counted};
use crate::parse::expect::{Check, Expectation};

/// Probes count as steps. The first run has kept to the job's own budgets, so these only have to end what never would.
pub(crate) const BUDGET_FACTOR: u64 = 32;

/// A monitor that is not given the same text a second time.
pub(crate) struct Muted<'a>(pub(crate) &'a mut dyn Monitor);

impl Monitor for Muted<'_> {
    fn progress(&mut self, kernel: &str, done: u64, total: u64) -> ControlFlow<()> {
        self.0.progress(kernel, done, total)
    }

    fn after_slice(&mut self, launch: &mut spirloom::Launch<'_>) -> Poll<()> {
        self.0.after_slice(launch)
    }
}

pub(crate) fn judge_findings(expectations: &[Expectation], mut findings: Vec<Finding>, outcome: &mut Outcome) {
    let mut is_unwanted = vec![false; findings.len()];
    for Expectation { check, place } in expectations {
        let Check::Findings { classes, allowed } = check else { continue };
        let mut lines = Vec::new();
        for (finding, is_unwanted) in findings.iter().zip(&mut is_unwanted) {
            if !classes.contains(&finding.class()) && !allowed.contains(&finding.class()) {
                *is_unwanted = true;
                lines.push(format!("{}: {}", finding.class().name(), finding.message()));
            }
        }
        if !lines.is_empty() {
            let (count, lines) = (counted(lines.len(), "unexpected finding"), lines.join("\n"));
            outcome.unmet.push(Error::new(format!("the checker has {count}\n{lines}")).at(place));
        }
        for class in classes.iter().filter(|&&class| findings.iter().all(|finding| finding.class() != class)) {
            outcome.unmet.push(Error::new(format!("expected the checker to find `{}`", class.name())).at(place));
        }
    }
    let mut is_unwanted = is_unwanted.into_iter();
    findings.retain(|_| is_unwanted.next() == Some(true));
    outcome.findings = findings;
}

pub(crate) fn judge_counts(expectations: &[Expectation], profiler: &Profiler, outcome: &mut Outcome) {
    let profiles = profiler.profiles();
    for Expectation { check, place } in expectations {
        let Check::Count { count, kernel, bounds } = check else { continue };
        let chosen = profiles.iter().filter(|profile| kernel.as_ref().is_none_or(|kernel| *kernel == profile.name));
        let totals: Counts = chosen.clone().map(|profile| profile.totals).sum();
        let value = chosen.clone().next().and(count.of(&totals));
        let complaint = match value {
            Some(value) if value < *bounds.start() => {
                Some(format!("is {}, expected at least {}", shortened(value, f64::floor), bounds.start()))
            }
            Some(value) if value > *bounds.end() => {
                Some(format!("is {}, expected at most {}", shortened(value, f64::ceil), bounds.end()))
            }
            Some(_) => None,
            None if chosen.count() == 0 => Some("has no value, because no launch runs that kernel".to_owned()),
            None => Some("has no value, because what it divides by is 0".to_owned()),
        };
        let subject = kernel.iter().fold(format!("`{}`", count.name()), |name, kernel| format!("{name} of `{kernel}`"));
        outcome.counts.extend(value.map(|value| Counted { count: *count, kernel: kernel.clone(), value }));
        outcome.unmet.extend(complaint.map(|complaint| Error::new(format!("{subject} {complaint}")).at(place)));
    }
}

/// To four decimals, rounded away from the bound that it has missed, so that it never seems to meet that.
fn shortened(value: f64, round: fn(f64) -> f64) -> f64 {
    if value.fract() == 0.0 { value } else { round(value * 1e4) / 1e4 }
}
