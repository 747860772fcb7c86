//! Counts the work of reading a module, so that one that makes the reader go over the same words again and again is
//! refused. Whatever scans or copies a part of the module goes through here, and the lookups that everything needs
//! fail once there has been too much.

use alloc::string::String;

use super::module::Module;
use super::words::{self, Inst};
use crate::limits::Exceeded;

impl Module {
    /// Adds steps, each about a lookup or a byte that is kept.
    #[inline]
    pub(super) fn charge(&self, steps: usize) {
        self.work.set(self.work.get().saturating_add(steps));
    }

    /// Adds one step, and fails if there have been too many.
    #[inline]
    pub fn step(&self) -> Result<(), Exceeded> {
        self.charge(1);
        self.limits.check_reading(self.work.get(), self.words.len())
    }

    /// The instructions from a word on.
    #[inline]
    pub(super) fn instructions(&self, position: u32) -> impl Iterator<Item = Inst<'_>> {
        words::instructions(&self.words, position).inspect(|inst| self.charge(1 + inst.operands.len() / 4))
    }

    /// The string at the start of `words`, and the words after it.
    #[inline]
    pub(super) fn string<'a>(&self, words: &'a [u32]) -> (String, &'a [u32]) {
        self.charge(4 * words.len());
        words::string(words)
    }
}
