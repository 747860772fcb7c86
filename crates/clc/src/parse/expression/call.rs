//! Calls of the program's functions and of built-in ones.

use alloc::rc::Rc;
use alloc::{format, vec::Vec};

use super::overload::Callee;
use crate::builtins::{self, Builtin, Overload};
use crate::limits;
use crate::parse::operand::{Form, Operand};
use crate::parse::parser::Parser;
use crate::parse::state::Span;
use crate::text::Symbol;
use crate::tree::{FunctionId, Kind, Node};
use crate::types::{Scalar, Shape, Type};

impl Parser<'_, '_> {
    /// The built-in functions of a name that the language has.
    pub(in crate::parse) fn builtins_named(&mut self, name: Symbol) -> Rc<[Builtin]> {
        let find = || {
            builtins::find(self.text.symbols.text(name)).into_iter().filter(|it| it.need.is_met(self.dialect)).collect()
        };
        self.builtins.entry(name).or_insert_with(find).clone()
    }

    pub(super) fn call(&mut self, callee: Operand, mut arguments: Vec<Operand>) -> Operand {
        let span = self.since(callee.span);
        let name = match callee.form {
            Form::Function(index) => Span(index, index),
            _ if callee.is_error() => return Operand::error(span),
            _ => {
                return self
                    .invalid(callee.span, format!("this is `{}`, not a function", self.type_name(callee.ty.ty)));
            }
        };
        arguments.iter_mut().for_each(|argument| *argument = self.value(*argument));
        if arguments.len() > limits::PARAMETERS {
            self.exceeded(name, "the call has too many arguments", limits::PARAMETERS as u64);
        }
        if arguments.len() > limits::PARAMETERS || arguments.iter().any(Operand::is_error) {
            return Operand::error(span);
        }
        match (
            self.reinterpreted_type(name).filter(|_| !self.functions.contains_key(&self.token(name).text)),
            &arguments[..],
        ) {
            (Some(ty), &[argument]) => self.reinterpret(argument, ty, span),
            (Some(_), _) => self.invalid(name, format!("`{}` takes one argument", self.spelling(name))),
            (None, _) => match self.resolve(name, &arguments) {
                Some(Callee::Own(function)) => self.call_function(function, name, &arguments, span),
                Some(Callee::Builtin(overload)) => self.call_builtin(&overload, name, &arguments, span),
                None => Operand::error(span),
            },
        }
    }

    fn call_function(&mut self, function: FunctionId, name: Span, arguments: &[Operand], span: Span) -> Operand {
        let (result, count) = (self.tree.functions[function].result, self.tree.functions[function].parameters.len());
        if count != arguments.len() {
            let (plural, declared) =
                (if count == 1 { "" } else { "s" }, self.location(Some(self.tree.functions[function].name)));
            self.error(
                name,
                format!("`{}` takes {count} argument{plural}, and is given {}", self.spelling(name), arguments.len()),
            )
            .note(declared, "it is declared here");
            return Operand::error(span);
        } else if result != Type::VOID && !self.tree.types.is_complete(result) {
            return self.invalid(name, format!("`{}` is declared but not defined", self.type_name(result)));
        }
        self.locate(name);
        let place = self.tree.types.is_aggregate(result).then(|| self.tree.temporary(result));
        let mut nodes = Vec::from(place.as_slice());
        for (index, &argument) in arguments.iter().enumerate() {
            let ty = self.tree.functions[function].parameters[index].ty.ty;
            let mut node = self.convert(argument, ty);
            // The callee copies an aggregate, from private memory.
            if self.tree.types.is_aggregate(ty) && self.tree.target(node).space != crate::types::Space::Private {
                node = self.tree.copy(node, u32::MAX);
            }
            nodes.push(node);
        }
        let call = self.tree.add(Kind::Call(function), if place.is_some() { Type::VOID } else { result }, &nodes);
        let node = place.map_or(call, |place| self.tree.sequence(&[call, place]));
        self.typed(node, result, span)
    }

    fn call_builtin(&mut self, overload: &Overload, name: Span, arguments: &[Operand], span: Span) -> Operand {
        if !self.exists(overload.result) {
            return self.invalid(name, format!("the device does not have `{}`", self.type_name(overload.result)));
        }
        self.locate(name);
        let mut nodes = Vec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            nodes.push(match (overload.parameters.get(index), self.tree.types.shape(argument.ty.ty)) {
                (Some(&ty), _) => self.convert(argument, ty),
                // A `float` is printed as the `double` of the same value is, and needs no support for those.
                (None, Shape::Number(Scalar::Half, 1)) => self.tree.convert(argument.node, Scalar::Float),
                (None, Shape::Number(..) | Shape::Pointer(_)) => self.promote(argument.node),
                (None, _) => {
                    self.invalid(argument.span, format!("`{}` cannot be printed", self.type_name(argument.ty.ty))).node
                }
            });
        }
        if nodes.contains(&Node::ERROR) {
            return Operand::error(span);
        } else if self.spelling(name).ends_with("printf") {
            self.check_format(arguments);
        }
        match builtins::lower(&mut self.tree, overload, &nodes, arguments.first().map_or(Type::VOID, |it| it.ty.ty)) {
            Ok(node) => self.computed(node, span),
            Err(message) => self.invalid(span, message),
        }
    }
}
