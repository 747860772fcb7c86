//! Makes nodes. Constants are always folded. When optimising, it also simplifies, reuses a node that already gives
//! the same value, and puts each pure node in the outermost place where its arguments are known.

use core::hash::{BuildHasher, Hash, Hasher};

use engine::ops::{Op, Width};

use super::{BlockId, Cfg, ENTRY, Edge, Exit, Function, Kind, PROLOGUE, Transfer, Value};
use crate::collections::{Hashing, Latest};
use crate::heap;
use crate::limits::Exceeded;

/// How deep one simplification may set off others.
const MAX_NESTING: u8 = 8;

/// How costly it is to have a value: lanes cost more than a scalar, and an inner loop more than an outer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub varying: bool,
    /// 0 for a constant, 1 for once a launch, 2 for once a chunk, and one more for each loop.
    pub level: u32,
}

impl Rank {
    /// The rank of a value computed from both.
    pub(super) fn with(self, other: Self) -> Self {
        Self { varying: self.varying | other.varying, level: self.level.max(other.level) }
    }
}

pub struct Builder {
    pub function: Function,
    /// Where new nodes go.
    pub block: BlockId,
    /// What new nodes are blamed on.
    pub site: u32,
    /// Present once the function is ordered and in SSA form.
    pub cfg: Option<Cfg>,
    pub optimize: bool,
    /// Set when an operation was given operands of the wrong width or number, which only an invalid module causes.
    pub mistyped: bool,
    /// The bytes that its user holds of a microcontroller's heap. They may only grow.
    pub beside: usize,
    /// The latest node for each kind, width and arguments.
    known: Latest<Value>,
    hashing: Hashing,
    nesting: u8,
}

impl Builder {
    pub fn new(function: Function, cfg: Option<Cfg>, optimize: bool) -> Self {
        let known = Latest::with_capacity(if optimize { function.nodes.capacity() } else { 0 });
        let hashing = Hashing::default();
        Self { function, block: ENTRY, site: 0, cfg, optimize, mistyped: false, beside: 0, known, hashing, nesting: 0 }
    }

    /// Lets `add` put more nodes into a function that is otherwise left as it is. Each goes in the builder's block.
    pub fn amend(function: &mut Function, add: impl FnOnce(&mut Self)) {
        let mut builder = Self::new(core::mem::replace(function, Function::new(function.address_width)), None, true);
        add(&mut builder);
        debug_assert!(!builder.mistyped);
        *function = builder.function;
    }

    pub fn width(&self, value: Value) -> Width {
        self.function[value].width
    }

    pub fn rank(&self, value: Value) -> Rank {
        let node = &self.function[value];
        let level = match node.kind {
            Kind::Const(_) => 0,
            _ if node.block() == PROLOGUE => 1,
            _ => 2 + self.cfg.as_ref().map_or(0, |cfg| cfg.depth(node.block())),
        };
        Rank { varying: node.varying, level }
    }

    /// Makes a node of any kind but a parameter, or finds a value that does as well.
    pub fn emit(&mut self, kind: Kind, width: Width, args: &[Value]) -> Value {
        match kind {
            Kind::Op(op, width) => self.op(op, width, args),
            _ if kind.is_leaf() || kind.is_pure() => {
                self.simplify_pointer(kind, args).unwrap_or_else(|| self.share(kind, width, args))
            }
            _ => self.append(kind, width, args, self.block),
        }
    }

    /// Once this fails no more nodes are made, and the values that are given in their place mean nothing.
    pub fn check_heap(&mut self) -> Result<(), Exceeded> {
        self.function.check_heap(&heap::FUNCTION, self.beside)
    }

    #[inline(always)]
    fn is_full(&mut self) -> bool {
        self.function.tuning.counts_heap() && self.function.node_count() > 0 && self.check_heap().is_err()
    }

    /// Puts a new node at the end of `block`.
    pub fn append(&mut self, kind: Kind, width: Width, args: &[Value], block: BlockId) -> Value {
        if self.is_full() {
            return Value(0);
        }
        let value = self.function.add(kind, width, args, block, self.site);
        if !kind.is_leaf() {
            self.function.blocks[block].nodes.push(value);
        }
        value
    }

    /// The last block in which one of `args` comes to be known.
    pub fn known_from(&self, args: &[Value]) -> BlockId {
        args.iter().map(|&arg| self.function[arg].block()).max().unwrap_or(PROLOGUE)
    }

    fn share(&mut self, kind: Kind, width: Width, args: &[Value]) -> Value {
        if !self.optimize && !kind.is_leaf() || self.is_full() {
            return self.append(kind, width, args, self.block);
        }
        let (hash, f) = (hash_node(&self.hashing, kind, args), &self.function);
        let is_same = |&known: &Value| f[known].kind == kind && f[known].width == width && f.args(known) == args;
        let earlier = self.known.find(hash, is_same);
        if let Some(value) = earlier {
            let home = self.function[value].block();
            if kind.is_leaf() || self.cfg.as_ref().map_or(home == self.block, |cfg| cfg.dominates(home, self.block)) {
                return value;
            }
        }
        let home = match (&self.cfg, self.known_from(args)) {
            (None, _) => self.block,
            (Some(_), PROLOGUE) => PROLOGUE,
            (Some(cfg), known) => cfg.outermost_between(self.block, known).map_or(self.block, |outer| outer.preheader),
        };
        let value = self.append(kind, width, args, home);
        let (hashing, f) = (&self.hashing, &self.function);
        self.known.insert(hash, value, earlier, |&known| hash_node(hashing, f[known].kind, f.args(known)));
        value
    }

