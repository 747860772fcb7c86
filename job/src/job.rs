//! A job from loading to its outcome.

use std::path::{Path, PathBuf};

use spirloom::check::{Observer, Sources};
use spirloom::{Context, Program};

use crate::expect::{Check, Expectation};
use crate::parse::tree::Entry;
use crate::parse::{Buffers, Request};
use crate::{Buffer, Error, Launch, Module, Monitor, Outcome, Place, Plan, Result, parse, resolve, run};

/// A job file, read and checked, with its data in memory. The module is read only when it is needed.
#[derive(Clone, Debug)]
pub struct Job {
    pub(crate) module_path: PathBuf,
    pub(crate) module_place: Place,
    pub(crate) module: Option<Module>,
    pub(crate) options: String,
    pub(crate) constants: Vec<Entry>,
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) requests: Vec<Request>,
    pub(crate) outputs: Vec<Output>,
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) data_files: Vec<PathBuf>,
    pub(crate) kept_text: usize,
}

/// A buffer that the job wants printed or saved. Running a job does neither: that is left to the caller.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The index of the buffer in [`Outcome::buffers`].
    pub buffer: usize,
    /// Where to [save](crate::Data::save) it; or `None` to print it.
    pub file: Option<PathBuf>,
}

impl Job {
    /// Reads a job file and the data files that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&crate::read_text(path.as_ref())?, path)
    }

    /// Reads `text` as if it were the job file at `path`.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self> {
        parse::job(text, path.as_ref())
    }

    /// The module that the job names.
    #[doc(hidden)]
    pub fn module_path(&self) -> &Path {
        &self.module_path
    }

    /// The build options for a module in OpenCL C.
    #[doc(hidden)]
    pub fn options(&self) -> &str {
        &self.options
    }

    /// Uses this module, or these bytes of SPIR-V, in place of the one that the job names.
    #[doc(hidden)]
    pub fn set_module(&mut self, module: impl Into<Module>) {
        self.module = Some(module.into());
    }

    /// The buffers before the first launch, in the order of the file.
    pub fn buffers(&self) -> &[Buffer] {
        &self.buffers
    }

    /// What the job wants printed or saved.
    #[doc(hidden)]
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The files that its buffers and expectations came from.
    #[doc(hidden)]
    pub fn data_files(&self) -> impl Iterator<Item = &Path> {
        self.data_files.iter().map(PathBuf::as_path)
    }

    /// Keeps only as much in [`Outcome::printed`] as the job's expectations need. The monitor still gets it all.
    #[doc(hidden)]
    pub fn forget_printed(&mut self) {
        self.kept_text = 0;
    }

    /// Whether the job expects anything at all.
    #[doc(hidden)]
    pub fn has_expectations(&self) -> bool {
        !self.expectations.is_empty()
    }

    /// Whether the job expects its module to be refused.
    #[doc(hidden)]
    pub fn expects_build_failure(&self) -> bool {
        self.expectations.iter().any(|expectation| matches!(expectation.check, Check::BuildError(_)))
    }

    /// Builds the module and resolves every name in the job, but runs nothing.
    #[doc(hidden)]
    pub fn resolve(&self, context: &Context) -> Result<Plan> {
        let Built { module, constants, program } = self.build(context)?;
        let launches = self.launches(&program, &self.buffers)?.into_iter().map(|(launch, _)| launch).collect();
        Ok(Plan { module: module.spirv().to_vec(), constants, buffers: self.buffers.clone(), launches })
    }

    /// Runs the job on a copy of its buffers. A fault or an unmet expectation is part of the [`Outcome`]; an [`Error`]
    /// means that the job could not be run.
    pub fn run(&self, context: &Context) -> Result<Outcome> {
        self.clone().run_with(context, &mut ())
    }

    /// Runs the job on its own buffers, under a monitor.
    pub fn run_with(self, context: &Context, monitor: &mut dyn Monitor) -> Result<Outcome> {
        self.execute(context, monitor, None)
    }

    /// The same, with every launch shown to `observer`. Sources are looked for beside the module and the job.
    pub fn run_observed(
        self,
        context: &Context,
        monitor: &mut dyn Monitor,
        observer: &mut dyn Observer,
    ) -> Result<Outcome> {
        let (module, job) = (self.module_path.clone(), self.module_place.path().to_owned());
        let sources = |file: &str| crate::find_source(file, &[&module, &job]);
        self.execute(&context.clone().for_observer(observer), monitor, Some((observer, &sources)))
    }

    fn execute(
        mut self,
        context: &Context,
        monitor: &mut dyn Monitor,
        observer: Option<(&mut dyn Observer, Sources)>,
    ) -> Result<Outcome> {
        let mut outcome = match self.build(context) {
            Ok(Built { module, program, .. }) => {
                let buffers = std::mem::take(&mut self.buffers);
                let launches = self.launches(&program, &buffers)?;
                let kept = self.expectations.iter().map(Expectation::text_needed).fold(self.kept_text, usize::max);
                let outcome = run::execute(context, &program, &launches, buffers, kept, monitor, observer)?;
                Outcome { warnings: module.warnings(&program), ..outcome }
            }
            Err(error) if error.is_build_failure() && self.expects_build_failure() => {
                // The first line names the file, which must not satisfy an expectation of the log.
                let log = error.message().split_once('\n').map_or("", |(_, log)| log);
                Outcome { build_failure: Some(log.to_owned()), buffers: self.buffers, ..Outcome::default() }
            }
            Err(error) => return Err(error),
        };
        let expectations = self.expectations.iter();
        outcome.fault_expected =
            outcome.fault.as_ref().is_some_and(|fault| expectations.clone().any(|e| e.foresees(fault)));
        outcome.unmet = expectations.filter_map(|expectation| expectation.unmet(&outcome)).collect();
        Ok(outcome)
    }

    fn build(&self, context: &Context) -> Result<Built> {
        let place = |error: Error| if error.is_build_failure() { error } else { error.at(&self.module_place) };
        let module = match &self.module {
            Some(module) => module.clone(),
            None => Module::load_for(context, &self.module_path, &self.options).map_err(place)?,
        };
        let declared = if self.constants.is_empty() { Vec::new() } else { module.constants(context)? };
        let constants =
            self.constants.iter().map(|entry| resolve::constant(entry, &declared)).collect::<Result<Vec<_>>>()?;
        let program = module.build(context, &constants).map_err(place)?;
        Ok(Built { module, constants, program })
    }

    fn launches(&self, program: &Program, buffers: &[Buffer]) -> Result<Vec<(Launch, &Request)>> {
        let buffers = Buffers::new(buffers);
        self.requests.iter().map(|request| Ok((resolve::launch(request, program, &buffers)?, request))).collect()
    }
}

struct Built {
    module: Module,
    constants: Vec<(u32, u64)>,
    program: Program,
}
