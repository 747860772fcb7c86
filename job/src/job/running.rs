//! Runs a job: once for its results, and again under the checker or the profiler if it expects something of those.

use spirloom::check::{Checker, Observer, Profiler, Sources};
use spirloom::{Context, Limit, SourceMap};

use super::{Built, Job};
use crate::error::Result;
use crate::parse::expect::{Check, Expectation};
use crate::plan::Buffer;
use crate::run::judge::SURPLUS;
use crate::run::outcome::Outcome;
use crate::run::trial::{self, Muted};
use crate::run::{self, Monitor};

impl Job {
    /// Runs the job on a copy of its buffers. A fault or an unmet expectation is part of the [`Outcome`]; an
    /// [`Error`](crate::Error) means that the job could not be run.
    pub fn run(&self, context: &Context) -> Result<Outcome> {
        self.clone().run_with(context, &mut ())
    }

    /// Runs the job on its own buffers, under a monitor. If it expects findings or counts, its launches run once more
    /// for each, and the monitor sees their progress too.
    pub fn run_with(self, context: &Context, monitor: &mut dyn Monitor) -> Result<Outcome> {
        run::to_end(self.run_in_slices(context, monitor, None))
    }

    /// The same, with every launch shown to `observer`. Sources are looked for beside the module and the job.
    pub fn run_observed(
        self,
        context: &Context,
        monitor: &mut dyn Monitor,
        observer: &mut dyn Observer,
    ) -> Result<Outcome> {
        run::to_end(self.run_in_slices(context, monitor, Some(observer)))
    }

    /// Either of those, for a caller that cannot block. It is pending whenever [`Monitor::after_slice`] is.
    #[doc(hidden)]
    pub async fn run_in_slices(
        mut self,
        context: &Context,
        monitor: &mut dyn Monitor,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Outcome> {
        let expects = |is_kind: fn(&Check) -> bool| self.file.expectations.iter().any(|it| is_kind(&it.check));
        let mut checker = expects(|check| matches!(check, Check::Findings { .. })).then(Checker::new);
        let mut profiler = expects(|check| matches!(check, Check::Count { .. })).then(Profiler::new);
        let buffers = match (&checker, &profiler) {
            (None, None) => std::mem::take(&mut self.file.buffers),
            _ => self.file.buffers.clone(),
        };
        let mut outcome = self.execute(context, buffers, 1, monitor, observer).await?;
        if let Some(checker) = &mut checker
            && self.run_again(&mut outcome, context, monitor, checker).await?
        {
            trial::judge_findings(&self.file.expectations, checker.take_findings(), &mut outcome);
        }
        if let Some(profiler) = &mut profiler
            && self.run_again(&mut outcome, context, monitor, profiler).await?
        {
            trial::judge_counts(&self.file.expectations, profiler, &mut outcome);
        }
        Ok(outcome)
    }

    /// Shows the launches to `observer`, and gives whether it has seen all that there is to judge.
    async fn run_again(
        &self,
        outcome: &mut Outcome,
        context: &Context,
        monitor: &mut dyn Monitor,
        observer: &mut dyn Observer,
    ) -> Result<bool> {
        if outcome.build_failure.is_some() || outcome.unexpected_fault().is_some() {
            return Ok(false);
        }
        let (buffers, mut monitor) = (self.file.buffers.clone(), Muted(monitor));
        let again = self.execute(context, buffers, trial::BUDGET_FACTOR, &mut monitor, Some(observer)).await?;
        if again.unexpected_fault().is_some() {
            (outcome.fault, outcome.fault_expected) = (again.fault, false);
            outcome.quotations.extend(again.quotations);
            return Ok(false);
        }
        // Counts mean nothing unless it was the right results that they were counted for.
        if outcome.unmet.is_empty() && outcome.fault.is_none() {
            outcome.unmet = again.unmet;
        }
        Ok(true)
    }

    /// Builds the module, runs the launches once with their budgets multiplied, and judges what they leave.
    async fn execute(
        &self,
        context: &Context,
        buffers: Vec<Buffer>,
        budget_factor: u64,
        monitor: &mut dyn Monitor,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Outcome> {
        let expectations = self.file.expectations.iter();
        let needed = expectations.clone().map(Expectation::text_needed).max().unwrap_or(0);
        let mut context = context.clone();
        if let Some(observer) = &observer {
            context = context.for_observer(*observer);
        }
        if self.replaced.is_some() {
            let device = context.device();
            let most = device.limit(Limit::PrintfOutput).min(needed.max(SURPLUS) as u64);
            context = context.with_device(device.with_limit(Limit::PrintfOutput, most).unwrap_or(device));
        }
        let mut outcome = match self.build(&context) {
            Ok(Built { module, constants, program }) => {
                let mut launches = self.launches(&program, &buffers)?;
                for budget in launches.iter_mut().flat_map(|(launch, _)| &mut launch.budget) {
                    *budget = budget.saturating_mul(budget_factor);
                }
                let (kept, sources) = (needed.max(self.kept_text), self.sources());
                let observer = observer.map(|observer| (observer as &mut dyn Observer, &sources as Sources));
                let mut outcome = run::execute(&context, &program, &launches, buffers, kept, monitor, observer).await?;
                outcome.quote_faults(|| SourceMap::read(&context, module.spirv(), &constants, &sources));
                Outcome { warnings: module.warnings(&program), ..outcome }
            }
            Err(error) if error.is_build_failure() && self.expects_build_failure() => {
                // The first line names the file, which must not satisfy an expectation of the log.
                let log = error.message().split_once('\n').map_or("", |(_, log)| log);
                Outcome { build_failure: Some(log.to_owned()), buffers, ..Outcome::default() }
            }
            Err(error) => return Err(error),
        };
        outcome.fault_expected =
            outcome.fault.as_ref().is_some_and(|fault| expectations.clone().any(|e| e.foresees(fault)));
        outcome.unmet = expectations.filter_map(|expectation| expectation.unmet(&outcome)).collect();
        Ok(outcome)
    }
}
