//! The probes that only the reader can place: steps, the values of variables, what starts out unset, indices
//! into inner arrays, and asynchronous copies. The rest are added to the IR by `probes::instrument`.

mod copies;
mod operations;
mod replace;
mod subscripts;
mod unset;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use engine::interface::KernelInfo;
use engine::ops::Width;
use spirv::{Op as Spv, OpenclDebuginfo100Op as Debug};

use super::{Local, Operand, Translator};
use crate::ir::{ENTRY, Function, Kind, Value, Variable};
use crate::probes::{Detail, Frame, Piece, Probe, Probed, Slot, Step, Touch};
use crate::spirv::log::{Log, Result};
use crate::spirv::module::Module;
use crate::spirv::types::Id;
use crate::spirv::words::Inst;

pub(super) struct Probing {
    probed: Probed,
    /// Indices into the symbols' variables, by their holders.
    variables: BTreeMap<Id, usize>,
    calls: Vec<Call>,
    /// The block of the source that instructions are in. If there are such blocks, what is in none is not a line's.
    scope: Id,
    has_scopes: bool,
    /// The latest step, if it has the line of what comes next in the same block.
    latest: Option<usize>,
    /// For each pointer that leads through inner arrays, the indices by which it does.
    paths: BTreeMap<Id, subscripts::Path>,
    /// The same for the pointer that each variable was last given.
    kept_paths: BTreeMap<Id, subscripts::Kept>,
    /// Whether the kernel has stored to a variable that an optimiser would have done away with.
    is_as_written: bool,
    /// How many events the work-item has been given.
    events: Option<Variable>,
}

#[derive(Clone, Copy)]
struct Call {
    /// `None` in the function by which llvm-spirv wraps a kernel.
    frame: Option<u32>,
    /// The position of its latest instruction, with that instruction's step and scope.
    position: u32,
    step: Option<usize>,
    scope: Id,
    is_in_first_block: bool,
}

impl Module {
    /// As [`kernel`](Self::kernel), unoptimised and with probes, which are added to `probed`.
    pub fn probed_kernel(&self, index: usize, probed: Probed, log: &mut Log) -> Option<(KernelInfo, Function, Probed)> {
        let variables = probed.symbols.variables.iter().enumerate().map(|(index, it)| (it.holder, index)).collect();
        let probing = Probing {
            probed,
            variables,
            calls: Vec::new(),
            scope: 0,
            has_scopes: false,
            latest: None,
            paths: BTreeMap::new(),
            kept_paths: BTreeMap::new(),
            is_as_written: false,
            events: None,
        };
        let mut translator = Translator { probing: Some(probing), ..Translator::new(self, false) };
        let info = self.entry_point(index, &mut translator, log)?;
        let probed = translator.probing.take()?.probed;
        Some((info, translator.finish(), probed))
    }
}

