//! Counts, in debug builds, the work that speed depends on. Unlike time, a count repeats.

/// What is counted.
#[derive(Clone, Copy)]
pub enum Work {
    Dispatch,
    /// An element that is loaded or stored by itself, for one lane of several.
    LoneAccess,
    /// A block of lanes that arithmetic goes over.
    Block,
}

#[cfg(all(debug_assertions, feature = "std"))]
std::thread_local! {
    static COUNTS: [core::cell::Cell<usize>; 3] = const { [const { core::cell::Cell::new(0) }; 3] };
}

#[inline(always)]
pub(super) fn count(work: Work, amount: usize) {
    #[cfg(all(debug_assertions, feature = "std"))]
    add(work, amount);
    let _ = (work, amount);
}

#[cfg(all(debug_assertions, feature = "std"))]
#[inline(never)]
fn add(work: Work, amount: usize) {
    COUNTS.with(|counts| counts[work as usize].update(|count| count.wrapping_add(amount)));
}

/// How much this thread has done since it last asked.
#[cfg(all(debug_assertions, feature = "std"))]
pub fn take(work: Work) -> usize {
    COUNTS.with(|counts| counts[work as usize].take())
}
