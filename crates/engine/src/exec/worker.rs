//! Runs units of a launch on one thread, and can stop and go on at any back edge, or wherever a [slice](super::slice) ends.

#[cfg(all(feature = "std", feature = "printf"))]
mod printing;
#[cfg(feature = "check")]
mod watched;

use core::ops::Range;
use core::ptr;

use super::chunk::{Chunk, Shared, Stop};
use super::code::Code;
use super::geometry::{Geometry, Tile};
use super::mask::{BLOCK, Mask};
use super::memory::{OutOfBounds, Placement, Region};
use super::registers::Registers;
use super::slice::{Allowance, Uncleared};
use super::trap::{Stopped, Trap};
use super::workspace::{ALIGN, Target, Workspace};
use crate::bytecode::{Axis, Reg};
use crate::interface::FaultKind;

/// What all the workers of a launch have in common.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub code: &'a Code,
    pub geometry: Geometry,
    /// Made for this code and geometry.
    pub workspace: Workspace,
    /// The by-value arguments, little-endian.
    pub arguments: &'a [u8],
    pub address_mask: u64,
    pub out_of_bounds: OutOfBounds,
    /// The one thing that may differ from call to call.
    #[cfg(feature = "printf")]
    pub printer: &'a super::Printer<'a>,
}

/// Why a worker gave control back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// It has finished the units that it was given.
    Idle,
    /// It has used its fuel, or the allowance of its slice.
    Paused,
}

/// How far a worker is within the first of its units.
#[derive(Clone, Copy)]
struct Cursor {
    index: u64,
    unit: Tile,
    chunks: usize,
    /// The chunk whose turn it is.
    turn: usize,
    /// Whether the chunks have yet to start, rather than waiting at a barrier.
    is_first_round: bool,
    /// The first chunk to end this round, and how it stopped. The others must do the same.
    expected: Option<(usize, Stop)>,
    /// Whether a chunk has yielded since the first had its turn, so that the round is not over.
    has_yielded: bool,
    /// Whether every chunk has had a turn in this round, so that only those that yielded get another.
    is_repeat: bool,
    /// The instruction at which the chunk whose turn it is was paused.
    paused_at: Option<u32>,
}

impl Cursor {
    const NONE: Self = Self {
        index: u64::MAX,
        unit: Tile { origin: [0; 3], extent: [0; 3] },
        chunks: 0,
        turn: 0,
        is_first_round: true,
        expected: None,
        has_yielded: false,
        is_repeat: false,
        paused_at: None,
    };

    /// Moves on from a chunk that has yielded or has ended the round. After the round's last turn comes `chunks`.
    fn pass_turn(&mut self, has_yielded: bool) {
        self.has_yielded |= has_yielded;
        self.turn += 1;
        if self.turn == self.chunks {
            self.is_repeat = core::mem::take(&mut self.has_yielded);
            if self.is_repeat {
                (self.turn, self.is_first_round) = (0, false);
            }
        }
    }
}

pub struct Worker {
    memory: *mut u8,
    /// The units left to run, the one in flight first.
    pub units: Range<u64>,
    /// Between units, it is at the start of the one that was finished last.
    cursor: Cursor,
    is_in_unit: bool,
    uncleared: Uncleared,
    /// The work-items that have finished.
    pub finished: u64,
    /// The first stray access that was let pass.
    pub ignored: Option<Stopped>,
}

// SAFETY: a worker has the only pointers to its own memory, and `memory::raw` explains the sharing of regions. The
// printer is `Sync` and is replaced on each `advance`, and a worker that is watched stays on its thread.
unsafe impl Send for Worker {}

