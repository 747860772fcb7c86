//! `spirloom debug`: runs one job under the debugger, with commands from a file, a pipe or a prompt.

mod console;

use std::path::PathBuf;

use clap::ValueHint;
use spirloom::Fault;
use spirloom::check::{Debugger, Ending, Observer};
use spirloom_job::{Job, Result, read_text};

use self::console::Prompt;
use crate::Status;
use crate::run::{self, Pace, Report, Tool};

#[derive(clap::Args)]
pub struct Args {
    /// Take commands from a file first; then from the terminal, if there is one
    #[arg(short = 'x', long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    commands: Option<PathBuf>,
    /// Quit at the end of the file, even on a terminal
    #[arg(long, requires = "commands")]
    batch: bool,
    #[command(flatten)]
    job: run::Single,
}

pub fn main(args: &Args) -> Result<Status> {
    let script = args.commands.as_deref().map(read_text).transpose()?;
    let prompt = Prompt::new(script.as_deref(), args.batch)?;
    let is_interactive = prompt.is_interactive();
    let debugger = Debugger::new(Box::new(prompt));
    let mut debugging = Debugging { debugger, is_interactive, ending: None };
    loop {
        let pace = Pace { timeout: None, shows_printf: true, shows_progress: false };
        let report = args.job.run(pace, &mut debugging, None)?;
        if debugging.ending.take() != Some(Ending::Restart) {
            report.print(false, false);
            return Ok(report.status);
        }
    }
}

struct Debugging {
    debugger: Debugger,
    is_interactive: bool,
    /// How the user ended the last run.
    ending: Option<Ending>,
}

impl Tool for Debugging {
    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(&mut self.debugger)
    }

    fn waits_for_user(&self) -> bool {
        true
    }

    fn begin(&mut self, job: &Job) {
        if let Some(last) = job.launch_count().checked_sub(1).filter(|_| self.is_interactive) {
            self.debugger.stay_after(last);
        }
    }

    /// A job may save over its own input, which the next run must find as it was.
    fn keeps_outputs(&self) -> bool {
        self.ending != Some(Ending::Restart)
    }

    fn conclude(&mut self, fault: Option<&Fault>, report: &mut Report) -> bool {
        self.ending = self.debugger.take_ending();
        let is_own = self.ending == Some(Ending::Quit)
            && fault.is_some_and(|fault| fault.kind() == spirloom::FaultKind::Interrupted);
        report.has_expectations &= !is_own;
        is_own
    }
}
