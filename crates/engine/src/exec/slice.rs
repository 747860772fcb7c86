//! How long a worker keeps its thread.
//!
//! Fuel is counted only where a chunk starts and at back edges, so it cannot end a slice within a pass through the
//! kernel. A host is quick enough for that. A microcontroller's main loop is not, so there a slice also has an
//! **allowance**, of as many steps as it has fuel. Every instruction is charged to it, and so is each lane of one that
//! goes a lane at a time, and the chunk stops wherever it runs out. Budgets and the steps of an event count fuel alone.

use super::chunk::Chunk;
use crate::SMALL;

/// The steps charged for one lane of a slow instruction, for a chunk's turn, and for zeroing a piece of memory.
const TOLL: i64 = 50;

/// What is left of a slice, less one so that its sign tells. On a host it is endless, and takes no room.
#[derive(Clone, Copy)]
pub(super) struct Allowance(#[cfg(small)] i64);

impl Allowance {
    #[inline(always)]
    pub const fn of(_steps: i64) -> Self {
        Self(
            #[cfg(small)]
            _steps.wrapping_sub(1),
        )
    }

    #[inline(always)]
    pub fn is_spent(self) -> bool {
        #[cfg(small)]
        return self.0 < 0;
        #[cfg(not(small))]
        false
    }

    #[inline(always)]
    pub fn charge(&mut self, _steps: i64) {
        #[cfg(small)]
        {
            self.0 -= _steps;
        }
    }

    #[inline(always)]
    pub fn charge_toll(&mut self) {
        self.charge(TOLL);
    }
}

/// Memory that must be zeroed before a chunk runs. A host leaves none for later.
#[derive(Clone, Copy)]
pub(super) struct Uncleared(#[cfg(small)] *mut u8, #[cfg(small)] usize);

impl Uncleared {
    pub const NONE: Self = Self(
        #[cfg(small)]
        core::ptr::null_mut(),
        #[cfg(small)]
        0,
    );

    /// Has bytes zeroed, and gives about the steps that this takes. They must stay writable, and none may be left from before.
    #[inline(always)]
    pub unsafe fn set(&mut self, start: *mut u8, len: usize) -> i64 {
        #[cfg(small)]
        {
            *self = Self(start, len);
        }
        // Most kernels have none to clear, and should not pay for a call.
        if !SMALL && len != 0 {
            // SAFETY: passed on from the caller.
            unsafe { start.write_bytes(0, len) };
        }
        (len / 16) as i64
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        #[cfg(small)]
        return self.1 == 0;
        #[cfg(not(small))]
        true
    }

    /// Zeroes as much as a toll pays for.
    #[inline(always)]
    pub fn clear_some(&mut self) {
        #[cfg(small)]
        {
            let len = self.1.min(1 << 10);
            self.1 -= len;
            // SAFETY: these are among the bytes that `set` was given.
            unsafe { self.0.add(self.1).write_bytes(0, len) };
        }
    }
}

impl Chunk {
    /// Charges for a slow instruction's work on the lanes before `next`. `None` means that the handler must give null.
    /// It is then run again in a later slice, and must go on from [`first_undone`](Self::first_undone).
    #[inline(always)]
    pub(super) fn pay_toll(&mut self, next: usize) -> Option<()> {
        self.shared_mut().allowance.charge_toll();
        if self.shared().allowance.is_spent() {
            self.lanes_done = next as u16;
            return None;
        }
        Some(())
    }

    /// The lane at which a slow instruction starts. It must be asked once.
    #[inline(always)]
    pub(super) fn first_undone(&mut self) -> usize {
        if SMALL { core::mem::take(&mut self.lanes_done).into() } else { 0 }
    }

    /// Calls `f` for every active lane if `all` is set, and otherwise for the first. `None` means that the chunk has
    /// stopped, because `f` gave that or the slice is over.
    #[cfg(not(small))]
    #[inline]
    pub(super) fn each_lane(&mut self, all: bool, mut f: impl FnMut(&mut Self, usize) -> Option<()>) -> Option<()> {
        for block in self.active.blocks() {
            for lane in self.active.lanes_of(block) {
                f(self, lane)?;
                if !all {
                    return Some(());
                }
            }
        }
        Some(())
    }
}

#[cfg(small)]
mod small {
    use super::Chunk;
    use crate::exec::chain::Chain;
    use crate::exec::chunk::Stop;
    use crate::exec::code::Instr;
    use crate::exec::mask::BLOCK;
    use crate::exec::tally::{self, Work};

    impl Chunk {
        /// Runs from an instruction of the chunk's code until the chunk stops or the slice is over.
        #[inline(never)]
        pub(in crate::exec) unsafe fn run_from(&mut self, mut instr: *const Instr) {
            // However few lanes are active, a loop over them may span the chunk.
            let (shared, steps) = (self.shared, self.registers.lanes as i64);
            // SAFETY: verified code only ever leads to its own instructions, and handlers keep a lane active. Nothing
            // else refers to the shared state between them.
            unsafe {
                loop {
                    tally::count(Work::Dispatch, 1);
                    let next = ((*instr).handler)(self, instr, Chain::WHOLE);
                    if next.is_null() {
                        if self.lanes_done == 0 {
                            return;
                        }
                        break;
                    }
                    instr = next;
                    (*shared).allowance.charge(steps);
                    if (*shared).allowance.is_spent() {
                        break;
                    }
                }
                let pc = self.pc_of(&*instr);
                self.stop(Stop::Paused(pc), pc);
            }
        }

        #[inline(always)]
        pub(in crate::exec) fn each_lane(
            &mut self,
            all: bool,
            mut f: impl FnMut(&mut Self, usize) -> Option<()>,
        ) -> Option<()> {
            self.each_lane_of_slice(all, &mut f)
        }

        #[inline(never)]
        fn each_lane_of_slice(&mut self, all: bool, f: &mut dyn FnMut(&mut Self, usize) -> Option<()>) -> Option<()> {
            let lanes = self.extent();
            for lane in self.first_undone().max(lanes.start)..lanes.end {
                if self.active.bits(lane / BLOCK) >> (lane % BLOCK) & 1 != 0 {
                    f(self, lane)?;
                    if !all || lane + 1 == lanes.end {
                        break;
                    }
                    self.pay_toll(lane + 1)?;
                }
            }
            self.shared_mut().allowance.charge_toll();
            Some(())
        }
    }
}
