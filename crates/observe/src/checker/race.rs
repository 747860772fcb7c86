//! Finds data races, exactly to the byte.
//!
//! For each cell of memory and each way of touching it, two accesses are kept: enough that if any earlier access races
//! with a new one, one of the two does. Cells start at eight bytes and are split when a finer access comes. Memory
//! that the kernel cannot write has no cells.

use alloc::string::String;
use alloc::{format, vec, vec::Vec};
use core::ops::Range;

use compiler::probes::{Probe, Touch};
use engine::exec::Lanes;
use engine::interface::Space;

use super::clock::{COPIER, Clock, Stamp, Unordered};
use super::ledger::{Ledger, Words};
use super::{Sighting, element_of};
use crate::finding::{Action, Class, Memory, WorkItem};
use crate::scene::{Scene, space_name, triple};

/// Memory that one or more regions lie in.
struct Arena {
    len: usize,
    is_local: bool,
    /// A cell has `1 << shift` bytes.
    shift: u32,
    /// By [`Touch`]. Each is empty until it is needed.
    planes: [Vec<[u64; 2]>; 4],
}

impl Arena {
    fn new(len: usize, is_local: bool) -> Self {
        Self { len, is_local, shift: 3, planes: Default::default() }
    }

    /// Makes the plane for `touch`, and cells of at most `1 << shift` bytes.
    fn prepare(&mut self, touch: Touch, shift: u32) -> Option<()> {
        let finer = self.shift.saturating_sub(shift);
        self.shift -= finer;
        let allocate = || bytemuck::allocation::try_zeroed_vec::<[u64; 2]>(self.len.div_ceil(1 << self.shift)).ok();
        for plane in self.planes.iter_mut().filter(|plane| finer > 0 && !plane.is_empty()) {
            let old = core::mem::replace(plane, allocate()?);
            // Writing only what is not zero leaves the pages of untouched memory unmapped.
            plane
                .chunks_mut(1 << finer)
                .zip(old)
                .filter(|(_, old)| *old != [0; 2])
                .for_each(|(new, old)| new.fill(old));
        }
        if self.planes[touch as usize].is_empty() {
            self.planes[touch as usize] = allocate()?;
        }
        Some(())
    }
}

/// The ways of touching memory that race with one way, other than that way itself.
fn rivals(touch: Touch) -> &'static [Touch] {
    match touch {
        Touch::Read => &[Touch::Write, Touch::AtomicWrite],
        Touch::Write => &[Touch::Read, Touch::AtomicRead, Touch::AtomicWrite],
        Touch::AtomicRead => &[Touch::Write],
        Touch::AtomicWrite => &[Touch::Read, Touch::Write],
    }
}

#[derive(Default)]
pub struct Races {
    pub clock: Clock,
    arenas: Vec<Arena>,
    /// For each region that has cells, its arena and its start there.
    places: Vec<Option<(usize, usize)>>,
    /// Lanes, each with a cell and an access to it that no barrier has ordered.
    suspects: Vec<(usize, usize, Stamp)>,
}

impl Races {
    pub fn new(scene: &Scene) -> Self {
        let mut races = Self { clock: Clock::new(scene), places: vec![None; scene.areas.len()], ..Self::default() };
        // The compiler has not seen the areas that a launch adds.
        let is_written =
            |region: usize| scene.probed.written.get(region) != Some(&false) && scene.areas[region].is_writable;
        let mut hosted = Vec::new();
        for (region, area) in scene.areas.iter().enumerate().filter(|(_, area)| area.len > 0) {
            hosted.extend(area.host.map(|start| (start..start + area.len, region)));
            if area.info.space == Space::Local {
                races.places[region] = Some((races.arenas.len(), 0));
                races.arenas.push(Arena::new(area.len, true));
            }
        }
        hosted.sort_by_key(|(span, _)| span.start);
        let mut overlapping: Vec<(Range<usize>, Vec<_>)> = Vec::new();
        for (span, region) in hosted {
            match overlapping.last_mut().filter(|(all, _)| span.start < all.end) {
                Some((all, members)) => {
                    all.end = all.end.max(span.end);
                    members.push((region, span.start - all.start));
                }
                None => overlapping.push((span, vec![(region, 0)])),
            }
        }
        for (span, members) in overlapping.into_iter().filter(|(_, all)| all.iter().any(|one| is_written(one.0))) {
            members.into_iter().for_each(|(region, start)| races.places[region] = Some((races.arenas.len(), start)));
            races.arenas.push(Arena::new(span.len(), false));
        }
        races
    }

