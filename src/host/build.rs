//! From SPIR-V bytes to a program.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::sync::atomic::AtomicU8;

use super::program::Compiled;
use super::{Context, Program};
use crate::code::{Assembly, Failure};
use crate::error::{BuildLog, Error};
use crate::exec::{Code, Input, Layout};
use crate::interface::{Grouping, KernelInfo, Space};
use crate::ir::{Function, Id, Kind};
use crate::limits::{Exceeded, Limit, Limits, Tuning};
use crate::passes;
use crate::spirv::{Lines, Log, Module};

/// A microcontroller runs only rows, and has better uses for the memory.
const KEEPS_SOURCE: bool = !cfg!(target_os = "none");

/// What a program keeps in order to compile a kernel for a new layout of chunks, at the first launch that has it.
pub(super) struct Source {
    kernels: Vec<Prepared>,
    lines: Lines,
    limits: Limits,
    optimize: bool,
    simd: bool,
    /// One for each kernel, in a program for an observer.
    #[cfg(feature = "check")]
    probed: Vec<alloc::sync::Arc<crate::probes::Probed>>,
}

struct Prepared {
    function: Function,
    #[cfg(target_has_atomic = "ptr")]
    variants: [once_cell::race::OnceBox<Option<Code>>; Layout::COUNT],
}

impl Source {
    fn assemble(&self, function: Function, layout: Layout) -> Result<Assembly, Failure> {
        Assembly::compile(function, layout, self.optimize, &self.limits, &|word| self.lines.locate(word))
    }

    #[cfg(target_has_atomic = "ptr")]
    pub(super) fn code_for(&self, kernel: usize, layout: Layout) -> Option<&Code> {
        let kernel = self.kernels.get(kernel).filter(|_| KEEPS_SOURCE)?;
        let compile =
            || Box::new(self.assemble(kernel.function.clone(), layout).and_then(|code| code.link(self.simd)).ok());
        kernel.variants.get(layout.index())?.get_or_init(compile).as_ref()
    }

    /// Without compare-and-swap there is no way to add to a program that may be shared.
    #[cfg(not(target_has_atomic = "ptr"))]
    pub(super) fn code_for(&self, _: usize, _: Layout) -> Option<&Code> {
        None
    }

    /// Optimises a kernel, settles what it needs, and compiles it for rows.
    fn add(&mut self, context: &Context, info: &mut KernelInfo, mut function: Function) -> Result<Code, Failure> {
        passes::prepare(&mut function, self.optimize, &self.limits)?;
        (info.regions, info.grouping) = (function.regions.clone().into(), grouping(&function));
        info.uses_addresses = function.has(Kind::Flatten) || function.has(Kind::RegionAt);
        #[cfg(feature = "printf")]
        {
            info.prints = function.has(Kind::Print);
        }
        let (limits, fit) = (&self.limits, |bytes: u64| bytes.try_into().unwrap_or(usize::MAX));
        limits.check(Limit::LocalMemory, "its local memory, in bytes,", fit(info.local_memory_size()))?;
        let what = "its private memory, in bytes for each work-item,";
        limits.check(Limit::PrivateMemory, what, fit(info.private_memory_size()))?;
        let most = context.device().max_work_group_size();
        Exceeded::check("its required work-group size", fit(required_items(info)), most)?;
        // Each of these searches the regions, and nothing stops a launch between them.
        let searches = function.listed().filter(|&value| function[value].kind == Kind::RegionAt).count();
        limits.check_work(searches.saturating_mul(function.regions.len()))?;
        let (size, kept) = (function.size(), KEEPS_SOURCE.then(|| function.clone()));
        let code = self.assemble(function, Layout::ROW)?.link(self.simd)?;
        // A later kernel has only the memory that this one leaves.
        self.limits.spend(size);
        if let Some(function) = kept {
            self.kernels.push(Prepared {
                function,
                #[cfg(target_has_atomic = "ptr")]
                variants: Default::default(),
            });
        }
        Ok(code)
    }
}

/// A size of zero counts as too large, since no launch could have it.
fn required_items(info: &KernelInfo) -> u64 {
    let sizes = info.required_size.into_iter().flatten().map(|size| if size == 0 { u64::MAX } else { size.into() });
    sizes.fold(1, u64::saturating_mul)
}

fn grouping(function: &Function) -> Grouping {
    if function.has_linear_chunks() {
        let may_wait = function.has_sub_groups && function.has(Kind::Yield);
        return if may_wait { Grouping::Independent } else { Grouping::SubGroups };
    }
    let of_node = function.values().map(|value| match function[value].kind {
        Kind::Yield => Grouping::Polling,
        Kind::Barrier => Grouping::Barriers,
        Kind::Id(Id::Local | Id::Group, _) | Kind::Input(Input::LocalSize(_)) => Grouping::Ids,
        _ => Grouping::None,
    });
    let has_local = function.regions.iter().any(|region| region.space == Space::Local);
    of_node.fold(if has_local { Grouping::Memory } else { Grouping::None }, Grouping::max)
}

