//! Compiling, linking and building programs. Each finishes, and makes its callback, before it returns.

#![expect(clippy::too_many_arguments, reason = "the signatures are OpenCL's")]

use std::fmt::{Display, Write};
use std::sync::Arc;

use opencl_sys::*;
use spirloom_toolchain::{Options, Source};

use crate::behaviour::{Behaviour, Groups, Subnormals, has_option};
use crate::binary::Binary;
use crate::callback::Notify;
use crate::context::Context;
use crate::device::{self, COMPILER, Device};
use crate::ffi::{In, Opaque, Out, Text, guard};
use crate::object::{self, Handle, Object, Ref};
use crate::program::{Executable, Origin, Program};
use crate::settings::SETTINGS;
use crate::{Result, ensure, lock};

/// What logs and faults call a program's source.
pub const SOURCE_NAME: &str = "program.cl";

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
        options: Text,
        failure: cl_int,
        steps: impl FnOnce(&mut Job) -> Result<Product>,
    ) -> Result {
        let mut job = Job { program, options: options.get().unwrap_or_default(), log: String::new(), failure };
        let mut state = lock(&program.state);
        ensure(state.kernels == 0 && state.status != Some(CL_BUILD_IN_PROGRESS), CL_INVALID_OPERATION)?;
        (state.status, state.executable) = (Some(CL_BUILD_IN_PROGRESS), None);
        // With no options at all, other drivers answer these queries, and clients have come to rely on it.
        let declined = options.get().is_some_and(|options| !options.contains("-cl-kernel-arg-info"));
        state.hides_argument_info = declined && program.source().is_some();
        drop(state);

        let outcome = guard(|| steps(&mut job));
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

    /// Turns whatever the program was made from into a module.
    fn translate(&mut self, headers: Vec<(String, Ref<Program>)>, bad_options: cl_int) -> Result<Binary> {
        let options = Options::parse(&self.options).map_err(|error| {
            self.fail(format_args!("error: {error}"));
            bad_options
        })?;
        let program = self.program;
        let spirv = match &program.origin {
            Origin::Source(text) => {
                let compiler = COMPILER.as_ref().map_err(|advice| {
                    // Few clients print the log after this code.
                    program.context.report(&format!("error: {advice}"));
                    self.fail(format_args!("error: {advice}"));
                    CL_COMPILER_NOT_AVAILABLE
                })?;
                let source = headers.into_iter().fold(Source::new(SOURCE_NAME, text), |source, (name, header)| {
                    source.with_header(name, header.source().unwrap_or_default())
                });
                // A tool has a use for debug information, and can do without if the translator cannot take it.
                let detailed =
                    SETTINGS.engine.is_for_observer().then(|| Options::parse(&format!("-g {}", self.options)));
                let detailed = detailed.and_then(|options| compiler.compile(&source, &options.ok()?).ok());
                let module = detailed
                    .map_or_else(|| compiler.compile(&source, &options), Ok)
                    .map_err(|error| self.fail(error))?;
                self.log += &module.log;
                module.spirv
            }
            Origin::Il(il) => il.clone(),
            Origin::Binary(binary) => binary.export(),
            Origin::Link => return Err(CL_INVALID_OPERATION),
        };
        let mut binary = self.parse(&spirv, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)?;
        let is_old_language = options.standard().starts_with("CL1.") && !matches!(program.origin, Origin::Il(_));
        let usual = if is_old_language { Groups::Uniform } else { Groups::NonUniform };
        binary.behaviour = binary.behaviour.compiled(&self.options, usual);
        binary.specialize(&lock(&program.state).spec_constants);
        Ok(binary)
    }

    fn make_executable(&mut self, mut binary: Binary) -> Result<Product> {
        let flushes = binary.behaviour.subnormals == Some(Subnormals::Flushed);
        let engine = SETTINGS.engine.clone().with_subnormals_flushed(flushes);
        // The engine folds constants as it builds.
        let built = spirloom::float_mode::with_default(|| spirloom::Program::build(&engine, &binary.spirv()));
        let executable = built.map_err(|error| self.fail(error))?;
        self.log += executable.log();
        binary.kind = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
        Ok((binary, Some(executable)))
    }
}

fn check_request(count: cl_uint, devices: In<Handle<Device>>, notify: Notify<Program>, user_data: Opaque) -> Result {
    device::check_list(count, devices)?;
    ensure(notify.is_some() || user_data.is_null(), CL_INVALID_VALUE)
}

