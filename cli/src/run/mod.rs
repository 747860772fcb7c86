//! `spirloom run`: runs each job, saves its outputs and reports how it went. `check`, `profile` and `debug` do the same
//! with a [`Tool`].

pub mod destinations;
pub mod flags;
mod judge;
pub mod junit;
mod report;
pub mod submission;
mod watch;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::ValueHint;
use spirloom::check::Observer;
use spirloom::{Context, Fault};
use spirloom_job::{Error, Job, Output, Result, find_jobs, is_job_name, write_whole};

use self::destinations::{Destinations, Identity};
use self::flags::{Flags, Origins};
pub use self::report::{Report, shown};
pub use self::watch::Pace;
use self::watch::Watch;
use crate::diagnostic::Diagnostic;
use crate::engine::Engine;
use crate::status::Status;
use crate::{interrupt, stdout};

#[derive(clap::Args)]
#[command(after_help = flags::HELP)]
pub struct Args {
    /// Job files (.toml) or folders of them; or one module (.spv, .cl, .spvasm)
    #[arg(value_name = "JOB|MODULE", required = true, value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Print one JSON document, for scripts, and nothing else
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    junit: Option<PathBuf>,
    /// Stop a job's kernels after this long: 10, 2.5s, 500ms, 3m or 1h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
    /// Say how long each launch took
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    submitted: submission::Flag,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    engine: Engine,
}

/// The flags of a subcommand that takes one job.
#[derive(clap::Args)]
#[command(after_help = flags::HELP)]
pub struct Single {
    /// A job file (.toml), or a module (.spv, .cl, .spvasm)
    #[arg(value_name = "JOB|MODULE", value_hint = ValueHint::FilePath)]
    path: PathBuf,
    #[command(flatten)]
    submitted: submission::Flag,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    engine: Engine,
}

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

impl Single {
    /// `page` is a file that the caller will write afterwards, and which must be none of the job's.
    pub fn run(&self, pace: Pace, tool: &mut dyn Tool, page: Option<&Path>) -> Result<Report> {
        if self.path.is_dir() {
            return Err(Error::new(format!("{} is a folder", self.path.display())).with_help("name one job or module"));
        }
        check_flags(&self.flags, std::slice::from_ref(&self.path))?;
        let submission = self.submitted.for_jobs(std::slice::from_ref(&self.path))?;
        let destinations = Destinations::new(page, std::slice::from_ref(&self.path), submission)?;
        let (flags, context) = (&self.flags, self.engine.context());
        let keeps_printed = !pace.shows_printf;
        Ok(Runner { flags, context, submission, pace, keeps_printed, destinations }.run(&self.path, tool))
    }
}

/// Runs one job on a submission, and neither prints nor saves anything.
pub fn quietly(job: &Path, submission: &Path, context: Context, timeout: Duration) -> Report {
    struct Unwatched;
    impl Tool for Unwatched {
        fn observer(&mut self) -> Option<&mut dyn Observer> {
            None
        }
    }
    let pace = Pace { timeout: Some(timeout), shows_printf: false, shows_progress: false };
    let (flags, destinations) = (&Flags::default(), Destinations::default());
    Runner { flags, context, submission: Some(submission), pace, keeps_printed: true, destinations }
        .run(job, &mut Unwatched)
}

/// A bare number is seconds, which `humantime` would refuse.
pub fn duration(text: &str) -> std::result::Result<Duration, &'static str> {
    let units = [("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds =
        units.iter().find_map(|(unit, seconds)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds));
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a time above zero, such as 10, 2.5s, 500ms, 3m or 1h")
}

/// Runs each job with a new tool.
pub fn batch(args: &Args, new_tool: &mut dyn FnMut() -> Box<dyn Tool>) -> Result<Status> {
    interrupt::install();
    let paths = targets(args)?;
    let submission = args.submitted.for_jobs(&paths)?;
    let destinations = Destinations::new(args.junit.as_deref(), &paths, submission)?;
    let batch = paths.len() > 1 || paths != args.paths;
    let pace = Pace { timeout: args.timeout, shows_printf: !args.json, shows_progress: !args.json };
    let keeps_printed = args.json || args.junit.is_some();
    let (flags, context) = (&args.flags, args.engine.context());
    let mut runner = Runner { flags, context, submission, pace, keeps_printed, destinations };
    let mut reports = Vec::new();
    for path in paths.iter().take_while(|_| !interrupt::requested()) {
        let mut report = runner.run(path, &mut *new_tool());
        if !args.json {
            report.print(batch, args.verbose);
            report.outputs.clear();
        }
        reports.push(report);
    }
    if let Some(file) = runner.destinations.report() {
        let cases: Vec<_> = reports.iter().map(junit::Case::of).collect();
        interrupt::held_off(|| write_whole(file, &junit::of_batch(&cases)))?;
    }
    let worst = reports.iter().map(|report| report.status).max().unwrap_or(Status::Passed);
    if args.json {
        stdout::json(report::json(reports).to_string());
    } else if batch {
        report::print_summary(&reports);
    }
    Ok(if interrupt::requested() { Status::Interrupted } else { worst })
}

/// The job files to run, with folders opened; or the one module.
fn targets(args: &Args) -> Result<Vec<PathBuf>> {
    let mut targets = Vec::new();
    for path in &args.paths {
        if path.is_dir() {
            targets.extend(jobs_in(path)?);
        } else if is_job_name(path) || args.paths.len() == 1 {
            targets.push(path.clone());
        } else {
            let error = Error::new(format!("{} is neither a job file nor a folder", path.display()));
            return Err(error.with_help("a module is run on its own, and its arguments each follow `--arg`"));
        }
    }
    check_flags(&args.flags, &targets).map(|()| targets)
}

/// The job files in a folder, which must have some.
pub fn jobs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let jobs = Some(find_jobs(folder)?).filter(|jobs| !jobs.is_empty());
    jobs.ok_or_else(|| Error::new(format!("there are no job files in {}", folder.display())))
}

fn check_flags(flags: &Flags, targets: &[PathBuf]) -> Result<()> {
    if flags.any() && targets.iter().any(|path| is_job_name(path)) {
        let error = Error::new("flags that describe a launch go with a module, not with a job file");
        return Err(error.with_help("edit the job, or name its module in place of it"));
    }
    Ok(())
}

/// What the jobs of one command have in common.
struct Runner<'a> {
    flags: &'a Flags,
    context: Context,
    /// What takes the place of each job's module.
    submission: Option<&'a Path>,
    pace: Pace,
    /// Whether a report will hold what kernels print.
    keeps_printed: bool,
    destinations: Destinations,
}

impl Runner<'_> {
    fn run(&mut self, path: &Path, tool: &mut dyn Tool) -> Report {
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

    fn run_job(
        &mut self,
        mut job: Job,
        tool: &mut dyn Tool,
        origins: &Origins,
        report: &mut Report,
    ) -> Result<()> {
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
