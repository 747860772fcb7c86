//! Runs bytecode, a chunk of work-items per instruction. Needs no heap and knows nothing of SPIR-V.
//!
//! A [`Worker`] takes units of an NDRange ([`Geometry`]) and runs them as [`Chunk`]s in memory that it is lent.
//!
//! # Safety
//!
//! This is where the library's `unsafe` lives. It trusts [`Code`] and nothing else:
//!
//! - every register operand lies within the counts that the `Code` states, and has the form and width that its
//!   handler expects;
//! - every jump lands on an instruction, and the last instruction does not fall through;
//! - a borrowed register is read only while its loan stands;
//! - a prefix is followed by the instructions that it stands for.
//!
//! An `unsafe fn` here that takes a chunk and an instruction, and says no more, needs the instruction to be of that
//! chunk's code and of the kind that the function is for.
//!
//! `code::verify` checks all this before any `Code` is made. Values, and so addresses, are never trusted: each access
//! is checked against its region in [`memory`].

#![allow(unsafe_code)]
#![cfg_attr(target_os = "none", allow(dead_code, unused_imports, reason = "`small` stands in for some handlers"))]

mod arithmetic;
mod chunk;
mod code;
mod control;
mod geometry;
mod isa;
mod mask;
mod memory;
mod registers;
mod sequence;
#[cfg(target_os = "none")]
mod small;
mod straggler;
mod subgroup;
mod tally;
mod trap;
mod worker;
mod workspace;

pub use code::{Axis, Code, Dimension, Input, Instr, Layout, Site};
pub(crate) use geometry::Geometry;
pub use geometry::Grouping;
#[cfg(feature = "alloc")]
pub(crate) use isa::Levels;
pub use isa::Simd;
pub(crate) use mask::{BLOCK, MAX_WIDTH};
pub use memory::OutOfBounds;
#[cfg(feature = "printf")]
pub(crate) use memory::Printer;
#[cfg(feature = "check")]
pub(crate) use memory::probe::{Column, Lanes, View};
pub(crate) use memory::{Placement, Region, address_gap, first_buffer_address};
#[cfg(feature = "alloc")]
pub use registers::Reg;
#[cfg(all(target_os = "none", feature = "alloc"))]
pub(crate) use small::{AnyRow, is_common};
#[cfg(feature = "alloc")]
pub(crate) use subgroup::Reach;
pub(crate) use subgroup::SUB_GROUP;
pub use trap::FaultKind;
pub(crate) use trap::Stopped;
#[cfg(feature = "std")]
pub(crate) use worker::Progress;
pub(crate) use worker::{Job, Worker};
pub(crate) use workspace::Workspace;

/// Everything that an instruction can name, for the code generator and for kernels lowered into static data.
pub mod handlers {
    pub use super::arithmetic::*;
    pub use super::control::*;
    pub use super::isa::{Handler, HandlerFn};
    pub use super::memory::handlers::*;
    pub use super::sequence::{Sequence, Taken};
    pub use super::straggler::{IfStraggling, Pick, SingleOut};
    pub use super::subgroup::{Combine, Shuffle};
    #[cfg(target_os = "none")]
    pub use super::{
        memory::small::{Load, LoadPrivate, LoadScalar, Store, StorePrivate, StoreScalar, Survey},
        small::{Blend, Lanes, Scalar, SplitIf},
    };
}
