//! Operators with one operand.

use alloc::format;

use spirv::Op;

use crate::parse::operand::{Form, Operand};
use crate::parse::parser::Parser;
use crate::parse::state::Span;
use crate::text::sym;
use crate::tree::{Kind, Node};
use crate::types::{Qualified, Scalar, Shape, Type};

impl Parser<'_, '_> {
    pub(super) fn prefix(&mut self, operator: Span, operand: Operand) -> Operand {
        let (symbol, span) = (self.token(operator).text, operator.to(operand.span));
        match symbol {
            sym::EXTENSION => return operand,
            _ if matches!(operand.form, Form::Function(_)) => return self.value(operand),
            sym::INCREMENT | sym::DECREMENT => return self.step(operator, operand, false),
            sym::SIZEOF | sym::VEC_STEP => return self.measure(operator, operand.ty, span),
            sym::ALIGNOF => return self.alignment_of(operator, operand, span),
            sym::AMPERSAND => return self.address(operand, span),
            _ => {}
        }
        let operand = self.value(operand);
        self.locate(operator);
        let node = match (symbol, self.tree.types.shape(operand.ty.ty)) {
            (_, Shape::Error) => Node::ERROR,
            (sym::STAR, Shape::Pointer(_)) => return self.object(operand.node, span),
            (sym::STAR, Shape::Number(..)) if self.token_at(operator.0.wrapping_sub(1)).text == sym::STAR => {
                self.error(operator, "this `*` is before a number, not a pointer").help("for a power, use `pow`");
                Node::ERROR
            }
            (sym::NOT, Shape::Number(..) | Shape::Pointer(_)) => {
                let truth = self.tree.truth(operand.node);
                let opposite = self.tree.not(truth);
                self.tree.widen(opposite, operand.ty.ty.relation())
            }
            (sym::PLUS, Shape::Number(..)) => self.promote(operand.node),
            (sym::MINUS | sym::TILDE, Shape::Number(scalar, _)) if symbol == sym::MINUS || scalar.is_integer() => {
                let node = self.promote(operand.node);
                let op =
                    if symbol == sym::TILDE { Op::Not } else { scalar.pick([Op::FNegate, Op::SNegate, Op::SNegate]) };
                self.tree.op(op, self.tree.ty(node), &[node])
            }
            _ => return self.inapplicable(operator, operand.ty.ty),
        };
        self.computed(node, span)
    }

    fn inapplicable(&mut self, operator: Span, ty: Type) -> Operand {
        self.invalid(operator, format!("`{}` cannot be applied to `{}`", self.spelling(operator), self.type_name(ty)))
    }

    /// Makes a small integer an `int`. The components of a vector stay as they are.
    pub(in crate::parse) fn promote(&mut self, node: Node) -> Node {
        match self.tree.ty(node).as_scalar() {
            Some(scalar) => self.tree.convert(node, scalar.max(Scalar::Int)),
            None => node,
        }
    }

    fn address(&mut self, operand: Operand, span: Span) -> Operand {
        let is_indexed_component = self.tree.kind(operand.node) == Kind::Op(Op::InBoundsAccessChain)
            && self.tree.target(self.tree.operands(operand.node)[0]).ty.is_vector();
        match (operand.form, self.tree.types.shape(operand.ty.ty)) {
            (_, Shape::Error) => Operand::error(span),
            (_, Shape::Image(..) | Shape::Sampler) => self.invalid(span, "an image or a sampler has no address"),
            (Form::Place, _) if !is_indexed_component => self.computed(operand.node, span),
            (Form::Place | Form::Components(_), _) => self.invalid(span, "a vector's component has no address"),
            _ => self.invalid(span, "this has no address: it is not a variable or a place in memory"),
        }
    }

    /// `++` or `--`.
    pub(super) fn step(&mut self, operator: Span, target: Operand, is_postfix: bool) -> Operand {
        let (ty, span) = (target.ty.ty, if is_postfix { target.span.to(operator) } else { operator.to(target.span) });
        if !self.check_assignable(target) {
            return Operand::error(span);
        }
        let one = match self.tree.types.shape(ty) {
            Shape::Number(scalar, 2..) if scalar.is_integer() => self.tree.constant(ty, 1),
            Shape::Number(_, 1) | Shape::Pointer(_) => self.tree.constant(Type::INT, 1),
            _ => return self.inapplicable(operator, ty),
        };
        let (old, one) = (self.value(target), self.computed(one, operator));
        let symbol = if self.token(operator).text == sym::INCREMENT { sym::PLUS } else { sym::MINUS };
        let sum = self.binary(old, operator, symbol, one);
        let new = self.convert(sum, ty);
        let nodes = [self.store(target, new), if is_postfix { old.node } else { new }];
        let node = self.tree.sequence(&nodes);
        self.computed(node, span)
    }

    /// `sizeof`, `_Alignof` or `vec_step` of a type.
    pub(super) fn measure(&mut self, operator: Span, written: Qualified, span: Span) -> Operand {
        let (ty, size) = (written.ty, self.tree.types.address(false));
        let node = match self.token(operator).text {
            _ if ty == Type::ERROR => Node::ERROR,
            sym::VEC_STEP if ty.numbers().is_some() => {
                self.tree.constant(Type::INT, ty.width().next_power_of_two().into())
            }
            sym::SIZEOF if self.tree.types.is_complete(ty) => self.tree.constant(size, self.tree.types.size(ty)),
            sym::ALIGNOF if self.tree.types.is_complete(ty) => {
                self.tree.constant(size, written.align().unwrap_or(self.tree.types.align(ty)).into())
            }
            _ => return self.inapplicable(operator, ty),
        };
        self.computed(node, span)
    }

    fn alignment_of(&mut self, operator: Span, operand: Operand, span: Span) -> Operand {
        let (Form::Place, Kind::Variable(variable)) = (operand.form, self.tree.kind(operand.node)) else {
            return self.measure(operator, operand.ty, span);
        };
        let node = self.tree.constant(self.tree.types.address(false), self.tree.variables[variable].align.into());
        self.computed(node, span)
    }
}
