//! What buffers and images share: flags, mappings, queries and destructors.
//!
//! The device's memory is the host's, so a mapping is a pointer into the object and migration moves nothing.

use std::sync::Mutex;

use opencl_sys::*;
use spirloom::AddressRange;

use crate::callback::{Destructors, Notify};
use crate::context::Context;
use crate::ffi::{HostPointer, In, Opaque};
use crate::image::Image;
use crate::info::Info;
use crate::object::{Handle, Kind, Ref};
use crate::queue::Command;
use crate::storage::Storage;
use crate::{Result, ensure, lock};

const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: cl_mem_flags = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const PLACEMENT: cl_mem_flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

pub struct Memory {
    /// First, so that the callbacks run before the parent's and before the bytes are freed.
    destructors: Destructors,
    pub context: Ref<Context>,
    pub flags: cl_mem_flags,
    pub storage: Storage,
    /// The buffer whose bytes this sub-buffer or image uses.
    pub parent: Option<Ref<Memory>>,
    pub image: Option<Image>,
    pub properties: Vec<cl_mem_properties>,
    mappings: Mutex<Vec<Opaque>>,
    /// Where kernels see it, unless it has a parent.
    addresses: AddressRange,
}

impl Kind for Memory {
    const INVALID: cl_int = CL_INVALID_MEM_OBJECT;
}

impl Memory {
    pub fn new(context: Ref<Context>, flags: cl_mem_flags, storage: Storage) -> Memory {
        let (destructors, properties, mappings) = Default::default();
        let addresses = AddressRange::new(storage.len());
        Memory { destructors, context, flags, storage, parent: None, image: None, properties, mappings, addresses }
    }

    /// A view of part of `parent`. Its flags may narrow the parent's, and inherit what they leave out.
    pub fn within(parent: Ref<Memory>, flags: cl_mem_flags, storage: Storage) -> Result<Memory> {
        check_flags(flags)?;
        ensure(flags & PLACEMENT == 0, CL_INVALID_VALUE)?;
        let narrowed = |group: cl_mem_flags, least: cl_mem_flags| match (flags & group, parent.flags & group) {
            (0, inherited) => Ok(inherited),
            (own, 0 | CL_MEM_READ_WRITE) => Ok(own),
            (own, inherited) => ensure(own == inherited || own == least, CL_INVALID_VALUE).map(|()| own),
        };
        let flags =
            narrowed(KERNEL_ACCESS, 0)? | narrowed(HOST_ACCESS, CL_MEM_HOST_NO_ACCESS)? | parent.flags & PLACEMENT;
        let view = Memory::new(parent.context.clone(), flags, storage);
        Ok(Memory { parent: Some(parent), ..view })
    }

    /// How many bytes into its parent it starts.
    pub fn offset(&self) -> usize {
        self.parent.as_ref().map_or(0, |parent| self.storage.address().0 - parent.storage.address().0)
    }

    /// The device's addresses of the whole buffer that this is, or is part of.
    pub fn addresses(&self) -> &AddressRange {
        self.parent.as_ref().map_or(&self.addresses, |parent| &parent.addresses)
    }

    pub fn check_host_reads(&self) -> Result {
        ensure(self.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS) == 0, CL_INVALID_OPERATION)
    }

    pub fn check_host_writes(&self) -> Result {
        ensure(self.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS) == 0, CL_INVALID_OPERATION)
    }
}

pub fn check_flags(flags: cl_mem_flags) -> Result {
    let at_most_one = |group: cl_mem_flags| (flags & group).count_ones() <= 1;
    let known = flags & !(KERNEL_ACCESS | HOST_ACCESS | PLACEMENT | CL_MEM_KERNEL_READ_AND_WRITE) == 0;
    let placed_once = flags & CL_MEM_USE_HOST_PTR == 0 || at_most_one(PLACEMENT);
    ensure(known && placed_once && at_most_one(KERNEL_ACCESS) && at_most_one(HOST_ACCESS), CL_INVALID_VALUE)
}

pub fn check_host_pointer(flags: cl_mem_flags, host: HostPointer) -> Result {
    ensure(host.as_ptr().is_null() == (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) == 0), CL_INVALID_HOST_PTR)
}

/// Reads a property list, in which OpenCL 3.0 defines no property.
pub fn properties(list: In<cl_mem_properties>) -> Result<Vec<cl_mem_properties>> {
    ensure(list.get().is_none_or(|name| name == 0), CL_INVALID_PROPERTY)?;
    list.properties(CL_INVALID_PROPERTY)
}

/// Looks up a memory object for a command.
pub fn used_by(command: &Command, memory: Handle<Memory>) -> Result<Ref<Memory>> {
    let memory = memory.get()?;
    command.queue.context.owns(&memory.context).map(|()| memory)
}

/// Enqueues the mapping of `memory` from `offset`, which the caller has checked.
pub fn map(
    command: Command,
    kind: cl_command_type,
    memory: &Ref<Memory>,
    flags: cl_map_flags,
    offset: usize,
) -> Result<Opaque> {
    ensure(flags == CL_MAP_WRITE_INVALIDATE_REGION || flags & !(CL_MAP_READ | CL_MAP_WRITE) == 0, CL_INVALID_VALUE)?;
    if flags & CL_MAP_READ != 0 {
        memory.check_host_reads()?;
    }
    if flags & !CL_MAP_READ != 0 {
        memory.check_host_writes()?;
    }
    let pointer = memory.storage.slice(offset, 0)?.address();
    command.submit_holding(kind, memory.clone())?;
    lock(&memory.mappings).push(pointer);
    Ok(pointer)
}

pub fn unmap(command: Command, memory: Handle<Memory>, pointer: Opaque) -> Result {
    let memory = used_by(&command, memory)?;
    let mut mappings = lock(&memory.mappings);
    let index = mappings.iter().rposition(|mapped| *mapped == pointer).ok_or(CL_INVALID_VALUE)?;
    mappings.swap_remove(index);
    drop(mappings);
    // The client may use the mapping until this command's turn, even if it has released the object.
    command.submit_holding(CL_COMMAND_UNMAP_MEM_OBJECT, memory)
}

pub fn migrate(command: Command, count: cl_uint, objects: In<Handle<Memory>>, flags: cl_mem_migration_flags) -> Result {
    let objects = objects.non_empty(count)?.into_iter().map(|memory| used_by(&command, memory));
    let objects = objects.collect::<Result<Vec<_>>>()?;
    ensure(flags & !(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) == 0, CL_INVALID_VALUE)?;
    command.submit_holding(CL_COMMAND_MIGRATE_MEM_OBJECTS, objects)
}

pub fn set_destructor(memory: Handle<Memory>, notify: Notify<Memory>, user_data: Opaque) -> Result {
    memory.get()?.destructors.add(memory, notify, user_data)
}

pub fn info(memory: Handle<Memory>, name: cl_mem_info) -> Result<Info> {
    let memory = memory.get()?;
    let start = memory.storage.address().0;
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
        CL_MEM_USES_SVM_POINTER => Info::flag(false),
        CL_MEM_PROPERTIES => Info::list(&memory.properties),
        _ => return Err(CL_INVALID_VALUE),
    })
}
