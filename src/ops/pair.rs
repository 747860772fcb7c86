//! Pairs of rows that one instruction can do, which saves every lane a store and a load.
//!
//! A pair has no meaning of its own: it is one row applied to the result of another. Each costs a handler, so only
//! those that are common in kernels are listed.

use core::marker::PhantomData;

use super::table::{Op, narrow, wide};
use super::{Lane, Row, RowVisitor, Width, Word};

/// `Outer(Inner(a, b), c)`, or without `b` if the inner row has one operand.
pub struct Pair<Inner, Outer>(PhantomData<(Inner, Outer)>);

impl<Inner: Row<C = ()>, Outer: Row<C = ()>> Row for Pair<Inner, Outer> {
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
    ($($width:ident $rows:ident { $($outer:ident: $($inner:ident)*;)* })*) => {
        /// Calls `visitor` with the row that is `outer` of `inner`, if that pair is listed.
        pub fn visit_pair<V: RowVisitor>(inner: Op, outer: Op, width: Width, visitor: V) -> Option<V::Output> {
            match (width, outer, inner) {
                $($($(
                    (Width::$width, Op::$outer, Op::$inner) => Some(visitor.visit::<Pair<$rows::$inner, $rows::$outer>>()),
                )*)*)*
                _ => None,
            }
        }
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
        Xor: Shl ShrU;
        FAdd: FAdd;
        FMul: FAdd FSub FMul;
    }
}

/// Whether one instruction can do `outer` of `inner`.
pub fn is_pair(inner: Op, outer: Op, width: Width) -> bool {
    struct Exists;

    impl RowVisitor for Exists {
        type Output = ();

        fn visit<R: Row>(self) {}
    }

    visit_pair(inner, outer, width, Exists).is_some()
}