    /// Records an access by lanes that are all within its region. `offset_bits` has every bit that any offset has.
    pub fn access(&mut self, seen: &Sighting, lanes: Lanes, offset_bits: u64, ledger: &mut Ledger) {
        let &Sighting { access, region, view, .. } = seen;
        let Some((index, start)) = self.places[region] else { return };
        let (arena, size) = (&mut self.arenas[index], usize::from(access.size));
        if arena.prepare(access.touch, (offset_bits | (start | size) as u64).trailing_zeros()).is_none() {
            arena.planes = Default::default();
            self.places.iter_mut().filter(|place| place.is_some_and(|it| it.0 == index)).for_each(|it| *it = None);
            return unchecked(seen, lanes, ledger, "there is not enough memory", "check the kernel on smaller buffers");
        }
        let Some(time) = self.clock.take_time() else {
            return unchecked(
                seen,
                lanes,
                ledger,
                "there are too many barriers and atomics",
                "check the kernel on a smaller range",
            );
        };
        let (shift, offsets, first) = (arena.shift, seen.offsets(), view.first());
        let unordered = self.clock.unordered(arena.is_local);
        let item_of = |lane: usize| if access.is_async { COPIER } else { first + lane };
        let suspects = &mut self.suspects;
        for part in 0..size >> shift {
            let cell_of = |lane: usize| ((start + offsets(lane) as usize) >> shift) + part;
            for plane in rivals(access.touch).iter().map(|&rival| &arena.planes[rival as usize]) {
                for run in lanes.runs().filter(|_| !plane.is_empty()) {
                    run.for_each(|lane| suspect(suspects, unordered, plane, (lane, cell_of(lane)), item_of(lane)));
                }
            }
            let plane = &mut arena.planes[access.touch as usize];
            for run in lanes.runs() {
                for lane in run {
                    let (cell, item) = (cell_of(lane), item_of(lane));
                    if access.touch == Touch::Write {
                        suspect(suspects, unordered, plane, (lane, cell), item);
                    }
                    let kept = &mut plane[cell];
                    kept[usize::from(unordered.holds(Stamp(kept[0]), item))] = Stamp::new(time, item, access.number).0;
                }
            }
        }
        for (lane, cell, earlier) in self.suspects.drain(..) {
            if !self.clock.is_ordered(seen.scene, earlier, item_of(lane)) {
                let bytes = ((cell << shift) - start) as u64..(((cell + 1) << shift) - start) as u64;
                Race { seen, clock: &self.clock, lanes, lane, bytes, earlier, time }.report(ledger);
            }
        }
    }
}

#[inline(always)]
fn suspect(
    suspects: &mut Vec<(usize, usize, Stamp)>,
    unordered: Unordered,
    plane: &[[u64; 2]],
    (lane, cell): (usize, usize),
    item: usize,
) {
    let [a, b] = plane[cell];
    if unordered.holds(Stamp(a), item) | unordered.holds(Stamp(b), item) {
        let stamps = [Stamp(a), Stamp(b)].into_iter().filter(|&stamp| unordered.holds(stamp, item));
        suspects.extend(stamps.map(|stamp| (lane, cell, stamp)));
    }
}

fn unchecked(seen: &Sighting, lanes: Lanes, ledger: &mut Ledger, reason: &str, help: &'static str) {
    seen.note(ledger, Class::Unchecked, lanes.iter().next().unwrap_or(0), || {
        let message = format!("{reason} to look for races in {}", seen.area().quoted());
        (message, "not checked from here on".into(), help)
    });
}

struct Race<'a> {
    seen: &'a Sighting<'a>,
    clock: &'a Clock,
    lanes: Lanes,
    lane: usize,
    /// The offsets in the region that both accesses touch.
    bytes: Range<u64>,
    earlier: Stamp,
    time: u64,
}

