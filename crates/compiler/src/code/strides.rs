//! Picks the accesses whose lanes are far apart in memory, and that can be done as a bundle or through a stream.

use alloc::{vec, vec::Vec};

use engine::interface::{RegionInfo, Space};
use engine::ops::Width;

use crate::ir::{BlockId, Cfg, Function, Kind, Value, guess};

/// The most accesses in a bundle, and how many nodes on from its first they are sought.
const MAX_MEMBERS: usize = 4;
const REACH: usize = 48;
/// The most streams in a nest of loops. Each takes a good part of the cache.
const MAX_STREAMS: usize = 3;
/// The most bytes that a stream's load moves on by in a turn.
const MAX_ADVANCE: i64 = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Alone,
    /// The first of a bundle of this many, which are now next to each other.
    Leader(u8),
    Member,
    /// Served by the stream with this number.
    Streamed(u8),
}

#[derive(Default)]
pub struct Strides {
    roles: Vec<Role>,
    /// Each stream with the block before the loop in which its index stays the same, in the order of those blocks.
    pub restarts: Vec<(BlockId, u8)>,
    /// One bit for each region of global memory that the kernel writes.
    pub written: u32,
}

impl Strides {
    /// Also brings the members of each bundle together.
    pub fn plan(function: &mut Function, cfg: &Cfg) -> Self {
        let mut strides = Self { roles: vec![Role::Alone; function.node_count()], ..Self::default() };
        for block in 0..function.blocks.len() {
            let mut nodes = core::mem::take(&mut function.blocks[block].nodes);
            let mut position = 0;
            while position < nodes.len() {
                let end = nodes.len().min(position + REACH);
                // Bundling puts another node in this place.
                position += usize::from(strides.bundle(function, &mut nodes[position..end]).is_none());
            }
            function.blocks[block].nodes = nodes;
        }
        if let Some(written) = written_regions(function) {
            strides.written = written;
            strides.choose_streams(function, cfg);
        }
        strides
    }

    pub fn role(&self, value: Value) -> Role {
        self.roles.get(value.index()).copied().unwrap_or_default()
    }

    /// Whether `value` is an access without a role, whose lanes seem to be more than an element apart.
    fn is_candidate(&self, f: &Function, value: Value) -> bool {
        let (Kind::Load(access) | Kind::Store(access)) = f[value].kind else { return false };
        let args = f.args(value);
        let is_shared = !f[args[0]].varying && f.region(args[0]).is_none_or(|region| region.space != Space::Private);
        if self.role(value) != Role::Alone || access.volatile || access.size > 4 || !is_shared || !f[args[3]].varying {
            return false;
        }
        guess::lane_step(f, value).unsigned_abs() > access.size.into()
    }

    /// Bundles the first of `nodes` with later ones, if it can.
    fn bundle(&mut self, f: &Function, nodes: &mut [Value]) -> Option<()> {
        let first = nodes[0];
        let access = f[first].kind.access().filter(|access| !access.signed || access.size == 2)?;
        (self.is_candidate(f, first) && f[f.args(first)[3]].width == Width::W32).then_some(())?;
        let is_alike = |other: Value| {
            f[other].kind == f[first].kind
                && self.role(other) == Role::Alone
                && [0, 3].iter().all(|&arg| f.args(other)[arg] == f.args(first)[arg])
        };
        let size = i64::from(access.size);
        let place = |other: Value| guess::distance(f, first, other);
        let is_load = f[first].kind.has_result();
        let members: Vec<Value> = if is_load {
            let movable = nodes.iter().copied().take_while(|&node| !f[node].kind.has_effect());
            let alike: Vec<(i64, Value)> =
                movable.filter(|&node| is_alike(node)).map(|node| (place(node), node)).collect();
            let at = |element: i64| alike.iter().find(|other| other.0 == element * size).map(|other| other.1);
            let before = (1..MAX_MEMBERS as i64).take_while(|&back| at(-back).is_some()).count() as i64;
            (-before..).map_while(at).take(MAX_MEMBERS).collect()
        } else {
            // Stores keep their order, and pass nothing that could read what they write.
            let is_constant = |node: Value| f.region(f.args(node)[0]).is_some_and(RegionInfo::is_immutable);
            let may_pass = |node: Value| match f[node].kind {
                Kind::Load(access) => !access.volatile && is_constant(node),
                kind => kind.is_pure(),
            };
            let stores = nodes.iter().copied().filter(|&node| !may_pass(node)).zip(0..MAX_MEMBERS as i64);
            stores.take_while(|&(node, k)| is_alike(node) && place(node) == k * size).map(|(node, _)| node).collect()
        };
        let last = nodes.iter().rposition(|node| members.contains(node)).filter(|_| members.len() > 1)?;

        // Loads move up, behind only what their addresses need. Stores move down, behind everything.
        let (mut earlier, mut later, mut needed) = (Vec::new(), Vec::new(), Vec::new());
        for &node in nodes[..=last].iter().rev() {
            let is_needed = needed.contains(&node);
            (!is_needed || !members.contains(&node)).then_some(())?;
            if is_load && (is_needed || members.contains(&node)) {
                needed.extend_from_slice(f.args(node));
            }
            if !members.contains(&node) {
                if is_needed || !is_load { &mut earlier } else { &mut later }.push(node);
            }
        }
        let order = earlier.iter().rev().chain(&members).chain(later.iter().rev());
        nodes.iter_mut().zip(order).for_each(|(node, &moved)| *node = moved);
        members.iter().for_each(|member| self.roles[member.index()] = Role::Member);
        self.roles[members[0].index()] = Role::Leader(members.len() as u8);
        Some(())
    }

    fn choose_streams(&mut self, f: &Function, cfg: &Cfg) {
        let (mut nest, mut taken) = (None, 0);
        for load in f.listed().filter(|&value| matches!(f[value].kind, Kind::Load(_))) {
            let (block, args) = (f[load].block(), f.args(load));
            let Some(steady) = cfg.outermost_between(block, f[args[3]].block()) else { continue };
            let Kind::Region(number) = f[args[0]].kind else { continue };
            let is_stable = matches!(f.regions[number as usize].space, Space::Global | Space::Constant)
                && self.written.checked_shr(number).unwrap_or(0) & 1 == 0;
            let Some(innermost) = cfg.loops_around(block).next().filter(|_| is_stable) else { continue };
            let advance = guess::turn_step(f, load, innermost);
            let outermost = cfg.loops_around(block).last();
            if nest != outermost {
                (nest, taken) = (outermost, 0);
            }
            if taken < MAX_STREAMS && (1..=MAX_ADVANCE).contains(&advance) && self.is_candidate(f, load) {
                self.roles[load.index()] = Role::Streamed(taken as u8);
                self.restarts.push((steady.preheader, taken as u8));
                taken += 1;
            }
        }
        crate::collections::sort(&mut self.restarts);
    }
}

/// One bit for each region of global memory that is written, or `None` if they are not all known.
fn written_regions(f: &Function) -> Option<u32> {
    let mut writes = f.listed().filter(|&value| matches!(f[value].kind, Kind::Store(_) | Kind::Atomic(..)));
    writes.try_fold(0, |written, write| match f[f.args(write)[0]].kind {
        Kind::Region(number) if f.regions[number as usize].space != Space::Global => Some(written),
        Kind::Region(number) => Some(written | 1u32.checked_shl(number)?),
        _ => None,
    })
}
