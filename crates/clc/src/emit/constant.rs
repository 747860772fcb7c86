//! Constants, and the variables at module scope.
//!
//! An initial value has its variable's own type where it can. A union, padding, a long array or a mostly empty one
//! makes it a packed struct of its values and of the gaps between them, and uses of the variable then cast its address.

use alloc::vec::Vec;

use spirv::{Capability, Decoration, LinkageType, Op};

use super::emitter::Emitter;
use super::writer::{Id, push, string};
use crate::tree::{Address, Kind, Leaf, Linkage, Node, Storage, VariableId};
use crate::types::{Shape, Space, Type};

/// The most elements of one constant array, and members of one constant struct, within SPIR-V's limits.
const MAX_ELEMENTS: usize = 1 << 15;
const MAX_MEMBERS: usize = 1 << 13;

/// A constant's type and the constant.
type Typed = (Id, Id);

impl Emitter<'_> {
    pub(super) fn number(&mut self, ty: Type, bits: u64) -> Id {
        let id = Some(self.ty(ty));
        match ty {
            Type::TRUTH => self.out.unique(if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, id, &[]),
            Type::SAMPLER => {
                self.out.require(Capability::LiteralSampler);
                self.out.unique(Op::ConstantSampler, id, &[bits as u32 >> 1 & 7, bits as u32 & 1, bits as u32 >> 5 & 1])
            }
            _ => self.out.unique(Op::Constant, id, &self.words(ty, bits)),
        }
    }

    pub(super) fn words(&self, ty: Type, bits: u64) -> Vec<u32> {
        [bits as u32, (bits >> 32) as u32][..self.tree.types.size(ty).div_ceil(4) as usize].into()
    }

    pub(super) fn specialization(&mut self, ty: Type, number: u32, default: u64) -> Id {
        let (words, ty) = (self.words(ty, default), self.ty(ty));
        *self.specializations.entry((number, ty)).or_insert_with(|| {
            let id = self.out.fresh(Op::SpecConstant, Some(ty), &words);
            self.out.decorate(id, Decoration::SpecId, &[number]);
            id
        })
    }

    /// A number, a vector, or an address that is known.
    pub(super) fn constant(&mut self, node: Node) -> Id {
        let (tree, ty) = (self.tree, self.ty(self.tree.ty(node)));
        match (tree.kind(node), tree.constant_address(node)) {
            (Kind::Constant(bits), _) => self.number(tree.ty(node), bits),
            (Kind::Vector, _) => {
                let parts: Vec<Id> = tree.operands(node).iter().map(|&part| self.constant(part)).collect();
                self.out.unique(Op::ConstantComposite, Some(ty), &parts)
            }
            (_, None) => self.out.unique(Op::Undef, Some(ty), &[]),
            (_, Some(Address { variable: None, offset: 0 })) => self.null(ty),
            (_, Some(Address { variable: None, offset })) => {
                let address = self.number(tree.types.address(false), offset);
                self.computed(Op::ConvertUToPtr, ty, &[address])
            }
            (_, Some(Address { variable: Some(variable), offset })) => self.address(variable, offset, node),
        }
    }

    fn null(&mut self, ty: Id) -> Id {
        self.out.unique(Op::ConstantNull, Some(ty), &[])
    }

    fn computed(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        let id = self.out.unique(Op::SpecConstantOp, Some(ty), &[&[op as u32], operands].concat());
        self.computed.insert(id);
        id
    }

    /// An address in a variable, as a pointer of the node's type.
    fn address(&mut self, variable: VariableId, offset: u64, node: Node) -> Id {
        let (space, byte, to) = (self.tree.variables[variable].ty.space, self.ty(Type::CHAR), self.tree.target(node));
        let (bytes, offset) =
            (self.pointer_type(space.class(), byte), self.number(self.tree.types.address(false), offset));
        let start = self.computed(Op::Bitcast, bytes, &[self.variables[&variable].0]);
        let moved = self.computed(Op::InBoundsPtrAccessChain, bytes, &[start, offset]);
        let pointee = if to.ty == Type::VOID { byte } else { self.ty(to.ty) };
        let [named, wanted] = [space, to.space].map(|space| self.pointer_type(space.class(), pointee));
        let typed = self.computed(Op::Bitcast, named, &[moved]);
        if to.space == Space::Generic { self.computed(Op::PtrCastToGeneric, wanted, &[typed]) } else { typed }
    }

    pub(super) fn global(&mut self, variable: VariableId) {
        let (own, id) = (&self.tree.variables[variable], self.variables[&variable].0);
        let (ty, initial) = match &own.storage {
            Storage::Static(_, Some(leaves)) if own.ty.ty != Type::SAMPLER => {
                let (ty, value) = self.initial_value(own.ty.ty, leaves);
                (ty, Some(value))
            }
            _ => (self.ty(own.ty.ty), None),
        };
        let class = own.ty.space.class();
        let pointer = self.pointer_type(class, ty);
        push(&mut self.out.globals, Op::Variable, &[&[pointer, id, class as u32], initial.as_slice()]);
        self.variables.insert(variable, (id, pointer));
        self.annotate(variable, id);
        if own.ty.space == Space::Constant {
            self.out.decorate(id, Decoration::Constant, &[]);
        }
        if let (Storage::Static(Linkage::External, leaves), Some(name)) = (&own.storage, own.name) {
            self.link(id, self.text.symbols.text(name.text), leaves.is_some());
        }
    }

    /// Gives a variable its name, and its alignment unless its type says that.
    pub(super) fn annotate(&mut self, variable: VariableId, id: Id) {
        let variable = &self.tree.variables[variable];
        variable.name.into_iter().for_each(|name| self.out.name(id, self.text.symbols.text(name.text)));
        if self.tree.types.is_aggregate(variable.ty.ty) || variable.align != self.tree.types.align(variable.ty.ty) {
            self.out.decorate(id, Decoration::Alignment, &[variable.align]);
        }
    }

    /// Exports or imports something, if the unit is to be linked.
    pub(super) fn link(&mut self, id: Id, name: &str, is_defined: bool) {
        if self.dialect.options.is_for_linking {
            let linkage = if is_defined { LinkageType::Export } else { LinkageType::Import };
            self.out.require(Capability::Linkage);
            self.out.decorate(id, Decoration::LinkageAttributes, &[string(name), [linkage as u32].into()].concat());
        }
    }

    fn initial_value(&mut self, ty: Type, leaves: &[Leaf]) -> Typed {
        let covered: u64 = leaves.iter().map(|leaf| self.tree.types.size(leaf.ty)).sum();
        if leaves.is_empty() || self.tree.types.size(ty) <= 1024 + 16 * covered && self.is_regular(ty) {
            (self.ty(ty), self.structured(ty, 0, leaves))
        } else {
            self.flat(self.tree.types.size(ty), leaves)
        }
    }

    fn is_regular(&mut self, ty: Type) -> bool {
        if let Some(&known) = self.is_regular.get(&ty) {
            return known;
        }
        let is_regular = match (self.tree.types.shape(ty), self.tree.types.record(ty)) {
            (Shape::Array(element, length), _) => matches!(length, Some(1..=65_000)) && self.is_regular(element),
            (_, Some(record)) => {
                let is_plain =
                    !record.is_union && record.members.iter().map(|it| it.ty.ty).eq(record.fields.iter().copied());
                is_plain && record.fields.iter().all(|&field| self.is_regular(field))
            }
            _ => true,
        };
        self.is_regular.insert(ty, is_regular);
        is_regular
    }

    /// The value of the `ty` at `offset`, which holds just these leaves.
    fn structured(&mut self, ty: Type, offset: u64, mut leaves: &[Leaf]) -> Id {
        let (types, id) = (&self.tree.types, self.ty(ty));
        let parts: Vec<(Type, u64)> = match (leaves, types.shape(ty), types.record(ty)) {
            ([], ..) => return self.null(id),
            (_, Shape::Array(element, length), _) => {
                (0..length.unwrap_or(0)).map(|it| (element, it * types.size(element))).collect()
            }
            (.., Some(record)) => record.members.iter().map(|member| (member.ty.ty, member.offset)).collect(),
            ([leaf, ..], ..) => return self.constant(leaf.value),
        };
        let mut values = Vec::with_capacity(parts.len());
        for (ty, start) in parts {
            let (own, rest) =
                leaves.split_at(leaves.iter().take_while(|leaf| leaf.offset < offset + start + types.size(ty)).count());
            values.push(self.structured(ty, offset + start, own));
            leaves = rest;
        }
        self.composite(id, &values).1
    }

    fn composite(&mut self, ty: Id, values: &[Id]) -> Typed {
        let is_computed = values.iter().any(|value| self.computed.contains(value));
        let id = self.out.fresh(
            if is_computed { Op::SpecConstantComposite } else { Op::ConstantComposite },
            Some(ty),
            values,
        );
        self.computed.extend(is_computed.then_some(id));
        (ty, id)
    }

    /// An array of constants that have one type, and otherwise a packed struct.
    fn join(&mut self, parts: &[Typed]) -> Typed {
        let (types, values): (Vec<Id>, Vec<Id>) = parts.iter().copied().unzip();
        let ty = match types[..] {
            [_] => return parts[0],
            [first, ..] if types.iter().all(|&ty| ty == first) => self.array_type(first, types.len() as u64),
            _ => self.struct_type(&types, true),
        };
        self.composite(ty, &values)
    }

    fn flat(&mut self, size: u64, leaves: &[Leaf]) -> Typed {
        let (mut parts, mut end) = (Vec::new(), 0);
        for leaf in leaves.iter().map(Some).chain([None]) {
            let start = leaf.map_or(size, |leaf| leaf.offset);
            if start > end {
                let byte = self.ty(Type::CHAR);
                let gap = self.array_type(byte, start - end);
                parts.push((gap, self.null(gap)));
            }
            if let Some(leaf) = leaf {
                parts.push((self.ty(leaf.ty), self.constant(leaf.value)));
                end = start + self.tree.types.size(leaf.ty);
            }
        }
        let runs = parts.chunk_by(|a, b| a.0 == b.0).flat_map(|run| run.chunks(MAX_ELEMENTS));
        let mut parts: Vec<Typed> = runs.map(|run| self.join(run)).collect();
        while parts.len() > MAX_MEMBERS {
            parts = parts.chunks(MAX_MEMBERS).map(|chunk| self.join(chunk)).collect();
        }
        self.join(&parts)
    }
}