fn read(context: &Context, bytes: &[u8], specializations: &[(u32, u64)], log: &mut Log) -> Result<Module, Error> {
    let limits = Limits::new(context.device().settings, context.memory_limit, bytes.len());
    Module::read(bytes, specializations, limits, log).ok_or_else(|| log.take_failure())
}

/// The id and the size in bytes of each of a module's specialisation constants.
pub fn spec_constants(context: &Context, spirv: &[u8]) -> Result<Vec<(u32, usize)>, Error> {
    Ok(read(context, spirv, &[], &mut Log::new(context.memory_limit))?.specialization_constants())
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
        Self::build_tuned(context, spirv, constants, Tuning::NATIVE)
    }

    pub(super) fn build_tuned(
        context: &Context,
        spirv: &[u8],
        constants: &[(u32, u64)],
        tuning: Tuning,
    ) -> Result<Self, Error> {
        let mut log = Log::new(context.memory_limit);
        let mut module = read(context, spirv, constants, &mut log)?;
        if let Err(exceeded) = module.check_inlining() {
            log.exceeded(exceeded);
            return Err(log.take_failure());
        }
        #[cfg(feature = "std")]
        {
            module.flushes_subnormals = context.flush_subnormals;
        }
        let (optimize, simd) = (context.optimize, context.simd);
        let mut source = Source {
            kernels: Vec::new(),
            lines: Lines::default(),
            limits: module.limits,
            optimize,
            simd,
            #[cfg(feature = "check")]
            probed: Vec::new(),
        };
        #[cfg(feature = "check")]
        let probing = {
            module.sub_group_size = context.device().sub_group_size();
            context.detail.map(|detail| (detail, alloc::sync::Arc::new(module.symbols())))
        };
        let (mut kernels, mut total_size) = (Vec::new(), 0);
        // A step that fails is not always reported where it is taken.
        let check_totals = |module: &Module, size| module.step().and(module.limits.check_program_size(size));
        for index in 0..module.kernel_count() {
            if log.is_full() || check_totals(&module, total_size).is_err() {
                break;
            }
            #[cfg(feature = "check")]
            let (kernel, probed) = match probing.clone() {
                Some((detail, symbols)) => {
                    super::observed::kernel(&module, index, crate::probes::Probed::new(detail, symbols), &mut log)
                        .unzip()
                }
                None => (module.kernel(index, optimize, &mut log), None),
            };
            #[cfg(not(feature = "check"))]
            let kernel = module.kernel(index, optimize, &mut log);
            let Some((mut info, mut function)) = kernel else { continue };
            (function.tuning, total_size) = (tuning, total_size + function.size());
            core::mem::swap(&mut source.lines, &mut module.lines);
            match source.add(context, &mut info, function) {
                Ok(code) => kernels.push(Compiled { info, code }),
                Err(failure) => log.error(format_args!("in kernel `{}`, {failure}", info.name)),
            }
            core::mem::swap(&mut source.lines, &mut module.lines);
            module.limits = source.limits;
            #[cfg(feature = "check")]
            if let (Some(mut probed), Some(prepared)) = (probed, source.kernels.last()) {
                probed.written = crate::probes::instrument::written_regions(&prepared.function);
                source.probed.push(probed.into());
            }
        }
        if let Err(exceeded) = check_totals(&module, total_size) {
            log.exceeded(exceeded);
        }
        if log.has_errors {
            return Err(log.take_failure());
        }
        if kernels.is_empty() {
            log.warning("the module has no kernels");
        }
        source.lines = module.lines;
        Ok(Self {
            kernels: kernels.into(),
            constant_data: module.data.constant.into(),
            global_data: module.data.global.into_iter().map(AtomicU8::new).collect::<Vec<_>>().into(),
            end_address: module.data.end_address,
            address_mask: module.address_width.mask(),
            files: core::mem::take(&mut source.lines.files).into(),
            log: log.text.into(),
            source: KEEPS_SOURCE.then(|| Box::new(source)),
        })
    }

    /// The probes of one of this program's kernels, if it has any.
    #[cfg(feature = "check")]
    pub(super) fn probed(&self, kernel: &Compiled) -> Option<&alloc::sync::Arc<crate::probes::Probed>> {
        self.source.as_ref()?.probed.get(self.index_of(kernel))
    }

    /// A listing of a kernel's bytecode for chunks that lie along x. It is for people, and its form may change.
    pub fn bytecode(&self, kernel: &str) -> Result<String, Error> {
        Ok(self.assemble(self.find(kernel)?)?.to_string())
    }

    /// One of this program's kernels, compiled again for rows.
    pub(super) fn assemble(&self, kernel: &Compiled) -> Result<Assembly, Error> {
        let refuse = |why: &dyn fmt::Display| Error::Build(BuildLog(why.to_string()));
        let source =
            self.source.as_ref().ok_or_else(|| refuse(&"a program in firmware keeps no source to compile again"))?;
        source
            .assemble(source.kernels[self.index_of(kernel)].function.clone(), Layout::ROW)
            .map_err(|failure| refuse(&failure))
    }
}
