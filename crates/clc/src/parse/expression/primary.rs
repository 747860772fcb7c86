//! Names and literals.

use alloc::{format, vec::Vec};

use spirv::Op;

use crate::float::Format;
use crate::limits;
use crate::parse::operand::{Form, Operand};
use crate::parse::parser::{Parser, Result};
use crate::parse::scope::{Meaning, Names};
use crate::parse::state::Span;
use crate::text::literal::{self, Encoding};
use crate::text::{TokenKind, sym};
use crate::tree::{Leaf, Node};
use crate::types::{Scalar, Type};

fn unit_type(encoding: Encoding) -> Scalar {
    Scalar::integer(encoding.bytes(), encoding.is_signed())
}

impl Parser<'_, '_> {
    pub(super) fn primary(&mut self) -> Result<Operand> {
        let token = self.ahead(0);
        match (token.kind, token.text) {
            (TokenKind::Number | TokenKind::Character, _) | (_, sym::TRUE | sym::FALSE) => Ok(self.number()),
            (TokenKind::String, _) => self.string(),
            (_, sym::SELECTION) => self.selection(),
            _ if self.is_name(token) => match self.declared_name() {
                Some(operand) => Ok(operand),
                None => self.undeclared_name(),
            },
            (_, sym::CARET) => Err(self.error(self.here(), "a block is not supported").help("write a function").into()),
            (_, sym::ASM) => Err(self.error(self.here(), "inline assembly is not supported").into()),
            _ => Err(self.expected("an expression")),
        }
    }

    fn declared_name(&mut self) -> Option<Operand> {
        let (meaning, span) = (self.scopes.find(Names::Ordinary, self.peek())?, self.take());
        self.locate(span);
        Some(match meaning {
            Meaning::Variable(variable) => {
                let address = self.tree.address_of(variable);
                self.object(address, span)
            }
            Meaning::Constant(node) => self.computed(node, span),
            Meaning::Function => self.function_name(span),
            Meaning::Type(alias) => {
                let name = self.type_name(alias.ty.ty);
                let is_called = self.peek() == sym::OPEN_PAREN;
                let error = self.error(span, format!("expected a value, found the type `{}`", self.spelling(span)));
                error.help = is_called.then(|| format!("a type goes in parentheses: `({name})(...)`"));
                Operand::error(span)
            }
            Meaning::Error => Operand::error(span),
        })
    }

    fn function_name(&self, span: Span) -> Operand {
        Operand { form: Form::Function(span.0), ty: Type::VOID.into(), ..Operand::error(span) }
    }

    fn undeclared_name(&mut self) -> Result<Operand> {
        let span = self.take();
        if self.peek() == sym::OPEN_PAREN
            && crate::parse::advice::is_among(self.spelling(span), crate::parse::advice::SPECIAL_FORMS)
        {
            return self.special_form(span);
        } else if self.reinterpreted_type(span).is_some() || !self.builtins_named(self.token(span).text).is_empty() {
            return Ok(self.function_name(span));
        }
        match (self.spelling(span), self.current.function) {
            ("__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__", Some(function)) => {
                let name = self.text.symbols.bytes(self.tree.functions[function].symbol());
                self.string_object(Encoding::Utf8, name.iter().map(|&byte| byte.into()).collect(), span)
            }
            _ => {
                self.unknown(span, false);
                Ok(Operand::error(span))
            }
        }
    }

    fn number(&mut self) -> Operand {
        let (token, span) = (self.ahead(0), self.take());
        let found = match token.kind {
            TokenKind::Character => literal::character(self.text.symbols.bytes(token.text)).map(|(encoding, value)| {
                (if encoding == Encoding::Utf8 { Scalar::Int } else { unit_type(encoding) }, value as u64)
            }),
            TokenKind::Number if literal::is_float(self.spelling(span)) => self.float(span),
            TokenKind::Number => literal::integer(self.spelling(span)).map(|integer| {
                let suits = |&scalar: &Scalar| {
                    let is_allowed = if scalar.is_signed() {
                        !integer.is_unsigned
                    } else {
                        integer.is_unsigned || !integer.is_decimal
                    };
                    is_allowed && integer.value <= scalar.wrap(u64::MAX) >> u32::from(scalar.is_signed())
                };
                let mut candidates =
                    [Scalar::Int, Scalar::UInt, Scalar::Long].into_iter().skip(2 * usize::from(integer.is_long));
                (candidates.find(suits).unwrap_or(Scalar::ULong), integer.value)
            }),
            _ => Ok((Scalar::Bool, (token.text == sym::TRUE).into())),
        };
        match found {
            Ok((scalar, bits)) => {
                let node = self.tree.constant(Type::scalar(scalar), bits);
                self.computed(node, span)
            }
            Err(message) => self.invalid(span, message),
        }
    }

