//! What the libraries for firmware in C stand on: `no_std/c`, and those that `spirloom lower` writes. It is not a stable
//! interface.

use core::ffi::c_void;

use crate::{Error, NdRange};

#[cfg(not(feature = "alloc"))]
pub mod lowered;

/// `spirloom_status`.
pub type Status = i32;

pub const OK: Status = 0;
pub const RUNNING: Status = 1;
pub const OUT_OF_MEMORY: Status = -5;
pub const MISUSE: Status = -7;

pub fn status_of(error: &Error) -> Status {
    match error {
        #[cfg(feature = "alloc")]
        Error::Build(_) => -1,
        Error::UnknownKernel { .. } => -2,
        Error::InvalidRange(_) => -4,
        Error::OutOfMemory { .. } => OUT_OF_MEMORY,
        Error::Fault(_) => -6,
        _ => -3,
    }
}

/// `spirloom_launch`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Request {
    dimensions: usize,
    global: [usize; 3],
    local: [usize; 3],
    offset: [usize; 3],
    budget: u64,
    pub print: Option<unsafe extern "C" fn(*mut c_void, *const u8, usize)>,
    pub user: *mut c_void,
}

impl Request {
    pub fn range(&self) -> Result<NdRange, Error> {
        let [global, local, offset] =
            [&self.global, &self.local, &self.offset].map(|sizes| sizes.get(..self.dimensions).unwrap_or_default());
        NdRange::from_slices(global, local.iter().any(|&size| size != 0).then_some(local), Some(offset))
    }

    pub fn budget(&self) -> u64 {
        if self.budget == 0 { u64::MAX } else { self.budget }
    }
}
