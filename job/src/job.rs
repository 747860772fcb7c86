//! A job from loading to its outcome.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirloom::check::{Checker, Observer, Profiler, SourceFile, SourceMap, Sources};
use spirloom::{Context, Limit, Program};

use crate::environment::{Environment, Reading};
use crate::error::{Error, Result};
use crate::parse::expect::{Check, Expectation};
use crate::parse::{self, Buffers, JobFile, Request};
use crate::plan::{Buffer, Launch, Output, Plan};
use crate::run::Monitor;
use crate::run::judge::SURPLUS;
use crate::run::module::Module;
use crate::run::outcome::Outcome;
use crate::run::trial::{self, Muted};
use crate::run::{self, resolve};

/// A job file, read and checked, with its data in memory. The module is read only when it is needed.
#[derive(Clone, Debug)]
pub struct Job {
    file: JobFile,
    environment: Arc<dyn Environment>,
    /// One to use in place of the file's.
    module: Option<Module>,
    /// The module that the file names, if a submission has taken its place.
    replaced: Option<PathBuf>,
    /// The most printed bytes that its outcome keeps.
    kept_text: usize,
}

impl Job {
    /// Reads a job file, and in time all that it names, from `environment`.
    #[doc(hidden)]
    pub fn load_in(environment: Arc<dyn Environment>, path: &Path) -> Result<Self> {
        let text = environment.read_text(path)?;
        Self::parse_in(environment, &text, path)
    }

    /// Reads `text` as if it were the job file at `path` in `environment`.
    #[doc(hidden)]
    pub fn parse_in(environment: Arc<dyn Environment>, text: &str, path: &Path) -> Result<Self> {
        let file = parse::job(text, path, &*environment)?;
        Ok(Self { file, environment, module: None, replaced: None, kept_text: run::KEPT_TEXT })
    }

