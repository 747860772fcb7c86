//! The probes that say what starts out unset, and what is only padding.

use alloc::{vec, vec::Vec};

use engine::ops::Width;
use spirv::Op as Spv;

use super::Probing;
use crate::ir::{Kind, Value, Variable};
use crate::probes::symbols::Place;
use crate::probes::{Detail, Probe, Unset};
use crate::spirv::log::Result;
use crate::spirv::translate::{Local, Translator};
use crate::spirv::types::{Id, Leaf, Shape};
use crate::spirv::words::Inst;

/// Padding is looked for in elements up to this size.
const MAX_PADDED_BYTES: u64 = 1 << 16;

impl Translator<'_> {
    /// For a variable whose initialiser is the zeros that it starts with.
    #[cfg(feature = "shaders")]
    pub(in crate::spirv::translate) fn probe_all_set(&mut self, region: Value) {
        if self.detail().is_some_and(|detail| detail != Detail::Profile) {
            self.tell(Probe::Padding([true].into()), &[region]);
        }
    }

    /// Comes after any instruction that is not about control flow, at module scope too.
    pub(in crate::spirv::translate) fn probe_undefined(&mut self, inst: &Inst) -> Result<()> {
        let (Some(Detail::Check | Detail::Debug), &[ty, id, ..]) = (self.detail(), inst.operands) else {
            return Ok(());
        };
        let parts = match inst.op() {
            Some(Spv::Undef) => self.parts_of(id).and_then(|zeros| self.forget(id, ty, &zeros))?,
            // Compilers pad a constant of three components with an undefined fourth, and store all four.
            Some(Spv::ConstantComposite) => {
                let (parts, function) = (self.parts_of(id)?, &self.b.function);
                let known =
                    |part: Value| if let Kind::Ask(_) = function[part].kind { function.args(part)[0] } else { part };
                parts.into_iter().map(known).collect()
            }
            _ => return Ok(()),
        };
        self.define(inst, &parts)
    }

    /// Counts a variable as unset, unless it is kept in memory.
    pub(super) fn forget_variable(&mut self, id: Id) -> Result<()> {
        let Some(&Local::Variables { pointee, first }) = self.locals.get(&id) else { return Ok(()) };
        let parts = self.get_variables(pointee, first)?;
        for (part, variable) in self.forget(id, pointee, &parts)?.into_iter().zip(first.0..) {
            self.b.emit(Kind::Set(Variable(variable)), Width::W32, &[part]);
        }
        Ok(())
    }

    /// The same parts, counted as unset.
    fn forget(&mut self, id: Id, ty: Id, parts: &[Value]) -> Result<Vec<Value>> {
        let Some(Probing { probed, variables, .. }) = &mut self.probing else { return Ok(parts.to_vec()) };
        if probed.detail == Detail::Profile {
            return Ok(parts.to_vec());
        }
        let variable = variables.get(&id).map(|&index| &probed.symbols.variables[index]);
        let (name, place) = variable.map_or(("", Place::NOWHERE), |variable| (&*variable.name, variable.place));
        let origin = probed.add_origin(Unset { name: name.into(), place, is_load: false });
        let bits = self.module.leaves(ty)?.into_iter().flat_map(|(leaf, _)| match leaf {
            Leaf::Number(number) => vec![number.bits()],
            Leaf::Pointer => vec![64; 2],
        });
        let forget = |(&part, bits)| {
            let number = probed.add(Probe::Forget { origin, bits }, self.b.site);
            self.b.emit(Kind::Ask(number), self.b.width(part), &[part])
        };
        Ok(parts.iter().zip(bits).map(forget).collect())
    }

    /// Gives the region that `id` points to its name in the source, and says which of its bytes are padding.
    pub(super) fn describe_region(&mut self, id: Id) -> Result<()> {
        let Some(Ok(([region, _], pointee))) = self.value_of(id).map(|operand| self.pointer_in(operand)) else {
            return Ok(());
        };
        let (Kind::Region(number @ 1..), Some(probing)) = (self.b.function[region].kind, &self.probing) else {
            return Ok(());
        };
        // A shader's buffer has its name already, and its padding may be another block's data.
        if self.module.is_shader()
            && matches!(self.b.function.regions[number as usize].origin, engine::interface::Origin::Argument(_))
        {
            return Ok(());
        }
        if let Some(&index) = probing.variables.get(&id) {
            let name = &probing.probed.symbols.variables[index].name;
            self.module.charge(name.len());
            self.b.function.regions[number as usize].name = name.clone().into();
        }
        let element = self.module.innermost(pointee)?;
        let size = self.module.ty(element)?.size;
        if probing.probed.detail != Detail::Profile && size <= MAX_PADDED_BYTES {
            self.module.charge(size as usize);
            let mut is_padding = vec![true; size as usize];
            self.mark_data(element, &mut is_padding)?;
            if is_padding.contains(&true) {
                self.tell(Probe::Padding(is_padding.into()), &[region]);
            }
        }
        Ok(())
    }

    /// Clears the flags of the bytes of a type that are not padding.
    fn mark_data(&self, ty: Id, is_padding: &mut [bool]) -> Result<()> {
        let mut member = |ty: Id, offset: u64| {
            let rest = is_padding.get_mut(offset as usize..).unwrap_or_default();
            let size = rest.len().min(self.module.ty(ty)?.size as usize);
            if size == 0 { Ok(()) } else { self.mark_data(ty, &mut rest[..size]) }
        };
        let mut repeat = |element: Id, count: u64| {
            let size = self.module.ty(element)?.size;
            (0..if size == 0 { 0 } else { count }).try_for_each(|index| member(element, index * size))
        };
        match &self.module.ty(ty)?.shape {
            &Shape::Vector(element, count) => repeat(element, count.into()),
            &Shape::Array(element, count) => repeat(element, count),
            Shape::Struct(members) => members.iter().try_for_each(|&(ty, offset)| member(ty, offset)),
            _ => {
                is_padding.fill(false);
                Ok(())
            }
        }
    }
}
