//! Builds addresses, loads, stores and copies.

use alloc::vec::Vec;

use spirv::{MemoryAccess, Op};

use super::node::{Kind, Node, Tree};
use super::program::{Leaf, Linkage, Storage, Variable, VariableId};
use crate::types::{Member, Qualified, Shape, Space, Type};

/// A pointer that is known before the program runs: bytes past a variable, or past null.
#[derive(Clone, Copy)]
pub struct Address {
    pub variable: Option<VariableId>,
    pub offset: u64,
}

impl Tree {
    /// What a pointer points to. A node that has had an error points to an error.
    pub fn target(&self, pointer: Node) -> Qualified {
        self.types.pointee(self.ty(pointer)).unwrap_or(Type::ERROR.in_space(Space::Private))
    }

    pub fn add_variable(&mut self, ty: Qualified, storage: Storage) -> VariableId {
        let align = self.types.align(ty.ty);
        self.variables.push(Variable { name: None, ty, align, storage, value: None, owner: None });
        self.variables.len() - 1
    }

    pub fn address_of(&mut self, variable: VariableId) -> Node {
        let ty = self.types.pointer(self.variables[variable].ty);
        self.add(Kind::Variable(variable), ty, &[])
    }

    /// The address of a new private variable.
    pub fn temporary(&mut self, ty: Type) -> Node {
        let variable = self.add_variable(ty.in_space(Space::Private), Storage::Private);
        self.address_of(variable)
    }

    /// A new variable in constant memory.
    pub fn add_constant(&mut self, ty: Type, leaves: Vec<Leaf>) -> VariableId {
        self.add_variable(ty.in_space(Space::Constant), Storage::Static(Linkage::Internal, Some(leaves)))
    }

    /// The same address as a pointer to something else, perhaps into or out of the generic space.
    pub fn cast_pointer(&mut self, pointer: Node, to: Qualified) -> Node {
        let (from, ty) = (self.target(pointer).space, self.types.pointer(to));
        if self.kind(pointer) == Kind::Null {
            return self.add(Kind::Null, ty, &[]);
        }
        let in_old_space = self.types.pointer(Qualified { space: from, ..to });
        let pointer = self.bitcast(pointer, in_old_space);
        match from {
            _ if from == to.space => pointer,
            Space::Generic => self.op(Op::GenericCastToPtr, ty, &[pointer]),
            _ => self.op(Op::PtrCastToGeneric, ty, &[pointer]),
        }
    }

    /// An integer as SPIR-V's indices take it: signed, and as wide as an address.
    fn index(&mut self, integer: Node) -> Node {
        self.widen(integer, self.types.address(true))
    }

    /// Moves a pointer by a number of elements.
    pub fn advance(&mut self, pointer: Node, count: Node) -> Node {
        let count = self.index(count);
        self.op(Op::InBoundsPtrAccessChain, self.ty(pointer), &[pointer, count])
    }

    /// The address of an element of the array or vector at `address`.
    pub fn element(&mut self, address: Node, index: Node) -> Node {
        let whole = self.target(address);
        let element = match self.types.shape(whole.ty) {
            Shape::Array(element, None | Some(0)) => {
                let first = self.cast_pointer(address, whole.with(element));
                return self.advance(first, index);
            }
            Shape::Array(element, _) => element,
            _ => whole.ty.with_width(1),
        };
        let (ty, index) = (self.types.pointer(whole.with(element)), self.index(index));
        self.op(Op::InBoundsAccessChain, ty, &[address, index])
    }

    /// The address of a `ty` that lies some bytes into what is at `address`.
    pub fn inside(&mut self, address: Node, offset: u64, ty: Qualified) -> Node {
        if offset == 0 {
            return self.cast_pointer(address, ty);
        }
        let (bytes, count) = (self.cast_pointer(address, ty.with(Type::CHAR)), self.constant(Type::UINT, offset));
        let moved = self.advance(bytes, count);
        self.cast_pointer(moved, ty)
    }