    /// The job with the submission at `module` in `environment`, which from now on is all that it reads.
    #[cfg(feature = "system")]
    pub(crate) fn confined(mut self, module: PathBuf, environment: Arc<dyn Environment>) -> Self {
        let own = std::mem::replace(&mut self.file.module_path, module);
        if !self.file.module_path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cl")) {
            self.file.options.clear();
        }
        Self { environment, module: None, replaced: self.replaced.or(Some(own)), ..self }
    }

    /// What passing it is worth in a mark.
    pub fn points(&self) -> u32 {
        self.file.points
    }

    /// The module that the job names.
    #[doc(hidden)]
    pub fn module_path(&self) -> &Path {
        &self.file.module_path
    }

    /// The build options for a module in OpenCL C.
    #[doc(hidden)]
    pub fn options(&self) -> &str {
        &self.file.options
    }

    /// Uses this module, or these bytes of SPIR-V, in place of the one that the job names.
    #[doc(hidden)]
    pub fn set_module(&mut self, module: impl Into<Module>) {
        self.module = Some(module.into());
    }

    /// The buffers before the first launch, in the order of the file.
    pub fn buffers(&self) -> &[Buffer] {
        &self.file.buffers
    }

    /// What the job wants printed or saved.
    #[doc(hidden)]
    pub fn outputs(&self) -> &[Output] {
        &self.file.outputs
    }

    /// The files that its buffers and expectations came from.
    #[doc(hidden)]
    pub fn data_files(&self) -> impl Iterator<Item = &Path> {
        self.file.data_files.iter().map(PathBuf::as_path)
    }

    /// The job file, and every file that goes into the job.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let files = [self.file.module_place.path(), self.module_path()].into_iter().chain(self.replaced.as_deref());
        files.chain(self.file.headers.paths()).chain(self.data_files())
    }

    /// Finds the source that the module names, for quoting: among the job's headers, or beside the module or the job.
    #[doc(hidden)]
    pub fn sources(&self) -> impl Fn(&str) -> Option<SourceFile> + use<> {
        let (module, job) = (self.file.module_path.clone(), self.file.module_place.path().to_owned());
        let (environment, headers) = (Arc::clone(&self.environment), self.file.headers.clone());
        move |file| headers.source(file).or_else(|| environment.find_source(file, &[&module, &job]))
    }

    /// Keeps only as much in [`Outcome::printed`] as the job's expectations need. The monitor still gets it all.
    #[doc(hidden)]
    pub fn forget_printed(&mut self) {
        self.kept_text = 0;
    }

    /// How many launches it has.
    #[doc(hidden)]
    pub fn launch_count(&self) -> usize {
        self.file.requests.len()
    }

    /// Whether the job expects anything at all.
    #[doc(hidden)]
    pub fn has_expectations(&self) -> bool {
        !self.file.expectations.is_empty()
    }

    /// Whether the job expects its module to be refused.
    #[doc(hidden)]
    pub fn expects_build_failure(&self) -> bool {
        self.file.expects_build_failure()
    }

    /// Builds the module with the job's options and constants.
    #[doc(hidden)]
    pub fn program(&self, context: &Context) -> Result<Program> {
        self.build(context).map(|built| built.program)
    }

    /// Builds the module and resolves every name in the job, but runs nothing.
    #[doc(hidden)]
    pub fn resolve(&self, context: &Context) -> Result<Plan> {
        let Built { module, constants, program } = self.build(context)?;
        let launches = self.launches(&program, &self.file.buffers)?.into_iter().map(|(launch, _)| launch).collect();
        let (sub_group_size, buffers) = (self.file.sub_group_size, self.file.buffers.clone());
        Ok(Plan { module: module.spirv().to_vec(), constants, sub_group_size, buffers, launches })
    }

    /// Runs the job on a copy of its buffers. A fault or an unmet expectation is part of the [`Outcome`]; an [`Error`]
    /// means that the job could not be run.
    pub fn run(&self, context: &Context) -> Result<Outcome> {
        self.clone().run_with(context, &mut ())
    }

    /// Runs the job on its own buffers, under a monitor. If it expects findings or counts, its launches run once more
    /// for each, and the monitor sees their progress too.
    pub fn run_with(self, context: &Context, monitor: &mut dyn Monitor) -> Result<Outcome> {
        run::to_end(self.run_in_slices(context, monitor, None))
    }

    /// The same, with every launch shown to `observer`. Sources are looked for beside the module and the job.
    pub fn run_observed(
        self,
        context: &Context,
        monitor: &mut dyn Monitor,
        observer: &mut dyn Observer,
    ) -> Result<Outcome> {
        run::to_end(self.run_in_slices(context, monitor, Some(observer)))
    }

    /// Either of those, for a caller that cannot block. It is pending whenever [`Monitor::after_slice`] is.
    #[doc(hidden)]
    pub async fn run_in_slices(
        mut self,
        context: &Context,
        monitor: &mut dyn Monitor,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Outcome> {
        let expects = |is_kind: fn(&Check) -> bool| self.file.expectations.iter().any(|it| is_kind(&it.check));
        let mut checker = expects(|check| matches!(check, Check::Findings { .. })).then(Checker::new);
        let mut profiler = expects(|check| matches!(check, Check::Count { .. })).then(Profiler::new);
        let buffers = match (&checker, &profiler) {
            (None, None) => std::mem::take(&mut self.file.buffers),
            _ => self.file.buffers.clone(),
        };
        let mut outcome = self.execute(context, buffers, 1, monitor, observer).await?;
        if let Some(checker) = &mut checker
            && self.run_again(&mut outcome, context, monitor, checker).await?
        {
            trial::judge_findings(&self.file.expectations, checker.take_findings(), &mut outcome);
        }
        if let Some(profiler) = &mut profiler
            && self.run_again(&mut outcome, context, monitor, profiler).await?
        {
            trial::judge_counts(&self.file.expectations, profiler, &mut outcome);
        }
        Ok(outcome)
    }

    /// Shows the launches to `observer`, and gives whether it has seen all that there is to judge.
    async fn run_again(
        &self,
        outcome: &mut Outcome,
        context: &Context,
        monitor: &mut dyn Monitor,
        observer: &mut dyn Observer,
    ) -> Result<bool> {
        if outcome.build_failure.is_some() || outcome.unexpected_fault().is_some() {
            return Ok(false);
        }
        let (buffers, mut monitor) = (self.file.buffers.clone(), Muted(monitor));
        let again = self.execute(context, buffers, trial::BUDGET_FACTOR, &mut monitor, Some(observer)).await?;
        if again.unexpected_fault().is_some() {
            (outcome.fault, outcome.fault_expected) = (again.fault, false);
            outcome.quotations.extend(again.quotations);
            return Ok(false);
        }
        // Counts mean nothing unless it was the right results that they were counted for.
        if outcome.unmet.is_empty() && outcome.fault.is_none() {
            outcome.unmet = again.unmet;
        }
        Ok(true)
    }

    /// Builds the module, runs the launches once with their budgets multiplied, and judges what they leave.
    async fn execute(
        &self,
        context: &Context,
        buffers: Vec<Buffer>,
        budget_factor: u64,
        monitor: &mut dyn Monitor,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Outcome> {
        let expectations = self.file.expectations.iter();
        let needed = expectations.clone().map(Expectation::text_needed).max().unwrap_or(0);
        let mut context = context.clone();
        if let Some(observer) = &observer {
            context = context.for_observer(*observer);
        }
        if self.replaced.is_some() {
            let device = context.device();
            let most = device.limit(Limit::PrintfOutput).min(needed.max(SURPLUS) as u64);
            context = context.with_device(device.with_limit(Limit::PrintfOutput, most).unwrap_or(device));
        }
        let mut outcome = match self.build(&context) {
            Ok(Built { module, constants, program }) => {
                let mut launches = self.launches(&program, &buffers)?;
                for budget in launches.iter_mut().flat_map(|(launch, _)| &mut launch.budget) {
                    *budget = budget.saturating_mul(budget_factor);
                }
                let (kept, sources) = (needed.max(self.kept_text), self.sources());
                let observer = observer.map(|observer| (observer as &mut dyn Observer, &sources as Sources));
                let mut outcome = run::execute(&context, &program, &launches, buffers, kept, monitor, observer).await?;
                outcome.quote_faults(|| SourceMap::read(&context, module.spirv(), &constants, &sources));
                Outcome { warnings: module.warnings(&program), ..outcome }
            }
            Err(error) if error.is_build_failure() && self.expects_build_failure() => {
                // The first line names the file, which must not satisfy an expectation of the log.
                let log = error.message().split_once('\n').map_or("", |(_, log)| log);
                Outcome { build_failure: Some(log.to_owned()), buffers, ..Outcome::default() }
            }
            Err(error) => return Err(error),
        };
        outcome.fault_expected =
            outcome.fault.as_ref().is_some_and(|fault| expectations.clone().any(|e| e.foresees(fault)));
        outcome.unmet = expectations.filter_map(|expectation| expectation.unmet(&outcome)).collect();
        Ok(outcome)
    }

    fn load_module(&self, context: &Context) -> Result<Module> {
        let JobFile { module_path, options, headers, .. } = &self.file;
        let module = Module::load_with(&*self.environment, context, module_path, options, |it| headers.give_to(it).for_quoting());
        module.map_err(|error| match self.replaced {
            Some(_) => error.reworded(
                clc::Files::advice(&|_: &str| Ok(None)),
                "a submission can include only the job's `headers`, and its own files if it is handed in as a folder",
            ),
            None => error,
        })
    }

    fn build(&self, context: &Context) -> Result<Built> {
        let place = |error: Error| if error.is_build_failure() { error } else { error.at(&self.file.module_place) };
        let module = self.module.clone().map_or_else(|| self.load_module(context), Ok).map_err(place)?;
        let declared = if self.file.constants.is_empty() { Vec::new() } else { module.constants(context)? };
        let constants = self
            .file
            .constants
            .iter()
            .map(|entry| resolve::listed_constant(entry, &declared))
            .collect::<Result<Vec<_>>>()?;
        let device = self.file.sub_group_size.and_then(|size| context.device().with_sub_group_size(size));
        let context = context.clone().with_device(device.unwrap_or(context.device()));
        let program = module.build(&context, &constants).map_err(place)?;
        Ok(Built { module, constants, program })
    }

    fn launches(&self, program: &Program, buffers: &[Buffer]) -> Result<Vec<(Launch, &Request)>> {
        let buffers = Buffers::new(buffers);
        self.file.requests.iter().map(|request| Ok((resolve::launch(request, program, &buffers)?, request))).collect()
    }
}

struct Built {
    module: Module,
    constants: Vec<(u32, u64)>,
    program: Program,
}
