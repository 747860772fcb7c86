//! The state of one chunk, and the loop that runs it.
//!
//! Lanes that a branch sends elsewhere wait at their target, and the chunk always runs the earliest instruction that
//! has any lanes. Blocks are laid out in topological order with each loop contiguous, so lanes meet again as soon as
//! they can, and all lanes still in a loop take its back edge together.

#[cfg(all(feature = "std", feature = "printf"))]
mod places;

use core::ptr;

use super::chain::Chain;
use super::code::Instr;
use super::mask::{MAX_BLOCKS, Mask};
use super::memory::{OutOfBounds, Region, Strays};
use super::registers::Registers;
use super::slice::Allowance;
use super::tally::{self, Work};
use super::trap::{Trap, TrappedAccess};
use crate::interface::FaultKind;

/// Lanes that wait at an instruction.
#[derive(Clone, Copy)]
pub(super) struct Waiting {
    pc: u32,
    lanes: Mask,
}

/// Why a chunk gave control back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// Every lane has returned.
    Done,
    /// Every lane is at the barrier with this index.
    Barrier(u32),
    /// The fuel ran out at the back edge with this index, an observer suspended it at that probe, or a
    /// microcontroller's slice ended at that instruction.
    Paused(u32),
    /// It lets the work-group's other chunks have a turn.
    Yielded,
    /// A lane faulted, as [`Shared::trap`] records.
    Trapped,
}

/// What all the chunks of a worker have in common.
pub(super) struct Shared {
    pub regions: *const [Region],
    /// The size of that table.
    #[cfg(not(small))]
    pub region_bytes: usize,
    /// The bits of an address: 32 or 64 ones.
    pub address_mask: u64,
    /// For each block, which of the chunk's work-groups it belongs to. Used only if groups are whole blocks.
    pub group_of_block: [u8; MAX_BLOCKS],
    /// Whether no work-group extends beyond its chunk, so that a barrier has nothing to wait for.
    pub whole_groups: bool,
    /// Whether there is padding between a chunk's work-groups, so that a lane's place along x is not its number.
    #[cfg(not(small))]
    pub has_gaps: bool,
    /// Among how many lanes private memory is interleaved.
    #[cfg(not(small))]
    pub interleaving: usize,
    /// Whether other threads run the same launch just now.
    pub concurrent: bool,
    pub out_of_bounds: OutOfBounds,
    pub allowance: Allowance,
    /// Where accesses last started, by the low bits of their instructions' addresses. It only guides prefetching.
    #[cfg(not(small))]
    pub last_origins: [usize; 32],
    pub trap: Option<Trap>,
    /// The first stray access that was let pass.
    pub ignored: Option<Trap>,
    /// Valid while the worker advances.
    #[cfg(feature = "printf")]
    pub printer: *const super::Printer<'static>,
    #[cfg(feature = "check")]
    pub watch: Option<super::memory::probe::Watch>,
}

/// A chunk in flight. It lives at the start of its frame in the worker's memory, which its pointers point into.
pub(super) struct Chunk {
    pub(super) registers: Registers,
    pub(super) active: Mask,
    /// The lanes that the chunk started with.
    pub(super) started: Mask,
    pub(super) fuel: i64,
    pub(super) shared: *mut Shared,
    pub(super) private: *mut u8,
    code: *const Instr,
    /// Sorted with the earliest instruction last.
    waiting: *mut [Waiting],
    waiting_len: usize,
    /// The earliest instruction at which lanes wait, or `u32::MAX`.
    earliest: u32,
    /// Where the active lanes go on when the chunk next runs.
    pc: u32,
    /// If a slice ended within that instruction, the lane at which it goes on.
    pub(super) lanes_done: u16,
    /// The lowest active lane, and the one after the highest.
    #[cfg(small)]
    extent: [u8; 2],
    pub(super) stop: Stop,
    pub(super) strays: Strays,
}

impl Chunk {
    /// All the pointers must stay valid, and be used by nothing else while the chunk runs.
    pub(super) unsafe fn new(
        code: *const Instr,
        shared: *mut Shared,
        registers: Registers,
        waiting: *mut [Waiting],
        private: *mut u8,
    ) -> Self {
        Self {
            registers,
            active: Mask::EMPTY,
            started: Mask::EMPTY,
            fuel: 0,
            shared,
            private,
            code,
            waiting,
            waiting_len: 0,
            earliest: u32::MAX,
            pc: 0,
            lanes_done: 0,
            #[cfg(small)]
            extent: [0; 2],
            stop: Stop::Done,
            strays: Strays::NONE,
        }
    }

    /// Points the chunk at the prologue or the body, with the lanes in `started`, which must not be empty.
    pub(super) fn start(&mut self, pc: u32) {
        self.active = self.started;
        self.note_active();
        (self.pc, self.waiting_len, self.earliest) = (pc, 0, u32::MAX);
        self.strays = Strays::NONE;
    }

    /// Runs a chunk that was started, or that stopped at a barrier or for fuel.
    pub(super) unsafe fn run(&mut self) -> Stop {
        // SAFETY: passed on from the caller.
        unsafe { self.run_from(self.at(self.pc)) };
        self.stop
    }

