//! Everything that is decided before a launch runs: the shape of its chunks, its code, and where its regions are.

use core::ops::Range;

use engine::SMALL;
use engine::bytecode::{Extent, Layout};
use engine::exec::{BLOCK, Code, Geometry, Job, MAX_WIDTH, Placement, Region, Stopped, Workspace};
use engine::interface::{Fault, MemoryAccess, Origin, RegionInfo, Space, address_gap, first_buffer_address};
use engine::storage::Text;

use super::address::Packed;
use super::argument::Memory;
use super::call::{Bound, Call};
use super::{Context, NdRange};
use crate::error::{Error, RangeError};

pub(super) const WORKING_MEMORY: &str = "the launch's working memory";
pub(super) const ADDRESS_SPACE: &str = "the module's address space";

/// The bytes of varying registers that stay in a typical first-level cache.
const CACHE_BYTES: usize = 32 << 10;
/// Below this width, dispatch costs more than the cache misses that it avoids.
const MIN_WIDTH: usize = 128;
/// The most work-items that are run one at a time although they could share a chunk.
const MOST_SCALAR: u64 = 64;
/// The private memory of one chunk is kept within this, down to one block of lanes, which any chunk takes.
const MAX_PRIVATE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub kernel: &'a Call<'a>,
    pub job: Job<'a>,
}

impl<'a> Plan<'a> {
    pub fn new(context: &Context, kernel: &'a Call<'a>, range: &NdRange) -> Result<Self, Error> {
        let (info, program) = (kernel.info(), &*kernel.program);
        kernel.check_all_set()?;
        let geometry = range.resolve(context.device(), info, program.address_mask).map_err(Error::InvalidRange)?;
        let totals = kernel.place_regions(&mut |_, _| {});
        let local = totals.local - totals.local_padding;
        Error::check_memory("local memory for each work-group", local, context.device().local_memory_size())?;
        let mask = program.address_mask;
        let room = if info.uses_addresses { first_buffer_address(mask) - address_gap(mask) } else { mask };
        Error::check_memory(ADDRESS_SPACE, totals.address, room)?;
        if !kernel.reachable().is_empty() {
            kernel.check_clear_of_allocations()?;
        }

        let (local, private) = (totals.local as usize, totals.private as usize);
        let mut width = preferred_width(context, &kernel.compiled().code, &geometry, private);
        if info.prints && !cfg!(feature = "std") {
            // Nothing can hold text back to put it in order.
            width = 1;
        }
        let (mut least, mut fixed_constants) = (usize::MAX, !SMALL && kernel.has_fixed_constants());
        // On a microcontroller, compiling for another layout would cost more memory than it saves time.
        let mut any_layout = !SMALL;
        while width > 0 {
            let (geometry, code) = kernel
                .shape(&geometry, width, any_layout, fixed_constants)
                .ok_or(Error::InvalidRange(RangeError::Overflow { bits: 31 }))?;
            let chunks = [geometry.width(), geometry.groups_per_chunk(), geometry.frames()];
            let workspace = Workspace::new(code, kernel.region_count(), chunks, local, private);
            if workspace.size() <= context.working_limit() {
                let (arguments, address_mask) = (kernel.bytes.as_slice(), program.address_mask);
                return Ok(Self {
                    kernel,
                    job: Job {
                        code,
                        geometry,
                        workspace,
                        arguments,
                        address_mask,
                        out_of_bounds: context.out_of_bounds,
                        #[cfg(feature = "printf")]
                        printer: &|_, _| true,
                    },
                });
            }
            if core::mem::take(&mut fixed_constants) {
                // Working memory is promised for the general code, which may have fewer registers.
                continue;
            }
            least = least.min(workspace.size());
            if !SMALL && code.extent().scalar_lanes > 1 && core::mem::take(&mut any_layout) {
                continue;
            }
            width = (geometry.width().min(width) - 1) / BLOCK * BLOCK;
        }
        Err(Error::OutOfMemory {
            what: WORKING_MEMORY,
            needed: least as u64,
            limit: Some(context.working_limit() as u64),
        })
    }

    /// Fills in a worker's table of regions.
    pub fn fill(&self, regions: &mut [Region]) {
        self.kernel.place_regions(&mut |index, region| {
            if let Some(entry) = regions.get_mut(index) {
                *entry = region;
            }
        });
        for (region, memory) in regions.iter_mut().skip(self.kernel.info().regions.len()).zip(self.kernel.reachable()) {
            let Memory { start, len, is_writable: writable, is_part, address: Packed(address), .. } = *memory;
            *region = Region::new(Placement::Host { start, writable, shared: true, is_part }, len, address);
        }
    }

