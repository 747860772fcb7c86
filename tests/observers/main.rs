//! The checker, the profiler and the debugger, as a program uses them. The lines are those of stepping.cl.

#![cfg(feature = "check")]

mod expressions;
mod profile;
mod replay;
#[cfg(all(feature = "source", feature = "printf"))]
mod rows;
mod session;
mod text;
#[cfg(feature = "source")]
mod unset;

use spirloom::check::{Observer, Sources};
use spirloom::{Buffer, Context, Launch, NdRange, Program, Queue};

const MODULE: &[u8] = include_bytes!("../../cli/tests/kernels/stepping.spv");
const SOURCE: &str = include_str!("../../cli/tests/kernels/stepping.cl");

/// A launch of `walk`, which adds 20 to each of `len` numbers that count up from 0.
#[derive(Clone, Copy)]
struct Walk<'a> {
    module: &'a [u8],
    sources: Sources<'a>,
    global: usize,
    local: usize,
    len: i32,
}

impl Default for Walk<'_> {
    fn default() -> Self {
        let sources = &|name: &str| Some(spirloom::check::SourceFile::new(name, SOURCE));
        Self { module: MODULE, sources, global: 8, local: 4, len: 8 }
    }
}

impl Walk<'_> {
    /// Hands the launch to `drive`, and then gives the numbers.
    fn run(self, observer: &mut dyn Observer, drive: impl FnOnce(Launch)) -> Vec<i32> {
        let context = Context::default().for_observer(observer);
        let program = Program::build(&context, self.module).unwrap();
        let mut numbers: Vec<i32> = (0..self.len).collect();
        let values = Buffer::borrowed(&mut numbers);
        let mut kernel = program.kernel(program.kernels().find(|it| it.params().len() == 2).unwrap().name()).unwrap();
        kernel.set_arg(0, &values).unwrap();
        kernel.set_arg(1, 10).unwrap();
        let (mut queue, range) = (Queue::new(&context), NdRange::new([self.global]).with_local([self.local]));
        drive(queue.start(&kernel, range).unwrap().with_observer(observer, self.sources).unwrap());
        values.to_vec()
    }
}

/// A launch of a kernel with this body. It sees its global id as `i`, and `data`: 4,096 numbers that count up from 0.
#[cfg(all(feature = "source", feature = "printf"))]
#[derive(Clone, Copy)]
struct Sample<'a> {
    body: &'a str,
    global: usize,
    local: usize,
}

#[cfg(all(feature = "source", feature = "printf"))]
impl Sample<'_> {
    /// That of the body.
    const FIRST_LINE: u32 = 3;

    /// Hands the launch to `drive`, and then gives the numbers and what was printed.
    fn run(self, observer: &mut dyn Observer, drive: impl FnOnce(Launch)) -> (Vec<i32>, String) {
        let context = Context::default().for_observer(observer);
        let text = format!("kernel void sample(global int *data) {{\nint i = get_global_id(0);\n{}\n}}", self.body);
        let module = spirloom::Source::new("sample.cl", text).with_options("-cl-std=CL3.0").compile(&context).unwrap();
        let program = Program::build(&context, module.spirv()).unwrap();
        let (mut numbers, mut printed) = (Vec::from_iter(0..4096), Vec::new());
        let data = Buffer::borrowed(&mut numbers);
        let mut kernel = program.kernel("sample").unwrap();
        kernel.set_arg(0, &data).unwrap();
        let (mut queue, range) = (Queue::new(&context), NdRange::new([self.global]).with_local([self.local]));
        let mut print = |text: &[u8]| printed.extend_from_slice(text);
        let launch = queue.start(&kernel, range).unwrap().with_printf(&mut print);
        drive(launch.with_observer(observer, &|_| None).unwrap());
        (data.to_vec(), String::from_utf8(printed).unwrap())
    }
}

/// The classes of what is found in two groups of 80 that run `body`.
#[cfg(all(feature = "source", feature = "printf"))]
fn findings(body: &str) -> Vec<spirloom::check::Class> {
    let mut checker = spirloom::check::Checker::new();
    Sample { body, global: 160, local: 80 }.run(&mut checker, |launch| _ = launch.finish().unwrap());
    checker.take_findings().iter().map(|finding| finding.class()).collect()
}
