//! The instruction set: for each opcode, its form and what its operands must be.

use super::forms::{self, Form, rules};
use crate::interface::MAX_SUB_GROUP;
use crate::ops::{Op, Width};

/// Which handler serves a load or store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    /// Everything is uniform.
    Uniform,
    /// The region is uniform and the index varying.
    Varying,
    /// The region is a private variable.
    Private,
    /// The region is varying.
    Each,
}

/// An integer type in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Datum {
    U8,
    I8,
    U16,
    I16,
    U32,
    U64,
}

impl Datum {
    /// The one of 1, 2, 4 or 8 bytes. Only the first two have a sign to extend.
    pub const fn new(size: u8, signed: bool) -> Self {
        match (size, signed) {
            (1, false) => Self::U8,
            (1, true) => Self::I8,
            (2, false) => Self::U16,
            (2, true) => Self::I16,
            (4, _) => Self::U32,
            _ => Self::U64,
        }
    }

    /// In bytes.
    pub const fn size(self) -> usize {
        1 << [0, 0, 1, 1, 2, 3][self as usize]
    }

    /// Of the register that holds it.
    pub const fn width(self) -> Width {
        if let Self::U64 = self { Width::W64 } else { Width::W32 }
    }
}

/// Which lanes' values each lane of an [`Opcode::Combine`] gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those of its cluster: a run of this many lanes, which is a power of two, or its sub-group if that is smaller.
    Cluster(u32),
    /// Those before it in its sub-group, and with `true` its own too.
    Scan(bool),
}

impl Reach {
    /// The whole sub-group, whatever its size.
    pub const WHOLE: Self = Self::Cluster(MAX_SUB_GROUP as u32);

    /// As an operand's value, for sub-groups of this size.
    pub fn encode(self, sub_group: u8) -> u64 {
        match self {
            Self::Scan(is_inclusive) => u64::from(sub_group) << 2 | 2 | u64::from(is_inclusive),
            Self::Cluster(size) => u64::from(size.min(sub_group.into())) << 2,
        }
    }

    /// With the length of the runs of lanes that see one another, which is a power of two whatever the bits.
    pub(crate) fn decode(bits: u64) -> (Self, usize) {
        let size = 1 << (bits as u32 >> 2).clamp(1, MAX_SUB_GROUP as u32).ilog2();
        (if bits & 2 == 0 { Self::Cluster(size) } else { Self::Scan(bits & 1 != 0) }, size as usize)
    }
}

/// Which registers will do for an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Uniform,
    Varying(Width),
    /// A uniform register, or a varying one of this width.
    Either(Width),
    /// The same, or a borrowed register.
    Lent(Width),
    /// Any register that is not borrowed.
    Any,
}

/// What a word of an instruction must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Unused,
    Number,
    /// A number of steps, which is not zero.
    Cost,
    /// All zeros or all ones.
    Truth,
    /// An instruction further on.
    Ahead,
    /// This instruction or an earlier one.
    Behind,
    Read(Fit),
    Write(Fit),
    /// [`Reg::NONE`](super::Reg::NONE), or a borrowed register that is set.
    Loan(Width),
    /// The first of the uniform registers that a stream keeps.
    State,
    /// The first of its varying registers.
    Records,
}

impl Operand {
    pub const fn is_register(self) -> bool {
        matches!(self, Self::Read(_) | Self::Write(_) | Self::Loan(_) | Self::State | Self::Records)
    }
}

