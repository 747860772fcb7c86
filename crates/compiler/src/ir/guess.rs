//! Guesses how far apart accesses are.
//!
//! An offset is computed with made-up numbers for whatever is not known, and again for the next lane, the next turn of the
//! loop or the next access; the differences are taken for the real ones. The handlers check them, so a wrong guess costs
//! only time.

use engine::bytecode::{Axis, Dimension, Input};

use super::{Function, Id, Kind, Loop, Value};

/// How many nodes of an offset are looked into.
const MAX_VISITS: u32 = 64;

/// The bytes from an access's offset to the next lane's.
pub fn lane_step(f: &Function, access: Value) -> i64 {
    offset(f, access, View::NextLane).wrapping_sub(offset(f, access, View::Here))
}

/// The bytes from an access's offset to that of the same lane in the next row, where chunks are rows.
pub fn row_step(f: &Function, access: Value) -> i64 {
    offset(f, access, View::NextRow).wrapping_sub(offset(f, access, View::Here))
}

/// The bytes from an access's offset to the one that it has in a loop's next turn.
pub fn turn_step(f: &Function, access: Value, around: Loop) -> i64 {
    offset(f, access, View::NextTurn(around)).wrapping_sub(offset(f, access, View::Here))
}

/// The bytes from one access's offset to another's.
pub fn distance(f: &Function, from: Value, to: Value) -> i64 {
    offset(f, to, View::Here).wrapping_sub(offset(f, from, View::Here))
}

#[derive(Clone, Copy, PartialEq)]
enum View {
    Here,
    NextLane,
    NextRow,
    NextTurn(Loop),
}

fn offset(f: &Function, access: Value, view: View) -> i64 {
    let mut visits = MAX_VISITS;
    // Its address is not split yet.
    if let &[_, whole] = f.args(access) {
        return guess(f, whole, view, &mut visits) as i64;
    }
    let [base, bias, index] = [1, 2, 3].map(|arg| guess(f, f.args(access)[arg], view, &mut visits));
    let element = bias.wrapping_add(index) & f[f.args(access)[3]].width.mask();
    let scale = f[access].kind.access().map_or(1, |access| access.scale);
    (base.wrapping_add(element.wrapping_mul(scale.into())) & f.address_width.mask()) as i64
}

fn guess(f: &Function, value: Value, view: View, visits: &mut u32) -> u64 {
    let node = &f[value];
    let made_up = |salt: u64| (value.index() as u64 + salt).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54 | 1 << 10;
    *visits = visits.saturating_sub(1);
    let mut operands = [0; 3];
    if matches!(node.kind, Kind::Op(..) | Kind::Pair(..)) && *visits > 0 {
        operands.iter_mut().zip(f.args(value)).for_each(|(operand, &arg)| *operand = guess(f, arg, view, visits));
    }
    let [a, b, c] = operands;
    let known = match (node.kind, view) {
        (Kind::Const(bits), _) => Some(bits),
        (Kind::Op(op, width), _) if *visits > 0 => op.fold(width, operands),
        (Kind::Pair(inner, outer), _) if *visits > 0 => {
            inner.fold(node.width, [a, b, 0]).and_then(|first| outer.fold(node.width, [first, c, 0]))
        }
        (Kind::Axis(Axis::Item(Dimension::X) | Axis::Across) | Kind::Spread, _) => {
            Some(u64::from(view == View::NextLane))
        }
        (Kind::Input(Input::FirstGlobalId(Dimension::Y)), View::NextRow) => Some(made_up(0) + 1),
        (Kind::Id(Id::Global | Id::Local, Dimension::X), _) => Some(u64::from(view == View::NextLane)),
        (Kind::Axis(_), _) => Some(0),
        (Kind::Param, View::NextTurn(around)) if node.block() == around.header => {
            let position = f.blocks[around.header].params.iter().position(|&param| param == value);
            position.map(|position| guess(f, f.blocks[around.latch].edges[0].args[position], View::Here, visits))
        }
        (_, View::NextTurn(around)) if around.contains(node.block()) => Some(made_up(1 << 32)),
        (_, View::NextLane) if node.varying => Some(made_up(1 << 32)),
        _ => None,
    };
    known.unwrap_or_else(|| made_up(0))
}
