//! What a work-group or sub-group does together: barriers, copies, reductions, scans and broadcasts.
//!
//! Between two barriers, work-items take their turns at an atomic operation on local memory in the order of their
//! linear local ids. So one such operation is a scan, which combines floats in the same order at any chunk width.

use alloc::vec::Vec;

use engine::bytecode::{Input, Reach};
use engine::interface::{Origin, RegionInfo, Space};
use engine::ops::{Op, Width};
use spirv::{GroupOperation, Op as Spv, Scope, StorageClass};

use super::Translator;
use super::pointer::Pointer;
use crate::ir::{self, Builder, Kind, Transfer, Value};
use crate::spirv::log::{Problem, Result};
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// The operation by which an instruction combines values.
fn operation_of(op: Spv) -> Option<Op> {
    Some(match op {
        Spv::GroupIAdd | Spv::GroupNonUniformIAdd => Op::Add,
        Spv::GroupFAdd | Spv::GroupNonUniformFAdd => Op::FAdd,
        Spv::GroupIMulKHR | Spv::GroupNonUniformIMul => Op::Mul,
        Spv::GroupFMulKHR | Spv::GroupNonUniformFMul => Op::FMul,
        Spv::GroupUMin | Spv::GroupNonUniformUMin => Op::MinU,
        Spv::GroupSMin | Spv::GroupNonUniformSMin => Op::MinS,
        Spv::GroupFMin | Spv::GroupNonUniformFMin => Op::Fmin,
        Spv::GroupUMax | Spv::GroupNonUniformUMax => Op::MaxU,
        Spv::GroupSMax | Spv::GroupNonUniformSMax => Op::MaxS,
        Spv::GroupFMax | Spv::GroupNonUniformFMax => Op::Fmax,
        Spv::GroupAll | Spv::GroupBitwiseAndKHR | Spv::GroupLogicalAndKHR => Op::And,
        Spv::GroupNonUniformAll | Spv::GroupNonUniformBitwiseAnd | Spv::GroupNonUniformLogicalAnd => Op::And,
        Spv::GroupAny | Spv::GroupBitwiseOrKHR | Spv::GroupLogicalOrKHR => Op::Or,
        Spv::GroupNonUniformAny | Spv::GroupNonUniformBitwiseOr | Spv::GroupNonUniformLogicalOr => Op::Or,
        Spv::GroupBitwiseXorKHR | Spv::GroupLogicalXorKHR => Op::Xor,
        Spv::GroupNonUniformBitwiseXor | Spv::GroupNonUniformLogicalXor => Op::Xor,
        _ => return None,
    })
}

fn is_float(operation: Op) -> bool {
    matches!(operation, Op::FAdd | Op::FMul | Op::Fmin | Op::Fmax)
}

/// What leaves a number as it is when `operation` combines the two, in the form that the operation takes.
fn identity(b: &mut Builder, operation: Op, number: Number) -> Value {
    let (width, ones) = (number.width(), u64::MAX >> (64 - number.bits()));
    match operation {
        Op::FMul => b.float(width, 1.0),
        Op::Fmin => b.float(width, f64::INFINITY),
        Op::Fmax => b.float(width, f64::NEG_INFINITY),
        Op::Mul => b.constant(width, 1),
        Op::And | Op::MinU => b.constant(width, ones),
        Op::MinS => b.constant(width, ones >> 1),
        Op::MaxS => b.constant(width, !(ones >> 1)),
        _ => b.constant(width, 0),
    }
}

/// Whether this build has sub-groups and work-group functions.
pub(super) const COLLECTIVES: bool = cfg!(feature = "collectives");

pub(super) fn no_collectives() -> Problem {
    Problem::needs_feature("a sub-group or work-group function", "collectives")
}

fn is_between(op: Spv, first: Spv, last: Spv) -> bool {
    (first as u32..=last as u32).contains(&(op as u32))
}

/// Whether every work-item of the group or sub-group has to take part.
fn is_uniform_collective(op: Spv) -> bool {
    is_between(op, Spv::GroupAll, Spv::GroupSMax)
        || is_between(op, Spv::SubgroupShuffleINTEL, Spv::SubgroupBlockWriteINTEL)
        || is_between(op, Spv::GroupIMulKHR, Spv::GroupLogicalXorKHR)
}

