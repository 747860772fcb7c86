//! A context's shared virtual memory. Kernels see each allocation at the address that it has on the host.

use std::collections::BTreeMap;
use std::sync::Mutex;

use opencl_sys::*;

use crate::lock;
use crate::system::Storage;

/// A 32-bit host has no addresses to spare for those of the device's buffers and variables.
pub const CAPABILITIES: cl_device_svm_capabilities = match usize::BITS {
    64 => CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS,
    _ => 0,
};

/// Its bytes stay until the client has freed it and the last command or buffer that uses it has gone.
#[derive(Clone)]
pub struct Allocation {
    pub storage: Storage,
    pub flags: cl_svm_mem_flags,
}

/// Those that the client has not freed, by address.
#[derive(Default)]
pub struct Allocations(Mutex<BTreeMap<usize, Allocation>>);

/// An address in an allocation, or at its end.
#[derive(Clone)]
pub struct Pointer {
    pub allocation: Allocation,
    pub offset: usize,
}

impl Allocations {
    pub fn add(&self, allocation: Allocation) {
        lock(&self.0).insert(allocation.storage.address(), allocation);
    }

    pub fn free(&self, address: usize) {
        let _dropped_after_the_lock = lock(&self.0).remove(&address);
    }

    pub fn all(&self) -> Vec<Allocation> {
        lock(&self.0).values().cloned().collect()
    }

    pub fn find(&self, address: usize) -> Option<Pointer> {
        let all = lock(&self.0);
        let (start, allocation) = all.range(..=address).next_back()?;
        let offset = address - start;
        (offset <= allocation.storage.len()).then(|| Pointer { allocation: allocation.clone(), offset })
    }

    /// The same, but not at an allocation's end, where the client's own memory may begin.
    pub fn holding(&self, address: usize) -> Option<Pointer> {
        self.find(address).filter(|pointer| pointer.offset < pointer.allocation.storage.len())
    }
}

impl Pointer {
    /// The bytes from here, if the allocation has that many.
    pub fn bytes(&self, len: usize) -> crate::Result<Storage> {
        self.allocation.storage.slice(self.offset, len)
    }
}
