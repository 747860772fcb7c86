//! A job that has been read, and the program that it builds.

mod running;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirloom::check::SourceFile;
use spirloom::{Context, Program};

use crate::environment::{Environment, Reading};
use crate::error::{Error, Result};
use crate::parse::{self, Buffers, JobFile, Request};
use crate::plan::{Buffer, Launch, Output, Plan};
use crate::run::module::Module;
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

    /// Keeps only as much in [`Outcome::printed`](crate::Outcome::printed) as the job's expectations need. The monitor still gets it all.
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

    fn load_module(&self, context: &Context) -> Result<Module> {
        let JobFile { module_path, options, headers, .. } = &self.file;
        let module = Module::load_with(&*self.environment, context, module_path, options, |it| {
            headers.give_to(it).for_quoting()
        });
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
