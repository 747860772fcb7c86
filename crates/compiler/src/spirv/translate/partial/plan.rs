//! Finds the vectors that are loaded, changed in part and stored back, and the components of each load that are used.

use alloc::{vec, vec::Vec};

use spirv::Op as Spv;

use super::place::{Body, Place};
use super::{Components, has};
use crate::collections::HashMap;
use crate::spirv::log::Result;
use crate::spirv::module::Definition;
use crate::spirv::translate::Translator;
use crate::spirv::translate::function::Outline;
use crate::spirv::translate::memory::is_volatile;
use crate::spirv::types::Id;
use crate::spirv::words::Inst;

#[derive(Clone, Copy)]
pub struct Origin {
    pub place: Place,
    pub volatile: bool,
}

/// For all the functions that a kernel has called so far.
#[derive(Default)]
pub struct Plan {
    /// The components of a vector that something needs. One that is not here may be needed whole.
    pub(super) used: HashMap<Id, Components>,
    /// The values that have an edit, each with an index into `places`.
    pub(super) origins: HashMap<Id, u32>,
    places: Vec<Origin>,
    /// For the operand at each position, the components that stay where they are in the vector, and that nothing has
    /// written in memory since the operand was defined.
    kept: HashMap<u32, Components>,
    /// For the instruction at each position, the components that it loads in place of an earlier load.
    pub(super) put_off: HashMap<u32, Components>,
}

/// One of the vectors that another is put together from.
struct Donor {
    /// Which operand it is.
    index: usize,
    id: Id,
    /// The components that may reach the result in the same position.
    in_place: Components,
}

impl Body<'_> {
    /// None, unless the instruction only moves components about.
    fn donors(&self, inst: &Inst) -> Vec<Donor> {
        let Some((_, count)) = inst.operands.first().and_then(|&ty| self.module.vector(ty)) else { return Vec::new() };
        let indices = match inst.op() {
            Some(Spv::VectorInsertDynamic) => (2..3).step_by(1),
            Some(Spv::CompositeInsert) => (3..4).step_by(1),
            Some(Spv::VectorShuffle) => (2..4).step_by(1),
            Some(Spv::Select) => (3..5).step_by(1),
            Some(Spv::Phi) => (2..inst.operands.len()).step_by(2),
            _ => return Vec::new(),
        };
        let donor = |index: usize| {
            let id = *inst.operands.get(index)?;
            let stays = |position: &usize| self.moved(inst, index, 1 << position) == 1 << position;
            Some(Donor { index, id, in_place: (0..count).filter(stays).fold(0, |all, position| all | 1 << position) })
        };
        indices.filter_map(donor).collect()
    }

    /// The components of the operand at `index` that may become these components of the result.
    fn moved(&self, inst: &Inst, index: usize, components: Components) -> Components {
        let bit = |position: u32| 1u32.checked_shl(position).unwrap_or(0);
        match (inst.op(), inst.operands) {
            (Some(Spv::CompositeInsert), &[_, _, _, _, position]) => components & !bit(position),
            (Some(Spv::VectorShuffle), [_, _, first, _, chosen @ ..]) => {
                let count = |id| self.module.declared_type(self.type_of(id)?).ok().map(|ty| ty.parts);
                let start = if index == 2 { 0 } else { count(*first).unwrap_or(0) };
                let end = start.saturating_add(count(inst.operands[index]).unwrap_or(0));
                let wanted = chosen.iter().take(Components::BITS as usize).enumerate();
                let wanted =
                    wanted.filter(|&(position, from)| has(components, position) && (start..end).contains(from));
                wanted.fold(0, |all, (_, from)| all | bit(from - start))
            }
            _ => components,
        }
    }

    /// A load from shared memory, at `place` if that is given, of which `value` may hold a component in its position.
    fn origin(&self, value: Id, place: Option<Place>) -> Option<Origin> {
        let (mut pending, mut seen) = (vec![value], HashMap::<Id, u32>::default());
        while let Some(id) = pending.pop() {
            let Some(inst) = self.definition(id).filter(|_| seen.insert(id, 0).is_none()) else { continue };
            let found = self.loaded(&inst).filter(|origin| place.is_none_or(|place| place == origin.place));
            if found.is_some() {
                return found;
            }
            pending.extend(self.donors(&inst).iter().filter(|donor| donor.in_place != 0).map(|donor| donor.id));
        }
        None
    }

    fn loaded(&self, inst: &Inst) -> Option<Origin> {
        let (Some(Spv::Load), &[ty, _, pointer, ref operands @ ..]) = (inst.op(), inst.operands) else { return None };
        self.module.vector(ty)?;
        let place = self.place(pointer);
        self.is_shared(place).then(|| Origin { place, volatile: is_volatile(operands) })
    }
}