impl Worker {
    /// Lays out a worker in `memory` and runs the prologue. `fill` describes the regions, whose number the workspace
    /// was made for. Gives `None` if the memory is too small, or a local or private region does not fit its space.
    ///
    /// # Safety
    /// The job's workspace must be made for its code and geometry, and `units` only ever be among the geometry's. Once
    /// an observer has panicked, only `advance_watched` may run it.
    ///
    /// For as long as the worker is used, `memory` must be left to it alone, the job's code must stay alive, and the
    /// regions' host memory must stay valid and be reached through no reference while the worker runs. Every later
    /// call must pass the same job.
    pub unsafe fn new(
        job: &Job,
        memory: &mut [core::mem::MaybeUninit<u8>],
        region_count: usize,
        fill: impl FnOnce(&mut [Region]),
    ) -> Option<Self> {
        let layout = &job.workspace;
        let memory = memory.get_mut(..layout.size())?;
        // Nothing may be left uninitialised that a prologue or an observer can read.
        // SAFETY: these bytes are the slice's. `fill` would go a byte at a time where code is kept small.
        unsafe { memory.as_mut_ptr().write_bytes(0, memory.len()) };
        let skip = memory.as_ptr().addr().wrapping_neg() % ALIGN;
        let memory = memory.as_mut_ptr().cast::<u8>().wrapping_add(skip);
        if region_count > (layout.local - layout.regions) / size_of::<Region>() {
            return None;
        }
        let table = memory.wrapping_add(layout.regions).cast::<Region>();
        // SAFETY: the table has room for this many, and each entry is written before a reference to it is made.
        let regions = unsafe {
            (0..region_count).for_each(|index| table.add(index).write(Region::NULL));
            core::slice::from_raw_parts_mut(table, region_count)
        };
        fill(regions);
        let group_stride = if job.geometry.groups_per_chunk() > 1 { layout.group_stride } else { 0 };
        let (private_room, _interleaving) = layout.private_room(job.code);
        for region in regions {
            let (start, room) = match region.placement {
                Placement::Host { .. } => (0, region.len),
                Placement::Local(start) => (start, layout.group_stride),
                Placement::Private(start) if start % 4 == 0 => (start, private_room),
                Placement::Private(_) => return None,
            };
            room.checked_sub(start)?.checked_sub(region.len)?;
            *region = region.bound(memory.wrapping_add(layout.local), group_stride);
        }

        let last_lane = job.geometry.width() - 1;
        let mut shared = Shared {
            regions: ptr::slice_from_raw_parts(table, region_count),
            #[cfg(not(small))]
            region_bytes: region_count * size_of::<Region>(),
            address_mask: job.address_mask,
            group_of_block: [0; _],
            whole_groups: layout.frame_count == 1,
            #[cfg(not(small))]
            has_gaps: job.geometry.has_gaps(),
            #[cfg(not(small))]
            interleaving: _interleaving,
            concurrent: false,
            out_of_bounds: job.out_of_bounds,
            allowance: Allowance::of(i64::MAX),
            #[cfg(not(small))]
            last_origins: [0; _],
            trap: None,
            ignored: None,
            #[cfg(feature = "printf")]
            printer: &|_, _| true,
            #[cfg(feature = "check")]
            watch: None,
        };
        for (block, group) in shared.group_of_block.iter_mut().enumerate().take(last_lane / BLOCK + 1) {
            *group = job.geometry.coordinate(block * BLOCK, Axis::Group) as u8;
        }
        let mut worker = Self {
            memory,
            units: 0..0,
            cursor: Cursor::NONE,
            is_in_unit: false,
            uncleared: Uncleared::NONE,
            finished: 0,
            ignored: None,
        };
        // SAFETY: the memory is aligned, and has room for the shared state and for each frame.
        unsafe {
            memory.cast::<Shared>().write(shared);
            (0..layout.frame_count).for_each(|frame| worker.prepare_frame(job, frame));
        }
        Some(worker)
    }

    fn frame(&self, job: &Job, index: usize) -> *mut u8 {
        let layout = &job.workspace;
        self.memory.wrapping_add(layout.frames + index.min(layout.frame_count - 1) * layout.frame_size)
    }

    fn shared(&mut self) -> &mut Shared {
        // SAFETY: `new` wrote it, and no chunk is running.
        unsafe { &mut *self.memory.cast() }
    }

