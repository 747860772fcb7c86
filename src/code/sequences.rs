//! Finds the ends of counted loops, whose step, test and back edge can share one dispatch.

use super::opcode::Opcode;
use crate::exec::Levels;
use crate::exec::handlers::{BranchIf, Repeat, RepeatInto, Scalar, Sequence};
use crate::ops::table::{narrow, wide};
use crate::ops::{Op, Width};

/// A handler for the verified instruction at `pc` and those that it leads to, if they are such an end.
pub fn starting_at(instrs: &[(Opcode, [u32; 8])], pc: usize) -> Option<Levels> {
    let opcode = |pc: usize| instrs.get(pc).map(|instr| instr.0);
    let Opcode::Scalar(Op::Add, width) = opcode(pc)? else { return None };
    let (test, is_at_top) = match opcode(pc + 1)? {
        Opcode::Repeat => (opcode(instrs[pc + 1].1[0] as usize)?, true),
        test if opcode(pc + 2)? == Opcode::Repeat => (test, false),
        _ => return None,
    };
    macro_rules! among {
        ($($width:ident $rows:ident: $($row:ident)*;)*) => {
            match (test, width) {
                $($((Opcode::BranchIf(Op::$row, Width::$width), Width::$width) => Some(match is_at_top {
                    true => Levels::of::<Sequence<Scalar<$rows::Add>, RepeatInto<BranchIf<$rows::$row>>>>(),
                    false => Levels::of::<Sequence<Scalar<$rows::Add>, Sequence<BranchIf<$rows::$row>, Repeat>>>(),
                }),)*)*
                $((_, Width::$width) if is_at_top => Some(Levels::of::<Sequence<Scalar<$rows::Add>, Repeat>>()),)*
                _ => None,
            }
        };
    }
    among! {
        W32 narrow: Eq Ne LtU LtS LeU LeS;
        W64 wide: Eq Ne LtU LtS;
    }
}
