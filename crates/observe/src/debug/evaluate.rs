//! Works out an expression for one work-item.

use alloc::{format, vec::Vec};

use super::answers::{Refusal, Result};
use super::expression::Expression;
use super::history::Edit;
use super::inspector::{Inspector, Object, Store, Term};
use super::number::{Number, Scalar};
use super::swizzle::Swizzle;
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
        let size = |bytes: u64| Term::Number(self.size_type().of_integer(bytes.into()));
        Ok(match expression {
            Expression::Number(number) => Term::Number(*number),
            Expression::Name(name) => match self.variables().into_iter().find(|variable| variable.name == *name) {
                Some(variable) => self.variable(variable)?,
                None => Term::Number(self.enumerator(name)?),
            },
            Expression::Result(id) => self.result(*id)?,
            Expression::Call(name, argument) => Term::Number(self.call(name, argument)?),
            Expression::Cast(ty, operand) => self.cast(self.scalar(operand)?, *ty)?,
            Expression::SizeOf(operand) => size(self.size_of(self.evaluate(operand)?)?),
            Expression::SizeOfType(ty) => size(self.size_of_type(*ty)?),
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
            Expression::Member(whole, name) => self.member(self.evaluate(whole)?, name)?,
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
        match self.evaluate(expression)? {
            Term::Object(object) => Ok(object),
            Term::Components(..) => Err("name one component, or the whole vector".into()),
            Term::Several(..) | Term::Number(_) | Term::Pointer(..) => Err("that has no place in memory".into()),
        }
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
            Term::Object(_) | Term::Several(..) | Term::Components(..) => {
                Err("that is not a number or a pointer".into())
            }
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
            Term::Pointer(..) | Term::Several(..) | Term::Components(..) => None,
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
        if let Term::Components(first, swizzle) = whole {
            let position = usize::try_from(index).ok().and_then(|index| swizzle.positions().get(index).copied());
            return Ok(Term::Object(self.element(
                first,
                first.ty,
                position.ok_or("there is no such component")?.into(),
            )));
        }
        match self.load(whole)? {
            Some(Term::Pointer(address, ty)) => Ok(Term::Object(self.element(self.at(address, ty)?, ty, index as u64))),
            Some(_) => Err("that is not an array or a pointer".into()),
            None => Err("the pointer is unset".into()),
        }
    }

    fn member(&self, whole: Term, name: &str) -> Result<Term> {
        let pick = |first: Object, swizzle: Swizzle| {
            swizzle.pick(name).map(|picked| match *picked.positions() {
                [index] => Term::Object(self.element(first, first.ty, index.into())),
                _ => Term::Components(first, picked),
            })
        };
        let found = match whole {
            Term::Object(whole) => match self.kind(whole.ty) {
                Kind::Struct(_, members) => {
                    let member = members.iter().find(|member| member.0 == name);
                    member.map(|&(_, offset, ty)| Term::Object(whole.part(offset, ty.into())))
                }
                Kind::Vector(element, len) => Swizzle::whole(len).and_then(|all| pick(whole.part(0, element), all)),
                _ => None,
            },
            Term::Components(first, swizzle) => pick(first, swizzle),
            Term::Several(..) | Term::Number(_) | Term::Pointer(..) => None,
        };
        found.ok_or_else(|| format!("there is no member `{name}`").into())
    }

    /// A constant of an enum, which is an `int` if it fits.
    fn enumerator(&self, name: &str) -> Result<Number> {
        let found = self.symbols().enumerators.get(name).ok_or_else(|| Refusal::UnknownVariable(name.into()))?;
        let (bits, ty) = found.ok_or_else(|| format!("`{name}` has different values in different enums"))?;
        let own = if let Kind::Number(ty) = self.kind(ty.into()) { ty } else { Scalar::INT }.of_integer(bits.into());
        Ok(Some(own.convert(Scalar::INT)).filter(|int| int.integer() == own.integer()).unwrap_or(own))
    }

    fn size_of_type(&self, ty: Ty) -> Result<u64> {
        match self.kind(ty) {
            Kind::Unknown | Kind::Array(_, 0) => Err("the size of that is not known".into()),
            _ => Ok(self.size(ty)),
        }
    }

    fn size_of(&self, term: Term) -> Result<u64> {
        Ok(match term {
            Term::Object(object) => self.size_of_type(object.ty)?,
            Term::Several(first, count) => self.size_of_type(first.ty)?.saturating_mul(count),
            Term::Components(first, swizzle) => {
                self.size(first.ty).saturating_mul(swizzle.positions().len().next_power_of_two() as u64)
            }
            Term::Number(number) => number.ty.bytes.into(),
            Term::Pointer(..) => self.size_type().bytes.into(),
        })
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
