//! The debugger. It follows one work-item, the *focus*, and holds its prompt inside the probe at which it stops, so
//! the engine knows nothing of it. The rest of the focus's chunk moves in step with it.

mod commands;
mod expression;
mod points;
mod show;
mod state;
mod value;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::{format, vec::Vec};
use core::fmt;
use core::ops::ControlFlow;

use self::points::{Kind, Point, Written};
use self::state::State;
use self::value::Inspector;
use super::scene::Scene;
use super::sealed::Events;
use crate::exec::{Lanes, View};
use crate::probes::{Detail, Placed, Probe, Step};
use crate::{Error, Fault};

/// Where a [`Debugger`] gets its commands and shows its answers.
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

/// Why the user ended a launch, which then has the fault [`FaultKind::Interrupted`](crate::FaultKind::Interrupted).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// To stop debugging.
    Quit,
    /// To run everything again.
    Restart,
}

/// What the debugger waits for, besides breakpoints and watchpoints.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// Any work-item's next step.
    Anything,
    /// The focus begins a line in a call that is no deeper than this.
    Line(usize),
    /// The focus comes to a step in a call that is less deep than this.
    Instruction(usize),
    /// A work-item of a later group starts.
    Item(u64, usize),
    Nothing,
    /// Not even those, or a fault.
    Detached,
    Quit,
    Restart,
}

/// A prompt with gdb's habits, which first appears at the first line of the first launch that it observes.
pub struct Debugger {
    console: Box<dyn Console + Send>,
    state: State,
    points: Vec<Point>,
    points_made: usize,
    goal: Goal,
    /// How often the goal has yet to be reached.
    repeats: usize,
    focus: usize,
    /// How many calls above the focus's innermost the user has gone.
    level: usize,
    /// Whether the user has let anything run.
    has_moved: bool,
    /// The frame and work-item that were last announced.
    announced: Option<(u32, u64, usize)>,
    /// What an empty line repeats, and the file and line from which `list` goes on.
    last_command: String,
    listed: Option<(u32, u32)>,
}

/// A launch that has stopped.
#[derive(Clone, Copy)]
struct Stop<'a> {
    scene: &'a Scene<'a>,
    view: &'a View<'a>,
}

impl Debugger {
    /// A debugger with no breakpoints.
    pub fn new(console: Box<dyn Console + Send>) -> Self {
        Self {
            console,
            state: State::default(),
            points: Vec::new(),
            points_made: 0,
            goal: Goal::Anything,
            repeats: 1,
            focus: 0,
            level: 0,
            has_moved: false,
            announced: None,
            last_command: String::new(),
            listed: None,
        }
    }

    /// Whether the user has ended a launch. Until this is called, later launches end too. Afterwards they run
    /// undisturbed if the user quit, and with the same breakpoints after a restart.
    pub fn take_ending(&mut self) -> Option<Ending> {
        let (ending, goal) = match self.goal {
            Goal::Quit => (Ending::Quit, Goal::Detached),
            Goal::Restart => (Ending::Restart, if self.points.is_empty() { Goal::Anything } else { Goal::Nothing }),
            _ => return None,
        };
        self.goal = goal;
        Some(ending)
    }

    /// Drops what holds for one launch only.
    fn forget_launch(&mut self) {
        self.points.retain(|point| matches!(point.kind, Kind::Break(_)));
        if let Goal::Item(..) = self.goal {
            self.goal = Goal::Anything;
        }
        self.state = State::default();
    }

    fn is_gone(&self) -> bool {
        matches!(self.goal, Goal::Detached | Goal::Quit | Goal::Restart)
    }

    /// The steps of the focus's calls, the innermost first, as indices into the probes.
    fn calls(&self, scene: &Scene) -> Vec<usize> {
        let caller = |&index: &usize| scene.probed.frames[scene.probed.step(index)?.frame as usize].caller;
        core::iter::successors(self.state.steps.get(self.focus).copied().flatten(), caller).collect()
    }

    /// The focus, seen from the call that the user has chosen.
    fn inspector<'a>(&'a self, Stop { scene, view }: Stop<'a>) -> Inspector<'a> {
        let step = self.calls(scene).get(self.level).and_then(|&index| scene.probed.step(index));
        Inspector { scene, state: &self.state, view, item: self.focus, step }
    }

    /// Gives whether to stop, having said why.
    fn reach(&mut self, stop: Stop, placed: &Placed, step: Step) -> bool {
        let Stop { scene, view } = stop;
        let fresh = self.state.step(scene, placed, step, view);
        let (watched, has_broken) = (self.notice_writes(stop), self.notice_breakpoints(stop, placed, step, fresh));
        let has = |lanes: Lanes, item: usize| item.checked_sub(view.first()).is_some_and(|lane| lanes.contains(lane));
        let depth = scene.probed.frames[step.frame as usize].depth;
        let is_interrupted = step.starts_line && self.console.is_interrupted();
        let is_reached = match self.goal {
            Goal::Line(most) => has(fresh, self.focus) && depth <= most,
            Goal::Instruction(limit) => has(view.lanes(), self.focus) && depth < limit,
            Goal::Item(group, item) if group == scene.group && has(view.lanes(), item) => {
                self.focus = item;
                true
            }
            goal => goal == Goal::Anything,
        };
        self.repeats -= usize::from(is_reached);
        if (is_interrupted || self.goal == Goal::Anything) && !has(view.lanes(), self.focus) {
            self.focus = view.first() + view.lanes().iter().next().unwrap_or(0);
        }
        if is_interrupted {
            self.console.write("Interrupted.");
        }
        watched || has_broken || is_interrupted || self.repeats == 0
    }