    #[cfg(not(small))]
    #[inline(always)]
    unsafe fn run_from(&mut self, mut instr: *const Instr) {
        while !instr.is_null() {
            tally::count(Work::Dispatch, 1);
            // SAFETY: verified code only ever leads to its own instructions, and handlers keep a lane active.
            instr = unsafe { ((*instr).handler)(self, instr, Chain::WHOLE) };
        }
    }

    #[inline(always)]
    pub(super) fn shared(&self) -> &Shared {
        // SAFETY: valid by the contract of `new`, and written only through `shared_mut` while the chunk runs.
        unsafe { &*self.shared }
    }

    #[inline(always)]
    pub(super) fn shared_mut(&mut self) -> &mut Shared {
        // SAFETY: valid and exclusive by the contract of `new`.
        unsafe { &mut *self.shared }
    }

    #[inline(always)]
    pub(super) fn at(&self, pc: u32) -> *const Instr {
        self.code.wrapping_add(pc as usize)
    }

    /// Must follow each change to the active lanes.
    #[cfg_attr(small, inline(never))]
    #[cfg_attr(not(small), inline(always))]
    pub(super) fn note_active(&mut self) {
        #[cfg(small)]
        {
            let lanes = self.active.extent();
            self.extent = [lanes.start as u8, lanes.end as u8];
        }
    }

    /// The lanes from the lowest active one to the highest.
    #[cfg(small)]
    #[inline(always)]
    pub(super) fn extent(&self) -> core::ops::Range<usize> {
        self.extent[0].into()..self.extent[1].into()
    }

    /// A reference covers one instruction, so the next is reached from the start of the code.
    #[cfg(small)]
    pub(super) fn after(&self, instr: &Instr) -> *const Instr {
        self.code.with_addr(ptr::from_ref(instr).addr()).wrapping_add(1)
    }

    pub(super) fn pc_of(&self, instr: &Instr) -> u32 {
        ((ptr::from_ref(instr).addr() - self.code.addr()) / size_of::<Instr>()) as u32
    }

    /// Sends the active lanes forward to `target`, and gives the instruction to run next.
    #[inline(always)]
    pub(super) fn go_to(&mut self, target: u32) -> *const Instr {
        self.go_straight_to(target).unwrap_or_else(|| self.meet_at(target))
    }

    /// The same, if no lanes wait at `target` or before it.
    #[inline(always)]
    pub(super) fn go_straight_to(&self, target: u32) -> Option<*const Instr> {
        (target < self.earliest).then(|| self.at(target))
    }

    #[inline(never)]
    fn meet_at(&mut self, target: u32) -> *const Instr {
        let lanes = self.active;
        if target == self.earliest {
            let next = self.resume();
            self.active.merge(&lanes);
            self.note_active();
            return next;
        }
        if self.park(target, &lanes) { self.resume() } else { ptr::null() }
    }

    /// Makes `lanes` wait at `pc`. If there is no room, which would mean that `max_waiting` is wrong, it faults and gives false.
    #[inline]
    pub(super) fn park(&mut self, pc: u32, lanes: &Mask) -> bool {
        // SAFETY: valid and exclusive by the contract of `new`; zeroed memory is a valid `Waiting`.
        let waiting = unsafe { &mut *self.waiting };
        let len = self.waiting_len;
        let mut place = len;
        while let Some(entry) = waiting.get_mut(place.wrapping_sub(1)).filter(|entry| entry.pc <= pc) {
            if entry.pc == pc {
                entry.lanes.merge(lanes);
                return true;
            }
            place -= 1;
        }
        let Some(moved) = waiting.get_mut(place..=len) else {
            self.trap(FaultKind::Unreachable, pc, lanes.lowest(), None);
            return false;
        };
        for index in (1..moved.len()).rev() {
            moved[index] = moved[index - 1];
        }
        if let Some(entry) = moved.first_mut() {
            *entry = Waiting { pc, lanes: *lanes };
        }
        self.waiting_len += 1;
        self.earliest = self.earliest.min(pc);
        true
    }

    /// Drops the active lanes in favour of those that wait earliest.
    #[inline]
    pub(super) fn resume(&mut self) -> *const Instr {
        // SAFETY: as in `park`.
        let waiting = unsafe { &*self.waiting };
        let Some(entry) = waiting.get(self.waiting_len.wrapping_sub(1)) else {
            return self.stop(Stop::Done, 0);
        };
        self.active = entry.lanes;
        self.note_active();
        self.waiting_len -= 1;
        self.earliest = waiting.get(self.waiting_len.wrapping_sub(1)).map_or(u32::MAX, |next| next.pc);
        self.at(entry.pc)
    }

    /// Gives control back, to go on at `pc`.
    pub(super) fn stop(&mut self, stop: Stop, pc: u32) -> *const Instr {
        (self.stop, self.pc) = (stop, pc);
        ptr::null()
    }

    #[cold]
    pub(super) fn trap(
        &mut self,
        kind: FaultKind,
        pc: u32,
        lane: usize,
        access: Option<TrappedAccess>,
    ) -> *const Instr {
        self.shared_mut().trap = Some(Trap { kind, pc, lane: lane as u16, access });
        self.stop(Stop::Trapped, pc)
    }
}
