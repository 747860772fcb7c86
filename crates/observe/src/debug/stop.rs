//! The questions that a stopped launch answers, and the ways in which it can go on.

use alloc::string::String;
use alloc::{format, vec::Vec};
use core::fmt;

use compiler::probes::symbols::Place;
use engine::exec::View;

use super::answers::{Array, Call, Progress, Refusal, Result, Variable, WorkItem};
use super::inspector::{Inspector, Term};
use super::motion::{Goal, Motion};
use super::number::Scalar;
use super::points::{Armed, Breakpoint, Point, Target, Trigger, Tripwire};
use super::session::Session;
use super::types::{Kind, Ty};
use super::value::{Address, Encoding, Value};
use super::watch::Watch;
use crate::scene::{Scene, triple};
use crate::source::File;

/// When a work-item becomes the focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Following {
    /// It has.
    Now,
    /// It has not started. The launch stops when it does, unless it is given another [`Motion`].
    Later,
}

/// A launch that a [`Session`] has stopped. Variables and expressions are the focus's, seen from the chosen call.
pub struct Stop<'a> {
    session: &'a mut Session,
    scene: &'a Scene<'a>,
    view: View<'a>,
}

impl<'a> Stop<'a> {
    /// `None` unless the session has stopped the launch that is shown.
    #[doc(hidden)]
    pub fn new(session: &'a mut Session, scene: &'a Scene<'a>, view: View<'a>) -> Option<Self> {
        session.is_stopped.then_some(Self { session, scene, view })
    }

    /// The session, which has the causes of the stop and the breakpoints.
    pub fn session(&mut self) -> &mut Session {
        self.session
    }

