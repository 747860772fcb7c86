//! Calls to the C library.

use std::ops::Range;
use std::sync::Mutex;

use crate::lock;

#[cfg(unix)]
fn system_value(name: libc::c_int) -> Option<u64> {
    // SAFETY: `sysconf` takes any name and touches no memory of ours.
    u64::try_from(unsafe { libc::sysconf(name) }).ok()
}

/// The machine's memory in bytes, if it says.
pub fn physical_memory() -> Option<u64> {
    #[cfg(unix)]
    return system_value(libc::_SC_PHYS_PAGES)?.checked_mul(system_value(libc::_SC_PAGESIZE)?);
    #[cfg(not(unix))]
    None
}

/// Zeroed pages of their own. The system puts them among its high addresses, where the heap need not be.
#[cfg(unix)]
pub struct Pages(std::ptr::NonNull<u8>, usize);

#[cfg(unix)]
impl Pages {
    pub fn new(len: usize) -> Option<Pages> {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON);
        // SAFETY: with no address given, this replaces nothing.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), len, access, kind, -1, 0) };
        std::ptr::NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED).map(|start| Pages(start, len))
    }

    pub fn start(&self) -> std::ptr::NonNull<u8> {
        self.0
    }
}

#[cfg(unix)]
// SAFETY: the pages belong to no thread.
unsafe impl Send for Pages {}
#[cfg(unix)]
// SAFETY: a shared reference gives only their address.
unsafe impl Sync for Pages {}

#[cfg(unix)]
impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: `new` mapped just these, and their last user has gone.
        unsafe { libc::munmap(self.0.as_ptr().cast(), self.1) };
    }
}

/// Whether these addresses are known to have memory behind them.
pub fn is_mapped(bytes: &Range<usize>) -> bool {
    #[cfg(unix)]
    return system_value(libc::_SC_PAGESIZE).is_some_and(|page| {
        let start = bytes.start - bytes.start % page as usize;
        // SAFETY: this only looks the pages up, and fails if any is missing.
        unsafe { libc::msync(std::ptr::without_provenance_mut(start), bytes.end - start, libc::MS_ASYNC) == 0 }
    });
    #[cfg(not(unix))]
    bytes.is_empty()
}

/// Has `last_words` called when the process ends or the driver is unloaded, before those of earlier requests.
pub fn at_exit(last_words: fn()) {
    static LAST_WORDS: Mutex<Vec<fn()>> = Mutex::new(Vec::new());
    extern "C" fn speak() {
        let all = std::mem::take(&mut *lock(&LAST_WORDS));
        all.into_iter().rev().for_each(|last_words| _ = std::panic::catch_unwind(last_words));
    }
    // This comes after the program's own handlers and static destructors, which may release objects.
    #[cfg(target_os = "linux")]
    #[used]
    // SAFETY: the section is a list of just such functions.
    #[unsafe(link_section = ".fini_array")]
    static DESTRUCTOR: extern "C" fn() = speak;
    lock(&LAST_WORDS).push(last_words);
    // A linker takes from a static library only what is referred to.
    #[cfg(target_os = "linux")]
    std::hint::black_box(&DESTRUCTOR);
    #[cfg(not(target_os = "linux"))]
    // SAFETY: `speak` may be called at any time, and does not unwind.
    unsafe {
        libc::atexit(speak)
    };
}

/// Has these called by the thread that forks: before it does, and afterwards in the parent and in the child.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn at_fork(before: extern "C" fn(), in_parent: extern "C" fn(), in_child: extern "C" fn()) {
    #[cfg(unix)]
    // SAFETY: they are safe functions, and the C library forgets them if their code is unloaded.
    unsafe {
        libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child))
    };
}

/// Keeps the driver's code in memory whatever the client unloads, since threads are about to run it.
pub fn stay_loaded() {
    #[cfg(unix)]
    // SAFETY: zeros are a valid record, and a name that `dladdr` gives is that of a library which is loaded.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(stay_loaded as *const libc::c_void, &mut found) != 0
            && libc::dlopen(found.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE).is_null()
        {
            // The driver is part of the program itself. The client must not find this error.
            libc::dlerror();
        }
    }
}

/// A thread that `start` makes leaves the process's signals to the client's threads, and takes only those that it causes.
pub fn without_signals<T>(start: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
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
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
        started
    }
    #[cfg(not(unix))]
    start()
}
