//! `__attribute__((...))` and `_Alignas`.

use alloc::format;
use alloc::string::String;

use crate::diagnostic::nearest;
use crate::parse::advice::{ATTRIBUTES, is_among, plain_attribute};
use crate::parse::parser::{Parser, Result};
use crate::parse::state::Span;
use crate::text::{TokenKind, sym};
use crate::tree::Kernel;
use crate::types::{Type, WIDTHS};

/// What `aligned` gives with no number: the alignment of `long16`.
const GREATEST_ALIGNMENT: u32 = 128;

#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub align: Option<u32>,
    pub is_packed: bool,
    pub is_overloadable: bool,
    is_for_loop: bool,
    /// The components of a vector, or with `true` its bytes.
    pub vector: Option<(u32, bool)>,
    pub kernel: Kernel,
}

impl Parser<'_, '_> {
    pub(super) fn attributes(&mut self, attributes: &mut Attributes) -> Result<()> {
        while self.eat(sym::ATTRIBUTE) {
            self.expect(sym::OPEN_PAREN)?;
            self.expect(sym::OPEN_PAREN)?;
            while self.ahead(0).kind == TokenKind::Name || self.peek() == sym::COMMA {
                if !self.eat(sym::COMMA) {
                    self.descend()?;
                    let outcome = self.attribute(attributes);
                    self.ascend(outcome)?;
                }
            }
            self.expect(sym::CLOSE_PAREN)?;
            self.expect(sym::CLOSE_PAREN)?;
        }
        Ok(())
    }

    /// Reads attributes that stand before a statement, and says whether there were any.
    pub(in crate::parse) fn statement_attributes(&mut self) -> Result<bool> {
        let (start, mut attributes) = (self.here(), Attributes::default());
        while self.eat(sym::ATTRIBUTE) {
            self.skip_arguments()?;
        }
        let is_statement = self.next != start.0 && !self.is_declaration_ahead();
        self.next = start.0;
        if is_statement {
            self.attributes(&mut attributes)?;
            if attributes.is_for_loop && !matches!(self.peek(), sym::FOR | sym::WHILE | sym::DO) {
                self.error(self.since(start), "`opencl_unroll_hint` must come just before a loop");
            }
        }
        Ok(is_statement)
    }

    fn attribute(&mut self, attributes: &mut Attributes) -> Result<()> {
        let name = self.take();
        let kernel = &mut attributes.kernel;
        match plain_attribute(self.spelling(name)) {
            "packed" => attributes.is_packed = true,
            "overloadable" => attributes.is_overloadable = true,
            "aligned" if self.peek() != sym::OPEN_PAREN => {
                attributes.align = attributes.align.max(Some(GREATEST_ALIGNMENT))
            }
            "aligned" => self.alignment(attributes)?,
            "opencl_unroll_hint" => {
                attributes.is_for_loop = true;
                if self.peek() == sym::OPEN_PAREN {
                    self.counts::<1>()?;
                }
            }
            "reqd_work_group_size" => kernel.required_size = Some(self.counts()?),
            "work_group_size_hint" => kernel.size_hint = Some(self.counts()?),
            "intel_reqd_sub_group_size" => kernel.sub_group_size = Some(self.counts::<1>()?[0]),
            "ext_vector_type" => attributes.vector = Some((self.counts::<1>()?[0], false)),
            "vector_size" => attributes.vector = Some((self.counts::<1>()?[0], true)),
            "vec_type_hint" => {
                self.expect(sym::OPEN_PAREN)?;
                kernel.type_hint = Some(self.written_type()?.ty).filter(|ty| ty.numbers().is_some());
                self.expect(sym::CLOSE_PAREN)?;
            }
            _ => self.skip_attribute(name)?,
        }
        Ok(())
    }

    fn skip_attribute(&mut self, name: Span) -> Result<()> {
        let plain = plain_attribute(self.spelling(name));
        if is_among(plain, "address_space cleanup mode") {
            self.error(name, format!("the attribute `{plain}` is not supported"));
        } else if !is_among(plain, ATTRIBUTES) {
            let meant = nearest(plain, ATTRIBUTES.split(' ')).map(String::from);
            self.warn(name, "unknown-attributes", format!("the attribute `{plain}` is not known, and is ignored"))
                .suggest(meant);
        }
        self.skip_arguments()
    }

    pub(super) fn skip_arguments(&mut self) -> Result<()> {
        let mut depth = 0usize;
        while depth > 0 || self.peek() == sym::OPEN_PAREN {
            match self.peek() {
                sym::OPEN_PAREN => depth += 1,
                sym::CLOSE_PAREN => depth -= 1,
                sym::END => return Err(self.expected("`)`")),
                _ => {}
            }
            self.take();
        }
        Ok(())
    }

    /// Positive numbers in parentheses.
    fn counts<const N: usize>(&mut self) -> Result<[u32; N]> {
        let mut counts = [1; N];
        for (index, count) in counts.iter_mut().enumerate() {
            self.expect(if index == 0 { sym::OPEN_PAREN } else { sym::COMMA })?;
            let start = self.here();
            match self.constant_expression("an attribute's argument")?.map(u32::try_from) {
                Some(Ok(value @ 1..)) => *count = value,
                Some(_) => _ = self.error(self.since(start), "this must be at least 1, and fit in 32 bits"),
                None => {}
            }
        }
        self.expect(sym::CLOSE_PAREN).map(|()| counts)
    }

    /// The parentheses after `aligned` or `_Alignas`.
    pub(super) fn alignment(&mut self, attributes: &mut Attributes) -> Result<()> {
        let start = self.here();
        let bytes = if self.peek() == sym::OPEN_PAREN && self.is_type_ahead(1) {
            self.take();
            let ty = self.written_type()?.ty;
            self.expect(sym::CLOSE_PAREN)?;
            self.tree.types.align(ty)
        } else {
            self.counts::<1>()?[0]
        };
        if bytes.is_power_of_two() && bytes <= 1 << 28 {
            attributes.align = attributes.align.max(Some(bytes));
        } else {
            self.error(self.since(start), "an alignment must be a power of two, up to 2^28");
        }
        Ok(())
    }

    /// The vector that an attribute makes of a scalar.
    pub(super) fn vector_of(&mut self, ty: Type, (count, is_bytes): (u32, bool), span: Span) -> Type {
        let scalar = ty.as_scalar().filter(|_| ty != Type::BOOL);
        let unit = scalar.filter(|_| is_bytes).map_or(1, |scalar| scalar.bytes());
        match WIDTHS[1..].iter().find(|&&width| u32::from(width) * unit == count) {
            Some(&width) if scalar.is_some() => ty.with_width(width),
            _ => self.invalid(span, "a vector has 2, 3, 4, 8 or 16 numbers").ty.ty,
        }
    }
}
