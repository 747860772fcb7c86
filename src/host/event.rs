//! The record of a launch.

use core::time::Duration;

use crate::Fault;

/// How far a launch has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Status {
    /// It has work left.
    Running,
    /// Every work-item has finished.
    Complete,
    /// The caller gave it up.
    Cancelled,
    /// It faulted.
    Failed,
}

/// A launch's status and timing.
#[derive(Clone, Debug)]
pub struct Event {
    pub(super) status: Status,
    pub(super) elapsed: Option<Duration>,
    pub(super) steps: u64,
    pub(super) ignored: Option<Fault>,
    #[cfg(feature = "printf")]
    pub(super) printf_dropped: u64,
}

impl Event {
    /// How far the launch came.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The time spent running, without the pauses between slices. `None` if the context has no clock.
    pub fn elapsed(&self) -> Option<Duration> {
        self.elapsed
    }

    /// The steps spent. A step is about one bytecode instruction for one work-item.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How many bytes of `printf` output were beyond [`Device::printf_limit`](crate::Device::printf_limit) or the
    /// launch's own limit. Counting stops soon after 16 MiB.
    #[cfg(feature = "printf")]
    pub fn printf_dropped(&self) -> u64 {
        self.printf_dropped
    }

    /// The first stray access that the context's [`OutOfBounds`](crate::OutOfBounds) let pass.
    pub fn ignored_fault(&self) -> Option<&Fault> {
        self.ignored.as_ref()
    }
}
