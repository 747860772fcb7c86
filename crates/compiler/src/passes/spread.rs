//! Where a chunk is one work-item, runs the turns of its loops side by side, as lanes.
//!
//! A kernel that is written for a CPU has few work-items, and its parallel work in a loop. If the loop runs straight through
//! and its addresses move evenly, a second one goes before it:
//!
//! ```text
//! if there are many turns, every access is in bounds in all of them, and no turn touches what another writes:
//!     lane = Spread
//!     while turns are left:
//!         Keep min(turns, MAX_SCALAR_LANES)
//!         the body, with counter + lane * step; and for each total, a Fold of the lanes in their order
//!     Keep 1
//! the loop as it was, for the turns that remain
//! ```
//!
//! So the new loop never faults, and gives the bits that the old one would. Each pass ends at its back edge, which takes fuel.

mod tracks;

use alloc::{vec, vec::Vec};

use engine::bytecode::MAX_SCALAR_LANES;
use engine::ops::{Op, Width};

use super::counted::{Counted, Forecast};
use super::order;
use super::sums::Summing;
use crate::collections::HashMap;
use crate::ir::{BlockId, Builder, Cfg, Edge, Exit, Function, Kind, Value};
use crate::limits::Exceeded;

/// Fewer turns do not repay the checks.
const FEWEST_TURNS: u64 = 32;
/// The most loops of a kernel that get a second one.
const MAX_LOOPS: usize = 32;

pub fn run(function: &mut Function) -> Result<(), Exceeded> {
    let loops = Cfg::of(function).loops.into_iter().filter(|&around| Summing::find(function, around).is_none());
    let found = loops.filter_map(|around| Counted::find(function, around));
    let found: Vec<Counted> = found.filter(|counted| suits(function, counted)).take(MAX_LOOPS).collect();
    if found.is_empty() {
        return Ok(());
    }
    Builder::amend(function, |builder| found.iter().for_each(|counted| _ = add_loop(builder, counted)));
    order::run(function)
}

/// Whether a turn needs nothing from the one before but its counters, and leaves nothing but memory and terms of totals.
fn suits(f: &Function, counted: &Counted) -> bool {
    let is_carried = |value: Value| counted.totals.iter().any(|total| total.param == value || total.next == value);
    let is_independent = |node: Value| match (f[node].kind, f.args(node)) {
        _ if is_carried(node) => true,
        (_, args) if args.iter().any(|&arg| is_carried(arg)) => false,
        (Kind::Op(..), _) => true,
        (kind @ (Kind::Load(access) | Kind::Store(access)), &[region, offset, ..]) => {
            let moves = !counted.is_fixed(f, offset);
            !access.volatile
                && counted.is_fixed(f, region)
                && counted.is_even(f, offset)
                && (moves || kind.has_result())
        }
        _ => false,
    };
    counted.totals.iter().all(|total| total.op.combines() && !is_carried(total.other))
        && counted.nodes(f).all(is_independent)
        && tracks::are_few(f, counted)
}

fn add_loop(builder: &mut Builder, counted: &Counted) -> Option<()> {
    let around = counted.around;
    let (first, site) =
        (builder.function.blocks[around.preheader].edges[0].args.clone(), builder.function.blocks[around.latch].site);
    let [count, check, start, header, body, end] = [(); 6].map(|()| builder.function.add_block());
    (builder.block, builder.site) = (count, site);
    let mut forecast = Forecast::new(builder, counted, &first, false)?;
    let join = forecast.builder.function.add_block_before(around.header, site);
    forecast.builder.function.blocks[around.preheader].jump(Edge::to(count));

    let if_many = |forecast: &mut Forecast, then: BlockId| {
        let builder = &mut *forecast.builder;
        let fewest = builder.constant(Width::W32, FEWEST_TURNS);
        let are_many = builder.binary(Op::LeU, fewest, forecast.turns);
        builder.end(Exit::Branch(are_many), &[then, join]);
        builder.function.blocks[builder.block].edges[1].args = first.clone();
        builder.block = then;
    };
    if_many(&mut forecast, check);
    tracks::require_apart(&mut forecast, counted);
    if_many(&mut forecast, start);
    let turns = forecast.turns;
    let lane = builder.emit(Kind::Spread, Width::W32, &[]);
    builder.function.blocks[start].jump(Edge { target: header, args: first.iter().copied().chain([turns]).collect() });

    builder.block = header;
    let params: Vec<Value> = first.iter().map(|&arg| builder.function.add_param(header, builder.width(arg))).collect();
    let left = builder.function.add_param(header, Width::W32);
    let goes_on = builder.immediate(Op::Ne, left, 0);
    builder.end(Exit::Branch(goes_on), &[body, end]);

    builder.block = body;
    let taken = builder.immediate(Op::MinU, left, MAX_SCALAR_LANES.into());
    builder.emit(Kind::Keep, Width::W32, &[taken]);
    let mut args = copy_body(builder, counted, &params, lane, taken);
    builder.site = site;
    args.push(builder.binary(Op::Sub, left, taken));
    builder.end(Exit::Jump, &[header]);
    builder.function.blocks[body].edges[0].args = args.into_iter().collect();

    builder.block = end;
    let one = builder.constant(Width::W32, 1);
    builder.emit(Kind::Keep, Width::W32, &[one]);
    builder.function.blocks[end].jump(Edge { target: join, args: params.into_iter().collect() });
    Some(())
}

/// Makes `taken` turns from the one that has these parameters, and gives the parameters of the turn after them.
fn copy_body(builder: &mut Builder, counted: &Counted, params: &[Value], lane: Value, taken: Value) -> Vec<Value> {
    let (mut copies, mut nexts) = (HashMap::<Value, Value>::default(), params.to_vec());
    for counter in &counted.counters {
        let [own, next] = [lane, taken].map(|turns| {
            let turns = builder.resize(turns, builder.width(counter.param));
            let distance = builder.binary(Op::Mul, turns, counter.other);
            builder.binary(counter.op, params[counter.position], distance)
        });
        copies.insert(counter.param, own);
        nexts[counter.position] = next;
    }
    let mut args = vec![];
    for value in counted.nodes(&builder.function).collect::<Vec<_>>() {
        let (node, copy_of) = (builder.function[value], |arg: &Value| *copies.get(arg).unwrap_or(arg));
        builder.site = node.site;
        if let Some(total) = counted.totals.iter().find(|total| total.next == value) {
            let operands = [params[total.position], copy_of(&total.other)];
            nexts[total.position] = builder.emit(Kind::Fold(total.op), node.width, &operands);
            continue;
        }
        args.clear();
        args.extend(builder.function.args(value).iter().map(copy_of));
        let copy = builder.emit(node.kind, node.width, &args);
        copies.insert(value, copy);
    }
    nexts
}
