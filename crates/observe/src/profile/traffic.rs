//! What one access does to one region: its bytes, and how the addresses of neighbouring work-items are related.

use alloc::string::String;
use alloc::{format, vec::Vec};

use compiler::probes::{Piece, Touch};
use engine::exec::{Lanes, View};
use engine::interface::Space;

use super::{WARP, share};
use crate::scene::{Area, Scene};

/// The bytes that a GPU fetches from global memory at once.
pub const BLOCK_BYTES: u64 = 128;

/// How far a work-item's address is from that of the one before it in its row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Contiguous,
    Broadcast,
    /// As far as for the pair before.
    Strided,
    Scattered,
    /// No warp had two active work-items in a row.
    Single,
}

const VOTED: [Pattern; 4] = [Pattern::Scattered, Pattern::Strided, Pattern::Broadcast, Pattern::Contiguous];

impl Pattern {
    pub fn name(self) -> &'static str {
        match self {
            Self::Contiguous => "contiguous",
            Self::Broadcast => "broadcast",
            Self::Strided => "strided",
            Self::Scattered => "scattered",
            Self::Single => "single",
        }
    }
}

pub struct Traffic {
    pub name: String,
    pub space: Space,
    pub touch: Touch,
    pub element: u32,
    pub size: u32,
    pub bytes: u64,
    /// For each pattern, the pairs of neighbours that had it.
    votes: [u64; 4],
    distance: Option<i64>,
    /// The least and the greatest stride, in bytes.
    strides: Option<[u64; 2]>,
    /// How often a warp made the access, and the blocks that it touched.
    warps: u64,
    blocks: u64,
    /// The items and offsets of the first warp that had the most work-items, and its group.
    pub sample: Vec<(usize, u64)>,
    pub group: [u64; 3],
}

impl Traffic {
    pub fn new(area: &Area, access: Piece) -> Self {
        Self {
            name: area.name(),
            space: area.info.space,
            touch: access.touch,
            element: area.info.element,
            size: access.whole,
            bytes: 0,
            votes: [0; 4],
            distance: None,
            strides: None,
            warps: 0,
            blocks: 0,
            sample: Vec::new(),
            group: [0; 3],
        }
    }

    pub fn add(&mut self, scene: &Scene, view: &View, lanes: Lanes, size: u32) {
        self.bytes += lanes.count() as u64 * u64::from(size);
        if self.space == Space::Private {
            return;
        }
        let row = Some(scene.grid.extent(scene.group)[0]).filter(|&width| width > 1).unwrap_or(usize::MAX);
        let (mut warp, mut blocks) = (Vec::with_capacity(WARP), Vec::with_capacity(2 * WARP));
        for (start, bits) in lanes.by_32() {
            let lanes = (start..start + WARP).filter(|lane| bits >> (lane - start) & 1 != 0);
            warp.clear();
            warp.extend(lanes.map(|lane| (view.first() + lane, view.operand(1).get(lane))));
            for pair in warp.windows(2).filter(|pair| pair[0].0 / row == pair[1].0 / row) {
                self.vote(pair[1].1.wrapping_sub(pair[0].1) as i64, size);
            }
            blocks.clear();
            blocks.extend(warp.iter().flat_map(|&(_, offset)| blocks_of(offset, size)));
            blocks.sort_unstable();
            blocks.dedup();
            (self.warps, self.blocks) = (self.warps + 1, self.blocks + blocks.len() as u64);
            if warp.len() > self.sample.len() {
                (self.sample, self.group) = (warp.clone(), scene.grid.group_id(scene.group));
            }
        }
    }

    fn vote(&mut self, distance: i64, size: u32) {
        let pattern = match distance.unsigned_abs() {
            0 => Pattern::Broadcast,
            bytes if bytes == u64::from(size) => Pattern::Contiguous,
            bytes if self.distance.replace(distance).is_none_or(|before| before == distance) => {
                let [least, most] = self.strides.unwrap_or([bytes; 2]);
                self.strides = Some([least.min(bytes), most.max(bytes)]);
                Pattern::Strided
            }
            _ => Pattern::Scattered,
        };
        self.votes[pattern as usize] += 1;
    }

    pub fn pattern(&self) -> Pattern {
        let votes = |pattern: &Pattern| self.votes[*pattern as usize];
        VOTED.into_iter().filter(|pattern| votes(pattern) > 0).max_by_key(votes).unwrap_or(Pattern::Single)
    }

    /// `mostly contiguous`, or `strided by 256 bytes`.
    pub fn description(&self) -> String {
        let pattern = self.pattern();
        let is_mixed =
            self.votes.get(pattern as usize).is_some_and(|&votes| share(votes, self.votes.iter().sum()) < 0.9);
        let stride = match self.strides.filter(|_| pattern == Pattern::Strided) {
            Some([least, most]) if least == most => format!(" by {least} bytes"),
            Some([least, most]) => format!(" by {least} to {most} bytes"),
            None => String::new(),
        };
        format!("{}{}{stride}", if is_mixed { "mostly " } else { "" }, pattern.name())
    }

    /// Local memory is on the chip, and is not fetched in blocks.
    pub fn blocks_per_warp(&self) -> Option<f64> {
        (self.space != Space::Local).then(|| share(self.blocks, self.warps))
    }
}

/// The blocks that an access touches.
pub fn blocks_of(offset: u64, size: u32) -> core::ops::RangeInclusive<u64> {
    offset / BLOCK_BYTES..=offset.saturating_add(u64::from(size) - 1) / BLOCK_BYTES
}
