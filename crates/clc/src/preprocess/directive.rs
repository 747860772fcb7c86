//! The lines that start with `#`.

use alloc::string::String;
use alloc::{format, vec::Vec};

use super::{Preprocessor, Result};
use crate::diagnostic::{Reported, nearest};
use crate::limits;
use crate::text::{Origin, Token, TokenKind, literal, sym};

const DIRECTIVES: [&str; 13] = [
    "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "line", "error", "warning",
    "pragma",
];

/// An `#if` that has not ended.
pub struct Conditional {
    pub start: Token,
    is_taken: bool,
    has_else: bool,
}

impl Preprocessor<'_, '_> {
    pub(super) fn lex(&mut self, within_line: bool) -> Token {
        let end = Token::new(TokenKind::End, sym::END, Origin::default());
        self.open.last_mut().map_or(end, |open| open.lexer.next(&mut self.text.symbols, within_line))
    }

    pub(super) fn line(&mut self) -> Vec<Token> {
        core::iter::from_fn(|| Some(self.lex(true)).filter(|token| token.kind != TokenKind::End)).collect()
    }

    fn skip_line(&mut self) {
        self.open.last_mut().into_iter().for_each(|open| open.lexer.skip_line());
    }

    /// Obeys a directive, after its `#`. Only an error after which nothing more can be trusted is returned.
    pub(super) fn directive(&mut self) -> Result<()> {
        let name = self.lex(true);
        match self.text.symbols.bytes(name.text) {
            b"" | b"ident" | b"sccs" => {}
            b"define" => {
                if let Ok(defined) = self.macro_name(name) {
                    let line = self.line();
                    _ = self.define(defined, &line);
                }
            }
            b"undef" => _ = self.macro_name(name).map(|name| self.set_definition(name.text, None)),
            b"include" | b"include_next" => return self.include(name),
            b"if" | b"ifdef" | b"ifndef" => {
                let is_taken = self.holds(name)?;
                let open = self.open.last_mut().ok_or(Reported)?;
                open.conditionals.push(Conditional { start: name, is_taken, has_else: false });
                if !is_taken {
                    self.skip_group()?;
                }
            }
            b"elif" | b"elifdef" | b"elifndef" | b"else" | b"endif" => {
                if !self.next_group(name)? {
                    self.skip_group()?;
                }
            }
            b"line" => {
                let line = self.line();
                let line = self.expand_line(&line)?;
                self.renumber(name, &line);
            }
            _ if name.kind == TokenKind::Number => {
                let line = [[name].into(), self.line()].concat();
                self.renumber(name, &line);
            }
            b"error" => _ = self.message().map(|message| self.error(name, format!("#error {message}")))?,
            b"warning" => _ = self.message().map(|message| self.warn(name, "#warnings", message))?,
            b"pragma" => {
                let line = self.line();
                // Of the pragmas that mean something here, only this may hold macros.
                let line = match line.split_first() {
                    Some((&word, rest)) if self.spelling(word) == "pack" => {
                        [&[word], &self.expand_line(rest)?[..]].concat()
                    }
                    _ => line,
                };
                self.pragma(&line);
            }
            _ => {
                let meant = nearest(self.spelling(name), DIRECTIVES);
                self.error(name, format!("there is no directive `#{}`", self.spelling(name))).suggest(meant);
            }
        }
        self.skip_line();
        Ok(())
    }

    fn message(&mut self) -> Result<String> {
        let line = self.line();
        Ok(String::from_utf8_lossy(&self.spell(&line, false)?).into())
    }

    fn macro_name(&mut self, directive: Token) -> Result<Token> {
        match self.lex(true) {
            name if name.kind == TokenKind::Name && name.text != sym::DEFINED => Ok(name),
            other => {
                Err(self.error(other, format!("`#{}` needs the name of a macro", self.spelling(directive))).into())
            }
        }
    }

    /// Reads the condition of a directive that has one.
    fn holds(&mut self, directive: Token) -> Result<bool> {
        let spelling = self.spelling(directive);
        let (tests_name, is_negated) = (spelling.ends_with("def"), spelling.ends_with("ndef"));
        if tests_name {
            return Ok(self.macro_name(directive).is_ok_and(|name| self.definition(name.text).is_some() != is_negated));
        }
        let line = self.line();
        self.is_in_condition = true;
        let line = self.expand_line(&line);
        self.is_in_condition = false;
        Ok(self.evaluate(directive, &line?).unwrap_or(false))
    }

