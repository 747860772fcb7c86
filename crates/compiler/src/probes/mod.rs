//! The probes of a kernel: what each one tells an observer or asks of it.
//!
//! A reader adds those that only it can know of, and `instrument` the rest. Neither knows who listens.

pub(crate) mod instrument;
pub(crate) mod settle;
pub mod symbols;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use self::symbols::{Id, Place, Symbols};

/// Which probes a kernel is built with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Accesses, synchronisation, unset values and hazards.
    Check,
    /// Accesses, barriers, and a step for each run of instructions from one line.
    Profile,
    /// Accesses, unset values, a step for each instruction, and every value.
    Debug,
}

/// Where an unset value came from, as an index into [`Probed::origins`]. Zero stands for a value that is set.
pub type Origin = u16;

/// Brackets list the operands.
pub enum Probe {
    /// A chunk starts.
    Start,
    Step(Step),
    /// A chunk is about to go round a loop again, in which it may be waiting for another work-item if it `polls`.
    Turn {
        polls: bool,
    },
    /// Asks what a debugger has put in part of a slot, in place of what the kernel last assigned.
    Replacement {
        slot: u32,
        offset: u32,
        size: u8,
        wanted: Wanted,
    },
    /// `[value, origin]`: part of a slot gets a value.
    Assign {
        slot: u32,
        offset: u32,
        size: u8,
    },
    /// `[region, offset, value, origin, unset bits]`: an access is about to happen.
    Memory(Piece),
    /// `[region, offset]`: this many bytes are about to be read or written by a loop, whose accesses have no probes.
    Bulk(Touch, u32),
    /// `[region, offset, truth]`: a [conditional](Piece::is_conditional) access is over, and wrote where the truth holds.
    Exchanged(Piece),
    /// `[region, offset, index]`: the access after it has an index that is outside its own array.
    Subscript(Subscript),
    /// `[region, x, y, z, width and height, depth]`: an image is about to be accessed outside itself, with no sampler
    /// that says what is there. The width is in the low half.
    Pixel {
        touch: Touch,
        axes: u8,
        is_float: bool,
    },
    /// `[region, offset]`: some components of the vector there are about to be accessed. Only its alignment is of note.
    Vector(Piece),
    /// `[region, offset]`: asks for the origin of a load's result, which is this one if nothing ever wrote there.
    OriginOf {
        size: u8,
        fresh: Origin,
    },
    /// `[region, offset, origin]`: asks which bits of a load's result are unset.
    UnsetBitsOf {
        size: u8,
    },
    /// `[region]`: these bytes of each element of a variable are padding, and so count as set.
    Padding(Box<[bool]>),
    /// `[value]`: gives the value back, with its low `bits` bits counted as unset; or with the origin 0, all
    /// counted as set. It never reaches the bytecode.
    Forget {
        origin: Origin,
        bits: u32,
    },
    /// `[origin]`: a value is used in a way that matters.
    Use(Use),
    /// `[truth, operand]`: an operation has no defined result where the truth holds.
    Hazard(Hazard),
    /// A chunk arrives at a barrier.
    Barrier(Fences),
    SubGroupBarrier(Fences),
    Fence(Order),
    /// `[region, offset, region, offset, count, stride]`: an asynchronous copy is about to start. Its target is first.
    Copy,
    /// `[event]`: the event of the copy before it. A work-item's new events are numbered from 1.
    Issue,
    /// `[count]`: a wait for that many events is about to start.
    Wait,
    /// `[event]`: one of those.
    Await,
}

/// Instructions are about to run.
#[derive(Clone, Copy)]
pub struct Step {
    /// An index into [`Probed::frames`].
    pub frame: u32,
    /// The innermost block of the source, or 0.
    pub scope: Id,
    /// How many instructions it stands for.
    pub count: u32,
    /// Whether what ran before it may belong to another line.
    pub starts_line: bool,
    /// The arithmetic of those instructions.
    pub operations: Operations,
}

