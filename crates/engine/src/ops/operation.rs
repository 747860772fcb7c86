//! The machinery behind the table: each entry becomes an [`Op`](super::Op) and, for each width, a type that implements
//! [`Operation`].

use super::Lane;
use super::Width;

/// One operation at one width. Operands that it lacks have the type `()`.
pub trait Operation: 'static {
    /// The first operand.
    type A: Lane;
    /// The second operand.
    type B: Lane;
    /// The third operand.
    type C: Lane;
    /// The result.
    type Out: Lane;
    /// The operation's name.
    const OP: super::table::Op;
    /// Whether the crate's features include this entry.
    const ENABLED: bool = Self::A::ENABLED && Self::B::ENABLED && Self::C::ENABLED && Self::Out::ENABLED;
    /// Whether [`quick`](Self::quick) differs from [`apply`](Self::apply).
    const HAS_QUICK: bool = false;

    /// The operation's meaning.
    fn apply(a: Self::A, b: Self::B, c: Self::C) -> Self::Out;

    /// A branch-free form that gives either the result of `apply` or NaN.
    #[inline(always)]
    fn quick(a: Self::A, b: Self::B, c: Self::C) -> Self::Out {
        Self::apply(a, b, c)
    }

    /// The same result, computed for a CPU that has a fused multiply-add.
    #[inline(always)]
    fn fused(a: Self::A, b: Self::B, c: Self::C) -> Self::Out {
        Self::quick(a, b, c)
    }

    /// [`apply`](Self::apply) on register contents.
    #[inline(always)]
    fn on_bits(a: u64, b: u64, c: u64) -> u64 {
        #[inline(always)]
        fn lane<L: Lane>(bits: u64) -> L {
            L::from_word(super::Word::from_u64(bits))
        }
        super::Word::to_u64(Self::apply(lane(a), lane(b), lane(c)).to_word())
    }
}

/// An entry's [`on_bits`](Operation::on_bits).
pub type Meaning = fn(u64, u64, u64) -> u64;

#[cfg(feature = "alloc")]
pub(super) const fn meaning<R: Operation>() -> Option<Meaning> {
    if R::ENABLED { Some(R::on_bits) } else { None }
}

/// The register sizes that an entry takes and gives.
#[derive(Clone, Copy)]
pub struct Signature {
    /// One size for each operand that the entry has.
    pub operands: [Option<Width>; 3],
    /// The size of the result.
    pub result: Width,
    /// Whether the result is a truth value.
    pub is_test: bool,
}

impl Signature {
    /// In one byte, to spare flash: for each operand its number of 32-bit words, then a wide result, then a test.
    pub(super) const fn packed<R: Operation>() -> u8 {
        const fn words<L: Lane>() -> u8 {
            (size_of::<L::Word>() / 4) as u8
        }
        let operands = words::<R::A>() | words::<R::B>() << 2 | words::<R::C>() << 4;
        operands | (words::<R::Out>() / 2) << 6 | (R::Out::IS_BOOL as u8) << 7
    }

    pub(super) const fn unpack(bits: u8) -> Self {
        const fn operand(words: u8) -> Option<Width> {
            match words & 3 {
                0 => None,
                1 => Some(Width::W32),
                _ => Some(Width::W64),
            }
        }
        Self {
            operands: [operand(bits), operand(bits >> 2), operand(bits >> 4)],
            result: if bits & 1 << 6 != 0 { Width::W64 } else { Width::W32 },
            is_test: bits & 1 << 7 != 0,
        }
    }
}

impl super::table::Op {
    /// Whether at 32 bits it gives its operand back.
    #[inline]
    pub const fn changes_only_width(self) -> bool {
        matches!(self, Self::WidenU | Self::WidenS | Self::Narrow | Self::FWiden | Self::FNarrow)
    }

    #[inline]
    pub const fn is_commutative(self) -> bool {
        use super::table::Op::{Add, And, Eq, FAdd, FEq, FMul, MaxS, MaxU, MinS, MinU, Mul, Ne, Or, Xor};
        matches!(self, Add | Mul | And | Or | Xor | MinU | MinS | MaxU | MaxS | Eq | Ne | FAdd | FMul | FEq)
    }

    /// Whether there are instructions that take many values through it: across a sub-group, or over a loop's turns.
    #[inline]
    pub const fn combines(self) -> bool {
        use super::table::Op::{Add, And, FAdd, FMul, Fmax, Fmin, MaxS, MaxU, MinS, MinU, Mul, Or, Xor};
        matches!(self, Add | Mul | MinU | MinS | MaxU | MaxS | And | Or | Xor | FAdd | FMul | Fmin | Fmax)
    }