    /// Fills a frame's registers with what holds for the whole launch. The memory must be zeroed and laid out for `job`, with its
    /// shared state written.
    unsafe fn prepare_frame(&mut self, job: &Job, index: usize) {
        let (layout, code, frame) = (&job.workspace, job.code, self.frame(job, index));
        // SAFETY: the workspace gives each part its room within the frame, and verified code declares registers for
        // its constants, inputs and axes.
        unsafe {
            let (uniforms, varyings) =
                (frame.add(layout.uniforms).cast::<u64>(), frame.add(layout.varyings).cast::<u32>());
            uniforms.copy_from_nonoverlapping(code.constants.as_ptr(), code.constants.len());
            for (register, &axis) in code.axes.iter().enumerate() {
                let lanes = core::slice::from_raw_parts_mut(varyings.add(register * layout.lanes), layout.lanes);
                job.geometry.fill_coordinates(axis, lanes);
            }
            let places = frame.add(Workspace::places(&Target::NATIVE, layout.uniforms, code)).cast();
            let registers = Registers::new(uniforms, places, varyings, code.extent.varyings as usize, layout.lanes);
            let waiting = ptr::slice_from_raw_parts_mut(frame.add(layout.waiting).cast(), layout.waiting_capacity);
            let chunk = frame.cast::<Chunk>();
            chunk.write(Chunk::new(
                code.instrs.as_ptr(),
                self.memory.cast(),
                registers,
                waiting,
                frame.add(layout.private),
            ));
            set_inputs(job, registers, None);
            (*chunk).started = Mask::first(job.geometry.width());
            (*chunk).start(0);
            (*chunk).run();
        }
    }

    /// Runs until the units are done or `fuel`, which counts down, has run out. `concurrent` says whether other
    /// threads run the same launch meanwhile. After a fault the worker must not be advanced again.
    pub fn advance(&mut self, job: &Job, fuel: &mut i64, concurrent: bool) -> Result<Progress, Stopped> {
        (self.shared().concurrent, self.shared().allowance) = (concurrent, Allowance::of(*fuel));
        #[cfg(feature = "printf")]
        {
            // SAFETY: this changes only a lifetime, and chunks use the printer only during this call.
            self.shared().printer =
                unsafe { core::mem::transmute::<&super::Printer<'_>, *const super::Printer<'static>>(job.printer) };
        }
        while !self.units.is_empty() {
            if *fuel <= 0 || self.shared().allowance.is_spent() {
                return Ok(Progress::Paused);
            }
            if !self.is_in_unit {
                *fuel -= self.begin_unit(job);
            }
            if !self.uncleared.is_empty() {
                self.uncleared.clear_some();
                self.shared().allowance.charge_toll();
                continue;
            }
            let stop = self.run_turn(job, fuel);
            self.shared().allowance.charge_toll();
            if self.ignored.is_none()
                && let Some(trap) = self.shared().ignored
            {
                self.ignored = Some(place(job, &self.cursor, trap));
            }
            let cursor = &mut self.cursor;
            cursor.paused_at = None;
            match stop {
                Stop::Trapped => {
                    let fallback = Trap { kind: FaultKind::Unreachable, pc: u32::MAX, lane: 0, access: None };
                    let trap = self.shared().trap.unwrap_or(fallback);
                    return Err(place(job, &self.cursor, trap));
                }
                Stop::Paused(pc) => cursor.paused_at = Some(pc),
                Stop::Done | Stop::Barrier(_) => {
                    let first = *cursor.expected.get_or_insert((cursor.turn, stop));
                    if stop != first.1 {
                        return Err(divergence(job, *cursor, first, stop));
                    }
                    cursor.pass_turn(false);
                }
                Stop::Yielded => cursor.pass_turn(true),
            }
            if cursor.turn == cursor.chunks {
                (cursor.turn, cursor.is_first_round, cursor.expected) = (0, stop == Stop::Done, None);
                if stop == Stop::Done {
                    self.finished += cursor.unit.volume();
                    self.units.start += 1;
                    self.is_in_unit = false;
                }
            }
        }
        Ok(Progress::Idle)
    }

    /// The cursor is changed in place. Copying it would wait for the last chunk's stores to reach the cache.
    /// Gives the steps that it took.
    fn begin_unit(&mut self, job: &Job) -> i64 {
        let (layout, cursor) = (&job.workspace, &mut self.cursor);
        // Memory starts as zeros, so that a kernel that reads before it writes gives the same bits at any width.
        // SAFETY: this is the local memory's part of the worker's own memory.
        let steps = unsafe { self.uncleared.set(self.memory.add(layout.local), layout.frames - layout.local) };
        if cursor.index.checked_add(1) == Some(self.units.start) {
            job.geometry.step_unit(&mut cursor.unit);
        } else {
            cursor.unit = job.geometry.unit(self.units.start);
        }
        (cursor.index, cursor.chunks) = (self.units.start, job.geometry.chunks_in(&cursor.unit));
        self.is_in_unit = true;
        steps
    }

