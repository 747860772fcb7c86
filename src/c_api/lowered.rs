//! Runs lowered kernels for a caller in C, with no heap. The header that `spirloom lower` writes states what each
//! function requires of its caller.
//!
//! A launch lives from call to call in the caller's [`Queue`], with all that it borrows. Without a heap none of that has
//! anything to release, so it is simply written over.

#![allow(unsafe_code, clippy::missing_safety_doc, reason = "the header has the contract")]

use core::cell::Cell;
use core::fmt::{self, Write};
use core::mem::MaybeUninit;
use core::{ptr, slice};

use super::{MISUSE, OK, RUNNING, Request, Status, status_of};
use crate::float_mode::CallersMode;
use crate::{Access, Arg, Context, Error, Kernel, Launch, ParamKind, Program};

/// A value or a buffer, or just the size of local memory.
#[repr(C)]
pub struct Argument {
    start: *const Cell<u8>,
    size: usize,
}

/// Its parts borrow one another, so it is reached only through raw pointers, a field at a time.
pub struct Queue {
    /// Where it was set up. Anywhere else it is a copy, or was never set up.
    home: *const Self,
    memory: *mut [MaybeUninit<u8>],
    mode: CallersMode,
    failure: Option<Failure>,
    kernel: MaybeUninit<Kernel<'static>>,
    queue: MaybeUninit<crate::Queue<'static>>,
    /// Has room for the closure that calls the caller's `print`.
    #[cfg(feature = "printf")]
    sink: MaybeUninit<[usize; 3]>,
    launch: Option<Launch<'static>>,
}

