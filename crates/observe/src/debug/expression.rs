//! Expressions in the debugger: a part of C, with gdb's `first@count` and the listing's `%12`.
//!
//! Integers do not wrap at their types' widths.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;

use compiler::probes::symbols::{Id, Type};

use super::answers::{Refusal, Result};
use super::inspector::{Inspector, Object, Term};
use super::value::Value;

/// From the loosest binding to the tightest. Within a level, an operator comes before those that it starts with.
const LEVELS: [&[&str]; 7] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["@"], &["+", "-"], &["*", "/", "%"]];
/// It bounds the depth of the tree, and so of the host's stack.
const MAX_LENGTH: usize = 200;

pub enum Expression {
    Number(Term),
    Name(String),
    Result(Id),
    Call(String, Box<Self>),
    Unary(&'static str, Box<Self>),
    Binary(&'static str, Box<[Self; 2]>),
    Member(Box<Self>, String),
}

struct Parser<'t>(&'t str);

impl Parser<'_> {
    fn take(&mut self, options: &[&'static str]) -> Option<&'static str> {
        let (found, rest) =
            options.iter().find_map(|&option| Some((option, self.0.trim_start().strip_prefix(option)?)))?;
        self.0 = rest;
        Some(found)
    }

    fn word(&mut self, also: &str) -> String {
        let text = self.0.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && !also.contains(c)).unwrap_or(text.len());
        self.0 = &text[end..];
        text[..end].into()
    }

    fn complaint(&self, wanted: &str) -> Refusal {
        Refusal::Other(match self.0.trim() {
            "" => format!("expected {wanted} at the end"),
            rest => format!("expected {wanted} at `{rest}`"),
        })
    }

    fn closed_by(&mut self, bracket: &'static str) -> Result<Expression> {
        let inner = self.binary(0)?;
        self.take(&[bracket]).map(|_| inner).ok_or_else(|| self.complaint(&format!("`{bracket}`")))
    }

    fn binary(&mut self, level: usize) -> Result<Expression> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.take(operators) {
            left = Expression::Binary(operator, Box::new([left, self.binary(level + 1)?]));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expression> {
        if let Some(operator) = self.take(&["-", "!", "*", "&"]) {
            return Ok(Expression::Unary(operator, Box::new(self.unary()?)));
        }
        let mut value = self.primary()?;
        while let Some(operator) = self.take(&["[", ".", "->"]) {
            value = match operator {
                "[" => Expression::Binary("[", Box::new([value, self.closed_by("]")?])),
                "." => Expression::Member(Box::new(value), self.word("")),
                _ => Expression::Member(Box::new(Expression::Unary("*", Box::new(value))), self.word("")),
            };
        }
        Ok(value)
    }

    fn primary(&mut self) -> Result<Expression> {
        match self.take(&["(", "%"]) {
            Some("(") => return self.closed_by(")"),
            Some(_) => return self.word("").parse().map(Expression::Result).map_err(|_| "`%` needs a number".into()),
            None => {}
        }
        if self.0.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
            let mut word = self.word(".");
            if word.ends_with(['e', 'E'])
                && !word.starts_with("0x")
                && let Some(sign) = self.take(&["-", "+"])
            {
                word = word + sign + &self.word("");
            }
            // A `float` that is compared with `0.1f` must meet the same rounding.
            let real = |word: &str| match word.strip_suffix('f') {
                Some(digits) => digits.parse::<f32>().map(f64::from),
                None => word.parse(),
            };
            let number = match word.strip_prefix("0x") {
                Some(digits) => i128::from_str_radix(digits, 16).ok().map(Term::Int),
                None => word.parse().map(Term::Int).or(real(&word).map(Term::Float)).ok(),
            };
            return number.map(Expression::Number).ok_or_else(|| format!("`{word}` is not a number").into());
        }
        match self.word("") {
            name if name.is_empty() => Err(self.complaint("a name or a number")),
            name if self.take(&["("]).is_some() => Ok(Expression::Call(name, Box::new(self.closed_by(")")?))),
            name => Ok(Expression::Name(name)),
        }
    }
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            return Err(format!("an expression has at most {MAX_LENGTH} characters").into());
        }
        let mut parser = Parser(text);
        let expression = parser.binary(0)?;
        if parser.0.trim().is_empty() { Ok(expression) } else { Err(parser.complaint("an operator")) }
    }
}

