//! Breakpoints and watchpoints.

use alloc::string::String;
use alloc::{format, vec::Vec};

use compiler::probes::symbols::Place;
use compiler::probes::{Placed, Probe};
use engine::exec::{Lanes, View};
use engine::interface::Space;

use super::answers::Result;
use super::expression::Expression;
use super::inspector::{Inspector, Object, Store, Term};
use super::value::Value;
use crate::scene::Scene;

/// The bytes of an object that a watchpoint compares: all of local memory by default.
const MAX_WATCHED: u64 = 256 << 10;

/// Where a breakpoint is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A line. One with no code stands for the next of its function.
    Line {
        /// An index into [`Stop::files`](super::Stop::files).
        file: u32,
        /// From 1.
        line: u32,
    },
    /// The start of the function of this name.
    Function(String),
}

/// Where, and for which work-items, a launch is to stop.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breakpoint {
    /// Where.
    pub target: Target,
    /// The global id of the only work-item that it stops.
    pub work_item: Option<[u64; 3]>,
    /// An expression that must be true. One that cannot be worked out counts as true.
    pub condition: Option<String>,
    /// Whether it is removed when it has stopped a launch.
    pub is_temporary: bool,
}

impl Breakpoint {
    /// One that stops every work-item, every time.
    pub fn at(target: Target) -> Self {
        Self { target, work_item: None, condition: None, is_temporary: false }
    }
}

/// A breakpoint or a watchpoint that has been set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Point {
    /// A breakpoint.
    #[non_exhaustive]
    Break {
        /// As it was asked for.
        breakpoint: Breakpoint,
        /// The name of the file and the line that it came to, unless it was outside the kernel that was running.
        line: Option<(String, u32)>,
    },
    /// A watchpoint on this expression.
    Watch(String),
}

/// A point, with what a session needs to notice it.
pub struct Armed {
    pub number: usize,
    pub point: Point,
    pub trigger: Trigger,
}

pub enum Trigger {
    Break(Tripwire),
    Watch(Watch),
}

pub struct Tripwire {
    pub breakpoint: Breakpoint,
    condition: Option<Expression>,
    /// The steps of the running kernel that it is at, as indices into the probes.
    pub steps: Vec<usize>,
}

pub struct Watch {
    object: Object,
    size: u64,
    /// The work-item whose own variable it is.
    pub owner: Option<usize>,
    written: Option<Written>,
}

/// A write that has yet to be looked at.
pub struct Written {
    pub item: usize,
    pub place: Place,
    /// The value before it, which may be cut short, and its bytes, which are not.
    pub old: Value,
    old_bytes: Vec<Option<u8>>,
}

fn steps<'a>(scene: &'a Scene) -> impl Iterator<Item = (&'a Placed, u32)> {
    scene.probed.probes.iter().filter_map(|placed| Some((placed, scene.probed.step(placed.index)?.frame)))
}

impl Target {
    /// Where the running kernel has it.
    pub(super) fn steps(&self, scene: &Scene) -> Vec<usize> {
        let (probed, symbols) = (scene.probed, &scene.probed.symbols);
        match *self {
            Self::Function(ref name) => {
                let is_named =
                    |frame: u32| symbols.functions.get(&probed.frames[frame as usize].function) == Some(name);
                let mut all: Vec<_> = steps(scene).filter(|it| is_named(it.1)).map(|it| (it.1, it.0.index)).collect();
                all.sort_unstable();
                all.dedup_by_key(|&mut (frame, _)| frame);
                all.into_iter().map(|(_, index)| index).collect()
            }
            Self::Line { file, line } => {
                let later = steps(scene).filter(|(it, _)| it.place.file == file && it.place.line >= line);
                let Some((next, _)) = later.min_by_key(|(placed, _)| placed.place.line) else { return Vec::new() };
                let function = |word: u32| symbols.function_starts.partition_point(|&start| start <= word);
                let between = (file, line)..next.place.file_line();
                if symbols
                    .lines
                    .iter()
                    .any(|(word, at)| between.contains(&at.file_line()) && function(*word) != function(next.word))
                {
                    return Vec::new();
                }
                steps(scene)
                    .filter(|(it, _)| it.place.file_line() == next.place.file_line())
                    .map(|(it, _)| it.index)
                    .collect()
            }
        }
    }

