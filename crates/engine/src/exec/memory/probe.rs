//! The instructions that hand a chunk to an observer, and what the observer sees of it.
//!
//! Only a kernel that was built to be observed has them. Its chunks are runs of one work-group's linear local ids.

use core::ops::{ControlFlow, Range};

use super::private;
use super::raw::Stored;
use super::region::Placement;
use crate::bytecode::{Reg, forms};
use crate::exec::chunk::{Chunk, Stop};
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::{BLOCK, MAX_WIDTH};

/// Takes a probe's number and the chunk that reached it. `Break` suspends the chunk there.
pub type Hook<'a> = dyn FnMut(u32, &mut View) -> ControlFlow<()> + 'a;

/// A worker's tie to its observer.
#[derive(Clone, Copy)]
pub(in crate::exec) struct Watch {
    /// Set, and valid, while the worker advances.
    pub hook: Option<*mut Hook<'static>>,
    /// Whether an access that would fault reads zero or is dropped.
    pub forgives: bool,
    /// If a chunk is suspended at a probe, the fuel that it had, which may be less than none.
    pub suspended: Option<i64>,
    /// The chunks of a work-group: where they start, their distance, their number and their lanes.
    pub frames: *mut u8,
    pub frame_size: usize,
    pub frame_count: usize,
    pub width: usize,
}

/// Shows six 64-bit operands to the observer, which sets the result if it `ASKS`.
///
/// A chunk that is suspended stops as if it had no fuel, and comes back to this instruction. Its launch is left at
/// least one step meanwhile, so that a suspension never spends a budget, and what was lent is taken back here.
pub struct Probe<const ASKS: bool>;

impl<const ASKS: bool> Handler for Probe<ASKS> {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr {
        let Some(watch @ Watch { hook: Some(hook), .. }) = chunk.shared().watch else {
            let result = ASKS.then(|| instr.of::<forms::Probe>().result);
            // SAFETY: verified to be a varying register.
            unsafe { answer(chunk, result, Lanes::of(chunk), |_| 0) };
            return next;
        };
        if let Some(fuel) = watch.suspended {
            chunk.fuel -= fuel.max(1) - fuel;
            chunk.shared_mut().watch = Some(Watch { suspended: None, ..watch });
            return next;
        }
        let mut view = View {
            instr: Some(instr),
            result: ASKS.then(|| instr.of::<forms::Probe>().result),
            ..View::of(chunk, watch)
        };
        // SAFETY: the worker keeps the hook alive, and to itself, while it advances.
        let flow = unsafe { (*hook)(instr.of::<forms::Probe>().number, &mut view) };
        let (forgives, waits) = (view.watch.forgives, view.waits);
        let suspended = flow.is_break().then(|| core::mem::take(&mut chunk.fuel));
        chunk.shared_mut().watch = Some(Watch { forgives, suspended, ..watch });
        let pc = chunk.pc_of(instr);
        match flow {
            ControlFlow::Break(()) => chunk.stop(Stop::Paused(pc), pc),
            ControlFlow::Continue(()) if waits => chunk.stop(Stop::Yielded, pc),
            ControlFlow::Continue(()) => next,
        }
    }
}

/// `result` must be a varying register of the chunk, and `lanes` among its lanes.
#[inline]
unsafe fn answer(chunk: &Chunk, result: Option<Reg>, lanes: Lanes, value: impl Fn(usize) -> u64) {
    let Some(result) = result else { return };
    for run in lanes.runs() {
        // SAFETY: passed on from the caller; each arm has the width that the register itself records.
        unsafe {
            let (wide, narrow) = (chunk.registers.varying::<u64>(result), chunk.registers.varying::<u32>(result));
            match result.is_wide() {
                true => run.for_each(|lane| wide.add(lane).write(value(lane))),
                false => run.for_each(|lane| narrow.add(lane).write(value(lane) as u32)),
            }
        }
    }
}

/// A set of a chunk's lanes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Lanes([u64; MAX_WIDTH.div_ceil(64)]);

impl Lanes {
    fn of(chunk: &Chunk) -> Self {
        let mut lanes = Self::default();
        for block in chunk.active.blocks() {
            lanes.0[block * BLOCK / 64] |= u64::from(chunk.active.bits(block)) << (block * BLOCK % 64);
        }
        lanes
    }

    pub fn contains(&self, lane: usize) -> bool {
        self.0.get(lane / 64).is_some_and(|word| word >> (lane % 64) & 1 != 0)
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The lanes as runs of neighbours, lowest first.
    pub fn runs(self) -> impl Iterator<Item = Range<usize>> {
        let (mut words, mut index) = (self.0, 0);
        core::iter::from_fn(move || {
            while *words.get(index)? == 0 {
                index += 1;
            }
            let word = words[index];
            // Adding its lowest bit clears a run, and sets the bit after it.
            let carried = word.wrapping_add(word & word.wrapping_neg());
            words[index] &= carried;
            Some(index * 64 + word.trailing_zeros() as usize..index * 64 + carried.trailing_zeros() as usize)
        })
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.runs().flatten()
    }

    /// Each run of 32 lanes that has one in the set: its first lane, and a bit for each.
    pub fn by_32(self) -> impl Iterator<Item = (usize, u32)> {
        let runs = (0..MAX_WIDTH).step_by(32).map(move |start| (start, (self.0[start / 64] >> (start % 64)) as u32));
        runs.filter(|&(_, bits)| bits != 0)
    }

    /// The lanes for which `test` holds, and the others.
    pub fn partition(self, mut test: impl FnMut(usize) -> bool) -> [Self; 2] {
        let mut parts = [Self::default(); 2];
        self.iter().for_each(|lane| parts[usize::from(!test(lane))].0[lane / 64] |= 1 << (lane % 64));
        parts
    }
}

/// An operand's value in each lane.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    values: &'a [u64],
    /// Zero if there is one value for all lanes.
    index_mask: usize,
}

