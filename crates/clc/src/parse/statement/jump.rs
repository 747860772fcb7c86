//! Labels, and the statements that jump.

use alloc::format;

use super::block::Switch;
use crate::parse::parser::{Parser, Result};
use crate::parse::state::{NamedLabel, Span};
use crate::text::{Symbol, sym};
use crate::tree::{Action, Label};
use crate::types::Type;

impl Parser<'_, '_> {
    fn named_label(&mut self, name: Symbol) -> &mut NamedLabel {
        let label = self.current.labels.get(&name).map(|known| known.label).unwrap_or_else(|| self.new_label());
        self.current.labels.entry(name).or_insert(NamedLabel { label, definition: None })
    }

    pub(super) fn label(&mut self) -> Result<()> {
        let (symbol, name, list) = (self.peek(), self.take(), self.current.list);
        let named = self.named_label(symbol);
        let (label, earlier) = (named.label, named.definition.replace((name, list)));
        if let Some((earlier, _)) = earlier {
            let earlier = self.location(Some(self.token(earlier)));
            self.error(name, format!("the label `{}` is defined twice", self.spelling(name)))
                .note(earlier, "it was first defined here");
        }
        self.finish_label(label)
    }

    fn finish_label(&mut self, label: Label) -> Result<()> {
        self.expect(sym::COLON)?;
        if self.peek() == sym::CLOSE_BRACE
            || self.peek() != sym::ATTRIBUTE && self.ahead(1).text != sym::COLON && self.is_declaration_ahead()
        {
            self.warn(self.here(), "portability", "a label that is not followed by a statement is not portable")
                .help("put a `;` after the label");
        }
        self.place_label(label);
        Ok(())
    }

    /// `default:`, `case 1:`, or GNU's `case 1 ... 5:`.
    pub(super) fn case(&mut self, switches: &mut [Switch]) -> Result<()> {
        let (is_default, keyword, label) = (self.peek() == sym::DEFAULT, self.take(), self.new_label());
        let first = if is_default { None } else { self.constant_expression("a case")? };
        let last = if self.eat(sym::ELLIPSIS) { self.constant_expression("a case")? } else { first };
        let span = self.since(keyword);
        let earlier = match (self.current.targets.switch.and_then(|index| switches.get_mut(index)), first.zip(last)) {
            (None, _) => {
                self.error(keyword, format!("this `{}` is not inside a `switch`", self.spelling(keyword)));
                None
            }
            (Some(switch), _) if is_default => switch.default.replace((label, span)).map(|(_, earlier)| earlier),
            (Some(Switch { scalar, cases, .. }), Some((first, last))) => {
                let [first, last] = [first, last].map(|value| scalar.value(scalar.wrap(value as u64)));
                let clash =
                    cases.range(..=last).next_back().filter(|(_, (end, ..))| first <= *end).map(|(_, &(.., it))| it);
                cases.extend((first <= last).then_some((first, (last, label, span))));
                clash
            }
            (Some(_), None) => None,
        };
        if let Some(earlier) = earlier {
            let earlier = self.location(Some(self.token(earlier)));
            self.error(span, "the `switch` already has this case").note(earlier, "it is here");
        }
        self.finish_label(label)
    }

    pub(super) fn jump(&mut self) -> Result<()> {
        let (symbol, keyword) = (self.peek(), self.take());
        let target = match symbol {
            sym::RETURN => return self.leave(keyword),
            sym::BREAK => self.current.targets.exit,
            sym::CONTINUE => self.current.targets.next,
            _ => {
                let name = self.name()?;
                self.current.gotos.push(name);
                Some(self.named_label(self.token(name).text).label)
            }
        };
        match target {
            Some(label) => self.add_step(Action::Jump(label)),
            None => _ = self.error(keyword, format!("this `{}` is not inside a loop", self.spelling(keyword))),
        }
        self.semicolon()
    }

    fn leave(&mut self, keyword: Span) -> Result<()> {
        let operand = if self.peek() == sym::SEMICOLON { None } else { Some(self.expression()?) };
        let result = self.current.function.map_or(Type::ERROR, |function| self.tree.functions[function].result);
        self.locate(keyword);
        let value = match operand.map(|operand| self.value(operand)) {
            None if result == Type::VOID || result == Type::ERROR => None,
            None => Some(self.invalid(keyword, format!("the function must return `{}`", self.type_name(result))).node),
            Some(operand) if result == Type::VOID && operand.ty.ty != result && !operand.is_error() => {
                Some(self.invalid(operand.span, "the function is `void`, and cannot return a value").node)
            }
            Some(operand) => {
                let mut node = self.convert(operand, result);
                if self.tree.types.is_aggregate(result) {
                    let place = self.tree.address_of(self.current.body.parameters[0]);
                    node = self.tree.store(place, node, u32::MAX);
                }
                let is_void = self.tree.ty(node) == Type::VOID;
                is_void.then(|| self.add_step(Action::Evaluate(node))).map_or(Some(node), |()| None)
            }
        };
        self.add_step(Action::Return(value));
        self.semicolon()
    }

    /// At the end of a function.
    pub(in crate::parse) fn check_gotos(&mut self) {
        for name in core::mem::take(&mut self.current.gotos) {
            let symbol = self.token(name).text;
            match self.current.labels.get(&symbol).and_then(|named| named.definition) {
                None if self.excused.contains(&symbol) => {}
                None => _ = self.error(name, format!("the function has no label `{}`", self.spelling(name))),
                Some((_, list)) if (self.current.extents[list].0..=self.current.extents[list].1).contains(&name.0) => {}
                Some(_) => _ = self.error(name, "`goto` cannot jump into a statement expression"),
            }
        }
    }
}
