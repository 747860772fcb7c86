//! Counts, in the crate's own tests, the work that speed depends on. Unlike time, a count repeats.

/// What is counted.
#[derive(Clone, Copy)]
pub(super) enum Work {
    Dispatch,
    /// An element that is loaded or stored by itself, for one lane of several.
    LoneAccess,
    /// A block of lanes that arithmetic goes over.
    Block,
}

#[inline(always)]
pub(super) fn count(work: Work, amount: usize) {
    #[cfg(all(test, feature = "std"))]
    tests::COUNTS.with_borrow_mut(|counts| counts[work as usize] += amount);
    let _ = (work, amount);
}

#[cfg(all(test, feature = "std"))]
mod tests;
