//! `spirloom compile`: writes the SPIR-V of a file of OpenCL C, for firmware and for other runtimes.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use spirloom::{Context, Source};
use spirloom_job::{Error, Result, write_whole};

use crate::diagnostic::Diagnostic;
use crate::run::destinations::Identity;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Args {
    /// A file of OpenCL C
    #[arg(value_hint = ValueHint::FilePath)]
    source: PathBuf,
    /// The module to write [default: the source's path, ending in .spv]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    macros: Vec<String>,
    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    folders: Vec<String>,
    /// Add the scopes and the types of variables, for the debugger and the checker
    #[arg(short = 'g')]
    debug_info: bool,
    /// Any build options, as in "-cl-std=CL3.0 -Werror"
    #[arg(long, allow_hyphen_values = true)]
    options: Option<String>,
    /// The width of pointers and of size_t
    #[arg(long, value_name = "BITS", default_value = "64", value_parser = ["32", "64"])]
    address_bits: String,
    /// Compile for a device with no double, on which 0.5 is a float
    #[arg(long)]
    no_doubles: bool,
    /// Compile one unit of several, with imports and exports for a linker
    #[arg(long)]
    for_linking: bool,
}

impl Args {
    fn source(&self) -> Result<Source<'static>> {
        let source = Source::from_file(&self.source).map_err(|error| Error::unreadable(&self.source, &error))?;
        let word = |flag: &str, value: &str| format!("{flag} \"{}\"", value.replace('\\', r"\\").replace('"', "\\\""));
        let options = self.macros.iter().map(|it| word("-D", it)).chain(self.folders.iter().map(|it| word("-I", it)));
        let options = options.chain(self.debug_info.then(|| "-g".into())).chain(self.options.clone());
        let source = options.fold(source, |source, option| source.with_options(&option));
        let source = if self.address_bits == "32" { source.with_32_bit_addresses() } else { source };
        let source = if self.no_doubles { source.without_doubles() } else { source };
        Ok(if self.for_linking { source.for_linking() } else { source })
    }
}

pub fn main(args: &Args) -> Result<Status> {
    let module = args.source()?.compile(&Context::default()).map_err(|error| Error::build(&args.source, error))?;
    Diagnostic::build_warnings(module.log()).inspect(Diagnostic::print);
    let output = args.output.clone().unwrap_or_else(|| args.source.with_extension("spv"));
    let (mut inputs, identity) = (module.included().map(Path::new).chain([&*args.source]), Identity::of(&output));
    if inputs.any(|input| Identity::of(input) == identity) {
        let error = Error::new(format!("cannot write {}: it is part of the source", output.display()));
        return Err(error.with_help("name another file with `--output`"));
    }
    write_whole(&output, module.spirv()).map(|()| Status::Passed)
}
