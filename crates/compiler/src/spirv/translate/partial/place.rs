//! Where a function's pointers point, and what may be written between two of its instructions.

use alloc::{vec, vec::Vec};

use spirv::{FunctionParameterAttribute, Op as Spv, OpenclStd100Op as Std, StorageClass};

use super::Components;
use crate::collections::HashMap;
use crate::spirv::log::Result;
use crate::spirv::module::{Definition, Module};
use crate::spirv::translate::Translator;
use crate::spirv::translate::function::ends_block;
use crate::spirv::types::{Id, Shape};
use crate::spirv::words::Inst;

/// How many casts and access chains a pointer is traced through.
const MAX_TRACE: usize = 16;

/// A pointer, as a constant number of bytes from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub base: Id,
    pub offset: u64,
    /// What `base` is made from in turn, which is often a parameter or a variable.
    root: Id,
}

/// An index of one function.
pub struct Body<'m> {
    pub module: &'m Module,
    /// The position of the instruction that defines each value and each label.
    definitions: HashMap<Id, u32>,
    /// The positions of the first and the last instruction of each block, in order.
    blocks: Vec<(u32, u32)>,
    /// For each branch, its target's label and the position of the branch, in order.
    edges: Vec<(Id, u32)>,
}

impl<'m> Body<'m> {
    pub fn new(translator: &Translator<'m>, function: u32) -> Result<Self> {
        let module = translator.module;
        let mut body = Self { module, definitions: HashMap::default(), blocks: Vec::new(), edges: Vec::new() };
        let mut label = function;
        for inst in module.body(function) {
            match *inst.operands {
                [id] if inst.op() == Some(Spv::Label) => {
                    label = inst.position;
                    body.definitions.insert(id, label);
                }
                _ if ends_block(&inst) => {
                    body.blocks.push((label, inst.position));
                    let targets = translator.targets(Some(inst.position))?;
                    body.edges.extend(targets.into_iter().map(|target| (target, inst.position)));
                }
                [ty, id, ..] if matches!(module.definition(ty), Definition::Type(_)) => {
                    body.definitions.insert(id, inst.position);
                }
                _ => {}
            }
        }
        crate::collections::sort(&mut body.edges);
        Ok(body)
    }

