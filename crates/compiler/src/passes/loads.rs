//! Drops loads whose value is at hand, and moves loads out of loops that cannot change what they read.
//!
//! Memory falls into classes that cannot overlap. Each has a version, which any write to it, and any barrier or fence,
//! changes. Two loads of one address are the same if their class has the same version.

use alloc::{vec, vec::Vec};

use engine::interface::Space;

use super::rewrite::{self, Mode};
use crate::collections::HashMap;
use crate::ir::{BlockId, Builder, Cfg, Function, Kind, Node, Value};
use crate::limits::Exceeded;

/// Global, local and private memory. A `constant` argument counts as global, as it may be passed as that too.
const CLASSES: usize = 3;
type Versions = [u32; CLASSES];

/// The classes that a pointer's region may be in, one bit each.
fn classes(function: &Function, region: Value) -> u8 {
    let Some(region) = function.region(region) else { return 7 };
    match region.space {
        _ if region.is_immutable() => 0,
        Space::Global | Space::Constant => 1,
        Space::Local => 2,
        Space::Private => 4,
    }
}

fn changed_by(function: &Function, kind: Kind, args: &[Value]) -> u8 {
    match kind {
        Kind::Store(_) => classes(function, args[0]),
        // An atomic operation can make other work-items' writes visible.
        Kind::Atomic(..) => classes(function, args[0]) | 3,
        Kind::Barrier | Kind::Fence => 3,
        _ => 0,
    }
}

struct Pass {
    /// For each block, the versions before its first node, and the classes that the loop which it heads changes.
    at_entry: Vec<(Versions, u8)>,
    block: BlockId,
    current: Versions,
    next_version: u32,
    known: HashMap<(Value, Value, u8, u32), Value>,
    /// The classes that a load may read, or `None` to leave it as it is.
    read: fn(&Function, Value) -> Option<u8>,
}

pub fn run(function: &mut Function) -> Result<(), Exceeded> {
    run_with(function, |function, region| Some(classes(function, region)).filter(|&classes| classes != 7))
}

/// Does the same for `constant` memory alone, for a launch in which nothing can write to it.
pub fn run_on_constants(function: &mut Function) -> Result<(), Exceeded> {
    run_with(function, |function, region| (function.region(region)?.space == Space::Constant).then_some(0))
}

fn run_with(function: &mut Function, read: fn(&Function, Value) -> Option<u8>) -> Result<(), Exceeded> {
    let (at_entry, next_version) = number_versions(function);
    let mut pass = Pass { at_entry, block: 0, current: [0; CLASSES], next_version, known: HashMap::default(), read };
    rewrite::run(function, Mode::Optimize, &mut |builder, node, args| pass.visit(builder, node, args))
}

fn bump(versions: &mut Versions, changed: u8, next_version: &mut u32) {
    for (_, version) in versions.iter_mut().enumerate().filter(|(class, _)| changed >> class & 1 != 0) {
        *next_version += 1;
        *version = *next_version;
    }
}

fn number_versions(function: &Function) -> (Vec<(Versions, u8)>, u32) {
    let cfg = Cfg::of(function);
    let changes = |nodes: &[Value]| {
        nodes.iter().fold(0, |all, &v| all | changed_by(function, function[v].kind, function.args(v)))
    };
    let changed: Vec<u8> = function.blocks.iter().map(|block| changes(&block.nodes)).collect();
    let (mut at_entry, mut at_exit, mut next) = (Vec::new(), vec![[0; CLASSES]; changed.len()], 0);
    for block in 0..changed.len() {
        let mut arriving = cfg.predecessors(block).filter(|&from| from < block).map(|from| at_exit[from]);
        let mut versions = arriving.next().unwrap_or_default();
        let differing = |other: Versions| (0..CLASSES).fold(0, |all, c| all | u8::from(other[c] != versions[c]) << c);
        let merged = arriving.fold(0, |all, other| all | differing(other));
        let body = cfg.loop_headed_by(block).map_or(&[][..], |around| &changed[block..=around.latch]);
        let in_loop = body.iter().fold(0, |all, classes| all | classes);
        bump(&mut versions, merged | in_loop, &mut next);
        at_entry.push((versions, in_loop));
        bump(&mut versions, changed[block], &mut next);
        at_exit[block] = versions;
    }
    (at_entry, next)
}

impl Pass {
    fn visit(&mut self, builder: &mut Builder, node: &Node, args: &[Value]) -> Value {
        if self.block != builder.block && !node.kind.is_leaf() {
            (self.block, self.current) = (builder.block, self.at_entry[builder.block].0);
        }
        bump(&mut self.current, changed_by(&builder.function, node.kind, args), &mut self.next_version);
        let (Kind::Load(access), &[region, offset]) = (node.kind, args) else {
            return rewrite::keep(builder, node, args);
        };
        let classes = (self.read)(&builder.function, region).filter(|_| !access.volatile);
        let Some((cfg, classes)) = builder.cfg.as_ref().zip(classes) else {
            return rewrite::keep(builder, node, args);
        };
        let version = (0..CLASSES).filter(|class| classes >> class & 1 != 0).map(|class| self.current[class]).max();
        let key = (region, offset, access.size, version.unwrap_or(0));
        if let Some(&earlier) = self.known.get(&key)
            && cfg.dominates(builder.function[earlier].block(), builder.block)
        {
            return earlier;
        }
        // Every lane that enters a loop runs its header, so a load there can move without adding a fault.
        let unchanged = cfg.loop_headed_by(self.block).filter(|_| self.at_entry[self.block].1 & classes == 0);
        let home = unchanged.filter(|around| builder.known_from(args) < around.header).map(|around| around.preheader);
        let value = builder.append(node.kind, node.width, args, home.unwrap_or(self.block));
        self.known.insert(key, value);
        value
    }
}
