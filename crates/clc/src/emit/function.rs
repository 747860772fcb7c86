//! The outside of a function: its type, parameters and linkage, and for a kernel its entry point.

use alloc::string::String;
use alloc::{format, vec::Vec};

use spirv::{Capability, Decoration, ExecutionMode, FunctionParameterAttribute as Attribute, Op, StorageClass};

use super::body::BodyEmitter;
use super::emitter::Emitter;
use super::writer::{Id, push};
use crate::tree::{Function, FunctionId, Kernel, Linkage};
use crate::types::{Scalar, Space, Type};

impl Emitter<'_> {
    /// Gives the entry point's function if it is a kernel.
    pub(super) fn function(&mut self, index: FunctionId, is_called: bool) -> Option<Id> {
        let (function, id) = (&self.tree.functions[index], self.functions[&index]);
        let (mut words, parameters) = self.head(function, id);
        if function.linkage == Linkage::External && (function.body.is_none() || !function.is_inline) {
            self.link(id, &self.link_name(function), function.body.is_some());
        }
        let Some(body) = &function.body else {
            push(&mut words, Op::FunctionEnd, &[]);
            self.out.declarations.extend(words);
            return None;
        };
        BodyEmitter::new(self, index, body).emit(&parameters, &mut words);
        push(&mut words, Op::FunctionEnd, &[]);
        self.out.definitions.extend(words);
        let kernel = function.kernel?;
        // An entry point can be neither called nor exported.
        let entry = if is_called || self.dialect.options.is_for_linking { self.wrap(function, id) } else { id };
        self.describe_kernel(function, kernel, entry);
        Some(entry)
    }

    /// An `overloadable` function is linked under its name with its parameters' types.
    fn link_name(&self, function: &Function) -> String {
        let name = self.text.symbols.text(function.symbol());
        let types = function.parameters.iter().map(|it| self.tree.types.name(it.ty.ty, &self.text.symbols));
        if function.is_overloadable { format!("{name}({})", types.collect::<Vec<_>>().join(", ")) } else { name.into() }
    }

    /// The `OpFunction` and its parameters, and their ids. An aggregate is passed by its address.
    fn head(&mut self, function: &Function, id: Id) -> (Vec<u32>, Vec<Id>) {
        let types = &self.tree.types;
        let is_returned = !types.is_aggregate(function.result);
        let result = self.ty(if is_returned { function.result } else { Type::VOID });
        let own = function.parameters.iter().map(|parameter| (parameter.ty, parameter.name, Attribute::ByVal));
        let (mut words, mut signature, mut ids) = (Vec::new(), Vec::from([result]), Vec::new());
        for (ty, name, attribute) in
            (!is_returned).then_some((function.result.into(), None, Attribute::Sret)).into_iter().chain(own)
        {
            let (id, mut passed) = (self.out.id(), self.ty(ty.ty));
            if types.is_aggregate(ty.ty) {
                passed = self.pointer_type(StorageClass::Function, passed);
                self.out.decorate(id, Decoration::FuncParamAttr, &[attribute as u32]);
            } else if ty.is_restrict {
                self.out.decorate(id, Decoration::FuncParamAttr, &[Attribute::NoAlias as u32]);
            }
            name.into_iter().for_each(|name| self.out.name(id, self.text.symbols.text(name.text)));
            push(&mut words, Op::FunctionParameter, &[&[passed, id]]);
            signature.push(passed);
            ids.push(id);
        }
        let (mut head, signature) = (Vec::new(), self.out.unique(Op::TypeFunction, None, &signature));
        push(&mut head, Op::Function, &[&[result, id, 0, signature]]);
        self.out.name(id, self.text.symbols.text(function.symbol()));
        ([head, words].concat(), ids)
    }

    /// Adds a function that only calls a kernel.
    fn wrap(&mut self, function: &Function, callee: Id) -> Id {
        let [id, label, call] = [(); 3].map(|()| self.out.id());
        let (mut words, parameters) = self.head(function, id);
        push(&mut words, Op::Label, &[&[label]]);
        push(&mut words, Op::FunctionCall, &[&[self.ty(Type::VOID), call, callee], &parameters]);
        push(&mut words, Op::Return, &[]);
        push(&mut words, Op::FunctionEnd, &[]);
        self.out.definitions.extend(words);
        id
    }

    fn describe_kernel(&mut self, function: &Function, kernel: Kernel, entry: Id) {
        if kernel.sub_group_size.is_some() {
            self.out.require(Capability::SubgroupDispatch);
            self.out.minor_version = self.out.minor_version.max(1);
        }
        let type_hint = kernel.type_hint.and_then(Type::numbers).map(|(scalar, width)| {
            let kind = if scalar.is_float() { 4 + scalar as u32 - Scalar::Half as u32 } else { scalar.bytes().ilog2() };
            u32::from(width) << 16 | kind
        });
        for (mode, operands) in [
            (ExecutionMode::ContractionOff, Some(&[][..])),
            (ExecutionMode::LocalSize, kernel.required_size.as_ref().map(|size| &size[..])),
            (ExecutionMode::LocalSizeHint, kernel.size_hint.as_ref().map(|size| &size[..])),
            (ExecutionMode::VecTypeHint, type_hint.as_ref().map(core::slice::from_ref)),
            (ExecutionMode::SubgroupSize, kernel.sub_group_size.as_ref().map(core::slice::from_ref)),
        ] {
            operands
                .into_iter()
                .for_each(|operands| push(&mut self.out.modes, Op::ExecutionMode, &[&[entry, mode as u32], operands]));
        }
        // The arguments' types and qualifiers, in the strings by which llvm-spirv passes them on.
        let (name, mut types, mut qualifiers) =
            (self.text.symbols.text(function.symbol()), String::new(), String::new());
        for parameter in &function.parameters {
            let said = self.tree.types.pointee(parameter.ty.ty).map_or([false; 3], |to| {
                [parameter.ty.is_restrict, to.is_const || to.space == Space::Constant, to.is_volatile]
            });
            let words = ["restrict", "const", "volatile"]
                .into_iter()
                .zip(said)
                .filter_map(|(word, is_said)| is_said.then_some(word));
            qualifiers += &(words.collect::<Vec<_>>().join(" ") + ",");
            types += &format!("{},", parameter.spelling);
        }
        self.out.string(&format!("kernel_arg_type.{name}.{types}"));
        self.out.string(&format!("kernel_arg_type_qual.{name}.{qualifiers}"));
    }
}
