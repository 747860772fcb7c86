//! Compiling, linking and building programs.

use std::fmt::{Display, Write};
use std::sync::Arc;

use clc::file_system::FileSystem;
use clc::{Options, Source};
use opencl_sys::*;

use super::behaviour::{Behaviour, Groups, Subnormals, has_option};
use super::{Binary, Executable, Origin, Program, SOURCE_NAME};
use crate::objects::context::Context;
use crate::objects::device::{Device, target};
use crate::objects::{Object, Ref};
use crate::{Result, ensure, guard, lock};

/// Link options that permit a loss of precision. Only the first has an effect.
const PERMISSIVE_LINK_OPTIONS: [&str; 7] = [
    "-cl-denorms-are-zero",
    "-cl-no-signed-zeros",
    "-cl-no-signed-zeroes",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
    "-cl-no-subgroup-ifp",
];

/// A program whose source `#include` finds under a name.
pub type Header = (String, Ref<Program>);

pub fn build(program: &Ref<Program>, options: Option<&str>) -> Result {
    ensure(!matches!(program.origin, Origin::Link), CL_INVALID_OPERATION)?;
    Job::run(program, options, CL_BUILD_PROGRAM_FAILURE, |job| {
        let options = job.parse_options(CL_INVALID_BUILD_OPTIONS)?;
        let binary = job.translate(&[], options)?;
        job.make_executable(binary)
    })
}

pub fn compile(program: &Ref<Program>, options: Option<&str>, headers: Vec<Header>) -> Result {
    ensure(matches!(program.origin, Origin::Source(_) | Origin::Il(_)), CL_INVALID_OPERATION)?;
    Job::run(program, options, CL_COMPILE_PROGRAM_FAILURE, |job| {
        let options = job.parse_options(CL_INVALID_COMPILER_OPTIONS)?;
        Ok((job.translate(&headers, options.for_linking())?, None))
    })
}

/// A link that begins gives a program even if it fails, since that holds the log.
pub fn link(
    context: Ref<Context>,
    devices: Vec<Ref<Device>>,
    options: Option<&str>,
    inputs: &[Ref<Program>],
) -> Result<(Ref<Program>, Result)> {
    let library = creates_library(options.unwrap_or_default())?;
    let module_of = |input: &Ref<Program>| {
        let state = lock(&input.state);
        let binary = state.binary.as_ref().filter(|binary| binary.kind != CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
        let binary = binary.filter(|_| state.status != Some(CL_BUILD_IN_PROGRESS)).ok_or(CL_INVALID_OPERATION)?;
        Ok((binary.spirv(), binary.behaviour))
    };
    let (modules, behaviours): (Vec<_>, Vec<_>) = inputs.iter().map(module_of).collect::<Result<_>>()?;

    let program = Object::new(Program::new(context, devices, Origin::Link));
    let outcome = Job::run(&program, options, CL_LINK_PROGRAM_FAILURE, |job| {
        let modules: Vec<&[u8]> = modules.iter().map(Vec::as_slice).collect();
        let spirv = spirloom::link(program.context.engine, &modules).map_err(|error| job.fail(error))?;
        let mut binary = job.parse(&spirv, CL_PROGRAM_BINARY_TYPE_LIBRARY)?;
        binary.behaviour = Behaviour::linked(&behaviours, &job.options);
        if library { Ok((binary, None)) } else { job.make_executable(binary) }
    });
    Ok((program, outcome))
}

/// Checks link options, and says whether they ask for a library.
fn creates_library(options: &str) -> Result<bool> {
    let library = has_option(options, "-create-library");
    let is_valid = |option| match option {
        "-create-library" | "-enable-link-options" => library,
        _ => PERMISSIVE_LINK_OPTIONS.contains(&option),
    };
    ensure(options.split_whitespace().all(is_valid), CL_INVALID_LINKER_OPTIONS).map(|()| library)
}

/// One compilation, link or build in progress.
struct Job<'a> {
    program: &'a Ref<Program>,
    options: String,
    log: String,
    /// The code that this kind of job fails with.
    failure: cl_int,
}

