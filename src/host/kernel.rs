//! A kernel with its arguments.

use core::fmt;

use engine::exec::Compiled;
use engine::interface::{KernelInfo, Param, ParamKind, ValueType};
use engine::storage::Text;

use super::Program;
use super::argument::{Given, Key, Memory};
use super::plan::ADDRESS_SPACE;
use crate::error::{ArgumentError, Complaint, Error};

/// Without a heap: the most parameters, and the most bytes of by-value arguments.
pub(crate) const MAX_PARAMS: usize = 12;
pub(crate) const MAX_ARGUMENT_BYTES: usize = if cfg!(feature = "images") { 160 } else { 64 };

/// On the heap where there is one, and otherwise in place, for at most `N` items.
#[cfg(feature = "alloc")]
type List<T, const N: usize> = alloc::vec::Vec<T>;
#[cfg(not(feature = "alloc"))]
type List<T, const N: usize> = heapless::Vec<T, N>;

/// `len` copies of `item`, or `None` if there is no room for them.
fn filled<T: Clone, const N: usize>(item: T, len: usize) -> Option<List<T, N>> {
    let mut list = List::<T, N>::new();
    #[cfg(feature = "alloc")]
    list.try_reserve_exact(len).map(|()| list.resize(len, item)).ok()?;
    #[cfg(not(feature = "alloc"))]
    list.resize(len, item).ok()?;
    Some(list)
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

/// One of a program's kernels, with its arguments. It borrows the buffers among them.
#[derive(Clone)]
pub struct Kernel<'a> {
    pub(super) program: &'a Program,
    pub(super) compiled: &'a Compiled,
    pub(super) arguments: List<Bound<'a>, MAX_PARAMS>,
    pub(super) bytes: List<u8, MAX_ARGUMENT_BYTES>,
    /// Allocations that it may follow pointers into, beside its arguments.
    #[cfg(feature = "std")]
    pub(super) reachable: alloc::vec::Vec<Memory<'a>>,
}

impl<'a> Kernel<'a> {
    pub(super) fn new(program: &'a Program, compiled: &'a Compiled) -> Result<Self, Error> {
        let (count, size) = (compiled.info.params.len(), compiled.info.argument_bytes as usize);
        let lists = filled::<_, MAX_PARAMS>(Bound::Unset, count).zip(filled::<_, MAX_ARGUMENT_BYTES>(0, size));
        let needed = (count * size_of::<Bound>() + size) as u64;
        let (arguments, bytes) =
            lists.ok_or(Error::OutOfMemory { what: "the list of arguments", needed, limit: None })?;
        Ok(Self {
            program,
            compiled,
            arguments,
            bytes,
            #[cfg(feature = "std")]
            reachable: alloc::vec::Vec::new(),
        })
    }

    /// Its name, parameters and needs.
    pub fn info(&self) -> &'a KernelInfo {
        &self.compiled.info
    }

    pub(super) fn set(&mut self, key: Key<'_>, mut given: Given<'a, '_>) -> Result<(), Error> {
        let params = self.info().params();
        let index = match key {
            Key::Position(index) => Some(index),
            Key::Name(name) => params.iter().position(|param| param.name() == Some(name)),
        };
        if let (Given::Memory(memory, _, home), Some(place), true) =
            (&mut given, self.program.placer, self.info().uses_addresses)
        {
            let needed = memory.len as u64;
            place(self, index, memory, *home).ok_or(Error::OutOfMemory { what: ADDRESS_SPACE, needed, limit: None })?;
        }
        let found = index.and_then(|index| params.get(index).zip(self.arguments.as_mut_slice().get_mut(index)));
        let Some((param, argument)) = found else {
            let name = if let Key::Name(name) = key { Text::copied(name) } else { Text::NONE };
            let (kernel, complaint) = (self.info().name.clone(), Complaint::Unknown(params.len()));
            return Err(Error::Argument(ArgumentError { kernel, index, name, wanted: None, complaint }));
        };
        let mut keep = |bytes: &[u8]| {
            let place = self.bytes.as_mut_slice().iter_mut().skip(param.offset as usize);
            place.zip(bytes).for_each(|(place, &byte)| *place = byte);
        };
        *argument = match (param.kind, given) {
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
                return Err(self.refuse(index, param, complaint));
            }
        };
        Ok(())
    }

    pub(super) fn check_all_set(&self) -> Result<(), Error> {
        let mut all = self.arguments.as_slice().iter().zip(self.info().params()).enumerate();
        match all.find(|(_, (argument, _))| matches!(argument, Bound::Unset)) {
            Some((index, (_, param))) => Err(self.refuse(Some(index), param, Complaint::Unset)),
            None => Ok(()),
        }
    }

    fn refuse(&self, index: Option<usize>, param: &Param, complaint: Complaint) -> Error {
        let (kernel, name) = (self.info().name.clone(), param.name.clone());
        Error::Argument(ArgumentError { kernel, index, name, wanted: Some(param.kind), complaint })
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

impl fmt::Debug for Kernel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({})", self.info().name)
    }
}
