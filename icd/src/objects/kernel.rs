//! Kernels and their arguments.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use opencl_sys::*;
use spirloom::{KernelInfo, Param};

use super::memory::Memory;
use super::program::{Executable, Groups, Program};
use super::shared::Allocation;
use super::{Kind, Ref, WeakRef, device};
use crate::{Result, ensure, lock};

/// Whole SIMD registers on every processor, and the same on all of them.
pub const PREFERRED_GROUP_MULTIPLE: usize = 32;

pub struct Kernel {
    pub program: Ref<Program>,
    pub code: Code,
    /// As the specification requires, a kernel does not keep its arguments' memory objects alive.
    pub arguments: Mutex<Vec<Option<Argument<WeakRef<Memory>>>>>,
    /// Addresses in the shared virtual memory that it may use beside its arguments.
    pub reachable: Mutex<Vec<usize>>,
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
    /// An address in shared virtual memory.
    Shared(usize),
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

    /// The most work-items in a work-group that it can be launched with.
    pub fn max_group_size(&self) -> usize {
        let required = self.info().required_work_group_size();
        required.map_or(device::engine().max_work_group_size(), |size| size.iter().product())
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
    pub fn new(program: &Ref<Program>, find: impl FnOnce(&spirloom::Program) -> Result<usize>) -> Result<Kernel> {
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
        Ok(Kernel { program: program.clone(), code, arguments, reachable: Mutex::default() })
    }

    /// Another object for the same kernel, with the same arguments.
    pub fn duplicate(&self) -> Result<Kernel> {
        let kernel = Kernel::new(&self.program, |_| Ok(self.code.index))?;
        lock(&kernel.arguments).clone_from(&lock(&self.arguments));
        lock(&kernel.reachable).clone_from(&lock(&self.reachable));
        Ok(kernel)
    }

    /// The arguments as they are now, with their memory objects kept alive.
    pub fn bound_arguments(&self) -> Result<Vec<Argument<Ref<Memory>>>> {
        let unbound = lock(&self.arguments).clone();
        let arguments = unbound.into_iter().map(|argument| {
            Some(match argument? {
                Argument::Memory(memory) => Argument::Memory(memory.upgrade()?),
                Argument::Value(bytes) => Argument::Value(bytes),
                Argument::Local(size) => Argument::Local(size),
                Argument::Sampler(sampler) => Argument::Sampler(sampler),
                Argument::Shared(address) => Argument::Shared(address),
                Argument::Null => Argument::Null,
            })
        });
        arguments.collect::<Option<_>>().ok_or(CL_INVALID_KERNEL_ARGS)
    }

    /// Every allocation of shared virtual memory that a launch with these arguments may use, by address.
    ///
    /// Programs that work elsewhere name some that they reach through pointers and use others, the Khronos tests among
    /// them. So naming one opens all, unless `is_strict`.
    pub fn allocations(
        &self,
        arguments: &[Argument<Ref<Memory>>],
        is_strict: bool,
    ) -> Result<BTreeMap<usize, Allocation>> {
        let shared = &self.program.context.shared;
        let find = |address| shared.find(address).map(|pointer| pointer.allocation);
        let mut all = match &lock(&self.reachable)[..] {
            [_, ..] if !is_strict => shared.all(),
            named => named.iter().filter_map(|&address| find(address)).collect(),
        };
        for argument in arguments {
            match argument {
                Argument::Shared(address) => all.push(find(*address).ok_or(CL_INVALID_KERNEL_ARGS)?),
                Argument::Memory(memory) => all.extend(memory.shared.clone()),
                _ => {}
            }
        }
        ensure(all.is_empty() || self.code.executable.program.address_bits() == usize::BITS, CL_INVALID_KERNEL_ARGS)?;
        Ok(all.into_iter().map(|allocation| (allocation.storage.address(), allocation)).collect())
    }

    pub fn param(&self, index: cl_uint) -> Result<&Param> {
        self.code.info().params().get(index as usize).ok_or(CL_INVALID_ARG_INDEX)
    }

    pub fn attributes(&self) -> String {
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
        let sub_group = info.required_sub_group_size().map(|size| format!("intel_reqd_sub_group_size({size})"));
        sizes.chain(hint).chain(sub_group).collect::<Vec<_>>().join(" ")
    }
}
