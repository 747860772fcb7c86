//! Accesses to some of the components of a vector in memory.
//!
//! clang turns `p->x = 1` into a load of the whole vector, an insertion and a store of all of it, and reads `p->x` by
//! loading it all too. Taken literally, that would undo what another work-item wrote to `p->y`, and fault on a last
//! vector that is cut short. So a load reads only the components that are used, and a store leaves out those that
//! would put back what is there already.
//!
//! The [`Plan`] says which values come from a load, and where memory may have changed since. Each of those values has an
//! **edit** beside it, which says for each component whether it is new, and if so what it is. An edit does not use what
//! was loaded. It is a constant, unless the components depend on an index or on a branch.

mod place;
mod plan;

use alloc::{vec, vec::Vec};

use spirv::Op as Spv;

pub(super) use plan::Plan;

use super::pointer::Pointer;
use super::{Operand, Translator};
use crate::ir::{Exit, Kind, Value, Variable};
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;
use engine::ops::{Op, Width};

/// A set of a vector's components, one bit each.
type Components = u32;

fn has(components: Components, index: usize) -> bool {
    components.checked_shr(index as u32).is_some_and(|rest| rest & 1 != 0)
}

/// For each component, a truth value for whether it is new, and what it is if so.
pub(super) type Edit = Vec<[Value; 2]>;

