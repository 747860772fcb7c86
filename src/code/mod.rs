//! From a prepared function to bytecode for one layout of chunks.

mod emit;
mod listing;
mod loans;
mod opcode;
mod registers;
mod sequences;
mod stragglers;
mod strides;
mod verify;

use alloc::vec::Vec;
use core::fmt;

pub use opcode::{HandlerVisitor, Opcode};
use strides::Strides;

use crate::exec::{Axis, Code, Input, Layout, Site};
use crate::ir::{Cfg, Function};
use crate::limits::{Exceeded, HAS_ROOM, Limits};
use crate::passes;

/// Bytecode whose instructions are still named, not yet bound to handlers. It has been verified.
pub struct Assembly {
    pub instrs: Vec<(Opcode, [u32; 8])>,
    pub body: u32,
    pub constants: Vec<u64>,
    pub inputs: Vec<Input>,
    pub axes: Vec<Axis>,
    pub uniforms: u32,
    pub rows: u32,
    pub stream_rows: u32,
    pub max_waiting: u32,
    pub sites: Vec<Site>,
}

/// Why no bytecode could be made.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    Limit(Exceeded),
    /// The instruction with this index is malformed or has no handler, which is a fault of the compiler.
    Internal(usize),
}

impl From<Exceeded> for Failure {
    fn from(exceeded: Exceeded) -> Self {
        Self::Limit(exceeded)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Limit(exceeded) => exceeded.fmt(f),
            Self::Internal(pc) => write!(f, "bytecode instruction {pc} is malformed; this is a bug in Spirloom"),
        }
    }
}

impl Assembly {
    /// `locate` gives the source position of a word of the module.
    pub fn compile(
        mut function: Function,
        layout: Layout,
        optimize: bool,
        limits: &Limits,
        locate: &dyn Fn(u32) -> Site,
    ) -> Result<Self, Failure> {
        let masked = passes::specialize(&mut function, layout, optimize, limits)?;
        let is_thorough = optimize && !function.tuning.is_small();
        let cfg = Cfg::of(&function);
        let strides = if is_thorough { Strides::plan(&mut function, &cfg) } else { Strides::default() };
        let mut assembly = emit::emit(&function, &cfg, &masked, layout, &strides, locate);
        if is_thorough && !function.has_sub_groups {
            stragglers::add(&mut assembly, &function, cfg.loops, &masked, layout);
        }
        verify::verify(&assembly, function.tuning).map_err(Failure::Internal)?;
        Ok(assembly)
    }

    /// Binds each instruction to its handler, at this CPU's SIMD level if `simd` is set.
    pub fn link(self, simd: bool) -> Result<Code, Failure> {
        let mut instrs = Vec::with_capacity(self.instrs.len());
        for (pc, (opcode, operands)) in self.instrs.iter().copied().enumerate() {
            let mut instr = opcode.bind(operands, simd).ok_or(Failure::Internal(pc))?;
            if HAS_ROOM && let Some(sequence) = sequences::starting_at(&self.instrs, pc) {
                instr.handler = sequence.pick(simd);
            }
            instrs.push(instr);
        }
        Ok(Code {
            instrs: instrs.into(),
            body: self.body,
            constants: self.constants.into(),
            inputs: self.inputs.into(),
            axes: self.axes.into(),
            uniforms: self.uniforms,
            rows: self.rows,
            stream_rows: self.stream_rows,
            max_waiting: self.max_waiting,
            sites: self.sites.into(),
        })
    }
}
