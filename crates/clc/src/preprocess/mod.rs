//! C99's preprocessor. It runs to the end before the parser starts.
//!
//! This file holds the state and reads tokens. Macros expand on an explicit stack, so no depth of calls recurses.

mod condition;
mod define;
mod directive;
mod expand;
mod include;
mod predefined;
mod special;
#[cfg(test)]
mod tests;

use alloc::rc::Rc;
use alloc::string::String;
use alloc::{format, vec::Vec};

use self::define::Definition;
use self::directive::Conditional;
use self::include::{Includes, Place};
use crate::diagnostic::{Diagnostic, Reported, Reporter};
use crate::dialect::Dialect;
use crate::limits;
use crate::source::{Files, Source};
use crate::text::{File, Lexer, Origin, Symbol, Text, Token, TokenKind, sym};

type Result<T> = core::result::Result<T, Reported>;

/// The tokens of a program, of which the last is its end.
#[derive(Default)]
pub struct Preprocessed {
    pub tokens: Vec<Token>,
    /// What the pragmas have set, each from the token with that index on.
    pub pragmas: Vec<(usize, Pragmas)>,
    /// The names of the macros that are defined at the end.
    pub macros: Vec<Symbol>,
}

#[derive(Clone, Copy, Default)]
pub struct Pragmas {
    pub enables_half: bool,
    /// The greatest alignment of a member.
    pub pack: Option<u32>,
}

/// A file that is being read.
struct Open {
    lexer: Lexer,
    place: Place,
    conditionals: Vec<Conditional>,
}

#[derive(Clone, Default)]
struct Name {
    definition: Option<Definition>,
    /// Whether its expansion is being read.
    is_active: bool,
}

/// A stretch at the top of the waiting tokens.
struct Context {
    /// How many tokens lie under it.
    floor: usize,
    /// The macro that it is the expansion of. Otherwise it is expanded on its own, and reading stops at its end.
    name: Option<Symbol>,
}

pub struct Preprocessor<'a, 'o> {
    dialect: Dialect<'a>,
    text: &'a mut Text,
    reporter: &'a mut Reporter<'o>,
    /// Says whether the compiler has a `__builtin_` function or an attribute.
    knows: fn(&str, bool) -> bool,
    includes: Includes<'a>,
    open: Vec<Open>,
    /// By symbol.
    names: Vec<Name>,
    /// What is to be read before the file, last token first.
    waiting: Vec<Token>,
    contexts: Vec<Context>,
    /// Counts towards [`limits::EXPANSION`].
    work: usize,
    counter: u32,
    is_in_condition: bool,
    /// Whether a macro that came after a space has just expanded to nothing.
    owes_space: bool,
    pragmas: Pragmas,
    /// What `#pragma pack(push)` and `#pragma push_macro` have saved.
    packs: Vec<Option<u32>>,
    saved: hashbrown::HashMap<Symbol, Vec<Option<Definition>>>,
    output: Preprocessed,
}

impl<'a, 'o> Preprocessor<'a, 'o> {
    pub fn new(
        dialect: Dialect<'a>,
        source: &'a Source<'a>,
        files: &'a mut dyn Files,
        knows: fn(&str, bool) -> bool,
        text: &'a mut Text,
        reporter: &'a mut Reporter<'o>,
    ) -> Self {
        Preprocessor {
            dialect,
            text,
            reporter,
            knows,
            includes: Includes::new(source, files),
            open: Vec::new(),
            names: Vec::new(),
            waiting: Vec::new(),
            contexts: Vec::new(),
            work: 0,
            counter: 0,
            is_in_condition: false,
            owes_space: false,
            pragmas: Pragmas::default(),
            packs: Vec::new(),
            saved: Default::default(),
            output: Preprocessed::default(),
        }
    }

    /// Gives the program, which is whole if no error was reported, and the paths of the files that were read.
    pub fn run(mut self) -> (Preprocessed, Vec<String>) {
        _ = self.read_all();
        let is_defined = |symbol: &Symbol| self.definition(*symbol).is_some();
        self.output.macros = self.text.symbols.all().filter(is_defined).collect();
        (self.output, self.includes.paths)
    }

