//! Skips the widening of uniform values. Their registers hold them zero-extended, so they can be read as 64 bits.

use alloc::vec::Vec;

use crate::ir::{Function, Kind, Value};
use crate::ops::Op;

/// Afterwards an operation's operands, and an access's base, can be narrower than it expects.
pub fn skip(function: &mut Function) {
    let listed: Vec<Value> = function.listed().collect();
    for value in listed {
        let count = match function[value].kind {
            Kind::Op(..) => function.args(value).len(),
            kind if kind.access().is_some() => 2,
            _ => 0,
        };
        for position in 0..count {
            let arg = function.args(value)[position];
            if let Some([narrow]) = function.operands(arg, Op::WidenU).filter(|_| !function[arg].varying) {
                function.args_mut(value)[position] = narrow;
            }
        }
    }
}
