//! The way from a module's words to bytecode.
//!
//! ```text
//! once a module   read
//! once a kernel   translate -> instrument, for an observer -> prepare -> describe
//! once a layout   specialise -> generate -> verify and link
//! ```

#[cfg(feature = "check")]
use alloc::sync::Arc;
use alloc::{string::String, vec::Vec};
use core::fmt;

use engine::SMALL;
use engine::bytecode::{Assembly, Input, Layout, Malformed};
use engine::exec::{Code, Compiled};
use engine::interface::{Grouping, KernelInfo, Space};
use engine::limits::{Limit, Settings};
use engine::storage::Text;

use crate::code;
use crate::heap::{self, Heap};
use crate::ir::{Function, Id, Kind};
use crate::limits::{Exceeded, Limits, Tuning};
use crate::passes::{self, Watcher};
#[cfg(feature = "check")]
use crate::probes::{self, Detail, Probed, symbols::Symbols};
use crate::spirv::{Census, Constant, Data, Lines, Log, Module};

/// Whether kernels can be compiled again. A microcontroller runs only rows, and has better uses for the memory.
pub const KEEPS_KERNELS: bool = !SMALL || cfg!(feature = "std");

/// What a build is for.
#[derive(Clone, Copy)]
pub struct Options {
    pub settings: Settings,
    /// The most bytes that the build may allocate.
    pub memory: usize,
    pub max_group_size: usize,
    pub optimize: bool,
    /// Whether handlers may use instructions that are found at run time.
    pub simd: bool,
    pub tuning: Tuning,
    #[cfg(feature = "std")]
    pub flush_subnormals: bool,
    #[cfg(feature = "std")]
    pub is_big_endian: bool,
    /// For kernels that require none.
    #[cfg(feature = "collectives")]
    pub sub_group_size: u8,
    /// The probes that kernels get.
    #[cfg(feature = "check")]
    pub detail: Option<Detail>,
}

/// A module's kernels, each compiled for rows.
pub struct Built {
    pub kernels: Vec<Compiled>,
    pub data: Data,
    pub address_mask: u64,
    pub files: Vec<Text>,
    pub warnings: String,
    pub prepared: Option<Prepared>,
    /// For each kernel, the heap that a microcontroller needs by the time it is built, if that was counted.
    #[cfg(feature = "std")]
    pub heaps: Vec<usize>,
    /// For an observer, one for each kernel.
    #[cfg(feature = "check")]
    pub probed: Vec<Arc<Probed>>,
}

/// Takes the names of a kernel and of a pass, and the IR that the pass left.
pub type Tracer<'a> = &'a mut dyn FnMut(&str, &str, &dyn fmt::Display);

