//! Programs from OpenCL C.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::{format, vec::Vec};
use core::fmt;

use super::{Context, Program};
use crate::Error;

type ReadFile<'a> = dyn Fn(&str) -> Result<Option<Vec<u8>>, String> + Send + Sync + 'a;

/// OpenCL C, with its build options and its headers.
///
/// Text that is given in memory can `#include` only what it is given, so that it cannot read the host's files.
///
/// ```
/// use spirloom::{Context, Program, Source};
///
/// let text = "#include \"gain.h\"\nkernel void scale(global float *x) { x[get_global_id(0)] *= GAIN; }";
/// let source = Source::new("scale.cl", text).with_header("gain.h", "#define GAIN (2.0f * LEVEL)");
/// let program = Program::build_source(&Context::default(), source.with_options("-D LEVEL=3"))?;
/// assert_eq!(program.kernel("scale")?.info().params().len(), 1);
/// # Ok::<(), spirloom::Error>(())
/// ```
#[must_use]
pub struct Source<'a> {
    name: String,
    text: Cow<'a, [u8]>,
    options: String,
    headers: Vec<(String, Vec<u8>)>,
    read_file: Option<Box<ReadFile<'a>>>,
    is_32_bit: bool,
    has_doubles: bool,
    is_for_linking: bool,
    #[cfg(feature = "check")]
    is_for_quoting: bool,
}

/// Text that messages call `program.cl`.
impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Source<'a> {
    fn from(text: &'a T) -> Self {
        Self::of("program.cl".into(), text.as_ref().as_bytes().into())
    }
}

impl<'a> Source<'a> {
    /// Text with the name that messages and faults give it. It is UTF-8, unless a byte order mark says UTF-16.
    pub fn new(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        Self::of(name.into(), text.into().into())
    }

    fn of(name: String, text: Cow<'a, [u8]>) -> Self {
        let (options, headers) = Default::default();
        Self {
            name,
            text,
            options,
            headers,
            read_file: None,
            is_32_bit: false,
            has_doubles: true,
            is_for_linking: false,
            #[cfg(feature = "check")]
            is_for_quoting: false,
        }
    }

    /// Reads a file. It may include any other, [as if from the file system](Self::with_file_system).
    #[cfg(feature = "std")]
    pub fn from_file(path: impl AsRef<std::path::Path>) -> std::io::Result<Self> {
        let path = path.as_ref();
        let source = Self::new(format!("{}", path.display()), clc::file_system::read(path)?);
        Ok(source.reading(clc::file_system::FileSystem::around(path)))
    }

    /// Adds build options as `clBuildProgram` takes them, such as `-D N=4 -I "my headers" -cl-std=CL3.0`.
    pub fn with_options(mut self, options: &str) -> Self {
        self.options.extend([if self.options.is_empty() { "" } else { " " }, options]);
        self
    }

    /// Adds a header that `#include` finds under `name` before any file. Of two with one name, the first counts.
    pub fn with_header(mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        self.headers.push((name.into(), text.into()));
        self
    }

    /// Lets `#include` read files: beside the source's name, in each `-I` folder, and in the current one.
    #[cfg(feature = "std")]
    pub fn with_file_system(self) -> Self {
        self.reading(clc::file_system::FileSystem::default())
    }

    #[cfg(feature = "std")]
    fn reading(self, files: clc::file_system::FileSystem) -> Self {
        self.with_files(move |path| clc::Files::read(&mut files.clone(), path))
    }

    /// Lets `#include` ask `read` for the same paths. It answers with the file, with `None` if there is none, or with
    /// the reason why it may not be read, which fails the build.
    pub fn with_files(self, read: impl Fn(&str) -> Result<Option<Vec<u8>>, String> + Send + Sync + 'a) -> Self {
        Self { read_file: Some(Box::new(read)), ..self }
    }

    /// Makes pointers and `size_t` 32 bits wide, which is faster on a microcontroller. Otherwise they have 64 on every host.
    pub fn with_32_bit_addresses(self) -> Self {
        Self { is_32_bit: true, ..self }
    }

    /// Compiles for a device with no `double`, on which a literal such as `0.5` is a `float`.
    pub fn without_doubles(self) -> Self {
        Self { has_doubles: false, ..self }
    }

    /// Compiles one unit of several, for [`link`](crate::link). What it defines without `static` is exported, and what
    /// it only declares is imported.
    pub fn for_linking(self) -> Self {
        Self { is_for_linking: true, ..self }
    }

