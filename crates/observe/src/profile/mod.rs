//! The profiler. It counts what a GPU would do, in warps of 32 work-items, whatever the engine's own chunks are.

mod html;
mod pictures;
mod text;
mod traffic;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::{format, vec, vec::Vec};
use core::fmt;
use core::ops::ControlFlow;

use compiler::probes::symbols::Place;
use compiler::probes::{Detail, Placed, Probe, Probed, Touch};
use engine::exec::{Lanes, MAX_WIDTH, View};
use engine::interface::{Fault, Space};

use self::traffic::Traffic;
use super::events::Events;
use super::scene::{Grid, Scene};
use super::source::{self, File};
use super::text::join;
use crate::events::TooLarge;

/// The work-items that most GPUs run in step.
const WARP: usize = 32;
/// How much of a work-group's life is kept for its picture.
const MAX_MOMENTS: usize = 120;
const SPACES: [Space; 4] = [Space::Global, Space::Constant, Space::Local, Space::Private];

/// Counts, for each line of the kernels that it observes, the instructions, the share of lanes that are active, and the
/// bytes moved; and finds the pattern of each access. It displays as a table.
#[derive(Default)]
pub struct Profiler {
    profiles: Vec<Profile>,
    /// That of the kernel which is running, and the life of the group which is.
    current: usize,
    timeline: Timeline,
}

/// All the launches of one kernel.
struct Profile {
    name: String,
    probed: Arc<Probed>,
    files: Vec<File>,
    launches: u64,
    items: u64,
    /// That of the first launch.
    grid: Grid,
    /// For each step among the probes: the work-items that ran it, and all those of the warps that did.
    steps: Vec<[u64; 2]>,
    /// By the place of the access, its kind and its region.
    traffic: BTreeMap<(Place, u8, usize), Traffic>,
    /// That of the group whose lanes part most often.
    timeline: Timeline,
}

/// Some lanes of a group run a line.
#[derive(Clone, PartialEq)]
struct Moment {
    line: (u32, u32),
    first: usize,
    lanes: Lanes,
    is_barrier: bool,
}

#[derive(Default)]
struct Timeline {
    group: [u64; 3],
    items: usize,
    moments: Vec<Moment>,
    is_cut_short: bool,
    /// The moments that have only some of their chunk's lanes.
    partings: usize,
}

/// The counts of one line.
#[derive(Default)]
struct Counts {
    instructions: u64,
    active: u64,
    occupied: u64,
    bytes: [u64; 4],
}

impl Counts {
    fn add(&mut self, other: &Self) {
        self.instructions += other.instructions;
        self.active += other.active;
        self.occupied += other.occupied;
        self.bytes = core::array::from_fn(|space| self.bytes[space] + other.bytes[space]);
    }

    fn active_share(&self) -> f64 {
        share(self.active, self.occupied)
    }
}

