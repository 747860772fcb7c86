//! Sub-groups: their ids, votes, ballots, shuffles and block accesses. All of it comes down to combining values and
//! shuffling them. Reductions and scans are in [`group`](super::group), with those of work-groups.

use alloc::{vec, vec::Vec};

use engine::bytecode::{Dimension, Input, Reach};
use engine::ops::{Op, Width};
use spirv::{BuiltIn, GroupOperation, Op as Spv, Scope};

use super::Translator;
use crate::ir::{self, Kind, Value};
use crate::spirv::log::{Problem, Result};
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// The lanes that one word of a ballot stands for.
const WORD: u64 = 32;

impl Translator<'_> {
    /// The work-items in a whole sub-group.
    fn size(&self) -> u64 {
        self.sub_group_size.into()
    }

    /// The bits that stand for lanes, in each word of a ballot that has any.
    fn lanes(&self) -> u64 {
        (1 << self.size().min(WORD)) - 1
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

    /// The words of a ballot that stand for lanes, with the bits of those that compare in this way with the work-item's own.
    fn lane_mask(&mut self, built_in: BuiltIn) -> Option<Vec<Value>> {
        let all = self.lanes();
        let (in_lane_zero, in_later_words, inverted) = match built_in {
            BuiltIn::SubgroupEqMask => (1, 0, 0),
            BuiltIn::SubgroupGeMask => (all, all, 0),
            BuiltIn::SubgroupGtMask => (all - 1, all, 0),
            BuiltIn::SubgroupLtMask => (all, all, all),
            BuiltIn::SubgroupLeMask => (all - 1, all, all),
            _ => return None,
        };
        let (bits, lane) = (self.b.constant(Width::W32, in_lane_zero), self.lane());
        // A shift takes its count modulo the width.
        let shifted = self.b.binary(Op::Shl, bits, lane);
        let mut words = vec![self.b.immediate(Op::And, shifted, all)];
        if self.size() > WORD {
            let (own, is_in_first) = (words[0], self.b.immediate(Op::LtU, lane, WORD));
            let later = self.b.constant(Width::W32, in_later_words);
            words = vec![self.b.binary(Op::And, own, is_in_first), self.b.select(is_in_first, later, own)];
        }
        Some(words.into_iter().map(|word| self.b.immediate(Op::Xor, word, inverted)).collect())
    }

    fn as_ballot(&mut self, mut words: Vec<Value>) -> Vec<Value> {
        words.resize(4, self.b.constant(Width::W32, 0));
        words
    }

    /// Lanes run in step, so only the order of their accesses is left to keep.
    pub(super) fn sub_group_barrier(&mut self) {
        self.b.function.has_sub_groups = true;
        self.b.mark_meeting();
        self.b.emit(Kind::Meet, Width::W32, &[]);
        self.b.emit(Kind::Fence, Width::W32, &[]);
    }

    pub(super) fn across_sub_group(&mut self, operation: Op, reach: Reach, operands: [Value; 2]) -> Value {
        self.collective(Kind::Combine(operation), reach, operands)
    }

    fn collective(&mut self, kind: Kind, reach: Reach, [x, other]: [Value; 2]) -> Value {
        self.b.function.has_sub_groups = true;
        let reach = self.b.constant(Width::W32, reach.encode(self.sub_group_size));
        self.b.emit(kind, self.b.width(x), &[x, other, reach])
    }

    /// The value `id` as that lane has it.
    pub(super) fn in_lane(&mut self, id: Id, lane: Value) -> Result<Vec<Value>> {
        let ((_, parts), lane) = (self.components(id)?, self.b.resize(lane, Width::W32));
        Ok(parts.into_iter().map(|part| self.collective(Kind::Shuffle, Reach::WHOLE, [part, lane])).collect())
    }

    fn first_active_lane(&mut self) -> Value {
        let operands = [self.lane(), self.b.constant(Width::W32, self.size())];
        self.across_sub_group(Op::MinU, Reach::WHOLE, operands)
    }

    /// A cluster larger than a sub-group is the sub-group.
    pub(super) fn cluster_size(&mut self, id: Id) -> Result<u32> {
        match self.integer_constant(id)? {
            size if size.is_power_of_two() => Ok(size.min(self.size()) as u32),
            _ => Err(Problem::invalid("the size of a cluster is not a power of two")),
        }
    }

    pub(super) fn index(&mut self, id: Id) -> Result<Value> {
        let (_, index) = self.scalar(id)?;
        Ok(self.b.resize(index, Width::W32))
    }

    pub(super) fn vote(&mut self, op: Spv, inst: &Inst, _: &[Id]) -> Result<Vec<Value>> {
        if op == Spv::GroupNonUniformBallot {
            let ((_, truth), none) = (self.scalar(inst.word(3)?)?, self.b.constant(Width::W32, 0));
            let mut words = self.lane_mask(BuiltIn::SubgroupEqMask).unwrap_or_default();
            for word in &mut words {
                let own = self.b.select(truth, *word, none);
                *word = self.across_sub_group(Op::Or, Reach::WHOLE, [own, none]);
            }
            return Ok(self.as_ballot(words));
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
        Ok(vec![self.across_sub_group(Op::And, Reach::WHOLE, [agrees, truth])])
    }

    fn read_ballot(&mut self, op: Spv, inst: &Inst, ids: &[Id]) -> Result<Vec<Value>> {
        let (_, words) = self.components(inst.word(3 + usize::from(op == Spv::GroupNonUniformBallotBitCount))?)?;
        let used = words.iter().take(self.size().div_ceil(WORD) as usize);
        let mut masks: Vec<Value> = used.map(|&word| self.b.immediate(Op::And, word, self.lanes())).collect();
        Ok(vec![match op {
            Spv::GroupNonUniformBallotFindLSB => self.zeros_before_a_one(Op::TrailingZeros, &masks),
            Spv::GroupNonUniformBallotFindMSB => {
                masks.reverse();
                let zeros = self.zeros_before_a_one(Op::LeadingZeros, &masks);
                let top = self.b.constant(Width::W32, masks.len() as u64 * WORD - 1);
                self.b.binary(Op::Sub, top, zeros)
            }
            Spv::GroupNonUniformBallotBitCount => {
                let counted = match GroupOperation::from_u32(ids[0]) {
                    Some(GroupOperation::InclusiveScan) => self.lane_mask(BuiltIn::SubgroupLeMask),
                    Some(GroupOperation::ExclusiveScan) => self.lane_mask(BuiltIn::SubgroupLtMask),
                    _ => None,
                };
                for (mask, counted) in masks.iter_mut().zip(counted.unwrap_or_default()) {
                    *mask = self.b.binary(Op::And, *mask, counted);
                }
                let none = self.b.constant(Width::W32, 0);
                masks.into_iter().fold(none, |total, mask| {
                    let ones = self.b.unary(Op::CountOnes, mask);
                    self.b.binary(Op::Add, total, ones)
                })
            }
            _ => {
                let index = if let Some(&index) = ids.get(1) { self.index(index)? } else { self.lane() };
                let which = self.b.immediate(Op::DivU, index, WORD);
                let word = self.pick(&words, which);
                let shifted = self.b.binary(Op::ShrU, word, index);
                let bit = self.b.truncate(shifted, 1);
                self.b.immediate(Op::Ne, bit, 0)
            }
        }])
    }

    /// Counts zeros by `op` through words that lie end to end.
    fn zeros_before_a_one(&mut self, op: Op, words: &[Value]) -> Value {
        let none = self.b.constant(Width::W32, 0);
        words.iter().rfold(none, |beyond, &word| {
            let (zeros, is_empty) = (self.b.unary(op, word), self.b.immediate(Op::Eq, word, 0));
            let more = self.b.select(is_empty, beyond, none);
            self.b.binary(Op::Add, zeros, more)
        })
    }

    /// The instructions that give the value that some other lane has.
    pub(super) fn exchange(&mut self, op: Spv, inst: &Inst, ids: &[Id]) -> Result<Vec<Value>> {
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
