//! The calls on events.

use opencl_sys::*;

use super::callback::{Callback, EventFunction};
use super::created;
use super::info::Info;
use super::pointer::List;
use crate::commands::schedule;
use crate::objects::context::Context;
use crate::objects::event::Event;
use crate::objects::{Handle, Ref};
use crate::{Result, ensure};

/// Looks up events that must all belong to `context`.
pub fn of_context(context: &Ref<Context>, handles: Vec<Handle<Event>>, invalid: cl_int) -> Result<Vec<Ref<Event>>> {
    let look_up = |handle: Handle<Event>| {
        let event = handle.get().map_err(|_| invalid)?;
        context.owns(&event.context).map(|()| event)
    };
    handles.into_iter().map(look_up).collect()
}

pub fn create_user(context: Handle<Context>) -> Result<Handle<Event>> {
    created(schedule::user_event(context.get()?))
}

pub fn set_user_status(event: Handle<Event>, status: cl_int) -> Result {
    let event = event.get()?;
    ensure(event.kind == CL_COMMAND_USER, CL_INVALID_EVENT)?;
    ensure(status <= CL_COMPLETE, CL_INVALID_VALUE)?;
    schedule::end_user_event(&event, status)
}

pub fn set_callback(event: Handle<Event>, on: cl_int, callback: Callback<EventFunction>) -> Result {
    let event = event.get()?;
    ensure(matches!(on, CL_SUBMITTED | CL_RUNNING | CL_COMPLETE), CL_INVALID_VALUE)?;
    schedule::call_on(&event, on, callback.about(event.handle()).ok_or(CL_INVALID_VALUE)?);
    Ok(())
}

pub fn wait(events: List<Handle<Event>>) -> Result {
    let handles = events.non_empty()?;
    let events = of_context(&handles[0].get()?.context, handles, CL_INVALID_EVENT)?;
    // Every event is waited for, even after one has failed.
    events.iter().map(|event| schedule::wait(event)).fold(Ok(()), Result::and)
}

pub fn info(event: Handle<Event>, name: cl_event_info) -> Result<Info> {
    let event = event.get()?;
    Ok(match name {
        CL_EVENT_COMMAND_QUEUE => Info::handle(event.queue.as_ref().map(|queue| queue.handle()).unwrap_or_default()),
        CL_EVENT_CONTEXT => Info::handle(event.context.handle()),
        CL_EVENT_COMMAND_TYPE => Info::uint(event.kind),
        CL_EVENT_COMMAND_EXECUTION_STATUS => Info::int(schedule::poll(&event)),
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
    event.time_of(status).map(Info::ulong).ok_or(CL_PROFILING_INFO_NOT_AVAILABLE)
}
