//! Atomic operations and fences. Every atomic operation is sequentially consistent at device scope, which
//! satisfies whatever order and scope it asks for.

use engine::ops::{Op, Width};
use spirv::Op as Spv;

use super::Translator;
use crate::ir::{Kind, Transfer, Value};
use crate::spirv::log::{Problem, Result};
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// Where an atomic operation gets a value.
#[derive(Clone, Copy)]
pub(super) enum Given {
    /// The instruction's operand with this index.
    Operand(usize),
    Constant(u64),
    Value(Value),
}

impl Translator<'_> {
    pub(super) fn atomic_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let given = Given::Operand(5);
        let (operation, value) = match op {
            Spv::MemoryBarrier => {
                self.b.emit(Kind::Fence, Width::W32, &[]);
                return Some(Ok(()));
            }
            Spv::AtomicStore | Spv::AtomicFlagClear => return Some(self.atomic_store(inst)),
            Spv::AtomicFlagTestAndSet => return Some(self.test_and_set(inst)),
            Spv::AtomicCompareExchange | Spv::AtomicCompareExchangeWeak => {
                return Some(self.atomic_result(inst, Op::CompareExchange, [Given::Operand(6), Given::Operand(7)]));
            }
            Spv::AtomicLoad => (Op::Copy, Given::Constant(0)),
            Spv::AtomicIIncrement => (Op::Add, Given::Constant(1)),
            Spv::AtomicIDecrement => (Op::Sub, Given::Constant(1)),
            Spv::AtomicExchange => (Op::Exchange, given),
            Spv::AtomicIAdd => (Op::Add, given),
            Spv::AtomicISub => (Op::Sub, given),
            Spv::AtomicSMin => (Op::MinS, given),
            Spv::AtomicUMin => (Op::MinU, given),
            Spv::AtomicSMax => (Op::MaxS, given),
            Spv::AtomicUMax => (Op::MaxU, given),
            Spv::AtomicAnd => (Op::And, given),
            Spv::AtomicOr => (Op::Or, given),
            Spv::AtomicXor => (Op::Xor, given),
            Spv::AtomicFAddEXT => (Op::FAdd, given),
            Spv::AtomicFMinEXT => (Op::Fmin, given),
            Spv::AtomicFMaxEXT => (Op::Fmax, given),
            _ => return None,
        };
        Some(self.atomic_result(inst, operation, [value; 2]))
    }

    /// Applies `operation` at the pointer `target`, with its value and the value that it expects, and gives the old value.
    pub(super) fn atomic(
        &mut self,
        inst: &Inst,
        target: Id,
        number: Number,
        operation: Op,
        sources: [Given; 2],
    ) -> Result<Value> {
        if !matches!(number, Number::Int(32 | 64) | Number::Float(32 | 64)) {
            return Err(Problem::unsupported(format_args!("an atomic operation on {} bits", number.bits())));
        }
        let ([region, offset], _) = self.pointer(target)?;
        let mut args = [region, offset, region, region];
        for (arg, source) in args[2..].iter_mut().zip(sources) {
            *arg = match source {
                Given::Operand(index) => self.scalar(inst.word(index)?)?.1,
                Given::Constant(bits) => self.b.constant(number.width(), bits),
                Given::Value(value) => value,
            };
            self.b.mistyped |= self.b.width(*arg) != number.width();
        }
        let access = Transfer::of(number.bytes() as u8);
        if self.module.is_big_endian() {
            return Ok(self.swapped_atomic(operation, access, args));
        }
        Ok(self.b.emit(Kind::Atomic(operation, access), number.width(), &args))
    }

    /// For an instruction whose result is the old value.
    fn atomic_result(&mut self, inst: &Inst, operation: Op, sources: [Given; 2]) -> Result<()> {
        let (number, _) = self.module.numbers(inst.word(0)?)?;
        let old = self.atomic(inst, inst.word(2)?, number, operation, sources)?;
        self.define(inst, &[old])
    }

    /// Without a value, it clears a flag.
    fn atomic_store(&mut self, inst: &Inst) -> Result<()> {
        let (number, source) = match inst.word(3) {
            Ok(value) => (self.scalar(value)?.0, Given::Operand(3)),
            Err(_) => (Number::Int(32), Given::Constant(0)),
        };
        self.atomic(inst, inst.word(0)?, number, Op::Exchange, [source; 2]).map(drop)
    }

    fn test_and_set(&mut self, inst: &Inst) -> Result<()> {
        let old = self.atomic(inst, inst.word(2)?, Number::Int(32), Op::Exchange, [Given::Constant(1); 2])?;
        let was_set = self.b.immediate(Op::Ne, old, 0);
        self.define(inst, &[was_set])
    }
}
