//! Finds the ends of counted loops, whose step, test and back edge can share one dispatch.

use super::opcode::Opcode;
use crate::exec::Levels;
use crate::exec::handlers::{BranchIf, Handler, Repeat, Scalar, Sequence, Taken};
use crate::ops::table::{narrow, wide};
use crate::ops::{Op, Width};

/// Where a loop has its test.
#[derive(Clone, Copy)]
enum Test {
    AtTop,
    /// At the bottom, where it jumps to the back edge.
    JumpsBack,
    /// At the bottom, where it falls into the back edge.
    JumpsOut,
}

impl Test {
    fn handler<Step: Handler, Branch: Handler>(self) -> Levels {
        match self {
            Self::AtTop => Levels::of::<Sequence<Step, Taken<Repeat, Branch>>>(),
            Self::JumpsBack => Levels::of::<Sequence<Step, Taken<Branch, Repeat>>>(),
            Self::JumpsOut => Levels::of::<Sequence<Step, Sequence<Branch, Repeat>>>(),
        }
    }
}

/// A handler for the verified instruction at `pc` and those that it leads to, if they are such an end.
pub fn starting_at(instrs: &[(Opcode, [u32; 8])], pc: usize) -> Option<Levels> {
    let opcode = |pc: usize| instrs.get(pc).map(|instr| instr.0);
    let Opcode::Scalar(Op::Add, width) = opcode(pc)? else { return None };
    let (second, operands) = *instrs.get(pc + 1)?;
    let (test, shape) = match (second, opcode(operands[0] as usize)) {
        (Opcode::Repeat, Some(test)) => (test, Test::AtTop),
        (Opcode::BranchIf(..), Some(Opcode::Repeat)) => (second, Test::JumpsBack),
        _ if opcode(pc + 2)? == Opcode::Repeat => (second, Test::JumpsOut),
        _ => return None,
    };
    macro_rules! among {
        ($($width:ident $rows:ident: $($row:ident)*;)*) => {
            match (test, width) {
                $($((Opcode::BranchIf(Op::$row, Width::$width), Width::$width) => {
                    Some(shape.handler::<Scalar<$rows::Add>, BranchIf<$rows::$row>>())
                })*)*
                _ => None,
            }
        };
    }
    among! {
        W32 narrow: Eq Ne LtU LtS LeU LeS;
        W64 wide: Eq Ne LtU LtS;
    }
}
