//! The client's pointers, as types that say how far each may be followed.
//!
//! Only a call from C makes these values, and none outlives that call. OpenCL obliges the client to pass null or a pointer
//! that is valid for what the type says. Where the type cannot say how much that is, its methods are `unsafe`.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

use opencl_sys::*;

use crate::commands::transfer::Place;
use crate::objects::Handle;
use crate::objects::context::Context;
use crate::objects::shape::{Shape, Triple};
use crate::objects::shared::Allocation;
use crate::system::Storage;
use crate::{Result, ensure};

/// A pointer that the driver hands back to the client and never follows.
#[derive(Clone, Copy, Default)]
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

impl<T> From<Handle<T>> for Opaque {
    fn from(handle: Handle<T>) -> Opaque {
        Opaque(handle.address())
    }
}

/// Values that the client passes in, as many as its other arguments say.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Array<'a, T>(*const T, PhantomData<&'a T>);

impl<'a, T: Copy> Array<'a, T> {
    /// # Safety
    ///
    /// Unless it is null, it must have `len` values.
    pub unsafe fn with_len(self, len: usize) -> List<'a, T> {
        List { start: self, len }
    }
}

impl Array<'_, u8> {
    /// `len` bytes, or everything before the terminator if `len` is 0.
    ///
    /// # Safety
    ///
    /// Unless it is null, it must have that many bytes or a terminator.
    pub unsafe fn to_string(self, len: usize) -> Option<Vec<u8>> {
        // SAFETY: passed on from the caller.
        unsafe {
            let len = if len > 0 || self.0.is_null() { len } else { CStr::from_ptr(self.0.cast()).count_bytes() };
            self.with_len(len).to_vec()
        }
    }
}

/// An array with its length.
#[derive(Clone, Copy)]
pub struct List<'a, T> {
    start: Array<'a, T>,
    len: usize,
}

impl<T: Copy> List<'_, T> {
    pub fn is_null(self) -> bool {
        self.start.0.is_null()
    }

    /// What the client says, even with null.
    pub fn len(self) -> usize {
        self.len
    }

    pub fn to_vec(self) -> Option<Vec<T>> {
        // SAFETY: it is not null, so `with_len` was promised these values.
        let at = |index| unsafe { self.start.0.add(index).read_unaligned() };
        (!self.is_null()).then(|| (0..self.len).map(at).collect())
    }

    /// A list that must be null exactly when it is empty.
    pub fn optional(self, otherwise: cl_int) -> Result<Vec<T>> {
        ensure(self.is_null() == (self.len == 0), otherwise)?;
        Ok(self.to_vec().unwrap_or_default())
    }

    /// A list with at least one element.
    pub fn non_empty(self) -> Result<Vec<T>> {
        self.to_vec().filter(|list| !list.is_empty()).ok_or(CL_INVALID_VALUE)
    }
}

/// One value that the client passes in.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<'a, T>(Array<'a, T>);

impl<T: Copy> In<'_, T> {
    pub fn get(self) -> Option<T> {
        // SAFETY: it is null or points at one value.
        (!self.0.0.is_null()).then(|| unsafe { self.0.0.read_unaligned() })
    }
}

pub fn triple(values: In<Triple>) -> Result<Triple> {
    values.get().ok_or(CL_INVALID_VALUE)
}

/// Names and values in turn, up to a name that is zero.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Properties<'a, T>(Array<'a, T>);

impl<T: Copy + Default + PartialEq> Properties<'_, T> {
    pub fn is_empty(self) -> bool {
        In(self.0).get().is_none_or(|name| name == T::default())
    }

    /// For a list in which no value is zero either.
    pub fn before_zero(self) -> Vec<T> {
        // SAFETY: it is called only if the list is not null, and not past the zero.
        let at = |index| unsafe { self.0.0.add(index).read_unaligned() };
        (0..).take_while(|_| !self.0.0.is_null()).map(at).take_while(|item| *item != T::default()).collect()
    }

    /// The list with its zero, or nothing for null. No name may come twice.
    pub fn to_vec(self, repeated: cl_int) -> Result<Vec<T>> {
        // SAFETY: the loop has ruled out null, and stops at the zero.
        let at = |index| unsafe { self.0.0.add(index).read_unaligned() };
        let mut list = Vec::new();
        while !self.0.0.is_null() {
            let name = at(list.len());
            ensure(list.iter().step_by(2).all(|earlier| *earlier != name), repeated)?;
            list.push(name);
            if name == T::default() {
                break;
            }
            list.push(at(list.len()));
        }
        Ok(list)
    }
}

