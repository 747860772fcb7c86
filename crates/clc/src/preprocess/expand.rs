//! Macro expansion: arguments, `#`, `##` and rescanning.

use alloc::rc::Rc;
use alloc::{format, vec, vec::Vec};

use super::define::{Definition, Macro, Part, Role};
use super::{Context, Preprocessor, Result};
use crate::diagnostic::locate;
use crate::limits;
use crate::text::{Lexer, Origin, Token, TokenKind, sym};

/// A use of a macro whose arguments are being expanded.
pub struct Call {
    name: Token,
    definition: Rc<Macro>,
    written: Vec<Vec<Token>>,
    /// Those so far, of which the last is not finished.
    expanded: Vec<Vec<Token>>,
}

impl Preprocessor<'_, '_> {
    /// The next token that no macro replaces. `calls` is scratch space.
    pub(super) fn expanded(&mut self, calls: &mut Vec<Call>) -> Result<Option<Token>> {
        loop {
            let owes_space = core::mem::take(&mut self.owes_space);
            let Some(token) = self.next()?.map(|it| Token { follows_space: it.follows_space || owes_space, ..it })
            else {
                let Some(call) = calls.pop() else { return Ok(None) };
                self.contexts.pop();
                self.advance(call, calls)?;
                continue;
            };
            let kept = match self.definition(token.text).filter(|_| !token.is_frozen).cloned() {
                Some(Definition::Macro(definition)) => self.start(token, definition, calls)?,
                Some(Definition::Special(special)) => self.special(special, token, !calls.is_empty())?,
                None if token.text == sym::DEFINED && self.is_in_condition => Some(self.defined(token)?),
                None => Some(token),
            };
            match calls.last_mut().and_then(|call| call.expanded.last_mut()) {
                Some(argument) => argument.extend(kept),
                None if kept.is_some() => return Ok(kept),
                None => {}
            }
        }
    }

    /// Expands the tokens of a directive.
    pub(super) fn expand_line(&mut self, line: &[Token]) -> Result<Vec<Token>> {
        let (mut calls, mut tokens, depth, floor) = (Vec::new(), Vec::new(), self.contexts.len(), self.waiting.len());
        self.push(line, None);
        let outcome = loop {
            match self.expanded(&mut calls) {
                Ok(Some(token)) if tokens.len() == limits::TOKENS => {
                    break Err(self.exceeded(token, "the directive has too many tokens", limits::TOKENS));
                }
                Ok(Some(token)) => match self.charge(token, self.weight(token)) {
                    Ok(()) => tokens.push(token),
                    Err(reported) => break Err(reported),
                },
                other => break other.map(|_| tokens),
            }
        };
        for name in self.contexts.drain(depth..).filter_map(|context| context.name) {
            self.names[name.index()].is_active = false;
        }
        self.waiting.truncate(floor);
        outcome
    }

    fn push(&mut self, tokens: &[Token], name: Option<crate::text::Symbol>) {
        self.contexts.push(Context { floor: self.waiting.len(), name });
        self.waiting.extend(tokens.iter().rev());
    }

    pub(super) fn charge(&mut self, at: Token, work: usize) -> Result<()> {
        self.work += work;
        if self.work > limits::EXPANSION || self.waiting.len() + work > limits::TOKENS {
            let limit = if self.work > limits::EXPANSION { limits::EXPANSION } else { limits::TOKENS };
            return Err(self.exceeded(at, "macros expand to too many tokens", limit));
        }
        Ok(())
    }

    /// Gives the name back if it needs arguments and has none.
    fn start(&mut self, name: Token, definition: Rc<Macro>, calls: &mut Vec<Call>) -> Result<Option<Token>> {
        let mut written = Vec::new();
        if let Some(count) = definition.parameters.as_ref().map(Vec::len) {
            let next = self.next()?;
            if next.is_none_or(|next| next.text != sym::OPEN_PAREN) {
                self.waiting.extend(next);
                return Ok(Some(name));
            }
            written = self.arguments(name, if definition.is_variadic { count } else { usize::MAX })?;
            if count == 0 && matches!(&written[..], [only] if only.is_empty()) {
                written.clear();
            } else if definition.is_variadic && written.len() + 1 == count {
                written.push(Vec::new());
            }
            if written.len() != count {
                let (spelling, given, place) =
                    (self.spelling(name), written.len(), locate(self.text, [definition.name; 2]));
                let plural = if count == 1 { "" } else { "s" };
                self.error(
                    name,
                    format!("the macro `{spelling}` takes {count} argument{plural}, and is given {given}"),
                )
                .note(place, "it is defined here");
                return Ok(None);
            }
        }
        self.advance(Call { name, definition, written, expanded: Vec::new() }, calls).map(|()| None)
    }

