//! A shader's variables at module scope: its descriptors, push constants and built-ins, and its own memory.

use alloc::{string::String, vec, vec::Vec};

use engine::bytecode::Input;
use engine::interface::{Origin, RegionInfo, Space};
use engine::ops::{Op, Width};
use spirv::{BuiltIn, Decoration, Op as Spv, StorageClass};

use super::super::pointer::Pointer;
use super::super::{Operand, Translator};
use crate::ir::{ENTRY, Kind, Value};
use crate::spirv::log::{Problem, Result};
use crate::spirv::shader::Descriptors;
use crate::spirv::types::{Id, Number, Shape};
use crate::spirv::variables::{Global, Storage};

/// A variable that never changes, and whose scalars are at hand: a built-in, or the push constants. It is put into
/// private memory only if it is read at an offset that is not constant.
pub struct Known {
    /// In the order of their offsets.
    scalars: Vec<(Number, u64, Value)>,
    is_in_memory: bool,
}

/// What the interface tells the translator before the entry point is translated.
impl Translator<'_> {
    pub fn set_group_size(&mut self, size: [u32; 3]) {
        self.shading.group_size = size;
    }

    pub fn add_buffer(&mut self, region: RegionInfo) -> [Value; 2] {
        self.b.function.regions.push(region);
        self.start_of(self.b.function.regions.len() as u32 - 1)
    }

    /// The buffer's size is at this offset among the argument bytes.
    pub fn measure(&mut self, [region, _]: [Value; 2], offset: u32) {
        self.shading.sizes.push((region, offset));
    }

    #[cfg(feature = "images")]
    pub fn add_image(
        &mut self,
        ty: Id,
        index: u32,
        end: &mut u32,
    ) -> Result<(engine::interface::ParamKind, Vec<Value>)> {
        self.opaque_argument(ty, index, "", end).map(|(kind, image)| (kind, self.parts(image).to_vec()))
    }

    #[cfg(feature = "images")]
    pub fn argument_word(&mut self, offset: u32) -> Value {
        self.b.emit(Kind::Input(Input::Argument { offset, size: 4 }), Width::W32, &[])
    }

    pub fn bind(&mut self, descriptors: Descriptors) {
        self.shading.descriptors = descriptors;
    }

    pub fn name_argument(&mut self, index: u32, name: &str) {
        let region = self.b.function.regions.iter_mut().find(|region| region.origin == Origin::Argument(index));
        region.into_iter().for_each(|region| region.name = String::from(name).into());
    }

    /// Counts bytes against the build's memory.
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        (self.b.function.heap, self.shading.held) = (self.b.function.heap.holding(bytes), self.shading.held + bytes);
        self.check_size(if self.b.function.tuning.counts_heap() { 0 } else { self.shading.held / 256 })
    }

    pub fn has_used(&self, variable: Id) -> bool {
        self.shading.used.contains(variable)
    }
}

