//! `spirloom compile`: writes the SPIR-V of a file of OpenCL C, for firmware and for other runtimes.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use spirloom::{Context, Module, Source};
use spirloom_job::{Error, Result, refuse_shader_source, write_whole};

use crate::diagnostic::Diagnostic;
use crate::run::destinations::Identity;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The module to write [default: the source's path, ending in .spv]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Add the scopes and the types of variables, for the debugger and the checker
    #[arg(short = 'g')]
    debug_info: bool,
    /// The width of pointers and of size_t
    #[arg(long, value_name = "BITS", default_value = "64", value_parser = ["32", "64"])]
    address_bits: String,
    /// Compile one unit of several, with imports and exports for a linker
    #[arg(long)]
    for_linking: bool,
}

// What to compile, here and in `spirloom lower`.
#[derive(clap::Args)]
pub struct Input {
    /// A file of OpenCL C; or, to lower, a .spv module
    #[arg(value_hint = ValueHint::FilePath)]
    pub source: PathBuf,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    macros: Vec<String>,
    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    folders: Vec<String>,
    /// Any build options, as in "-cl-std=CL3.0 -Werror"
    #[arg(long, allow_hyphen_values = true)]
    options: Option<String>,
    /// Compile for a device with no double, on which 0.5 is a float
    #[arg(long)]
    no_doubles: bool,
}

impl Input {
    /// Compiles it as `adjust` leaves it, and prints the warnings.
    pub fn compile(&self, is_32_bit: bool, adjust: impl FnOnce(Source) -> Source) -> Result<Module> {
        refuse_shader_source(&self.source)?;
        let source = Source::from_file(&self.source).map_err(|error| Error::unreadable(&self.source, &error))?;
        let word = |flag: &str, value: &str| format!("{flag} \"{}\"", value.replace('\\', r"\\").replace('"', "\\\""));
        let options = self.macros.iter().map(|it| word("-D", it)).chain(self.folders.iter().map(|it| word("-I", it)));
        let source = options.chain(self.options.clone()).fold(source, |source, option| source.with_options(&option));
        let source = if is_32_bit { source.with_32_bit_addresses() } else { source };
        let source = adjust(if self.no_doubles { source.without_doubles() } else { source });
        let module = source.compile(&Context::default()).map_err(|error| Error::build(&self.source, error))?;
        Diagnostic::build_warnings(module.log()).inspect(Diagnostic::print);
        Ok(module)
    }

    /// The same, unless it is SPIR-V already.
    pub fn module(&self, is_32_bit: bool) -> Result<Module> {
        match Module::compiled_already(&self.source) {
            None => self.compile(is_32_bit, |source| source),
            Some(_) if self.options.is_some() || !self.macros.is_empty() || !self.folders.is_empty() => {
                Err(Error::new(format!("{} is compiled already, so build options do nothing", self.source.display())))
            }
            Some(module) => module.map_err(|error| Error::unreadable(&self.source, &error)),
        }
    }

    /// The source and the headers that it read.
    pub fn files<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = &'a Path> {
        [&*self.source].into_iter().chain(module.included().map(Path::new))
    }

    /// Refuses an output that is one of those.
    pub fn spare(&self, module: &Module, output: &Path, help: &str) -> Result<()> {
        let identity = Identity::of(output);
        if self.files(module).any(|input| Identity::of(input) == identity) {
            let error = Error::new(format!("cannot write {}: it is part of the source", output.display()));
            return Err(error.with_help(help));
        }
        Ok(())
    }
}

pub fn main(args: &Args) -> Result<Status> {
    let module = args.input.compile(args.address_bits == "32", |source| {
        let source = if args.debug_info { source.with_options("-g") } else { source };
        if args.for_linking { source.for_linking() } else { source }
    })?;
    let output = args.output.clone().unwrap_or_else(|| args.input.source.with_extension("spv"));
    args.input.spare(&module, &output, "name another file with `--output`")?;
    write_whole(&output, module.spirv()).map(|()| Status::Passed)
}
