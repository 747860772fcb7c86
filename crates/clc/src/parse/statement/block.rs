//! Blocks and the statements that hold others, read with a stack of those that are still open.

use alloc::collections::BTreeMap;
use alloc::{format, vec::Vec};

use crate::diagnostic::Reported;
use crate::parse::operand::Operand;
use crate::parse::parser::{Parser, Result};
use crate::parse::state::{Span, Targets};
use crate::text::sym;
use crate::tree::{Action, Case, Kind, Label, Node};
use crate::types::{Scalar, Type};

enum Open {
    Block(Span),
    /// With the label after the statement that is being read.
    Then(Label),
    Else(Label),
    Loop {
        start: Span,
        top: Label,
        step: Option<Node>,
        outer: Targets,
    },
    Do {
        top: Label,
        outer: Targets,
    },
    Switch {
        outer: Targets,
    },
}

pub struct Switch {
    /// Where its step is in the list.
    step: usize,
    value: Node,
    pub scalar: Scalar,
    /// By their first values, each with its last.
    pub cases: BTreeMap<i128, (i128, Label, Span)>,
    pub default: Option<(Label, Span)>,
}

#[derive(Default)]
struct Nest {
    open: Vec<Open>,
    switches: Vec<Switch>,
    is_expression: bool,
    /// The last expression of a statement expression.
    value: Option<Operand>,
}

impl Parser<'_, '_> {
    /// Reads from `{` to `}` in the scope that is open. With `is_expression`, it gives the value of a last expression.
    pub(in crate::parse) fn block(&mut self, is_expression: bool) -> Result<Option<Operand>> {
        let mut nest = Nest { open: [Open::Block(self.take())].into(), is_expression, ..Nest::default() };
        while !nest.open.is_empty() {
            let start = self.here();
            let is_whole = self.statement(&mut nest).unwrap_or_else(|Reported| {
                self.recover(start);
                true
            });
            if self.peek() == sym::END && !nest.open.is_empty() {
                return Err(self.unclosed(&nest));
            } else if is_whole {
                self.finish_statements(&mut nest);
            }
        }
        Ok(nest.value)
    }

    fn unclosed(&mut self, nest: &Nest) -> Reported {
        if self.current.holds_function {
            return Reported;
        }
        let brace =
            nest.open.iter().rev().find_map(|open| if let Open::Block(brace) = open { Some(*brace) } else { None });
        self.stop(brace.unwrap_or(self.here()), "this `{` is never closed")
    }

    /// GNU's `({ ...; value; })`.
    pub(in crate::parse) fn statement_expression(&mut self) -> Result<Operand> {
        let start = self.take();
        if self.current.function.is_none() {
            return Err(self.error(start, "a statement expression must be inside a function").into());
        }
        self.descend()?;
        let (list, outer_list, outer_switch) =
            (self.current.body.lists.len(), self.current.list, self.current.targets.switch.take());
        self.current.body.lists.push(Vec::new());
        self.current.extents.push(start);
        self.current.list = list;
        self.open_scope(start);
        let value = self.block(true);
        self.close_scope();
        (self.current.list, self.current.targets.switch, self.current.extents[list]) =
            (outer_list, outer_switch, self.since(start));
        let value = self.ascend(value)?;
        self.expect(sym::CLOSE_PAREN)?;
        Ok(self.block_value(list, value, self.since(start)))
    }

    fn block_value(&mut self, list: usize, value: Option<Operand>, span: Span) -> Operand {
        let Some(value) = value.map(|value| self.value(value)) else {
            let node = self.tree.add(Kind::Steps(list), Type::VOID, &[]);
            return self.computed(node, span);
        };
        Operand { node: self.tree.add(Kind::Steps(list), self.tree.ty(value.node), &[value.node]), span, ..value }
    }

