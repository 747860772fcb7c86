//! Launches, which live from call to call together with all that they borrow.

use engine::c_api::Request;
use engine::{Launch, Queue};

use crate::status::{self, Failure, Status, report};
use crate::{Kernel, float_mode, heap};

#[cfg(feature = "printf")]
type Sink = dyn FnMut(&[u8]);

/// A value on the heap that may be borrowed for as long as this lives.
struct Kept<T: ?Sized>(*mut T);

impl<T: ?Sized> Drop for Kept<T> {
    fn drop(&mut self) {
        // SAFETY: it came from `heap::keep`, and whatever borrowed it has been dropped.
        unsafe { heap::free(self.0) }
    }
}

/// The launch borrows the other fields, and so is dropped before them.
pub struct Running {
    launch: Launch<'static>,
    _queue: Kept<Queue<'static>>,
    #[cfg(feature = "printf")]
    _sink: Kept<Sink>,
}

/// The kernel, unless it has a launch. It must be live or null.
pub unsafe fn idle<'a>(kernel: *mut Kernel) -> Result<&'a mut Kernel, Failure> {
    // SAFETY: passed on from the caller; with no launch, nothing else borrows the kernel.
    unsafe {
        match kernel.as_ref().ok_or(Failure::NULL)?.running {
            Some(_) => Err(Failure::misuse("the kernel's launch has not ended")),
            None => Ok(&mut *kernel),
        }
    }
}

unsafe fn start(kernel: *mut Kernel, request: Option<&Request>) -> Result<(), Failure> {
    // SAFETY: the caller passes a live kernel or null.
    unsafe { idle(kernel) }?;
    let request = *request.ok_or(Failure::NULL)?;
    let range = request.range()?;
    let queue = Kept(heap::keep(Queue::new(&heap::context()?))?);
    // SAFETY: both stay where they are, and unchanged, until the launch has been dropped.
    let launch = unsafe { (*queue.0).start(&(*kernel).kernel, range) }?;
    let launch = launch.with_budget(request.budget());

    #[cfg(feature = "printf")]
    let sink = Kept::<dyn FnMut(&[u8])>(heap::keep(move |text: &[u8]| {
        if let Some(print) = request.print {
            // SAFETY: the caller's function takes this text with its own pointer.
            float_mode::with_callers(|| unsafe { print(request.user, text.as_ptr(), text.len()) });
        }
    })?);
    #[cfg(feature = "printf")]
    // SAFETY: as for the queue.
    let launch = launch.with_printf(unsafe { &mut *sink.0 });

    let running = Running {
        launch,
        _queue: queue,
        #[cfg(feature = "printf")]
        _sink: sink,
    };
    // SAFETY: the launch borrows another field of the kernel.
    unsafe { (*kernel).running = Some(running) };
    Ok(())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_start(kernel: *mut Kernel, request: Option<&Request>) -> Status {
    // The first launch in a layout compiles for it, and that folds constants.
    // SAFETY: passed on from the caller.
    report(float_mode::with_default(|| unsafe { start(kernel, request) }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_advance(kernel: *mut Kernel, steps: u64) -> Status {
    if kernel.is_null() {
        return report(Err(Failure::NULL));
    }
    // SAFETY: the caller passes a live kernel, and the launch borrows another of its fields.
    let slot = unsafe { &mut (*kernel).running };
    let result = match slot.as_mut().map(|running| float_mode::with_default(|| running.launch.advance(steps))) {
        None => Err(Failure::misuse("the kernel has no launch")),
        Some(Ok(engine::Status::Running)) => return status::RUNNING,
        Some(result) => result.map(drop).map_err(Failure::Engine),
    };
    *slot = None;
    report(result)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirloom_cancel(kernel: *mut Kernel) {
    if !kernel.is_null() {
        // SAFETY: the caller passes a live kernel.
        unsafe { (*kernel).running = None };
    }
}
