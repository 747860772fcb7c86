//! Calls to the C library.

use std::sync::OnceLock;

/// The machine's memory in bytes, if it says.
pub fn physical_memory() -> Option<u64> {
    #[cfg(unix)]
    {
        // SAFETY: `sysconf` takes any name and touches no memory of ours.
        let read = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
        read(libc::_SC_PHYS_PAGES)?.checked_mul(read(libc::_SC_PAGESIZE)?)
    }
    #[cfg(not(unix))]
    None
}

/// Has `last_words` called when the process ends or the driver is unloaded. Only the first request counts.
pub fn at_exit(last_words: fn()) {
    static LAST_WORDS: OnceLock<fn()> = OnceLock::new();
    extern "C" fn speak() {
        _ = std::panic::catch_unwind(|| LAST_WORDS.get().map(|last_words| last_words()));
    }
    // This comes after the program's own handlers and static destructors, which may release objects.
    #[cfg(target_os = "linux")]
    #[used]
    // SAFETY: the section is a list of just such functions.
    #[unsafe(link_section = ".fini_array")]
    static DESTRUCTOR: extern "C" fn() = speak;
    if LAST_WORDS.set(last_words).is_ok() && !cfg!(target_os = "linux") {
        // SAFETY: `speak` may be called at any time, and does not unwind.
        unsafe { libc::atexit(speak) };
    }
}
