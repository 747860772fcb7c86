//! The grammar of expressions, read by precedence with a stack of what is still waiting for an operand.

use alloc::vec::Vec;

use crate::parse::operand::Operand;
use crate::parse::parser::{Parser, Result};
use crate::parse::state::Span;
use crate::text::sym;
use crate::types::Type;

const COMMA: u8 = 1;
const ASSIGNMENT: u8 = 2;
const CONDITIONAL: u8 = 3;

enum Pending {
    Prefix(Span),
    Cast(Type, Span),
    /// With the operator and its precedence.
    Binary(Operand, Span, u8),
    /// After `?`, and after `:`.
    Then(Operand, Span),
    Else(Operand, Span, Operand),
    Parenthesis(Span),
    Index(Operand),
    Call(Operand, Vec<Operand>),
    VectorLiteral(Type, Span, Vec<Operand>),
}

enum State {
    Wanted,
    Have(Operand),
    Done(Operand),
}

impl Parser<'_, '_> {
    pub(in crate::parse) fn expression(&mut self) -> Result<Operand> {
        self.expression_from(COMMA)
    }

    /// An expression that ends at a comma.
    pub(in crate::parse) fn assignment(&mut self) -> Result<Operand> {
        self.expression_from(ASSIGNMENT)
    }

    /// Reads a constant expression. It gives `None` if that has had an error.
    pub(in crate::parse) fn constant_expression(&mut self, what: &str) -> Result<Option<i128>> {
        let operand = self.expression_from(CONDITIONAL)?;
        Ok(self.constant_integer(operand, what))
    }

    /// Outside brackets, it ends at an operator that binds less tightly than `loosest`.
    fn expression_from(&mut self, loosest: u8) -> Result<Operand> {
        self.descend()?;
        let (mut stack, mut state) = (Vec::new(), Ok(State::Wanted));
        loop {
            state = match state {
                Ok(State::Wanted) => self.before_operand(&mut stack),
                Ok(State::Have(operand)) => self.after_operand(&mut stack, operand, loosest),
                Ok(State::Done(operand)) => return self.ascend(Ok(operand)),
                Err(reported) => return self.ascend(Err(reported)),
            };
        }
    }

    fn before_operand(&mut self, stack: &mut Vec<Pending>) -> Result<State> {
        match self.peek() {
            sym::PLUS | sym::MINUS | sym::NOT | sym::TILDE | sym::STAR | sym::AMPERSAND | sym::INCREMENT => {}
            sym::DECREMENT | sym::SIZEOF | sym::ALIGNOF | sym::VEC_STEP | sym::EXTENSION => {}
            sym::OPEN_PAREN if self.ahead(1).text == sym::OPEN_BRACE => {
                return self.statement_expression().map(State::Have);
            }
            sym::OPEN_PAREN if self.is_type_ahead(1) => return self.parenthesized_type(stack),
            sym::OPEN_PAREN => {
                stack.push(Pending::Parenthesis(self.take()));
                return Ok(State::Wanted);
            }
            _ => return self.primary().map(State::Have),
        }
        stack.push(Pending::Prefix(self.take()));
        Ok(State::Wanted)
    }

    /// It starts a cast, a vector literal or a compound literal, or is what `sizeof` measures.
    fn parenthesized_type(&mut self, stack: &mut Vec<Pending>) -> Result<State> {
        let start = self.take();
        let ty = self.written_type()?;
        self.expect(sym::CLOSE_PAREN)?;
        if self.peek() == sym::OPEN_BRACE {
            return self.compound_literal(ty, start).map(State::Have);
        } else if let Some(&Pending::Prefix(operator)) = stack.last()
            && matches!(self.token(operator).text, sym::SIZEOF | sym::ALIGNOF | sym::VEC_STEP)
        {
            stack.pop();
            return Ok(State::Have(self.measure(operator, ty, self.since(operator))));
        }
        let has_list =
            self.peek() == sym::OPEN_PAREN && !self.is_type_ahead(1) && self.ahead(1).text != sym::OPEN_BRACE;
        if ty.ty.is_vector() && has_list {
            self.take();
            stack.push(Pending::VectorLiteral(ty.ty, start, Vec::new()));
        } else {
            stack.push(Pending::Cast(ty.ty, start));
        }
        Ok(State::Wanted)
    }