impl Translator<'_> {
    /// Loads the components that are used, unless those are all. The others are zeros.
    pub(super) fn load_used(&mut self, inst: &Inst, start: Pointer, volatile: bool) -> Result<Option<Vec<Value>>> {
        let id = inst.word(1)?;
        let (Some(&used), Some((number, count))) = (self.plan.used.get(&id), self.module.vector(inst.word(0)?)) else {
            return Ok(None);
        };
        if self.plan.origins.contains_key(&id) {
            let unchanged = [self.b.truth(false), self.b.constant(number.width(), 0)];
            self.edits.insert(id, vec![unchanged; count]);
        }
        if (0..count).all(|index| has(used, index)) {
            return Ok(None);
        }
        #[cfg(feature = "check")]
        self.probe_partial(inst, start);
        Ok(Some(self.load_components(start, (number, count), used, volatile)))
    }

    /// The first operand of an extraction or a shuffle. If its load was put off until here, what is wanted is loaded now.
    pub(super) fn source_of(&mut self, inst: &Inst) -> Result<Operand> {
        let source = self.operand(inst.word(2)?)?;
        let (Some(&wanted), Some(vector)) = (self.plan.put_off.get(&inst.position), self.module.vector(source.ty))
        else {
            return Ok(source);
        };
        let Some(origin) = self.plan.origin_of(inst.word(2)?) else { return Ok(source) };
        let (base, _) = self.pointer(origin.place.base)?;
        let start = self.advance(base, origin.place.offset);
        let parts = self.load_components(start, vector, wanted, false);
        Ok(self.pooled(source.ty, &parts))
    }

    fn load_components(
        &mut self,
        start: Pointer,
        (number, count): (Number, usize),
        used: Components,
        volatile: bool,
    ) -> Vec<Value> {
        let (mut parts, zero) = (Vec::new(), self.b.constant(number.width(), 0));
        while parts.len() < count {
            let place = self.component(start, number, parts.len());
            match (parts.len()..count).take_while(|&index| has(used, index)).count() {
                0 => parts.push(zero),
                _ if volatile => parts.push(self.load_number(place, number, true)),
                run => parts.extend(self.load_numbers(place, number, run)),
            }
        }
        parts
    }

    /// Stores the components that are new. Gives `false`, having done nothing, if the store is of a whole value.
    pub(super) fn store_new(&mut self, inst: &Inst, start: Pointer, ty: Id, volatile: bool) -> Result<bool> {
        let Some((number, _)) = self.module.vector(ty).filter(|_| self.plan.kept(inst, 1) != 0) else {
            return Ok(false);
        };
        #[cfg(feature = "check")]
        self.probe_partial(inst, start);
        let (edit, mut index) = (self.edit_of(inst, 1)?, 0);
        while let Some(&[is_new, value]) = edit.get(index) {
            let place = self.component(start, number, index);
            let mut run = vec![value];
            match self.b.function.constant(is_new) {
                Some(0) => {}
                Some(_) if !volatile => {
                    run.extend(edit[index + 1..].iter().map_while(|&[next, value]| (next == is_new).then_some(value)));
                    self.store_numbers(place, number, &run);
                }
                _ => self.when(is_new, &mut |this| this.store_number(place, number, value, volatile)),
            }
            index += run.len();
        }
        Ok(true)
    }

    /// For an `OpVectorExtractDynamic` of a vector that was loaded: loads just the component that it asks for.
    pub(super) fn load_indexed(&mut self, inst: &Inst, number: Number, index: Value) -> Result<Option<Value>> {
        let Some(origin) = self.plan.origin_of(inst.word(2)?).filter(|_| self.plan.kept(inst, 2) != 0) else {
            return Ok(None);
        };
        let edit = self.edit_of(inst, 2)?;
        let [is_new, value] =
            [0, 1].map(|part| self.pick(&edit.iter().map(|both| both[part]).collect::<Vec<_>>(), index));
        let (is_inside, is_old) = (self.b.immediate(Op::LtU, index, edit.len() as u64), self.b.not(is_new));
        let is_in_memory = self.b.binary(Op::And, is_inside, is_old);

        let (base, _) = self.pointer(origin.place.base)?;
        let [region, start] = self.advance(base, origin.place.offset);
        let index = self.b.resize(index, self.module.address_width);
        let bytes = self.b.immediate(Op::Mul, index, number.bytes().into());
        let (offset, result) = (self.b.binary(Op::Add, start, bytes), self.b.function.add_variable());
        self.b.emit(Kind::Set(result), Width::W32, &[value]);
        self.when(is_in_memory, &mut |this| {
            let loaded = this.load_number([region, offset], number, origin.volatile);
            this.b.emit(Kind::Set(result), Width::W32, &[loaded]);
        });
        Ok(Some(self.b.emit(Kind::Get(result), number.width(), &[])))
    }

    /// Gives the result of an insertion, a shuffle or a selection its edit, if it comes from a load.
    pub(super) fn follow_edit(&mut self, op: Spv, inst: &Inst) -> Result<()> {
        let id = inst.word(1)?;
        if !self.plan.origins.contains_key(&id) {
            return Ok(());
        }
        let mut edit;
        match op {
            Spv::VectorInsertDynamic => {
                edit = self.edit_of(inst, 2)?;
                let ((_, new), (_, index)) = (self.scalar(inst.word(3)?)?, self.scalar(inst.word(4)?)?);
                for (position, [is_new, value]) in (0..).zip(&mut edit) {
                    let is_here = self.b.immediate(Op::Eq, index, position);
                    (*is_new, *value) = (self.b.binary(Op::Or, *is_new, is_here), self.b.select(is_here, new, *value));
                }
            }
            Spv::Select => {
                edit = self.edit_of(inst, 3)?;
                let (tests, other) = (self.parts_of(inst.word(2)?)?, self.edit_of(inst, 4)?);
                for ((&test, chosen), other) in tests.iter().cycle().zip(&mut edit).zip(other) {
                    *chosen = [0, 1].map(|part| self.b.select(test, chosen[part], other[part]));
                }
            }
            _ => {
                edit = self.all_new(id)?;
                [2, 3].into_iter().for_each(|index| self.keep(inst, index, &mut edit));
            }
        }
        self.edits.insert(id, edit);
        Ok(())
    }

    /// Passes the edit of a phi's operand on to the phi, if that comes from a load.
    pub(super) fn pass_edit(&mut self, phi: &Inst, index: usize) -> Result<()> {
        if self.plan.origins.contains_key(&phi.word(1)?) {
            let edit = self.edit_of(phi, index)?;
            for (&part, variable) in edit.as_flattened().iter().zip(self.edit_variables(phi, edit.len()).0..) {
                self.b.emit(Kind::Set(Variable(variable)), Width::W32, &[part]);
            }
        }
        Ok(())
    }

    pub(super) fn receive_edit(&mut self, phi: &Inst) -> Result<()> {
        let id = phi.word(1)?;
        if self.plan.origins.contains_key(&id) {
            let mut edit = self.all_new(id)?;
            let variables = self.edit_variables(phi, edit.len()).0..;
            for (part, variable) in edit.as_flattened_mut().iter_mut().zip(variables) {
                *part = self.b.emit(Kind::Get(Variable(variable)), self.b.width(*part), &[]);
            }
            self.edits.insert(id, edit);
        }
        Ok(())
    }

    /// The first of the variables for a phi's edit. They are filed under the phi's second word.
    fn edit_variables(&mut self, phi: &Inst, count: usize) -> Variable {
        let function = &mut self.b.function;
        *self.phis.entry(phi.position + 1).or_insert_with(|| {
            let first = function.add_variable();
            (1..2 * count).for_each(|_| _ = function.add_variable());
            first
        })
    }

    fn all_new(&mut self, id: Id) -> Result<Edit> {
        let is_new = self.b.truth(true);
        Ok(self.parts_of(id)?.into_iter().map(|value| [is_new, value]).collect())
    }

    /// The edit of an instruction's operand, as it stands when that instruction is reached.
    fn edit_of(&mut self, inst: &Inst, index: usize) -> Result<Edit> {
        let mut edit = self.all_new(inst.word(index)?)?;
        self.keep(inst, index, &mut edit);
        Ok(edit)
    }

    /// Copies into `edit` the components of an operand's edit that still hold.
    fn keep(&self, inst: &Inst, index: usize, edit: &mut Edit) {
        let (kept, source) = (self.plan.kept(inst, index), inst.operands.get(index).and_then(|id| self.edits.get(id)));
        for (position, (target, source)) in edit.iter_mut().zip(source.into_iter().flatten()).enumerate() {
            if has(kept, position) && self.b.width(target[1]) == self.b.width(source[1]) {
                *target = *source;
            }
        }
    }

    fn component(&mut self, start: Pointer, number: Number, index: usize) -> Pointer {
        self.advance(start, index as u64 * u64::from(number.bytes()))
    }

    pub(super) fn when(&mut self, test: Value, body: &mut dyn FnMut(&mut Self)) {
        let [inside, after] = [(); 2].map(|()| self.b.function.add_block());
        self.b.end(Exit::Branch(test), &[inside, after]);
        self.b.block = inside;
        body(self);
        self.b.end(Exit::Jump, &[after]);
        self.b.block = after;
    }
}
