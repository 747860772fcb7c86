//! The instruction set: for each opcode, its handler and what its operands must be.

use crate::exec::handlers::{self as h, Handler};
use crate::exec::{Instr, Levels};
use crate::ir::Access;
use crate::limits::HAS_ROOM;
use crate::ops::table::{narrow, wide};
use crate::ops::{Lane, Op, Row, RowVisitor, Width, Word, visit_pair};

/// Which handler serves a load or store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    /// Everything is uniform.
    Scalar,
    /// The region is uniform and the index varying.
    Lanes,
    /// The region is a private variable.
    Private,
    /// The region is varying.
    Each,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Scalar(Op, Width),
    Lanes(Op, Width),
    /// The inner row and the outer one, as in the next.
    ScalarPair(Op, Op, Width),
    LanesPair(Op, Op, Width),
    Blend(Width),
    Jump,
    BranchIf(Op, Width),
    SplitIf(Op, Width),
    Repeat,
    IfStraggling,
    SingleOut,
    Pick,
    Return,
    Unreachable,
    Barrier,
    Fence,
    AddressOf,
    RegionAt,
    SpaceOf,
    #[cfg(feature = "printf")]
    Print,
    /// With the width of its result, if it has one.
    #[cfg(feature = "check")]
    Probe(Option<Width>),
    Survey(Width),
    Combine(Op, Width),
    Shuffle(Width),
    Yield,
    /// With the widths of the value and of the index.
    Direct(Width, Width),
    /// With the number of loads or stores that follow.
    LoadBundle(Access, u8),
    StoreBundle(Access, u8),
    /// With the width of the index, as in the next three.
    Stream(Access, Width),
    Load(Path, Access, Width),
    Store(Path, Access, Width),
    Atomic(Op, Access, Width),
}

/// What an operand must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Unused,
    Number,
    /// An instruction further on.
    Ahead,
    /// This instruction or an earlier one.
    Behind,
    Uniform,
    Varying(Width),
    /// A uniform register, or a varying one of this width.
    Either(Width),
    /// The same, or a borrowed register.
    Source(Width),
    /// Any register that is not borrowed.
    Any,
    /// Zero, or a borrowed register that is set.
    Loan(Width),
    /// The first of the uniform registers that a stream keeps.
    State,
}

impl Operand {
    pub fn is_register(self) -> bool {
        !matches!(self, Self::Unused | Self::Number | Self::Ahead | Self::Behind)
    }
}

impl Opcode {
    /// Whether its first operand is the place of an instruction.
    pub fn jumps(self) -> bool {
        matches!(self.operands()[0], Operand::Ahead | Operand::Behind)
    }