    pub fn member(&mut self, address: Node, member: Member) -> Node {
        let Qualified { space, is_const, is_volatile, .. } = self.target(address);
        let own = member.ty;
        let ty =
            Qualified { space, is_const: is_const || own.is_const, is_volatile: is_volatile || own.is_volatile, ..own };
        let Some(field) = member.field else { return self.inside(address, member.offset, ty) };
        let stored = self.types.as_field(ty.ty);
        let (pointer, field) = (self.types.pointer(ty.with(stored)), self.uint(field));
        let address = self.op(Op::InBoundsAccessChain, pointer, &[address, field]);
        self.cast_pointer(address, ty)
    }

    /// Adds the operands that say how memory is accessed. A variable's own alignment goes without saying.
    fn access(&mut self, op: Op, ty: Type, operands: &[Node], align: u32, is_volatile: bool) -> Node {
        let is_aligned = op == Op::CopyMemory || !matches!(self.kind(operands[0]), Kind::Variable(_));
        if !is_aligned && !is_volatile {
            return self.add(Kind::Op(op), ty, operands);
        }
        let mask = MemoryAccess::ALIGNED | if is_volatile { MemoryAccess::VOLATILE } else { MemoryAccess::NONE };
        let more = [mask.bits(), align].map(|word| self.literal(word));
        self.add(Kind::Op(op), ty, &[operands, &more].concat())
    }

    /// `most` is the alignment that the address is sure to have, if that is less than its type's.
    pub fn load(&mut self, address: Node, most: u32) -> Node {
        let Qualified { ty, is_volatile, .. } = self.target(address);
        match self.kind(address) {
            Kind::Variable(variable) => self.variables[variable].value,
            _ => None,
        }
        .unwrap_or_else(|| self.access(Op::Load, ty, &[address], self.types.align(ty).min(most), is_volatile))
    }

    /// Stores a value, or copies an aggregate from its address.
    pub fn store(&mut self, address: Node, value: Node, most: u32) -> Node {
        let Qualified { ty, is_volatile, .. } = self.target(address);
        let align = self.types.align(ty).min(most);
        if self.types.is_aggregate(ty) {
            let is_volatile = is_volatile || self.target(value).is_volatile;
            self.access(Op::CopyMemory, Type::VOID, &[address, value], align.min(8), is_volatile)
        } else {
            self.access(Op::Store, Type::VOID, &[address, value], align, is_volatile)
        }
    }

    /// The address of a private copy of an aggregate.
    pub fn copy(&mut self, source: Node, most: u32) -> Node {
        let copy = self.temporary(self.target(source).ty);
        let store = self.store(copy, source, most);
        self.sequence(&[store, copy])
    }

    pub fn constant_address(&self, mut pointer: Node) -> Option<Address> {
        let mut offset = 0u64;
        loop {
            let (base, bytes) = match (self.kind(pointer), self.operands(pointer)) {
                (Kind::Null, _) => return Some(Address { variable: None, offset }),
                (Kind::Variable(variable), _) => {
                    let is_static = matches!(self.variables[variable].storage, Storage::Static(..));
                    return is_static.then_some(Address { variable: Some(variable), offset });
                }
                (Kind::Op(Op::ConvertUToPtr), &[integer]) => {
                    return Some(Address { variable: None, offset: offset.wrapping_add(self.bits(integer)?) });
                }
                (Kind::Op(Op::Bitcast | Op::PtrCastToGeneric | Op::GenericCastToPtr), &[base]) => (base, 0),
                (Kind::Op(op @ (Op::InBoundsAccessChain | Op::InBoundsPtrAccessChain)), &[base, index]) => {
                    let index = self.integer(index)? as u64;
                    match self.types.record(self.target(base).ty).filter(|_| op == Op::InBoundsAccessChain) {
                        Some(record) => (base, record.members.iter().find(|it| it.field == Some(index as u32))?.offset),
                        None => (base, index.wrapping_mul(self.types.size(self.target(pointer).ty))),
                    }
                }
                _ => return None,
            };
            (pointer, offset) = (base, offset.wrapping_add(bytes));
        }
    }

    /// A pointer as an integer, which is a constant for the usual definition of `offsetof`.
    pub fn pointer_to_integer(&mut self, pointer: Node) -> Node {
        let ty = self.types.address(false);
        match self.constant_address(pointer) {
            Some(Address { variable: None, offset }) => self.constant(ty, offset),
            _ => self.op(Op::ConvertPtrToU, ty, &[pointer]),
        }
    }
}
