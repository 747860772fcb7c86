//! The one intermediate form: a kernel as a single function of scalar SSA values.
//!
//! # Rules
//!
//! - A value is 32 or 64 bits and has no other type. A truth value is all zeros or all ones. An integer or half that
//!   is narrower than its value is held zero-extended.
//! - A pointer is two values: a region number, and an offset of the function's address width.
//! - Blocks take parameters in place of phis, and each edge carries their arguments.
//! - Leaves ([`Kind::is_leaf`]) are in no block's list. Pure nodes are total, so they may be moved or speculated freely.
//! - Block [`PROLOGUE`] holds only pure nodes that are the same in every chunk, and jumps to [`ENTRY`], which is in no
//!   loop.
//!
//! A reader may break dominance, use variables, and leave any control-flow graph. From `passes::order` on, the function
//! is *ordered*: blocks are numbered in topological order; each loop is a contiguous range that is entered at its first
//! block by a jump from a preheader, and whose only back edge is a jump from its last. From `passes::ssa` on,
//! definitions dominate their uses. [`Function::check`] checks these rules.

mod builder;
mod cfg;
mod check;
mod facts;
mod function;
pub mod guess;
mod node;
mod print;
mod rules;
mod tree;

pub use builder::{Builder, Rank};
pub use cfg::{Cfg, Loop};
pub use check::Stage;
pub use function::{Block, Edge, Exit, Function};
pub use node::{Id, Kind, Node, Transfer, Value, Variable};

pub type BlockId = usize;
pub const PROLOGUE: BlockId = 0;
pub const ENTRY: BlockId = 1;
