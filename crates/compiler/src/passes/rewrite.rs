//! Rebuilds a function through a [`Builder`], which folds, numbers and hoists as it goes. Dead nodes, copies and
//! needless parameters are left behind. Other passes hook in to change the nodes that they care about.

use alloc::{vec, vec::Vec};

use engine::ops::Op;

use super::order;
use crate::collections::Few;
use crate::heap;
use crate::ir::{Block, BlockId, Builder, Cfg, Edge, Exit, Function, Kind, Node, PROLOGUE, Value};
use crate::limits::Exceeded;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Folds constants only.
    Plain,
    /// Also simplifies, and folds branches.
    Optimize,
    /// For a function whose loops are closed: blocks, edges and live parameters stay as they are.
    PlainClosed,
    OptimizeClosed,
}

/// Gives the value that stands for an old node, whose arguments are already in the new function.
pub type Hook<'a> = &'a mut dyn FnMut(&mut Builder, &Node, &[Value]) -> Value;

/// The hook that changes nothing.
pub fn keep(builder: &mut Builder, node: &Node, args: &[Value]) -> Value {
    if let (Kind::Store(access), &[region, offset, value], true) = (node.kind, args, builder.optimize) {
        let value = builder.function.low_bits_of(value, u32::from(access.size) * 8).unwrap_or(value);
        return builder.emit(node.kind, node.width, &[region, offset, value]);
    }
    let value = builder.emit(node.kind, node.width, args);
    let new = &mut builder.function[value];
    // A pass may have known more than the operands say.
    new.bits = new.bits.min(node.bits);
    if !node.kind.is_pure() && !node.kind.is_leaf() {
        new.varying |= node.varying;
    }
    value
}

pub fn clean(function: &mut Function, mode: Mode) -> Result<(), Exceeded> {
    run(function, mode, &mut keep)
}

pub fn run(function: &mut Function, mode: Mode, hook: Hook) -> Result<(), Exceeded> {
    let is_closed = matches!(mode, Mode::PlainClosed | Mode::OptimizeClosed);
    let cfg = Cfg::of(function);
    let aliases = find_aliases(function, &cfg, is_closed);
    let live = find_live(function, &cfg, &aliases);
    let successor = function.successor(live.iter().filter(|&&is_live| is_live).count());
    let mut builder = Builder::new(successor, Some(cfg), matches!(mode, Mode::Optimize | Mode::OptimizeClosed));
    if function.tuning.counts_heap() {
        let edges = function.edge_argument_count().saturating_mul(2 * heap::EDGE_ARGUMENT);
        builder.beside = function.weight(&heap::REWRITTEN).saturating_add(edges);
    }
    let mut rebuilder = Rebuilder { new: vec![None; function.node_count()], old: function, aliases, live, hook };
    let folded = rebuilder.rebuild(&mut builder, is_closed);
    builder.check_heap()?;
    Exceeded::check("the number of operands of the wrong width", builder.mistyped.into(), 0)?;
    *function = builder.function;
    if folded { order::run(function) } else { Ok(()) }
}

/// A chain of parameters can take a sweep for each link. One that is left over costs only a copy.
const MAX_SWEEPS: usize = 32;

/// For each value, the one that it is a copy of, or itself.
fn find_aliases(function: &Function, cfg: &Cfg, keep_params: bool) -> Vec<Value> {
    let mut aliases: Vec<Value> = function.values().collect();
    for value in function.listed() {
        if let Some([source]) = function.operands(value, Op::Copy) {
            aliases[value.index()] = source;
        }
    }
    let mut changed = !keep_params;
    for _ in 0..MAX_SWEEPS {
        if !core::mem::take(&mut changed) {
            break;
        }
        for (id, block) in function.blocks.iter().enumerate() {
            for (position, &param) in block.params.iter().enumerate() {
                if aliases[param.index()] != param {
                    continue;
                }
                let args = cfg.incoming(id).map(|(source, edge)| function.blocks[source].edges[edge].args[position]);
                let mut others = args.map(|arg| resolve(&mut aliases, arg)).filter(|&arg| arg != param);
                if let Some(only) = others.next()
                    && others.all(|other| other == only)
                {
                    aliases[param.index()] = only;
                    changed = true;
                }
            }
        }
    }
    for value in function.values() {
        resolve(&mut aliases, value);
    }
    aliases
}

fn resolve(aliases: &mut [Value], start: Value) -> Value {
    let mut root = start;
    while aliases[root.index()] != root {
        root = aliases[root.index()];
    }
    let mut value = start;
    while value != root {
        value = core::mem::replace(&mut aliases[value.index()], root);
    }
    root
}

fn find_live(function: &Function, cfg: &Cfg, aliases: &[Value]) -> Vec<bool> {
    let mut positions = vec![0; function.node_count()];
    let mut pending: Vec<Value> = function.listed().filter(|&value| function[value].kind.has_effect()).collect();
    for block in &function.blocks {
        block.params.iter().zip(0u32..).for_each(|(param, position)| positions[param.index()] = position);
        if let Exit::Branch(condition) = block.exit {
            pending.push(condition);
        }
    }
    let mut live = vec![false; function.node_count()];
    while let Some(value) = pending.pop() {
        let value = aliases[value.index()];
        if core::mem::replace(&mut live[value.index()], true) {
            continue;
        }
        pending.extend(function.args(value));
        if function[value].kind == Kind::Param {
            let position = positions[value.index()] as usize;
            let incoming = cfg.incoming(function[value].block());
            pending.extend(incoming.map(|(source, edge)| function.blocks[source].edges[edge].args[position]));
        }
    }
    live
}

