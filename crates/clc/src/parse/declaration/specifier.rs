//! What a declaration starts with: a type, its qualifiers, and how the names are stored.

use alloc::format;

use super::attribute::Attributes;
use crate::parse::operand::Form;
use crate::parse::parser::{Parser, Result};
use crate::parse::scope::{Alias, Meaning, Names};
use crate::parse::state::Span;
use crate::text::{Symbol, TokenKind, sym};
use crate::types::{Access, Qualified, Scalar, Shape, Space, Type};

pub struct Specifiers {
    pub alias: Alias,
    /// `typedef`, `extern` or `static`.
    pub class: Option<Symbol>,
    pub is_inline: bool,
    pub is_kernel: bool,
    pub attributes: Attributes,
    /// The typedef's name, or the keyword and the tag, that gave the type.
    pub named: Option<Span>,
    pub span: Span,
}

/// The parts of a type that have been read.
#[derive(Default)]
struct Parts {
    /// How many times each keyword from `void` to `unsigned` was written.
    keywords: [u8; 11],
    base: Option<Alias>,
    access: Option<(Access, Span)>,
    /// Whether one was an unknown name, so that the type is not what was meant.
    is_doubtful: bool,
}

impl Parts {
    fn is_empty(&self) -> bool {
        self.base.is_none() && self.keywords == [0; 11]
    }
}

impl Parser<'_, '_> {
    fn alias(&self, name: Symbol) -> Option<Alias> {
        if let Meaning::Type(alias) = self.scopes.find(Names::Ordinary, name)? { Some(alias) } else { None }
    }

    fn is_undeclared(&self, count: u32) -> bool {
        self.is_name(self.ahead(count)) && self.scopes.find(Names::Ordinary, self.ahead(count).text).is_none()
    }

    /// GNU's `typeof` is a keyword wherever it is not a name.
    fn is_typeof(&self, count: u32) -> bool {
        self.is_undeclared(count) && self.text.symbols.bytes(self.ahead(count).text) == b"typeof"
    }

    pub(in crate::parse) fn is_type_ahead(&self, count: u32) -> bool {
        let symbol = self.ahead(count).text;
        let is_unknown_pointer = || {
            self.is_undeclared(count) && [1, 2].map(|it| self.ahead(count + it).text) == [sym::STAR, sym::CLOSE_PAREN]
        };
        symbol.starts_type() || self.alias(symbol).is_some() || self.is_typeof(count) || is_unknown_pointer()
    }

    pub(in crate::parse) fn is_declaration_ahead(&self) -> bool {
        let skipped = u32::from(self.peek() == sym::EXTENSION);
        self.ahead(skipped).text.starts_declaration()
            || self.is_type_ahead(skipped)
            || self.is_undeclared(0) && self.is_declarator_after()
    }

    /// Whether what follows the next token suggests that it is meant as a type.
    fn is_declarator_after(&self) -> bool {
        let ends_declarator =
            matches!(self.ahead(3).text, sym::ASSIGN | sym::SEMICOLON | sym::COMMA | sym::CLOSE_PAREN);
        self.ahead(1).kind == TokenKind::Name
            || self.ahead(1).text == sym::STAR && self.is_name(self.ahead(2)) && ends_declarator
    }

    /// Takes a qualifier if one is next.
    pub(super) fn qualifier(&mut self, ty: &mut Qualified) -> bool {
        let space = match self.peek() {
            sym::GLOBAL => Space::Global,
            sym::LOCAL => Space::Local,
            sym::CONSTANT => Space::Constant,
            sym::PRIVATE => Space::Private,
            sym::GENERIC => Space::Generic,
            sym::CONST | sym::VOLATILE | sym::RESTRICT => Space::Unstated,
            _ => return false,
        };
        let (symbol, span) = (self.peek(), self.take());
        ty.is_const |= symbol == sym::CONST;
        ty.is_volatile |= symbol == sym::VOLATILE;
        ty.is_restrict |= symbol == sym::RESTRICT;
        if space == Space::Generic && !self.dialect.has_generic {
            self.error(span, "the generic address space needs OpenCL C 2.0 or later")
                .help("add `-cl-std=CL3.0` to the build options");
        }
        self.add_space(ty, space, span);
        true
    }

    fn add_space(&mut self, ty: &mut Qualified, space: Space, span: Span) {
        if ty.space == Space::Unstated {
            ty.space = space;
        } else if space != Space::Unstated && space != ty.space {
            self.error(span, format!("a type cannot be both `{}` and `{}`", ty.space.name(), space.name()));
        }
    }

