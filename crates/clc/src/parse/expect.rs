//! What to say when the next token is not the one that the grammar needs, and where to go on from.

use alloc::format;

use super::parser::{Parser, Result};
use super::state::Span;
use crate::diagnostic::Reported;
use crate::text::{Symbol, TokenKind, sym};

impl Parser<'_, '_> {
    pub(super) fn expect(&mut self, symbol: Symbol) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{}`", self.text.symbols.text(symbol)))) }
    }

    /// One that is missing at the end of a line is taken to be there.
    pub(super) fn semicolon(&mut self) -> Result<()> {
        let can_follow = self.ahead(0).kind == TokenKind::Name || matches!(self.peek(), sym::CLOSE_BRACE | sym::END);
        if self.peek() != sym::SEMICOLON
            && can_follow
            && (self.ahead(0).kind != TokenKind::Name || self.is_on_new_line())
        {
            self.error(self.last(), "expected `;` after this");
            return Ok(());
        }
        self.expect(sym::SEMICOLON)
    }

    pub(super) fn name(&mut self) -> Result<Span> {
        if self.is_name(self.ahead(0)) { Ok(self.take()) } else { Err(self.expected("a name")) }
    }

    /// Skips the rest of a construct that started at `start`, up to and including the `)` that matches its first `(`.
    pub(super) fn skip_parentheses(&mut self, start: Span) -> Result<()> {
        let (mut depth, failed) = (0usize, core::mem::replace(&mut self.next, start.0));
        loop {
            match self.peek() {
                sym::OPEN_PAREN => depth += 1,
                sym::CLOSE_PAREN if depth <= 1 && self.next >= failed => return self.expect(sym::CLOSE_PAREN),
                sym::CLOSE_PAREN => depth = depth.saturating_sub(1),
                sym::OPEN_BRACE | sym::CLOSE_BRACE if self.next >= failed => return Ok(()),
                sym::END => return Err(Reported),
                _ => {}
            }
            self.excuse_and_take();
        }
    }

    /// Skips the rest of a statement or declaration that started at `start`.
    pub(super) fn recover(&mut self, start: Span) {
        let (mut depth, mut is_body, failed) = (0usize, false, core::mem::replace(&mut self.next, start.0));
        loop {
            let (symbol, is_past) = (self.peek(), self.next >= failed);
            match symbol {
                sym::END => return,
                sym::CLOSE_BRACE if depth == 0 && is_past => return,
                sym::CLOSE_BRACE => depth = depth.saturating_sub(1),
                sym::OPEN_BRACE => {
                    is_body |= depth == 0 && self.token_at(self.next.wrapping_sub(1)).text == sym::CLOSE_PAREN;
                    depth += 1;
                }
                _ => {}
            }
            self.excuse_and_take();
            if is_past && depth == 0 && (symbol == sym::SEMICOLON || symbol == sym::CLOSE_BRACE && is_body) {
                return;
            }
        }
    }

    fn excuse_and_take(&mut self) {
        self.excused.insert(self.peek());
        self.take();
    }

    pub(super) fn expected(&mut self, what: &str) -> Reported {
        let (here, found) = (self.here(), self.spelling(self.here()));
        match self.ahead(0).kind {
            TokenKind::End => self.stop(self.last(), format!("expected {what} after this, where the source ends")),
            TokenKind::Stray if found.starts_with(['"', '\'']) => {
                self.error(here, "this quote is not closed on its line").into()
            }
            TokenKind::Stray => {
                let plain = match found {
                    "\u{201c}" | "\u{201d}" => Some('"'),
                    "\u{2018}" | "\u{2019}" => Some('\''),
                    "\u{2212}" | "\u{2013}" | "\u{2014}" => Some('-'),
                    "\u{d7}" => Some('*'),
                    "\u{ff1b}" | "\u{37e}" => Some(';'),
                    _ => None,
                };
                self.error(here, format!("the character `{found}` has no meaning here")).suggest(plain).into()
            }
            _ if self.peek().is_keyword() && what == "a name" => {
                self.error(here, format!("`{found}` is a keyword, and cannot be a name")).into()
            }
            _ => self.error(here, format!("expected {what}, found `{found}`")).into(),
        }
    }
}
