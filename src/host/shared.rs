//! Memory that a kernel sees at the host's own addresses, as OpenCL's shared virtual memory. It is for the driver, and
//! not a stable interface.
//!
//! Such memory is a region like any other, so every access is checked against it. An allocation that is no argument
//! gets a region after the kernel's own, where a pointer that is loaded from memory finds it.

use engine::interface::RegionInfo;
use engine::storage::Text;

use super::address::Packed;
use super::argument::{Given, Memory};
use super::call::Bound;
use super::{Arg, Kernel};

/// What messages know of an allocation that is no argument.
pub(super) static ALLOCATION: RegionInfo = named("<SVM allocation>");

pub(super) const fn named(name: &'static str) -> RegionInfo {
    let RegionInfo { origin, space, size, element, .. } = *const { &RegionInfo::NULL };
    RegionInfo { origin, space, size, element, name: Text::Static(name) }
}

impl Arg<'_> {
    /// Gives this memory the address that it has on the host. No other allocation may start where it ends.
    #[doc(hidden)]
    #[must_use]
    pub fn at_host_address(self) -> Self {
        let Given::Memory(memory, element, _) = self.0 else { return self };
        let address = Packed(memory.start.addr() as u64);
        Self(Given::Memory(Memory { address, is_part: true, ..memory }, element, None))
    }

    /// Tells the checker that this is a pointer into an allocation and not a buffer, so that what lies before it is in bounds.
    #[cfg(feature = "check")]
    #[doc(hidden)]
    #[must_use]
    pub fn reaching_back(self) -> Self {
        let Given::Memory(memory, element, home) = self.0 else { return self };
        Self(Given::Memory(Memory { reaches_back: true, ..memory }, element, home))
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
        if self.info().uses_addresses || self.call.arguments.iter().any(is_inner) {
            self.call.reachable.push(memory);
        }
    }
}
