//! Which handler runs each opcode.
//!
//! It is all `const`, so that a kernel in static data holds only the handlers that it uses.

use super::isa::Levels;
use super::memory::handlers as memory;
#[cfg(small)]
use super::small::{Blend, SplitIf, Uniform, Varying, is_common};
use super::{control, subgroup};
use crate::bytecode::{Datum, Opcode, Path};
use crate::ops::table::{narrow, table_of, wide};
use crate::ops::{Lane, Op, Operation, Width, Word};
#[cfg(not(small))]
use {
    super::arithmetic::{Blend, Uniform, Varying},
    super::control::SplitIf,
    super::{straggler, turns},
    crate::ops::pair::among_pairs,
};

/// A handler for each operation and width.
type Handlers = &'static [[Option<Levels>; 2]];

/// Evaluates `$output` with `$word` standing for the register word of a width.
macro_rules! by_width {
    ($width:expr, $word:ident => $output:expr) => {
        match $width {
            Width::W32 => {
                type $word = u32;
                $output
            }
            Width::W64 => {
                type $word = u64;
                $output
            }
        }
    };
}

/// Evaluates `$output` with `$stored` standing for the type of a datum, if that is among those listed.
macro_rules! by_datum {
    ($datum:expr, [$($name:ident $type:ty),*], $stored:ident => $output:expr) => {
        match $datum {
            $(Datum::$name => {
                type $stored = $type;
                $output
            })*
            #[allow(unreachable_patterns, reason = "some lists are whole")]
            _ => return None,
        }
    };
}

/// `None` if there is no such instruction, or its feature is off. With `SHARED`, a microcontroller has one handler for
/// all the rare operations, which takes less flash if any of them may be wanted.
#[inline]
pub(super) const fn bind<const SHARED: bool>(opcode: Opcode) -> Option<Levels> {
    const fn among(handlers: Handlers, op: Op, width: Width) -> Option<Levels> {
        handlers[op as usize][width as usize]
    }
    Some(match opcode {
        Opcode::Uniform(op, width) => return among(const { table_of!(uniform, SHARED) }, op, width),
        Opcode::Varying(op, width) => return among(const { table_of!(varying, SHARED) }, op, width),
        Opcode::BranchIf(op, width) => return among(const { table_of!(test, false) }, op, width),
        Opcode::SplitIf(op, width) => return among(const { table_of!(test, true) }, op, width),
        Opcode::Blend(width) => by_width!(width, W => Levels::of::<Blend<W>>()),
        Opcode::Jump => Levels::of::<control::Jump>(),
        Opcode::Repeat => Levels::of::<control::Repeat>(),
        Opcode::Return => Levels::of::<control::Return>(),
        Opcode::Unreachable => Levels::of::<control::Unreachable>(),
        Opcode::Barrier => Levels::of::<control::Barrier>(),
        Opcode::Yield => Levels::of::<control::Yield>(),
        Opcode::Fence => Levels::of::<memory::Fence>(),
        Opcode::AddressOf => Levels::of::<memory::AddressOf>(),
        Opcode::RegionAt => Levels::of::<memory::RegionAt>(),
        Opcode::SpaceOf => Levels::of::<memory::SpaceOf>(),
        Opcode::Survey(index) => by_width!(index, X => Levels::of::<memory::Survey<X>>()),
        Opcode::Load(path, datum, index) => return by_width!(index, X => load::<X>(path, datum)),
        Opcode::Store(path, datum, index) => return by_width!(index, X => store::<X>(path, datum)),
        Opcode::Atomic(op, datum, index) => return by_width!(index, X => atomic::<X>(op, datum)),
        Opcode::Combine(op, width) if cfg!(feature = "collectives") => {
            return among(const { table_of!(combining, false) }, op, width);
        }
        Opcode::Shuffle(_) if cfg!(feature = "collectives") => Levels::of::<subgroup::Shuffle>(),
        #[cfg(feature = "printf")]
        Opcode::Print => Levels::of::<memory::Print>(),
        #[cfg(feature = "check")]
        Opcode::Probe(None) => Levels::of::<memory::Probe<false>>(),
        #[cfg(feature = "check")]
        Opcode::Probe(Some(_)) => Levels::of::<memory::Probe<true>>(),
        _ => return shortcut(opcode),
    })
}

