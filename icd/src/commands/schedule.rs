//! Enqueues commands, and waits for them.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use opencl_sys::*;

use super::pool::Order;
use super::task::{self, CALLBACKS, COMMANDS, Task};
use super::{Work, process};
use crate::objects::context::Context;
use crate::objects::event::{Event, Notify};
use crate::objects::queue::Queue;
use crate::objects::{Object, Ref};
use crate::system::threads;
use crate::{Result, ensure, lock};

pub fn enqueue(queue: &Ref<Queue>, kind: cl_command_type, wait_list: Vec<Ref<Event>>, work: Work) -> Ref<Event> {
    process::enter();
    let is_in_order = queue.properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
    let order = Order {
        line: queue.handle().address(),
        gathers: is_in_order || (matches!(kind, CL_COMMAND_MARKER | CL_COMMAND_BARRIER) && wait_list.is_empty()),
        is_barrier: kind == CL_COMMAND_BARRIER,
    };
    COMMANDS.submit(order, wait_list.iter().map(|awaited| awaited.id).collect(), |id| {
        let event = Object::new(Event::for_command(queue.clone(), id, kind));
        (Task::Command { event: event.clone(), wait_list, work }, event)
    })
}

pub fn user_event(context: Ref<Context>) -> Event {
    process::enter();
    // The client may never set it. Commands keep their wait lists alive, so none is let through by this.
    Event::for_user(context, COMMANDS.gate(), |gate| COMMANDS.open(gate))
}

pub fn end_user_event(event: &Ref<Event>, status: cl_int) -> Result {
    ensure(event.claim(), CL_INVALID_OPERATION)?;
    process::enter();
    task::advance(event, status);
    COMMANDS.open(event.id);
    Ok(())
}

/// Has the client called when an event reaches a status.
pub fn call_on(event: &Ref<Event>, status: cl_int, notify: Notify) {
    process::enter();
    match event.add_callback(status, notify) {
        Some(due) => task::deliver(event, due),
        None => COMMANDS.hasten(),
    }
}

/// The status, for a client that may be asking in a loop.
pub fn poll(event: &Event) -> cl_int {
    let status = event.status();
    if status == CL_QUEUED {
        COMMANDS.hasten();
    }
    process::resume();
    status
}

/// Sees to it that commands will run with no further call. Only those that a forked child inherits need this.
pub fn flush() {
    process::resume();
}

/// Blocks until an event has finished. Fails with it, or once for a fault that came before it in its queue.
///
/// The code is never `CL_OUT_OF_RESOURCES`: on that pyopencl collects garbage and tries again, which would succeed.
pub fn wait(event: &Event) -> Result {
    process::enter();
    COMMANDS.wait(event.id);
    event.queue.iter().for_each(|queue| await_callbacks(queue));
    let faults = event.take_faults();
    ensure(event.status() == CL_COMPLETE && faults.is_ok(), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
}

/// Blocks until the commands that are now in a queue have finished. Fails once if any has faulted.
pub fn finish(queue: &Ref<Queue>) -> Result {
    queue.take_faults(drain(queue))
}

/// Only blocks, and gives an id that is after those commands'.
pub fn drain(queue: &Ref<Queue>) -> u64 {
    process::enter();
    let end = COMMANDS.drain(queue.handle().address());
    await_callbacks(queue);
    end
}

/// Many programs take it that callbacks have been made when a wait returns, which OpenCL does not promise. Others
/// rightly wait while they hold a lock that a callback needs. Halving the patience bounds what those lose in all.
fn await_callbacks(queue: &Queue) {
    static MILLISECONDS: AtomicU32 = AtomicU32::new(256);
    let last = *lock(&queue.last_callback);
    if last != 0 {
        let patience = MILLISECONDS.load(Relaxed);
        if !CALLBACKS.look_on(last, Duration::from_millis(patience.into())) {
            MILLISECONDS.fetch_min(patience / 2, Relaxed);
        }
    }
}

/// Runs the first share of a launch, and offers the others to the pool's threads.
pub fn spread(shares: usize, work: &(dyn Fn(usize) + Sync)) {
    let offers = threads::lend(work, |lent| {
        let offers = COMMANDS.rush((1..shares).map(|number| Task::Share(lent.clone(), number)));
        work(0);
        offers
    });
    // Those that nobody took up do nothing now, and must not pile up behind busy threads.
    offers.for_each(|offer| COMMANDS.wait(offer));
}
