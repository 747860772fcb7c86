//! Optional features that the device lacks. Each call checks its object and then fails as the specification says.

use opencl_sys::*;

use crate::Result;
use crate::context::Context;
use crate::device::{self, Device};
use crate::ffi::{In, Opaque, Text};
use crate::object::{Handle, Kind};

/// The usual answer.
pub fn on<T: Kind>(object: Handle<T>) -> Result {
    object.get().and(Err(CL_INVALID_OPERATION))
}

/// The same, from a call that would make an object.
pub fn object(context: Handle<Context>) -> Result<Opaque> {
    on(context).map(|()| Opaque::default())
}

/// No way of partitioning the device is supported.
pub fn partition(device: Handle<Device>) -> Result {
    device::check(device).and(Err(CL_INVALID_VALUE))
}

/// No name is that of a built-in kernel.
pub fn built_in_kernels(
    context: Handle<Context>,
    count: cl_uint,
    devices: In<Handle<Device>>,
    _names: Text,
) -> Result<Opaque> {
    context.get()?;
    device::check_list(count, devices).and(Err(CL_INVALID_VALUE))
}