    pub(super) fn specifiers(&mut self) -> Result<Specifiers> {
        let (alias, attributes, span) = (Type::ERROR.into(), Attributes::default(), self.here());
        let mut found =
            Specifiers { alias, class: None, is_inline: false, is_kernel: false, attributes, named: None, span };
        let mut parts = Parts::default();
        loop {
            let start = self.here();
            match self.peek() {
                sym::ATTRIBUTE => self.attributes(&mut found.attributes)?,
                sym::ALIGNAS if self.eat(sym::ALIGNAS) => self.alignment(&mut found.attributes)?,
                sym::STRUCT | sym::UNION | sym::ENUM if parts.is_empty() => {
                    found.named = Some(Span(start.0, start.0 + 1)).filter(|_| self.is_name(self.ahead(1)));
                    parts.base = Some(self.tagged_type()?.into());
                    if self.lacks_semicolon() {
                        (parts.base, found.named, found.class, found.span) = (None, None, None, self.here());
                    }
                }
                symbol if parts.is_empty() && (symbol == sym::TYPEOF || self.is_typeof(0)) => {
                    parts.base = Some(self.type_of()?)
                }
                _ if self.skip_launch_bounds()? => {}
                _ if self.simple_specifier(&mut found, &mut parts) => {}
                _ => return self.finish_specifiers(found, &parts),
            }
        }
    }

    /// CUDA's qualifier with arguments would be taken for the name of a function.
    fn skip_launch_bounds(&mut self) -> Result<bool> {
        if self.text.symbols.bytes(self.peek()) != b"__launch_bounds__" {
            return Ok(false);
        }
        let name = self.take();
        self.unknown(name, true);
        self.skip_arguments().map(|()| true)
    }

    /// Reports a new declaration that starts straight after the `}` of a type.
    fn lacks_semicolon(&mut self) -> bool {
        let (last, next) = (self.last(), self.peek());
        let is_named_type = self.alias(next).is_some() && self.is_name(self.ahead(1));
        let starts_another = next <= sym::ENUM
            || matches!(next, sym::KERNEL | sym::INLINE)
            || is_named_type
            || next.starts_declaration() && self.is_on_new_line();
        let lacks = self.token(last).text == sym::CLOSE_BRACE && starts_another;
        lacks.then(|| self.error(last, "expected `;` after this")).is_some()
    }

    /// Takes a specifier of one token if one is next.
    fn simple_specifier(&mut self, found: &mut Specifiers, parts: &mut Parts) -> bool {
        let (symbol, span) = (self.peek(), self.here());
        match symbol {
            _ if self.qualifier(&mut found.alias.ty) => return true,
            sym::HALF if !parts.is_empty() && !self.is_name(self.ahead(1)) => return false,
            _ if symbol <= sym::UNSIGNED => {
                parts.keywords[symbol.index()] = parts.keywords[symbol.index()].saturating_add(1)
            }
            sym::READ_ONLY => parts.access = Some((Access::Read, span)),
            sym::WRITE_ONLY => parts.access = Some((Access::Write, span)),
            sym::READ_WRITE => parts.access = Some((Access::ReadWrite, span)),
            sym::EXTERN if self.ahead(1).kind == TokenKind::String => {
                self.error(Span(span.0, span.0 + 1), "C++ is not supported").help("remove this");
                self.take();
            }
            sym::TYPEDEF | sym::EXTERN | sym::STATIC => {
                if found.class.replace(symbol).is_some_and(|earlier| earlier != symbol) {
                    self.error(span, "a declaration can have only one of `typedef`, `extern` and `static`");
                }
            }
            sym::AUTO | sym::REGISTER | sym::COMPLEX => {
                self.error(span, format!("OpenCL C does not have `{}`", self.spelling(span)));
                if symbol == sym::AUTO && parts.is_empty() && !self.is_type_ahead(1) {
                    parts.base = Some(Type::ERROR.into());
                }
            }
            sym::INLINE => found.is_inline = true,
            sym::KERNEL => found.is_kernel = true,
            sym::NORETURN | sym::EXTENSION => {}
            _ if !parts.is_empty() || !self.is_name(self.ahead(0)) => return false,
            _ => match self.alias(symbol) {
                Some(alias) => (parts.base, found.named) = (Some(alias), Some(span)),
                None if self.ahead(1).kind == TokenKind::Name
                    || matches!(self.ahead(1).text, sym::STAR | sym::CLOSE_PAREN) =>
                {
                    self.unknown(span, true);
                    // Before a type it was meant as a qualifier.
                    let is_qualifier = self.is_type_ahead(1) || self.ahead(1).text.starts_declaration();
                    parts.base = (!is_qualifier).then(|| Type::ERROR.into());
                    parts.is_doubtful = true;
                }
                None => return false,
            },
        }
        self.take();
        true
    }

