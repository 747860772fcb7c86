//! The debugger as text: commands like gdb's, which are parsed here and put to a [`Session`], whose answers are
//! rendered here. The commands use only its public interface, as any other front end would.

mod commands;
mod displays;
mod show;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::{format, vec::Vec};
use core::fmt;
use core::ops::ControlFlow;

use compiler::probes::{Detail, Placed, Probe};
use engine::exec::View;
use engine::interface::Fault;

use self::commands::Reply;
use self::displays::Displays;
use super::debug::{Cause, Session, Stop};
use super::events::{Events, Next, Rewind};
use super::scene::Scene;
use super::text::join;
use crate::events::TooLarge;

const AT_END: &str =
    "Nothing is left to run: `reverse-step` goes back, `run` starts again, and `quit` gives the results.";

/// Where a [`Debugger`] gets its commands and shows its answers, each line of which is [printable](super::printable).
pub trait Console {
    /// The next command, or `None` to quit.
    fn read(&mut self, completions: &Completions) -> Option<String>;

    /// Shows some lines. The last has no ending.
    fn write(&mut self, text: &str);

    /// Says what is wrong with a command.
    fn complain(&mut self, text: &str);

    /// Whether the user has asked for the prompt since the last call, as Ctrl-C does.
    fn is_interrupted(&mut self) -> bool {
        false
    }
}

/// The words that a prompt could complete.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completions {
    /// For the first word of a line.
    pub commands: Vec<&'static str>,
    /// For any later word.
    pub names: Vec<String>,
}

/// Why the user ended a launch, which then has the fault `FaultKind::Interrupted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// To stop debugging.
    Quit,
    /// To run everything again.
    Restart,
}

/// A [`Session`] that takes commands like gdb's from a [`Console`] whenever it stops, so that whoever advances the
/// launch need know nothing of it.
pub struct Debugger {
    session: Session,
    prompt: Prompt,
    is_waiting_for_text: bool,
    /// The place in its series of the launch after which it takes commands.
    last_launch: Option<usize>,
}

/// The conversation with the user.
struct Prompt {
    console: Box<dyn Console + Send>,
    ending: Option<Ending>,
    /// Whether the user has let anything run, and whether last by the instruction.
    has_moved: bool,
    is_by_instruction: bool,
    /// The call and work-item that were last announced.
    announced: Option<(u32, [u64; 3])>,
    /// What an empty line repeats, and the file and line from which `list` goes on.
    last_command: String,
    listed: Option<(u32, u32)>,
    displays: Displays,
}

impl Debugger {
    /// A debugger with no breakpoints.
    pub fn new(console: Box<dyn Console + Send>) -> Self {
        let (ending, has_moved, is_by_instruction, announced, last_command, listed, displays) = Default::default();
        let prompt =
            Prompt { console, ending, has_moved, is_by_instruction, announced, last_command, listed, displays };
        Self { session: Session::new(), prompt, is_waiting_for_text: false, last_launch: None }
    }

    /// Makes it take commands once more when the launch with this place in its series is complete, so that the user can
    /// look at memory and go back. Quitting there leaves the launch complete.
    pub fn stay_after(&mut self, place: usize) {
        self.last_launch = Some(place);
    }

    /// Whether the user has ended a launch. Until this is called, later launches end too. Afterwards they run
    /// undisturbed if the user quit, and with the same breakpoints after a restart.
    pub fn take_ending(&mut self) -> Option<Ending> {
        let ending = self.prompt.ending.take()?;
        if ending == Ending::Restart {
            self.session = core::mem::take(&mut self.session).restarted();
        }
        Some(ending)
    }

    fn converse(&mut self, scene: &Scene, view: View) {
        if let Some(stop) = Stop::new(&mut self.session, scene, view) {
            self.prompt.converse(stop);
        }
    }
}

impl Prompt {
    fn say(&mut self, lines: &[String]) {
        if !lines.is_empty() {
            self.console.write(&join(lines));
        }
    }