    pub fn operands(self) -> [Operand; 8] {
        use Operand::{Ahead, Any, Behind, Either, Loan, Number, Source, State, Uniform, Unused, Varying};
        let of_row = |first: Operand, op: Op, width, form: fn(Width) -> Operand, fifth| {
            let [a, b, c] = op.signature(width).operands.map(|width| width.map_or(Unused, form));
            [first, a, b, c, fifth, Unused, Unused, Unused]
        };
        let two = |a, b| [a, b, Unused, Unused, Unused, Unused, Unused, Unused];
        let of_access = |path, access: Access, index, is_load: bool| {
            let (region, index, survey, data) = match path {
                Path::Scalar => (Uniform, Uniform, Unused, Uniform),
                Path::Lanes if is_load => (Uniform, Varying(index), Uniform, Varying(access.width())),
                Path::Lanes => (Uniform, Varying(index), Uniform, Either(access.width())),
                Path::Private => (Uniform, Either(index), Unused, Either(access.width())),
                Path::Each => (Any, Any, Unused, Any),
            };
            let loan = if matches!(path, Path::Lanes | Path::Private) { Loan(access.width()) } else { Unused };
            let (result, value) = if is_load { (data, loan) } else { (Unused, data) };
            [result, region, Uniform, Uniform, index, survey, value, Number]
        };
        match self {
            Self::Scalar(op, width) => of_row(Uniform, op, width, |_| Uniform, Unused),
            Self::Lanes(op, width) => of_row(Varying(op.signature(width).result), op, width, Source, Unused),
            Self::ScalarPair(.., width) => of_row(Uniform, Op::MulAdd, width, |_| Uniform, Unused),
            Self::LanesPair(.., width) => of_row(Varying(width), Op::MulAdd, width, Source, Unused),
            Self::BranchIf(op, width) => of_row(Ahead, op, width, |_| Uniform, Number),
            Self::SplitIf(op, width) => of_row(Ahead, op, width, Either, Number),
            Self::Blend(width) => two(Varying(width), Either(width)),
            Self::Direct(..) | Self::LoadBundle(..) | Self::StoreBundle(..) => two(Unused, Unused),
            Self::Stream(..) => [State, Varying(Width::W32), Number, Unused, Unused, Unused, Unused, Unused],
            Self::Jump | Self::SingleOut => two(Ahead, Unused),
            Self::IfStraggling => two(Ahead, Uniform),
            Self::Pick => two(Uniform, Any),
            Self::Repeat => two(Behind, Number),
            Self::Return | Self::Unreachable | Self::Barrier | Self::Fence | Self::Yield => two(Unused, Unused),
            Self::AddressOf | Self::RegionAt | Self::SpaceOf => two(Any, Any),
            #[cfg(feature = "printf")]
            Self::Print => [Unused, Any, Any, Any, Any, Any, Unused, Unused],
            #[cfg(feature = "check")]
            Self::Probe(result) => {
                let shown = Either(Width::W64);
                [result.map_or(Unused, Varying), shown, shown, shown, shown, shown, shown, Number]
            }
            Self::Combine(_, width) => [Varying(width), Any, Any, Uniform, Unused, Unused, Unused, Unused],
            Self::Shuffle(width) => [Varying(width), Any, Either(Width::W32), Unused, Unused, Unused, Unused, Unused],
            Self::Survey(width) => two(Uniform, Varying(width)),
            Self::Load(path, access, index) => of_access(path, access, index, true),
            Self::Store(path, access, index) => of_access(path, access, index, false),
            Self::Atomic(_, access, index) => {
                let data = Either(access.width());
                [data, Any, Uniform, Uniform, Either(index), data, data, Number]
            }
        }
    }

    /// Whether the first operand is written.
    pub fn has_result(self) -> bool {
        matches!(self.operands()[0], Operand::Uniform | Operand::Varying(_) | Operand::Either(_) | Operand::Any)
    }

    /// Whether it only offers a faster way to do the instructions that follow.
    pub fn is_prefix(self) -> bool {
        matches!(self, Self::Direct(..) | Self::LoadBundle(..) | Self::StoreBundle(..) | Self::Stream(..))
    }

    /// The width of the result, if it is arithmetic on lanes.
    pub fn lanes_result(self) -> Option<Width> {
        match self {
            Self::Lanes(op, width) => Some(op.signature(width).result),
            Self::LanesPair(.., width) => Some(width),
            _ => None,
        }
    }

    pub fn falls_through(self) -> bool {
        !matches!(self, Self::Jump | Self::Repeat | Self::Return | Self::Unreachable)
    }

    /// Whether a fault can be blamed on it.
    pub fn has_site(self) -> bool {
        #[cfg(feature = "check")]
        if let Self::Probe(_) = self {
            return true;
        }
        matches!(
            self,
            Self::Load(..) | Self::Store(..) | Self::Atomic(..) | Self::Repeat | Self::Unreachable | Self::Barrier
        )
    }

    /// `None` if there is no such instruction, or its feature is off.
    pub fn bind(self, operands: [u32; 8], simd: bool) -> Option<Instr> {
        #[cfg(target_os = "none")]
        let operands = match self {
            Self::Scalar(op, width) | Self::Lanes(op, width) => crate::exec::AnyRow::naming(op, width, operands),
            _ => operands,
        };
        Some(Instr { handler: self.visit(Bind)?.pick(simd), operands })
    }

