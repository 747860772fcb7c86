//! Finds the loops that only add up what they load, or products of that, and lets one instruction run many of their turns.
//!
//! A [`Kind::Sum`] comes before the loads. It is told how many turns are sure to follow and what each adds to the addresses,
//! and gives how many it ran. The counters go on by that many steps, and the loop is otherwise as it was. If the test comes
//! last, the final turn runs by itself, so what leaves the loop is computed as it was too.

use alloc::{vec, vec::Vec};

use engine::interface::Space;
use engine::ops::{Op, Width};

use super::counted::{Counted, Forecast};
use super::sweep;
use crate::ir::{Builder, Cfg, Function, Kind, Loop, Value, guess};

/// A loop whose addresses move evenly, and which does nothing but count and add.
pub struct Summing {
    counted: Counted,
    /// The loads and the arithmetic on them, in order.
    members: Vec<Value>,
    loads: Vec<Value>,
}

impl Summing {
    pub fn find(f: &Function, around: Loop) -> Option<Self> {
        let counted = Counted::find(f, around)?;
        let [total] = counted.totals[..] else { return None };
        let multiply = match (total.op, f[total.next].width) {
            (Op::Add, Width::W32) => Op::Mul,
            (Op::FAdd, _) => Op::FMul,
            _ => return None,
        };
        let (mut found, mut data) = (vec![total.next, total.other], Vec::new());
        for factor in f.operands(total.other, multiply).unwrap_or([total.other; 2]) {
            let extended = f.with_constant(factor, Op::ExtendSign);
            let load = extended.map_or(factor, |(load, _)| load);
            data.push(match f[load].kind {
                _ if counted.is_fixed(f, factor) => (f[factor].width.bits() / 8, None),
                Kind::Load(access) if !access.volatile => (access.size.into(), extended.map(|(_, spare)| spare)),
                _ => return None,
            });
            found.extend([factor, load]);
        }
        let (members, others): (Vec<Value>, Vec<Value>) = counted.nodes(f).partition(|node| found.contains(node));
        let loads: Vec<Value> = members.iter().copied().filter(|&node| matches!(f[node].kind, Kind::Load(_))).collect();
        let is_plain = |&load: &Value| {
            let args = f.args(load);
            counted.is_fixed(f, args[0])
                && f.region(args[0]).is_none_or(|region| region.space != Space::Private)
                && args.iter().all(|&arg| counted.is_even(f, arg))
        };
        let only_counts = others.iter().all(|&node| node == counted.test || counted.is_even(f, node));
        let suits = data[0] == data[1] && only_counts && !loads.is_empty() && loads.iter().all(is_plain);
        suits.then_some(Self { counted, members, loads })
    }

    /// Whether neighbouring lanes seem to read neighbouring elements, or the same one.
    pub fn has_close_lanes(&self, f: &Function) -> bool {
        self.loads.iter().all(|&load| {
            let size = f[load].kind.access().map_or(0, |access| access.size.into());
            !f[f.args(load)[0]].varying && [0, size].contains(&guess::lane_step(f, load))
        })
    }

    /// Whether they also take every turn together.
    fn suits_lanes(&self, f: &Function) -> bool {
        let (counted, home) = (&self.counted, f[self.members[0]].block());
        let is_in_place =
            |node: Value| if self.members.contains(&node) { f[node].block() == home } else { !f[node].varying };
        counted.counters.iter().all(|counter| !f[counter.param].varying)
            && counted.nodes(f).all(is_in_place)
            && counted.exit <= home
            && self.has_close_lanes(f)
    }

    fn add_prefix(&self, builder: &mut Builder) {
        let (counted, block) = (&self.counted, builder.function[self.members[0]].block());
        let params = builder.function.blocks[counted.around.header].params.clone();
        builder.block = block;
        let Some(mut forecast) = Forecast::new(builder, counted, &params, counted.exit < block) else { return };
        let mut args = [forecast.turns; 5];
        for (&load, steps) in self.loads.iter().zip(args[1..].chunks_mut(2)) {
            let [base, bias, index] = [1, 2, 3].map(|arg| forecast.step(forecast.builder.function.args(load)[arg]));
            let bias = forecast.builder.resize(bias, forecast.builder.width(index));
            (steps[0], steps[1]) = (base, forecast.builder.binary(Op::Add, bias, index));
        }
        args[0] = forecast.turns;
        let done = builder.emit(Kind::Sum, Width::W32, &args);
        let nodes = &mut builder.function.blocks[block].nodes;
        nodes.retain(|node| !self.members.contains(node));
        nodes.extend(self.members.iter().copied());
        for counter in &counted.counters {
            let done = builder.resize(done, builder.width(counter.param));
            let distance = builder.binary(Op::Mul, done, counter.other);
            let next = builder.binary(counter.op, counter.param, distance);
            builder.function.blocks[counted.around.latch].edges[0].args[counter.position] = next;
        }
    }
}

pub fn run(function: &mut Function) {
    let loops = Cfg::of(function).loops;
    if loops.is_empty() {
        return;
    }
    sweep::run(function);
    let found = loops.into_iter().filter_map(|around| Summing::find(function, around));
    let found: Vec<Summing> = found.filter(|summing| summing.suits_lanes(function)).collect();
    if !found.is_empty() {
        Builder::amend(function, |builder| found.iter().for_each(|summing| summing.add_prefix(builder)));
    }
}