    /// Obeys a directive that ends a group of lines, and says whether the lines after it are to be read.
    fn next_group(&mut self, name: Token) -> Result<bool> {
        let Some(mut conditional) = self.open.last_mut().and_then(|open| open.conditionals.pop()) else {
            self.error(name, format!("this `#{}` has no `#if`", self.spelling(name)));
            return Ok(true);
        };
        if self.spelling(name) == "endif" {
            return Ok(true);
        } else if conditional.has_else {
            self.error(name, format!("this `#{}` comes after an `#else`", self.spelling(name)));
        }
        conditional.has_else |= name.text == sym::ELSE;
        let is_taken = !conditional.is_taken && (name.text == sym::ELSE || self.holds(name)?);
        conditional.is_taken |= is_taken;
        self.open.last_mut().ok_or(Reported)?.conditionals.push(conditional);
        Ok(is_taken)
    }

    fn skip_group(&mut self) -> Result<()> {
        let mut depth = 0usize;
        loop {
            self.skip_line();
            let name = match self.lex(false) {
                Token { kind: TokenKind::End, .. } => return Ok(()),
                Token { text: sym::HASH, .. } => self.lex(true),
                _ => continue,
            };
            let spelling = self.spelling(name);
            let ends_group = matches!(spelling, "elif" | "elifdef" | "elifndef" | "else" | "endif");
            if matches!(spelling, "if" | "ifdef" | "ifndef") {
                depth += 1;
            } else if depth > 0 {
                depth -= usize::from(spelling == "endif");
            } else if ends_group && self.next_group(name)? {
                return Ok(());
            }
        }
    }

    fn renumber(&mut self, directive: Token, line: &[Token]) {
        let number = line.first().and_then(|&token| self.spelling(token).parse().ok());
        let name = line.get(1).map(|token| {
            let name = (token.kind == TokenKind::String).then(|| literal::text(self.text.symbols.bytes(token.text)));
            name?.ok().filter(|name| name.len() <= limits::NAME_BYTES).map(Into::into)
        });
        match (number, name, self.open.last()) {
            (Some(number), name @ (None | Some(Some(_))), Some(open)) => {
                self.text.map.renumber(open.lexer.offset(), number, name.flatten());
            }
            _ => _ = self.error(directive, "`#line` takes a line's number, and then perhaps a file's name in quotes"),
        }
    }

    /// Pragmas that are not known here, such as `unroll` and `FP_CONTRACT`, only permit or advise.
    pub(super) fn pragma(&mut self, line: &[Token]) {
        let words: Vec<String> = line.iter().take(8).map(|&token| self.spelling(token).into()).collect();
        let alignment = |word: &str| word.parse().ok().filter(|&bytes: &u32| bytes.is_power_of_two());
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["once"] => return self.includes.read_once(self.open.last().map(|open| &open.lexer.file)),
            ["OPENCL", "EXTENSION", "all", ":", "disable", ..] => self.pragmas.enables_half = false,
            ["OPENCL", "EXTENSION", "cl_khr_fp16", ":", behavior @ ("enable" | "disable"), ..]
                if self.dialect.has_half =>
            {
                self.pragmas.enables_half = behavior == "enable";
            }
            ["OPENCL", "EXTENSION", "all", ":", "enable", ..] => {
                self.warn(line[2], "ignored-pragmas", "`all` can only be disabled")
                    .help("enable each extension by name");
            }
            ["OPENCL", "EXTENSION", name, ":", "enable", ..] if !self.dialect.target.has(name) => {
                self.warn(line[2], "ignored-pragmas", format!("the device does not have the extension `{name}`"));
            }
            ["OPENCL", "EXTENSION", _, ":", "enable" | "disable", ..] => return,
            ["OPENCL", "EXTENSION", ..] => {
                self.warn(line[1], "ignored-pragmas", "this pragma is not complete, and is ignored")
                    .help("write `#pragma OPENCL EXTENSION name : enable`");
            }
            ["pack", "(", "push", ")"] => self.packs.push(self.pragmas.pack),
            ["pack", "(", "push", ",", .., bytes, ")"] => {
                self.packs.push(self.pragmas.pack);
                self.pragmas.pack = alignment(bytes).or(self.pragmas.pack);
            }
            ["pack", "(", "pop", ..] => self.pragmas.pack = self.packs.pop().flatten(),
            ["pack", "(", bytes, ..] => self.pragmas.pack = alignment(bytes),
            [action @ ("push_macro" | "pop_macro"), "(", name, ")"] => {
                let name = self.text.symbols.intern(name.trim_matches('"').as_bytes());
                let current = self.definition(name).cloned();
                let saved = self.saved.entry(name).or_default();
                if action == "push_macro" {
                    saved.push(current);
                } else if let Some(definition) = saved.pop() {
                    self.set_definition(name, definition);
                }
            }
            _ => return,
        }
        self.output.pragmas.push((self.output.tokens.len(), self.pragmas));
    }
}
