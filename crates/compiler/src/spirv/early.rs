//! What the reader needs of the translator before there is a kernel: the values of constants, and the built-ins' names.

use engine::interface::{Origin, Space};
use engine::limits::Limit;
use spirv::Op;

use super::log::{Log, Problem, Result};
use super::module::{Definition, Module, undefined};
use super::translate::Translator;
use super::types::{Id, Shape};
use super::variables::Storage;

impl Module {
    pub(super) fn integer_constant(&self, id: Id) -> Result<u64> {
        let mut translator = Translator::new(self, false);
        let value = translator.integer_constant(id);
        self.charge(translator.operations());
        value
    }

    pub(super) fn initialize_globals(&mut self, log: &mut Log) -> Option<()> {
        let mut data = core::mem::take(&mut self.data);
        let mut translator = Translator::new(self, false);
        for global in &self.globals {
            let (Storage::Region(Origin::Variable { offset, .. }, space), Some(initializer)) =
                (global.storage, global.initializer)
            else {
                continue;
            };
            let bytes = if space == Space::Constant { &mut data.constant } else { &mut data.global };
            let size = self.declared_type(global.pointee).map_or(0, |ty| ty.size as usize);
            let bytes = bytes.get_mut(offset as usize..offset as usize + size).unwrap_or_default();
            if let Err(problem) = self.write_constant(&mut translator, initializer, bytes, 0) {
                log.report(problem, &self.lines, global.position).then_some(())?;
            }
        }
        drop(translator);
        self.data = data;
        Some(())
    }

    /// Writes a constant over zeros. An array is never held as a value, so it can be of any size.
    fn write_constant(&self, translator: &mut Translator, id: Id, bytes: &mut [u8], depth: u32) -> Result<()> {
        self.limits.check(Limit::TypeDepth, "the depth of nested constants", depth.saturating_sub(1) as usize)?;
        let misfit = || Problem::invalid(format_args!("the constant %{id} does not fit what it initialises"));
        let inst =
            if let Definition::Constant(position) = self.definition(id) { Some(self.inst(position)?) } else { None };
        match inst.map(|inst| (inst.op(), inst)) {
            Some((Some(Op::ConstantNull | Op::Undef), _)) => {}
            _ if bytes.is_empty() => {}
            Some((Some(Op::Constant), inst)) => {
                let size = self.ty(inst.word(0)?)?.size as usize;
                bytes
                    .iter_mut()
                    .take(size)
                    .zip(super::words::literal(inst.rest(2)).to_le_bytes())
                    .for_each(|(a, b)| *a = b);
                if self.is_big_endian() {
                    bytes.get_mut(..self.numbers(inst.word(0)?)?.0.bytes() as usize).ok_or_else(misfit)?.reverse();
                }
            }
            Some((Some(Op::ConstantComposite | Op::SpecConstantComposite), inst)) => {
                let ty = inst.word(0)?;
                if self.member(ty, inst.rest(2).len() as u64).is_ok() {
                    return Err(inst.invalid("has too few operands"));
                }
                for (index, &member) in inst.rest(2).iter().enumerate() {
                    let (member_type, offset) = match &self.ty(ty)?.shape {
                        Shape::Struct(members) => *members.get(index).ok_or_else(misfit)?,
                        _ => self.member(ty, index as u64).map(|(member_type, offset, _)| (member_type, offset))?,
                    };
                    let (start, size) = (usize::try_from(offset), usize::try_from(self.ty(member_type)?.size));
                    let place =
                        start.ok().zip(size.ok()).and_then(|(start, size)| bytes.get_mut(start..)?.get_mut(..size));
                    self.write_constant(translator, member, place.ok_or_else(misfit)?, depth + 1)?;
                }
            }
            _ => {
                for (offset, size, bits) in translator.constant_scalars(id)? {
                    let place = bytes.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..size as usize));
                    place.ok_or_else(misfit)?.copy_from_slice(&bits.to_le_bytes()[..size as usize]);
                }
            }
        }
        Ok(())
    }

    /// A call to a function that nothing defines fails the build, whether or not a kernel reaches it.
    pub(super) fn check_callee(&self, call: u32) -> Result<()> {
        let callee = self.inst(call)?.word(2)?;
        if self.function(callee)?.1 {
            return Ok(());
        }
        let name = self.import_name(callee).unwrap_or_else(|| self.name(callee));
        if Translator::provides(&name) { Ok(()) } else { Err(undefined("function", &name)) }
    }
}