/// Numbers of operations, each on one scalar.
#[derive(Clone, Copy, Default)]
pub struct Operations {
    pub float: u32,
    pub integer: u32,
}

impl core::ops::AddAssign for Operations {
    fn add_assign(&mut self, other: Self) {
        self.float = self.float.saturating_add(other.float);
        self.integer = self.integer.saturating_add(other.integer);
    }
}

/// What is asked of a replacement.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// 1 if there is one, and otherwise 0.
    Presence,
    /// A number, as it is kept in memory.
    Bits,
    /// The two parts of a pointer.
    Region,
    Offset,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Touch {
    #[default]
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
}

impl Touch {
    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::AtomicWrite)
    }

    pub fn is_atomic(self) -> bool {
        matches!(self, Self::AtomicRead | Self::AtomicWrite)
    }
}

/// One piece of what an instruction reads or writes. A vector or a struct takes several.
#[derive(Clone, Copy, Default)]
pub struct Piece {
    pub touch: Touch,
    /// Its index in [`Probed::accesses`].
    pub number: u16,
    pub size: u8,
    /// In the first piece: the bytes of all the pieces, and the alignment that they need. In the others, 0 and 1.
    pub whole: u32,
    pub align: u32,
    /// Whether what it writes does not depend on what was there.
    pub replaces: bool,
    /// What it orders, if it is atomic.
    pub order: Order,
    /// Whether it writes only if it finds what it expects.
    pub is_conditional: bool,
    /// Whether it reads something that nothing uses, as when one component of a vector is wanted.
    pub is_unused: bool,
    /// Whether it is a work-item's share of an asynchronous copy.
    pub is_async: bool,
    pub reliance: Reliance,
}

/// How an access depends on what atomic operations have read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reliance {
    #[default]
    None,
    /// They decide where it is.
    Address,
    /// They decide whether it happens, or end a loop before it.
    Control,
}

impl Piece {
    /// Whether it is aligned and in bounds at this offset of a region of `len` bytes.
    pub fn fits(&self, offset: u64, len: u64) -> bool {
        offset.saturating_add(self.size.into()) <= len && offset.is_multiple_of(self.align.into())
    }
}

/// An index into an array that is only part of its buffer or variable.
#[derive(Clone, Copy)]
pub struct Subscript {
    pub touch: Touch,
    pub part: Part,
    /// How many elements the array has, and the size of one.
    pub count: u64,
    pub stride: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Row,
    /// Any other array, such as a member of a struct.
    Array,
    Vector,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Branch,
    Address,
    Print,
    /// A store to global memory.
    Store,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    DivisionByZero,
    /// Of a `float`, or else a `double`, to an integer.
    Conversion {
        is_single: bool,
        bits: u32,
        signed: bool,
    },
}

/// The memory that a barrier orders.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Fences {
    pub local: bool,
    pub global: bool,
}

impl Fences {
    pub const ALL: Self = Self { local: true, global: true };

    pub fn has(self, is_local: bool) -> bool {
        if is_local { self.local } else { self.global }
    }
}

/// What an atomic operation or a fence orders.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Order {
    pub acquires: bool,
    pub releases: bool,
    /// The memory whose earlier accesses it releases.
    pub fences: Fences,
    /// Whether its scope is no wider than a work-group.
    pub is_narrow: bool,
    /// Whether it is one of OpenCL 1.x's atomic operations, with which a fence of any scope reaches other groups: that
    /// version has only `mem_fence`.
    pub widens_fences: bool,
    /// Whether it is a store, which unlike an update does not pass on what earlier ones released.
    pub is_store: bool,
}

impl Order {
    /// What is assumed where the module does not say.
    pub const STRONGEST: Self = Self {
        acquires: true,
        releases: true,
        fences: Fences::ALL,
        is_narrow: false,
        widens_fences: false,
        is_store: false,
    };
}

