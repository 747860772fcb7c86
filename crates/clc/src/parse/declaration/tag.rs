//! Structs, unions and enums.

use alloc::{format, vec::Vec};

use hashbrown::HashSet;

use super::attribute::Attributes;
use super::declarator::Declarator;
use super::specifier::Specifiers;
use crate::diagnostic::Reported;
use crate::limits;
use crate::parse::parser::{Parser, Result};
use crate::parse::scope::{Meaning, Names};
use crate::parse::state::Span;
use crate::text::{Symbol, sym};
use crate::types::{Declared, Scalar, Shape, Space, Type};

/// The members that have been read.
#[derive(Default)]
struct Members {
    /// Each with the alignment that an attribute asks for.
    list: Vec<(Declared, u32)>,
    names: HashSet<Symbol>,
    unpassable: Option<&'static str>,
    has_pointer: bool,
}

impl Parser<'_, '_> {
    /// Reads from `struct`, `union` or `enum`.
    pub(super) fn tagged_type(&mut self) -> Result<Type> {
        let (keyword, start, mut attributes) = (self.peek(), self.take(), Attributes::default());
        self.attributes(&mut attributes)?;
        let tag = if self.peek() == sym::OPEN_BRACE { None } else { Some(self.name()?) };
        let ty = self.tag(keyword, tag);
        if self.peek() != sym::OPEN_BRACE {
            return Ok(ty);
        }
        self.descend()?;
        let ty = if keyword == sym::ENUM {
            self.enumerators(tag, &mut attributes)
        } else {
            self.members(ty, start, &mut attributes)
        };
        self.ascend(ty)
    }

    /// The type that a tag stands for, which is new unless it is known.
    fn tag(&mut self, keyword: Symbol, tag: Option<Span>) -> Type {
        let (token, defines) = (tag.map(|tag| self.token(tag)), self.peek() == sym::OPEN_BRACE);
        let here = token.and_then(|token| self.scopes.find_here(Names::Tags, token.text));
        let known = match token {
            Some(token) if !defines && self.peek() != sym::SEMICOLON => self.scopes.find(Names::Tags, token.text),
            _ => here.map(|binding| binding.meaning),
        };
        if let (Some(Meaning::Type(alias)), Some(tag)) = (known, tag) {
            let record = self.tree.types.record(alias.ty.ty);
            let own = record.map_or(sym::ENUM, |record| if record.is_union { sym::UNION } else { sym::STRUCT });
            let problem = match record {
                _ if own != keyword => "is another kind of type",
                Some(record) if defines && record.is_complete => "is defined twice",
                None if defines => "is defined twice",
                _ => return alias.ty.ty,
            };
            let earlier = self.location(here.and_then(|binding| binding.token));
            self.error(tag, format!("`{}` {problem}", self.spelling(tag))).note(earlier, "it was first declared here");
        }
        if keyword == sym::ENUM {
            if let Some(tag) = tag.filter(|_| !defines && known.is_none()) {
                let message = format!("`enum {}` is not defined yet, and is taken to be `uint`", self.spelling(tag));
                self.warn(tag, "portability", message).help("define it before this");
            }
            return Type::UINT;
        }
        let ty = self.tree.types.declare_record(token.map(|token| token.text), keyword == sym::UNION);
        token
            .into_iter()
            .for_each(|token| self.scopes.bind(Names::Tags, token.text, Some(token), Meaning::Type(ty.into())));
        ty
    }

    fn enumerators(&mut self, tag: Option<Span>, attributes: &mut Attributes) -> Result<Type> {
        self.take();
        let (mut next, mut least, mut greatest) = (0, 0, 0);
        let holds = |scalar: Scalar, value: i128| scalar.value(scalar.wrap(value as u64)) == value;
        loop {
            let name = self.name()?;
            self.attributes(&mut Attributes::default())?;
            if self.eat(sym::ASSIGN) {
                next = self.constant_expression("an enumerator")?.unwrap_or(next);
            }
            let scalar = [Scalar::Int, Scalar::UInt, Scalar::Long].into_iter().find(|&it| holds(it, next));
            let constant = self.tree.constant(Type::scalar(scalar.unwrap_or(Scalar::ULong)), next as u64);
            self.declare(name, Meaning::Constant(constant));
            (least, greatest, next) = (least.min(next), greatest.max(next), next + 1);
            if !self.eat(sym::COMMA) || self.peek() == sym::CLOSE_BRACE {
                break;
            }
        }
        self.expect(sym::CLOSE_BRACE)?;
        self.attributes(attributes)?;
        let scalars = [1, 2, 4, 8].map(|bytes| Scalar::integer(bytes, least < 0));
        let mut candidates = scalars.into_iter().skip(if attributes.is_packed { 0 } else { 2 });
        let ty = Type::scalar(candidates.find(|&it| holds(it, least) && holds(it, greatest)).unwrap_or(Scalar::Long));
        if let Some(token) = tag.map(|tag| self.token(tag)) {
            self.scopes.bind(Names::Tags, token.text, Some(token), Meaning::Type(ty.into()));
        }
        Ok(ty)
    }

    fn members(&mut self, ty: Type, keyword: Span, attributes: &mut Attributes) -> Result<Type> {
        let (brace, mut members) = (self.take(), Members::default());
        while !self.eat(sym::CLOSE_BRACE) {
            let start = self.here();
            if self.peek() == sym::END {
                return Err(self.stop(brace, "this `{` is never closed"));
            } else if !self.eat(sym::SEMICOLON) {
                self.member_declaration(&mut members).unwrap_or_else(|Reported| self.recover(start));
            }
        }
        let pack = self.pragmas().pack.unwrap_or(u32::MAX);
        self.attributes(attributes)?;
        self.lay_out(ty, keyword, members, attributes, pack)
    }

