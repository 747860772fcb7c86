//! A job from loading to its outcome.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirloom::check::{Observer, Sources};
use spirloom::{Context, Program};

use crate::environment::{Environment, Reading};
use crate::error::{Error, Result};
use crate::parse::expect::Expectation;
use crate::parse::{self, Buffers, JobFile, Request};
use crate::plan::{Buffer, Launch, Output, Plan};
use crate::run::Monitor;
use crate::run::module::Module;
use crate::run::outcome::Outcome;
use crate::run::{self, resolve};

/// A job file, read and checked, with its data in memory. The module is read only when it is needed.
#[derive(Clone, Debug)]
pub struct Job {
    file: JobFile,
    environment: Arc<dyn Environment>,
    /// One to use in place of the file's.
    module: Option<Module>,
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
        Ok(Self { file: parse::job(text, path, &*environment)?, environment, module: None, kept_text: run::KEPT_TEXT })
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

    /// Keeps only as much in [`Outcome::printed`] as the job's expectations need. The monitor still gets it all.
    #[doc(hidden)]
    pub fn forget_printed(&mut self) {
        self.kept_text = 0;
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

    /// Runs the job on its own buffers, under a monitor.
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
        self,
        context: &Context,
        monitor: &mut dyn Monitor,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Outcome> {
        let Some(observer) = observer else { return self.execute(context, monitor, None).await };
        let (module, job) = (self.file.module_path.clone(), self.file.module_place.path().to_owned());
        let environment = Arc::clone(&self.environment);
        let sources = |file: &str| environment.find_source(file, &[&module, &job]);
        self.execute(&context.clone().for_observer(observer), monitor, Some((observer, &sources))).await
    }

    async fn execute(
        mut self,
        context: &Context,
        monitor: &mut dyn Monitor,
        observer: Option<(&mut dyn Observer, Sources<'_>)>,
    ) -> Result<Outcome> {
        let mut outcome = match self.build(context) {
            Ok(Built { module, program, .. }) => {
                let buffers = std::mem::take(&mut self.file.buffers);
                let launches = self.launches(&program, &buffers)?;
                let kept = self.file.expectations.iter().map(Expectation::text_needed).fold(self.kept_text, usize::max);
                let outcome = run::execute(context, &program, &launches, buffers, kept, monitor, observer).await?;
                Outcome { warnings: module.warnings(&program), ..outcome }
            }
            Err(error) if error.is_build_failure() && self.expects_build_failure() => {
                // The first line names the file, which must not satisfy an expectation of the log.
                let log = error.message().split_once('\n').map_or("", |(_, log)| log);
                Outcome { build_failure: Some(log.to_owned()), buffers: self.file.buffers, ..Outcome::default() }
            }
            Err(error) => return Err(error),
        };
        let expectations = self.file.expectations.iter();
        outcome.fault_expected =
            outcome.fault.as_ref().is_some_and(|fault| expectations.clone().any(|e| e.foresees(fault)));
        outcome.unmet = expectations.filter_map(|expectation| expectation.unmet(&outcome)).collect();
        Ok(outcome)
    }

    fn build(&self, context: &Context) -> Result<Built> {
        let place = |error: Error| if error.is_build_failure() { error } else { error.at(&self.file.module_place) };
        let module = match &self.module {
            Some(module) => module.clone(),
            None => Module::load_in(&*self.environment, context, &self.file.module_path, &self.file.options)
                .map_err(place)?,
        };
        let declared = if self.file.constants.is_empty() { Vec::new() } else { module.constants(context)? };
        let constants =
            self.file.constants.iter().map(|entry| resolve::constant(entry, &declared)).collect::<Result<Vec<_>>>()?;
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
