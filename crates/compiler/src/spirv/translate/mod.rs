//! Turns instructions into IR. A SPIR-V value becomes a list of scalar parts, and every call is inlined.
//!
//! This file keeps track of values and sends each instruction to the file for its family.

mod atomic;
mod builtin;
mod byte_order;
mod composite;
mod constant;
mod control;
mod convert;
mod dot;
mod extended;
mod float;
mod function;
mod generic;
mod geometric;
mod group;
#[cfg(feature = "images")]
mod image;
mod imports;
mod integer;
mod memory;
mod partial;
mod pointer;
#[cfg(feature = "printf")]
mod printf;
#[cfg(feature = "check")]
mod probe;
#[cfg(feature = "shaders")]
mod shader;
mod subgroup;
mod vload;

use alloc::vec::Vec;

use spirv::Op as Spv;

#[cfg(feature = "check")]
pub(super) use memory::alignment;

use super::log::{Problem, Result};
use super::module::Module;
use super::types::{Id, Number};
use super::words::Inst;
use crate::collections::HashMap;
use crate::heap;
use crate::ir::{BlockId, Builder, Function, Value, Variable};
use crate::limits::Exceeded;

/// A value: its type, and where its parts are in the translator's pool.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    ty: Id,
    start: u32,
    len: u32,
}

/// What an id stands for in the function being translated. There is no recursion, so one table serves every call.
#[derive(Clone, Copy)]
enum Local {
    Value(Operand),
    Label(BlockId),
    /// An `OpVariable` that is only loaded and stored whole, held in consecutive IR variables.
    Variables {
        pointee: Id,
        first: Variable,
    },
    /// Such a variable after its only store, which comes before any branch. Unoptimised code has one for each parameter.
    Assigned(Operand),
    /// Its instruction had a problem.
    Broken,
}

pub(super) struct Translator<'m> {
    module: &'m Module,
    b: Builder,
    locals: HashMap<Id, Local>,
    pool: Vec<Value>,
    /// For the `OpPhi` at each position, the first of the variables through which its predecessors pass its value.
    phis: HashMap<u32, Variable>,
    frames: Vec<function::Frame>,
    outlines: HashMap<Id, function::Outline>,
    plan: partial::Plan,
    edits: HashMap<Id, partial::Edit>,
    /// How many constants are being evaluated inside one another.
    constant_depth: u32,
    has_all_globals: bool,
    /// How many of the kernel's instructions are done, and how many it has.
    pub progress: [usize; 2],
    /// The work-items in a whole sub-group of this kernel.
    pub sub_group_size: u8,
    /// The region in which work-group functions combine values, once one has.
    accumulator: Option<u32>,
    /// What orders printed text by the barriers before it.
    #[cfg(feature = "printf")]
    phase: Option<Variable>,
    /// Present if the kernel is for an observer.
    #[cfg(feature = "check")]
    probing: Option<probe::Probing>,
    #[cfg(feature = "shaders")]
    shading: shader::Shading,
}

/// The operands of one component of an instruction that works component by component.
#[derive(Clone, Copy)]
struct Component {
    values: [Value; 3],
    types: [Number; 3],
    result: Number,
}

impl<'m> Translator<'m> {
    pub fn new(module: &'m Module, optimize: bool) -> Self {
        let mut function = Function::new(module.address_width);
        (function.tuning, function.heap) = (module.limits.tuning, module.limits.heap);
        Self {
            module,
            b: Builder::new(function, None, optimize),
            locals: HashMap::default(),
            pool: Vec::new(),
            phis: HashMap::default(),
            frames: Vec::new(),
            outlines: HashMap::default(),
            plan: partial::Plan::default(),
            edits: HashMap::default(),
            constant_depth: 0,
            has_all_globals: false,
            progress: [0; 2],
            sub_group_size: module.sub_group_size,
            accumulator: None,
            #[cfg(feature = "printf")]
            phase: None,
            #[cfg(feature = "check")]
            probing: None,
            #[cfg(feature = "shaders")]
            shading: Default::default(),
        }
    }

    pub fn finish(self) -> Function {
        self.b.function
    }

    /// In operations. Variables and the parts of values take about a quarter of the room of one.
    pub fn operations(&self) -> usize {
        self.b.function.size().max(self.pool.len().max(self.b.function.variable_count()) / 4)
    }

    /// Fails if the kernel would be too large with `more` operations.
    pub fn check_size(&mut self, more: usize) -> Result<()> {
        if self.b.function.tuning.counts_heap() {
            self.check_heap(more)?;
        }
        Ok(self.module.limits.check_size(self.operations() + more)?)
    }

    fn check_heap(&mut self, more: usize) -> core::result::Result<(), Exceeded> {
        let ids = self.locals.len() + self.phis.len() + 2 * self.edits.len();
        let (function, parts) = (&self.b.function, self.pool.len() + self.b.function.variable_count());
        self.b.beside =
            self.b.beside.max(ids * heap::LOCAL + parts * heap::PART + function.regions.len() * 3 * heap::DESCRIPTION);
        let beside = self.b.beside.saturating_add(more.saturating_mul(heap::INDEXED_ID));
        if self.b.function.check_heap(&heap::FUNCTION, beside).is_ok() {
            return Ok(());
        }
        // The rest of the kernel is taken to be like its start, which says little until an eighth is done.
        let (function, [done, all]) = (self.b.function.weight(&heap::FUNCTION), self.progress);
        let sixteenths = (all.saturating_mul(16) / done.max(all / 8).max(1)).max(16);
        let (bytes, grown) =
            (function.saturating_add(beside), (function / 16 + self.b.beside / 16).saturating_mul(sixteenths));
        self.b.function.heap.check(bytes, grown.max(bytes))
    }

