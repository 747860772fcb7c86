//! What the driver asks of the machine.

#[allow(unsafe_code)]
#[path = "unix.rs"]
mod os;
#[allow(unsafe_code)]
mod storage;
#[allow(unsafe_code)]
pub mod threads;

use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

pub use os::{at_exit, at_fork, physical_memory, stay_loaded};
pub use storage::{ALIGNMENT, Loan, Storage};

static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// Runs the driver's last work, during which the client must not be called: what its callbacks use is gone.
pub fn as_process_ends<T>(work: impl FnOnce() -> T) -> T {
    IS_ENDING.store(true, Relaxed);
    let outcome = work();
    IS_ENDING.store(false, Relaxed);
    outcome
}

pub fn is_ending() -> bool {
    IS_ENDING.load(Relaxed)
}

/// Nanoseconds on the one clock that serves as both the host's and the device's. Never 0.
pub fn now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64 + 1
}

/// A message that is safe to show. Kernels, variables and files have any names that their authors like.
pub fn printable(message: &str) -> String {
    message.trim_end().lines().map(spirloom::check::printable).collect::<Vec<_>>().join("\n")
}

/// Prints a message on standard error, if that is open.
pub fn tell_user(message: &str) {
    _ = std::io::stderr().write_all(format!("spirloom: {}\n", printable(message)).as_bytes());
}
