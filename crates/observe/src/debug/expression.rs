//! Parses the debugger's expressions: a part of OpenCL C, with gdb's `first@count` and the listing's `%12`.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::{format, vec::Vec};

use compiler::probes::symbols::{Id, Symbols};

use super::answers::{Refusal, Result};
use super::number::{Number, Scalar};
use super::types::Ty;

/// From the loosest binding to the tightest.
const LEVELS: [&[&str]; 11] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["@"],
    &["+", "-"],
    &["*", "/", "%"],
];
/// Words in a type that change nothing here. Each may also start with `__`.
const QUALIFIERS: [&str; 8] = ["const", "volatile", "restrict", "global", "local", "constant", "private", "generic"];
/// It bounds the depth of the tree, and so of the host's stack.
const MAX_LENGTH: usize = 200;

pub enum Expression {
    Number(Number),
    Name(String),
    Result(Id),
    Call(String, Box<Self>),
    Cast(Ty, Box<Self>),
    SizeOf(Box<Self>),
    SizeOfType(Ty),
    Unary(&'static str, Box<Self>),
    Binary(&'static str, Box<[Self; 2]>),
    Choice(Box<[Self; 3]>),
    Member(Box<Self>, String),
}

#[derive(Clone, Copy)]
struct Parser<'t> {
    rest: &'t str,
    symbols: &'t Symbols,
}

impl<'t> Parser<'t> {
    fn take(&mut self, options: &[&'static str]) -> Option<&'static str> {
        let (found, rest) =
            options.iter().find_map(|&option| Some((option, self.rest.trim_start().strip_prefix(option)?)))?;
        self.rest = rest;
        Some(found)
    }

    fn expect(&mut self, token: &'static str) -> Result<()> {
        self.take(&[token]).map(drop).ok_or_else(|| self.complaint(&format!("`{token}`")))
    }

    fn word(&mut self, also: &str) -> &'t str {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && !also.contains(c)).unwrap_or(text.len());
        self.rest = &text[end..];
        &text[..end]
    }

    fn complaint(&self, wanted: &str) -> Refusal {
        Refusal::Malformed(match self.rest.trim() {
            "" => format!("expected {wanted} at the end"),
            rest => format!("expected {wanted} at `{rest}`"),
        })
    }

    fn closed_by(&mut self, token: &'static str) -> Result<Expression> {
        let inner = self.choice()?;
        self.expect(token).map(|()| inner)
    }

    fn choice(&mut self) -> Result<Expression> {
        let test = self.binary(0)?;
        if self.take(&["?"]).is_none() {
            return Ok(test);
        }
        Ok(Expression::Choice(Box::new([test, self.closed_by(":")?, self.choice()?])))
    }

    /// The longest operator that comes next, and its level.
    fn operator(&self) -> Option<(usize, &'static str)> {
        let all = LEVELS.iter().enumerate().flat_map(|(level, names)| names.iter().map(move |&name| (level, name)));
        all.filter(|(_, name)| self.rest.trim_start().starts_with(name)).max_by_key(|(_, name)| name.len())
    }

    /// Takes the operators of this level and of tighter ones.
    fn binary(&mut self, least: usize) -> Result<Expression> {
        let mut left = self.unary()?;
        while let Some((level, operator)) = self.operator().filter(|&(level, _)| level >= least) {
            self.expect(operator)?;
            left = Expression::Binary(operator, Box::new([left, self.binary(level + 1)?]));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expression> {
        if let Some(operator) = self.take(&["-", "+", "!", "~", "*", "&"]) {
            return Ok(Expression::Unary(operator, Box::new(self.unary()?)));
        }
        let mut ahead = *self;
        if ahead.word("") == "sizeof" {
            *self = ahead;
            return Ok(match self.bracketed_type() {
                Some(ty) => Expression::SizeOfType(ty),
                None => Expression::SizeOf(Box::new(self.unary()?)),
            });
        }
        if let Some(ty) = self.bracketed_type() {
            return Ok(Expression::Cast(ty, Box::new(self.unary()?)));
        }
        let mut value = self.primary()?;
        while let Some(operator) = self.take(&["[", ".", "->"]) {
            value = match operator {
                "[" => Expression::Binary("[", Box::new([value, self.closed_by("]")?])),
                "." => Expression::Member(Box::new(value), self.word("").into()),
                _ => Expression::Member(Box::new(Expression::Unary("*", Box::new(value))), self.word("").into()),
            };
        }
        Ok(value)
    }

    /// Takes `(global const unsigned int *)` or the like, if that comes next.
    fn bracketed_type(&mut self) -> Option<Ty> {
        let (inside, rest) = self.rest.trim_start().strip_prefix('(')?.split_once(')')?;
        let is_meaningful = |word: &&str| !QUALIFIERS.contains(&word.trim_start_matches("__"));
        let mut parts = inside.split('*').map(|part| part.split_whitespace().filter(is_meaningful).collect::<Vec<_>>());
        let base = self.base_type(&parts.next()?)?;
        let ty = parts.try_fold(base, |ty, words| words.is_empty().then(|| ty.pointer()))?;
        self.rest = rest;
        Some(ty)
    }

    fn base_type(&self, words: &[&str]) -> Option<Ty> {
        match *words {
            ["struct" | "union" | "enum", tag] => Ty::named(tag, self.symbols),
            [name] if !matches!(name, "signed" | "unsigned") => {
                Ty::named(name, self.symbols).filter(|_| self.symbols.variables.iter().all(|it| it.name != name))
            }
            [] => None,
            _ => {
                let mut sizes = words.iter().filter(|word| !matches!(**word, "signed" | "unsigned" | "int"));
                let size = sizes.next().copied().unwrap_or("int");
                let scalar = Scalar::named(size, 0).filter(|_| matches!(size, "char" | "short" | "int" | "long"))?;
                sizes.next().is_none().then(|| Scalar::integer(scalar.bytes, !words.contains(&"unsigned")).into())
            }
        }
    }

    fn primary(&mut self) -> Result<Expression> {
        match self.take(&["(", "%", "'"]) {
            Some("'") => return self.character(),
            Some("(") => return self.closed_by(")"),
            Some(_) => {
                let complaint = self.complaint("the number of a result");
                return self.word("").parse().map(Expression::Result).map_err(|_| complaint);
            }
            None => {}
        }
        if self.rest.trim_start().trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        }
        match self.word("") {
            "" => Err(self.complaint("a name or a number")),
            truth @ ("true" | "false") => Ok(Expression::Number((truth == "true").into())),
            name if self.take(&["("]).is_some() => Ok(Expression::Call(name.into(), Box::new(self.closed_by(")")?))),
            name => Ok(Expression::Name(name.into())),
        }
    }

    /// What follows the opening quote of `'a'`, `'\n'`, `'\x41'` or `'\0'`. It is an `int`, and a `char` is signed.
    fn character(&mut self) -> Result<Expression> {
        let skipped = if self.rest.starts_with("\\'") { 2 } else { 0 };
        let end = self.rest[skipped..].find('\'').ok_or_else(|| self.complaint("a character and `'`"))? + skipped;
        let text = &self.rest[..end];
        let escaped = |letter| b"abtnvfr".iter().position(|&known| known == letter).map(|index| index as u8 + 7);
        let byte = match *text.as_bytes() {
            [byte] | [b'\\', byte @ (b'\\' | b'\'' | b'"' | b'?')] => Some(byte),
            [b'\\', b'x', first, ..] if first.is_ascii_hexdigit() => u8::from_str_radix(&text[2..], 16).ok(),
            [b'\\', b'0'..=b'7', ..] if text.len() <= 4 => u8::from_str_radix(&text[1..], 8).ok(),
            [b'\\', letter] => escaped(letter),
            _ => None,
        };
        let byte = byte.filter(|_| text != "\\");
        let byte = byte.ok_or_else(|| Refusal::Malformed(format!("`'{text}'` is not a character of one byte")))?;
        self.rest = &self.rest[end + 1..];
        Ok(Expression::Number(Scalar::INT.of_integer((byte as i8).into())))
    }

    fn number(&mut self) -> Result<Expression> {
        let mut word = String::from(self.word("."));
        if word.ends_with(['e', 'E'])
            && !word.contains(['x', 'X'])
            && let Some(sign) = self.take(&["-", "+"])
        {
            word = word + sign + self.word("");
        }
        let number = Number::parse(&word).ok_or_else(|| Refusal::Malformed(format!("`{word}` is not a number")));
        number.map(Expression::Number)
    }
}

impl Expression {
    /// The symbols tell the names of types from those of variables.
    pub fn parse(text: &str, symbols: &Symbols) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            return Err(Refusal::Malformed(format!("an expression has at most {MAX_LENGTH} characters")));
        }
        let mut parser = Parser { rest: text, symbols };
        let expression = parser.choice()?;
        if parser.rest.trim().is_empty() { Ok(expression) } else { Err(parser.complaint("an operator")) }
    }
}