enum Failure {
    Engine(Error),
    Null,
    NoLaunch,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

pub unsafe fn init(queue: *mut Queue, memory: *mut MaybeUninit<u8>, size: usize) -> Status {
    if queue.is_null() || memory.is_null() {
        return MISUSE;
    }
    // SAFETY: the caller passes room for a queue. The other fields need no value.
    unsafe {
        (&raw mut (*queue).home).write(queue);
        (&raw mut (*queue).memory).write(ptr::slice_from_raw_parts_mut(memory, size));
        (&raw mut (*queue).mode).write(CallersMode::new());
        (&raw mut (*queue).failure).write(None);
        (&raw mut (*queue).launch).write(None);
    }
    OK
}

unsafe fn is_set_up(queue: *const Queue) -> bool {
    // SAFETY: the caller passes a queue or null.
    !queue.is_null() && ptr::eq(unsafe { (*queue).home }, queue)
}

/// Runs `work` in the default floating-point mode. Anything but [`RUNNING`] ends the launch.
unsafe fn call(queue: *mut Queue, work: impl FnOnce() -> Result<Status, Failure>) -> Status {
    // SAFETY: `init` has given these fields values, and the launch borrows only `mode`, which is a cell.
    unsafe {
        if !is_set_up(queue) {
            return MISUSE;
        }
        let outcome = (*queue).mode.set_aside(work);
        let status = match &outcome {
            Ok(status) => *status,
            Err(Failure::Engine(error)) => status_of(error),
            Err(Failure::Null | Failure::NoLaunch) => MISUSE,
        };
        if status != RUNNING {
            (*queue).launch = None;
        }
        if let Err(failure) = outcome {
            (*queue).failure = Some(failure);
        }
        status
    }
}

/// `arguments` has one item for each parameter of the kernel at this position.
pub unsafe fn start(
    queue: *mut Queue,
    request: Option<&Request>,
    program: &'static Program,
    index: usize,
    arguments: *const Argument,
) -> Status {
    // SAFETY: the earlier launch goes before what it borrows is written over, and the new one borrows only fields that
    // stay as they are until the next call of this function. The caller keeps its memory and its buffers valid.
    let work = || unsafe {
        (*queue).launch = None;
        let request = request.ok_or(Failure::Null)?;
        let kernel = (*queue).kernel.write(Kernel::at(program.into(), index, &mut |_| {})?);
        for (position, param) in program.kernels().nth(index).into_iter().flat_map(|it| it.params()).enumerate() {
            let Argument { start, size } = *arguments.add(position);
            let access = if param.is_const() { Access::ReadOnly } else { Access::ReadWrite };
            let argument = match param.kind() {
                ParamKind::Local(_) => Arg::local(size),
                ParamKind::Global(_) | ParamKind::Constant(_) if start.is_null() && size == 0 => Arg::null(),
                _ if start.is_null() => return Err(Failure::Null),
                ParamKind::Value(_) => Arg::bytes(slice::from_raw_parts(start.cast(), size)),
                _ => Arg::memory(slice::from_raw_parts(start, size), access),
            };
            kernel.set_arg(position, argument)?;
        }
        let engine = (*queue).queue.write(crate::Queue::with_memory(&Context::default(), &mut *(*queue).memory));
        let launch = engine.start(&*kernel, request.range()?)?.with_budget(request.budget());
        #[cfg(feature = "printf")]
        let launch = launch.with_printf(sink(queue, request));
        (*queue).launch = Some(launch);
        Ok(RUNNING)
    };
    // SAFETY: passed on from the caller.
    match unsafe { call(queue, work) } {
        RUNNING => OK,
        failure => failure,
    }
}

/// The queue must be set up, and have no launch.
#[cfg(feature = "printf")]
unsafe fn sink(queue: *mut Queue, &Request { print, user, .. }: &Request) -> &'static mut dyn FnMut(&[u8]) {
    /// `room` must be left to the result.
    unsafe fn keep<T>(room: *mut MaybeUninit<[usize; 3]>, value: T) -> &'static mut T {
        const { assert!(size_of::<T>() <= size_of::<[usize; 3]>() && align_of::<T>() <= align_of::<usize>()) };
        // SAFETY: it fits.
        unsafe { (*room.cast::<MaybeUninit<T>>()).write(value) }
    }
    // SAFETY: the caller's function takes this text with its own pointer, and the queue outlives its launch.
    unsafe {
        keep(&raw mut (*queue).sink, move |text: &[u8]| {
            if let Some(print) = print {
                (*queue).mode.call_back(|| print(user, text.as_ptr(), text.len()));
            }
        })
    }
}

pub unsafe fn advance(queue: *mut Queue, steps: u64) -> Status {
    // SAFETY: `call` runs this only on a queue that is set up.
    unsafe {
        call(queue, || match (*queue).launch.as_mut().ok_or(Failure::NoLaunch)?.advance(steps)? {
            crate::Status::Running => Ok(RUNNING),
            _ => Ok(OK),
        })
    }
}

/// Fills a slice with as much text as fits.
struct Cut<'a>(slice::IterMut<'a, MaybeUninit<u8>>);

impl Write for Cut<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().zip(&mut self.0).for_each(|(byte, place)| _ = place.write(byte));
        Ok(())
    }
}

pub unsafe fn describe(queue: *const Queue, text: *mut MaybeUninit<u8>, size: usize) {
    if text.is_null() || size == 0 {
        return;
    }
    // SAFETY: the caller passes that many bytes, and a queue or null.
    let (text, failure) =
        unsafe { (slice::from_raw_parts_mut(text, size), is_set_up(queue).then(|| &(*queue).failure)) };
    text.fill(MaybeUninit::new(0));
    let mut text = Cut(text[..size - 1].iter_mut());
    _ = match failure {
        None => text.write_str("the queue was not set up, or has moved since"),
        Some(None) => Ok(()),
        Some(Some(Failure::Engine(error))) => write!(text, "{error}"),
        Some(Some(Failure::Null)) => text.write_str("a pointer is null"),
        Some(Some(Failure::NoLaunch)) => text.write_str("the queue has no launch"),
    };
}
