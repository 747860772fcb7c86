//! Events, and the scheduling of the commands behind them.
//!
//! A command counts the events that it still waits for. Whichever thread brings that count to zero runs the command,
//! and then whatever that made ready, in a loop. At most one event is locked at a time.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use opencl_sys::*;

use crate::context::Context;
use crate::ffi::{In, Opaque, guard};
use crate::info::Info;
use crate::object::{self, Handle, Kind, Object, Ref};
use crate::queue::Queue;
use crate::{Result, callback, ensure, lock, system};

pub type EventNotify = Option<extern "C" fn(Handle<Event>, cl_int, Opaque)>;
type Work = Box<dyn FnOnce() -> Result + Send>;

pub struct Event {
    context: Ref<Context>,
    /// The queue and the command's place in it. A user event has none.
    queue: Option<(Ref<Queue>, u64)>,
    kind: cl_command_type,
    profiled: bool,
    /// The events still awaited, plus one until `start` or `clSetUserEventStatus`.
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
    /// Commands that wait for this one, and whether they fail with it.
    followers: Vec<(Ref<Event>, bool)>,
    callbacks: Vec<Callback>,
    /// Signalling a condition variable is a system call, which is spared when no thread waits.
    awaited: bool,
}

struct Callback {
    on: cl_int,
    notify: extern "C" fn(Handle<Event>, cl_int, Opaque),
    user_data: Opaque,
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
    fn unblock(&self) -> bool {
        self.blockers.fetch_sub(1, Ordering::AcqRel) == 1
    }
}

pub fn for_command(queue: Ref<Queue>, place: u64, kind: cl_command_type, profiled: bool, work: Work) -> Ref<Event> {
    let times = [if profiled { system::now() } else { 0 }; 4];
    let state = State { status: CL_QUEUED, times, work: Some(work), ..State::default() };
    let event = Event::new(queue.context.clone(), kind, state);
    Object::new(Event { queue: Some((queue, place)), profiled, ..event })
}

/// Makes a command that has not started wait for `earlier`.
pub fn follow(event: &Ref<Event>, earlier: &Event, fails_with_it: bool) {
    let mut state = lock(&earlier.state);
    if state.status > CL_COMPLETE {
        event.blockers.fetch_add(1, Ordering::AcqRel);
        state.followers.push((event.clone(), fails_with_it));
    } else if state.status < CL_COMPLETE && fails_with_it {
        drop(state);
        event.doom(earlier);
    }
}

/// Lets a command run, now that all that it follows is known.
pub fn start(event: Ref<Event>) {
    if event.unblock() {
        run_all(run(&event));
    }
}

fn run_all(ready: Vec<Ref<Event>>) {
    let mut ready = VecDeque::from(ready);
    while let Some(event) = ready.pop_front() {
        ready.extend(run(&event));
    }
}

