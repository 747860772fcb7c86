//! Built-in kernels with known results, for checking a new machine or a new build.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use crate::{Buffer, Context, Error, FaultKind, Program, Queue};

const MODULE: &[u8] = include_bytes!("kernels.spv");

/// A kernel of `kernels.cl`, its two inputs, and its output or else its fault.
struct Case {
    name: &'static str,
    kernel: &'static str,
    inputs: [&'static [i32]; 2],
    expected: Result<&'static [i32], FaultKind>,
}

const CASES: [Case; 7] = [
    Case { name: "vector addition", kernel: "add", inputs: [&[3, 7, 5], &[5, 7, 3]], expected: Ok(&[8, 14, 8]) },
    Case { name: "divergent loop", kernel: "collatz", inputs: [&[1, 6, 7, 27], &[]], expected: Ok(&[0, 8, 16, 111]) },
    Case { name: "barriers", kernel: "prefix_sum", inputs: [&[1, 2, 3, 4, 5], &[]], expected: Ok(&[1, 3, 6, 10, 15]) },
    Case {
        name: "floating point",
        kernel: "hypotenuse",
        inputs: [&[3, 5, 8], &[4, 12, 15]],
        expected: Ok(&[5, 13, 17]),
    },
    Case {
        name: "division",
        kernel: "divide",
        inputs: [&[-7, 1, i32::MIN], &[2, 0, -1]],
        expected: Ok(&[-3, -1, i32::MIN]),
    },
    Case {
        name: "atomics",
        kernel: "count",
        inputs: [&[2, 0, 2, 2], &[1, 10, 100, 1000]],
        expected: Ok(&[10, 0, 1101, 0]),
    },
    Case { name: "bounds check", kernel: "add", inputs: [&[1, 2, 3], &[1, 2]], expected: Err(FaultKind::OutOfBounds) },
];

/// The outcome of one built-in test.
#[derive(Clone, Debug)]
pub struct SelfTest {
    name: &'static str,
    passed: bool,
    detail: String,
}

impl SelfTest {
    /// What it tests.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Whether the result was the known one.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// What went in and what came out.
    pub fn detail(&self) -> &str {
        &self.detail
    }
}

/// Builds and runs the built-in kernels under a context's settings.
pub fn self_test(context: &Context) -> Vec<SelfTest> {
    let context = context.clone().with_out_of_bounds(crate::OutOfBounds::Fault);
    let judge = |case: &Case, program: &Result<Program, Error>| {
        let outcome = program.as_ref().map_err(Error::clone).and_then(|program| run(&context, program, case));
        let (passed, detail) = match outcome {
            Ok(output) => (case.expected == Ok(&output), describe(case, &output)),
            Err(Error::Fault(fault)) => (case.expected == Err(fault.kind()), format!("caught: {}", fault.headline())),
            Err(error) => (false, error.to_string()),
        };
        SelfTest { name: case.name, passed, detail }
    };
    let program = Program::build(&context, MODULE);
    let tests = CASES.iter().map(|case| judge(case, &program));
    #[cfg(feature = "source")]
    let tests = {
        let program = Program::build_source(&context, include_str!("kernels.cl"));
        let failure = CASES.iter().map(|case| judge(case, &program)).find(|test| !test.passed);
        let detail =
            failure.as_ref().map_or("the same, from source".into(), |it| format!("{}: {}", it.name, it.detail));
        tests.chain([SelfTest { name: "OpenCL C", passed: failure.is_none(), detail }])
    };
    tests.collect()
}

fn run(context: &Context, program: &Program, case: &Case) -> Result<Vec<i32>, Error> {
    let [a, b] = case.inputs;
    let (count, a, b) = (a.len(), Buffer::read_only(a)?, Buffer::read_only(b)?);
    let output = Buffer::<i32>::zeroed(context, count)?;
    let kernel = program.kernel(case.kernel)?.with_args((&a, &b, &output))?;
    Queue::new(context).start(&kernel, count)?.with_budget(1_000_000).finish()?;
    Ok(output.to_vec())
}

fn describe(case: &Case, output: &[i32]) -> String {
    let list = |values: &[i32]| format!("({})", values.iter().map(i32::to_string).collect::<Vec<_>>().join(", "));
    let [a, b] = case.inputs.map(list);
    match case.kernel {
        "add" => format!("{a} + {b} = {}", list(output)),
        "divide" => format!("{a} / {b} = {}", list(output)),
        kernel if case.inputs[1].is_empty() => format!("{kernel} {a} = {}", list(output)),
        kernel => format!("{kernel} {a}, {b} = {}", list(output)),
    }
}
