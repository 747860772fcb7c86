//! Starts a board under QEMU, with `cases.bin` and `outcomes.bin` through semihosting, and reports the RAM it took.

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use embedded_alloc::LlffHeap;
use semihosting::fs::File;
use semihosting::io::{Read, Write};
#[cfg(target_arch = "arm")]
use {cortex_m as _, cortex_m_rt::entry};
#[cfg(target_arch = "riscv32")]
use {riscv as _, riscv_rt::entry};

const HEAP_SIZE: usize = 15 << 20;
/// The stack lies in the memory that the heap leaves, which QEMU starts as zeros unless the runtime paints it.
const STACK_SIZE: usize = 512 << 10;

static HEAP: LlffHeap = LlffHeap::empty();
static PEAK: AtomicUsize = AtomicUsize::new(0);
static STATUS: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Watched = Watched;

struct Watched;

// SAFETY: every call is passed on to the heap.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: passed on from the caller.
        let block = unsafe { HEAP.alloc(layout) };
        PEAK.store(PEAK.load(Relaxed).max(HEAP.used()), Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: passed on from the caller.
        unsafe { HEAP.dealloc(block, layout) }
    }
}

#[entry]
fn start() -> ! {
    // SAFETY: this runs once, before anything is allocated.
    unsafe {
        embedded_alloc::init!(HEAP, HEAP_SIZE);
    }
    crate::main();
    semihosting::println!("peak: {} bytes", PEAK.load(Relaxed) + deepest_stack());
    semihosting::process::exit(STATUS.load(Relaxed) as i32)
}

/// The estimates behind a memory limit depend on the size of a pointer, so they are tried on a 32-bit machine too.
#[cfg(all(target_abi = "eabihf", feature = "builder"))]
pub fn check_memory_limit(module: &[u8]) {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let limit = (12 + CALLS.fetch_add(1, Relaxed) % 11 * 6) << 10;
    let (before, peak) = (HEAP.used(), PEAK.swap(0, Relaxed));
    let _ = spirloom::Program::build(&spirloom::Context::default().with_memory_limit(limit), module);
    let taken = PEAK.fetch_max(peak, Relaxed).saturating_sub(before);
    if taken > limit {
        semihosting::println!("a build of {} bytes took {taken} under a limit of {limit}", module.len());
        STATUS.store(1, Relaxed);
    }
}

fn deepest_stack() -> usize {
    unsafe extern "C" {
        static _stack_start: u32;
    }
    let bottom = (&raw const _stack_start).wrapping_byte_sub(STACK_SIZE);
    // SAFETY: these words are RAM, and the first that differs from the lowest comes before any frame that is in use.
    let untouched = (0..STACK_SIZE / 4)
        .take_while(|&i| unsafe { bottom.wrapping_add(i).read_volatile() == bottom.read_volatile() });
    STACK_SIZE - 4 * untouched.count()
}

pub struct Channel(File, File);

impl Channel {
    pub fn open() -> Self {
        Self(File::open(c"cases.bin").expect("cases.bin"), File::create(c"outcomes.bin").expect("outcomes.bin"))
    }

    pub fn fill(&mut self, bytes: &mut [u8]) -> bool {
        self.0.read_exact(bytes).is_ok()
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.1.write_all(bytes).expect("outcomes.bin");
    }
}