impl Race<'_> {
    /// Whether the lane writes what is there already, or what an earlier lane of this very store is about to write.
    fn writes_same_value(&self) -> bool {
        let Sighting { view, access, region, .. } = *self.seen;
        let (offsets, values) = (self.seen.offsets(), view.operand(2));
        let written = |lane: usize, offset: u64| {
            let within = offset.checked_sub(offsets(lane)).filter(|&within| within < access.size.into())?;
            Some((values.get(lane) >> (8 * within)) as u8)
        };
        let other = self.earlier.item().wrapping_sub(view.first());
        let is_beside = self.earlier == Stamp::new(self.time, self.earlier.item(), access.number)
            && other < self.lane
            && self.lanes.contains(other);
        self.bytes.clone().all(|offset| {
            let before = is_beside.then(|| written(other, offset)).flatten().or_else(|| view.read(region, 0, offset));
            before == written(self.lane, offset)
        })
    }

    fn report(&self, ledger: &mut Ledger) {
        let Sighting { scene, placed, access, region, view, .. } = *self.seen;
        let other_placed = &scene.probed.probes[scene.probed.accesses[self.earlier.number()]];
        let Probe::Memory(other) = other_placed.probe else { return };
        let class = if access.touch.is_atomic() || other.touch.is_atomic() {
            Class::AtomicRace
        } else if access.touch == other.touch && self.writes_same_value() {
            Class::SameValueRace
        } else {
            Class::DataRace
        };
        let item = view.first() + self.lane;
        let (area, group) = (self.seen.area(), self.clock.group_of(self.earlier));
        // A barrier would not cure a race that is between groups too.
        ledger.note_graded(
            scene,
            (class, [placed.place, other_placed.place], region),
            group != scene.group,
            item,
            || {
                let who = |is_async: bool, group: u64, item: usize| match is_async {
                    true => format!("the copy of group {}", triple(scene.grid.group_id(group))),
                    false => format!("work-item {}", triple(scene.grid.global_id(group, item))),
                };
                let this = format!("{} {}", who(access.is_async, scene.group, item), verb(access.touch));
                let that = format!("{} {}", who(other.is_async, group, self.earlier.item()), verb(other.touch));
                let what = match class {
                    Class::AtomicRace => "an atomic and a plain access race on",
                    Class::SameValueRace => "work-items race to write the same value to",
                    _ => "data race on",
                };
                let between = if group == scene.group { "" } else { ", between work-groups" };
                Words {
                    message: format!("{what} {} in {} memory{between}", area.quoted(), space_name(area.info.space)),
                    marks: vec![
                        (placed.place, format!("{this} {}", element_of(area, self.bytes.start))),
                        (other_placed.place, format!("{that} it, and nothing orders the two")),
                    ],
                    variable: area.info.name.known().map(String::from),
                    help: self.cure(class, access.is_async || other.is_async, access.touch == other.touch),
                    action: Some(Action::of(access.touch)),
                    is_copy: access.is_async,
                    other: Some(WorkItem {
                        action: Some(Action::of(other.touch)),
                        is_copy: other.is_async,
                        ..WorkItem::new(scene, group, if other.is_async { 0 } else { self.earlier.item() })
                    }),
                    memory: Some(Memory::new(
                        area,
                        self.bytes.start as i64,
                        (self.bytes.end - self.bytes.start) as u32,
                    )),
                }
            },
        );
    }

    fn cure(&self, class: Class, is_async: bool, both_write: bool) -> &'static str {
        let is_local = self.seen.area().info.space == Space::Local;
        if class == Class::SameValueRace {
            "let one work-item write it; this is harmless on most devices, and the class can be allowed"
        } else if self.clock.group_of(self.earlier) != self.seen.scene.group {
            "no barrier orders work-groups: write to another buffer, use atomic operations, or use two launches"
        } else if is_async {
            "put a barrier before the copy, and `wait_group_events` between the copy and any use of its memory"
        } else if self.clock.is_before_other_barrier(self.earlier) {
            match is_local {
                true => "the barrier between them does not order local memory: add `CLK_LOCAL_MEM_FENCE` to it",
                false => "the barrier between them does not order global memory: add `CLK_GLOBAL_MEM_FENCE` to it",
            }
        } else if class == Class::AtomicRace {
            "make both accesses atomic, or put a barrier between them"
        } else if both_write {
            "give each work-item an element of its own, use an atomic operation, or put a barrier between the writes"
        } else if is_local {
            "put `barrier(CLK_LOCAL_MEM_FENCE)` between the two accesses"
        } else {
            "write to another buffer, use an atomic operation, or put `barrier(CLK_GLOBAL_MEM_FENCE)` between the two"
        }
    }
}

fn verb(touch: Touch) -> &'static str {
    match touch {
        Touch::Read => "reads",
        Touch::Write => "writes",
        Touch::AtomicRead => "atomically reads",
        Touch::AtomicWrite => "atomically updates",
    }
}
