//! Selects an instruction for each node and lays the blocks out.

use alloc::{vec, vec::Vec};

use super::Assembly;
use super::loans::Loans;
use super::opcode::{Opcode, Operand, Path};
use super::registers::Allocation;
use super::strides::{Role, Strides};
use crate::exec::handlers::{STREAM_ROWS, STREAM_SLOTS};
use crate::exec::{Axis, Dimension, Layout, Reg, Site};
use crate::interface::Space;
use crate::ir::{BlockId, Cfg, ENTRY, Edge, Exit, Function, Kind, PROLOGUE, Value};
use crate::limits::HAS_ROOM;
use crate::ops::{Op, Width};

struct Emitter<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    masked: &'a [bool],
    layout: Layout,
    strides: &'a Strides,
    /// The first uniform register and the first row of each stream.
    streams: Vec<[u32; 2]>,
    locate: &'a dyn Fn(u32) -> Site,
    allocation: Allocation,
    loans: Loans,
    instrs: Vec<(Opcode, [u32; 8])>,
    sites: Vec<Site>,
    /// Where each block starts, and then each stub. Forward jumps hold indices into this until the end.
    labels: Vec<u32>,
    /// For breaking a cycle of copies: a uniform, a 32-bit and a 64-bit register.
    spares: [Option<Reg>; 3],
}

/// One of the copies that pass an edge's arguments.
#[derive(Clone, Copy)]
struct Move {
    to: Reg,
    from: Reg,
    width: Width,
}

pub fn emit(
    function: &Function,
    cfg: &Cfg,
    masked: &[bool],
    layout: Layout,
    strides: &Strides,
    locate: &dyn Fn(u32) -> Site,
) -> Assembly {
    let allocation = Allocation::of(function, cfg, masked);
    let labels = vec![0; function.blocks.len()];
    let mut emitter = Emitter {
        function,
        cfg,
        masked,
        layout,
        strides,
        streams: vec![],
        locate,
        allocation,
        loans: if function.tuning.is_small() { Loans::default() } else { Loans::new(function) },
        instrs: vec![],
        sites: vec![],
        labels,
        spares: [None; 3],
    };
    for (id, block) in function.blocks.iter().enumerate() {
        emitter.labels[id] = emitter.instrs.len() as u32;
        let lends = !function.tuning.is_small();
        if lends {
            emitter.loans.plan(function, &block.nodes);
        }
        for (position, &value) in block.nodes.iter().enumerate() {
            emitter.node(value);
            let is_alone = lends && strides.role(value) == Role::Alone;
            if is_alone && position > 0 && emitter.loans.is_only_stored(function, block.nodes[position - 1], value) {
                emitter.write_directly();
            }
        }
        if lends {
            emitter.restart_streams(id);
        }
        emitter.exit(id);
    }
    let Emitter { mut instrs, labels, sites, allocation, streams, .. } = emitter;
    for (_, operands) in instrs.iter_mut().filter(|(opcode, _)| opcode.operands()[0] == Operand::Ahead) {
        operands[0] = labels[operands[0] as usize];
    }
    let Allocation { constants, inputs, axes, uniforms, rows, .. } = allocation;
    Assembly {
        max_waiting: max_waiting(&instrs),
        instrs,
        body: labels[ENTRY],
        constants,
        inputs,
        axes,
        uniforms,
        rows,
        stream_rows: streams.len() as u32 * STREAM_ROWS,
        sites,
    }
}

/// The most jump targets that lie ahead of any one instruction while a jump to them lies behind it.
fn max_waiting(instrs: &[(Opcode, [u32; 8])]) -> u32 {
    if !instrs.iter().any(|(opcode, _)| matches!(opcode, Opcode::SplitIf(..))) {
        return 0;
    }
    // A jump in a loop lies behind the instructions before it too, so a target counts from the start of such loops.
    let mut opened = vec![u32::MAX; instrs.len()];
    let mut loops: Vec<(u32, usize)> = Vec::new();
    for (pc, (opcode, operands)) in instrs.iter().enumerate().rev() {
        loops.retain(|&(start, _)| start as usize <= pc);
        match opcode.operands()[0] {
            Operand::Behind => loops.push((operands[0], pc)),
            Operand::Ahead => {
                let target = operands[0] as usize;
                let from = loops.iter().find(|&&(_, end)| end < target).map_or(pc as u32, |&(start, _)| start);
                if let Some(opened) = opened.get_mut(target) {
                    *opened = from.min(*opened);
                }
            }
            _ => {}
        }
    }
    let mut change = vec![0i32; instrs.len()];
    for (target, &from) in opened.iter().enumerate().filter(|(_, from)| **from != u32::MAX) {
        change[from as usize] += 1;
        change[target] -= 1;
    }
    let open = change.into_iter().scan(0, |open, change| {
        *open += change;
        Some(*open)
    });
    open.max().unwrap_or(0) as u32
}