/// Text with a terminator.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text<'a>(Array<'a, c_char>);

impl Text<'_> {
    pub fn get(self) -> Option<String> {
        // SAFETY: it is null or has a terminator.
        (!self.0.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0.0) }.to_string_lossy().into_owned())
    }
}

/// Places for results, as many as the call's other arguments say.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct OutArray<'a, T>(*mut T, PhantomData<&'a T>);

impl<'a, T: Copy> OutArray<'a, T> {
    /// # Safety
    ///
    /// Unless it is null, it must have room for `len` values.
    pub unsafe fn with_len(self, len: usize) -> Room<'a, T> {
        Room { start: self, len }
    }
}

/// Places for results, with their number. Writing through null does nothing.
#[derive(Clone, Copy)]
pub struct Room<'a, T> {
    start: OutArray<'a, T>,
    len: usize,
}

impl<T: Copy> Room<'_, T> {
    pub fn is_null(self) -> bool {
        self.start.0.is_null()
    }

    /// What the client says, even with null.
    pub fn len(self) -> usize {
        self.len
    }

    /// Writes as many of the values as fit.
    pub fn fill(self, values: impl IntoIterator<Item = T>) {
        for (index, value) in (0..if self.is_null() { 0 } else { self.len }).zip(values) {
            // SAFETY: it is not null, so `with_len` was promised this place.
            unsafe { self.start.0.add(index).write_unaligned(value) }
        }
    }
}

impl<'a> Room<'a, u8> {
    /// The places that one of this room's pointers points at, for the one query whose answer goes through a second pointer.
    ///
    /// # Safety
    ///
    /// If it is large enough for that pointer, the client must have put one there.
    pub unsafe fn indirect(self, index: usize) -> OutArray<'a, u8> {
        if self.is_null() || index >= self.len / size_of::<OutArray<u8>>() {
            return Out::NULL.0;
        }
        // SAFETY: passed on from the caller.
        unsafe { self.start.0.cast::<OutArray<u8>>().add(index).read_unaligned() }
    }
}

/// A place for one result. Writing through null does nothing.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Out<'a, T>(OutArray<'a, T>);

impl<T: Copy> Out<'_, T> {
    pub const NULL: Self = Out(OutArray(std::ptr::null_mut(), PhantomData));

    pub fn is_null(self) -> bool {
        self.0.0.is_null()
    }

    pub fn set(self, value: T) {
        // SAFETY: it is null or has room for one value.
        unsafe { self.0.with_len(1) }.fill([value]);
    }
}

/// Client memory that a memory object or a transfer goes on using after the call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct HostPointer(*mut u8);

impl HostPointer {
    pub fn address(self) -> usize {
        self.0.addr()
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// Bytes of the context's shared memory are checked, kept while the result is, and come with their allocation.
    ///
    /// # Safety
    ///
    /// The call must oblige the client to keep `len` bytes there while the result is in use, as [`Storage::borrowed`] needs.
    pub unsafe fn storage(self, context: &Context, len: usize) -> Result<(Storage, Option<Allocation>)> {
        match context.shared.holding(self.address()) {
            Some(pointer) => Ok((pointer.bytes(len)?, Some(pointer.allocation))),
            // SAFETY: passed on from the caller.
            None => Ok((unsafe { Storage::borrowed(self.0, len) }?, None)),
        }
    }

    /// # Safety
    ///
    /// As for [`HostPointer::storage`], up to the end of the shape.
    pub unsafe fn place(self, context: &Context, shape: Shape) -> Result<Place> {
        // SAFETY: passed on from the caller.
        Place::new(&unsafe { self.storage(context, shape.end()) }?.0, shape)
    }
}
