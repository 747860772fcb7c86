//! Builds and kernels run in the default floating-point mode, and the caller's code in the caller's.

use core::cell::RefCell;

use engine::float_mode::CallersMode;

use crate::status::Unshared;

static CALLERS: Unshared<CallersMode> = Unshared(RefCell::new(CallersMode::new()));

pub fn with_default<T>(work: impl FnOnce() -> T) -> T {
    CALLERS.0.borrow().set_aside(work)
}

pub fn with_callers<T>(call: impl FnOnce() -> T) -> T {
    CALLERS.0.borrow().call_back(call)
}