    /// The files that a [`Place`] counts. With no line information, the one file is the SPIR-V listing.
    pub fn files(&self) -> &'a [File] {
        self.scene.files()
    }

    /// The names of the module's functions.
    pub fn functions(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.scene.probed.symbols.functions.values().map(|name| &**name).filter(|name| !name.is_empty())
    }

    /// The name of the kernel that is running.
    pub fn kernel(&self) -> &'a str {
        self.scene.kernel.name()
    }

    /// The size of the work-group that is running.
    pub fn group_size(&self) -> [usize; 3] {
        self.scene.grid.extent(self.scene.group)
    }

    /// The id of the work-group that is running.
    pub fn group(&self) -> [u64; 3] {
        self.scene.grid.group_id(self.scene.group)
    }

    /// The work-item that is followed.
    pub fn focus(&self) -> WorkItem {
        self.work_item(self.session.focus)
    }

    /// The group's work-items, in the order of their linear local ids.
    pub fn work_items(&self) -> Vec<WorkItem> {
        (0..self.scene.items).map(|item| self.work_item(item)).collect()
    }

    fn work_item(&self, item: usize) -> WorkItem {
        let is_active = self.session.active().contains(item);
        let progress = match self.session.state.last_step(item).map(|index| self.scene.probed.probes[index].place) {
            None => Progress::NotStarted,
            Some(place) if is_active => Progress::Active(place),
            Some(place) => Progress::Idle(place),
        };
        WorkItem { id: self.scene.grid.global_id(self.scene.group, item), progress }
    }

    /// Makes the work-item with this global id the focus, and chooses its innermost call.
    pub fn follow(&mut self, id: [u64; 3]) -> Result<Following> {
        let (group, item) = self.scene.grid.find(id).ok_or_else(|| format!("there is no work-item {}", triple(id)))?;
        if group < self.scene.group {
            return Err(Refusal::Finished(id));
        }
        if group > self.scene.group || self.session.state.last_step(item).is_none() {
            self.session.aim(Goal::Item(group, item), 1);
            return Ok(Following::Later);
        }
        (self.session.focus, self.session.level) = (item, 0);
        Ok(Following::Now)
    }

    /// The steps of the focus's calls, the innermost first, as indices into the probes.
    fn steps(&self) -> impl Iterator<Item = usize> {
        let probed = self.scene.probed;
        let caller = |&index: &usize| probed.frames[probed.step(index)?.frame as usize].caller;
        core::iter::successors(self.session.state.last_step(self.session.focus), caller)
    }

    fn inspector(&self) -> Inspector<'_> {
        let step = self.steps().nth(self.session.level).and_then(|index| self.scene.probed.step(index));
        Inspector { scene: self.scene, state: &self.session.state, view: &self.view, item: self.session.focus, step }
    }

    /// The calls that the focus is in, the innermost first.
    pub fn backtrace(&self) -> Vec<Call> {
        let (probed, symbols, inspector) = (self.scene.probed, &self.scene.probed.symbols, self.inspector());
        let call = |index: usize| {
            let (placed, step) = (&probed.probes[index], probed.step(index)?);
            let function = probed.frames[step.frame as usize].function;
            let name = symbols.functions.get(&function).filter(|name| !name.is_empty()).cloned();
            let mut arguments = Inspector { step: Some(step), ..inspector }.read_variables();
            arguments.retain(|variable| variable.is_parameter);
            let listed = symbols.listing.binary_search_by_key(&placed.word, |line| line.0).ok();
            let listed = listed.filter(|_| !symbols.files.is_empty());
            Some(Call {
                id: step.frame,
                function: name.unwrap_or_else(|| format!("%{function}")),
                arguments,
                place: placed.place,
                instruction: listed.map(|index| symbols.listing[index].1.trim_start().into()),
            })
        };
        self.steps().filter_map(call).collect()
    }

    /// The position of the chosen call in the [backtrace](Self::backtrace).
    pub fn level(&self) -> usize {
        self.session.level
    }

    /// Chooses a call by its position in the backtrace.
    pub fn choose_call(&mut self, level: usize) -> Result<()> {
        self.steps().nth(level).ok_or_else(|| format!("there is no call {level}"))?;
        self.session.level = level;
        Ok(())
    }

    /// Where the chosen call is, unless the focus has not started.
    pub fn place(&self) -> Option<Place> {
        self.steps().nth(self.session.level).map(|index| self.scene.probed.probes[index].place)
    }

    /// The variables that can be seen, the innermost first.
    pub fn variables(&self) -> Vec<Variable> {
        self.inspector().read_variables()
    }

    /// The value of an expression, such as `a[i + 1].x`, `(uint)x >> 4` or `tile[0]@8`.
    pub fn evaluate(&self, expression: &str) -> Result<Value> {
        let inspector = self.inspector();
        inspector.value_of(&inspector.parse(expression)?)
    }

    /// Gives a variable or a place in memory the value of an expression, as an assignment would, and gives its new value.
    ///
    /// The change becomes part of the launch's history. Going back before this step undoes it, and coming here again
    /// repeats it. Any change that was made at a later step is forgotten.
    pub fn assign(&mut self, target: &str, value: &str) -> Result<Value> {
        if self.session.fault().is_some() {
            return Err("the launch has ended at its fault; step back first".into());
        }
        if self.session.is_at_end {
            return Err("the launch has ended; step back first".into());
        }
        let inspector = self.inspector();
        let object = inspector.object(&inspector.parse(target)?)?;
        let edit = inspector.assignment(object, &inspector.parse(value)?)?;
        self.session.apply(self.scene, &mut self.view, &edit);
        self.session.history.add(edit);
        self.inspector().read(Term::Object(object))
    }

    /// Each variable and argument that the group has in local memory, whole.
    pub fn local_memory(&self) -> Vec<Array> {
        self.inspector().local_memory()
    }

    /// Its value for each of the [work-items](Self::work_items). It is refused only if none of them has one.
    pub fn evaluate_across_group(&self, expression: &str) -> Result<Vec<Value>> {
        let (inspector, expression) = (self.inspector(), self.inspector().parse(expression)?);
        let value = |item| Inspector { item, ..inspector }.value_of(&expression).unwrap_or_else(Value::Unreadable);
        let values: Vec<Value> = (0..self.scene.items).map(value).collect();
        if values.iter().all(|value| matches!(value, Value::Unreadable(_))) {
            inspector.value_of(&expression)?;
        }
        Ok(values)
    }

    /// The address that a pointer, an array or an integer stands for. If there are numbers there, their encoding and
    /// their size in bytes come with it.
    pub fn address(&self, expression: &str) -> Result<(Address, Option<(Encoding, u8)>)> {
        let inspector = self.inspector();
        let (address, ty) = match inspector.scalar(&inspector.parse(expression)?)? {
            Term::Pointer(address, ty) => (address, ty),
            Term::Number(number) if !number.ty.is_float() => (number.bits, Ty::VOID),
            _ => return Err("that is not a pointer, an array or an address".into()),
        };
        let inner = |kind: &Kind| match *kind {
            Kind::Vector(element, _) | Kind::Array(element, _) => Some(inspector.kind(element)),
            _ => None,
        };
        let numbers = match core::iter::successors(Some(inspector.kind(ty)), inner).take(8).last() {
            Some(Kind::Number(Scalar { encoding, bytes })) => Some((encoding, bytes)),
            _ => None,
        };
        Ok((inspector.address(address), numbers))
    }

    /// The numbers of `bytes` bytes from a flat address to the end of its buffer or variable, each with its address.
    pub fn memory(
        &self,
        address: u64,
        encoding: Encoding,
        bytes: u8,
    ) -> Result<impl Iterator<Item = (Address, Value)>> {
        if !matches!((encoding, bytes), (_, 2 | 4 | 8) | (Encoding::Signed | Encoding::Unsigned, 1..=8)) {
            return Err(format!("there are no such numbers of {bytes} bytes").into());
        }
        let inspector = self.inspector();
        let start = inspector.at(address, Scalar { encoding, bytes }.into())?;
        inspector.bits(start, bytes)?;
        Ok((0..).step_by(bytes.into()).map_while(move |distance: u64| {
            let number = inspector.read(Term::Object(start.part(distance, start.ty))).ok()?;
            Some((inspector.address(address + distance), number))
        }))
    }

    /// Sets a breakpoint, and gives its number. It may be in another kernel of the module.
    pub fn set_breakpoint(&mut self, breakpoint: Breakpoint) -> Result<usize> {
        let tripwire = Tripwire::new(self.scene, breakpoint.clone())?;
        let place = tripwire.steps.first().map(|&index| self.scene.probed.probes[index].place);
        let line = place.and_then(|place| Some((self.files().get(place.file as usize)?.name.clone(), place.line)));
        Ok(self.add(Point::Break { breakpoint, line }, Trigger::Break(tripwire)))
    }

    /// Watches a variable or a place in memory, and gives the watchpoint's number. It lasts as long as that memory:
    /// for the work-item, for the launch if it is local, and otherwise for the launch's series.
    pub fn set_watchpoint(&mut self, expression: &str) -> Result<usize> {
        let inspector = self.inspector();
        let watch = Watch::new(inspector, inspector.object(&inspector.parse(expression)?)?, self.session.history.now)?;
        Ok(self.add(Point::Watch(String::from(expression)), Trigger::Watch(watch)))
    }

    fn add(&mut self, point: Point, trigger: Trigger) -> usize {
        self.session.points_made += 1;
        self.session.points.push(Armed { number: self.session.points_made, point, trigger });
        self.session.points_made
    }

    /// Says how far the launch is to go when it is next advanced.
    pub fn go(&mut self, motion: Motion) {
        let (goal, count) = self.goal(motion, false);
        self.session.aim(goal, count);
    }

    /// The same, until the focus comes to `target` or the chosen call returns.
    pub fn go_to(&mut self, target: &Target) -> Result<()> {
        target.check(self.scene)?;
        let step = *target.steps(self.scene).first().ok_or("that is not in this kernel")?;
        self.session.aim(Goal::At(self.depth(), self.scene.probed.probes[step].place.file_line()), 1);
        Ok(())
    }

    /// Says how far back the launch is to go when it is next advanced, which it can be even after a fault.
    ///
    /// It gets there by running again, from the start of a work-group or of a launch, and prints nothing twice. Of
    /// earlier launches, it reaches those that belong to the same series.
    pub fn go_back(&mut self, motion: Motion) -> Result<()> {
        if self.session.is_detached() {
            return Err("the session is detached".into());
        }
        if motion == Motion::Finish && self.depth() == 0 {
            return Err("this is the outermost call".into());
        }
        let (goal, count) = self.goal(motion, true);
        self.session.aim_back(goal, count);
        Ok(())
    }

    /// That of the chosen call.
    fn depth(&self) -> usize {
        self.inspector().step.map_or(0, |step| self.scene.probed.frames[step.frame as usize].depth)
    }

    fn goal(&self, motion: Motion, is_backwards: bool) -> (Goal, usize) {
        Goal::of(motion, self.depth(), self.place().map_or((0, 0), Place::file_line), is_backwards)
    }
}

impl fmt::Debug for Stop<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stop").field("causes", &self.session.causes()).field("focus", &self.focus()).finish()
    }
}
