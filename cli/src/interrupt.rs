//! Ctrl-C. A launch notices it between slices and says where it was; anything else is given a moment and then ended,
//! but never in the middle of saving a file.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::Status;

/// How long the main thread has to report before the process ends without it.
const GRACE: Duration = Duration::from_secs(2);

static REQUESTED: AtomicBool = AtomicBool::new(false);
static SAVING: Mutex<()> = Mutex::new(());

pub fn install() {
    // Where no handler can be set, the signal ends the process at once, and a file still appears whole or not at all.
    _ = ctrlc::set_handler(|| {
        REQUESTED.store(true, Ordering::Relaxed);
        std::thread::sleep(GRACE);
        held_off(|| std::process::exit(Status::Interrupted as i32))
    });
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Runs `save` to its end, so that it leaves no temporary file.
pub fn held_off<T>(save: impl FnOnce() -> T) -> T {
    let _saving = SAVING.lock().unwrap_or_else(PoisonError::into_inner);
    save()
}
