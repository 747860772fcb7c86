//! The GPU whose costs are counted: what one access of one warp takes in global memory and in local memory.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

/// The work-items that most GPUs run in step.
pub const WARP: usize = 32;
/// The bytes that a GPU fetches from global memory at once.
pub const BLOCK_BYTES: u64 = 128;
/// The banks of local memory. In one pass, each gives or takes one word.
pub const BANKS: u64 = 32;
/// The bytes of such a word.
pub const BANK_BYTES: u64 = 4;
/// The most bytes that a work-item moves to or from local memory with one instruction.
const WIDEST: u64 = 16;

/// Bytes that a work-item wants.
#[derive(Clone, Copy)]
pub struct Span {
    pub item: usize,
    pub offset: u64,
    /// At least 1.
    pub size: u64,
}

impl Span {
    /// The units of this many bytes that it touches.
    pub fn units(self, bytes: u64) -> RangeInclusive<u64> {
        self.offset / bytes..=self.offset.saturating_add(self.size - 1) / bytes
    }
}

/// How many different units of this many bytes some spans touch. They must be sorted by their offsets.
pub fn units_touched(spans: &[Span], bytes: u64) -> u64 {
    let (mut count, mut next) = (0, 0);
    for units in spans.iter().map(|span| span.units(bytes)) {
        let end = units.end().saturating_add(1);
        count += end.saturating_sub(next.max(*units.start()));
        next = next.max(end);
    }
    count
}

/// The conflicts of a warp whose spans have one size, in the order of its work-items. `words` is scratch space.
///
/// A span is cut into the widest parts that all the addresses are aligned for. Parts of 8 bytes are served for half a
/// warp at a time, and those of 16 for a quarter.
pub fn bank_conflicts(spans: &[Span], words: &mut Vec<u64>) -> u64 {
    let (size, offsets) = (spans.first().map_or(0, |span| span.size), spans.iter().map(|span| span.offset));
    let alignment = 1 << offsets.fold(WIDEST, |bits, offset| bits | offset).trailing_zeros();
    let mut conflicts = 0;
    for start in (0..size).step_by(alignment) {
        let size = (size - start).min(alignment as u64);
        let together = WARP / size.next_power_of_two().div_ceil(BANK_BYTES) as usize;
        for served in spans.chunk_by(|one, next| one.item / together == next.item / together) {
            let parts = served.iter().map(|span| Span { offset: span.offset.saturating_add(start), size, ..*span });
            words.clear();
            words.extend(parts.flat_map(|part| part.units(BANK_BYTES)));
            conflicts += words_in_banks(words).into_iter().max().unwrap_or(1) - 1;
        }
    }
    conflicts
}

/// How many different ones of these words each bank has. Work-items that want the same word share it.
pub fn words_in_banks(words: &mut Vec<u64>) -> [u64; BANKS as usize] {
    words.sort_unstable();
    words.dedup();
    let mut banks = [0; BANKS as usize];
    words.iter().for_each(|word| banks[(word % BANKS) as usize] += 1);
    banks
}
