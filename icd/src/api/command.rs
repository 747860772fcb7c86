//! The arguments that every `clEnqueue*` call shares.

use opencl_sys::*;

use super::pointer::{List, Out};
use super::{event, publish};
use crate::Result;
use crate::commands::{Work, schedule};
use crate::objects::event::Event;
use crate::objects::queue::Queue;
use crate::objects::{Handle, Ref};

pub struct Command<'a> {
    pub queue: Ref<Queue>,
    pub wait_list: Vec<Ref<Event>>,
    event: Out<'a, Handle<Event>>,
    blocking: bool,
}

impl<'a> Command<'a> {
    pub fn new(queue: Handle<Queue>, wait_list: List<Handle<Event>>, event: Out<'a, Handle<Event>>) -> Result<Self> {
        let command = Command::without_wait_list(queue, event)?;
        let wait_list = wait_list.optional(CL_INVALID_EVENT_WAIT_LIST)?;
        let wait_list = event::of_context(&command.queue.context, wait_list, CL_INVALID_EVENT_WAIT_LIST)?;
        Ok(Command { wait_list, ..command })
    }

    /// As in OpenCL 1.1.
    pub fn without_wait_list(queue: Handle<Queue>, event: Out<'a, Handle<Event>>) -> Result<Self> {
        Ok(Command { queue: queue.get()?, wait_list: Vec::new(), event, blocking: false })
    }

    pub fn blocking(self, blocking: cl_bool) -> Self {
        Command { blocking: blocking != CL_FALSE, ..self }
    }

    /// Enqueues `work`, and waits for it if the call is blocking.
    pub fn submit(self, kind: cl_command_type, work: Work) -> Result {
        let event = schedule::enqueue(&self.queue, kind, self.wait_list, work);
        if self.blocking {
            schedule::wait(&event)?;
        }
        if !self.event.is_null() {
            self.event.set(publish(event));
        }
        Ok(())
    }
}