impl Inspector<'_> {
    pub fn value_of(&self, expression: &Expression) -> Result<Value> {
        self.read(self.evaluate(expression)?)
    }

    fn evaluate(&self, expression: &Expression) -> Result<Term> {
        Ok(match expression {
            Expression::Number(number) => *number,
            Expression::Name(name) => match self.variables().into_iter().find(|variable| variable.name == *name) {
                Some(variable) => self.variable(variable)?,
                None => return Err(Refusal::UnknownVariable(name.clone())),
            },
            Expression::Result(id) => self.result(*id)?,
            Expression::Call(name, argument) => self.call(name, self.integer(argument)?)?,
            Expression::Unary("&", operand) => {
                let object = self.object(operand)?;
                Term::Pointer(self.address_of(object)?, object.ty)
            }
            Expression::Unary("*", operand) => self.index(self.evaluate(operand)?, 0)?,
            Expression::Unary("!", operand) => Term::Int((!self.is_true(operand)?).into()),
            Expression::Unary(_, operand) => self.arithmetic("-", Term::Int(0), self.scalar(operand)?)?,
            Expression::Member(whole, name) => Term::Object(self.member(self.object(whole)?, name)?),
            Expression::Binary(operator, operands) => match (*operator, &**operands) {
                ("[", [array, index]) => self.index(self.evaluate(array)?, self.integer(index)?)?,
                ("@", [first, count]) => Term::Several(self.object(first)?, self.integer(count)?.max(0) as u64),
                ("&&", [left, right]) => Term::Int((self.is_true(left)? && self.is_true(right)?).into()),
                ("||", [left, right]) => Term::Int((self.is_true(left)? || self.is_true(right)?).into()),
                (_, [left, right]) => self.arithmetic(operator, self.scalar(left)?, self.scalar(right)?)?,
            },
        })
    }

    pub fn object(&self, expression: &Expression) -> Result<Object> {
        let Term::Object(object) = self.evaluate(expression)? else {
            return Err("that has no place in memory".into());
        };
        Ok(object)
    }

    pub fn scalar(&self, expression: &Expression) -> Result<Term> {
        self.load(self.evaluate(expression)?)?.ok_or_else(|| "a value in the expression is unset".into())
    }

    fn integer(&self, expression: &Expression) -> Result<i128> {
        if let Term::Int(number) = self.scalar(expression)? { Ok(number) } else { Err("that is not an integer".into()) }
    }

    pub fn is_true(&self, expression: &Expression) -> Result<bool> {
        Ok(matches!(self.arithmetic("!=", self.scalar(expression)?, Term::Int(0))?, Term::Int(1)))
    }

    fn call(&self, name: &str, dimension: i128) -> Result<Term> {
        let (grid, group) = (&self.scene.grid, self.scene.group);
        let d = usize::try_from(dimension).ok().filter(|&d| d < 3).ok_or("a dimension is 0, 1 or 2")?;
        let global = grid.global_id(group, self.item)[d];
        Ok(Term::Int(i128::from(match name {
            "get_global_id" => global,
            "get_local_id" => (global - grid.offset[d] as u64) % grid.local[d] as u64,
            "get_group_id" => grid.group_id(group)[d],
            "get_global_size" => grid.global[d] as u64,
            "get_local_size" => grid.extent(group)[d] as u64,
            _ => return Err(format!("`{name}` cannot be called here; only the functions for ids and sizes can").into()),
        })))
    }

    fn index(&self, whole: Term, index: i128) -> Result<Term> {
        if let Term::Object(object) = whole
            && let Some(&Type::Array(element, _) | &Type::Vector(element, _)) = self.ty(object.ty)
        {
            return Ok(Term::Object(self.element(object, element, index as u64)));
        }
        match self.load(whole)? {
            Some(Term::Pointer(address, ty)) => Ok(Term::Object(self.element(self.at(address, ty)?, ty, index as u64))),
            Some(_) => Err("that is not an array or a pointer".into()),
            None => Err("the pointer is unset".into()),
        }
    }

    fn member(&self, whole: Object, name: &str) -> Result<Object> {
        let found = match self.ty(whole.ty) {
            Some(Type::Struct(_, members)) => (members.iter().find(|member| member.0 == name))
                .map(|&(_, offset, ty)| Object { offset: whole.offset.wrapping_add(offset), ty, ..whole }),
            Some(&Type::Vector(element, len)) => {
                let lettered = ["x", "y", "z", "w"].iter().position(|letter| *letter == name).map(|index| index as u64);
                let index = lettered.or_else(|| u64::from_str_radix(name.strip_prefix('s')?, 16).ok());
                index.filter(|&index| index < len).map(|index| self.element(whole, element, index))
            }
            _ => None,
        };
        found.ok_or_else(|| format!("there is no member `{name}`").into())
    }

    fn arithmetic(&self, operator: &str, left: Term, right: Term) -> Result<Term> {
        let exact = |value| match value {
            Term::Int(number) => Some(number),
            Term::Pointer(address, _) => Some(address.into()),
            _ => None,
        };
        let real = |value| match value {
            Term::Float(number) => Ok(number),
            _ => exact(value).map(|number| number as f64).ok_or("that is not a number"),
        };
        let (integers, x, y) = (exact(left).zip(exact(right)), real(left)?, real(right)?);
        let order = integers.map_or(x.partial_cmp(&y), |(x, y)| Some(x.cmp(&y)));
        let truth = |test: fn(core::cmp::Ordering) -> bool| Term::Int(order.map_or(operator == "!=", test).into());
        Ok(match (operator, left, integers) {
            ("==", ..) => truth(|order| order.is_eq()),
            ("!=", ..) => truth(|order| order.is_ne()),
            ("<", ..) => truth(|order| order.is_lt()),
            ("<=", ..) => truth(|order| order.is_le()),
            (">", ..) => truth(|order| order.is_gt()),
            (">=", ..) => truth(|order| order.is_ge()),
            ("+" | "-", Term::Pointer(address, ty), Some((_, count))) if matches!(right, Term::Int(_)) => {
                let count = if operator == "-" { count.wrapping_neg() } else { count };
                Term::Pointer(address.wrapping_add((count as u64).wrapping_mul(self.size(ty))), ty)
            }
            (_, Term::Pointer(..), _) => {
                return Err("only an integer can be added to a pointer, or taken from it".into());
            }
            ("+", _, Some((x, y))) => Term::Int(x.wrapping_add(y)),
            ("-", _, Some((x, y))) => Term::Int(x.wrapping_sub(y)),
            ("*", _, Some((x, y))) => Term::Int(x.wrapping_mul(y)),
            ("/", _, Some((x, y))) => Term::Int(x.checked_div(y).ok_or("division by zero")?),
            (_, _, Some((x, y))) => Term::Int(x.checked_rem(y).ok_or("division by zero")?),
            ("+", ..) => Term::Float(x + y),
            ("-", ..) => Term::Float(x - y),
            ("*", ..) => Term::Float(x * y),
            ("/", ..) => Term::Float(x / y),
            _ => return Err("`%` is for integers".into()),
        })
    }
}