/// What an instruction of the module means beyond the nodes that it became.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Plain,
    /// An access that needs this alignment.
    Aligned(u32),
    Atomic {
        only_reads: bool,
        order: Order,
    },
    Fence(Order),
    /// A barrier, which is also a fence if its order is not narrow.
    Barrier(Order),
    SubGroupBarrier(Fences),
    AsyncCopy,
    /// A work-group function or a wait for copies. Its accesses and barriers are the reader's own.
    Collective,
    Divide,
    /// A conversion to an integer that does not saturate.
    Truncate {
        bits: u32,
        signed: bool,
    },
}

/// A probe, and the instruction that it is for.
pub struct Placed {
    pub probe: Probe,
    /// Its index in [`Probed::probes`].
    pub index: usize,
    pub word: u32,
    pub place: Place,
}

/// Something that starts out unset.
pub struct Unset {
    /// A variable's name, if it is one and has one.
    pub name: String,
    /// Where it is declared or, for memory, read.
    pub place: Place,
    pub is_load: bool,
}

/// One inlined call.
pub struct Frame {
    pub function: Id,
    /// The step of the call, as an index into [`Probed::probes`].
    pub caller: Option<usize>,
    pub depth: usize,
}

/// Where a debugger keeps a value or variable for each work-item.
pub struct Slot {
    pub number: u32,
    /// Of the value, or of what it points to if it `is_address`.
    pub ty: Id,
    pub size: u32,
    /// Whether it stands for a variable in memory, and holds that variable's address.
    pub is_address: bool,
    /// Whether it stands for a variable in registers, whose loads ask for a [`Probe::Replacement`].
    pub is_replaceable: bool,
}

/// All that an observer knows of a kernel before it runs.
pub struct Probed {
    pub detail: Detail,
    pub symbols: Arc<Symbols>,
    pub probes: Vec<Placed>,
    /// Indices into `probes`.
    pub accesses: Vec<usize>,
    pub origins: Vec<Unset>,
    pub frames: Vec<Frame>,
    /// A function that only calls the kernel, or 0. It may be all that names the kernel's parameters.
    pub wrapper: Id,
    pub slots: BTreeMap<Id, Slot>,
    /// The probes of each loop, outer loops first. Only those that `instrument` adds are in the order of the code.
    pub loops: Vec<Range<usize>>,
    /// The alignment that the accesses of some instructions need, by their words, where only the reader can tell.
    pub alignments: BTreeMap<u32, u32>,
    /// The words of the instructions that have a [`Probe::Bulk`].
    pub bulk_copies: BTreeSet<u32>,
    /// For each region, whether the kernel may write to it.
    pub written: Vec<bool>,
    /// For each region, whether it may matter what is unset there.
    pub asked: Vec<bool>,
}

impl Probed {
    pub fn new(detail: Detail, symbols: Arc<Symbols>) -> Self {
        let origins = alloc::vec![Unset { name: String::new(), place: Place::NOWHERE, is_load: false }];
        let (probes, accesses, frames, slots, loops, alignments, bulk_copies, written, asked) = Default::default();
        Self {
            detail,
            symbols,
            probes,
            accesses,
            origins,
            frames,
            wrapper: 0,
            slots,
            loops,
            alignments,
            bulk_copies,
            written,
            asked,
        }
    }

    /// Gives the new probe's number.
    pub fn add(&mut self, probe: Probe, word: u32) -> u32 {
        let index = self.probes.len();
        self.probes.push(Placed { probe, index, word, place: self.symbols.place(word) });
        index as u32
    }

    /// Past the last number, a value is still found to be unset, and is blamed on the last origin.
    pub fn add_origin(&mut self, unset: Unset) -> Origin {
        if self.origins.len() < Origin::MAX.into() {
            self.origins.push(unset);
        }
        (self.origins.len() - 1) as Origin
    }

    /// The step with this index among the probes.
    pub fn step(&self, index: usize) -> Option<Step> {
        if let Probe::Step(step) = self.probes.get(index)?.probe { Some(step) } else { None }
    }
}