impl Emitter<'_> {
    fn push(&mut self, opcode: Opcode, given: &[u32], site: u32) {
        let mut operands = [0; 8];
        operands.iter_mut().zip(given).for_each(|(operand, given)| *operand = *given);
        if opcode.has_site() {
            self.sites.push(Site { pc: self.instrs.len() as u32, ..(self.locate)(site) });
        }
        self.instrs.push((opcode, operands));
    }

    /// The result's register, if there is one, then the arguments'.
    fn registers(&self, value: Value) -> [u32; 8] {
        let mut operands = [0; 8];
        let values = [value].into_iter().chain(self.function.args(value).iter().copied());
        operands.iter_mut().zip(values).for_each(|(operand, value)| *operand = self.allocation.reg(value).0);
        operands
    }

    fn node(&mut self, value: Value) {
        let f = self.function;
        let (node, args) = (&f[value], f.args(value));
        let mut operands = self.registers(value);
        operands[7] = node.kind.access().map_or(0, |access| access.scale);
        let path = || match f.region(args[0]) {
            Some(region) if region.space == Space::Private => Path::Private,
            _ if f[args[0]].varying => Path::Each,
            _ if node.varying => Path::Lanes,
            _ => Path::Scalar,
        };
        let opcode = match node.kind {
            Kind::Op(op, width) if node.varying => Opcode::Lanes(op, width),
            Kind::Op(op, width) => Opcode::Scalar(op, width),
            Kind::Pair(..) if !HAS_ROOM => Opcode::Unreachable,
            Kind::Pair(inner, outer) if node.varying => Opcode::LanesPair(inner, outer, node.width),
            Kind::Pair(inner, outer) => Opcode::ScalarPair(inner, outer, node.width),
            Kind::AddressOf => Opcode::AddressOf,
            Kind::RegionAt => Opcode::RegionAt,
            Kind::SpaceOf => Opcode::SpaceOf,
            Kind::Survey => Opcode::Survey(f[args[0]].width),
            Kind::Load(access) => Opcode::Load(path(), access, f[args[3]].width),
            Kind::Store(access) => Opcode::Store(path(), access, f[args[3]].width),
            Kind::Atomic(op, access) => Opcode::Atomic(op, access, f[args[3]].width),
            Kind::Combine(op) => Opcode::Combine(op, node.width),
            Kind::Shuffle => Opcode::Shuffle(node.width),
            Kind::Barrier => Opcode::Barrier,
            Kind::Fence => Opcode::Fence,
            Kind::Meet => return,
            Kind::Yield => Opcode::Yield,
            #[cfg(feature = "printf")]
            Kind::Print => Opcode::Print,
            #[cfg(feature = "check")]
            Kind::Probe(number) | Kind::Ask(number) => {
                operands[7] = number;
                Opcode::Probe(node.kind.has_result().then_some(node.width))
            }
            // The passes leave none of these in a block's list.
            Kind::Const(_) | Kind::Region(_) | Kind::Input(_) | Kind::Id(..) | Kind::Axis(_) => Opcode::Unreachable,
            Kind::Param | Kind::Flatten | Kind::Get(_) | Kind::Set(_) => Opcode::Unreachable,
        };
        match opcode {
            Opcode::Load(Path::Lanes | Path::Private, ..) if node.varying && !f.tuning.is_small() => {
                operands[6] = self.loans.lend(value, &mut self.allocation).map_or(0, |loan| loan.0)
            }
            Opcode::Load(..) => operands[6] = 0,
            Opcode::Lanes(..) | Opcode::LanesPair(..) if !f.tuning.is_small() => {
                for (operand, &arg) in operands[1..].iter_mut().zip(args) {
                    *operand = self.loans.of(arg).map_or(*operand, |loan| loan.0);
                }
            }
            _ => {}
        }
        if HAS_ROOM {
            self.prefix(self.strides.role(value), opcode);
        }
        self.push(opcode, &operands, node.site);
    }

    /// Emits what comes before an access that has a role.
    fn prefix(&mut self, role: Role, access: Opcode) {
        match (role, access) {
            (Role::Leader(count), Opcode::Load(_, access, _)) => self.push(Opcode::LoadBundle(access, count), &[], 0),
            (Role::Leader(count), Opcode::Store(_, access, _)) => self.push(Opcode::StoreBundle(access, count), &[], 0),
            (Role::Streamed(number), Opcode::Load(_, access, index)) => {
                let [state, rows] = self.stream(number);
                self.push(Opcode::Stream(access, index), &[state, rows, self.strides.written], 0);
            }
            _ => {}
        }
    }

    fn stream(&mut self, number: u8) -> [u32; 2] {
        while self.streams.len() <= number.into() {
            let Allocation { uniforms, rows, .. } = &mut self.allocation;
            self.streams.push([Reg::uniform(*uniforms).0, Reg::varying(*rows, Width::W32).0]);
            (*uniforms, *rows) = (*uniforms + STREAM_SLOTS, *rows + STREAM_ROWS);
        }
        self.streams[usize::from(number)]
    }

    /// Clears the first register of the streams of the loop that follows a block.
    fn restart_streams(&mut self, block: BlockId) {
        let restarts = &self.strides.restarts;
        let from = restarts.partition_point(|restart| restart.0 < block);
        for &(_, number) in restarts[from..].iter().take_while(|restart| restart.0 == block) {
            let [state, _] = self.stream(number);
            self.push(Opcode::Scalar(Op::Xor, Width::W64), &[state; 3], 0);
        }
    }

    /// Lets the operation before the store that was just emitted write to memory itself.
    fn write_directly(&mut self) {
        if let [.., (operation, _), (Opcode::Store(Path::Lanes, access, index), _)] = self.instrs[..]
            && operation.lanes_result().is_some()
        {
            self.instrs.insert(self.instrs.len() - 2, (Opcode::Direct(access.width(), index), [0; 8]));
            self.sites.last_mut().into_iter().for_each(|site| site.pc += 1);
        }
    }

    fn exit(&mut self, id: BlockId) {
        let block = &self.function.blocks[id];
        match block.exit {
            Exit::Jump if id != PROLOGUE => self.edge(id, &block.edges[0], true),
            Exit::Jump | Exit::Return => self.push(Opcode::Return, &[], block.site),
            Exit::Unreachable => self.push(Opcode::Unreachable, &[], block.site),
            Exit::Branch(test) => self.branch(id, test),
        }
    }

    /// The branch jumps along one edge and falls into the other's copies. If both have copies, it jumps to a stub.
    fn branch(&mut self, id: BlockId, test: Value) {
        let block = &self.function.blocks[id];
        let has_copies = [0, 1].map(|index| !self.moves(&block.edges[index]).is_empty());
        let taken = match has_copies {
            [false, false] => usize::from(block.edges[0].target == id + 1),
            [first, _] => usize::from(first),
        };
        let mut operands = self.registers(test);
        operands[0] = if has_copies[taken] { self.labels.len() } else { block.edges[taken].target } as u32;
        operands[4] = if taken == 0 { u32::MAX } else { 0 };
        let opcode = match self.function[test].kind {
            Kind::Op(op, width) if self.function[test].varying => Opcode::SplitIf(op, width),
            Kind::Op(op, width) => Opcode::BranchIf(op, width),
            _ => Opcode::Unreachable,
        };
        if HAS_ROOM
            && let (Opcode::SplitIf(Op::Eq | Op::Ne | Op::LtU | Op::LeU | Op::LtS | Op::LeS, _), &[a, b]) =
                (opcode, self.function.args(test))
        {
            let is_bounded =
                |axis, bound| matches!(self.function[axis].kind, Kind::Axis(_)) && !self.function[bound].varying;
            operands[5] = if is_bounded(a, b) { 1 } else { 2 * u32::from(is_bounded(b, a)) };
            operands[6] = u32::from(self.is_lane_number(a) || self.is_lane_number(b));
        }
        self.push(opcode, &operands, block.site);
        self.edge(id, &block.edges[1 - taken], !has_copies[taken]);
        if has_copies[taken] {
            self.labels.push(self.instrs.len() as u32);
            self.edge(id, &block.edges[taken], true);
        }
    }

    fn is_lane_number(&self, value: Value) -> bool {
        let axis = if self.layout.groups { Axis::Across } else { Axis::Item(Dimension::X) };
        self.function[value].kind == Kind::Axis(axis) && self.layout.items[1..] == [false; 2]
    }

    fn moves(&self, edge: &Edge) -> Vec<Move> {
        let pairs = self.function.blocks[edge.target].params.iter().zip(&edge.args);
        let reg = |value| self.allocation.reg(value);
        let moves =
            pairs.map(|(&param, &arg)| Move { to: reg(param), from: reg(arg), width: self.function[param].width });
        moves.filter(|copy| copy.to != copy.from).collect()
    }

    fn edge(&mut self, source: BlockId, edge: &Edge, is_last: bool) {
        self.copy_all(self.moves(edge), self.masked[edge.target]);
        let site = self.function.blocks[source].site;
        if edge.target <= source {
            let start = self.labels[edge.target];
            self.push(Opcode::Repeat, &[start, self.instrs.len() as u32 + 1 - start], site);
            return;
        }
        // Lanes can be waiting only where another forward edge leads.
        let is_only_way = self.cfg.predecessors(edge.target).filter(|&from| from < edge.target).take(2).count() == 1;
        let target = &self.function.blocks[edge.target];
        if target.nodes.is_empty() && target.exit == Exit::Return {
            self.push(Opcode::Return, &[], site);
        } else if !(is_last && is_only_way && edge.target == source + 1) {
            self.push(Opcode::Jump, &[edge.target as u32], site);
        }
    }

    /// Does the moves as if all at once.
    fn copy_all(&mut self, moves: Vec<Move>, masked: bool) {
        // For each register: how many of the moves that are left read it, and which of them writes it.
        let [mut readers, mut writers] = [(); 2].map(|()| crate::collections::HashMap::<u32, usize>::default());
        for (index, copy) in moves.iter().enumerate() {
            *readers.entry(copy.from.0).or_default() += 1;
            *writers.entry(copy.to.0).or_default() = index;
        }
        let mut is_done = vec![false; moves.len()];
        // A move may free the one that writes its source. What the first round leaves lies in cycles.
        for breaks_cycles in [false, true] {
            for (start, first) in moves.iter().enumerate() {
                let mut saved = None;
                if breaks_cycles && !is_done[start] {
                    let class = usize::from(first.to.is_varying()) + usize::from(first.to.is_wide());
                    let spare =
                        *self.spares[class].get_or_insert_with(|| self.allocation.fresh(class > 0, first.width));
                    self.copy(Move { to: spare, from: first.to, width: width_of(first.to) }, false);
                    *readers.entry(first.to.0).or_default() = 0;
                    saved = Some(spare);
                }
                let mut next = Some(start);
                while let Some(index) = next.filter(|&index| !is_done[index]) {
                    let copy = moves[index];
                    if readers.get(&copy.to.0).is_some_and(|&count| count > 0) {
                        break;
                    }
                    self.copy(
                        Move { from: saved.filter(|_| copy.from == first.to).unwrap_or(copy.from), ..copy },
                        masked,
                    );
                    readers.entry(copy.from.0).and_modify(|count| *count = count.saturating_sub(1));
                    (is_done[index], next) = (true, writers.get(&copy.from.0).copied());
                }
            }
        }
    }

    fn copy(&mut self, copy: Move, masked: bool) {
        let opcode = match copy.to.is_varying() {
            true if masked => Opcode::Blend(copy.width),
            true => Opcode::Lanes(Op::Copy, copy.width),
            false => Opcode::Scalar(Op::Copy, copy.width),
        };
        self.push(opcode, &[copy.to.0, copy.from.0], 0);
    }
}

/// The width of a copy that keeps all of a register.
fn width_of(reg: Reg) -> Width {
    if reg.is_varying() && !reg.is_wide() { Width::W32 } else { Width::W64 }
}
