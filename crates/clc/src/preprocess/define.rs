//! `#define`, and the form in which a macro is kept.

use alloc::rc::Rc;
use alloc::{format, vec::Vec};

use super::special::Special;
use super::{Preprocessor, Result};
use crate::diagnostic::locate;
use crate::limits;
use crate::text::{Symbol, Token, TokenKind, sym};

#[derive(Clone)]
pub enum Definition {
    Macro(Rc<Macro>),
    Special(Special),
}

pub struct Macro {
    pub name: Token,
    /// If it takes arguments, whether the body uses each in expanded form.
    pub parameters: Option<Vec<bool>>,
    pub is_variadic: bool,
    /// Whether `#` or `##` needs any argument as it was written.
    pub needs_written: bool,
    pub body: Vec<Part>,
}

#[derive(Clone, Copy)]
pub struct Part {
    pub token: Token,
    pub role: Role,
    /// Whether `##` comes before it.
    pub is_pasted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Itself,
    /// The argument with this index, in one of its three forms.
    Expanded(usize),
    AsWritten(usize),
    Quoted(usize),
    /// `__VA_OPT__`, whose content is the `length` parts after it.
    Optional {
        length: usize,
        is_quoted: bool,
    },
}

impl Macro {
    fn is_same(&self, other: &Macro) -> bool {
        let key = |part: &Part| (part.token.text, part.role, part.is_pasted);
        self.parameters == other.parameters && self.body.iter().map(key).eq(other.body.iter().map(key))
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn define(&mut self, name: Token, line: &[Token]) -> Result<()> {
        let (parameters, is_variadic, body) = match line {
            [Token { text: sym::OPEN_PAREN, follows_space: false, .. }, rest @ ..] => {
                self.parameters(line[0], rest).map(|(names, is_variadic, body)| (Some(names), is_variadic, body))?
            }
            _ => (None, false, line),
        };
        let body = self.body(body, parameters.as_deref(), is_variadic)?;
        let mut parameters = parameters.map(|names| alloc::vec![false; names.len()]);
        for part in &body {
            match (part.role, parameters.as_deref_mut()) {
                (Role::Expanded(index), Some(is_expanded)) => is_expanded[index] = true,
                (Role::Optional { .. }, Some([.., is_expanded])) => *is_expanded = true,
                _ => {}
            }
        }
        let needs_written = body.iter().any(|part| matches!(part.role, Role::AsWritten(_) | Role::Quoted(_)));
        let new = Macro { name, parameters, is_variadic, needs_written, body };
        if let Some(Definition::Macro(old)) = self.definition(name.text)
            && !old.is_same(&new)
            && old.name.origin.offset >= self.text.map.predefined_end
        {
            let earlier = locate(self.text, [old.name; 2]);
            self.warn(name, "macro-redefined", format!("the macro `{}` is redefined", self.spelling(name)))
                .note(earlier, "it was defined differently here");
        }
        self.set_definition(name.text, Some(Definition::Macro(Rc::new(new))));
        Ok(())
    }

    /// The names, whether the last takes the remaining arguments, and the tokens after the list.
    fn parameters<'t>(&mut self, open: Token, mut rest: &'t [Token]) -> Result<(Vec<Symbol>, bool, &'t [Token])> {
        let mut names = Vec::new();
        if let [Token { text: sym::CLOSE_PAREN, .. }, body @ ..] = rest {
            return Ok((names, false, body));
        }
        loop {
            let (name, is_variadic, length) = match rest {
                [Token { text: sym::ELLIPSIS, .. }, ..] => (sym::VA_ARGS, true, 1),
                [Token { kind: TokenKind::Name, text, .. }, Token { text: sym::ELLIPSIS, .. }, ..] => (*text, true, 2),
                [Token { kind: TokenKind::Name, text, .. }, ..] => (*text, false, 1),
                _ => return Err(self.error(*rest.first().unwrap_or(&open), "expected the name of a parameter").into()),
            };
            if names.contains(&name) {
                return Err(self.error(rest[0], "the macro already has a parameter of this name").into());
            } else if names.len() == limits::PARAMETERS {
                return Err(self.exceeded(rest[0], "the macro has too many parameters", limits::PARAMETERS));
            }
            names.push(name);
            match &rest[length..] {
                [Token { text: sym::CLOSE_PAREN, .. }, body @ ..] => return Ok((names, is_variadic, body)),
                [Token { text: sym::COMMA, .. }, more @ ..] if !is_variadic => rest = more,
                other => {
                    return Err(self
                        .error(*other.first().unwrap_or(&open), "expected `)` after the parameters")
                        .into());
                }
            }
        }
    }

    /// `has_options` says whether it may hold `__VA_OPT__`.
    fn body(&mut self, mut rest: &[Token], parameters: Option<&[Symbol]>, has_options: bool) -> Result<Vec<Part>> {
        let index_of = |token: &Token| parameters?.iter().position(|&name| name == token.text);
        if let Some(&paste) = [rest.first(), rest.last()].into_iter().flatten().find(|it| it.text == sym::PASTE) {
            return Err(self.error(paste, "`##` needs a token on each side").into());
        }
        let (mut parts, mut is_pasted) = (Vec::with_capacity(rest.len()), false);
        while let Some(&token) = rest.split_off_first() {
            let is_quoted = token.text == sym::HASH && parameters.is_some();
            let subject = if is_quoted { *rest.split_off_first().unwrap_or(&token) } else { token };
            let mut content = Vec::new();
            let role = match (subject.text, index_of(&subject)) {
                (sym::VA_OPT, _) if has_options => {
                    let tokens = self.optional_tokens(subject, &mut rest)?;
                    content = self.body(tokens, parameters, false)?;
                    Role::Optional { length: content.len(), is_quoted }
                }
                (sym::VA_OPT, _) => {
                    let message = "`__VA_OPT__` must be in a macro that takes `...`, and not inside another";
                    return Err(self.error(subject, message).into());
                }
                (_, Some(index)) if is_quoted => Role::Quoted(index),
                _ if is_quoted => {
                    let error = self.error(token, "`#` in a macro must come before a parameter");
                    return Err(error.help("for a pragma, write `_Pragma(\"...\")`").into());
                }
                (sym::PASTE, _) => {
                    is_pasted = true;
                    continue;
                }
                (_, Some(index)) if is_pasted || rest.first().is_some_and(|next| next.text == sym::PASTE) => {
                    Role::AsWritten(index)
                }
                (_, index) => index.map_or(Role::Itself, Role::Expanded),
            };
            parts.push(Part { token, role, is_pasted: core::mem::take(&mut is_pasted) });
            parts.extend(content);
        }
        Ok(parts)
    }

    /// Takes the parentheses after `__VA_OPT__`, and gives what is between them.
    fn optional_tokens<'t>(&mut self, keyword: Token, rest: &mut &'t [Token]) -> Result<&'t [Token]> {
        let mut depth = 0isize;
        let closes = |token: &Token| {
            depth += isize::from(token.text == sym::OPEN_PAREN) - isize::from(token.text == sym::CLOSE_PAREN);
            depth <= 0
        };
        match rest.iter().position(closes).and_then(|end| rest.split_off(..=end)) {
            Some([_, content @ .., _]) => Ok(content),
            _ => Err(self.error(keyword, "`__VA_OPT__` takes tokens in parentheses").into()),
        }
    }
}