    /// Refuses one that no kernel of the module can have.
    fn check(&self, scene: &Scene) -> Result<()> {
        let symbols = &scene.probed.symbols;
        match *self {
            Self::Function(ref name) if symbols.functions.values().any(|known| known == name) => Ok(()),
            Self::Function(ref name) => Err(format!("there is no function `{name}`").into()),
            Self::Line { file, line } => {
                let is_listed = symbols.files.is_empty() && line as usize <= symbols.listing.len();
                let has_code = symbols.lines.iter().any(|(_, place)| place.file == file && place.line >= line);
                if is_listed || has_code { Ok(()) } else { Err("there is no code at that line or after it".into()) }
            }
        }
    }
}

impl Tripwire {
    pub fn new(scene: &Scene, breakpoint: Breakpoint) -> Result<Self> {
        breakpoint.target.check(scene)?;
        let condition = breakpoint.condition.as_deref().map(Expression::parse).transpose()?;
        Ok(Self { steps: breakpoint.target.steps(scene), breakpoint, condition })
    }

    /// The lanes that it stops at a step, where a new line begins for those in `fresh`.
    pub fn hits(&self, inspector: Inspector, placed: &Placed, fresh: Lanes) -> Lanes {
        if !self.steps.contains(&placed.index) {
            return Lanes::default();
        }
        let Inspector { scene, view, .. } = inspector;
        let wanted = self.breakpoint.work_item.map(|id| scene.grid.find(id));
        let [hits, _] = fresh.partition(|lane| {
            let item = view.first() + lane;
            let holds = |condition| Inspector { item, ..inspector }.is_true(condition).unwrap_or(true);
            wanted.is_none_or(|wanted| wanted == Some((scene.group, item))) && self.condition.as_ref().is_none_or(holds)
        });
        hits
    }
}

impl Watch {
    pub fn new(inspector: Inspector, object: Object) -> Result<Self> {
        inspector.bits(object, 1)?;
        let is_shared =
            matches!(object.store, Store::Region(it) if inspector.scene.areas[it].info.space != Space::Private);
        let owner = (!is_shared).then_some(inspector.item);
        Ok(Self { object, size: inspector.size(object.ty), owner, written: None })
    }

    pub fn value(&self, inspector: Inspector) -> Value {
        let inspector = Inspector { item: self.owner.unwrap_or(0), ..inspector };
        inspector.read(Term::Object(self.object)).unwrap_or_else(Value::Unreadable)
    }

    /// Remembers the value, if a write to it follows this probe.
    pub fn expect_write(&mut self, inspector: Inspector, placed: &Placed) {
        if self.written.is_none() {
            self.written = self.writer(inspector.scene, placed, inspector.view).map(|item| Written {
                item,
                place: placed.place,
                old: self.value(inspector),
                old_bytes: self.bytes(inspector),
            });
        }
    }

    /// The write that was expected, if it changed anything.
    pub fn take_change(&mut self, inspector: Inspector) -> Option<Written> {
        self.written.take().filter(|written| written.old_bytes != self.bytes(inspector))
    }

    /// Each of its bytes that is set and within its memory.
    fn bytes(&self, inspector: Inspector) -> Vec<Option<u8>> {
        let inspector = Inspector { item: self.owner.unwrap_or(0), ..inspector };
        let byte = |at| inspector.bits(Object { offset: self.object.offset.wrapping_add(at), ..self.object }, 1).ok();
        (0..self.size.min(MAX_WATCHED)).map_while(byte).map(|bits| bits.map(|bits| bits as u8)).collect()
    }

    /// The work-item that is about to write to it at a probe. Of several lanes, the last one's value stays.
    fn writer(&self, scene: &Scene, placed: &Placed, view: &View) -> Option<usize> {
        let (start, size) = (self.object.offset, self.size);
        let overlaps =
            |offset: u64, len: u8| offset.wrapping_sub(start) < size || start.wrapping_sub(offset) < len.into();
        let writes = |lane: usize| match (&placed.probe, self.object.store) {
            (&Probe::Assign { slot, offset, size }, Store::Slot(own)) => {
                slot as usize == own && overlaps(offset.into(), size)
            }
            (&Probe::Memory(access), Store::Region(own)) if access.touch.writes() => {
                // A buffer that is passed twice has one address.
                let area = scene.areas.get(view.operand(0).get(lane) as usize);
                area.is_some_and(|area| area.address == scene.areas[own].address)
                    && overlaps(view.operand(1).get(lane), access.size)
            }
            _ => false,
        };
        let is_relevant = matches!(placed.probe, Probe::Assign { .. } | Probe::Memory(_));
        let lanes = if is_relevant { view.lanes() } else { Lanes::default() };
        let items = lanes.iter().filter(|&lane| writes(lane)).map(|lane| view.first() + lane);
        items.filter(|&item| self.owner.is_none_or(|owner| owner == item)).last()
    }
}
