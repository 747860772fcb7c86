//! What looks like a call and is none: `_Generic`, and the built-in functions that take types or constants.

use alloc::{format, vec::Vec};

use crate::parse::operand::Operand;
use crate::parse::parser::{Parser, Result};
use crate::parse::state::Span;
use crate::text::sym;
use crate::tree::Kind;
use crate::types::{Space, Type, WIDTHS};

impl Parser<'_, '_> {
    /// Reads from the `(` after the name.
    pub(super) fn special_form(&mut self, name: Span) -> Result<Operand> {
        let read = match self.spelling(name).trim_start_matches("__builtin_") {
            "astype" | "convertvector" => Self::conversion_form,
            "choose_expr" => Self::choice,
            "constant_p" => Self::constancy,
            "offsetof" => Self::offset,
            "shufflevector" => Self::shuffle,
            "types_compatible_p" => Self::compatibility,
            _ => Self::associations,
        };
        self.expect(sym::OPEN_PAREN)?;
        self.descend()?;
        let operand = read(self, name);
        let operand = self.ascend(operand)?;
        self.expect(sym::CLOSE_PAREN)?;
        Ok(Operand { span: self.since(name), ..operand })
    }

    pub(super) fn selection(&mut self) -> Result<Operand> {
        let keyword = self.take();
        self.special_form(keyword)
    }

    /// An expression and the comma after it.
    fn leading(&mut self) -> Result<Operand> {
        let operand = self.assignment()?;
        self.expect(sym::COMMA)?;
        Ok(self.value(operand))
    }

    fn answer(&mut self, is_true: bool, span: Span) -> Operand {
        let node = self.tree.constant(Type::INT, is_true.into());
        self.computed(node, span)
    }

    fn conversion_form(&mut self, name: Span) -> Result<Operand> {
        let (operand, ty) = (self.leading()?, self.written_type()?.ty);
        Ok(match ty.component() {
            _ if self.spelling(name).ends_with("astype") => self.reinterpret(operand, ty, name),
            _ if operand.is_error() => operand,
            Some(scalar) if ty.is_vector() && ty.width() == operand.ty.ty.width() => {
                let node = self.tree.convert(operand.node, scalar);
                self.computed(node, name)
            }
            _ => self.invalid(name, "this takes a vector, and a type with as many components"),
        })
    }

    fn choice(&mut self, _: Span) -> Result<Operand> {
        let (test, first) = (self.leading()?, self.assignment()?);
        self.expect(sym::COMMA)?;
        let second = self.assignment()?;
        Ok(if self.constant_integer(test, "the choice") == Some(0) { second } else { first })
    }

    fn constancy(&mut self, name: Span) -> Result<Operand> {
        let operand = self.assignment()?;
        let node = self.value(operand).node;
        Ok(self.answer(self.tree.is_constant(node), name))
    }

    fn compatibility(&mut self, name: Span) -> Result<Operand> {
        let first = self.written_type()?.ty;
        self.expect(sym::COMMA)?;
        let second = self.written_type()?.ty;
        Ok(self.answer(self.is_compatible(first, second), name))
    }

    fn offset(&mut self, name: Span) -> Result<Operand> {
        let ty = self.written_type()?.ty;
        self.expect(sym::COMMA)?;
        let pointer = self.tree.types.pointer(ty.in_space(Space::Private));
        let (null, first) = (self.tree.add(Kind::Null, pointer, &[]), self.name()?);
        let mut member = self.field(self.object(null, name), first);
        loop {
            if self.peek() == sym::DOT {
                member = self.member(member)?;
            } else if self.eat(sym::OPEN_BRACKET) {
                let index = self.expression()?;
                self.expect(sym::CLOSE_BRACKET)?;
                member = self.index(member, index);
            } else if member.form == crate::parse::operand::Form::Place {
                let node = self.tree.pointer_to_integer(member.node);
                return Ok(self.computed(node, name));
            } else {
                return Ok(if member.is_error() { member } else { self.invalid(member.span, "this is not a member") });
            }
        }
    }

    fn shuffle(&mut self, name: Span) -> Result<Operand> {
        let (a, b, mut lanes) = (self.leading()?, self.leading()?, Vec::new());
        let ty = a.ty.ty;
        loop {
            let index = self.constant_expression("an index")?.unwrap_or(0);
            lanes.push(if index == -1 {
                Some(0)
            } else {
                u8::try_from(index).ok().filter(|&lane| lane < 2 * ty.width())
            });
            if !self.eat(sym::COMMA) {
                break;
            }
        }
        let lanes: Option<Vec<u8>> = lanes.into_iter().collect();
        Ok(match lanes.filter(|lanes| WIDTHS[1..].iter().any(|&width| usize::from(width) == lanes.len())) {
            _ if a.is_error() || b.is_error() => Operand::error(name),
            Some(lanes) if ty.is_vector() && ty == b.ty.ty => {
                let node = self.tree.shuffle(a.node, b.node, &lanes);
                self.computed(node, name)
            }
            _ => self.invalid(name, "this takes two vectors of one type, and 2, 3, 4, 8 or 16 indices into them"),
        })
    }

    fn associations(&mut self, name: Span) -> Result<Operand> {
        let (ty, mut chosen, mut default) = (self.leading()?.ty.ty, None, None);
        loop {
            let own = if self.eat(sym::DEFAULT) { None } else { Some(self.written_type()?.ty) };
            self.expect(sym::COLON)?;
            let operand = Some(self.assignment()?);
            match own {
                None => default = operand,
                Some(own) if self.is_compatible(own, ty) => chosen = operand,
                Some(_) => {}
            }
            if !self.eat(sym::COMMA) {
                return Ok(chosen
                    .or(default)
                    .unwrap_or_else(|| self.invalid(name, format!("no case is for `{}`", self.type_name(ty)))));
            }
        }
    }
}
