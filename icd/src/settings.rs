//! The environment variables, read once.

use std::path::PathBuf;
use std::sync::LazyLock;

use opencl_sys::*;
use spirloom::{Device, Limit, OutOfBounds};

use crate::system::tell_user;

/// The device has the host's byte order, since no program swaps bytes for a CPU.
pub const IS_BIG_ENDIAN: bool = cfg!(target_endian = "big");

pub struct Settings {
    pub device_type: cl_device_type,
    /// The engine's settings, before a tool has added its own.
    pub engine: spirloom::Context,
    /// The file in which `spirloom exec` looks for word of a fault.
    pub findings: Option<PathBuf>,
}

pub static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
    let device_type = read("SPIRLOOM_DEVICE_TYPE", "`cpu`, `gpu` or `accelerator`", |value| match value {
        "cpu" => Some(CL_DEVICE_TYPE_CPU),
        "gpu" => Some(CL_DEVICE_TYPE_GPU),
        "accelerator" => Some(CL_DEVICE_TYPE_ACCELERATOR),
        _ => None,
    });
    let out_of_bounds = read("SPIRLOOM_OUT_OF_BOUNDS", "`zero-reads`, `fault` or `ignore`", |value| match value {
        "zero-reads" => Some(OutOfBounds::ZeroReads),
        "fault" => Some(OutOfBounds::Fault),
        "ignore" => Some(OutOfBounds::Ignore),
        _ => None,
    });
    let threads = read("SPIRLOOM_THREADS", "a number, or 0 for every core", |value| value.parse().ok());
    let engine = spirloom::Context::new(device())
        .with_big_endian_device(IS_BIG_ENDIAN)
        .with_threads(threads.unwrap_or(0))
        .with_out_of_bounds(out_of_bounds.unwrap_or(OutOfBounds::ZeroReads));
    let findings = std::env::var_os("SPIRLOOM_EXEC_FINDINGS").map(PathBuf::from);
    Settings { device_type: device_type.unwrap_or(CL_DEVICE_TYPE_CPU), engine, findings }
});

/// The device, which may have other limits or imitate a smaller one.
fn device() -> Device {
    let narrow = |device, name, expected: String, set: &dyn Fn(Device, usize) -> Option<Device>| {
        read(name, &expected, |value| set(device, value.parse().ok()?)).unwrap_or(device)
    };
    let full = Device::default();
    let listed = std::env::var_os("SPIRLOOM_LIMITS").unwrap_or_default();
    let device = full.with_listed_limits(&listed.to_string_lossy()).unwrap_or_else(|complaint| {
        tell_user(&format!("warning: ignoring SPIRLOOM_LIMITS: {complaint}"));
        full
    });
    let group = format!("1 to {}", full.max_work_group_size());
    let memory = format!("0 to {} bytes, which may end in K, M or G", Limit::LocalMemory.most());
    let sub_group = format!("a power of two up to {}", full.max_sub_group_size());
    let device = narrow(device, "SPIRLOOM_MAX_GROUP_SIZE", group, &Device::with_max_work_group_size);
    let local_memory = |size: &str| device.with_listed_limits(&format!("{}={size}", Limit::LocalMemory.name())).ok();
    let device = read("SPIRLOOM_LOCAL_MEMORY", &memory, |size| local_memory(size).filter(|_| !size.contains(',')))
        .unwrap_or(device);
    narrow(device, "SPIRLOOM_SUB_GROUP_SIZE", sub_group, &Device::with_sub_group_size)
}

/// A bad value is reported and then ignored, because the platform must always enumerate.
pub fn read<T>(name: &str, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    let value = value.to_string_lossy();
    let parsed = parse(&value.trim().to_lowercase());
    if parsed.is_none() {
        tell_user(&format!("warning: ignoring {name}={value}: expected {expected}"));
    }
    parsed
}
