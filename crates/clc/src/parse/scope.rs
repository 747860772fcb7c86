//! What names mean, scope by scope.

use alloc::vec::Vec;

use crate::text::{Symbol, Token};
use crate::tree::{Node, VariableId};
use crate::types::{Qualified, Space, Type};

/// A typedef.
#[derive(Clone, Copy)]
pub struct Alias {
    pub ty: Qualified,
    /// For the type of an expression, where that lies. It is part of a pointer to the type, and not of a new object.
    pub origin: Space,
    /// Whether it is `size_t` or the like, whose size a host does not know.
    pub is_address_sized: bool,
    /// For the type of a function, which returns `ty`, the index of its parameters among the parser's.
    pub parameters: Option<u32>,
}

impl From<Type> for Alias {
    fn from(ty: Type) -> Alias {
        Alias { ty: ty.into(), origin: Space::Unstated, is_address_sized: false, parameters: None }
    }
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Variable(VariableId),
    Constant(Node),
    /// A typedef, or what a tag stands for.
    Type(Alias),
    /// Any of the program's functions of that name.
    Function,
    /// Its declaration had an error.
    Error,
}

#[derive(Clone, Copy)]
pub enum Names {
    Ordinary,
    Tags,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub meaning: Meaning,
    /// `None` if it is predeclared.
    pub token: Option<Token>,
    symbol: Symbol,
    names: Names,
    hidden: Option<u32>,
}

#[derive(Default)]
pub struct Scopes {
    bindings: Vec<Binding>,
    /// By symbol and then by kind of name, the index of the binding in force.
    visible: Vec<[Option<u32>; 2]>,
    /// How many bindings there were when each open scope started.
    starts: Vec<usize>,
}

impl Scopes {
    pub fn open(&mut self) {
        self.starts.push(self.bindings.len());
    }

    pub fn close(&mut self) {
        for binding in self.bindings.drain(self.starts.pop().unwrap_or(self.bindings.len())..).rev() {
            self.visible[binding.symbol.index()][binding.names as usize] = binding.hidden;
        }
    }

    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn bind(&mut self, names: Names, symbol: Symbol, token: Option<Token>, meaning: Meaning) {
        if self.visible.len() <= symbol.index() {
            self.visible.resize(symbol.index() + 1, [None; 2]);
        }
        let hidden = self.visible[symbol.index()][names as usize].replace(self.bindings.len() as u32);
        self.bindings.push(Binding { meaning, token, symbol, names, hidden });
    }

    fn index(&self, names: Names, symbol: Symbol) -> Option<usize> {
        self.visible.get(symbol.index())?[names as usize].map(|index| index as usize)
    }

    pub fn find(&self, names: Names, symbol: Symbol) -> Option<Meaning> {
        Some(self.bindings[self.index(names, symbol)?].meaning)
    }

    /// The binding that the innermost scope has made.
    pub fn find_here(&self, names: Names, symbol: Symbol) -> Option<Binding> {
        self.index(names, symbol).filter(|index| Some(index) >= self.starts.last()).map(|index| self.bindings[index])
    }

    /// The ordinary names, the latest first.
    pub fn all(&self) -> impl Iterator<Item = (Symbol, Meaning)> {
        self.bindings.iter().rev().filter(|it| matches!(it.names, Names::Ordinary)).map(|it| (it.symbol, it.meaning))
    }
}
