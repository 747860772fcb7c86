//! Runs one kernel from its source, from clang's -O0 and -O2 modules and as a Rust loop, compares the results and times each.

use std::hint::black_box;
use std::time::{Duration, Instant};

use bytemuck::{Pod, cast_slice};
use spirloom::{Arg, Buffer, Context, Element, Image, ImageDesc, Kernel, NdRange, Program, Queue};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Makes a kernel's inputs and hands them to [`Bench::run`].
pub type Workload = fn(&Bench) -> Result<Timing>;

const ROUTES: [&str; 3] = ["source", "clang15-O0-64", "clang15-O2-64"];
const SHADER_ROUTES: [&str; 3] = ["source", "glslang", "glslc-O"];
const SHADER_FOLDER: &str = "spirv-tests/cases/shader_race";

/// The contenders take turns, so that a busy spell on the machine slows them all.
const ROUNDS: usize = 3;

pub struct Bench {
    /// Where the modules are, from the top of the repository.
    pub folder: &'static str,
    pub name: &'static str,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Times launches of a kernel that is already built.
    Steady,
    /// The same, with the kernel's twin in GLSL in place of clang's modules.
    Shaders,
    /// Times everything from the bytes of the source or the module to the end of the first launch, on a tiny range.
    FirstResult,
}

pub struct Timing {
    /// From source, from an unoptimised module, and from an optimised one.
    pub modules: [Duration; 3],
    pub native: Duration,
}

pub enum Argument<'a> {
    Value(Vec<u8>),
    Input(Buffer<'a, u8>),
    Image(ImageDesc, Buffer<'a, u8>),
    Local(usize),
    /// The buffer that is compared. It starts as zeros.
    Output,
}

pub fn value<T: Pod>(value: T) -> Argument<'static> {
    Argument::Value(bytemuck::bytes_of(&value).to_vec())
}

/// A size, as a 32-bit argument.
pub fn int(size: usize) -> Argument<'static> {
    value(u32::try_from(size).expect("the size fits an int"))
}

pub fn input<T: Pod>(data: &[T]) -> Argument<'_> {
    Argument::Input(borrow(data))
}

pub fn borrow<T: Pod>(data: &[T]) -> Buffer<'_, u8> {
    Buffer::read_only(cast_slice(data)).expect("the input fits a buffer").into()
}

pub fn context() -> Context {
    Context::default().with_threads(1)
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The shortest time that `work` takes in about a twentieth of a second of trying.
pub fn best_time(mut work: impl FnMut() -> Result<()>) -> Result<Duration> {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while best == Duration::MAX || began.elapsed() < Duration::from_millis(50) {
        let start = Instant::now();
        work()?;
        best = best.min(start.elapsed());
    }
    Ok(best)
}

impl Bench {
    pub fn path(&self, route: &str) -> String {
        let name = self.name;
        let folder = if SHADER_ROUTES[1..].contains(&route) { SHADER_FOLDER } else { self.folder };
        let file = if route == "source" { format!("{name}.cl") } else { format!("spv/{name}.{route}.spv") };
        format!("{}/{folder}/{file}", env!("CARGO_MANIFEST_DIR"))
    }

    /// What builds the kernel from a route's file, which is read only once.
    pub fn builder(&self, route: &'static str) -> Result<impl Fn() -> Result<Program> + use<>> {
        let path = self.path(route);
        let bytes = std::fs::read(&path).map_err(|error| format!("{path}: {error}"))?;
        Ok(move || match route {
            "source" => Ok(Program::build_source(&context(), str::from_utf8(&bytes)?)?),
            _ => Ok(Program::build(&context(), &bytes)?),
        })
    }

    /// `native` does the kernel's work on an output of `len` elements.
    pub fn run<T: Number>(
        &self,
        range: impl Into<NdRange>,
        args: &[Argument],
        len: usize,
        native: impl Fn(&mut [T]),
    ) -> Result<Timing> {
        let (context, range) = (context(), range.into());
        let mut expected = vec![T::zeroed(); len];
        native(&mut expected);

        let mut timing = Timing { modules: [Duration::MAX; 3], native: Duration::MAX };
        let routes = if self.mode == Mode::Shaders { SHADER_ROUTES } else { ROUTES };
        for _ in 0..ROUNDS {
            for (route, best) in routes.into_iter().zip(&mut timing.modules) {
                let (build, output) = (self.builder(route)?, Buffer::<T>::zeroed(&context, len)?);
                let program = build()?;
                let (kernel, mut queue) = (self.bind(&program, args, &output)?, Queue::new(&context));
                queue.run(&kernel, range)?;
                compare(&output.to_vec(), &expected).map_err(|difference| format!("{route}: {difference}"))?;

                let time = best_time(|| {
                    match self.mode {
                        Mode::Steady | Mode::Shaders => queue.run(&kernel, range)?,
                        Mode::FirstResult => {
                            let program = build()?;
                            Queue::new(&context).run(&self.bind(&program, args, &output)?, range)?
                        }
                    };
                    Ok(())
                })?;
                *best = time.min(*best);
            }
            let mut output = expected.clone();
            timing.native = timing.native.min(best_time(|| {
                native(black_box(&mut output));
                Ok(())
            })?);
        }
        Ok(timing)
    }

    fn bind<'a, T: Number>(
        &self,
        program: &'a Program,
        args: &'a [Argument],
        output: &'a Buffer<T>,
    ) -> Result<Kernel<'a>> {
        let is_shader = program.kernels().any(|kernel| kernel.is_shader());
        let mut kernel = program.kernel(if is_shader { "main" } else { self.name })?;
        let mut args: Vec<_> = args.iter().collect();
        if is_shader {
            // A shader declares its own shared memory, and its push constants follow its buffers.
            args.retain(|argument| !matches!(argument, Argument::Local(_)));
            args.sort_by_key(|argument| matches!(argument, Argument::Value(_)));
        }
        for (index, argument) in args.into_iter().enumerate() {
            match argument {
                Argument::Value(bytes) => kernel.set_arg(index, Arg::bytes(bytes)),
                Argument::Input(buffer) => kernel.set_arg(index, buffer.untyped()),
                Argument::Image(desc, pixels) => kernel.set_arg(index, &Image::new(*desc, pixels)?),
                Argument::Local(size) => kernel.set_arg(index, Arg::local(*size)),
                Argument::Output => kernel.set_arg(index, output.untyped()),
            }?;
        }
        Ok(kernel)
    }
}

/// An element of an output.
pub trait Number: Element + Into<f64> {
    /// The error that is allowed, as a share of the largest expected value. Maths libraries differ in the last bits.
    const TOLERANCE: f64 = 0.0;
}

impl Number for u8 {}
impl Number for i16 {}
impl Number for u16 {}
impl Number for i32 {}
impl Number for u32 {}
impl Number for f64 {}
impl Number for f32 {
    const TOLERANCE: f64 = 1e-5;
}

fn compare<T: Number>(actual: &[T], expected: &[T]) -> std::result::Result<(), String> {
    let limit = T::TOLERANCE * expected.iter().map(|&value| value.into().abs()).fold(0.0, f64::max);
    let agree = |ours: f64, theirs: f64| (ours - theirs).abs() <= limit;
    match actual.iter().zip(expected).position(|(&ours, &theirs)| !agree(ours.into(), theirs.into())) {
        Some(at) => Err(format!("element {at} is {}, but {} in Rust", actual[at].into(), expected[at].into())),
        None => Ok(()),
    }
}