impl Translator<'_> {
    fn tell(&mut self, probe: Probe, args: &[Value]) -> Option<usize> {
        let number = self.probing.as_mut()?.probed.add(probe, self.b.site);
        self.b.emit(Kind::Probe(number), Width::W32, args);
        Some(number as usize)
    }

    fn detail(&self) -> Option<Detail> {
        self.probing.as_ref().map(|probing| probing.probed.detail)
    }

    #[cfg(feature = "shaders")]
    pub(super) fn is_debugged(&self) -> bool {
        self.detail() == Some(Detail::Debug)
    }

    /// Tells of a mistake in the lanes where `is_wrong` holds. The others pay only for the test.
    pub(super) fn tell_if(&mut self, is_wrong: Value, probe: Probe, args: &[Value]) {
        let (Some(probing), None | Some(1..)) = (&mut self.probing, self.b.function.constant(is_wrong)) else { return };
        // The branch is not the kernel's own, so it does not matter if an unset value decides it.
        let number = probing.probed.add(Probe::Forget { origin: 0, bits: 0 }, self.b.site);
        let (is_wrong, mut probe) = (self.b.emit(Kind::Ask(number), Width::W32, &[is_wrong]), Some(probe));
        self.when(is_wrong, &mut |this| _ = probe.take().map(|probe| this.tell(probe, args)));
    }

    pub(super) fn is_checked(&self) -> bool {
        self.detail() == Some(Detail::Check)
    }

    /// Says what the address of an instruction's first access must be a multiple of.
    pub(super) fn probe_alignment(&mut self, inst: &Inst, align: u32) {
        self.probing.iter_mut().for_each(|probing| _ = probing.probed.alignments.insert(inst.position, align));
    }

    /// For a load or store of which only some components are done. Those say nothing of the vector's own alignment.
    pub(super) fn probe_partial(&mut self, inst: &Inst, start: super::pointer::Pointer) {
        if !self.is_checked() {
            return;
        }
        self.probe_alignment(inst, 1);
        let is_doubtful = |align: &u32| self.b.function.trailing_zeros(start[1]) < align.ilog2();
        if let Some(align) = super::alignment(inst).filter(is_doubtful) {
            let touch = if inst.op() == Some(Spv::Load) { Touch::Read } else { Touch::Write };
            self.tell(Probe::Vector(Piece { touch, align, ..Piece::default() }), &start);
        }
    }

    /// Whether an instruction only describes a variable, and so must not keep it in memory.
    pub(super) fn is_only_remark(&self, inst: &Inst) -> bool {
        self.probing.is_some() && self.module.remark(inst).is_some()
    }

    /// Comes before each instruction of a function.
    pub(super) fn probe_before(&mut self, inst: &Inst) -> Result<()> {
        let Some(detail) = self.detail() else { return Ok(()) };
        self.follow_calls()?;
        if detail == Detail::Check {
            self.probe_subscripts(inst);
            // What is wrong with an instruction is said when it is translated.
            _ = self.probe_copies(inst);
        }
        let is_register =
            |id: Option<&Id>| matches!(id.and_then(|id| self.locals.get(id)), Some(Local::Variables { .. }));
        let is_free = match inst.op() {
            Some(Spv::Load) => is_register(inst.operands.get(2)),
            Some(Spv::Store) => is_register(inst.operands.first()),
            Some(Spv::Branch) => true,
            _ => false,
        };
        let operations = (detail == Detail::Profile).then(|| self.arithmetic_of(inst)).flatten().unwrap_or_default();
        let Some(Probing { probed, calls, scope, has_scopes, latest, .. }) = &mut self.probing else { return Ok(()) };
        let Some(call) = calls.last_mut() else { return Ok(()) };
        call.position = inst.position;
        match (self.module.remark(inst), inst.op()) {
            (Some((Debug::DebugScope, &[block, ..])), _) => (*scope, *has_scopes) = (block, true),
            (Some((Debug::DebugNoScope, _)), _) => *scope = 0,
            (Some(_), _) | (_, Some(Spv::Line | Spv::NoLine | Spv::Nop | Spv::Variable | Spv::Phi)) => {}
            (_, Some(Spv::LifetimeStart | Spv::LifetimeStop | Spv::LoopMerge | Spv::SelectionMerge)) => {}
            _ if detail == Detail::Check || *has_scopes && *scope == 0 => {}
            _ => {
                let (place, scope) = (probed.symbols.place(inst.position), *scope);
                let Some(frame) = call.frame.filter(|_| place.line != 0) else { return Ok(()) };
                let same = latest
                    .map(|index| &mut probed.probes[index])
                    .filter(|it| it.place.file_line() == place.file_line());
                let (count, starts_line) = (u32::from(!is_free), same.is_none());
                match same.map(|placed| &mut placed.probe) {
                    Some(Probe::Step(step)) if detail == Detail::Profile => {
                        step.count += count;
                        step.operations += operations;
                    }
                    // A jump at the end of a block has the line of the `if` or `for` that the block belongs to.
                    _ if inst.op() == Some(Spv::Branch) && !probed.symbols.files.is_empty() => {}
                    _ => {
                        (call.step, call.scope, *latest) =
                            (Some(probed.probes.len()), scope, Some(probed.probes.len()));
                        self.tell(Probe::Step(Step { frame, scope, count, starts_line, operations }), &[]);
                    }
                }
            }
        }
        Ok(())
    }

    /// Catches up with the call that has begun or returned since the last instruction.
    fn follow_calls(&mut self) -> Result<()> {
        let (module, depth) = (self.module, self.frames.len());
        let (Some(probing), Some(function)) = (&mut self.probing, self.frames.last().map(|frame| frame.function))
        else {
            return Ok(());
        };
        let (caller, known) = (probing.calls.last().copied(), probing.calls.len());
        if depth < known {
            probing.calls.truncate(depth);
            let Call { position, scope, .. } = probing.calls[depth - 1];
            (probing.scope, probing.latest) = (scope, None);
            self.assign_result(&module.inst(position)?)?;
        } else if depth > known {
            let (position, frames) = (module.function(function)?.0, &mut probing.probed.frames);
            let body = module.instructions(position).skip_while(|inst| inst.op() != Some(Spv::Label));
            let wrapper = [Spv::Label, Spv::FunctionCall, Spv::Return].map(Some);
            let frame = (depth > 1 || !body.map(|inst| inst.op()).take(3).eq(wrapper)).then(|| {
                let depth = caller.and_then(|call| call.frame).map_or(0, |outer| frames[outer as usize].depth + 1);
                frames.push(Frame { function, caller: caller.and_then(|call| call.step), depth });
                frames.len() as u32 - 1
            });
            if frame.is_none() {
                probing.probed.wrapper = function;
            }
            probing.calls.push(Call { frame, position, step: None, scope: 0, is_in_first_block: true });
            (probing.scope, probing.has_scopes, probing.latest) = (0, false, None);
            let call = caller.map(|call| module.inst(call.position)).transpose()?;
            for (index, parameter) in module.parameters(position).enumerate() {
                self.pass_path(call.and_then(|call| call.word(3 + index).ok()), parameter.word(1)?);
                self.assign_result(&parameter)?;
                if depth == 1 {
                    self.describe_region(parameter.word(1)?)?;
                }
            }
        }
        Ok(())
    }

    /// Comes after each instruction of a function.
    pub(super) fn probe_after(&mut self, inst: &Inst) -> Result<()> {
        let Some(probing) = &mut self.probing else { return Ok(()) };
        if super::function::ends_block(inst) {
            probing.latest = None;
            probing.calls.last_mut().into_iter().for_each(|call| call.is_in_first_block = false);
        }
        // A parameter is declared after it is stored, but always in the first block.
        let declares_anew = probing.is_as_written
            && !self.module.is_shader()
            && probing.calls.last().is_some_and(|call| !call.is_in_first_block);
        if probing.calls.len() != self.frames.len() {
            return Ok(());
        }
        self.follow_subscripts(inst);
        match (inst.op(), inst.operands) {
            (Some(Spv::Variable), &[_, id, _, ref initializer @ ..]) => match (self.locals.get(&id), initializer) {
                (Some(&Local::Variables { pointee, .. }), []) => {
                    self.forget_variable(id)?;
                    self.slot(id, pointee, false)?;
                }
                (Some(Local::Variables { .. }), &[value, ..]) => self.assign(id, value, false)?,
                _ => self.describe_region(id).and_then(|()| self.assign(id, id, true))?,
            },
            (Some(Spv::Store), &[target, value, ..])
                if matches!(self.locals.get(&target), Some(Local::Variables { .. })) =>
            {
                self.assign(target, value, false)?;
            }
            (Some(Spv::Load), &[_, _, source, ..]) => {
                self.probe_replacement(inst, source).and_then(|()| self.assign_result(inst))?;
            }
            (Some(Spv::GroupAsyncCopy), _) => self.probe_issue(inst)?,
            _ => match self.module.remark(inst) {
                // In each turn of a loop, a variable of its body starts unset.
                Some((Debug::DebugDeclare, &[_, variable, ..])) if declares_anew => self.forget_variable(variable)?,
                Some((Debug::DebugValue, &[local, value, ..])) if self.locals.contains_key(&value) => {
                    self.assign(local, value, false)?;
                }
                // A constant may be one that the kernel could not use, which is no reason to refuse the kernel.
                Some((Debug::DebugValue, &[local, value, ..])) => _ = self.assign(local, value, false),
                _ => self.assign_result(inst)?,
            },
        }
        Ok(())
    }

    /// Comes after the kernel, when it is known which variables at module scope it uses.
    pub(super) fn probe_globals(&mut self) -> Result<()> {
        if self.probing.is_some() {
            self.b.block = ENTRY;
            for id in self.module.globals.iter().map(|global| global.id) {
                // A shader's image or sampler is no pointer.
                if self.value_of(id).is_some_and(|variable| self.module.pointer(variable.ty).is_ok()) {
                    self.describe_region(id).and_then(|()| self.assign(id, id, true))?;
                }
            }
        }
        Ok(())
    }

    fn value_of(&self, id: Id) -> Option<Operand> {
        if let Some(&Local::Value(operand)) = self.locals.get(&id) { Some(operand) } else { None }
    }

    fn assign_result(&mut self, inst: &Inst) -> Result<()> {
        match *inst.operands {
            [ty, id, ..] if self.value_of(id).is_some_and(|result| result.ty == ty) => {
                let is_copy = self.module.has_attribute(id, spirv::FunctionParameterAttribute::ByVal);
                // A shader passes a variable where its source passes a value.
                let is_passed = self.module.is_shader() && inst.op() == Some(Spv::FunctionParameter);
                let is_address =
                    |(class, _)| is_copy || is_passed && class != spirv::StorageClass::PhysicalStorageBuffer;
                self.assign(id, id, self.module.pointer(ty).is_ok_and(is_address))
            }
            _ => Ok(()),
        }
    }

    /// The number of the slot with this key, when debugging.
    fn slot(&mut self, key: Id, ty: Id, is_address: bool) -> Result<Option<u32>> {
        let is_replaceable = self.is_replaceable(key);
        let Some(Probing { probed: Probed { detail: Detail::Debug, slots, .. }, .. }) = &mut self.probing else {
            return Ok(None);
        };
        let (number, size) = (slots.len() as u32, self.module.ty(ty)?.size as u32);
        let ty = if is_address { self.module.pointer(ty)?.1 } else { ty };
        Ok(Some(slots.entry(key).or_insert(Slot { number, ty, size, is_address, is_replaceable }).number))
    }

    fn assign(&mut self, key: Id, value: Id, is_address: bool) -> Result<()> {
        if self.detail() != Some(Detail::Debug) {
            return Ok(());
        }
        let value = self.operand(value)?;
        let Some(slot) = self.slot(key, value.ty, is_address)? else { return Ok(()) };
        for (number, offset, part) in self.stored_form(value)? {
            let size = number.bytes().next_power_of_two() as u8;
            self.tell(Probe::Assign { slot, offset: offset as u32, size }, &[part]);
        }
        Ok(())
    }
}
