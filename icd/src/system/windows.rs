//! Calls to Windows, under the names that `unix.rs` has and explains.

use std::ops::Range;
use std::ptr::{NonNull, null, null_mut, without_provenance};

use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleA, GetModuleHandleExW,
    GetProcAddress,
};
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, MEMORY_BASIC_INFORMATION, PAGE_GUARD, PAGE_NOACCESS, PAGE_READWRITE,
    VirtualAlloc, VirtualFree, VirtualQuery,
};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

#[cfg(target_arch = "x86")]
compile_error!("on 32-bit Windows OpenCL has a calling convention that the driver lacks; build it for a 64-bit target");

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    safe fn RtlDllShutdownInProgress() -> u8;
}

pub fn physical_memory() -> Option<u64> {
    let mut status = MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the record is live, and gives its own size.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status.ullTotalPhys)
}

pub fn map_pages(len: usize) -> Option<NonNull<u8>> {
    const MEM_TOP_DOWN: u32 = 0x10_0000;
    // SAFETY: with no address given, this replaces nothing.
    NonNull::new(unsafe { VirtualAlloc(null(), len, MEM_RESERVE | MEM_COMMIT | MEM_TOP_DOWN, PAGE_READWRITE) }.cast())
}

/// # Safety
///
/// [`map_pages`] must have given just these, and nothing may use them again.
pub unsafe fn unmap_pages(start: NonNull<u8>, _len: usize) {
    // SAFETY: passed on from the caller.
    unsafe { VirtualFree(start.as_ptr().cast(), 0, MEM_RELEASE) };
}

pub fn is_mapped(bytes: &Range<usize>) -> bool {
    let mut next = bytes.start;
    while next < bytes.end {
        let mut found = MEMORY_BASIC_INFORMATION::default();
        // SAFETY: this only looks the address up, and writes to a live record of the size that is given.
        let is_known = unsafe { VirtualQuery(without_provenance(next), &mut found, size_of_val(&found)) } != 0;
        if !is_known || found.State != MEM_COMMIT || found.Protect & (PAGE_NOACCESS | PAGE_GUARD) != 0 {
            return false;
        }
        next = found.BaseAddress.addr() + found.RegionSize;
    }
    true
}

/// A DLL has a list of its own, which is gone through only when [`threads_have_ended`].
pub fn arrange_last_words() {
    // SAFETY: the function may be called at any time, and does not unwind.
    unsafe { libc::atexit(super::say_last_words) };
}

/// Has `call` called by the `exit` of each shared C runtime. The driver must stay loaded.
pub fn before_threads_end(call: extern "C" fn()) {
    type AtExit = extern "C" fn(extern "C" fn()) -> libc::c_int;
    for (library, name) in [(c"ucrtbase.dll", c"_crt_atexit"), (c"msvcrt.dll", c"atexit")] {
        // SAFETY: the names have terminators, and both functions have this type.
        unsafe {
            let library = GetModuleHandleA(library.as_ptr().cast());
            if let Some(found) = NonNull::new(library).and_then(|it| GetProcAddress(it.as_ptr(), name.as_ptr().cast()))
            {
                std::mem::transmute::<unsafe extern "system" fn() -> isize, AtExit>(found)(call);
            }
        }
    }
}

/// Whether the process is ending, and the system has killed every other thread wherever it was.
pub fn threads_have_ended() -> bool {
    RtlDllShutdownInProgress() != 0
}

pub fn at_fork(_before: extern "C" fn(), _in_parent: extern "C" fn(), _in_child: extern "C" fn()) {}

pub fn stay_loaded() {
    let (flags, mut module) = (GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, null_mut());
    // SAFETY: with these flags the name is an address within the module, and is not read.
    unsafe { GetModuleHandleExW(flags, stay_loaded as *const u16, &mut module) };
}

pub fn start_thread(stack_size: usize, life: impl FnOnce() + Send + 'static) -> bool {
    !threads_have_ended()
        && std::thread::Builder::new().name("spirloom".into()).stack_size(stack_size).spawn(life).is_ok()
}
