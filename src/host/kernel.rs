//! A kernel with its arguments.

use core::fmt;

use super::argument::{Given, Home, Key, Memory};
use super::plan::ADDRESS_SPACE;
use super::program::Compiled;
use super::{Program, address};
use crate::error::{ArgumentError, Complaint, Error};
use crate::interface::{KernelInfo, Param, ParamKind, ValueType};
use crate::storage::{List, Text};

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

/// One of a program's kernels, with its arguments. It borrows the buffers among them.
#[derive(Clone)]
pub struct Kernel<'a> {
    pub(super) program: &'a Program,
    pub(super) compiled: &'a Compiled,
    pub(super) arguments: List<Bound<'a>, MAX_PARAMS>,
    pub(super) bytes: List<u8, MAX_ARGUMENT_BYTES>,
}

impl<'a> Kernel<'a> {
    pub(super) fn new(program: &'a Program, compiled: &'a Compiled) -> Result<Self, Error> {
        let (count, size) = (compiled.info.params.len(), compiled.info.argument_bytes as usize);
        let lists = List::filled(Bound::Unset, count).zip(List::filled(0, size));
        let needed = (count * size_of::<Bound>() + size) as u64;
        let (arguments, bytes) =
            lists.ok_or(Error::OutOfMemory { what: "the list of arguments", needed, limit: None })?;
        Ok(Self { program, compiled, arguments, bytes })
    }

    /// Its name, parameters and needs.
    pub fn info(&self) -> &'a KernelInfo {
        &self.compiled.info
    }

    pub(super) fn set(&mut self, key: Key<'_>, given: Given<'a, '_>) -> Result<(), Error> {
        let params = self.info().params();
        let index = match key {
            Key::Position(index) => Some(index),
            Key::Name(name) => params.iter().position(|param| param.name() == Some(name)),
        };
        let given = match given {
            Given::Memory(memory, element, home) if self.info().uses_addresses => {
                let refusal = Error::OutOfMemory { what: ADDRESS_SPACE, needed: memory.len as u64, limit: None };
                Given::Memory(self.place(index, memory, home).ok_or(refusal)?, element, home)
            }
            _ => given,
        };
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

    /// Gives an address to memory that is to be the argument with this index.
    fn place(&self, index: Option<usize>, memory: Memory<'a>, home: Option<Home>) -> Option<Memory<'a>> {
        let (mask, all) = (self.program.address_mask, self.arguments.as_slice());
        let others = all.iter().enumerate().filter_map(|(at, bound)| match bound {
            Bound::Memory(other) if other.address != 0 && Some(at) != index => Some(other),
            _ => None,
        });
        // Where the memory would be if it were of one allocation with another argument.
        let beside = |other: &Memory| {
            other.address.wrapping_add_signed(memory.start.addr().wrapping_sub(other.start.addr()) as isize as i64)
        };
        let overlaps = |a: u64, b: u64, other: &Memory| a < b + other.len as u64 && b < a + memory.len as u64;
        for attempt in 0..=all.len() {
            let is_shared = |other: &&Memory| overlaps(memory.start.addr() as u64, other.start.addr() as u64, other);
            let (address, is_part) = match (home, others.clone().find(is_shared)) {
                (Some((range, offset)), _) => {
                    range.len().checked_sub(offset)?.checked_sub(memory.len)?;
                    (range.start(mask, attempt > 0)? + offset as u64, memory.len < range.len())
                }
                (None, Some(other)) if attempt == 0 => (beside(other), false),
                (None, _) => (address::passing(mask, memory.len)?, false),
            };
            let clashes = |other: &Memory| overlaps(address, other.address, other) && address != beside(other);
            if !others.clone().any(clashes) {
                return Some(Memory { address, is_part, ..memory });
            }
        }
        None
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
