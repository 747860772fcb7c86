//! Command queues: which earlier commands a new one has to wait for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use opencl_sys::*;

use crate::context::Context;
use crate::device::{self, DEVICE, Device};
use crate::event::{self, Event};
use crate::ffi::{In, Out};
use crate::info::Info;
use crate::object::{self, Handle, Kind, Ref};
use crate::{Result, ensure, lock};

pub const SUPPORTED_PROPERTIES: cl_command_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

pub struct Queue {
    pub context: Ref<Context>,
    property_list: Vec<cl_queue_properties>,
    state: Mutex<State>,
    /// The engine's working memory, kept between launches.
    pub idle_engines: Mutex<Vec<spirloom::Queue<'static>>>,
}

#[derive(Default)]
struct State {
    properties: cl_command_queue_properties,
    /// The commands that have not finished, by their place in the queue.
    pending: BTreeMap<u64, Ref<Event>>,
    next_place: u64,
    last_barrier: Option<u64>,
    /// The places of the faults that no blocking call has failed for yet.
    faults: BTreeSet<u64>,
}

impl Kind for Queue {
    const INVALID: cl_int = CL_INVALID_COMMAND_QUEUE;
}

impl Queue {
    /// Forgets a command that has finished.
    pub fn retire(&self, place: u64) {
        let _dropped_after_the_lock = lock(&self.state).pending.remove(&place);
    }

    /// Most clients keep no events, so a fault also fails the next call that waits for this command or a later one.
    pub fn note_fault(&self, place: u64) {
        lock(&self.state).faults.insert(place);
    }

    /// Fails if a command before `end` has faulted, and forgets those faults.
    pub fn take_faults(&self, end: u64) -> Result {
        let mut state = lock(&self.state);
        let had_one = state.faults.first().is_some_and(|&first| first < end);
        if had_one {
            state.faults = state.faults.split_off(&end);
        }
        ensure(!had_one, CL_OUT_OF_RESOURCES)
    }

    /// Blocks until the commands that are now in the queue have finished, and gives the place after them.
    fn drain(&self) -> u64 {
        let state = lock(&self.state);
        let (pending, end): (Vec<_>, _) = (state.pending.values().cloned().collect(), state.next_place);
        drop(state);
        // A command that the client has called off with a user event is no failure of the queue.
        pending.iter().for_each(|event| _ = event.wait());
        end
    }
}

/// The arguments that every `clEnqueue*` call shares, checked.
pub struct Command {
    pub queue: Ref<Queue>,
    wait_list: Vec<Ref<Event>>,
    event: Out<Handle<Event>>,
    blocking: bool,
}

impl Command {
    pub fn new(
        queue: Handle<Queue>,
        count: cl_uint,
        wait_list: In<Handle<Event>>,
        event: Out<Handle<Event>>,
    ) -> Result<Command> {
        let queue = queue.get()?;
        let wait_list = wait_list.list(count, CL_INVALID_EVENT_WAIT_LIST)?;
        let wait_list = event::of_context(&queue.context, wait_list, CL_INVALID_EVENT_WAIT_LIST)?;
        Ok(Command { queue, wait_list, event, blocking: false })
    }

    pub fn blocking(self, blocking: cl_bool) -> Command {
        Command { blocking: blocking != CL_FALSE, ..self }
    }

    /// Enqueues `work`, which runs before this returns unless it has something to wait for.
    pub fn submit(self, kind: cl_command_type, work: impl FnOnce() -> Result + Send + 'static) -> Result {
        let mut state = lock(&self.queue.state);
        let place = state.next_place;
        let profiled = state.properties & CL_QUEUE_PROFILING_ENABLE != 0;
        let event = event::for_command(self.queue.clone(), place, kind, profiled, Box::new(work));
        if state.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 {
            state.pending.values().next_back().into_iter().for_each(|last| event::follow(&event, last, false));
        } else if matches!(kind, CL_COMMAND_MARKER | CL_COMMAND_BARRIER) && self.wait_list.is_empty() {
            state.pending.values().for_each(|earlier| event::follow(&event, earlier, false));
        } else if let Some(barrier) = state.last_barrier.and_then(|place| state.pending.get(&place)) {
            event::follow(&event, barrier, false);
        }
        if kind == CL_COMMAND_BARRIER {
            state.last_barrier = Some(place);
        }
        state.next_place += 1;
        state.pending.insert(place, event.clone());
        drop(state);

        self.wait_list.iter().for_each(|awaited| event::follow(&event, awaited, true));
        event::start(event.clone());
        if self.blocking {
            event.wait().and(event.take_faults())?;
        }
        if !self.event.is_null() {
            self.event.set(object::publish(event));
        }
        Ok(())
    }

    /// Enqueues a command that only takes its place in the order.
    pub fn submit_empty(self, kind: cl_command_type) -> Result {
        self.submit(kind, || Ok(()))
    }

