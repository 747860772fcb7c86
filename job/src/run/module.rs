//! Gets SPIR-V from a module file, by compiling or assembling it where it is source.

use std::path::{Path, PathBuf};

use spirloom::{Constant, Context, Program, Source};

use super::shading::refuse_shader_source;
use crate::environment::{Environment, Reading, Translation};
use crate::error::{Error, Result};

/// A SPIR-V module and the file that it came from.
#[derive(Clone, Debug)]
pub struct Module {
    path: PathBuf,
    spirv: Vec<u8>,
    compiler_log: String,
}

impl From<Vec<u8>> for Module {
    fn from(spirv: Vec<u8>) -> Self {
        Self::from_spirv(Path::new("the module"), spirv)
    }
}

impl Module {
    /// Reads a file. One that ends in `.cl` is compiled with `options`, and with debug information if the context is
    /// for an observer. One that ends in `.spvasm` is assembled, and any other is taken as SPIR-V.
    pub fn load_in(environment: &dyn Environment, context: &Context, path: &Path, options: &str) -> Result<Self> {
        Self::load_with(environment, context, path, options, |source| source.for_quoting())
    }

    /// The same, where `adapt` gives OpenCL C its headers, or sets what it is compiled for.
    pub(crate) fn load_with(
        environment: &dyn Environment,
        context: &Context,
        path: &Path,
        options: &str,
        adapt: impl FnOnce(Source<'_>) -> Source<'_>,
    ) -> Result<Self> {
        refuse_shader_source(path)?;
        let compiled = |spirv, compiler_log| Self { compiler_log, ..Self::from_spirv(path, spirv) };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("cl") => {
                let source = environment.open_source(path).map_err(|error| Error::unreadable(path, &error))?;
                let module =
                    adapt(source).with_options(options).compile(context).map_err(|error| Error::build(path, error))?;
                Ok(compiled(module.spirv().to_vec(), module.log().to_owned()))
            }
            Some("spvasm") => match environment.assemble(path).map_err(|error| Error::new(error.to_string()))? {
                Translation { spirv: Some(spirv), log } => Ok(compiled(spirv, log)),
                Translation { spirv: None, log } => Err(Error::build(path, log)),
            },
            _ if options.is_empty() => Ok(Self::from_spirv(path, environment.read_bytes(path)?)),
            _ => Err(Error::new(format!("{} is compiled already, so build options do nothing", path.display()))
                .with_help("remove the options, or name the .cl file")),
        }
    }

    fn from_spirv(path: &Path, spirv: Vec<u8>) -> Self {
        Self { path: path.to_owned(), spirv, compiler_log: String::new() }
    }

    /// The SPIR-V binary.
    pub fn spirv(&self) -> &[u8] {
        &self.spirv
    }

    /// Its specialisation constants.
    pub fn constants(&self, context: &Context) -> Result<Vec<Constant>> {
        spirloom::describe_constants(context, &self.spirv).map_err(|error| Error::build(&self.path, error))
    }

    /// Builds every kernel, with the bits of these specialisation constants.
    pub fn build(&self, context: &Context, constants: &[(u32, u64)]) -> Result<Program> {
        Program::build_specialized(context, &self.spirv, constants).map_err(|error| Error::build(&self.path, error))
    }

    /// What the compiler and then the build of `program` warned about.
    pub fn warnings(&self, program: &Program) -> String {
        [self.compiler_log.trim_end(), program.log().trim_end()].join("\n").trim_matches('\n').to_owned()
    }
}
