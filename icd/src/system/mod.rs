//! What the driver asks of the machine.

#[allow(unsafe_code)]
mod os;
#[allow(unsafe_code)]
mod storage;

use std::io::Write;
use std::sync::LazyLock;
use std::time::Instant;

pub use os::{at_exit, physical_memory};
pub use storage::{ALIGNMENT, Storage};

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
