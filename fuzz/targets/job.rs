//! Reads and runs job files. An input is the job, a zero byte, and the contents of `data.csv`, `data.npy`, `data.png` and
//! `data.bin`. The job may also name `kernels.spv`.

#![no_main]

use std::alloc::{GlobalAlloc, Layout, System};
use std::fs;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use spirloom_job::{Job, Monitor};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    let data = folder.path().join("data.bin");
    fs::write(&data, b"").unwrap();
    for ending in ["csv", "npy", "png"] {
        fs::hard_link(&data, data.with_extension(ending)).unwrap();
    }
    fs::write(folder.path().join("kernels.spv"), include_bytes!("../../examples/add.spv")).unwrap();
    folder
});

/// Refuses large blocks of zeros, as a small machine would. That must be an error and not an abort, and it keeps the
/// fuzzer from spending its time on filling buffers.
struct Small;

#[global_allocator]
static ALLOCATOR: Small = Small;

// SAFETY: it passes each call on to the system's allocator, or fails it.
unsafe impl GlobalAlloc for Small {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: passed on from the caller.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: passed on from the caller.
        if layout.size() > 1 << 19 { std::ptr::null_mut() } else { unsafe { System.alloc_zeroed(layout) } }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: passed on from the caller.
        unsafe { System.dealloc(start, layout) }
    }
}

/// Stops a launch that is not small.
struct Impatient;

impl Monitor for Impatient {
    fn progress(&mut self, _: &str, _: u64, total: u64) -> ControlFlow<()> {
        if total > 1 << 10 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == 0);
    let text = String::from_utf8_lossy(parts.next().unwrap_or_default());
    // Without a separator or an escape, no path can lead out of the folder.
    if text.contains(['/', '\\']) {
        return;
    }
    if text.contains("data.") {
        fs::write(FOLDER.path().join("data.bin"), parts.next().unwrap_or_default()).unwrap();
    }
    let job = Job::parse(&text, FOLDER.path().join("job.toml"));
    match job.and_then(|job| job.run_with(&spirloom_fuzz::context(), &mut Impatient)) {
        Ok(outcome) => {
            outcome.unmet.iter().for_each(|unmet| assert!(!unmet.to_string().is_empty()));
            for buffer in outcome.buffers.iter().filter(|buffer| buffer.data.len() < 100) {
                assert_eq!(buffer.data.elements().count(), buffer.data.len());
            }
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
