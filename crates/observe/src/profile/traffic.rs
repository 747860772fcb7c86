//! Follows the accesses of a kernel: their bytes, their costs, and how the addresses of neighbours are related.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use compiler::probes::symbols::Place;
use compiler::probes::{Placed, Probe, Touch};
use engine::exec::{Lanes, View};
use engine::interface::Space;

use super::counts::Counts;
use super::data::{Access, Direction, Pattern, Sample};
use super::model::{self, BLOCK_BYTES, Span, WARP};
use super::numbers::share;
use crate::scene::Scene;

const VOTED: [Pattern; 4] = [Pattern::Scattered, Pattern::Strided, Pattern::Broadcast, Pattern::Contiguous];

/// The place of an access, what it does, and its region.
type Key = (Place, Direction, usize);

#[derive(Default)]
pub struct Traffic {
    tallies: BTreeMap<Key, Tally>,
    /// By the first item of the chunk that is in the middle of each.
    unfinished: BTreeMap<(usize, Key), Pieces>,
}

/// Part of an access. Only the first has the size of the whole, and the others have 0.
#[derive(Clone, Copy)]
struct Piece {
    touch: Touch,
    size: u32,
    whole: u32,
}

/// One access of a chunk, which the engine makes a scalar at a time.
struct Pieces {
    bytes: u32,
    missing: u32,
    /// For each stretch of neighbouring bytes, a span for each work-item.
    stretches: Vec<Vec<Span>>,
}

struct Tally {
    access: Access,
    /// For each pattern, the pairs of neighbours that had it.
    votes: [u64; 4],
    distance: Option<i64>,
}

impl Traffic {
    /// Does its part at any probe.
    pub fn add(&mut self, scene: &Scene, placed: &Placed, view: &View) {
        let piece = match placed.probe {
            Probe::Memory(piece) => Piece { touch: piece.touch, size: piece.size.into(), whole: piece.whole },
            Probe::Bulk(touch, size) => Piece { touch, size, whole: size },
            _ => return,
        };
        let direction = match piece.touch {
            Touch::Read => Direction::Read,
            Touch::Write => Direction::Write,
            Touch::AtomicRead | Touch::AtomicWrite => Direction::Atomic,
        };
        scene.each_region(view, |region, lanes| {
            let key = (placed.place, direction, region);
            let is_shared = scene.areas[region].info.space != Space::Private;
            if piece.whole > 0 {
                let tally = self.tallies.entry(key).or_insert_with(|| Tally::new(scene, key, piece.whole));
                tally.count(lanes.count() as u64, piece.whole);
            }
            if is_shared && let Some(pieces) = self.gather(key, piece, view, lanes) {
                self.tallies.entry(key).and_modify(|tally| tally.cost(scene, &pieces));
            }
        });
    }

    /// Gives the access once this is its last piece.
    fn gather(&mut self, key: Key, piece: Piece, view: &View, lanes: Lanes) -> Option<Pieces> {
        let mut pieces = match piece.whole {
            0 => self.unfinished.remove(&(view.first(), key))?,
            bytes => Pieces { bytes, missing: bytes, stretches: Vec::new() },
        };
        let (offsets, size) = (view.operand(1), u64::from(piece.size));
        let spans = lanes.iter().map(|lane| Span { item: view.first() + lane, offset: offsets.get(lane), size });
        let spans: Vec<Span> = spans.collect();
        let follows = |(before, next): (&Span, &Span)| before.offset.wrapping_add(before.size) == next.offset;
        match pieces.stretches.last_mut().filter(|last| last.iter().zip(&spans).all(follows)) {
            Some(last) => last.iter_mut().for_each(|span| span.size += size),
            None => pieces.stretches.push(spans),
        }
        pieces.missing = pieces.missing.saturating_sub(piece.size);
        if pieces.missing == 0 {
            return Some(pieces);
        }
        self.unfinished.insert((view.first(), key), pieces);
        None
    }

