//! The form of the table.

use spirv::{BuiltIn, FPRoundingMode, GroupOperation, Op, OpenclStd100Op as Std, Scope};

use crate::dialect::Dialect;
use crate::text::Symbol;
use crate::types::{Scalar, Space};

/// Functions that have the same signatures.
///
/// In a name, `#` stands for a vector's width and fixes it, `%` for a scalar's name, `^` for `_sat` or nothing, `~` for
/// a rounding mode or nothing, and `$` for `reduce`, `scan_inclusive` or `scan_exclusive`. [`super::signature`] says
/// how signatures are written. Each holds for every one of the scalars at every one of the widths.
pub struct Row {
    pub scalars: &'static [Scalar],
    pub widths: &'static [u8],
    pub signatures: &'static [&'static str],
    pub functions: &'static [(&'static str, How)],
}

/// What the language must have for some rows to be there.
#[derive(Clone, Copy)]
pub struct Need {
    pub version: u32,
    /// Extensions and features.
    pub names: &'static [&'static str],
}

impl Need {
    pub fn is_met(self, dialect: Dialect) -> bool {
        dialect.version >= self.version && self.names.iter().all(|name| dialect.target.has(name))
    }
}

/// A function of the table, with what its name says.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub need: Need,
    pub(super) row: &'static Row,
    pub(super) how: How,
    pub(super) width: Option<u8>,
    /// The only one of the row's scalars that it is for.
    pub(super) scalar: Option<Scalar>,
    pub(super) target: Scalar,
    pub(super) saturates: bool,
    pub(super) rounding: Option<FPRoundingMode>,
    pub(super) operation: GroupOperation,
}

/// What a call becomes. Three choices are for floats, signed integers and unsigned ones.
#[derive(Clone, Copy)]
pub enum How {
    /// An instruction of OpenCL.std. A scalar among vectors is repeated.
    Std([Std; 3]),
    /// The same in the type of the argument, and then converted.
    Count(Std),
    /// An instruction with the arguments as its operands.
    Op([Op; 3]),
    /// The same, giving truths.
    Test(Op),
    /// Of the top bits of the components.
    Signs(Op),
    Input(BuiltIn),
    /// An id or a size, with its value in a dimension that there is not.
    Dimension(BuiltIn, u64),
    Convert,
    Dot,
    /// With whether each factor is signed.
    PackedDot(bool, bool),
    Load(Std),
    /// With the instruction that takes a rounding mode.
    Store(Std, Std),
    Printf,
    /// The first argument.
    Identity,
    Nothing,
    Specialization,
    Infinity,
    Nan,
    SwapBytes,
    RotateRight,
    /// The number of the lowest bit that is set, from 1.
    FirstSet,
    Parity,
    /// Stores what an operator gives, and says whether that is not exact.
    Overflow(Symbol),
    Bytes(Bytes),
    ToSpace(Space),
    Memory(Memory),
    Group(Scope, Group),
    Image(ImageHow),
}

/// C's `memcpy`, `memmove`, `memset` and `memcmp`.
#[derive(Clone, Copy)]
pub enum Bytes {
    Copy,
    Move,
    Set,
    Compare,
}

#[derive(Clone, Copy)]
pub enum Memory {
    Barrier(Scope),
    /// With the order that it has if it is given none.
    Fence(u32),
    FenceOf,
    /// An atomic function of OpenCL C 1.x.
    Relaxed([Op; 3]),
    /// One of C11's, with how many arguments come before the order.
    Ordered([Op; 3], usize),
    CompareExchange,
    Initialize,
    AsyncCopy,
    Wait,
}

#[derive(Clone, Copy)]
pub enum Group {
    /// The scope and then the arguments.
    Plain(Op),
    /// The same, where an `int` argument stands for a truth.
    Vote(Op),
    /// The same, where only the result does.
    Ask(Op),
    Broadcast,
    Combine([Op; 3]),
    CombineTruths(Op),
    BitCount(GroupOperation),
}

#[derive(Clone, Copy)]
pub enum ImageHow {
    Read,
    Write,
    /// Along this axis.
    Size(u8),
    Layers,
    Sizes,
    /// With what OpenCL C's numbers add to SPIR-V's.
    Format(Op, u64),
}
