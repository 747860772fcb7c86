//! Finds data races, exactly to the byte.
//!
//! For each cell of memory and each way of touching it, two accesses are kept: the first that no barrier has ordered,
//! and the latest. Where barriers are all the order there is, if any earlier access races with a new one, one of the
//! two does. Fences, atomic operations and sub-group barriers can order both and not one that came between them. So a
//! kernel that has those also keeps such accesses, up to [`MAX_DISPLACED`], until the cell's next plain write.
//!
//! Cells start at eight bytes and are split when a finer access comes. Memory that the kernel cannot write has no cells.

use alloc::collections::BTreeMap;
use alloc::{format, vec, vec::Vec};
use core::ops::Range;

use compiler::probes::{Piece, Probe, Reliance, Touch};
use engine::exec::Lanes;
use engine::interface::Space;

use super::access::Sighting;
use super::advice::Race;
use super::clock::{COPIER, Clock, Stamp, Unordered};
use super::ledger::Ledger;
use crate::finding::Class;
use crate::scene::Scene;

/// How many accesses a launch may keep beyond the two of each cell. It bounds the time and memory that they take.
const MAX_DISPLACED: usize = 1 << 16;

/// Memory that one or more regions lie in.
struct Arena {
    len: usize,
    is_local: bool,
    /// A cell has `1 << shift` bytes.
    shift: u32,
    /// By [`Touch`]. Each is empty until it is needed.
    planes: [Vec<[u64; 2]>; 4],
    /// For each plane, the first and the last time that is in it. They mostly show that there is no need to look.
    times: [Option<[u64; 2]>; 4],
    /// By cell, the reads and atomic operations that later ones have pushed out of the planes.
    displaced: BTreeMap<usize, Vec<Stamp>>,
}

impl Arena {
    fn new(len: usize, is_local: bool) -> Self {
        Self { len, is_local, shift: 3, planes: Default::default(), times: [None; 4], displaced: BTreeMap::new() }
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
        if finer > 0 {
            let parts = |(cell, stamps): (usize, Vec<Stamp>)| (cell << finer..).zip(vec![stamps; 1 << finer]);
            self.displaced = core::mem::take(&mut self.displaced).into_iter().flat_map(parts).collect();
        }
        if self.planes[touch as usize].is_empty() {
            self.planes[touch as usize] = allocate()?;
        }
        Some(())
    }
}

/// The ways of touching memory that may race with one way. Atomic operations race only for want of scope.
fn rivals(touch: Touch, minds_scopes: bool) -> &'static [Touch] {
    match touch {
        Touch::Read => &[Touch::Write, Touch::AtomicWrite],
        Touch::Write => &[Touch::Read, Touch::AtomicRead, Touch::AtomicWrite],
        Touch::AtomicRead if minds_scopes => &[Touch::Write, Touch::AtomicWrite],
        Touch::AtomicRead => &[Touch::Write],
        Touch::AtomicWrite if minds_scopes => &[Touch::Read, Touch::Write, Touch::AtomicRead, Touch::AtomicWrite],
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
    /// Whether work-group barriers are all that orders the kernel's accesses, and it has no asynchronous copies.
    is_simple: bool,
    /// Whether it has atomic operations with the scope of a work-group.
    has_narrow_atomics: bool,
    /// How many more displaced accesses may be kept.
    room: usize,
}

impl Races {
    pub fn new(scene: &Scene) -> Self {
        let mut races = Self { clock: Clock::new(scene), places: vec![None; scene.areas.len()], ..Self::default() };
        let (mut has_copies, mut has_finer_order) = (false, false);
        for placed in &scene.probed.probes {
            match placed.probe {
                Probe::Memory(Piece { is_async, order, reliance, .. }) => {
                    has_copies |= is_async;
                    has_finer_order |= order.releases;
                    races.clock.heeds_atomics |= reliance != Reliance::None;
                    races.has_narrow_atomics |= order.is_narrow;
                }
                Probe::Fence(_) | Probe::SubGroupBarrier(_) => has_finer_order = true,
                _ => {}
            }
        }
        races.is_simple = !has_copies && !has_finer_order;
        races.room = if has_finer_order { MAX_DISPLACED } else { 0 };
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
        let &Sighting { access, region, .. } = seen;
        let Some((index, start)) = self.places[region] else { return };
        let (arena, size) = (&mut self.arenas[index], usize::from(access.size));
        if arena.prepare(access.touch, (offset_bits | (start | size) as u64).trailing_zeros()).is_none() {
            arena.planes = Default::default();
            self.places.iter_mut().filter(|place| place.is_some_and(|it| it.0 == index)).for_each(|it| *it = None);
            return unchecked(seen, lanes, ledger, "there is not enough memory", "check the kernel on smaller buffers");
        }
        let Some(time) = self.clock.take_time(arena.is_local, access.is_async) else {
            return unchecked(
                seen,
                lanes,
                ledger,
                "there are too many barriers and atomics",
                "check the kernel on a smaller range",
            );
        };
        let (shift, is_local) = (arena.shift, arena.is_local);
        match self.is_simple {
            true => self.record::<false>(seen, lanes, (index, start), time),
            false => self.record::<true>(seen, lanes, (index, start), time),
        }
        let (reads, unordered) = (&self.arenas[index].planes[Touch::Read as usize], self.clock.unordered(is_local));
        for (lane, cell, earlier) in self.suspects.drain(..) {
            let bytes = ((cell << shift) - start) as u64..(((cell + 1) << shift) - start) as u64;
            if !self.clock.is_ordered(earlier, seen, lane, bytes.start, is_local) {
                let was_read =
                    reads.get(cell).is_some_and(|kept| kept.iter().any(|&it| unordered.is_recent(Stamp(it))));
                Race { seen, clock: &self.clock, lanes, lane, bytes, earlier, time, was_read }.report(ledger);
            }
        }
    }