    /// Starts or resumes the chunk whose turn it is.
    fn run_turn(&mut self, job: &Job, fuel: &mut i64) -> Stop {
        let (layout, code, cursor) = (&job.workspace, job.code, &self.cursor);
        // SAFETY: `new` prepared the frame for this job, and only this worker uses it. The chunk is either started
        // here or was stopped at a barrier or for fuel.
        unsafe {
            let chunk = &mut *self.frame(job, cursor.turn).cast::<Chunk>();
            if cursor.is_repeat && matches!(chunk.stop, Stop::Done | Stop::Barrier(_)) {
                return chunk.stop;
            }
            #[cfg(not(small))]
            if code.extent.scalar_lanes != 0 && layout.private < layout.frame_size {
                chunk.open_private();
            }
            chunk.fuel = *fuel;
            if cursor.is_first_round && cursor.paused_at.is_none() {
                let part = (cursor.chunks > 1).then(|| job.geometry.chunk(&cursor.unit, cursor.turn));
                let tile = part.as_ref().unwrap_or(&cursor.unit);
                chunk.fuel -= self.uncleared.set(chunk.private, layout.frame_size - layout.private);
                set_inputs(job, chunk.registers, Some((&cursor.unit, tile)));
                let width = job.geometry.width();
                if tile.volume() != width as u64 || chunk.started.count() as usize != width {
                    chunk.started = job.geometry.lanes(tile);
                }
                chunk.start(code.extent.body);
                chunk.fuel -=
                    (code.instrs.len() as i64 - i64::from(code.extent.body)) * i64::from(chunk.active.count());
            }
            let stop = if self.uncleared.is_empty() { chunk.run() } else { Stop::Paused(u32::MAX) };
            *fuel = chunk.fuel;
            stop
        }
    }

    /// A work-item that is running or about to, for a launch that is being stopped from outside.
    pub fn whereabouts(&self, job: &Job, kind: FaultKind) -> Option<Stopped> {
        let Some(cursor) = self.is_in_unit.then_some(&self.cursor) else {
            let position = job.geometry.unit(self.units.clone().next()?).origin;
            return Some(Stopped { kind, pc: u32::MAX, position, access: None });
        };
        // SAFETY: `new` prepared the frame, and no chunk is running.
        let chunk = unsafe { &*self.frame(job, cursor.turn).cast::<Chunk>() };
        let (pc, lane) = cursor.paused_at.map_or((u32::MAX, 0), |pc| (pc, chunk.active.lowest() as u16));
        Some(place(job, cursor, Trap { kind, pc, lane, access: None }))
    }
}

/// Sets the inputs that belong to a chunk of a unit, or with `None` those that belong to the launch.
/// The registers must be those of a frame of this job.
unsafe fn set_inputs(job: &Job, registers: Registers, tiles: Option<(&Tile, &Tile)>) {
    let nowhere = Tile::default();
    let (unit, chunk) = tiles.unwrap_or((&nowhere, &nowhere));
    for (slot, &input) in (job.code.constants.len() as u32..).zip(job.code.inputs.iter()) {
        if input.is_per_chunk() == tiles.is_some() {
            let value = job.geometry.input(input, job.arguments, unit, chunk);
            // SAFETY: verified code declares a register for each input.
            unsafe { registers.set_uniform(Reg::uniform(slot), value) };
        }
    }
}

fn place(job: &Job, cursor: &Cursor, trap: Trap) -> Stopped {
    let position = job.geometry.position(&cursor.unit, cursor.turn, trap.lane.into());
    Stopped { kind: trap.kind, pc: trap.pc, position, access: trap.access }
}

/// Blames a barrier, and a work-item that reached it, when two chunks of a work-group stop differently.
fn divergence(job: &Job, mut cursor: Cursor, (first, expected): (usize, Stop), stop: Stop) -> Stopped {
    let (pc, turn) = match (expected, stop) {
        (Stop::Barrier(pc), _) => (pc, first),
        (_, Stop::Barrier(pc)) => (pc, cursor.turn),
        (_, Stop::Done | Stop::Paused(_) | Stop::Yielded | Stop::Trapped) => (u32::MAX, cursor.turn),
    };
    cursor.turn = turn;
    place(job, &cursor, Trap { kind: FaultKind::BarrierDivergence, pc, lane: 0, access: None })
}
