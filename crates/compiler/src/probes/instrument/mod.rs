//! The pass that adds probes to a function, between a first plain run of the passes and the usual one.
//!
//! By then variables are values, so nearly every access names its region, and nothing has been optimised away. The
//! probes have effects, so the optimiser that follows keeps each where it is, for just the lanes that reach it.

mod reliance;
mod unset;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::{vec, vec::Vec};

use engine::interface::Space;
use engine::ops::{Op, Width};

use self::reliance::Dependents;
use self::unset::Shadow;
use super::{Detail, Hazard, Intent, Order, Piece, Probe, Probed, Touch, Unset, Use};
use crate::ir::{self, BlockId, Builder, Cfg, ENTRY, Exit, Function, Kind, Value};
use crate::limits::{Exceeded, Limits};
use crate::passes;

/// Stands for a use of a load until its probe is made, so that the first run of the passes keeps it.
const KEEP: Kind = Kind::Probe(u32::MAX);

struct Pass<'a> {
    b: Builder,
    probed: &'a mut Probed,
    intent: &'a dyn Fn(u32) -> Intent,
    /// For each value from before the pass.
    doubtful: Vec<bool>,
    shadows: Vec<Option<Shadow>>,
    uses: Vec<u32>,
    dependents: Dependents,
    /// The bytes that each instruction of the block has yet to be seen to read or write in each region.
    wholes: BTreeMap<(u32, bool, Value), u32>,
}

/// Takes a function from a reader. `intent` describes the instruction at a word of the module.
pub fn run(
    mut function: Function,
    probed: &mut Probed,
    intent: &dyn Fn(u32) -> Intent,
    limits: &Limits,
) -> Result<Function, Exceeded> {
    for block in 0..function.blocks.len() {
        for value in function.blocks[block].nodes.clone() {
            if let Kind::Load(_) = function[value].kind {
                let keep = function.add(KEEP, Width::W32, &[value], block, 0);
                function.blocks[block].nodes.push(keep);
            }
        }
    }
    passes::prepare(&mut function, false, limits, &mut |_, _| {})?;
    let count = function.node_count();
    let doubtful =
        if probed.detail == Detail::Profile { vec![false; count] } else { unset::find_doubtful(&function, probed) };
    let (uses, shadows, wholes) = (function.use_counts(), vec![None; count], BTreeMap::new());
    let dependents = Dependents::find(&function);
    let mut pass =
        Pass { b: Builder::new(function, None, false), dependents, probed, intent, doubtful, shadows, uses, wholes };
    pass.add_params();
    pass.b.block = ENTRY;
    let mut starts = vec![pass.probed.probes.len(); ENTRY + 1];
    for block in ENTRY..pass.b.function.blocks.len() {
        pass.block(block);
        starts.push(pass.probed.probes.len());
        limits.check_size(pass.b.function.size())?;
    }
    let loops = Cfg::of(&pass.b.function).loops;
    pass.probed.loops = loops.iter().map(|around| starts[around.header]..starts[around.latch + 1]).collect();
    Ok(pass.b.function)
}

/// For each region of a prepared function, whether it may be written.
pub fn written_regions(function: &Function) -> Vec<bool> {
    let mut written = vec![false; function.regions.len()];
    for value in function.listed().filter(|&value| matches!(function[value].kind, Kind::Store(_) | Kind::Atomic(..))) {
        match function[function.args(value)[0]].kind {
            Kind::Region(number) => written[number as usize] = true,
            _ => written.fill(true),
        }
    }
    written
}

