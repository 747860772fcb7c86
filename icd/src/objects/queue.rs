//! Command queues: which earlier commands a new one has to wait for, and which faults the client has yet to learn of.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use opencl_sys::*;

use super::context::Context;
use super::event::{self, Event, Work};
use super::{Kind, Ref};
use crate::{Result, ensure, lock};

pub const SUPPORTED_PROPERTIES: cl_command_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

pub struct Queue {
    pub context: Ref<Context>,
    pub property_list: Vec<cl_queue_properties>,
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
    pub fn new(
        context: Ref<Context>,
        properties: cl_command_queue_properties,
        property_list: Vec<cl_queue_properties>,
    ) -> Queue {
        let state = Mutex::new(State { properties, ..State::default() });
        Queue { context, property_list, state, idle_engines: Mutex::default() }
    }

    pub fn properties(&self) -> cl_command_queue_properties {
        lock(&self.state).properties
    }

    /// Sets or clears some properties, and gives all that there were.
    pub fn switch(&self, properties: cl_command_queue_properties, on: bool) -> cl_command_queue_properties {
        let mut state = lock(&self.state);
        let new = if on { state.properties | properties } else { state.properties & !properties };
        std::mem::replace(&mut state.properties, new)
    }

    /// The commands that have not finished, and the place after them.
    pub fn pending(&self) -> (Vec<Ref<Event>>, u64) {
        let state = lock(&self.state);
        (state.pending.values().cloned().collect(), state.next_place)
    }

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
}

/// Gives a command the next place in a queue, behind all that it must wait for. The caller has yet to unblock it.
pub fn append(queue: &Ref<Queue>, kind: cl_command_type, wait_list: &[Ref<Event>], work: Work) -> Ref<Event> {
    let mut state = lock(&queue.state);
    let place = state.next_place;
    let profiled = state.properties & CL_QUEUE_PROFILING_ENABLE != 0;
    let event = event::for_command(queue.clone(), place, kind, profiled, work);
    if state.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 {
        state.pending.values().next_back().into_iter().for_each(|last| event::follow(&event, last, false));
    } else if matches!(kind, CL_COMMAND_MARKER | CL_COMMAND_BARRIER) && wait_list.is_empty() {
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

    wait_list.iter().for_each(|awaited| event::follow(&event, awaited, true));
    event
}