macro_rules! instructions {
    ($($(#[doc = $doc:literal])* $name:ident $(($($param:ident: $type:ty),*))? => $form:ident $rules:tt;)*) => {
        /// What an instruction does. A width that is called `index` is that of an access's index.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Opcode {
            $($(#[doc = $doc])* $name $(($($type),*))?,)*
        }

        impl Opcode {
            /// What each word must be.
            #[allow(unused_variables, reason = "not every parameter bears on the operands")]
            pub const fn operands(self) -> [Operand; 8] {
                use Operand::*;
                use Fit::*;
                match self {
                    $(Self::$name $(($($param),*))? => rules::$form $rules.by_word(),)*
                }
            }

            /// The name of its form.
            pub const fn form(self) -> &'static str {
                match self {
                    $(Self::$name { .. } => <forms::$form as Form>::NAME,)*
                }
            }
        }
    };
}

instructions! {
    /// An operation on uniform values.
    Uniform(op: Op, width: Width) => Compute {
        result: Write(Uniform), sources: sources(op, width, Some(Uniform)), named: [Unused; 3]
    };
    /// An operation in every lane of the live blocks. Its result may share a register with a source.
    Varying(op: Op, width: Width) => Compute {
        result: Write(Varying(op.signature(width).result)), sources: sources(op, width, None), named: [Unused; 3]
    };
    /// `outer(inner(a, b), c)`, on uniform values.
    UniformPair(inner: Op, outer: Op, width: Width) => Compute {
        result: Write(Uniform), sources: [Read(Uniform); 3], named: [Unused; 3]
    };
    VaryingPair(inner: Op, outer: Op, width: Width) => Compute {
        result: Write(Varying(width)), sources: [Read(Lent(width)); 3], named: [Unused; 3]
    };
    /// Copies the active lanes, and leaves the others as they are.
    Blend(width: Width) => Unary { result: Write(Varying(width)), value: Read(Either(width)) };

    /// Sends the active lanes forward, to meet any that wait there.
    Jump => Forward { target: Ahead };
    /// Jumps if a test of uniform values gives what is wanted.
    BranchIf(op: Op, width: Width) => Branch {
        target: Ahead, sources: sources(op, width, Some(Uniform)), wanted: Truth, axis: Unused, is_lane: Unused
    };
    /// Sends forward the lanes in which a test gives what is wanted.
    SplitIf(op: Op, width: Width) => Branch {
        target: Ahead, sources: sources(op, width, None), wanted: Truth, axis: Number, is_lane: Number
    };
    /// The back edge of a loop, where fuel is counted.
    Repeat => BackEdge { target: Behind, cost: Cost };
    /// Sends the active lanes forward once they have been few for a while.
    IfStraggling => Straggle { target: Ahead, turns: Write(Uniform) };
    /// Sends forward all the active lanes but the lowest.
    SingleOut => Forward { target: Ahead };
    /// The value in the lowest active lane.
    Pick => Unary { result: Write(Uniform), value: Read(Any) };
    /// Makes every lane of scalar code active, and gives each its number.
    Spread => Unary { result: Write(Varying(Width::W32)), value: Unused };
    /// Leaves the first so many lanes active.
    Keep => Unary { result: Unused, value: Read(Uniform) };
    /// Takes a total through an operation with each active lane's value in turn.
    Fold(op: Op, width: Width) => Compute {
        result: Write(Uniform), sources: [Read(Uniform), Read(Either(width)), Unused], named: [Unused; 3]
    };
    /// Ends the active lanes.
    Return => Bare {};
    /// Faults.
    Unreachable => Bare {};
    /// Waits for the rest of the work-group.
    Barrier => Bare {};
    /// Lets the work-group's other chunks run.
    Yield => Bare {};
    /// Orders this thread's accesses as other threads see them.
    Fence => Bare {};

    /// The flat address of a region's first byte.
    AddressOf => Unary { result: Write(Any), value: Read(Any) };
    /// The region that a flat address is in or near, or else 0.
    RegionAt => Unary { result: Write(Any), value: Read(Any) };
    /// The address space of a region, as a generic pointer can tell it.
    SpaceOf => Unary { result: Write(Any), value: Read(Any) };
    /// Given a region, an offset and a length: where the host has those bytes, or 0 unless they can be read, or written.
    Locate(writes: bool) => Compute { result: Write(Uniform), sources: [Read(Uniform); 3], named: [Unused; 3] };
    /// How the lanes of an index are related, over the live blocks.
    Survey(index: Width) => Unary { result: Write(Uniform), value: Read(Varying(index)) };
    Load(path: Path, datum: Datum, index: Width) => Memory {
        result: Write(if let Path::Varying = path { Varying(datum.width()) } else { path.data(datum) }),
        value: if let Path::Varying | Path::Private = path { Loan(datum.width()) } else { Unused },
        ..path.address(index)
    };
    Store(path: Path, datum: Datum, index: Width) => Memory { value: Read(path.data(datum)), ..path.address(index) };
    /// Replaces what is in memory with `op(old, value, expected)`, and gives the old value. With `Copy` it is a load.
    Atomic(op: Op, datum: Datum, index: Width) => Memory {
        result: Write(Either(datum.width())),
        index: Read(Either(index)),
        survey: Read(Either(datum.width())),
        value: Read(Either(datum.width())),
        ..Path::Each.address(index)
    };

    /// A prefix: this many instructions may be done at once, and a result that only they read need not be written.
    Together(count: u8) => Bare {};
    /// A prefix for a load in a loop, which may be served from what was read ahead.
    Stream => Stream { state: State, records: Records, written: Number };
    /// A prefix for loads and their sum, which are all that a loop does. It gives how many turns they stood for.
    Sum => Sum { result: Write(Uniform), turns: Read(Uniform), steps: [Read(Uniform); 4], factors: [Unused; 2] };

    /// Combines the values of a sub-group's active lanes, from the identity on and in the order of the lanes.
    Combine(op: Op, width: Width) => Collective {
        result: Write(Varying(width)), value: Read(Any), other: Read(Any), reach: Read(Uniform)
    };
    /// The value in another lane of the sub-group, or zero if there is no such active lane.
    Shuffle(width: Width) => Collective {
        result: Write(Varying(width)), value: Read(Any), other: Read(Either(Width::W32)), reach: Read(Uniform)
    };
    /// One piece of what `printf` writes.
    Print => Print { spec: Read(Any), value: Read(Any), region: Read(Any), group: Read(Any), turn: Read(Any) };
    /// Shows six values to an observer, which sets the result if there is one.
    Probe(result: Option<Width>) => Probe {
        result: if let Some(width) = result { Write(Varying(width)) } else { Unused },
        shown: [Read(Either(Width::W64)); 6],
        number: Number
    };
}

/// The sources of an operation: each of the `fixed` fit, or else of its own width, where it may be borrowed.
const fn sources(op: Op, width: Width, fixed: Option<Fit>) -> [Operand; 3] {
    let (widths, mut all, mut index) = (op.signature(width).operands, [Operand::Unused; 3], 0);
    while index < all.len() {
        all[index] = match (widths[index], fixed) {
            (None, _) => Operand::Unused,
            (Some(_), Some(fit)) => Operand::Read(fit),
            (Some(width), None) => Operand::Read(Fit::Lent(width)),
        };
        index += 1;
    }
    all
}

impl Path {
    const fn address(self, index: Width) -> rules::Memory {
        use Fit::{Any, Either, Uniform, Varying};
        use Operand::{Number, Read, Unused};
        let (region, index, survey) = match self {
            Self::Uniform => (Uniform, Uniform, Unused),
            Self::Varying => (Uniform, Varying(index), Read(Uniform)),
            Self::Private => (Uniform, Either(index), Unused),
            Self::Each => (Any, Any, Unused),
        };
        let (region, base, bias, index) = (Read(region), Read(Uniform), Read(Uniform), Read(index));
        rules::Memory { result: Unused, region, base, bias, index, survey, value: Unused, scale: Number }
    }

    const fn data(self, datum: Datum) -> Fit {
        match self {
            Self::Uniform => Fit::Uniform,
            Self::Varying | Self::Private => Fit::Either(datum.width()),
            Self::Each => Fit::Any,
        }
    }
}

impl Opcode {
    /// Whether it only offers a faster way to do the instructions that follow.
    pub const fn is_prefix(self) -> bool {
        matches!(self, Self::Together(_) | Self::Stream | Self::Sum)
    }

    /// The width of the result, if it is arithmetic on varying values.
    pub const fn varying_result(self) -> Option<Width> {
        match self {
            Self::Varying(op, width) => Some(op.signature(width).result),
            Self::VaryingPair(.., width) => Some(width),
            _ => None,
        }
    }

    pub const fn falls_through(self) -> bool {
        !matches!(self, Self::Jump | Self::Repeat | Self::Return | Self::Unreachable)
    }

    /// Whether a fault can be blamed on it.
    pub const fn has_site(self) -> bool {
        matches!(self, Self::Load(..) | Self::Store(..) | Self::Atomic(..))
            || matches!(self, Self::Repeat | Self::Unreachable | Self::Barrier | Self::Probe(_))
    }
}