    fn notice_writes(&mut self, Stop { scene, view }: Stop) -> bool {
        let inspector = Inspector { scene, state: &self.state, view, item: 0, step: None };
        let mut has_changed = false;
        for Point { number, description, kind } in &mut self.points {
            let Kind::Watch(watch) = kind else { continue };
            let Some(Written { item, probe, old, old_bytes }) = watch.written.take() else { continue };
            if watch.bytes(inspector) != old_bytes {
                let (new, line) = (watch.value(inspector), scene.probed.probes[probe].place.line);
                let writer = format!("written by work-item {} at line {line}", scene.name_of(item));
                self.console.write(&format!(
                    "Watchpoint {number}: {description}, {writer}\nOld value = {old}\nNew value = {new}"
                ));
                (self.focus, has_changed) = (item, true);
            }
        }
        has_changed
    }

    fn notice_breakpoints(&mut self, Stop { scene, view }: Stop, placed: &Placed, step: Step, fresh: Lanes) -> bool {
        let inspector = Inspector { scene, state: &self.state, view, item: 0, step: Some(step) };
        let Some((index, hits)) = self.points.iter().enumerate().find_map(|(index, point)| match &point.kind {
            Kind::Break(point) => {
                Some((index, point.hits(inspector, placed, fresh))).filter(|(_, hits)| hits.count() > 0)
            }
            Kind::Watch(_) => None,
        }) else {
            return false;
        };
        if !hits.contains(self.focus.wrapping_sub(view.first())) {
            self.focus = view.first() + hits.iter().next().unwrap_or(0);
        }
        let (number, active) = (self.points[index].number, view.lanes().count());
        self.console
            .write(&format!("Breakpoint {number}, with {active} of the group's {} work-items here", scene.items));
        self.announced = None;
        if matches!(&self.points[index].kind, Kind::Break(point) if point.is_temporary) {
            self.points.remove(index);
        }
        true
    }

    /// Takes commands until one lets the launch go on.
    fn prompt(&mut self, stop: Stop) {
        let by_instruction = self.goal == Goal::Instruction(usize::MAX);
        (self.level, self.listed, self.repeats) = (0, None, 1);
        self.announce(stop, by_instruction);
        self.goal = loop {
            let completions = Completions { commands: commands::names().to_vec(), names: self.completions(stop) };
            let Some(line) = self.console.read(&completions) else { break Goal::Quit };
            match self.obey(stop, line.trim()) {
                Ok(Some(goal)) => break goal,
                Ok(None) => {}
                Err(complaint) => self.console.complain(&complaint),
            }
        };
        self.has_moved = true;
    }
}

impl Events for Debugger {
    fn detail(&self) -> Detail {
        Detail::Debug
    }

    fn begin(&mut self, scene: &Scene) -> Result<(), Error> {
        // A launch that is dropped does not tell its observer.
        self.forget_launch();
        (self.state, self.announced) = (State::new(scene)?, None);
        for point in &mut self.points {
            if let Kind::Break(point) = &mut point.kind {
                point.steps = point.target.steps(scene);
            }
        }
        Ok(())
    }

    fn begin_group(&mut self, scene: &Scene) {
        self.state.begin_group(scene);
        self.focus = 0;
    }

    fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> ControlFlow<()> {
        if !self.is_gone() {
            let inspector = Inspector { scene, state: &self.state, view, item: 0, step: None };
            for point in &mut self.points {
                if let Kind::Watch(watch @ points::Watchpoint { written: None, .. }) = &mut point.kind {
                    watch.written = watch.writer(scene, placed, view).map(|item| Written {
                        item,
                        probe: placed.index,
                        old: watch.value(inspector),
                        old_bytes: watch.bytes(inspector),
                    });
                }
            }
            self.state.shadow.probe(scene, placed, view);
            match placed.probe {
                Probe::Assign { slot, offset, size } => {
                    self.state.assign(scene, view, slot as usize, offset as usize, size.into());
                }
                Probe::Step(step) if self.reach(Stop { scene, view }, placed, step) => {
                    self.prompt(Stop { scene, view })
                }
                _ => {}
            }
        }
        if matches!(self.goal, Goal::Quit | Goal::Restart) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn end_group(&mut self, scene: &Scene) {
        self.points.retain(|point| !matches!(&point.kind, Kind::Watch(watch) if watch.owner.is_some()));
        if let Goal::Line(_) | Goal::Instruction(_) = self.goal {
            self.console.write(&format!("Work-item {} has finished.", scene.name_of(self.focus)));
            (self.goal, self.repeats) = (Goal::Anything, 1);
        }
    }

    fn end(&mut self, scene: &Scene, fault: Option<(&Fault, &View)>) {
        match fault {
            _ if self.is_gone() => {}
            Some((fault, view)) => {
                self.console.write(&format!("Fault: {}: {}", fault.headline(), fault.detail()));
                let faulty = scene.grid.find(fault.work_item()).filter(|&(group, _)| group == scene.group);
                (self.focus, self.announced) = (faulty.map_or(0, |(_, item)| item), None);
                self.prompt(Stop { scene, view });
            }
            None => self.console.write(&format!("Kernel `{}` has ended.", scene.kernel.name())),
        }
        self.forget_launch();
    }
}

impl fmt::Debug for Debugger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Debugger").field("focus", &self.focus).finish_non_exhaustive()
    }
}