    /// By their places, those of private memory too.
    pub fn accesses(&self) -> impl Iterator<Item = Access> {
        self.tallies.values().map(Tally::access)
    }
}

impl Tally {
    fn new(scene: &Scene, (place, direction, region): Key, size: u32) -> Self {
        let area = &scene.areas[region];
        let access = Access {
            place,
            variable: area.name(),
            space: area.info.space,
            element_size: area.info.element,
            direction,
            size,
            pattern: Pattern::Single,
            is_mixed: false,
            strides: None,
            warps: 0,
            counts: Counts::default(),
            sample: Sample::default(),
        };
        Self { access, votes: [0; 4], distance: None }
    }

    fn count(&mut self, items: u64, size: u32) {
        let transfers = self.access.counts.transfers_mut(self.access.space);
        transfers.bytes += items * u64::from(size);
        match self.access.direction {
            Direction::Read => transfers.reads += items,
            Direction::Write => transfers.writes += items,
            Direction::Atomic => transfers.atomics += items,
        }
    }

    /// Adds what the access takes in each warp.
    fn cost(&mut self, scene: &Scene, Pieces { bytes, stretches, .. }: &Pieces) {
        let row = Some(scene.grid.extent(scene.group)[0]).filter(|&width| width > 1).unwrap_or(usize::MAX);
        let (mut start, mut words, mut sorted) = (0, Vec::new(), Vec::new());
        for warp in stretches[0].chunk_by(|one, next| one.item / WARP == next.item / WARP) {
            for pair in warp.windows(2).filter(|pair| pair[0].item / row == pair[1].item / row) {
                self.vote(pair[1].offset.wrapping_sub(pair[0].offset) as i64, *bytes);
            }
            let own = start..start + warp.len();
            let stretches = stretches.iter().filter_map(|spans| spans.get(own.clone()));
            let Access { space, warps, counts, sample, .. } = &mut self.access;
            let mut bank_conflicts = 0;
            if *space == Space::Local {
                bank_conflicts = stretches.map(|spans| model::bank_conflicts(spans, &mut words)).sum();
            } else {
                sorted.clear();
                sorted.extend(stretches.flatten());
                sorted.sort_unstable_by_key(|span: &Span| span.offset);
                counts.bytes_used += model::units_touched(&sorted, 1);
                counts.bytes_fetched += model::units_touched(&sorted, BLOCK_BYTES) * BLOCK_BYTES;
            }
            counts.bank_conflicts += bank_conflicts;
            if (bank_conflicts, warp.len()) > (sample.bank_conflicts, sample.offsets.len()) {
                let offsets = warp.iter().map(|span| (span.item, span.offset)).collect();
                *sample = Sample { group: scene.grid.group_id(scene.group), offsets, bank_conflicts };
            }
            (*warps, start) = (*warps + 1, own.end);
        }
    }

    fn vote(&mut self, distance: i64, size: u32) {
        let pattern = match distance.unsigned_abs() {
            0 => Pattern::Broadcast,
            bytes if bytes == u64::from(size) => Pattern::Contiguous,
            bytes if self.distance.replace(distance).is_none_or(|before| before == distance) => {
                let [least, most] = self.access.strides.unwrap_or([bytes; 2]);
                self.access.strides = Some([least.min(bytes), most.max(bytes)]);
                Pattern::Strided
            }
            _ => Pattern::Scattered,
        };
        self.votes[pattern as usize] += 1;
    }

    fn access(&self) -> Access {
        let votes = |pattern: &Pattern| self.votes[*pattern as usize];
        let winner = VOTED.into_iter().filter(|pattern| votes(pattern) > 0).max_by_key(votes);
        Access {
            pattern: winner.unwrap_or(Pattern::Single),
            is_mixed: winner.is_some_and(|winner| share(votes(&winner), self.votes.iter().sum()) < 0.9),
            strides: self.access.strides.filter(|_| winner == Some(Pattern::Strided)),
            ..self.access.clone()
        }
    }
}
