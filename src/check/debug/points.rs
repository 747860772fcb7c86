//! Breakpoints and watchpoints.

use alloc::string::String;
use alloc::{format, vec::Vec};

use super::expression::Expression;
use super::value::{Inspector, Object, Result, Store, Value};
use crate::check::scene::Scene;
use crate::exec::{Lanes, View};
use crate::interface::Space;
use crate::probes::{Placed, Probe};

/// The bytes of an object that a watchpoint compares: all of local memory by default.
const MAX_WATCHED: u64 = 256 << 10;

pub enum Target {
    /// In the file with this number.
    Line(u32, u32),
    Function(String),
}

pub struct Breakpoint {
    pub target: Target,
    pub item: Option<[u64; 3]>,
    pub condition: Option<Expression>,
    pub is_temporary: bool,
    /// The steps of the running kernel that it is at, as indices into the probes.
    pub steps: Vec<usize>,
}

pub struct Watchpoint {
    pub object: Object,
    pub size: u64,
    /// The work-item whose own variable it is.
    pub owner: Option<usize>,
    pub written: Option<Written>,
}

/// A write that has yet to be looked at.
pub struct Written {
    pub item: usize,
    pub probe: usize,
    /// The value before it, as it is shown, which may be cut short, and whole.
    pub old: String,
    pub old_bytes: Vec<Option<u8>>,
}

pub enum Kind {
    Break(Breakpoint),
    Watch(Watchpoint),
}

pub struct Point {
    pub number: usize,
    pub description: String,
    pub kind: Kind,
}

fn steps<'a>(scene: &'a Scene) -> impl Iterator<Item = (&'a Placed, u32)> {
    scene.probed.probes.iter().filter_map(|placed| Some((placed, scene.probed.step(placed.index)?.frame)))
}

impl Target {
    /// Reads `12`, `file.cl:12` or `function`. A bare line is in the file `current`.
    pub fn parse(scene: &Scene, text: &str, current: u32) -> Result<Self> {
        let (file, line) = text.rsplit_once(':').map_or((None, text), |(file, line)| (Some(file), line));
        let Ok(line) = line.parse() else {
            let is_known = scene.probed.symbols.functions.values().any(|name| name == text);
            return if is_known {
                Ok(Self::Function(text.into()))
            } else {
                Err(format!("there is no function `{text}`"))
            };
        };
        let Some(file) = file else { return Ok(Self::Line(current, line)) };
        let is_meant =
            |name: &str| name.strip_suffix(file).is_some_and(|it| it.is_empty() || it.ends_with(['/', '\\']));
        let number = scene.files().iter().position(|known| is_meant(&known.name));
        Ok(Self::Line(number.ok_or_else(|| format!("the module has no file `{file}`"))? as u32, line))
    }

    /// Where the running kernel has it. A line with no code stands for the next one of its function.
    pub fn steps(&self, scene: &Scene) -> Vec<usize> {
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
            Self::Line(file, line) => {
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

    /// Whether some kernel of the module may have it.
    pub fn exists(&self, scene: &Scene) -> bool {
        let &Self::Line(file, line) = self else { return true };
        let symbols = &scene.probed.symbols;
        let is_listed = symbols.files.is_empty() && line as usize <= symbols.listing.len();
        is_listed || symbols.lines.iter().any(|(_, place)| place.file == file && place.line >= line)
    }
}

impl Breakpoint {
    /// The lanes that it stops at a step, where a new line begins for those in `fresh`. A condition that cannot be
    /// worked out stops them too.
    pub fn hits(&self, inspector: Inspector, placed: &Placed, fresh: Lanes) -> Lanes {
        if !self.steps.contains(&placed.index) {
            return Lanes::default();
        }
        let Inspector { scene, view, .. } = inspector;
        let wanted = self.item.map(|id| scene.grid.find(id));
        let [hits, _] = fresh.partition(|lane| {
            let item = view.first() + lane;
            let holds = |condition| Inspector { item, ..inspector }.is_true(condition).unwrap_or(true);
            wanted.is_none_or(|wanted| wanted == Some((scene.group, item))) && self.condition.as_ref().is_none_or(holds)
        });
        hits
    }
}

impl Watchpoint {
    pub fn new(inspector: Inspector, object: Object) -> Self {
        let is_shared =
            matches!(object.store, Store::Region(it) if inspector.scene.areas[it].info.space != Space::Private);
        Self { object, size: inspector.size(object.ty), owner: (!is_shared).then_some(inspector.item), written: None }
    }

    pub fn value(&self, inspector: Inspector) -> String {
        let inspector = Inspector { item: self.owner.unwrap_or(0), ..inspector };
        inspector.show(Value::Object(self.object), false).unwrap_or_else(|complaint| format!("<{complaint}>"))
    }

    /// Each of its bytes that is set and within its memory.
    pub fn bytes(&self, inspector: Inspector) -> Vec<Option<u8>> {
        let inspector = Inspector { item: self.owner.unwrap_or(0), ..inspector };
        let byte = |at| inspector.bits(Object { offset: self.object.offset.wrapping_add(at), ..self.object }, 1).ok();
        (0..self.size.min(MAX_WATCHED)).map_while(byte).map(|bits| bits.map(|bits| bits as u8)).collect()
    }

    /// The work-item that is about to write to it at a probe. Of several lanes, the last one's value stays.
    pub fn writer(&self, scene: &Scene, placed: &Placed, view: &View) -> Option<usize> {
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
