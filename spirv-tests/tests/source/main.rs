//! Compiles OpenCL C with Spirloom's own compiler, and runs it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use spirloom::{Buffer, Context, Module, Program, Queue, Source};
use spirloom_job::Job;

const LANGUAGE: &str = include_str!("language.cl");

/// Each address width, with the build options that it is tried with.
const VARIANTS: [(u32, &str); 2] = [(64, ""), (32, "-g")];

fn compile(text: &str, bits: u32, options: &str) -> Module {
    let source = Source::from(text).with_options(options);
    let source = if bits == 32 { source.with_32_bit_addresses() } else { source };
    source.compile(&Context::default()).unwrap()
}

#[test]
fn what_the_corpus_expects_to_be_refused_is_refused_from_source() {
    let (jobs, mut count) = (BTreeSet::from_iter(spirloom_tests::cases().unwrap().into_iter().map(|it| it.job)), 0);
    for path in jobs.iter().filter(|job| job.with_extension("cl").exists()) {
        let [text, source] = ["toml", "cl"].map(|ending| fs::read_to_string(path.with_extension(ending)).unwrap());
        let version = source.lines().find_map(|line| line.strip_prefix("// cl-std: ")).unwrap_or("CL1.2");
        let name = path.file_stem().unwrap().display();
        let from_source = format!("module = '{name}.cl'\noptions = '-cl-std={version}'\n# ");
        let job = Job::parse(&text.replacen("module = ", &from_source, 1), path).unwrap();
        if job.expects_build_failure() {
            let outcome = job.run(&Context::default()).unwrap();
            assert!(outcome.passed(), "{name}: {:?}", outcome.unmet);
            count += 1;
        }
    }
    assert!(count >= 4);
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
        for (version, kernels) in [("CL1.2", 9), ("CL3.0", 10)] {
            let module = compile(LANGUAGE, bits, &format!("{options} -cl-std={version}"));
            assert_eq!(module.log(), "");
            let lines = first_elements(module.spirv());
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
    assert_eq!(first_elements(compile(&source, 64, "").spirv()), [("k".into(), 70_000)]);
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
    let context = Context::default();
    let [a, b] = units.map(|unit| Source::new("unit.cl", [header, unit].concat()).for_linking().compile(&context));
    let linked = spirloom::link(&context, &[a.unwrap().spirv(), b.unwrap().spirv()]).unwrap();
    assert_eq!(first_elements(&linked), [("outer".into(), 42_113), ("inner".into(), 40_000)]);
}

#[test]
#[ignore = "needs spirv-tools"]
fn modules_are_valid() {
    // The second adds what `-g` does.
    let contexts = [Context::default(), Context::default().for_observer(&spirloom::check::Checker::new())];
    let cases = spirloom_tests::cases().unwrap().into_iter().filter(|case| case.route.starts_with("source"));
    let mut modules: BTreeMap<_, _> = cases
        .map(|case| {
            (
                case.spirv(&contexts[usize::from(case.route.ends_with("32"))]).unwrap(),
                format!("{} {}", case.name, case.route),
            )
        })
        .collect();
    modules.extend(
        VARIANTS.map(|(bits, options)| (compile(LANGUAGE, bits, options).spirv().to_vec(), "language.cl".into())),
    );
    assert!(modules.len() > 150);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("from-source.spv");
    for (module, name) in modules {
        fs::write(&path, module).unwrap();
        let output = Command::new("spirv-val").arg(&path).output().unwrap();
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    }
}
