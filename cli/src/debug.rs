//! `spirloom debug`: runs one job under the debugger, with commands from a file, a pipe or a prompt.

use std::collections::VecDeque;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::ValueHint;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};
use spirloom::Fault;
use spirloom::check::{Completions, Console, Debugger, Ending, Observer, printable};
use spirloom_job::{Error, Result, read_text};

use crate::run::{self, Pace, Report, Tool};
use crate::stdout::say;
use crate::{Status, interrupt};

const PROMPT: &str = "(spirloom) ";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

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
    let script = args.commands.as_deref().map(read_text).transpose()?.unwrap_or_default();
    let rest = match (std::io::stdin().is_terminal() && !args.batch, &args.commands) {
        (true, _) => Input::Terminal(editor()?),
        (false, None) => Input::Pipe,
        (false, Some(_)) => Input::None,
    };
    if let Input::Terminal(_) = rest {
        say!("Type `help` for the commands.");
        // The first request is for the prompt. A second, before that has come, ends the program.
        _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                interrupt::held_off(|| std::process::exit(Status::Interrupted as i32))
            }
        });
    } else {
        interrupt::install();
    }
    let debugger = Debugger::new(Box::new(Prompt { script: script.lines().map(str::to_owned).collect(), rest }));
    let mut debugging = Debugging { debugger, ending: None };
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

    fn keeps_outputs(&self) -> bool {
        true
    }

    fn conclude(&mut self, fault: Option<&Fault>, report: &mut Report) -> bool {
        self.ending = self.debugger.take_ending();
        let is_own = self.ending == Some(Ending::Quit)
            && fault.is_some_and(|fault| fault.kind() == spirloom::FaultKind::Interrupted);
        report.has_expectations &= !is_own;
        is_own
    }
}

enum Input {
    Terminal(Box<Editor<Words, DefaultHistory>>),
    Pipe,
    None,
}

struct Prompt {
    script: VecDeque<String>,
    rest: Input,
}

fn editor() -> Result<Box<Editor<Words, DefaultHistory>>> {
    let config = Config::builder().completion_type(CompletionType::List).build();
    Editor::with_config(config).map(Box::new).map_err(|error| Error::new(format!("cannot use the terminal: {error}")))
}

impl Console for Prompt {
    fn read(&mut self, completions: &Completions) -> Option<String> {
        loop {
            let line = match (self.script.pop_front(), &mut self.rest) {
                (Some(line), _) => line,
                (None, Input::Pipe) => std::io::stdin().lines().next()?.ok()?,
                (None, Input::None) => return None,
                (None, Input::Terminal(editor)) => {
                    editor.set_helper(Some(Words(completions.clone())));
                    match editor.readline(PROMPT) {
                        Err(ReadlineError::Interrupted) => continue,
                        Err(_) => return None,
                        Ok(text) => {
                            text.lines().for_each(|line| _ = editor.add_history_entry(line));
                            if !text.contains('\n') {
                                return Some(text);
                            }
                            // A terminal that marks what is pasted gives it as one text.
                            self.script.extend(text.lines().map(str::to_owned));
                            continue;
                        }
                    }
                }
            };
            // Only when it is typed does an empty line repeat a command.
            if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                say!("{PROMPT}{}", printable(&line));
                return Some(line);
            }
        }
    }

    fn write(&mut self, text: &str) {
        say!("{text}");
    }

    fn complain(&mut self, text: &str) {
        _ = writeln!(std::io::stderr(), "error: {text}");
    }

    fn is_interrupted(&mut self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed) && INTERRUPTED.swap(false, Ordering::Relaxed)
    }
}

/// What the tab key completes.
struct Words(Completions);

impl Completer for Words {
    type Candidate = String;

    fn complete(&self, line: &str, end: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        let before = line[..end].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let words: Vec<String> = match before.trim() {
            "" => self.0.commands.iter().map(|command| format!("{command} ")).collect(),
            _ => self.0.names.clone(),
        };
        Ok((before.len(), words.into_iter().filter(|word| word.starts_with(&line[before.len()..end])).collect()))
    }
}

impl rustyline::Helper for Words {}
impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}
