//! A work-group's local memory, in the shapes that the source gives it.

use alloc::vec::Vec;

use compiler::probes::Slot;
use engine::interface::Space;

use super::answers::Array;
use super::inspector::{Inspector, Object, Store, Term};
use super::number::Scalar;
use super::types::{Kind, MAX_DEPTH, Ty};
use super::value::Value;
use crate::scene::Area;

impl Inspector<'_> {
    pub fn local_memory(&self) -> Vec<Array> {
        let areas = self.scene.areas.iter().enumerate().filter(|(_, area)| area.info.space == Space::Local);
        areas.map(|(region, area)| self.array(region, area)).collect()
    }

    fn array(&self, region: usize, area: &Area) -> Array {
        let unsigned =
            Scalar::integer(if matches!(area.info.element, 2 | 4 | 8) { area.info.element as u8 } else { 1 }, false);
        let (mut ty, len) = (self.type_of(area).unwrap_or(unsigned.into()), area.len as u64);
        // Memory that the launch gives a size to is a row of what its parameter points to.
        let mut shape = Vec::from_iter((self.size(ty) != len).then(|| len / self.size(ty).max(1)));
        while let Kind::Array(element, count) = self.kind(ty)
            && shape.len() < MAX_DEPTH
        {
            shape.push(count);
            ty = element;
        }
        let count = shape.iter().fold(1, |count: u64, &len| count.saturating_mul(len)).min(len);
        let first = Object { store: Store::Region(region), offset: 0, ty };
        let element = |index| self.read(Term::Object(self.element(first, ty, index))).unwrap_or_else(Value::Unreadable);
        Array {
            name: area.name(),
            address: area.address,
            shape: shape.into_iter().map(|len| len as usize).collect(),
            element_size: self.size(ty) as usize,
            elements: (0..count).map(element).collect(),
        }
    }

    /// The type of the variable that an area is, or that of the elements of the parameter which points to it.
    fn type_of(&self, area: &Area) -> Option<Ty> {
        let slots = &self.scene.probed.slots;
        let describe = |slot: &Slot, ty: Ty, is_named: bool| {
            let held = Object { store: Store::Slot(slot.number as usize), offset: 0, ty };
            let (ty, fits) = match self.kind(ty) {
                _ if slot.is_address => (ty, self.size(ty) == area.len as u64),
                Kind::Pointer(to) => (to, !matches!(self.kind(to), Kind::Unknown) && area.info.size == 0),
                _ => return None,
            };
            let address = self.bits(held, self.size_type().bytes).ok()?;
            (fits && (address == Some(area.address) || is_named && slot.is_address && address.is_none())).then_some(ty)
        };
        let declared = self.symbols().variables.iter().filter(|variable| variable.ty != 0).find_map(|variable| {
            describe(slots.get(&variable.holder)?, variable.ty.into(), *variable.name == *area.info.name)
        });
        declared.or_else(|| slots.values().find_map(|slot| describe(slot, slot.ty.into(), false)))
    }
}
