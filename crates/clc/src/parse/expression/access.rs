//! Subscripts, members, and the components of vectors.

use alloc::string::String;
use alloc::{format, vec::Vec};

use spirv::Op;

use crate::diagnostic::nearest;
use crate::parse::operand::{Form, Operand};
use crate::parse::parser::{Parser, Result};
use crate::parse::state::Span;
use crate::text::sym;
use crate::types::{Qualified, Shape, Type, WIDTHS};

/// The indices of the components that a name such as `xy`, `s03` or `hi` chooses from a vector.
fn lanes(name: &str, width: u8) -> core::result::Result<Vec<u8>, String> {
    let half = width.next_power_of_two() / 2;
    let (letters, chosen) = match name {
        "lo" => return Ok((0..half).collect()),
        "hi" => return Ok((half..2 * half).collect()),
        "even" => return Ok((0..half).map(|index| 2 * index).collect()),
        "odd" => return Ok((0..half).map(|index| 2 * index + 1).collect()),
        _ if name.starts_with(['s', 'S']) => ("0123456789abcdef", name[1..].to_ascii_lowercase()),
        _ if name.starts_with(['r', 'g', 'b', 'a']) => ("rgba", name.into()),
        _ => ("xyzw", name.into()),
    };
    let lanes: Option<Vec<u8>> =
        chosen.chars().map(|c| letters.find(c).map(|at| at as u8).filter(|&at| at < width)).collect();
    match lanes {
        Some(lanes) if WIDTHS.iter().any(|&width| usize::from(width) == lanes.len()) => Ok(lanes),
        Some(_) => Err("choose 1, 2, 3, 4, 8 or 16 components".into()),
        None if width <= 4 => {
            Err(format!("its components are `{}`, or `s0` to `s{}`", &"xyzw"[..width.into()], width - 1))
        }
        None => Err(format!("its components are `s0` to `s{:x}`", width - 1)),
    }
}

impl Parser<'_, '_> {
    pub(super) fn index(&mut self, mut base: Operand, mut index: Operand) -> Operand {
        let span = self.since(base.span);
        if base.ty.ty.is_integer() && matches!(self.tree.types.shape(index.ty.ty), Shape::Pointer(_) | Shape::Array(..))
        {
            (base, index) = (index, base);
        }
        self.check_index(index.span);
        let index = self.value(index);
        if let (Form::Components(_), Some(lane)) = (base.form, self.tree.integer(index.node))
            && base.ty.ty.is_vector()
            && (0..base.ty.ty.width().into()).contains(&lane)
        {
            return Operand { span, ..self.choose_lanes(base, [lane as u8].into(), span) };
        }
        let is_inside = base.form == Form::Place
            && (base.ty.ty.is_vector() || matches!(self.tree.types.shape(base.ty.ty), Shape::Array(..)));
        let base = if is_inside { base } else { self.value(base) };
        if base.is_error() || index.is_error() {
            return Operand::error(span);
        } else if !index.ty.ty.is_integer() {
            return self
                .invalid(index.span, format!("an index must be an integer, not `{}`", self.type_name(index.ty.ty)));
        }
        self.locate(span);
        if is_inside {
            let address = self.tree.element(base.node, index.node);
            Operand { align: base.align, ..self.object(address, span) }
        } else if base.ty.ty.is_vector() {
            let node = self.tree.op(Op::VectorExtractDynamic, base.ty.ty.with_width(1), &[base.node, index.node]);
            self.computed(node, span)
        } else if self.tree.types.pointee(base.ty.ty).is_some() {
            let address = self.offset_pointer(base, index.node, span);
            self.object(address, span)
        } else {
            self.invalid(
                base.span,
                format!("this is `{}`, and only a pointer or an array can be indexed", self.type_name(base.ty.ty)),
            )
        }
    }

