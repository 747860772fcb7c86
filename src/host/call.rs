//! A kernel with its arguments, whatever threads it may be on, and the checks of those against its parameters.

use core::fmt;

use engine::exec::Compiled;
use engine::interface::{KernelInfo, Param, ParamKind, ValueType};
use engine::storage::Text;

use super::ProgramRef;
use super::argument::sealed::ArgKey;
use super::argument::{Given, Memory};
use super::plan::ADDRESS_SPACE;
use crate::error::{ArgumentError, Complaint, Error};

/// Without a heap: the most parameters.
pub const MAX_PARAMS: usize = 12;
/// The same for bytes of by-value arguments, where there are no images and no shaders.
pub const MAX_VALUE_BYTES: usize = 64;
/// And where there are.
pub const MAX_WIDE_VALUE_BYTES: usize = 160;
const MAX_ARGUMENT_BYTES: usize =
    if cfg!(any(feature = "images", feature = "shaders")) { MAX_WIDE_VALUE_BYTES } else { MAX_VALUE_BYTES };

/// On the heap where there is one, and otherwise in place, with `N` items however few are used. Neither looks at its
/// items when it is dropped, so what they borrow is free after the list's last use.
#[cfg(feature = "alloc")]
type List<T, const N: usize> = alloc::vec::Vec<T>;
#[cfg(not(feature = "alloc"))]
type List<T, const N: usize> = [T; N];

/// Whether a kernel with this many parameters and bytes of by-value arguments can be had.
pub const fn has_room_for(params: usize, bytes: usize) -> bool {
    cfg!(feature = "alloc") || params <= MAX_PARAMS && bytes <= MAX_ARGUMENT_BYTES
}

/// What a parameter is set to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound<'a> {
    Unset,
    /// Its bytes are with the kernel's others.
    Value,
    Memory(Memory<'a>),
    Null,
    Local(usize),
}

/// Why an argument was not set. An [`Error`] is large, and is made only once, to spare a microcontroller's stack.
#[derive(Clone, Copy)]
enum Refusal {
    Argument(Complaint),
    /// With the bytes that are needed, here and below.
    Addresses(usize),
    Room(usize),
}

#[derive(Clone)]
pub struct Call<'a> {
    pub(super) program: ProgramRef<'a>,
    /// The kernel's position in the program.
    pub(super) index: usize,
    pub(super) arguments: List<Bound<'a>, MAX_PARAMS>,
    pub(super) bytes: List<u8, MAX_ARGUMENT_BYTES>,
    /// Allocations that it may follow pointers into, beside its arguments.
    #[cfg(feature = "std")]
    pub(super) reachable: alloc::vec::Vec<Memory<'a>>,
}

impl<'a> Call<'a> {
    /// It needs [`fill`](Self::fill) next. The two are apart so that its arrays are made where they stay.
    #[inline(always)]
    pub(super) fn new(program: ProgramRef<'a>, index: usize) -> Self {
        Self {
            program,
            index,
            #[cfg(feature = "alloc")]
            arguments: alloc::vec::Vec::new(),
            #[cfg(feature = "alloc")]
            bytes: alloc::vec::Vec::new(),
            #[cfg(not(feature = "alloc"))]
            arguments: [Bound::Unset; _],
            #[cfg(not(feature = "alloc"))]
            bytes: [0; _],
            #[cfg(feature = "std")]
            reachable: alloc::vec::Vec::new(),
        }
    }

    fn make_room(&mut self) -> Result<(), Refusal> {
        let (count, size) = (self.info().params.len(), self.info().argument_bytes as usize);
        #[cfg(feature = "alloc")]
        if self.arguments.try_reserve_exact(count).and(self.bytes.try_reserve_exact(size)).is_ok() {
            self.arguments.resize(count, Bound::Unset);
            self.bytes.resize(size, 0);
            return Ok(());
        }
        if !cfg!(feature = "alloc") && has_room_for(count, size) {
            return Ok(());
        }
        Err(Refusal::Room(count * size_of::<Bound>() + size))
    }

    pub(super) fn compiled(&self) -> &Compiled {
        &self.program.kernels[self.index]
    }

    pub(super) fn info(&self) -> &KernelInfo {
        &self.compiled().info
    }

    /// Without `std` there is no shared virtual memory.
    pub(super) fn reachable(&self) -> &[Memory<'a>] {
        #[cfg(feature = "std")]
        return &self.reachable;
        #[cfg(not(feature = "std"))]
        &[]
    }

