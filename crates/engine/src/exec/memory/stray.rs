//! Which accesses outside their buffer or variable are let pass.

use super::single::Use;

/// What an access outside its buffer or variable does. One through a null or invalid pointer always faults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutOfBounds {
    /// It stops the launch with a fault.
    #[default]
    Fault,
    /// A read gives the bytes that are in range and zeros for the rest, and the event keeps the first such read. A
    /// write is a fault, and so is a loop that has run away: 65,536 reads that are each further out than all before.
    ZeroReads,
    /// Every read is as with `ZeroReads`, and a write is dropped. The event keeps the first such access.
    Ignore,
}

/// What a read counts for that is further out than any before it, where another counts 1, and the total at which a loop
/// has run away.
const FURTHER: u32 = 1 << 8;
const RUN_AWAY: u32 = 1 << 24;

/// Whether an offset is outside a region of `len` bytes by no more than the usual overrun of a vector or a filter.
pub(super) fn is_near(offset: u64, len: usize) -> bool {
    const NEAR: u64 = 256;
    offset.wrapping_add(NEAR) <= len as u64 + 2 * NEAR
}

/// A chunk's count of stray reads. Lanes that stray in the same instruction count once.
#[derive(Clone, Copy)]
pub(in crate::exec) struct Strays {
    total: u32,
    furthest: u32,
    /// Lanes take their turns in order, so one that is not after this begins another instruction.
    last_lane: u16,
}

impl Strays {
    pub const NONE: Self = Self { total: 0, furthest: 0, last_lane: u16::MAX };

    /// Whether a lane's access at `offset`, which is outside a region of `len` bytes, is let pass.
    pub(super) fn admit(&mut self, rule: OutOfBounds, usage: Use, lane: usize, offset: i64, len: usize) -> bool {
        if rule != OutOfBounds::ZeroReads || usage != Use::Read {
            return rule == OutOfBounds::Ignore;
        }
        if lane as u16 <= core::mem::replace(&mut self.last_lane, lane as u16) {
            // Only its low bits, which spares flash. A loop that makes them wrap takes longer to be stopped.
            let distance = if offset < 0 { !(offset as u32) } else { (offset as u32).saturating_sub(len as u32) };
            self.total += if distance > self.furthest { FURTHER } else { 1 };
            self.furthest = self.furthest.max(distance);
        }
        self.total <= RUN_AWAY
    }
}
