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
            if is_past
                && depth == 0
                && (symbol == sym::SEMICOLON && !self.is_in_brackets() || symbol == sym::CLOSE_BRACE && is_body)
            {
                return;
            }
        }
    }

    /// Whether a `)` or a `]` closes something that is already open, before the next statement can end.
    fn is_in_brackets(&self) -> bool {
        let mut depth = 0isize;
        let symbols = (0..).map(|count| self.ahead(count).text);
        symbols.take_while(|it| !matches!(*it, sym::SEMICOLON | sym::OPEN_BRACE | sym::CLOSE_BRACE | sym::END)).any(
            |it| {
                depth += isize::from(matches!(it, sym::OPEN_PAREN | sym::OPEN_BRACKET));
                depth -= isize::from(matches!(it, sym::CLOSE_PAREN | sym::CLOSE_BRACKET));
                depth < 0
            },
        )
    }

    /// Outside all functions, reports and skips statements up to a `}` that closes nothing, if that is what is next.
    /// No such `}` comes before the token with the index `searched`.
    pub(super) fn skip_stray_statements(&mut self, searched: &mut u32) -> bool {
        if self.next < *searched || self.is_declaration_ahead() {
            return false;
        }
        let (mut depth, mut length) = (0usize, 0);
        loop {
            match self.ahead(length).text {
                sym::CLOSE_BRACE if depth == 0 => break,
                sym::CLOSE_BRACE => depth -= 1,
                sym::OPEN_BRACE => depth += 1,
                sym::KERNEL | sym::END => {
                    *searched = self.next + length;
                    return false;
                }
                _ => {}
            }
            length += 1;
        }
        self.error(self.here(), "this is outside any function").help("a `}` before it may be one too many");
        (0..=length).for_each(|_| self.excuse_and_take());
        true
    }

    /// Reports a keyword that is used as a name, once.
    pub(super) fn misuse(&mut self, keyword: Span) -> Reported {
        if self.misused.insert(self.token(keyword).text) {
            self.error(keyword, format!("`{}` is a keyword, and cannot be a name", self.spelling(keyword)));
        }
        Reported
    }

    fn excuse_and_take(&mut self) {
        self.excused.insert(self.peek());
        self.take();
    }

    pub(super) fn expected(&mut self, what: &str) -> Reported {
        let (here, found, last) = (self.here(), self.spelling(self.here()), self.token(self.last()).text);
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
            _ if self.peek().is_keyword() && what == "a name" => self.misuse(here),
            _ if last.is_only_opencl() && (what == "a name" || self.misused.contains(&last)) => {
                self.misuse(self.last())
            }
            _ if self.misused.contains(&self.peek()) => Reported,
            _ => {
                let is_from_macro = self.ahead(0).origin.expansion != 0;
                let help = match (last, self.peek(), self.ahead(1).text) {
                    (_, sym::SEMICOLON, _) if is_from_macro => Some("a `#define` needs no `;` at its end"),
                    (_, sym::ASSIGN, _) if is_from_macro => Some("a `#define` needs no `=` before its value"),
                    (sym::SEMICOLON, sym::OPEN_BRACE, _) => Some("remove the `;` before a function's body"),
                    (sym::SHIFT_LEFT, sym::LESS, _) => Some("`<<<` belongs to CUDA: launch the kernel from the host"),
                    (sym::COLON, sym::COLON, _) | (_, sym::COLON, sym::COLON) => Some("`::` belongs to C++"),
                    (_, keyword, sym::OPEN_PAREN) if keyword <= sym::UNSIGNED && what == "an expression" => {
                        Some("the type of a cast goes in parentheses, as in `(float)x`")
                    }
                    _ => None,
                };
                self.error(here, format!("expected {what}, found `{found}`")).help = help.map(Into::into);
                Reported
            }
        }
    }
}