impl Column<'_> {
    #[inline(always)]
    pub fn get(self, lane: usize) -> u64 {
        self.values[lane & self.index_mask]
    }

    /// The value, if it is known to be the same in every lane.
    pub fn uniform(self) -> Option<u64> {
        (self.index_mask == 0).then(|| self.values[0])
    }

    /// The bits that `f` sets for any of `lanes`.
    #[inline]
    pub fn union(self, lanes: Lanes, f: impl Fn(u64) -> u64) -> u64 {
        let of_run = |run: Range<usize>| self.values[run].iter().fold(0, |all, &value| all | f(value));
        self.uniform().map_or_else(|| lanes.runs().fold(0, |all, run| all | of_run(run)), &f)
    }
}

/// A chunk that has reached a probe, or has stopped.
pub struct View<'a> {
    chunk: &'a Chunk,
    watch: Watch,
    instr: Option<&'a Instr>,
    result: Option<Reg>,
    lanes: Lanes,
    frame: usize,
    waits: bool,
}

impl<'a> View<'a> {
    /// The chunk must be one of the watch's frames.
    pub(in crate::exec) fn of(chunk: &'a Chunk, watch: Watch) -> Self {
        let frame = (core::ptr::from_ref(chunk).addr() - watch.frames.addr()) / watch.frame_size;
        Self { chunk, watch, instr: None, result: None, lanes: Lanes::of(chunk), frame, waits: false }
    }

    /// Another view of the chunk, which has no operands and cannot answer.
    pub fn again(&self) -> View<'_> {
        View::of(self.chunk, self.watch)
    }

    /// The active lanes.
    pub fn lanes(&self) -> Lanes {
        self.lanes
    }

    /// The lanes of a chunk, active or not.
    pub fn width(&self) -> usize {
        self.watch.width
    }

    /// The linear local id of lane 0.
    pub fn first(&self) -> usize {
        self.frame * self.watch.width
    }

    /// Where the probe is in the code. A chunk always runs the earliest instruction that has any lanes.
    pub fn position(&self) -> u32 {
        self.instr.map_or(0, |instr| self.chunk.pc_of(instr))
    }

    /// Lets each of the group's other chunks have a turn, after which this one comes to the same probe again.
    pub fn wait(&mut self) {
        self.waits = true;
    }

    /// One of the probe's operands.
    #[inline]
    pub fn operand(&self, index: usize) -> Column<'_> {
        let Some(reg) = self.instr.and_then(|instr| instr.of::<forms::Probe>().shown.get(index).copied()) else {
            return Column { values: &[0], index_mask: 0 };
        };
        let registers = self.chunk.registers;
        // SAFETY: verified to be a declared uniform or 64-bit register. Registers start as zeros, and only `answer`
        // writes one while there is a view, which it cannot while a column borrows that.
        unsafe {
            let (start, len, index_mask) = match reg.is_varying() {
                true => (registers.varying::<u64>(reg), registers.lanes, usize::MAX),
                false => (registers.uniforms.add(reg.index() as usize), 1, 0),
            };
            Column { values: core::slice::from_raw_parts(start, len), index_mask }
        }
    }

    /// Sets the probe's result in each active lane.
    #[inline]
    pub fn answer(&mut self, value: impl Fn(usize) -> u64) {
        // SAFETY: verified to be a varying register, and the lanes are the active ones.
        unsafe { answer(self.chunk, self.result, self.lanes, value) }
    }

    /// From now on, whether an access that would fault reads zero or is dropped.
    pub fn forgive(&mut self, forgives: bool) {
        self.watch.forgives = forgives;
    }

    /// A byte of a region, as the work-item with this linear local id would read it.
    pub fn read(&self, region: usize, item: usize, offset: u64) -> Option<u8> {
        // SAFETY: `place` gives only bytes of the region.
        self.place(region, item, offset).map(|place| unsafe { u8::read(place) } as u8)
    }

    /// Changes that byte, if the work-item could.
    pub fn write(&mut self, region: usize, item: usize, offset: u64, byte: u8) -> Option<()> {
        let is_read_only =
            matches!(self.chunk.region(region as u64).placement, Placement::Host { writable: false, .. });
        let place = self.place(region, item, offset).filter(|_| !is_read_only)?;
        // SAFETY: it is a byte of a writable region, and no column borrows the view.
        unsafe { u8::write(place, byte.into()) };
        Some(())
    }

    /// Where that byte is, if the offset is within the region and the work-item within a chunk.
    fn place(&self, region: usize, item: usize, offset: u64) -> Option<*mut u8> {
        let region = self.chunk.region(region as u64);
        let offset = usize::try_from(offset).ok().filter(|&offset| offset < region.len)?;
        let (frame, lane) = (item / self.watch.width, item % self.watch.width);
        Some(match region.placement {
            Placement::Private(start) if frame == self.frame => private::byte(self.chunk, lane, start + offset),
            Placement::Private(start) if frame < self.watch.frame_count => {
                // SAFETY: the worker prepared a chunk in every frame, and only this view's is running.
                let chunk = unsafe { &*self.watch.frames.add(frame * self.watch.frame_size).cast::<Chunk>() };
                private::byte(chunk, lane, start + offset)
            }
            Placement::Private(_) => return None,
            Placement::Host { .. } | Placement::Local(_) => region.starts(self.chunk, offset)(0),
        })
    }
}