/// Builds every kernel of a module, with the bits of specialisation constants by their ids. It goes on after a problem,
/// so that the log which it fails with names them all. `tracer` is shown each kernel after each pass.
pub fn build(
    spirv: &[u8],
    constants: &[(u32, u64)],
    options: &Options,
    mut tracer: Option<Tracer>,
) -> Result<Built, String> {
    let mut log = Log::new(options.memory);
    let mut module = read(spirv, constants, options, &mut log)?;
    if let Err(exceeded) = module.check_inlining() {
        log.exceeded(exceeded);
        return Err(log.take_failure());
    }
    #[cfg(feature = "check")]
    let (probing, mut all_probed) = (options.detail.map(|detail| (detail, Arc::new(module.symbols()))), Vec::new());
    let (mut kernels, mut functions, mut total_size) = (Vec::new(), Vec::new(), 0);
    #[cfg(feature = "std")]
    let mut heaps = Vec::new();
    let mut logged = 0;
    // A step that fails is not always reported where it is taken.
    let check_totals = |module: &Module, size| module.step().and(module.limits.check_program_size(size));
    for index in 0..module.kernel_count() {
        if log.is_full() || check_totals(&module, total_size).is_err() {
            break;
        }
        let fresh = log.text.len() - core::mem::replace(&mut logged, log.text.len());
        module.limits.heap = module.limits.heap.holding(fresh * heap::GROWING_BYTE);
        #[cfg(feature = "check")]
        let (kernel, probed) = match probing.clone() {
            Some((detail, symbols)) => translate_with_probes(&module, index, detail, symbols, &mut log).unzip(),
            None => (module.kernel(index, options.optimize, &mut log), None),
        };
        #[cfg(not(feature = "check"))]
        let kernel = module.kernel(index, options.optimize, &mut log);
        let Some((mut info, mut function)) = kernel else { continue };
        (function.tuning, total_size) = (options.tuning, total_size + function.size());
        let name = tracer.is_some().then(|| info.name.clone());
        let watcher: Watcher = &mut |pass, function| {
            // The printer is not worth a microcontroller's flash.
            if KEEPS_KERNELS && let (Some(tracer), Some(name)) = (&mut tracer, &name) {
                tracer(name, pass, function);
            }
        };
        match compile(&mut module, &mut info, function, options, watcher) {
            Ok((code, kept)) => {
                #[cfg(feature = "check")]
                all_probed.extend(
                    probed.map(|probed| Arc::new(Probed { written: kept.written, asked: kept.asked, ..probed })),
                );
                kernels.push(Compiled { info, code });
                functions.extend(kept.function);
                #[cfg(feature = "std")]
                heaps.push(kept.heap);
            }
            Err(failure) => log.error(format_args!("in kernel `{}`, {failure}", info.name)),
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
    let Module { mut lines, limits, data, address_width, .. } = module;
    Ok(Built {
        kernels,
        data,
        address_mask: address_width.mask(),
        files: core::mem::take(&mut lines.files),
        warnings: log.text,
        prepared: KEEPS_KERNELS.then_some(Prepared {
            functions,
            lines,
            limits,
            options: *options,
            #[cfg(feature = "check")]
            probed: all_probed.clone(),
        }),
        #[cfg(feature = "std")]
        heaps,
        #[cfg(feature = "check")]
        probed: all_probed,
    })
}

pub fn spec_constants(spirv: &[u8], options: &Options) -> Result<Vec<Constant>, String> {
    Ok(read(spirv, &[], options, &mut Log::new(options.memory))?.specialization_constants())
}

/// What a module says of its source.
#[cfg(feature = "check")]
pub fn symbols(spirv: &[u8], constants: &[(u32, u64)], options: &Options) -> Option<crate::probes::symbols::Symbols> {
    Some(read(spirv, constants, options, &mut Log::new(options.memory)).ok()?.symbols())
}

fn read(spirv: &[u8], constants: &[(u32, u64)], options: &Options, log: &mut Log) -> Result<Module, String> {
    let limits = if options.tuning.counts_heap() {
        let heap = Census::of(spirv).take_from(Heap::new(options.memory)).map_err(|exceeded| {
            log.exceeded(exceeded);
            core::mem::take(&mut log.text)
        })?;
        *log = Log::new(heap.room());
        Limits::of_board(options.settings, heap)
    } else {
        Limits::new(options.settings, options.memory, spirv.len())
    };
    #[allow(unused_mut, reason = "only features change it")]
    let mut module = Module::read(
        spirv,
        constants,
        limits,
        #[cfg(feature = "std")]
        options.is_big_endian,
        log,
    )
    .ok_or_else(|| log.take_failure())?;
    #[cfg(feature = "std")]
    {
        module.flushes_subnormals = options.flush_subnormals;
    }
    #[cfg(feature = "collectives")]
    {
        module.sub_group_size = options.sub_group_size;
    }
    Ok(module)
}

/// `None` means that the kernel has problems, which are in `log`.
#[cfg(feature = "check")]
fn translate_with_probes(
    module: &Module,
    index: usize,
    detail: Detail,
    symbols: Arc<Symbols>,
    log: &mut Log,
) -> Option<((KernelInfo, Function), Probed)> {
    let (info, function, mut probed) = module.probed_kernel(index, Probed::new(detail, symbols), log)?;
    let function = probes::instrument::run(function, &mut probed, &|word| module.intent(word), &module.limits);
    let function =
        function.map_err(|exceeded| log.error(format_args!("in kernel `{}`, {exceeded}", info.name))).ok()?;
    Some(((info, function), probed))
}

/// What outlasts the compilation of a kernel, besides its code.
struct Kept {
    function: Option<Function>,
    #[cfg(feature = "std")]
    heap: usize,
    /// For each region, whether the kernel may write to it.
    #[cfg(feature = "check")]
    written: Vec<bool>,
    #[cfg(feature = "check")]
    asked: Vec<bool>,
}

/// Optimises a translated kernel, settles what it needs, and compiles it for rows.
fn compile(
    module: &mut Module,
    info: &mut KernelInfo,
    mut function: Function,
    options: &Options,
    watcher: Watcher,
) -> Result<(Code, Kept), Failure> {
    passes::prepare(&mut function, options.optimize, &module.limits, watcher)?;
    describe(info, &function);
    check_needs(info, &function, &module.limits, options)?;
    let size = function.size();
    let kept_function = KEEPS_KERNELS.then(|| function.clone());
    #[cfg(feature = "check")]
    let (written, asked) = (probes::instrument::written_regions(&function), probes::settle::asked_regions(&function));
    let masked = specialize(&mut function, Layout::ROW, &module.limits, options, watcher)?;
    let kept = Kept {
        function: kept_function,
        #[cfg(feature = "std")]
        heap: function.most_heap,
        #[cfg(feature = "check")]
        written,
        #[cfg(feature = "check")]
        asked,
    };
    let assembly = generate(function, &masked, Layout::ROW, &module.lines, options);
    // A later kernel has only the memory that this one leaves.
    if options.tuning.counts_heap() {
        let instructions = assembly.instructions.len() + assembly.sites.len() / 2 + assembly.constants.len() / 4;
        let descriptions = (info.params.len() + info.regions.len()) * heap::DESCRIPTION;
        #[cfg(feature = "shaders")]
        let descriptions = descriptions
            + info
                .params
                .iter()
                .filter(|_| info.is_shader)
                .map(|it| crate::spirv::description_bytes(it.members()))
                .sum::<usize>();
        module.limits.heap =
            module.limits.heap.holding(heap::KERNEL + descriptions + instructions * heap::KEPT_INSTRUCTION);
    } else {
        module.limits.spend(size);
    }
    Ok((Code::link(assembly, options.simd)?, kept))
}

/// As [`passes::specialize`], and it makes sure that there is room for the code.
fn specialize(
    function: &mut Function,
    layout: Layout,
    limits: &Limits,
    options: &Options,
    watcher: Watcher,
) -> Result<Vec<bool>, Exceeded> {
    let masked = passes::specialize(function, layout, options.optimize, limits, watcher)?;
    if function.tuning.counts_heap() {
        function
            .check_heap(&heap::SELECTED, code::most_instructions(function).saturating_mul(heap::NEW_INSTRUCTION))?;
    }
    Ok(masked)
}

fn generate(function: Function, masked: &[bool], layout: Layout, lines: &Lines, options: &Options) -> Assembly {
    code::generate(function, masked, layout, options.optimize, &|word| lines.locate(word))
}

/// Fills in what only the prepared function can tell of a kernel.
fn describe(info: &mut KernelInfo, function: &Function) {
    (info.regions, info.grouping) = (function.regions.clone().into(), grouping(function));
    info.uses_addresses |= function.has(Kind::Flatten) || function.has(Kind::RegionAt);
    #[cfg(feature = "printf")]
    {
        info.prints = function.has(Kind::Print);
    }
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

/// Refuses a kernel that no launch could run.
fn check_needs(info: &KernelInfo, function: &Function, limits: &Limits, options: &Options) -> Result<(), Exceeded> {
    let fit = |amount: u64| amount.try_into().unwrap_or(usize::MAX);
    limits.check(Limit::LocalMemory, "its local memory, in bytes,", fit(info.local_memory_size()))?;
    let what = "its private memory, in bytes for each work-item,";
    limits.check(Limit::PrivateMemory, what, fit(info.private_memory_size()))?;
    // A size of zero counts as too large.
    let sizes = info.required_size.into_iter().flatten().map(|size| if size == 0 { u64::MAX } else { size.into() });
    Exceeded::check("its required work-group size", fit(sizes.fold(1, u64::saturating_mul)), options.max_group_size)?;
    // Each of these searches the regions, and nothing stops a launch between them.
    let searches = function.listed().filter(|&value| function[value].kind == Kind::RegionAt).count();
    limits.check_work(searches.saturating_mul(function.regions.len()))
}

/// What it takes to compile a module's kernels again, for any layout of chunks.
pub struct Prepared {
    functions: Vec<Function>,
    lines: Lines,
    limits: Limits,
    options: Options,
    #[cfg(feature = "check")]
    probed: Vec<Arc<Probed>>,
}

impl Prepared {
    /// For the kernel with this index in [`Built::kernels`]. With `fixed_constants`, the code is right only for
    /// launches in which nothing can write to a `constant` argument, and the checker would find nothing unwritten in a buffer that is read.
    pub fn assemble(&self, kernel: usize, layout: Layout, fixed_constants: bool) -> Result<Assembly, Failure> {
        let mut function = self.functions[kernel].clone();
        if fixed_constants && self.options.optimize && !SMALL {
            passes::fix_constants(&mut function)?;
            #[cfg(feature = "check")]
            if let Some(probed) = self.probed.get(kernel).filter(|probed| probed.detail == Detail::Check) {
                probes::settle::run(&mut function, probed, &self.limits)?;
            }
        }
        let masked = specialize(&mut function, layout, &self.limits, &self.options, &mut |_, _| {})?;
        Ok(generate(function, &masked, layout, &self.lines, &self.options))
    }

    pub fn code(&self, kernel: usize, layout: Layout, fixed_constants: bool) -> Result<Code, Failure> {
        Ok(Code::link(self.assemble(kernel, layout, fixed_constants)?, self.options.simd)?)
    }
}

/// Why no code could be made.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    Limit(Exceeded),
    Internal(Malformed),
}

impl From<Exceeded> for Failure {
    fn from(exceeded: Exceeded) -> Self {
        Self::Limit(exceeded)
    }
}

impl From<Malformed> for Failure {
    fn from(malformed: Malformed) -> Self {
        Self::Internal(malformed)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Limit(exceeded) => exceeded.fmt(f),
            Self::Internal(malformed) => malformed.fmt(f),
        }
    }
}
