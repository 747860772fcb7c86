//! The maths instructions of OpenCL.std, as pure scalar functions.
//!
//! Each algorithm is written once, in `generic/`, against the type `Float`. That folder is compiled twice: as part of
//! [`single`], where `Float` is `f32`, and of `double`, where it is `f64`. Only the constants differ.
//!
//! - Results are the same on every CPU, NaN payloads aside. So the code uses only `+ - * /`, square roots and integer
//!   operations, and never a fused multiply-add. `f32` functions other than `fma` never compute in `f64`.
//! - Nothing panics, whatever the argument.
//! - A function that is inlined by force has no branch that the compiler cannot turn into a select, and no
//!   float-to-integer cast, so a loop over lanes vectorises. Firmware leaves inlining to the compiler, to save flash.
//! - `NAME_fast` is such a function that returns NaN for arguments that it cannot handle. Where it returns anything
//!   else, `NAME` returns the same.
//!
//! `docs/maths.md` lists the accuracy of each.

#![allow(clippy::duplicate_mod, reason = "`generic/` is compiled once for each precision")]

pub(crate) mod double;
pub(crate) mod single;
#[cfg(test)]
pub(super) mod testing;
