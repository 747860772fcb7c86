//! A shader's accesses. What lies where is decided by the pointer's type, which may be a variant with a layout of its
//! own, and not by the value's.

use alloc::vec::Vec;

use engine::interface::Space;
use engine::ops::{Op, Width};
use spirv::{MemoryAccess, Op as Spv, StorageClass};

use super::super::memory::is_volatile;
use super::super::pointer::Pointer;
use super::super::{Local, Operand, Translator};
use crate::ir::{Kind, Transfer, Value};
use crate::spirv::log::{Problem, Result};
use crate::spirv::module::Definition;
use crate::spirv::types::{Id, Shape};
use crate::spirv::words::Inst;

/// A value of more scalars is cleared or copied as bytes, in a loop.
const MAX_UNROLLED: u32 = 64;

impl Translator<'_> {
    pub(super) fn shader_memory_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let in_registers = |index: usize| {
            matches!(
                inst.operands.get(index).and_then(|id| self.locals.get(id)),
                Some(Local::Variables { .. } | Local::Assigned(_))
            )
        };
        Some(match op {
            Spv::Variable => self.local_variable(inst)?,
            Spv::Load if !in_registers(2) => self.shader_load(inst),
            Spv::Store if !in_registers(0) => self.shader_store(inst),
            Spv::CopyMemory => self.shader_copy(inst),
            Spv::AccessChain | Spv::InBoundsAccessChain => self.shader_chain(inst, false),
            Spv::PtrAccessChain | Spv::InBoundsPtrAccessChain => self.shader_chain(inst, true),
            Spv::CopyObject => self.copy_object(inst),
            Spv::ArrayLength => self.array_length(inst),
            _ => return None,
        })
    }

    /// Takes the variables that became tables, and those that start with many zeros.
    fn local_variable(&mut self, inst: &Inst) -> Option<Result<()>> {
        let (&[ty, id, _, ref initializer @ ..], module) = (inst.operands, self.module) else { return None };
        if let Definition::Global(_) = module.definition(id) {
            return Some(self.operand(id).map(drop));
        }
        let pointee = module.ty(module.pointer(ty).ok()?.1).ok()?;
        (pointee.parts > MAX_UNROLLED && self.is_null(*initializer.first()?)).then(|| {
            let variable = self.private_variable(id, ty)?;
            self.locals.insert(id, Local::Value(variable));
            self.pointer_in(variable).map(|(start, _)| self.clear(start, pointee.size))
        })
    }

    fn clear(&mut self, [region, start]: Pointer, size: u64) {
        let access = Transfer::of(1 << size.trailing_zeros().min(2));
        let (bounds, zero) = (
            [0, size, access.size.into()].map(|bytes| self.b.constant(Width::W64, bytes)),
            self.b.constant(Width::W32, 0),
        );
        self.count(bounds, &mut |this, done| {
            let offset = this.b.binary(Op::Add, start, done);
            this.b.store(access, [region, offset], zero);
        });
    }

    pub(in crate::spirv::translate) fn is_volatile_region(&self, region: Value) -> bool {
        match self.b.function[region].kind {
            Kind::Region(number) => self.shading.volatile.contains(number),
            _ => self.module.shader.has_volatile || !self.shading.volatile.is_empty(),
        }
    }

    pub(in crate::spirv::translate) fn make_volatile(&mut self, region: Value) {
        self.shading.volatile.insert(if let Kind::Region(number) = self.b.function[region].kind { number } else { 0 });
    }

    /// In Vulkan's memory model, a load from a `coherent` buffer asks for visibility. So does any from work-group memory.
    fn is_volatile_at(&self, [region, _]: Pointer, operands: &[u32]) -> bool {
        let is_coherent = operands.first().is_some_and(|mask| mask & MemoryAccess::MAKE_POINTER_VISIBLE.bits() != 0);
        let is_local = self.b.function.region(region).is_some_and(|region| region.space == Space::Local);
        is_volatile(operands) || is_coherent && !is_local || self.is_volatile_region(region)
    }

    fn is_descriptor_array(&self, pointer: Operand) -> Result<bool> {
        let (class, pointee) = self.module.pointer(pointer.ty)?;
        let &Shape::Array(element, _) = &self.module.ty(pointee)?.shape else { return Ok(false) };
        Ok(match class {
            StorageClass::UniformConstant => true,
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                let ([region, offset], _) = self.pointer_in(pointer)?;
                let is_bound = |variable| self.shading.descriptors.get(&(variable as Id)).is_some();
                self.b.function[region].kind == Kind::Region(0)
                    && (self.module.is_block(element) || self.b.function.constant(offset).is_some_and(is_bound))
            }
            _ => false,
        })
    }

    fn read(&mut self, source: Operand, operands: &[u32]) -> Result<Vec<Value>> {
        #[cfg(feature = "images")]
        if self.module.opaque(source.ty).is_ok() {
            return Ok(self.parts(source).to_vec());
        }
        if self.is_descriptor_array(source)? {
            return Err(Problem::unsupported("loading a whole array of descriptors"));
        }
        let (pointer, ty) = self.pointer_in(source)?;
        match self.known_value(pointer, ty)? {
            Some(parts) => Ok(parts),
            None => self.load(pointer, ty, self.is_volatile_at(pointer, operands)),
        }
    }

    fn write(&mut self, inst: &Inst, target: Operand, parts: &[Value], operands: &[u32]) -> Result<()> {
        let (pointer, ty) = self.pointer_in(target)?;
        self.check_parts(inst, ty, parts)?;
        let value = self.pooled(ty, parts);
        self.store(pointer, value, self.is_volatile_at(pointer, operands))
    }

    fn shader_load(&mut self, inst: &Inst) -> Result<()> {
        let source = self.operand(inst.word(2)?)?;
        let parts = self.read(source, inst.rest(3))?;
        self.define(inst, &parts)
    }

    /// Whether a pointer leads to many scalars of the shader's own, so that nobody else's lie in their padding.
    fn is_bulk(&self, pointer: Operand) -> Result<bool> {
        let (class, pointee) = self.module.pointer(pointer.ty)?;
        let is_own = matches!(class, StorageClass::Function | StorageClass::Private | StorageClass::Workgroup);
        Ok(is_own && self.module.ty(pointee)?.parts > MAX_UNROLLED)
    }

    fn shader_store(&mut self, inst: &Inst) -> Result<()> {
        let (target, value) = (self.operand(inst.word(0)?)?, inst.word(1)?);
        let (pointer, pointee) = self.pointer_in(target)?;
        let is_table = matches!(self.module.definition(inst.word(0)?), Definition::Global(_))
            && self.b.function.region(pointer[0]).is_some_and(|region| region.is_immutable());
        if is_table {
            return Ok(());
        } else if self.is_null(value) && self.is_bulk(target)? {
            self.clear(pointer, self.module.ty(pointee)?.size);
            return Ok(());
        }
        let parts = self.parts_of(value)?;
        self.write(inst, target, &parts, inst.rest(2))
    }

    fn shader_copy(&mut self, inst: &Inst) -> Result<()> {
        let (target, source) = (self.operand(inst.word(0)?)?, self.operand(inst.word(1)?)?);
        if self.is_bulk(target)? && self.is_bulk(source)? {
            let ((to, ty), (from, _)) = (self.pointer_in(target)?, self.pointer_in(source)?);
            let size = self.b.constant(Width::W64, self.module.ty(ty)?.size);
            self.copy(to, from, size, 4, is_volatile(inst.rest(2)));
            return Ok(());
        }
        let parts = self.read(source, inst.rest(2))?;
        self.write(inst, target, &parts, inst.rest(2))
    }

    fn shader_chain(&mut self, inst: &Inst, has_element: bool) -> Result<()> {
        let (base, mut indices) = (self.operand(inst.word(2)?)?, inst.rest(3));
        if indices.is_empty() {
            return self.copy_object(inst);
        }
        let (mut pointer, mut ty) = self.pointer_in(base)?;
        if has_element {
            let stride = self.module.pointer_stride(base.ty).unwrap_or(self.module.ty(ty)?.size);
            (pointer, indices) = (self.advance_by(pointer, indices[0], stride)?, &indices[1..]);
        } else if let (true, &Shape::Array(element, _)) = (self.is_descriptor_array(base)?, &self.module.ty(ty)?.shape)
        {
            let parts = self.descriptor_at(pointer, indices[0])?;
            let (&[region, offset], 2..) = (&parts[..], indices.len()) else { return self.define(inst, &parts) };
            (pointer, ty, indices) = ([region, offset], element, &indices[1..]);
        }
        let (pointer, ty) = self.walk(inst, pointer, ty, indices)?;
        self.define(inst, &pointer)?;
        self.point_to(inst.word(1)?, ty);
        Ok(())
    }

    fn copy_object(&mut self, inst: &Inst) -> Result<()> {
        let source = self.operand(inst.word(2)?)?;
        let parts = self.parts(source).to_vec();
        self.define(inst, &parts)?;
        self.keep_layout(inst.word(1)?, source);
        Ok(())
    }

    /// Gives a copy of a pointer the layout that the original leads to.
    pub(in crate::spirv::translate) fn keep_layout(&mut self, copy: Id, original: Operand) {
        if let (true, Ok((_, pointee))) = (self.module.is_shader(), self.module.pointer(original.ty)) {
            self.point_to(copy, pointee);
        }
    }

    fn point_to(&mut self, pointer: Id, pointee: Id) {
        if let (Some(ty), Some(Local::Value(operand))) =
            (self.module.pointer_to_variant(pointee), self.locals.get_mut(&pointer))
            && self.module.pointer(operand.ty).is_ok()
        {
            operand.ty = ty;
        }
    }

    fn array_length(&mut self, inst: &Inst) -> Result<()> {
        let (block, ty) = self.pointer(inst.word(2)?)?;
        let (array, offset, _) = self.module.member(ty, inst.word(3)?.into())?;
        let &Shape::Array(element, 0) = &self.module.ty(array)?.shape else {
            return Err(inst.invalid("names a member that is not a run-time array"));
        };
        let ([region, start], (result, _)) = (self.advance(block, offset), self.module.numbers(inst.word(0)?)?);
        let size = self.size_of_buffer(region)?;
        let bytes = self.b.binary(Op::SubSatU, size, start);
        let length = self.b.immediate(Op::DivU, bytes, self.module.ty(element)?.size.max(1));
        let length = self.b.immediate(Op::MinU, length, u64::MAX >> (64 - result.bits()));
        let length = self.b.resize(length, result.width());
        self.define(inst, &[length])
    }
}
