//! Events: the status of a command, its times, and the callbacks that wait for it. Nothing here calls the client.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use opencl_sys::*;

use super::context::Context;
use super::queue::Queue;
use super::{Kind, Ref};
use crate::{Result, lock, system};

/// A call to the client about an event, with a status.
pub type Notify = Box<dyn FnOnce(cl_int) + Send>;
/// Such a call whose time has come.
pub type Due = (Notify, cl_int);

pub struct Event {
    /// Called with its id.
    when_dropped: fn(u64),
    pub context: Ref<Context>,
    /// A user event has none.
    pub queue: Option<Ref<Queue>>,
    /// What the scheduler knows it by. A later command's is greater.
    pub id: u64,
    pub kind: cl_command_type,
    profiled: bool,
    /// A user event has been given its status.
    claimed: AtomicBool,
    /// It fails for a fault, its own or one in its wait list, and not because the client called it off.
    faulted: AtomicBool,
    state: Mutex<State>,
}

struct State {
    /// Counts down from `CL_QUEUED` to `CL_COMPLETE`, or ends negative.
    status: cl_int,
    /// When each status was reached, indexed by the status.
    times: [cl_ulong; 4],
    /// Each with the status that it waits for.
    callbacks: Vec<(cl_int, Notify)>,
}

impl Kind for Event {
    const INVALID: cl_int = CL_INVALID_EVENT;
}

impl Drop for Event {
    fn drop(&mut self) {
        (self.when_dropped)(self.id);
    }
}

impl Event {
    fn new(context: Ref<Context>, queue: Option<Ref<Queue>>, id: u64, kind: cl_command_type, status: cl_int) -> Event {
        let profiled = queue.as_ref().is_some_and(|queue| queue.properties() & CL_QUEUE_PROFILING_ENABLE != 0);
        let times = [if profiled { system::now() } else { 0 }; 4];
        let state = Mutex::new(State { status, times, callbacks: Vec::new() });
        let (claimed, faulted) = Default::default();
        Event { when_dropped: drop, context, queue, id, kind, profiled, claimed, faulted, state }
    }

    pub fn for_user(context: Ref<Context>, id: u64, when_dropped: fn(u64)) -> Event {
        let mut event = Event::new(context, None, id, CL_COMMAND_USER, CL_SUBMITTED);
        event.when_dropped = when_dropped;
        event
    }

    pub fn for_command(queue: Ref<Queue>, id: u64, kind: cl_command_type) -> Event {
        Event::new(queue.context.clone(), Some(queue), id, kind, CL_QUEUED)
    }

    pub fn status(&self) -> cl_int {
        lock(&self.state).status
    }

    /// When a profiled command that is complete reached a status.
    pub fn time_of(&self, status: cl_int) -> Option<cl_ulong> {
        let state = lock(&self.state);
        (self.profiled && state.status == CL_COMPLETE).then(|| state.times[status as usize])
    }

    /// Keeps a callback until the event reaches `on`, or gives it back if that has happened.
    pub fn add_callback(&self, on: cl_int, notify: Notify) -> Option<Due> {
        let mut state = lock(&self.state);
        if state.status <= on {
            return Some(due((on, notify), state.status));
        }
        state.callbacks.push((on, notify));
        None
    }

    /// Fails, once, if this command or one before it in its queue has faulted.
    pub fn take_faults(&self) -> Result {
        self.queue.as_ref().map_or(Ok(()), |queue| queue.take_faults(self.id + 1))
    }

    /// Records that this command's own work has failed.
    pub fn note_fault(&self) {
        self.faulted.store(true, Ordering::Release);
        self.queue.iter().for_each(|queue| queue.note_fault(self.id));
    }

    /// Records why a command in this one's wait list has failed, if that was for a fault.
    pub fn inherit_fault(&self, failed: &Event) {
        if failed.faulted.load(Ordering::Acquire) {
            self.faulted.store(true, Ordering::Release);
            // The client may wait only on this queue.
            if let (Some(queue), Some(other)) = (&self.queue, &failed.queue)
                && queue.handle() != other.handle()
            {
                queue.note_fault(self.id);
            }
        }
    }

    /// True for the first caller only, who may then give a user event its status.
    pub fn claim(&self) -> bool {
        !self.claimed.swap(true, Ordering::Relaxed)
    }

    /// Sets the status, and gives the callbacks that are due, in order.
    pub fn advance(&self, status: cl_int) -> Vec<Due> {
        let mut state = lock(&self.state);
        if self.profiled {
            let reached = status.max(CL_COMPLETE) as usize..state.status as usize;
            state.times[reached].fill(system::now());
        }
        state.status = status;
        let mut callbacks: Vec<_> = state.callbacks.extract_if(.., |(on, _)| status <= *on).collect();
        callbacks.sort_by_key(|(on, _)| -on);
        callbacks.into_iter().map(|callback| due(callback, status)).collect()
    }
}

/// A callback is told the status that it waited for, or the error.
fn due((on, notify): (cl_int, Notify), status: cl_int) -> Due {
    (notify, if status < CL_COMPLETE { status } else { on })
}
