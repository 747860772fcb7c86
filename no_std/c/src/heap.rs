//! The caller's memory, as the allocator.

use alloc::boxed::Box;
use core::alloc::{GlobalAlloc, Layout};
use core::cell::RefCell;
use core::ffi::c_void;
use core::ptr::{self, NonNull};

use engine::Context;
use linked_list_allocator::Heap;

use crate::status::{Failure, OUT_OF_MEMORY, Status, Unshared, report};

/// Room for the allocator's own records, and for the message that refuses a module.
const MIN_SIZE: usize = 4 << 10;

#[global_allocator]
static HEAP: Unshared<Heap> = Unshared(RefCell::new(Heap::empty()));

// SAFETY: `Heap` gives out each block once, with the layout that is asked for.
unsafe impl GlobalAlloc for Unshared<Heap> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.borrow_mut().allocate_first_fit(layout).map_or(ptr::null_mut(), NonNull::as_ptr)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from `alloc` with this layout.
        unsafe { self.0.borrow_mut().deallocate(NonNull::new_unchecked(block), layout) }
    }
}

/// A context whose limit is the free memory, less an eighth for the gaps between blocks.
pub fn context() -> Result<Context, Failure> {
    let heap = HEAP.0.borrow();
    match heap.free() {
        _ if heap.size() == 0 => Err(Failure::misuse("spirloom_init has not been called")),
        ..1024 => Err(Failure::Own(OUT_OF_MEMORY, "less than 1 KiB of the memory is free")),
        free => Ok(Context::default().with_memory_limit(free - free / 8)),
    }
}

/// Moves a value to the heap, where it keeps its address until it is given to [`free`].
pub fn keep<T>(value: T) -> Result<*mut T, Failure> {
    const { assert!(size_of::<T>() > 0) };
    // SAFETY: the size is not zero.
    let block = NonNull::new(unsafe { alloc::alloc::alloc(Layout::new::<T>()) }.cast::<T>());
    let block = block.ok_or(Failure::Own(OUT_OF_MEMORY, "the memory is full"))?;
    // SAFETY: the block is new, and has the layout of `T`.
    unsafe { block.write(value) };
    Ok(block.as_ptr())
}

/// `value` must come from [`keep`], and not be used again.
pub unsafe fn free<T: ?Sized>(value: *mut T) {
    // SAFETY: `keep` allocates as a box does.
    drop(unsafe { Box::from_raw(value) });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_init(memory: *mut c_void, size: usize) -> Status {
    let mut heap = HEAP.0.borrow_mut();
    report(match size {
        _ if heap.size() != 0 => Err(Failure::misuse("spirloom_init has been called already")),
        _ if memory.is_null() => Err(Failure::NULL),
        ..MIN_SIZE => Err(Failure::Own(OUT_OF_MEMORY, "the memory must be at least 4 KiB")),
        _ => {
            // SAFETY: the caller leaves this memory to the library for good.
            unsafe { heap.init(memory.cast(), size) };
            Ok(())
        }
    })
}
