//! Bytecode that has been verified and bound to its handlers. Nothing else can make a [`Code`].

use super::bind::bind;
use super::isa::HandlerFn;
use crate::bytecode::forms::{self, Form, Words};
use crate::bytecode::{Axis, Bytecode, Extent, Input};
use crate::interface::{KernelInfo, Site};
use crate::storage::Table;

/// An instruction as it runs.
#[derive(Clone, Copy)]
pub(super) struct Instr {
    pub handler: HandlerFn,
    words: Words,
}

impl Instr {
    /// The operands, where `F` is the form of the opcode that it was bound for.
    #[inline(always)]
    pub fn of<F: Form>(&self) -> &F {
        forms::view(&self.words)
    }

    #[cfg(not(small))]
    #[inline(always)]
    pub fn set<F: Form>(&mut self, operands: F) {
        self.words = forms::encode(operands);
    }

    /// The operands of an access.
    #[inline(always)]
    pub fn memory(&self) -> &forms::Memory {
        self.of()
    }
}

/// A kernel that is ready to run in one layout of chunks. The fields are those of [`Bytecode`].
pub struct Code {
    pub(super) instrs: Table<Instr>,
    pub(super) constants: Table<u64>,
    pub(super) inputs: Table<Input>,
    pub(super) axes: Table<Axis>,
    sites: Table<Site>,
    pub(super) extent: Extent,
    #[cfg(all(feature = "std", feature = "printf"))]
    pub(super) quiet_from: u32,
}

impl Code {
    /// Verifies bytecode and binds each instruction to its handler, at this CPU's SIMD level if `simd` is set.
    #[cfg(feature = "alloc")]
    pub fn link(assembly: crate::bytecode::Assembly, simd: bool) -> Result<Self, crate::bytecode::Malformed> {
        let bytecode = assembly.bytecode();
        bytecode.verify()?;
        let mut instrs = alloc::vec::Vec::with_capacity(bytecode.instructions.len());
        for (pc, instruction) in bytecode.instructions.iter().enumerate() {
            let handler = bind::<true>(instruction.opcode).ok_or(crate::bytecode::Malformed(pc))?;
            #[cfg(not(small))]
            let (handler, words) = super::phrase::starting_at(&bytecode, pc).unwrap_or((handler, instruction.words));
            #[cfg(small)]
            let words = super::small::AnyOperation::naming(instruction);
            instrs.push(Instr { handler: handler.pick(simd), words });
        }
        Ok(Self {
            #[cfg(all(feature = "std", feature = "printf"))]
            quiet_from: bytecode.quiet_from(),
            instrs: instrs.into(),
            constants: assembly.constants.into(),
            inputs: assembly.inputs.into(),
            axes: assembly.axes.into(),
            sites: assembly.sites.into(),
            extent: assembly.extent,
        })
    }

    pub const fn extent(&self) -> Extent {
        self.extent
    }

    /// Where the instruction with this index came from, if it can fault.
    pub fn site(&self, pc: u32) -> Option<Site> {
        self.sites.iter().find(|site| site.pc == pc).copied()
    }
}

/// A kernel's description, and its code for chunks that lie along x.
pub struct Compiled {
    pub info: KernelInfo,
    pub code: Code,
}

/// The `N` instructions of a kernel in static data, verified and bound as the firmware is compiled.
pub struct Linked<const N: usize> {
    instrs: [Instr; N],
    extent: Extent,
}

impl<const N: usize> Linked<N> {
    /// # Panics
    /// If the bytecode is malformed or needs a feature that is off. In a `static` that is an error of compilation.
    pub const fn new(bytecode: Bytecode) -> Self {
        assert!(bytecode.instructions.len() == N && bytecode.verify_plain().is_ok(), "{}", DAMAGED);
        let (mut instrs, mut pc) = ([Instr { handler: |_, _, _| core::ptr::null(), words: [0; 8] }; N], 0);
        while pc < N {
            let Some(handler) = bind::<false>(bytecode.instructions[pc].opcode) else {
                panic!("a lowered kernel needs a feature of spirloom that is off in [dependencies]");
            };
            instrs[pc] = Instr { handler: handler.portable(), words: bytecode.instructions[pc].words };
            pc += 1;
        }
        Self { instrs, extent: bytecode.extent }
    }

    /// The kernel, with the tables of the bytecode that this was made from.
    ///
    /// # Panics
    /// If those do not fit the registers.
    pub const fn code(&'static self, bytecode: Bytecode<'static>) -> Code {
        let Bytecode { constants, inputs, axes, sites, .. } = bytecode;
        let Extent { uniforms, varyings, .. } = self.extent;
        assert!(constants.len() + inputs.len() <= uniforms as usize && axes.len() <= varyings as usize, "{}", DAMAGED);
        Code {
            instrs: Table::Static(&self.instrs),
            constants: Table::Static(constants),
            inputs: Table::Static(inputs),
            axes: Table::Static(axes),
            sites: Table::Static(sites),
            extent: self.extent,
            #[cfg(all(feature = "std", feature = "printf"))]
            quiet_from: bytecode.quiet_from(),
        }
    }
}

const DAMAGED: &str = "the bytecode in the file of `include_program!` is malformed; let `Lowering` write it again";
