//! Errors and warnings, as data for editors and as text for people.

mod data;
mod render;
mod report;
mod spelling;

pub use data::{Diagnostic, Location, Note, Severity};
pub use report::{Reported, Reporter, locate};
pub use spelling::nearest;
