//! An expression that has been read, and how to get or set its value.

use alloc::{format, vec::Vec};

use super::parser::Parser;
use super::state::Span;
use crate::text::sym;
use crate::tree::{Kind, Node, Storage};
use crate::types::{Qualified, Scalar, Shape, Space, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The node is the value, or for an aggregate its address.
    Value,
    /// The node is an object's address.
    Place,
    /// The node is a vector's address, and these are the indices of the chosen components, four bits each.
    Components(u64),
    /// The name of a function, which is the token with this index.
    Function(u32),
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub node: Node,
    pub ty: Qualified,
    pub form: Form,
    pub span: Span,
    /// The most that an object is aligned to, which is little in a packed struct.
    pub align: u32,
}

impl Operand {
    pub fn error(span: Span) -> Operand {
        Operand { node: Node::ERROR, ty: Type::ERROR.into(), form: Form::Value, span, align: u32::MAX }
    }

    pub fn is_error(&self) -> bool {
        self.ty.ty == Type::ERROR
    }

    /// The indices of the components that it chooses.
    pub fn lanes(&self) -> Option<Vec<u8>> {
        let Form::Components(packed) = self.form else { return None };
        Some((0..self.ty.ty.width()).map(|index| (packed >> (4 * index) & 15) as u8).collect())
    }
}

impl Parser<'_, '_> {
    pub(super) fn computed(&self, node: Node, span: Span) -> Operand {
        Operand { node, ty: self.tree.ty(node).into(), ..Operand::error(span) }
    }

    /// A value of a type that may be an aggregate.
    pub(super) fn typed(&self, node: Node, ty: Type, span: Span) -> Operand {
        if node == Node::ERROR { Operand::error(span) } else { Operand { node, ty: ty.into(), ..Operand::error(span) } }
    }

    /// The object at an address.
    pub(super) fn object(&self, address: Node, span: Span) -> Operand {
        let ty = self.tree.target(address);
        Operand { node: address, ty, form: Form::Place, span, align: ty.align().unwrap_or(u32::MAX) }
    }

    /// Reports an error, and gives what stands for the expression that has it.
    pub(super) fn invalid(&mut self, span: Span, message: impl Into<alloc::string::String>) -> Operand {
        self.error(span, message);
        Operand::error(span)
    }

    /// Whether it is the address of a whole private variable, which is cheapest to read and write whole.
    fn is_private_variable(&self, address: Node) -> bool {
        let Kind::Variable(id) = self.tree.kind(address) else { return false };
        matches!(self.tree.variables[id].storage, Storage::Private)
    }

    /// Loads an object, and turns an array into a pointer to its first element.
    pub(super) fn value(&mut self, operand: Operand) -> Operand {
        let Operand { node, ty: Qualified { ty, .. }, form, span, align } = operand;
        match (form, self.tree.types.shape(ty)) {
            (Form::Function(_), _) => {
                self.error(span, "a function can only be called: OpenCL C has no pointers to functions")
                    .help("put its arguments in parentheses after it");
                return Operand::error(span);
            }
            (Form::Value, _) | (_, Shape::Error) => return Operand { form: Form::Value, ..operand },
            (_, Shape::Record(_)) if !self.tree.types.is_complete(ty) => {
                return self.invalid(span, format!("`{}` is declared but not defined", self.type_name(ty)));
            }
            // Whatever takes the value may rely on its type's alignment.
            (_, Shape::Record(_)) if align < self.tree.types.align(ty) => {}
            (_, Shape::Record(_)) => return self.typed(node, ty, span),
            (_, Shape::Atomic(_) | Shape::AtomicFlag) => {
                self.error(span, "an atomic object cannot be read as a plain one").help("use `atomic_load`");
                return Operand::error(span);
            }
            _ => self.check_half(ty, span),
        }
        let outer = self.tree.at;
        self.locate(span);
        let node = match (operand.lanes().as_deref(), self.tree.types.shape(ty)) {
            (None, Shape::Array(..)) => {
                let zero = self.tree.uint(0);
                self.tree.element(node, zero)
            }
            (None, Shape::Record(_)) => self.tree.copy(node, align),
            (None, Shape::Void) => self.tree.add(Kind::Sequence, Type::VOID, &[node]),
            (None, _) => self.tree.load(node, align),
            (Some(&[lane]), _) if !self.is_whole(node, lane) => {
                let index = self.tree.uint(lane.into());
                let address = self.tree.element(node, index);
                self.tree.load(address, align)
            }
            (Some(lanes), _) => {
                let whole = self.tree.load(node, align);
                self.tree.swizzle(whole, lanes)
            }
        };
        self.tree.at = outer;
        if self.tree.types.record(ty).is_some() { self.typed(node, ty, span) } else { self.computed(node, span) }
    }

