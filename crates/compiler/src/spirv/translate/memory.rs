//! Variables, loads, stores and copies.

use alloc::vec::Vec;

use engine::bytecode::Input;
use engine::interface::{Origin, Space};
use engine::ops::{Op, Width};
use spirv::{MemoryAccess, Op as Spv};

use super::pointer::Pointer;
use super::{Local, Operand, Translator};
use crate::ir::{Exit, Kind, Transfer, Value};
use crate::spirv::log::Result;
use crate::spirv::module::Definition;
use crate::spirv::types::{Id, Leaf, Number};
use crate::spirv::variables::Storage;
use crate::spirv::words::Inst;

/// A longer copy becomes a loop.
const MAX_UNROLLED_COPY: u64 = 256;

/// The accesses that cover `size` bytes, as offsets and sizes, none larger than `unit`.
fn pieces(size: u64, unit: u64) -> impl Iterator<Item = (u64, u8)> {
    let piece = move |offset: u64| (offset < size).then(|| (offset, 1 << (size - offset).min(unit).ilog2()));
    core::iter::successors(piece(0), move |&(offset, size)| piece(offset + u64::from(size)))
}

/// How many of `count` adjacent numbers to access at once, and as what. Neighbouring work-items' `uchar4`s are then one
/// contiguous access and some shifts, not four strided ones.
fn grouping(number: Number, count: usize) -> (usize, Number) {
    match (number.bits(), count % 4) {
        (8, 0) => (4, Number::Int(32)),
        (8 | 16, 0 | 2) => (2, Number::Int(2 * number.bits())),
        _ => (1, number),
    }
}

pub(super) fn is_volatile(memory_operands: &[u32]) -> bool {
    memory_operands.first().is_some_and(|mask| mask & MemoryAccess::VOLATILE.bits() != 0)
}