    /// Reads `.name` or `->name`.
    pub(super) fn member(&mut self, mut base: Operand) -> Result<Operand> {
        let (is_arrow, operator, name) = (self.peek() == sym::ARROW, self.take(), self.name()?);
        let span = self.since(base.span);
        if is_arrow || matches!(base.form, Form::Function(_)) {
            base = self.value(base);
        }
        let is_pointer = self.tree.types.pointee(base.ty.ty).is_some();
        if base.is_error() {
            return Ok(Operand::error(span));
        } else if is_arrow != is_pointer {
            let (is, right) = if is_pointer { ("", "->") } else { ("not ", ".") };
            self.error(operator, format!("`{}` is {is}a pointer", self.type_name(base.ty.ty))).suggest(Some(right));
            return Ok(Operand::error(span));
        } else if is_arrow {
            base = self.object(base.node, base.span);
        }
        self.locate(name);
        Ok(Operand {
            span,
            ..if base.ty.ty.is_vector() { self.components(base, name) } else { self.field(base, name) }
        })
    }

    pub(super) fn field(&mut self, base: Operand, name: Span) -> Operand {
        let (symbol, mut found) = (self.token(name).text, base);
        while let Some((_, member)) = self.tree.types.member(found.ty.ty, symbol) {
            let align =
                found.align.min(self.tree.types.align(found.ty.ty)).min(1 << member.offset.trailing_zeros().min(31));
            let address = self.tree.member(found.node, member);
            found = Operand { align, ..self.object(address, name) };
            if member.name.is_some() {
                found.ty.is_const |= base.form == Form::Value;
                return found;
            }
        }
        let (owner, spelling) = (self.type_name(base.ty.ty), self.spelling(name));
        match self.tree.types.record(base.ty.ty) {
            _ if base.is_error() || self.excused.contains(&symbol) => {}
            Some(record) if !record.is_complete => {
                _ = self.error(name, format!("`{owner}` is declared but not defined"))
            }
            Some(record) => {
                let names = record.members.iter().filter_map(|member| Some(self.text.symbols.text(member.name?)));
                let meant =
                    nearest(spelling, names.take_while(|_| self.reporter.takes_suggestions())).map(String::from);
                self.error(name, format!("`{owner}` has no member `{spelling}`")).suggest(meant);
            }
            None => _ = self.error(name, format!("`{owner}` has no members, so it has no `{spelling}`")),
        }
        Operand::error(name)
    }

    fn components(&mut self, base: Operand, name: Span) -> Operand {
        let chosen = match lanes(self.spelling(name), base.ty.ty.width()) {
            Ok(chosen) => chosen,
            Err(help) => {
                self.error(name, format!("`{}` has no `{}`", self.type_name(base.ty.ty), self.spelling(name)))
                    .help(help);
                return Operand::error(name);
            }
        };
        if self.dialect.version < 300 && self.spelling(name).starts_with(['r', 'g', 'b', 'a']) {
            self.warn(name, "portability", "before OpenCL C 3.0, the components `rgba` are not portable")
                .help("call them `xyzw`");
        }
        self.choose_lanes(base, chosen, name)
    }

    fn choose_lanes(&mut self, base: Operand, mut chosen: Vec<u8>, name: Span) -> Operand {
        let ty: Type = base.ty.ty.with_width(chosen.len() as u8);
        // The fourth of three chosen components is nowhere in memory.
        if base.form == Form::Value || base.form != Form::Place && chosen.contains(&base.ty.ty.width()) {
            let whole = self.value(base);
            let node = self.tree.swizzle(whole.node, &chosen);
            return self.computed(node, name);
        } else if let Some(outer) = base.lanes() {
            chosen.iter_mut().for_each(|lane| *lane = outer[usize::from(*lane)]);
        }
        let packed = chosen.iter().rev().fold(0, |packed, &lane| packed << 4 | u64::from(lane));
        Operand { form: Form::Components(packed), ty: Qualified { ty, ..base.ty }, ..base }
    }
}
