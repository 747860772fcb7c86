//! Takes one job from its file to its report, under a [`Tool`].

use std::path::Path;
use std::time::Instant;

use spirloom::check::Observer;
use spirloom::{Context, Fault};
use spirloom_job::{Job, Output, Result, is_job_name};

use super::destinations::{self, Destinations, Identity};
use super::flags::{Flags, Origins};
use super::report::Report;
use super::watch::{Pace, Watch};
use super::{judge, submission};
use crate::diagnostic::Diagnostic;
use crate::interrupt;
use crate::status::Status;

/// What watches a job. `()` is the tool of a plain run.
pub trait Tool {
    fn observer(&mut self) -> Option<&mut dyn Observer>;

    /// The job is about to run.
    fn begin(&mut self, _job: &Job) {}

    /// Whether the job's outputs are printed and saved. It is asked before the run, and again after it.
    fn keeps_outputs(&self) -> bool {
        false
    }

    /// Whether the time that a job takes is the user's own.
    fn waits_for_user(&self) -> bool {
        false
    }

    /// Adds what it has to say to the report, and gives whether that accounts for the job's fault.
    fn conclude(&mut self, _fault: Option<&Fault>, _report: &mut Report) -> bool {
        false
    }
}

impl Tool for () {
    fn observer(&mut self) -> Option<&mut dyn Observer> {
        None
    }

    fn keeps_outputs(&self) -> bool {
        true
    }
}

/// What the jobs of one command have in common.
pub struct Runner<'a> {
    pub flags: &'a Flags,
    pub context: Context,
    /// What takes the place of each job's module.
    pub submission: Option<&'a Path>,
    pub pace: Pace,
    /// Whether a report will hold what kernels print.
    pub keeps_printed: bool,
    pub destinations: Destinations,
}

impl Runner<'_> {
    pub fn run(&mut self, path: &Path, tool: &mut dyn Tool) -> Report {
        let mut context = self.context.clone();
        if let Some(observer) = tool.observer() {
            context = context.for_observer(observer);
        }
        let started = Instant::now();
        let mut report = Report::new(path);
        let mut origins = Origins::default();
        let job = if is_job_name(path) { Job::load(path) } else { self.flags.job(path, &context, &mut origins) };
        let refusal = match job.and_then(|job| self.admit(job, path, tool)) {
            Ok(job) => {
                let sources = job.sources();
                let ran = self.run_job(job, tool, &origins, &mut report);
                ran.err().map(|error| Diagnostic::quoting(&error, &sources))
            }
            Err(error) => Some(Diagnostic::from(&error)),
        };
        if let Some(diagnostic) = refusal {
            report.add(Status::Error, origins.explain(diagnostic));
        }
        report.elapsed = started.elapsed();
        report
    }

    /// Gives a job its submission, and checks the files that it would write.
    fn admit(&mut self, job: Job, path: &Path, tool: &dyn Tool) -> Result<Job> {
        self.destinations.admit(&job, path, tool.keeps_outputs())?;
        self.submission.into_iter().try_fold(job, Job::with_submission)
    }

    fn run_job(&mut self, mut job: Job, tool: &mut dyn Tool, origins: &Origins, report: &mut Report) -> Result<()> {
        tool.begin(&job);
        let outputs = job.outputs().to_vec();
        let inputs = destinations::inputs(&job);
        report.has_expectations = job.has_expectations();
        if !self.keeps_printed {
            job.forget_printed();
        }
        let usual = (self.submission.is_some() && !tool.waits_for_user()).then_some(submission::TIMEOUT);
        let timeout = self.pace.timeout.or(usual);
        let watch = &mut Watch::new(Pace { timeout, ..self.pace }, self.submission.is_some());
        let outcome = match tool.observer() {
            Some(observer) => job.run_observed(&self.context, watch, observer),
            None => job.run_with(&self.context, watch),
        }?;
        if self.keeps_printed {
            report.keep_printed(&outcome);
        }
        if !tool.conclude(outcome.fault.as_ref(), report) {
            judge::judge(&outcome, timeout, origins, report);
        }

        let (ran_to_end, passed) = (outcome.fault.is_none() && outcome.build_failure.is_none(), outcome.passed());
        (report.launches, report.counts) = (outcome.launches, outcome.counts);
        // Once the first file is saved, Ctrl-C waits for the rest.
        interrupt::held_off(|| {
            for Output { buffer, file, .. } in outputs.into_iter().filter(|_| ran_to_end && tool.keeps_outputs()) {
                let buffer = &outcome.buffers[buffer];
                match file {
                    Some(file) if !passed && inputs.contains(&Identity::of(&file)) => {
                        let message = format!("{} is left as it was: the job reads it, and has failed", file.display());
                        report.add(Status::Passed, Diagnostic::error(&message).into_warning());
                    }
                    Some(file) => {
                        buffer.data.save(&file)?;
                        self.destinations.record(&file, &report.path);
                        report.files.push(file);
                    }
                    None => report.outputs.push(buffer.clone()),
                }
            }
            Ok(())
        })
    }
}
