//! What each operation means.
//!
//! An operation is a total, pure function of up to three scalars, bound to its name by one row of [`table`]. The
//! constant folder, the scalar handlers, the lane loops and the listing all come from that row. Nothing here knows of
//! SPIR-V or of chunks.

pub(crate) mod convert;
pub(crate) mod fused;
pub(crate) mod image;
mod int;
mod lane;
pub(crate) mod maths;
#[cfg(feature = "alloc")]
mod pair;
#[cfg(feature = "printf")]
pub(crate) mod print;
mod row;
pub mod table;

pub use lane::{Lane, Width, Word};
#[cfg(feature = "alloc")]
pub use pair::{is_pair, visit_pair};
#[cfg(target_os = "none")]
pub use row::Meaning;
pub use row::Row;
#[cfg(feature = "alloc")]
pub use row::{RowVisitor, Signature};
#[cfg(feature = "alloc")]
pub use table::Op;
