//! Memory access. A pointer is a region and an offset, and every access is checked against that region alone.
//!
//! Of an access's [operands](crate::bytecode::forms::Memory) only the index is varying, and its [`survey`] says how its
//! lanes are related. That is enough to move whole blocks under one check.
//! Whatever the fast paths cannot prove to be in bounds goes to [`single`], the only place that faults.

mod address;
mod atomic;
#[cfg(not(small))]
mod bundle;
#[cfg(not(small))]
mod direct;
#[cfg(not(small))]
pub(super) mod element;
#[cfg(not(small))]
mod load;
#[cfg(feature = "printf")]
mod print;
mod private;
#[cfg(feature = "check")]
pub(super) mod probe;
#[cfg(not(small))]
mod quick;
mod raw;
mod records;
mod region;
mod single;
#[cfg(small)]
mod small;
#[cfg(not(small))]
mod store;
mod stray;
#[cfg(not(small))]
mod stream;
#[cfg(not(small))]
mod sum;
mod survey;

#[cfg(feature = "printf")]
pub use print::Printer;
pub(super) use raw::Stored;
pub use region::{Placement, Region};
pub(super) use single::proceed;
pub use stray::OutOfBounds;
pub(super) use stray::Strays;

/// The memory instructions.
pub(super) mod handlers {
    pub use super::atomic::{Atomic, Fence};
    #[cfg(feature = "printf")]
    pub use super::print::Print;
    #[cfg(feature = "check")]
    pub use super::probe::Probe;
    pub use super::region::{AddressOf, RegionAt, SpaceOf};
    pub use super::single::{LoadEach, StoreEach};
    #[cfg(small)]
    pub use super::small::{Load, LoadPrivate, LoadUniform, Store, StorePrivate, StoreUniform, Survey};
    #[cfg(not(small))]
    pub use super::{
        load::{Load, LoadUniform},
        private::{LoadPrivate, StorePrivate},
        quick::Locate,
        store::{Store, StoreUniform},
        survey::Survey,
    };
}

/// What picks the handler of each [phrase](super::phrase) that has accesses.
#[cfg(all(feature = "alloc", not(small)))]
pub(super) mod phrases {
    pub(in crate::exec) use super::{
        bundle::phrase as bundle, direct::phrase as direct, stream::phrase as stream, sum::phrase as sum,
    };
}
