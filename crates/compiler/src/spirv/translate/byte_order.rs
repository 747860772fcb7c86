//! A big-endian device, which the OpenCL driver is on a big-endian host.
//!
//! The engine's accesses are little-endian on every host, and the passes rely on that. So the reader alone knows of
//! another order: it reverses each number between a value and its **stored form**, in memory and among the arguments.
//! Copies move stored forms as they are.

use engine::ops::Op;

use super::Translator;
use crate::ir::{Kind, Transfer, Value};

impl Translator<'_> {
    /// Turns a number of `size` bytes into its stored form, or back.
    pub(super) fn in_device_order(&mut self, value: Value, size: u32) -> Value {
        if !self.module.is_big_endian() || size == 1 {
            return value;
        }
        let swapped = self.b.unary(Op::SwapBytes, value);
        self.b.extract_bits(swapped, self.b.width(value).bits().saturating_sub(8 * size), 8 * size)
    }

    /// An atomic operation on a big-endian number, with the arguments and the result of [`Kind::Atomic`].
    pub(super) fn swapped_atomic(&mut self, mut operation: Op, access: Transfer, mut args: [Value; 4]) -> Value {
        if matches!(operation, Op::Copy | Op::Exchange | Op::CompareExchange | Op::And | Op::Or | Op::Xor) {
            // These treat all bytes alike.
            args[2..].iter_mut().for_each(|arg| *arg = self.in_device_order(*arg, access.size.into()));
        } else {
            (operation, args[3]) = (Op::OnSwapped, self.b.constant(access.width(), operation as u64));
        }
        let old = self.b.emit(Kind::Atomic(operation, access), access.width(), &args);
        self.in_device_order(old, access.size.into())
    }
}
