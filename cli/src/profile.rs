//! `spirloom profile`: runs one job under the profiler.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueHint;
use spirloom::check::{Observer, Profiler};
use spirloom_job::{Result, write_whole};

use crate::run::{self, Pace, Tool};
use crate::stdout::say;
use crate::{Status, interrupt};

#[derive(clap::Args)]
pub struct Args {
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
    let report = args.job.run(
        Pace { timeout: args.timeout, shows_printf: true, shows_progress: true },
        &mut profiler,
        args.html.as_deref(),
    )?;
    let tables = profiler.to_string();
    if !tables.is_empty() {
        say!("{tables}");
        if let Some(file) = &args.html {
            interrupt::held_off(|| write_whole(file, profiler.html().as_bytes()))?;
            say!("\nwrote {}", file.display());
        }
    }
    report.diagnostics.iter().for_each(crate::diagnostic::Diagnostic::print);
    Ok(report.status)
}

impl Tool for Profiler {
    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(self)
    }
}
