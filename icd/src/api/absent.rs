//! Optional features that the device lacks. Each call checks its object and then fails as the specification says.

use opencl_sys::*;

use super::device;
use super::pointer::{List, Opaque, Text};
use crate::Result;
use crate::objects::context::Context;
use crate::objects::device::Device;
use crate::objects::{Handle, Kind};

/// The usual answer.
pub fn on<T: Kind>(object: Handle<T>) -> Result {
    object.get().and(Err(CL_INVALID_OPERATION))
}

/// The same, from a call that would make an object.
pub fn object(context: Handle<Context>) -> Result<Opaque> {
    on(context).map(|()| Opaque::default())
}

/// The ways of `cl_ext_device_fission` are not supported, only those of OpenCL 1.2.
pub fn partition(device: Handle<Device>) -> Result {
    device.get().and(Err(CL_INVALID_VALUE))
}

pub fn default_queue(context: Handle<Context>, device: Handle<Device>) -> Result {
    device::one_of(device, &context.get()?.devices).and(Err(CL_INVALID_OPERATION))
}

/// No name is that of a built-in kernel.
pub fn built_in_kernels(context: Handle<Context>, devices: List<Handle<Device>>, _names: Text) -> Result<Opaque> {
    device::among(devices, &context.get()?.devices).and(Err(CL_INVALID_VALUE))
}
