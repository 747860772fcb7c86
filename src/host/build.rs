//! Programs that are built at run time.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::sync::atomic::AtomicU8;

use compiler::{Options, Prepared, Tuning};
use engine::bytecode::{Assembly, Layout};
use engine::exec::{Code, Compiled};
use engine::storage::Table;

use super::{Context, Program};
use crate::error::Error;

/// A kernel is compiled for a layout of chunks, with or without fixed constants, at the first launch that has it, and kept.
pub(super) struct Variants {
    prepared: Prepared,
    /// Whether the code for rows is run for every layout. Its results are then wrong, and it must be safe even so.
    pub is_fuzzed: bool,
    /// Without compare-and-swap there is no way to add to a program that may be shared.
    #[cfg(target_has_atomic = "ptr")]
    codes: Vec<[[once_cell::race::OnceBox<Option<Code>>; Layout::COUNT]; 2]>,
}

impl Variants {
    pub(super) fn code_for(&self, kernel: usize, layout: Layout, fixed_constants: bool) -> Option<&Code> {
        #[cfg(target_has_atomic = "ptr")]
        if compiler::KEEPS_KERNELS {
            let compile = || Box::new(self.prepared.code(kernel, layout, fixed_constants).ok());
            let codes = &self.codes.get(kernel)?[usize::from(fixed_constants)];
            return codes.get(layout.index())?.get_or_init(compile).as_ref();
        }
        let _ = (kernel, layout, fixed_constants);
        None
    }
}

impl Context {
    pub(super) fn options(&self) -> Options {
        Options {
            settings: self.device().settings,
            memory: self.memory_limit,
            max_group_size: self.device().max_work_group_size(),
            optimize: self.optimize,
            simd: self.simd,
            tuning: Tuning::NATIVE,
            #[cfg(feature = "std")]
            flush_subnormals: self.flush_subnormals,
            #[cfg(feature = "std")]
            is_big_endian: self.is_big_endian,
            #[cfg(feature = "collectives")]
            sub_group_size: self.device().sub_group_size() as u8,
            #[cfg(feature = "check")]
            detail: self.detail,
        }
    }
}

/// The id and the size in bytes of each of a module's specialisation constants.
pub fn spec_constants(context: &Context, spirv: &[u8]) -> Result<Vec<(u32, usize)>, Error> {
    Ok(describe_constants(context, spirv)?.into_iter().map(|constant| (constant.id, constant.size)).collect())
}

/// The same with their names and types, for jobs and the command. It is not a stable interface.
#[doc(hidden)]
pub fn describe_constants(context: &Context, spirv: &[u8]) -> Result<Vec<compiler::Constant>, Error> {
    compiler::spec_constants(spirv, &context.options()).map_err(Error::of_build)
}

/// Builds a module, and gives `show` the name of each kernel, the name of each pass of the compiler, and the kernel's IR
/// after that pass. It is for people, and the passes and the form may change.
#[cfg(feature = "std")]
pub fn trace_passes(
    context: &Context,
    spirv: &[u8],
    mut show: impl FnMut(&str, &str, &dyn core::fmt::Display),
) -> Result<(), Error> {
    compiler::build(spirv, &[], &context.options(), Some(&mut show)).map(drop).map_err(Error::of_build)
}

/// Merges SPIR-V modules into one, resolving imports against exports.
///
/// Imports that no module defines are kept; building the result reports them. Each module is held to the device's limits
/// on its size and its ids.
///
/// # Errors
///
/// [`Error::Build`] if a module is malformed, if the modules' address widths differ, or if a name is defined twice or
/// declared with another type than its definition. The log gives every such name.
pub fn link(context: &Context, modules: &[&[u8]]) -> Result<Vec<u8>, Error> {
    compiler::link(context.device().settings, modules).map_err(Error::of_build)
}

impl Program {
    /// Builds every kernel of a SPIR-V module, given in either byte order and at any alignment.
    ///
    /// What builds, runs: anything that is unresolved or unsupported fails here, and the error's log names all of it.
    pub fn build(context: &Context, spirv: &[u8]) -> Result<Self, Error> {
        Self::build_specialized(context, spirv, &[])
    }

    /// The same, with the bits of specialisation constants by their ids. An id that the module lacks is ignored.
    pub fn build_specialized(context: &Context, spirv: &[u8], constants: &[(u32, u64)]) -> Result<Self, Error> {
        Self::build_with(spirv, constants, &context.options())
    }

    pub(super) fn build_with(spirv: &[u8], constants: &[(u32, u64)], options: &Options) -> Result<Self, Error> {
        let built = compiler::build(spirv, constants, options, None).map_err(Error::of_build)?;
        let variants = built.prepared.filter(|_| compiler::KEEPS_KERNELS).map(|prepared| Variants {
            prepared,
            is_fuzzed: false,
            #[cfg(target_has_atomic = "ptr")]
            codes: built.kernels.iter().map(|_| Default::default()).collect(),
        });
        Ok(Self {
            kernels: built.kernels.into(),
            constant_data: built.data.constant.into(),
            global_data: built.data.global.into_iter().map(AtomicU8::new).collect::<Vec<_>>().into(),
            end_address: built.data.end_address,
            address_mask: built.address_mask,
            placer: Some(super::address::place),
            files: built.files.into(),
            log: built.warnings.into(),
            variants: variants.map(Box::new),
            #[cfg(feature = "check")]
            probed: built.probed,
        })
    }

    /// A listing of a kernel's bytecode for chunks that lie along x. It is for people, and its form may change.
    pub fn bytecode(&self, kernel: &str) -> Result<String, Error> {
        Ok(self.assemble(self.find(kernel)?)?.bytecode().to_string())
    }

    /// For fuzzing the verifier: a kernel's bytecode for rows.
    #[doc(hidden)]
    pub fn assembly(&self, kernel: &str) -> Result<Assembly, Error> {
        self.assemble(self.find(kernel)?)
    }

    /// For the same: makes every launch of a kernel run this bytecode, if the verifier accepts it.
    #[doc(hidden)]
    pub fn replace_assembly(&mut self, kernel: &str, assembly: Assembly, simd: bool) -> Option<()> {
        let index = self.index_of(self.find(kernel).ok()?);
        let Table::Owned(kernels) = &mut self.kernels else { return None };
        (kernels[index].code, self.variants.as_mut()?.is_fuzzed) = (Code::link(assembly, simd).ok()?, true);
        Some(())
    }

    /// One of this program's kernels, compiled again for rows.
    pub(super) fn assemble(&self, kernel: &Compiled) -> Result<Assembly, Error> {
        let refusal = || Error::of_build("a program in firmware keeps nothing to compile again".into());
        let assembly =
            self.variants.as_ref().ok_or_else(refusal)?.prepared.assemble(self.index_of(kernel), Layout::ROW, false);
        assembly.map_err(|failure| Error::of_build(failure.to_string()))
    }
}