    /// Puts names to what a worker reports.
    pub fn describe(&self, stopped: &Stopped) -> Fault {
        let (info, geometry) = (self.kernel.info(), &self.job.geometry);
        let site = self.job.code.site(stopped.pc);
        let file = site.and_then(|site| self.kernel.program.files.get(site.file as usize));
        let access = stopped.access.map(|access| {
            let region = self.kernel.region_info(access.region as usize);
            MemoryAccess::new(region, access.region_len, access.offset, access.size, access.write)
        });
        Fault {
            kind: stopped.kind,
            kernel: info.name.clone(),
            work_item: [0, 1, 2].map(|d| stopped.position[d].wrapping_add(geometry.offset[d]) as u64),
            group: [0, 1, 2].map(|d| (stopped.position[d] / geometry.local[d].max(1)) as u64),
            site,
            file: file.cloned().unwrap_or(Text::NONE),
            access,
        }
    }
}

fn preferred_width(context: &Context, code: &Code, geometry: &Geometry, private: usize) -> usize {
    if context.chunk_width != 0 {
        return context.chunk_width.min(MAX_WIDTH);
    }
    let Extent { varyings, stream_varyings, block_cost, .. } = code.extent();
    // A program that sees a CPU may launch a work-item for each core.
    let is_quicker = |in_turn: u64| in_turn < block_cost.into();
    if !SMALL && geometry.items() <= MOST_SCALAR && geometry.single_file(context.threads()).is_some_and(is_quicker) {
        return 1;
    }
    let in_cache = (CACHE_BYTES / 4 / (varyings.saturating_sub(stream_varyings) as usize).max(1)).max(MIN_WIDTH);
    let mut width = in_cache.min((MAX_PRIVATE_BYTES / private.max(1)).max(BLOCK)).min(MAX_WIDTH);
    if geometry.items() > MIN_WIDTH as u64 && context.threads() > 1 {
        // Leave a few chunks for every thread.
        let share = geometry.items() / context.threads().saturating_mul(2) as u64;
        width = width.min(share.clamp(MIN_WIDTH as u64 / 2, MAX_WIDTH as u64) as usize);
    }
    if !SMALL && width >= 4 * BLOCK { width & !(4 * BLOCK - 1) } else { 1 << width.max(1).ilog2() }
}

/// The ends of what a kernel's regions take.
struct Totals {
    local: u64,
    /// How much of `local` only aligns the regions. The device's limit does not count it.
    local_padding: u64,
    private: u64,
    address: u64,
}

