//! The record of a job that has run.

use std::time::Duration;

use spirloom::Fault;
use spirloom::check::Finding;
use spirloom::check::profile::Count;

use crate::error::Error;
use crate::plan::Buffer;

/// What running a job came to.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// The buffers at the end, in the job's order.
    pub buffers: Vec<Buffer>,
    /// The launches that completed.
    pub launches: Vec<Completed>,
    /// The first 64 MiB of what the kernels printed.
    pub printed: Vec<u8>,
    /// How many bytes they printed. A [`Monitor`](crate::Monitor) gets them all.
    pub printed_len: u64,
    /// How many more a `printf-output` limit dropped.
    pub printed_dropped: u64,
    /// The fault that ended the job, expected or not.
    pub fault: Option<Fault>,
    /// The log of a build that failed as the job expected it to. Any other failed build is an [`Error`].
    pub build_failure: Option<String>,
    /// The warnings of a build that succeeded.
    pub warnings: String,
    /// What the checker found that the job neither expects nor allows, if it has an expectation of `findings`.
    pub findings: Vec<Finding>,
    /// Each count that the job bounds, in its order.
    pub counts: Vec<Counted>,
    /// The expectations that were not met.
    pub unmet: Vec<Error>,
    pub(crate) fault_expected: bool,
}

impl Outcome {
    /// Whether every expectation was met, and nothing faulted that was not expected to.
    pub fn passed(&self) -> bool {
        self.unmet.is_empty() && self.unexpected_fault().is_none()
    }

    /// The fault, unless the job expects one of its kind.
    pub fn unexpected_fault(&self) -> Option<&Fault> {
        self.fault.as_ref().filter(|_| !self.fault_expected)
    }

    /// The buffer of that name.
    pub fn buffer(&self, name: &str) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.name == name)
    }
}

/// One of the profiler's counts, as measured.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counted {
    /// Which it is.
    pub count: Count,
    /// The kernel whose launches were counted, unless all were.
    pub kernel: Option<String>,
    /// What it came to.
    pub value: f64,
}

/// A launch that ran to its end.
#[derive(Debug)]
#[non_exhaustive]
pub struct Completed {
    /// The kernel's name.
    pub kernel: String,
    /// The steps that it took.
    pub steps: u64,
    /// The time that it took, by the context's clock.
    pub elapsed: Duration,
    /// The first access that the context's `OutOfBounds` let pass.
    pub ignored_fault: Option<Fault>,
}