/// The instructions that only save time. A microcontroller has none.
#[inline]
const fn shortcut(opcode: Opcode) -> Option<Levels> {
    #[cfg(not(small))]
    return Some(match opcode {
        Opcode::UniformPair(inner, outer, width) => return among_pairs!(uniform, false, (inner, outer, width)),
        Opcode::VaryingPair(inner, outer, width) => return among_pairs!(varying, false, (inner, outer, width)),
        Opcode::IfStraggling => Levels::of::<straggler::IfStraggling>(),
        Opcode::SingleOut => Levels::of::<straggler::SingleOut>(),
        Opcode::Pick => Levels::of::<straggler::Pick>(),
        Opcode::Spread => Levels::of::<turns::Spread>(),
        Opcode::Keep => Levels::of::<turns::Keep>(),
        Opcode::Fold(op, width) => return (const { table_of!(combining, true) })[op as usize][width as usize],
        Opcode::Locate(true) => Levels::of::<memory::Locate<true>>(),
        Opcode::Locate(false) => Levels::of::<memory::Locate<false>>(),
        Opcode::Together(_) | Opcode::Stream => Levels::of::<control::Decline<false>>(),
        Opcode::Sum => Levels::of::<control::Decline<true>>(),
        _ => return None,
    });
    #[cfg(small)]
    {
        let _ = opcode;
        None
    }
}

// These four are evaluated as the engine is compiled, so the handlers that they decline never reach the binary.

const fn uniform<R: Operation, const SHARED: bool>() -> Option<Levels> {
    const { own_or_shared::<R>(Levels::of::<Uniform<R>>(), SHARED) }
}

const fn varying<R: Operation, const SHARED: bool>() -> Option<Levels> {
    const { own_or_shared::<R>(Levels::of::<Varying<R>>(), SHARED) }
}

const fn test<R: Operation, const SPLITS: bool>() -> Option<Levels> {
    // Code for a microcontroller computes a test of 64 bits before its branch.
    match R::ENABLED && <R::Out as Lane>::IS_BOOL && (!crate::SMALL || size_of::<R::A>() == 4) {
        true if SPLITS => Some(Levels::of::<SplitIf<R>>()),
        true => Some(Levels::of::<control::BranchIf<R>>()),
        false => None,
    }
}

const fn combining<R: Operation, const FOLDS: bool>() -> Option<Levels> {
    const {
        match R::ENABLED && R::OP.combines() {
            #[cfg(not(small))]
            true if FOLDS => Some(Levels::of::<turns::Fold<R>>()),
            true => Some(Levels::of::<subgroup::Combine<R>>()),
            false => None,
        }
    }
}

const fn own_or_shared<R: Operation>(own: Levels, shared: bool) -> Option<Levels> {
    #[cfg(all(small, feature = "alloc"))]
    let own = if shared && !is_common::<R>() { Levels::of::<super::small::AnyOperation>() } else { own };
    let _ = shared;
    if R::ENABLED { Some(own) } else { None }
}

const fn load<X: Word>(path: Path, datum: Datum) -> Option<Levels> {
    by_datum!(datum, [U8 u8, I8 i8, U16 u16, I16 i16, U32 u32, U64 u64], T => Some(match path {
        Path::Uniform => Levels::of::<memory::LoadUniform<T, X>>(),
        Path::Varying => Levels::of::<memory::Load<T, X>>(),
        Path::Private => Levels::of::<memory::LoadPrivate<T, X>>(),
        Path::Each => Levels::of::<memory::LoadEach<T, X>>(),
    }))
}

const fn store<X: Word>(path: Path, datum: Datum) -> Option<Levels> {
    by_datum!(datum, [U8 u8, U16 u16, U32 u32, U64 u64], T => Some(match path {
        Path::Uniform => Levels::of::<memory::StoreUniform<T, X>>(),
        Path::Varying => Levels::of::<memory::Store<T, X>>(),
        Path::Private => Levels::of::<memory::StorePrivate<T, X>>(),
        Path::Each => Levels::of::<memory::StoreEach<T, X>>(),
    }))
}

const fn atomic<X: Word>(op: Op, datum: Datum) -> Option<Levels> {
    macro_rules! among {
        ($($name:ident)*) => {
            match (op, datum) {
                $((Op::$name, Datum::U32) if narrow::$name::ENABLED => Some(Levels::of::<memory::Atomic<narrow::$name, u32, X>>()),)*
                $((Op::$name, Datum::U64) if wide::$name::ENABLED => Some(Levels::of::<memory::Atomic<wide::$name, u64, X>>()),)*
                _ => None,
            }
        };
    }
    among!(Copy Exchange CompareExchange OnSwapped Add Sub Mul MinU MinS MaxU MaxS And Or Xor FAdd FMul Fmin Fmax)
}
