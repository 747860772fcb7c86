//! The callbacks that objects make of themselves: when they are dropped, and when a context has an error to report.
//!
//! A command may run on a thread of the client's that waits for it, holding a lock that a callback needs. So the
//! callbacks that fall due in a command are gathered, for another thread to make.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex};

use super::{Kind, Ref};
use crate::{lock, system};

pub type Call = Box<dyn FnOnce() + Send>;

// With no destructor, which `system::threads::spawn` forbids. It is empty whenever a thread ends.
thread_local!(static GATHERED: ManuallyDrop<RefCell<Option<Vec<Call>>>> = const { ManuallyDrop::new(RefCell::new(None)) });

/// Calls the client, now or once it has been gathered.
pub fn make(call: Call) {
    if system::is_ending() {
        return;
    }
    let mut call = Some(call);
    GATHERED.with(|gathered| gathered.borrow_mut().iter_mut().for_each(|calls| calls.extend(call.take())));
    call.into_iter().for_each(|call| call());
}

/// Runs `work`, which must not panic, and gives the callbacks that fell due instead of making them.
pub fn gather<T>(work: impl FnOnce() -> T) -> (T, Vec<Call>) {
    let outer = GATHERED.with(|gathered| gathered.replace(Some(Vec::new())));
    (work(), GATHERED.with(|gathered| gathered.replace(outer)).unwrap_or_default())
}

/// Callbacks that are made, newest first, when their object is dropped.
#[derive(Default)]
pub struct Destructors(Mutex<Vec<Call>>);

impl Destructors {
    /// No other object gets the same handle before the call is over.
    pub fn add<T: Kind>(&self, object: &Ref<T>, call: impl FnOnce() + Send + 'static) {
        let address = Arc::downgrade(object);
        lock(&self.0).push(Box::new(move || {
            call();
            drop(address);
        }));
    }
}

impl Drop for Destructors {
    fn drop(&mut self) {
        let calls = std::mem::take(&mut *lock(&self.0));
        calls.into_iter().rev().for_each(make);
    }
}
