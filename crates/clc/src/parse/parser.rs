//! The parser's state, its place among the tokens, and its messages.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::{format, vec::Vec};
use core::cell::OnceCell;

use hashbrown::{HashMap, HashSet};

use super::scope::Scopes;
use super::state::{Arguments, Current, Parameters, Span};
use crate::builtins::{Builtin, Overload};
use crate::diagnostic::{Diagnostic, Location, Reported, Reporter, locate};
use crate::dialect::Dialect;
use crate::limits;
use crate::preprocess::{Pragmas, Preprocessed};
use crate::text::literal::Encoding;
use crate::text::{Symbol, Text, Token, TokenKind, sym};
use crate::tree::{FunctionId, Tree, VariableId};
use crate::types::{Type, Types};

pub type Result<T> = core::result::Result<T, Reported>;

pub struct Parser<'a, 'o> {
    pub(super) dialect: Dialect<'a>,
    pub(super) text: &'a mut Text,
    pub(super) reporter: &'a mut Reporter<'o>,
    pub(super) input: &'a Preprocessed,
    /// The index of the next token.
    pub(super) next: u32,
    pub(super) tree: Tree,
    pub(super) scopes: Scopes,
    pub(super) current: Current,
    /// What has linkage, by name, wherever it was declared.
    pub(super) functions: HashMap<Symbol, Vec<FunctionId>>,
    pub(super) linked: HashMap<Symbol, VariableId>,
    /// Those of each typedef of a function's type.
    pub(super) parameter_lists: Vec<Parameters>,
    pub(super) copied_tokens: usize,
    pub(super) strings: HashMap<(Encoding, Vec<u32>), VariableId>,
    pub(super) builtins: HashMap<Symbol, Rc<[Builtin]>>,
    pub(super) resolved: HashMap<(Symbol, Arguments), Overload>,
    /// Names that may be unknown only because of an earlier error.
    pub(super) excused: HashSet<Symbol>,
    /// Keywords that have been reported as names, so that their other uses are probably that too.
    pub(super) misused: HashSet<Symbol>,
    /// The tokens of the last operation with two operands, and its operator.
    pub(super) last_operation: Option<(Span, Span)>,
    definitions: OnceCell<HashMap<Symbol, u32>>,
    pub(super) initial_values: usize,
    pub(super) is_in_static_initializer: bool,
    nesting: u32,
    is_stopped: bool,
}

impl<'a, 'o> Parser<'a, 'o> {
    pub fn new(
        dialect: Dialect<'a>,
        input: &'a Preprocessed,
        text: &'a mut Text,
        reporter: &'a mut Reporter<'o>,
    ) -> Self {
        Parser {
            dialect,
            text,
            reporter,
            input,
            next: 0,
            tree: Tree::new(Types::new(dialect.target.address_bits), dialect.target.is_big_endian),
            scopes: Scopes::default(),
            current: Current::default(),
            functions: HashMap::new(),
            linked: HashMap::new(),
            parameter_lists: Vec::new(),
            copied_tokens: 0,
            strings: HashMap::new(),
            builtins: HashMap::new(),
            resolved: HashMap::new(),
            excused: HashSet::new(),
            misused: HashSet::new(),
            last_operation: None,
            definitions: OnceCell::new(),
            initial_values: 0,
            is_in_static_initializer: false,
            nesting: 0,
            is_stopped: false,
        }
    }

    pub(super) fn token_at(&self, index: u32) -> Token {
        self.input.tokens[(index as usize).min(self.input.tokens.len() - 1)]
    }

    /// The first token of a span.
    pub(super) fn token(&self, span: Span) -> Token {
        self.token_at(span.0)
    }

    pub(super) fn ahead(&self, count: u32) -> Token {
        self.token_at(if self.is_stopped { u32::MAX } else { self.next + count })
    }

    pub(super) fn peek(&self) -> Symbol {
        self.ahead(0).text
    }

    /// The next token's span.
    pub(super) fn here(&self) -> Span {
        Span(self.next, self.next)
    }

    /// That of the last token that was taken.
    pub(super) fn last(&self) -> Span {
        Span(self.next.saturating_sub(1), self.next.saturating_sub(1))
    }