impl Plan {
    pub(super) fn kept(&self, inst: &Inst, index: usize) -> Components {
        self.kept.get(&(inst.position + 1 + index as u32)).copied().unwrap_or(0)
    }

    pub(super) fn origin_of(&self, id: Id) -> Option<Origin> {
        self.places.get(*self.origins.get(&id)? as usize).copied()
    }

    /// Traces the operand of a store or of an extraction back to the loads from `origin`'s place.
    fn follow(&mut self, body: &Body, user: Inst, index: usize, origin: Origin) {
        let (place, number) = (origin.place, self.places.len() as u32);
        self.places.push(origin);
        let mut pending = vec![(user, Donor { index, id: user.operands[index], in_place: Components::MAX })];
        while let Some((user, Donor { index, id, in_place })) = pending.pop() {
            let Some(inst) = body.definition(id).filter(|_| in_place != 0) else { continue };
            let donors = body.donors(&inst);
            let leads_there = match self.origin_of(id).or_else(|| body.loaded(&inst)) {
                Some(known) => known.place == place,
                None => !donors.is_empty(),
            };
            let position = match user.op() {
                Some(Spv::Phi) => {
                    let label = user.operands.get(index + 1).and_then(|&label| body.definition(label));
                    label.and_then(|label| body.block_at(label.position)).map(|(_, end)| end)
                }
                _ => Some(user.position),
            };
            let written = position.filter(|_| leads_there).and_then(|user| body.written_between(id, user, place));
            let Some(written) = written else { continue };
            self.kept.insert(user.position + 1 + index as u32, in_place & !written);
            if self.origins.insert(id, number).is_none() {
                pending.extend(donors.into_iter().map(|donor| (inst, donor)));
            }
        }
    }

    /// Notes that components of a value are needed, and so those that they come from.
    fn need(&mut self, body: &Body, id: Id, components: Components) {
        let mut pending = vec![(id, components)];
        while let Some((id, components)) = pending.pop() {
            let is_vector = |inst: &Inst| inst.operands.first().is_some_and(|&ty| body.module.vector(ty).is_some());
            let Some(inst) = body.definition(id).filter(is_vector) else { continue };
            // Other loads are left whole.
            if inst.op() == Some(Spv::Load) && body.loaded(&inst).is_none() {
                continue;
            }
            let before = self.used.get(&id).copied().unwrap_or(0);
            self.used.insert(id, before | components);
            if components & !before != 0 {
                let moved = |donor: Donor| (donor.id, body.moved(&inst, donor.index, components));
                let is_read = |donor: &Donor| donor.index != 2 || !self.put_off.contains_key(&inst.position);
                pending.extend(body.donors(&inst).into_iter().filter(is_read).map(moved));
            }
        }
    }

    /// An optimiser makes one load of those in the arms of a branch, each of which changes other components. This gives
    /// the components that an instruction in such an arm takes from that load, if it can as well take them from memory.
    fn wanted_later(&self, body: &Body, inst: &Inst) -> Option<Components> {
        let (&[_, result, id, ref rest @ ..], op) = (inst.operands, inst.op()) else { return None };
        self.origins.get(&id).filter(|_| !self.origins.contains_key(&result))?;
        let wanted = match (op, rest) {
            (Some(Spv::CompositeExtract), &[index]) => 1u32.rotate_left(index),
            (Some(Spv::VectorShuffle), &[other, ..]) if other != id => body.moved(inst, 2, Components::MAX),
            _ => return None,
        };
        let load = body.definition(id).filter(|load| body.block_at(load.position) != body.block_at(inst.position))?;
        let origin = body.loaded(&load).filter(|origin| !origin.volatile)?;
        (body.written_between(id, inst.position, origin.place)? & wanted == 0).then_some(wanted)
    }

