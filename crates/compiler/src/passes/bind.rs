//! Expresses each id as the id of the chunk's first lane plus the lane's place in the chunk.
//!
//! The first is uniform and the second never changes during a launch, which is what later lets most of an address be
//! computed once.

use engine::bytecode::{Axis, Dimension, Input, Layout};
use engine::ops::{Op, Width};

use super::rewrite::{self, Mode};
use crate::ir::{Builder, Function, Id, Kind, Value};
use crate::limits::Exceeded;

pub fn run(function: &mut Function, layout: Layout, mode: Mode) -> Result<(), Exceeded> {
    let is_linear = function.has_linear_chunks();
    rewrite::run(function, mode, &mut |builder, node, args| match node.kind {
        Kind::Id(id @ (Id::Global | Id::Local), dimension) if is_linear => {
            from_linear(builder, layout, id, dimension, node.width)
        }
        Kind::Id(id, dimension) => bind_id(builder, layout, id, dimension, node.width),
        Kind::Input(Input::Argument { .. }) => rewrite::keep(builder, node, args),
        Kind::Input(input) => {
            let value = range_input(builder, layout, input, node.width);
            builder.resize(value, node.width)
        }
        Kind::Flatten => {
            let start = builder.emit(Kind::AddressOf, node.width, &args[..1]);
            builder.binary(Op::Add, start, args[1])
        }
        _ => rewrite::keep(builder, node, args),
    })
}

/// A size or an id, in 32 bits unless the range is large.
fn range_input(builder: &mut Builder, layout: Layout, input: Input, width: Width) -> Value {
    let value = builder.emit(Kind::Input(input), if layout.large { width } else { Width::W32 }, &[]);
    bound(builder, layout, value)
}

fn bound(builder: &mut Builder, layout: Layout, value: Value) -> Value {
    if !layout.large {
        builder.function[value].bits = builder.function[value].bits.min(31);
    }
    value
}

/// Where a chunk is a run of linear local ids, the other ids follow from those.
fn from_linear(builder: &mut Builder, layout: Layout, id: Id, dimension: Dimension, width: Width) -> Value {
    let mut local = bind_id(builder, layout, Id::Linear, Dimension::X, Width::W32);
    for inner in [Dimension::X, Dimension::Y].into_iter().take(dimension as usize + 1) {
        let size = range_input(builder, layout, Input::LocalSize(inner), width);
        let size = builder.resize(size, Width::W32);
        local = builder.binary(if inner == dimension { Op::RemU } else { Op::DivU }, local, size);
    }
    if id == Id::Global {
        let [group, size, offset] = [Input::FirstGroupId, Input::EnqueuedLocalSize, Input::GlobalOffset]
            .map(|input| range_input(builder, layout, input(dimension), width));
        let (before, local_part) = (builder.binary(Op::Mul, group, size), builder.resize(local, builder.width(group)));
        let first = builder.binary(Op::Add, offset, before);
        let sum = builder.binary(Op::Add, first, local_part);
        local = bound(builder, layout, sum);
    }
    builder.resize(local, width)
}

fn bind_id(builder: &mut Builder, layout: Layout, id: Id, dimension: Dimension, width: Width) -> Value {
    let along = layout.items[dimension as usize].then_some(Axis::Item(dimension));
    let crosses_groups = layout.groups && dimension == Dimension::X;
    let (first, axis) = match id {
        Id::Global => (Input::FirstGlobalId(dimension), if crosses_groups { Some(Axis::Across) } else { along }),
        Id::Local | Id::Linear => (Input::FirstLocalId(dimension), along),
        Id::Group => (Input::FirstGroupId(dimension), crosses_groups.then_some(Axis::Group)),
    };
    let mut value = range_input(builder, layout, first, width);
    if let Some(axis) = axis {
        let place = builder.emit(Kind::Axis(axis), Width::W32, &[]);
        let place = builder.resize(place, builder.width(value));
        let sum = builder.binary(Op::Add, value, place);
        value = bound(builder, layout, sum);
    }
    builder.resize(value, width)
}