    /// The same, keeping objects alive until the command's turn.
    pub fn submit_holding(self, kind: cl_command_type, objects: impl Send + 'static) -> Result {
        self.submit(kind, move || {
            drop(objects);
            Ok(())
        })
    }
}

fn check_properties(properties: cl_command_queue_properties) -> Result {
    let has = |bit| properties & bit != 0;
    let on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    ensure(properties & !(SUPPORTED_PROPERTIES | on_device) == 0, CL_INVALID_VALUE)?;
    ensure(has(CL_QUEUE_ON_DEVICE) || !has(CL_QUEUE_ON_DEVICE_DEFAULT), CL_INVALID_VALUE)?;
    ensure(!has(on_device), CL_INVALID_QUEUE_PROPERTIES)
}

fn new(
    context: Ref<Context>,
    device: Handle<Device>,
    properties: cl_command_queue_properties,
    property_list: Vec<cl_queue_properties>,
) -> Result<Handle<Queue>> {
    device::check(device)?;
    check_properties(properties)?;
    let state = Mutex::new(State { properties, ..State::default() });
    object::create(Queue { context, property_list, state, idle_engines: Mutex::default() })
}

pub fn create(
    context: Handle<Context>,
    device: Handle<Device>,
    properties: cl_command_queue_properties,
) -> Result<Handle<Queue>> {
    new(context.get()?, device, properties, Vec::new())
}

pub fn create_with_properties(
    context: Handle<Context>,
    device: Handle<Device>,
    list: In<cl_queue_properties>,
) -> Result<Handle<Queue>> {
    let context = context.get()?;
    let list = list.properties(CL_INVALID_VALUE)?;
    let (mut properties, mut sized) = (0, false);
    for &[name, value] in list.as_chunks().0 {
        match name.try_into() {
            Ok(CL_QUEUE_PROPERTIES) => properties = value,
            Ok(CL_QUEUE_SIZE) => sized = true,
            _ => return Err(CL_INVALID_VALUE),
        }
    }
    ensure(!sized || properties & CL_QUEUE_ON_DEVICE != 0, CL_INVALID_VALUE)?;
    new(context, device, properties, list)
}

pub fn set_property(
    queue: Handle<Queue>,
    properties: cl_command_queue_properties,
    enable: cl_bool,
    old: Out<cl_command_queue_properties>,
) -> Result {
    let queue = queue.get()?;
    check_properties(properties)?;
    if properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
        queue.drain();
    }
    let mut state = lock(&queue.state);
    old.set(state.properties);
    state.properties = if enable == CL_FALSE { state.properties & !properties } else { state.properties | properties };
    Ok(())
}

pub fn info(queue: Handle<Queue>, name: cl_command_queue_info) -> Result<Info> {
    let queue = queue.get()?;
    Ok(match name {
        CL_QUEUE_CONTEXT => Info::handle(queue.context.handle()),
        CL_QUEUE_DEVICE => Info::handle(DEVICE.handle()),
        CL_QUEUE_REFERENCE_COUNT => Info::uint(queue.reference_count()),
        CL_QUEUE_PROPERTIES => Info::ulong(lock(&queue.state).properties),
        CL_QUEUE_PROPERTIES_ARRAY => Info::list(&queue.property_list),
        CL_QUEUE_DEVICE_DEFAULT => Info::handle(Handle::<Queue>::default()),
        CL_QUEUE_SIZE => return Err(CL_INVALID_COMMAND_QUEUE),
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// Commands are never held back, so there is nothing to flush.
pub fn flush(queue: Handle<Queue>) -> Result {
    queue.get().map(drop)
}

pub fn finish(queue: Handle<Queue>) -> Result {
    let queue = queue.get()?;
    queue.take_faults(queue.drain())
}

pub fn marker(command: Command) -> Result {
    command.submit_empty(CL_COMMAND_MARKER)
}

pub fn barrier(command: Command) -> Result {
    command.submit_empty(CL_COMMAND_BARRIER)
}

/// An OpenCL 1.1 command, which has no wait list.
fn old_command(queue: Handle<Queue>, event: Out<Handle<Event>>) -> Result<Command> {
    Ok(Command { queue: queue.get()?, wait_list: Vec::new(), event, blocking: false })
}

pub fn old_marker(queue: Handle<Queue>, event: Out<Handle<Event>>) -> Result {
    let command = old_command(queue, event)?;
    ensure(!event.is_null(), CL_INVALID_VALUE)?;
    marker(command)
}

pub fn old_barrier(queue: Handle<Queue>) -> Result {
    barrier(old_command(queue, Out::NULL)?)
}

pub fn old_wait(queue: Handle<Queue>, count: cl_uint, events: In<Handle<Event>>) -> Result {
    let command = old_command(queue, Out::NULL)?;
    let wait_list = event::of_context(&command.queue.context, events.non_empty(count)?, CL_INVALID_EVENT)?;
    barrier(Command { wait_list, ..command })
}
