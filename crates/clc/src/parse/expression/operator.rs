//! Operators with two or three operands.

use alloc::format;

use spirv::Op;

use crate::parse::operand::Operand;
use crate::parse::parser::Parser;
use crate::parse::state::Span;
use crate::text::{Symbol, sym};
use crate::tree::{Kind, Node};
use crate::types::{Qualified, Scalar, Shape, Type};

const COMPOUNDS: [(Symbol, Symbol); 10] = [
    (sym::STAR_ASSIGN, sym::STAR),
    (sym::SLASH_ASSIGN, sym::SLASH),
    (sym::PERCENT_ASSIGN, sym::PERCENT),
    (sym::PLUS_ASSIGN, sym::PLUS),
    (sym::MINUS_ASSIGN, sym::MINUS),
    (sym::SHIFT_LEFT_ASSIGN, sym::SHIFT_LEFT),
    (sym::SHIFT_RIGHT_ASSIGN, sym::SHIFT_RIGHT),
    (sym::AMPERSAND_ASSIGN, sym::AMPERSAND),
    (sym::CARET_ASSIGN, sym::CARET),
    (sym::BAR_ASSIGN, sym::BAR),
];

fn is_comparison(symbol: Symbol) -> bool {
    (sym::LESS..=sym::NOT_EQUAL).contains(&symbol)
}

impl Parser<'_, '_> {
    /// The right side is evaluated first.
    pub(super) fn assign(&mut self, target: Operand, operator: Span, source: Operand) -> Operand {
        let (source, ty, span) = (self.value(source), target.ty.ty, target.span.to(source.span));
        if !self.check_assignable(target) {
            return Operand::error(span);
        }
        let new = match COMPOUNDS.iter().find(|(compound, _)| *compound == self.token(operator).text) {
            Some(&(_, symbol)) => self.binary(target, operator, symbol, source),
            None => source,
        };
        self.locate(operator);
        let value = self.convert(new, ty);
        let store = self.store(target, value);
        let node = self.tree.sequence(&[source.node, store, value]);
        if value == Node::ERROR { Operand::error(span) } else { self.typed(node, ty, span) }
    }

    pub(super) fn binary(&mut self, left: Operand, operator: Span, symbol: Symbol, right: Operand) -> Operand {
        let (left, right, span) = (self.value(left), self.value(right), left.span.to(right.span));
        self.locate(operator);
        let node = match (self.tree.types.shape(left.ty.ty), self.tree.types.shape(right.ty.ty)) {
            (Shape::Error, _) | (_, Shape::Error) => Some(Node::ERROR),
            _ if symbol == sym::COMMA => {
                let node = if self.tree.is_constant(left.node) {
                    right.node
                } else {
                    self.tree.sequence(&[left.node, right.node])
                };
                return Operand { node, span, ..right };
            }
            (Shape::Number(_, 1) | Shape::Pointer(_), Shape::Number(_, 1) | Shape::Pointer(_))
                if matches!(symbol, sym::AND | sym::OR) =>
            {
                let (a, b) = (self.tree.truth(left.node), self.tree.truth(right.node));
                let settled = self.tree.constant(Type::TRUTH, (symbol == sym::OR).into());
                let truth =
                    if symbol == sym::OR { self.tree.choose(a, settled, b) } else { self.tree.choose(a, b, settled) };
                Some(self.tree.widen(truth, Type::INT))
            }
            (Shape::Number(..), Shape::Number(..)) => self.on_numbers(left, operator, symbol, right),
            _ => self.on_pointers(left, operator, symbol, right),
        };
        let node = node.unwrap_or_else(|| {
            let (a, b) = (self.type_name(left.ty.ty), self.type_name(right.ty.ty));
            let has_float = [left, right].iter().any(|it| it.ty.ty.component().is_some_and(Scalar::is_float));
            let error =
                self.error(operator, format!("`{}` cannot be applied to `{a}` and `{b}`", self.spelling(operator)));
            match symbol {
                sym::PERCENT if has_float => _ = error.help("for the remainder of floating-point numbers, use `fmod`"),
                sym::CARET if has_float => _ = error.help("`^` is exclusive or; for a power, use `pow`"),
                _ => {}
            }
            Node::ERROR
        });
        self.computed(node, span)
    }

    /// `None` if the operator does not take these types.
    fn on_numbers(&mut self, left: Operand, operator: Span, symbol: Symbol, right: Operand) -> Option<Node> {
        let are_integers = self.tree.component(left.node).is_integer() && self.tree.component(right.node).is_integer();
        match symbol {
            sym::SHIFT_LEFT | sym::SHIFT_RIGHT => {
                (are_integers && [1, left.ty.ty.width()].contains(&right.ty.ty.width())).then_some(())?;
                let a = self.promote(left.node);
                let count = self.tree.widen(right.node, self.tree.ty(a));
                let count = self.tree.immediate(sym::AMPERSAND, count, u64::from(self.tree.component(a).bits() - 1));
                return Some(self.tree.arithmetic(symbol, a, count));
            }
            sym::PERCENT | sym::AMPERSAND | sym::CARET | sym::BAR if !are_integers => return None,
            _ => {}
        }
        let Some(ty) = self.common_type(left, operator, right, Scalar::Int) else { return Some(Node::ERROR) };
        let [a, b] = [left, right].map(|operand| self.tree.widen(operand.node, ty));
        let truth = match symbol {
            sym::AND | sym::OR => {
                let truths = [a, b].map(|node| self.tree.truth(node));
                self.tree.op(
                    if symbol == sym::AND { Op::LogicalAnd } else { Op::LogicalOr },
                    ty.of(Scalar::Truth),
                    &truths,
                )
            }
            _ if is_comparison(symbol) => self.tree.compare(symbol, a, b),
            _ => return Some(self.tree.arithmetic(symbol, a, b)),
        };
        Some(self.tree.widen(truth, ty.relation()))
    }

