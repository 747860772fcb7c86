//! The record of a job that has run.

use std::collections::BTreeMap;
use std::time::Duration;

use spirloom::check::Finding;
use spirloom::check::profile::Count;
use spirloom::{Fault, SourceMap};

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
    pub(crate) quotations: BTreeMap<Site, Quotation>,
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

    /// The source of its fault, or of one that a launch ignored.
    #[doc(hidden)]
    pub fn quotation(&self, fault: &Fault) -> Option<&Quotation> {
        self.quotations.get(&site(fault)?)
    }

    /// Finds the source of its faults. With none, it does not ask for the map.
    pub(crate) fn quote_faults(&mut self, map: impl FnOnce() -> Option<SourceMap>) {
        let faults = self.launches.iter().flat_map(|launch| &launch.ignored_fault).chain(&self.fault);
        let sites: BTreeMap<Site, &Fault> = faults.filter_map(|fault| Some((site(fault)?, fault))).collect();
        let Some(map) = (!sites.is_empty()).then(map).flatten() else { return };
        self.quotations.extend(sites.into_iter().filter_map(|(site, fault)| {
            let file = map.file_of(fault)?;
            let text = file.quotation(fault.location()?.line()).map(str::to_owned);
            Some((site, Quotation { file: file.name.clone(), text }))
        }));
    }

    /// The buffer of that name.
    pub fn buffer(&self, name: &str) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.name == name)
    }
}

/// A line of source.
#[doc(hidden)]
#[derive(Debug)]
pub struct Quotation {
    /// The name to show for its file.
    pub file: String,
    /// Its text, if that is known.
    pub text: Option<String>,
}

/// An instruction's offset and its location. The runs of one job may compile their modules differently.
type Site = (u64, String);

fn site(fault: &Fault) -> Option<Site> {
    Some((fault.instruction_offset()?, fault.location()?.to_string()))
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
