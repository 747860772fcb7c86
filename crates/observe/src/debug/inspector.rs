//! Reads a work-item's variables and memory by their types.

use alloc::{format, vec::Vec};

use compiler::probes::Step;
use compiler::probes::symbols::{self, Id, Type};
use engine::exec::View;

use super::answers::{Result, Variable};
use super::state::State;
use super::value::{Address, Encoding, Value};
use crate::scene::Scene;

/// A longer array, and a deeper type, are cut short. Debug information is not checked, and may even have cycles.
const MAX_PARTS: usize = 256;
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Store {
    Slot(usize),
    Region(usize),
}

/// Something that has a place.
#[derive(Clone, Copy)]
pub struct Object {
    pub store: Store,
    pub offset: u64,
    pub ty: Id,
}

/// What a part of an expression comes to. An object is read only when its value is wanted.
#[derive(Clone, Copy)]
pub enum Term {
    Object(Object),
    /// This many objects, one after another.
    Several(Object, u64),
    Int(i128),
    Float(f64),
    /// A flat address, and the type that it points to.
    Pointer(u64, Id),
}

/// One work-item of the group that is running, seen from a step.
#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    pub scene: &'a Scene<'a>,
    pub state: &'a State,
    pub view: &'a View<'a>,
    pub item: usize,
    pub step: Option<Step>,
}

