//! Compiles OpenCL C with Spirloom's own compiler, and runs it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use spirloom::{Buffer, Context, Program, Queue};
use spirloom_clc::{Compilation, NoFiles, Options, Source, Target, compile};
use spirloom_job::Job;

const LANGUAGE: &str = include_str!("language.cl");

/// Each address width, with the build options that it is tried with.
const VARIANTS: [(u32, &str); 2] = [(64, ""), (32, "-g")];

fn build(name: &str, text: &str, bits: u32, options: &Options) -> Compilation {
    let device = Context::default().device();
    let target = Target::new(device.extensions().chain(device.features()));
    let target = if bits == 32 { target.with_32_bit_addresses() } else { target };
    compile(&Source::new(name, text), options, &target, &mut NoFiles)
}

/// A source of the corpus, in the version of the language that a comment in it asks for.
fn build_file(path: &Path, bits: u32, options: &str) -> Compilation {
    let text = fs::read_to_string(path).unwrap();
    let version = text.lines().find_map(|line| line.strip_prefix("// cl-std: ")).unwrap_or("CL1.2");
    let options = Options::parse(&format!("{options} -cl-std={version}")).unwrap();
    build(&path.file_name().unwrap().to_string_lossy(), &text, bits, &options)
}

/// Each job of the corpus whose source is OpenCL C, behind that source.
fn jobs() -> BTreeSet<(PathBuf, PathBuf)> {
    let source = |job: &Path| {
        let name = job.file_name().unwrap().to_string_lossy();
        job.with_file_name(format!("{}.cl", name.split('.').next().unwrap()))
    };
    let all = spirloom_tests::cases().unwrap().into_iter().map(|case| (source(&case.job), case.job));
    all.filter(|(source, _)| source.exists()).collect()
}

/// What is not as the job expects.
fn problems(path: &Path, compilation: &Compilation) -> Vec<String> {
    let Some(module) = &compilation.spirv else {
        let (text, log) = (fs::read_to_string(path).unwrap(), compilation.log());
        let Some(list) = text.lines().find_map(|line| line.strip_prefix("build_error = ")) else { return vec![log] };
        let expected = list.split('"').skip(1).step_by(2);
        return expected.filter(|part| !log.contains(part)).map(|part| format!("no `{part}` in {log}")).collect();
    };
    let mut job = Job::load(path).unwrap();
    job.set_module(module.clone());
    match job.run(&Context::default().with_threads(1)) {
        Ok(outcome) => {
            let fault = outcome.unexpected_fault().map(ToString::to_string);
            fault.into_iter().chain(outcome.unmet.iter().map(ToString::to_string)).collect()
        }
        Err(error) => vec![error.to_string()],
    }
}

#[test]
fn the_corpus_gives_its_expected_results() {
    let (jobs, mut failures) = (Vec::from_iter(jobs()), Vec::new());
    assert!(jobs.len() > 300);
    for (bits, options) in VARIANTS {
        for group in jobs.chunk_by(|a, b| a.0 == b.0) {
            let compilation = build_file(&group[0].0, bits, options);
            for (_, job) in group {
                let problems = problems(job, &compilation).into_iter();
                failures.extend(problems.map(|problem| format!("{}, {bits} bits: {problem}", job.display())));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Runs each kernel of a module once on a buffer of zeros, and gives its name with the buffer's first element.
fn first_elements(module: &[u8]) -> Vec<(String, i32)> {
    let context = Context::default();
    let program = Program::build(&context, module).unwrap();
    let run = |name: &str| {
        let (buffer, mut kernel) = (Buffer::<i32>::zeroed(&context, 16).unwrap(), program.kernel(name).unwrap());
        kernel.set_arg(0, &buffer).unwrap();
        Queue::new(&context).start(&kernel, 1).unwrap().finish().unwrap();
        (name.to_owned(), buffer.to_vec()[0])
    };
    program.kernels().map(|kernel| run(kernel.name())).collect()
}

#[test]
fn the_corners_of_the_language_hold() {
    for (bits, options) in VARIANTS {
        for (version, kernels) in [("CL1.2", 7), ("CL3.0", 8)] {
            let options = Options::parse(&format!("{options} -cl-std={version}")).unwrap();
            let compilation = build("language.cl", LANGUAGE, bits, &options);
            assert_eq!(compilation.log(), "");
            let lines = first_elements(&compilation.spirv.unwrap());
            assert!(lines.len() == kernels && lines.iter().all(|&(_, line)| line == 0), "{bits}, {version}: {lines:?}");
        }
    }
}

#[test]
fn a_table_longer_than_one_instruction_keeps_its_values() {
    let table: Vec<String> = (0..70_000).map(|index| (index ^ 5).to_string()).collect();
    let source = format!(
        "constant int table[] = {{{}}};
         kernel void k(global int *out) {{ for (int i = 0; i < 70000; i++) *out += table[i] == (i ^ 5); }}",
        table.join(",")
    );
    let module = build("table.cl", &source, 64, &Options::default()).spirv.unwrap();
    assert_eq!(first_elements(&module), [("k".into(), 70_000)]);
}

#[test]
fn units_link() {
    let header = "typedef struct Pair { int a, b; struct Pair *next; } Pair; extern constant int table[];
                  Pair swapped(Pair); kernel void inner(global int *);
                  __attribute__((overloadable)) int scaled(int); __attribute__((overloadable)) int scaled(float);
                  inline int doubled(int x) { return 2 * x; }";
    let units = [
        "kernel void outer(global int *out) {
             inner(out);
             *out += swapped((Pair){1, table[1]}).a + scaled(1) + scaled(1.0f) + doubled(1000);
         }",
        "constant int table[] = {2, 3};
         Pair swapped(Pair p) { return (Pair){p.b, p.a}; }
         __attribute__((overloadable)) int scaled(int x) { return 10 * x; }
         __attribute__((overloadable)) int scaled(float x) { return 100 * x; }
         kernel void inner(global int *out) { *out = doubled(20000); }",
    ];
    let options = Options::default().for_linking();
    let [a, b] = units.map(|unit| build("unit.cl", &format!("{header}{unit}"), 64, &options).spirv.unwrap());
    let linked = spirloom::link(&Context::default(), &[&a, &b]).unwrap();
    assert_eq!(first_elements(&linked), [("outer".into(), 42_113), ("inner".into(), 40_000)]);
}

#[test]
#[ignore = "needs spirv-tools"]
fn modules_are_valid() {
    let mut sources: BTreeSet<PathBuf> = jobs().into_iter().map(|(source, _)| source).collect();
    sources.insert(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/source/language.cl"));
    let (path, mut count) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join("from-source.spv"), 0);
    for (source, bits) in sources.iter().flat_map(|source| [(source, 32), (source, 64)]) {
        let Some(module) = build_file(source, bits, "").spirv else { continue };
        fs::write(&path, module).unwrap();
        let output = Command::new("spirv-val").arg(&path).output().unwrap();
        assert!(output.status.success(), "{}: {}", source.display(), String::from_utf8_lossy(&output.stderr));
        count += 1;
    }
    assert!(count > 150);
}