    pub(super) fn is_on_new_line(&self) -> bool {
        let line = |span| self.text.map.position(self.text.map.root(self.token(span).origin)).line;
        line(self.last()) != line(self.here())
    }

    /// From the start of a span to the last token that was taken.
    pub(super) fn since(&self, start: Span) -> Span {
        Span(start.0, self.next.saturating_sub(1).max(start.0))
    }

    pub(super) fn take(&mut self) -> Span {
        let span = self.here();
        self.next += u32::from(self.peek() != sym::END);
        span
    }

    pub(super) fn eat(&mut self, symbol: Symbol) -> bool {
        let is_next = self.peek() == symbol;
        self.next += u32::from(is_next);
        is_next
    }

    pub(super) fn is_name(&self, token: Token) -> bool {
        token.kind == TokenKind::Name && !token.text.is_keyword()
    }

    /// Goes one level deeper. The caller must call [`Parser::ascend`] whatever happens there.
    pub(super) fn descend(&mut self) -> Result<()> {
        if self.nesting == limits::NESTING {
            return Err(self.exceeded(self.here(), "this is nested too deeply", limits::NESTING.into()));
        }
        self.nesting += 1;
        Ok(())
    }

    pub(super) fn ascend<T>(&mut self, outcome: T) -> T {
        self.nesting -= 1;
        outcome
    }

    /// The names that are outside all brackets, before a `(` and then a body, each with the index of its last such
    /// token.
    pub(super) fn definitions(&self) -> &HashMap<Symbol, u32> {
        self.definitions.get_or_init(|| {
            let (mut definitions, mut names, mut depth) = (HashMap::new(), Vec::new(), 0usize);
            for (index, pair) in (0..).zip(self.input.tokens.windows(2)) {
                match pair[0].text {
                    sym::OPEN_BRACE if depth == 0 => definitions.extend(names.drain(..)),
                    sym::SEMICOLON if depth == 0 => names.clear(),
                    name if depth == 0 && pair[1].text == sym::OPEN_PAREN => names.push((name, index)),
                    _ => {}
                }
                depth += usize::from(matches!(pair[0].text, sym::OPEN_BRACE | sym::OPEN_PAREN));
                depth = depth.saturating_sub(matches!(pair[0].text, sym::CLOSE_BRACE | sym::CLOSE_PAREN).into());
            }
            definitions
        })
    }

    pub(super) fn pragmas(&self) -> Pragmas {
        let count = self.input.pragmas.partition_point(|&(from, _)| from < self.next as usize);
        self.input.pragmas[..count].last().map_or(Pragmas::default(), |&(_, pragmas)| pragmas)
    }

    /// Makes a span's start the place of the nodes and steps that are built next.
    pub(super) fn locate(&mut self, span: Span) {
        self.tree.at = self.text.map.root(self.token(span).origin);
    }

    pub(super) fn spelling(&self, span: Span) -> &str {
        self.text.symbols.text(self.token(span).text)
    }

    pub(super) fn type_name(&self, ty: Type) -> String {
        self.tree.types.name(ty, &self.text.symbols)
    }

    pub(super) fn location(&self, token: Option<Token>) -> Option<Location> {
        locate(self.text, [token?; 2])
    }

    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.is_stopped |= self.reporter.is_full();
        if self.is_stopped {
            return self.reporter.drop_message();
        }
        self.reporter.error(self.text, Some([self.token_at(span.0), self.token_at(span.1)]), message.into())
    }

    pub(super) fn warn(&mut self, span: Span, name: &'static str, message: impl Into<String>) -> &mut Diagnostic {
        self.reporter.warn(self.text, [self.token_at(span.0), self.token_at(span.1)], name, message.into())
    }

    /// Reports an error after which nothing more is read.
    pub(super) fn stop(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.error(span, message);
        self.is_stopped = true;
        Reported
    }

    pub(super) fn exceeded(&mut self, span: Span, what: &str, limit: u64) -> Reported {
        self.stop(span, format!("{what}: the limit is {limit}"))
    }
}
