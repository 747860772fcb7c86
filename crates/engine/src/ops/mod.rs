//! What each operation means.
//!
//! An operation is a total, pure function of up to three scalars, bound to its name by one entry of `table.rs`. The
//! constant folder, the scalar handlers, the lane loops and the listing all come from that entry. Nothing here knows of
//! SPIR-V or of chunks.

mod convert;
mod fused;
pub mod image;
mod int;
mod lane;
mod maths;
mod operation;
pub(crate) mod pair;
#[cfg(feature = "printf")]
pub mod print;
pub(crate) mod srgb;
pub(crate) mod table;

pub use lane::{Lane, Width, Word};
pub use operation::{Meaning, Operation, Signature};
pub use pair::is_pair;
pub use table::Op;
