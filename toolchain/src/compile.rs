//! OpenCL C to SPIR-V.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use crate::cache::{self, Key};
use crate::find::{self, Route};
use crate::scratch::Scratch;
use crate::{Error, Module, Options, Source, Target};

/// `mad` and `fma` differ in their bits, and the two routes would contract `a * b + c` to different ones.
const BACK_END_ARGUMENTS: &[&str] = &["-c", "-O2", "-ffp-contract=off"];
/// The translator fails on much optimised code, and Spirloom has its own optimiser.
const BITCODE_ARGUMENTS: &[&str] = &["-c", "-emit-llvm", "-O0", "-Xclang", "-disable-O0-optnone", "-gline-tables-only"];
const COMMON_ARGUMENTS: &[&str] =
    &["-x", "cl", "-cl-kernel-arg-info", "-fno-discard-value-names", "-ferror-limit=0", "-fno-crash-diagnostics"];
const TRANSLATOR_ARGUMENTS: &[&str] = &[
    "--spirv-max-version=1.3",
    "--preserve-ocl-kernel-arg-type-metadata-through-string",
    "--spirv-ext=-all,+SPV_INTEL_subgroups,+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,\
     +SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product,+SPV_KHR_uniform_group_instructions,\
     +SPV_KHR_subgroup_rotate,+SPV_KHR_expect_assume,+SPV_KHR_linkonce_odr",
];

/// An OpenCL C compiler for one device.
#[derive(Clone, Debug)]
pub struct Compiler {
    route: Route,
    target: Target,
    cache: Option<PathBuf>,
}

impl Compiler {
    /// Finds the tools and the cache that the environment selects. If there is no usable clang, the error says what to
    /// install.
    pub fn find(target: Target) -> Result<Compiler, Error> {
        Ok(Compiler { route: find::route()?, target, cache: cache::default_folder() })
    }

    /// Uses another cache folder, or none.
    #[must_use]
    pub fn with_cache(self, folder: Option<PathBuf>) -> Compiler {
        Compiler { cache: folder, ..self }
    }

    /// The programs that a compilation runs, in order.
    pub fn tools(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(self.route.clang.as_path()).chain(self.route.translator.as_deref())
    }

    /// Compiles one translation unit. Functions that it declares and does not define become imports.
    pub fn compile(&self, source: &Source, options: &Options) -> Result<Module, Error> {
        let entry = self.cache_entry(source, options);
        if let Some(module) = entry.as_deref().and_then(cache::load) {
            return Ok(module);
        }
        let module = self.run_tools(source, options)?;
        // A header that was edited meanwhile would leave the new text's module under the old text's key.
        if let Some(entry) = entry.filter(|entry| Some(entry) == self.cache_entry(source, options).as_ref()) {
            _ = cache::store(&entry, &module);
        }
        Ok(module)
    }

    fn run_tools(&self, source: &Source, options: &Options) -> Result<Module, Error> {
        let scratch = Scratch::new()?;
        let clang = || self.clang(&scratch, source, options);
        let Some(translator) = &self.route.translator else {
            let mut log = String::new();
            let spirv = scratch.run(clang()?.args(BACK_END_ARGUMENTS), "module.spv", &mut log)?;
            return Ok(Module { spirv, log });
        };
        // The outer error is clang's, and the inner one the translator's.
        let attempt = |extra: &[&str]| {
            let (mut clang, mut log) = (clang()?, String::new());
            clang.args(BITCODE_ARGUMENTS).args(options.debug_info.then_some("-g")).args(extra);
            scratch.run(&mut clang, "module.bc", &mut log)?;
            let mut translate = Command::new(translator);
            translate.args(TRANSLATOR_ARGUMENTS);
            let spirv = scratch.run(translate.arg(scratch.path("module.bc")), "module.spv", &mut log);
            Ok(spirv.map(|spirv| Module { spirv, log }))
        };
        // The translator aborts on some constant expressions that the optimiser folds away, such as `as_uchar4(1)`.
        attempt(&[])?.or_else(|first| attempt(&["-O1"])?.map_err(|_| first))
    }