    /// Whether one component of the vector at an address is read by reading all of it.
    fn is_whole(&self, address: Node, lane: u8) -> bool {
        let is_known = matches!(self.tree.kind(address), Kind::Variable(id) if self.tree.variables[id].value.is_some());
        is_known || self.is_private_variable(address) || lane >= self.tree.target(address).ty.width()
    }

    /// Without its extension, `half` is only a format for `vload_half` and `vstore_half`.
    pub(super) fn check_half(&mut self, ty: Type, span: Span) {
        if ty == Type::scalar(Scalar::Half) && !self.pragmas().enables_half && self.excused.insert(sym::HALF) {
            let help = match self.dialect.has_half {
                true => "put `#pragma OPENCL EXTENSION cl_khr_fp16 : enable` first, or use `vload_half`",
                false => "the device does not have `cl_khr_fp16`: use `vload_half` and `vstore_half`",
            };
            self.error(span, "values of type `half` are not enabled").help(help);
        }
    }

    /// Says whether an operand can be assigned to, and if not reports why.
    pub(super) fn check_assignable(&mut self, target: Operand) -> bool {
        let (ty, lanes) = (target.ty, target.lanes().unwrap_or_default());
        let problem = match (target.form, self.tree.types.shape(ty.ty)) {
            (Form::Value | Form::Place, Shape::Error) => return false,
            (Form::Value | Form::Function(_), _) | (_, Shape::Void) => "it is not a variable or a place in memory",
            (_, Shape::Array(..)) => "it is an array, whose elements must be assigned one by one",
            (_, Shape::Image(..) | Shape::Sampler) => "images and samplers cannot be changed",
            (_, Shape::Atomic(_) | Shape::AtomicFlag) => "it is atomic, and needs `atomic_store` or `atomic_init`",
            _ if ty.space == Space::Constant => "it is in `constant` memory",
            _ if ty.is_const => "it is `const`",
            _ if self.tree.types.record(ty.ty).is_some_and(|record| record.has_const) => "it has a `const` member",
            _ if (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index])) => "it names a component twice",
            _ => {
                self.check_half(ty.ty, target.span);
                return true;
            }
        };
        self.error(target.span, format!("this cannot be changed: {problem}"));
        false
    }

    /// Stores a value of the target's type. In memory that others may see, only the chosen components are written.
    pub(super) fn store(&mut self, target: Operand, value: Node) -> Node {
        let Some(lanes) = target.lanes() else { return self.tree.store(target.node, value, target.align) };
        if self.is_private_variable(target.node) {
            let old = self.tree.load(target.node, target.align);
            let new = self.tree.insert(old, &lanes, value);
            return self.tree.store(target.node, new, target.align);
        }
        let (mut stores, width) = (Vec::from([target.node]), self.tree.target(target.node).ty.width());
        for (index, &lane) in lanes.iter().enumerate().filter(|&(_, &lane)| lane < width) {
            let part = if lanes.len() == 1 { value } else { self.tree.swizzle(value, &[index as u8]) };
            let lane = self.tree.uint(lane.into());
            let address = self.tree.element(target.node, lane);
            stores.push(self.tree.store(address, part, target.align));
        }
        self.tree.sequence(&stores)
    }

    /// Whether a scalar is true.
    pub(super) fn condition(&mut self, operand: Operand) -> Node {
        let Operand { node, ty: Qualified { ty, .. }, span, .. } = self.value(operand);
        match self.tree.types.shape(ty) {
            Shape::Number(_, 1) | Shape::Pointer(_) => return self.tree.truth(node),
            Shape::Error => {}
            shape => {
                let error = self
                    .error(span, format!("a condition must be a number or a pointer, not `{}`", self.type_name(ty)));
                if let Shape::Number(..) = shape {
                    error.help("`any(...)` and `all(...)` turn a comparison of vectors into one answer");
                }
            }
        }
        self.tree.undefined(Type::TRUTH)
    }

    /// The value of an operand that must be a constant integer, unless that has had an error.
    pub(super) fn constant_integer(&mut self, operand: Operand, what: &str) -> Option<i128> {
        let operand = self.value(operand);
        let value = self.tree.integer(operand.node);
        if value.is_none() && !operand.is_error() {
            self.error(operand.span, format!("{what} must be an integer that is known when the program is compiled"));
        }
        value
    }
}
