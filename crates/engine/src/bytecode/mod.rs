//! The form of bytecode: what a compiler writes, and the verifier that stands between it and the handlers.
//!
//! An [`Instruction`] is an [`Opcode`] and eight words. `opcode.rs` declares once which [form](forms) the words of each
//! opcode have, and what each operand must be. The verifier, the listing and whatever moves instructions about work
//! from that, and the emitter and the handlers reach operands by their names in the form.

pub mod forms;
mod inputs;
#[cfg(feature = "alloc")]
mod listing;
mod opcode;
mod register;
mod verify;

use forms::{Form, Words};
pub use inputs::{Axis, Dimension, Input, Layout};
pub use opcode::{Datum, Fit, Opcode, Operand, Path, Reach};
pub use register::{Reg, STREAM_UNIFORMS, STREAM_VARYINGS};
pub use verify::{MAX_SCALAR_LANES, Malformed};

use crate::interface::Site;

/// An instruction that is still named, and not yet bound to its handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub opcode: Opcode,
    pub words: Words,
}

impl Instruction {
    pub fn new<F: Form>(opcode: Opcode, operands: F) -> Self {
        debug_assert_eq!(F::NAME, opcode.form());
        Self { opcode, words: forms::encode(operands) }
    }

    /// The operands, where `F` is the opcode's form.
    pub const fn operands<F: Form>(&self) -> &F {
        forms::view(&self.words)
    }

    /// Each word, with what it must be.
    pub fn each_mut(&mut self) -> impl Iterator<Item = (Operand, &mut u32)> {
        self.opcode.operands().into_iter().zip(&mut self.words)
    }

    /// The place that it may jump to, and whether that is [`Operand::Ahead`] or [`Operand::Behind`].
    pub fn jump_mut(&mut self) -> Option<(Operand, &mut u32)> {
        self.each_mut().find(|(operand, _)| matches!(operand, Operand::Ahead | Operand::Behind))
    }

    pub fn jump(mut self) -> Option<(Operand, u32)> {
        self.jump_mut().map(|(operand, target)| (operand, *target))
    }

    /// The register that it writes.
    pub fn result(mut self) -> Option<Reg> {
        self.each_mut().find(|(operand, _)| matches!(operand, Operand::Write(_))).map(|(_, word)| Reg(*word))
    }
}

/// How a kernel's code is laid out, and the room that a chunk needs to run it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// Where the body starts. The instructions before it are the prologue: they depend on nothing that changes between
    /// chunks, and run once.
    pub body: u32,
    /// The number of uniform registers.
    pub uniforms: u32,
    /// The number of varying registers. Each has 32 bits for each lane, and a 64-bit value takes two.
    pub varyings: u32,
    /// How many of those belong to streams, which pass through the cache instead of staying there.
    pub stream_varyings: u32,
    /// At how many places lanes can be waiting at once.
    pub max_waiting: u32,
    /// How many work-items could run its longest loop one after another, as scalar code, in the time that one block takes.
    pub block_cost: u32,
    /// For code whose chunk is one work-item, the lanes over which it may spread the turns of a loop, which is at least 1.
    /// Its private memory is not interleaved. Otherwise 0.
    pub scalar_lanes: u32,
    /// Whether an access seems to have its neighbouring elements along y and not along x, so that chunks are best square.
    pub transposes: bool,
    /// Whether addresses wrap at 32 bits.
    pub has_narrow_addresses: bool,
}

/// A kernel compiled for one layout of chunks. Nothing is trusted about it until it has been [verified](Self::verify).
#[derive(Clone, Copy, Debug)]
pub struct Bytecode<'a> {
    /// The prologue, then the body. Each ends in an instruction that does not fall through.
    pub instructions: &'a [Instruction],
    /// The values of the first uniform registers.
    pub constants: &'a [u64],
    /// What the uniform registers after the constants hold.
    pub inputs: &'a [Input],
    /// What the first varying registers hold.
    pub axes: &'a [Axis],
    /// Sorted by instruction.
    pub sites: &'a [Site],
    pub extent: Extent,
}

/// [`Bytecode`] that owns its lists.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub instructions: alloc::vec::Vec<Instruction>,
    pub constants: alloc::vec::Vec<u64>,
    pub inputs: alloc::vec::Vec<Input>,
    pub axes: alloc::vec::Vec<Axis>,
    pub sites: alloc::vec::Vec<Site>,
    pub extent: Extent,
}

#[cfg(feature = "alloc")]
impl Assembly {
    pub fn bytecode(&self) -> Bytecode<'_> {
        let Self { instructions, constants, inputs, axes, sites, extent } = self;
        Bytecode { instructions, constants, inputs, axes, sites, extent: *extent }
    }
}

impl Bytecode<'_> {
    /// The first instruction from which no `printf` can be reached: it is past the last one and the loops around that.
    #[cfg(all(feature = "std", feature = "printf"))]
    pub const fn quiet_from(&self) -> u32 {
        let (mut pc, mut end) = (0, 0);
        while pc < self.instructions.len() {
            let instruction = &self.instructions[pc];
            pc += 1;
            match instruction.opcode {
                Opcode::Print => end = pc as u32,
                Opcode::Repeat if instruction.operands::<forms::BackEdge>().target < end => end = pc as u32,
                _ => {}
            }
        }
        end
    }
}