    /// Notes what an instruction needs of its operands, whether or not its own result is needed.
    fn note_needs(&mut self, body: &Body, inst: &Inst) {
        let donors = body.donors(inst);
        if !donors.is_empty() {
            // Its edit has the value of each component that is not kept.
            let has_edit = inst.operands.get(1).is_some_and(|id| self.origins.contains_key(id));
            for Donor { index, id, .. } in donors {
                let new = if has_edit { body.moved(inst, index, !self.kept(inst, index)) } else { 0 };
                self.need(body, id, new);
            }
            return;
        }
        let (ids, components) = match (inst.op(), inst.operands) {
            _ if self.put_off.contains_key(&inst.position) => return,
            (Some(Spv::Store), _) => (inst.operands.get(1..2), !self.kept(inst, 1)),
            (Some(Spv::VectorExtractDynamic), _) => (inst.operands.get(2..3), !self.kept(inst, 2)),
            (Some(Spv::CompositeExtract), &[_, _, _, index]) => (inst.operands.get(2..3), 1u32.rotate_left(index)),
            // A literal that is mistaken for an id only makes a load read more than it needs to.
            (Some(Spv::CompositeExtract), _) => (inst.operands.get(2..3), Components::MAX),
            (Some(Spv::CompositeInsert), _) => (inst.operands.get(2..4), Components::MAX),
            (Some(Spv::ExtInst), _) => (inst.operands.get(4..), Components::MAX),
            (Some(Spv::Line | Spv::Load | Spv::Variable | Spv::Function | Spv::Switch | Spv::BranchConditional), _) => {
                return;
            }
            (Some(Spv::LifetimeStart | Spv::LifetimeStop | Spv::LoopMerge | Spv::SelectionMerge), _) => return,
            (_, [ty, _, ids @ ..]) if matches!(body.module.definition(*ty), Definition::Type(_)) => {
                (Some(ids), Components::MAX)
            }
            (_, ids) => (Some(ids), Components::MAX),
        };
        ids.into_iter().flatten().for_each(|&id| self.need(body, id, components));
    }
}

impl Translator<'_> {
    /// Adds the function at a position to the plan.
    pub(in crate::spirv::translate) fn plan_function(&mut self, function: u32, outline: &Outline) -> Result<()> {
        let (module, variables) = (self.module, &outline.variables);
        let loads_vector = |inst: Inst| {
            matches!(*inst.operands, [ty, _, from, ..] if inst.op() == Some(Spv::Load)
                && module.vector(ty).is_some() && !variables.contains_key(&from) && !module.is_built_in(from))
        };
        if !module.body(function).any(loads_vector) {
            return Ok(());
        }
        if self.b.function.tuning.counts_heap() {
            self.check_size(module.body(function).filter(|inst| inst.op() != Some(Spv::Line)).count())?;
        }
        let body = Body::new(self, function)?;
        let turns: HashMap<u32, u32> = outline.order.iter().copied().zip(1..).collect();
        let turn = |position: u32| match body.block_at(position) {
            Some((label, _)) if label < position => turns.get(&label).copied().unwrap_or(u32::MAX),
            _ => 0,
        };
        for inst in module.body(function) {
            let is_load = |id: Id| body.definition(id).is_some_and(|inst| inst.op() == Some(Spv::Load));
            let found = match (inst.op(), inst.operands) {
                // To store just what was loaded is a copy, not a change to some components.
                (Some(Spv::Store), &[target, value, ..]) if !variables.contains_key(&target) && !is_load(value) => {
                    body.origin(value, Some(body.place(target))).map(|origin| (1, origin))
                }
                (Some(Spv::VectorExtractDynamic), &[_, _, vector, _]) => {
                    let is_near = || {
                        body.definition(vector)
                            .is_some_and(|load| body.block_at(load.position) == body.block_at(inst.position))
                    };
                    // A volatile load may move only to the extraction that goes with it.
                    let may_move = |origin: &Origin| !origin.volatile || is_load(vector) && is_near();
                    // Only a load that comes by way of a back edge can have a pointer that is not translated yet.
                    let is_known = |origin: &Origin| {
                        body.definition(origin.place.base)
                            .is_some_and(|base| turn(base.position) <= turn(inst.position))
                    };
                    body.origin(vector, None).filter(may_move).filter(is_known).map(|origin| (2, origin))
                }
                _ => None,
            };
            if let Some((index, origin)) = found {
                self.plan.follow(&body, inst, index, origin);
            }
        }
        for inst in module.body(function) {
            if let Some(wanted) = self.plan.wanted_later(&body, &inst) {
                self.plan.put_off.insert(inst.position, wanted);
            }
        }
        module.body(function).for_each(|inst| self.plan.note_needs(&body, &inst));
        // Running out of steps makes the lookups above find nothing.
        Ok(module.step()?)
    }
}