    fn read_all(&mut self) -> Result<()> {
        self.define_specials();
        self.read(File::new("<predefined>", predefined::text(self.dialect).as_bytes()), Place::Nowhere)?;
        self.text.map.predefined_end = self.text.map.end;
        for directive in &self.dialect.options.directives {
            self.read(File::new("<build options>", directive.as_bytes()), Place::Nowhere)?;
        }
        let source = self.includes.source;
        self.check_source_size(source.text.len(), None)?;
        self.text.map.source_start = self.text.map.end;
        let start = Origin { offset: self.text.map.end, expansion: 0 };
        self.read(File::new(source.name, source.text), Place::Source)?;
        let origin = self.output.tokens.last().map_or(start, |last| last.origin);
        self.output.tokens.push(Token::new(TokenKind::End, sym::END, origin));
        Ok(())
    }

    fn read(&mut self, file: File, place: Place) -> Result<()> {
        self.enter(Rc::new(file), place, None)?;
        let (mut calls, mut count) = (Vec::new(), 0);
        while let Some(token) = self.expanded(&mut calls)? {
            count += self.weight(token);
            if count > limits::TOKENS {
                return Err(self.exceeded(token, "the program has too many tokens", limits::TOKENS));
            }
            self.output.tokens.push(Token { text: token.text.canonical(), ..token });
        }
        Ok(())
    }

    /// What a token counts as towards [`limits::TOKENS`], since whatever uses it reads all its text.
    fn weight(&self, token: Token) -> usize {
        1 + self.text.symbols.bytes(token.text).len() / 32
    }

    fn check_source_size(&mut self, more: usize, at: Option<Token>) -> Result<()> {
        if more.saturating_add(self.text.map.end as usize) <= limits::SOURCE_BYTES {
            return Ok(());
        }
        let message = format!("the source with its headers is too long: the limit is {} bytes", limits::SOURCE_BYTES);
        Err(self.reporter.error(self.text, at.map(|token| [token; 2]), message).into())
    }

    fn enter(&mut self, file: Rc<File>, place: Place, at: Option<Token>) -> Result<()> {
        self.check_source_size(file.text.len(), at)?;
        let lexer = Lexer::new(file.clone(), self.text.map.include(file));
        self.open.push(Open { lexer, place, conditionals: Vec::new() });
        Ok(())
    }

    /// The next token as it stands, or `None` at the end of the input or of what is expanded on its own.
    fn next(&mut self) -> Result<Option<Token>> {
        while let Some(context) = self.contexts.last().filter(|context| context.floor == self.waiting.len()) {
            let Some(name) = context.name else { return Ok(None) };
            self.names[name.index()].is_active = false;
            self.contexts.pop();
        }
        if let Some(mut token) = self.waiting.pop() {
            token.is_frozen |= self.names.get(token.text.index()).is_some_and(|name| name.is_active);
            return Ok(Some(token));
        }
        while let Some(open) = self.open.last_mut() {
            match open.lexer.next(&mut self.text.symbols, false) {
                Token { kind: TokenKind::End, .. } => self.leave(),
                Token { text: sym::HASH, starts_line: true, .. } => self.directive()?,
                token => return Ok(Some(token)),
            }
            if self.reporter.is_full() {
                return Err(Reported);
            }
        }
        Ok(None)
    }

    fn leave(&mut self) {
        let Some(open) = self.open.pop() else { return };
        if let Some(offset) = open.lexer.open_comment {
            let start = Token::new(TokenKind::Stray, sym::SLASH, Origin { offset, expansion: 0 });
            self.error(start, "this comment is never closed").help("end it with `*/`");
        } else if let Some(conditional) = open.conditionals.last() {
            self.error(conditional.start, format!("this `#{}` has no `#endif`", self.spelling(conditional.start)));
        }
    }

    fn definition(&self, name: Symbol) -> Option<&Definition> {
        self.names.get(name.index())?.definition.as_ref()
    }

    fn set_definition(&mut self, name: Symbol, definition: Option<Definition>) {
        if self.names.len() <= name.index() {
            self.names.resize(name.index() + 1, Name::default());
        }
        self.names[name.index()].definition = definition;
    }

    fn spelling(&self, token: Token) -> &str {
        self.text.symbols.text(token.text)
    }

    fn error(&mut self, token: Token, message: impl Into<String>) -> &mut Diagnostic {
        self.reporter.error(self.text, Some([token; 2]), message.into())
    }

    fn warn(&mut self, token: Token, name: &'static str, message: impl Into<String>) -> &mut Diagnostic {
        self.reporter.warn(self.text, [token; 2], name, message.into())
    }

    fn exceeded(&mut self, token: Token, what: &str, limit: usize) -> Reported {
        self.error(token, format!("{what}: the limit is {limit}")).into()
    }
}
