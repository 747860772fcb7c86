//! What the driver asks of the operating system and the processor.

use std::sync::{LazyLock, OnceLock};
use std::time::Instant;

/// Nanoseconds on the one clock that serves as both the host's and the device's. Never 0.
pub fn now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64 + 1
}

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

/// Runs `work` rounding to nearest and keeping subnormals, and then restores the client's mode.
///
/// Kernels run on the client's thread, and any library built with `-ffast-math` may have set it to flush to zero.
pub fn with_default_float_mode<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(float_mode::Mode);
    impl Drop for Restore {
        fn drop(&mut self) {
            float_mode::swap(self.0);
        }
    }
    let _restore = Restore(float_mode::swap(float_mode::DEFAULT));
    work()
}

#[cfg(target_arch = "x86_64")]
mod float_mode {
    pub type Mode = u32;
    pub const DEFAULT: Mode = 0x1f80;

    pub fn swap(new: Mode) -> Mode {
        let mut old = 0;
        // SAFETY: both operands are live locals, and `new` is the mode that Rust assumes or the one it was called in.
        unsafe { std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &raw const new) };
        old
    }
}

#[cfg(target_arch = "aarch64")]
mod float_mode {
    pub type Mode = u64;
    pub const DEFAULT: Mode = 0;

    pub fn swap(new: Mode) -> Mode {
        let old;
        // SAFETY: `new` is the mode that Rust assumes or the one it was called in.
        unsafe { std::arch::asm!("mrs {}, fpcr", "msr fpcr, {}", out(reg) old, in(reg) new) };
        old
    }
}

/// Other processors keep the client's mode.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod float_mode {
    pub type Mode = u8;
    pub const DEFAULT: Mode = 0;

    pub fn swap(new: Mode) -> Mode {
        new
    }
}
