//! Modules in OpenCL C and in SPIR-V assembly.

use crate::{Folder, Ran};

const ASSEMBLY: &str = r#"
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "answer"
%void = OpTypeVoid
%int = OpTypeInt 32 0
%pointer = OpTypePointer CrossWorkgroup %int
%type = OpTypeFunction %void %pointer
%value = OpConstant %int 42
%main = OpFunction %void None %type
%out = OpFunctionParameter %pointer
%entry = OpLabel
OpStore %out %value
OpReturn
OpFunctionEnd
"#;

#[test]
fn source_needs_no_tool_and_assembly_names_its_package() {
    let folder = Folder::new();
    folder.write("a.spvasm", ASSEMBLY);
    let without_tools = |words: &str| Ran::of(folder.command(words).env("PATH", folder.path("examples")));
    without_tools("run examples/add.cl -g 1 -a 3 -a 5 -a 0").prints("sum = [8]\n");
    without_tools("run a.spvasm -g 1 -a 0").exits(2, &["spirv-tools"]);
}

#[test]
#[ignore = "needs spirv-as"]
fn assembly_runs() {
    let folder = Folder::new();
    folder.write("a.spvasm", ASSEMBLY);
    folder.run("run a.spvasm -g 1 -a 0").prints("arg0 = [42]\n");
    folder.write("a.spvasm", ASSEMBLY.replace("OpStore", "OpStroe"));
    folder.run("inspect a.spvasm").exits(2, &["cannot build a.spvasm", "OpStroe"]);
}

#[test]
fn source_runs_with_options_and_faults_quote_it() {
    let folder = Folder::new();
    folder.write("sub/k.cl", "\u{feff}#warning careful\r\nkernel void k(global int *out) {\r\n\tout[AT] = 7;\r\n}\r\n");
    folder.run("run sub/k.cl --options -DAT=1 -g 1 -a 0,0").exits(0, &["warning", "careful"]).says(&["out = [0, 7]"]);
    folder.run("inspect sub/k.cl").exits(2, &["cannot build sub/k.cl", "sub/k.cl:3:6", "`AT` is not declared"]);

    let job = "module = 'k.cl'\noptions = '-D AT=2'\nbuffers.a = { type = 'int', len = 2 }\nlaunch = [{ global = 1, args = ['a'] }]";
    folder.write("sub/job.toml", job);
    let place = format!("--> sub{}k.cl:3:", std::path::MAIN_SEPARATOR);
    folder.run("run sub/job.toml").exits(1, &["write past the end of `out`", &place, "out[AT] = 7;"]);
}

#[test]
fn an_error_quotes_its_line_once_and_headers_are_beside_their_source() {
    let folder = Folder::new();
    folder.write("sub/k.cl", "#include \"k.h\"");
    folder.write("sub/k.h", "\n".repeat(20) + "constant int a = oops;");
    let ran = folder.run("inspect sub/k.cl");
    assert_eq!(ran.exits(2, &["k.h:21:18"]).stderr.matches("a = oops;").count(), 1);
}

#[test]
#[ignore = "needs spirv-as"]
fn assembly_keeps_its_version() {
    let folder = Folder::new();
    folder.write("a.spvasm", format!("\u{feff}; Version: 1.2\r\n{ASSEMBLY}"));
    folder.run("inspect a.spvasm --disassemble").exits(0, &[]).says(&["1.2"]);
}

#[test]
fn a_fault_after_a_line_directive_quotes_its_own_line_or_none() {
    let folder = Folder::new();
    let kernel = |directive: &str, last: &str| {
        let text = format!("kernel void k(global int *a) {{\nint innocent = 1;\n{directive}\n{last}\n}}");
        folder.write("k.cl", text);
    };
    let quotes = |words: &str, line: &str| {
        let ran = folder.run(&format!("{words} -g 1 -a 0"));
        assert!(!ran.exits(1, &[line]).stderr.contains("innocent"), "{words}: {}", ran.stderr);
    };
    kernel("#line 2", "while (a[0] == 0);");
    ["run k.cl --timeout 50ms", "check k.cl --budget 1000"].iter().for_each(|words| quotes(words, "while (a[0]"));

    kernel("#line 2", "a[1] = 2;");
    ["run k.cl", "profile k.cl"].iter().for_each(|words| quotes(words, "a[1] = 2;"));
    folder.run("run k.cl -g 1 -a 0 --out-of-bounds ignore").exits(0, &["a[1] = 2;"]);

    // A module with no text of its own has only the file, in which two lines now have that number.
    for (directive, shown) in [("#line 2", "k.cl:2:"), ("#line 40", "40 | a[1] = 2;")] {
        kernel(directive, "a[1] = 2;");
        folder.run("compile k.cl -o k.spv").exits(0, &[]);
        ["run k.spv", "check k.spv"].iter().for_each(|words| quotes(words, shown));
    }
}
