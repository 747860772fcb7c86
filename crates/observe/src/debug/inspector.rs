//! Reads a work-item's variables and memory by their types.

use alloc::{format, vec::Vec};

use compiler::probes::Step;
use compiler::probes::symbols::{self, Id, Symbols};
use engine::exec::View;

use super::answers::{Result, Variable};
use super::number::{Number, Scalar};
use super::state::State;
use super::swizzle::Swizzle;
use super::types::{Kind, MAX_DEPTH, Ty};
use super::value::{Address, Value};
use crate::scene::Scene;

/// A value with more parts is cut short.
const MAX_PARTS: usize = 256;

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
    pub ty: Ty,
}

impl Object {
    /// The object of type `ty` that is this many bytes from its start.
    pub fn part(self, offset: u64, ty: Ty) -> Self {
        Self { offset: self.offset.wrapping_add(offset), ty, ..self }
    }
}

/// What a part of an expression comes to. An object is read only when its value is wanted.
#[derive(Clone, Copy)]
pub enum Term {
    Object(Object),
    /// This many objects, one after another.
    Several(Object, u64),
    /// Components of a vector, whose first is the object.
    Components(Object, Swizzle),
    Number(Number),
    /// A flat address, and the type that it points to.
    Pointer(u64, Ty),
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

/// The region that an address is in or nearest to, and the offset there.
pub fn locate(scene: &Scene, address: u64) -> Option<(usize, u64)> {
    let margin = engine::interface::address_gap(u64::MAX >> (64 - 8 * scene.probed.symbols.address_bytes)) / 2;
    let areas = scene.areas.iter().enumerate().filter(|(_, area)| area.address != 0);
    let offsets = areas.map(|(region, area)| (region, address.wrapping_sub(area.address), area.len as u64));
    let near = offsets.filter(|&(_, offset, len)| offset.wrapping_add(margin) < len + 2 * margin);
    near.min_by_key(|&(_, offset, len)| offset >= len).map(|(region, offset, _)| (region, offset))
}

impl<'a> Inspector<'a> {
    pub fn symbols(&self) -> &'a Symbols {
        &self.scene.probed.symbols
    }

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
        let ty = Ty::from(if variable.ty == 0 { slot.ty } else { variable.ty });
        let held = Object { store: Store::Slot(slot.number as usize), offset: 0, ty };
        if !slot.is_address {
            return Ok(Term::Object(held));
        }
        let address =
            self.bits(held, self.address_bytes())?.ok_or_else(|| format!("`{}` has no place yet", variable.name))?;
        self.at(address, ty).map(|object| Term::Object(object.part(variable.offset, ty)))
    }

    /// The result of an instruction, as the listing names it.
    pub fn result(&self, id: Id) -> Result<Term> {
        let slot = self.scene.probed.slots.get(&id).ok_or_else(|| format!("%{id} is not a value of this kernel"))?;
        let held = Object { store: Store::Slot(slot.number as usize), offset: 0, ty: slot.ty.into() };
        match slot.is_address {
            true => Ok(Term::Pointer(self.bits(held, self.address_bytes())?.unwrap_or(0), held.ty)),
            false => Ok(Term::Object(held)),
        }
    }

    fn address_bytes(&self) -> u8 {
        self.scene.probed.symbols.address_bytes
    }

    /// `size_t`
    pub fn size_type(&self) -> Scalar {
        Scalar::integer(self.address_bytes(), false)
    }

    pub fn at(&self, address: u64, ty: Ty) -> Result<Object> {
        let (region, offset) =
            locate(self.scene, address).ok_or_else(|| format!("there is no memory at {address:#x}"))?;
        Ok(Object { store: Store::Region(region), offset, ty })
    }

    pub fn address_of(&self, object: Object) -> Result<u64> {
        match object.store {
            Store::Region(region) => Ok(self.scene.areas[region].address.wrapping_add(object.offset)),
            Store::Slot(_) => Err("that is kept in a register, and has no address".into()),
        }
    }

    pub fn kind(&self, ty: Ty) -> Kind<'a> {
        ty.kind(self.symbols())
    }

    pub fn size(&self, ty: Ty) -> u64 {
        ty.size(self.symbols())
    }

    /// The object of type `ty` that is `index` of those from the start of another.
    pub fn element(&self, object: Object, ty: Ty, index: u64) -> Object {
        object.part(index.wrapping_mul(self.size(ty)), ty)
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

    /// A scalar's value, or `None` if it is unset. An array stands for its address.
    pub fn load(&self, term: Term) -> Result<Option<Term>> {
        let Term::Object(object) = term else { return Ok(Some(term)) };
        Ok(match self.kind(object.ty) {
            Kind::Number(ty) => self.bits(object, ty.bytes)?.map(|bits| Term::Number(Number { ty, bits })),
            Kind::Bool => self.bits(object, 1)?.map(|bits| Term::Number((bits & 1 != 0).into())),
            Kind::Pointer(to) => self.bits(object, self.address_bytes())?.map(|bits| Term::Pointer(bits, to)),
            Kind::Array(element, _) => Some(Term::Pointer(self.address_of(object)?, element)),
            Kind::Vector(..) | Kind::Struct(..) | Kind::Unknown => Err("that is not a number or a pointer")?,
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
            Term::Components(first, swizzle) => {
                let parts = swizzle.positions().iter().map(|&index| self.element(first, first.ty, index.into()));
                Ok(Value::List { elements: self.read_parts(parts, 0, &mut { MAX_PARTS })?, is_cut_short: false })
            }
            Term::Number(number) => Ok(number.value()),
            Term::Pointer(address, _) => Ok(Value::Pointer(self.address(address))),
        }
    }

    fn read_object(&self, object: Object, depth: usize, room: &mut usize) -> Result<Value> {
        Ok(match self.kind(object.ty) {
            Kind::Array(element, 0) => {
                let end =
                    if let Store::Region(region) = object.store { self.scene.areas[region].len as u64 } else { 0 };
                self.read_list(
                    object,
                    element,
                    end.saturating_sub(object.offset) / self.size(element).max(1),
                    depth,
                    room,
                )?
            }
            Kind::Vector(element, len) | Kind::Array(element, len) => {
                self.read_list(object, element, len, depth, room)?
            }
            Kind::Struct(_, members) => {
                let parts = members.iter().map(|&(_, offset, ty)| object.part(offset, ty.into()));
                let values = self.read_parts(parts, depth, room)?;
                let is_cut_short = values.len() < members.len();
                Value::Struct { members: members.iter().map(|it| it.0.clone()).zip(values).collect(), is_cut_short }
            }
            Kind::Number(_) | Kind::Pointer(_) => {
                self.load(Term::Object(object))?.map_or(Ok(Value::Unset), |scalar| self.read(scalar))?
            }
            Kind::Bool => self.bits(object, 1)?.map_or(Value::Unset, |bits| Value::Bool(bits & 1 != 0)),
            Kind::Unknown => Value::Opaque,
        })
    }

    fn read_list(&self, first: Object, ty: Ty, len: u64, depth: usize, room: &mut usize) -> Result<Value> {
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
        let within = locate(self.scene, flat).map(|(region, offset)| (self.scene.areas[region].name(), offset as i64));
        Address { flat, within }
    }
}
