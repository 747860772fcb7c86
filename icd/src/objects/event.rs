//! Events: the state of a command, what it waits for, and what waits for it.
//!
//! A command counts the events that it still waits for, and is ready when that count comes to zero. At most one event is
//! locked at a time, and nothing here calls the client or runs a command.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use opencl_sys::*;

use super::context::Context;
use super::queue::Queue;
use super::{Kind, Object, Ref};
use crate::{Result, ensure, lock, system};

/// What a command does. It may run on any thread.
pub type Work = Box<dyn FnOnce() -> Result + Send>;
/// A call to the client about an event, with a status.
pub type Notify = Box<dyn FnOnce(cl_int) + Send>;
/// Such a call whose time has come.
pub type Due = (Notify, cl_int);

pub struct Event {
    pub context: Ref<Context>,
    /// The queue and the command's place in it. A user event has none.
    pub queue: Option<(Ref<Queue>, u64)>,
    pub kind: cl_command_type,
    profiled: bool,
    /// The events still awaited, plus one while the command is being enqueued or a user event has no status.
    blockers: AtomicUsize,
    /// An event in the wait list failed, so the work must not run.
    doomed: AtomicBool,
    /// It fails for a fault, its own or one in its wait list, and not because the client called it off.
    faulted: AtomicBool,
    state: Mutex<State>,
    finished: Condvar,
}

#[derive(Default)]
struct State {
    /// Counts down from `CL_QUEUED` to `CL_COMPLETE`, or ends negative.
    status: cl_int,
    /// When each status was reached, indexed by the status.
    times: [cl_ulong; 4],
    work: Option<Work>,
    followers: Vec<Follower>,
    /// Each with the status that it waits for.
    callbacks: Vec<(cl_int, Notify)>,
    /// Signalling a condition variable is a system call, which is spared when no thread waits.
    awaited: bool,
}

/// A command that waits for another.
pub struct Follower {
    event: Ref<Event>,
    fails_with_it: bool,
}

impl Kind for Event {
    const INVALID: cl_int = CL_INVALID_EVENT;
}

impl Event {
    fn new(context: Ref<Context>, kind: cl_command_type, state: State) -> Event {
        let (blockers, (doomed, faulted, finished)) = (AtomicUsize::new(1), Default::default());
        let state = Mutex::new(state);
        Event { context, queue: None, kind, profiled: false, blockers, doomed, faulted, state, finished }
    }

    pub fn for_user(context: Ref<Context>) -> Event {
        Event::new(context, CL_COMMAND_USER, State { status: CL_SUBMITTED, ..State::default() })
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

    /// Blocks until the event has finished, and returns its error if it failed.
    pub fn wait(&self) -> Result {
        let mut state = lock(&self.state);
        while state.status > CL_COMPLETE {
            state.awaited = true;
            state = self.finished.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        ensure(state.status == CL_COMPLETE, state.status)
    }

    /// Fails, once, if this command or one before it in its queue has faulted.
    pub fn take_faults(&self) -> Result {
        self.queue.as_ref().map_or(Ok(()), |(queue, place)| queue.take_faults(place + 1))
    }

    /// Records that this command's own work has failed.
    pub fn note_fault(&self) {
        self.faulted.store(true, Ordering::Release);
        self.queue.iter().for_each(|(queue, place)| queue.note_fault(*place));
    }

    /// Makes a command fail with one in its wait list.
    fn doom(&self, failed: &Event) {
        self.doomed.store(true, Ordering::Release);
        if failed.faulted.load(Ordering::Acquire) {
            self.faulted.store(true, Ordering::Release);
            // The client may wait only on this queue.
            if let (Some((queue, place)), Some((other, _))) = (&self.queue, &failed.queue)
                && queue.handle() != other.handle()
            {
                queue.note_fault(*place);
            }
        }
    }

    /// Counts one blocker off, and says whether it was the last.
    pub fn unblock(&self) -> bool {
        self.blockers.fetch_sub(1, Ordering::AcqRel) == 1
    }

    /// True for the first caller only, who may then give a user event its status.
    pub fn claim(&self) -> bool {
        self.blockers.swap(0, Ordering::AcqRel) == 1
    }

    /// The work of a command that is ready, unless its wait list has failed.
    pub fn take_work(&self) -> Option<Work> {
        let work = lock(&self.state).work.take();
        work.filter(|_| !self.doomed.load(Ordering::Acquire))
    }

    /// Sets the status. Gives the callbacks that are due, in order, and the followers if it has finished.
    pub fn advance(&self, status: cl_int) -> (Vec<Due>, Vec<Follower>) {
        let mut state = lock(&self.state);
        if self.profiled {
            let reached = status.max(CL_COMPLETE) as usize..state.status as usize;
            state.times[reached].fill(system::now());
        }
        state.status = status;
        let mut callbacks: Vec<_> = state.callbacks.extract_if(.., |(on, _)| status <= *on).collect();
        let finished = status <= CL_COMPLETE;
        let followers = if finished { std::mem::take(&mut state.followers) } else { Vec::new() };
        if finished && state.awaited {
            self.finished.notify_all();
        }
        drop(state);

        if let Some((queue, place)) = self.queue.as_ref().filter(|_| finished) {
            queue.retire(*place);
        }
        callbacks.sort_by_key(|(on, _)| -on);
        (callbacks.into_iter().map(|callback| due(callback, status)).collect(), followers)
    }
}

impl Follower {
    /// Tells it that `awaited` has ended with `status`. Gives the command if that made it ready.
    pub fn release(self, awaited: &Event, status: cl_int) -> Option<Ref<Event>> {
        if self.fails_with_it && status < CL_COMPLETE {
            self.event.doom(awaited);
        }
        self.event.unblock().then_some(self.event)
    }
}

/// A callback is told the status that it waited for, or the error.
fn due((on, notify): (cl_int, Notify), status: cl_int) -> Due {
    (notify, if status < CL_COMPLETE { status } else { on })
}

pub(super) fn for_command(
    queue: Ref<Queue>,
    place: u64,
    kind: cl_command_type,
    profiled: bool,
    work: Work,
) -> Ref<Event> {
    let times = [if profiled { system::now() } else { 0 }; 4];
    let state = State { status: CL_QUEUED, times, work: Some(work), ..State::default() };
    let event = Event::new(queue.context.clone(), kind, state);
    Object::new(Event { queue: Some((queue, place)), profiled, ..event })
}

/// Makes a command that has not started wait for `earlier`.
pub(super) fn follow(event: &Ref<Event>, earlier: &Event, fails_with_it: bool) {
    let mut state = lock(&earlier.state);
    if state.status > CL_COMPLETE {
        event.blockers.fetch_add(1, Ordering::AcqRel);
        state.followers.push(Follower { event: event.clone(), fails_with_it });
    } else if state.status < CL_COMPLETE && fails_with_it {
        drop(state);
        event.doom(earlier);
    }
}