    /// The usual arithmetic conversions, in which two scalars get at least the rank of `least`. `None` after an error.
    fn common_type(&mut self, left: Operand, operator: Span, right: Operand, least: Scalar) -> Option<Type> {
        let (wide, narrow) = if left.ty.ty.is_vector() { (left, right) } else { (right, left) };
        let ((a, _), (b, _), ty) = (wide.ty.ty.numbers()?, narrow.ty.ty.numbers()?, wide.ty.ty);
        if !ty.is_vector() {
            return Some(Type::scalar(a.max(b).max(least)));
        } else if ty == narrow.ty.ty || !narrow.ty.ty.is_vector() && b <= a {
            return Some(ty);
        }
        let (vector, other) = (self.type_name(ty), self.type_name(narrow.ty.ty));
        if narrow.ty.ty.is_vector() {
            let help = self.conversion_help(narrow.ty.ty, ty);
            self.error(
                operator,
                format!("`{vector}` and `{other}` cannot be mixed: vectors are never converted implicitly"),
            )
            .help = help;
        } else {
            let help = match (a, b, self.tree.is_constant(narrow.node)) {
                (Scalar::Float, Scalar::Double, true) => "a number such as `2.0` is a `double`: write `2.0f`".into(),
                _ => format!(
                    "cast the scalar with `({})`, or convert the vector with `convert_{}`",
                    a.name(),
                    self.type_name(ty.of(b))
                ),
            };
            self.error(narrow.span, format!("this `{other}` has a higher rank than the components of `{vector}`"))
                .help(help);
        }
        None
    }

    /// A pointer moved by a number of elements. One to `void` moves by bytes.
    pub(super) fn offset_pointer(&mut self, pointer: Operand, count: Node, span: Span) -> Node {
        let to = self.tree.target(pointer.node).ty;
        if to != Type::VOID && !self.tree.types.is_complete(to) {
            return self.invalid(span, format!("the size of `{}` is not known", self.type_name(to))).node;
        }
        self.tree.advance(pointer.node, count)
    }

    fn on_pointers(&mut self, left: Operand, operator: Span, symbol: Symbol, right: Operand) -> Option<Node> {
        let (difference, address) = (self.tree.types.address(true), self.tree.types.address(false));
        Some(match (symbol, self.tree.types.pointee(left.ty.ty), self.tree.types.pointee(right.ty.ty)) {
            (sym::PLUS, Some(_), None) if right.ty.ty.is_integer() => self.offset_pointer(left, right.node, operator),
            (sym::PLUS, None, Some(_)) if left.ty.ty.is_integer() => self.offset_pointer(right, left.node, operator),
            (sym::MINUS, Some(_), None) if right.ty.ty.is_integer() => {
                let count = self.tree.widen(right.node, difference);
                let back = self.tree.op(Op::SNegate, difference, &[count]);
                self.offset_pointer(left, back, operator)
            }
            (sym::MINUS, Some(a), Some(b)) if a.ty == b.ty => {
                let [a_bytes, b_bytes] = self.common_pointers(left, right)?.map(|pointer| {
                    let bytes = self.tree.pointer_to_integer(pointer);
                    self.tree.widen(bytes, difference)
                });
                let bytes = self.tree.arithmetic(sym::MINUS, a_bytes, b_bytes);
                self.tree.immediate(sym::SLASH, bytes, self.tree.types.size(a.ty).max(1))
            }
            (_, a, b) if is_comparison(symbol) => {
                let nodes = match (a, b) {
                    (Some(_), Some(_)) => self.common_pointers(left, right)?,
                    (Some(_), None) if right.ty.ty.is_integer() => [left.node, right.node],
                    (None, Some(_)) if left.ty.ty.is_integer() => [left.node, right.node],
                    _ => return None,
                };
                if nodes.iter().any(|&node| self.tree.ty(node).is_integer() && !self.is_null(node)) {
                    self.warn(operator, "pointer-integer-compare", "this compares a pointer with an integer");
                }
                let [a, b] = nodes.map(|node| match self.tree.ty(node).is_integer() {
                    true => self.tree.widen(node, address),
                    false => self.tree.pointer_to_integer(node),
                });
                let truth = self.tree.compare(symbol, a, b);
                self.tree.widen(truth, Type::INT)
            }
            _ => return None,
        })
    }

