//! A kernel with its arguments, whatever threads it may be on, and the checks of those against its parameters.

use core::fmt;

use engine::exec::Compiled;
use engine::interface::{KernelInfo, Param, ParamKind, ValueType};
use engine::storage::Text;

use super::ProgramRef;
use super::argument::{Given, Memory};
use super::list::List;
use super::plan::ADDRESS_SPACE;
use crate::error::{ArgumentError, Complaint, Error};

/// Without a heap: the most parameters, and the most bytes of by-value arguments.
pub(crate) const MAX_PARAMS: usize = 12;
pub(crate) const MAX_ARGUMENT_BYTES: usize = if cfg!(feature = "images") { 160 } else { 64 };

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
    pub(super) fn new(program: ProgramRef<'a>, index: usize) -> Result<Self, Error> {
        let info = &program.kernels[index].info;
        let (count, size) = (info.params.len(), info.argument_bytes as usize);
        let (Some(arguments), Some(bytes)) = (List::filled(Bound::Unset, count), List::filled(0, size)) else {
            let needed = (count * size_of::<Bound>() + size) as u64;
            return Err(Error::OutOfMemory { what: "the list of arguments", needed, limit: None });
        };
        Ok(Self {
            program,
            index,
            arguments,
            bytes,
            #[cfg(feature = "std")]
            reachable: alloc::vec::Vec::new(),
        })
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

    pub(super) fn set(&mut self, index: usize, mut given: Given<'a, '_>) -> Result<(), Error> {
        let info = &self.program.kernels[self.index].info;
        if let (Given::Memory(memory, _, home), Some(place), true) =
            (&mut given, self.program.placer, info.uses_addresses)
        {
            let needed = memory.len as u64;
            place(self, index, memory, *home).ok_or(Error::OutOfMemory { what: ADDRESS_SPACE, needed, limit: None })?;
        }
        let Some((param, argument)) = info.params().get(index).zip(self.arguments.get_mut(index)) else {
            return Err(ArgumentError::unknown(info, Some(index), Text::NONE));
        };
        let mut keep = |bytes: &[u8]| {
            let place = self.bytes.iter_mut().skip(param.offset as usize);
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
        let mut all = self.arguments.iter().zip(self.info().params()).enumerate();
        match all.find(|(_, (argument, _))| matches!(argument, Bound::Unset)) {
            Some((index, (_, param))) => Err(self.refuse(index, param, Complaint::Unset)),
            None => Ok(()),
        }
    }

    fn refuse(&self, index: usize, param: &Param, complaint: Complaint) -> Error {
        let (kernel, name) = (self.info().name.clone(), param.name.clone());
        Error::Argument(ArgumentError { kernel, index: Some(index), name, wanted: Some(param.kind), complaint })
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
