//! Memory that a kernel sees at the host's own addresses, as OpenCL's shared virtual memory. It is for the driver, and
//! not a stable interface.
//!
//! Such memory is a region like any other, so every access is checked against it. An allocation that is no argument
//! gets a region after the kernel's own, where a pointer that is loaded from memory finds it.

use alloc::vec;

use engine::exec::{Placement, Region, Stopped, Workspace};
use engine::interface::{Fault, MemoryAccess, RegionInfo, address_gap, first_buffer_address};
use engine::storage::Text;

use super::address::Packed;
use super::argument::{Given, Memory};
use super::kernel::Bound;
use super::plan::{ADDRESS_SPACE, Plan, WORKING_MEMORY};
use super::{Arg, Context, Kernel};
use crate::Error;

/// What messages know of an allocation that is no argument.
pub(super) static ALLOCATION: RegionInfo = {
    let RegionInfo { origin, space, size, element, .. } = *const { &RegionInfo::NULL };
    RegionInfo { origin, space, size, element, name: Text::Static("<SVM allocation>") }
};

impl Arg<'_> {
    /// Gives this memory the address that it has on the host. No other allocation may start where it ends.
    #[doc(hidden)]
    #[must_use]
    pub fn at_host_address(self) -> Self {
        let Given::Memory(memory, element, _) = self.0 else { return self };
        let address = Packed(memory.start.addr() as u64);
        Self(Given::Memory(Memory { address, is_part: true, ..memory }, element, None))
    }
}

impl<'a> Kernel<'a> {
    /// Lets the kernel follow pointers into this memory, at the address that it has on the host. They may be addresses
    /// that it comes by, or arguments that have been set.
    #[doc(hidden)]
    pub fn reach(&mut self, allocation: Arg<'a>) {
        let Given::Memory(memory, ..) = allocation.at_host_address().0 else { return };
        let is_inner = |argument: &Bound| match argument {
            Bound::Memory(inner) => (1..=memory.len).contains(&inner.start.addr().wrapping_sub(memory.start.addr())),
            _ => false,
        };
        if self.info().uses_addresses || self.arguments.as_slice().iter().any(is_inner) {
            self.reachable.push(memory);
        }
    }
}

impl Plan<'_> {
    pub(super) fn region_count(&self) -> usize {
        self.kernel.info().regions.len() + self.kernel.reachable.len()
    }

    /// Fills in a table of [`Self::region_count`] regions.
    pub(super) fn fill_all(&self, regions: &mut [Region]) {
        self.fill(regions);
        for (region, memory) in regions.iter_mut().skip(self.kernel.info().regions.len()).zip(&self.kernel.reachable) {
            let Memory { start, len, is_writable: writable, is_part, address: Packed(address), .. } = *memory;
            *region = Region::new(Placement::Host { start, writable, shared: true, is_part }, len, address);
        }
        for region in regions {
            if let Placement::Host { start, shared, .. } = &mut region.placement {
                *shared |= start.addr() as u64 == region.address;
            }
        }
    }

    /// Makes room for the regions that [`Kernel::reach`] has added.
    pub(super) fn widened(mut self, context: &Context) -> Result<Self, Error> {
        let Some(lowest) = self.kernel.reachable.iter().map(|memory| memory.address.0).min() else { return Ok(self) };
        let mut regions = vec![Region::NULL; self.kernel.info().regions.len()];
        self.fill(&mut regions);
        let (mask, [mut local, mut private, mut variables]) = (self.job.address_mask, [0; 3]);
        for Region { placement, len, address, .. } in regions {
            let end = |start: usize| start as u64 + RegionInfo::padded(len as u64);
            match placement {
                Placement::Local(start) => local = local.max(end(start)),
                Placement::Private(start) => private = private.max(end(start)),
                Placement::Host { is_part, .. } if is_part || address >= first_buffer_address(mask) => continue,
                Placement::Host { .. } => {}
            }
            variables = variables.max(address + len as u64 + address_gap(mask));
        }
        Error::check_memory(ADDRESS_SPACE, variables, lowest)?;
        let geometry = &self.job.geometry;
        let chunks = [geometry.width(), geometry.groups_per_chunk(), geometry.frames()];
        let workspace = Workspace::new(self.job.code, self.region_count(), chunks, local as usize, private as usize);
        Error::check_memory(WORKING_MEMORY, workspace.size() as u64, context.working_limit() as u64)?;
        self.job.workspace = workspace;
        Ok(self)
    }

    /// As [`Self::describe`], for a fault in any region.
    pub(super) fn describe_all(&self, stopped: &Stopped) -> Fault {
        let mut fault = self.describe(stopped);
        let added = self.kernel.info().regions.len()..self.region_count();
        if let Some(it) = stopped.access.filter(|access| added.contains(&(access.region as usize))) {
            fault.access = Some(MemoryAccess::new(&ALLOCATION, it.region_len, it.offset, it.size, it.write));
        }
        fault
    }
}
