//! Merges pairs of nodes that one instruction can do, which saves a trip through the cache for every lane.
//!
//! Afterwards each branch's condition is a test that is in no block's list: the branch instruction computes it.

use alloc::{vec, vec::Vec};

use engine::ops::{Op, Width, is_pair};

use crate::ir::{Exit, Function, Kind, Transfer, Value};

/// `outer(inner(a, b), c)` is `fused(a, b, c)`, where the inner result is the outer operand at this position.
const PAIRS: [(Op, usize, Op, Op); 6] = [
    (Op::FAdd, 0, Op::FMul, Op::FMulAdd),
    (Op::FAdd, 1, Op::FMul, Op::FMulAdd),
    (Op::FSub, 0, Op::FMul, Op::FMulSub),
    (Op::FSub, 1, Op::FMul, Op::FSubMul),
    (Op::Add, 0, Op::Mul, Op::MulAdd),
    (Op::Add, 1, Op::Mul, Op::MulAdd),
];

struct Fuser<'a> {
    function: &'a mut Function,
    uses: Vec<u32>,
    /// What takes each node's place in its block's list.
    listed_as: Vec<Option<Value>>,
}

pub fn run(function: &mut Function, optimize: bool) {
    let (has_vectors, is_thorough) = (!function.tuning.is_small(), function.tuning.is_thorough());
    let mut fuser = Fuser { uses: function.use_counts(), listed_as: function.values().map(Some).collect(), function };
    let listed: Vec<Value> = if optimize { fuser.function.listed().collect() } else { vec![] };
    for value in listed {
        fuser
            .fuse_pair(value)
            .or_else(|| has_vectors.then(|| fuser.fuse_bit_select(value).or_else(|| fuser.fuse_listed_pair(value)))?)
            .or_else(|| is_thorough.then(|| fuser.fuse_shifted_sum(value))?)
            .or_else(|| fuser.fuse_signed_load(value));
    }
    for block in 0..fuser.function.blocks.len() {
        fuser.fuse_branch(block);
    }
    for block in &mut fuser.function.blocks {
        block.nodes = block.nodes.iter().filter_map(|value| fuser.listed_as[value.index()]).collect();
    }
    if optimize && has_vectors {
        (0..fuser.function.blocks.len()).for_each(|block| fuser.sink_stored_values(block));
    }
}

