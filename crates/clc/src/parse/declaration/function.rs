//! Functions and kernels.

use alloc::string::String;
use alloc::{format, vec::Vec};

use super::declarator::Declarator;
use super::specifier::Specifiers;
use crate::limits;
use crate::parse::parser::{Parser, Result};
use crate::parse::scope::Meaning;
use crate::parse::state::{Current, Span, Written};
use crate::text::sym;
use crate::tree::{Action, Function, FunctionId, Kernel, Linkage, Parameter, Scope, Storage, trace};
use crate::types::{Shape, Space, Type};

impl Parser<'_, '_> {
    /// Declares a function, reads its body if it has one, and says whether it has none.
    pub(super) fn function(&mut self, specifiers: &Specifiers, declarator: &Declarator, name: Span) -> Result<bool> {
        let Some(parameters) = &declarator.parameters else { return Ok(true) };
        let has_body = self.peek() == sym::OPEN_BRACE;
        if let Some(ellipsis) = parameters.ellipsis {
            if self.spelling(name) == "printf" && !has_body {
                return Ok(true);
            }
            self.excused.insert(self.token(name).text);
            return Err(self.error(ellipsis, "only `printf` can take a varying number of arguments").into());
        } else if has_body && self.current.function.is_some() {
            self.current.holds_function = true;
            return Err(self
                .error(name, "a function cannot be defined inside another")
                .help("a `}` may be missing before it")
                .into());
        }
        self.check_signature(specifiers, declarator, name);
        let function = self.declare_function(specifiers, declarator, &parameters.list, name)?;
        if has_body {
            self.define(function, &parameters.list, name)?;
        }
        Ok(!has_body)
    }

    fn check_signature(&mut self, specifiers: &Specifiers, declarator: &Declarator, name: Span) {
        let result = declarator.ty;
        self.check_half(result.ty, name);
        let mut others = self.functions.get(&self.token(name).text).into_iter().flatten();
        let is_known_kernel = others.any(|&id| self.tree.functions[id].kernel.is_some());
        let problem = match self.tree.types.shape(result.ty) {
            Shape::Error => None,
            _ if self.spelling(name) == "main" => Some("a function cannot be called `main`"),
            _ if specifiers.is_kernel && result.ty != Type::VOID => {
                Some("a kernel must be `void`, and gives its results in buffers")
            }
            _ if specifiers.is_kernel && specifiers.class == Some(sym::STATIC) => Some("a kernel cannot be `static`"),
            Shape::Array(..) | Shape::Image(..) | Shape::Sampler => {
                Some("a function cannot return an array, an image or a sampler")
            }
            _ if declarator.attributes.kernel.required_size.is_some() && !specifiers.is_kernel && !is_known_kernel => {
                Some("only a `kernel` can have `reqd_work_group_size`")
            }
            _ if result.space != Space::Unstated => Some("a function's result has no address space"),
            _ => None,
        };
        problem.into_iter().for_each(|problem| _ = self.error(name, problem));
        for parameter in declarator.parameters.iter().flat_map(|it| &it.list).filter(|_| specifiers.is_kernel) {
            self.check_kernel_parameter(parameter);
        }
    }

    fn check_kernel_parameter(&mut self, &Written { ty, span, is_address_sized, .. }: &Written) {
        let (message, help): (String, _) = match self.tree.types.pointee(ty.ty) {
            Some(to) if matches!(to.space, Space::Private | Space::Generic) => (
                "a kernel's pointer must say which memory it points to".into(),
                "put `global` before its type for a buffer, or `constant` or `local`",
            ),
            Some(to) if self.dialect.version < 200 && self.tree.types.pointee(to.ty).is_some() => (
                "before OpenCL C 2.0, a kernel cannot take a pointer to a pointer".into(),
                "pass one buffer, and offsets into it",
            ),
            Some(_) => return,
            None => match self.unpassable(ty.ty, is_address_sized) {
                Some(what) if self.tree.types.is_aggregate(ty.ty) => (
                    format!("a kernel cannot take a struct or union that holds {what}"),
                    "use members of a fixed size, such as `uint`",
                ),
                Some(what) => {
                    (format!("a kernel cannot take {what}"), "use a type of a fixed size, such as `uint` or `ulong`")
                }
                None if self.dialect.version < 200
                    && self.tree.types.record(ty.ty).is_some_and(|it| it.has_pointer) =>
                {
                    self.warn(
                        span,
                        "portability",
                        "before OpenCL C 2.0, a pointer in a kernel's struct is not portable",
                    )
                    .help("pass each buffer as a parameter of its own");
                    return;
                }
                None => return,
            },
        };
        self.error(span, message).help(help);
    }

