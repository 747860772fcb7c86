//! Text that waits for earlier work-items to finish theirs.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::spill::Spill;
use crate::{Device, Error};

/// A work-group, and within it a work-item's stretch between two barriers. Text goes out in this order.
pub type Turn = [u64; 2];

/// What a barrier adds to a turn, as the reader counts them. The rest of it is the linear local id.
const BARRIER: u64 = Device::FULL.max_work_group_size() as u64;

/// Upper estimates of the heap that text takes: a byte is in a list that grows by doubling, and is copied as it does.
const HEAP_PER_BYTE: usize = 3;
const HEAP_PER_TURN: usize = 128;

#[derive(Default)]
pub struct Held {
    /// The latest text. What a turn printed before that is in `spill`.
    turns: BTreeMap<Turn, Vec<u8>>,
    len: usize,
    spill: Spill,
    /// The first turn that has lost text to the limit. Nothing more of it, or of a later one, may be kept.
    cut: Option<Turn>,
}

impl Held {
    /// The most heap that the text in memory can be taking.
    pub fn heap(&self) -> usize {
        self.len.saturating_mul(HEAP_PER_BYTE).saturating_add(self.turns.len() * HEAP_PER_TURN)
    }

    pub fn has_spilled(&self) -> bool {
        self.spill.next().is_some()
    }

    pub fn drops(&self, turn: Turn) -> bool {
        self.cut.is_some_and(|cut| cut <= turn)
    }

    /// Keeps no more than the earliest `room` bytes, and gives how many it dropped.
    pub fn add(&mut self, turn: Turn, bytes: &[u8], room: u64) -> u64 {
        if self.drops(turn) || bytes.is_empty() {
            return bytes.len() as u64;
        }
        self.turns.entry(turn).or_default().extend_from_slice(bytes);
        self.len += bytes.len();
        let dropped = (self.len as u64).saturating_sub(room);
        while let excess @ 1.. = (self.len as u64).saturating_sub(room) as usize
            && let Some(mut last) = self.turns.last_entry()
        {
            let left = last.get().len().saturating_sub(excess);
            (self.cut, self.len) = (Some(*last.key()), self.len - (last.get().len() - left));
            last.get_mut().truncate(left);
            if left == 0 {
                last.remove();
            } else if last.get().capacity() > 2 * left {
                last.get_mut().shrink_to_fit();
            }
        }
        dropped
    }

    /// Moves the text to a file if it takes most of `heap`. The rest of that is for the file's index and buffers.
    pub fn fit(&mut self, heap: usize) -> Result<(), Error> {
        if self.heap() > heap / 2 {
            self.spill.write(&self.turns, heap / 4)?;
            (self.turns, self.len) = Default::default();
        }
        Ok(())
    }

    /// The turn that a work-item of a group is known to have reached. Once any has passed a barrier, all have.
    pub fn turn_of(&self, [group, item]: [u64; 2]) -> Turn {
        let latest = self.turns.range([group, 0]..=[group, u64::MAX]).next_back();
        [group, latest.map_or(0, |([_, turn], _)| turn - turn % BARRIER) + item]
    }

    /// Gives up the text of every turn as far as `last`, in order.
    pub fn release(&mut self, last: Turn, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        loop {
            let spilled = self.spill.next().filter(|&turn| turn <= last);
            match self.turns.first_entry().filter(|first| *first.key() <= last) {
                Some(first) if spilled.is_none_or(|turn| *first.key() < turn) => {
                    self.len -= first.get().len();
                    sink(&first.remove());
                }
                _ if spilled.is_some() => self.spill.read(sink)?,
                _ => return Ok(()),
            }
        }
    }
}
