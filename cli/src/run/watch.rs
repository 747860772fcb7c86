//! Watches a running job: draws the progress bar, passes on what kernels print, and stops at a timeout or Ctrl-C.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use spirloom::check::printable;
use spirloom_job::Monitor;

use crate::text::printable_lines;
use crate::{interrupt, stdout};

/// A shorter run shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

const STYLE: &str = "{msg} [{wide_bar}] {percent:>3}% of {human_len} work-items, {elapsed}";

#[derive(Clone, Copy)]
pub struct Pace {
    pub timeout: Option<Duration>,
    pub shows_printf: bool,
    pub shows_progress: bool,
}

pub struct Watch {
    /// When the first launch began. Building does not count towards the timeout.
    started: Option<Instant>,
    pace: Pace,
    /// Whether what is printed is a stranger's, which must not act on a terminal.
    is_submission: bool,
    bar: Option<ProgressBar>,
}

impl Watch {
    pub fn new(pace: Pace, is_submission: bool) -> Self {
        Self { started: None, pace, is_submission, bar: None }
    }
}

impl Monitor for Watch {
    fn progress(&mut self, kernel: &str, done: u64, total: u64) -> ControlFlow<()> {
        let elapsed = self.started.get_or_insert_with(Instant::now).elapsed();
        if interrupt::requested() || self.pace.timeout.is_some_and(|timeout| elapsed >= timeout) {
            return ControlFlow::Break(());
        }
        if elapsed >= PATIENCE && self.pace.shows_progress {
            // It draws only if standard error is a terminal.
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template(STYLE).expect("the template is valid").progress_chars("=> ");
                ProgressBar::new(total).with_style(style).with_elapsed(elapsed).with_finish(ProgressFinish::AndClear)
            });
            bar.set_message(printable(kernel).into_owned());
            bar.set_length(total);
            bar.set_position(done);
        }
        ControlFlow::Continue(())
    }

    fn print(&mut self, bytes: &[u8]) {
        if !self.pace.shows_printf {
            return;
        }
        // The text may stop in the middle of a line, which the bar would draw over.
        if self.pace.shows_progress && std::io::stdout().is_terminal() {
            (self.pace.shows_progress, self.bar) = (false, None);
        }
        match self.is_submission {
            true => stdout::write(printable_lines(&String::from_utf8_lossy(bytes)).as_bytes()),
            false => stdout::write(bytes),
        }
    }
}
