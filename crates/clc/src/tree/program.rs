//! Variables, functions and statements. A field called `at` is an offset in the map of the text.

use alloc::string::String;
use alloc::vec::Vec;

use crate::text::{Symbol, Token};
use crate::types::{Qualified, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node(pub(super) u32);

pub type VariableId = usize;
pub type FunctionId = usize;
/// Numbered within a function.
pub type Label = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    Internal,
    External,
}

/// A part of an initial value. Whatever no leaf covers is zero.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub offset: u64,
    pub ty: Type,
    pub value: Node,
}

pub enum Storage {
    /// A variable or a parameter of a function.
    Private,
    /// A kernel's variable in local memory.
    Local,
    /// It lasts as long as the program. The leaves are in order, and `None` if it is only declared.
    Static(Linkage, Option<Vec<Leaf>>),
}

pub struct Variable {
    /// `None` for what the compiler makes.
    pub name: Option<Token>,
    pub ty: Qualified,
    pub align: u32,
    pub storage: Storage,
    /// The constant that it always holds.
    pub value: Option<Node>,
    /// The function and the scope that it is declared in.
    pub owner: Option<(FunctionId, usize)>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: Option<Token>,
    pub ty: Qualified,
    /// For a kernel, its type as the source spells it.
    pub spelling: String,
}

/// What a kernel's attributes say.
#[derive(Clone, Copy, Default)]
pub struct Kernel {
    pub required_size: Option<[u32; 3]>,
    pub size_hint: Option<[u32; 3]>,
    pub type_hint: Option<Type>,
    pub sub_group_size: Option<u32>,
}

pub struct Function {
    pub name: Token,
    pub result: Type,
    pub parameters: Vec<Parameter>,
    pub linkage: Linkage,
    /// Whether every declaration so far is `inline` without `extern`, so that it is not exported.
    pub is_inline: bool,
    pub is_overloadable: bool,
    pub kernel: Option<Kernel>,
    pub body: Option<Body>,
}

/// A block of the source. The function's own is 0, and its own parent.
pub struct Scope {
    pub parent: usize,
    pub at: u32,
}

#[derive(Default)]
pub struct Body {
    /// An aggregate result is written to a variable of the caller's, which is passed before the other parameters.
    pub parameters: Vec<VariableId>,
    /// The function's steps, and then those of each statement expression.
    pub lists: Vec<Vec<Step>>,
    pub labels: usize,
    pub scopes: Vec<Scope>,
    /// What the steps use, each with a place where they do.
    pub calls: Vec<(FunctionId, u32)>,
    pub statics: Vec<(VariableId, u32)>,
}

pub struct Step {
    pub action: Action,
    pub at: u32,
    pub scope: usize,
}

pub struct Case {
    pub first: u64,
    pub last: u64,
    pub label: Label,
}

pub enum Action {
    Evaluate(Node),
    /// The variable's scope starts here.
    Declare(VariableId),
    Label(Label),
    Jump(Label),
    Branch(Node, Label, Label),
    /// With the label for all other values.
    Switch(Node, Vec<Case>, Label),
    Return(Option<Node>),
}

impl Action {
    /// What it evaluates.
    pub fn node(&self) -> Option<Node> {
        match *self {
            Action::Evaluate(node) | Action::Branch(node, ..) | Action::Switch(node, ..) => Some(node),
            Action::Return(node) => node,
            Action::Declare(_) | Action::Label(_) | Action::Jump(_) => None,
        }
    }
}

impl Function {
    pub fn symbol(&self) -> Symbol {
        self.name.text
    }
}
