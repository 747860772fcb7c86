//! A work-item's variables and memory, read by their types and shown as gdb would show them.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use super::state::State;
use crate::check::scene::Scene;
use crate::exec::View;
use crate::probes::Step;
use crate::probes::symbols::{Id, Type, Variable};

/// A longer array, and a deeper type, are cut short. Debug information is not checked, and may even have cycles.
const MAX_SHOWN: usize = 256;
const MAX_DEPTH: usize = 32;

/// The complaint is for the user.
pub type Result<T> = core::result::Result<T, String>;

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

#[derive(Clone, Copy)]
pub enum Value {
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
    pub fn variables(&self) -> Vec<&'a Variable> {
        let (probed, symbols) = (self.scene.probed, &self.scene.probed.symbols);
        let (function, scope) = self.step.map_or((0, 0), |it| (probed.frames[it.frame as usize].function, it.scope));
        let scopes = core::iter::successors(Some(scope), |scope| symbols.scopes.get(scope).copied());
        let scopes: Vec<Id> = scopes.take(symbols.scopes.len() + 1).collect();
        let distance = |variable: &Variable| match scopes.iter().position(|&it| it == variable.scope && it != 0) {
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

    pub fn variable(&self, variable: &Variable) -> Result<Value> {
        let Some(slot) = self.scene.probed.slots.get(&variable.holder) else { return Err("it has no value".into()) };
        let ty = if variable.ty == 0 { slot.ty } else { variable.ty };
        let held = Object { store: Store::Slot(slot.number as usize), offset: 0, ty };
        if !slot.is_address {
            return Ok(Value::Object(held));
        }
        let address =
            self.bits(held, self.address_bytes())?.ok_or_else(|| format!("`{}` has no place yet", variable.name))?;
        self.at(address, ty).map(Value::Object)
    }

    /// The result of an instruction, as the listing names it.
    pub fn result(&self, id: Id) -> Result<Value> {
        let slot = self.scene.probed.slots.get(&id).ok_or_else(|| format!("%{id} is not a value of this kernel"))?;
        let held = Object { store: Store::Slot(slot.number as usize), offset: 0, ty: slot.ty };
        match slot.is_address {
            true => Ok(Value::Pointer(self.bits(held, self.address_bytes())?.unwrap_or(0), slot.ty)),
            false => Ok(Value::Object(held)),
        }
    }

    fn address_bytes(&self) -> u8 {
        self.scene.probed.symbols.address_bytes
    }

    /// The region that an address is in or nearest to, and the offset there.
    pub fn locate(&self, address: u64) -> Option<(usize, u64)> {
        let margin = crate::exec::address_gap(u64::MAX >> (64 - 8 * self.address_bytes())) / 2;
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
                    Err(format!("offset {} is outside {}, of {} bytes", offset as i64, area.quoted(), area.len))
                }
            },
        };
        let bytes = (0..bytes).map(|index| byte(offset.wrapping_add(index.into()))).collect::<Result<Vec<_>>>()?;
        Ok(bytes.into_iter().rev().try_fold(0, |bits: u64, byte| Some(bits << 8 | u64::from(byte?))))
    }

    /// A scalar's value, or `None` if it is unset. An array stands for its address.
    pub fn load(&self, value: Value) -> Result<Option<Value>> {
        let Value::Object(object) = value else { return Ok(Some(value)) };
        Ok(match self.ty(object.ty) {
            Some(&Type::Int { bytes, signed }) => {
                self.bits(object, bytes)?.map(|bits| Value::Int(integer(bits, bytes, signed)))
            }
            Some(&Type::Float { bytes }) => self.bits(object, bytes)?.map(|bits| Value::Float(float(bits, bytes))),
            Some(Type::Bool) => self.bits(object, 1)?.map(|bits| Value::Int((bits & 1).into())),
            Some(&Type::Pointer(to)) => self.bits(object, self.address_bytes())?.map(|bits| Value::Pointer(bits, to)),
            Some(&Type::Array(element, _)) => Some(Value::Pointer(self.address_of(object)?, element)),
            _ => return Err("that is not a number or a pointer".into()),
        })
    }

    pub fn show(&self, value: Value, in_hex: bool) -> Result<String> {
        self.show_within(value, in_hex, 0, &mut { MAX_SHOWN })
    }

    fn show_within(&self, value: Value, in_hex: bool, depth: usize, room: &mut usize) -> Result<String> {
        let mut list = |members: &mut dyn Iterator<Item = (Option<&str>, Object)>| {
            let mut shown = Vec::new();
            for (name, member) in members {
                if *room == 0 || depth == MAX_DEPTH {
                    shown.push("...".into());
                    break;
                }
                *room -= 1;
                let text = self.show_within(Value::Object(member), in_hex, depth + 1, room)?;
                shown.push(name.map_or(String::new(), |name| format!("{name} = ")) + &text);
            }
            Ok(format!("{{{}}}", shown.join(", ")))
        };
        let elements =
            |first: Object, ty: Id, len: u64| (0..len).map(move |index| (None, self.element(first, ty, index)));
        let object = match value {
            Value::Object(object) => object,
            Value::Several(first, len) => return list(&mut elements(first, first.ty, len)),
            Value::Int(number) if in_hex => return Ok(format!("{:#x}", number as u64)),
            Value::Int(number) => return Ok(number.to_string()),
            Value::Float(number) => return Ok(format!("{number:?}")),
            Value::Pointer(address, _) => return Ok(self.show_address(address)),
        };
        let scalar = match self.ty(object.ty) {
            Some(&Type::Vector(element, len) | &Type::Array(element, len)) => {
                return list(&mut elements(object, element, len));
            }
            Some(Type::Struct(_, members)) => {
                let member =
                    |&(_, at, ty): &(_, u64, Id)| Object { offset: object.offset.wrapping_add(at), ty, ..object };
                return list(&mut members.iter().map(|it| (Some(&*it.0), member(it))));
            }
            None => return Ok("<opaque>".into()),
            Some(&Type::Int { bytes, .. } | &Type::Float { bytes }) if in_hex => {
                self.bits(object, bytes)?.map(|bits| format!("{bits:#x}"))
            }
            Some(&Type::Float { bytes }) => self.bits(object, bytes)?.map(|bits| show_float(bits, bytes)),
            Some(Type::Bool) => self.bits(object, 1)?.map(|bits| (bits & 1 != 0).to_string()),
            Some(_) => self.load(value)?.map(|value| self.show(value, false)).transpose()?,
        };
        Ok(scalar.unwrap_or_else(|| "<unset>".into()))
    }

    /// `0x200000010 <input+16>`
    pub fn show_address(&self, address: u64) -> String {
        match self.locate(address).map(|(region, offset)| (self.scene.areas[region].name(), offset as i64)) {
            Some((name, 0)) => format!("{address:#x} <{name}>"),
            Some((name, offset)) => format!("{address:#x} <{name}{offset:+}>"),
            None => format!("{address:#x}"),
        }
    }
}

pub fn integer(bits: u64, bytes: u8, signed: bool) -> i128 {
    let spare = 64 - 8 * u32::from(bytes);
    if signed { ((bits << spare) as i64 >> spare).into() } else { bits.into() }
}

fn float(bits: u64, bytes: u8) -> f64 {
    match bytes {
        2 => half::f16::from_bits(bits as u16).into(),
        4 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// With the fewest digits that tell it from its neighbours.
pub fn show_float(bits: u64, bytes: u8) -> String {
    if bytes == 8 { format!("{:?}", float(bits, bytes)) } else { format!("{:?}", float(bits, bytes) as f32) }
}
