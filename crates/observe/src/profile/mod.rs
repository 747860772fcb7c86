//! The profiler. It counts what a GPU would do, in warps of 32 work-items, whatever the engine's own chunks are.

mod counts;
mod data;
mod html;
#[cfg(feature = "json")]
mod json;
mod model;
mod numbers;
mod pictures;
mod text;
mod timeline;
mod traffic;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::{vec, vec::Vec};
use core::fmt;
use core::ops::ControlFlow;

use compiler::probes::{Detail, Placed, Probe, Probed};
use engine::exec::View;
use engine::interface::{Fault, Space};

pub use self::counts::{Count, Counts, Transfers};
pub use self::data::{Access, Direction, Line, Moment, Pattern, Profile, Sample, Timeline};
pub use self::model::{BANK_BYTES, BANKS, BLOCK_BYTES, WARP};
use self::traffic::Traffic;
use crate::events::{Events, TooLarge};
use crate::lockstep::{Arrival, Lockstep};
use crate::scene::Scene;
use crate::source::{self, File};
use crate::text::join;

/// Counts, for each line of the kernels that it observes, the instructions, the share of lanes that are active, and the
/// bytes moved; and finds the pattern and the cost of each access. It displays as tables.
#[derive(Default)]
pub struct Profiler {
    records: Vec<Record>,
    /// That of the kernel which is running, and the life of the group which is.
    current: usize,
    timeline: Timeline,
    lockstep: Lockstep,
}

/// What is gathered of one kernel as it runs.
struct Record {
    name: String,
    probed: Arc<Probed>,
    files: Vec<File>,
    launches: u64,
    work_items: u64,
    group_size: [usize; 3],
    /// For each step and barrier among the probes: the work-items that ran it, and all those of the warps that did.
    visits: Vec<[u64; 2]>,
    traffic: Traffic,
    timeline: Timeline,
}

impl Record {
    fn profile(&self) -> Profile {
        let visited = self.probed.probes.iter().zip(&self.visits).filter(|(_, [active, _])| *active > 0);
        let mut accesses: Vec<Access> = self.traffic.accesses().collect();
        let of_probes = visited.map(|(placed, &visits)| (placed.place, counts_of(&placed.probe, visits)));
        let mut by_line = BTreeMap::<_, Counts>::new();
        for (place, counts) in of_probes.chain(accesses.iter().map(|access| (access.place, access.counts))) {
            *by_line.entry(place.file_line()).or_default() += counts;
        }
        accesses.retain(|access| access.space != Space::Private);
        let lines = by_line.iter().map(|(&(file, line), &counts)| Line { file, line, counts });
        Profile {
            name: self.name.clone(),
            launches: self.launches,
            work_items: self.work_items,
            group_size: self.group_size,
            files: self.files.clone(),
            totals: by_line.values().copied().sum(),
            lines: lines.filter(|line| line.line != 0).collect(),
            accesses,
            timeline: self.timeline.clone(),
        }
    }
}

/// Those of a step or a barrier.
fn counts_of(probe: &Probe, [active, occupied]: [u64; 2]) -> Counts {
    let Probe::Step(step) = probe else { return Counts { barriers: active, ..Counts::default() } };
    let weight = u64::from(step.count.max(1));
    Counts {
        instructions: active * u64::from(step.count),
        float_operations: active * u64::from(step.operations.float),
        integer_operations: active * u64::from(step.operations.integer),
        active_lanes: active * weight,
        occupied_lanes: occupied * weight,
        ..Counts::default()
    }
}

impl Profiler {
    /// A profiler that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// One for each kernel, in the order in which they first ran.
    pub fn profiles(&self) -> Vec<Profile> {
        self.records.iter().map(Record::profile).collect()
    }

    /// The counts of all the kernels together.
    pub fn totals(&self) -> Counts {
        self.profiles().iter().map(|profile| profile.totals).sum()
    }

    /// One page that needs no other file: the source as a heat map, one work-group's lanes over time, and a picture of
    /// each access.
    pub fn html(&self) -> String {
        html::page(&self.profiles())
    }

    fn keep_timeline(&mut self) {
        let (timeline, kept) = (core::mem::take(&mut self.timeline), &mut self.records[self.current].timeline);
        if kept.moments.is_empty() || timeline.partings() > kept.partings() {
            *kept = timeline;
        }
    }
}

impl Events for Profiler {
    fn detail(&self) -> Detail {
        Detail::Profile
    }

    fn begin(&mut self, scene: &Scene) -> Result<(), TooLarge> {
        let known = self.records.iter().position(|record| Arc::ptr_eq(&record.probed, scene.probed));
        self.current = known.unwrap_or(self.records.len());
        if known.is_none() {
            self.records.push(Record {
                name: scene.kernel.name().into(),
                probed: scene.probed.clone(),
                files: source::load(&scene.probed.symbols, scene.sources),
                launches: 0,
                work_items: 0,
                group_size: scene.grid.local,
                visits: vec![[0; 2]; scene.probed.probes.len()],
                traffic: Traffic::default(),
                timeline: Timeline::default(),
            });
        }
        self.records[self.current].launches += 1;
        Ok(())
    }

    fn begin_group(&mut self, scene: &Scene) {
        self.records[self.current].work_items += scene.items as u64;
        self.timeline =
            Timeline { group: scene.grid.group_id(scene.group), work_items: scene.items, ..Timeline::default() };
        self.lockstep.begin_group();
    }

    fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) -> ControlFlow<()> {
        let record = &mut self.records[self.current];
        match (self.lockstep.arrive(scene, placed, view), &placed.probe) {
            (Arrival::Leads, Probe::Step(_) | Probe::Barrier(_)) => {
                let [active, occupied] = &mut record.visits[placed.index];
                for &(first, lanes) in &self.lockstep.crowd.parts {
                    let width = view.width().min(scene.items - first);
                    *active += lanes.count() as u64;
                    *occupied += lanes.by_32().map(|(start, _)| WARP.min(width - start) as u64).sum::<u64>();
                }
                self.timeline.add(placed, &self.lockstep.crowd);
            }
            _ => record.traffic.add(scene, placed, view),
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

impl fmt::Display for Profiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self.profiles().iter().map(|profile| join(&text::tables(profile))).collect::<Vec<_>>().join("\n\n"),
        )
    }
}

impl fmt::Debug for Profiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profiler").field("kernels", &self.records.len()).finish_non_exhaustive()
    }
}
