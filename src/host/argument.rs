//! What can be passed to a kernel, and how a parameter is named.

use core::cell::Cell;
use core::marker::PhantomData;

use engine::interface::{Access, KernelInfo, ValueType};
use engine::storage::Text;

use super::address::Packed;
use super::call::{Call, InOrder};
use super::element::{self, Element};
use super::{AddressRange, AnyThread, Buffer, OneThread, ReadOnlyBuffer, Threading};
use crate::error::{ArgumentError, Complaint, Error};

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
    /// Whether a checker lets a kernel reach back from it, into the allocation that it is the rest of.
    #[cfg(feature = "check")]
    pub reaches_back: bool,
    /// Which of its bytes nobody has written, if that is known.
    #[cfg(feature = "check")]
    pub unwritten: Option<observe::unwritten::Tracked<'a>>,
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
            #[cfg(feature = "check")]
            reaches_back: false,
            #[cfg(feature = "check")]
            unwritten: None,
            borrowed: PhantomData,
        }
    }
}

/// The addresses of an allocation, and an offset in it.
pub(super) type Home<'a> = (&'a AddressRange, usize);

/// An argument of any kind, as one type. It may lend cells, so a kernel that has one stays on [its thread](Threading).
#[derive(Clone, Copy, Debug)]
pub struct Arg<'a>(pub(super) Given<'a, 'a>);

/// What a `local` pointer takes: this many bytes for each work-group.
#[derive(Clone, Copy, Debug)]
pub struct LocalBytes(pub usize);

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
    use super::{Call, Error, InOrder, KernelInfo};

    pub trait ArgKey {
        fn position(&self, kernel: &KernelInfo) -> Result<usize, Error>;
    }

    pub trait IntoArg<'a> {
        fn set(self, call: &mut Call<'a>, key: &dyn ArgKey) -> Result<(), Error>;
    }

    pub trait IntoArgs<'a> {
        fn push_to(self, arguments: &mut InOrder<'_, 'a>);
    }
}

/// Names a parameter: by its position from 0, or by its name if the module records names.
pub trait ArgKey: sealed::ArgKey {}

impl<K: sealed::ArgKey> ArgKey for K {}

impl sealed::ArgKey for usize {
    fn position(&self, _: &KernelInfo) -> Result<usize, Error> {
        Ok(*self)
    }
}

impl sealed::ArgKey for &str {
    fn position(&self, kernel: &KernelInfo) -> Result<usize, Error> {
        kernel.position_of(self).ok_or_else(|| {
            let (name, complaint) = (Text::copied(self), Complaint::Unknown(kernel.params().len()));
            Error::Argument(ArgumentError { kernel: kernel.name.clone(), index: None, name, wanted: None, complaint })
        })
    }
}

/// What a kernel can take: any [`Element`] by value, a reference to a buffer or an image, a sampler,
/// [`LocalBytes`], or an [`Arg`].
pub trait IntoArg<'a>: IntoArgs<'a> + sealed::IntoArg<'a> {}

/// Makes a type an argument. It may have [`AnyThread`] only if nothing else can reach the memory that it lends, or
/// nothing can write it.
macro_rules! arguments {
    ($([$($generics:tt)*] $type:ty: $threading:ty = |$it:pat_param| $given:expr;)*) => {$(
        impl<'a, $($generics)*> $crate::IntoArg<'a> for $type {}

        impl<'a, $($generics)*> $crate::host::argument::sealed::IntoArg<'a> for $type {
            fn set(
                self,
                call: &mut $crate::host::call::Call<'a>,
                key: &dyn $crate::host::argument::sealed::ArgKey,
            ) -> Result<(), $crate::Error> {
                let $it = self;
                call.set_by_key(key, $given)
            }
        }

        impl<'a, $($generics)*> $crate::IntoArgs<'a> for $type {
            type Threading = $threading;
        }

        impl<'a, $($generics)*> $crate::host::argument::sealed::IntoArgs<'a> for $type {
            fn push_to(self, arguments: &mut $crate::host::call::InOrder<'_, 'a>) {
                let $it = self;
                arguments.push($given);
            }
        }
    )*};
}
#[cfg(feature = "images")]
pub(super) use arguments;

arguments! {
    [T: Element] T: AnyThread = |it| Given::Value(bytemuck::bytes_of(&element::converted(it)), Some(element::type_of::<T>()));
    ['b: 'a, T: Element] &'b Buffer<'_, T>: OneThread = |it| it.typed();
    ['b: 'a, T: Element] &'b mut Buffer<'_, T>: AnyThread = |it| it.typed();
    ['b: 'a, T: Element] &'b ReadOnlyBuffer<'_, T>: AnyThread = |it| it.typed();
    ['b: 'a] Arg<'b>: OneThread = |it| it.0;
    [] LocalBytes: AnyThread = |it| Given::Local(it.0);
}

/// Arguments in order: one, or a tuple of up to 12 items that are each an argument or such a tuple.
pub trait IntoArgs<'a>: sealed::IntoArgs<'a> {
    /// Whether a kernel that has them all can move to another thread.
    type Threading: Threading;
}

impl IntoArgs<'_> for () {
    type Threading = AnyThread;
}

impl<'a> sealed::IntoArgs<'a> for () {
    fn push_to(self, _: &mut InOrder<'_, 'a>) {}
}

macro_rules! tuples {
    () => {};
    ($head:ident $($rest:ident)*) => {
        impl<'a, $head: IntoArgs<'a>, $($rest: IntoArgs<'a>),*> IntoArgs<'a> for ($head, $($rest,)*) {
            type Threading = <$head::Threading as Threading>::And<<($($rest,)*) as IntoArgs<'a>>::Threading>;
        }

        impl<'a, $head: IntoArgs<'a>, $($rest: IntoArgs<'a>),*> sealed::IntoArgs<'a> for ($head, $($rest,)*) {
            #[allow(non_snake_case, reason = "each item is named after its type")]
            fn push_to(self, arguments: &mut InOrder<'_, 'a>) {
                let ($head, $($rest,)*) = self;
                $head.push_to(arguments);
                $($rest.push_to(arguments);)*
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
