//! Kernels: their arguments and queries. `launch` runs them.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use opencl_sys::*;
use spirloom::{Access, KernelInfo, Param, ParamKind};

use crate::behaviour::Groups;
use crate::device::{self, Device};
use crate::ffi::{In, Out, Text};
use crate::info::Info;
use crate::memory::Memory;
use crate::object::{self, Handle, Kind, Object, Ref, WeakRef};
use crate::program::{Executable, Program};
use crate::sampler::Sampler;
use crate::{Result, ensure, lock};

/// Whole SIMD registers on every processor, and the same on all of them.
pub const PREFERRED_GROUP_MULTIPLE: usize = 32;

pub struct Kernel {
    pub program: Ref<Program>,
    pub code: Code,
    /// As the specification requires, a kernel does not keep its arguments' memory objects alive.
    pub arguments: Mutex<Vec<Option<Argument<WeakRef<Memory>>>>>,
}

/// One kernel of a built program.
#[derive(Clone)]
pub struct Code {
    pub executable: Arc<Executable>,
    pub non_uniform_groups: bool,
    index: usize,
}

/// An argument's value, where `M` refers to a memory object.
#[derive(Clone)]
pub enum Argument<M> {
    Value(Arc<[u8]>),
    Local(usize),
    Null,
    Memory(M),
    Sampler(spirloom::Sampler),
}

impl Kind for Kernel {
    const INVALID: cl_int = CL_INVALID_KERNEL;
}

impl Drop for Kernel {
    fn drop(&mut self) {
        lock(&self.program.state).kernels -= 1;
    }
}

impl Code {
    pub fn info(&self) -> &KernelInfo {
        self.executable.program.kernels().nth(self.index).expect("the index came from this list")
    }

    /// True once for each kernel of a build, however many objects stand for it.
    pub fn strays_for_the_first_time(&self) -> bool {
        !self.executable.has_strayed[self.index].swap(true, Ordering::Relaxed)
    }

    /// The local memory that a work-group needs with these arguments.
    pub fn local_memory_size<'a, M: 'a>(&self, arguments: impl IntoIterator<Item = &'a Argument<M>>) -> u64 {
        arguments.into_iter().fold(self.info().local_memory_size(), |sum, argument| match argument {
            Argument::Local(size) => sum.saturating_add(*size as u64),
            _ => sum,
        })
    }
}

impl Kernel {
    fn new(program: &Ref<Program>, find: impl FnOnce(&spirloom::Program) -> Result<usize>) -> Result<Kernel> {
        let mut state = lock(&program.state);
        let executable = state.executable()?.clone();
        let groups = state.binary.as_ref().and_then(|binary| binary.behaviour.groups);
        let code = Code {
            index: find(&executable.program)?,
            executable,
            non_uniform_groups: groups == Some(Groups::NonUniform),
        };
        let arguments = Mutex::new(vec![None; code.info().params().len()]);
        state.kernels += 1;
        Ok(Kernel { program: program.clone(), code, arguments })
    }

    fn param(&self, index: cl_uint) -> Result<&Param> {
        self.code.info().params().get(index as usize).ok_or(CL_INVALID_ARG_INDEX)
    }

    fn attributes(&self) -> String {
        let Some(source) = self.program.source() else { return String::new() };
        let info = self.code.info();
        let sizes = [
            ("reqd_work_group_size", info.required_work_group_size()),
            ("work_group_size_hint", info.work_group_size_hint()),
        ];
        let sizes = sizes.into_iter().filter_map(|(name, size)| size.map(|[x, y, z]| format!("{name}({x},{y},{z})")));
        let hint = lock(&self.program.state).binary.as_ref().and_then(|binary| binary.vector_type_hint(info.name()));
        let hint = hint.map(|signed| {
            // Only the source knows whether the type was unsigned.
            let unsigned = format!("vec_type_hint(u{signed})");
            let source: String = String::from_utf8_lossy(source).split_whitespace().collect();
            if source.contains(&unsigned) { unsigned } else { format!("vec_type_hint({signed})") }
        });
        sizes.chain(hint).collect::<Vec<_>>().join(" ")
    }
}

