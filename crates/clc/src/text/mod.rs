//! From bytes to tokens, and from a token back to where it was written.

mod file;
mod lexer;
pub mod literal;
mod map;
mod symbol;

pub use file::{File, decode};
pub use lexer::{Lexer, Token, TokenKind};
pub use map::{Map, Origin, Stretch};
pub use symbol::{Symbol, Symbols, sym};

/// All the text of a compilation.
#[derive(Default)]
pub struct Text {
    pub symbols: Symbols,
    pub map: Map,
}
