//! A launch as observers see it. A work-item of the current group is known by its linear local id, its *item*.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::{format, vec::Vec};
use core::cell::OnceCell;

use compiler::probes::Probed;
use engine::exec::{Lanes, View};
use engine::interface::{KernelInfo, Origin, RegionInfo, Space};

use super::source::{self, File, Sources};
use super::unwritten::Tracked;

/// A buffer or variable, as this launch has it.
pub struct Area<'a> {
    pub info: &'a RegionInfo,
    pub len: usize,
    /// The flat address, which is 0 for null.
    pub address: u64,
    /// Where it is in the host's memory, if it outlives the launch. Such areas may overlap.
    pub host: Option<usize>,
    pub is_readable: bool,
    pub is_writable: bool,
    /// Whether it is a pointer into shared memory, from which a kernel may reach back to the start of the allocation.
    pub reaches_back: bool,
    /// Which of its bytes nobody has written, if it is a buffer that keeps count.
    pub unwritten: Option<Tracked<'a>>,
}

impl Area<'_> {
    /// Its name in the source, or else a description.
    pub fn name(&self) -> String {
        match (self.info.name.known(), self.info.origin) {
            (Some(name), _) => name.into(),
            (None, Origin::Argument(index)) => format!("argument {index}"),
            (None, _) => format!("a {} variable", space_name(self.info.space)),
        }
    }

    /// The same, for use within a sentence.
    pub fn quoted(&self) -> String {
        if self.info.name.is_empty() { self.name() } else { format!("`{}`", self.info.name) }
    }

    pub fn has_unwritten(&self) -> bool {
        self.unwritten.is_some_and(|tracked| tracked.record.count() > 0)
    }

    /// Whether `size` bytes from `offset` are within it.
    pub fn holds(&self, offset: u64, size: u8) -> bool {
        offset.checked_add(size.into()).is_some_and(|end| end <= self.len as u64)
    }
}

pub fn space_name(space: Space) -> &'static str {
    match space {
        Space::Global => "global",
        Space::Constant => "constant",
        Space::Local => "local",
        Space::Private => "private",
    }
}

/// The index space of a launch.
#[derive(Clone, Copy, Default)]
pub struct Grid {
    pub global: [usize; 3],
    pub offset: [usize; 3],
    pub local: [usize; 3],
}

/// The position with this linear index in a box.
fn unravel(mut index: u64, extent: [usize; 3]) -> [u64; 3] {
    extent.map(|size| {
        let size = size.max(1) as u64;
        let rest = index / size;
        core::mem::replace(&mut index, rest) % size
    })
}

fn ravel(position: [u64; 3], extent: [usize; 3]) -> u64 {
    (0..3).rev().fold(0, |index, d| index * extent[d] as u64 + position[d])
}

impl Grid {
    pub fn counts(&self) -> [usize; 3] {
        [0, 1, 2].map(|d| self.global[d].div_ceil(self.local[d]))
    }

    pub fn groups(&self) -> u64 {
        self.counts().iter().map(|&count| count as u64).product()
    }

    pub fn group_id(&self, group: u64) -> [u64; 3] {
        unravel(group, self.counts())
    }

    /// The size of a group, which is smaller at the edge of a non-uniform range.
    pub fn extent(&self, group: u64) -> [usize; 3] {
        let id = self.group_id(group);
        [0, 1, 2].map(|d| self.local[d].min(self.global[d] - id[d] as usize * self.local[d]))
    }

    pub fn local_id(&self, group: u64, item: usize) -> [u64; 3] {
        unravel(item as u64, self.extent(group))
    }

    pub fn global_id(&self, group: u64, item: usize) -> [u64; 3] {
        let (id, local) = (self.group_id(group), self.local_id(group, item));
        [0, 1, 2].map(|d| (self.offset[d] + id[d] as usize * self.local[d]) as u64 + local[d])
    }

    /// The group and item that have a global id.
    pub fn find(&self, id: [u64; 3]) -> Option<(u64, usize)> {
        let position = [0, 1, 2].map(|d| id[d].wrapping_sub(self.offset[d] as u64));
        (0..3).all(|d| position[d] < self.global[d] as u64).then(|| {
            let group = ravel([0, 1, 2].map(|d| position[d] / self.local[d] as u64), self.counts());
            (group, ravel([0, 1, 2].map(|d| position[d] % self.local[d] as u64), self.extent(group)) as usize)
        })
    }
}

/// An id as messages give it.
pub fn triple([x, y, z]: [u64; 3]) -> String {
    format!("({x}, {y}, {z})")
}

pub struct Scene<'a> {
    pub kernel: &'a KernelInfo,
    pub probed: &'a Arc<Probed>,
    /// By region number. The first is null.
    pub areas: Vec<Area<'a>>,
    pub grid: Grid,
    /// How many launches come before it, if its caller can start those again.
    pub place_in_series: Option<usize>,
    /// The linear id of the group that is running, and its number of work-items.
    pub group: u64,
    pub items: usize,
    pub sources: Sources<'a>,
    pub files: OnceCell<Vec<File>>,
}

impl Scene<'_> {
    /// The source files, which are read when they are first wanted.
    pub fn files(&self) -> &[File] {
        self.files.get_or_init(|| source::load(&self.probed.symbols, self.sources))
    }

    /// The global id of an item of the current group, as messages give it.
    pub fn name_of(&self, item: usize) -> String {
        triple(self.grid.global_id(self.group, item))
    }

    /// The region of the allocation that a region may reach back into, and where that one starts in it.
    pub fn allocation_of(&self, region: usize) -> Option<(usize, u64)> {
        let rest = self.areas.get(region).filter(|area| area.reaches_back)?;
        let end = |area: &Area| area.address + area.len as u64;
        let wholes =
            self.areas.iter().enumerate().filter(|(_, whole)| whole.address < rest.address && end(whole) == end(rest));
        wholes.map(|(region, whole)| (region, rest.address - whole.address)).max_by_key(|&(_, start)| start)
    }

    /// Splits the lanes at a probe by the region that its first operand names.
    pub fn each_region(&self, view: &View, mut f: impl FnMut(usize, Lanes)) {
        let known = |number: u64| if number < self.areas.len() as u64 { number as usize } else { 0 };
        let (regions, mut rest) = (view.operand(0), view.lanes());
        if let Some(number) = regions.uniform() {
            return f(known(number), rest);
        }
        while let Some(number) = rest.iter().next().map(|lane| regions.get(lane)) {
            let [same, others] = rest.partition(|lane| regions.get(lane) == number);
            f(known(number), same);
            rest = others;
        }
    }
}
