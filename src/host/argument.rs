//! What can be passed to a kernel, and how a parameter is named.

use core::cell::Cell;
use core::marker::PhantomData;

use engine::interface::{Access, ValueType};

use super::address::Packed;
use super::element::{self, Element};
use super::{AddressRange, Buffer, Kernel};
use crate::Error;

/// Bytes that stay valid for `'a`, and that nothing reaches meanwhile except through cells or raw pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Memory<'a> {
    pub start: *mut u8,
    pub len: usize,
    pub is_writable: bool,
    /// Its address on the device, or 0 if the kernel could not tell. It is settled when it becomes an argument.
    pub address: Packed,
    /// Whether it is less than the whole of its allocation.
    pub is_part: bool,
    /// Only a checker minds a read from such memory.
    #[cfg(feature = "check")]
    pub is_write_only: bool,
    pub borrowed: PhantomData<&'a [Cell<u8>]>,
}

impl<'a> Memory<'a> {
    pub fn of_cells(bytes: &'a [Cell<u8>], access: Access) -> Self {
        Self::new(bytes.as_ptr().cast_mut().cast(), bytes.len(), access)
    }

    pub fn new(start: *mut u8, len: usize, access: Access) -> Self {
        Self {
            start,
            len,
            is_writable: access != Access::ReadOnly,
            address: Packed(0),
            is_part: false,
            #[cfg(feature = "check")]
            is_write_only: access == Access::WriteOnly,
            borrowed: PhantomData,
        }
    }
}

/// The addresses of an allocation, and an offset in it.
pub(super) type Home<'a> = (&'a AddressRange, usize);

/// An argument other than a plain value or a typed buffer.
#[derive(Clone, Copy, Debug)]
pub struct Arg<'a>(pub(super) Given<'a, 'a>);

/// The bytes of a value are copied, so they need only live for `'b`. A type of `None` is not checked.
#[derive(Clone, Copy, Debug)]
pub(super) enum Given<'a, 'b> {
    Value(&'b [u8], Option<ValueType>),
    Memory(Memory<'a>, Option<ValueType>, Option<Home<'b>>),
    Null,
    Local(usize),
    #[cfg(feature = "images")]
    Image(&'b super::Image<'a>),
    #[cfg(feature = "images")]
    Sampler(crate::Sampler),
}

impl<'a> Arg<'a> {
    /// For a `local` pointer: this many bytes for each work-group.
    pub const fn local(bytes: usize) -> Self {
        Self(Given::Local(bytes))
    }

    /// A null `global` or `constant` pointer.
    pub const fn null() -> Self {
        Self(Given::Null)
    }

    /// A by-value argument as little-endian bytes. Only their number is checked.
    pub const fn bytes(bytes: &'a [u8]) -> Self {
        Self(Given::Value(bytes, None))
    }

    /// Untyped, little-endian memory for a pointer to any type. It may overlap other arguments. A write to memory that
    /// is [`Access::ReadOnly`] is a fault, and a checker reports a read from memory that is [`Access::WriteOnly`].
    ///
    /// It has one address for as long as it stays set in a kernel. [`within`](Self::within) gives it a lasting one.
    pub fn memory(bytes: &'a [Cell<u8>], access: Access) -> Self {
        Self(Given::Memory(Memory::of_cells(bytes, access), None, None))
    }

    /// Says that this memory lies `offset` bytes into the allocation that `range` stands for. As with a [`Buffer`], a
    /// pointer into it that one launch leaves in memory is then good in any later launch that is given those bytes.
    #[must_use]
    pub fn within(self, range: &'a AddressRange, offset: usize) -> Self {
        match self.0 {
            Given::Memory(memory, element, _) => Self(Given::Memory(memory, element, Some((range, offset)))),
            _ => self,
        }
    }
}

pub(super) mod sealed {
    use super::{Error, Kernel};

    pub enum Key<'k> {
        Position(usize),
        Name(&'k str),
    }

    pub trait ArgKey {
        fn key(&self) -> Key<'_>;
    }

    pub trait IntoArg<'a> {
        fn set(self, kernel: &mut Kernel<'a>, key: Key<'_>) -> Result<(), Error>;
    }
}

pub(super) use sealed::Key;

/// Names a parameter: by its position from 0, or by its name if the module records names.
pub trait ArgKey: sealed::ArgKey {}

impl<K: sealed::ArgKey> ArgKey for K {}

impl sealed::ArgKey for usize {
    fn key(&self) -> Key<'_> {
        Key::Position(*self)
    }
}

impl sealed::ArgKey for &str {
    fn key(&self) -> Key<'_> {
        Key::Name(self)
    }
}

/// What a kernel can take: any [`Element`] by value, a reference to a [`Buffer`] or an image, a sampler, or an [`Arg`].
pub trait IntoArg<'a>: sealed::IntoArg<'a> {}

impl<'a, A: sealed::IntoArg<'a>> IntoArg<'a> for A {}

impl<'a, T: Element> sealed::IntoArg<'a> for T {
    fn set(mut self, kernel: &mut Kernel<'a>, key: Key<'_>) -> Result<(), Error> {
        element::convert(core::slice::from_mut(&mut self));
        kernel.set(key, Given::Value(bytemuck::bytes_of(&self), Some(element::type_of::<T>())))
    }
}

impl<'a, 'b: 'a, T: Element> sealed::IntoArg<'a> for &'b Buffer<'_, T> {
    fn set(self, kernel: &mut Kernel<'a>, key: Key<'_>) -> Result<(), Error> {
        kernel.set(key, self.given(Some(element::type_of::<T>())))
    }
}

impl<'a, 'b: 'a> sealed::IntoArg<'a> for Arg<'b> {
    fn set(self, kernel: &mut Kernel<'a>, key: Key<'_>) -> Result<(), Error> {
        kernel.set(key, self.0)
    }
}

impl<'a> Kernel<'a> {
    /// Sets an argument, after checking it against the parameter's type. It stays set for later launches.
    ///
    /// A buffer must hold the parameter's scalar type, as scalars or as vectors of any length. Whether integers are
    /// signed is not checked, because SPIR-V does not record it.
    pub fn set_arg(&mut self, key: impl ArgKey, value: impl IntoArg<'a>) -> Result<(), Error> {
        value.set(self, key.key())
    }
}
