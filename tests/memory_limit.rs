//! A build never allocates more than its context's memory limit: it succeeds within it, or fails with an error.
//! Nor does the text that a launch prints.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::path::{Path, PathBuf};

use spirloom::{Context, Program, Queue};

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

/// Leaves `realloc` to allocate and copy, as a simple allocator would.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.with(|held| {
            held.update(|(now, most)| (now + layout.size() as isize, most.max(now + layout.size() as isize)))
        });
        // SAFETY: passed on from the caller.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.with(|held| held.update(|(now, most)| (now - layout.size() as isize, most)));
        // SAFETY: passed on from the caller.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Whether the module builds under `limit`, and the most bytes that the attempt held.
fn build(module: &[u8], limit: usize) -> (bool, usize) {
    let context = Context::default().with_memory_limit(limit);
    HELD.set((0, 0));
    let is_built = Program::build(&context, module).is_ok();
    (is_built, HELD.get().1 as usize)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn a_build_stays_within_the_limit() {
    let topics = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("spirv-tests/cases"));
    let paths = topics.flat_map(|topic| entries(&topic.join("spv")));
    let (mut complaints, mut refusals) = (Vec::new(), 0);
    for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "spv")) {
        let module = std::fs::read(&path).unwrap();
        let (is_valid, unlimited) = build(&module, usize::MAX);
        // The limit rests on estimates, but they must not be so careful as to make it useless.
        let ample = 8 * unlimited + (64 << 10);
        let mut limits =
            std::iter::successors(Some(2 << 10), |limit| Some(limit * 5 / 4)).take_while(|&limit| limit < ample);
        let is_built = limits.any(|limit| {
            let (is_built, most) = build(&module, limit);
            if most > limit {
                complaints.push(format!("{}: {most} bytes under a limit of {limit}", path.display()));
            }
            refusals += usize::from(!is_built);
            is_built
        });
        if is_valid && !is_built {
            complaints.push(format!("{} takes {unlimited} bytes, and is refused with {ample}", path.display()));
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    assert!(refusals > 100);
}

#[test]
fn a_long_name_that_is_inlined_often_stays_within_the_limit() {
    let (name, calls) = ("x".repeat(4000), "n = f(n);".repeat(40));
    let source = format!(
        "int f(int n) {{ int {name}[3] = {{1, 2, n}}; return {name}[n]; }}
         kernel void k(global int *out, int n) {{ {calls} *out = n; }}"
    );
    let module = spirloom::Source::from(&source).compile(&Context::default()).unwrap();
    let outcomes = (12..26).map(|shift| (1 << shift, build(module.spirv(), 1 << shift))).collect::<Vec<_>>();
    assert!(outcomes.iter().all(|&(limit, (_, most))| most <= limit), "{outcomes:?}");
    assert!(outcomes.iter().any(|(_, (is_built, _))| *is_built));
}

#[test]
fn printed_text_arrives_whole_within_the_limit() {
    const ITEMS: usize = 10_000;
    let whole: Vec<u8> = (0..ITEMS).flat_map(|item| format!("{item:63}\n").into_bytes()).collect();
    let module = include_bytes!("../spirv-tests/cases/extension/spv/flood.clang15-O0-64.spv");
    let (program, limit) = (Program::build(&Context::default(), module).unwrap(), 256 << 10);
    for threads in [1, 3] {
        let context = Context::default().with_threads(threads).with_memory_limit(limit);
        let (kernel, mut printed) = (program.kernel("flood").unwrap(), Vec::with_capacity(whole.len()));
        let mut sink = |bytes: &[u8]| printed.extend_from_slice(bytes);
        HELD.set((0, 0));
        Queue::new(&context).start(&kernel, ITEMS).unwrap().with_printf(&mut sink).finish().unwrap();
        assert!(HELD.get().1 as usize <= limit, "{} bytes", HELD.get().1);
        assert!(printed == whole, "{} bytes", printed.len());
    }
}