impl Pass<'_> {
    fn add_params(&mut self) {
        let function = &mut self.b.function;
        for block in 0..function.blocks.len() {
            for param in function.blocks[block].params.clone().into_iter().filter(|param| self.doubtful[param.index()])
            {
                let [origin, bits] = [Width::W32, function[param].width].map(|width| function.add_param(block, width));
                self.shadows[param.index()] = Some(Shadow { origin, bits });
            }
        }
    }

    fn shadow(&mut self, value: Value) -> Shadow {
        let width = self.b.width(value);
        self.shadows[value.index()].unwrap_or_else(|| Shadow::clear(&mut self.b, width))
    }

    fn origin(&mut self, values: &[Value]) -> Value {
        let shadows: Vec<Shadow> = values.iter().filter_map(|value| self.shadows[value.index()]).collect();
        unset::any_origin(&mut self.b, &shadows)
    }

    /// A probe's operands have 64 bits. It has at least one, so that there is a register for the unused ones to name.
    fn emit(&mut self, kind: Kind, width: Width, args: &[Value]) -> Value {
        let mut args: Vec<Value> = args.iter().map(|&arg| self.b.resize(arg, Width::W64)).collect();
        if args.is_empty() {
            args.push(self.b.constant(Width::W64, 0));
        }
        self.b.emit(kind, width, &args)
    }

    fn tell(&mut self, probe: Probe, args: &[Value]) {
        let number = self.probed.add(probe, self.b.site);
        self.emit(Kind::Probe(number), Width::W32, args);
    }

    fn ask(&mut self, probe: Probe, width: Width, args: &[Value]) -> Value {
        let number = self.probed.add(probe, self.b.site);
        self.emit(Kind::Ask(number), width, args)
    }

    fn check_use(&mut self, how: Use, values: &[Value]) {
        if self.probed.detail == Detail::Check && values.iter().any(|value| self.doubtful[value.index()]) {
            let origin = self.origin(values);
            self.tell(Probe::Use(how), &[origin]);
        }
    }

    fn block(&mut self, id: BlockId) {
        let function = &mut self.b.function;
        let nodes = core::mem::take(&mut function.blocks[id].nodes);
        for &value in &nodes {
            if let Some(access) = function[value].kind.access() {
                *self.wholes.entry(whole_of(function, value)).or_default() += u32::from(access.size);
            }
        }
        self.b.block = id;
        if id == ENTRY {
            self.tell(Probe::Start, &[]);
        }
        let polls = nodes.iter().any(|&value| self.b.function[value].kind == Kind::Yield);
        nodes.into_iter().for_each(|value| self.node(value));
        self.wholes.clear();

        let block = self.b.function.blocks[id].clone();
        self.b.site = block.site;
        if let Exit::Branch(test) = block.exit {
            self.check_use(Use::Branch, &[test]);
        }
        if self.probed.detail != Detail::Check && !polls && block.edges.iter().any(|edge| edge.target <= id) {
            self.tell(Probe::Turn { polls: false }, &[]);
        }
        for (index, edge) in block.edges.iter().enumerate() {
            for (param, &arg) in self.b.function.blocks[edge.target].params.clone().into_iter().zip(&edge.args) {
                if self.doubtful[param.index()] {
                    let Shadow { origin, bits } = self.shadow(arg);
                    self.b.function.blocks[id].edges[index].args.extend([origin, bits]);
                }
            }
        }
    }

    fn node(&mut self, value: Value) {
        let (node, args) = (self.b.function[value], self.b.function.args(value).to_vec());
        self.b.site = node.site;
        let is_checked = self.probed.detail == Detail::Check;
        match node.kind {
            KEEP => return,
            Kind::Probe(number) => {
                let is_assign = matches!(self.probed.probes[number as usize].probe, Probe::Assign { .. });
                let origin = is_assign.then(|| self.origin(&args));
                self.emit(node.kind, node.width, &args.into_iter().chain(origin).collect::<Vec<_>>());
                return;
            }
            Kind::Ask(number) => {
                if let Probe::Forget { origin, bits } = self.probed.probes[number as usize].probe {
                    let origin = self.b.constant(Width::W32, origin.into());
                    self.shadows[value.index()] = Some(Shadow::whole(&mut self.b, origin, node.width, bits));
                    self.b.function.forward(value, args[0]);
                }
            }
            Kind::Yield if !is_checked => self.tell(Probe::Turn { polls: true }, &[]),
            Kind::Load(access) | Kind::Store(access) | Kind::Atomic(_, access) => {
                if let Some(piece) = self.access(value, access, &args).filter(|it| it.is_conditional && is_checked) {
                    self.b.function.blocks[self.b.block].nodes.push(value);
                    let has_written = self.b.binary(Op::Eq, value, args[3]);
                    return self.tell(Probe::Exchanged(piece), &[args[0], args[1], has_written]);
                }
            }
            Kind::Barrier => return self.barrier(value),
            Kind::Fence if is_checked => match (self.intent)(node.site) {
                Intent::SubGroupBarrier(fences) => self.tell(Probe::SubGroupBarrier(fences), &[]),
                Intent::Fence(order) => self.tell(Probe::Fence(order), &[]),
                _ => self.tell(Probe::Fence(Order::STRONGEST), &[]),
            },
            // The pieces of one call must stay together, so their probes all come before the first.
            #[cfg(feature = "printf")]
            Kind::Print => {
                let nodes = &self.b.function.blocks[self.b.block].nodes;
                let earlier = nodes.iter().rev().take_while(|&&node| self.b.function[node].kind == Kind::Print).count();
                let start = nodes.len() - earlier;
                let pieces: Vec<Value> = self.b.function.blocks[self.b.block].nodes.drain(start..).collect();
                self.check_use(Use::Print, &args[1..2]);
                self.b.function.blocks[self.b.block].nodes.extend(pieces);
            }
            Kind::Op(op, _) if is_checked => self.hazard(op, &args),
            _ => {}
        }
        self.b.function.blocks[self.b.block].nodes.push(value);
        if self.doubtful[value.index()] && self.shadows[value.index()].is_none() {
            let shadows: Vec<Shadow> = args.iter().map(|&arg| self.shadow(arg)).collect();
            self.shadows[value.index()] = Some(Shadow::of_result(&mut self.b, value, &args, &shadows));
        }
    }

    fn barrier(&mut self, value: Value) {
        let order = match (self.intent)(self.b.site) {
            Intent::Barrier(order) => order,
            Intent::Collective => Order { is_narrow: true, ..Order::default() },
            _ => Order { is_narrow: true, ..Order::STRONGEST },
        };
        if !order.is_narrow && self.probed.detail == Detail::Check {
            self.tell(Probe::Fence(order), &[]);
        }
        self.tell(Probe::Barrier(order.fences), &[]);
        self.b.function.blocks[self.b.block].nodes.push(value);
    }

    /// Gives the piece that the access has a probe for, if it needs one.
    fn access(&mut self, value: Value, ir::Transfer { size, .. }: ir::Transfer, args: &[Value]) -> Option<Piece> {
        let (node, place) = (self.b.function[value], &args[..2]);
        let (intent, whole) = ((self.intent)(node.site), self.wholes.remove(&whole_of(&self.b.function, value)));
        if intent == Intent::Collective {
            self.shadows[value.index()] = Some(self.follow_combined(value, args));
            return None;
        }
        if self.probed.bulk_copies.contains(&node.site) {
            return None;
        }
        self.check_use(Use::Address, place);
        if self.doubtful[value.index()] {
            let unset = Unset { name: String::new(), place: self.probed.symbols.place(node.site), is_load: true };
            let fresh = self.probed.add_origin(unset);
            let origin = self.ask(Probe::OriginOf { size, fresh }, Width::W32, place);
            let bits = self.ask(Probe::UnsetBitsOf { size }, node.width, &[place[0], place[1], origin]);
            self.shadows[value.index()] = Some(Shadow { origin, bits });
        }

        let needed = if let Intent::Aligned(align) = intent { align } else { 1 };
        let needed = self.probed.alignments.get(&node.site).copied().unwrap_or(needed);
        let (touch, align) = match (node.kind, intent) {
            (Kind::Atomic(..), Intent::Atomic { only_reads: true, .. }) => (Touch::AtomicRead, size.into()),
            (Kind::Atomic(..), _) => (Touch::AtomicWrite, size.into()),
            (kind, _) => (
                if let Kind::Load(_) = kind { Touch::Read } else { Touch::Write },
                if whole.is_some() { needed } else { 1 },
            ),
        };
        if touch == Touch::Read && self.probed.detail != Detail::Profile && self.is_surely_right(place, size, align) {
            return None;
        }
        // Past the last number, a race is still found, and is blamed on the last access.
        if self.probed.accesses.len() <= u16::MAX.into() {
            self.probed.accesses.push(self.probed.probes.len());
        }
        let access = Piece {
            touch,
            number: (self.probed.accesses.len() - 1) as u16,
            size,
            whole: whole.unwrap_or(0),
            align,
            replaces: matches!(node.kind, Kind::Store(_) | Kind::Atomic(Op::Exchange, _)),
            order: if let Intent::Atomic { order, .. } = intent { order } else { Order::default() },
            is_conditional: matches!(node.kind, Kind::Atomic(Op::CompareExchange, _)),
            is_unused: touch != Touch::Write && self.uses[value.index()] <= u32::from(touch == Touch::Read),
            is_async: intent == Intent::AsyncCopy,
            reliance: self.dependents.reliance(self.b.block, place),
        };
        let mut operands = place.to_vec();
        if let Some(&stored) = args.get(2) {
            let mut shadow = self.shadow(stored);
            if !access.replaces {
                let origin = self.origin(&args[2..]);
                shadow = Shadow::whole(&mut self.b, origin, node.width, 64);
            }
            // The checker wants the value only to judge a race.
            let is_private = self.b.function.region(place[0]).is_some_and(|region| region.space == Space::Private);
            let is_wanted = !is_private || self.probed.detail != Detail::Check;
            let stored = if is_wanted { stored } else { self.b.constant(Width::W64, 0) };
            operands.extend([stored, shadow.origin, shadow.bits]);
        }
        self.tell(Probe::Memory(access), &operands);
        Some(access)
    }

    /// A work-group function combines values in local memory of its own. Their origins are combined beside them.
    fn follow_combined(&mut self, value: Value, args: &[Value]) -> Shadow {
        let (node, access) = (self.b.function[value], ir::Transfer::of(4));
        let is_local = self.b.function.region(args[0]).is_some_and(|region| region.space == Space::Local);
        let (Kind::Region(number), true) =
            (self.b.function[args[0]].kind, is_local && self.probed.detail != Detail::Profile)
        else {
            return Shadow::clear(&mut self.b, node.width);
        };
        self.b.function.regions[number as usize].size = 16;
        let (place, given) = ([args[0], self.b.immediate(Op::Add, args[1], 8)], self.origin(&args[2..]));
        let origin = match node.kind {
            Kind::Load(_) => self.b.load(access, place),
            Kind::Atomic(..) => {
                self.b.emit(Kind::Atomic(Op::MaxU, access), Width::W32, &[place[0], place[1], given, given])
            }
            _ => {
                self.b.store(access, place, given);
                given
            }
        };
        Shadow::whole(&mut self.b, origin, node.width, 64)
    }

    /// Whether a read is from a fixed, proper place in a private variable.
    fn is_surely_right(&self, place: &[Value], size: u8, align: u32) -> bool {
        let region = self.b.function.region(place[0]).filter(|region| region.space == Space::Private);
        let piece = Piece { size, align, ..Piece::default() };
        region.zip(self.b.function.constant(place[1])).is_some_and(|(region, offset)| piece.fits(offset, region.size))
    }

    fn hazard(&mut self, op: Op, args: &[Value]) {
        let divides = matches!(op, Op::DivU | Op::DivS | Op::RemU | Op::RemS);
        let converts = matches!(op, Op::FToS32 | Op::FToU32 | Op::FToS64 | Op::FToU64);
        match (divides || converts).then(|| (self.intent)(self.b.site)) {
            Some(Intent::Divide) if divides && self.b.function.constant(args[1]).is_none_or(|known| known == 0) => {
                let is_zero = self.b.immediate(Op::Eq, args[1], 0);
                self.tell(Probe::Hazard(Hazard::DivisionByZero), &[is_zero]);
            }
            Some(Intent::Truncate { bits, signed }) if converts => {
                let (width, end) = (self.b.width(args[0]), (1u128 << (bits - u32::from(signed))) as f64);
                let [start, end] = [if signed { -end } else { 0.0 }, end].map(|bound| self.b.float(width, bound));
                let whole = self.b.unary(Op::Trunc, args[0]);
                let (above, below) = (self.b.binary(Op::FLe, start, whole), self.b.binary(Op::FLt, whole, end));
                let fits = self.b.binary(Op::And, above, below);
                let misses = self.b.not(fits);
                let hazard = Hazard::Conversion { is_single: width == Width::W32, bits, signed };
                self.tell(Probe::Hazard(hazard), &[misses, args[0]]);
            }
            _ => {}
        }
    }
}

/// What the pieces of one access have in common.
fn whole_of(function: &Function, piece: Value) -> (u32, bool, Value) {
    (function[piece].site, matches!(function[piece].kind, Kind::Load(_)), function.args(piece)[0])
}
