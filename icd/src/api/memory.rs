//! The calls that buffers and images share.
//!
//! The device's memory is the host's, so a mapping is a pointer into the object and migration moves nothing.

use opencl_sys::*;

use super::callback::{Callback, Function};
use super::command::Command;
use super::info::Info;
use super::pointer::{HostPointer, List, Opaque, Properties};
use crate::commands::transfer::{self, Place};
use crate::objects::memory::Memory;
use crate::objects::shape::Shape;
use crate::objects::{Handle, Ref};
use crate::{Result, ensure, lock};

pub fn check_host_pointer(flags: cl_mem_flags, host: HostPointer) -> Result {
    ensure(host.is_null() == (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) == 0), CL_INVALID_HOST_PTR)
}

pub fn check_map_flags(flags: cl_map_flags) -> Result {
    ensure(flags == CL_MAP_WRITE_INVALIDATE_REGION || flags & !(CL_MAP_READ | CL_MAP_WRITE) == 0, CL_INVALID_VALUE)
}

pub fn check_migration_flags(flags: cl_mem_migration_flags) -> Result {
    ensure(flags & !(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) == 0, CL_INVALID_VALUE)
}

/// Reads a property list, in which OpenCL 3.0 defines no property.
pub fn properties(list: Properties<cl_mem_properties>) -> Result<Vec<cl_mem_properties>> {
    ensure(list.is_empty(), CL_INVALID_PROPERTY)?;
    list.to_vec(CL_INVALID_PROPERTY)
}

/// Looks up a memory object for a command.
pub fn used_by(command: &Command, memory: Handle<Memory>) -> Result<Ref<Memory>> {
    let memory = memory.get()?;
    command.queue.context.owns(&memory.context).map(|()| memory)
}

/// Enqueues the mapping of a box in `memory`, which the caller has checked.
pub fn map(
    command: Command,
    kind: cl_command_type,
    memory: &Ref<Memory>,
    flags: cl_map_flags,
    shape: Shape,
) -> Result<Opaque> {
    check_map_flags(flags)?;
    if flags & CL_MAP_READ != 0 {
        memory.check_host_reads()?;
    }
    if flags & !CL_MAP_READ != 0 {
        memory.check_host_writes()?;
    }
    let place = Place::in_object(memory, shape)?;
    let pointer = place.address();
    command.submit(kind, transfer::map(place, flags))?;
    lock(&memory.mappings).push(pointer);
    Ok(Opaque(pointer))
}

pub fn unmap(command: Command, memory: Handle<Memory>, pointer: Opaque) -> Result {
    let memory = used_by(&command, memory)?;
    let mut mappings = lock(&memory.mappings);
    let index = mappings.iter().rposition(|mapped| *mapped == pointer.0).ok_or(CL_INVALID_VALUE)?;
    mappings.swap_remove(index);
    drop(mappings);
    // The client may use the mapping until this command's turn, even if it has released the object.
    command.submit(CL_COMMAND_UNMAP_MEM_OBJECT, transfer::unmap(Place::whole_object(&memory)?, pointer.0))
}

pub fn migrate(command: Command, objects: List<Handle<Memory>>, flags: cl_mem_migration_flags) -> Result {
    let objects = objects.non_empty()?.into_iter().map(|memory| Place::whole_object(&used_by(&command, memory)?));
    let objects = objects.collect::<Result<Vec<_>>>()?;
    check_migration_flags(flags)?;
    command.submit(CL_COMMAND_MIGRATE_MEM_OBJECTS, transfer::migrate(objects, flags))
}

pub fn set_destructor(memory: Handle<Memory>, callback: Callback<Function<Memory>>) -> Result {
    let object = memory.get()?;
    let (call, parent) = (callback.about(memory).ok_or(CL_INVALID_VALUE)?, object.parent.clone());
    // The call may be made later, by another thread. The parent's may free the bytes, so they must not come first.
    object.destructors.add(&object, move || {
        call();
        drop(parent);
    });
    Ok(())
}

pub fn info(memory: Handle<Memory>, name: cl_mem_info) -> Result<Info> {
    let memory = memory.get()?;
    let start = memory.storage.address();
    Ok(match name {
        CL_MEM_TYPE => Info::uint(memory.image.as_ref().map_or(CL_MEM_OBJECT_BUFFER, |image| image.kind)),
        CL_MEM_FLAGS => Info::ulong(memory.flags),
        CL_MEM_SIZE => Info::size(memory.storage.len()),
        CL_MEM_HOST_PTR => Info::size(if memory.flags & CL_MEM_USE_HOST_PTR == 0 { 0 } else { start }),
        CL_MEM_MAP_COUNT => Info::uint(lock(&memory.mappings).len() as cl_uint),
        CL_MEM_REFERENCE_COUNT => Info::uint(memory.reference_count()),
        CL_MEM_CONTEXT => Info::handle(memory.context.handle()),
        CL_MEM_ASSOCIATED_MEMOBJECT => {
            Info::handle(memory.parent.as_ref().map(|parent| parent.handle()).unwrap_or_default())
        }
        CL_MEM_OFFSET => Info::size(memory.offset()),
        CL_MEM_USES_SVM_POINTER => Info::flag(memory.shared.is_some() && memory.image.is_none()),
        CL_MEM_PROPERTIES => Info::list(&memory.properties),
        _ => return Err(CL_INVALID_VALUE),
    })
}
