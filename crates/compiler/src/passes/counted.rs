//! What is known of a loop that runs straight through and counts: how many turns it is sure to take, and what each turn adds
//! to the values that move **evenly**. The passes that do many turns at once start from here.

use alloc::vec::Vec;

use engine::ops::{Op, Width};

use crate::collections::HashMap;
use crate::ir::{BlockId, Builder, Exit, Function, Kind, Loop, Value};

/// The most nodes in such a loop.
const MAX_NODES: usize = 400;

/// A parameter whose next value is `op` of itself and `other`.
#[derive(Clone, Copy)]
pub struct Carried {
    pub position: usize,
    pub param: Value,
    pub next: Value,
    pub op: Op,
    pub other: Value,
}

pub struct Counted {
    pub around: Loop,
    /// Those to which each turn adds the same, or from which it takes the same.
    pub counters: Vec<Carried>,
    /// The other parameters.
    pub totals: Vec<Carried>,
    /// The one block that leads out, and its test.
    pub exit: BlockId,
    pub test: Value,
    /// The counters, and the sums and multiples of them. Sorted.
    even: Vec<Value>,
}

impl Counted {
    pub fn find(f: &Function, around: Loop) -> Option<Self> {
        let blocks = &f.blocks[around.header..=around.latch];
        let size = |block: &crate::ir::Block| block.nodes.len() + block.params.len() + 1;
        if blocks.len() > MAX_NODES || blocks.iter().map(size).sum::<usize>() > MAX_NODES {
            return None;
        }
        let mut branches = (around.header..=around.latch).filter_map(|id| match f.blocks[id].exit {
            Exit::Branch(test) => Some((id, test)),
            _ => None,
        });
        let (Some((exit, test)), None) = (branches.next(), branches.next()) else { return None };
        if around.exits(f).count() != 1 || blocks[1..].iter().any(|block| !block.params.is_empty()) {
            return None;
        }
        let mut counted = Self { around, counters: Vec::new(), totals: Vec::new(), exit, test, even: Vec::new() };
        let nexts = &f.blocks[around.latch].edges[0].args;
        for (position, (&param, &next)) in blocks[0].params.iter().zip(nexts).enumerate() {
            let (Kind::Op(op, _), &[a, b]) = (f[next].kind, f.args(next)) else { return None };
            let other = if a == param { b } else { Some(a).filter(|_| b == param && op.is_commutative())? };
            let counts = matches!(op, Op::Add | Op::Sub) && counted.is_fixed(f, other);
            let list = if counts { &mut counted.counters } else { &mut counted.totals };
            list.push(Carried { position, param, next, op, other });
        }
        counted.even = counted.counters.iter().map(|counter| counter.param).collect();
        crate::collections::sort(&mut counted.even);
        for value in blocks.iter().flat_map(|block| block.nodes.iter().copied()) {
            let keeps_even = match (f[value].kind, f.args(value)) {
                (Kind::Op(Op::Add | Op::Sub | Op::WidenU | Op::WidenS | Op::Narrow, _), _) => true,
                (Kind::Op(Op::Mul, _), &[a, b]) => counted.is_fixed(f, a) || counted.is_fixed(f, b),
                (Kind::Op(Op::Shl, _), &[_, count]) => counted.is_fixed(f, count),
                _ => false,
            };
            if keeps_even && f.args(value).iter().all(|&arg| counted.is_even(f, arg)) {
                counted.even.insert(counted.even.partition_point(|&other| other < value), value);
            }
        }
        let is_test = matches!(f[test].kind, Kind::Op(..)) && f.args(test).iter().all(|&arg| counted.is_even(f, arg));
        is_test.then_some(counted)
    }

    pub fn nodes<'a>(&self, f: &'a Function) -> impl Iterator<Item = Value> + use<'a> {
        f.blocks[self.around.header..=self.around.latch].iter().flat_map(|block| block.nodes.iter().copied())
    }

    /// Whether a value is known before the loop.
    pub fn is_fixed(&self, f: &Function, value: Value) -> bool {
        !self.around.contains(f[value].block())
    }

    /// Whether it is fixed, or moves evenly for as long as nothing wraps.
    pub fn is_even(&self, f: &Function, value: Value) -> bool {
        self.is_fixed(f, value) || self.even.binary_search(&value).is_ok()
    }
}

/// Computes in the builder's block how a loop goes on from one of its turns.
pub struct Forecast<'a> {
    pub builder: &'a mut Builder,
    counted: &'a Counted,
    /// What each counter is in that turn, and the values that have been computed from those.
    values: HashMap<Value, Value>,
    steps: HashMap<Value, Value>,
    /// For how many turns from that one the test passes, or fewer. The steps that have been asked for hold that long.
    pub turns: Value,
}