    fn float(&mut self, span: Span) -> core::result::Result<(Scalar, u64), alloc::string::String> {
        let is_double = self.dialect.has_double && !self.dialect.options.has("-cl-single-precision-constant");
        let (format, bits) =
            literal::float(self.spelling(span), if is_double { Format::Double } else { Format::Single })?;
        let scalar = Scalar::numbers().find(|scalar| scalar.format() == Some(format)).unwrap_or(Scalar::Float);
        self.check_half(Type::scalar(scalar), span);
        if bits == format.infinity() {
            self.warn(
                span,
                "literal-range",
                format!("this is too large for `{}`, and becomes infinity", scalar.name()),
            );
        }
        Ok((scalar, bits))
    }

    /// Joins the strings that come next. If one has a prefix, they all have its encoding.
    fn string(&mut self) -> Result<Operand> {
        let (start, mut encoding, mut units) = (self.here(), Encoding::Utf8, Vec::new());
        while self.ahead(0).kind == TokenKind::String {
            let (own, span) = (literal::unquote(self.text.symbols.bytes(self.peek())).0, self.take());
            if encoding == Encoding::Utf8 {
                encoding = own;
            } else if ![Encoding::Utf8, encoding].contains(&own) {
                self.error(span, "strings with different prefixes cannot be joined");
            }
        }
        for span in (start.0..self.next).map(|index| Span(index, index)) {
            let part = literal::units(literal::unquote(self.text.symbols.bytes(self.token(span).text)).1, encoding);
            units.extend(part.map_err(|message| _ = self.error(span, message)).unwrap_or_default());
            if units.len() > limits::INITIAL_VALUES {
                return Err(self.exceeded(span, "the string has too many bytes", limits::INITIAL_VALUES as u64));
            }
        }
        self.string_object(encoding, units, self.since(start))
    }

    fn string_object(&mut self, encoding: Encoding, units: Vec<u32>, span: Span) -> Result<Operand> {
        self.locate(span);
        let (ty, key) = (Type::scalar(unit_type(encoding)), (encoding, units));
        let variable = if let Some(&known) = self.strings.get(&key) {
            known
        } else {
            self.count_initial_values(key.1.len(), span)?;
            let leaf = |(offset, &unit): (u64, &u32)| Leaf { offset, ty, value: self.tree.constant(ty, unit.into()) };
            let leaves = (0..).step_by(encoding.bytes() as usize).zip(key.1.iter().chain(&[0])).map(leaf).collect();
            let array = self.tree.types.array(ty, Some(key.1.len() as u64 + 1));
            *self.strings.entry(key).or_insert(self.tree.add_constant(array, leaves))
        };
        let address = self.tree.address_of(variable);
        Ok(self.object(address, span))
    }

    /// `(float4)(...)`, or the same in braces.
    pub(in crate::parse) fn vector_literal(&mut self, ty: Type, parts: &[Operand], span: Span) -> Operand {
        if let [only] = parts {
            return self.cast(*only, ty, span);
        }
        let (mut nodes, mut count) = (Vec::new(), 0usize);
        for &part in parts {
            let part = self.value(part);
            self.locate(part.span);
            nodes.push(self.convert(part, ty.with_width(part.ty.ty.width())));
            count += usize::from(part.ty.ty.width());
        }
        if nodes.contains(&Node::ERROR) {
            return Operand::error(span);
        } else if count != ty.width().into() {
            return self.invalid(
                span,
                format!("`{}` has {} components, and is given {count}", self.type_name(ty), ty.width()),
            );
        }
        self.locate(span);
        let node = self.tree.op(Op::CompositeConstruct, ty, &nodes);
        self.computed(node, span)
    }
}
