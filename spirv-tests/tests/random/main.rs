//! Runs random kernels on the engine as it comes, on one lane with and without the optimiser, and compiled for the
//! host, and compares them. The checker must find nothing in them.
//! `RANDOM_KERNELS=FIRST..END` chooses the seeds, and `RANDOM_ROUTE=NAME` one of the routes.

mod expressions;
mod generate;
mod long_loops;

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use generate::Kernel;
use spirloom::check::Checker;
use spirloom::{Buffer, Context, NdRange, Program, Queue, Source};

const INPUT_WORDS: usize = 8192;
/// The elements of the output for each work-item.
const SLOTS: usize = 16;
const MAX_ITEMS: usize = 600;
const MAX_GROUP: usize = 600;
/// The kernels in one module, which share the cost of starting the compilers.
const BATCH: usize = 25;

/// The compiler that makes wrong code of a few.
const DOUBTFUL: &str = "clang22-O2";

/// The first is Spirloom's own compiler.
const ROUTES: [(&str, &[&str]); 3] = [
    ("source", &[]),
    (
        "clang15-O0",
        &[
            "clang-15 -w -target spirBITS -emit-llvm -c -cl-std=CL1.2 -O0 -Xclang -disable-O0-optnone kernels.cl",
            "llvm-spirv-15 --spirv-max-version=1.2 kernels.bc -o kernels.spv",
        ],
    ),
    (DOUBTFUL, &["clang-22 -w --target=spirv64 -c -cl-std=CL1.2 -O2 -ffp-contract=off kernels.cl -o kernels.spv"]),
];