impl<'a> Forecast<'a> {
    /// `params` are the loop's parameters in the turn at hand. With `has_passed`, that turn's test is known to pass. It
    /// gives `None`, and has made nothing, if the test does not count.
    pub fn new(builder: &'a mut Builder, counted: &'a Counted, params: &[Value], has_passed: bool) -> Option<Self> {
        let f = &builder.function;
        let (Kind::Op(op, width), &[a, b]) = (f[counted.test].kind, f.args(counted.test)) else { return None };
        let stays_if = counted.around.contains(f.blocks[counted.exit].edges[0].target);
        let step_of = |value: Value| {
            let counter = counted.counters.iter().find(|it| it.param == value || it.next == value)?;
            let (step, spare) = (f.constant(counter.other)?, 64 - width.bits());
            Some(((if counter.op == Op::Sub { step.wrapping_neg() } else { step }) << spare) as i64 >> spare)
        };
        // How much a turn takes from the distance from `a` up to `b`.
        let closing = match (counted.is_fixed(f, a), counted.is_fixed(f, b)) {
            (false, true) => step_of(a)?,
            (true, false) => step_of(b)?.checked_neg()?,
            _ => return None,
        };
        let (is_strict, is_rising) = match (op, stays_if) {
            (Op::LtU | Op::LtS, _) => (stays_if, stays_if),
            (Op::LeU | Op::LeS, _) => (!stays_if, stays_if),
            (Op::Ne, true) | (Op::Eq, false) if closing.unsigned_abs() == 1 => (true, closing > 0),
            _ => return None,
        };
        (closing != 0 && is_rising == (closing > 0)).then_some(())?;

        let values = counted.counters.iter().map(|counter| (counter.param, params[counter.position])).collect();
        let turns = builder.constant(Width::W32, 0);
        let mut forecast = Self { builder, counted, values, steps: HashMap::default(), turns };
        let (a, b) = (forecast.value(a), forecast.value(b));
        let builder = &mut *forecast.builder;
        let gap = if is_rising { builder.binary(Op::Sub, b, a) } else { builder.binary(Op::Sub, a, b) };
        let gap = builder.immediate(Op::Sub, gap, is_strict.into());
        let further = builder.immediate(Op::DivU, gap, closing.unsigned_abs());
        let further = if width == Width::W64 { builder.immediate(Op::MinU, further, 1 << 31) } else { further };
        let further = builder.resize(further, Width::W32);
        forecast.turns = builder.immediate(Op::Add, further, 1);
        if !has_passed {
            let test = builder.op(op, width, &[a, b]);
            let stays = if stays_if { test } else { builder.not(test) };
            forecast.require(stays);
        }
        Some(forecast)
    }

    /// Makes the turns zero unless a truth value holds.
    pub fn require(&mut self, condition: Value) {
        self.turns = self.builder.binary(Op::And, self.turns, condition);
    }

    /// An even value, in the turn at hand.
    pub fn value(&mut self, value: Value) -> Value {
        let f = &self.builder.function;
        let (None, Kind::Op(op, width), false) =
            (self.values.get(&value), f[value].kind, self.counted.is_fixed(f, value))
        else {
            return self.values.get(&value).copied().unwrap_or(value);
        };
        let args: Vec<Value> = f.args(value).to_vec().into_iter().map(|arg| self.value(arg)).collect();
        let copy = self.builder.op(op, width, &args);
        self.values.insert(value, copy);
        copy
    }

    /// What a turn adds to an even value.
    pub fn step(&mut self, value: Value) -> Value {
        if let Some(&step) = self.steps.get(&value) {
            return step;
        }
        let (f, width) = (&self.builder.function, self.builder.width(value));
        let counter = self.counted.counters.iter().find(|counter| counter.param == value);
        let step = match (f[value].kind, f.args(value), counter) {
            (.., Some(counter)) if counter.op == Op::Sub => self.builder.negate(counter.other),
            (.., Some(counter)) => counter.other,
            _ if self.counted.is_fixed(f, value) => self.builder.constant(width, 0),
            (Kind::Op(op @ (Op::Add | Op::Sub), _), &[a, b], _) => {
                let (a, b) = (self.step(a), self.step(b));
                self.builder.binary(op, a, b)
            }
            (Kind::Op(op, _), &[a, b], _) => {
                let (moving, by) = if self.counted.is_fixed(f, b) { (a, b) } else { (b, a) };
                let step = self.step(moving);
                self.builder.binary(op, step, by)
            }
            (Kind::Op(Op::Narrow, _), &[wide], _) => {
                let step = self.step(wide);
                self.builder.resize(step, width)
            }
            (Kind::Op(widen, _), &[narrow], _) => self.widened_step(widen, narrow),
            // No even value is of another kind.
            _ => {
                self.turns = self.builder.constant(Width::W32, 0);
                self.builder.constant(width, 0)
            }
        };
        self.steps.insert(value, step);
        step
    }

    /// A widened value moves evenly only if the narrow one does not wrap, which is so if the two agree in the last turn.
    fn widened_step(&mut self, widen: Op, narrow: Value) -> Value {
        let (first, step, builder) = (self.value(narrow), self.step(narrow), &mut *self.builder);
        let last = builder.immediate(Op::Sub, self.turns, 1);
        let (wide_step, wide_last) = (builder.resize_signed(step, Width::W64), builder.resize(last, Width::W64));
        let wide_first = builder.op(widen, Width::W64, &[first]);
        let [wrapped, exact] = [(first, step, last), (wide_first, wide_step, wide_last)].map(|(first, step, last)| {
            let distance = builder.binary(Op::Mul, step, last);
            builder.binary(Op::Add, first, distance)
        });
        let wrapped = builder.op(widen, Width::W64, &[wrapped]);
        let agree = builder.binary(Op::Eq, wrapped, exact);
        self.require(agree);
        wide_step
    }
}
