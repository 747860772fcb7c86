//! Declarators: the stars, brackets and parameters around a name.

use alloc::string::String;
use alloc::{format, vec::Vec};

use super::attribute::Attributes;
use super::specifier::Specifiers;
use crate::limits;
use crate::parse::operand::Operand;
use crate::parse::parser::{Parser, Result};
use crate::parse::state::{Parameters, Span, Written};
use crate::text::sym;
use crate::types::{Qualified, Shape, Space, Type};

pub struct Declarator {
    pub name: Option<Span>,
    /// For a function, that of its result.
    pub ty: Qualified,
    pub parameters: Option<Parameters>,
    /// With those of the specifiers.
    pub attributes: Attributes,
    /// The name, or else all of the type.
    pub span: Span,
}

/// A step from a type to one that is made of it. A pointer's or an array's qualifiers are kept on no type.
enum Derivation {
    Pointer(Qualified),
    Array(Option<u64>, Qualified),
    Function(Parameters),
}

impl Parser<'_, '_> {
    /// A type with no name, as in a cast.
    pub(in crate::parse) fn written_type(&mut self) -> Result<Qualified> {
        self.descend()?;
        let ty = self.specifiers().and_then(|it| self.declarator(&it).and_then(|it| self.unnamed_type(it)));
        self.ascend(ty)
    }

    fn unnamed_type(&mut self, declarator: Declarator) -> Result<Qualified> {
        match declarator {
            Declarator { name: Some(name), .. } => Err(self.error(name, "expected `)` after the type").into()),
            Declarator { parameters: Some(_), span, .. } => Ok(self.no_function_types(span).into()),
            Declarator { ty, .. } => Ok(ty),
        }
    }

    fn no_function_types(&mut self, span: Span) -> Type {
        self.invalid(span, "OpenCL C has no pointers to functions").ty.ty
    }

    pub(super) fn declarator(&mut self, specifiers: &Specifiers) -> Result<Declarator> {
        let mut attributes = specifiers.attributes;
        // The pointers before the name, with `None` for each open parenthesis.
        let mut before = self.before_name(&mut attributes)?;
        let name = self.is_name(self.ahead(0)).then(|| self.take());
        let mut derivations = Vec::new();
        loop {
            derivations.push(match self.peek() {
                sym::OPEN_BRACKET => self.array_suffix()?,
                sym::OPEN_PAREN => Derivation::Function(self.parameters()?),
                _ => {
                    derivations
                        .extend(core::iter::from_fn(|| before.pop_if(|it| it.is_some())?).map(Derivation::Pointer));
                    if before.pop().is_none() {
                        break;
                    }
                    self.expect(sym::CLOSE_PAREN)?;
                    continue;
                }
            });
        }
        self.attributes(&mut attributes)?;
        self.derive(specifiers, name, derivations, &attributes)
    }

    fn before_name(&mut self, attributes: &mut Attributes) -> Result<Vec<Option<Qualified>>> {
        let mut before = Vec::new();
        loop {
            self.attributes(attributes)?;
            let is_nested = matches!(self.ahead(1).text, sym::STAR | sym::OPEN_PAREN | sym::OPEN_BRACKET | sym::CARET)
                || self.is_name(self.ahead(1)) && !self.is_type_ahead(1);
            match (self.peek(), before.last_mut()) {
                (sym::STAR, _) => before.push(Some(Type::VOID.into())),
                (sym::OPEN_PAREN, _) if is_nested => before.push(None),
                (sym::CARET, _) => return Err(self.error(self.here(), "a block is not supported").into()),
                (sym::AMPERSAND, _) => {
                    return Err(self
                        .error(self.here(), "C++ is not supported")
                        .help("use a pointer in place of a reference")
                        .into());
                }
                (_, Some(Some(pointer))) if self.peek().starts_type() => {
                    if self.qualifier(pointer) {
                        continue;
                    }
                    return Ok(before);
                }
                _ => return Ok(before),
            }
            self.take();
        }
    }