/// Runs a command, and returns those that it made ready.
fn run(event: &Ref<Event>) -> Vec<Ref<Event>> {
    // The work holds the command's memory objects. It is dropped before the event completes, so that a client's last
    // release after waiting really is the last.
    let work = lock(&event.state).work.take();
    let outcome = if event.doomed.load(Ordering::Acquire) {
        drop(work);
        Err(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    } else {
        advance(event, CL_RUNNING);
        work.map_or(Ok(()), guard).inspect_err(|_| {
            event.faulted.store(true, Ordering::Release);
            event.queue.iter().for_each(|(queue, place)| queue.note_fault(*place));
        })
    };
    advance(event, outcome.err().unwrap_or(CL_COMPLETE))
}

/// Sets the status and makes the callbacks that are due. Returns the commands that became ready.
fn advance(event: &Ref<Event>, status: cl_int) -> Vec<Ref<Event>> {
    let mut state = lock(&event.state);
    if event.profiled {
        let reached = status.max(CL_COMPLETE) as usize..state.status as usize;
        state.times[reached].fill(system::now());
    }
    state.status = status;
    let mut due: Vec<_> = state.callbacks.extract_if(.., |callback| status <= callback.on).collect();
    let finished = status <= CL_COMPLETE;
    let followers = if finished { std::mem::take(&mut state.followers) } else { Vec::new() };
    if finished && state.awaited {
        event.finished.notify_all();
    }
    drop(state);

    if let Some((queue, place)) = event.queue.as_ref().filter(|_| finished) {
        queue.retire(*place);
    }
    due.sort_by_key(|callback| -callback.on);
    due.into_iter().for_each(|callback| fire(event, callback, status));
    let unblocked = followers.into_iter().filter(|(follower, fails_with_it)| {
        if *fails_with_it && status < CL_COMPLETE {
            follower.doom(event);
        }
        follower.unblock()
    });
    unblocked.map(|(follower, _)| follower).collect()
}

fn fire(event: &Ref<Event>, callback: Callback, status: cl_int) {
    let status = if status < CL_COMPLETE { status } else { callback.on };
    // This reference lets the client release the event inside the callback.
    let event = event.clone();
    callback::in_turn(move || (callback.notify)(event.handle(), status, callback.user_data));
}

/// Looks up events that must all belong to `context`.
pub fn of_context(context: &Ref<Context>, handles: Vec<Handle<Event>>, invalid: cl_int) -> Result<Vec<Ref<Event>>> {
    let look_up = |handle: Handle<Event>| {
        let event = handle.get().map_err(|_| invalid)?;
        context.owns(&event.context).map(|()| event)
    };
    handles.into_iter().map(look_up).collect()
}

pub fn create_user(context: Handle<Context>) -> Result<Handle<Event>> {
    object::create(Event::new(context.get()?, CL_COMMAND_USER, State { status: CL_SUBMITTED, ..State::default() }))
}

pub fn set_user_status(event: Handle<Event>, status: cl_int) -> Result {
    let event = event.get()?;
    ensure(event.kind == CL_COMMAND_USER, CL_INVALID_EVENT)?;
    ensure(status <= CL_COMPLETE, CL_INVALID_VALUE)?;
    ensure(event.blockers.swap(0, Ordering::AcqRel) == 1, CL_INVALID_OPERATION)?;
    run_all(advance(&event, status));
    Ok(())
}

pub fn set_callback(event: Handle<Event>, on: cl_int, notify: EventNotify, user_data: Opaque) -> Result {
    let event = event.get()?;
    ensure(matches!(on, CL_SUBMITTED | CL_RUNNING | CL_COMPLETE), CL_INVALID_VALUE)?;
    let callback = Callback { on, notify: notify.ok_or(CL_INVALID_VALUE)?, user_data };
    let mut state = lock(&event.state);
    let status = state.status;
    if status > on {
        state.callbacks.push(callback);
    } else {
        drop(state);
        fire(&event, callback, status);
    }
    Ok(())
}

pub fn wait(count: cl_uint, events: In<Handle<Event>>) -> Result {
    let handles = events.non_empty(count)?;
    let events = of_context(&handles[0].get()?.context, handles, CL_INVALID_EVENT)?;
    let failures = events.iter().filter(|event| event.wait().is_err()).count();
    let faults = events.iter().map(|event| event.take_faults()).fold(Ok(()), Result::and);
    ensure(failures == 0, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST).and(faults)
}

pub fn info(event: Handle<Event>, name: cl_event_info) -> Result<Info> {
    let event = event.get()?;
    Ok(match name {
        CL_EVENT_COMMAND_QUEUE => {
            Info::handle(event.queue.as_ref().map(|(queue, _)| queue.handle()).unwrap_or_default())
        }
        CL_EVENT_CONTEXT => Info::handle(event.context.handle()),
        CL_EVENT_COMMAND_TYPE => Info::uint(event.kind),
        CL_EVENT_COMMAND_EXECUTION_STATUS => Info::int(lock(&event.state).status),
        CL_EVENT_REFERENCE_COUNT => Info::uint(event.reference_count()),
        _ => return Err(CL_INVALID_VALUE),
    })
}

pub fn profiling_info(event: Handle<Event>, name: cl_profiling_info) -> Result<Info> {
    let event = event.get()?;
    let status = match name {
        CL_PROFILING_COMMAND_QUEUED => CL_QUEUED,
        CL_PROFILING_COMMAND_SUBMIT => CL_SUBMITTED,
        CL_PROFILING_COMMAND_START => CL_RUNNING,
        CL_PROFILING_COMMAND_END | CL_PROFILING_COMMAND_COMPLETE => CL_COMPLETE,
        _ => return Err(CL_INVALID_VALUE),
    };
    let state = lock(&event.state);
    ensure(event.profiled && state.status == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE)?;
    Ok(Info::ulong(state.times[status as usize]))
}
