//! One job on one submission, in a process of its own: a build cannot be cancelled, and memory that is gone is gone for
//! all of a process. The child is this command again, with the same flags. It watches its own time and memory, so it
//! ends even if its parent has been killed, and answers with one line of JSON of a bounded size.

use std::path::Path;
use std::process::{self, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};
use spirloom::Context;
use spirloom_job::{Error, Result};

use crate::diagnostic::Diagnostic;
use crate::run::junit::Case;
use crate::{Status, interrupt, run, stdout};

/// What makes the command such a child.
pub const FLAG: &str = "attempt";

/// The time to start, and for kernels that are out of time to say where they were.
const GRACE: Duration = Duration::from_secs(1);
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

/// The most characters of a message, and of the diagnostics or the printed text, that a class's report gives one job.
const MESSAGE_LENGTH: usize = 300;
const TEXT_LENGTH: usize = 16 << 10;

#[derive(Clone, Copy)]
pub struct Allowance {
    /// For the kernels, and as much again for the builds.
    pub time: Duration,
    pub mebibytes: u32,
}

/// Whatever the child does is in the case. An error means that there could be no child.
pub fn run(job: &Path, submission: &Path) -> Result<Case> {
    let started = Instant::now();
    let mut words = env::args_os().skip(1);
    let output = env::current_exe().and_then(|program| {
        let mut command = Command::new(program);
        command.args(words.next()).arg(format!("--{FLAG}")).args([job, submission]).args(words);
        command.stdin(Stdio::null()).output()
    });
    let output = output.map_err(|error| Error::new(format!("cannot start a process to run a job in: {error}")))?;
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let text = |key: &str| answer[key].as_str().unwrap_or_default().to_owned();
    let (status, message, details) = match Status::ALL.into_iter().find(|status| answer["status"] == status.name()) {
        Some(status) => (status, text("message"), text("details")),
        None => {
            let complaint = shortened(&String::from_utf8_lossy(&output.stderr), TEXT_LENGTH);
            (Status::Error, format!("the job's process ended early ({})", output.status), complaint)
        }
    };
    let (name, seconds) = (job.to_string_lossy().into(), started.elapsed().as_secs_f64());
    Ok(Case { name, status, seconds, message, details, printed: text("printf") })
}

/// The child's whole life. It has one thread for kernels, so that a racy one gets the same mark every time.
pub fn serve(job: &Path, submission: &Path, context: Context, allowance: Allowance) -> ! {
    thread::spawn(move || {
        let diagnostic = allowance.wait_until_spent();
        answer(Status::Failed, &diagnostic.title, &diagnostic.plain(), "")
    });
    let case = Case::of(&run::quietly(job, submission, context.with_threads(1), allowance.time));
    answer(case.status, &case.message, &case.details, &case.printed)
}

/// Of the two threads, the first to get here has the last word.
fn answer(status: Status, message: &str, details: &str, printed: &str) -> ! {
    let answer = json!({
        "status": status.name(),
        "message": shortened(message, MESSAGE_LENGTH),
        "details": shortened(details, TEXT_LENGTH),
        "printf": shortened(printed, TEXT_LENGTH),
    });
    interrupt::held_off(|| {
        stdout::json(answer.to_string());
        process::exit(0)
    })
}

impl Allowance {
    fn wait_until_spent(self) -> Diagnostic {
        let (started, most) = (Instant::now(), self.time.saturating_mul(2).saturating_add(GRACE));
        let (message, help) = loop {
            thread::sleep(WATCH_INTERVAL);
            if memory_stats::memory_stats().is_some_and(|used| used.physical_mem >> 20 >= self.mebibytes as usize) {
                let help = "look for a huge array or macro, or raise `--max-memory`";
                break (format!("took more than {} MiB of memory", self.mebibytes), help);
            } else if started.elapsed() >= most {
                let help = "look for macros or calls that multiply the code, or raise `--timeout`";
                break (format!("timed out after {most:?} in all, builds included"), help);
            }
        };
        Diagnostic::from(&Error::new(message).with_help(help))
    }
}

fn shortened(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => format!("{}... ({} more bytes)", &text[..end], text.len() - end),
        None => text.to_owned(),
    }
}
