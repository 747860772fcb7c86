//! Variables at module scope, and where their bytes lie.

use alloc::vec::Vec;

use engine::interface::{Origin, RegionInfo, Space, address_gap};
use engine::limits::Limit;
use engine::ops::Width;
use spirv::{Decoration, StorageClass};

use super::log::{Problem, Result, named};
use super::module::{Definition, Module, undefined};
use super::types::Id;
use crate::heap;
use crate::limits::Exceeded;

/// The first contents of the program-scope variables.
#[derive(Default)]
pub struct Data {
    pub constant: Vec<u8>,
    pub global: Vec<u8>,
    /// The flat address after the last of them, or 0 if there are none.
    pub end_address: u64,
}

pub(super) struct Global {
    pub id: Id,
    /// The type of the pointer, and of what it points to.
    pub pointer: Id,
    pub pointee: Id,
    pub storage: Storage,
    pub initializer: Option<Id>,
    pub position: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Storage {
    BuiltIn(u32),
    Region(Origin, Space),
    Imported,
    /// A shader's descriptor or push constants.
    #[cfg(feature = "shaders")]
    Given(StorageClass),
    /// In this storage class.
    Unsupported(u32),
}

impl Module {
    pub(super) fn read_global(&mut self, position: u32) -> Result<()> {
        #[cfg(feature = "shaders")]
        if self.is_shader() {
            return self.read_shader_global(position);
        }
        let inst = self.inst(position)?;
        let (pointer, id, class, initializer) = (inst.word(0)?, inst.word(1)?, inst.word(2)?, inst.word(3).ok());
        let (_, pointee) = self.pointer(pointer)?;
        let storage = match (self.decoration(id, Decoration::BuiltIn), StorageClass::from_u32(class)) {
            (Some(&[built_in, ..]), _) => Storage::BuiltIn(built_in),
            (_, Some(StorageClass::Workgroup)) => Storage::Region(Origin::Local, Space::Local),
            _ if initializer.is_none() && self.import_name(id).is_some() => Storage::Imported,
            // Compilers put the constants that they make for initialising private variables in `Function`.
            (_, Some(StorageClass::UniformConstant | StorageClass::Function)) => {
                self.allocate(pointee, Space::Constant)?
            }
            (_, Some(StorageClass::CrossWorkgroup)) => self.allocate(pointee, Space::Global)?,
            _ => Storage::Unsupported(class),
        };
        self.globals.push(Global { id, pointer, pointee, storage, initializer, position });
        Ok(())
    }

    pub(super) fn is_built_in(&self, id: Id) -> bool {
        let Definition::Global(index) = self.definition(id) else { return false };
        matches!(self.globals[index as usize].storage, Storage::BuiltIn(_))
    }

    pub(super) fn allocate(&mut self, ty: Id, space: Space) -> Result<Storage> {
        self.allocate_bytes(usize::try_from(self.declared_type(ty)?.size).unwrap_or(usize::MAX), space)
    }

    pub(super) fn allocate_bytes(&mut self, size: usize, space: Space) -> Result<Storage> {
        let total = size.saturating_add(self.data.constant.len() + self.data.global.len());
        let what = "the size of the program-scope variables, in bytes,";
        let room = if self.limits.tuning.counts_heap() { usize::MAX } else { self.limits.memory / 4 };
        self.limits.check_within(Limit::ProgramData, what, total, room)?;
        self.limits.hold(size.saturating_mul(heap::GROWING_BYTE).saturating_add(heap::DESCRIPTION))?;
        let data = if space == Space::Constant { &mut self.data.constant } else { &mut self.data.global };
        let offset = data.len();
        let padded = size.next_multiple_of(8);
        data.try_reserve(padded).or(Exceeded::check(what, total, offset))?;
        data.resize(offset + padded, 0);
        let gap = address_gap(self.address_width.mask());
        if space == Space::Global && offset == 0 && self.address_width == Width::W64 {
            // Another program's pointer to a variable of its own must not lead into one of these, so each module has
            // its own place among the addresses below those of buffers.
            let hash =
                self.words.iter().fold(0, |hash: u32, &word| (hash ^ word).wrapping_mul(0x9e37_79b1).rotate_left(5));
            self.data.end_address = self.data.end_address.max(u64::from(hash >> 6) << 35);
        }
        let address = self.data.end_address.next_multiple_of(gap) + gap;
        self.data.end_address = address + size as u64;
        Exceeded::check("the number of program-scope variables", self.globals.len(), 1 << 17)?;
        Ok(Storage::Region(Origin::Variable { offset: offset as u32, address }, space))
    }

    /// The region of a global that is not a built-in.
    pub(super) fn region_of(&self, global: &Global) -> Result<RegionInfo> {
        match global.storage {
            Storage::Region(origin, space) => self.describe_variable(global.id, global.pointee, origin, space),
            Storage::Imported => Err(undefined("variable", &self.import_name(global.id).unwrap_or_default())),
            #[cfg(feature = "shaders")]
            Storage::Given(_) => Err(self.is_not(global.id, "a constant")),
            Storage::BuiltIn(class) | Storage::Unsupported(class) => Err(Problem::unsupported(format_args!(
                "a variable in {} storage",
                named(StorageClass::from_u32, class)
            ))),
        }
    }

    pub(super) fn describe_variable(&self, id: Id, ty: Id, origin: Origin, space: Space) -> Result<RegionInfo> {
        let mut name = self.name(id);
        // clang calls a variable at kernel scope `kernel.variable`.
        if let Some(dot) = name.bytes().rposition(|byte| byte == b'.').filter(|_| origin != Origin::Private) {
            name.drain(..=dot);
        }
        // Each inlined call has a copy, which must fit in the memory that is counted for a region.
        while name.len() > if engine::SMALL { 32 } else { 128 } {
            name.pop();
        }
        let element = self.value_type(ty)?.size() as u32;
        Ok(RegionInfo { origin, space, size: self.ty(ty)?.size, element, name: name.into() })
    }
}
