//! Works out an expression for one work-item.

use alloc::{format, vec::Vec};

use super::answers::{Refusal, Result};
use super::expression::Expression;
use super::history::Edit;
use super::inspector::{Inspector, Object, Store, Term};
use super::number::{Number, Scalar};
use super::types::{Kind, Ty};
use super::value::Value;

impl Inspector<'_> {
    pub fn parse(&self, text: &str) -> Result<Expression> {
        Expression::parse(text, self.symbols())
    }

    pub fn value_of(&self, expression: &Expression) -> Result<Value> {
        self.read(self.evaluate(expression)?)
    }

    fn evaluate(&self, expression: &Expression) -> Result<Term> {
        Ok(match expression {
            Expression::Number(number) => Term::Number(*number),
            Expression::Name(name) => match self.variables().into_iter().find(|variable| variable.name == *name) {
                Some(variable) => self.variable(variable)?,
                None => return Err(Refusal::UnknownVariable(name.clone())),
            },
            Expression::Result(id) => self.result(*id)?,
            Expression::Call(name, argument) => Term::Number(self.call(name, argument)?),
            Expression::Cast(ty, operand) => self.cast(self.scalar(operand)?, *ty)?,
            Expression::Unary("&", operand) => {
                let object = self.object(operand)?;
                Term::Pointer(self.address_of(object)?, object.ty)
            }
            Expression::Unary("*", operand) => self.index(self.evaluate(operand)?, 0)?,
            Expression::Unary("!", operand) => Term::Number((!self.is_true(operand)?).into()),
            Expression::Unary(operator, operand) => match self.scalar(operand)? {
                Term::Number(number) => Term::Number(number.unary(operator)?),
                _ => return Err(format!("`{operator}` is for numbers").into()),
            },
            Expression::Member(whole, name) => Term::Object(self.member(self.object(whole)?, name)?),
            Expression::Choice(operands) => self.choose(operands)?,
            Expression::Binary(operator, operands) => match (*operator, &**operands) {
                ("[", [array, index]) => self.index(self.evaluate(array)?, self.integer(index)?)?,
                ("@", [first, count]) => Term::Several(self.object(first)?, self.integer(count)?.max(0) as u64),
                ("&&", [left, right]) => Term::Number((self.is_true(left)? && self.is_true(right)?).into()),
                ("||", [left, right]) => Term::Number((self.is_true(left)? || self.is_true(right)?).into()),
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

    /// A number or a pointer.
    pub fn scalar(&self, expression: &Expression) -> Result<Term> {
        self.load(self.evaluate(expression)?)?.ok_or_else(|| "a value in the expression is unset".into())
    }

    /// A pointer stands for its address.
    fn as_number(&self, scalar: Term) -> Result<Number> {
        match scalar {
            Term::Number(number) => Ok(number),
            Term::Pointer(address, _) => Ok(self.size_type().of_integer(address.into())),
            Term::Object(_) | Term::Several(..) => Err("that is not a number or a pointer".into()),
        }
    }

    fn integer(&self, expression: &Expression) -> Result<i128> {
        let number = if let Term::Number(number) = self.scalar(expression)? { number.integer() } else { None };
        Ok(number.ok_or("that is not an integer")?)
    }

    pub fn is_true(&self, expression: &Expression) -> Result<bool> {
        Ok(self.as_number(self.scalar(expression)?)?.is_true())
    }

    /// The operand that is not chosen has a say in the type, and need not have a value.
    fn choose(&self, [test, first, second]: &[Expression; 3]) -> Result<Term> {
        let (chosen, other) = if self.is_true(test)? { (first, second) } else { (second, first) };
        let scalar_of = |term| match term {
            Term::Number(Number { ty, .. }) => Some(ty),
            Term::Object(Object { ty, .. }) => {
                if let Kind::Number(ty) = self.kind(ty) {
                    Some(ty)
                } else {
                    None
                }
            }
            Term::Pointer(..) | Term::Several(..) => None,
        };
        let (chosen, other) = (self.evaluate(chosen)?, self.evaluate(other).ok().and_then(scalar_of));
        let Some(own) = scalar_of(chosen) else { return Ok(chosen) };
        self.load(chosen)?.map_or(Ok(chosen), |value| self.cast(value, own.common(other.unwrap_or(own)).into()))
    }

    fn cast(&self, scalar: Term, ty: Ty) -> Result<Term> {
        let (number, is_pointer) = (self.as_number(scalar)?, matches!(scalar, Term::Pointer(..)));
        Ok(match self.kind(ty) {
            Kind::Bool => Term::Number(number.is_true().into()),
            Kind::Number(ty) if ty.is_float() && is_pointer => Err("a pointer cannot become a floating-point number")?,
            Kind::Number(ty) => Term::Number(number.convert(ty)),
            Kind::Pointer(_) if number.ty.is_float() => Err("a floating-point number cannot become a pointer")?,
            Kind::Pointer(to) => Term::Pointer(number.convert(self.size_type()).bits, to),
            Kind::Vector(..) | Kind::Array(..) | Kind::Struct(..) | Kind::Unknown => {
                Err("a value can only become a number or a pointer")?
            }
        })
    }

    fn call(&self, name: &str, argument: &Expression) -> Result<Number> {
        if let Some(ty) = name.strip_prefix("as_").and_then(|name| Scalar::named(name, self.size_type().bytes)) {
            let number = self.as_number(self.scalar(argument)?)?;
            return match number.ty.bytes == ty.bytes {
                true => Ok(Number { ty, ..number }),
                false => Err(format!("`{name}` takes a value of {} bytes", ty.bytes).into()),
            };
        }
        let (grid, group) = (&self.scene.grid, self.scene.group);
        let sizes = |sizes: [usize; 3]| sizes.map(|size| size as u64);
        let all = match name {
            "get_global_id" => grid.global_id(group, self.item),
            "get_local_id" => grid.local_id(group, self.item),
            "get_group_id" => grid.group_id(group),
            "get_global_size" => sizes(grid.global),
            "get_local_size" => sizes(grid.extent(group)),
            "get_num_groups" => sizes(grid.counts()),
            "get_global_offset" => sizes(grid.offset),
            _ => Err(format!(
                "`{name}` cannot be called here; only the functions for ids and sizes can, and `as_int` and its kin"
            ))?,
        };
        let wanted = usize::try_from(self.integer(argument)?).ok().and_then(|dimension| all.get(dimension));
        Ok(self.size_type().of_integer((*wanted.ok_or("a dimension is 0, 1 or 2")?).into()))
    }

    fn index(&self, whole: Term, index: i128) -> Result<Term> {
        if let Term::Object(object) = whole
            && let Kind::Array(element, _) | Kind::Vector(element, _) = self.kind(object.ty)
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
        let found = match self.kind(whole.ty) {
            Kind::Struct(_, members) => {
                members.iter().find(|member| member.0 == name).map(|&(_, offset, ty)| whole.part(offset, ty.into()))
            }
            Kind::Vector(element, len) => {
                let lettered = ["x", "y", "z", "w"].iter().position(|letter| *letter == name).map(|index| index as u64);
                let index = lettered.or_else(|| u64::from_str_radix(name.strip_prefix('s')?, 16).ok());
                index.filter(|&index| index < len).map(|index| self.element(whole, element, index))
            }
            _ => None,
        };
        found.ok_or_else(|| format!("there is no member `{name}`").into())
    }

    fn arithmetic(&self, operator: &str, left: Term, right: Term) -> Result<Term> {
        let (x, y) = (self.as_number(left)?, self.as_number(right)?);
        let moved = |address: u64, ty: Ty, count: Option<i128>| {
            let bytes = count.ok_or("only an integer can be added to a pointer")?.wrapping_mul(self.size(ty).into());
            Ok(Term::Pointer(self.size_type().of_integer(bytes.wrapping_add(address.into())).bits, ty))
        };
        match (operator, left, right) {
            (_, Term::Number(_), Term::Number(_)) | ("==" | "!=" | "<" | "<=" | ">" | ">=", ..) => {
                x.binary(operator, y).map(Term::Number)
            }
            ("+", Term::Pointer(address, ty), Term::Number(count))
            | ("+", Term::Number(count), Term::Pointer(address, ty)) => moved(address, ty, count.integer()),
            ("-", Term::Pointer(address, ty), Term::Number(count)) => moved(address, ty, count.integer().map(|it| -it)),
            ("-", Term::Pointer(end, ty), Term::Pointer(start, _)) => {
                let count = (i128::from(end) - i128::from(start)) / i128::from(self.size(ty).max(1));
                Ok(Term::Number(Scalar::integer(self.size_type().bytes, true).of_integer(count)))
            }
            _ => Err(format!("`{operator}` is not for a pointer; cast it to `size_t`").into()),
        }
    }

    /// What it takes to give an object a value, as an assignment of C would.
    pub fn assignment(&self, object: Object, value: &Expression) -> Result<Edit> {
        let (size, slots) = (self.size(object.ty), &self.scene.probed.slots);
        if !matches!(self.kind(object.ty), Kind::Number(_) | Kind::Bool | Kind::Pointer(_)) {
            return Err("only a number or a pointer can be set; set one element or member at a time".into());
        }
        self.bits(object, size as u8)?;
        match object.store {
            Store::Region(region) if !self.scene.areas[region].is_writable => {
                Err(format!("{} is read-only", self.scene.areas[region].quoted()))?;
            }
            Store::Slot(number) => match slots.values().find(|slot| slot.number as usize == number) {
                Some(slot) if slot.is_replaceable && object.offset.saturating_add(size) <= slot.size.into() => {}
                Some(slot) if slot.is_replaceable => Err("that is outside its variable")?,
                _ => Err("the module keeps no variable for that, only its value; compile it without optimisation")?,
            },
            Store::Region(_) => {}
        }
        let number = self.as_number(self.cast(self.scalar(value)?, object.ty)?)?;
        let mut bytes: Vec<u8> = number.bits.to_le_bytes().into_iter().take(size as usize).collect();
        if self.symbols().is_big_endian {
            bytes.reverse();
        }
        Ok(Edit { item: self.item, store: object.store, offset: object.offset, bytes })
    }
}