pub(super) fn is_collective(op: Spv) -> bool {
    is_uniform_collective(op)
        || is_between(op, Spv::GroupNonUniformElect, Spv::GroupNonUniformLogicalXor)
        || op == Spv::GroupNonUniformRotateKHR
}

impl Translator<'_> {
    pub(super) fn group_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        if COLLECTIVES && is_uniform_collective(op) {
            self.b.mark_meeting();
        }
        Some(match op {
            Spv::ControlBarrier | Spv::GroupWaitEvents => self.barrier(inst),
            Spv::GroupAsyncCopy => self.group_copy(inst),
            _ if !COLLECTIVES => return is_collective(op).then(|| Err(no_collectives())),
            Spv::GroupBroadcast => self.broadcast(inst),
            _ => self.combination(inst, operation_of(op)?),
        })
    }

    fn scope(&mut self, id: Id) -> Result<Scope> {
        match self.integer_constant(id)?.try_into().ok().and_then(Scope::from_u32) {
            Some(scope @ (Scope::Workgroup | Scope::Subgroup)) => Ok(scope),
            _ => Err(Problem::unsupported("an execution scope other than a work-group or sub-group")),
        }
    }

    pub(super) fn require_scope(&mut self, id: Id, wanted: Scope) -> Result<()> {
        let is_wanted = self.scope(id)? == wanted;
        if is_wanted {
            Ok(())
        } else {
            Err(Problem::invalid("a group instruction has a scope that OpenCL does not allow it"))
        }
    }

    fn barrier(&mut self, inst: &Inst) -> Result<()> {
        match self.scope(inst.word(0)?)? {
            Scope::Subgroup if !COLLECTIVES => return Err(no_collectives()),
            Scope::Subgroup => self.sub_group_barrier(),
            _ => self.work_group_barrier(),
        }
        Ok(())
    }

    pub(super) fn work_group_barrier(&mut self) {
        self.b.mark_meeting();
        self.b.emit(Kind::Barrier, Width::W32, &[]);
        #[cfg(feature = "printf")]
        self.count_barrier();
    }

    /// Each work-item copies its share at once, so waiting for the event is a barrier.
    fn group_copy(&mut self, inst: &Inst) -> Result<()> {
        self.require_scope(inst.word(2)?, Scope::Workgroup)?;
        let ((target, target_type), (source, source_type)) =
            (self.pointer(inst.word(3)?)?, self.pointer(inst.word(4)?)?);
        // Clang's own back end may point to a whole array, though it counts elements.
        let (target_type, source_type) = (self.module.innermost(target_type)?, self.module.innermost(source_type)?);
        // A compiler that does not know one pointer's type makes it a pointer to bytes.
        let element = core::cmp::max_by_key(self.module.ty(target_type)?, self.module.ty(source_type)?, |ty| ty.size);
        let ((_, count), (_, stride)) = (self.scalar(inst.word(5)?)?, self.scalar(inst.word(6)?)?);
        let [count, stride] = [count, stride].map(|value| self.b.resize(value, self.module.address_width));
        let size = self.b.constant(self.module.address_width, element.size);
        let spaced = self.b.binary(Op::Mul, stride, size);
        let target_pointer = self.operand(inst.word(3)?)?.ty;
        let gathers = self.module.pointer(target_pointer)?.0 == StorageClass::Workgroup;
        let sides = if gathers { [(target, size), (source, spaced)] } else { [(target, spaced), (source, size)] };
        let (first, items) = (self.linear_id(ir::Id::Local, Input::LocalSize), self.volume(Input::LocalSize));
        self.count([first, count, items], &mut |this, index| {
            let [to, from] = sides.map(|([region, offset], step)| {
                let distance = this.b.binary(Op::Mul, index, step);
                [region, this.b.binary(Op::Add, offset, distance)]
            });
            this.copy(to, from, size, element.align.min(8), false);
        });
        // Any event will do but the null one, which asks for a new event.
        let event = self.b.constant(self.module.address_width, 1);
        self.define(inst, &[event])
    }

    /// The local memory in which values are combined.
    fn accumulator(&mut self) -> Pointer {
        let regions = &mut self.b.function.regions;
        let number = *self.accumulator.get_or_insert_with(|| {
            regions.push(RegionInfo { origin: Origin::Local, space: Space::Local, size: 8, ..RegionInfo::NULL });
            regions.len() as u32 - 1
        });
        self.start_of(number)
    }

    fn across_work_group(&mut self, operation: Op, reach: Reach, [x, identity]: [Value; 2]) -> Value {
        let (place, width) = (self.accumulator(), self.b.width(x));
        let access = Transfer::of(width.bits() as u8 / 8);
        self.b.store(access, place, identity);
        self.work_group_barrier();
        let before = self.b.emit(Kind::Atomic(operation, access), width, &[place[0], place[1], x, x]);
        self.work_group_barrier();
        match reach {
            Reach::Scan(false) => before,
            Reach::Scan(true) => self.b.binary(operation, before, x),
            Reach::Cluster(_) => {
                let total = self.b.load(access, place);
                self.work_group_barrier();
                total
            }
        }
    }

    fn combination(&mut self, inst: &Inst, operation: Op) -> Result<()> {
        let scope = self.scope(inst.word(2)?)?;
        const REDUCE: u32 = GroupOperation::Reduce as u32;
        const INCLUSIVE: u32 = GroupOperation::InclusiveScan as u32;
        const EXCLUSIVE: u32 = GroupOperation::ExclusiveScan as u32;
        const CLUSTERED: u32 = GroupOperation::ClusteredReduce as u32;
        let (reach, id) = match *inst.rest(3) {
            [id] | [REDUCE, id] => (Reach::WHOLE, id),
            [operation @ (INCLUSIVE | EXCLUSIVE), id] => (Reach::Scan(operation == INCLUSIVE), id),
            [CLUSTERED, id, size] if scope == Scope::Subgroup => (Reach::Cluster(self.cluster_size(size)?), id),
            #[cfg(feature = "shaders")]
            [operation, _, _] if operation > CLUSTERED => {
                let operation = crate::spirv::log::named(GroupOperation::from_u32, operation);
                return Err(Problem::unsupported(format_args!("the group operation {operation}")));
            }
            _ => return Err(inst.invalid("has the wrong operands")),
        };
        let (number, parts) = self.components(id)?;
        if is_float(operation) != matches!(number, Number::Float(_)) {
            return Err(inst.invalid("has operands of the wrong type"));
        }
        let parts = self.combine(scope, operation, reach, number, parts);
        self.define(inst, &parts)
    }

    /// Halves are combined as floats, and rounded once.
    pub(super) fn combine(
        &mut self,
        scope: Scope,
        operation: Op,
        reach: Reach,
        number: Number,
        mut parts: Vec<Value>,
    ) -> Vec<Value> {
        let identity = identity(&mut self.b, operation, number);
        for part in &mut parts {
            let x = match operation {
                Op::MinS | Op::MaxS => self.b.extend_sign(*part, number.bits()),
                _ => self.b.computable(number, *part),
            };
            let combined = match scope {
                Scope::Subgroup => self.across_sub_group(operation, reach, [x, identity]),
                _ => self.across_work_group(operation, reach, [x, identity]),
            };
            let stored = self.b.storable(number, combined);
            *part = self.b.truncate(stored, number.bits());
        }
        parts
    }

    /// From a work-item that there is not, it gives zero.
    fn broadcast(&mut self, inst: &Inst) -> Result<()> {
        if self.scope(inst.word(2)?)? == Scope::Subgroup {
            let (_, lane) = self.scalar(inst.word(4)?)?;
            let parts = self.in_lane(inst.word(3)?, lane)?;
            return self.define(inst, &parts);
        }
        let ((_, parts), (_, wanted)) = (self.components(inst.word(3)?)?, self.components(inst.word(4)?)?);
        let own: Vec<Value> = match wanted.len() {
            1 => [self.linear_id(ir::Id::Local, Input::LocalSize)].into(),
            _ => self.built_in_values(spirv::BuiltIn::LocalInvocationId as u32)?,
        };
        let mut is_speaker = self.b.truth(true);
        for (own, wanted) in own.into_iter().zip(wanted) {
            let own = self.b.resize(own, self.b.width(wanted));
            let is_same = self.b.binary(Op::Eq, own, wanted);
            is_speaker = self.b.binary(Op::And, is_speaker, is_same);
        }
        let share = |part: Value| {
            let zero = self.b.constant(self.b.width(part), 0);
            let said = self.b.select(is_speaker, part, zero);
            self.across_work_group(Op::Or, Reach::WHOLE, [said, zero])
        };
        let parts: Vec<Value> = parts.into_iter().map(share).collect();
        self.define(inst, &parts)
    }
}
