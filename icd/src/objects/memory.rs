//! What buffers and images share: flags, bytes, mappings and destructors.

use std::sync::Mutex;

use opencl_sys::*;
use spirloom::AddressRange;

use super::callbacks::Destructors;
use super::context::Context;
use super::image::Image;
use super::shared::Allocation;
use super::{Kind, Ref};
use crate::system::Storage;
use crate::{Result, ensure};

pub const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: cl_mem_flags = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const PLACEMENT: cl_mem_flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

pub struct Memory {
    /// First, so that the callbacks come before the context's.
    pub destructors: Destructors,
    pub context: Ref<Context>,
    pub flags: cl_mem_flags,
    pub storage: Storage,
    /// The buffer whose bytes this sub-buffer or image uses.
    pub parent: Option<Ref<Memory>>,
    /// The shared virtual memory that its bytes are in.
    pub shared: Option<Allocation>,
    pub image: Option<Image>,
    pub properties: Vec<cl_mem_properties>,
    /// The address that each mapping gave.
    pub mappings: Mutex<Vec<usize>>,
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
        Memory {
            destructors,
            context,
            flags,
            storage,
            parent: None,
            shared: None,
            image: None,
            properties,
            mappings,
            addresses,
        }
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
        Ok(Memory { shared: parent.shared.clone(), parent: Some(parent), ..view })
    }

    /// How many bytes into its parent it starts.
    pub fn offset(&self) -> usize {
        self.parent.as_ref().map_or(0, |parent| self.storage.address() - parent.storage.address())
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
