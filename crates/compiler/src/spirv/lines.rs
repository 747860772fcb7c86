//! From a position in a module to a position in its source.

use alloc::vec::Vec;

use engine::interface::Site;
use engine::storage::Text;

#[derive(Default)]
pub struct Lines {
    pub files: Vec<Text>,
    /// Each holds from its word to the next one's.
    pub(super) changes: Vec<Site>,
}

impl Lines {
    pub fn locate(&self, word: u32) -> Site {
        let before = self.changes.partition_point(|change| change.word <= word).checked_sub(1);
        Site { word, ..before.map_or(Self::NOWHERE, |index| self.changes[index]) }
    }

    pub(super) const NOWHERE: Site = Site { pc: 0, word: 0, file: 0, line: 0, column: 0 };
}
