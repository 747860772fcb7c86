//! The calls that enqueue kernels.

use opencl_sys::*;

use super::command::Command;
use super::pointer::Array;
use crate::commands::launch::{self, Sizes};
use crate::objects::Handle;
use crate::objects::kernel::Kernel;
use crate::{Result, ensure};

pub unsafe fn nd_range(
    command: Command,
    kernel: Handle<Kernel>,
    dimensions: cl_uint,
    offset: Array<usize>,
    global: Array<usize>,
    local: Array<usize>,
) -> Result {
    let kernel = kernel.get()?;
    ensure((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION)?;
    // SAFETY: each is null or has a size for each dimension.
    let [offset, global, local] =
        [offset, global, local].map(|sizes| unsafe { sizes.with_len(dimensions as usize) }.to_vec());
    let global = global.unwrap_or_else(|| vec![0; dimensions as usize]);
    let sizes = Sizes { offset: offset.as_deref(), global: &global, local: local.as_deref() };
    let work = launch::new(command.queue.clone(), &kernel, sizes)?;
    command.submit(CL_COMMAND_NDRANGE_KERNEL, work)
}

pub fn task(command: Command, kernel: Handle<Kernel>) -> Result {
    let sizes = Sizes { offset: None, global: &[1], local: Some(&[1]) };
    let work = launch::new(command.queue.clone(), &*kernel.get()?, sizes)?;
    command.submit(CL_COMMAND_TASK, work)
}