    /// Calls `visitor` with the type of the opcode's handler.
    pub fn visit<V: HandlerVisitor>(self, visitor: V) -> Option<V::Output> {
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
        Some(match self {
            Self::Scalar(op, width) | Self::Lanes(op, width) | Self::BranchIf(op, width) | Self::SplitIf(op, width) => {
                op.visit(width, OfRow(self, visitor))?
            }
            Self::Blend(width) => by_width!(width, W => visitor.visit::<h::Blend<W>>()),
            Self::Survey(width) => by_width!(width, X => visitor.visit::<h::Survey<X>>()),
            Self::Combine(..) | Self::Shuffle(_) if !cfg!(feature = "collectives") => return None,
            Self::Combine(op, width) => combine(op, width, visitor)?,
            Self::Shuffle(_) => visitor.visit::<h::Shuffle>(),
            Self::Yield => visitor.visit::<h::Yield>(),
            Self::Direct(..) | Self::LoadBundle(..) | Self::StoreBundle(..) | Self::Stream(..) if !HAS_ROOM => {
                return None;
            }
            Self::ScalarPair(..) | Self::LanesPair(..) if !HAS_ROOM => return None,
            Self::ScalarPair(inner, outer, width) | Self::LanesPair(inner, outer, width) => {
                visit_pair(inner, outer, width, OfRow(self, visitor))??
            }
            Self::LoadBundle(access, count) => load_bundle(access, count, visitor)?,
            Self::StoreBundle(access, count) => store_bundle(access, count, visitor)?,
            Self::Stream(access, index) => by_width!(index, X => stream::<X, V>(access, visitor)?),
            Self::Direct(value, index) => {
                by_width!(value, W => by_width!(index, X => visitor.visit::<h::Direct<W, X>>()))
            }
            Self::IfStraggling | Self::SingleOut | Self::Pick if !HAS_ROOM => return None,
            Self::IfStraggling => visitor.visit::<h::IfStraggling>(),
            Self::SingleOut => visitor.visit::<h::SingleOut>(),
            Self::Pick => visitor.visit::<h::Pick>(),
            Self::Jump => visitor.visit::<h::Jump>(),
            Self::Repeat => visitor.visit::<h::Repeat>(),
            Self::Return => visitor.visit::<h::Return>(),
            Self::Unreachable => visitor.visit::<h::Unreachable>(),
            Self::Barrier => visitor.visit::<h::Barrier>(),
            Self::Fence => visitor.visit::<h::Fence>(),
            Self::AddressOf => visitor.visit::<h::AddressOf>(),
            Self::RegionAt => visitor.visit::<h::RegionAt>(),
            Self::SpaceOf => visitor.visit::<h::SpaceOf>(),
            #[cfg(feature = "printf")]
            Self::Print => visitor.visit::<h::Print>(),
            #[cfg(feature = "check")]
            Self::Probe(None) => visitor.visit::<h::Probe<false>>(),
            #[cfg(feature = "check")]
            Self::Probe(Some(_)) => visitor.visit::<h::Probe<true>>(),
            Self::Load(path, access, index) => by_width!(index, X => load::<X, V>(path, access, visitor)?),
            Self::Store(path, access, index) => by_width!(index, X => store::<X, V>(path, access, visitor)?),
            Self::Atomic(op, access, index) => by_width!(index, X => atomic::<X, V>(op, access, visitor)?),
        })
    }
}

/// Derives something from whichever handler an [`Opcode`] names.
pub trait HandlerVisitor {
    type Output;

    fn visit<H: Handler>(self) -> Self::Output;
}

struct Bind;

impl HandlerVisitor for Bind {
    type Output = Levels;

    fn visit<H: Handler>(self) -> Levels {
        Levels::of::<H>()
    }
}

struct OfRow<V>(Opcode, V);

impl<V: HandlerVisitor> RowVisitor for OfRow<V> {
    type Output = Option<V::Output>;

    fn visit<R: Row>(self) -> Self::Output {
        let Self(opcode, visitor) = self;
        // The constant conditions keep handlers that can never be asked for out of the binary.
        if const { !R::ENABLED } {
            return None;
        }
        if const { <R::Out as Lane>::IS_BOOL } {
            match opcode {
                Opcode::BranchIf(..) => return Some(visitor.visit::<h::BranchIf<R>>()),
                Opcode::SplitIf(..) => return Some(visitor.visit::<h::SplitIf<R>>()),
                _ => {}
            }
        }
        #[cfg(target_os = "none")]
        if const { !crate::exec::is_common::<R>() } {
            return matches!(opcode, Opcode::Scalar(..) | Opcode::Lanes(..))
                .then(|| visitor.visit::<crate::exec::AnyRow>());
        }
        match opcode {
            Opcode::Scalar(..) | Opcode::ScalarPair(..) => Some(visitor.visit::<h::Scalar<R>>()),
            Opcode::Lanes(..) | Opcode::LanesPair(..) => Some(visitor.visit::<h::Lanes<R>>()),
            _ => None,
        }
    }
}

