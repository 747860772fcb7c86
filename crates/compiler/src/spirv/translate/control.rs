//! The ends of blocks, and phis.
//!
//! A phi becomes IR variables that each predecessor sets, so it does not matter in which order blocks come, or if a
//! phi names a predecessor twice.

use alloc::{vec, vec::Vec};

use engine::ops::{Op, Width};
use spirv::Op as Spv;

use super::Translator;
use crate::ir::{BlockId, Exit, Kind, Value, Variable};
use crate::spirv::log::{Problem, Result};
use crate::spirv::module::Definition;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::{self, Inst};

/// A switch with more cases than this is cut in two by a comparison first.
const LINEAR_CASES: usize = 4;

impl Translator<'_> {
    /// Consecutive variables for the parts of a type.
    pub(super) fn add_variables(&mut self, ty: Id) -> Result<Variable> {
        let count = self.module.widths(ty)?.len();
        let first = self.b.function.add_variable();
        (1..count).for_each(|_| _ = self.b.function.add_variable());
        Ok(first)
    }

    pub(super) fn get_variables(&mut self, ty: Id, first: Variable) -> Result<Vec<Value>> {
        let widths = self.module.widths(ty)?.into_iter().zip(first.0..);
        Ok(widths.map(|(width, variable)| self.b.emit(Kind::Get(Variable(variable)), width, &[])).collect())
    }

    /// Assigns the value `id` to variables that were made for `ty`.
    pub(super) fn set_variables(&mut self, inst: &Inst, ty: Id, first: Variable, id: Id) -> Result<()> {
        let parts = self.parts_of(id)?;
        self.check_parts(inst, ty, &parts)?;
        for (part, variable) in parts.into_iter().zip(first.0..) {
            self.b.emit(Kind::Set(Variable(variable)), Width::W32, &[part]);
        }
        self.check_size(0)
    }

    fn phi_variables(&mut self, phi: &Inst) -> Result<Variable> {
        if let Some(&first) = self.phis.get(&phi.position) {
            return Ok(first);
        }
        let first = self.add_variables(phi.word(0)?)?;
        self.phis.insert(phi.position, first);
        Ok(first)
    }

    pub(super) fn phi(&mut self, inst: &Inst) -> Result<()> {
        let first = self.phi_variables(inst)?;
        let parts = self.get_variables(inst.word(0)?, first)?;
        self.define(inst, &parts)?;
        self.receive_edit(inst)
    }

    /// Sets the phis of `target` for an arrival from the current block, which ends in `exit`.
    fn pass_to(&mut self, target: Id, #[cfg(feature = "shaders")] exit: &Inst) -> Result<()> {
        let Some(frame) = self.frames.last() else { return Ok(()) };
        let (source, position) = (frame.label, self.outlines[&frame.function].labels.get(&target).copied());
        let block = self.module.instructions(position.unwrap_or(u32::MAX)).skip(1);
        let head =
            block.take_while(|inst| matches!(inst.op(), Some(Spv::Phi | Spv::Line | Spv::NoLine | Spv::ExtInst)));
        for phi in head.filter(|inst| inst.op() == Some(Spv::Phi)) {
            if let Some(pair) = phi.rest(2).as_chunks().0.iter().position(|[_, parent]| *parent == source) {
                let (first, index) = (self.phi_variables(&phi)?, 2 + 2 * pair);
                self.set_variables(&phi, phi.word(0)?, first, phi.word(index)?)?;
                self.pass_edit(&phi, index)?;
                #[cfg(feature = "shaders")]
                if let Some(truth) = self.known_on_arrival(phi.word(index)?, exit, target)? {
                    self.b.emit(Kind::Set(first), Width::W32, &[truth]);
                }
            }
        }
        Ok(())
    }

    /// The labels that the instruction at `position` can lead to.
    pub(super) fn targets(&self, position: Option<u32>) -> Result<Vec<Id>> {
        let inst = self.module.inst(position.unwrap_or(u32::MAX))?;
        Ok(match inst.op() {
            Some(Spv::Branch) => vec![inst.word(0)?],
            Some(Spv::BranchConditional) => vec![inst.word(1)?, inst.word(2)?],
            Some(Spv::Switch) => {
                let cases = self.cases(&inst)?.into_iter().map(|(_, label)| label);
                cases.chain([inst.word(1)?]).collect()
            }
            _ => vec![],
        })
    }

    /// A switch's values and labels. How many words a value takes depends on the type of the selector.
    fn cases(&self, inst: &Inst) -> Result<Vec<(u64, Id)>> {
        let (selector, module) = (inst.word(0)?, self.module);
        let is_definition = |other: &Inst| matches!(*other.operands, [ty, id, ..] if id == selector && matches!(module.definition(ty), Definition::Type(_)));
        let rest = inst.rest(2);
        let words = match (rest.len() % 2, rest.len() % 3) {
            (0, 1..) => 1,
            (1, 0) => 2,
            _ => {
                let start = match module.definition(selector) {
                    Definition::Constant(position) => position,
                    _ => module.function_around(inst.position),
                };
                let definition = module.instructions(start).find(is_definition);
                let ty = definition.ok_or_else(|| module.is_not(selector, "a value"))?.word(0)?;
                module.numbers(ty)?.0.bits().div_ceil(32) as usize
            }
        };
        Ok(rest.chunks_exact(words + 1).map(|case| (words::literal(&case[..words]), case[words])).collect())
    }

    pub(super) fn end_block(&mut self, inst: &Inst) -> Result<()> {
        #[cfg(feature = "shaders")]
        if self.module.is_shader() {
            self.follow_loops(inst, &self.targets(Some(inst.position)).unwrap_or_default());
        }
        // Until it gets a better end, so that a block with a problem still counts as done.
        self.b.end(Exit::Unreachable, &[]);
        let mut labels = self.targets(Some(inst.position))?;
        let targets = labels.iter().map(|&label| self.block_of(label)).collect::<Result<Vec<_>>>()?;
        crate::collections::sort(&mut labels);
        labels.dedup();
        labels.into_iter().try_for_each(|label| {
            self.pass_to(
                label,
                #[cfg(feature = "shaders")]
                inst,
            )
        })?;
        match inst.op() {
            Some(Spv::Branch) => self.b.end(Exit::Jump, &targets),
            Some(Spv::BranchConditional) => match self.scalar(inst.word(0)?)? {
                (Number::Bool, test) => self.b.end(Exit::Branch(test), &targets),
                _ => return Err(inst.invalid("has a condition that is not a Boolean")),
            },
            Some(Spv::Switch) => self.switch(inst, &targets)?,
            Some(Spv::Return | Spv::ReturnValue) => self.leave(inst)?,
            _ => {}
        }
        Ok(())
    }

    fn leave(&mut self, inst: &Inst) -> Result<()> {
        let Some((function, Some((block, result)))) = self.frames.last().map(|frame| (frame.function, frame.exit))
        else {
            self.b.end(Exit::Return, &[]);
            return Ok(());
        };
        if let [value] = *inst.operands {
            let ty = self.module.inst(self.module.function(function)?.0)?.word(0)?;
            self.set_variables(inst, ty, result, value)?;
        }
        self.b.end(Exit::Jump, &[block]);
        Ok(())
    }

    /// `targets` are those of the cases, and then the default.
    fn switch(&mut self, inst: &Inst, targets: &[BlockId]) -> Result<()> {
        let (number, selector) = self.scalar(inst.word(0)?)?;
        if !inst.rest(2).len().is_multiple_of(1 + number.bits().div_ceil(32) as usize) {
            return Err(inst.invalid("has the wrong number of operands"));
        }
        let mask = u64::MAX >> (64 - number.bits());
        let values = self.cases(inst)?.into_iter().map(|(value, _)| value & mask);
        let mut cases: Vec<(u64, BlockId)> = values.zip(targets.iter().copied()).collect();
        crate::collections::sort(&mut cases);
        let default = *targets.last().ok_or(Problem::Follows)?;
        let mut pending = vec![(self.b.block, &cases[..])];
        while let Some((block, cases)) = pending.pop() {
            self.b.block = block;
            let [(value, target), rest @ ..] = cases else {
                self.b.end(Exit::Jump, &[default]);
                continue;
            };
            self.check_size(targets.len())?;
            let next = self.b.function.add_block();
            if cases.len() > LINEAR_CASES {
                let (low, high) = cases.split_at(cases.len() / 2);
                let (test, other) = (self.b.immediate(Op::LtU, selector, high[0].0), self.b.function.add_block());
                self.b.end(Exit::Branch(test), &[next, other]);
                pending.extend([(next, low), (other, high)]);
            } else {
                let test = self.b.immediate(Op::Eq, selector, *value);
                self.b.end(Exit::Branch(test), &[*target, next]);
                pending.push((next, rest));
            }
        }
        Ok(())
    }
}
