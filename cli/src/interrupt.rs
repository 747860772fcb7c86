//! Ctrl-C. A launch notices it between slices and says where it was; anything else is given a moment and then ended,
//! but never in the middle of saving a file.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::status::Status;

/// How long the main thread has to report before the process ends without it.
const GRACE: Duration = Duration::from_secs(2);

static REQUESTED: AtomicBool = AtomicBool::new(false);
static SAVING: Mutex<()> = Mutex::new(());

pub fn install() {
    // Where no handler can be set, the signal ends the process at once, and a file still appears whole or not at all.
    keeping_ignored_signals(|| {
        _ = ctrlc::set_handler(|| {
            REQUESTED.store(true, Ordering::Relaxed);
            std::thread::sleep(GRACE);
            held_off(|| std::process::exit(Status::Interrupted as i32))
        });
    });
}

/// `nohup`, and a shell that starts a command in the background, ask for a signal to be ignored. `ctrlc` takes all of
/// its signals or none.
#[cfg(unix)]
#[allow(unsafe_code)]
fn keeping_ignored_signals(set_handlers: impl FnOnce()) {
    let signals = [libc::SIGHUP, libc::SIGINT, libc::SIGTERM];
    // SAFETY: zeros are a valid set and action, and every pointer is null or to a live local.
    unsafe {
        let (mut ignored, mut mask, mut action) = std::mem::zeroed::<(_, _, libc::sigaction)>();
        libc::sigemptyset(&mut ignored);
        for signal in signals {
            if libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN {
                libc::sigaddset(&mut ignored, signal);
            }
        }
        // One that comes meanwhile waits, and is discarded when it is ignored again.
        libc::pthread_sigmask(libc::SIG_BLOCK, &ignored, &mut mask);
        set_handlers();
        for signal in signals.into_iter().filter(|&signal| libc::sigismember(&ignored, signal) == 1) {
            libc::signal(signal, libc::SIG_IGN);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &mask, std::ptr::null_mut());
    }
}

#[cfg(not(unix))]
fn keeping_ignored_signals(set_handlers: impl FnOnce()) {
    set_handlers();
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Runs `save` to its end, so that it leaves no temporary file.
pub fn held_off<T>(save: impl FnOnce() -> T) -> T {
    let _saving = SAVING.lock().unwrap_or_else(PoisonError::into_inner);
    save()
}