    /// Reads up to the closing parenthesis, after the opening one. The last of `most` arguments takes any commas.
    pub(super) fn arguments(&mut self, name: Token, most: usize) -> Result<Vec<Vec<Token>>> {
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0usize);
        loop {
            let Some(token) = self.next()? else {
                let message = format!("the arguments of `{}` have no closing `)`", self.spelling(name));
                return Err(self.error(name, message).into());
            };
            self.charge(name, 1)?;
            match token.text {
                sym::CLOSE_PAREN if depth == 0 => {
                    arguments.push(current);
                    return Ok(arguments);
                }
                sym::COMMA if depth == 0 && arguments.len() + 1 < most => {
                    arguments.push(core::mem::take(&mut current));
                    continue;
                }
                sym::OPEN_PAREN => depth += 1,
                sym::CLOSE_PAREN => depth -= 1,
                _ => {}
            }
            current.push(token);
        }
    }

    /// Starts on a call's next argument, or replaces the call if there is none.
    fn advance(&mut self, mut call: Call, calls: &mut Vec<Call>) -> Result<()> {
        while let Some(&is_needed) = call.definition.parameters.as_ref().and_then(|all| all.get(call.expanded.len())) {
            let index = call.expanded.len();
            call.expanded.push(Vec::new());
            if is_needed {
                self.push(&call.written[index], None);
                // Each of a nest of calls would otherwise keep a copy of all those inside it.
                if !call.definition.needs_written {
                    call.written[index] = Vec::new();
                }
                calls.push(call);
                return Ok(());
            }
        }
        let (floor, expansion) = (self.waiting.len(), self.text.map.expand(call.name.text, call.name.origin));
        self.charge(call.name, 4)?;
        self.substitute(&call, &call.definition.body, expansion)?;
        match self.waiting.get_mut(floor) {
            Some(first) => first.follows_space = call.name.follows_space,
            None => self.owes_space = call.name.follows_space,
        }
        self.waiting[floor..].reverse();
        self.contexts.push(Context { floor, name: Some(call.name.text) });
        self.names[call.name.text.index()].is_active = true;
        Ok(())
    }

    /// Adds the replacement of some of a macro's parts to the waiting tokens, first token first.
    fn substitute(&mut self, call: &Call, mut parts: &[Part], expansion: u32) -> Result<()> {
        let Call { name, definition, written, expanded } = call;
        // Whether the left side of a `##` would be nothing.
        let mut is_left_empty = true;
        let mut follows_space = false;
        while let Some(part) = parts.split_off_first() {
            let optional;
            let mut own = [Token { origin: Origin { expansion, ..part.token.origin }, ..part.token }];
            let mut is_pasted = part.is_pasted && !is_left_empty;
            let tokens = match part.role {
                Role::Itself => &own[..],
                Role::Expanded(index) => &expanded[index],
                Role::AsWritten(index) => &written[index],
                Role::Quoted(index) => {
                    own[0] = self.quote(own[0], &written[index])?;
                    &own
                }
                Role::Optional { length, is_quoted } => {
                    let (floor, content) = (self.waiting.len(), parts.split_off(..length).unwrap_or_default());
                    if expanded.last().is_some_and(|rest| !rest.is_empty()) {
                        self.substitute(call, content, expansion)?;
                    }
                    optional = self.waiting.split_off(floor);
                    if is_quoted {
                        own[0] = self.quote(own[0], &optional)?;
                    }
                    if is_quoted { &own[..] } else { &optional }
                }
            };
            // `, ## __VA_ARGS__` drops the comma if there are no arguments, and pastes nothing.
            if is_pasted
                && definition.is_variadic
                && part.role == Role::AsWritten(written.len() - 1)
                && self.waiting.last().is_some_and(|left| left.text == sym::COMMA)
            {
                self.waiting.truncate(self.waiting.len() - usize::from(tokens.is_empty()));
                (is_pasted, is_left_empty) = (false, true);
            }
            self.charge(*name, tokens.len().max(1))?;
            follows_space |= part.token.follows_space && !part.is_pasted;
            if let [first, rest @ ..] = tokens {
                let first = match self.waiting.pop_if(|_| is_pasted) {
                    Some(left) => self.paste(left, *first, own[0].origin)?,
                    None => Token { follows_space, ..*first },
                };
                self.waiting.push(first);
                self.waiting.extend_from_slice(rest);
                follows_space = false;
            }
            is_left_empty = tokens.is_empty() && (is_left_empty || !part.is_pasted);
        }
        Ok(())
    }

    fn paste(&mut self, left: Token, right: Token, origin: Origin) -> Result<Token> {
        let joined = [self.text.symbols.bytes(left.text), self.text.symbols.bytes(right.text)].concat();
        let (kind, text, length) = Lexer::scan(&joined, &mut self.text.symbols);
        let token = Token { kind, text, origin, is_frozen: false, ..left };
        self.charge(token, joined.len() / 4)?;
        if length != joined.len() {
            let message =
                format!("`{}` and `{}` do not join into one token", self.spelling(left), self.spelling(right));
            self.error(token, message).help("remove the `##` between them");
        }
        Ok(token)
    }

    /// The tokens as text, with a space wherever there was any.
    pub(super) fn spell(&mut self, tokens: &[Token], escapes: bool) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        for (index, &token) in tokens.iter().enumerate() {
            self.charge(token, 1 + self.text.symbols.bytes(token.text).len() / 4)?;
            text.extend((index > 0 && token.follows_space).then_some(b' '));
            for &byte in self.text.symbols.bytes(token.text) {
                text.extend(
                    (escapes && matches!(byte, b'"' | b'\\') && token.kind != TokenKind::Stray).then_some(b'\\'),
                );
                text.push(byte);
            }
        }
        Ok(text)
    }

    fn quote(&mut self, hash: Token, tokens: &[Token]) -> Result<Token> {
        let text = [vec![b'"'], self.spell(tokens, true)?, vec![b'"']].concat();
        Ok(Token { kind: TokenKind::String, text: self.text.symbols.intern(&text), ..hash })
    }
}
