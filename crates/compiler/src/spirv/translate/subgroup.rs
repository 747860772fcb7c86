//! Sub-groups: their ids, votes, ballots, shuffles and block accesses. All of it comes down to combining values and
//! shuffling them. Reductions and scans are in [`group`](super::group), with those of work-groups.

use alloc::{vec, vec::Vec};

use engine::bytecode::{Dimension, Input, Reach};
use engine::interface::SUB_GROUP;
use engine::ops::{Op, Width};
use spirv::{BuiltIn, GroupOperation, Op as Spv, Scope};

use super::Translator;
use crate::ir::{self, Kind, Value};
use crate::spirv::log::{Problem, Result};
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

pub(super) const WHOLE: Reach = Reach::Cluster(SUB_GROUP as u32);

impl Translator<'_> {
    /// The work-items in a whole sub-group. A device that imitates a smaller one has several in each of the engine's.
    fn size(&self) -> u64 {
        self.module.sub_group_size() as u64
    }

    /// The bits of a ballot that stand for lanes.
    fn lanes(&self) -> u64 {
        (1 << self.size()) - 1
    }

    pub(super) fn sub_group_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let translate = match op {
            _ if !super::group::COLLECTIVES => return None,
            Spv::GroupNonUniformElect | Spv::GroupNonUniformAllEqual | Spv::GroupNonUniformBallot => Self::vote,
            Spv::GroupNonUniformInverseBallot | Spv::GroupNonUniformBallotBitExtract => Self::read_ballot,
            Spv::GroupNonUniformBallotFindLSB | Spv::GroupNonUniformBallotFindMSB => Self::read_ballot,
            Spv::GroupNonUniformBallotBitCount => Self::read_ballot,
            Spv::GroupNonUniformBroadcast | Spv::GroupNonUniformBroadcastFirst => Self::exchange,
            Spv::GroupNonUniformShuffle | Spv::GroupNonUniformShuffleXor | Spv::GroupNonUniformRotateKHR => {
                Self::exchange
            }
            Spv::GroupNonUniformShuffleUp | Spv::GroupNonUniformShuffleDown => Self::exchange,
            Spv::SubgroupShuffleINTEL | Spv::SubgroupShuffleXorINTEL => {
                return Some(self.exchange(op, inst, inst.rest(2)).and_then(|parts| self.define(inst, &parts)));
            }
            Spv::SubgroupShuffleUpINTEL | Spv::SubgroupShuffleDownINTEL => return Some(self.slide(op, inst)),
            Spv::SubgroupBlockReadINTEL => return Some(self.read_block(inst)),
            Spv::SubgroupBlockWriteINTEL => return Some(self.write_block(inst)),
            _ => return None,
        };
        Some(inst.word(2).and_then(|scope| {
            self.require_scope(scope, Scope::Subgroup)?;
            let parts = translate(self, op, inst, inst.rest(3))?;
            self.define(inst, &parts)
        }))
    }

    pub(super) fn sub_group_built_in(&mut self, built_in: BuiltIn) -> Option<Vec<Value>> {
        let count = |this: &mut Self, size| {
            let items = this.volume(size);
            let rounded = this.b.immediate(Op::Add, items, this.size() - 1);
            this.b.immediate(Op::DivU, rounded, this.size())
        };
        let value = match built_in {
            BuiltIn::SubgroupMaxSize => self.b.constant(Width::W32, self.size()),
            BuiltIn::NumSubgroups => count(self, Input::LocalSize),
            BuiltIn::NumEnqueuedSubgroups => count(self, Input::EnqueuedLocalSize),
            BuiltIn::SubgroupLocalInvocationId => self.lane(),
            BuiltIn::SubgroupId => {
                let item = self.item();
                self.b.immediate(Op::DivU, item, self.size())
            }
            BuiltIn::SubgroupSize => {
                let (item, items) = (self.item(), self.volume(Input::LocalSize));
                let (first, items) =
                    (self.b.immediate(Op::And, item, !(self.size() - 1)), self.b.resize(items, Width::W32));
                let left = self.b.binary(Op::Sub, items, first);
                self.b.immediate(Op::MinU, left, self.size())
            }
            _ => {
                let mask = self.lane_mask(built_in)?;
                return Some(self.as_ballot(mask));
            }
        };
        Some(vec![value])
    }

    /// The linear local id.
    fn item(&mut self) -> Value {
        self.b.function.has_sub_groups = true;
        self.b.emit(Kind::Id(ir::Id::Linear, Dimension::X), Width::W32, &[])
    }

    /// The id within the sub-group.
    pub(super) fn lane(&mut self) -> Value {
        let item = self.item();
        self.b.immediate(Op::And, item, self.size() - 1)
    }

    fn lane_mask(&mut self, built_in: BuiltIn) -> Option<Value> {
        let (in_lane_zero, inverted) = match built_in {
            BuiltIn::SubgroupEqMask => (1, 0),
            BuiltIn::SubgroupGeMask => (self.lanes(), 0),
            BuiltIn::SubgroupGtMask => (self.lanes() - 1, 0),
            BuiltIn::SubgroupLtMask => (self.lanes(), self.lanes()),
            BuiltIn::SubgroupLeMask => (self.lanes() - 1, self.lanes()),
            _ => return None,
        };
        let (bits, lane) = (self.b.constant(Width::W32, in_lane_zero), self.lane());
        let shifted = self.b.binary(Op::Shl, bits, lane);
        let mask = self.b.immediate(Op::And, shifted, self.lanes());
        Some(self.b.immediate(Op::Xor, mask, inverted))
    }

    fn as_ballot(&mut self, mask: Value) -> Vec<Value> {
        let zero = self.b.constant(Width::W32, 0);
        vec![mask, zero, zero, zero]
    }

    /// Lanes run in step, so only the order of their accesses is left to keep.
    pub(super) fn sub_group_barrier(&mut self) {
        self.b.function.has_sub_groups = true;
        self.b.mark_meeting();
        self.b.emit(Kind::Meet, Width::W32, &[]);
        self.b.emit(Kind::Fence, Width::W32, &[]);
    }

    pub(super) fn across_sub_group(&mut self, operation: Op, reach: Reach, [x, identity]: [Value; 2]) -> Value {
        self.b.function.has_sub_groups = true;
        let size = self.size();
        let reach = if reach == WHOLE { Reach::Cluster(size as u32) } else { reach };
        let (width, encoded) = (self.b.width(x), self.b.constant(Width::W32, reach.encode()));
        if size == SUB_GROUP as u64 || matches!(reach, Reach::Cluster(_)) {
            return self.b.emit(Kind::Combine(operation), width, &[x, identity, encoded]);
        }
        // A scan spans all the engine's lanes, so each smaller sub-group has one in which the others take no part.
        let own = self.first_lane();
        (0..SUB_GROUP as u64).step_by(size as usize).fold(identity, |so_far, first| {
            let is_own = self.b.immediate(Op::Eq, own, first);
            let given = self.b.select(is_own, x, identity);
            let scanned = self.b.emit(Kind::Combine(operation), width, &[given, identity, encoded]);
            self.b.select(is_own, scanned, so_far)
        })
    }

    /// Where the work-item's sub-group starts within the engine's.
    fn first_lane(&mut self) -> Value {
        let item = self.item();
        self.b.immediate(Op::And, item, SUB_GROUP as u64 - self.size())
    }

    /// The value `id` as that lane has it.
    pub(super) fn in_lane(&mut self, id: Id, lane: Value) -> Result<Vec<Value>> {
        self.b.function.has_sub_groups = true;
        let ((_, parts), mut lane) = (self.components(id)?, self.b.resize(lane, Width::W32));
        if self.size() != SUB_GROUP as u64 {
            let (first, exists) = (self.first_lane(), self.b.immediate(Op::LtU, lane, self.size()));
            let (within, none) = (self.b.binary(Op::Add, first, lane), self.b.truth(true));
            lane = self.b.select(exists, within, none);
        }
        Ok(parts.into_iter().map(|part| self.b.emit(Kind::Shuffle, self.b.width(part), &[part, lane])).collect())
    }

    fn first_active_lane(&mut self) -> Value {
        let operands = [self.lane(), self.b.constant(Width::W32, self.size())];
        self.across_sub_group(Op::MinU, WHOLE, operands)
    }

    /// A cluster larger than a sub-group is the sub-group.
    pub(super) fn cluster_size(&mut self, id: Id) -> Result<u32> {
        match self.integer_constant(id)? {
            size if size.is_power_of_two() => Ok(size.min(self.size()) as u32),
            _ => Err(Problem::invalid("the size of a cluster is not a power of two")),
        }
    }

    fn index(&mut self, id: Id) -> Result<Value> {
        let (_, index) = self.scalar(id)?;
        Ok(self.b.resize(index, Width::W32))
    }

    fn vote(&mut self, op: Spv, inst: &Inst, _: &[Id]) -> Result<Vec<Value>> {
        if op == Spv::GroupNonUniformBallot {
            let ((_, truth), lane) = (self.scalar(inst.word(3)?)?, self.lane());
            let (bit, none) = (self.b.truncate(truth, 1), self.b.constant(Width::W32, 0));
            let own = self.b.binary(Op::Shl, bit, lane);
            let mask = self.across_sub_group(Op::Or, WHOLE, [own, none]);
            return Ok(self.as_ballot(mask));
        }
        let (first, lane) = (self.first_active_lane(), self.lane());
        if op == Spv::GroupNonUniformElect {
            return Ok(vec![self.b.binary(Op::Eq, lane, first)]);
        }
        let ((number, own), firsts) = (self.components(inst.word(3)?)?, self.in_lane(inst.word(3)?, first)?);
        let (truth, test) = (self.b.truth(true), if let Number::Float(_) = number { Op::FEq } else { Op::Eq });
        let agrees = own.into_iter().zip(firsts).fold(truth, |so_far, (x, y)| {
            let [x, y] = [x, y].map(|value| self.b.computable(number, value));
            let is_same = self.b.binary(test, x, y);
            self.b.binary(Op::And, so_far, is_same)
        });
        Ok(vec![self.across_sub_group(Op::And, WHOLE, [agrees, truth])])
    }

    fn read_ballot(&mut self, op: Spv, inst: &Inst, ids: &[Id]) -> Result<Vec<Value>> {
        let (_, words) = self.components(inst.word(3 + usize::from(op == Spv::GroupNonUniformBallotBitCount))?)?;
        let mask = self.b.immediate(Op::And, words[0], self.lanes());
        Ok(vec![match op {
            Spv::GroupNonUniformBallotFindLSB => self.b.unary(Op::TrailingZeros, mask),
            Spv::GroupNonUniformBallotFindMSB => {
                let (zeros, top) = (self.b.unary(Op::LeadingZeros, mask), self.b.constant(Width::W32, 31));
                self.b.binary(Op::Sub, top, zeros)
            }
            Spv::GroupNonUniformBallotBitCount => {
                let counted = match GroupOperation::from_u32(ids[0]) {
                    Some(GroupOperation::InclusiveScan) => self.lane_mask(BuiltIn::SubgroupLeMask),
                    Some(GroupOperation::ExclusiveScan) => self.lane_mask(BuiltIn::SubgroupLtMask),
                    _ => None,
                };
                let mask = counted.map_or(mask, |counted| self.b.binary(Op::And, mask, counted));
                self.b.unary(Op::CountOnes, mask)
            }
            _ => {
                let index = if let Some(&index) = ids.get(1) { self.index(index)? } else { self.lane() };
                let which = self.b.immediate(Op::DivU, index, 32);
                let word = self.pick(&words, which);
                let shifted = self.b.binary(Op::ShrU, word, index);
                let bit = self.b.truncate(shifted, 1);
                self.b.immediate(Op::Ne, bit, 0)
            }
        }])
    }

    /// The instructions that give the value that some other lane has.
    fn exchange(&mut self, op: Spv, inst: &Inst, ids: &[Id]) -> Result<Vec<Value>> {
        let (value, given) = match *ids {
            [value] if op == Spv::GroupNonUniformBroadcastFirst => (value, self.first_active_lane()),
            [value, index, ..] => (value, self.index(index)?),
            _ => return Err(inst.invalid("has too few operands")),
        };
        let lane = self.lane();
        let source = match op {
            Spv::GroupNonUniformShuffleXor | Spv::SubgroupShuffleXorINTEL => self.b.binary(Op::Xor, lane, given),
            Spv::GroupNonUniformShuffleUp => self.b.binary(Op::Sub, lane, given),
            Spv::GroupNonUniformShuffleDown => self.b.binary(Op::Add, lane, given),
            Spv::GroupNonUniformRotateKHR => {
                let size = ids.get(2).map_or(Ok(self.size()), |&id| self.cluster_size(id).map(u64::from))?;
                let (first, ahead) =
                    (self.b.immediate(Op::And, lane, !(size - 1)), self.b.binary(Op::Add, lane, given));
                let within = self.b.immediate(Op::And, ahead, size - 1);
                self.b.binary(Op::Or, first, within)
            }
            _ => given,
        };
        self.in_lane(value, source)
    }

    /// Shuffles from two values, whose lanes lie end to end.
    fn slide(&mut self, op: Spv, inst: &Inst) -> Result<()> {
        let (mut lane, delta) = (self.lane(), self.index(inst.word(4)?)?);
        let goes_up = op == Spv::SubgroupShuffleUpINTEL;
        if goes_up {
            lane = self.b.immediate(Op::Add, lane, self.size());
        }
        let in_first = self.b.binary(if goes_up { Op::Sub } else { Op::Add }, lane, delta);
        let in_second = self.b.immediate(Op::Sub, in_first, self.size());
        // The value that lacks the lane gives zeros.
        let (first, second) = (self.in_lane(inst.word(2)?, in_first)?, self.in_lane(inst.word(3)?, in_second)?);
        let parts: Vec<Value> = first.into_iter().zip(second).map(|(a, b)| self.b.binary(Op::Or, a, b)).collect();
        self.define(inst, &parts)
    }

    /// Where a lane's share of a block has its component with this index.
    fn block_place(&mut self, pointer: Id, number: Number, index: usize) -> Result<[Value; 2]> {
        let (([region, offset], _), lane) = (self.pointer(pointer)?, self.lane());
        let element = self.b.immediate(Op::Add, lane, index as u64 * self.size());
        let bytes = self.b.immediate(Op::Mul, element, number.bytes().into());
        let bytes = self.b.resize(bytes, self.module.address_width);
        Ok([region, self.b.binary(Op::Add, offset, bytes)])
    }

    fn read_block(&mut self, inst: &Inst) -> Result<()> {
        let ((number, count), mut parts) = (self.module.numbers(inst.word(0)?)?, Vec::new());
        for index in 0..count {
            let place = self.block_place(inst.word(2)?, number, index)?;
            parts.push(self.load_number(place, number, false));
        }
        self.define(inst, &parts)
    }

    fn write_block(&mut self, inst: &Inst) -> Result<()> {
        let (number, parts) = self.components(inst.word(1)?)?;
        for (index, part) in parts.into_iter().enumerate() {
            let place = self.block_place(inst.word(0)?, number, index)?;
            self.store_number(place, number, part, false);
        }
        Ok(())
    }
}
