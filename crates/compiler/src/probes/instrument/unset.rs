//! How being unset spreads through values.
//!
//! A value that may be unset gets a shadow, which the kernel itself computes. The rule for every entry of the table of
//! operations is the same: if any bit of any operand is unset, so is the whole result. The few entries by which the
//! reader packs and unpacks components are applied to the unset bits as well, which keeps components apart.

use alloc::{vec, vec::Vec};

use engine::interface::{Origin, Space};
use engine::ops::{Op, Width};

use crate::ir::{Builder, Cfg, Function, Kind, Value};
use crate::probes::{Detail, Probe, Probed};

/// After this many sweeps, every parameter is assumed to need a shadow.
const MAX_SWEEPS: usize = 32;

/// Either both parts are zero or neither is.
#[derive(Clone, Copy)]
pub struct Shadow {
    /// 32 bits.
    pub origin: Value,
    /// Which bits of the value are unset.
    pub bits: Value,
}

/// For each value, whether it may be unset. Those that cannot be cost nothing.
pub fn find_doubtful(function: &Function, probed: &Probed) -> Vec<bool> {
    let (cfg, mut doubtful) = (Cfg::of(function), vec![false; function.node_count()]);
    for sweep in 0.. {
        let mut changed = false;
        for (id, block) in function.blocks.iter().enumerate() {
            for (position, &param) in block.params.iter().enumerate() {
                let mut args = cfg.incoming(id).map(|(from, edge)| function.blocks[from].edges[edge].args[position]);
                let is_doubtful = sweep >= MAX_SWEEPS || args.any(|arg| doubtful[arg.index()]);
                changed |= is_doubtful != core::mem::replace(&mut doubtful[param.index()], is_doubtful);
            }
            for &value in &block.nodes {
                let args = function.args(value);
                doubtful[value.index()] = match function[value].kind {
                    Kind::Load(_) | Kind::Atomic(..) => is_tracked(function, args[0], probed.detail),
                    Kind::Ask(number) => {
                        matches!(probed.probes[number as usize].probe, Probe::Forget { origin: 1.., .. })
                    }
                    kind => kind.has_result() && args.iter().any(|arg| doubtful[arg.index()]),
                };
            }
        }
        if !changed && sweep > 0 {
            break;
        }
    }
    doubtful
}

/// Whether a region may be one whose bytes can be unset. Only the checker minds those of buffers.
fn is_tracked(function: &Function, region: Value, detail: Detail) -> bool {
    function.region(region).is_none_or(|region| {
        matches!(region.space, Space::Local | Space::Private)
            || detail == Detail::Check && matches!(region.origin, Origin::Argument(_))
    })
}

impl Shadow {
    /// That of a value that is set.
    pub fn clear(b: &mut Builder, width: Width) -> Self {
        Self { origin: b.constant(Width::W32, 0), bits: b.constant(width, 0) }
    }

    /// That of a value whose low `bits` bits are unset wherever `origin` is not zero.
    pub fn whole(b: &mut Builder, origin: Value, width: Width, bits: u32) -> Self {
        let is_unset = b.immediate(Op::Ne, origin, 0);
        let filled = b.resize_signed(is_unset, width);
        Self { origin, bits: b.truncate(filled, bits.max(1)) }
    }

    /// The shadow of a node that computes its result from `args`, which have these shadows.
    pub fn of_result(b: &mut Builder, value: Value, args: &[Value], shadows: &[Self]) -> Self {
        let node = b.function[value];
        let whole = |b: &mut Builder, origin| Self::whole(b, origin, node.width, node.bits.into());
        let any = any_origin(b, shadows);
        let bits = match (node.kind, args, shadows) {
            (Kind::Op(Op::Select, _), &[test, ..], &[of_test, first, second]) => {
                let (origin, bits) =
                    (b.select(test, first.origin, second.origin), b.select(test, first.bits, second.bits));
                let spoilt = whole(b, of_test.origin);
                return Self {
                    origin: b.binary(Op::MaxU, origin, spoilt.origin),
                    bits: b.binary(Op::Or, bits, spoilt.bits),
                };
            }
            (Kind::Shuffle, &[_, lane, reach], &[of_value, of_lane, _]) => {
                let origin = b.emit(Kind::Shuffle, Width::W32, &[of_value.origin, lane, reach]);
                let origin = b.binary(Op::MaxU, origin, of_lane.origin);
                return whole(b, origin);
            }
            (Kind::Combine(_), &[_, _, reach], _) => {
                let zero = b.constant(Width::W32, 0);
                let origin = b.emit(Kind::Combine(Op::MaxU), Width::W32, &[any, zero, reach]);
                return whole(b, origin);
            }
            (Kind::Op(op @ (Op::Copy | Op::WidenU | Op::WidenS | Op::Narrow | Op::SwapBytes), width), _, &[only]) => {
                b.op(op, width, &[only.bits])
            }
            (Kind::Op(op @ (Op::Shl | Op::ShrU | Op::ShrS | Op::ExtendSign), _), &[_, count], &[moved, of_count]) => {
                let (moved, spoilt) = (b.binary(op, moved.bits, count), whole(b, of_count.origin));
                b.binary(Op::Or, moved, spoilt.bits)
            }
            (Kind::Op(op @ (Op::And | Op::Or), _), &[x, y], &[of_x, of_y]) => {
                // A bit that is set, and is zero for `And` or one for `Or`, decides the result by itself.
                let [x, y] = [(x, of_x), (y, of_y)].map(|(operand, shadow)| {
                    let yields = if op == Op::Or { b.not(operand) } else { operand };
                    b.binary(Op::Or, yields, shadow.bits)
                });
                let (undecided, either) = (b.binary(Op::And, x, y), b.binary(Op::Or, of_x.bits, of_y.bits));
                b.binary(Op::And, undecided, either)
            }
            _ => return whole(b, any),
        };
        let is_unset = b.immediate(Op::Ne, bits, 0);
        Self { origin: b.binary(Op::And, any, is_unset), bits }
    }
}

/// The origin of one of these that is unset, or zero if none is.
pub fn any_origin(b: &mut Builder, shadows: &[Shadow]) -> Value {
    let mut origins: Vec<Value> = shadows.iter().map(|shadow| shadow.origin).collect();
    origins.retain(|&origin| b.function.constant(origin) != Some(0));
    origins.into_iter().reduce(|x, y| b.binary(Op::MaxU, x, y)).unwrap_or_else(|| b.constant(Width::W32, 0))
}
