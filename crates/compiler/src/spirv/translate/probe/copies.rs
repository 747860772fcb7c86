//! The probes of copies: those by which the checker matches a group's asynchronous copies and their waits, and those by
//! which the profiler sees a large copy as one access.

use engine::ops::{Op, Width};
use spirv::Op as Spv;

use crate::ir::Kind;
use crate::probes::{Detail, Probe, Touch};
use crate::spirv::log::Result;
use crate::spirv::translate::Translator;
use crate::spirv::translate::pointer::Pointer;
use crate::spirv::types::Number;
use crate::spirv::words::Inst;

impl Translator<'_> {
    /// Comes before a copy that takes a loop. As in a small one, an initialiser's bytes are not read from anywhere.
    pub(in crate::spirv::translate) fn probe_bulk(&mut self, target: Pointer, source: Pointer, size: Option<u64>) {
        let size = size.and_then(|size| u32::try_from(size).ok());
        let (Some(Detail::Profile), Some(size)) = (self.detail(), size) else { return };
        self.probing.iter_mut().for_each(|probing| _ = probing.probed.bulk_copies.insert(self.b.site));
        if self.known_bytes(source, size.into()).is_none() {
            self.tell(Probe::Bulk(Touch::Read, size), &source);
        }
        self.tell(Probe::Bulk(Touch::Write, size), &target);
    }

    /// Comes before each instruction.
    pub(super) fn probe_copies(&mut self, inst: &Inst) -> Result<()> {
        match inst.op() {
            Some(Spv::GroupAsyncCopy) => self.probe_copy(inst),
            Some(Spv::GroupWaitEvents) => self.probe_wait(inst),
            _ => Ok(()),
        }
    }

    fn probe_copy(&mut self, inst: &Inst) -> Result<()> {
        let mut operands = [self.pointer(inst.word(3)?)?.0, self.pointer(inst.word(4)?)?.0].concat();
        operands.extend([self.scalar(inst.word(5)?)?.1, self.scalar(inst.word(6)?)?.1]);
        self.tell(Probe::Copy, &operands);
        Ok(())
    }

    /// Comes after a copy, and gives it an event of its own unless it joins one.
    pub(super) fn probe_issue(&mut self, inst: &Inst) -> Result<()> {
        let (true, Some(probing)) = (self.is_checked(), &mut self.probing) else { return Ok(()) };
        let counter = *probing.events.get_or_insert_with(|| self.b.function.add_variable());
        let width = self.module.address_width;
        let before = self.b.emit(Kind::Get(counter), width, &[]);
        let mut event = self.b.immediate(Op::Add, before, 1);
        self.b.emit(Kind::Set(counter), Width::W32, &[event]);
        if let Some(&given) = self.parts_of(inst.word(7)?)?.last() {
            let given = self.b.resize(given, width);
            let joins = self.b.immediate(Op::Ne, given, 0);
            event = self.b.select(joins, given, event);
        }
        self.tell(Probe::Issue, &[event]);
        self.define(inst, &[event])
    }

    fn probe_wait(&mut self, inst: &Inst) -> Result<()> {
        let ((_, count), ([region, start], _)) = (self.scalar(inst.word(1)?)?, self.pointer(inst.word(2)?)?);
        let (width, event) = (self.module.address_width, Number::Int(self.module.address_width.bits()));
        let count = self.b.resize(count, width);
        self.tell(Probe::Wait, &[count]);
        let size = self.b.immediate(Op::Mul, count, event.bytes().into());
        let [zero, step] = [0, event.bytes().into()].map(|bytes| self.b.constant(width, bytes));
        self.count([zero, size, step], &mut |this, done| {
            let offset = this.b.binary(Op::Add, start, done);
            let event = this.load_number([region, offset], event, false);
            this.tell(Probe::Await, &[event]);
        });
        Ok(())
    }
}