/// The value that all the edges bring in this position, or a new one if they each compute it for themselves.
fn common_argument(builder: &mut Builder, arrived: &[(BlockId, usize)], position: usize) -> Option<Value> {
    let f = &builder.function;
    let mut args = arrived.iter().map(|&(source, edge)| f.blocks[source].edges[edge].args[position]);
    let first = args.next()?;
    if args.clone().all(|other| other == first) {
        return Some(first);
    }
    let (node, operands) = (f[first], Few::<Value>::from(f.args(first)));
    let is_same = |other: Value| f[other].kind == node.kind && *f.args(other) == *operands;
    let is_repeated =
        f.tuning.is_thorough() && builder.optimize && matches!(node.kind, Kind::Op(..)) && args.all(is_same);
    is_repeated.then(|| builder.emit(node.kind, node.width, &operands))
}

struct Rebuilder<'a> {
    old: &'a Function,
    aliases: Vec<Value>,
    live: Vec<bool>,
    new: Vec<Option<Value>>,
    hook: Hook<'a>,
}

impl Rebuilder<'_> {
    /// Gives whether a branch was folded, which may leave blocks unreachable.
    fn rebuild(&mut self, builder: &mut Builder, is_closed: bool) -> bool {
        let mut folded = false;
        let mut arrivals: Vec<Few<(BlockId, usize), 2>> = vec![Few::new(); self.old.blocks.len()];
        let mut args = Vec::new();
        for (id, block) in self.old.blocks.iter().enumerate() {
            let arrived = core::mem::take(&mut arrivals[id]);
            if id != PROLOGUE && arrived.is_empty() {
                continue;
            }
            if builder.check_heap().is_err() {
                break;
            }
            builder.block = id;
            let is_header = builder.cfg.as_ref().is_some_and(|cfg| cfg.loop_headed_by(id).is_some());
            self.rebuild_params(builder, block, &arrived, is_closed || is_header);
            for &value in &block.nodes {
                if self.live[value.index()] {
                    args.clear();
                    args.extend(self.old.args(value).iter().map(|&arg| self.translate(builder, arg)));
                    builder.site = self.old[value].site;
                    self.new[value.index()] = Some((self.hook)(builder, &self.old[value], &args));
                }
            }
            folded |= self.rebuild_exit(builder, block, builder.optimize && !is_closed);
            for (index, edge) in builder.function.blocks[id].edges.iter().enumerate() {
                arrivals[edge.target].push((id, index));
            }
        }
        folded
    }

    /// A parameter for which every edge that is still taken brings the same value is that value.
    fn rebuild_params(&mut self, builder: &mut Builder, block: &Block, arrived: &[(BlockId, usize)], keep_all: bool) {
        let mut kept = Few::<bool, 16>::new();
        for (position, &param) in block.params.iter().filter(|param| self.live[param.index()]).enumerate() {
            let only = if keep_all { None } else { common_argument(builder, arrived, position) };
            kept.push(only.is_none());
            self.new[param.index()] = Some(only.unwrap_or_else(|| {
                let new = builder.function.add_param(builder.block, self.old[param].width);
                builder.function[new].varying = self.old[param].varying;
                new
            }));
        }
        let function = &mut builder.function;
        if kept.contains(&false) {
            for &(source, edge) in arrived {
                let mut kept = kept.iter();
                function.blocks[source].edges[edge].args.retain(|_| kept.next() == Some(&true));
            }
        }
    }

    fn rebuild_exit(&mut self, builder: &mut Builder, block: &Block, may_fold: bool) -> bool {
        let mut edges = Few::<Edge, 2>::with_capacity(block.edges.len());
        for edge in &block.edges {
            let mut args = Few::<Value>::new();
            for (param, &arg) in self.old.blocks[edge.target].params.iter().zip(&edge.args) {
                if self.live[param.index()] {
                    args.push(self.translate(builder, arg));
                }
            }
            edges.push(Edge { target: edge.target, args });
        }
        let mut exit = block.exit;
        if let Exit::Branch(old) = exit {
            let mut condition = self.translate(builder, old);
            if let Some(inverse) = builder.function.negated(condition).filter(|_| builder.optimize) {
                condition = inverse;
                edges.reverse();
            }
            exit = Exit::Branch(condition);
            if let Some(truth) = builder.function.constant(condition).filter(|_| may_fold) {
                edges.remove(usize::from(truth != 0));
                exit = Exit::Jump;
            }
        }
        let folded = edges.len() != block.edges.len();
        let new = &mut builder.function.blocks[builder.block];
        (new.exit, new.edges, new.site) = (exit, edges, block.site);
        folded
    }

    /// Anything but a leaf has been rebuilt before its first use.
    fn translate(&mut self, builder: &mut Builder, value: Value) -> Value {
        let value = self.aliases[value.index()];
        *self.new[value.index()].get_or_insert_with(|| {
            debug_assert!(self.old[value].kind.is_leaf());
            // Whatever the hook makes of a leaf must be known to all its uses.
            let user = core::mem::replace(&mut builder.block, self.old[value].block());
            let new = (self.hook)(builder, &self.old[value], &[]);
            builder.block = user;
            new
        })
    }
}
