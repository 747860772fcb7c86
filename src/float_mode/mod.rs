//! The floating-point mode, for the libraries that C calls: the OpenCL driver and the firmware library.
//!
//! Rust assumes that arithmetic rounds to nearest, keeps subnormals and never traps. A C caller may have chosen
//! otherwise, if only by loading a library that was built with `-ffast-math`. So whatever computes, which is a build as
//! well as a launch, runs in the default mode, and the caller has its own back whenever its code runs.

#[allow(unsafe_code)]
mod register;

use core::cell::Cell;

/// Runs `work` in the default mode, and then restores the caller's.
pub fn with_default<T>(work: impl FnOnce() -> T) -> T {
    CallersMode::new().set_aside(work)
}

/// Holds the caller's mode while work runs that may call it back.
#[derive(Default)]
pub struct CallersMode(Cell<Option<register::Saved>>);

impl CallersMode {
    /// One that holds nothing yet.
    pub const fn new() -> Self {
        Self(Cell::new(None))
    }

    /// Runs `work` in the default mode, and then restores the caller's.
    pub fn set_aside<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore<'a>(&'a CallersMode);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.0.set(None);
            }
        }
        self.0.set(register::set_default());
        let _restore = Restore(self);
        apart(work)
    }

    /// Runs the caller's own code in the caller's mode, from within [`Self::set_aside`]. A mode that it sets is the
    /// caller's from then on.
    pub fn call_back<T>(&self, call: impl FnOnce() -> T) -> T {
        self.0.set(None);
        let result = apart(call);
        self.0.set(register::set_default());
        result
    }
}

/// The compiler does not know that arithmetic depends on the mode, and could move it across a change.
#[inline(never)]
fn apart<T>(work: impl FnOnce() -> T) -> T {
    core::hint::black_box(core::hint::black_box(work)())
}