    /// Reads a statement or the start of one, and says whether it is whole.
    fn statement(&mut self, nest: &mut Nest) -> Result<bool> {
        let is_in_block = matches!(nest.open.last(), Some(Open::Block(_)));
        self.locate(self.here());
        let open = match self.peek() {
            sym::OPEN_BRACE => {
                self.open_scope(self.here());
                Open::Block(self.take())
            }
            sym::CLOSE_BRACE if is_in_block => {
                self.take();
                nest.open.pop();
                if !nest.open.is_empty() {
                    self.close_scope();
                }
                return Ok(true);
            }
            sym::IF => self.start_if()?,
            sym::WHILE | sym::FOR => self.start_loop()?,
            sym::DO => self.start_do(),
            sym::SWITCH => self.start_switch(&mut nest.switches)?,
            sym::CASE | sym::DEFAULT => return self.case(&mut nest.switches).map(|()| false),
            sym::BREAK | sym::CONTINUE | sym::GOTO | sym::RETURN => return self.jump().map(|()| true),
            sym::SEMICOLON => return Ok(self.eat(sym::SEMICOLON)),
            sym::ELSE => {
                let keyword = self.take();
                self.error(keyword, "this `else` has no `if`")
                    .help("an `if` takes one statement, or several in braces, with no `;` before them");
                return Ok(false);
            }
            _ if self.ahead(1).text == sym::COLON && self.is_name(self.ahead(0)) => {
                return self.label().map(|()| false);
            }
            _ if self.statement_attributes()? => return Ok(false),
            _ if self.is_declaration_ahead() => {
                if !is_in_block {
                    self.error(self.here(), "a declaration cannot stand alone here").help("put it in braces");
                }
                return self.declaration().map(|()| true);
            }
            _ => return self.expression_statement(nest).map(|()| true),
        };
        nest.open.push(open);
        Ok(false)
    }

    fn expression_statement(&mut self, nest: &mut Nest) -> Result<()> {
        let operand = self.expression()?;
        self.semicolon()?;
        if nest.is_expression && nest.open.len() == 1 && self.peek() == sym::CLOSE_BRACE {
            nest.value = Some(operand);
        } else {
            self.check_statement(operand.span);
            self.evaluate(operand);
        }
        Ok(())
    }

    fn evaluate(&mut self, operand: Operand) {
        let node = self.value(operand).node;
        self.add_step(Action::Evaluate(node));
    }

    /// An expression in parentheses. After a mistake in it, the statement goes on.
    fn parenthesized(&mut self) -> Result<Operand> {
        let start = self.here();
        self.expect(sym::OPEN_PAREN)?;
        match self.expression() {
            Ok(operand) if self.expect(sym::CLOSE_PAREN).is_ok() => Ok(operand),
            _ => self.skip_parentheses(start).map(|()| Operand::error(start)),
        }
    }

    fn test(&mut self) -> Result<Operand> {
        self.parenthesized().inspect(|test| self.check_condition(test.span))
    }

    /// Goes on if a condition holds, and otherwise to `exit`.
    fn require(&mut self, test: Operand, keyword: Span, exit: Label) {
        self.locate(test.span);
        let (truth, inside) = (self.condition(test), self.new_label());
        self.locate(keyword);
        self.branch(truth, inside, exit);
        self.place_label(inside);
    }

    fn start_if(&mut self) -> Result<Open> {
        let (keyword, test, after) = (self.take(), self.test()?, self.new_label());
        self.check_body();
        self.require(test, keyword, after);
        Ok(Open::Then(after))
    }

    /// Gives the label of the top, and the targets outside.
    fn enter_loop(&mut self) -> (Label, Targets) {
        let ([top, next, exit], outer) = ([(); 3].map(|()| self.new_label()), self.current.targets);
        self.current.targets = Targets { exit: Some(exit), next: Some(next), ..outer };
        self.place_label(top);
        (top, outer)
    }

    fn start_do(&mut self) -> Open {
        self.take();
        let (top, outer) = self.enter_loop();
        Open::Do { top, outer }
    }

    fn start_loop(&mut self) -> Result<Open> {
        let (is_for, start) = (self.peek() == sym::FOR, self.take());
        self.open_scope(start);
        let header = match is_for {
            true => self.for_header().or_else(|Reported| self.skip_parentheses(start).map(|()| [None; 2])),
            false => self.test().map(|test| [Some(test), None]),
        };
        let [test, step] = header.inspect_err(|_| self.close_scope())?;
        self.locate(start);
        let (top, outer) = self.enter_loop();
        if let (Some(test), Some(exit)) = (test, self.current.targets.exit) {
            self.require(test, start, exit);
        }
        Ok(Open::Loop { start, top, step: step.map(|step| self.value(step).node), outer })
    }

