//! The names that expand to something other than a fixed list of tokens.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use super::define::Definition;
use super::{Preprocessor, Result};
use crate::text::{File, Lexer, Token, TokenKind, literal, sym};

#[derive(Clone, Copy)]
pub enum Special {
    File,
    Line,
    Counter,
    Pragma,
    HasInclude,
    HasBuiltin,
    HasAttribute,
    HasFeature,
    HasNothing,
}

const SPECIALS: [(&str, Special); 13] = [
    ("__FILE__", Special::File),
    ("__LINE__", Special::Line),
    ("__COUNTER__", Special::Counter),
    ("_Pragma", Special::Pragma),
    ("__has_include", Special::HasInclude),
    ("__has_include_next", Special::HasInclude),
    ("__has_builtin", Special::HasBuiltin),
    ("__has_attribute", Special::HasAttribute),
    ("__has_feature", Special::HasFeature),
    ("__has_extension", Special::HasFeature),
    ("__has_warning", Special::HasNothing),
    ("__has_c_attribute", Special::HasNothing),
    ("__has_declspec_attribute", Special::HasNothing),
];

const FEATURES: [&str; 5] =
    ["attribute_overloadable", "c_alignas", "c_alignof", "c_generic_selections", "c_static_assert"];

fn truth(at: Token, is_true: bool) -> Token {
    Token { kind: TokenKind::Number, text: if is_true { sym::ONE } else { sym::ZERO }, ..at }
}

impl Preprocessor<'_, '_> {
    pub(super) fn define_specials(&mut self) {
        for (name, special) in SPECIALS {
            let name = self.text.symbols.intern(name.as_bytes());
            self.set_definition(name, Some(Definition::Special(special)));
        }
    }

    /// What a special name becomes, if anything.
    pub(super) fn special(&mut self, special: Special, name: Token, is_in_argument: bool) -> Result<Option<Token>> {
        let position = self.text.map.position(self.text.map.root(name.origin));
        let (kind, text) = match special {
            Special::File => {
                (TokenKind::String, format!("\"{}\"", position.file.replace('\\', "\\\\").replace('"', "\\\"")))
            }
            Special::Line => (TokenKind::Number, position.line.to_string()),
            Special::Counter => {
                self.counter += 1;
                (TokenKind::Number, (self.counter - 1).to_string())
            }
            // It takes effect where the argument ends up.
            Special::Pragma if is_in_argument => return Ok(Some(name)),
            Special::Pragma => return self.pragma_operator(name).map(|()| None),
            _ => return self.test(special, name).map(|is_true| Some(truth(name, is_true))),
        };
        self.charge(name, text.len() / 4)?;
        Ok(Some(Token { kind, text: self.text.symbols.intern(text.as_bytes()), ..name }))
    }

    fn operand(&mut self, name: Token) -> Result<Vec<Token>> {
        if self.next()?.is_none_or(|next| next.text != sym::OPEN_PAREN) {
            return Err(self.error(name, format!("expected `(` after `{}`", self.spelling(name))).into());
        }
        Ok(self.arguments(name, 1)?.concat())
    }

    /// Expands the operand of a special name, in which another would recurse.
    fn expanded_operand(&mut self, name: Token) -> Result<Vec<Token>> {
        let operand = self.operand(name)?;
        if operand.first().is_none_or(|first| first.kind != TokenKind::Name) {
            return Ok(operand);
        }
        let was_active = core::mem::replace(&mut self.names[name.text.index()].is_active, true);
        let expanded = self.expand_line(&operand);
        self.names[name.text.index()].is_active = was_active;
        expanded
    }

    fn test(&mut self, special: Special, name: Token) -> Result<bool> {
        if let Special::HasInclude = special {
            let operand = self.expanded_operand(name)?;
            return self.has_include(name, &operand);
        }
        let operand = self.operand(name)?;
        let subject = operand.first().map_or("", |&token| self.spelling(token));
        Ok(match special {
            Special::HasBuiltin => (self.knows)(subject, false),
            Special::HasAttribute => (self.knows)(subject, true),
            Special::HasFeature => FEATURES.contains(&subject),
            _ => false,
        })
    }

    /// `defined NAME` or `defined(NAME)`.
    pub(super) fn defined(&mut self, keyword: Token) -> Result<Token> {
        let mut name = self.next()?;
        if name.is_some_and(|token| token.text == sym::OPEN_PAREN) {
            name = self.next()?;
            if self.next()?.is_none_or(|close| close.text != sym::CLOSE_PAREN) {
                name = None;
            }
        }
        match name {
            Some(Token { kind: TokenKind::Name, text, .. }) => Ok(truth(keyword, self.definition(text).is_some())),
            _ => Err(self.error(keyword, "`defined` takes the name of one macro").into()),
        }
    }

    fn pragma_operator(&mut self, name: Token) -> Result<()> {
        let [Token { kind: TokenKind::String, text, .. }] = self.expanded_operand(name)?[..] else {
            return Err(self.error(name, "`_Pragma` takes one string").into());
        };
        let (_, inside) = literal::unquote(self.text.symbols.bytes(text));
        let text = String::from_utf8_lossy(inside).replace("\\\"", "\"").replace("\\\\", "\\");
        self.charge(name, text.len())?;
        let mut lexer = Lexer::new(File::new("", text.as_bytes()).into(), 0);
        let next = || Some(lexer.next(&mut self.text.symbols, true)).filter(|token| token.kind != TokenKind::End);
        let line: Vec<Token> = core::iter::from_fn(next).map(|token| Token { origin: name.origin, ..token }).collect();
        self.pragma(&line);
        Ok(())
    }
}
