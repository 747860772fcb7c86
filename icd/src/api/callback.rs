//! The client's functions, as closures that the other layers can keep. None is called while the driver holds a lock.

use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

use opencl_sys::*;

use super::pointer::Opaque;
use crate::objects::context::Listener;
use crate::objects::queue::Queue;
use crate::objects::{Handle, event};
use crate::{Result, ensure};

pub type ErrorFunction = unsafe extern "C" fn(*const c_char, *const c_void, usize, Opaque);
pub type EventFunction = unsafe extern "C" fn(Handle<event::Event>, cl_int, Opaque);
pub type FreeFunction = unsafe extern "C" fn(Handle<Queue>, cl_uint, *mut Opaque, Opaque);
/// One that is told about an object.
pub type Function<T> = unsafe extern "C" fn(Handle<T>, Opaque);

/// A function that the client may have given, with the data that it wants back.
#[derive(Clone, Copy)]
pub struct Callback<F> {
    function: Option<F>,
    user_data: Opaque,
}

impl<F> Callback<F> {
    /// # Safety
    ///
    /// The function must take this data, on any thread, for as long as the result or a closure from it is kept.
    pub unsafe fn new(function: Option<F>, user_data: Opaque) -> Callback<F> {
        Callback { function, user_data }
    }

    /// For a callback that may be left out, but only together with its data.
    pub fn check(&self) -> Result {
        ensure(self.function.is_some() || self.user_data.is_null(), CL_INVALID_VALUE)
    }
}

impl Callback<ErrorFunction> {
    pub fn listener(self) -> Option<Listener> {
        let function = self.function?;
        Some(Arc::new(move |message| {
            let message = CString::new(message).unwrap_or_default();
            // SAFETY: the text has a terminator and outlives the call, and `new` was promised the rest.
            unsafe { function(message.as_ptr(), std::ptr::null(), 0, self.user_data) }
        }))
    }
}

impl Callback<EventFunction> {
    pub fn about(self, event: Handle<event::Event>) -> Option<event::Notify> {
        let function = self.function?;
        // SAFETY: `new` was promised this.
        Some(Box::new(move |status| unsafe { function(event, status, self.user_data) }))
    }
}

impl Callback<FreeFunction> {
    pub fn freeing(self) -> Option<impl FnOnce(Handle<Queue>, Vec<Opaque>) + Send> {
        let (function, user_data) = (self.function?, self.user_data);
        // SAFETY: the list has this length and outlives the call, and `new` was promised the rest.
        Some(move |queue, mut list: Vec<_>| unsafe {
            function(queue, list.len() as cl_uint, list.as_mut_ptr(), user_data)
        })
    }
}

impl<T: 'static> Callback<Function<T>> {
    pub fn about(self, object: Handle<T>) -> Option<impl FnOnce() + Send> {
        let (function, user_data) = (self.function?, self.user_data);
        // SAFETY: `new` was promised this.
        Some(move || unsafe { function(object, user_data) })
    }
}
