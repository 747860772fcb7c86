//! Pointer arithmetic, comparisons and casts.

use alloc::{vec, vec::Vec};

use engine::interface::RegionInfo;
use engine::ops::{Op, Width};
use spirv::Op as Spv;

use super::{Operand, Translator};
use crate::ir::{Kind, Value};
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Leaf, Shape};
use crate::spirv::words::Inst;

/// A region and an offset.
pub(super) type Pointer = [Value; 2];

impl Translator<'_> {
    /// A pointer of type `ty` to the start of a new region.
    pub fn add_region(&mut self, ty: Id, region: RegionInfo) -> Operand {
        self.b.function.regions.push(region);
        let pointer = self.start_of(self.b.function.regions.len() as u32 - 1);
        self.pooled(ty, &pointer)
    }

    pub(super) fn start_of(&mut self, region: u32) -> Pointer {
        [self.b.emit(Kind::Region(region), Width::W32, &[]), self.b.constant(self.module.address_width, 0)]
    }

    /// The value of a type in which every number is zero and every pointer null.
    pub(super) fn zeros(&mut self, ty: Id) -> Result<Vec<Value>> {
        let mut parts = Vec::new();
        for (leaf, _) in self.module.leaves(ty)? {
            match leaf {
                Leaf::Number(number) => parts.push(self.b.constant(number.width(), 0)),
                Leaf::Pointer => parts.extend(self.start_of(0)),
            }
        }
        Ok(parts)
    }

    /// A pointer, and the type that it points to.
    pub(super) fn pointer(&mut self, id: Id) -> Result<(Pointer, Id)> {
        let operand = self.operand(id)?;
        self.pointer_in(operand)
    }

    pub(super) fn pointer_in(&self, operand: Operand) -> Result<(Pointer, Id)> {
        let (_, pointee) = self.module.pointer(operand.ty)?;
        Ok(([self.parts(operand)[0], self.parts(operand)[1]], pointee))
    }

    pub(super) fn advance(&mut self, [region, offset]: Pointer, bytes: u64) -> Pointer {
        [region, if bytes == 0 { offset } else { self.b.immediate(Op::Add, offset, bytes) }]
    }

    /// Moves a pointer by the signed integer `index` times `stride` bytes.
    pub(super) fn advance_by(&mut self, [region, offset]: Pointer, index: Id, stride: u64) -> Result<Pointer> {
        let (number, index) = self.scalar(index)?;
        let signed = self.b.extend_sign(index, number.bits());
        let steps = self.b.resize_signed(signed, self.module.address_width);
        let bytes = self.b.immediate(Op::Mul, steps, stride);
        Ok([region, self.b.binary(Op::Add, offset, bytes)])
    }

    pub(super) fn flatten(&mut self, pointer: Pointer) -> Value {
        self.b.emit(Kind::Flatten, self.module.address_width, &pointer)
    }

    pub(super) fn unflatten(&mut self, address: Value) -> Pointer {
        self.reach_all_globals();
        let address = self.b.resize(address, self.module.address_width);
        let region = self.b.emit(Kind::RegionAt, Width::W32, &[address]);
        let zero = self.b.constant(self.module.address_width, 0);
        let start = self.flatten([region, zero]);
        [region, self.b.binary(Op::Sub, address, start)]
    }

    pub(super) fn pointer_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let parts = match op {
            Spv::AccessChain | Spv::InBoundsAccessChain => self.access_chain(inst, false),
            Spv::PtrAccessChain | Spv::InBoundsPtrAccessChain => self.access_chain(inst, true),
            Spv::PtrCastToGeneric | Spv::GenericCastToPtr => inst.word(2).and_then(|id| self.parts_of(id)),
            Spv::ConvertPtrToU => self.pointer_to_integer(inst),
            Spv::ConvertUToPtr => {
                inst.word(2).and_then(|id| self.scalar(id)).map(|(_, value)| self.unflatten(value).to_vec())
            }
            Spv::PtrEqual | Spv::PtrNotEqual | Spv::PtrDiff => self.compare_pointers(op, inst),
            Spv::SizeOf => self.size_of(inst),
            _ => return None,
        };
        Some(parts.and_then(|parts| self.define(inst, &parts)))
    }

    fn access_chain(&mut self, inst: &Inst, has_element: bool) -> Result<Vec<Value>> {
        let (mut pointer, ty) = self.pointer(inst.word(2)?)?;
        if has_element {
            pointer = self.advance_by(pointer, inst.word(3)?, self.module.ty(ty)?.size)?;
        }
        Ok(self.walk(inst, pointer, ty, inst.rest(3 + usize::from(has_element)))?.0.to_vec())
    }

    /// Follows indices from a pointer to `ty`, and gives the pointer and the type at their end.
    #[inline]
    pub(super) fn walk(
        &mut self,
        inst: &Inst,
        mut pointer: Pointer,
        mut ty: Id,
        indices: &[Id],
    ) -> Result<(Pointer, Id)> {
        for &index in indices {
            match &self.module.ty(ty)?.shape {
                &(Shape::Vector(element, _) | Shape::Array(element, _)) => {
                    (pointer, ty) = (self.advance_by(pointer, index, self.module.ty(element)?.size)?, element);
                }
                Shape::Struct(members) => {
                    let member =
                        usize::try_from(self.integer_constant(index)?).ok().and_then(|index| members.get(index));
                    let &(member, offset) =
                        member.ok_or_else(|| inst.invalid("names a member that its struct lacks"))?;
                    (pointer, ty) = (self.advance(pointer, offset), member);
                }
                _ => return Err(inst.invalid("indexes something that is not a composite")),
            }
        }
        Ok((pointer, ty))
    }

    fn pointer_to_integer(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (pointer, _) = self.pointer(inst.word(2)?)?;
        let address = self.flatten(pointer);
        Ok(vec![self.b.extract_bits(address, 0, self.module.numbers(inst.word(0)?)?.0.bits())])
    }

    fn compare_pointers(&mut self, op: Spv, inst: &Inst) -> Result<Vec<Value>> {
        let ((a, pointee), (b, _)) = (self.pointer(inst.word(2)?)?, self.pointer(inst.word(3)?)?);
        let (a, b) = (self.flatten(a), self.flatten(b));
        if op != Spv::PtrDiff {
            return Ok(vec![self.b.binary(if op == Spv::PtrEqual { Op::Eq } else { Op::Ne }, a, b)]);
        }
        let (number, _) = self.module.numbers(inst.word(0)?)?;
        let bytes = self.b.binary(Op::Sub, a, b);
        let elements = self.b.immediate(Op::DivS, bytes, self.module.ty(pointee)?.size);
        let resized = self.b.resize_signed(elements, number.width());
        Ok(vec![self.b.truncate(resized, number.bits())])
    }

    fn size_of(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (_, pointee) = self.pointer(inst.word(2)?)?;
        Ok(vec![self.b.constant(self.module.numbers(inst.word(0)?)?.0.width(), self.module.ty(pointee)?.size)])
    }
}
