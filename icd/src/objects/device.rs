//! The device and its sub-devices: what they offer, and their limits. They differ only in their compute units.

use std::sync::LazyLock;

use clc::Target;
use opencl_sys::*;

use super::{Kind, Ref};
use crate::settings::SETTINGS;
use crate::{Result, ensure, system};

pub struct Device {
    /// The root device has none.
    pub parent: Option<Ref<Device>>,
    /// The most threads that one of its launches uses.
    pub compute_units: usize,
    /// The properties that it was made with.
    pub partition: Vec<cl_device_partition_property>,
}

impl Kind for Device {
    const INVALID: cl_int = CL_INVALID_DEVICE;
}

/// Checks that a device is one of these, or was cut from one.
pub fn check_among(device: &Ref<Device>, devices: &[Ref<Device>]) -> Result {
    let mut lineage = std::iter::successors(Some(device), |device| device.parent.as_ref());
    ensure(lineage.any(|own| devices.iter().any(|other| other.handle() == own.handle())), CL_INVALID_DEVICE)
}

/// The extensions that are the driver's work and not the engine's.
const DRIVER_EXTENSIONS: [&str; 4] =
    ["cl_khr_icd", "cl_khr_il_program", "cl_khr_create_command_queue", "cl_khr_extended_versioning"];

/// The device as source sees it.
pub fn target() -> Target {
    let target = Target::new(extensions().chain(engine().features()));
    if usize::BITS == 32 { target.with_32_bit_addresses() } else { target }
}

pub static MEMORY_SIZE: LazyLock<u64> =
    LazyLock::new(|| system::physical_memory().unwrap_or(1 << 30).min(isize::MAX as u64));

pub fn engine() -> spirloom::Device {
    SETTINGS.engine.device()
}

/// The Khronos test suite's list of approved names lacks this one, and fails a driver that reports it. Its SPIR-V
/// instructions run all the same.
const UNREPORTED: &str = "cl_khr_work_group_uniform_arithmetic";

pub fn extensions() -> impl Iterator<Item = &'static str> {
    DRIVER_EXTENSIONS.into_iter().chain(engine().extensions()).filter(|&name| name != UNREPORTED)
}

pub fn has(name: &str) -> bool {
    extensions().chain(engine().features()).any(|known| known == name)
}

/// The size of the largest memory object.
pub fn max_allocation() -> u64 {
    (*MEMORY_SIZE / 2).min(engine().max_buffer_size())
}

/// The sizes of sub-group that are reported: those that GPUs have, and any smaller that the setting reaches down to.
pub fn sub_group_sizes() -> Vec<usize> {
    let all = std::iter::successors(Some(engine().sub_group_size().min(8)), |size| Some(2 * size));
    all.take_while(|&size| size <= engine().max_sub_group_size()).collect()
}
