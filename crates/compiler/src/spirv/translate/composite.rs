//! Building composites, taking them apart, and choosing between them. None of it costs an instruction, unless an index
//! is not constant.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use engine::ops::Op;
use spirv::Op as Spv;

use super::Translator;
use crate::ir::Value;
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

impl Translator<'_> {
    pub(super) fn composite_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let parts = match op {
            Spv::CopyObject | Spv::CopyLogical | Spv::ExpectKHR => inst.word(2).and_then(|id| self.parts_of(id)),
            Spv::CompositeConstruct | Spv::ConstantComposite | Spv::SpecConstantComposite => {
                self.concatenate(inst, inst.rest(2))
            }
            Spv::CompositeExtract => self.extract(inst),
            Spv::CompositeInsert => self.insert(inst),
            Spv::VectorShuffle => self.shuffle(inst),
            Spv::VectorExtractDynamic => self.extract_dynamic(inst),
            Spv::VectorInsertDynamic => self.insert_dynamic(inst),
            Spv::Select => self.select(inst),
            Spv::Any => self.reduce(inst, Op::Or),
            Spv::All => self.reduce(inst, Op::And),
            _ => return None,
        };
        Some(parts.and_then(|parts| self.define(inst, &parts)).and_then(|()| self.follow_edit(op, inst)))
    }

    pub(super) fn concatenate(&mut self, inst: &Inst, ids: &[Id]) -> Result<Vec<Value>> {
        let mut parts = Vec::new();
        for &id in ids {
            let operand = self.operand(id)?;
            parts.extend_from_slice(self.parts(operand));
            if ids.len() > 2 && parts.len() > self.module.ty(inst.word(0)?)?.parts as usize {
                return Err(inst.invalid("has too many operands"));
            }
            self.module.limits.check_size(parts.len())?;
        }
        Ok(parts)
    }

    /// The parts of a value of type `ty` that a path of member indices leads to.
    fn find_member(&self, mut ty: Id, path: &[u32]) -> Result<Range<usize>> {
        let mut start = 0;
        for &index in path {
            let (member, _, before) = self.module.member(ty, index.into())?;
            (ty, start) = (member, start + before);
        }
        Ok(start..start + self.module.ty(ty)?.parts as usize)
    }

    fn extract(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let composite = self.source_of(inst)?;
        if let (Some(answer), [3..=u32::MAX]) = (self.beyond_dimensions(self.parts(composite)), inst.rest(3)) {
            return Ok(vec![self.b.constant(self.module.address_width, answer)]);
        }
        Ok(self.parts(composite).get(self.find_member(composite.ty, inst.rest(3))?).unwrap_or_default().to_vec())
    }

    fn insert(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (member, composite) = (self.parts_of(inst.word(2)?)?, self.operand(inst.word(3)?)?);
        let mut parts = self.parts(composite).to_vec();
        let place =
            parts.get_mut(self.find_member(composite.ty, inst.rest(4))?).filter(|place| place.len() == member.len());
        place.ok_or_else(|| inst.invalid("inserts a value of the wrong type"))?.copy_from_slice(&member);
        Ok(parts)
    }

    /// A component that is out of range, as the "undefined" index is, is zero.
    fn shuffle(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (first, second) = (self.source_of(inst)?, self.operand(inst.word(3)?)?);
        let both = [self.parts(first), self.parts(second)].concat();
        let zero = self.b.constant(self.module.numbers(inst.word(0)?)?.0.width(), 0);
        Ok(inst.rest(4).iter().map(|&index| both.get(index as usize).copied().unwrap_or(zero)).collect())
    }

    /// The component at `index`, or zero if there is none. For a built-in size that is one.
    pub(super) fn pick(&mut self, components: &[Value], index: Value) -> Value {
        let missing = self.beyond_dimensions(components).unwrap_or(0);
        let mut picked = self.b.constant(self.b.width(components[0]), missing);
        if let Some(index) = self.b.function.constant(index) {
            return usize::try_from(index).ok().and_then(|index| components.get(index)).copied().unwrap_or(picked);
        }
        for (position, &component) in (0..).zip(components) {
            let is_here = self.b.immediate(Op::Eq, index, position);
            picked = self.b.select(is_here, component, picked);
        }
        picked
    }

    fn extract_dynamic(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let ((number, components), (_, index)) = (self.components(inst.word(2)?)?, self.scalar(inst.word(3)?)?);
        Ok(vec![self.load_indexed(inst, number, index)?.unwrap_or_else(|| self.pick(&components, index))])
    }

    fn insert_dynamic(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (_, components) = self.components(inst.word(2)?)?;
        let ((_, new), (_, index)) = (self.scalar(inst.word(3)?)?, self.scalar(inst.word(4)?)?);
        let replace = |(position, old)| {
            let is_here = self.b.immediate(Op::Eq, index, position);
            self.b.select(is_here, new, old)
        };
        Ok((0..).zip(components).map(replace).collect())
    }

    fn select(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (Number::Bool, tests) = self.components(inst.word(2)?)? else {
            return Err(inst.invalid("has a condition that is not a Boolean"));
        };
        let (a, b) = (self.parts_of(inst.word(3)?)?, self.parts_of(inst.word(4)?)?);
        Ok(tests.iter().cycle().zip(a).zip(b).map(|((&test, a), b)| self.b.select(test, a, b)).collect())
    }

    fn reduce(&mut self, inst: &Inst, op: Op) -> Result<Vec<Value>> {
        let (number, mut components) = self.components(inst.word(2)?)?;
        // Clang's own back end passes on the integers given to `any` and `all`, which test their top bits.
        if let Number::Int(bits) = number {
            for component in &mut components {
                let signed = self.b.extend_sign(*component, bits);
                *component = self.b.immediate(Op::LtS, signed, 0);
            }
        }
        Ok(components.into_iter().reduce(|a, b| self.b.binary(op, a, b)).into_iter().collect())
    }
}
