//! The calls on contexts.

use std::sync::LazyLock;

use opencl_sys::*;

use super::callback::{Callback, ErrorFunction, Function};
use super::device;
use super::info::Info;
use super::pointer::{List, Properties};
use super::{created, platform};
use crate::objects::Handle;
use crate::objects::context::Context;
use crate::objects::device::Device;
use crate::settings::SETTINGS;
use crate::{Result, tool};

/// A tool sees every context, and starts with the first.
static ENGINE: LazyLock<spirloom::Context> = LazyLock::new(|| tool::start(SETTINGS.engine.clone()));

fn new(properties: Properties<cl_context_properties>, callback: Callback<ErrorFunction>) -> Result<Context> {
    let properties = properties.to_vec(CL_INVALID_PROPERTY)?;
    for &[name, value] in properties.as_chunks().0 {
        match name {
            CL_CONTEXT_PLATFORM => platform::check(Handle::from_address(value as usize))?,
            CL_CONTEXT_INTEROP_USER_SYNC if matches!(value, 0 | 1) => {}
            _ => return Err(CL_INVALID_PROPERTY),
        }
    }
    callback.check()?;
    let (destructors, shared) = Default::default();
    Ok(Context { destructors, shared, devices: Vec::new(), engine: &ENGINE, properties, listener: callback.listener() })
}

pub fn create(
    properties: Properties<cl_context_properties>,
    devices: List<Handle<Device>>,
    callback: Callback<ErrorFunction>,
) -> Result<Handle<Context>> {
    let mut context = new(properties, callback)?;
    for device in devices.non_empty()? {
        if context.devices.iter().all(|earlier| earlier.handle() != device) {
            context.devices.push(device.get()?);
        }
    }
    created(context)
}

pub fn create_from_type(
    properties: Properties<cl_context_properties>,
    types: cl_device_type,
    callback: Callback<ErrorFunction>,
) -> Result<Handle<Context>> {
    let mut context = new(properties, callback)?;
    context.devices.push(device::of_type(types)?.ok_or(CL_DEVICE_NOT_FOUND)?.get()?);
    created(context)
}

pub fn set_destructor(context: Handle<Context>, callback: Callback<Function<Context>>) -> Result {
    let object = context.get()?;
    object.destructors.add(&object, callback.about(context).ok_or(CL_INVALID_VALUE)?);
    Ok(())
}

pub fn info(context: Handle<Context>, name: cl_context_info) -> Result<Info> {
    let context = context.get()?;
    Ok(match name {
        CL_CONTEXT_REFERENCE_COUNT => Info::uint(context.reference_count()),
        CL_CONTEXT_NUM_DEVICES => Info::uint(context.devices.len() as cl_uint),
        CL_CONTEXT_DEVICES => Info::handles(&context.devices),
        CL_CONTEXT_PROPERTIES => Info::list(&context.properties),
        _ => return Err(CL_INVALID_VALUE),
    })
}
