//! Turns steps and nodes into instructions, with a stack of what is still to do.

use alloc::{vec, vec::Vec};

use spirv::{Capability, Decoration, Op, OpenclDebuginfo100Op as Remark, StorageClass};

use super::blocks::Blocks;
use crate::emit::emitter::Emitter;
use crate::emit::writer::{Id, push};
use crate::tree::{Action, Body, Case, FunctionId, Kind, Node, Step, Tree, VariableId};
use crate::types::{Scalar, Type};

/// The most cases of one `OpSwitch`.
const MAX_CASES: usize = 16_000;

enum Task<'a> {
    Steps(&'a [Step]),
    /// After the step's node.
    Act(&'a Step),
    Evaluate(Node),
    /// After the node's operands.
    Build(Node),
    /// After the test of a choice.
    Fork(Node),
    /// After one of its arms: keeps the arm's value in a variable, jumps to `end` and starts `next`.
    Join {
        arm: Node,
        variable: Option<Id>,
        end: Id,
        next: Id,
    },
    /// After both.
    Chosen(Node, Option<Id>),
    /// After the test of a loop, with the labels of its body and its end.
    Enter(Node, Id, Id),
    /// After its body, with those of its test and its end.
    Repeat(Id, Id),
    Scope(usize),
}

pub struct BodyEmitter<'a, 'e> {
    module: &'e mut Emitter<'a>,
    tree: &'a Tree,
    function: FunctionId,
    body: &'a Body,
    labels: Vec<Id>,
    blocks: Blocks,
    tasks: Vec<Task<'a>>,
    /// The place in the text and the scope of the instructions that come next.
    at: u32,
    scope: usize,
}

impl<'a, 'e> BodyEmitter<'a, 'e> {
    pub fn new(module: &'e mut Emitter<'a>, function: FunctionId, body: &'a Body) -> Self {
        let (tree, labels) = (module.tree, (0..body.labels).map(|_| module.out.id()).collect());
        let (tasks, at) = (vec![Task::Steps(&body.lists[0])], body.scopes[0].at);
        BodyEmitter { module, tree, function, body, labels, blocks: Blocks::default(), tasks, at, scope: 0 }
    }

    pub fn emit(mut self, parameters: &[Id], out: &mut Vec<u32>) {
        self.module.describe_function(self.function, self.body);
        self.blocks.label = Some(self.module.out.id());
        for (&variable, &id) in self.body.parameters.iter().zip(parameters) {
            let ty = self.tree.variables[variable].ty.ty;
            if self.tree.types.is_aggregate(ty) {
                let pointee = self.module.ty(ty);
                let pointer = self.module.pointer_type(StorageClass::Function, pointee);
                self.module.variables.insert(variable, (id, pointer));
            } else {
                // The copy belongs to no line, so that a debugger first stops with the parameters set.
                let own = self.variable(variable).0;
                push(&mut self.blocks.words, Op::Store, &[&[own, id]]);
            }
        }
        while let Some(task) = self.tasks.pop() {
            self.perform(task);
        }
        self.end(Op::Unreachable, &[], &[]);
        self.blocks.write(out);
    }

    fn add(&mut self, op: Op, operands: &[&[u32]]) {
        if self.blocks.label.is_none() {
            self.blocks.label = Some(self.module.out.id());
        }
        if self.blocks.scope.replace(self.scope) != Some(self.scope) {
            self.module.enter_scope(self.function, self.scope, &mut self.blocks.words);
        }
        if self.blocks.at.replace(self.at) != Some(self.at) {
            push(&mut self.blocks.words, Op::Line, &[&self.module.position(self.at)]);
        }
        push(&mut self.blocks.words, op, operands);
    }

    fn compute(&mut self, op: Op, ty: Type, operands: &[&[u32]]) -> Id {
        let head = [self.module.ty(ty), self.module.out.id()];
        self.add(op, &[&head, operands[0], operands.get(1).copied().unwrap_or_default()]);
        head[1]
    }

    /// Ends the block, if one is open.
    fn end(&mut self, op: Op, operands: &[u32], successors: &[Id]) {
        if self.blocks.label.is_some() {
            self.add(op, &[operands]);
            self.blocks.finish(successors);
        }
    }

    /// Starts a block, into which an open one falls.
    fn start(&mut self, label: Id) {
        self.jump(label);
        self.blocks.label = Some(label);
    }

    fn jump(&mut self, label: Id) {
        self.end(Op::Branch, &[label], &[label]);
    }

    fn branch(&mut self, test: Id, if_true: Id, if_false: Id) {
        self.end(Op::BranchConditional, &[test, if_true, if_false], &[if_true, if_false]);
    }

    /// A new variable, and the type of its address.
    fn allocate(&mut self, ty: Type) -> (Id, Id) {
        let (pointee, id) = (self.module.ty(ty), self.module.out.id());
        let pointer = self.module.pointer_type(StorageClass::Function, pointee);
        push(&mut self.blocks.variables, Op::Variable, &[&[pointer, id, StorageClass::Function as u32]]);
        (id, pointer)
    }

    fn variable(&mut self, variable: VariableId) -> (Id, Id) {
        self.module.variables.get(&variable).copied().unwrap_or_else(|| {
            let new = self.allocate(self.tree.variables[variable].ty.ty);
            self.module.annotate(variable, new.0);
            self.module.variables.insert(variable, new);
            new
        })
    }

    fn value(&self, node: Node) -> Id {
        self.module.values[node.index()]
    }

    fn perform(&mut self, task: Task<'a>) {
        match task {
            Task::Steps([]) => {}
            Task::Steps([step, rest @ ..]) => {
                self.scope = step.scope;
                self.tasks.extend([Task::Steps(rest), Task::Act(step)]);
                self.tasks.extend(step.action.node().map(Task::Evaluate));
            }
            Task::Act(step) => self.act(step),
            Task::Scope(scope) => self.scope = scope,
            Task::Evaluate(node) => self.evaluate(node),
            Task::Build(node) => self.module.values[node.index()] = self.build(node),
            Task::Fork(node) => {
                let &[test, a, b] = self.tree.operands(node) else { return };
                let variable = (self.tree.ty(node) != Type::VOID).then(|| self.allocate(self.tree.ty(node)).0);
                let [if_true, if_false, end] = [(); 3].map(|()| self.module.out.id());
                self.at = self.tree.place(node);
                self.branch(self.value(test), if_true, if_false);
                self.start(if_true);
                self.tasks.extend([
                    Task::Chosen(node, variable),
                    Task::Join { arm: b, variable, end, next: end },
                    Task::Evaluate(b),
                ]);
                self.tasks.extend([Task::Join { arm: a, variable, end, next: if_false }, Task::Evaluate(a)]);
            }
            Task::Join { arm, variable, end, next } => {
                variable.into_iter().for_each(|variable| self.add(Op::Store, &[&[variable, self.value(arm)]]));
                self.jump(end);
                self.start(next);
            }
            Task::Enter(test, body, end) => {
                self.branch(self.value(test), body, end);
                self.start(body);
            }
            Task::Repeat(top, end) => {
                self.jump(top);
                self.start(end);
            }
            Task::Chosen(node, variable) => {
                self.at = self.tree.place(node);
                self.module.values[node.index()] =
                    variable.map_or(Id::MAX, |it| self.compute(Op::Load, self.tree.ty(node), &[&[it]]));
            }
        }
    }

    fn act(&mut self, step: &Step) {
        self.at = step.at;
        match step.action {
            Action::Evaluate(_) => {}
            Action::Declare(_) if self.module.debug.is_none() => {}
            Action::Declare(variable) => {
                let (id, index) =
                    (self.variable(variable).0, self.body.parameters.iter().position(|&it| it == variable));
                if let Some((set, operands)) = self.module.describe_local(variable, id, index) {
                    self.compute(Op::ExtInst, Type::VOID, &[&[set, Remark::DebugDeclare as u32], &operands]);
                }
            }
            Action::Label(label) => self.start(self.labels[label]),
            Action::Jump(label) => self.jump(self.labels[label]),
            Action::Branch(test, if_true, if_false) => {
                self.branch(self.value(test), self.labels[if_true], self.labels[if_false])
            }
            Action::Switch(value, ref cases, default) => self.switch(value, cases, self.labels[default]),
            Action::Return(None) => self.end(Op::Return, &[], &[]),
            Action::Return(Some(value)) => self.end(Op::ReturnValue, &[self.value(value)], &[]),
        }
    }

    fn switch(&mut self, node: Node, cases: &[Case], default: Id) {
        let (ty, value, scalar) = (self.tree.ty(node), self.value(node), self.tree.component(node));
        let (single, ranges): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| case.first == case.last);
        for case in ranges {
            let [first, span] =
                [case.first, scalar.wrap(case.last.wrapping_sub(case.first))].map(|it| self.module.number(ty, it));
            let past = self.compute(Op::ISub, ty, &[&[value, first]]);
            let (is_inside, next) =
                (self.compute(Op::ULessThanEqual, Type::TRUTH, &[&[past, span]]), self.module.out.id());
            self.branch(is_inside, self.labels[case.label], next);
            self.start(next);
        }
        for (index, chunk) in single.chunks(MAX_CASES).enumerate() {
            let is_last = (index + 1) * MAX_CASES >= single.len();
            let other = if is_last { default } else { self.module.out.id() };
            let mut operands = vec![value, other];
            for case in chunk {
                operands.extend(self.module.words(ty, case.first));
                operands.push(self.labels[case.label]);
            }
            let successors: Vec<Id> = chunk.iter().map(|case| self.labels[case.label]).chain([other]).collect();
            self.end(Op::Switch, &operands, &successors);
            self.blocks.label = (!is_last).then_some(other);
        }
        self.jump(default);
    }

    fn evaluate(&mut self, node: Node) {
        let operands = self.tree.operands(node);
        match self.tree.kind(node) {
            _ if self.value(node) != 0 => {}
            Kind::Literal(word) => self.module.values[node.index()] = word,
            Kind::Constant(_) | Kind::Vector | Kind::Null | Kind::Undefined => {
                self.module.values[node.index()] = self.module.constant(node)
            }
            Kind::Choose => self.tasks.extend([Task::Fork(node), Task::Evaluate(operands[0])]),
            Kind::While => {
                let [top, body, end] = [(); 3].map(|()| self.module.out.id());
                self.module.values[node.index()] = Id::MAX;
                self.start(top);
                self.tasks.extend([Task::Repeat(top, end), Task::Evaluate(operands[1])]);
                self.tasks.extend([Task::Enter(operands[0], body, end), Task::Evaluate(operands[0])]);
            }
            kind => {
                self.tasks.push(Task::Build(node));
                self.tasks.extend(operands.iter().rev().map(|&operand| Task::Evaluate(operand)));
                if let Kind::Steps(list) = kind {
                    self.tasks.extend([Task::Scope(self.scope), Task::Steps(&self.body.lists[list])]);
                }
            }
        }
    }

    /// Gives the node's id, which for one with no value is only a mark that it is done.
    fn build(&mut self, node: Node) -> Id {
        let (ty, operands) = (self.tree.ty(node), self.tree.operands(node));
        let ids: Vec<Id> = operands.iter().map(|&operand| self.value(operand)).collect();
        if operands.iter().chain([&node]).any(|&it| self.tree.ty(it).component() == Some(Scalar::Half)) {
            self.module.out.require(Capability::Float16);
        }
        self.at = self.tree.place(node);
        match self.tree.kind(node) {
            Kind::Variable(variable) => match self.variable(variable) {
                (id, own) if own == self.module.ty(ty) => id,
                (id, _) => self.compute(Op::Bitcast, ty, &[&[id]]),
            },
            Kind::Specialization(id, default) => self.module.specialization(ty, id, default),
            Kind::Input(built_in) => {
                let pointee = self.module.ty(ty);
                let variable = self.module.input(built_in, pointee);
                self.compute(Op::Load, ty, &[&[variable]])
            }
            Kind::Op(Op::Bitcast) if self.module.ty(ty) == self.module.ty(self.tree.ty(operands[0])) => ids[0],
            Kind::Op(Op::Unreachable) => {
                self.end(Op::Unreachable, &[], &[]);
                Id::MAX
            }
            Kind::Op(op) => {
                self.module.out.require_for(op, self.tree, node);
                if ty != Type::VOID {
                    return self.compute(op, ty, &[&ids]);
                }
                self.add(op, &[&ids]);
                Id::MAX
            }
            Kind::Rounded(op, mode, saturates) => {
                let id = self.compute(op, ty, &[&ids]);
                mode.into_iter()
                    .for_each(|mode| self.module.out.decorate(id, Decoration::FPRoundingMode, &[mode as u32]));
                saturates.then(|| self.module.out.decorate(id, Decoration::SaturatedConversion, &[]));
                id
            }
            Kind::Extended(function) => self.compute(Op::ExtInst, ty, &[&[self.module.library, function as u32], &ids]),
            Kind::Call(function) => self.compute(Op::FunctionCall, ty, &[&[self.module.functions[&function]], &ids]),
            _ => ids.last().copied().unwrap_or(Id::MAX),
        }
    }
}
