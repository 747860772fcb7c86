//! Warnings about what is good C and probably a slip. What a macro brings is taken to be meant.

use alloc::format;

use super::parser::Parser;
use super::state::Span;
use crate::text::{Symbol, sym};
use crate::types::Type;

impl Parser<'_, '_> {
    /// The last operator that was applied, if it is this one and its operands are just these tokens.
    fn outermost(&self, span: Span, symbol: Symbol) -> Option<Span> {
        let (whole, operator) = self.last_operation?;
        let token = self.token(operator);
        (whole == span && token.text == symbol && token.origin.expansion == 0).then_some(operator)
    }

    pub(super) fn check_condition(&mut self, span: Span) {
        if let Some(operator) = self.outermost(span, sym::ASSIGN) {
            self.warn(operator, "parentheses", "this condition assigns, and does not compare")
                .help("write `==`, or put the assignment in parentheses of its own");
        }
    }

    pub(super) fn check_statement(&mut self, span: Span) {
        if let Some(operator) = self.outermost(span, sym::EQUAL) {
            self.warn(operator, "unused-comparison", "the result of this comparison is not used")
                .help("to assign, write `=`");
        }
    }

    /// After the condition of an `if`. A macro that expands to nothing leaves a gap before the `;`.
    pub(super) fn check_body(&mut self) {
        let (close, next) = (self.token(self.last()).origin, self.ahead(0));
        let is_close = close.expansion == 0 && next.origin.offset.wrapping_sub(close.offset) <= 2;
        if next.text == sym::SEMICOLON && is_close && self.ahead(1).text != sym::ELSE {
            self.warn(self.here(), "empty-body", "this `;` is all that the `if` controls").help("remove it");
        }
    }

    pub(super) fn check_index(&mut self, span: Span) {
        if let Some(comma) = self.outermost(span, sym::COMMA) {
            self.warn(comma, "unused-value", "only what follows this comma is the index")
                .help("give each index brackets of its own, as in `[i][j]`");
        }
    }

    /// Of a scalar that becomes a vector.
    pub(super) fn check_widening(&mut self, span: Span, vector: Type) {
        if self.outermost(Span(span.0 + 1, span.1.saturating_sub(1)), sym::COMMA).is_some() {
            let help = format!("for a vector, write `({})(...)`", self.type_name(vector));
            self.warn(span, "unused-value", "every component gets the last of these values").help(help);
        }
    }
}
