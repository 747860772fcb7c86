//! Typed memory that kernels read and write.

#![allow(unsafe_code)]

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use super::argument::{Arg, Given, Memory};
use super::element::{self, Element};
use crate::{Access, AddressRange, Error, ValueType};

/// Elements in global memory, owned or borrowed from the caller.
///
/// Like a slice of [`Cell`]s, a buffer can be changed through a shared reference and is read by copying. So it can be
/// several arguments at once, and be looked at between the slices of a launch. For the same reason it is not
/// `Sync`: threads share a [`ReadOnlyBuffer`].
///
/// It has one address on the device for its life, so kernels can keep pointers into it from launch to launch.
pub struct Buffer<'a, T: Element> {
    /// Aligned for `T`, and in the device's byte order.
    start: *mut T,
    len: usize,
    is_writable: bool,
    /// Whether the caller wants the memory back in the host's byte order.
    is_converted: bool,
    pub(super) addresses: AddressRange,
    /// Empty if the memory is borrowed.
    #[cfg(feature = "alloc")]
    _owned: Vec<u8>,
    #[cfg(feature = "check")]
    pub(super) unwritten: Option<crate::check::Unwritten>,
    borrowed: PhantomData<&'a [Cell<T>]>,
}

// SAFETY: the memory is owned, borrowed exclusively, or never written, and `T` is plain data. A kernel that has it
// borrows the buffer, so none is left behind when it moves.
unsafe impl<T: Element> Send for Buffer<'_, T> {}

#[cfg(feature = "alloc")]
impl<T: Element> Buffer<'static, T> {
    /// `len` elements, all zero.
    pub fn zeroed(context: &super::Context, len: usize) -> Result<Self, Error> {
        let needed = (len as u64).saturating_mul(size_of::<T>() as u64);
        // A cache line, so that no vector straddles two. A large buffer starts a page: a store that is a little further
        // into its page than the loads beside it is mistaken for their source, and holds them up.
        let align = align_of::<T>().max(if needed < 1 << 18 { 64 } else { 4096 });
        Error::check_memory("the buffer", needed, context.device().max_buffer_size().min(context.memory_limit as u64))?;
        let mut owned = bytemuck::allocation::try_zeroed_vec::<u8>(needed as usize + align)
            .map_err(|()| Error::OutOfMemory { what: "the buffer", needed, limit: None })?;
        let start = owned.as_mut_ptr().wrapping_add(owned.as_ptr().addr().wrapping_neg() % align).cast();
        let addresses = AddressRange::new(needed as usize);
        Ok(Self {
            start,
            len,
            is_writable: true,
            is_converted: false,
            addresses,
            _owned: owned,
            #[cfg(feature = "check")]
            unwritten: None,
            borrowed: PhantomData,
        })
    }

    /// A copy of `values`.
    pub fn from_slice(context: &super::Context, values: &[T]) -> Result<Self, Error> {
        let buffer = Self::zeroed(context, values.len())?;
        buffer.write(0, values)?;
        Ok(buffer)
    }
}

impl<'a, T: Element> Buffer<'a, T> {
    fn lent(start: *mut T, len: usize, is_writable: bool) -> Self {
        Self {
            start,
            len,
            is_writable,
            is_converted: is_writable,
            addresses: AddressRange::new(len * size_of::<T>()),
            #[cfg(feature = "alloc")]
            _owned: Vec::new(),
            #[cfg(feature = "check")]
            unwritten: None,
            borrowed: PhantomData,
        }
    }

    /// The caller's own memory, with no copy. The results are in it once the buffer is dropped.
    pub fn borrowed(values: &'a mut [T]) -> Self {
        element::convert(values);
        Self::lent(values.as_mut_ptr(), values.len(), true)
    }