    /// Stamps the cells of an access that starts at some place in an arena, and finds its suspects. Only a kernel
    /// that is not simple needs the `GENERAL` form.
    fn record<const GENERAL: bool>(
        &mut self,
        seen: &Sighting,
        lanes: Lanes,
        (arena, start): (usize, usize),
        time: u64,
    ) {
        let (access, offsets, first, arena) = (seen.access, seen.offsets(), seen.view.first(), &mut self.arenas[arena]);
        let (shift, unordered, suspects) = (arena.shift, self.clock.unordered(arena.is_local), &mut self.suspects);
        let item_of = |lane: usize| if GENERAL && access.is_async { COPIER } else { first + lane };
        let own = &mut arena.times[access.touch as usize];
        *own = Some(own.map_or([time; 2], |[first, last]| [first.min(time), last.max(time)]));
        for part in 0..usize::from(access.size) >> shift {
            let cell_of = |lane: usize| ((start + offsets(lane) as usize) >> shift) + part;
            for &rival in rivals(access.touch, self.has_narrow_atomics && !arena.is_local) {
                if arena.times[rival as usize].is_some_and(|times| unordered.may_hold(times)) {
                    let plane = &arena.planes[rival as usize][..];
                    for run in lanes.runs() {
                        run.for_each(|lane| {
                            suspect::<GENERAL>(suspects, unordered, plane, (lane, cell_of(lane)), item_of(lane))
                        });
                    }
                }
            }
            let plane = &mut arena.planes[access.touch as usize][..];
            for run in lanes.runs() {
                for lane in run {
                    let (cell, item) = (cell_of(lane), item_of(lane));
                    if access.touch == Touch::Write {
                        suspect::<GENERAL>(suspects, unordered, plane, (lane, cell), item);
                        if GENERAL && let Some(stamps) = arena.displaced.remove(&cell) {
                            let stamps = stamps.into_iter().filter(|&stamp| unordered.holds::<true>(stamp, item));
                            suspects.extend(stamps.map(|stamp| (lane, cell, stamp)));
                        }
                    }
                    // Both are stored, since a store whose address waits for a load holds up the lanes after it.
                    let ([first, second], new) = (plane[cell], Stamp::new(time, item, access.number).0);
                    let is_first_needed = unordered.holds::<GENERAL>(Stamp(first), item);
                    let may_keep = GENERAL && self.room > 0 && access.touch != Touch::Write;
                    if may_keep && is_first_needed && unordered.holds::<true>(Stamp(second), item) {
                        arena.displaced.entry(cell).or_default().push(Stamp(second));
                        self.room -= 1;
                    }
                    plane[cell] = if is_first_needed { [first, new] } else { [new, second] };
                }
            }
        }
    }
}

#[inline(always)]
fn suspect<const HAS_COPIES: bool>(
    suspects: &mut Vec<(usize, usize, Stamp)>,
    unordered: Unordered,
    plane: &[[u64; 2]],
    (lane, cell): (usize, usize),
    item: usize,
) {
    let ([a, b], holds) = (plane[cell].map(Stamp), |stamp| unordered.holds::<HAS_COPIES>(stamp, item));
    if holds(a) | holds(b) {
        suspects.extend([a, b].into_iter().filter(|&stamp| holds(stamp)).map(|stamp| (lane, cell, stamp)));
    }
}

fn unchecked(seen: &Sighting, lanes: Lanes, ledger: &mut Ledger, reason: &str, help: &str) {
    let lane = lanes.iter().next().unwrap_or(0);
    seen.note(ledger, Class::Unchecked, lane, || {
        let message = format!("{reason} to look for races in {}", seen.area().quoted());
        seen.words(lane, message, "not checked from here on".into(), help)
    });
}
