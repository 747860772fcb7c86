//! The heap that builds take, beside their limits and what `spirloom inspect` says.

extern crate alloc;

use alloc::string::ToString;
use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use embedded_alloc::LlffHeap;
use semihosting::println;
use spirloom::{Context, Program, Sizing};

struct Module {
    name: &'static str,
    spirv: &'static [u8],
    heap: usize,
    /// For each kernel, its working memory for each of `LANES`.
    memories: &'static [[usize; 3]],
}

static MODULES: &[Module] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));

const HEAP_SIZE: usize = 256 << 10;
const LANES: [usize; 3] = [8, 32, 128];
/// From any limit, a module must build once it has been given what this many refusals in turn advise.
const MOST_REFUSALS: usize = 3;
/// What `printf`, which is off here, adds to working memory.
const PRINTER: usize = 8;

static HEAP: LlffHeap = LlffHeap::empty();
/// The lowest address that it has given out, and the highest. A heap of that span would have done.
static BOTTOM: AtomicUsize = AtomicUsize::new(usize::MAX);
static TOP: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Watched = Watched;

struct Watched;

// SAFETY: every call is passed on to the heap.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: passed on from the caller.
        let block = unsafe { HEAP.alloc(layout) };
        BOTTOM.fetch_min(block.addr(), Relaxed);
        TOP.fetch_max(block.addr() + layout.size(), Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: passed on from the caller.
        unsafe { HEAP.dealloc(block, layout) }
    }
}

/// It must be called once, before anything is allocated.
pub unsafe fn start_heap() {
    // SAFETY: passed on from the caller.
    unsafe {
        embedded_alloc::init!(HEAP, HEAP_SIZE);
    }
}

/// Builds in an empty heap. Gives the span that it took, and the program or the limit that the refusal advises.
fn build(module: &Module, limit: usize) -> (usize, Result<Program, usize>) {
    assert_eq!(HEAP.used(), 0);
    TOP.store(0, Relaxed);
    let outcome = Program::build(&Context::default().with_memory_limit(limit), module.spirv);
    let taken = TOP.load(Relaxed) - BOTTOM.load(Relaxed);
    assert!(taken <= limit, "{} took {taken} bytes under a limit of {limit}", module.name);
    let outcome = outcome.map_err(|error| {
        let log = error.to_string();
        let advice = log.split("; about ").skip(1).filter_map(|rest| rest.split_once(" KiB")?.0.parse::<usize>().ok());
        advice.max().unwrap_or_else(|| panic!("{} is refused with no advice: {log}", module.name)) << 10
    });
    (taken, outcome)
}

pub fn measure() {
    for module @ &Module { name, heap, .. } in MODULES {
        let (taken, program) = build(module, heap);
        let program =
            program.unwrap_or_else(|_| panic!("{name} is refused with the {heap} bytes that it is said to need"));
        for (kernel, said) in program.kernels().zip(module.memories) {
            let needed =
                LANES.map(|lanes| program.working_memory(kernel.name(), Sizing::lanes(lanes)).unwrap() + PRINTER);
            assert_eq!(&needed, said, "the working memory of {}", kernel.name());
        }
        drop(program);
        assert!(build(module, heap - heap / 16).1.is_err(), "{name} builds with much less than {heap} bytes");
        println!("{name}: takes {taken} bytes of heap, and needs a limit of {heap}");
        assert!(heap <= taken * 8 / 5, "{name} is said to need far more than it takes");
        for limit in (1..32).map(|part| heap * part / 32) {
            let advised = |limit: &usize| build(module, *limit).1.err().inspect(|advice| assert!(advice > limit));
            let limits = core::iter::successors(Some(limit), advised).take(MOST_REFUSALS + 2);
            assert!(limits.count() <= MOST_REFUSALS + 1, "the advice for {name} is too low, from {limit} bytes");
        }
    }
}
