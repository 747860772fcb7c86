//! The nodes of expressions.

use alloc::vec::Vec;

use spirv::{BuiltIn, FPRoundingMode, Op, OpenclStd100Op as Std};

pub use super::program::Node;
use super::program::{Function, FunctionId, Variable, VariableId};
use crate::types::{Type, Types};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The bits of a scalar or of a sampler.
    Constant(u64),
    /// A vector whose operands are its components, all constants.
    Vector,
    /// A scalar that the host may set, with its id and the bits of its default.
    Specialization(u32, u64),
    /// A null pointer or event.
    Null,
    Undefined,
    /// A word that stands in its instruction as it is.
    Literal(u32),
    /// The variable's address.
    Variable(VariableId),
    /// The value of a built-in variable.
    Input(BuiltIn),
    /// Has a result unless its type is `void`.
    Op(Op),
    /// A conversion with a rounding mode, and whether it saturates.
    Rounded(Op, Option<FPRoundingMode>, bool),
    Extended(Std),
    Call(FunctionId),
    /// Evaluates its first operand, and by that only one of the other two.
    Choose,
    /// Evaluates its second operand for as long as its first holds. Both are evaluated anew on each turn, but for the
    /// nodes in them that were met before.
    While,
    /// Has the value of its last operand.
    Sequence,
    /// Runs a list of the function's steps, and then has the value of its operand if there is one.
    Steps(usize),
}

struct Entry {
    kind: Kind,
    ty: Type,
    at: u32,
    /// Its operands start here, and end where the next node's start.
    start: u32,
}

pub struct Tree {
    pub types: Types,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    /// The place in the text that new nodes get.
    pub at: u32,
    pub(super) is_big_endian: bool,
    entries: Vec<Entry>,
    operands: Vec<Node>,
}

impl Node {
    /// Stands for what has had an error.
    pub const ERROR: Node = Node(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Tree {
    pub fn new(types: Types, is_big_endian: bool) -> Tree {
        let entries = [Entry { kind: Kind::Undefined, ty: Type::ERROR, at: 0, start: 0 }].into();
        Tree {
            types,
            variables: Vec::new(),
            functions: Vec::new(),
            at: 0,
            is_big_endian,
            entries,
            operands: Vec::new(),
        }
    }

    pub fn node_count(&self) -> usize {
        self.entries.len()
    }

    /// Adds a node as it is.
    pub fn add(&mut self, kind: Kind, ty: Type, operands: &[Node]) -> Node {
        self.entries.push(Entry { kind, ty, at: self.at, start: self.operands.len() as u32 });
        self.operands.extend_from_slice(operands);
        Node(self.entries.len() as u32 - 1)
    }

    pub fn kind(&self, node: Node) -> Kind {
        self.entries[node.index()].kind
    }

    pub fn ty(&self, node: Node) -> Type {
        self.entries[node.index()].ty
    }

    pub fn place(&self, node: Node) -> u32 {
        self.entries[node.index()].at
    }

    pub fn operands(&self, node: Node) -> &[Node] {
        let end = self.entries.get(node.index() + 1).map_or(self.operands.len(), |next| next.start as usize);
        &self.operands[self.entries[node.index()].start as usize..end]
    }

    pub fn literal(&mut self, word: u32) -> Node {
        self.add(Kind::Literal(word), Type::VOID, &[])
    }

    pub fn undefined(&mut self, ty: Type) -> Node {
        self.add(Kind::Undefined, ty, &[])
    }

    /// A value of type `void`.
    pub fn nothing(&mut self) -> Node {
        self.add(Kind::Sequence, Type::VOID, &[])
    }

    pub fn sequence(&mut self, nodes: &[Node]) -> Node {
        match *nodes {
            [] => self.nothing(),
            [only] => only,
            [.., last] => self.add(Kind::Sequence, self.ty(last), nodes),
        }
    }

    pub fn choose(&mut self, test: Node, if_true: Node, if_false: Node) -> Node {
        match self.bits(test) {
            Some(0) => if_false,
            Some(_) => if_true,
            None => self.add(Kind::Choose, self.ty(if_true), &[test, if_true, if_false]),
        }
    }

    /// A scalar with these bits, or a vector with them in each component.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Node {
        self.constants(ty, &[bits; 16][..ty.width().into()])
    }

    pub fn constants(&mut self, ty: Type, parts: &[u64]) -> Node {
        let scalar = ty.with_width(1);
        let mut part = |bits| self.add(Kind::Constant(ty.component().map_or(bits, |it| it.wrap(bits))), scalar, &[]);
        if let [bits] = *parts {
            return part(bits);
        }
        let parts: Vec<Node> = parts.iter().map(|&bits| part(bits)).collect();
        self.add(Kind::Vector, ty, &parts)
    }

    pub fn uint(&mut self, value: u32) -> Node {
        self.constant(Type::UINT, value.into())
    }

    /// The bits of a constant scalar.
    pub fn bits(&self, node: Node) -> Option<u64> {
        if let Kind::Constant(bits) = self.kind(node) { Some(bits) } else { None }
    }

    /// The value of a constant integer.
    pub fn integer(&self, node: Node) -> Option<i128> {
        Some(self.ty(node).as_scalar().filter(|scalar| scalar.is_integer())?.value(self.bits(node)?))
    }

    pub fn is_constant(&self, node: Node) -> bool {
        matches!(self.kind(node), Kind::Constant(_) | Kind::Vector)
    }

    /// The bits of a component of a constant. A scalar has all components.
    pub fn part(&self, node: Node, index: usize) -> Option<u64> {
        self.bits(if self.kind(node) == Kind::Vector { *self.operands(node).get(index)? } else { node })
    }
}
