//! Walks a kernel's functions, inlining each call. The stack of calls is on the heap, so a deep one costs the host
//! nothing.

use alloc::{format, vec, vec::Vec};

use spirv::{FunctionParameterAttribute, Op as Spv};

use super::{Local, Operand, Translator};
use crate::collections::HashMap;
use crate::heap;
use crate::ir::{BlockId, ENTRY, Exit, Variable};
use crate::spirv::log::{Log, Problem, Result};
use crate::spirv::operands::possible_pointers;
use crate::spirv::types::Id;
use crate::spirv::words::Inst;

/// What is worked out once for a function, however often it is inlined.
pub(super) struct Outline {
    /// The positions of the labels of the reachable blocks, each after the blocks that dominate it.
    pub order: Vec<u32>,
    /// The position of each label.
    pub labels: HashMap<Id, u32>,
    /// For each variable, how often it may be used other than to load or store the whole of it. With none, it is plain.
    pub variables: HashMap<Id, u32>,
    /// For each variable, its stores. One that is not in the first block counts twice.
    pub stores: HashMap<Id, u32>,
    is_active: bool,
}

/// A call in progress.
pub(super) struct Frame {
    pub function: Id,
    /// The label of the block being translated, and the position of its next instruction.
    pub label: Id,
    position: Option<u32>,
    blocks_done: usize,
    /// Where a return goes, unless this is the kernel: the block after the call, and the variables for its result.
    pub exit: Option<(BlockId, Variable)>,
    call: u32,
}

