//! The OpenCL 3.0 C API over the `spirloom` library: an installable client driver, and a stand-in `libOpenCL.so`.
//!
//! `api` lists the entry points and turns C's conventions into Rust's. Behind it each kind of object has a file of safe
//! code. The driver owns no threads: a command runs on the thread whose call made it ready.

// The boundary with C.
#[allow(unsafe_code)]
mod api;
#[allow(unsafe_code)]
mod ffi;
#[allow(unsafe_code)]
mod storage;
mod sub_group;
#[allow(unsafe_code)]
mod system;

mod absent;
mod behaviour;
mod binary;
mod buffer;
mod build;
mod callback;
mod color;
mod context;
mod device;
mod event;
mod image;
mod image_transfer;
mod info;
mod kernel;
mod launch;
mod memory;
mod object;
mod platform;
mod program;
mod queue;
mod sampler;
mod settings;
mod tool;
mod transfer;

use std::io::Write;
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

/// A message that is safe to show. Kernels, variables and files have any names that their authors like.
fn printable(message: &str) -> String {
    message.trim_end().lines().map(spirloom::check::printable).collect::<Vec<_>>().join("\n")
}

/// Prints a message on standard error, if that is open.
fn tell_user(message: &str) {
    _ = std::io::stderr().write_all(format!("spirloom: {}\n", printable(message)).as_bytes());
}