impl Translator<'_> {
    pub(in crate::spirv::translate) fn shader_variable(&mut self, global: &Global) -> Result<Operand> {
        let module = self.module;
        self.shading.used.insert(global.id);
        let variable = match global.storage {
            Storage::BuiltIn(built_in) => {
                let parts = self.shader_built_in(built_in, global.pointee)?;
                let value = self.pooled(global.pointee, &parts);
                let scalars = self.stored_form(value)?;
                self.known_variable(global, scalars)?
            }
            Storage::Given(StorageClass::PushConstant) => self.push_constants(global)?,
            Storage::Given(_) => self.descriptor_variable(global)?,
            Storage::Region(Origin::Local, _) if module.is_block(global.pointee) => self.shared_block(global)?,
            _ => {
                module.pointer(global.pointer)?;
                self.add_region(global.pointer, module.region_of(global)?)
            }
        };
        if let (Storage::Region(Origin::Local | Origin::Private, space), Some(initializer)) =
            (global.storage, global.initializer)
        {
            let (start, _) = self.pointer_in(variable)?;
            if self.is_null(initializer) {
                // Memory starts as zeros, so only an observer has to be told.
                #[cfg(feature = "check")]
                self.probe_all_set(start[0]);
            } else if space == Space::Private {
                let value = self.operand(initializer)?;
                self.store(start, value, false)?;
            } else {
                return Err(Problem::invalid("a work-group variable has an initialiser that is not null"));
            }
        }
        if self.is_volatile(global)? {
            let regions: Vec<Value> = match self.shading.descriptors.get(&global.id) {
                Some(elements) => elements.iter().filter_map(|parts| parts.first().copied()).collect(),
                None => self.parts(variable).first().copied().into_iter().collect(),
            };
            regions.into_iter().for_each(|region| self.make_volatile(region));
        }
        Ok(variable)
    }

    pub(super) fn is_null(&self, id: Id) -> bool {
        let crate::spirv::module::Definition::Constant(position) = self.module.definition(id) else { return false };
        self.module.inst(position).is_ok_and(|inst| inst.op() == Some(Spv::ConstantNull))
    }

    /// In GLSL's memory model, `coherent` is all that says that a loop may wait for another invocation's write.
    fn is_volatile(&self, global: &Global) -> Result<bool> {
        let (module, block) = (self.module, self.module.innermost(global.pointee)?);
        let members = if let Shape::Struct(members) = &module.ty(block)?.shape { members.len() } else { 0 };
        module.charge(members);
        Ok([Decoration::Volatile, Decoration::Coherent].into_iter().any(|decoration| {
            module.decoration(global.id, decoration).is_some()
                || (0..members).any(|index| module.member_decoration(block, index, decoration).is_some())
        }))
    }

    /// A pointer to an array of descriptors is null, with the variable's id for its offset.
    fn descriptor_variable(&mut self, global: &Global) -> Result<Operand> {
        let parts = match self.shading.descriptors.get(&global.id) {
            Some(_) if matches!(self.module.ty(global.pointee)?.shape, Shape::Array(..)) => {
                vec![self.start_of(0)[0], self.b.constant(Width::W64, global.id.into())]
            }
            Some(elements) => elements[0].clone(),
            None => {
                self.module.ty(self.module.innermost(global.pointee)?)?;
                return Err(Problem::invalid(format_args!(
                    "the variable %{} is neither a block, an image nor a sampler",
                    global.id
                )));
            }
        };
        self.check_parts(&self.module.inst(global.position)?, global.pointer, &parts)?;
        Ok(self.pooled(global.pointer, &parts))
    }

    /// The descriptor with this index, or one for memory of no size if the array has none.
    pub(super) fn descriptor_at(&mut self, [_, array]: Pointer, index: Id) -> Result<Vec<Value>> {
        let variable = self.b.function.constant(array).unwrap_or(0) as Id;
        let elements = self.shading.descriptors.get(&variable);
        let elements = elements.ok_or_else(|| Problem::unsupported("choosing between arrays of descriptors"))?.clone();
        let ((_, index), count) = (self.scalar(index)?, elements[0].len());
        self.module.charge(count * elements.len());
        if let Some(parts) =
            self.b.function.constant(index).and_then(|index| elements.get(usize::try_from(index).ok()?))
        {
            return Ok(parts.clone());
        }
        self.check_size(2 * count * elements.len())?;
        let mut parts = elements[0].clone();
        for (position, element) in (0..).zip(&elements).skip(1) {
            let is_here = self.b.immediate(Op::Eq, index, position);
            parts.iter_mut().zip(element).for_each(|(part, &own)| *part = self.b.select(is_here, own, *part));
        }
        if let (Some(_), Some(beyond)) = (self.b.function.region(elements[0][0]), &self.module.shader.beyond) {
            let name = alloc::format!("{}[{}]", self.module.short_name(variable), elements.len());
            let [nowhere, _] = self.shared_region(RegionInfo { name: name.into(), ..beyond.clone() });
            let is_inside = self.b.immediate(Op::LtU, index, elements.len() as u64);
            parts[0] = self.b.select(is_inside, parts[0], nowhere);
        }
        Ok(parts)
    }

    /// The start of a region that is added when it is first wanted.
    pub(super) fn shared_region(&mut self, wanted: RegionInfo) -> Pointer {
        let regions = &self.b.function.regions;
        self.module.charge(regions.len());
        match regions.iter().position(|known| known.origin == wanted.origin && *known.name == *wanted.name) {
            Some(number) => self.start_of(number as u32),
            None => self.add_buffer(wanted),
        }
    }

    /// The size in bytes of the buffer with this region.
    pub(super) fn size_of_buffer(&mut self, region: Value) -> Result<Value> {
        let (mut size, is_known) = (self.b.constant(Width::W64, 0), self.b.function.region(region).is_some());
        self.module.charge(self.shading.sizes.len());
        for (other, offset) in self.shading.sizes.clone().into_iter().filter(|&(other, _)| !is_known || other == region)
        {
            let own = self.b.emit(Kind::Input(Input::Argument { offset, size: 8 }), Width::W64, &[]);
            let is_it = if is_known { self.b.truth(true) } else { self.b.binary(Op::Eq, region, other) };
            size = self.b.select(is_it, own, size);
        }
        self.check_size(0).map(|()| size)
    }

    /// Blocks in work-group memory all start at one place, so that each is a view of the others.
    fn shared_block(&mut self, global: &Global) -> Result<Operand> {
        self.module.pointer(global.pointer)?;
        let (region, regions) = (self.module.region_of(global)?, &mut self.b.function.regions);
        let number = *self.shading.shared_blocks.get_or_insert(regions.len() as u32);
        match regions.get_mut(number as usize) {
            Some(shared) => (shared.size, shared.element) = (shared.size.max(region.size), 0),
            None => regions.push(region),
        }
        let start = self.start_of(number);
        Ok(self.pooled(global.pointer, &start))
    }

    fn push_constants(&mut self, global: &Global) -> Result<Operand> {
        let mut scalars = Vec::new();
        for (leaf, offset) in self.module.leaves(global.pointee)? {
            let number = self.module.leaf_number(leaf);
            let input = Input::Argument { offset: offset as u32, size: number.bytes() as u8 };
            scalars.push((number, offset, self.b.emit(Kind::Input(input), Width::holding(8 * number.bytes()), &[])));
        }
        self.known_variable(global, scalars)
    }

    fn known_variable(&mut self, global: &Global, mut scalars: Vec<(Number, u64, Value)>) -> Result<Operand> {
        crate::collections::sort_by_key(&mut scalars, |&(_, offset, _)| offset);
        let (variable, region) =
            (self.private_variable(global.id, global.pointer)?, self.b.function.regions.len() as u32 - 1);
        self.shading.known.insert(region, Known { scalars, is_in_memory: false });
        if let (Storage::Given(_), Some(info)) = (global.storage, self.b.function.regions.last_mut()) {
            (info.name, info.element) = (String::from(info.name.known().unwrap_or("push_constants")).into(), 0);
        }
        Ok(variable)
    }

    /// The value of type `ty` that a pointer leads to, if that needs no load. Otherwise it makes sure that a load will do.
    pub(super) fn known_value(&mut self, [region, offset]: Pointer, ty: Id) -> Result<Option<Vec<Value>>> {
        let Kind::Region(region) = self.b.function[region].kind else { return Ok(None) };
        let Some(known) = self.shading.known.get(&region) else { return Ok(None) };
        let find = |(leaf, at): (_, u64)| {
            let at = self.b.function.constant(offset)?.checked_add(at)?;
            let (number, found, value) = *known.scalars.get(known.scalars.partition_point(|scalar| scalar.1 < at))?;
            (found == at && number == self.module.leaf_number(leaf)).then_some(value)
        };
        let values = self.module.leaves(ty)?.into_iter().map(find).collect::<Option<Vec<_>>>();
        // A debugger finds variables in memory, and may change them there.
        #[cfg(feature = "check")]
        let values = values.filter(|_| !self.is_debugged());
        let Some(values) = values else {
            self.put_in_memory(region);
            return Ok(None);
        };
        let mut values = values.into_iter();
        self.read_leaves(ty, &mut |_, _, _| values.next().unwrap_or(offset)).map(Some)
    }

    fn put_in_memory(&mut self, region: u32) {
        let Some(known) = self.shading.known.get_mut(&region).filter(|known| !known.is_in_memory) else { return };
        known.is_in_memory = true;
        let (scalars, user) = (known.scalars.clone(), core::mem::replace(&mut self.b.block, ENTRY));
        let start = self.start_of(region);
        for (number, offset, value) in scalars {
            let place = self.advance(start, offset);
            self.store_number(place, number, value, false);
        }
        self.b.block = user;
    }

    /// The work-group's size is a constant, and a sub-group has its whole size even if it is not full.
    fn shader_built_in(&mut self, built_in: u32, ty: Id) -> Result<Vec<Value>> {
        let size = self.shading.group_size;
        let values = match BuiltIn::from_u32(built_in) {
            Some(BuiltIn::WorkgroupSize) => size.map(|items| self.b.constant(Width::W32, items.into())).into(),
            Some(BuiltIn::LocalInvocationId) => self.local_ids()?,
            Some(BuiltIn::LocalInvocationIndex) => {
                let (ids, zero) = (self.local_ids()?, self.b.constant(Width::W32, 0));
                vec![ids.into_iter().zip(size).rfold(zero, |outer, (id, items)| {
                    let before = self.b.immediate(Op::Mul, outer, items.into());
                    self.b.binary(Op::Add, before, id)
                })]
            }
            Some(BuiltIn::DeviceIndex) => vec![self.b.constant(Width::W32, 0)],
            Some(BuiltIn::SubgroupSize) => return self.built_in(BuiltIn::SubgroupMaxSize as u32, ty),
            _ => return self.built_in(built_in, ty),
        };
        self.in_declared_type(values, ty)
    }

    fn local_ids(&mut self) -> Result<Vec<Value>> {
        let mut ids = self.built_in_values(BuiltIn::LocalInvocationId as u32)?;
        for (id, items) in ids.iter_mut().zip(self.shading.group_size) {
            *id = if items == 1 { self.b.constant(Width::W32, 0) } else { self.b.resize(*id, Width::W32) };
        }
        Ok(ids)
    }
}