    fn array_suffix(&mut self) -> Result<Derivation> {
        let mut qualifiers = Type::VOID.into();
        self.take();
        while self.eat(sym::STATIC) || self.qualifier(&mut qualifiers) {}
        if self.eat(sym::CLOSE_BRACKET) {
            return Ok(Derivation::Array(None, qualifiers));
        }
        let length = self.assignment().map(|length| self.array_length(length))?;
        self.expect(sym::CLOSE_BRACKET)?;
        Ok(Derivation::Array(length, if length.is_some() { qualifiers } else { Type::ERROR.into() }))
    }

    /// `None` after an error.
    fn array_length(&mut self, operand: Operand) -> Option<u64> {
        let operand = self.value(operand);
        if operand.ty.ty.is_integer() && !self.tree.is_constant(operand.node) {
            self.error(operand.span, "an array's length must be an integer that is known when the program is compiled")
                .help("define it with `-D` in the build options, or have the host size a `local` pointer parameter");
            return None;
        }
        let length = self.constant_integer(operand, "an array's length")?;
        u64::try_from(length).map_err(|_| _ = self.error(operand.span, "an array's length cannot be negative")).ok()
    }

    /// Applies derivations, which are in order from the name outwards.
    fn derive(
        &mut self,
        specifiers: &Specifiers,
        name: Option<Span>,
        mut derivations: Vec<Derivation>,
        attributes: &Attributes,
    ) -> Result<Declarator> {
        let (mut ty, span, mut parameters) = (specifiers.alias.ty, name.unwrap_or(self.since(specifiers.span)), None);
        if name.is_some_and(|name| self.spelling(name).len() > limits::NAME_BYTES) {
            return Err(self.exceeded(span, "the name has too many bytes", limits::NAME_BYTES as u64));
        } else if let Some(vector) = attributes.vector.filter(|_| ty.ty != Type::ERROR) {
            ty.ty = self.vector_of(ty.ty, vector, span);
        }
        if let Some(index) = specifiers.alias.parameters {
            derivations.push(Derivation::Function(self.copy_parameters(index, span)?));
        }
        if ty.space == Space::Unstated && derivations.iter().any(|it| matches!(it, Derivation::Pointer(_))) {
            ty.space = specifiers.alias.origin;
        }
        while let Some(derivation) = derivations.pop() {
            let is_opaque = matches!(self.tree.types.shape(ty.ty), Shape::Image(..) | Shape::Sampler);
            ty = match derivation {
                Derivation::Function(own) if derivations.is_empty() => {
                    parameters = Some(own);
                    ty
                }
                Derivation::Function(_) => self.no_function_types(span).into(),
                _ if is_opaque => {
                    self.invalid(span, "there are no pointers to images or samplers, and no arrays of them").ty
                }
                Derivation::Pointer(qualifiers) => qualifiers.with(self.pointer_to(ty)),
                Derivation::Array(_, Qualified { ty: Type::ERROR, .. }) => Type::ERROR.into(),
                Derivation::Array(length, own) => Qualified {
                    ty: self.array_of(ty.ty, length, span)?,
                    is_restrict: ty.is_restrict || own.is_restrict,
                    ..ty
                },
            };
            if self.tree.types.depth(ty.ty) > limits::TYPE_DEPTH {
                return Err(self.exceeded(span, "the type is nested too deeply", limits::TYPE_DEPTH.into()));
            }
        }
        Ok(Declarator { name, ty, parameters, attributes: *attributes, span })
    }

    /// Those of a typedef, each use of which costs as much as writing them out.
    fn copy_parameters(&mut self, index: u32, span: Span) -> Result<Parameters> {
        let parameters = self.parameter_lists[index as usize].clone();
        self.copied_tokens += parameters.list.iter().map(|it| 4 + it.spelling.len() / 32).sum::<usize>();
        if self.copied_tokens > limits::TOKENS {
            return Err(self.exceeded(span, "typedefs of functions stand for too many tokens", limits::TOKENS as u64));
        }
        Ok(parameters)
    }

    fn pointer_to(&mut self, mut to: Qualified) -> Type {
        if to.space == Space::Unstated {
            to.space = if self.dialect.has_generic { Space::Generic } else { Space::Private };
        }
        self.tree.types.pointer(Qualified { is_restrict: false, ..to })
    }