    fn set(&mut self, index: usize, mut given: Given<'a, '_>) -> Result<(), Refusal> {
        let info = &self.program.kernels[self.index].info;
        if let (Given::Memory(memory, _, home), Some(place), true) =
            (&mut given, self.program.placer, info.uses_addresses)
        {
            let len = memory.len;
            place(self, index, memory, *home).ok_or(Refusal::Addresses(len))?;
        }
        let Some((param, argument)) = info.params().get(index).zip(self.arguments.get_mut(index)) else {
            return Err(Refusal::Argument(Complaint::Unknown(info.params().len())));
        };
        let mut keep = |bytes: &[u8]| {
            let place = self.bytes.iter_mut().skip(param.offset as usize);
            place.zip(bytes).for_each(|(place, &byte)| *place = byte);
        };
        *argument = match (param.kind, given) {
            #[cfg(feature = "shaders")]
            (_, Given::Value(bytes, _)) if super::shader::is_address(param, &given) => {
                keep(bytes);
                Bound::Value
            }
            (ParamKind::Value(wanted), Given::Value(bytes, given)) if value_fits(param, wanted, given, bytes.len()) => {
                keep(bytes);
                Bound::Value
            }
            (ParamKind::Global(wanted) | ParamKind::Constant(wanted), Given::Memory(memory, given, _))
                if given.is_none_or(|given| elements_fit(wanted, given)) =>
            {
                Bound::Memory(Memory {
                    is_writable: memory.is_writable && param.kind != ParamKind::Constant(wanted),
                    ..memory
                })
            }
            (ParamKind::Global(_) | ParamKind::Constant(_), Given::Null) => Bound::Null,
            (ParamKind::Local(_), Given::Local(bytes @ 1..)) => Bound::Local(bytes),
            #[cfg(feature = "images")]
            (ParamKind::Image(wanted, access), Given::Image(image)) if image.fits(wanted, access) => {
                #[cfg(feature = "shaders")]
                super::shader::check_image(param, image).map_err(Refusal::Argument)?;
                keep(image.descriptor.words().map(u32::to_le_bytes).as_flattened());
                Bound::Memory(Memory { is_writable: access != crate::Access::ReadOnly, ..image.memory })
            }
            #[cfg(feature = "images")]
            (ParamKind::Sampler, Given::Sampler(sampler)) => {
                keep(&sampler.bits().to_le_bytes());
                Bound::Value
            }
            _ => {
                let complaint = match given {
                    Given::Value(_, Some(given)) => Complaint::Value(given),
                    Given::Value(bytes, None) => Complaint::Bytes(bytes.len()),
                    Given::Memory(_, given, _) => Complaint::Buffer(given),
                    Given::Null => Complaint::Buffer(None),
                    Given::Local(bytes) => Complaint::Local(bytes),
                    #[cfg(feature = "images")]
                    Given::Image(image) => Complaint::Image(image.desc().image_type(), image.memory.is_writable),
                    #[cfg(feature = "images")]
                    Given::Sampler(_) => Complaint::Sampler,
                };
                return Err(Refusal::Argument(complaint));
            }
        };
        #[cfg(feature = "shaders")]
        if let Some(number) = super::shader::told(param, argument) {
            keep(&number.to_le_bytes());
        }
        Ok(())
    }

    /// Makes room for the arguments of a new call, and sets those that `push` gives.
    pub(super) fn fill(&mut self, push: impl FnOnce(&mut InOrder<'_, 'a>)) -> Result<(), Error> {
        let mut arguments = InOrder { outcome: self.make_room(), call: self, next: 0 };
        push(&mut arguments);
        let InOrder { next, outcome, .. } = arguments;
        outcome.map_err(|refusal| self.error(next, refusal))
    }

    #[inline(never)]
    pub(super) fn set_by_key(&mut self, key: &dyn ArgKey, given: Given<'a, '_>) -> Result<(), Error> {
        let index = key.position(self.info())?;
        self.set(index, given).map_err(|refusal| self.error(index, refusal))
    }

    pub(super) fn check_all_set(&self) -> Result<(), Error> {
        let is_missing = |(argument, _param): (&Bound, &Param)| match argument {
            #[cfg(feature = "shaders")]
            _ if _param.is_optional() => false,
            _ => matches!(argument, Bound::Unset),
        };
        match self.arguments.iter().zip(self.info().params()).position(is_missing) {
            Some(index) => Err(self.error(index, Refusal::Argument(Complaint::Unset))),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn error(&self, index: usize, refusal: Refusal) -> Error {
        let (what, needed) = match refusal {
            Refusal::Argument(complaint) => {
                let info = self.info();
                let (name, wanted) =
                    info.params().get(index).map_or((Text::NONE, None), |it| (it.name.clone(), Some(it.kind)));
                return Error::Argument(ArgumentError {
                    kernel: info.name.clone(),
                    index: Some(index),
                    name,
                    wanted,
                    complaint,
                });
            }
            Refusal::Addresses(needed) => (ADDRESS_SPACE, needed),
            Refusal::Room(needed) => ("the list of arguments", needed),
        };
        Error::OutOfMemory { what, needed: needed as u64, limit: None }
    }
}

/// Sets a kernel's arguments in order, as far as the first that is wrong.
pub struct InOrder<'c, 'a> {
    call: &'c mut Call<'a>,
    next: usize,
    outcome: Result<(), Refusal>,
}

impl<'a> InOrder<'_, 'a> {
    pub(super) fn push(&mut self, given: Given<'a, '_>) {
        if self.outcome.is_ok() {
            self.outcome = self.call.set(self.next, given);
            self.next += usize::from(self.outcome.is_ok());
        }
    }
}

fn value_fits(param: &Param, wanted: ValueType, given: Option<ValueType>, size: usize) -> bool {
    match (wanted.scalar(), given.map(ValueType::scalar)) {
        // A vector of three may come with or without its padding.
        (Some(scalar), Some(given)) => {
            given == Some(scalar) && [wanted.size(), wanted.components() * scalar.size()].contains(&size)
        }
        (None, Some(Some(scalar))) => size == wanted.size() && param.fields().iter().all(|&(_, field)| field == scalar),
        (_, None) | (None, Some(None)) => size == wanted.size(),
    }
}

fn elements_fit(wanted: ValueType, given: ValueType) -> bool {
    match (wanted.scalar(), given.scalar()) {
        // Triples would be read as quadruples.
        (Some(_), _) if wanted.components() == 3 && given.components() == 3 => false,
        (Some(scalar), given) => given == Some(scalar),
        (None, _) => wanted.size() == 0 || wanted.size() == given.size(),
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({})", self.info().name)
    }
}
