//! Lets a short handler jump straight to the next, which takes half the time of going back to the chunk's loop.
//!
//! Rust does not promise that a call in the last place becomes a jump. So a **chain** of handlers is counted, and is short
//! enough for the stack even if every link is a call.

use core::ptr::NonNull;

use super::chunk::Chunk;
use super::code::Instr;
use super::tally::{self, Work};

/// Elsewhere such calls stay calls, and nested calls are slower than the loop.
const JUMPS: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64"));

/// The most handlers in a chain. The less they are optimised, the larger their frames.
const LINKS: u32 = match JUMPS {
    true if cfg!(optimised = "fully") => 256,
    true if cfg!(optimised = "lightly") => 4,
    _ => 1,
};

/// How many handlers may still run before one returns, the one that is given this among them.
#[derive(Clone, Copy)]
pub(super) struct Chain(#[cfg(not(small))] u32);

impl Chain {
    pub const WHOLE: Self = Self::of(LINKS);
    /// For a handler that must return.
    pub const LAST: Self = Self::of(1);

    const fn of(_links: u32) -> Self {
        Self(
            #[cfg(not(small))]
            _links,
        )
    }

    /// Runs on from `next`, which the chunk's active lanes have come to, or gives it back.
    #[inline(always)]
    pub unsafe fn follow(self, chunk: &mut Chunk, next: NonNull<Instr>) -> *const Instr {
        #[cfg(not(small))]
        if let left @ 1.. = if LINKS > 1 { self.0.wrapping_sub(1) } else { 0 } {
            tally::count(Work::Dispatch, 1);
            // SAFETY: passed on from the caller.
            return unsafe { (next.as_ref().handler)(chunk, next.as_ptr(), Self(left)) };
        }
        let _ = chunk;
        if LINKS > 1 {
            seldom();
        }
        next.as_ptr()
    }
}

/// Has the compiler lay the code out for the other way.
#[cold]
fn seldom() {}
