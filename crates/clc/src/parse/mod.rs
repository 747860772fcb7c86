//! Parses and checks in one pass, since C cannot be parsed without its scopes, and builds the tree.
//!
//! A mistake in meaning gives a value or a type of [`Type::ERROR`](crate::types::Type::ERROR), about which nothing more
//! is said. A mistake in syntax returns [`Reported`](crate::diagnostic::Reported) up to the statement or declaration,
//! which is skipped. Expressions, statements, declarators and initialisers keep their own stacks. The parser recurses
//! only where one of those holds another, under [`NESTING`](crate::limits::NESTING).

mod advice;
mod declaration;
mod expect;
mod expression;
mod operand;
mod parser;
mod scope;
mod slip;
mod state;
mod statement;
mod unit;

pub use advice::knows;
pub use parser::Parser;