    /// Gives two pointers, or a pointer and a null, one type if their address spaces overlap.
    fn common_pointers(&mut self, left: Operand, right: Operand) -> Option<[Node; 2]> {
        let to = match (self.tree.types.pointee(left.ty.ty), self.tree.types.pointee(right.ty.ty)) {
            (Some(to), _) if self.is_null(right.node) => to,
            (_, Some(to)) if self.is_null(left.node) => to,
            (Some(a), Some(b)) => Qualified {
                ty: if self.is_compatible(a.ty, b.ty) { a.ty } else { Type::VOID },
                space: [a.space, b.space].into_iter().find(|space| space.holds(a.space) && space.holds(b.space))?,
                is_const: a.is_const || b.is_const,
                is_volatile: a.is_volatile || b.is_volatile,
                is_restrict: false,
                align_log: a.align_log.into_iter().chain(b.align_log).min(),
            },
            _ => return None,
        };
        let ty = self.tree.types.pointer(to);
        Some([left, right].map(|operand| self.convert(operand, ty)))
    }

    pub(super) fn conditional(&mut self, test: Operand, operator: Span, then: Operand, otherwise: Operand) -> Operand {
        let ([test, then, otherwise], span) =
            ([test, then, otherwise].map(|it| self.value(it)), test.span.to(otherwise.span));
        self.locate(operator);
        if test.is_error() || then.is_error() || otherwise.is_error() {
            return Operand::error(span);
        } else if test.ty.ty.is_vector() {
            let node = self.select(test, operator, then, otherwise);
            return self.computed(node.unwrap_or(Node::ERROR), span);
        } else if test.ty.ty.component().is_some_and(Scalar::is_float) {
            self.warn(test.span, "portability", "a floating-point number before `?` is not portable")
                .help("compare it with zero");
        }
        let (truth, both, mut ty) = (self.condition(test), [then, otherwise], then.ty.ty);
        let [a, b] = match (self.tree.types.shape(ty), self.tree.types.shape(otherwise.ty.ty)) {
            (Shape::Number(..), Shape::Number(..)) => {
                let Some(common) = self.common_type(then, operator, otherwise, Scalar::Int) else {
                    return Operand::error(span);
                };
                ty = common;
                both.map(|operand| self.tree.widen(operand.node, common))
            }
            (Shape::Void, _) | (_, Shape::Void) => {
                ty = Type::VOID;
                both.map(|operand| self.tree.add(Kind::Sequence, Type::VOID, &[operand.node]))
            }
            (Shape::Record(_), _) if ty == otherwise.ty.ty => {
                let result = self.tree.temporary(ty);
                let [a, b] = both.map(|operand| self.tree.store(result, operand.node, u32::MAX));
                let nodes = [self.tree.choose(truth, a, b), result];
                let node = self.tree.sequence(&nodes);
                return self.typed(node, ty, span);
            }
            (Shape::Image(..) | Shape::Sampler, _) => {
                self.error(operator, "`?:` cannot choose an image or a sampler").help("choose between two reads");
                return Operand::error(span);
            }
            _ if ty == otherwise.ty.ty => [then.node, otherwise.node],
            _ => match self.common_pointers(then, otherwise) {
                Some(nodes) => {
                    ty = self.tree.ty(nodes[0]);
                    nodes
                }
                None => {
                    let (a, b) = (self.type_name(ty), self.type_name(otherwise.ty.ty));
                    return self.invalid(operator, format!("the two results, `{a}` and `{b}`, have no common type"));
                }
            },
        };
        let node = match self.tree.is_constant(a) && self.tree.is_constant(b) && ty.as_scalar().is_some() {
            true => self.tree.select(truth, a, b),
            false => self.tree.choose(truth, a, b),
        };
        self.typed(node, ty, span)
    }

    /// `?:` by the top bit of each component. `None` after an error.
    fn select(&mut self, test: Operand, operator: Span, then: Operand, otherwise: Operand) -> Option<Node> {
        let (chooser, width) = test.ty.ty.numbers()?;
        if let Some(other) = [then, otherwise].iter().find(|operand| operand.ty.ty.numbers().is_none()) {
            return Some(self.invalid(other.span, "a vector before `?` can only choose between numbers").node);
        }
        let ty = self.common_type(then, operator, otherwise, Scalar::Char)?;
        if !chooser.is_integer() || ty.component()?.bytes() != chooser.bytes() || ![1, width].contains(&ty.width()) {
            let (found, wanted) = (self.type_name(test.ty.ty), self.type_name(ty.with_width(width).relation()));
            let message = format!("`{found}` cannot choose between values of `{}`", self.type_name(ty));
            self.error(test.span, message)
                .help(format!("it takes as many integers of the same size, such as `{wanted}`"));
            return None;
        }
        let signed = self.tree.convert(test.node, chooser.with_sign(true));
        let truth = self.tree.compare_with(sym::LESS, signed, 0);
        let [a, b] = [then, otherwise].map(|operand| self.tree.widen(operand.node, ty.with_width(width)));
        Some(self.tree.select(truth, a, b))
    }
}