    /// Writes the source out, and returns a clang command that reads it.
    fn clang(&self, scratch: &Scratch, source: &Source, options: &Options) -> Result<Command, Error> {
        let architecture = if self.route.translator.is_some() { "spir" } else { "spirv" };
        let bits = if architecture == "spir" && self.target.address_bits == 32 {
            String::new()
        } else {
            self.target.address_bits.to_string()
        };
        let mut clang = Command::new(&self.route.clang);
        clang.arg(format!("--target={architecture}{bits}")).args(COMMON_ARGUMENTS);
        clang.arg(format!("-cl-std={}", options.standard())).arg("-fdebug-compilation-dir=.");
        clang.arg(format!("-fdebug-prefix-map={}=", scratch.path("").display()));
        clang.arg("-Xclang").arg(self.target.extension_argument());
        clang.arg("-include").arg(scratch.write("device.h", self.target.prelude().as_bytes())?);

        // Deep enough that no header's name climbs out of the scratch folder.
        let climbs = |name: &str| Path::new(name).components().filter(|part| *part == Component::ParentDir).count();
        let depth = source.headers.iter().map(|(name, _)| climbs(name)).max().unwrap_or(0);
        let folder: PathBuf = std::iter::repeat_n("source", depth + 1).collect();
        let main = scratch.write(folder.join("spirloom-input"), &named(&source.name, &source.text))?;
        for (index, (name, text)) in source.headers.iter().enumerate() {
            if Path::new(name).has_root() {
                let mut mapping = OsString::from(format!("{name};"));
                mapping.push(scratch.write(format!("header-{index}"), &named(name, text))?);
                clang.args(["-Xclang", "-remap-file", "-Xclang"]).arg(mapping);
            } else {
                scratch.write(folder.join(name), &named(name, text))?;
            }
        }
        clang.arg("-I").arg(scratch.path(folder));
        if let Some(beside) = &source.folder {
            clang.arg("-iquote").arg(beside);
        }
        clang.args(&options.arguments).arg("-I.").arg(main);
        Ok(clang)
    }

    /// Where this compilation's result is kept, unless it must not be.
    fn cache_entry(&self, source: &Source, options: &Options) -> Option<PathBuf> {
        let cache = self.cache.as_deref()?;
        let mut key = Key::default();
        self.tools().for_each(|tool| key.add_tool(tool));
        let arguments = [COMMON_ARGUMENTS, BITCODE_ARGUMENTS, TRANSLATOR_ARGUMENTS, BACK_END_ARGUMENTS];
        key.add(env!("CARGO_PKG_VERSION"));
        key.add(format!("{arguments:?} {:?} {options:?}", self.target));
        key.add(self.target.prelude());
        key.add(named(&source.name, &source.text));

        let mut text = String::from_utf8_lossy(&source.text).replace("\\\r\n", "").replace("\\\n", "");
        text.extend(options.arguments.iter().filter(|argument| argument.starts_with("-D")).map(String::as_str));
        if ["include", "import", "embed"].iter().any(|directive| text.contains(directive)) {
            // Only clang knows which files it would read, and a new file can hide one that it read before.
            let scratch = Scratch::new().ok()?;
            let mut clang = self.clang(&scratch, source, options).ok()?;
            let whole = scratch.run(clang.args(["-E", "-frewrite-includes"]), "whole.cl", &mut String::new()).ok()?;
            text += &scratch.without_own_path(&whole);
            key.add(&text);
        }
        let varies = ["__DATE__", "__TIME", "#embed"].iter().any(|word| text.contains(word));
        (!varies).then(|| key.entry_in(cache))
    }
}

/// `text` behind a directive that gives it `name` in messages and line information.
fn named(name: &str, text: &[u8]) -> Vec<u8> {
    let name = name.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " ");
    [format!("#line 1 \"{name}\"\n").as_bytes(), text, b"\n"].concat()
}
