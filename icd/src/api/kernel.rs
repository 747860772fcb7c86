//! The calls that make kernels, set their arguments and ask about them.

use std::sync::Arc;

use opencl_sys::*;
use spirloom::{Access, Param, ParamKind};

use super::device;
use super::info::Info;
use super::pointer::{List, Out, Room, Text};
use super::{created, publish};
use crate::objects::device::Device;
use crate::objects::kernel::{Argument, Kernel, PREFERRED_GROUP_MULTIPLE};
use crate::objects::memory::Memory;
use crate::objects::program::Program;
use crate::objects::sampler::Sampler;
use crate::objects::{Handle, Object, Ref};
use crate::{Result, ensure, lock};

pub fn create(program: Handle<Program>, name: Text) -> Result<Handle<Kernel>> {
    created(Kernel::new(&program.get()?, |executable| {
        let name = name.get().ok_or(CL_INVALID_VALUE)?;
        executable.kernels().position(|kernel| kernel.name() == name).ok_or(CL_INVALID_KERNEL_NAME)
    })?)
}

pub fn create_all(program: Handle<Program>, kernels: Room<Handle<Kernel>>, count: Out<cl_uint>) -> Result {
    let program = program.get()?;
    let total = lock(&program.state).executable()?.program.kernels().count();
    if !kernels.is_null() {
        ensure(kernels.len() >= total, CL_INVALID_VALUE)?;
        let all = (0..total).map(|index| Kernel::new(&program, |_| Ok(index))).collect::<Result<Vec<_>>>()?;
        kernels.fill(all.into_iter().map(Object::new).map(publish));
    }
    count.set(total as cl_uint);
    Ok(())
}

pub fn clone(source: Handle<Kernel>) -> Result<Handle<Kernel>> {
    created(source.get()?.duplicate()?)
}

/// Reads the handle that an argument's value points at. No value counts as a null handle.
fn handle_in<T>(value: List<u8>) -> Result<Handle<T>> {
    ensure(value.len() == size_of::<Handle<T>>(), CL_INVALID_ARG_SIZE)?;
    Ok(value.to_vec().map(|bytes| Handle::from_address(bytemuck::pod_read_unaligned(&bytes))).unwrap_or_default())
}

/// Looks up a memory object, which must be of the kernel's context.
fn memory_for(kernel: &Kernel, handle: Handle<Memory>) -> Result<Ref<Memory>> {
    let memory = handle.get()?;
    kernel.program.context.owns(&memory.context).map(|()| memory)
}

pub fn set_argument(kernel: Handle<Kernel>, index: cl_uint, value: List<u8>) -> Result {
    let kernel = kernel.get()?;
    let argument = match kernel.param(index)?.kind() {
        ParamKind::Value(value_type) => {
            ensure(!value.is_null(), CL_INVALID_ARG_VALUE)?;
            ensure(value.len() == value_type.size(), CL_INVALID_ARG_SIZE)?;
            Argument::Value(value.to_vec().unwrap_or_default().into())
        }
        ParamKind::Local(_) => {
            ensure(value.is_null(), CL_INVALID_ARG_VALUE)?;
            ensure(value.len() > 0, CL_INVALID_ARG_SIZE)?;
            Argument::Local(value.len())
        }
        ParamKind::Global(_) | ParamKind::Constant(_) => match handle_in::<Memory>(value)? {
            handle if handle.is_null() => Argument::Null,
            handle => {
                let buffer = memory_for(&kernel, handle)?;
                ensure(buffer.image.is_none(), CL_INVALID_MEM_OBJECT)?;
                Argument::Memory(Arc::downgrade(&buffer))
            }
        },
        ParamKind::Image(image_type, access) => {
            let memory = memory_for(&kernel, handle_in(value)?)?;
            ensure(memory.image.is_some_and(|image| image.description().suits(image_type)), CL_INVALID_MEM_OBJECT)?;
            let forbidden = match access {
                Access::ReadOnly => CL_MEM_WRITE_ONLY,
                Access::WriteOnly => CL_MEM_READ_ONLY,
                // The client's own memory may be mapped read-only.
                Access::ReadWrite if memory.flags & CL_MEM_USE_HOST_PTR != 0 => CL_MEM_READ_ONLY,
                Access::ReadWrite => 0,
            };
            ensure(memory.flags & forbidden == 0, CL_INVALID_ARG_VALUE)?;
            Argument::Memory(Arc::downgrade(&memory))
        }
        ParamKind::Sampler => {
            let sampler = handle_in::<Sampler>(value)?.get()?;
            kernel.program.context.owns(&sampler.context)?;
            Argument::Sampler(sampler.engine)
        }
        _ => return Err(CL_INVALID_ARG_VALUE),
    };
    lock(&kernel.arguments)[index as usize] = Some(argument);
    Ok(())
}

