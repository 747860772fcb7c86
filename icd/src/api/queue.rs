//! The calls on command queues, and the commands that only order others.

use opencl_sys::*;

use super::command::Command;
use super::device;
use super::info::Info;
use super::pointer::{List, Out, Properties};
use super::{created, event};
use crate::commands::{holding, schedule};
use crate::objects::context::Context;
use crate::objects::device::Device;
use crate::objects::event::Event;
use crate::objects::queue::{Queue, SUPPORTED_PROPERTIES};
use crate::objects::{Handle, Ref};
use crate::{Result, ensure};

/// `known` has the bits that the call defines.
fn check_properties(properties: cl_command_queue_properties, known: cl_command_queue_properties) -> Result {
    let has = |bit| properties & bit != 0;
    ensure(!has(!known), CL_INVALID_VALUE)?;
    ensure(has(CL_QUEUE_ON_DEVICE) || !has(CL_QUEUE_ON_DEVICE_DEFAULT), CL_INVALID_VALUE)?;
    ensure(has(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) || !has(CL_QUEUE_ON_DEVICE), CL_INVALID_VALUE)?;
    ensure(!has(!SUPPORTED_PROPERTIES), CL_INVALID_QUEUE_PROPERTIES)
}

fn new(
    context: Ref<Context>,
    device: Handle<Device>,
    properties: cl_command_queue_properties,
    property_list: Vec<cl_queue_properties>,
) -> Result<Handle<Queue>> {
    let device = device::one_of(device, &context.devices)?;
    // Only a list can ask for a queue on the device.
    let on_device = if property_list.is_empty() { 0 } else { CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT };
    check_properties(properties, SUPPORTED_PROPERTIES | on_device)?;
    created(Queue::new(context, device, properties, property_list))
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
    list: Properties<cl_queue_properties>,
) -> Result<Handle<Queue>> {
    let context = context.get()?;
    let list = list.to_vec(CL_INVALID_VALUE)?;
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
    check_properties(properties, SUPPORTED_PROPERTIES)?;
    if properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
        schedule::drain(&queue);
    }
    old.set(queue.switch(properties, enable != CL_FALSE));
    Ok(())
}

pub fn info(queue: Handle<Queue>, name: cl_command_queue_info) -> Result<Info> {
    let queue = queue.get()?;
    Ok(match name {
        CL_QUEUE_CONTEXT => Info::handle(queue.context.handle()),
        CL_QUEUE_DEVICE => Info::handle(queue.device.handle()),
        CL_QUEUE_REFERENCE_COUNT => Info::uint(queue.reference_count()),
        CL_QUEUE_PROPERTIES => Info::ulong(queue.properties()),
        CL_QUEUE_PROPERTIES_ARRAY => Info::list(&queue.property_list),
        CL_QUEUE_DEVICE_DEFAULT => Info::handle(Handle::<Queue>::default()),
        CL_QUEUE_SIZE => return Err(CL_INVALID_COMMAND_QUEUE),
        _ => return Err(CL_INVALID_VALUE),
    })
}

pub fn flush(queue: Handle<Queue>) -> Result {
    queue.get().map(|_| schedule::flush())
}

pub fn finish(queue: Handle<Queue>) -> Result {
    schedule::finish(&queue.get()?)
}

pub fn marker(command: Command) -> Result {
    command.submit(CL_COMMAND_MARKER, holding(()))
}

pub fn barrier(command: Command) -> Result {
    command.submit(CL_COMMAND_BARRIER, holding(()))
}

pub fn old_marker(queue: Handle<Queue>, event: Out<Handle<Event>>) -> Result {
    let command = Command::without_wait_list(queue, event)?;
    ensure(!event.is_null(), CL_INVALID_VALUE)?;
    marker(command)
}

pub fn old_barrier(queue: Handle<Queue>) -> Result {
    barrier(Command::without_wait_list(queue, Out::NULL)?)
}

pub fn old_wait(queue: Handle<Queue>, events: List<Handle<Event>>) -> Result {
    let mut command = Command::without_wait_list(queue, Out::NULL)?;
    command.wait_list = event::of_context(&command.queue.context, events.non_empty()?, CL_INVALID_EVENT)?;
    barrier(command)
}
