//! The module's exports and imports. `../src/engine/worker.ts` is the other side.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::time::Duration;

use crate::request::Request;
use crate::task::Task;

// SAFETY: the worker gives these with these types. They only copy from the module's memory, within its bounds.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn now() -> f64;
    safe fn emit(start: *const u8, length: usize);
    safe fn panicked(start: *const u8, length: usize);
}

thread_local! {
    /// The parts of the next request.
    static PARTS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
    static TASK: RefCell<Option<Task>> = const { RefCell::new(None) };
}

pub fn clock() -> Duration {
    Duration::from_secs_f64(now() / 1000.0)
}

/// Adds a part to the answer.
pub fn attach(bytes: &[u8]) {
    emit(bytes.as_ptr(), bytes.len());
}

/// Adds a part to the next request, and gives the place to which the worker is to copy it.
// SAFETY: nothing else in the module has this name, nor the next.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    let mut part = vec![0; length];
    let start = part.as_mut_ptr();
    PARTS.with_borrow_mut(|parts| parts.push(part));
    start
}

#[unsafe(no_mangle)]
extern "C" fn call() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        panicked(message.as_ptr(), message.len());
    }));
    let request = Request::new(PARTS.take());
    attach(TASK.with_borrow_mut(|task| crate::answer(&request, task)).to_string().as_bytes());
}
