//! Calls to the C library of Linux, macOS and the BSDs. `windows.rs` has the same names.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr::{NonNull, null_mut, without_provenance_mut};

fn system_value(name: libc::c_int) -> Option<u64> {
    // SAFETY: `sysconf` takes any name and touches no memory of ours.
    u64::try_from(unsafe { libc::sysconf(name) }).ok()
}

/// The machine's memory in bytes, if it says.
pub fn physical_memory() -> Option<u64> {
    system_value(libc::_SC_PHYS_PAGES)?.checked_mul(system_value(libc::_SC_PAGESIZE)?)
}

/// Zeroed pages of their own, among the high addresses, where the heap need not be.
pub fn map_pages(len: usize) -> Option<NonNull<u8>> {
    // Linux starts at the top of itself. The others search upwards from here.
    let hint = if cfg!(target_os = "linux") { 0 } else { usize::try_from(1u64 << 46).unwrap_or(0) };
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON);
    // SAFETY: with no `MAP_FIXED`, this replaces nothing.
    let start = unsafe { libc::mmap(without_provenance_mut(hint), len, access, kind, -1, 0) };
    NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED)
}

/// # Safety
///
/// [`map_pages`] must have given just these, and nothing may use them again.
pub unsafe fn unmap_pages(start: NonNull<u8>, len: usize) {
    // SAFETY: passed on from the caller.
    unsafe { libc::munmap(start.as_ptr().cast(), len) };
}

/// Whether these addresses are known to have memory behind them.
pub fn is_mapped(bytes: &Range<usize>) -> bool {
    system_value(libc::_SC_PAGESIZE).is_some_and(|page| {
        let start = bytes.start - bytes.start % page as usize;
        // SAFETY: this only looks the pages up, and fails if any is missing.
        unsafe { libc::msync(without_provenance_mut(start), bytes.end - start, libc::MS_ASYNC) == 0 }
    })
}

/// Has [`super::say_last_words`] called when the process ends or the driver is unloaded.
pub fn arrange_last_words() {
    // This comes after the program's own handlers and static destructors, which may release objects.
    #[cfg(not(target_vendor = "apple"))]
    {
        #[used]
        // SAFETY: the section is a list of just such functions.
        #[unsafe(link_section = ".fini_array")]
        static DESTRUCTOR: extern "C" fn() = super::say_last_words;
        // A linker takes from a static library only what is referred to.
        std::hint::black_box(&DESTRUCTOR);
    }
    #[cfg(target_vendor = "apple")]
    // SAFETY: the function may be called at any time, and does not unwind.
    unsafe {
        libc::atexit(super::say_last_words)
    };
}

/// Threads outlive the last words here, so nothing has to come sooner.
pub fn before_threads_end(_: extern "C" fn()) {}

pub fn threads_have_ended() -> bool {
    false
}

/// Has these called by the thread that forks: before it does, and afterwards in the parent and in the child.
pub fn at_fork(before: extern "C" fn(), in_parent: extern "C" fn(), in_child: extern "C" fn()) {
    // SAFETY: they are safe functions, and their code stays loaded.
    unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
}

/// Keeps the driver's code in memory whatever the client unloads, since threads are about to run it.
pub fn stay_loaded() {
    // SAFETY: zeros are a valid record, and a name that `dladdr` gives is that of a library which is loaded.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(stay_loaded as *const c_void, &mut found) != 0
            && libc::dlopen(found.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD).is_null()
        {
            // The driver is part of the program itself. The client must not find this error.
            libc::dlerror();
        }
    }
}

/// Says whether the system granted a thread. `life` must not panic.
///
/// A thread of Rust's own would first wait for the dynamic loader's lock, to register its destructors. A library's
/// constructor holds that lock, and may be waiting for this thread.
pub fn start_thread<F: FnOnce() + Send + 'static>(stack_size: usize, life: F) -> bool {
    extern "C" fn begin<F: FnOnce()>(life: *mut c_void) -> *mut c_void {
        #[cfg(target_os = "linux")]
        // SAFETY: the name has a terminator.
        unsafe {
            libc::prctl(libc::PR_SET_NAME, c"spirloom".as_ptr())
        };
        // SAFETY: the box was given up to this thread alone.
        (unsafe { Box::from_raw(life.cast::<F>()) })();
        null_mut()
    }
    let life = Box::into_raw(Box::new(life));
    // SAFETY: the attributes are initialised before they are used, and the box is taken back only if no thread has it.
    unsafe {
        let (mut attributes, mut thread) = std::mem::zeroed();
        let mut is_granted = libc::pthread_attr_init(&mut attributes) == 0;
        if is_granted {
            libc::pthread_attr_setstacksize(&mut attributes, stack_size);
            libc::pthread_attr_setdetachstate(&mut attributes, libc::PTHREAD_CREATE_DETACHED);
            is_granted =
                without_signals(|| libc::pthread_create(&mut thread, &attributes, begin::<F>, life.cast())) == 0;
            libc::pthread_attr_destroy(&mut attributes);
        }
        if !is_granted {
            drop(Box::from_raw(life));
        }
        is_granted
    }
}

/// A thread that `start` makes leaves the process's signals to the client's threads, and takes only those that it causes.
fn without_signals<T>(start: impl FnOnce() -> T) -> T {
    // SAFETY: zeros are a valid set, and every pointer is to a live local.
    unsafe {
        use libc::{SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP, SIGTTIN, SIGTTOU};
        let (mut blocked, mut before) = std::mem::zeroed();
        libc::sigfillset(&mut blocked);
        for own in [SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP, SIGTTIN, SIGTTOU] {
            libc::sigdelset(&mut blocked, own);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut before);
        let started = start();
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, null_mut());
        started
    }
}
