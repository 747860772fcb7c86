//! Programs from OpenCL C.

use spirloom::{Buffer, Context, Program, Queue, Source};

use crate::kernel;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

fn refusal<'a>(source: impl Into<Source<'a>>) -> String {
    Program::build_source(&Context::default(), source).unwrap_err().to_string()
}

#[test]
fn a_fault_and_a_warning_name_their_lines() {
    let (context, text) = (Context::default(), "#warning careful\nkernel void k(global int *out) {\n  out[AT] = 1;\n}");
    let program = Program::build_source(&context, Source::new("k.cl", text).with_options("-D").with_options("AT=1"));
    let (program, out) = (program.unwrap(), Buffer::<i32>::zeroed(&context, 1).unwrap());
    assert!(program.log().contains("careful") && program.log().contains("k.cl:1:"), "{}", program.log());
    let fault = Queue::new(&context).run(&kernel!(program, "k", &out), 1).unwrap_err().to_string();
    assert!(fault.contains("k.cl:3:"), "{fault}");
}

#[test]
fn a_refusal_has_all_that_either_compiler_said() {
    assert!(refusal(Source::from("").with_options("-fast")).contains("`-fast`"));
    let log = refusal("kernel void k(void) { one(); two(); }");
    assert!(log.contains("program.cl:1:23") && log.contains("`two`"), "{log}");
    let log = refusal("#warning careful\nkernel void k(global int *p) { int a[1 << 24]; a[*p] = 1; *p = a[p[1]]; }");
    assert!(log.contains("careful") && log.contains("private-memory"), "{log}");
}

#[test]
fn text_reads_only_the_files_that_it_is_allowed() {
    let source = || Source::new("k.cl", "#include <add.cl>").with_options(&format!("-I '{HERE}'"));
    assert!(refusal(source()).contains("may read no files"));
    assert!(refusal(source().with_files(|_| Err("it is private".into()))).contains("it is private"));
    let module = source().with_file_system().compile(&Context::default()).unwrap();
    assert_eq!(Vec::from_iter(module.included()), [format!("{HERE}/add.cl")]);
    let program = Program::build_source(&Context::default(), Source::from_file(format!("{HERE}/add.cl")).unwrap());
    assert!(program.unwrap().kernel("add").is_ok());
}

#[test]
fn each_of_thousands_of_kernels_keeps_the_name_of_its_type() {
    let text: String = (0..3000).map(|n| format!("typedef int t{n}; kernel void k{n}(t{n} x) {{}}\n")).collect();
    let program = Program::build_source(&Context::default(), &text).unwrap();
    assert_eq!(program.kernels().count(), 3000);
    for kernel in program.kernels() {
        assert_eq!(kernel.params()[0].type_name(), Some(kernel.name().replace('k', "t").as_str()));
    }
}
