//! The scopes and types of variables, in OpenCL.DebugInfo.100.

use alloc::vec::Vec;

use hashbrown::HashMap;
use spirv::{Op, OpenclDebuginfo100Op as Remark, SourceLanguage};

use super::emitter::Emitter;
use super::writer::{Id, push, string};
use crate::text::Token;
use crate::tree::{Body, FunctionId, VariableId};
use crate::types::{Scalar, Shape, Type};

const NO_FLAGS: u32 = 0;
const NO_ENCODING: u32 = 0;

#[derive(Default)]
pub struct Debug {
    set: Id,
    /// The compilation unit, and its source, line and column.
    unit: Id,
    start: [u32; 3],
    types: HashMap<Type, Id>,
    scopes: HashMap<(FunctionId, usize), Id>,
    /// The structs whose members have ids and are still to be written.
    unfinished: Vec<(Type, Vec<Id>)>,
}

impl Emitter<'_> {
    pub(super) fn start_debug(&mut self) {
        let set = self.out.id();
        push(&mut self.out.preamble, Op::ExtInstImport, &[&[set], &string("OpenCL.DebugInfo.100")]);
        self.debug().set = set;
        let start = self.place(self.text.map.source_start);
        let unit =
            self.remark(Remark::DebugCompilationUnit, &[&[0x10000, 4, start[0], SourceLanguage::OpenCL_C as u32]]);
        (self.debug().unit, self.debug().start) = (unit, start);
    }

    fn debug(&mut self) -> &mut Debug {
        self.debug.get_or_insert_default()
    }

    fn remark_as(&mut self, id: Id, remark: Remark, operands: &[&[u32]]) -> Id {
        let head = [self.ty(Type::VOID), id, self.debug().set, remark as u32];
        push(&mut self.out.globals, Op::ExtInst, &[&head, &operands.concat()]);
        id
    }

    fn remark(&mut self, remark: Remark, operands: &[&[u32]]) -> Id {
        let id = self.out.id();
        self.remark_as(id, remark, operands)
    }

    /// A remark that is written only once.
    fn shared(&mut self, remark: Remark, operands: &[u32]) -> Id {
        let (void, set) = (self.ty(Type::VOID), self.debug().set);
        self.out.unique(Op::ExtInst, Some(void), &[&[set, remark as u32], operands].concat())
    }

    /// The source, line and column of a place in the text.
    fn place(&mut self, at: u32) -> [u32; 3] {
        let [file, line, column] = self.position(at);
        [self.shared(Remark::DebugSource, &[file]), line, column]
    }

    fn name_and_place(&mut self, name: Token) -> (Id, [u32; 3]) {
        (self.out.string(self.text.symbols.text(name.text)), self.place(self.text.map.root(name.origin)))
    }

    fn bits(&mut self, bytes: u64) -> Id {
        let scalar = if bytes < 1 << 29 { Scalar::UInt } else { Scalar::ULong };
        self.number(Type::scalar(scalar), 8 * bytes)
    }

    fn describe(&mut self, ty: Type) -> Id {
        let id = self.outline(ty);
        while let Some((ty, ids)) = self.debug().unfinished.pop() {
            let (parent, start) = (self.outline(ty), self.debug().start);
            for (member, id) in self.tree.types.record(ty).into_iter().flat_map(|record| &record.members).zip(ids) {
                let name = self.out.string(member.name.map_or("", |name| self.text.symbols.text(name)));
                let (own, offset, size) = (
                    self.outline(member.ty.ty),
                    self.bits(member.offset),
                    self.bits(self.tree.types.size(member.ty.ty)),
                );
                self.remark_as(id, Remark::DebugTypeMember, &[&[name, own], &start, &[parent, offset, size, NO_FLAGS]]);
            }
        }
        id
    }

    /// Describes a type, but leaves the members of structs for later, since they may point to their own struct.
    fn outline(&mut self, ty: Type) -> Id {
        if let Some(&known) = self.debug().types.get(&ty) {
            return known;
        }
        let id = match self.tree.types.shape(ty) {
            Shape::Pointer(to) => {
                let pointee = self.basic(if to.ty == Type::VOID { Type::scalar(Scalar::UChar) } else { to.ty });
                self.remark(Remark::DebugTypePointer, &[&[pointee, to.space.class() as u32, NO_FLAGS]])
            }
            Shape::Number(scalar, width @ 2..=4) => {
                let component = self.outline(Type::scalar(scalar));
                self.remark(Remark::DebugTypeVector, &[&[component, width.into()]])
            }
            // spirv-val allows no longer vectors here.
            Shape::Number(scalar, width @ 5..) => self.describe_array(Type::scalar(scalar), width.into()),
            Shape::Array(element, length) => self.describe_array(element, length.unwrap_or(1).max(1)),
            Shape::Number(scalar, _) | Shape::Atomic(scalar) => {
                let encoding = if scalar == Scalar::Bool { 2 } else { scalar.pick([3, 4, 6]) };
                let operands = [self.out.string(scalar.name()), self.bits(scalar.bytes().into()), encoding];
                self.remark(Remark::DebugTypeBasic, &[&operands])
            }
            Shape::AtomicFlag => self.outline(Type::INT),
            _ => self.describe_composite(ty),
        };
        self.debug().types.insert(ty, id);
        id
    }

    /// spirv-val 2023.1 lets a pointer point only to a basic type. For any other type this gives a basic one of its
    /// name and size with no encoding, and a template parameter of that name says what it stands for.
    fn basic(&mut self, ty: Type) -> Id {
        let actual = self.outline(ty);
        if matches!(self.tree.types.shape(ty), Shape::Number(_, 1) | Shape::Atomic(_) | Shape::AtomicFlag) {
            return actual;
        }
        // Two types can have one name, so each gets a string of its own.
        let (name, size) = (self.out.id(), self.bits(self.tree.types.size(ty)));
        push(&mut self.out.strings, Op::String, &[&[name], &string(&self.tree.types.name(ty, &self.text.symbols))]);
        let (no_value, start) = (self.shared(Remark::DebugInfoNone, &[]), self.debug().start);
        self.remark(Remark::DebugTypeTemplateParameter, &[&[name, actual, no_value], &start]);
        self.remark(Remark::DebugTypeBasic, &[&[name, size, NO_ENCODING]])
    }

    fn describe_array(&mut self, element: Type, length: u64) -> Id {
        let operands = [self.outline(element), self.number(Type::UINT, length)];
        self.remark(Remark::DebugTypeArray, &[&operands])
    }

    /// A struct or a union. An image or the like is one with no members.
    fn describe_composite(&mut self, ty: Type) -> Id {
        let record = self.tree.types.record(ty);
        let members: Vec<Id> = record.into_iter().flat_map(|record| &record.members).map(|_| self.out.id()).collect();
        let (name, size) =
            (self.out.string(&self.tree.types.name(ty, &self.text.symbols)), self.bits(self.tree.types.size(ty)));
        let (tag, start, unit) =
            (1 + u32::from(record.is_some_and(|it| it.is_union)), self.debug().start, self.debug().unit);
        let id =
            self.remark(Remark::DebugTypeComposite, &[&[name, tag], &start, &[unit, name, size, NO_FLAGS], &members]);
        self.debug().unfinished.push((ty, members));
        // spirv-val lets a typedef stand only for a basic type.
        if let Some(alias) = record.and_then(|record| record.tag.and(record.alias)) {
            let (name, no_value) =
                (self.out.string(self.text.symbols.text(alias)), self.shared(Remark::DebugInfoNone, &[]));
            self.remark(Remark::DebugTypeTemplateParameter, &[&[name, id, no_value], &start]);
        }
        id
    }

    pub(super) fn describe_function(&mut self, index: FunctionId, body: &Body) {
        let Some(&Debug { unit, .. }) = self.debug.as_ref() else { return };
        let function = &self.tree.functions[index];
        let result = if function.result == Type::VOID { self.ty(Type::VOID) } else { self.describe(function.result) };
        let parameters: Vec<Id> = function.parameters.iter().map(|parameter| self.describe(parameter.ty.ty)).collect();
        let ty = self.remark(Remark::DebugTypeFunction, &[&[NO_FLAGS, result], &parameters]);
        let (name, place) = self.name_and_place(function.name);
        let id = self.remark(
            Remark::DebugFunction,
            &[&[name, ty], &place, &[unit, name, NO_FLAGS, place[1], self.functions[&index]]],
        );
        self.debug().scopes.insert((index, 0), id);
        for (number, scope) in body.scopes.iter().enumerate().skip(1) {
            let (place, parent) = (self.place(scope.at), self.debug().scopes[&(index, scope.parent)]);
            let id = self.remark(Remark::DebugLexicalBlock, &[&place, &[parent]]);
            self.debug().scopes.insert((index, number), id);
        }
    }

    pub(super) fn enter_scope(&mut self, function: FunctionId, scope: usize, words: &mut Vec<u32>) {
        if let Some((set, scope)) = self.debug.as_ref().map(|debug| (debug.set, debug.scopes[&(function, scope)])) {
            push(words, Op::ExtInst, &[&[self.ty(Type::VOID), self.out.id(), set, Remark::DebugScope as u32, scope]]);
        }
    }

    /// The operands that every description of a variable starts with.
    fn describe_variable(&mut self, variable: VariableId) -> Option<[u32; 6]> {
        let (variable, debug) = (&self.tree.variables[variable], self.debug.as_ref()?);
        let scope = variable.owner.and_then(|owner| debug.scopes.get(&owner).copied()).unwrap_or(debug.unit);
        let ((name, [source, line, column]), ty) = (self.name_and_place(variable.name?), self.describe(variable.ty.ty));
        Some([name, ty, source, line, column, scope])
    }

    /// Gives the instruction set and the operands of the `DebugDeclare`. `index` is that of a parameter.
    pub(super) fn describe_local(
        &mut self,
        variable: VariableId,
        id: Id,
        index: Option<usize>,
    ) -> Option<(Id, [Id; 3])> {
        let (head, number) = (self.describe_variable(variable)?, index.map(|index| index as u32 + 1));
        let local = self.remark(Remark::DebugLocalVariable, &[&head, &[NO_FLAGS], number.as_slice()]);
        Some((self.debug().set, [local, id, self.shared(Remark::DebugExpression, &[])]))
    }

    pub(super) fn describe_global(&mut self, variable: VariableId) {
        if let Some(head) = self.describe_variable(variable) {
            self.remark(Remark::DebugGlobalVariable, &[&head, &[head[0], self.variables[&variable].0, NO_FLAGS]]);
        }
    }
}