/// Calls the client back, unless the job was refused before it began.
fn announce(program: &Object<Program>, outcome: Result, notify: Notify<Program>, user_data: Opaque) -> Result {
    if let Some(notify) = notify.filter(|_| outcome != Err(CL_INVALID_OPERATION)) {
        notify(program.handle(), user_data);
    }
    outcome
}

pub fn build(
    program: Handle<Program>,
    count: cl_uint,
    devices: In<Handle<Device>>,
    options: Text,
    notify: Notify<Program>,
    user_data: Opaque,
) -> Result {
    let program = program.get()?;
    check_request(count, devices, notify, user_data)?;
    ensure(!matches!(program.origin, Origin::Link), CL_INVALID_OPERATION)?;
    let outcome = Job::run(&program, options, CL_BUILD_PROGRAM_FAILURE, |job| {
        let binary = job.translate(Vec::new(), CL_INVALID_BUILD_OPTIONS)?;
        job.make_executable(binary)
    });
    announce(&program, outcome, notify, user_data)
}

pub fn compile(
    program: Handle<Program>,
    count: cl_uint,
    devices: In<Handle<Device>>,
    options: Text,
    header_count: cl_uint,
    headers: In<Handle<Program>>,
    header_names: In<Text>,
    notify: Notify<Program>,
    user_data: Opaque,
) -> Result {
    let program = program.get()?;
    check_request(count, devices, notify, user_data)?;
    let names = header_names.list(header_count, CL_INVALID_VALUE)?;
    let headers = (names.into_iter().zip(headers.list(header_count, CL_INVALID_VALUE)?))
        .map(|(name, header)| Ok((name.get().ok_or(CL_INVALID_VALUE)?, header.get()?)))
        .collect::<Result<_>>()?;
    ensure(matches!(program.origin, Origin::Source(_) | Origin::Il(_)), CL_INVALID_OPERATION)?;
    let outcome = Job::run(&program, options, CL_COMPILE_PROGRAM_FAILURE, |job| {
        Ok((job.translate(headers, CL_INVALID_COMPILER_OPTIONS)?, None))
    });
    announce(&program, outcome, notify, user_data)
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

/// The one call that can return both an object and an error: a failed link's program holds the log.
pub fn link(
    context: Handle<Context>,
    count: cl_uint,
    devices: In<Handle<Device>>,
    options: Text,
    input_count: cl_uint,
    inputs: In<Handle<Program>>,
    notify: Notify<Program>,
    user_data: Opaque,
    error: Out<cl_int>,
) -> Handle<Program> {
    let mut handle = Handle::default();
    let outcome = guard(|| {
        let context = context.get()?;
        check_request(count, devices, notify, user_data)?;
        let inputs = inputs.non_empty(input_count)?.into_iter().map(Handle::get).collect::<Result<Vec<_>>>()?;
        let library = creates_library(&options.get().unwrap_or_default())?;
        let module_of = |input: &Ref<Program>| {
            let state = lock(&input.state);
            let binary = state.binary.as_ref().filter(|binary| binary.kind != CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
            let binary = binary.filter(|_| state.status != Some(CL_BUILD_IN_PROGRESS)).ok_or(CL_INVALID_OPERATION)?;
            Ok((binary.spirv(), binary.behaviour))
        };
        let (modules, behaviours): (Vec<_>, Vec<_>) = inputs.iter().map(module_of).collect::<Result<_>>()?;

        let program = Object::new(Program::new(context, Origin::Link));
        handle = object::publish(program.clone());
        let outcome = Job::run(&program, options, CL_LINK_PROGRAM_FAILURE, |job| {
            let modules: Vec<&[u8]> = modules.iter().map(Vec::as_slice).collect();
            let spirv = spirloom::link(&SETTINGS.engine, &modules).map_err(|error| job.fail(error))?;
            let mut binary = job.parse(&spirv, CL_PROGRAM_BINARY_TYPE_LIBRARY)?;
            binary.behaviour = Behaviour::linked(&behaviours, &job.options);
            if library { Ok((binary, None)) } else { job.make_executable(binary) }
        });
        announce(&program, outcome, notify, user_data)
    });
    error.set(outcome.err().unwrap_or(CL_SUCCESS));
    handle
}
