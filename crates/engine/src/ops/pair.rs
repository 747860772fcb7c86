//! Pairs of entries that one instruction can do, which saves every lane a store and a load.
//!
//! A pair has no meaning of its own: it is one entry applied to the result of another. Each costs a handler, so only
//! those that are common in kernels are listed.

use core::marker::PhantomData;

use super::{Lane, Op, Operation, Width, Word};

/// `Outer(Inner(a, b), c)`, or without `b` if the inner entry has one operand.
#[cfg_attr(small, allow(dead_code, reason = "a microcontroller has no handlers for pairs"))]
pub struct Pair<Inner, Outer>(PhantomData<(Inner, Outer)>);

impl<Inner: Operation<C = ()>, Outer: Operation<C = ()>> Operation for Pair<Inner, Outer> {
    type A = Inner::A;
    type B = Inner::B;
    type C = Outer::B;
    type Out = Outer::Out;

    const OP: Op = Outer::OP;

    #[inline(always)]
    fn apply(a: Self::A, b: Self::B, c: Self::C) -> Self::Out {
        let first = Inner::apply(a, b, ()).to_word().to_u64();
        Outer::apply(Lane::from_word(Word::from_u64(first)), c, ())
    }
}

macro_rules! pairs {
    ($($width:ident $table:ident { $($outer:ident: $($inner:ident)*;)* })*) => {
        /// Whether one instruction can do `outer` of `inner`.
        pub fn is_pair(inner: Op, outer: Op, width: Width) -> bool {
            matches!((inner, outer, width), $($($((Op::$inner, Op::$outer, Width::$width))|*)|*)|*)
        }

        /// As `table_of`, but for one pair, and `None` if that is not listed.
        #[cfg(not(small))]
        macro_rules! among_pairs {
            ($function:ident, $flag:expr, $pair:expr) => {
                match $pair {
                    $($($((Op::$inner, Op::$outer, Width::$width) => {
                        const { $function::<crate::ops::pair::Pair<$table::$inner, $table::$outer>, { $flag }>() }
                    })*)*)*
                    _ => None,
                }
            };
        }
        #[cfg(not(small))]
        pub(crate) use among_pairs;
    };
}

// Each outer operation, with the inner ones that it can take in.
pairs! {
    W32 narrow {
        Add: Add Sub And Xor Shl ShrU Rotate Abs;
        Sub: Add Sub;
        Mul: Add Xor;
        And: Add Sub And Xor ShrU;
        Or: Or And Shl ShrU;
        Xor: Xor And Shl ShrU Rotate;
        Shl: Add And;
        ShrU: Add Mul MulHighU;
        Rotate: Add Xor;
        MinS: MaxS MinS Add;
        MaxS: MinS MaxS Add;
        FAdd: FAdd FSub;
        FSub: FAdd FSub;
        FMul: FAdd FSub FMul FFromS32;
        Fmin: Fmax;
    }
    W64 wide {
        Add: Add Xor Rotate;
        And: Xor ShrU;
        Xor: Xor And Shl ShrU Rotate;
        Rotate: Xor;
        FAdd: FAdd;
        FMul: FAdd FSub FMul;
    }
}
