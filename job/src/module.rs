//! Gets SPIR-V from a module file, through clang or spirv-as where it is source.

use std::path::{Path, PathBuf};

use spirloom::{Context, Device, Program};
use spirloom_toolchain::{self as toolchain, Compiler, Options, Source, Target};

use crate::{Error, Result};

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
    /// Reads a file. One that ends in `.cl` is compiled with `options`, one that ends in `.spvasm` is assembled, and
    /// any other is taken as SPIR-V.
    pub fn load(path: &Path, options: &str) -> Result<Self> {
        let source = || Source::from_file(path);
        let made = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("cl") => source().and_then(|source| {
                let options = Options::parse(options)?;
                let device = Device::default();
                Compiler::find(Target::new(device.extensions().chain(device.features())))?.compile(&source, &options)
            }),
            Some("spvasm") => source().and_then(|source| toolchain::assemble(&source)),
            _ if !options.is_empty() => {
                return Err(Error::new(format!("{} is compiled already, so build options do nothing", path.display()))
                    .with_help("remove the options, or name the .cl file"));
            }
            _ => {
                let spirv = std::fs::read(path).map_err(|error| Error::unreadable(path, &error))?;
                return Ok(Self::from_spirv(path, spirv));
            }
        };
        match made {
            Ok(made) => Ok(Self { compiler_log: made.log, ..Self::from_spirv(path, made.spirv) }),
            Err(toolchain::Error::Rejected(log)) => Err(Error::build(path, log)),
            Err(error) => Err(Error::new(error.to_string())),
        }
    }

    /// The same, with debug information if the file is OpenCL C and the context is for an observer.
    pub fn load_for(context: &Context, path: &Path, options: &str) -> Result<Self> {
        let is_source = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cl"));
        // The translator cannot take all debug information, and a kernel can be observed without it.
        let detailed =
            (is_source && context.is_for_observer()).then(|| Self::load(path, &format!("-g {options}")).ok());
        detailed.flatten().map_or_else(|| Self::load(path, options), Ok)
    }

    fn from_spirv(path: &Path, spirv: Vec<u8>) -> Self {
        Self { path: path.to_owned(), spirv, compiler_log: String::new() }
    }

    /// The SPIR-V binary.
    pub fn spirv(&self) -> &[u8] {
        &self.spirv
    }

    /// The id and size in bytes of each specialisation constant.
    pub fn constants(&self, context: &Context) -> Result<Vec<(u32, usize)>> {
        spirloom::spec_constants(context, &self.spirv).map_err(|error| Error::build(&self.path, error))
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
