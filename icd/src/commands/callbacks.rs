//! Makes events' callbacks, on the thread that finds them due. No lock may be held.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::objects::Ref;
use crate::objects::event::{Due, Event};

type Call = Box<dyn FnOnce() + Send>;

thread_local! {
    /// While this thread is inside an event's callback, the callbacks that are to follow it.
    static WAITING: RefCell<Option<VecDeque<Call>>> = const { RefCell::new(None) };
}

pub fn deliver(event: &Ref<Event>, (notify, status): Due) {
    // This reference lets the client release the event inside the callback.
    let event = event.clone();
    in_turn(move || {
        notify(status);
        drop(event);
    });
}

/// Makes the call now or, from inside a callback, when that one has returned.
///
/// Commands finish inside the call that enqueues them, so a callback that enqueues the next step of a pipeline would
/// otherwise recurse until the stack ran out.
fn in_turn(call: impl FnOnce() + Send + 'static) {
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
