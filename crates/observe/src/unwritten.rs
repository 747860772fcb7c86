//! Which bytes of a buffer nobody has written. It belongs to the buffer, so that it lasts from launch to launch.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

const WORD: usize = u32::BITS as usize;

/// Which bytes of an allocation nobody has written yet, so that the [`Checker`](crate::Checker) can count them as unset.
///
/// Checked launches keep it up to date, and the owner of the allocation tells it of every other write. The parts of a
/// range that are outside the allocation are ignored.
pub struct Unwritten {
    /// A bit for each byte.
    words: Vec<AtomicU32>,
    len: usize,
    /// How many of the bits are set.
    left: AtomicUsize,
}

impl Unwritten {
    /// For `len` bytes that are all unwritten; or `None` if there is no memory for it, which is an eighth of that.
    pub fn new(len: usize) -> Option<Self> {
        let mut words = Vec::new();
        words.try_reserve_exact(len.div_ceil(WORD)).ok()?;
        words.resize_with(len.div_ceil(WORD), || AtomicU32::new(u32::MAX));
        Some(Self { words, len, left: AtomicUsize::new(len) })
    }

    /// How many bytes are unwritten.
    pub fn count(&self) -> usize {
        self.left.load(Relaxed)
    }

    /// These bytes have been written.
    pub fn write(&self, bytes: Range<usize>) {
        if self.count() > 0 {
            self.assign(bytes, |_| 0);
        }
    }

    /// Up to eight bytes from each start have been written. Neighbours that share a word change it together.
    fn write_each(&self, starts: impl Iterator<Item = usize>, size: u8) {
        let clear = |index: usize, mask: u32| match self.words.get(index) {
            Some(word) if word.load(Relaxed) & mask != 0 => {
                (word.fetch_and(!mask, Relaxed) & mask).count_ones() as usize
            }
            _ => 0,
        };
        let clear_two = |index: usize, mask: u64| clear(index, mask as u32) + clear(index + 1, (mask >> WORD) as u32);
        let (mut index, mut mask, mut cleared) = (0, 0, 0);
        for start in starts.filter(|&start| start.saturating_add(size.into()) <= self.len) {
            if start / WORD != index {
                cleared += clear_two(index, mask);
                (index, mask) = (start / WORD, 0);
            }
            mask |= !(u64::MAX << size) << (start % WORD);
        }
        self.left.fetch_sub(cleared + clear_two(index, mask), Relaxed);
    }

    /// These bytes have lost their contents.
    pub fn forget(&self, bytes: Range<usize>) {
        self.assign(bytes, |_| u32::MAX);
    }

    /// These bytes are a copy of those from `start` in another allocation, or elsewhere in this one.
    pub fn copy(&self, bytes: Range<usize>, source: &Self, start: usize) {
        let first = bytes.start;
        match source.count() {
            0 => self.write(bytes),
            _ => self.assign(bytes, |at| source.bits(start.saturating_add(at - first))),
        }
    }

    /// The bits of the 32 bytes from `start`, lowest first.
    #[inline]
    pub(crate) fn bits(&self, start: usize) -> u32 {
        let word = |index: usize| self.words.get(index).map_or(0, |word| u64::from(word.load(Relaxed)));
        ((word(start / WORD + 1) << WORD | word(start / WORD)) >> (start % WORD)) as u32
    }

    /// `bits` is as [`Self::bits`], for what the bytes are to become. Another thread may be assigning their neighbours.
    fn assign(&self, bytes: Range<usize>, bits: impl Fn(usize) -> u32) {
        let (mut at, end, mut change) = (bytes.start, bytes.end.min(self.len), 0usize);
        while at < end {
            let count = (WORD - at % WORD).min(end - at);
            let (word, mask) = (&self.words[at / WORD], u32::MAX >> (WORD - count) << (at % WORD));
            let new = bits(at) << (at % WORD) & mask;
            if let Ok(old) = word.fetch_update(Relaxed, Relaxed, |old| (old & mask != new).then_some(old & !mask | new))
            {
                change =
                    change.wrapping_add(new.count_ones() as usize).wrapping_sub((old & mask).count_ones() as usize);
            }
            at += count;
        }
        if change != 0 {
            self.left.fetch_add(change, Relaxed);
        }
    }
}

impl fmt::Debug for Unwritten {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Unwritten({} of {})", self.count(), self.len)
    }
}

/// Memory that starts some bytes into the allocation of a record.
#[derive(Clone, Copy, Debug)]
pub struct Tracked<'a> {
    pub record: &'a Unwritten,
    pub start: usize,
}

impl Tracked<'_> {
    pub fn write(self, bytes: Range<usize>) {
        self.record.write(self.start.saturating_add(bytes.start)..self.start.saturating_add(bytes.end));
    }

    /// Up to eight bytes from each offset have been written.
    pub(crate) fn write_each(self, offsets: impl Iterator<Item = usize>, size: u8) {
        self.record.write_each(offsets.map(|offset| self.start.saturating_add(offset)), size);
    }

    /// Which of up to eight bytes from `offset` are unwritten, a bit for each.
    #[inline]
    pub fn bits(self, offset: usize, size: u8) -> u8 {
        (self.record.bits(self.start.saturating_add(offset)) & !(u32::MAX << size)) as u8
    }
}

impl PartialEq for Tracked<'_> {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.record, other.record) && self.start == other.start
    }
}

impl Eq for Tracked<'_> {}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::Unwritten;

    #[test]
    fn it_agrees_with_a_flag_for_each_byte() {
        let (records, mut flags) =
            ([100, 77].map(|len| Unwritten::new(len).unwrap()), [vec![true; 100], vec![true; 77]]);
        for step in 0..500usize {
            let (own, other, start, len) = (step % 2, 1 - step % 2, step * 7 % 37, step * 11 % 41);
            match step % 5 {
                0 => records[own].write(start..start + len),
                3 if len >= 7 => records[own].write_each((start..=start + len - 7).rev().step_by(5).chain([start]), 7),
                3 => records[own].write_each(start..start + len, 1),
                1 => records[own].forget(start..start + len),
                _ => records[own].copy(start..start + len, &records[other], step % 31),
            }
            for at in 0..len {
                flags[own][start + at] = step % 5 == 1 || matches!(step % 5, 2 | 4) && flags[other][step % 31 + at];
            }
            assert!(
                flags[own].iter().enumerate().all(|(at, &flag)| flag == (records[own].bits(at) & 1 != 0)),
                "{step}"
            );
            assert_eq!(records[own].count(), flags[own].iter().filter(|&&flag| flag).count());
        }
    }
}
