//! Calls into the client. None is made while the driver holds a lock.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Mutex;

use opencl_sys::CL_INVALID_VALUE;

use crate::ffi::Opaque;
use crate::object::Handle;
use crate::{Result, lock};

type Call = Box<dyn FnOnce() + Send>;

/// A client function that is told about one object.
pub type Notify<T> = Option<extern "C" fn(Handle<T>, Opaque)>;

thread_local! {
    /// While this thread is inside an event's callback, the callbacks that are to follow it.
    static WAITING: RefCell<Option<VecDeque<Call>>> = const { RefCell::new(None) };
}

/// Makes the call now or, from inside a callback, when that one has returned.
///
/// Commands finish inside the call that enqueues them, so a callback that enqueues the next step of a pipeline would
/// otherwise recurse until the stack ran out.
pub fn in_turn(call: impl FnOnce() + Send + 'static) {
    let mut next: Option<Call> = Some(Box::new(call));
    // The list is gone if the thread is exiting, and the call is then made directly.
    _ = WAITING.try_with(|waiting| match &mut *waiting.borrow_mut() {
        Some(waiting) => waiting.extend(next.take()),
        outermost => *outermost = Some(VecDeque::new()),
    });
    while let Some(call) = next.take() {
        call();
        _ = WAITING.try_with(|waiting| {
            next = waiting.borrow_mut().as_mut().and_then(VecDeque::pop_front);
            if next.is_none() {
                waiting.take();
            }
        });
    }
}

/// Callbacks that run, newest first, when their object is dropped.
#[derive(Default)]
pub struct Destructors(Mutex<Vec<Call>>);

impl Destructors {
    pub fn add<T: 'static>(&self, object: Handle<T>, notify: Notify<T>, user_data: Opaque) -> Result {
        let notify = notify.ok_or(CL_INVALID_VALUE)?;
        lock(&self.0).push(Box::new(move || notify(object, user_data)));
        Ok(())
    }
}

impl Drop for Destructors {
    fn drop(&mut self) {
        let calls = std::mem::take(&mut *lock(&self.0));
        calls.into_iter().rev().for_each(|call| call());
    }
}