    fn finish_specifiers(&mut self, mut found: Specifiers, parts: &Parts) -> Result<Specifiers> {
        let own = found.alias.ty;
        found.span = self.since(found.span);
        found.alias = match parts.base {
            None if parts.is_empty() && self.is_undeclared(0) && self.ahead(1).text == sym::LESS => {
                self.unknown(self.here(), true);
                return Err(crate::diagnostic::Reported);
            }
            None if parts.is_empty()
                && self.next != found.span.0
                && !parts.is_doubtful
                && self.is_name(self.ahead(0)) =>
            {
                if found.is_kernel {
                    self.error(self.here(), "this kernel has no type").help("put `void` before its name");
                    Type::ERROR.into()
                } else {
                    self.warn(self.here(), "implicit-int", "this has no type, and is taken to be `int`");
                    Type::INT.into()
                }
            }
            None if parts.is_empty() => return Err(self.expected("a type")),
            _ if parts.is_doubtful => Type::ERROR.into(),
            Some(base) if parts.keywords == [0; 11] => base,
            Some(_) => self.invalid(found.span, "this names two types").ty.ty.into(),
            None => self.keyword_type(parts.keywords, found.span).into(),
        };
        let ty = &mut found.alias.ty;
        (ty.is_const, ty.is_volatile) = (ty.is_const || own.is_const, ty.is_volatile || own.is_volatile);
        ty.is_restrict |= own.is_restrict;
        self.add_space(ty, own.space, found.span);
        let shape = self.tree.types.shape(self.tree.types.innermost(ty.ty));
        if own.is_restrict && !matches!(shape, Shape::Pointer(_) | Shape::Error) {
            self.error(found.span, "only a pointer can be `restrict`").help("put `restrict` after the `*`");
        }
        match (parts.access, shape) {
            (Some((Access::ReadWrite, span)), _)
                if self.dialect.version < 200 || !self.dialect.target.has("__opencl_c_read_write_images") =>
            {
                self.error(span, "`read_write` needs OpenCL C 2.0 or later")
                    .help("add `-cl-std=CL3.0` to the build options");
                ty.ty = Type::ERROR;
            }
            (Some((access, _)), Shape::Image(image, _)) => ty.ty = self.tree.types.intern(Shape::Image(image, access)),
            (None, _) | (_, Shape::Error) => {}
            (Some((_, span)), _) => _ = self.error(span, format!("only an image can be `{}`", self.spelling(span))),
        }
        Ok(found)
    }

    /// `long long` is reserved in OpenCL C, and means `long` to the programs that write it.
    fn keyword_type(&mut self, keywords: [u8; 11], span: Span) -> Type {
        let [kinds @ .., signed, unsigned] = keywords;
        let integer = |bytes| Type::scalar(Scalar::integer(bytes, unsigned == 0));
        let ty = match kinds {
            _ if signed.saturating_add(unsigned) > 1 => None,
            [0, 0, 1, 0, 0, 0, 0, 0, 0] => Some(integer(1)),
            [0, 0, 0, 1, 0 | 1, 0, 0, 0, 0] => Some(integer(2)),
            [0, 0, 0, 0, 0 | 1, 0, 0, 0, 0] => Some(integer(4)),
            [0, 0, 0, 0, 0 | 1, 1 | 2, 0, 0, 0] => Some(integer(8)),
            _ if signed + unsigned > 0 => None,
            [1, 0, 0, 0, 0, 0, 0, 0, 0] => Some(Type::VOID),
            [0, 1, 0, 0, 0, 0, 0, 0, 0] => Some(Type::BOOL),
            [0, 0, 0, 0, 0, 0, 1, 0, 0] => Some(Type::scalar(Scalar::Half)),
            [0, 0, 0, 0, 0, 0, 0, 1, 0] => Some(Type::FLOAT),
            [0, 0, 0, 0, 0, 0, 0, 0, 1] if self.dialect.has_double => Some(Type::scalar(Scalar::Double)),
            [0, 0, 0, 0, 0, 0, 0, 0, 1] => {
                if self.excused.insert(sym::DOUBLE) {
                    self.error(span, "`double` needs `cl_khr_fp64`, which the device does not have")
                        .help("use `float`");
                }
                Some(Type::ERROR)
            }
            _ => None,
        };
        ty.unwrap_or_else(|| self.invalid(span, "OpenCL C has no such type").ty.ty)
    }

    fn type_of(&mut self) -> Result<Alias> {
        self.take();
        self.expect(sym::OPEN_PAREN)?;
        let mut origin = Space::Unstated;
        let ty = if self.is_type_ahead(0) {
            self.written_type()?
        } else {
            self.descend()?;
            let operand = self.expression();
            let operand = self.ascend(operand)?;
            let ty = if let Form::Function(_) = operand.form { self.value(operand).ty } else { operand.ty };
            origin = if ty.space == Space::Private { origin } else { ty.space };
            Qualified { space: Space::Unstated, ..ty }
        };
        self.expect(sym::CLOSE_PAREN).map(|()| Alias { ty, origin, ..Type::ERROR.into() })
    }
}
