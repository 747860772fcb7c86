//! How a kernel's work-groups are cut into sub-groups, which is the same for every kernel.

use opencl_sys::*;

use crate::device::{self, Device};
use crate::ffi::{In, Out};
use crate::info::{Info, Reply};
use crate::kernel::{self, Kernel};
use crate::object::Handle;
use crate::{Result, ensure};

/// The most sub-groups in a work-group.
pub fn most() -> usize {
    device::engine().max_work_group_size() / device::engine().sub_group_size()
}

/// The number of dimensions in a list of sizes that takes `bytes`.
fn dimensions(bytes: usize) -> Result<usize> {
    (1..=3).find(|count| count * size_of::<usize>() == bytes).ok_or(CL_INVALID_VALUE)
}

/// The size of the answer's buffer is itself an input, so this makes its own reply.
#[allow(clippy::too_many_arguments, reason = "they are the C function's")]
pub fn info(
    kernel: Handle<Kernel>,
    device: Handle<Device>,
    name: cl_kernel_sub_group_info,
    input_size: usize,
    input: In<usize>,
    capacity: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    let required = kernel::on_device(kernel, device)?.code.info().required_work_group_size();
    let lanes = device::engine().sub_group_size();
    let items = || {
        let sizes = input.to_vec(dimensions(input_size)?).ok_or(CL_INVALID_VALUE)?;
        Ok::<_, cl_int>(sizes.into_iter().fold(1, usize::saturating_mul))
    };
    let answer = match name {
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => Info::size(items().map(|_| lanes)?),
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => Info::size(items()?.div_ceil(lanes)),
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => {
            ensure(input_size == size_of::<usize>(), CL_INVALID_VALUE)?;
            let (count, dimensions) = (items()?, if value.is_null() { 3 } else { dimensions(capacity)? });
            let local = required.unwrap_or([count.clamp(1, most()) * lanes, 1, 1]);
            let fits = local[..dimensions].iter().product::<usize>().div_ceil(lanes) == count;
            Info::list(&if fits { local } else { [0; 3] }[..dimensions])
        }
        CL_KERNEL_MAX_NUM_SUB_GROUPS => Info::size(most()),
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS => Info::size(0),
        _ => return Err(CL_INVALID_VALUE),
    };
    Reply { capacity, value, size }.send(answer)
}
