//! What the parser remembers of the text that it has read.

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;

use crate::text::Symbol;
use crate::tree::{Body, FunctionId, Label};
use crate::types::{Qualified, Type};

/// The indices of a first and a last token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Span(pub u32, pub u32);

impl Span {
    pub fn to(self, other: Span) -> Span {
        Span(self.0, other.1)
    }
}

/// Where `break`, `continue` and `case` lead.
#[derive(Clone, Copy, Default)]
pub struct Targets {
    pub exit: Option<Label>,
    pub next: Option<Label>,
    /// An index into the open `switch` statements of the list.
    pub switch: Option<usize>,
}

pub struct NamedLabel {
    pub label: Label,
    /// With the list of steps that it is in.
    pub definition: Option<(Span, usize)>,
}

/// The function whose body is being read.
#[derive(Default)]
pub struct Current {
    pub function: Option<FunctionId>,
    pub body: Body,
    /// Where new steps go, and their scope.
    pub list: usize,
    pub scope: usize,
    /// The tokens of each list.
    pub extents: Vec<Span>,
    pub targets: Targets,
    pub labels: HashMap<Symbol, NamedLabel>,
    pub gotos: Vec<Span>,
    /// Whether another's definition has been reported in it, which is how a missing `}` first shows.
    pub holds_function: bool,
}

/// The types of a call's arguments, each with whether it is a null pointer constant.
pub type Arguments = Vec<(Type, bool)>;

#[derive(Clone, Default)]
pub struct Parameters {
    pub list: Vec<Written>,
    pub ellipsis: Option<Span>,
}

/// A parameter as it is declared.
#[derive(Clone)]
pub struct Written {
    pub name: Option<Span>,
    pub ty: Qualified,
    pub span: Span,
    pub spelling: String,
    pub is_address_sized: bool,
}
