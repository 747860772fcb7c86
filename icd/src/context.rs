//! Contexts: the scope of other objects, and the route of error reports to the client.

use std::ffi::{CString, c_char, c_void};

use opencl_sys::*;

use crate::callback::{Destructors, Notify};
use crate::device::{self, DEVICE, Device};
use crate::ffi::{In, Opaque};
use crate::info::Info;
use crate::object::{self, Handle, Kind, Object};
use crate::{Result, ensure, platform, printable, tell_user};

pub type ErrorNotify = Option<extern "C" fn(*const c_char, *const c_void, usize, Opaque)>;

pub struct Context {
    destructors: Destructors,
    properties: Vec<cl_context_properties>,
    notify: ErrorNotify,
    user_data: Opaque,
}

impl Kind for Context {
    const INVALID: cl_int = CL_INVALID_CONTEXT;
}

impl Object<Context> {
    /// Checks that an object's context is this one.
    pub fn owns(&self, its_context: &Object<Context>) -> Result {
        ensure(self.handle() == its_context.handle(), CL_INVALID_CONTEXT)
    }

    /// Tells the user and the client's callback what an error code cannot. No lock may be held.
    pub fn report(&self, message: &str) {
        tell_user(message);
        if let (Some(notify), Ok(message)) = (self.notify, CString::new(printable(message))) {
            notify(message.as_ptr(), std::ptr::null(), 0, self.user_data);
        }
    }
}

fn new(properties: In<cl_context_properties>, notify: ErrorNotify, user_data: Opaque) -> Result<Context> {
    let properties = properties.properties(CL_INVALID_PROPERTY)?;
    for &[name, value] in properties.as_chunks().0 {
        match name {
            CL_CONTEXT_PLATFORM => platform::check(Handle::from_address(value as usize))?,
            CL_CONTEXT_INTEROP_USER_SYNC if matches!(value, 0 | 1) => {}
            _ => return Err(CL_INVALID_PROPERTY),
        }
    }
    ensure(notify.is_some() || user_data.is_null(), CL_INVALID_VALUE)?;
    Ok(Context { destructors: Destructors::default(), properties, notify, user_data })
}

pub fn create(
    properties: In<cl_context_properties>,
    count: cl_uint,
    devices: In<Handle<Device>>,
    notify: ErrorNotify,
    user_data: Opaque,
) -> Result<Handle<Context>> {
    let context = new(properties, notify, user_data)?;
    devices.non_empty(count)?.into_iter().try_for_each(device::check)?;
    object::create(context)
}

pub fn create_from_type(
    properties: In<cl_context_properties>,
    types: cl_device_type,
    notify: ErrorNotify,
    user_data: Opaque,
) -> Result<Handle<Context>> {
    let context = new(properties, notify, user_data)?;
    device::of_type(types)?.ok_or(CL_DEVICE_NOT_FOUND)?;
    object::create(context)
}

pub fn set_destructor(context: Handle<Context>, notify: Notify<Context>, user_data: Opaque) -> Result {
    context.get()?.destructors.add(context, notify, user_data)
}

pub fn info(context: Handle<Context>, name: cl_context_info) -> Result<Info> {
    let context = context.get()?;
    Ok(match name {
        CL_CONTEXT_REFERENCE_COUNT => Info::uint(context.reference_count()),
        CL_CONTEXT_NUM_DEVICES => Info::uint(1),
        CL_CONTEXT_DEVICES => Info::handle(DEVICE.handle()),
        CL_CONTEXT_PROPERTIES => Info::list(&context.properties),
        _ => return Err(CL_INVALID_VALUE),
    })
}