    /// Whether its lane loop is about as fast as an addition's.
    #[inline]
    pub const fn is_cheap(self) -> bool {
        use super::table::Op::*;
        matches!(self, Copy | Select | Add | Sub | Mul | MulAdd | MinU | MinS | MaxU | MaxS | Abs | And | Or | Xor)
            || matches!(self, BitSelect | Shl | ShrU | ShrS | Rotate | ExtendSign | WidenU | WidenS | Narrow)
            || matches!(self, Eq | Ne | LtU | LtS | LeU | LeS | FEq | FLt | FLe | FUnordered | FFromS32 | FToS32)
            || matches!(self, FAdd | FSub | FMul | FMulAdd | FMulSub | FSubMul | Fma | Fmin | Fmax)
    }
}

#[cfg(feature = "alloc")]
impl super::Op {
    /// Computes the operation on constants, or gives `None` if its feature is off.
    pub fn fold(self, width: Width, [a, b, c]: [u64; 3]) -> Option<u64> {
        Self::MEANINGS[self as usize][width as usize].map(|meaning| meaning(a, b, c))
    }
}

/// Expands the table. The entries are compiled twice, once with each module's `use` items in scope.
macro_rules! operations {
    (
        mod narrow { $($narrow:item)* }
        mod wide { $($wide:item)* }
        $($(#[$doc:meta])* $name:ident $operands:tt -> $out:ty = $meaning:expr $(, $form:ident $other:expr)?;)*
    ) => {
        /// The name of an operation. With a [`Width`](super::Width) it selects an entry.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "an entry's function is its description")]
        pub enum Op {
            $($(#[$doc])* $name,)*
        }

        /// For each operation and width, what a `const fn` gives for its type. `narrow` and `wide` must be in scope.
        macro_rules! table_of {
            ($function:ident, $flag:expr) => {
                &[$([$function::<narrow::$name, { $flag }>(), $function::<wide::$name, { $flag }>()]),*]
            };
        }
        pub(crate) use table_of;

        impl Op {
            /// Every operation.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// By operation and width. An entry whose feature is off has none.
            #[cfg(feature = "alloc")]
            pub const MEANINGS: &[[Option<super::Meaning>; 2]] =
                &[$([super::operation::meaning::<narrow::$name>(), super::operation::meaning::<wide::$name>()]),*];

            /// The sizes of its operands and result.
            #[inline]
            pub const fn signature(self, width: super::Width) -> super::Signature {
                use super::Signature;
                static ALL: &[[u8; 2]] = &[$([Signature::packed::<narrow::$name>(), Signature::packed::<wide::$name>()]),*];
                Signature::unpack(ALL[self as usize][width as usize])
            }
        }

        /// The entries at 32 bits.
        pub mod narrow {
            $($narrow)*
            $(crate::ops::operation::operations!(@entry $name $operands $out, $meaning $(, $form $other)?);)*
        }

        /// The entries at 64 bits.
        pub mod wide {
            $($wide)*
            $(crate::ops::operation::operations!(@entry $name $operands $out, $meaning $(, $form $other)?);)*
        }
    };
    (@entry $name:ident ($a:ty) $($rest:tt)*) => {
        crate::ops::operation::operations!(@impl $name (a: $a, _b: (), _c: ()) (a) $($rest)*);
    };
    (@entry $name:ident ($a:ty, $b:ty) $($rest:tt)*) => {
        crate::ops::operation::operations!(@impl $name (a: $a, b: $b, _c: ()) (a, b) $($rest)*);
    };
    (@entry $name:ident ($a:ty, $b:ty, $c:ty) $($rest:tt)*) => {
        crate::ops::operation::operations!(@impl $name (a: $a, b: $b, c: $c) (a, b, c) $($rest)*);
    };
    (
        @impl $name:ident ($a:ident: $ta:ty, $b:ident: $tb:ty, $c:ident: $tc:ty) $call:tt
        $out:ty, $meaning:expr $(, quick $quick:expr)? $(, fused $fused:expr)? $(, when $enabled:expr)?
    ) => {
        #[doc(hidden)]
        pub struct $name;

        #[allow(clippy::redundant_closure_call, clippy::unnecessary_cast, reason = "entries are written for both widths")]
        impl crate::ops::Operation for $name {
            type A = $ta;
            type B = $tb;
            type C = $tc;
            type Out = $out;
            $(const ENABLED: bool = $enabled;)?

            const OP: super::Op = super::Op::$name;

            #[inline(always)]
            fn apply($a: $ta, $b: $tb, $c: $tc) -> $out {
                ($meaning)$call
            }

            $(
                const HAS_QUICK: bool = true;

                #[inline(always)]
                fn quick($a: $ta, $b: $tb, $c: $tc) -> $out {
                    ($quick)$call
                }
            )?

            $(
                // Stable Rust reaches the hardware instruction only through `std`.
                #[cfg(feature = "std")]
                #[inline(always)]
                fn fused($a: $ta, $b: $tb, $c: $tc) -> $out {
                    ($fused)$call
                }
            )?
        }
    };
}

pub(super) use operations;
