//! Handlers, and the workers that run them.
//!
//! A [`Worker`] takes units of an NDRange ([`Geometry`]) and runs them as chunks in memory that it is lent.
//!
//! # Safety
//!
//! Nearly all of the engine's `unsafe` is here. It trusts [`Code`] and nothing else:
//!
//! - every register operand lies within the counts that the `Code` states, and has the form and width that its
//!   handler expects;
//! - every jump lands on an instruction, and the last instruction does not fall through;
//! - a borrowed register is read only while its loan stands;
//! - the handler of a phrase is bound only to the instructions that it was picked for.
//!
//! An `unsafe fn` here that takes a chunk and an instruction, and says no more, needs the instruction to be of that
//! chunk's code and of the kind that the function is for.
//!
//! No `Code` is made until [`bytecode`](crate::bytecode) has verified all this. Values, and so addresses, are never
//! trusted: each access is checked against its region in `memory`.

#![allow(unsafe_code)]
#![cfg_attr(small, allow(dead_code, unused_imports, reason = "`small` stands in for some handlers"))]
#![cfg_attr(not(any(small, feature = "alloc")), allow(dead_code, reason = "phrases are bound only at run time"))]

mod arithmetic;
mod bind;
mod chain;
#[cfg(not(small))]
mod cheap;
mod chunk;
mod code;
mod control;
mod geometry;
mod isa;
mod mask;
mod memory;
#[cfg(all(feature = "alloc", not(small)))]
mod phrase;
mod registers;
#[cfg(not(small))]
mod scalar;
mod slice;
#[cfg(small)]
mod small;
#[cfg(not(small))]
mod straggler;
mod subgroup;
pub mod tally;
mod trap;
#[cfg(not(small))]
mod turns;
mod worker;
mod workspace;

pub use code::{Code, Compiled, Linked};
pub use geometry::Geometry;
pub use isa::Simd;
pub use mask::{BLOCK, MAX_WIDTH};
#[cfg(feature = "printf")]
pub use memory::Printer;
#[cfg(feature = "check")]
pub use memory::probe::{Column, Lanes, View};
pub use memory::{OutOfBounds, Placement, Region};
pub use trap::Stopped;
#[cfg(feature = "std")]
pub use worker::Progress;
pub use worker::{Job, Worker};
pub use workspace::{Target, Workspace};