impl<'a> Inspector<'a> {
    /// The variables that can be seen from the step, the innermost first.
    pub fn variables(&self) -> Vec<&'a symbols::Declaration> {
        let (probed, symbols) = (self.scene.probed, &self.scene.probed.symbols);
        let (function, scope) = self.step.map_or((0, 0), |it| (probed.frames[it.frame as usize].function, it.scope));
        let scopes = core::iter::successors(Some(scope), |scope| symbols.scopes.get(scope).copied());
        let scopes: Vec<Id> = scopes.take(symbols.scopes.len() + 1).collect();
        let distance =
            |variable: &symbols::Declaration| match scopes.iter().position(|&it| it == variable.scope && it != 0) {
                None if variable.function == 0 => Some(usize::MAX),
                None => (variable.function == function && variable.scope == 0).then_some(scopes.len()),
                near => near.filter(|_| [0, function].contains(&variable.function)),
            };
        let held = symbols.variables.iter().filter(|variable| probed.slots.contains_key(&variable.holder));
        let mut visible: Vec<_> = held.clone().filter_map(|variable| Some((distance(variable)?, variable))).collect();
        let is_kernel = self.step.is_some_and(|step| probed.frames[step.frame as usize].depth == 0);
        if is_kernel && !visible.iter().any(|(_, variable)| variable.is_parameter) {
            let wrapped = held.filter(|variable| variable.is_parameter && variable.function == probed.wrapper);
            visible.extend(wrapped.map(|variable| (scopes.len(), variable)));
        }
        visible.sort_by_key(|&(distance, _)| distance);
        visible.into_iter().map(|(_, variable)| variable).collect()
    }

    pub fn variable(&self, variable: &symbols::Declaration) -> Result<Term> {
        let Some(slot) = self.scene.probed.slots.get(&variable.holder) else { return Err("it has no value".into()) };
        let ty = if variable.ty == 0 { slot.ty } else { variable.ty };
        let held = Object { store: Store::Slot(slot.number as usize), offset: 0, ty };
        if !slot.is_address {
            return Ok(Term::Object(held));
        }
        let address =
            self.bits(held, self.address_bytes())?.ok_or_else(|| format!("`{}` has no place yet", variable.name))?;
        self.at(address, ty).map(Term::Object)
    }

    /// The result of an instruction, as the listing names it.
    pub fn result(&self, id: Id) -> Result<Term> {
        let slot = self.scene.probed.slots.get(&id).ok_or_else(|| format!("%{id} is not a value of this kernel"))?;
        let held = Object { store: Store::Slot(slot.number as usize), offset: 0, ty: slot.ty };
        match slot.is_address {
            true => Ok(Term::Pointer(self.bits(held, self.address_bytes())?.unwrap_or(0), slot.ty)),
            false => Ok(Term::Object(held)),
        }
    }

    fn address_bytes(&self) -> u8 {
        self.scene.probed.symbols.address_bytes
    }

    /// The region that an address is in or nearest to, and the offset there.
    pub fn locate(&self, address: u64) -> Option<(usize, u64)> {
        let margin = engine::interface::address_gap(u64::MAX >> (64 - 8 * self.address_bytes())) / 2;
        let offsets = self.scene.areas.iter().enumerate().filter(|(_, area)| area.address != 0);
        let mut offsets = offsets.map(|(region, area)| (region, address.wrapping_sub(area.address), area.len as u64));
        offsets.find(|&(_, offset, len)| offset.wrapping_add(margin) < len + 2 * margin).map(|found| (found.0, found.1))
    }

    pub fn at(&self, address: u64, ty: Id) -> Result<Object> {
        let (region, offset) = self.locate(address).ok_or_else(|| format!("there is no memory at {address:#x}"))?;
        Ok(Object { store: Store::Region(region), offset, ty })
    }

    pub fn address_of(&self, object: Object) -> Result<u64> {
        match object.store {
            Store::Region(region) => Ok(self.scene.areas[region].address.wrapping_add(object.offset)),
            Store::Slot(_) => Err("that is kept in a register, and has no address".into()),
        }
    }

    /// A type without its aliases.
    pub fn ty(&self, id: Id) -> Option<&'a Type> {
        let types = &self.scene.probed.symbols.types;
        let chain =
            core::iter::successors(types.get(&id), |ty| if let Type::Alias(id) = ty { types.get(id) } else { None });
        chain.take(MAX_DEPTH).last().filter(|ty| !matches!(ty, Type::Alias(_)))
    }

    /// One for a type that is not known, as for `void`.
    pub fn size(&self, mut id: Id) -> u64 {
        let mut count = 1u64;
        for _ in 0..MAX_DEPTH {
            let size = match self.ty(id) {
                Some(&Type::Vector(element, len)) => Err((element, len.next_power_of_two())),
                Some(&Type::Array(element, len)) => Err((element, len)),
                Some(&Type::Int { bytes, .. } | &Type::Float { bytes }) => Ok(bytes.into()),
                Some(Type::Pointer(_)) => Ok(self.address_bytes().into()),
                Some(&Type::Struct(size, _)) => Ok(size),
                Some(Type::Bool | Type::Alias(_)) | None => Ok(1),
            };
            match size {
                Ok(size) => return count.saturating_mul(size),
                Err((element, len)) => (id, count) = (element, count.saturating_mul(len)),
            }
        }
        count
    }

    /// The object of type `ty` that is `index` of those from the start of another.
    pub fn element(&self, object: Object, ty: Id, index: u64) -> Object {
        Object { offset: object.offset.wrapping_add(index.wrapping_mul(self.size(ty))), ty, ..object }
    }

    /// The first bytes of an object, or `None` if one of them is unset.
    pub fn bits(&self, Object { store, offset, .. }: Object, bytes: u8) -> Result<Option<u64>> {
        let byte = |offset: u64| match store {
            Store::Slot(slot) => Ok(self.state.byte(slot, self.item, offset)),
            Store::Region(region) => match (self.view.read(region, self.item, offset), &self.scene.areas[region]) {
                (Some(byte), _) => Ok(self.state.shadow.is_set(region, self.item, offset).then_some(byte)),
                (None, area) => {
                    Err(format!("offset {} is outside {}, of {} bytes", offset as i64, area.quoted(), area.len).into())
                }
            },
        };
        let mut bytes = (0..bytes).map(|index| byte(offset.wrapping_add(index.into()))).collect::<Result<Vec<_>>>()?;
        if !self.scene.probed.symbols.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes.into_iter().try_fold(0, |bits: u64, byte| Some(bits << 8 | u64::from(byte?))))
    }

    pub fn number(&self, object: Object, encoding: Encoding, bytes: u8) -> Result<Value> {
        Ok(self.bits(object, bytes)?.map_or(Value::Unset, |bits| encoding.decode(bits, bytes)))
    }

    /// A scalar's value, or `None` if it is unset. An array stands for its address.
    pub fn load(&self, term: Term) -> Result<Option<Term>> {
        let Term::Object(object) = term else { return Ok(Some(term)) };
        Ok(match self.ty(object.ty) {
            Some(Type::Int { .. } | Type::Float { .. } | Type::Bool) => match self.read(term)? {
                Value::Int { value, .. } => Some(Term::Int(value)),
                Value::Float { value, .. } => Some(Term::Float(value)),
                Value::Bool(truth) => Some(Term::Int(truth.into())),
                _ => None,
            },
            Some(&Type::Pointer(to)) => self.bits(object, self.address_bytes())?.map(|bits| Term::Pointer(bits, to)),
            Some(&Type::Array(element, _)) => Some(Term::Pointer(self.address_of(object)?, element)),
            _ => return Err("that is not a number or a pointer".into()),
        })
    }

    pub fn read_variables(&self) -> Vec<Variable> {
        let read = |variable: &symbols::Declaration| Variable {
            name: variable.name.clone(),
            is_parameter: variable.is_parameter,
            value: self.variable(variable).and_then(|term| self.read(term)).unwrap_or_else(Value::Unreadable),
        };
        self.variables().into_iter().map(read).collect()
    }

    pub fn read(&self, term: Term) -> Result<Value> {
        match term {
            Term::Object(object) => self.read_object(object, 0, &mut { MAX_PARTS }),
            Term::Several(first, len) => self.read_list(first, first.ty, len, 0, &mut { MAX_PARTS }),
            Term::Int(value) => Ok(Value::Int { value, bytes: 8 }),
            Term::Float(value) => Ok(Value::Float { value, bytes: 8, bits: None }),
            Term::Pointer(address, _) => Ok(Value::Pointer(self.address(address))),
        }
    }

    fn read_object(&self, object: Object, depth: usize, room: &mut usize) -> Result<Value> {
        Ok(match self.ty(object.ty) {
            Some(&Type::Vector(element, len) | &Type::Array(element, len)) => {
                self.read_list(object, element, len, depth, room)?
            }
            Some(Type::Struct(_, members)) => {
                let parts =
                    members.iter().map(|&(_, at, ty)| Object { offset: object.offset.wrapping_add(at), ty, ..object });
                let values = self.read_parts(parts, depth, room)?;
                let is_cut_short = values.len() < members.len();
                Value::Struct { members: members.iter().map(|it| it.0.clone()).zip(values).collect(), is_cut_short }
            }
            Some(&Type::Int { bytes, signed }) => self.number(object, Encoding::of_integer(signed), bytes)?,
            Some(&Type::Float { bytes }) => self.number(object, Encoding::Float, bytes)?,
            Some(Type::Bool) => self.bits(object, 1)?.map_or(Value::Unset, |bits| Value::Bool(bits & 1 != 0)),
            Some(Type::Pointer(_)) => {
                self.bits(object, self.address_bytes())?.map_or(Value::Unset, |bits| Value::Pointer(self.address(bits)))
            }
            Some(Type::Alias(_)) | None => Value::Opaque,
        })
    }

    fn read_list(&self, first: Object, ty: Id, len: u64, depth: usize, room: &mut usize) -> Result<Value> {
        let elements = self.read_parts((0..len).map(|index| self.element(first, ty, index)), depth, room)?;
        Ok(Value::List { is_cut_short: (elements.len() as u64) < len, elements })
    }

    /// As many as there is room for.
    fn read_parts(&self, parts: impl Iterator<Item = Object>, depth: usize, room: &mut usize) -> Result<Vec<Value>> {
        let read = |part| {
            *room = room.checked_sub(1)?;
            Some(self.read_object(part, depth + 1, room))
        };
        parts.take_while(|_| depth < MAX_DEPTH).map_while(read).collect()
    }

    pub fn address(&self, flat: u64) -> Address {
        let within = self.locate(flat).map(|(region, offset)| (self.scene.areas[region].name(), offset as i64));
        Address { flat, within }
    }
}
