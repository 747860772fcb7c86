//! Types, each kept once, and their layout in memory.

mod name;
mod record;
mod scalar;
mod table;

pub use record::{Declared, Member};
pub use scalar::{Scalar, WIDTHS};
pub use table::{Access, Image, Qualified, Shape, Space, Type, Types};