impl Translator<'_> {
    /// Translates a kernel. An argument is `None` if its parameter had a problem.
    pub fn kernel(&mut self, function: Id, arguments: &[Option<Operand>], log: &mut Log) -> Result<()> {
        // The entry block is kept for what has to be set up on first use.
        let body = self.b.function.add_block();
        self.b.block = ENTRY;
        self.b.end(Exit::Jump, &[body]);
        self.b.block = body;
        self.enter(function, arguments, None, 0)?;
        let mut steps = 0;
        while let Some(frame) = self.frames.last_mut() {
            let Some(position) = frame.position else {
                self.next_block()?;
                continue;
            };
            let inst = self.module.inst(position)?;
            frame.position = (!ends_block(&inst)).then(|| inst.end());
            self.b.site = position;
            #[cfg(feature = "check")]
            self.probe_before(&inst)?;
            let outcome = match inst.op() {
                Some(Spv::FunctionCall) => self.call(&inst),
                Some(Spv::Phi) => self.phi(&inst),
                _ if ends_block(&inst) => self.end_block(&inst),
                _ => self.instruction(&inst),
            };
            #[cfg(feature = "check")]
            let outcome = outcome.and_then(|()| self.probe_after(&inst));
            self.progress[0] += 1;
            // Once the heap is full, any other problem may be only a consequence.
            self.check_size(0)?;
            if let Err(problem) = outcome {
                let logged = log.text.len();
                log.report(problem, &self.module.lines, position).then_some(()).ok_or(Problem::Follows)?;
                self.b.function.heap = self.b.function.heap.holding((log.text.len() - logged) * heap::GROWING_BYTE);
                self.blame_result(&inst);
            }
            steps += 1 + inst.operands.len() / 4;
            self.module.limits.check_size(steps / 4)?;
        }
        #[cfg(feature = "check")]
        self.probe_globals()?;
        Ok(())
    }

    /// Keeps the uses of a failed instruction's result from adding to the log.
    fn blame_result(&mut self, inst: &Inst) {
        if let [ty, id, ..] = *inst.operands
            && self.module.declared_type(ty).is_ok()
        {
            self.locals.insert(id, Local::Broken);
        }
    }

    fn call(&mut self, inst: &Inst) -> Result<()> {
        let (result, callee) = (inst.word(0)?, inst.word(2)?);
        let (position, has_body) = self.module.function(callee)?;
        if !has_body {
            self.check_argument_count(callee, position, inst.rest(3).len())?;
            return self.call_import(inst);
        }
        let mut arguments = Vec::new();
        for &id in inst.rest(3) {
            arguments.push(match self.operand(id) {
                Err(Problem::Follows) => None,
                operand => Some(operand?),
            });
        }
        if self.module.inst(position)?.word(0)? != result {
            return Err(inst.invalid("has a result of another type than its function's"));
        }
        let exit = (self.b.function.add_block(), self.add_variables(result)?);
        self.enter(callee, &arguments, Some(exit), inst.position)
    }

    fn check_argument_count(&self, function: Id, position: u32, count: usize) -> Result<()> {
        if self.module.parameters(position).count() == count {
            return Ok(());
        }
        Err(Problem::invalid(format_args!("%{function} is called with the wrong number of arguments")))
    }

    fn enter(
        &mut self,
        function: Id,
        arguments: &[Option<Operand>],
        exit: Option<(BlockId, Variable)>,
        call: u32,
    ) -> Result<()> {
        let module = self.module;
        let (position, _) = module.function(function)?;
        if !self.outlines.contains_key(&function) {
            let outline = self.outline(position)?;
            // A shader's compiler reaches a component through a pointer of its own.
            if !module.is_shader() {
                self.plan_function(position, &outline)?;
            }
            self.outlines.insert(function, outline);
        }
        if self.outlines[&function].is_active {
            let name = module.name(function);
            return Err(Problem::found(format!(
                "the function `{name}` (%{function}) is recursive, which OpenCL does not allow"
            )));
        }
        self.check_argument_count(function, position, arguments.len())?;
        for (inst, &argument) in module.parameters(position).zip(arguments) {
            let (ty, id) = (inst.word(0)?, inst.word(1)?);
            let Some(mut argument) = argument else {
                self.locals.insert(id, Local::Broken);
                continue;
            };
            if exit.is_some() && module.has_attribute(id, FunctionParameterAttribute::ByVal) {
                argument = self.private_clone(id, ty, argument)?;
            }
            let parts = self.parts(argument).to_vec();
            self.define(&inst, &parts)?;
            #[cfg(feature = "shaders")]
            self.keep_layout(id, argument);
        }
        let count = self.outlines[&function].order.len();
        self.check_size(3 * count)?;
        self.b.function.reserve_blocks(count);
        let mut targets = Vec::new();
        for &position in &self.outlines[&function].order {
            targets.push(self.b.function.add_block());
            self.locals.insert(module.inst(position)?.word(0)?, Local::Label(targets[targets.len() - 1]));
        }
        self.b.end(Exit::Jump, &targets[..1]);
        self.outlines.entry(function).and_modify(|outline| outline.is_active = true);
        self.frames.push(Frame { function, label: 0, position: None, blocks_done: 0, exit, call });
        Ok(())
    }

    /// Moves on to the innermost call's next block, or back to its caller.
    fn next_block(&mut self) -> Result<()> {
        let Some(frame) = self.frames.last_mut() else { return Ok(()) };
        if let Some(&position) = self.outlines[&frame.function].order.get(frame.blocks_done) {
            let inst = self.module.inst(position)?;
            let label = inst.word(0)?;
            (frame.label, frame.position, frame.blocks_done) = (label, Some(inst.end()), frame.blocks_done + 1);
            self.b.block = self.block_of(label)?;
            // Only a module that uses one id for two labels can come here twice.
            let is_fresh = self.b.function.blocks[self.b.block].site == 0;
            return if is_fresh { Ok(()) } else { Err(inst.invalid("is defined twice")) };
        }
        let (function, exit, call) = (frame.function, frame.exit, frame.call);
        self.frames.pop();
        self.outlines.entry(function).and_modify(|outline| outline.is_active = false);
        let Some((block, result)) = exit else { return Ok(()) };
        (self.b.block, self.b.site) = (block, call);
        let inst = self.module.inst(call)?;
        let parts = self.get_variables(inst.word(0)?, result)?;
        self.define(&inst, &parts)
    }

    pub(super) fn block_of(&self, label: Id) -> Result<BlockId> {
        if let Some(&Local::Label(block)) = self.locals.get(&label) {
            Ok(block)
        } else {
            Err(self.module.is_not(label, "a label"))
        }
    }

    fn outline(&self, position: u32) -> Result<Outline> {
        let body = || self.module.body(position);
        let (mut labels, mut variables) = (HashMap::default(), HashMap::default());
        // Each block's label and its last instruction.
        let (mut blocks, mut open) = (HashMap::<Id, u32>::default(), None);
        let (mut first, mut stores) = (None, HashMap::<Id, u32>::default());
        for inst in body() {
            match inst.op() {
                Some(Spv::Label) if open.is_some() => return Err(inst.invalid("follows a block that does not end")),
                Some(Spv::Label) => {
                    open = Some(inst.word(0)?);
                    first = first.or(open);
                    labels.insert(inst.word(0)?, inst.position);
                }
                Some(Spv::Variable) => _ = variables.insert(inst.word(1)?, 0_u32),
                Some(Spv::Store) if variables.contains_key(&inst.word(0)?) => {
                    let before = stores.get(&inst.word(0)?).copied().unwrap_or(0);
                    stores.insert(inst.word(0)?, before + 1 + u32::from(open != first));
                }
                _ if ends_block(&inst) => blocks.extend(open.take().map(|label| (label, inst.position))),
                _ => {}
            }
        }
        let first =
            first.filter(|_| open.is_none()).ok_or_else(|| Problem::invalid("a function's last block does not end"))?;
        if !variables.is_empty() {
            let users = body();
            #[cfg(feature = "check")]
            let users = users.filter(|inst| !self.is_only_remark(inst));
            for id in users.flat_map(|inst| possible_pointers(&inst)) {
                variables.entry(*id).and_modify(|uses| *uses += 1);
            }
        }

        // Reverse postorder, since compilers do not always put a block after its dominators.
        let mut order = Vec::new();
        let mut path = vec![(first, self.targets(blocks.remove(&first))?)];
        while let Some((label, targets)) = path.last_mut() {
            match targets.pop() {
                Some(target) if !labels.contains_key(&target) => return Err(self.module.is_not(target, "a label")),
                Some(target) => {
                    if let Some(end) = blocks.remove(&target) {
                        path.push((target, self.targets(Some(end))?));
                    }
                }
                None => {
                    order.push(labels[&*label]);
                    path.pop();
                }
            }
        }
        order.reverse();
        Ok(Outline { order, labels, variables, stores, is_active: false })
    }
}

pub(super) fn ends_block(inst: &Inst) -> bool {
    use Spv::{Branch, BranchConditional, Return, ReturnValue, Switch, Unreachable};
    matches!(inst.op(), Some(Branch | BranchConditional | Switch | Return | ReturnValue | Unreachable))
}
