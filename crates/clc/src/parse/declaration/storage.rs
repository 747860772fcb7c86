//! Gives objects their initial values: as data for those that last, and by stores for those in a function.

use alloc::{format, vec::Vec};

use crate::limits;
use crate::parse::operand::Operand;
use crate::parse::parser::{Parser, Result};
use crate::parse::state::Span;
use crate::tree::{Action, Leaf, Linkage, Node, Storage, VariableId};
use crate::types::{Qualified, Space, Type};

/// More constants than this are copied from a table.
const MAX_STORES: usize = 16;

impl Parser<'_, '_> {
    pub(in crate::parse) fn count_initial_values(&mut self, more: usize, span: Span) -> Result<()> {
        self.initial_values = self.initial_values.saturating_add(more);
        if self.initial_values > limits::INITIAL_VALUES {
            return Err(self.exceeded(span, "the initialisers have too many values", limits::INITIAL_VALUES as u64));
        }
        Ok(())
    }

    /// Reads a variable's initialiser, after the `=` at `sign`.
    pub(super) fn initialize(&mut self, variable: Option<VariableId>, sign: Span) -> Result<()> {
        let ty = variable.map_or(Type::ERROR.into(), |id| self.tree.variables[id].ty);
        let outer =
            core::mem::replace(&mut self.is_in_static_initializer, matches!(ty.space, Space::Global | Space::Constant));
        let initial = self.initializer(ty.ty);
        self.is_in_static_initializer = outer;
        let (ty, leaves) =
            initial.inspect_err(|_| variable.into_iter().for_each(|id| self.tree.variables[id].ty.ty = Type::ERROR))?;
        if let Some(id) = variable {
            self.give_value(id, ty, leaves, sign);
        }
        Ok(())
    }

    fn give_value(&mut self, id: VariableId, ty: Type, leaves: Vec<Leaf>, sign: Span) {
        let is_complete = self.tree.types.is_complete(ty);
        let known = leaves
            .first()
            .map(|leaf| leaf.value)
            .filter(|&value| self.tree.ty(value) == ty && self.tree.is_constant(value));
        let variable = &mut self.tree.variables[id];
        let is_fixed = (variable.ty.is_const || variable.ty.space == Space::Constant || ty == Type::SAMPLER)
            && !variable.ty.is_volatile;
        (variable.ty.ty, variable.value) = (ty, known.filter(|_| is_fixed));
        match &mut variable.storage {
            _ if !is_complete => _ = self.error(sign, format!("the size of `{}` is not known", self.type_name(ty))),
            Storage::Local => {
                self.error(sign, "a `local` variable cannot have an initial value")
                    .help("assign it in the kernel, and call `barrier` before other work-items read it");
            }
            Storage::Static(_, Some(earlier)) if !earlier.is_empty() => {
                _ = self.error(sign, "this variable already has an initial value")
            }
            // A sampler is not kept in memory.
            Storage::Static(linkage, slot) if ty == Type::SAMPLER => {
                (*linkage, *slot, variable.value) = (Linkage::Internal, Some(Vec::new()), known)
            }
            Storage::Static(_, slot) => *slot = Some(leaves),
            Storage::Private => {
                let address = self.tree.address_of(id);
                self.tree.at =
                    self.tree.variables[id].name.map_or(self.tree.at, |name| self.text.map.root(name.origin));
                let stores = self.fill(address, leaves);
                self.add_step(Action::Evaluate(stores));
            }
        }
    }

    /// `(type){...}`, from the brace.
    pub(in crate::parse) fn compound_literal(&mut self, ty: Qualified, start: Span) -> Result<Operand> {
        let (own, leaves) = self.initializer(ty.ty)?;
        Ok(self.literal_object(ty.with(own), leaves, self.since(start)))
    }

    /// A union that holds a value of the type of one of its members.
    pub(in crate::parse) fn union_of(&mut self, operand: Operand, union: Type, span: Span) -> Operand {
        let (ty, value) = self.leaf_value(operand.ty.ty, operand);
        let leaves = Vec::from_iter((value != Node::ERROR).then_some(Leaf { offset: 0, ty, value }));
        let mut object = self.literal_object(union.into(), leaves, span);
        object.ty.is_const = true;
        object
    }

    fn literal_object(&mut self, ty: Qualified, leaves: Vec<Leaf>, span: Span) -> Operand {
        let is_static = self.is_in_static_initializer || self.current.function.is_none();
        self.locate(span);
        let address = match leaves[..] {
            _ if ty.ty == Type::ERROR => return Operand::error(span),
            _ if !self.tree.types.is_complete(ty.ty) => {
                return self.invalid(span, "the size of this type is not known");
            }
            [Leaf { value, .. }] if is_static && !self.tree.types.is_aggregate(ty.ty) => {
                return self.computed(value, span);
            }
            _ if is_static => {
                let is_global = self.dialect.has_global_variables && ty.space != Space::Constant;
                let ty = Qualified { space: if is_global { Space::Global } else { Space::Constant }, ..ty };
                let variable = self.tree.add_variable(ty, Storage::Static(Linkage::Internal, Some(leaves)));
                self.tree.address_of(variable)
            }
            _ => {
                let address = self.tree.temporary(ty.ty);
                let stores = self.fill(address, leaves);
                self.tree.sequence(&[stores, address])
            }
        };
        self.object(address, span)
    }

    /// Sets all of the private object at an address.
    fn fill(&mut self, address: Node, mut leaves: Vec<Leaf>) -> Node {
        let (whole, mut stores) = (self.tree.target(address), Vec::new());
        let covered: u64 = leaves.iter().map(|leaf| self.tree.types.size(leaf.ty)).sum();
        let constants = leaves.iter().filter(|leaf| self.tree.is_constant(leaf.value)).count();
        if covered < self.tree.types.size(whole.ty) || constants > MAX_STORES {
            let table = leaves.extract_if(.., |leaf| self.tree.is_constant(leaf.value)).collect();
            let table = self.tree.add_constant(whole.ty, table);
            let source = self.tree.address_of(table);
            stores.push(self.tree.store(address, source, u32::MAX));
        }
        for Leaf { offset, ty, value } in leaves {
            let (place, most) =
                (self.tree.inside(address, offset, whole.with(ty)), 1 << offset.trailing_zeros().min(31));
            stores.push(self.tree.store(place, value, self.tree.types.align(whole.ty).min(most)));
        }
        self.tree.sequence(&stores)
    }
}