    /// Finds the function that a declaration is of, or adds it.
    fn declare_function(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        list: &[Written],
        name: Span,
    ) -> Result<FunctionId> {
        let (token, result, attributes) = (self.token(name), declarator.ty.ty, declarator.attributes);
        let parameter = |it: &Written| Parameter {
            name: it.name.map(|name| self.token(name)),
            ty: it.ty,
            spelling: it.spelling.clone(),
        };
        let parameters: Vec<Parameter> = list.iter().map(parameter).collect();
        let others = self.functions.get(&token.text).map_or(&[][..], Vec::as_slice);
        let is_same =
            |function: &Function| function.parameters.iter().map(|it| it.ty.ty).eq(list.iter().map(|it| it.ty.ty));
        let same = others.iter().copied().find(|&id| is_same(&self.tree.functions[id]));
        let rival =
            others.iter().copied().find(|&id| !self.tree.functions[id].is_overloadable && !attributes.is_overloadable);
        let rival = rival
            .or(others.iter().copied().find(|&id| self.tree.functions[id].kernel.is_some() && specifiers.is_kernel));
        if others.len() == limits::OVERLOADS {
            return Err(self.exceeded(name, "too many functions have this name", limits::OVERLOADS as u64));
        }
        let known = same.filter(|&id| self.is_compatible(self.tree.functions[id].result, result));
        if let Some(other) = same.or(rival).filter(|_| known.is_none() && self.reporter.errors() == 0) {
            let earlier = self.location(Some(self.tree.functions[other].name));
            self.error(name, format!("`{}` is declared with two different signatures", self.spelling(name)))
                .note(earlier, "the other is here")
                .help("make them agree, or mark each with `__attribute__((overloadable))` if both are meant");
        }
        let id = known.unwrap_or(self.tree.functions.len());
        if known.is_none() {
            let (parameters, linkage, is_overloadable) = (Vec::new(), Linkage::External, attributes.is_overloadable);
            let function = Function {
                name: token,
                result,
                parameters,
                linkage,
                is_inline: true,
                is_overloadable,
                kernel: None,
                body: None,
            };
            self.tree.functions.push(function);
            self.functions.entry(token.text).or_default().push(id);
        }
        let function = &mut self.tree.functions[id];
        if function.body.is_none() && self.current.function != Some(id) {
            function.parameters = parameters;
        }
        function.is_inline &= specifiers.is_inline && specifiers.class != Some(sym::EXTERN);
        if specifiers.class == Some(sym::STATIC) {
            function.linkage = Linkage::Internal;
        }
        if specifiers.is_kernel || function.kernel.is_some() {
            let (old, new) = (function.kernel.unwrap_or_default(), attributes.kernel);
            function.kernel = Some(Kernel {
                required_size: new.required_size.or(old.required_size),
                size_hint: new.size_hint.or(old.size_hint),
                type_hint: new.type_hint.or(old.type_hint),
                sub_group_size: new.sub_group_size.or(old.sub_group_size),
            });
        }
        self.declare(name, Meaning::Function);
        Ok(id)
    }

    fn define(&mut self, function: FunctionId, list: &[Written], name: Span) -> Result<()> {
        let (errors, first_node, depth) = (self.reporter.errors(), self.tree.node_count(), self.scopes.depth());
        if self.tree.functions[function].body.is_some() {
            let earlier = self.location(Some(self.tree.functions[function].name));
            self.error(name, format!("`{}` is defined twice", self.spelling(name)))
                .note(earlier, "it was first defined here");
        }
        self.tree.functions[function].name = self.token(name);
        self.start_body(function, list, name);
        let outcome = self.block(false);
        while self.scopes.depth() > depth {
            self.scopes.close();
        }
        let (brace, result) = (self.last(), self.tree.functions[function].result);
        self.check_gotos();
        let mut body = core::mem::take(&mut self.current).body;
        if trace(&self.tree, &mut body, first_node) {
            if result != Type::VOID && result != Type::ERROR && self.reporter.errors() == errors {
                self.warn(brace, "return-type", format!("`{}` can end without returning a value", self.spelling(name)))
                    .help("add a `return` on every way to here");
            }
            self.locate(brace);
            let value =
                (result != Type::VOID && !self.tree.types.is_aggregate(result)).then(|| self.tree.undefined(result));
            body.lists[0].push(crate::tree::Step { action: Action::Return(value), at: self.tree.at, scope: 0 });
        }
        self.tree.functions[function].body = Some(body);
        outcome.map(drop)
    }

    fn start_body(&mut self, function: FunctionId, list: &[Written], name: Span) {
        self.locate(name);
        self.scopes.open();
        self.current = Current { function: Some(function), extents: [Span(0, u32::MAX)].into(), ..Current::default() };
        self.current.body.lists.push(Vec::new());
        self.current.body.scopes.push(Scope { parent: 0, at: self.tree.at });
        let result = self.tree.functions[function].result;
        if self.tree.types.is_aggregate(result) {
            self.current
                .body
                .parameters
                .push(self.tree.add_variable(result.in_space(Space::Private), Storage::Private));
        }
        for (ty, span) in
            list.iter().map(|it| (it.ty.ty, it.span)).chain((result != Type::VOID).then_some((result, name)))
        {
            if !self.tree.types.is_complete(ty) {
                self.error(span, format!("`{}` is declared but not defined", self.type_name(ty)));
            }
        }
        for parameter in list {
            let id = self.tree.add_variable(parameter.ty, Storage::Private);
            self.tree.variables[id].name = parameter.name.map(|name| self.token(name));
            self.tree.variables[id].owner = Some((function, 0));
            self.current.body.parameters.push(id);
            if let Some(name) = parameter.name {
                self.declare(name, Meaning::Variable(id));
                self.locate(name);
                self.add_step(Action::Declare(id));
            }
        }
    }
}