fn share(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

/// Only all is 100%, and only nothing is 0%.
fn percent(share: f64) -> String {
    let shown = if share > 0.0 && share < 1.0 { (share * 100.0).clamp(1.0, 99.0) } else { share * 100.0 };
    format!("{shown:.0}%")
}

/// With commas between the thousands.
fn grouped(number: u64) -> String {
    if number < 1000 { format!("{number}") } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

fn bytes(count: u64) -> String {
    match count.checked_ilog2().map(|bits| bits / 10) {
        None => String::new(),
        Some(0) => format!("{count} B"),
        Some(power) => {
            format!("{:.1} {}iB", count as f64 / (1u64 << (10 * power)) as f64, b" KMGTPE"[power as usize] as char)
        }
    }
}

impl Profile {
    /// The lines that ran, by file and line, and their total.
    fn by_line(&self) -> (BTreeMap<(u32, u32), Counts>, Counts) {
        let (mut by_line, mut total) = (BTreeMap::<_, Counts>::new(), Counts::default());
        let steps = self.probed.probes.iter().zip(&self.steps).filter(|(_, [active, _])| *active > 0);
        for (placed, &[active, occupied]) in steps {
            let count = self.probed.step(placed.index).map_or(0, |step| u64::from(step.count));
            let (instructions, weight) = (active * count, count.max(1));
            let counts = Counts { instructions, active: active * weight, occupied: occupied * weight, bytes: [0; 4] };
            by_line.entry(placed.place.file_line()).or_default().add(&counts);
        }
        for ((place, ..), traffic) in self.traffic.iter().filter(|((place, ..), _)| place.line != 0) {
            let bytes = SPACES.map(|space| if space == traffic.space { traffic.bytes } else { 0 });
            by_line.entry(place.file_line()).or_default().add(&Counts { bytes, ..Counts::default() });
        }
        by_line.values().for_each(|counts| total.add(counts));
        (by_line, total)
    }

    /// The accesses whose patterns matter: those to memory that work-items share.
    fn accesses(&self) -> impl Iterator<Item = (Place, &Traffic)> {
        self.traffic
            .iter()
            .filter(|(_, traffic)| traffic.space != Space::Private)
            .map(|(key, traffic)| (key.0, traffic))
    }

    fn source(&self, (file, line): (u32, u32)) -> &str {
        self.files.get(file as usize).and_then(|file| file.line(line)).unwrap_or("")
    }

    /// `2 launches, 4,096 work-items in groups of 16 x 16`
    fn summary(&self) -> String {
        let dimensions = self.grid.local.iter().rposition(|&size| size > 1).unwrap_or(0) + 1;
        let sizes: Vec<String> = self.grid.local[..dimensions].iter().map(|size| format!("{size}")).collect();
        let launches =
            if self.launches == 1 { String::new() } else { format!("{} launches, ", grouped(self.launches)) };
        format!("{launches}{} work-items in groups of {}", grouped(self.items), sizes.join(" x "))
    }
}

impl Timeline {
    fn add(&mut self, placed: &Placed, view: &View, is_barrier: bool) {
        let moment =
            Moment { line: placed.place.file_line(), first: view.first(), lanes: view.lanes(), is_barrier: false };
        if self.is_cut_short {
            return;
        }
        if self.moments.last() != Some(&moment) {
            self.is_cut_short = self.moments.len() == MAX_MOMENTS;
            if self.is_cut_short {
                return;
            }
            self.partings += usize::from(moment.lanes.count() < MAX_WIDTH.min(self.items - moment.first));
            self.moments.push(moment);
        }
        self.moments.last_mut().into_iter().for_each(|moment| moment.is_barrier = is_barrier);
    }
}

impl Profiler {
    /// A profiler that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// One page that needs no other file: the source as a heat map, one work-group's lanes over time, and a picture of
    /// each access.
    pub fn html(&self) -> String {
        html::page(&self.profiles)
    }

    fn keep_timeline(&mut self) {
        let (timeline, kept) = (core::mem::take(&mut self.timeline), &mut self.profiles[self.current].timeline);
        if kept.moments.is_empty() || timeline.partings > kept.partings {
            *kept = timeline;
        }
    }
}

impl Events for Profiler {
    fn detail(&self) -> Detail {
        Detail::Profile
    }

    fn begin(&mut self, scene: &Scene) -> Result<(), TooLarge> {
        let known = self.profiles.iter().position(|profile| Arc::ptr_eq(&profile.probed, scene.probed));
        self.current = known.unwrap_or(self.profiles.len());
        if known.is_none() {
            self.profiles.push(Profile {
                name: scene.kernel.name().into(),
                probed: scene.probed.clone(),
                files: source::load(&scene.probed.symbols, scene.sources),
                launches: 0,
                items: 0,
                grid: scene.grid,
                steps: vec![[0; 2]; scene.probed.probes.len()],
                traffic: BTreeMap::new(),
                timeline: Timeline::default(),
            });
        }
        self.profiles[self.current].launches += 1;
        Ok(())
    }

    fn begin_group(&mut self, scene: &Scene) {
        self.profiles[self.current].items += scene.items as u64;
        self.timeline = Timeline { group: scene.grid.group_id(scene.group), items: scene.items, ..Timeline::default() };
    }

    fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> ControlFlow<()> {
        let profile = &mut self.profiles[self.current];
        match placed.probe {
            Probe::Step(_) => {
                let warps = view
                    .lanes()
                    .by_32()
                    .map(|(start, _)| WARP.min(view.width() - start).min(scene.items - view.first() - start));
                let [active, occupied] = &mut profile.steps[placed.index];
                *active += view.lanes().count() as u64;
                *occupied += warps.sum::<usize>() as u64;
                self.timeline.add(placed, view, false);
            }
            Probe::Barrier(_) => self.timeline.add(placed, view, true),
            Probe::Memory(access) if access.whole > 0 => scene.each_region(view, |region, lanes| {
                let traffic = profile.traffic.entry((placed.place, access.touch as u8, region));
                traffic.or_insert_with(|| Traffic::new(&scene.areas[region], access)).add(
                    scene,
                    view,
                    lanes,
                    access.whole,
                );
            }),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn end_group(&mut self, _: &Scene) {
        self.keep_timeline();
    }

    fn end(&mut self, _: &Scene, _: Option<(&Fault, View)>) {
        self.keep_timeline();
    }
}

fn verb(touch: Touch) -> &'static str {
    match touch {
        Touch::Read => "read",
        Touch::Write => "write",
        Touch::AtomicRead | Touch::AtomicWrite => "atomic",
    }
}

impl fmt::Display for Profiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.profiles.iter().map(|profile| join(&text::tables(profile))).collect::<Vec<_>>().join("\n\n"))
    }
}

impl fmt::Debug for Profiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profiler").field("kernels", &self.profiles.len()).finish_non_exhaustive()
    }
}