    pub(super) fn array_of(&mut self, element: Type, length: Option<u64>, span: Span) -> Result<Type> {
        if !self.tree.types.is_complete(element) {
            return Ok(self
                .invalid(span, format!("an array cannot hold `{}`, whose size is not known", self.type_name(element)))
                .ty
                .ty);
        } else if self.tree.types.size(element).max(1).saturating_mul(length.unwrap_or(0)) > limits::TYPE_BYTES {
            return Err(self.exceeded(span, "the array has too many bytes", limits::TYPE_BYTES));
        }
        Ok(self.tree.types.array(element, length))
    }

    fn parameters(&mut self) -> Result<Parameters> {
        self.take();
        self.next += u32::from(self.peek() == sym::VOID && self.ahead(1).text == sym::CLOSE_PAREN);
        let mut parameters = Parameters::default();
        while !self.eat(sym::CLOSE_PAREN) {
            if !parameters.list.is_empty() && !self.eat(sym::COMMA) {
                let is_name = self.peek().is_keyword() && matches!(self.ahead(1).text, sym::COMMA | sym::CLOSE_PAREN);
                return Err(self.expected(if is_name { "a name" } else { "`,` or `)`" }));
            } else if parameters.list.len() == limits::PARAMETERS {
                return Err(self.exceeded(
                    self.here(),
                    "the function has too many parameters",
                    limits::PARAMETERS as u64,
                ));
            } else if self.peek() == sym::ELLIPSIS {
                parameters.ellipsis = Some(self.take());
                return self.expect(sym::CLOSE_PAREN).map(|()| parameters);
            }
            self.descend()?;
            let parameter = self.parameter();
            parameters.list.push(self.ascend(parameter)?);
        }
        Ok(parameters)
    }

    fn parameter(&mut self) -> Result<Written> {
        let specifiers = self.specifiers()?;
        self.declarator(&specifiers).map(|declarator| self.adjust_parameter(&specifiers, declarator))
    }

    fn adjust_parameter(
        &mut self,
        specifiers: &Specifiers,
        Declarator { name, mut ty, parameters, span, .. }: Declarator,
    ) -> Written {
        if specifiers.class.is_some() || specifiers.is_kernel {
            self.error(specifiers.span, "a parameter cannot be `typedef`, `extern`, `static` or `kernel`");
        }
        if parameters.is_some() {
            ty = self.no_function_types(span).into();
        } else if let Shape::Array(element, _) = self.tree.types.shape(ty.ty) {
            ty = Qualified { is_restrict: ty.is_restrict, ..self.pointer_to(ty.with(element)).into() };
        } else if ty.ty == Type::VOID {
            ty = self.invalid(span, "a parameter cannot be `void`").ty;
        } else if !matches!(ty.space, Space::Unstated | Space::Private) && ty.ty != Type::ERROR {
            let space = ty.space.name();
            if name.is_none() && self.token(self.last()).text.is_only_opencl() {
                self.misuse(self.last());
            } else {
                self.error(span, "a parameter itself is always in private memory").help(format!(
                    "for a buffer, write a pointer such as `{space} float *data`; for one value, remove `{space}`"
                ));
            }
            ty = Type::ERROR.into();
        }
        self.check_half(ty.ty, span);
        let (mut inner, mut stars) = (ty.ty, String::new());
        while let Some(to) = self.tree.types.pointee(inner).filter(|_| inner != specifiers.alias.ty.ty) {
            (inner, stars) = (to.ty, stars + "*");
        }
        let spelling = match specifiers.named.filter(|_| inner == specifiers.alias.ty.ty) {
            Some(Span(first, last)) if first != last => {
                format!("{} {}", self.spelling(Span(first, first)), self.spelling(Span(last, last)))
            }
            Some(name) => self.spelling(name).into(),
            None => self.type_name(inner),
        };
        let is_address_sized = specifiers.alias.is_address_sized && ty.ty == specifiers.alias.ty.ty;
        Written {
            name,
            ty: Qualified { space: Space::Private, ..ty },
            span,
            spelling: spelling + &stars,
            is_address_sized,
        }
    }
}
