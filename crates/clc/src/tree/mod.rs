//! The checked program, in which every conversion is explicit and nearly every node is one SPIR-V instruction.
//!
//! - A node's operands are evaluated first, in order. A node that is used twice is evaluated once, where it is first
//!   met, and that place dominates the others.
//! - Operations on constants are folded as they are built, so a constant expression is a constant node.
//! - A struct, a union or an array is never a value. It stays in memory, and its address stands for it.
//! - Statements are a flat list of steps with labels and jumps.

mod flow;
mod fold;
mod memory;
mod node;
mod number;
mod program;

pub use flow::{Reached, reach, trace};
pub use memory::Address;
pub use node::{Kind, Node, Tree};
pub use program::{
    Action, Body, Case, Function, FunctionId, Kernel, Label, Leaf, Linkage, Parameter, Scope, Step, Storage, Variable,
    VariableId,
};
