//! Partitions a device's compute units. The host is never probed, so there are no affinity domains.

use opencl_sys::*;

use super::info::Info;
use super::pointer::{Out, Properties, Room};
use super::publish;
use crate::objects::device::Device;
use crate::objects::{Handle, Object, Ref};
use crate::{Result, ensure};

pub fn create(
    parent: Handle<Device>,
    properties: Properties<cl_device_partition_property>,
    devices: Room<Handle<Device>>,
    count: Out<cl_uint>,
) -> Result {
    let (parent, mut partition) = (parent.get()?, properties.before_zero());
    let units = parent.compute_units;
    let sizes = match partition[..] {
        [CL_DEVICE_PARTITION_EQUALLY, size] if size > 0 => {
            ensure(size as usize <= units, CL_INVALID_DEVICE_PARTITION_COUNT)?;
            ensure(size as usize != units, CL_DEVICE_PARTITION_FAILED)?;
            vec![size as usize; units / size as usize]
        }
        [CL_DEVICE_PARTITION_BY_COUNTS, _, ..] => {
            let sizes: Vec<_> = partition[1..].iter().map(|&size| size as usize).collect();
            let left = sizes.iter().try_fold(units, |left, &size| left.checked_sub(size));
            ensure(left.is_some(), CL_INVALID_DEVICE_PARTITION_COUNT)?;
            partition.push(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
            sizes
        }
        _ => return Err(CL_INVALID_VALUE),
    };
    partition.push(0);
    ensure(devices.is_null() || devices.len() >= sizes.len(), CL_INVALID_VALUE)?;
    count.set(sizes.len() as cl_uint);
    let new = |compute_units| Device { parent: Some(parent.clone()), compute_units, partition: partition.clone() };
    // Only those that there is room for are made.
    devices.fill(sizes.into_iter().map(new).map(Object::new).map(publish));
    Ok(())
}

/// The queries in which devices differ.
pub fn info(device: &Ref<Device>, name: cl_device_info) -> Option<Info> {
    Some(match name {
        CL_DEVICE_MAX_COMPUTE_UNITS | CL_DEVICE_PARTITION_MAX_SUB_DEVICES => {
            Info::uint(device.compute_units as cl_uint)
        }
        CL_DEVICE_REFERENCE_COUNT => Info::uint(device.reference_count()),
        CL_DEVICE_PARENT_DEVICE => Info::handle(device.parent.as_ref().map(|it| it.handle()).unwrap_or_default()),
        CL_DEVICE_PARTITION_PROPERTIES => Info::list(&[CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS]),
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN => Info::ulong(0),
        CL_DEVICE_PARTITION_TYPE => Info::list(&device.partition),
        _ => return None,
    })
}