    /// Keeps the lines that `#line` has renumbered in the module, as `-g` would. It is not a stable interface.
    #[cfg(feature = "check")]
    #[doc(hidden)]
    pub fn for_quoting(self) -> Self {
        Self { is_for_quoting: true, ..self }
    }

    /// Compiles it for the context's device. The same source gives the same bytes on every host.
    ///
    /// A context that is for an observer adds what `-g` does: the scopes and the types of variables.
    ///
    /// # Errors
    ///
    /// [`Error::Build`], whose log has every error and warning.
    pub fn compile(&self, context: &Context) -> Result<Module, Error> {
        let compilation = self.compilation(context)?;
        let log = compilation.log();
        match compilation.spirv {
            Some(spirv) => Ok(Module { spirv, log, included: compilation.included }),
            None => Err(Error::of_build(log)),
        }
    }

    /// The same with its messages as data, for an editor. Only bad options are an error. It is not a stable interface.
    #[doc(hidden)]
    pub fn compilation(&self, context: &Context) -> Result<clc::Compilation, Error> {
        let mut options =
            clc::Options::parse(&self.options).map_err(|error| Error::of_build(format!("error: {error}")))?;
        if self.is_for_linking {
            options = options.for_linking();
        }
        #[cfg(feature = "check")]
        if self.is_for_quoting {
            options = options.keeping_renumbered_lines();
        }
        let device = context.device();
        let target = clc::Target::new(device.extensions().chain(device.features()));
        let target = if self.is_32_bit { target.with_32_bit_addresses() } else { target };
        let target = if self.has_doubles { target } else { target.without_doubles() };

        let source = clc::Source::of_file(&self.name, &self.text);
        let source = self.headers.iter().fold(source, |source, (name, text)| source.with_header(name, text));
        Ok(match &self.read_file {
            Some(read) => context.compile(&source, options, target, &mut &**read),
            None => context.compile(&source, options, target, &mut clc::NoFiles),
        })
    }
}

impl Context {
    /// Runs the compiler with what this context adds to the options and the target. It also serves the driver, and is
    /// not a stable interface.
    #[doc(hidden)]
    pub fn compile(
        &self,
        source: &clc::Source,
        options: clc::Options,
        target: clc::Target,
        files: &mut dyn clc::Files,
    ) -> clc::Compilation {
        #[cfg(feature = "check")]
        let options = if self.is_for_observer() { options.with_debug_info() } else { options };
        #[cfg(feature = "std")]
        let target = target.with_big_endian(self.is_big_endian);
        clc::compile(source, &options, &target, files)
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).field("options", &self.options).finish_non_exhaustive()
    }
}

/// SPIR-V that was [compiled](Source::compile) from OpenCL C.
#[derive(Clone, Debug)]
pub struct Module {
    spirv: Vec<u8>,
    log: String,
    included: Vec<String>,
}

impl Module {
    /// Reads a file that ends in `.spv` as it is, and gives `None` for any other. It is not a stable interface.
    #[cfg(feature = "std")]
    #[doc(hidden)]
    pub fn compiled_already(path: &std::path::Path) -> Option<std::io::Result<Self>> {
        path.extension().filter(|ending| ending.eq_ignore_ascii_case("spv"))?;
        Some(std::fs::read(path).map(|spirv| Self { spirv, log: String::new(), included: Vec::new() }))
    }

    /// The module, for [`Program::build`] or for another runtime.
    pub fn spirv(&self) -> &[u8] {
        &self.spirv
    }

    /// The compiler's warnings.
    pub fn log(&self) -> &str {
        self.log.trim_ascii_end()
    }

    /// The files that `#include` read.
    pub fn included(&self) -> impl ExactSizeIterator<Item = &str> {
        self.included.iter().map(String::as_str)
    }
}

impl Program {
    /// Compiles OpenCL C, and builds every kernel in it. `source` is the text, or a [`Source`].
    ///
    /// # Errors
    ///
    /// [`Error::Build`], whose log has every error and warning. After a success the warnings are in [`log`](Self::log).
    pub fn build_source<'a>(context: &Context, source: impl Into<Source<'a>>) -> Result<Self, Error> {
        let module = source.into().compile(context)?;
        let after_warnings = |rest: &str| format!("{}\n\n{rest}", module.log()).trim_ascii_start().into();
        match Self::build(context, &module.spirv) {
            Ok(program) => Ok(Self { log: String::into(after_warnings(program.log())), ..program }),
            Err(Error::Build(log)) => Err(Error::of_build(after_warnings(log.as_str()))),
            Err(other) => Err(other),
        }
    }
}
