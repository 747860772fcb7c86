//! Command queues: their properties, and which faults the client has yet to learn of.

use std::collections::BTreeSet;
use std::sync::Mutex;

use opencl_sys::*;

use super::context::Context;
use super::device::Device;
use super::{Kind, Ref};
use crate::{Result, ensure, lock};

pub const SUPPORTED_PROPERTIES: cl_command_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

pub struct Queue {
    pub context: Ref<Context>,
    pub device: Ref<Device>,
    /// What its launches run with.
    pub engine: spirloom::Context,
    pub property_list: Vec<cl_queue_properties>,
    properties: Mutex<cl_command_queue_properties>,
    /// The ids of the commands whose faults no blocking call has failed for yet.
    faults: Mutex<BTreeSet<u64>>,
    /// The scheduler's id of the latest callback that fell due for one of its commands, or 0.
    pub last_callback: Mutex<u64>,
    /// The engine's working memory, kept between launches.
    pub idle_engines: Mutex<Vec<spirloom::Queue<'static>>>,
}

impl Kind for Queue {
    const INVALID: cl_int = CL_INVALID_COMMAND_QUEUE;
}

impl Queue {
    pub fn new(
        context: Ref<Context>,
        device: Ref<Device>,
        properties: cl_command_queue_properties,
        property_list: Vec<cl_queue_properties>,
    ) -> Queue {
        let (faults, last_callback, idle_engines) = Default::default();
        let engine = context.engine.clone().with_threads(device.compute_units.min(context.engine.threads()));
        Queue {
            context,
            device,
            engine,
            property_list,
            properties: properties.into(),
            faults,
            last_callback,
            idle_engines,
        }
    }

    pub fn properties(&self) -> cl_command_queue_properties {
        *lock(&self.properties)
    }

    /// Sets or clears some properties, and gives all that there were.
    pub fn switch(&self, properties: cl_command_queue_properties, on: bool) -> cl_command_queue_properties {
        let mut all = lock(&self.properties);
        let new = if on { *all | properties } else { *all & !properties };
        std::mem::replace(&mut all, new)
    }

    /// Most clients keep no events, so a fault also fails the next call that waits for this command or a later one.
    pub fn note_fault(&self, id: u64) {
        lock(&self.faults).insert(id);
    }

    /// Fails if a command before `end` has faulted, and forgets those faults.
    pub fn take_faults(&self, end: u64) -> Result {
        let mut faults = lock(&self.faults);
        let had_one = faults.first().is_some_and(|&first| first < end);
        if had_one {
            *faults = faults.split_off(&end);
        }
        ensure(!had_one, CL_OUT_OF_RESOURCES)
    }
}
