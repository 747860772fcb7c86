//! The probes of a kernel: what each one tells an observer or asks of it.
//!
//! A reader adds those that only it can know of, and `instrument` the rest. Neither knows who listens.

pub(crate) mod instrument;
pub mod symbols;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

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
    /// `[region, offset]`: some components of the vector there are about to be accessed. Only its alignment is of note.
    Vector(Piece),
    /// `[region, offset]`: asks for the origin of a load's result, which is this one if nothing ever wrote there.
    OriginOf {
        size: u8,
        fresh: Origin,
    },
    /// `[region, offset]`: asks which bits of a load's result are unset.
    UnsetBitsOf {
        size: u8,
    },
    /// `[region]`: these bytes of each element of a variable are padding, and so count as set.
    Padding(Box<[bool]>),
    /// `[value]`: gives the value back, with its low `bits` bits counted as unset. It never reaches the bytecode.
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
    SubGroupBarrier,
    Fence,
    /// `[region, offset, region, offset, count, stride]`: an asynchronous copy, with its target first.
    Copy,
    /// `[event]`: the event of the copy before it.
    Issue,
    /// `[event]`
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
    /// Whether it makes the work-item's earlier accesses visible to those that see its result.
    pub releases: bool,
    /// Whether nothing uses what it reads, as when one component of a vector is wanted.
    pub is_unused: bool,
    /// Whether it is a work-item's share of an asynchronous copy.
    pub is_async: bool,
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
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fences {
    pub local: bool,
    pub global: bool,
}

/// What an instruction of the module means beyond the nodes that it became.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Plain,
    /// An access that needs this alignment.
    Aligned(u32),
    Atomic {
        only_reads: bool,
        releases: bool,
    },
    Barrier(Fences),
    SubGroupBarrier,
    AsyncCopy,
    /// A work-group function, whose accesses are the reader's own.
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
    /// For each region, whether the kernel may write to it.
    pub written: Vec<bool>,
}

impl Probed {
    pub fn new(detail: Detail, symbols: Arc<Symbols>) -> Self {
        let origins = alloc::vec![Unset { name: String::new(), place: Place::NOWHERE, is_load: false }];
        let (probes, accesses, frames, slots, written) = Default::default();
        Self { detail, symbols, probes, accesses, origins, frames, wrapper: 0, slots, written }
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
