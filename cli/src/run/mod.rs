//! `spirloom run`: runs each job, saves its outputs and reports how it went. `check`, `profile` and `debug` do the same
//! with a [`Tool`].

pub mod destinations;
pub mod flags;
mod judge;
pub mod junit;
mod report;
mod runner;
pub mod submission;
mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueHint;
use spirloom::Context;
use spirloom::check::Observer;
use spirloom_job::{Error, Result, find_jobs, is_job_name, write_whole};

use self::destinations::Destinations;
use self::flags::Flags;
pub use self::report::{Report, shown};
use self::runner::Runner;
pub use self::runner::Tool;
pub use self::watch::Pace;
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
    let targets = match &args.paths[..] {
        [one] if !one.is_dir() => args.paths.clone(),
        paths => job_files(paths, Some("a module is run on its own, and its arguments each follow `--arg`"))?,
    };
    check_flags(&args.flags, &targets).map(|()| targets)
}

/// Job files, and those in folders, each of which must have some. `help` is for a path that is neither.
pub fn job_files(paths: &[PathBuf], help: Option<&str>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let jobs = Some(find_jobs(path)?).filter(|jobs| !jobs.is_empty());
            files.extend(jobs.ok_or_else(|| Error::new(format!("there are no job files in {}", path.display())))?);
        } else if is_job_name(path) {
            files.push(path.clone());
        } else {
            let error = Error::new(format!("{} is neither a job file nor a folder", path.display()));
            return Err(help.into_iter().fold(error, Error::with_help));
        }
    }
    Ok(files)
}

fn check_flags(flags: &Flags, targets: &[PathBuf]) -> Result<()> {
    if flags.any() && targets.iter().any(|path| is_job_name(path)) {
        let error = Error::new("flags that describe a launch go with a module, not with a job file");
        return Err(error.with_help("edit the job, or name its module in place of it"));
    }
    Ok(())
}
