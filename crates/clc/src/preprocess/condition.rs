//! The value of an `#if`, in 64-bit integers.

use alloc::{format, vec::Vec};

use super::{Preprocessor, Result};
use crate::text::{Symbol, Token, TokenKind, literal, sym};

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
    /// A division by zero, which is an error only if the result depends on it.
    fault: Option<Token>,
}

enum Pending {
    Open,
    Prefix(Symbol),
    Binary(Value, Token, u8),
    Then(Value),
    Else(Value, Value),
}

fn signed(bits: u64) -> Value {
    Value { bits, is_unsigned: false, fault: None }
}

fn binary(left: Value, operator: Token, right: Value) -> Value {
    let (a, b, is_unsigned) = (left.bits, right.bits, left.is_unsigned || right.is_unsigned);
    let wide = |bits: u64, is_unsigned| if is_unsigned { i128::from(bits) } else { i128::from(bits as i64) };
    let (x, y, fault) = (wide(a, is_unsigned), wide(b, is_unsigned), left.fault.or(right.fault));
    let number = |bits| Value { bits, is_unsigned, fault };
    let truth = |is_true| Value { fault, ..signed(u64::from(is_true)) };
    match operator.text {
        sym::AND if a == 0 => Value { fault: left.fault, ..signed(0) },
        sym::OR if a != 0 => Value { fault: left.fault, ..signed(1) },
        sym::AND | sym::OR => truth(b != 0),
        sym::SLASH | sym::PERCENT if b == 0 => Value { fault: Some(operator), ..number(0) },
        sym::SLASH => number((x / y) as u64),
        sym::PERCENT => number((x % y) as u64),
        sym::STAR => number(a.wrapping_mul(b)),
        sym::PLUS => number(a.wrapping_add(b)),
        sym::MINUS => number(a.wrapping_sub(b)),
        sym::SHIFT_LEFT => Value { bits: (u128::from(a) << b.min(64)) as u64, fault, ..left },
        sym::SHIFT_RIGHT => Value { bits: (wide(a, left.is_unsigned) >> b.min(64)) as u64, fault, ..left },
        sym::LESS => truth(x < y),
        sym::GREATER => truth(x > y),
        sym::LESS_EQUAL => truth(x <= y),
        sym::GREATER_EQUAL => truth(x >= y),
        sym::EQUAL => truth(x == y),
        sym::NOT_EQUAL => truth(x != y),
        sym::AMPERSAND => number(a & b),
        sym::CARET => number(a ^ b),
        sym::BAR => number(a | b),
        _ => Value { fault, ..right },
    }
}

/// Applies the operators that bind at least as tightly as `precedence`.
fn reduce(stack: &mut Vec<Pending>, mut value: Value, precedence: u8) -> Value {
    loop {
        value = match stack.last() {
            Some(Pending::Prefix(sym::MINUS)) => Value { bits: value.bits.wrapping_neg(), ..value },
            Some(Pending::Prefix(sym::TILDE)) => Value { bits: !value.bits, ..value },
            Some(Pending::Prefix(sym::NOT)) => Value { bits: (value.bits == 0).into(), is_unsigned: false, ..value },
            Some(Pending::Prefix(_)) => value,
            Some(&Pending::Binary(left, operator, own)) if own >= precedence => binary(left, operator, value),
            Some(&Pending::Else(test, then)) if precedence < 3 => {
                let Value { bits, fault, .. } = if test.bits != 0 { then } else { value };
                Value { bits, is_unsigned: then.is_unsigned || value.is_unsigned, fault: test.fault.or(fault) }
            }
            _ => return value,
        };
        stack.pop();
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn evaluate(&mut self, directive: Token, line: &[Token]) -> Result<bool> {
        let (mut stack, mut operand) = (Vec::new(), None);
        for &token in line {
            let Some(value) = operand.take() else {
                match token.text {
                    sym::OPEN_PAREN => stack.push(Pending::Open),
                    sym::PLUS | sym::MINUS | sym::TILDE | sym::NOT => stack.push(Pending::Prefix(token.text)),
                    _ => operand = Some(self.value(token)?),
                }
                continue;
            };
            let precedence = token.text.precedence().filter(|&precedence| precedence != 2);
            let value = reduce(&mut stack, value, precedence.unwrap_or(0));
            match (token.text, precedence, stack.pop_if(|_| precedence.is_none())) {
                (sym::QUESTION, ..) => stack.push(Pending::Then(value)),
                (_, Some(precedence), _) => stack.push(Pending::Binary(value, token, precedence)),
                (sym::CLOSE_PAREN, _, Some(Pending::Open)) => operand = Some(value),
                (sym::COLON, _, Some(Pending::Then(test))) => stack.push(Pending::Else(test, value)),
                _ => {
                    let error = self.error(token, format!("expected an operator, found `{}`", self.spelling(token)));
                    if token.text == sym::OPEN_PAREN {
                        error.help("the name before it is not a macro here, so it counts as 0");
                    }
                    return Err(error.into());
                }
            }
        }
        match operand.map(|value| reduce(&mut stack, value, 0)).filter(|_| stack.is_empty()) {
            Some(Value { fault: Some(operator), .. }) => Err(self.error(operator, "this divides by zero").into()),
            Some(value) => Ok(value.bits != 0),
            None => Err(self.error(*line.last().unwrap_or(&directive), "the condition is not complete").into()),
        }
    }

    fn value(&mut self, token: Token) -> Result<Value> {
        let spelling = self.spelling(token);
        let value = match token.kind {
            TokenKind::Name => Ok(signed((token.text == sym::TRUE).into())),
            TokenKind::Character => literal::character(self.text.symbols.bytes(token.text))
                .map(|(encoding, value)| Value { is_unsigned: !encoding.is_signed(), ..signed(value as u64) }),
            TokenKind::Number if !literal::is_float(spelling) => literal::integer(spelling)
                .map(|it| Value { is_unsigned: it.is_unsigned || it.value > i64::MAX as u64, ..signed(it.value) }),
            _ => Err(format!("expected an integer in the condition, found `{spelling}`")),
        };
        value.map_err(|message| self.error(token, message).into())
    }
}
