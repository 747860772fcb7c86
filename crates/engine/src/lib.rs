//! Runs bytecode, a chunk of work-items for each instruction. It needs no heap and knows nothing of SPIR-V.
//!
//! This crate lies under `spirloom`, which gives its public items their paths. Nothing else in it is stable.
//!
//! | Module | Job | Uses |
//! |---|---|---|
//! | [`ops`] | What each operation means | |
//! | [`interface`], [`limits`] | What the layers above share: kernels' parameters, regions, faults and limits | `ops` |
//! | [`bytecode`] | Instructions, their operands, and the verifier | Those above |
//! | [`exec`] | Handlers, chunks, memory and workers | Those above |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[allow(missing_docs, reason = "users see none of it")]
pub mod bytecode;
#[allow(missing_docs, reason = "users see little of it")]
pub mod exec;
pub mod interface;
pub mod limits;
#[allow(missing_docs, reason = "users see none of it")]
pub mod ops;
pub mod storage;

/// Whether this is the engine of a microcontroller, which gives up speed for flash and RAM. `build.rs` decides.
pub const SMALL: bool = cfg!(small);

/// Expands to the first items in the [small](SMALL) profile, and otherwise to the second.
#[cfg(small)]
#[macro_export]
macro_rules! if_small {
    ({ $($small:item)* } else { $($full:item)* }) => { $($small)* };
}

/// Expands to the first items in the [small](SMALL) profile, and otherwise to the second.
#[cfg(not(small))]
#[macro_export]
macro_rules! if_small {
    ({ $($small:item)* } else { $($full:item)* }) => { $($full)* };
}
