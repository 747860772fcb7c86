//! Memory access. A pointer is a region and an offset, and every access is checked against that region alone.
//!
//! An access instruction has the operands `[result, region, base, bias, index, survey, value, scale]`, and each lane's
//! offset is `base + (bias + index) * scale`, where the sum in brackets wraps at the index's width. Only the index
//! is varying, and its [`survey`] says how its lanes are related. That is enough to move whole blocks under one check.
//! Whatever the fast paths cannot prove to be in bounds goes to [`single`], the only place that faults.

mod address;
mod atomic;
mod bundle;
mod direct;
mod load;
#[cfg(feature = "printf")]
mod print;
mod private;
#[cfg(feature = "check")]
pub(super) mod probe;
mod raw;
mod records;
mod region;
mod single;
#[cfg(target_os = "none")]
pub(super) mod small;
mod store;
mod stray;
mod stream;
mod survey;

#[cfg(feature = "printf")]
pub(crate) use print::Printer;
pub(crate) use region::{Placement, Region, address_gap, first_buffer_address};
pub use stray::OutOfBounds;
pub(super) use stray::Strays;

/// The memory instructions.
pub mod handlers {
    pub use super::atomic::{Atomic, Fence};
    pub use super::bundle::{LoadBundle, StoreBundle};
    pub use super::direct::Direct;
    pub use super::load::{Load, LoadScalar};
    #[cfg(feature = "printf")]
    pub use super::print::Print;
    pub use super::private::{LoadPrivate, StorePrivate};
    #[cfg(feature = "check")]
    pub use super::probe::Probe;
    pub use super::region::{AddressOf, RegionAt, SpaceOf};
    pub use super::single::{LoadEach, StoreEach};
    pub use super::store::{Store, StoreScalar};
    pub use super::stream::{STREAM_ROWS, STREAM_SLOTS, Stream};
    pub use super::survey::Survey;
}

const RESULT: usize = 0;
const REGION: usize = 1;
const BASE: usize = 2;
const BIAS: usize = 3;
const INDEX: usize = 4;
const SURVEY: usize = 5;
const VALUE: usize = 6;
const SCALE: usize = 7;