impl Translator<'_> {
    pub(super) fn memory_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        Some(match op {
            Spv::Variable => self.variable(inst),
            Spv::Load => self.load_instruction(inst),
            Spv::Store => self.store_instruction(inst),
            Spv::CopyMemory | Spv::CopyMemorySized => self.copy_instruction(inst, op == Spv::CopyMemorySized),
            _ => return None,
        })
    }

    fn variable(&mut self, inst: &Inst) -> Result<()> {
        let (ty, id, initializer) = (inst.word(0)?, inst.word(1)?, inst.word(3).ok());
        let (_, pointee) = self.module.pointer(ty)?;
        let outline = self.frames.last().map(|frame| &self.outlines[&frame.function]);
        if outline.is_some_and(|outline| outline.variables.get(&id) == Some(&0)) {
            let first = self.add_variables(pointee)?;
            self.locals.insert(id, Local::Variables { pointee, first });
            return initializer.map_or(Ok(()), |value| self.set_variables(inst, pointee, first, value));
        }
        let variable = self.private_variable(id, ty)?;
        self.locals.insert(id, Local::Value(variable));
        let Some(value) = initializer.map(|value| self.operand(value)).transpose()? else { return Ok(()) };
        self.store(self.pointer_in(variable)?.0, value, false)
    }

    /// A pointer of type `ty` to a new private variable, named as `id` is.
    pub(super) fn private_variable(&mut self, id: Id, ty: Id) -> Result<Operand> {
        let region = self.module.describe_variable(id, self.module.pointer(ty)?.1, Origin::Private, Space::Private)?;
        Ok(self.add_region(ty, region))
    }

    /// The same, holding `value`.
    pub fn private_copy(&mut self, id: Id, ty: Id, value: Operand) -> Result<Operand> {
        let variable = self.private_variable(id, ty)?;
        self.store(self.pointer_in(variable)?.0, value, false)?;
        Ok(variable)
    }

    /// The same, holding what `source` points to.
    pub(super) fn private_clone(&mut self, id: Id, ty: Id, source: Operand) -> Result<Operand> {
        let variable = self.private_variable(id, ty)?;
        let ((target, pointee), (source, _)) = (self.pointer_in(variable)?, self.pointer_in(source)?);
        let pointee = self.module.ty(pointee)?;
        let size = self.b.constant(self.module.address_width, pointee.size);
        self.copy(target, source, size, pointee.align, false);
        Ok(variable)
    }

    /// A value of type `ty` from the by-value argument bytes.
    pub fn argument(&mut self, ty: Id, start: u32) -> Result<Operand> {
        let parts = self.read_leaves(ty, &mut |this, offset, number| {
            let input = Input::Argument { offset: start + offset as u32, size: number.bytes() as u8 };
            this.b.emit(Kind::Input(input), Width::holding(8 * number.bytes()), &[])
        })?;
        Ok(self.pooled(ty, &parts))
    }

    /// A pointer of type `ty` to a private copy of the by-value argument bytes from `start`, padding included, since a
    /// union's other members may lie there.
    pub fn argument_copy(&mut self, id: Id, ty: Id, start: u32) -> Result<Operand> {
        let variable = self.private_variable(id, ty)?;
        let (target, pointee) = self.pointer_in(variable)?;
        let pointee = self.module.ty(pointee)?;
        for (offset, size) in pieces(pointee.size, pointee.align.clamp(4, 8).into()) {
            let (access, place) = (Transfer::of(size), self.advance(target, offset));
            let bytes =
                self.b.emit(Kind::Input(Input::Argument { offset: start + offset as u32, size }), access.width(), &[]);
            self.b.store(access, place, bytes);
        }
        Ok(variable)
    }

    fn load_instruction(&mut self, inst: &Inst) -> Result<()> {
        let (ty, source, module) = (inst.word(0)?, inst.word(2)?, self.module);
        let global = if let Definition::Global(index) = module.definition(source) {
            module.globals.get(index as usize)
        } else {
            None
        };
        let parts = match (self.locals.get(&source), global.map(|global| (global.storage, global.pointee))) {
            (Some(&Local::Variables { pointee, first }), _) => self.get_variables(pointee, first)?,
            (Some(&Local::Assigned(value)), _) => self.parts(value).to_vec(),
            (_, Some((Storage::BuiltIn(built_in), pointee))) if pointee == ty => self.built_in(built_in, ty)?,
            _ => {
                let ((pointer, _), volatile) = (self.pointer(source)?, is_volatile(inst.rest(3)));
                match self.load_used(inst, pointer, volatile)? {
                    Some(parts) => parts,
                    None => self.load(pointer, ty, volatile)?,
                }
            }
        };
        self.define(inst, &parts)
    }

    fn store_instruction(&mut self, inst: &Inst) -> Result<()> {
        let (target, value) = (inst.word(0)?, inst.word(1)?);
        if let Some(&Local::Variables { pointee, first }) = self.locals.get(&target) {
            let is_only =
                self.frames.last().is_some_and(|it| self.outlines[&it.function].stores.get(&target) == Some(&1));
            // An observer follows variables by their assignments.
            #[cfg(feature = "check")]
            let is_only = is_only && self.probing.is_none();
            if !is_only {
                return self.set_variables(inst, pointee, first, value);
            }
            let value = self.operand(value)?;
            self.check_parts(inst, pointee, self.parts(value))?;
            self.locals.insert(target, Local::Assigned(value));
            return Ok(());
        }
        let ((pointer, _), value) = (self.pointer(target)?, self.operand(value)?);
        let volatile = is_volatile(inst.rest(2));
        if self.store_new(inst, pointer, value.ty, volatile)? { Ok(()) } else { self.store(pointer, value, volatile) }
    }

    /// Builds a value from its scalars as they are kept in memory, which `read` gives by offset.
    pub(super) fn read_leaves(
        &mut self,
        ty: Id,
        read: &mut dyn FnMut(&mut Self, u64, Number) -> Value,
    ) -> Result<Vec<Value>> {
        let mut parts = Vec::new();
        for (leaf, offset) in self.module.leaves(ty)? {
            let number = self.module.leaf_number(leaf);
            let stored = read(self, offset, number);
            let stored = self.in_device_order(stored, number.bytes());
            match leaf {
                Leaf::Pointer => parts.extend(self.unflatten(stored)),
                Leaf::Number(Number::Bool) => parts.push(self.b.immediate(Op::Ne, stored, 0)),
                Leaf::Number(number) if number.bits() % 8 != 0 => parts.push(self.b.truncate(stored, number.bits())),
                Leaf::Number(_) => parts.push(stored),
            }
        }
        Ok(parts)
    }

    /// The scalars of a value as they are kept in memory, each with its type and offset.
    pub(super) fn stored_form(&mut self, value: Operand) -> Result<Vec<(Number, u64, Value)>> {
        let (mut parts, mut scalars) = (self.parts(value).to_vec().into_iter(), Vec::new());
        for (leaf, offset) in self.module.leaves(value.ty)? {
            let Some(part) = parts.next() else { break };
            let stored = match leaf {
                Leaf::Pointer => self.flatten([part, parts.next().unwrap_or(part)]),
                Leaf::Number(Number::Bool) => self.b.truncate(part, 1),
                Leaf::Number(_) => part,
            };
            let number = self.module.leaf_number(leaf);
            scalars.push((number, offset, self.in_device_order(stored, number.bytes())));
        }
        Ok(scalars)
    }

    /// The type of the result decides what is read, since compilers do not always get the pointer's type right.
    pub(super) fn load(&mut self, pointer: Pointer, ty: Id, volatile: bool) -> Result<Vec<Value>> {
        if let Some((number, count)) = self.small_vector(ty).filter(|_| !volatile) {
            return Ok(self.load_numbers(pointer, number, count));
        }
        self.read_leaves(ty, &mut |this, offset, number| {
            let place = this.advance(pointer, offset);
            this.load_bytes(place, number, volatile)
        })
    }

    pub(super) fn store(&mut self, pointer: Pointer, value: Operand, volatile: bool) -> Result<()> {
        if let Some((number, _)) = self.small_vector(value.ty).filter(|_| !volatile) {
            let parts = self.parts(value).to_vec();
            self.store_numbers(pointer, number, &parts);
            return Ok(());
        }
        for (number, offset, stored) in self.stored_form(value)? {
            let place = self.advance(pointer, offset);
            self.store_bytes(place, number, stored, volatile);
        }
        Ok(())
    }

    /// The component type and count of a vector of 8- or 16-bit numbers.
    fn small_vector(&self, ty: Id) -> Option<(Number, usize)> {
        self.module.vector(ty).filter(|(number, _)| number.bits() <= 16)
    }

    /// Loads scalars that lie one after another.
    pub(super) fn load_numbers(&mut self, start: Pointer, number: Number, count: usize) -> Vec<Value> {
        let (group, unit) = grouping(number, count);
        let mut values = Vec::with_capacity(count);
        for first in (0..count as u64).step_by(group) {
            let place = self.advance(start, first * u64::from(number.bytes()));
            let whole = self.load_bytes(place, unit, false);
            values.extend((0..group as u32).map(|index| {
                let stored = self.b.extract_bits(whole, index * number.bits(), number.bits());
                self.in_device_order(stored, number.bytes())
            }));
        }
        values
    }

    /// Stores scalars one after another.
    pub(super) fn store_numbers(&mut self, start: Pointer, number: Number, values: &[Value]) {
        let (group, unit) = grouping(number, values.len());
        for (index, values) in (0..).zip(values.chunks(group)) {
            let join = |whole, (index, &value)| {
                let stored = self.in_device_order(value, number.bytes());
                Some(self.b.insert_bits(whole, unit.width(), index * number.bits(), stored))
            };
            if let Some(whole) = (0..).zip(values).fold(None, join) {
                let place = self.advance(start, index * u64::from(unit.bytes()));
                self.store_bytes(place, unit, whole, false);
            }
        }
    }

    pub(super) fn load_number(&mut self, pointer: Pointer, number: Number, volatile: bool) -> Value {
        let stored = self.load_bytes(pointer, number, volatile);
        self.in_device_order(stored, number.bytes())
    }

    pub(super) fn store_number(&mut self, pointer: Pointer, number: Number, value: Value, volatile: bool) {
        let stored = self.in_device_order(value, number.bytes());
        self.store_bytes(pointer, number, stored, volatile);
    }

    /// The stored form of a number.
    fn load_bytes(&mut self, pointer: Pointer, number: Number, volatile: bool) -> Value {
        let mut whole = None;
        for (offset, size) in pieces(number.bytes().into(), 8) {
            let place = self.advance(pointer, offset);
            let piece = self.load_piece(Transfer { volatile, ..Transfer::of(size) }, place);
            whole = Some(self.b.insert_bits(whole, number.width(), 8 * offset as u32, piece));
        }
        whole.unwrap_or(pointer[0])
    }

    fn store_bytes(&mut self, pointer: Pointer, number: Number, value: Value, volatile: bool) {
        for (offset, size) in pieces(number.bytes().into(), 8) {
            let is_whole = u32::from(size) == number.bytes();
            let piece =
                if is_whole { value } else { self.b.extract_bits(value, 8 * offset as u32, 8 * u32::from(size)) };
            let place = self.advance(pointer, offset);
            self.b.store(Transfer { volatile, ..Transfer::of(size) }, place, piece);
        }
    }

    fn load_piece(&mut self, access: Transfer, pointer: Pointer) -> Value {
        match self.known_bytes(pointer, access.size.into()) {
            Some(bytes) => {
                self.b.constant(access.width(), bytes.iter().rev().fold(0, |bits, &b| bits << 8 | u64::from(b)))
            }
            None => self.b.load(access, pointer),
        }
    }

    /// What a pointer at a constant offset into a constant variable points to.
    pub(super) fn known_bytes(&self, [region, offset]: Pointer, size: u64) -> Option<&[u8]> {
        let (region, offset) = (self.b.function.region(region)?, self.b.function.constant(offset)?);
        let (Origin::Variable { offset: start, .. }, Space::Constant) = (region.origin, region.space) else {
            return None;
        };
        offset.checked_add(size).filter(|&end| end <= region.size)?;
        self.module.data.constant.get(start as usize + offset as usize..)?.get(..size as usize)
    }

    fn copy_instruction(&mut self, inst: &Inst, is_sized: bool) -> Result<()> {
        let ((target, pointee), (source, _)) = (self.pointer(inst.word(0)?)?, self.pointer(inst.word(1)?)?);
        let size = if is_sized {
            let (_, size) = self.scalar(inst.word(2)?)?;
            self.b.resize(size, self.module.address_width)
        } else {
            self.b.constant(self.module.address_width, self.module.ty(pointee)?.size)
        };
        let align = match *inst.rest(2 + usize::from(is_sized)) {
            [mask, align, ..] if mask & MemoryAccess::ALIGNED.bits() != 0 => align,
            _ => 1,
        };
        // The source may have memory operands of its own, after the target's.
        let operands = inst.rest(2 + usize::from(is_sized));
        let is_aligned = operands.first().is_some_and(|mask| mask & MemoryAccess::ALIGNED.bits() != 0);
        let of_source = operands.get(1 + usize::from(is_aligned)..).unwrap_or_default();
        self.copy(target, source, size, align, is_volatile(operands) || is_volatile(of_source));
        Ok(())
    }

    /// Copies in pieces as large as the fields probably are, so that promoting either side seldom has to cut a field.
    pub(super) fn copy(&mut self, target: Pointer, source: Pointer, size: Value, align: u32, volatile: bool) {
        let known = self.b.function.constant(size);
        if let Some(size) = known.filter(|&size| size <= MAX_UNROLLED_COPY) {
            for (offset, size) in pieces(size, if align == 8 { 8 } else { 4 }) {
                let (from, to) = (self.advance(source, offset), self.advance(target, offset));
                let access = Transfer { volatile, ..Transfer::of(size) };
                let piece = self.load_piece(access, from);
                self.b.store(access, to, piece);
            }
            return;
        }
        #[cfg(feature = "check")]
        self.probe_bulk(target, source, known);
        let access = Transfer { volatile, ..Transfer::of(1 << self.b.function.trailing_zeros(size).min(2)) };
        let [zero, step] = [0, access.size.into()].map(|bytes| self.b.constant(self.module.address_width, bytes));
        self.count([zero, size, step], &mut |this, done| {
            let [from, to] = [source, target].map(|[region, offset]| [region, this.b.binary(Op::Add, offset, done)]);
            let piece = this.b.load(access, from);
            this.b.store(access, to, piece);
        });
    }

    /// Emits a loop that runs `body` with a counter from `start` up to `end`, in steps of `step`.
    pub(super) fn count(&mut self, [start, end, step]: [Value; 3], body: &mut dyn FnMut(&mut Self, Value)) {
        let (counter, width) = (self.b.function.add_variable(), self.b.width(end));
        let [header, inside, after] = [(); 3].map(|()| self.b.function.add_block());
        self.b.emit(Kind::Set(counter), Width::W32, &[start]);
        self.b.end(Exit::Jump, &[header]);
        self.b.block = header;
        let done = self.b.emit(Kind::Get(counter), width, &[]);
        let has_more = self.b.binary(Op::LtU, done, end);
        self.b.end(Exit::Branch(has_more), &[inside, after]);
        self.b.block = inside;
        body(self, done);
        let next = self.b.binary(Op::Add, done, step);
        self.b.emit(Kind::Set(counter), Width::W32, &[next]);
        self.b.end(Exit::Jump, &[header]);
        self.b.block = after;
    }
}

/// What an `OpLoad` or an `OpStore` says that its pointer is a multiple of.
#[cfg(feature = "check")]
pub fn alignment(inst: &Inst) -> Option<u32> {
    match *inst.rest(if inst.op() == Some(Spv::Load) { 3 } else { 2 }) {
        [mask, align, ..] if mask & MemoryAccess::ALIGNED.bits() != 0 && align.is_power_of_two() => Some(align),
        _ => None,
    }
}
