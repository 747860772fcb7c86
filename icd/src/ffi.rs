//! The client's pointers, as types that safe code can use.
//!
//! Only a C caller can make these values, and the OpenCL specification obliges that caller to pass null or a pointer
//! that is valid for as many elements as the call's other arguments say. Every `count` here must be that number.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use opencl_sys::*;

use crate::{Result, ensure};

/// Runs `call`, turning a panic into an error code.
pub fn guard<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or(Err(CL_OUT_OF_RESOURCES))
}

/// A pointer that the driver hands back to the client and never follows.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(transparent)]
pub struct Opaque(pub usize);

impl Opaque {
    pub fn of<T>(pointer: *const T) -> Opaque {
        Opaque(pointer.expose_provenance())
    }

    pub fn is_null(self) -> bool {
        self.0 == 0
    }
}

/// Values that the client passes in.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T: Copy> In<T> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    fn at(self, index: usize) -> T {
        // SAFETY: each caller has ruled out null and stays within the length that the client promised.
        unsafe { self.0.add(index).read_unaligned() }
    }

    pub fn get(self) -> Option<T> {
        (!self.is_null()).then(|| self.at(0))
    }

    pub fn to_vec(self, count: usize) -> Option<Vec<T>> {
        (!self.is_null()).then(|| (0..count).map(|index| self.at(index)).collect())
    }

    /// A list that must be null exactly when it is empty.
    pub fn list(self, count: cl_uint, otherwise: cl_int) -> Result<Vec<T>> {
        ensure(self.is_null() == (count == 0), otherwise)?;
        Ok(self.to_vec(count as usize).unwrap_or_default())
    }

    /// A list with at least one element.
    pub fn non_empty(self, count: cl_uint) -> Result<Vec<T>> {
        self.to_vec(count as usize).filter(|list| !list.is_empty()).ok_or(CL_INVALID_VALUE)
    }

    /// Names and values in turn, with the zero that ends them; or nothing, for null. No name may come twice.
    pub fn properties(self, repeated: cl_int) -> Result<Vec<T>>
    where
        T: Default + PartialEq,
    {
        let mut list = Vec::new();
        while !self.is_null() {
            let name = self.at(list.len());
            ensure(list.iter().step_by(2).all(|earlier| *earlier != name), repeated)?;
            list.push(name);
            if name == T::default() {
                break;
            }
            list.push(self.at(list.len()));
        }
        Ok(list)
    }
}

/// Text that the client passes in.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    /// `length` bytes, or everything before the terminator if `length` is 0.
    pub fn to_bytes(self, length: usize) -> Option<Vec<u8>> {
        if length > 0 || self.0.is_null() {
            return In(self.0.cast::<u8>()).to_vec(length);
        }
        // SAFETY: a string that comes without a length is terminated.
        Some(unsafe { CStr::from_ptr(self.0) }.to_bytes().to_vec())
    }

    pub fn get(self) -> Option<String> {
        self.to_bytes(0).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// Room for results. Writing through null does nothing.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub const NULL: Out<T> = Out(std::ptr::null_mut());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn set(self, value: T) {
        self.set_all([value]);
    }

    pub fn set_all(self, values: impl IntoIterator<Item = T>) {
        if !self.is_null() {
            // SAFETY: the caller gives no more values than the client made room for.
            values
                .into_iter()
                .enumerate()
                .for_each(|(index, value)| unsafe { self.0.add(index).write_unaligned(value) });
        }
    }
}

impl Out<u8> {
    /// The place that this one points at, for the one query whose room is behind a second pointer.
    pub fn indirect(self) -> Out<u8> {
        In(self.0.cast::<Out<u8>>()).get().unwrap_or(Out::NULL)
    }
}

/// Client memory that a buffer or a transfer uses. `Storage::borrowed` gives it a length.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct HostPointer(*mut c_void);

impl HostPointer {
    pub fn as_ptr(self) -> *mut u8 {
        self.0.cast()
    }
}