fn run(folder: &Path, command: &str) -> Result<Vec<u8>, String> {
    let words: Vec<&str> = command.split_whitespace().collect();
    let output = Command::new(words[0]).args(&words[1..]).current_dir(folder).output();
    match output.map_err(|error| format!("{command}: {error}"))? {
        output if output.status.success() => Ok(output.stdout),
        output => Err(format!("{command}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr))),
    }
}

fn input() -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(0);
    (0..INPUT_WORDS).map(|_| rng.u32(..) >> (rng.u32(..4) / 3 * rng.u32(..32))).collect()
}

/// The outputs of the kernels one after another, from the host's C compiler.
fn on_host(folder: &Path, kernels: &[Kernel], source: &str, input: &[u32]) -> Vec<u32> {
    let mut program = format!("{}{source}int main(void) {{\n", include_str!("host.h"));
    program += "fread(input, sizeof input, 1, fopen(\"input\", \"rb\"));\n";
    for Kernel { name, global: [x, y, z], local: [a, b, c], arguments: [first, second], has_barriers, .. } in kernels {
        let sizes = format!("(size_t[]){{{x}, {y}, {z}, {a}, {b}, {c}}}");
        writeln!(program, "launch({name}, {}, {sizes}, {first}, {second}u);", u8::from(*has_barriers)).unwrap();
    }
    fs::write(folder.join("host.c"), program + "}\n").unwrap();
    fs::write(folder.join("input"), input.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>()).unwrap();
    let sizes = format!("-DINPUT_WORDS={INPUT_WORDS} -DSLOTS={SLOTS} -DMAX_ITEMS={MAX_ITEMS} -DMAX_GROUP={MAX_GROUP}");
    run(folder, &format!("clang-15 -w -fsigned-char -ffp-contract=off {sizes} host.c -o host")).unwrap();
    let bytes = run(folder, "./host").unwrap();
    bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect()
}

fn on_engine(
    context: &Context,
    program: &Program,
    kernel: &Kernel,
    input: &[u32],
    checker: Option<&mut Checker>,
) -> Result<Vec<u32>, spirloom::Error> {
    let output = Buffer::<u32>::zeroed(context, kernel.global.iter().product::<usize>() * SLOTS)?;
    let (input, mut bound) = (Buffer::read_only(input)?, program.kernel(&kernel.name)?);
    bound.set_arg(0, input.untyped())?;
    bound.set_arg(1, output.untyped())?;
    bound.set_arg(2, kernel.arguments[0])?;
    bound.set_arg(3, kernel.arguments[1])?;
    let mut queue = Queue::new(context);
    let launch = queue.start(&bound, NdRange::new(kernel.global).with_local(kernel.local))?.with_budget(1 << 32);
    match checker {
        Some(checker) => launch.with_observer(checker, &|_| None)?.finish()?,
        None => launch.finish()?,
    };
    Ok(output.to_vec())
}

#[derive(Default)]
struct Tally {
    /// Kernels times the routes that compiled them.
    modules: usize,
    /// Kernels that were not run on a route, because its compiler gave up on their batch or made it invalid.
    uncompiled: usize,
    faults: Vec<String>,
    /// Where all the settings give the same for a module from clang 22, and the host does not.
    disputed: Vec<String>,
}

fn try_batch(folder: &Path, seeds: Range<u64>, input: &[u32], tally: &mut Tally) {
    let kernels: Vec<Kernel> = seeds.clone().map(generate::kernel).collect();
    let source = kernels.iter().fold(include_str!("prelude.h").to_owned(), |all, kernel| all + &kernel.source);
    let on_host = on_host(folder, &kernels, &source, input);
    let source = format!("#pragma OPENCL FP_CONTRACT OFF\n{source}");
    fs::write(folder.join("kernels.cl"), &source).unwrap();
    let bits = ["64", "", "64"][(seeds.start / BATCH as u64 % 3) as usize];
    let chosen = env::var("RANDOM_ROUTE").ok();
    for (route, commands) in ROUTES.into_iter().filter(|(route, _)| chosen.as_ref().is_none_or(|it| it == route)) {
        if commands.is_empty() {
            let source =
                if bits == "64" { Source::from(&source) } else { Source::from(&source).with_32_bit_addresses() };
            fs::write(folder.join("kernels.spv"), source.compile(&Context::default()).unwrap().spirv()).unwrap();
            run(folder, "spirv-val kernels.spv").unwrap();
        }
        let compile = |command: &&str| run(folder, &command.replace("BITS", bits)).map(drop);
        if let Err(error) = commands.iter().try_for_each(compile) {
            assert!(route == DOUBTFUL, "{error}");
            tally.uncompiled += kernels.len();
            continue;
        }
        let module = fs::read(folder.join("kernels.spv")).unwrap();
        let scalar = || Context::default().with_chunk_width(1);
        let contexts = [Context::default(), scalar(), scalar().with_optimizer(false)];
        let programs = contexts.each_ref().map(|context| Program::build(context, &module));
        let [Ok(default), Ok(scalar), Ok(plain)] = &programs else {
            let error = programs.into_iter().find_map(Result::err).unwrap().to_string();
            if route == DOUBTFUL && validator_agrees(folder, &error) {
                tally.uncompiled += kernels.len();
            } else {
                tally.faults.push(format!("seeds {seeds:?}, {route}: {error}"));
            }
            continue;
        };
        if route != DOUBTFUL {
            tally.faults.extend(check(&module, &kernels, input));
        }
        let mut rest = &on_host[..];
        for kernel in &kernels {
            let expected = rest.split_off(..kernel.global.iter().product::<usize>() * SLOTS).unwrap();
            let [default, scalar, plain] = [(0, default), (1, scalar), (2, plain)].map(|(setting, program)| {
                on_engine(&contexts[setting], program, kernel, input, None).map_err(|error| error.to_string())
            });
            tally.modules += 1;
            // Clang 22 makes wrong code of about one kernel in a thousand, which the engine can only run faithfully.
            let is_disputed = route == DOUBTFUL && default == plain && scalar == plain;
            for (setting, outcome) in [("default", default), ("scalar", scalar), ("plain", plain)] {
                if let Some(difference) = difference(outcome, expected) {
                    let list = if is_disputed { &mut tally.disputed } else { &mut tally.faults };
                    list.push(format!("{}, {route}, {setting}: {difference}", kernel.name));
                }
            }
        }
    }
}

/// Whether spirv-val rejects the module for the same instruction as a build did.
fn validator_agrees(folder: &Path, error: &str) -> bool {
    let instruction = error.split_once("invalid SPIR-V: Op").and_then(|(_, rest)| rest.split(' ').next());
    let complaint = run(folder, "spirv-val kernels.spv").err();
    instruction.zip(complaint).is_some_and(|(name, complaint)| complaint.contains(&format!("= Op{name} ")))
}

/// What the checker says of kernels that have no mistake, which should be nothing.
fn check(module: &[u8], kernels: &[Kernel], input: &[u32]) -> Vec<String> {
    let mut checker = Checker::new();
    let context = Context::default().for_observer(&checker);
    let program = Program::build(&context, module).unwrap();
    let mut complaints = Vec::new();
    for kernel in kernels {
        let error =
            on_engine(&context, &program, kernel, input, Some(&mut checker)).err().map(|error| error.to_string());
        let findings = checker.take_findings().into_iter().map(|finding| finding.to_string());
        complaints.extend(findings.chain(error).map(|text| format!("{}, checked: {text}", kernel.name)));
    }
    complaints
}

fn difference(outcome: Result<Vec<u32>, String>, expected: &[u32]) -> Option<String> {
    let found = match outcome {
        Ok(found) => found,
        Err(error) => return Some(error),
    };
    let at = (0..found.len()).find(|&at| found[at] != expected[at])?;
    Some(format!("element {at} is {:#x}, not {:#x}", found[at], expected[at]))
}

#[test]
#[ignore = "needs clang-15, llvm-spirv-15, clang-22 and spirv-tools"]
fn random_kernels_give_what_the_host_does() {
    let seeds = env::var("RANDOM_KERNELS").unwrap_or("0..100".into());
    let (first, end) = seeds.split_once("..").expect("RANDOM_KERNELS is FIRST..END");
    let (first, end): (u64, u64) = (first.parse().unwrap(), end.parse().unwrap());
    // The files of the last batch stay there, so one seed by itself leaves its source to read.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("random-{first}"));
    fs::create_dir_all(&folder).unwrap();
    let (input, mut tally) = (input(), Tally::default());
    for start in (first..end).step_by(BATCH) {
        let before = [tally.faults.len(), tally.disputed.len()];
        try_batch(&folder, start..end.min(start + BATCH as u64), &input, &mut tally);
        tally.faults[before[0]..].iter().for_each(|fault| eprintln!("fault: {fault}"));
        tally.disputed[before[1]..].iter().for_each(|dispute| eprintln!("disputed: {dispute}"));
    }
    let (count, disputed) = (end - first, tally.disputed.len() as u64 / 3);
    println!("{count} kernels in {} builds, {disputed} disputed, {} without clang 22", tally.modules, tally.uncompiled);
    assert!(tally.modules > 0, "RANDOM_ROUTE names no route");
    assert!(disputed <= count / 100, "too many are disputed for the compiler to be at fault");
    assert!(tally.faults.is_empty(), "{} faults; the last batch is in {}", tally.faults.len(), folder.display());
}
