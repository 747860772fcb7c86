//! Expressions.

mod access;
mod call;
mod convert;
mod format;
mod operator;
mod overload;
mod primary;
mod special;
mod syntax;
mod unary;