    fn lay_out(
        &mut self,
        ty: Type,
        keyword: Span,
        members: Members,
        attributes: &Attributes,
        pack: u32,
    ) -> Result<Type> {
        if self.tree.types.is_complete(ty) {
            return Ok(self.invalid(keyword, "this type is defined again inside itself").ty.ty);
        }
        let align = |(member, asked): (Declared, u32)| Declared {
            align: asked.max(if attributes.is_packed { 1 } else { member.align }).min(pack),
            ..member
        };
        let declared: Vec<Declared> = members.list.into_iter().map(align).collect();
        self.tree.types.complete_record(ty, &declared, attributes.align.unwrap_or(1));
        self.tree
            .types
            .record_mut(ty)
            .into_iter()
            .for_each(|record| (record.unpassable, record.has_pointer) = (members.unpassable, members.has_pointer));
        if self.tree.types.size(ty) > limits::TYPE_BYTES {
            return Err(self.exceeded(keyword, "the type has too many bytes", limits::TYPE_BYTES));
        } else if self.tree.types.depth(ty) > limits::TYPE_DEPTH {
            return Err(self.exceeded(keyword, "the type is nested too deeply", limits::TYPE_DEPTH.into()));
        }
        Ok(ty)
    }

    fn member_declaration(&mut self, members: &mut Members) -> Result<()> {
        if self.peek() == sym::STATIC_ASSERT {
            return self.static_assertion();
        }
        self.specifiers().and_then(|specifiers| self.member_declarators(members, &specifiers))
    }

    fn member_declarators(&mut self, members: &mut Members, specifiers: &Specifiers) -> Result<()> {
        loop {
            let declarator = self.declarator(specifiers)?;
            self.add_member(members, specifiers, &declarator)?;
            if self.peek() == sym::CLOSE_BRACE {
                self.warn(self.last(), "portability", "a last member with no `;` after it is not portable");
                return Ok(());
            } else if !self.eat(sym::COMMA) {
                return self.semicolon();
            }
        }
    }

    fn add_member(&mut self, members: &mut Members, specifiers: &Specifiers, declarator: &Declarator) -> Result<()> {
        let &Declarator { name, mut ty, span, attributes, .. } = declarator;
        if self.peek() == sym::COLON {
            return Err(self.error(self.here(), "OpenCL C has no bit-fields").help("use shifts and masks").into());
        }
        let (inner, symbol) = (self.tree.types.innermost(ty.ty), name.map(|name| self.token(name).text));
        let names: Vec<Symbol> = match (symbol, self.tree.types.record(ty.ty)) {
            (Some(symbol), _) => [symbol].into(),
            (None, Some(record)) if specifiers.named.is_none() => record.names.keys().copied().collect(),
            (None, _) if self.peek() == sym::SEMICOLON => return Ok(()),
            (None, _) => return Err(self.expected("a name")),
        };
        let is_last = self.peek() == sym::SEMICOLON && self.ahead(1).text == sym::CLOSE_BRACE;
        if let Shape::Array(element, None) = self.tree.types.shape(ty.ty)
            && is_last
            && !members.list.is_empty()
        {
            self.warn(span, "portability", "a member that is an array with no length is not portable")
                .help("give it a length, or pass its elements in another buffer");
            ty.ty = self.tree.types.array(element, Some(0));
        }
        let problem = match self.tree.types.shape(inner) {
            _ if declarator.parameters.is_some() => Some("a member cannot be a function"),
            _ if specifiers.class.is_some() => Some("a member cannot be `typedef`, `extern` or `static`"),
            _ if !self.tree.types.is_complete(ty.ty) => Some("the size of this member is not known"),
            _ if ty.space != Space::Unstated => {
                Some("a member is in the address space of its struct, and cannot name one")
            }
            _ if names.iter().any(|name| members.names.contains(name)) => {
                Some("there is already a member of this name")
            }
            Shape::Image(..) | Shape::Sampler | Shape::Event => {
                Some("a member cannot be an image, a sampler or an event")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            ty = self.invalid(span, problem).ty;
        }
        members.names.extend(names);
        if members.names.len().max(members.list.len() + 1) > limits::MEMBERS {
            return Err(self.exceeded(span, "the type has too many members", limits::MEMBERS as u64));
        }
        let is_aliased = inner == self.tree.types.innermost(specifiers.alias.ty.ty);
        members.unpassable =
            members.unpassable.or(self.unpassable(inner, is_aliased && specifiers.alias.is_address_sized));
        members.has_pointer |= self.tree.types.pointee(inner).is_some()
            || self.tree.types.record(inner).is_some_and(|record| record.has_pointer);
        let align = ty.align().unwrap_or(self.tree.types.align(ty.ty));
        members.list.push((
            Declared { name: symbol, ty, align: if attributes.is_packed { 1 } else { align } },
            attributes.align.unwrap_or(1),
        ));
        Ok(())
    }

    /// What in a value of this type a host cannot pass to a kernel.
    pub(super) fn unpassable(&self, ty: Type, is_address_sized: bool) -> Option<&'static str> {
        match self.tree.types.shape(ty) {
            _ if is_address_sized => Some("a `size_t`, `ptrdiff_t`, `intptr_t` or `uintptr_t`"),
            Shape::Number(Scalar::Bool, _) => Some("a `bool`"),
            Shape::Event => Some("an event"),
            _ => self.tree.types.record(ty)?.unpassable,
        }
    }
}
