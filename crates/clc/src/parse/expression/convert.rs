//! Conversions: those of assignment, casts, and `as_type`.

use alloc::format;
use alloc::string::String;

use spirv::Op;

use crate::builtins::named_type;
use crate::parse::operand::Operand;
use crate::parse::parser::Parser;
use crate::parse::state::Span;
use crate::tree::{Kind, Node};
use crate::types::{Qualified, Scalar, Shape, Space, Type};

impl Parser<'_, '_> {
    /// Whether a value is `0` or `(void *)0`.
    pub(super) fn is_null(&self, node: Node) -> bool {
        let is_untyped = |to: Qualified| to.ty == Type::VOID && matches!(to.space, Space::Private | Space::Generic);
        self.tree.integer(node) == Some(0) || self.tree.kind(node) == Kind::Null && is_untyped(self.tree.target(node))
    }

    /// Converts as assignment does, or reports why it cannot.
    pub(in crate::parse) fn convert(&mut self, operand: Operand, to: Type) -> Node {
        let Operand { node, ty: Qualified { ty: from, .. }, span, .. } = self.value(operand);
        match (self.tree.types.shape(from), self.tree.types.shape(to)) {
            (Shape::Error, _) | (_, Shape::Error) => Node::ERROR,
            _ if from == to => node,
            // Every bit of a vector's component is set if it is true.
            (Shape::Number(Scalar::Bool, _), Shape::Number(scalar, 2..)) if scalar.is_integer() => {
                let number = self.tree.convert(node, scalar);
                let mask = self.tree.op(Op::SNegate, to.with_width(1), &[number]);
                self.tree.widen(mask, to)
            }
            (Shape::Number(_, 1), Shape::Number(_, width)) => {
                if width > 1 {
                    self.check_widening(span, to);
                }
                self.tree.widen(node, to)
            }
            (Shape::Pointer(_), Shape::Number(Scalar::Bool, _)) => {
                let truth = self.tree.truth(node);
                self.tree.widen(truth, to)
            }
            (_, Shape::Pointer(_) | Shape::Event) if self.is_null(node) => self.tree.add(Kind::Null, to, &[]),
            (Shape::Pointer(old), Shape::Pointer(new)) if new.space.holds(old.space) && self.keeps_spaces(old, new) => {
                let types =
                    |parser: &Self| format!("`{}` is used as `{}`", parser.type_name(from), parser.type_name(to));
                if !self.is_compatible(old.ty, new.ty) && old.ty != Type::VOID && new.ty != Type::VOID {
                    let is_sign = old.ty.is_integer()
                        && new.ty.is_integer()
                        && self.tree.types.size(old.ty) == self.tree.types.size(new.ty);
                    let name = if is_sign { "pointer-sign" } else { "incompatible-pointer-types" };
                    self.warn(span, name, types(self)).help("add a cast if the same bytes are meant as another type");
                } else if old.is_const && !new.is_const && new.space != Space::Constant
                    || old.is_volatile && !new.is_volatile
                {
                    self.warn(span, "ignored-qualifiers", format!("{}, which drops a qualifier", types(self)));
                }
                self.tree.cast_pointer(node, new)
            }
            (Shape::Number(..), Shape::Sampler) if self.tree.integer(node).is_some() => self.sampler(node, span),
            _ => {
                let help = self.conversion_help(from, to);
                self.error(span, format!("expected `{}`, found `{}`", self.type_name(to), self.type_name(from))).help =
                    help;
                Node::ERROR
            }
        }
    }

    /// Whether any pointers that these are, or lead to, point into the same spaces.
    fn keeps_spaces(&self, old: Qualified, new: Qualified) -> bool {
        let inner = self.tree.types.pointee(old.ty).zip(self.tree.types.pointee(new.ty));
        inner.is_none_or(|(old, new)| old.space == new.space && self.keeps_spaces(old, new))
    }

    /// Whether they are the same, but for the length of an array that one of them leaves out.
    pub(in crate::parse) fn is_compatible(&self, a: Type, b: Type) -> bool {
        match (self.tree.types.shape(a), self.tree.types.shape(b)) {
            (Shape::Array(a, None), Shape::Array(b, _)) | (Shape::Array(a, _), Shape::Array(b, None)) => a == b,
            _ => a == b || a == Type::ERROR || b == Type::ERROR,
        }
    }

    pub(super) fn conversion_help(&self, from: Type, to: Type) -> Option<String> {
        Some(match (self.tree.types.shape(from), self.tree.types.shape(to)) {
            (Shape::Number(_, old), Shape::Number(_, new)) if old == new => {
                format!("convert it with `convert_{}(...)`", self.type_name(to))
            }
            (Shape::Number(_, old), Shape::Number(_, new)) if old > new => {
                format!("choose components, as in `.{}`", ["x", "xy", "xyz", "xyzw", "lo"][usize::from(new).min(5) - 1])
            }
            (Shape::Pointer(old), Shape::Pointer(new)) if new.space.holds(old.space) => {
                "the pointers that they point to must have the same address space".into()
            }
            (Shape::Pointer(old), Shape::Pointer(new)) if new.space == Space::Private => {
                format!(
                    "a pointer with no address space points to private memory: declare it with `{}`",
                    old.space.name()
                )
            }
            (Shape::Pointer(old), Shape::Pointer(_)) if old.space == Space::Generic => {
                "a generic pointer needs a cast".into()
            }
            (Shape::Pointer(old), Shape::Pointer(new)) => {
                format!("a pointer to {} memory cannot become one to {} memory", old.space.name(), new.space.name())
            }
            (Shape::Pointer(old), _) if old.ty == to => {
                "to get what it points to, write `*` before it or `[...]` after it".into()
            }
            (_, Shape::Pointer(new)) if new.ty == from => "to get its address, write `&` before it".into(),
            _ => return None,
        })
    }