    /// Says why and where the launch has stopped, and takes commands.
    fn converse(&mut self, mut stop: Stop) {
        for cause in stop.session().causes().to_vec() {
            match cause {
                Cause::Breakpoint { .. } | Cause::Fault(_) | Cause::Beginning { .. } => self.announced = None,
                Cause::Finished(_) => self.is_by_instruction = false,
                _ => {}
            }
            self.say(&show::cause(&cause, &stop.work_items()));
        }
        let is_by_instruction = core::mem::take(&mut self.is_by_instruction);
        let lines = self.announce(&stop, is_by_instruction);
        self.say(&lines);
        self.take_commands(stop);
    }

    fn announce_end(&mut self, session: &Session, scene: &Scene) {
        self.is_by_instruction = false;
        session.causes().iter().for_each(|cause| self.say(&show::cause(cause, &[])));
        self.say(&[format!("Kernel `{}` has ended.", scene.kernel.name())]);
    }

    /// Until one lets the launch go on or ends it.
    fn take_commands(&mut self, mut stop: Stop) {
        self.ending = loop {
            let completions = Completions { commands: commands::names(), names: show::completions(&stop) };
            let Some(line) = self.console.read(&completions) else { break Some(Ending::Quit) };
            match self.obey(&mut stop, line.trim()) {
                Ok(Reply::Lines(lines)) => self.say(&lines),
                Ok(Reply::Go) => break None,
                Ok(Reply::End(ending)) => break Some(ending),
                Err(refusal) => self.console.complain(&show::refusal(&refusal)),
            }
        };
        self.has_moved = true;
        if self.ending.is_some() {
            stop.session().detach();
        }
    }
}

impl Events for Debugger {
    fn detail(&self) -> Detail {
        self.session.detail()
    }

    fn begin(&mut self, scene: &Scene) -> Result<(), TooLarge> {
        (self.prompt.announced, self.is_waiting_for_text) = (None, false);
        self.session.begin(scene)
    }

    fn begin_group(&mut self, scene: &Scene) {
        self.session.begin_group(scene);
    }

    fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> ControlFlow<()> {
        if self.prompt.ending.is_some() {
            return ControlFlow::Break(());
        }
        let starts_line = matches!(placed.probe, Probe::Step(step) if step.starts_line);
        if starts_line && !self.session.is_detached() && self.prompt.console.is_interrupted() {
            self.session.interrupt();
        }
        self.session.probe(scene, placed, view)
    }

    fn suspended(&mut self, scene: &Scene, view: View) -> Next {
        // What the kernel has printed comes before the prompt.
        self.is_waiting_for_text = scene.kernel.prints && !self.is_waiting_for_text;
        if self.is_waiting_for_text {
            return Next::AskAgain;
        }
        self.converse(scene, view);
        match self.session.wanted_rewind() {
            _ if self.prompt.ending.is_some() => Next::End,
            Some(_) => Next::Return,
            None => Next::Resume,
        }
    }

    fn resume(&mut self) {
        self.session.resume();
    }

    fn end_group(&mut self, scene: &Scene) {
        self.session.end_group(scene);
    }

    fn completed(&mut self, scene: &Scene, view: View) {
        let is_last = self.last_launch.is_some() && self.last_launch == scene.place_in_series;
        if !is_last || scene.items == 0 || self.session.is_detached() || self.session.is_going_back() {
            return;
        }
        self.prompt.announce_end(&self.session, scene);
        self.prompt.say(&[AT_END.into()]);
        self.prompt.announced = None;
        self.session.stop_at_end();
        if let Some(stop) = Stop::new(&mut self.session, scene, view) {
            self.prompt.take_commands(stop);
        }
    }

    fn end(&mut self, scene: &Scene, fault: Option<(&Fault, View)>) {
        self.session.end(scene, fault.as_ref().map(|(fault, view)| (*fault, view.again())));
        match fault {
            Some((_, view)) => self.converse(scene, view),
            None if self.session.is_detached() || self.session.is_going_back() => {}
            None => self.prompt.announce_end(&self.session, scene),
        }
    }

    fn is_repeating(&self) -> bool {
        self.session.is_repeating()
    }

    fn wanted_rewind(&self) -> Option<Rewind> {
        self.session.wanted_rewind()
    }

    fn rewind(&mut self, scene: &Scene, view: View) {
        self.session.rewind(scene, view);
    }
}

impl fmt::Debug for Debugger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Debugger").field("session", &self.session).finish_non_exhaustive()
    }
}
