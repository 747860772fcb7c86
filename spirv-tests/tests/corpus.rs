//! Runs every case of the corpus under every setting that must not change its result.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use libtest_mimic::{Arguments, Failed, Trial};
use spirloom::{Context, Program};
use spirloom_job::{Job, Monitor, Number, Outcome};
use spirloom_tests::Case;

/// Shares no factor with a SIMD width, and leaves most groups a partial chunk.
const ODD_WIDTH: usize = 13;

fn main() {
    let cases = spirloom_tests::cases().expect("the corpus can be read");
    let trials =
        cases.into_iter().map(|case| Trial::test(format!("{}::{}", case.name, case.route), move || run(&case)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit()
}

/// The plainest setting comes first, so the first to fail points at the mechanism that is at fault.
fn settings() -> Vec<(String, Context)> {
    let mut settings = Vec::new();
    for (optimizer, optimize) in [("no optimiser", false), ("optimiser", true)] {
        for (path, simd) in [("portable", false), ("SIMD", true)] {
            for (lanes, width) in [("one lane", 1), ("odd width", ODD_WIDTH), ("default width", 0)] {
                let context = Context::default().with_optimizer(optimize).with_simd(simd).with_chunk_width(width);
                settings.push((format!("{optimizer}, {path}, {lanes}"), context.with_threads(1)));
            }
        }
    }
    settings.push(("two threads".into(), Context::default().with_chunk_width(ODD_WIDTH).with_threads(2)));
    settings
}

fn run(case: &Case) -> Result<(), Failed> {
    let (job, module) = (Job::load(&case.job)?, case.spirv(&Context::default())?);
    let swapped: Vec<u8> = module.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    let runs = settings().into_iter().map(|(label, context)| (label, context, &module));

    let mut first = None;
    for (label, context, module) in runs.chain([("byte-swapped".into(), Context::default(), &swapped)]) {
        let fail = |problem| Failed::from(format!("[{label}] {problem}"));
        let outcome = meet_expectations(job.clone(), module, &context).map_err(fail)?;
        match &first {
            Some(first) => compare(first, &outcome).map_err(fail)?,
            None => first = Some(outcome),
        }
    }

    let padded = [&[0], &module[..]].concat();
    if listing(&padded[1..]) != listing(&module) {
        return Err("an unaligned copy of the module builds differently".into());
    }
    Ok(())
}

fn meet_expectations(mut job: Job, module: &[u8], context: &Context) -> Result<Outcome, String> {
    if !job.has_expectations() {
        return Err("the job expects nothing".into());
    }
    job.set_module(module.to_vec());
    let outcome = job.run_with(context, &mut Watchdog(Instant::now())).map_err(|error| error.to_string())?;
    if outcome.passed() {
        return Ok(outcome);
    }
    let fault = outcome.unexpected_fault().map(ToString::to_string);
    Err(fault.into_iter().chain(outcome.unmet.iter().map(ToString::to_string)).collect::<Vec<_>>().join("\n"))
}

/// Demands the same bits even where the job allows a tolerance or expects nothing.
fn compare(first: &Outcome, other: &Outcome) -> Result<(), String> {
    // How far the other work-items have come when one faults depends on the chunks.
    if first.fault.is_some() {
        return Ok(());
    }
    if first.printed != other.printed {
        return Err("the kernel prints something else than under the first setting".into());
    }
    let same = |a: Number, b: Number| a.bits() == b.bits() || (a.to_f64().is_nan() && b.to_f64().is_nan());
    for (ours, theirs) in other.buffers.iter().zip(&first.buffers) {
        let mut pairs = ours.data.numbers().zip(theirs.data.numbers()).enumerate();
        if let Some((at, (a, b))) = pairs.find(|&(_, (a, b))| !same(a, b)) {
            return Err(format!("`{}`[{at}] is {a}, but {b} under the first setting", ours.name));
        }
    }
    Ok(())
}

/// The bytecode of every kernel, or the log of a failed build.
fn listing(module: &[u8]) -> Result<Vec<String>, String> {
    let program = Program::build(&Context::default(), module);
    let listings =
        program.and_then(|program| program.kernels().map(|kernel| program.bytecode(kernel.name())).collect());
    listings.map_err(|error| error.to_string())
}

/// Turns a launch that never ends into a failed test.
struct Watchdog(Instant);

impl Monitor for Watchdog {
    fn progress(&mut self, _kernel: &str, _done: u64, _total: u64) -> ControlFlow<()> {
        if self.0.elapsed() < Duration::from_secs(20) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