pub fn info(kernel: Handle<Kernel>, name: cl_kernel_info) -> Result<Info> {
    let kernel = kernel.get()?;
    Ok(match name {
        CL_KERNEL_FUNCTION_NAME => Info::text(kernel.code.info().name()),
        CL_KERNEL_NUM_ARGS => Info::uint(kernel.code.info().params().len() as cl_uint),
        CL_KERNEL_REFERENCE_COUNT => Info::uint(kernel.reference_count()),
        CL_KERNEL_CONTEXT => Info::handle(kernel.program.context.handle()),
        CL_KERNEL_PROGRAM => Info::handle(kernel.program.handle()),
        CL_KERNEL_ATTRIBUTES => Info::text(kernel.attributes()),
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// Looks up a kernel for a query in which an only device may be left out.
pub fn on_device(kernel: Handle<Kernel>, device: Handle<Device>) -> Result<Ref<Kernel>> {
    let kernel = kernel.get()?;
    if !device.is_null() || kernel.program.devices.len() > 1 {
        device::one_of(device, &kernel.program.devices)?;
    }
    Ok(kernel)
}

pub fn work_group_info(
    kernel: Handle<Kernel>,
    device: Handle<Device>,
    name: cl_kernel_work_group_info,
) -> Result<Info> {
    let kernel = on_device(kernel, device)?;
    let info = kernel.code.info();
    Ok(match name {
        CL_KERNEL_WORK_GROUP_SIZE => Info::size(kernel.code.max_group_size()),
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE => Info::list(&info.required_work_group_size().unwrap_or_default()),
        CL_KERNEL_LOCAL_MEM_SIZE => {
            Info::ulong(kernel.code.local_memory_size(lock(&kernel.arguments).iter().flatten()))
        }
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => Info::size(PREFERRED_GROUP_MULTIPLE.max(info.sub_group_size())),
        CL_KERNEL_SPILL_MEM_SIZE_INTEL => Info::ulong(0),
        CL_KERNEL_PRIVATE_MEM_SIZE => Info::ulong(info.private_memory_size()),
        _ => return Err(CL_INVALID_VALUE),
    })
}

pub fn argument_info(kernel: Handle<Kernel>, index: cl_uint, name: cl_kernel_arg_info) -> Result<Info> {
    let kernel = kernel.get()?;
    let param = kernel.param(index)?;
    ensure(!lock(&kernel.program.state).hides_argument_info, CL_KERNEL_ARG_INFO_NOT_AVAILABLE)?;
    Ok(match name {
        CL_KERNEL_ARG_NAME => Info::text(param.name().ok_or(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)?),
        CL_KERNEL_ARG_TYPE_NAME => Info::text(param.type_name().ok_or(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)?),
        CL_KERNEL_ARG_ADDRESS_QUALIFIER => Info::uint(match param.kind() {
            ParamKind::Global(_) | ParamKind::Image(..) => CL_KERNEL_ARG_ADDRESS_GLOBAL,
            ParamKind::Constant(_) => CL_KERNEL_ARG_ADDRESS_CONSTANT,
            ParamKind::Local(_) => CL_KERNEL_ARG_ADDRESS_LOCAL,
            _ => CL_KERNEL_ARG_ADDRESS_PRIVATE,
        }),
        CL_KERNEL_ARG_ACCESS_QUALIFIER => Info::uint(match param.kind() {
            ParamKind::Image(_, Access::ReadOnly) => CL_KERNEL_ARG_ACCESS_READ_ONLY,
            ParamKind::Image(_, Access::WriteOnly) => CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
            ParamKind::Image(_, Access::ReadWrite) => CL_KERNEL_ARG_ACCESS_READ_WRITE,
            _ => CL_KERNEL_ARG_ACCESS_NONE,
        }),
        // A 64-bit field in the C header, though not in `opencl-sys`.
        CL_KERNEL_ARG_TYPE_QUALIFIER => Info::ulong(type_qualifiers(param).into()),
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// The qualifiers of what a pointer points at. Other arguments have none.
fn type_qualifiers(param: &Param) -> cl_kernel_arg_type_qualifier {
    let is_const = match param.kind() {
        ParamKind::Constant(_) => true,
        ParamKind::Global(_) | ParamKind::Local(_) => param.is_const(),
        _ => return CL_KERNEL_ARG_TYPE_NONE,
    };
    let bit = |set: bool, bit| if set { bit } else { CL_KERNEL_ARG_TYPE_NONE };
    bit(is_const, CL_KERNEL_ARG_TYPE_CONST)
        | bit(param.is_restrict(), CL_KERNEL_ARG_TYPE_RESTRICT)
        | bit(param.is_volatile(), CL_KERNEL_ARG_TYPE_VOLATILE)
}