    /// Adds the steps of the first clause, and gives the other two.
    fn for_header(&mut self) -> Result<[Option<Operand>; 2]> {
        self.expect(sym::OPEN_PAREN)?;
        if self.is_declaration_ahead() {
            self.descend()?;
            let outcome = self.declaration();
            self.ascend(outcome)?;
        } else if let Some(first) = self.clause(sym::SEMICOLON)? {
            self.evaluate(first);
        }
        let test = self.clause(sym::SEMICOLON)?.inspect(|test| self.check_condition(test.span));
        Ok([test, self.clause(sym::CLOSE_PAREN)?])
    }

    fn clause(&mut self, end: crate::text::Symbol) -> Result<Option<Operand>> {
        let operand = if self.peek() == end { None } else { Some(self.expression()?) };
        self.expect(end).map(|()| operand)
    }

    fn start_switch(&mut self, switches: &mut Vec<Switch>) -> Result<Open> {
        let (keyword, operand) = (self.take(), self.parenthesized()?);
        let operand = self.value(operand);
        if !operand.ty.ty.is_integer() && !operand.is_error() {
            self.error(operand.span, format!("`switch` takes an integer, not `{}`", self.type_name(operand.ty.ty)));
        }
        self.locate(keyword);
        let (value, exit, outer) = (self.promote(operand.node), self.new_label(), self.current.targets);
        self.current.targets = Targets { exit: Some(exit), switch: Some(switches.len()), ..outer };
        let step = self.current.body.lists[self.current.list].len();
        switches.push(Switch {
            step,
            value,
            scalar: self.tree.component(value),
            cases: BTreeMap::new(),
            default: None,
        });
        self.add_step(Action::Jump(exit));
        Ok(Open::Switch { outer })
    }

    /// Ends the open statements of which a whole one was the last part.
    fn finish_statements(&mut self, nest: &mut Nest) {
        while let Some(open) = nest.open.pop_if(|open| !matches!(open, Open::Block(_))) {
            let Targets { exit, next, .. } = self.current.targets;
            let (exit, next) = (exit.unwrap_or(0), next.unwrap_or(0));
            let (after, outer) = match open {
                Open::Then(otherwise) if self.eat(sym::ELSE) => {
                    let after = self.new_label();
                    self.add_step(Action::Jump(after));
                    self.place_label(otherwise);
                    return nest.open.push(Open::Else(after));
                }
                Open::Then(after) | Open::Else(after) => (after, self.current.targets),
                Open::Loop { start, top, step, outer } => {
                    self.place_label(next);
                    self.locate(start);
                    step.into_iter().for_each(|step| self.add_step(Action::Evaluate(step)));
                    self.add_step(Action::Jump(top));
                    self.close_scope();
                    (exit, outer)
                }
                Open::Do { top, outer } => {
                    self.place_label(next);
                    let start = self.here();
                    self.finish_do(top, exit).unwrap_or_else(|Reported| self.recover(start));
                    (exit, outer)
                }
                Open::Switch { outer } => {
                    nest.switches.pop().into_iter().for_each(|switch| self.finish_switch(switch, exit));
                    (exit, outer)
                }
                Open::Block(_) => return,
            };
            self.current.targets = outer;
            self.place_label(after);
        }
    }

    fn finish_do(&mut self, top: Label, exit: Label) -> Result<()> {
        self.expect(sym::WHILE)?;
        let test = self.test()?;
        self.locate(test.span);
        let truth = self.condition(test);
        self.branch(truth, top, exit);
        self.semicolon()
    }

    fn finish_switch(&mut self, Switch { step, value, scalar, cases, default }: Switch, exit: Label) {
        let default = default.map_or(exit, |(label, _)| label);
        self.current.body.lists[self.current.list][step].action = match self.tree.integer(value) {
            Some(known) => {
                let case = cases.range(..=known).next_back().filter(|(_, (last, ..))| known <= *last);
                Action::Jump(case.map_or(default, |(_, &(_, label, _))| label))
            }
            None => {
                let case = |(first, (last, label, _)): (i128, (i128, _, _))| Case {
                    first: scalar.wrap(first as u64),
                    last: scalar.wrap(last as u64),
                    label,
                };
                Action::Switch(value, cases.into_iter().map(case).collect(), default)
            }
        };
    }
}
