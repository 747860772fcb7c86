//! What a build takes of a microcontroller's heap.
//!
//! The allocator is the firmware's, so a build cannot ask it. It counts what it holds and what its next step needs, and
//! stops before that would pass the limit. Each figure is the bytes of one item on a 32-bit target, with its share of
//! what growing lists leave behind and of the gaps in a first-fit heap. `scripts/cross` holds them to such a heap.
//!
//! A host can count in the same way, to say what a board would need. Its own builds go by [`Limits`](crate::limits::Limits).

use crate::limits::Exceeded;

/// Whether this is a microcontroller, whose every build is counted. Observers and `std` keep more than is counted here.
pub const IS_BOARD: bool = engine::SMALL && !cfg!(feature = "std") && !cfg!(feature = "check");
/// How much more everything takes on a board with wider pointers.
const SCALE: usize = if IS_BOARD { size_of::<usize>() / 4 } else { 1 };

/// For each node, argument and block of a function.
pub type Weights = [usize; 3];

/// A function, with the table of the builder that is making it.
pub const FUNCTION: Weights = [50, 14, 150];
/// One that a pass is at work on, with the tables of that pass.
pub const IN_A_PASS: Weights = [56, 32, 280];
/// One whose polling loops are about to be stretched, which can treble its blocks.
pub const GIVING_WAY: Weights = [56, 32, 600];
/// One that is being rewritten into another.
pub const REWRITTEN: Weights = [60, 16, 150];
/// One that code is being made from, without that code.
pub const SELECTED: Weights = [88, 20, 140];
/// An argument of an edge, for each of those.
pub const EDGE_ARGUMENT: usize = 16;
/// An instruction of bytecode as it is made, and as a finished kernel keeps it with its sites and constants.
pub const NEW_INSTRUCTION: usize = 56;
pub const KEPT_INSTRUCTION: usize = 40;
/// A finished kernel, and each of its parameters and regions.
pub const KERNEL: usize = 100;
pub const DESCRIPTION: usize = 80;
/// What the translator keeps for an id, and for each scalar of its value.
pub const LOCAL: usize = 66;
pub const PART: usize = 12;
/// An entry in a passing index of ids.
pub const INDEXED_ID: usize = 48;
/// A byte of a list that grows by doubling: the log, or the program-scope variables.
pub const GROWING_BYTE: usize = 4;

/// A build's limit, and how much of it is spoken for until the build ends.
#[derive(Clone, Copy, Debug)]
pub struct Heap {
    limit: usize,
    held: usize,
}

impl Heap {
    pub const ENDLESS: Self = Self { limit: usize::MAX, held: 0 };

    pub fn new(limit: usize) -> Self {
        Self { limit: limit / SCALE, held: 0 }
    }

    #[must_use]
    pub fn holding(self, bytes: usize) -> Self {
        Self { held: self.held.saturating_add(bytes), ..self }
    }

    #[cfg(feature = "std")]
    pub fn held(self) -> usize {
        self.held
    }

    pub fn room(self) -> usize {
        self.limit.saturating_sub(self.held)
    }

    /// Fails unless there is room for `bytes` more. `in_the_end` is what they are likely to have grown to when their
    /// kernel has been translated, and the passes seldom take half as much again.
    pub fn check(self, bytes: usize, in_the_end: usize) -> Result<(), Exceeded> {
        if self.holding(bytes).held <= self.limit {
            return Ok(());
        }
        Err(Exceeded::heap(self.holding(in_the_end).holding(in_the_end / 2).held.saturating_mul(SCALE)))
    }
}
