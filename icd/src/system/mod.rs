//! What the driver asks of the machine.

mod notes;
#[allow(unsafe_code)]
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
#[allow(unsafe_code)]
mod storage;
#[allow(unsafe_code)]
pub mod threads;

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::Instant;

use crate::lock;

pub use os::{at_fork, before_threads_end, physical_memory, stay_loaded, threads_have_ended};
pub use storage::{ALIGNMENT, Loan, Storage};

static IS_ENDING: AtomicBool = AtomicBool::new(false);
static LAST_WORDS: Mutex<Vec<fn()>> = Mutex::new(Vec::new());

/// Has `last_words` called when the process ends or the driver is unloaded, before those of earlier requests.
pub fn at_exit(last_words: fn()) {
    lock(&LAST_WORDS).push(last_words);
    os::arrange_last_words();
}

extern "C" fn say_last_words() {
    let all = std::mem::take(&mut *lock(&LAST_WORDS));
    all.into_iter().rev().for_each(|last_words| _ = std::panic::catch_unwind(last_words));
}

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
    let line = format!("spirloom: {}\n", printable(message));
    #[cfg(windows)]
    if threads_have_ended() {
        // One of them may have had the stream's lock.
        let stream = std::os::windows::io::AsHandle::as_handle(&std::io::stderr()).try_clone_to_owned();
        _ = stream.and_then(|stream| std::fs::File::from(stream).write_all(line.as_bytes()));
        return;
    }
    _ = std::io::stderr().write_all(line.as_bytes());
}
