//! Variables: where each may be declared, and which declarations are of the same one.

use alloc::string::String;
use alloc::{format, vec::Vec};

use super::declarator::Declarator;
use super::specifier::Specifiers;
use crate::parse::parser::{Parser, Result};
use crate::parse::scope::Meaning;
use crate::parse::state::Span;
use crate::text::{Symbol, sym};
use crate::tree::{Action, Linkage, Storage, VariableId};
use crate::types::{Qualified, Shape, Space, Type};

impl Parser<'_, '_> {
    /// Declares a variable, and reads its initialiser.
    pub(super) fn variable(&mut self, specifiers: &Specifiers, declarator: &Declarator, name: Span) -> Result<()> {
        let variable = self.declare_variable(specifiers, declarator, name);
        let sign = self.here();
        if self.eat(sym::ASSIGN) {
            return self.initialize(variable, sign);
        }
        variable.into_iter().for_each(|variable| self.leave_uninitialized(variable, specifiers.class, name));
        Ok(())
    }

    /// `None` after an error.
    fn declare_variable(&mut self, specifiers: &Specifiers, declarator: &Declarator, name: Span) -> Option<VariableId> {
        let (mut ty, class, is_outside) = (declarator.ty, specifiers.class, self.current.function.is_none());
        let is_static = is_outside || class.is_some();
        ty.space = match ty.space {
            Space::Unstated if is_static && ty.ty == Type::SAMPLER && ty.is_const => Space::Constant,
            Space::Unstated if is_static => Space::Global,
            Space::Unstated => Space::Private,
            space => space,
        };
        if let Some((message, help)) = self.misplacement(specifiers, ty, is_static).filter(|_| ty.ty != Type::ERROR) {
            self.error(name, message).help = help.map(String::from);
            ty.ty = Type::ERROR;
        }
        if ty.ty == Type::ERROR {
            self.declare(name, Meaning::Error);
            return None;
        }
        self.check_half(self.tree.types.innermost(ty.ty), name);
        if !is_outside && class == Some(sym::STATIC) && self.dialect.version < 200 {
            self.warn(name, "portability", "before OpenCL C 2.0, a `static` variable in a function is not portable")
                .help("move it outside the function");
        }
        let has_linkage = is_outside || class == Some(sym::EXTERN);
        let id = match self.linked.get(&self.token(name).text).filter(|_| has_linkage) {
            Some(&known) => self.redeclare(known, ty, name),
            None => {
                let linkage =
                    if has_linkage && class != Some(sym::STATIC) { Linkage::External } else { Linkage::Internal };
                let id = self.tree.add_variable(
                    ty,
                    match ty.space {
                        Space::Private => Storage::Private,
                        Space::Local => Storage::Local,
                        _ => Storage::Static(linkage, None),
                    },
                );
                self.tree.variables[id].name = Some(self.token(name));
                self.tree.variables[id].owner =
                    self.current.function.filter(|_| !has_linkage).map(|it| (it, self.current.scope));
                self.linked.extend(has_linkage.then(|| (self.token(name).text, id)));
                id
            }
        };
        let asked = declarator.attributes.align.max(ty.align());
        self.tree.variables[id].align = self.tree.variables[id].align.max(asked.unwrap_or(1));
        self.declare(name, Meaning::Variable(id));
        if ty.space == Space::Private {
            self.locate(name);
            self.add_step(Action::Declare(id));
        }
        Some(id)
    }

    /// Why a variable cannot be declared here, and what to do.
    fn misplacement(
        &self,
        specifiers: &Specifiers,
        ty: Qualified,
        is_static: bool,
    ) -> Option<(&'static str, Option<&'static str>)> {
        // One whose specifiers had an error may be meant as a kernel.
        let function = self.current.function.map(|function| &self.tree.functions[function]);
        let is_in_kernel = function.is_some_and(|function| function.kernel.is_some() || function.result == Type::ERROR);
        let is_outermost = is_in_kernel && self.current.scope == 0;
        Some(match (self.tree.types.shape(self.tree.types.innermost(ty.ty)), ty.space) {
            _ if specifiers.is_kernel || specifiers.is_inline => ("only a function can be `kernel` or `inline`", None),
            (Shape::Image(..), _) => ("an image can only be a parameter", None),
            (Shape::Sampler, Space::Global | Space::Local) => {
                ("a sampler must be `const`, and cannot be `global` or `local`", None)
            }
            (Shape::Event, space) if space != Space::Private => {
                ("an event must be a private variable of a function", None)
            }
            (_, Space::Generic) => ("only what a pointer points to can be `generic`", None),
            (_, Space::Global) if !is_static => (
                "a function's variable cannot be `global`",
                Some("pass a buffer as a pointer to `global` memory, or make it `local` to share it in a work-group"),
            ),
            (_, Space::Global) if !self.dialect.has_global_variables => (
                "before OpenCL C 2.0, a variable that is outside a function or `static` must be `constant`",
                Some("put `constant` before its type, or add `-cl-std=CL3.0` to the build options if it must change"),
            ),
            (_, Space::Private | Space::Local) if is_static => (
                "a variable that is outside a function or `static` cannot be `private` or `local`",
                Some("declare it in a kernel, without `static`"),
            ),
            (_, Space::Local) if !is_in_kernel => (
                "a `local` variable must be declared in a kernel",
                Some("make this function a `kernel`, or declare the variable in one and pass a pointer to it"),
            ),
            (_, Space::Local) if !is_outermost => {
                ("a `local` variable must be declared in the outermost block of a kernel", Some("move it there"))
            }
            (_, Space::Constant) if !is_static && !is_outermost => (
                "a `constant` variable must be outside all functions, or in the outermost block of a kernel",
                Some("move it there, or make it `const`"),
            ),
            _ => return None,
        })
    }

    fn redeclare(&mut self, known: VariableId, ty: Qualified, name: Span) -> VariableId {
        let (old, earlier) = (self.tree.variables[known].ty, self.tree.variables[known].name);
        if !self.is_compatible(old.ty, ty.ty) || old.space != ty.space {
            let earlier = self.location(earlier);
            self.error(name, format!("`{}` is declared with two different types", self.spelling(name)))
                .note(earlier, "the other is here");
        } else if self.tree.types.is_complete(ty.ty) {
            self.tree.variables[known].ty.ty = ty.ty;
        }
        known
    }

    fn leave_uninitialized(&mut self, id: VariableId, class: Option<Symbol>, name: Span) {
        let Qualified { ty, space, .. } = self.tree.variables[id].ty;
        match &mut self.tree.variables[id].storage {
            Storage::Static(_, Some(_)) => {}
            _ if class == Some(sym::EXTERN) => {}
            _ if !self.tree.types.is_complete(ty) => {
                self.error(
                    name,
                    format!("the size of `{}` is not known, since it is `{}`", self.spelling(name), self.type_name(ty)),
                );
                self.tree.variables[id].ty.ty = Type::ERROR;
            }
            _ if space == Space::Constant => _ = self.error(name, "a `constant` variable needs an initial value"),
            Storage::Static(_, leaves) => *leaves = Some(Vec::new()),
            Storage::Private | Storage::Local => {}
        }
    }
}
