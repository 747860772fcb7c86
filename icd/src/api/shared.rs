//! The calls on shared virtual memory. It is the host's own, so mapping and migration only take their turns.

use opencl_sys::*;

use super::callback::{Callback, FreeFunction};
use super::command::Command;
use super::pointer::{Array, HostPointer, List, Opaque};
use super::{buffer, memory};
use crate::commands::Work;
use crate::commands::transfer::{self, Place};
use crate::objects::context::Context;
use crate::objects::kernel::{Argument, Kernel};
use crate::objects::memory::KERNEL_ACCESS;
use crate::objects::shape::Shape;
use crate::objects::shared::{Allocation, CAPABILITIES, Pointer};
use crate::objects::{Handle, device};
use crate::system::{ALIGNMENT, Loan, Storage};
use crate::{Result, ensure, lock, tool};

fn check_support() -> Result {
    ensure(CAPABILITIES != 0, CL_INVALID_OPERATION)
}

fn find(command: &Command, pointer: Opaque) -> Result<Pointer> {
    check_support()?;
    command.queue.context.shared.find(pointer.0).ok_or(CL_INVALID_VALUE)
}

pub fn allocate(context: Handle<Context>, flags: cl_svm_mem_flags, size: usize, alignment: cl_uint) -> Opaque {
    const FINE: cl_svm_mem_flags = CL_MEM_SVM_FINE_GRAIN_BUFFER;
    const ATOMIC: cl_svm_mem_flags = FINE | CL_MEM_SVM_ATOMICS;
    let is_valid = CAPABILITIES != 0
        && (flags & KERNEL_ACCESS).count_ones() <= 1
        && matches!(flags & !KERNEL_ACCESS, 0 | FINE | ATOMIC)
        && (1..=device::max_allocation()).contains(&(size as u64))
        && alignment.count_ones() <= 1
        && alignment as usize <= ALIGNMENT;
    let (Ok(context), true) = (context.get(), is_valid) else { return Opaque::default() };
    // SAFETY: the client orders all uses of the memory, by events or by atomics.
    let storage = unsafe { Storage::apart(size) };
    // The host uses fine-grained memory without a word to the driver.
    let storage = if flags & FINE == 0 { storage.and_then(|storage| tool::follow(storage, false)) } else { storage };
    let Ok(storage) = storage else { return Opaque::default() };
    let address = Opaque(storage.address());
    context.shared.add(Allocation { storage, flags });
    address
}

pub fn free(context: Handle<Context>, pointer: Opaque) -> Result {
    context.get().map(|context| context.shared.free(pointer.0))
}

pub fn enqueue_free(command: Command, pointers: List<Opaque>, callback: Callback<FreeFunction>) -> Result {
    check_support()?;
    let (pointers, queue) = (pointers.optional(CL_INVALID_VALUE)?, command.queue.clone());
    let own_way = callback.freeing();
    let work = Work::new(own_way.as_ref().map(|_| Loan::Other), move || {
        match own_way {
            Some(call) => call(queue.handle(), pointers),
            None => pointers.iter().for_each(|pointer| queue.context.shared.free(pointer.0)),
        }
        Ok(())
    });
    command.submit(CL_COMMAND_SVM_FREE, work)
}

/// # Safety
///
/// As for [`HostPointer::place`].
unsafe fn place(command: &Command, start: HostPointer, size: usize) -> Result<Place> {
    check_support()?;
    // SAFETY: passed on from the caller.
    unsafe { start.place(&command.queue.context, Shape::linear(0, size)?) }
}

pub unsafe fn copy(command: Command, blocking: cl_bool, to: HostPointer, from: HostPointer, size: usize) -> Result {
    // SAFETY: the client lends `size` bytes at each until the command has ended.
    let (from, to) = unsafe { (place(&command, from, size)?, place(&command, to, size)?) };
    command.blocking(blocking).submit(CL_COMMAND_SVM_MEMCPY, transfer::copy_apart(from, to)?)
}

pub unsafe fn fill(command: Command, start: HostPointer, pattern: List<u8>, size: usize) -> Result {
    // SAFETY: the client lends `size` bytes until the command has ended.
    let place = unsafe { place(&command, start, size) }?;
    command.submit(CL_COMMAND_SVM_MEMFILL, transfer::fill(place, buffer::pattern(pattern, start.address(), size)?))
}

pub fn map(command: Command, blocking: cl_bool, flags: cl_map_flags, start: Opaque, size: usize) -> Result {
    let bytes = find(&command, start)?.bytes(size)?;
    ensure(size > 0, CL_INVALID_VALUE)?;
    memory::check_map_flags(flags)?;
    command.blocking(blocking).submit(CL_COMMAND_SVM_MAP, transfer::map(Place::all_of(&bytes)?, flags))
}

pub fn unmap(command: Command, start: Opaque) -> Result {
    let place = Place::all_of(&find(&command, start)?.allocation.storage)?;
    command.submit(CL_COMMAND_SVM_UNMAP, transfer::unmap(place, start.0))
}

pub unsafe fn migrate(
    command: Command,
    pointers: List<Opaque>,
    sizes: Array<usize>,
    flags: cl_mem_migration_flags,
) -> Result {
    check_support()?;
    // SAFETY: it is null or has a size for each pointer.
    let mut sizes = unsafe { sizes.with_len(pointers.len()) }.to_vec().into_iter().flatten();
    let mut places = Vec::new();
    for start in pointers.non_empty()? {
        let pointer = find(&command, start)?;
        places.push(match sizes.next().unwrap_or(0) {
            0 => Place::all_of(&pointer.allocation.storage)?,
            size => Place::all_of(&pointer.bytes(size)?)?,
        });
    }
    memory::check_migration_flags(flags)?;
    command.submit(CL_COMMAND_SVM_MIGRATE_MEM, transfer::migrate(places, flags))
}

pub fn set_argument(kernel: Handle<Kernel>, index: cl_uint, pointer: Opaque) -> Result {
    use spirloom::ParamKind::{Constant, Global};
    let kernel = kernel.get()?;
    check_support()?;
    ensure(matches!(kernel.param(index)?.kind(), Global(_) | Constant(_)), CL_INVALID_ARG_VALUE)?;
    ensure(pointer.is_null() || kernel.program.context.shared.find(pointer.0).is_some(), CL_INVALID_ARG_VALUE)?;
    let argument = if pointer.is_null() { Argument::Null } else { Argument::Shared(pointer.0) };
    lock(&kernel.arguments)[index as usize] = Some(argument);
    Ok(())
}

pub fn set_execution_info(kernel: Handle<Kernel>, name: cl_kernel_exec_info, value: List<u8>) -> Result {
    let kernel = kernel.get()?;
    ensure(!value.is_null() || value.len() == 0, CL_INVALID_VALUE)?;
    let bytes = value.to_vec().unwrap_or_default();
    match name {
        CL_KERNEL_EXEC_INFO_SVM_PTRS => {
            check_support()?;
            let (pointers, []) = bytes.as_chunks() else { return Err(CL_INVALID_VALUE) };
            *lock(&kernel.reachable) = pointers.iter().copied().map(usize::from_ne_bytes).collect();
            Ok(())
        }
        CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM => {
            let is_wanted = cl_bool::from_ne_bytes(bytes.try_into().map_err(|_| CL_INVALID_VALUE)?);
            ensure(is_wanted == CL_FALSE, CL_INVALID_OPERATION)
        }
        _ => Err(CL_INVALID_VALUE),
    }
}
