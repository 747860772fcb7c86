//! A whole declaration, in a function or outside one.

use alloc::format;
use alloc::string::String;

use super::declarator::Declarator;
use super::specifier::Specifiers;
use crate::parse::parser::{Parser, Result};
use crate::parse::scope::{Alias, Meaning, Names};
use crate::parse::state::Span;
use crate::text::{TokenKind, literal, sym};
use crate::types::Qualified;

impl Parser<'_, '_> {
    pub(in crate::parse) fn declaration(&mut self) -> Result<()> {
        if self.peek() == sym::STATIC_ASSERT {
            return self.static_assertion();
        }
        let specifiers = self.specifiers()?;
        if self.eat(sym::SEMICOLON) {
            return Ok(());
        }
        while self.declare_one(&specifiers)? {
            if !self.eat(sym::COMMA) {
                return self.semicolon();
            }
        }
        Ok(())
    }

    /// Says whether the declaration goes on, which it does not after a function's body.
    fn declare_one(&mut self, specifiers: &Specifiers) -> Result<bool> {
        let declarator = self.declarator(specifiers)?;
        let Some(name) = declarator.name else { return Err(self.expected("a name")) };
        if specifiers.class == Some(sym::TYPEDEF) {
            self.typedef(specifiers, &declarator, name);
        } else if declarator.parameters.is_some() {
            return self.function(specifiers, &declarator, name);
        } else {
            self.variable(specifiers, &declarator, name)?;
        }
        Ok(true)
    }

    /// Gives a name a meaning in the innermost scope, where it must be new.
    pub(super) fn declare(&mut self, name: Span, meaning: Meaning) {
        let token = self.token(name);
        if let Some(earlier) = self.scopes.find_here(Names::Ordinary, token.text) {
            match (earlier.meaning, meaning) {
                (Meaning::Error, _) | (_, Meaning::Error) | (Meaning::Function, Meaning::Function) => {}
                (Meaning::Variable(old), Meaning::Variable(new)) if old == new => {}
                (Meaning::Type(old), Meaning::Type(new))
                    if old.ty == Qualified { align_log: old.ty.align_log, ..new.ty } => {}
                _ => {
                    let earlier = self.location(earlier.token);
                    self.error(name, format!("`{}` is already declared", self.spelling(name)))
                        .note(earlier, "it was first declared here");
                }
            }
        }
        self.scopes.bind(Names::Ordinary, token.text, Some(token), meaning);
    }

    fn typedef(&mut self, specifiers: &Specifiers, declarator: &Declarator, name: Span) {
        let (mut ty, parameters) =
            (declarator.ty, declarator.parameters.as_ref().map(|_| self.parameter_lists.len() as u32));
        self.parameter_lists.extend(declarator.parameters.clone());
        let [own, base] = [ty, specifiers.alias.ty].map(|it| self.tree.types.innermost(it.ty));
        let (inherited, symbol) = (if own == base { specifiers.alias } else { own.into() }, self.token(name).text);
        self.tree.types.record_mut(ty.ty).into_iter().for_each(|record| _ = record.alias.get_or_insert(symbol));
        ty.align_log = declarator.attributes.align.map(|bytes| bytes.ilog2() as u8).or(ty.align_log);
        self.declare(name, Meaning::Type(Alias { ty, parameters, ..inherited }));
    }

    pub(super) fn static_assertion(&mut self) -> Result<()> {
        let start = self.take();
        self.expect(sym::OPEN_PAREN)?;
        let value = self.constant_expression("an assertion")?;
        let mut message = String::from(if self.eat(sym::COMMA) { "" } else { "its condition is 0" });
        while self.ahead(0).kind == TokenKind::String {
            message += &literal::text(self.text.symbols.bytes(self.peek())).unwrap_or_default();
            self.take();
        }
        self.expect(sym::CLOSE_PAREN)?;
        if value == Some(0) {
            self.error(self.since(start), format!("the assertion fails: {message}"));
        }
        self.semicolon()
    }
}