impl Call<'_> {
    /// Its own regions come first, and then the allocations that it can reach.
    pub(super) fn region_count(&self) -> usize {
        self.info().regions.len() + self.reachable().len()
    }

    /// What messages know of a region.
    pub(super) fn region_info(&self, index: usize) -> &RegionInfo {
        match self.info().regions.get(index) {
            Some(info) => info,
            #[cfg(all(feature = "std", feature = "shaders"))]
            None if index < self.region_count() && self.info().is_shader => &super::shader::REACHABLE,
            #[cfg(feature = "std")]
            None if index < self.region_count() => &super::shared::ALLOCATION,
            None => const { &RegionInfo::NULL },
        }
    }

    /// Each of its own regions must lie below or above each allocation that it can reach at the host's address.
    fn check_clear_of_allocations(&self) -> Result<(), Error> {
        let (gap, mut outcome) = (address_gap(self.program.address_mask), Ok(()));
        self.place_regions(&mut |_, Region { placement, len, address, .. }| {
            if !matches!(placement, Placement::Host { is_part: true, .. }) && outcome.is_ok() {
                let at_host_address = self.reachable().iter().filter(|it| it.address.0 == it.start.addr() as u64);
                let mut not_below = at_host_address.filter(|it| it.address.0 + it.len as u64 + gap > address);
                outcome = not_below
                    .try_for_each(|it| Error::check_memory(ADDRESS_SPACE, address + len as u64 + gap, it.address.0));
            }
        });
        outcome
    }

    /// Whether it has `constant` arguments, and none shares memory with an argument through which it could be written.
    /// A checked kernel's code for that also takes every buffer that it reads to be written, and is worth having with no such argument.
    fn has_fixed_constants(&self) -> bool {
        let memories = |is_constant: bool| {
            let regions = self.info().regions.iter().filter(move |info| (info.space == Space::Constant) == is_constant);
            regions.filter_map(|info| match info.origin {
                Origin::Argument(position) => match self.arguments.get(position as usize)? {
                    Bound::Memory(memory) => Some(memory.start.addr()..memory.start.addr() + memory.len),
                    _ => None,
                },
                _ => None,
            })
        };
        let is_apart =
            |one: Range<usize>| memories(false).all(|other| one.end <= other.start || other.end <= one.start);
        #[cfg(feature = "check")]
        if let Some(is_all_written) = self.is_all_written() {
            return is_all_written && memories(true).all(is_apart);
        }
        memories(true).next().is_some() && memories(true).all(is_apart)
    }

    /// Chunks of at most `width` lanes, and code for them. The code for rows serves any range that is not large.
    #[inline(never)]
    fn shape(
        &self,
        geometry: &Geometry,
        width: usize,
        any_layout: bool,
        fixed_constants: bool,
    ) -> Option<(Geometry, &Code)> {
        let tiled = if !SMALL && self.compiled().code.extent().transposes { geometry.in_tiles(width) } else { None };
        let best = tiled.unwrap_or_else(|| geometry.shaped(width, !SMALL));
        let code = if SMALL || !any_layout {
            None
        } else {
            self.program.code_for(self.compiled(), best.layout(), fixed_constants)
        };
        code.map(|code| (best, code)).or_else(|| {
            let layout = Layout { large: best.layout().large, ..Layout::ROW };
            Some((geometry.shaped(width, false), self.program.code_for(self.compiled(), layout, false)?))
        })
    }

    /// Gives each region its memory and its flat address. Neither depends on the host's addresses.
    fn place_regions(&self, sink: &mut dyn FnMut(usize, Region)) -> Totals {
        let (program, gap) = (&*self.program, address_gap(self.program.address_mask));
        let mut totals = Totals { local: 0, local_padding: 0, private: 0, address: program.end_address };
        let take = |total: &mut u64, size: u64| {
            core::mem::replace(total, total.saturating_add(RegionInfo::padded(size))) as usize
        };
        for (index, info) in self.info().regions.iter().enumerate() {
            let argument = |index: u32| self.arguments.get(index as usize).copied();
            let (placement, size) = match info.origin {
                Origin::Null => continue,
                Origin::Variable { offset, address } => {
                    let (writable, range) =
                        (info.space == Space::Global, offset as usize..offset as usize + info.size as usize);
                    let start = match writable {
                        true => program.global_data.get(range).map(|bytes| bytes.as_ptr().cast::<u8>()),
                        false => program.constant_data.get(range).map(<[u8]>::as_ptr),
                    };
                    if let Some(start) = start {
                        let placement =
                            Placement::Host { start: start.cast_mut(), writable, shared: writable, is_part: false };
                        sink(index, Region::new(placement, info.size as usize, address));
                    }
                    continue;
                }
                Origin::Local => (Placement::Local(take(&mut totals.local, info.size)), info.size),
                Origin::Private => (Placement::Private(take(&mut totals.private, info.size)), info.size),
                Origin::Argument(position) => match argument(position) {
                    Some(Bound::Memory(Memory {
                        start,
                        len,
                        is_writable: writable,
                        is_part,
                        address: Packed(address),
                        ..
                    })) => {
                        // Memory at the host's own address is shared virtual memory.
                        let shared = cfg!(feature = "std") && start.addr() as u64 == address;
                        let placement = Placement::Host { start, writable, shared, is_part };
                        if address != 0 {
                            sink(index, Region::new(placement, len, address));
                            continue;
                        }
                        (placement, len as u64)
                    }
                    Some(Bound::Local(size)) => (Placement::Local(take(&mut totals.local, size as u64)), size as u64),
                    Some(Bound::Unset | Bound::Value | Bound::Null) | None => continue,
                },
            };
            if let Placement::Local(_) = placement {
                totals.local_padding += size.wrapping_neg() % 4;
            }
            let address = (totals.address.saturating_add(2 * gap - 1)) & !(gap - 1);
            totals.address = address.saturating_add(size);
            sink(index, Region::new(placement, size as usize, address));
        }
        totals
    }
}