    /// Memory that kernels may only read, such as a table in flash. A write to it is a fault.
    ///
    /// There is no copy, except of elements wider than a byte on a big-endian host. That copy needs `alloc`, and is
    /// the only way in which this can fail.
    // Inlined, so that firmware has no code for an error that a little-endian target cannot give.
    #[inline(always)]
    pub fn read_only(values: &'a [T]) -> Result<ReadOnlyBuffer<'a, T>, Error> {
        if cfg!(target_endian = "little") || T::SCALAR == Some(crate::Scalar::Int8) {
            return Ok(Self::lent(values.as_ptr().cast_mut(), values.len(), false).into_read_only());
        }
        #[cfg(feature = "alloc")]
        return Ok(ReadOnlyBuffer {
            was_writable: false,
            ..Buffer::from_slice(&super::Context::default(), values)?.into_read_only()
        });
        #[cfg(not(feature = "alloc"))]
        Err(Error::OutOfMemory { what: "a little-endian copy", needed: size_of_val(values) as u64, limit: Some(0) })
    }

    /// Gives up writing, so that threads can share it. There is no copy, and it keeps its address.
    pub fn into_read_only(mut self) -> ReadOnlyBuffer<'a, T> {
        ReadOnlyBuffer { was_writable: core::mem::take(&mut self.is_writable), buffer: self }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn range(&self, offset: usize, count: usize) -> Result<*mut T, Error> {
        let fits = offset.checked_add(count).is_some_and(|end| end <= self.len);
        if fits { Ok(self.start.wrapping_add(offset)) } else { Err(Error::OutOfRange { offset, count, len: self.len }) }
    }

    /// Fills `values` from the element `offset` on.
    pub fn read(&self, offset: usize, values: &mut [T]) -> Result<(), Error> {
        let source = self.range(offset, values.len())?;
        // SAFETY: the range is within the buffer. If that is writable it is not `Sync`, and other threads use it only
        // while this one is in the engine, which then calls none of the caller's code, and holds no reference to it
        // between instructions.
        unsafe { values.as_mut_ptr().copy_from_nonoverlapping(source, values.len()) };
        element::convert(values);
        Ok(())
    }

    /// Copies `values` to the element `offset` on.
    pub fn write(&self, offset: usize, values: &[T]) -> Result<(), Error> {
        let target = self.range(offset, values.len())?;
        if !self.is_writable {
            return Err(Error::ReadOnlyBuffer);
        }
        #[cfg(feature = "check")]
        if let Some(unwritten) = &self.unwritten {
            unwritten.write(offset * size_of::<T>()..offset * size_of::<T>() + size_of_val(values));
        }
        if cfg!(target_endian = "little") {
            // SAFETY: as in `read`; nothing can hold a reference into writable memory, so `values` lie elsewhere.
            unsafe { target.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
            return Ok(());
        }
        // Converting runs the element type's own code, which could reach this buffer.
        for (index, value) in values.iter().copied().map(element::converted).enumerate() {
            // SAFETY: as in `read`.
            unsafe { target.add(index).write(value) };
        }
        Ok(())
    }

    /// A copy of all the elements.
    #[cfg(feature = "alloc")]
    pub fn to_vec(&self) -> Vec<T> {
        // SAFETY: as in `read`.
        let mut values = unsafe { core::slice::from_raw_parts(self.start, self.len) }.to_vec();
        element::convert(&mut values);
        values
    }

    /// The buffer as an argument for a pointer to any type.
    pub fn untyped(&self) -> Arg<'_> {
        Arg(self.given(None))
    }

    pub(super) fn typed(&self) -> Given<'_, '_> {
        self.given(Some(element::type_of::<T>()))
    }

    fn given(&self, element: Option<ValueType>) -> Given<'_, '_> {
        Given::Memory(self.memory(), element, Some((&self.addresses, 0)))
    }

    pub(super) fn memory(&self) -> Memory<'_> {
        let access = if self.is_writable { Access::ReadWrite } else { Access::ReadOnly };
        Memory {
            #[cfg(feature = "check")]
            unwritten: self.unwritten.as_ref().map(|record| observe::unwritten::Tracked { record, start: 0 }),
            ..Memory::new(self.start.cast(), self.len * size_of::<T>(), access)
        }
    }
}

impl<T: Element> Drop for Buffer<'_, T> {
    fn drop(&mut self) {
        if self.is_converted {
            // SAFETY: the memory was lent exclusively, and the buffer is borrowed so too.
            element::convert(unsafe { core::slice::from_raw_parts_mut(self.start, self.len) });
        }
    }
}

impl<T: Element> fmt::Debug for Buffer<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer({} x {})", self.len, element::type_of::<T>())
    }
}

/// A [`Buffer`] that neither kernels nor the host can write, and that threads can therefore share. It comes from
/// [`Buffer::read_only`] or [`Buffer::into_read_only`], and `into` gives the buffer back as it was.
#[derive(Debug)]
pub struct ReadOnlyBuffer<'a, T: Element> {
    /// It is not writable.
    buffer: Buffer<'a, T>,
    was_writable: bool,
}

// SAFETY: through `&`, a buffer that is not writable changes only its addresses, which are atomic.
unsafe impl<T: Element> Sync for ReadOnlyBuffer<'_, T> {}

impl<'a, T: Element> Deref for ReadOnlyBuffer<'a, T> {
    type Target = Buffer<'a, T>;

    fn deref(&self) -> &Buffer<'a, T> {
        &self.buffer
    }
}

impl<'a, T: Element> From<ReadOnlyBuffer<'a, T>> for Buffer<'a, T> {
    fn from(ReadOnlyBuffer { mut buffer, was_writable }: ReadOnlyBuffer<'a, T>) -> Self {
        buffer.is_writable = was_writable;
        buffer
    }
}
