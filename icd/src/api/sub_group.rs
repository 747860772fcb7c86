//! How a kernel's work-groups are cut into sub-groups.

use opencl_sys::*;

use super::info::{Info, Reply};
use super::kernel;
use super::pointer::List;
use crate::objects::Handle;
use crate::objects::device::Device;
use crate::objects::kernel::Kernel;
use crate::{Result, ensure};

/// The number of dimensions in a list of sizes that takes `bytes`.
fn dimensions(bytes: usize) -> Result<usize> {
    (1..=3).find(|count| count * size_of::<usize>() == bytes).ok_or(CL_INVALID_VALUE)
}

/// The size of the answer's buffer is itself an input, so this makes its own reply.
pub fn info(
    kernel: Handle<Kernel>,
    device: Handle<Device>,
    name: cl_kernel_sub_group_info,
    input: List<u8>,
    reply: Reply,
) -> Result {
    let kernel = kernel::on_device(kernel, device)?;
    let info = kernel.code.info();
    let lanes = info.sub_group_size();
    let items = || {
        let bytes = dimensions(input.len()).and_then(|_| input.non_empty())?;
        Ok::<_, cl_int>(bytes.as_chunks().0.iter().copied().map(usize::from_ne_bytes).fold(1, usize::saturating_mul))
    };
    let answer = match name {
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => Info::size(items().map(|_| lanes)?),
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => Info::size(items()?.div_ceil(lanes)),
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => {
            ensure(input.len() == size_of::<usize>(), CL_INVALID_VALUE)?;
            let (count, dimensions) =
                (items()?, if reply.value.is_null() { 3 } else { dimensions(reply.value.len())? });
            let whole = count.saturating_mul(lanes);
            let local = info.required_work_group_size().unwrap_or([whole, 1, 1]);
            let fits = (1..=kernel.code.max_group_size()).contains(&whole) && local == [whole, 1, 1];
            Info::list(&if fits { local } else { [0; 3] }[..dimensions])
        }
        CL_KERNEL_MAX_NUM_SUB_GROUPS => Info::size(kernel.code.max_group_size().div_ceil(lanes)),
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS => Info::size(0),
        CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL => Info::size(info.required_sub_group_size().unwrap_or(0)),
        _ => return Err(CL_INVALID_VALUE),
    };
    reply.send(answer)
}