/// Picks among a load's or a store's handlers by path and by the type in memory.
macro_rules! by_path {
    ($path:expr, $access:expr, $visitor:expr, $handlers:tt, $($pattern:pat => $stored:ty),*) => {
        match ($access.size, $access.signed) {
            $($pattern => Some(by_path!(@one $path, $visitor, $stored, $handlers)),)*
            _ => None,
        }
    };
    (@one $path:expr, $visitor:expr, $stored:ty, [$scalar:ident, $lanes:ident, $private:ident, $each:ident]) => {
        match $path {
            Path::Scalar => $visitor.visit::<h::$scalar<$stored, X>>(),
            Path::Lanes => $visitor.visit::<h::$lanes<$stored, X>>(),
            Path::Private => $visitor.visit::<h::$private<$stored, X>>(),
            Path::Each => $visitor.visit::<h::$each<$stored, X>>(),
        }
    };
}

fn load<X: Word, V: HandlerVisitor>(path: Path, access: Access, visitor: V) -> Option<V::Output> {
    by_path!(path, access, visitor, [LoadScalar, Load, LoadPrivate, LoadEach],
        (1, false) => u8, (1, true) => i8, (2, false) => u16, (2, true) => i16, (4, _) => u32, (8, _) => u64)
}

fn store<X: Word, V: HandlerVisitor>(path: Path, access: Access, visitor: V) -> Option<V::Output> {
    by_path!(path, access, visitor, [StoreScalar, Store, StorePrivate, StoreEach],
        (1, _) => u8, (2, _) => u16, (4, _) => u32, (8, _) => u64)
}

/// Picks a bundle's handler by the type in memory and the number of members.
macro_rules! by_count {
    ($handler:ident, $access:expr, $count:expr, $visitor:expr, $($pattern:pat => $stored:ty),*) => {
        match (($access.size, $access.signed), $count) {
            $(
                ($pattern, 2) => Some($visitor.visit::<h::$handler<$stored, 2>>()),
                ($pattern, 3) => Some($visitor.visit::<h::$handler<$stored, 3>>()),
                ($pattern, 4) => Some($visitor.visit::<h::$handler<$stored, 4>>()),
            )*
            _ => None,
        }
    };
}

fn load_bundle<V: HandlerVisitor>(access: Access, count: u8, visitor: V) -> Option<V::Output> {
    by_count!(LoadBundle, access, count, visitor, (1, false) => u8, (2, false) => u16, (2, true) => i16, (4, _) => u32)
}

fn store_bundle<V: HandlerVisitor>(access: Access, count: u8, visitor: V) -> Option<V::Output> {
    by_count!(StoreBundle, access, count, visitor, (1, _) => u8, (2, _) => u16, (4, _) => u32)
}

fn stream<X: Word, V: HandlerVisitor>(access: Access, visitor: V) -> Option<V::Output> {
    Some(match (access.size, access.signed) {
        (1, false) => visitor.visit::<h::Stream<u8, X>>(),
        (1, true) => visitor.visit::<h::Stream<i8, X>>(),
        (2, false) => visitor.visit::<h::Stream<u16, X>>(),
        (2, true) => visitor.visit::<h::Stream<i16, X>>(),
        (4, _) => visitor.visit::<h::Stream<u32, X>>(),
        _ => return None,
    })
}

fn combine<V: HandlerVisitor>(op: Op, width: Width, visitor: V) -> Option<V::Output> {
    macro_rules! among {
        ($($row:ident)*) => {
            match (op, width) {
                $((Op::$row, Width::W32) => Some(visitor.visit::<h::Combine<narrow::$row>>()),)*
                $((Op::$row, Width::W64) if const { wide::$row::ENABLED } => Some(visitor.visit::<h::Combine<wide::$row>>()),)*
                _ => None,
            }
        };
    }
    among!(Add Mul MinU MinS MaxU MaxS And Or Xor FAdd FMul Fmin Fmax)
}

fn atomic<X: Word, V: HandlerVisitor>(op: Op, access: Access, visitor: V) -> Option<V::Output> {
    macro_rules! among {
        ($($row:ident)*) => {
            match (op, access.size) {
                $((Op::$row, 4) => Some(visitor.visit::<h::Atomic<narrow::$row, u32, X>>()),)*
                $((Op::$row, 8) if const { wide::$row::ENABLED } => Some(visitor.visit::<h::Atomic<wide::$row, u64, X>>()),)*
                _ => None,
            }
        };
    }
    among!(Copy Exchange CompareExchange Add Sub Mul MinU MinS MaxU MaxS And Or Xor FAdd FMul Fmin Fmax)
}
