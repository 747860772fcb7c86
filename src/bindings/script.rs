//! From a file of OpenCL C to bindings, in a build script.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use std::path::{Path, PathBuf};
use std::{env, eprintln, fs, print, process};

use super::rust::{self, Origin};
use crate::{Context, Error, Lowering, Module, Program, Source};

/// Compiles OpenCL C in a build script, and writes [a Rust function for each kernel](crate::bindings).
/// [`include_bindings!`](crate::include_bindings) is the other half.
///
/// ```no_run
/// spirloom::Bindings::new("src/kernels.cl").with_options("-I include -D TAPS=8").write();
/// ```
///
/// For a target with no operating system the kernels are [lowered](Lowering) into static data, and need no heap. For any
/// other the module is embedded, and built for the processor at hand when a kernel is first asked for. Pointers are as
/// wide as the target's.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `write` is called"]
pub struct Bindings {
    source: PathBuf,
    options: Vec<String>,
    kernels: Option<Vec<String>>,
    name: Option<String>,
    is_lowered: bool,
}

impl Bindings {
    /// For every kernel in this file, which is OpenCL C or, if it ends in `.spv`, a module of kernels or shaders. Paths here and in the options are from the package's folder.
    pub fn new(source: impl AsRef<Path>) -> Self {
        // The name goes into the image, which must not depend on where the package is.
        let (source, package) = (source.as_ref(), env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let source = source.strip_prefix(package).unwrap_or(source).into();
        let is_lowered = env::var_os("CARGO_CFG_TARGET_OS").is_some_and(|os| os == "none");
        Self { source, options: Vec::new(), kernels: None, name: None, is_lowered }
    }

    /// Adds build options, as [`Source::with_options`] does.
    pub fn with_options(mut self, options: &str) -> Self {
        self.options.push(options.into());
        self
    }

    /// For these kernels alone. The others take no room in firmware, and nor do variables that these cannot reach.
    pub fn with_kernels(self, names: &[&str]) -> Self {
        Self { kernels: Some(names.iter().map(ToString::to_string).collect()), ..self }
    }

    /// Writes `NAME.rs`. The default is the source's own name, so `src/kernels.cl` gives `kernels.rs`.
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Lowers the kernels whatever the target, as for firmware that has an operating system or is tested on a host.
    pub fn lowered(self) -> Self {
        Self { is_lowered: true, ..self }
    }

    /// Writes the bindings into `OUT_DIR`. It has cargo show the compiler's warnings, and run the script again when the
    /// source or a header changes. After an error it prints the compiler's messages and ends the script.
    pub fn write(&self) {
        let folder = env::var_os("OUT_DIR").ok_or_else(|| failure("`Bindings::write` is for build scripts"));
        match folder.and_then(|folder| self.write_into(folder.as_ref())) {
            Ok(instructions) => print!("{instructions}"),
            Err(error) => {
                let heading = if let Error::Build(_) = error { "" } else { "error: " };
                eprintln!("{heading}{error}");
                process::exit(1)
            }
        }
    }

    /// Writes the bindings into `folder`, and gives the lines that a build script must print for cargo.
    pub fn write_into(&self, folder: &Path) -> Result<String, Error> {
        let (context, path) = (Context::default(), self.source.display().to_string());
        let unreadable = |error| failure(&format!("cannot read {path}: {error}"));
        let module = match Module::compiled_already(&self.source) {
            Some(_) if !self.options.is_empty() => {
                return Err(failure(&format!("{path} is compiled already, so build options do nothing")));
            }
            Some(module) => module.map_err(unreadable)?,
            None => {
                let source = Source::from_file(&self.source).map_err(unreadable)?;
                let source = self.options.iter().fold(source, |source, options| source.with_options(options));
                let is_32_bit = env::var_os("CARGO_CFG_TARGET_POINTER_WIDTH").is_some_and(|bits| bits == "32");
                if is_32_bit { source.with_32_bit_addresses() } else { source }.compile(&context)?
            }
        };

        let name = self.name.clone();
        let name = name.unwrap_or_else(|| self.source.file_stem().unwrap_or_default().to_string_lossy().into());
        let save = |name: &str, bytes: &[u8]| {
            let path = folder.join(name);
            fs::write(&path, bytes).map_err(|error| failure(&format!("cannot write {}: {error}", path.display())))
        };
        let names = self.kernels.as_ref().map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
        let lowering = Lowering::new(module.spirv());
        let lowering = names.as_ref().map_or(lowering, |names| lowering.with_kernels(names));
        let program = if self.is_lowered { lowering.build()? } else { Program::build(&context, module.spirv())? };
        let chosen: Vec<_> = lowering.chosen(&program)?.into_iter().map(|kernel| &kernel.info).collect();
        let text = if self.is_lowered {
            rust::file(&Origin::Lowered(&lowering.write(&program)?), &chosen, |_| true)
        } else {
            let (file, all) = (format!("{name}.spv"), program.kernels().collect::<Vec<_>>());
            save(&file, module.spirv())?;
            rust::file(&Origin::Embedded(&file), &all, |name| chosen.iter().any(|kernel| kernel.name() == name))
        };
        save(&format!("{name}.rs"), text.as_bytes())?;

        let mut instructions = String::new();
        for file in [path.as_str()].into_iter().chain(module.included()) {
            if file.contains(char::is_control) {
                return Err(failure(&format!("cargo cannot watch {file}, since its path has a control character")));
            }
            instructions += &format!("cargo::rerun-if-changed={file}\n");
        }
        let warnings = module.log().lines().chain(program.log().lines());
        Ok(warnings.fold(instructions, |all, line| all + "cargo::warning=" + line + "\n"))
    }
}

fn failure(message: &str) -> Error {
    Error::of_build(format!("error: {}", message.replace(char::is_control, "\u{fffd}")))
}