type Product = (Binary, Option<spirloom::Program>);

impl Job<'_> {
    /// Runs `steps` without the program's lock, and stores what they give.
    fn run(
        program: &Ref<Program>,
        options: Option<&str>,
        failure: cl_int,
        steps: impl FnOnce(&mut Job) -> Result<Product>,
    ) -> Result {
        let mut job = Job { program, options: options.unwrap_or_default().to_owned(), log: String::new(), failure };
        let mut state = lock(&program.state);
        ensure(state.kernels == 0 && state.status != Some(CL_BUILD_IN_PROGRESS), CL_INVALID_OPERATION)?;
        (state.status, state.executable) = (Some(CL_BUILD_IN_PROGRESS), None);
        // With no options at all, other drivers answer these queries, and clients have come to rely on it.
        let declined = options.is_some_and(|options| !options.contains("-cl-kernel-arg-info"));
        state.hides_argument_info = declined && program.source().is_some();
        drop(state);

        // Both compilers fold constants.
        let outcome = guard(|| spirloom::float_mode::with_default(|| steps(&mut job)));
        let mut state = lock(&program.state);
        state.status = Some(if outcome.is_ok() { CL_BUILD_SUCCESS } else { CL_BUILD_ERROR });
        (state.options, state.log) = (job.options, job.log);
        if !matches!(program.origin, Origin::Binary(_)) {
            state.binary = None;
        }
        let (binary, executable) = outcome?;
        (state.binary, state.executable) = (Some(binary), executable.map(Executable::new).map(Arc::new));
        Ok(())
    }

    fn fail(&mut self, message: impl Display) -> cl_int {
        _ = writeln!(self.log, "{message}");
        self.failure
    }

    fn parse(&mut self, spirv: &[u8], kind: cl_program_binary_type) -> Result<Binary> {
        let mut binary =
            Binary::parse(spirv).ok_or_else(|| self.fail("error: the module is not well-formed SPIR-V"))?;
        binary.kind = kind;
        Ok(binary)
    }

    fn parse_options(&mut self, invalid: cl_int) -> Result<Options> {
        Options::parse(&self.options).map_err(|error| {
            self.fail(format_args!("error: {error}"));
            invalid
        })
    }

    /// Turns whatever the program was made from into a module.
    fn translate(&mut self, headers: &[Header], options: Options) -> Result<Binary> {
        let program = self.program;
        let is_old_language = options.version() < 200 && !matches!(program.origin, Origin::Il(_));
        let spirv = match &program.origin {
            Origin::Source(text) => {
                let source = headers.iter().fold(Source::new(SOURCE_NAME, text), |source, (name, header)| {
                    source.with_header(name, header.source().unwrap_or_default())
                });
                let compilation =
                    program.context.engine.compile(&source, options, target(), &mut FileSystem::default());
                self.log += &compilation.log();
                compilation.spirv.ok_or(self.failure)?
            }
            Origin::Il(il) => il.clone(),
            Origin::Binary(binary) => binary.export(),
            Origin::Link => return Err(CL_INVALID_OPERATION),
        };
        let mut binary = self.parse(&spirv, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)?;
        let usual = if is_old_language { Groups::Uniform } else { Groups::NonUniform };
        binary.behaviour = binary.behaviour.compiled(&self.options, usual);
        binary.specialize(&lock(&program.state).spec_constants);
        Ok(binary)
    }

    fn make_executable(&mut self, mut binary: Binary) -> Result<Product> {
        let flushes = binary.behaviour.subnormals == Some(Subnormals::Flushed);
        let engine = self.program.context.engine.clone().with_subnormals_flushed(flushes);
        let executable = spirloom::Program::build(&engine, &binary.spirv()).map_err(|error| self.fail(error))?;
        if executable.kernels().any(spirloom::KernelInfo::is_shader) {
            return Err(self.fail("error: this is a Vulkan shader, and OpenCL takes kernels; `spirloom run` runs it"));
        }
        self.log += executable.log();
        binary.kind = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
        Ok((binary, Some(executable)))
    }
}