pub fn create(program: Handle<Program>, name: Text) -> Result<Handle<Kernel>> {
    object::create(Kernel::new(&program.get()?, |executable| {
        let name = name.get().ok_or(CL_INVALID_VALUE)?;
        executable.kernels().position(|kernel| kernel.name() == name).ok_or(CL_INVALID_KERNEL_NAME)
    })?)
}

pub fn create_all(
    program: Handle<Program>,
    room: cl_uint,
    kernels: Out<Handle<Kernel>>,
    count: Out<cl_uint>,
) -> Result {
    let program = program.get()?;
    let total = lock(&program.state).executable()?.program.kernels().count();
    if !kernels.is_null() {
        ensure(room as usize >= total, CL_INVALID_VALUE)?;
        let all = (0..total).map(|index| Kernel::new(&program, |_| Ok(index))).collect::<Result<Vec<_>>>()?;
        kernels.set_all(all.into_iter().map(Object::new).map(object::publish));
    }
    count.set(total as cl_uint);
    Ok(())
}

pub fn clone(source: Handle<Kernel>) -> Result<Handle<Kernel>> {
    let source = source.get()?;
    let kernel = Kernel::new(&source.program, |_| Ok(source.code.index))?;
    lock(&kernel.arguments).clone_from(&lock(&source.arguments));
    object::create(kernel)
}

/// Reads the handle that an argument's value points at. No value counts as a null handle.
fn handle_in<T>(size: usize, value: In<u8>) -> Result<Handle<T>> {
    ensure(size == size_of::<Handle<T>>(), CL_INVALID_ARG_SIZE)?;
    Ok(value.to_vec(size).map(|bytes| Handle::from_address(bytemuck::pod_read_unaligned(&bytes))).unwrap_or_default())
}

pub fn set_argument(kernel: Handle<Kernel>, index: cl_uint, size: usize, value: In<u8>) -> Result {
    let kernel = kernel.get()?;
    let argument = match kernel.param(index)?.kind() {
        ParamKind::Value(value_type) => {
            ensure(!value.is_null(), CL_INVALID_ARG_VALUE)?;
            ensure(size == value_type.size(), CL_INVALID_ARG_SIZE)?;
            Argument::Value(value.to_vec(size).unwrap_or_default().into())
        }
        ParamKind::Local(_) => {
            ensure(value.is_null(), CL_INVALID_ARG_VALUE)?;
            ensure(size > 0, CL_INVALID_ARG_SIZE)?;
            Argument::Local(size)
        }
        ParamKind::Global(_) | ParamKind::Constant(_) => match handle_in::<Memory>(size, value)? {
            handle if handle.is_null() => Argument::Null,
            handle => {
                let buffer = handle.get()?;
                ensure(buffer.image.is_none(), CL_INVALID_MEM_OBJECT)?;
                Argument::Memory(Arc::downgrade(&buffer))
            }
        },
        ParamKind::Image(image_type, access) => {
            let memory = handle_in::<Memory>(size, value)?.get()?;
            ensure(memory.image.is_some_and(|image| image.image_type == image_type), CL_INVALID_MEM_OBJECT)?;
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
        ParamKind::Sampler => Argument::Sampler(handle_in::<Sampler>(size, value)?.get()?.engine),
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

/// Looks up a kernel for a query in which the only device may be left out.
pub fn on_device(kernel: Handle<Kernel>, device: Handle<Device>) -> Result<Ref<Kernel>> {
    let kernel = kernel.get()?;
    if device.is_null() { Ok(kernel) } else { device::check(device).map(|()| kernel) }
}

pub fn work_group_info(
    kernel: Handle<Kernel>,
    device: Handle<Device>,
    name: cl_kernel_work_group_info,
) -> Result<Info> {
    let kernel = on_device(kernel, device)?;
    let info = kernel.code.info();
    Ok(match name {
        CL_KERNEL_WORK_GROUP_SIZE => Info::size(device::engine().max_work_group_size()),
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE => Info::list(&info.required_work_group_size().unwrap_or_default()),
        CL_KERNEL_LOCAL_MEM_SIZE => {
            Info::ulong(kernel.code.local_memory_size(lock(&kernel.arguments).iter().flatten()))
        }
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => Info::size(PREFERRED_GROUP_MULTIPLE),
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
