//! OpenCL C's built-in functions, as a table of names, patterns of types, and what each becomes.
//!
//! A name is matched against the table, and its signatures are spelled out only for the call at hand.

mod atomic;
mod bytes;
mod group;
mod image;
mod lower;
mod name;
mod overflow;
mod row;
mod signature;
mod table;

pub use lower::lower;
pub use name::{find, names};
pub use row::Builtin;
pub use signature::{Overload, named_type};
