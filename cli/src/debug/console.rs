//! Where the debugger's commands come from: a file, and then a pipe or a prompt with history and completion.

use std::collections::VecDeque;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{Cmd, CompletionType, ConditionalEventHandler, Config, Editor, Event, EventContext, EventHandler};
use rustyline::{KeyCode, KeyEvent, RepeatCount};
use spirloom::check::{Completions, Console, printable};
use spirloom_job::{Error, Result};

use crate::stdout::say;
use crate::{Status, interrupt};

const PROMPT: &str = "(spirloom) ";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

enum Input {
    Terminal(Box<Editor<Words, DefaultHistory>>),
    Pipe,
    None,
}

pub struct Prompt {
    script: VecDeque<String>,
    rest: Input,
}

impl Prompt {
    /// It also takes over Ctrl-C.
    pub fn new(script: Option<&str>, is_batch: bool) -> Result<Self> {
        let rest = match (std::io::stdin().is_terminal() && !is_batch, script) {
            (true, _) => Input::Terminal(editor()?),
            (false, None) => Input::Pipe,
            (false, Some(_)) => Input::None,
        };
        let prompt = Self { script: script.unwrap_or_default().lines().map(str::to_owned).collect(), rest };
        if prompt.is_interactive() {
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
        Ok(prompt)
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.rest, Input::Terminal(_))
    }
}

fn editor() -> Result<Box<Editor<Words, DefaultHistory>>> {
    let config = Config::builder().completion_type(CompletionType::List).build();
    let mut editor =
        Editor::with_config(config).map_err(|error| Error::new(format!("cannot use the terminal: {error}")))?;
    editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(LineEnds::default())));
    Ok(Box::new(editor))
}

/// Makes one line ending of a pasted CR LF. As two, they would repeat the command.
#[derive(Default)]
struct LineEnds {
    is_after_return: AtomicBool,
}

impl ConditionalEventHandler for LineEnds {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        let key = *event.get(0)?;
        let is_after_return = self.is_after_return.swap(key.0 == KeyCode::Enter, Ordering::Relaxed);
        (is_after_return && key == KeyEvent::ctrl('J')).then_some(Cmd::Noop)
    }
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
