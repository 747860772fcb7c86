//! `spirloom profile`: runs one job under the profiler.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueHint;
use spirloom::check::{Observer, Profiler};
use spirloom_job::{Result, write_whole};

use crate::run::{self, Pace, Tool};
use crate::stdout::say;
use crate::{Status, interrupt, stdout};

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON document, for scripts, and nothing else
    #[arg(long)]
    json: bool,
    /// Also write a page of pictures
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,
    /// Stop the job's kernels after this long, and show the counts so far
    #[arg(long, value_name = "TIME", value_parser = run::duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    job: run::Single,
}

pub fn main(args: &Args) -> Result<Status> {
    interrupt::install();
    let mut profiler = Profiler::new();
    let pace = Pace { timeout: args.timeout, shows_printf: !args.json, shows_progress: !args.json };
    let mut report = args.job.run(pace, &mut profiler, args.html.as_deref())?;
    let (tables, status) = (profiler.to_string(), report.status);
    if !args.json && !tables.is_empty() {
        say!("{tables}");
    }
    if let Some(file) = args.html.as_ref().filter(|_| !tables.is_empty()) {
        interrupt::held_off(|| write_whole(file, profiler.html().as_bytes()))?;
        report.files.push(file.clone());
    }
    if args.json {
        let mut json = report.into_json();
        json["profile"] = profiler.json();
        stdout::json(json.to_string());
    } else {
        report.files.iter().for_each(|file| say!("\nwrote {}", file.display()));
        report.diagnostics.iter().for_each(crate::diagnostic::Diagnostic::print);
    }
    Ok(status)
}

impl Tool for Profiler {
    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(self)
    }
}
