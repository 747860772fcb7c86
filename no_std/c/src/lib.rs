//! The functions of `include/spirloom.h`, which states what each requires of its caller.

#![no_std]
#![warn(clippy::undocumented_unsafe_blocks)]

extern crate alloc;

mod buffers;
mod float_mode;
mod heap;
mod launch;
mod status;

use core::cell::Cell;
use core::ffi::{CStr, c_char};

use engine::{Access, Arg};
use status::{Failure, Status, report};

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn spirloom_panic() -> !;
    }
    float_mode::with_callers(|| spirloom_panic())
}

struct Program {
    program: engine::Program,
    /// How many kernels borrow it.
    kernels: Cell<usize>,
}

struct Kernel {
    /// Borrows `kernel`, and so is dropped before it.
    running: Option<launch::Running>,
    /// Borrows the program, and the caller's buffers.
    kernel: engine::Kernel<'static>,
    program: &'static Program,
}

/// `start` must be null, or point to `len` items that stay valid.
unsafe fn slice<T>(start: *const T, len: usize) -> Result<&'static [T], Failure> {
    match len {
        0 => Ok(&[]),
        _ if start.is_null() => Err(Failure::NULL),
        // SAFETY: passed on from the caller.
        _ => Ok(unsafe { core::slice::from_raw_parts(start, len) }),
    }
}

/// Stores what `make` gives, or null if it fails.
fn create<T>(handle: Option<&mut *mut T>, make: impl FnOnce() -> Result<*mut T, Failure>) -> Status {
    report(handle.ok_or(Failure::NULL).and_then(|handle| {
        *handle = core::ptr::null_mut();
        make().map(|made| *handle = made)
    }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_program_build(
    spirv: *const u8,
    size: usize,
    handle: Option<&mut *mut Program>,
) -> Status {
    create(handle, || {
        // SAFETY: the caller passes that many bytes.
        let (context, spirv) = (heap::context()?, unsafe { slice(spirv, size) }?);
        let program = float_mode::with_default(|| engine::Program::build(&context, spirv))?;
        heap::keep(Program { program, kernels: Cell::new(0) })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_program_free(program: *mut Program) -> Status {
    // SAFETY: the caller passes a live program or null, and it is freed only once nothing borrows it.
    unsafe {
        match program.as_ref().map(|program| program.kernels.get()) {
            Some(1..) => return report(Err(Failure::misuse("the program still has kernels"))),
            Some(0) => heap::free(program),
            None => {}
        }
    }
    status::OK
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_kernel_new(
    program: Option<&'static Program>,
    name: *const c_char,
    handle: Option<&mut *mut Kernel>,
) -> Status {
    create(handle, || {
        let program = program.filter(|_| !name.is_null()).ok_or(Failure::NULL)?;
        // The list of names in an error needs some memory.
        heap::context()?;
        // SAFETY: the caller passes a C string.
        let name = unsafe { CStr::from_ptr(name) }.to_str().unwrap_or_default();
        let kernel = heap::keep(Kernel { running: None, kernel: program.program.kernel(name)?, program })?;
        program.kernels.set(program.kernels.get() + 1);
        Ok(kernel)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_kernel_free(kernel: *mut Kernel) {
    if !kernel.is_null() {
        // SAFETY: the caller passes a live kernel, and does not use it again.
        unsafe {
            (*kernel).running = None;
            (*kernel).program.kernels.update(|count| count - 1);
            heap::free(kernel);
        }
    }
}

/// `kernel` must be live or null.
unsafe fn set(kernel: *mut Kernel, index: usize, arg: Result<Arg<'static>, Failure>) -> Status {
    // SAFETY: passed on from the caller; the engine's kernel is changed only while no launch borrows it.
    report(unsafe { launch::idle(kernel).and_then(|kernel| Ok(kernel.kernel.set_arg(index, arg?)?)) })
}

/// `kernel` must be live or null.
unsafe fn set_memory(
    kernel: *mut Kernel,
    index: usize,
    cells: Result<&'static [Cell<u8>], Failure>,
    access: Access,
) -> Status {
    // SAFETY: as in `set`.
    let kernel = unsafe { launch::idle(kernel) };
    report(kernel.and_then(|kernel| Ok(buffers::set(&mut kernel.kernel, index, cells?, access)?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_set_value(kernel: *mut Kernel, index: usize, value: *const u8, size: usize) -> Status {
    // SAFETY: the caller passes that many bytes, which are copied at once.
    unsafe { set(kernel, index, slice(value, size).map(Arg::bytes)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_set_buffer(
    kernel: *mut Kernel,
    index: usize,
    buffer: *const Cell<u8>,
    size: usize,
) -> Status {
    // SAFETY: the caller keeps the buffer valid while it is set.
    unsafe { set_memory(kernel, index, slice(buffer, size), Access::ReadWrite) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_set_read_only(
    kernel: *mut Kernel,
    index: usize,
    buffer: *const Cell<u8>,
    size: usize,
) -> Status {
    // SAFETY: the caller keeps the buffer valid while it is set, and it is never written.
    unsafe { set_memory(kernel, index, slice(buffer, size), Access::ReadOnly) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_set_local(kernel: *mut Kernel, index: usize, size: usize) -> Status {
    // SAFETY: the caller passes a live kernel or null.
    unsafe { set(kernel, index, Ok(Arg::local(size))) }
}
