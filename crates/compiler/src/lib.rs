//! Compiles SPIR-V to the engine's bytecode. [`build`] is the whole way.
//!
//! This crate lies under `spirloom`, and nothing in it is stable.
//!
//! | Module | Job | Uses |
//! |---|---|---|
//! | `limits`, `heap` | What a build may take, and how a microcontroller counts its heap | |
//! | `ir` | One scalar SSA form, and a builder that folds, numbers and hoists as it makes nodes | |
//! | `passes` | One file a pass | `ir` |
//! | `probes` | What an observer is told, and where. It does not know who listens | Those above |
//! | `spirv` | Checks a module, and translates each kernel with its calls inlined | Those above |
//! | `code` | Registers and instruction selection | `ir` |

#![no_std]
#![allow(missing_docs, reason = "users see none of it")]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod code;
mod collections;
mod heap;
mod ir;
mod limits;
mod passes;
mod pipeline;
#[cfg(feature = "check")]
pub mod probes;
mod spirv;

pub use limits::Tuning;
#[cfg(feature = "check")]
pub use pipeline::symbols;
pub use pipeline::{Built, Failure, KEEPS_KERNELS, Options, Prepared, build, spec_constants};

pub use crate::spirv::{Constant, Data, link, words};