    fn after_operand(&mut self, stack: &mut Vec<Pending>, operand: Operand, loosest: u8) -> Result<State> {
        let pending = match self.peek() {
            sym::DOT | sym::ARROW => return self.member(operand).map(State::Have),
            sym::INCREMENT | sym::DECREMENT => {
                let operator = self.take();
                return Ok(State::Have(self.step(operator, operand, true)));
            }
            sym::OPEN_PAREN if self.ahead(1).text == sym::CLOSE_PAREN => {
                self.next += 2;
                return Ok(State::Have(self.call(operand, Vec::new())));
            }
            sym::OPEN_PAREN => Pending::Call(operand, Vec::new()),
            sym::OPEN_BRACKET => Pending::Index(operand),
            symbol => {
                let precedence = symbol.precedence().unwrap_or(0);
                let operand = self.reduce(stack, operand, precedence);
                match stack.last_mut() {
                    Some(Pending::Call(_, list) | Pending::VectorLiteral(.., list)) if symbol == sym::COMMA => {
                        list.push(operand);
                        self.take();
                        return Ok(State::Wanted);
                    }
                    None if precedence < loosest => return Ok(State::Done(operand)),
                    _ if precedence == 0 => return self.close(stack, operand),
                    // GNU's `a ?: b` evaluates `a` once.
                    _ if symbol == sym::QUESTION && self.ahead(1).text == sym::COLON => {
                        let value = self.value(operand);
                        Pending::Else(value, self.take(), value)
                    }
                    _ if symbol == sym::QUESTION => Pending::Then(operand, self.here()),
                    _ => Pending::Binary(operand, self.here(), precedence),
                }
            }
        };
        self.take();
        stack.push(pending);
        Ok(State::Wanted)
    }

    /// Applies the waiting operators that take their operand before one of this precedence does.
    fn reduce(&mut self, stack: &mut Vec<Pending>, mut operand: Operand, precedence: u8) -> Operand {
        loop {
            operand = match stack.last() {
                Some(&Pending::Prefix(operator)) => self.prefix(operator, operand),
                Some(&Pending::Cast(ty, start)) => self.cast(operand, ty, start.to(operand.span)),
                Some(&Pending::Binary(left, operator, ASSIGNMENT)) if precedence < ASSIGNMENT => {
                    self.assign(left, operator, operand)
                }
                Some(&Pending::Binary(left, operator, own)) if own != ASSIGNMENT && precedence <= own => {
                    self.binary(left, operator, self.token(operator).text, operand)
                }
                Some(&Pending::Else(test, operator, then)) if precedence < CONDITIONAL => {
                    self.conditional(test, operator, then, operand)
                }
                _ => return operand,
            };
            if let Some(Pending::Binary(_, operator, _)) = stack.pop() {
                self.last_operation = Some((operand.span, operator));
            }
        }
    }

    /// Ends the innermost bracket, of which `operand` is the last content.
    fn close(&mut self, stack: &mut Vec<Pending>, operand: Operand) -> Result<State> {
        self.expect(match stack.last() {
            Some(Pending::Then(..)) => sym::COLON,
            Some(Pending::Index(_)) => sym::CLOSE_BRACKET,
            _ => sym::CLOSE_PAREN,
        })?;
        Ok(State::Have(match stack.pop() {
            Some(Pending::Then(test, operator)) => {
                stack.push(Pending::Else(test, operator, operand));
                return Ok(State::Wanted);
            }
            Some(Pending::Parenthesis(start)) => Operand { span: self.since(start), ..operand },
            Some(Pending::Index(base)) => self.index(base, operand),
            Some(Pending::Call(callee, mut arguments)) => {
                arguments.push(operand);
                self.call(callee, arguments)
            }
            // `(float4)(p)[i]` casts an element.
            Some(Pending::VectorLiteral(ty, start, parts)) if parts.is_empty() && !self.fills(operand.ty.ty, ty) => {
                stack.push(Pending::Cast(ty, start));
                operand
            }
            Some(Pending::VectorLiteral(ty, start, mut parts)) => {
                parts.push(operand);
                self.vector_literal(ty, &parts, self.since(start))
            }
            _ => operand,
        }))
    }

    /// Whether one operand of type `part` makes a literal of a vector type.
    fn fills(&self, part: Type, vector: Type) -> bool {
        part == vector || part.as_scalar().is_some()
    }
}
