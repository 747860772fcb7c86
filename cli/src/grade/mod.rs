//! `spirloom grade`: runs every job on every submission, and gives each submission the points of those that it passes.

mod attempt;
mod marks;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, thread};

use clap::ValueHint;
use spirloom_job::{Error, Job, Result, counted, is_hidden, write_whole};

use self::attempt::Allowance;
use self::marks::Mark;
use crate::engine::Engine;
use crate::run::destinations::{Destinations, Identity};
use crate::run::{self, shown, submission};
use crate::stdout::{self, say};
use crate::{Status, interrupt};

#[derive(clap::Args)]
#[command(after_help = "The exit status is 0 once every submission has its mark, however low.")]
pub struct Args {
    /// Job files (.toml) or folders of them
    #[arg(value_name = "JOB", required = true, value_hint = ValueHint::AnyPath)]
    jobs: Vec<PathBuf>,
    /// A folder with a .cl file, a .spv file or a folder for each student
    #[arg(short, long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    submissions: PathBuf,
    /// Print one JSON document, for scripts, and nothing else
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report, with a suite for each submission
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    junit: Option<PathBuf>,
    /// Also write the marks as a table
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    csv: Option<PathBuf>,
    /// How long a submission's kernels may take in one job; building may take as long again [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = run::duration)]
    timeout: Option<Duration>,
    /// How many MiB of memory one job may take, with its buffers
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    max_memory: u32,
    /// Be the process that runs this job on this submission
    #[arg(long = attempt::FLAG, hide = true, num_args = 2, allow_hyphen_values = true)]
    attempt: Vec<PathBuf>,
    #[command(flatten)]
    engine: Engine,
}

/// One job of the assignment.
struct Question {
    path: PathBuf,
    points: u32,
}

pub fn main(args: &Args) -> Result<Status> {
    let context = args.engine.context();
    if let [job, submission] = &args.attempt[..] {
        let allowance = Allowance { time: args.timeout.unwrap_or(submission::TIMEOUT), mebibytes: args.max_memory };
        attempt::serve(job, submission, context, allowance);
    }
    interrupt::install();
    let questions = questions(args)?;
    let submissions = submissions(&args.submissions)?;
    let width = submissions.iter().map(|path| shown(marks::name_of(path)).chars().count()).max().unwrap_or(0);
    let marks = mark_all(&questions, &submissions, context.threads(), |mark| {
        if !args.json {
            mark.print(width);
        }
    })?;
    // Half a class's marks would only replace a whole report.
    if interrupt::requested() {
        return Ok(Status::Interrupted);
    }

    let files = [(&args.junit, marks::junit(&marks)), (&args.csv, marks::csv(&questions, &marks))];
    let files: Vec<_> = files.into_iter().filter_map(|(file, bytes)| Some((file.as_deref()?, bytes))).collect();
    interrupt::held_off(|| files.iter().try_for_each(|(file, bytes)| write_whole(file, bytes)))?;
    if args.json {
        stdout::json(marks::json(&marks).to_string());
    } else {
        let full = marks.iter().filter(|mark| mark.points() == mark.out_of()).count();
        say!("\n{}, {full} with full marks", counted(marks.len(), "submission"));
        files.iter().for_each(|(file, _)| say!("wrote {}", shown(file)));
    }
    Ok(Status::Passed)
}

/// Reads every job, since a mistake of the instructor's must not become the students' marks.
fn questions(args: &Args) -> Result<Vec<Question>> {
    let paths = run::job_files(&args.jobs, None)?;
    if args.junit.as_ref().zip(args.csv.as_ref()).is_some_and(|(junit, csv)| Identity::of(junit) == Identity::of(csv)) {
        return Err(Error::new("`--junit` and `--csv` name one file").with_help("give each a file of its own"));
    }
    let destination = |report: &Option<PathBuf>| Destinations::new(report.as_deref(), &[], Some(&args.submissions));
    let mut reports = [destination(&args.junit)?, destination(&args.csv)?];
    let handed_in = args.submissions.canonicalize().map_err(|error| Error::unreadable(&args.submissions, &error))?;
    let question = |path: PathBuf| {
        if path.canonicalize().is_ok_and(|job| job.starts_with(&handed_in)) {
            let error = Error::new(format!("the job {} lies among the submissions", path.display()));
            return Err(error.with_help("keep the jobs and the submissions in folders side by side"));
        }
        let job = Job::load(&path)?;
        reports.iter_mut().try_for_each(|report| report.admit(&job, &path, false))?;
        Ok(Question { path, points: job.points() })
    };
    paths.into_iter().map(question).collect()
}

/// All that is in the folder, so that a file of the wrong kind gets a mark and a reason too.
fn submissions(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|error| Error::unreadable(folder, &error))?;
    paths.retain(|path| !is_hidden(path));
    paths.sort();
    Some(paths)
        .filter(|paths| !paths.is_empty())
        .ok_or_else(|| Error::new(format!("there are no submissions in {}", folder.display())))
}

/// Marks `workers` submissions at a time, and shows each mark in order as soon as it can.
fn mark_all<'a>(
    questions: &'a [Question],
    submissions: &[PathBuf],
    workers: usize,
    show: impl Fn(&Mark),
) -> Result<Vec<Mark<'a>>> {
    let (next, marks) = (AtomicUsize::new(0), Vec::from_iter(submissions.iter().map(|_| OnceLock::new())));
    let mark = |submission: &Path| {
        let questions_left = questions.iter().take_while(|_| !interrupt::requested());
        let cases = questions_left.map(|question| attempt::run(&question.path, submission)).collect::<Result<_>>()?;
        Ok(Mark::new(submission, questions, cases))
    };
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices
            .take_while(|&index| index < marks.len())
            .for_each(|index| _ = marks[index].set(mark(&submissions[index])));
    };
    thread::scope(|scope| {
        (0..workers.min(marks.len())).for_each(|_| _ = scope.spawn(work));
        marks.iter().flat_map(OnceLock::wait).take_while(|_| !interrupt::requested()).for_each(show);
    });
    marks.into_iter().filter_map(OnceLock::into_inner).collect()
}
