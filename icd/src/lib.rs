//! The OpenCL 3.0 C API over the `spirloom` library: an installable client driver, and a stand-in `libOpenCL.so`.
//!
//! Each layer uses only those below it:
//!
//! | Layer | Job |
//! |---|---|
//! | `api` | Calls from C: the entry points, the client's pointers and callbacks, checks of arguments, and queries |
//! | `commands` | What is enqueued, and which thread runs it when |
//! | `tool` | The checker, the profiler or the debugger |
//! | `objects` | Contexts, queues, events, memory, programs and kernels, with their handles |
//! | `settings` | The environment variables |
//! | `system` | Calls to C, raw memory, threads, the clock and standard error |
//!
//! `unsafe` is allowed only on the two sides of the boundary with C, `api` and `system`. What lies between them never
//! sees a client's pointer.

mod api;
mod commands;
mod objects;
mod settings;
mod system;
mod tool;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A value, or an OpenCL error code.
type Result<T = ()> = std::result::Result<T, opencl_sys::cl_int>;

fn ensure(condition: bool, otherwise: opencl_sys::cl_int) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// Takes a lock even after a caught panic, so that one failed call does not fail all later ones.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `call`, turning a panic into an error code.
fn guard<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or(Err(opencl_sys::CL_OUT_OF_RESOURCES))
}
