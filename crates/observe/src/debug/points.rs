//! Breakpoints, and the list that they share with watchpoints.

use alloc::string::String;
use alloc::{format, vec::Vec};

use compiler::probes::Placed;

use super::answers::Result;
use super::expression::Expression;
use super::inspector::Inspector;
use super::watch::Watch;
use crate::lockstep::Crowd;
use crate::scene::Scene;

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
    pub(super) fn check(&self, scene: &Scene) -> Result<()> {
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
        let condition =
            breakpoint.condition.as_deref().map(|text| Expression::parse(text, &scene.probed.symbols)).transpose()?;
        Ok(Self { steps: breakpoint.target.steps(scene), breakpoint, condition })
    }

    /// The work-items that it stops at a step, where a new line begins for those in `fresh`.
    pub fn hits(&self, inspector: Inspector, placed: &Placed, fresh: &Crowd) -> Crowd {
        if !self.steps.contains(&placed.index) {
            return Crowd::default();
        }
        let scene = inspector.scene;
        let wanted = self.breakpoint.work_item.map(|id| scene.grid.find(id));
        fresh.filter(|item| {
            let holds = |condition| Inspector { item, ..inspector }.is_true(condition).unwrap_or(true);
            wanted.is_none_or(|wanted| wanted == Some((scene.group, item))) && self.condition.as_ref().is_none_or(holds)
        })
    }
}
