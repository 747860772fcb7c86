//! A profile as plain data. The text, the page and the JSON are made from this alone.

use alloc::string::String;
use alloc::{format, vec::Vec};
use core::ops::Range;

use compiler::probes::symbols::Place;
use engine::interface::Space;

use super::counts::Counts;
use super::model::BLOCK_BYTES;
use super::numbers::{grouped, share};
use crate::source::File;

/// All the launches of one kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// The kernel's name.
    pub name: String,
    /// How often it was launched.
    pub launches: u64,
    /// The work-items of the groups that began.
    pub work_items: u64,
    /// The size of a work-group in the first launch.
    pub group_size: [usize; 3],
    /// The files that lines and places count. With no line information, the one file is the SPIR-V listing.
    pub files: Vec<File>,
    /// The counts of the whole kernel.
    pub totals: Counts,
    /// The lines that ran, by file and line.
    pub lines: Vec<Line>,
    /// The accesses to memory that work-items share, by their places.
    pub accesses: Vec<Access>,
    /// The work-group whose lanes part most often.
    pub timeline: Timeline,
}

/// A line of the source that ran.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// An index into [`Profile::files`].
    pub file: u32,
    /// From 1.
    pub line: u32,
    /// What it did.
    pub counts: Counts,
}

/// What one place in the source does to one buffer or variable, in one direction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Access {
    /// Where it is.
    pub place: Place,
    /// The name of the buffer or variable.
    pub variable: String,
    /// The address space of that.
    pub space: Space,
    /// The bytes of one of its elements, or 0 if they are not known.
    pub element_size: u32,
    /// What it does there.
    pub direction: Direction,
    /// The bytes that a work-item moves at once.
    pub size: u32,
    /// What most pairs of neighbours do.
    pub pattern: Pattern,
    /// Whether fewer than 90% of them do that.
    pub is_mixed: bool,
    /// If it is strided, the least and the greatest stride in bytes.
    pub strides: Option<[u64; 2]>,
    /// How often a warp made it.
    pub warps: u64,
    /// Its transfers, and their bank conflicts or their bytes used and fetched.
    pub counts: Counts,
    /// The first warp with the most bank conflicts, and among those with the most work-items.
    pub sample: Sample,
}

/// What an access does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// A load.
    Read,
    /// A store.
    Write,
    /// An atomic operation.
    Atomic,
}

/// How far a work-item's address is from that of the one before it in its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pattern {
    /// As far as the access is wide.
    Contiguous,
    /// It is the same.
    Broadcast,
    /// As far as for the pair before.
    Strided,
    /// Anything else.
    Scattered,
    /// No warp had two active work-items in a row.
    Single,
}

/// One access of one warp.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sample {
    /// The id of its work-group.
    pub group: [u64; 3],
    /// The linear local id of each active work-item, with its offset in bytes.
    pub offsets: Vec<(usize, u64)>,
    /// Its bank conflicts.
    pub bank_conflicts: u64,
}

/// The start of one work-group's life.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Timeline {
    /// The group's id.
    pub group: [u64; 3],
    /// How many work-items it has.
    pub work_items: usize,
    /// In order of time.
    pub moments: Vec<Moment>,
    /// Whether the group goes on after them.
    pub is_cut_short: bool,
}

/// Some work-items of a group run a line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moment {
    /// An index into [`Profile::files`].
    pub file: u32,
    /// From 1.
    pub line: u32,
    /// Their linear local ids, as runs with gaps between them.
    pub active: Vec<Range<usize>>,
    /// Whether it ends at a barrier.
    pub is_barrier: bool,
}

impl Profile {
    /// The text of a line, or nothing if its file was not found.
    pub fn source(&self, file: u32, line: u32) -> &str {
        self.files.get(file as usize).and_then(|file| file.line(line)).unwrap_or("")
    }

    pub(super) fn file_name(&self, file: u32) -> &str {
        self.files.get(file as usize).map_or("", |file| &file.name)
    }

    /// The address spaces that it uses.
    pub(super) fn spaces(&self) -> impl Iterator<Item = Space> + Clone {
        let all = [Space::Global, Space::Constant, Space::Local, Space::Private];
        all.into_iter().filter(|&space| self.totals.transfers(space).bytes > 0)
    }

    /// `2 launches, 4,096 work-items in groups of 16 x 16`
    pub fn summary(&self) -> String {
        let dimensions = self.group_size.iter().rposition(|&size| size > 1).unwrap_or(0) + 1;
        let sizes: Vec<String> = self.group_size[..dimensions].iter().map(|size| format!("{size}")).collect();
        let launches =
            if self.launches == 1 { String::new() } else { format!("{} launches, ", grouped(self.launches)) };
        format!("{launches}{} work-items in groups of {}", grouped(self.work_items), sizes.join(" x "))
    }
}

impl Access {
    /// The bytes that it moved in all.
    pub fn bytes(&self) -> u64 {
        self.counts.transfers(self.space).bytes
    }

    /// `mostly contiguous`, or `strided by 256 bytes`.
    pub fn description(&self) -> String {
        let stride = match self.strides {
            Some([least, most]) if least == most => format!(" by {least} bytes"),
            Some([least, most]) => format!(" by {least} to {most} bytes"),
            None => String::new(),
        };
        format!("{}{}{stride}", if self.is_mixed { "mostly " } else { "" }, self.pattern.name())
    }

    /// On average. Local memory is on the chip, and is not fetched in blocks.
    pub fn blocks_per_warp(&self) -> Option<f64> {
        (self.space != Space::Local).then(|| share(self.counts.bytes_fetched / BLOCK_BYTES, self.warps))
    }
}

impl Direction {
    /// `read`, `write` or `atomic`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Atomic => "atomic",
        }
    }
}

impl Pattern {
    /// Its name in lower case.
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
