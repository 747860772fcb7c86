//! Lets a debugger change a variable that is kept in registers: each load of one asks whether it has been replaced.

use alloc::vec::Vec;

use engine::ops::{Op, Width};

use super::super::{Local, Translator};
use crate::ir::{Kind, Value};
use crate::probes::{Detail, Probe, Wanted};
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Leaf, Number};
use crate::spirv::words::Inst;

impl Translator<'_> {
    pub(super) fn is_replaceable(&self, id: Id) -> bool {
        self.detail() == Some(Detail::Debug) && matches!(self.locals.get(&id), Some(Local::Variables { .. }))
    }

    /// Comes after a load from `source`, and defines its result again.
    pub(super) fn probe_replacement(&mut self, load: &Inst, source: Id) -> Result<()> {
        if !self.is_replaceable(source) {
            return Ok(());
        }
        let (ty, result) = (load.word(0)?, load.word(1)?);
        let Some(slot) = self.slot(source, ty, false)? else { return Ok(()) };
        let (mut loaded, mut parts) = (self.parts_of(result)?.into_iter(), Vec::new());
        for (leaf, offset) in self.module.leaves(ty)? {
            let size = self.module.leaf_number(leaf).bytes().next_power_of_two() as u8;
            let ask = |this: &mut Self, wanted, width| {
                this.ask(Probe::Replacement { slot, offset: offset as u32, size, wanted }, width)
            };
            let replacements = match leaf {
                Leaf::Pointer => {
                    let width = self.module.address_width;
                    [Some(ask(self, Wanted::Region, Width::W32)), Some(ask(self, Wanted::Offset, width))]
                }
                Leaf::Number(number) => {
                    let stored = ask(self, Wanted::Bits, number.width());
                    let bits = self.in_device_order(stored, number.bytes());
                    let value = match number {
                        Number::Bool => self.b.immediate(Op::Ne, bits, 0),
                        _ => self.b.truncate(bits, number.bits()),
                    };
                    [Some(value), None]
                }
            };
            let presence = ask(self, Wanted::Presence, Width::W32);
            let is_replaced = self.b.immediate(Op::Ne, presence, 0);
            let pairs = replacements.into_iter().flatten().zip(&mut loaded);
            parts.extend(pairs.map(|(replacement, loaded)| self.b.select(is_replaced, replacement, loaded)));
        }
        self.define(load, &parts)
    }

    /// It has an operand, so that there is a register for the unused ones to name.
    fn ask(&mut self, probe: Probe, width: Width) -> Value {
        let number = self.probing.as_mut().map_or(0, |probing| probing.probed.add(probe, self.b.site));
        let zero = self.b.constant(Width::W64, 0);
        self.b.emit(Kind::Ask(number), width, &[zero])
    }
}