    /// The operation `op` at `width`.
    pub fn op(&mut self, op: Op, width: Width, args: &[Value]) -> Value {
        let signature = op.signature(width);
        if args.len() > 3 || (0..3).any(|i| args.get(i).map(|&arg| self.width(arg)) != signature.operands[i]) {
            self.mistyped = true;
            return self.constant(signature.result, 0);
        }
        if op == Op::Copy || width == Width::W32 && op.changes_only_width() {
            return args[0];
        }
        let constants = [0, 1, 2].map(|index| args.get(index).map_or(Some(0), |&arg| self.function.constant(arg)));
        if let [Some(a), Some(b), Some(c)] = constants
            && let Some(result) = op.fold(width, [a, b, c])
        {
            return self.constant(signature.result, result);
        }
        if !self.optimize {
            return self.share(Kind::Op(op, width), signature.result, args);
        }
        let swapped;
        let args = match *args {
            [a, b] if op.is_commutative() && (self.rank(a), a) < (self.rank(b), b) => {
                swapped = [b, a];
                &swapped
            }
            _ => args,
        };
        self.nesting += 1;
        let simpler = if self.nesting <= MAX_NESTING { self.simplify(op, width, args) } else { None };
        self.nesting -= 1;
        simpler.unwrap_or_else(|| self.share(Kind::Op(op, width), signature.result, args))
    }

    pub fn constant(&mut self, width: Width, bits: u64) -> Value {
        self.share(Kind::Const(bits & width.mask()), width, &[])
    }

    pub fn truth(&mut self, truth: bool) -> Value {
        self.constant(Width::W32, u64::from(truth).wrapping_neg())
    }

    /// `op` at the width of its operand.
    pub fn unary(&mut self, op: Op, a: Value) -> Value {
        self.op(op, self.width(a), &[a])
    }

    /// `op` at the width of its first operand.
    pub fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, self.width(a), &[a, b])
    }

    /// `op` with a constant of the same width as its second operand.
    pub fn immediate(&mut self, op: Op, a: Value, bits: u64) -> Value {
        let b = self.constant(self.width(a), bits);
        self.binary(op, a, b)
    }

    pub fn select(&mut self, test: Value, a: Value, b: Value) -> Value {
        self.op(Op::Select, self.width(a), &[test, a, b])
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.immediate(Op::Xor, a, u64::MAX)
    }

    pub fn negate(&mut self, a: Value) -> Value {
        let zero = self.constant(self.width(a), 0);
        self.binary(Op::Sub, zero, a)
    }

    /// Drops high bits or adds zeros.
    pub fn resize(&mut self, a: Value, width: Width) -> Value {
        self.resize_by(Op::WidenU, a, width)
    }

    /// Drops high bits or adds copies of the sign.
    pub fn resize_signed(&mut self, a: Value, width: Width) -> Value {
        self.resize_by(Op::WidenS, a, width)
    }

    fn resize_by(&mut self, widen: Op, a: Value, width: Width) -> Value {
        match (self.width(a), width) {
            (Width::W32, Width::W64) => self.op(widen, width, &[a]),
            (Width::W64, Width::W32) => self.unary(Op::Narrow, a),
            _ => a,
        }
    }

    /// Clears all but the low `bits` bits.
    pub fn truncate(&mut self, a: Value, bits: u32) -> Value {
        if bits >= self.width(a).bits() { a } else { self.immediate(Op::And, a, (1 << bits) - 1) }
    }

    /// Fills a value with the sign of its low `bits` bits.
    pub fn extend_sign(&mut self, a: Value, bits: u32) -> Value {
        match self.width(a).bits().saturating_sub(bits) {
            0 => a,
            spare => self.immediate(Op::ExtendSign, a, spare.into()),
        }
    }

    /// The `bits` bits of `a` from `position` up, as a value of their own.
    pub fn extract_bits(&mut self, a: Value, position: u32, bits: u32) -> Value {
        let shifted = if position == 0 { a } else { self.immediate(Op::ShrU, a, position.into()) };
        let resized = self.resize(shifted, Width::holding(bits));
        self.truncate(resized, bits)
    }

    /// `whole`, if there is one yet, with `part` put into its zero bits from `position` up.
    pub fn insert_bits(&mut self, whole: Option<Value>, width: Width, position: u32, part: Value) -> Value {
        let resized = self.resize(part, width);
        let shifted = if position == 0 { resized } else { self.immediate(Op::Shl, resized, position.into()) };
        whole.map_or(shifted, |whole| self.binary(Op::Or, whole, shifted))
    }

    pub fn load(&mut self, access: Transfer, [region, offset]: [Value; 2]) -> Value {
        self.emit(Kind::Load(access), access.width(), &[region, offset])
    }

    pub fn store(&mut self, access: Transfer, [region, offset]: [Value; 2], value: Value) {
        self.mistyped |= self.width(value) != access.width();
        self.emit(Kind::Store(access), Width::W32, &[region, offset, value]);
    }

    pub fn mark_meeting(&mut self) {
        self.function.blocks[self.block].is_meeting = true;
    }

    /// Ends the current block.
    pub fn end(&mut self, exit: Exit, targets: &[BlockId]) {
        let block = &mut self.function.blocks[self.block];
        (block.exit, block.site) = (exit, self.site);
        block.edges = targets.iter().map(|&target| Edge::to(target)).collect();
    }
}

fn hash_node(hashing: &Hashing, kind: Kind, args: &[Value]) -> u64 {
    let mut hasher = hashing.build_hasher();
    match kind {
        Kind::Op(op, _) => hasher.write_u32(op as u32),
        _ => kind.hash(&mut hasher),
    }
    args.iter().for_each(|arg| hasher.write_u32(arg.0));
    hasher.finish()
}