    fn operand(&mut self, id: Id) -> Result<Operand> {
        match self.locals.get(&id) {
            Some(&Local::Value(operand)) => Ok(operand),
            Some(Local::Broken) => Err(Problem::Follows),
            Some(Local::Label(_) | Local::Variables { .. } | Local::Assigned(_)) => {
                Err(self.module.is_not(id, "a value"))
            }
            None => self.module_value(id),
        }
    }

    fn parts(&self, operand: Operand) -> &[Value] {
        &self.pool[operand.start as usize..][..operand.len as usize]
    }

    fn parts_of(&mut self, id: Id) -> Result<Vec<Value>> {
        let operand = self.operand(id)?;
        Ok(self.parts(operand).to_vec())
    }

    /// The component type and the components of a scalar or vector.
    fn components(&mut self, id: Id) -> Result<(Number, Vec<Value>)> {
        let operand = self.operand(id)?;
        Ok((self.module.numbers(operand.ty)?.0, self.parts(operand).to_vec()))
    }

    fn scalar(&mut self, id: Id) -> Result<(Number, Value)> {
        let (number, parts) = self.components(id)?;
        if let [value] = parts[..] { Ok((number, value)) } else { Err(self.module.is_not(id, "a scalar")) }
    }

    /// The parts must have the widths that the type calls for.
    fn pooled(&mut self, ty: Id, parts: &[Value]) -> Operand {
        self.pool.extend_from_slice(parts);
        Operand { ty, start: (self.pool.len() - parts.len()) as u32, len: parts.len() as u32 }
    }

    fn check_parts(&self, inst: &Inst, ty: Id, parts: &[Value]) -> Result<()> {
        let widths = self.module.widths(ty)?;
        let fit = parts.iter().map(|&part| self.b.width(part)).eq(widths);
        if fit { Ok(()) } else { Err(inst.invalid("has operands or a result of the wrong type")) }
    }

    /// Gives an instruction its result.
    fn define(&mut self, inst: &Inst, parts: &[Value]) -> Result<()> {
        let (ty, id) = (inst.word(0)?, inst.word(1)?);
        self.check_size(0)?;
        self.check_parts(inst, ty, parts)?;
        let operand = self.pooled(ty, parts);
        self.locals.insert(id, Local::Value(operand));
        Ok(())
    }

    /// Applies `f` to each component of the first `arity` of `ids`. A scalar among vectors is repeated.
    fn each_component(
        &mut self,
        inst: &Inst,
        ids: &[Id],
        arity: usize,
        f: &dyn Fn(&mut Builder, Component) -> Value,
    ) -> Result<Vec<Value>> {
        let (result, count) = self.module.numbers(inst.word(0)?)?;
        let mut operands = Vec::with_capacity(arity);
        for &id in ids.get(..arity).ok_or_else(|| inst.invalid("has too few operands"))? {
            let operand = self.operand(id)?;
            if operand.len != 1 && operand.len as usize != count {
                return Err(inst.invalid("mixes vectors of different lengths"));
            }
            operands.push((self.module.numbers(operand.ty)?.0, operand));
        }
        let operands = [0, 1, 2].map(|index: usize| operands[index.min(arity - 1)]);
        let types = operands.map(|(number, _)| number);
        let component = |index: usize| {
            let values = operands.map(|(_, operand)| self.parts(operand)[index % operand.len as usize]);
            f(&mut self.b, Component { values, types, result })
        };
        Ok((0..count).map(component).collect())
    }

    fn map(
        &mut self,
        inst: &Inst,
        ids: &[Id],
        arity: usize,
        f: &dyn Fn(&mut Builder, Component) -> Value,
    ) -> Result<()> {
        let parts = self.each_component(inst, ids, arity, f)?;
        self.define(inst, &parts)
    }

    #[cfg(not(feature = "shaders"))]
    #[inline(always)]
    fn shader_instruction(&mut self, _: Spv, _: &Inst) -> Option<Result<()>> {
        None
    }

    /// Translates anything but a label, a call or the end of a block.
    fn instruction(&mut self, inst: &Inst) -> Result<()> {
        #[cfg(feature = "shaders")]
        if shader::MIXED_DOTS.contains(&inst.opcode) && self.module.is_shader() {
            return self.mixed_dot(inst);
        }
        let op = inst.op().ok_or_else(|| inst.unsupported())?;
        let families = [
            Self::memory_instruction,
            Self::pointer_instruction,
            Self::integer_instruction,
            Self::float_instruction,
            Self::composite_instruction,
            Self::conversion,
            Self::atomic_instruction,
            Self::constant_instruction,
            Self::group_instruction,
            Self::sub_group_instruction,
            Self::generic_instruction,
            Self::dot_instruction,
            #[cfg(feature = "images")]
            Self::image_instruction,
        ];
        let outcome = self.shader_instruction(op, inst).unwrap_or_else(|| match op {
            Spv::Nop | Spv::Line | Spv::NoLine | Spv::LoopMerge | Spv::SelectionMerge => Ok(()),
            Spv::LifetimeStart | Spv::LifetimeStop | Spv::AssumeTrueKHR => Ok(()),
            Spv::ExtInst | Spv::ExtInstWithForwardRefsKHR => self.extended_instruction(inst),
            _ => families.iter().find_map(|family| family(self, op, inst)).unwrap_or_else(|| Err(inst.unsupported())),
        });
        if core::mem::take(&mut self.b.mistyped) {
            outcome?;
            return Err(inst.invalid("has operands of the wrong type"));
        }
        #[cfg(feature = "check")]
        let outcome = outcome.and_then(|()| self.probe_undefined(inst));
        outcome
    }
}