impl Fuser<'_> {
    /// Whether `outer` is the only use of `inner`, runs as often and for as many lanes, and works at its width. An
    /// operand whose widening was skipped is narrower, and wraps sooner.
    fn can_absorb(&self, outer: Value, inner: Value) -> bool {
        let (a, b) = (&self.function[outer], &self.function[inner]);
        self.uses[inner.index()] == 1
            && a.block() == b.block()
            && a.varying == b.varying
            && matches!(a.kind, Kind::Op(_, width) if width == b.width)
    }

    fn fuse_pair(&mut self, value: Value) -> Option<()> {
        let f = &*self.function;
        let (Kind::Op(op, width), &[left, right]) = (f[value].kind, f.args(value)) else { return None };
        let (inner, fused, args) =
            PAIRS.iter().filter(|pair| pair.0 == op).find_map(|&(_, position, inner_op, fused)| {
                let (inner, c) = if position == 0 { (left, right) } else { (right, left) };
                let [a, b] = f.operands(inner, inner_op).filter(|_| self.can_absorb(value, inner))?;
                Some((inner, fused, [a, b, c]))
            })?;
        self.function.redefine(value, Kind::Op(fused, width), &args);
        self.listed_as[inner.index()] = None;
        Some(())
    }

    fn fuse_listed_pair(&mut self, value: Value) -> Option<()> {
        let f = &*self.function;
        let (Kind::Op(outer, width), &[left, right]) = (f[value].kind, f.args(value)) else { return None };
        let mut orders = [(left, right), (right, left)].into_iter().take(1 + usize::from(outer.is_commutative()));
        let (inner, op, args) = orders.find_map(|(inner, c)| match (f[inner].kind, f.args(inner)) {
            (Kind::Op(op, found), &[a, ref rest @ ..]) if found == width && is_pair(op, outer, width) => {
                self.can_absorb(value, inner).then_some((inner, op, [a, *rest.first().unwrap_or(&a), c]))
            }
            _ => None,
        })?;
        self.function.redefine(value, Kind::Pair(op, outer), &args);
        self.listed_as[inner.index()] = None;
        Some(())
    }

    /// `a ^ (a ^ b) & mask`, of which the last two operations are a pair by now.
    fn fuse_bit_select(&mut self, value: Value) -> Option<()> {
        let f = &*self.function;
        let [left, right] = f.operands(value, Op::Xor)?;
        let (pair, args) = [(left, right), (right, left)].into_iter().find_map(|(a, pair)| {
            let (Kind::Pair(Op::Xor, Op::And), &[x, y, mask]) = (f[pair].kind, f.args(pair)) else { return None };
            ((x == a || y == a) && self.can_absorb(value, pair))
                .then_some((pair, [a, if x == a { y } else { x }, mask]))
        })?;
        let kind = Kind::Op(Op::BitSelect, f[value].width);
        self.function.redefine(value, kind, &args);
        self.listed_as[pair.index()] = None;
        Some(())
    }

    /// Vectors multiply 32-bit lanes about as fast as they shift them.
    fn fuse_shifted_sum(&mut self, value: Value) -> Option<()> {
        let f = &*self.function;
        let [left, right] = f.operands(value, Op::Add).filter(|_| f[value].width == Width::W32 || !f[value].varying)?;
        let (shifted, addend, (a, count)) =
            [(left, right), (right, left)].into_iter().find_map(|(shifted, addend)| {
                Some((shifted, addend, f.with_constant(shifted, Op::Shl).filter(|_| self.can_absorb(value, shifted))?))
            })?;
        let width = f[value].width;
        let factor = self.function.add_constant(width, 1 << (count as u32 % width.bits()));
        self.function.redefine(value, Kind::Op(Op::MulAdd, width), &[a, factor, addend]);
        self.listed_as[shifted.index()] = None;
        Some(())
    }

    fn fuse_signed_load(&mut self, value: Value) -> Option<()> {
        let (load, spare) = self.function.with_constant(value, Op::ExtendSign)?;
        let Kind::Load(access) = self.function[load].kind else { return None };
        if !self.can_absorb(value, load) || access.signed || access.size > 2 || spare != 32 - 8 * u64::from(access.size)
        {
            return None;
        }
        self.function[value] = self.function[load];
        self.function[value].kind = Kind::Load(Transfer { signed: true, ..access });
        (self.listed_as[load.index()], self.listed_as[value.index()]) = (Some(value), None);
        Some(())
    }

    /// Moves an operation past the arithmetic for its store's address, so that it can write to memory itself.
    fn sink_stored_values(&mut self, block: usize) {
        let mut nodes = core::mem::take(&mut self.function.blocks[block].nodes);
        let f = &*self.function;
        for end in 0..nodes.len() {
            let (Kind::Store(_), Some(&value)) = (f[nodes[end]].kind, f.args(nodes[end]).get(5)) else { continue };
            let mut before = nodes[..end].iter().rev().take(8).take_while(|&&node| f[node].kind.is_pure());
            if let Some(distance) = before.position(|&node| node == value)
                && self.uses.get(value.index()) == Some(&1)
            {
                (end - distance..end).for_each(|position| nodes.swap(position - 1, position));
            }
        }
        self.function.blocks[block].nodes = nodes;
    }

    fn fuse_branch(&mut self, block: usize) {
        let f = &mut *self.function;
        let Exit::Branch(condition) = f.blocks[block].exit else { return };
        let widest = if f.tuning.is_small() { 32 } else { 64 };
        let (kind, args) = match (f[condition].kind, f.args(condition)) {
            (kind @ Kind::Op(op, width), &[a, b]) if op.signature(width).is_test && width.bits() <= widest => {
                self.uses[condition.index()] -= 1;
                if self.uses[condition.index()] == 0 {
                    self.listed_as[condition.index()] = None;
                }
                (kind, [a, b])
            }
            _ => (Kind::Op(Op::Ne, Width::W32), [condition, f.add_constant(Width::W32, 0)]),
        };
        f.blocks[block].exit = Exit::Branch(f.add(kind, Width::W32, &args, block, f.blocks[block].site));
    }
}
