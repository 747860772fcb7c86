//! Runs commands, and waits for them.
//!
//! The driver owns no threads. Whichever thread makes a command ready runs it, and then whatever that made ready. Every
//! ready command goes through [`dispatch`], and every wait of the client's through [`wait`] or [`drain`].

use std::collections::VecDeque;

use opencl_sys::*;

use super::callbacks;
use crate::objects::Ref;
use crate::objects::event::{Event, Notify, Work};
use crate::objects::queue::{self, Queue};
use crate::{Result, ensure, guard};

pub fn enqueue(queue: &Ref<Queue>, kind: cl_command_type, wait_list: &[Ref<Event>], work: Work) -> Ref<Event> {
    let event = queue::append(queue, kind, wait_list, work);
    dispatch(event.unblock().then(|| event.clone()));
    event
}

pub fn end_user_event(event: &Ref<Event>, status: cl_int) -> Result {
    ensure(event.claim(), CL_INVALID_OPERATION)?;
    dispatch(advance(event, status));
    Ok(())
}

/// Has the client called when an event reaches a status.
pub fn call_on(event: &Ref<Event>, status: cl_int, notify: Notify) {
    event.add_callback(status, notify).into_iter().for_each(|due| callbacks::deliver(event, due));
}

/// Blocks until an event has finished. Fails with it, or once for a fault that came before it in its queue.
///
/// The code is never `CL_OUT_OF_RESOURCES`: on that pyopencl collects garbage and tries again, which would succeed.
pub fn wait(event: &Event) -> Result {
    event.wait().and(event.take_faults()).map_err(|_| CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
}

/// Blocks until the commands that are now in a queue have finished. Fails once if any has faulted.
pub fn finish(queue: &Queue) -> Result {
    queue.take_faults(drain(queue))
}

/// Only blocks, and gives the place after those commands.
pub fn drain(queue: &Queue) -> u64 {
    let (pending, end) = queue.pending();
    // A command that the client has called off with a user event is no failure of the queue.
    pending.iter().for_each(|event| _ = event.wait());
    end
}

/// Has commands run that are ready.
fn dispatch(ready: impl IntoIterator<Item = Ref<Event>>) {
    let mut later = VecDeque::new();
    ready.into_iter().for_each(|event| later.extend(run(&event)));
    while let Some(event) = later.pop_front() {
        later.extend(run(&event));
    }
}

/// Runs a command, and returns those that it made ready.
fn run(event: &Ref<Event>) -> Vec<Ref<Event>> {
    // The work holds the command's memory objects. It is dropped before the event completes, so that a client's last
    // release after waiting really is the last.
    let outcome = event.take_work().ok_or(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST).and_then(|work| {
        advance(event, CL_RUNNING);
        guard(work).inspect_err(|_| event.note_fault())
    });
    advance(event, outcome.err().unwrap_or(CL_COMPLETE))
}

/// Sets the status and makes the callbacks that are due. Returns the commands that became ready.
fn advance(event: &Ref<Event>, status: cl_int) -> Vec<Ref<Event>> {
    let (due, followers) = event.advance(status);
    due.into_iter().for_each(|due| callbacks::deliver(event, due));
    followers.into_iter().filter_map(|follower| follower.release(event, status)).collect()
}