    /// The instruction that defines a value, in this function or at module scope.
    pub fn definition(&self, id: Id) -> Option<Inst<'m>> {
        let position = match self.module.definition(id) {
            Definition::Constant(position) => position,
            Definition::Global(index) => self.module.globals.get(index as usize)?.position,
            _ => *self.definitions.get(&id)?,
        };
        self.module.inst(position).ok()
    }

    pub fn type_of(&self, id: Id) -> Option<Id> {
        self.definition(id)?.operands.first().copied()
    }

    /// The first and the last position of the block around a position.
    pub fn block_at(&self, position: u32) -> Option<(u32, u32)> {
        self.blocks.get(self.blocks.partition_point(|&(_, end)| end < position)).copied()
    }

    pub fn place(&self, pointer: Id) -> Place {
        let mut place = Place { base: pointer, offset: 0, root: pointer };
        for _ in 0..MAX_TRACE {
            let Some(inst) = self.definition(place.root) else { break };
            let from = inst.operands.get(2).copied().unwrap_or(0);
            let Some((_, pointee)) = self.pointer_type(from) else { break };
            let bytes = match inst.op() {
                Some(Spv::Bitcast | Spv::PtrCastToGeneric | Spv::GenericCastToPtr) => Some(0),
                Some(Spv::AccessChain | Spv::InBoundsAccessChain) => self.distance(pointee, false, inst.rest(3)),
                Some(Spv::PtrAccessChain | Spv::InBoundsPtrAccessChain) => self.distance(pointee, true, inst.rest(3)),
                _ => break,
            };
            if let Some(bytes) = bytes.filter(|_| place.base == place.root) {
                (place.base, place.offset) = (from, place.offset.wrapping_add(bytes));
            }
            place.root = from;
        }
        place
    }

    fn pointer_type(&self, id: Id) -> Option<(StorageClass, Id)> {
        let Shape::Pointer(class, pointee) = self.module.declared_type(self.type_of(id)?).ok()?.shape else {
            return None;
        };
        Some((class, pointee))
    }

    /// The bytes by which an access chain moves a pointer to `ty`, if its indices are constants.
    fn distance(&self, mut ty: Id, mut has_element: bool, indices: &[Id]) -> Option<u64> {
        let (module, mut bytes) = (self.module, 0u64);
        for &id in indices {
            let Definition::Constant(_) = module.definition(id) else { return None };
            let spare = 64 - module.numbers(self.type_of(id)?).ok()?.0.bits();
            let index = ((module.integer_constant(id).ok()? << spare) as i64 >> spare) as u64;
            let step;
            (ty, step, _) = if core::mem::take(&mut has_element) {
                (ty, index.wrapping_mul(module.ty(ty).ok()?.size), 0)
            } else {
                module.member(ty, index).ok()?
            };
            bytes = bytes.wrapping_add(step);
        }
        Some(bytes)
    }

    /// Whether a place may be in memory that other work-items have too, or that the host gave its size.
    pub fn is_shared(&self, place: Place) -> bool {
        !self.module.is_built_in(place.root)
            && self.pointer_type(place.root).is_some_and(|(class, _)| class != StorageClass::Function)
    }

    /// The components of the vector at `place` that may be written after `value` is defined, and before the position
    /// `user` is reached with it. A store of `value` itself does not count. `None` means that any may be.
    pub fn written_between(&self, value: Id, user: u32, place: Place) -> Option<Components> {
        let (definition, base) = (self.definition(value)?, self.definitions.get(&place.base));
        let (number, count) = self.module.vector(definition.word(0).ok()?)?;
        let (mut pending, mut seen, mut written) = (vec![user], HashMap::<u32, u32>::default(), 0);
        while let Some(end) = pending.pop() {
            let (label, _) = self.block_at(end)?;
            let is_defined_here = (label..end).contains(&definition.position);
            // A block's phis all take their values at once.
            let start = if is_defined_here && definition.op() != Some(Spv::Phi) { definition.end() } else { label };
            for inst in self.module.instructions(start).take_while(|inst| inst.position < end) {
                if Some(&inst.position) == base {
                    return None;
                } else if let (Some(Spv::Store), &[target, stored, ..]) = (inst.op(), inst.operands) {
                    let other = self.place(target);
                    if other.base != place.base {
                        self.are_apart(place.root, other.root).then_some(())?;
                    } else if (other, stored) != (place, value) {
                        let sizes = [self.module.ty(self.type_of(stored)?).ok()?.size, number.bytes().into()];
                        written |= self.overlap(other.offset.wrapping_sub(place.offset), sizes, count);
                    }
                } else if !self.only_reads(&inst) {
                    return None;
                }
            }
            if !is_defined_here {
                let id = self.module.inst(label).ok()?.word(0).ok()?;
                let incoming = self.edges[self.edges.partition_point(|&(target, _)| target < id)..].iter();
                let branches = incoming.take_while(|&&(target, _)| target == id).map(|&(_, branch)| branch);
                pending.extend(branches.filter(|&branch| seen.insert(branch, 0).is_none()));
            }
        }
        Some(written)
    }

    /// Which of a vector's `count` components a write at `start` bytes from it touches.
    fn overlap(&self, start: u64, [size, component_size]: [u64; 2], count: usize) -> Components {
        let is_within = |a: u64, b: u64, size: u64| a.wrapping_sub(b) & self.module.address_width.mask() < size;
        (0..count).fold(0, |all, index| {
            let offset = index as u64 * component_size;
            all | u32::from(is_within(offset, start, size) || is_within(start, offset, component_size)) << index
        })
    }

    /// Whether pointers that are made from these two are sure to lead to different memory.
    fn are_apart(&self, a: Id, b: Id) -> bool {
        let class = |id| self.pointer_type(id).map(|(class, _)| class).filter(|&class| class != StorageClass::Generic);
        let is = |op: Spv, id| self.definition(id).is_some_and(|inst| inst.opcode == op as u16);
        let is_named = |id| is(Spv::Variable, id) || is(Spv::FunctionParameter, id);
        let is_restricted = |id| self.module.has_attribute(id, FunctionParameterAttribute::NoAlias);
        let one_is_alone = is(Spv::Variable, a) && is(Spv::Variable, b) || is_restricted(a) || is_restricted(b);
        class(a).zip(class(b)).is_some_and(|(a, b)| a != b) || a != b && is_named(a) && is_named(b) && one_is_alone
    }

    /// Whether an instruction neither writes memory nor lets another work-item's writes be seen.
    fn only_reads(&self, inst: &Inst) -> bool {
        let is_among = |first: Spv, last: Spv| (first as u16..=last as u16).contains(&inst.opcode);
        match (inst.op(), inst.operands) {
            (Some(Spv::ExtInst), &[_, _, _, number, ..]) => {
                use Std::{fract, frexp, lgamma_r, modf, remquo, sincos, vstorea_halfn, vstorea_halfn_r, vstoren};
                let is_store = (Std::vstore_half as u32..=Std::vstore_halfn_r as u32).contains(&number);
                let others = [fract, frexp, lgamma_r, modf, remquo, sincos, vstoren, vstorea_halfn, vstorea_halfn_r];
                !is_store && others.iter().all(|&function| function as u32 != number)
            }
            (Some(Spv::FunctionCall), &[_, _, callee, ..]) => {
                self.module.import_name(callee).is_some_and(|symbol| Translator::is_pure(&symbol))
            }
            (Some(Spv::Nop | Spv::Undef | Spv::Line | Spv::NoLine | Spv::Variable | Spv::Load), _) => true,
            (Some(Spv::ImageWrite), _) => false,
            _ => is_among(Spv::AccessChain, Spv::BitCount) || is_among(Spv::Phi, Spv::LifetimeStop),
        }
    }
}
