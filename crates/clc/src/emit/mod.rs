//! Writes a checked program as SPIR-V, plainly: a variable for each local, and an instruction for each node.
//!
//! Ids are given out in the order of the walk, and no hash table is ever iterated, so the bytes are the same
//! everywhere.

mod body;
mod constant;
mod debug;
mod emitter;
mod excerpts;
mod function;
mod needs;
mod types;
mod writer;

pub use emitter::emit;
