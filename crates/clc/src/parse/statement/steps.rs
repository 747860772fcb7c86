//! Adds steps, labels and scopes to the function that is being read.

use alloc::vec;

use spirv::Op;

use crate::parse::parser::Parser;
use crate::parse::state::Span;
use crate::tree::{Action, Kind, Label, Node, Scope, Step};

impl Parser<'_, '_> {
    pub(in crate::parse) fn add_step(&mut self, action: Action) {
        let step = Step { action, at: self.tree.at, scope: self.current.scope };
        self.current.body.lists[self.current.list].push(step);
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.current.body.labels += 1;
        self.current.body.labels - 1
    }

    pub(super) fn place_label(&mut self, label: Label) {
        self.add_step(Action::Label(label));
    }

    pub(super) fn open_scope(&mut self, start: Span) {
        self.locate(start);
        self.scopes.open();
        self.current.body.scopes.push(Scope { parent: self.current.scope, at: self.tree.at });
        self.current.scope = self.current.body.scopes.len() - 1;
    }

    pub(super) fn close_scope(&mut self) {
        self.scopes.close();
        self.current.scope = self.current.body.scopes[self.current.scope].parent;
    }

    /// Goes one of two ways by a truth. `&&`, `||` and `!` become branches of their own.
    pub(super) fn branch(&mut self, truth: Node, if_true: Label, if_false: Label) {
        let mut tests = vec![(None, truth, if_true, if_false)];
        while let Some((label, truth, if_true, if_false)) = tests.pop() {
            label.into_iter().for_each(|label| self.place_label(label));
            match (self.tree.kind(truth), self.tree.operands(truth)) {
                (Kind::Constant(bits), _) => self.add_step(Action::Jump(if bits == 0 { if_false } else { if_true })),
                (Kind::Op(Op::LogicalNot), &[inner]) => tests.push((None, inner, if_false, if_true)),
                (Kind::Choose, &[test, a, b]) => {
                    let [yes, no] = [a, b].map(|arm| match self.tree.bits(arm) {
                        Some(bits) => {
                            if bits == 0 {
                                if_false
                            } else {
                                if_true
                            }
                        }
                        None => {
                            let label = self.new_label();
                            tests.push((Some(label), arm, if_true, if_false));
                            label
                        }
                    });
                    tests.push((None, test, yes, no));
                }
                _ => self.add_step(Action::Branch(truth, if_true, if_false)),
            }
        }
    }
}
