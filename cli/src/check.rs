//! `spirloom check`: runs jobs as `run` does, under the checker.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use spirloom::check::{Checker, Class, Observer};
use spirloom::{Fault, FaultKind};
use spirloom_job::Result;

use crate::Status;
use crate::diagnostic::Diagnostic;
use crate::run::{self, Report, Tool};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    allowed: Allowed,
    #[command(flatten)]
    run: run::Args,
}

#[derive(clap::Args)]
pub struct Allowed {
    /// Leave these classes of finding out
    #[arg(long = "allow", value_name = "CLASS", env = "SPIRLOOM_ALLOW", value_delimiter = ',', value_parser = class())]
    pub classes: Vec<Option<Class>>,
}

/// A variable that is set to nothing names no class.
fn class() -> impl TypedValueParser<Value = Option<Class>> {
    let names = Class::ALL.iter().map(|class| class.name().into());
    PossibleValuesParser::new(names.chain([clap::builder::PossibleValue::new("").hide(true)]))
        .map(|name| Class::named(&name))
}

pub fn main(args: &Args) -> Result<Status> {
    let allowed = || args.allowed.classes.iter().flatten().copied();
    run::batch(&args.run, &mut || Box::new(allowed().fold(Checker::new(), Checker::allow)))
}

impl Tool for Checker {
    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(self)
    }

    fn conclude(&mut self, fault: Option<&Fault>, report: &mut Report) -> bool {
        let findings = self.take_findings();
        findings.iter().for_each(|finding| report.add(Status::Failed, Diagnostic::finding(finding)));
        report.findings = Some(findings.len());
        let is_divergence = fault.is_some_and(|fault| fault.kind() == FaultKind::BarrierDivergence);
        is_divergence && findings.iter().any(|finding| finding.class() == Class::BarrierDivergence)
    }
}
