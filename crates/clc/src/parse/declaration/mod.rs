//! Declarations, and the types that they are made of.

mod attribute;
mod declarator;
mod function;
mod initializer;
mod specifier;
mod storage;
mod syntax;
mod tag;
mod variable;