    fn sampler(&mut self, node: Node, span: Span) -> Node {
        let bits = self.tree.bits(node).unwrap_or(0);
        if bits >> 4 > 2 || bits >> 1 & 7 > 4 {
            self.error(span, "this is not a sampler")
                .help("join one each of `CLK_NORMALIZED_COORDS_`, `CLK_ADDRESS_` and `CLK_FILTER_` with `|`");
            return Node::ERROR;
        }
        self.tree.constant(Type::SAMPLER, bits)
    }

    pub(super) fn cast(&mut self, operand: Operand, to: Type, span: Span) -> Operand {
        let operand = self.value(operand);
        let (node, from) = (operand.node, operand.ty.ty);
        self.locate(span);
        self.check_half(to, span);
        let node = match (self.tree.types.shape(from), self.tree.types.shape(to)) {
            (Shape::Error, _) | (_, Shape::Error) => Node::ERROR,
            (_, Shape::Void) => self.tree.add(Kind::Sequence, to, &[node]),
            (_, Shape::Pointer(_)) if self.is_null(node) => self.convert(operand, to),
            (Shape::Pointer(old), Shape::Pointer(new)) if old.space.holds(new.space) || new.space.holds(old.space) => {
                self.tree.cast_pointer(node, new)
            }
            (Shape::Pointer(_), _) if to.is_integer() && to != Type::BOOL => {
                let address = self.tree.pointer_to_integer(node);
                self.tree.widen(address, to)
            }
            (_, Shape::Pointer(_)) if from.is_integer() => {
                let address = self.tree.widen(node, self.tree.types.address(false));
                self.tree.op(Op::ConvertUToPtr, to, &[address])
            }
            (Shape::Number(_, 1), Shape::Number(..) | Shape::Sampler | Shape::Event) => self.convert(operand, to),
            _ if from == to || to == Type::BOOL => self.convert(operand, to),
            // GNU's cast to a union sets the member of the operand's type.
            _ if self
                .tree
                .types
                .record(to)
                .is_some_and(|it| it.is_union && it.members.iter().any(|it| it.ty.ty == from)) =>
            {
                return self.union_of(operand, to, span);
            }
            _ => {
                let help = self.conversion_help(from, to);
                self.error(span, format!("`{}` cannot be cast to `{}`", self.type_name(from), self.type_name(to)))
                    .help = help;
                Node::ERROR
            }
        };
        self.typed(node, to, span)
    }

    /// The type in a name such as `as_float4`.
    pub(super) fn reinterpreted_type(&self, name: Span) -> Option<Type> {
        match self.spelling(name).strip_prefix("as_")? {
            "size_t" | "uintptr_t" => Some(self.tree.types.address(false)),
            "ptrdiff_t" | "intptr_t" => Some(self.tree.types.address(true)),
            other => named_type(other).filter(|&ty| self.exists(ty)),
        }
    }

    /// Whether the device has a type's numbers.
    pub(super) fn exists(&self, ty: Type) -> bool {
        match ty.component() {
            Some(Scalar::Half) => self.dialect.has_half,
            Some(Scalar::Double) => self.dialect.has_double,
            _ => true,
        }
    }

    /// The same bits as another type. Three components take the room of four.
    pub(super) fn reinterpret(&mut self, operand: Operand, to: Type, span: Span) -> Operand {
        let Operand { mut node, ty: Qualified { ty: mut from, .. }, .. } = self.value(operand);
        self.locate(span);
        if self.tree.types.pointee(from).is_some() {
            node = self.tree.pointer_to_integer(node);
            from = self.tree.ty(node);
        }
        let [old, new] = [from, to].map(|ty| self.tree.types.size(ty));
        if from == Type::ERROR || to == Type::ERROR {
            return Operand::error(span);
        } else if from.numbers().is_none() || to.numbers().is_none() || to == Type::BOOL {
            return self.invalid(
                span,
                format!("`{}` cannot be reinterpreted as `{}`", self.type_name(from), self.type_name(to)),
            );
        } else if old != new {
            let (from, to) = (self.type_name(from), self.type_name(to));
            self.error(span, format!("the {old} bytes of `{from}` cannot be reinterpreted as the {new} of `{to}`"))
                .help(format!("to convert the value, use `convert_{to}`"));
            return Operand::error(span);
        }
        if from.width() == 3 && to.width() != 3 {
            node = self.tree.swizzle(node, &[0, 1, 2, 3]);
        }
        if from.width() != 3 && to.width() == 3 {
            node = self.tree.bitcast(node, to.with_width(4));
            node = self.tree.swizzle(node, &[0, 1, 2]);
        }
        node = self.tree.bitcast(node, to);
        self.computed(node, span)
    }
}
