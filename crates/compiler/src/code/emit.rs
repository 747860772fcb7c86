//! Selects an instruction for each node and lays the blocks out.

mod moves;

use alloc::{vec, vec::Vec};

use engine::SMALL;
use engine::bytecode::forms::{self, BackEdge, Bare, Branch, Collective, Compute, Form, Forward, Memory, Unary};
use engine::bytecode::{
    Assembly, Axis, Datum, Dimension, Extent, Instruction, Layout, MAX_SCALAR_LANES, Opcode, Operand, Path, Reg,
    STREAM_UNIFORMS, STREAM_VARYINGS,
};
use engine::interface::Site;
use engine::ops::{Op, Width};

use super::loans::Loans;
use super::measures::{block_cost, max_waiting, most_instructions, transposes};
use super::registers::Allocation;
use super::strides::{Role, Strides};
use crate::ir::{BlockId, Cfg, ENTRY, Edge, Exit, Function, Kind, PROLOGUE, Transfer, Value};

struct Emitter<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    masked: &'a [bool],
    layout: Layout,
    strides: &'a Strides,
    streams: Vec<forms::Stream>,
    locate: &'a dyn Fn(u32) -> Site,
    allocation: Allocation,
    loans: Loans,
    instrs: Vec<Instruction>,
    sites: Vec<Site>,
    /// Where each block starts, and then each stub. Forward jumps hold indices into this until the end.
    labels: Vec<u32>,
    /// For breaking a cycle of copies: a uniform, a 32-bit and a 64-bit register.
    spares: [Option<Reg>; 3],
    /// The first block at whose end lanes may part.
    first_split: BlockId,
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
        instrs: Vec::with_capacity(if SMALL { most_instructions(function) } else { 0 }),
        sites: vec![],
        labels,
        spares: [None; 3],
        first_split: if SMALL { 0 } else { (0..).take_while(|&id| id < masked.len() && !function.splits(id)).count() },
    };
    for (id, block) in function.blocks.iter().enumerate() {
        emitter.labels[id] = emitter.instrs.len() as u32;
        let lends = !function.tuning.is_small();
        if lends {
            emitter.loans.plan(function, block);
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
    for (_, target) in instrs.iter_mut().filter_map(Instruction::jump_mut).filter(|jump| jump.0 == Operand::Ahead) {
        *target = labels[*target as usize];
    }
    let Allocation { constants, inputs, axes, uniforms, varyings, .. } = allocation;
    let stream_varyings = streams.len() as u32 * STREAM_VARYINGS;
    let (body, max_waiting) = (labels[ENTRY], max_waiting(&instrs));
    let mut extent = Extent { body, uniforms, varyings, stream_varyings, max_waiting, ..Extent::default() };
    if !SMALL {
        let lanes = if function.has(Kind::Spread) { MAX_SCALAR_LANES } else { 1 };
        extent.has_narrow_addresses = function.address_width == Width::W32;
        extent.scalar_lanes = if layout.is_single() { lanes } else { 0 };
        (extent.block_cost, extent.transposes) = (block_cost(&instrs), transposes(function));
    }
    Assembly { instructions: instrs, constants, inputs, axes, sites, extent }
}

impl Emitter<'_> {
    fn push(&mut self, opcode: Opcode, operands: impl Form, site: u32) {
        self.add(Instruction::new(opcode, operands), site);
    }

    fn add(&mut self, instruction: Instruction, site: u32) {
        if instruction.opcode.has_site() {
            self.sites.push(Site { pc: self.instrs.len() as u32, ..(self.locate)(site) });
        }
        self.instrs.push(instruction);
    }

    /// The registers of a node's first `N` arguments, and [`Reg::NONE`] for those that it lacks.
    fn args<const N: usize>(&self, value: Value) -> [Reg; N] {
        let mut regs = [Reg::NONE; N];
        regs.iter_mut().zip(self.function.args(value)).for_each(|(reg, &arg)| *reg = self.allocation.reg(arg));
        regs
    }

    /// The same for arithmetic, which can read through loans.
    fn sources(&self, value: Value) -> [Reg; 3] {
        let mut sources = self.args(value);
        if self.function[value].varying && !self.function.tuning.is_small() {
            for (source, &arg) in sources.iter_mut().zip(self.function.args(value)) {
                *source = self.loans.of(arg).unwrap_or(*source);
            }
        }
        sources
    }

    fn node(&mut self, value: Value) {
        let f = self.function;
        let (node, result, args) = (&f[value], self.allocation.reg(value), self.args::<6>(value));
        let [a, b, c, ..] = args;
        let unary = |opcode| Instruction::new(opcode, Unary { result, value: a });
        let bare = |opcode| Instruction::new(opcode, Bare {});
        let collective = |opcode| Instruction::new(opcode, Collective { result, value: a, other: b, reach: c });
        let compute = |uniform, varying| {
            let sources = self.sources(value);
            Instruction::new(if node.varying { varying } else { uniform }, Compute { result, sources, named: [0; 3] })
        };
        let instruction = match node.kind {
            Kind::Op(op, width) => compute(Opcode::Uniform(op, width), Opcode::Varying(op, width)),
            Kind::Pair(inner, outer) => {
                compute(Opcode::UniformPair(inner, outer, node.width), Opcode::VaryingPair(inner, outer, node.width))
            }
            Kind::AddressOf => unary(Opcode::AddressOf),
            Kind::RegionAt => unary(Opcode::RegionAt),
            Kind::SpaceOf => unary(Opcode::SpaceOf),
            Kind::Survey => unary(Opcode::Survey(f[f.args(value)[0]].width)),
            Kind::Load(access) | Kind::Store(access) | Kind::Atomic(_, access) => self.access(value, access, args),
            Kind::Combine(op) => collective(Opcode::Combine(op, node.width)),
            Kind::Shuffle => collective(Opcode::Shuffle(node.width)),
            Kind::Sum | Kind::Spread | Kind::Keep | Kind::Fold(_) | Kind::Locate(_) if SMALL => {
                bare(Opcode::Unreachable)
            }
            Kind::Spread => unary(Opcode::Spread),
            Kind::Keep => Instruction::new(Opcode::Keep, Unary { result: Reg::NONE, value: a }),
            Kind::Fold(op) => compute(Opcode::Fold(op, node.width), Opcode::Unreachable),
            Kind::Locate(writes) => compute(Opcode::Locate(writes), Opcode::Unreachable),
            Kind::Sum => {
                let [turns, steps @ .., _] = args;
                Instruction::new(Opcode::Sum, forms::Sum { result, turns, steps, factors: [0; 2] })
            }
            Kind::Barrier => bare(Opcode::Barrier),
            Kind::Fence => bare(Opcode::Fence),
            Kind::Meet => return,
            Kind::Yield => bare(Opcode::Yield),
            #[cfg(feature = "printf")]
            Kind::Print => {
                let [spec, value, region, group, turn, _] = args;
                Instruction::new(Opcode::Print, forms::Print { spec, value, region, group, turn })
            }
            #[cfg(feature = "check")]
            Kind::Probe(number) => {
                Instruction::new(Opcode::Probe(None), forms::Probe { result: Reg::NONE, shown: args, number })
            }
            #[cfg(feature = "check")]
            Kind::Ask(number) => {
                Instruction::new(Opcode::Probe(Some(node.width)), forms::Probe { result, shown: args, number })
            }
            // The passes leave none of these in a block's list.
            Kind::Const(_) | Kind::Region(_) | Kind::Input(_) | Kind::Id(..) | Kind::Axis(_) => {
                bare(Opcode::Unreachable)
            }
            Kind::Param | Kind::Flatten | Kind::Get(_) | Kind::Set(_) => bare(Opcode::Unreachable),
        };
        if !SMALL {
            self.prefix(self.strides.role(value));
        }
        self.add(instruction, node.site);
    }

    fn access(
        &mut self,
        node: Value,
        access: Transfer,
        [region, base, bias, index, survey, value]: [Reg; 6],
    ) -> Instruction {
        let (f, result) = (self.function, self.allocation.reg(node));
        let (args, is_varying) = (f.args(node), f[node].varying);
        let (datum, width) = (Datum::new(access.size, access.signed), f[args[3]].width);
        let path = match (f[args[0]].varying, is_varying) {
            _ if f.is_interleaved(args[0], self.layout) => Path::Private,
            (true, _) => Path::Each,
            (false, true) => Path::Varying,
            (false, false) => Path::Uniform,
        };
        let mut operands = Memory { result, region, base, bias, index, survey, value, scale: access.scale };
        let opcode = match f[node].kind {
            Kind::Atomic(op, _) => return Instruction::new(Opcode::Atomic(op, datum, width), operands),
            Kind::Store(_) => {
                operands.result = Reg::NONE;
                Opcode::Store(path, datum, width)
            }
            _ => {
                let may_lend = matches!(path, Path::Varying | Path::Private) && is_varying && !f.tuning.is_small();
                let loan = if may_lend { self.loans.lend(node, result) } else { None };
                operands.value = loan.unwrap_or(Reg::NONE);
                Opcode::Load(path, datum, width)
            }
        };
        Instruction::new(opcode, Memory { survey: if path == Path::Varying { survey } else { Reg::NONE }, ..operands })
    }

    /// Emits what comes before an access that has a role.
    fn prefix(&mut self, role: Role) {
        match role {
            Role::Leader(count) => self.push(Opcode::Together(count), Bare {}, 0),
            Role::Streamed(number) => {
                let stream = self.stream(number);
                self.push(Opcode::Stream, stream, 0);
            }
            Role::Alone | Role::Member => {}
        }
    }

    fn stream(&mut self, number: u8) -> forms::Stream {
        while self.streams.len() <= number.into() {
            let Allocation { uniforms, varyings, .. } = &mut self.allocation;
            let (state, records) = (Reg::uniform(*uniforms), Reg::varying(*varyings, Width::W32));
            self.streams.push(forms::Stream { state, records, written: self.strides.written });
            (*uniforms, *varyings) = (*uniforms + STREAM_UNIFORMS, *varyings + STREAM_VARYINGS);
        }
        self.streams[usize::from(number)]
    }

    /// Clears the first register of the streams of the loop that follows a block.
    fn restart_streams(&mut self, block: BlockId) {
        let restarts = &self.strides.restarts;
        let from = restarts.partition_point(|restart| restart.0 < block);
        for &(_, number) in restarts[from..].iter().take_while(|restart| restart.0 == block) {
            let result = self.stream(number).state;
            let operands = Compute { result, sources: [result, result, Reg::NONE], named: [0; 3] };
            self.push(Opcode::Uniform(Op::Xor, Width::W64), operands, 0);
        }
    }

    /// Lets the operation before the store that was just emitted write to memory itself.
    fn write_directly(&mut self) {
        if let [.., operation, store] = self.instrs[..]
            && matches!(store.opcode, Opcode::Store(Path::Varying, ..))
            && operation.opcode.varying_result().is_some()
        {
            self.instrs.insert(self.instrs.len() - 2, Instruction::new(Opcode::Together(2), Bare {}));
            self.sites.last_mut().into_iter().for_each(|site| site.pc += 1);
        }
    }

    fn exit(&mut self, id: BlockId) {
        let block = &self.function.blocks[id];
        match block.exit {
            Exit::Jump if id != PROLOGUE => self.edge(id, &block.edges[0], true),
            Exit::Jump | Exit::Return => self.push(Opcode::Return, Bare {}, block.site),
            Exit::Unreachable => self.push(Opcode::Unreachable, Bare {}, block.site),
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
        let target = if has_copies[taken] { self.labels.len() } else { block.edges[taken].target } as u32;
        let wanted = if taken == 0 { u32::MAX } else { 0 };
        let mut operands = Branch { target, sources: self.sources(test), wanted, axis: 0, is_lane: 0 };
        let opcode = match self.function[test].kind {
            Kind::Op(op, width) if self.function[test].varying => Opcode::SplitIf(op, width),
            Kind::Op(op, width) => Opcode::BranchIf(op, width),
            _ => return self.push(Opcode::Unreachable, Bare {}, block.site),
        };
        if !SMALL
            && let (Opcode::SplitIf(Op::Eq | Op::Ne | Op::LtU | Op::LeU | Op::LtS | Op::LeS, _), &[a, b]) =
                (opcode, self.function.args(test))
        {
            let is_bounded =
                |axis, bound| matches!(self.function[axis].kind, Kind::Axis(_)) && !self.function[bound].varying;
            operands.axis = if is_bounded(a, b) { 1 } else { 2 * u32::from(is_bounded(b, a)) };
            operands.is_lane = u32::from(self.is_lane_number(a) || self.is_lane_number(b));
        }
        self.push(opcode, operands, block.site);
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

    fn edge(&mut self, source: BlockId, edge: &Edge, is_last: bool) {
        self.copy_all(self.moves(edge), self.masked[edge.target]);
        let site = self.function.blocks[source].site;
        if edge.target <= source {
            let target = self.labels[edge.target];
            self.push(Opcode::Repeat, BackEdge { target, cost: self.instrs.len() as u32 + 1 - target }, site);
            return;
        }
        // Lanes can be waiting only where another forward edge leads, and only once some have parted.
        let is_only_way = !SMALL && source < self.first_split
            || self.cfg.predecessors(edge.target).filter(|&from| from < edge.target).take(2).count() == 1;
        let target = &self.function.blocks[edge.target];
        if target.nodes.is_empty() && target.exit == Exit::Return {
            self.push(Opcode::Return, Bare {}, site);
        } else if !(is_last && is_only_way && edge.target == source + 1) {
            self.push(Opcode::Jump, Forward { target: edge.target as u32 }, site);
        }
    }
}
