//! `inspect`, `info`, `self-test` and `completions`.

use serde_json::json;

use crate::Folder;

#[test]
fn signatures_and_memory_needs_are_listed() {
    let folder = Folder::new();
    folder.run("inspect kernels.spv").exits(0, &[]).says(&[
        "kernels.spv: 8 kernels, 64-bit addresses",
        "kernel reverse(global int* data, local int* scratch)",
        "16 bytes for each work-group, and its local arguments",
        "4 x 1 x 1 (required)",
    ]);
    folder.run("inspect constants.spv").says(&["specialisation constant 7: 4 bytes"]);
    let kernels = &folder.run("inspect kernels.spv --kernel reverse --json").json()["kernels"];
    assert_eq!(kernels.as_array().unwrap().len(), 1);
    assert_eq!(
        kernels[0]["params"][1],
        json!({ "name": "scratch", "kind": "local", "declaration": "local int* scratch" })
    );
    assert_eq!((&kernels[0]["local_memory"], &kernels[0]["barriers"]), (&json!(16), &json!(true)));
}

/// `scripts/cross needs speed` holds the figures to real firmware.
#[test]
fn a_microcontrollers_needs_are_listed() {
    let folder = Folder::new();
    let source = "kernel void brief(global float *out) { out[0] = 0.5; }
        kernel void roomy(global float *out, int at) { float own[100]; own[at] = sin(out[0]); out[1] = own[2]; }";
    folder.write("two.cl", source);
    let lines =
        ["32-bit addresses", "heap to build it on a microcontroller", "KiB more, lowered", "for 8, 32 or 128 lanes"];
    folder.run("inspect two.cl --microcontroller").exits(0, &[]).says(&lines);

    let json = folder.run("inspect two.cl --microcontroller --json").json();
    let figure = |kernel: usize, key: &str| &json["kernels"][kernel]["microcontroller"][key];
    let number = |value: &serde_json::Value| value.as_u64().unwrap();
    assert!(number(figure(0, "flash")) < number(figure(1, "flash")));
    assert!(number(figure(0, "heap")) < number(figure(1, "heap")));
    assert_eq!(figure(1, "heap"), &json["microcontroller"]["heap"]);
    assert!(number(&figure(0, "working_memory_built")[2]) < 128 * 100);
    assert!(number(&figure(1, "working_memory_built")[2]) > 128 * size_of::<[f32; 100]>() as u64);
}

#[test]
fn the_disassembly_needs_no_build_and_takes_either_byte_order() {
    let folder = Folder::new();
    folder.run("inspect undefined.spv").exits(2, &["first_missing", "second_missing"]);
    let ran = folder.run("inspect undefined.spv --disassemble");
    ran.exits(0, &[]).says(&["OpEntryPoint Kernel", "OpFunctionCall"]);
    let swapped: Vec<u8> = folder.read("undefined.spv").chunks(4).flat_map(|word| word.iter().rev()).copied().collect();
    folder.write("swapped.spv", swapped);
    folder.run("inspect swapped.spv --disassemble").prints(&ran.stdout);
}

#[test]
fn the_disassembly_has_names_and_offsets_and_goes_as_far_as_it_can() {
    let folder = Folder::new();
    folder.run("inspect examples/mandelbrot.cl --disassemble").exits(0, &[]).says(&[" log2 %", " 256.0 ", "; 0x14\n"]);
    let module = folder.read("kernels.spv");
    let in_a_string = module.windows(10).position(|bytes| bytes == b"OpenCL.std").unwrap() + 4;
    folder.write("cut.spv", &module[..in_a_string]);
    let ran = folder.run("inspect cut.spv --disassemble");
    ran.exits(2, &[&format!("from byte {:#x} on", in_a_string - 12)]).says(&["OpCapability Kernel"]);
    assert!(!ran.stderr.contains("panicked"));
}

#[test]
fn the_ir_is_shown_after_any_pass() {
    let folder = Folder::new();
    let after = |pass: &str| folder.run(&format!("inspect examples/add.spv --ir {pass}"));
    after("read").exits(0, &[]).says(&["after `read`", "(GlobalId(X)"]);
    after("").exits(0, &[]).says(&["after `fuse`", "FirstGlobalId(X)"]);
    after("all").exits(0, &[]).says(&["after `read`", "after `bind`", "after `fuse`"]);
    after("fuze").exits(2, &["no pass `fuze`", "sweep, fuse"]);
}

#[test]
fn the_bytecode_follows_the_optimiser_flag() {
    let folder = Folder::new();
    let [optimised, plain] =
        ["", "--no-optimizer"].map(|flag| folder.run(&format!("inspect examples/mandelbrot.cl --bytecode {flag}")));
    optimised.exits(0, &[]).says(&["kernel mandelbrot("]);
    assert!(optimised.stdout.lines().count() > 20);
    assert_ne!(optimised.stdout, plain.exits(0, &[]).stdout);
}

#[test]
fn a_fresh_job_runs_as_it_is() {
    let folder = Folder::new();
    let kernels = ["copy", "by_value", "weigh", "ids", "reverse"].map(|kernel| format!("kernels.spv -k {kernel}"));
    for target in kernels.iter().map(String::as_str).chain(["examples/dot.cl", "constants.spv", "images.spv"]) {
        folder.write("job.toml", &folder.run(&format!("inspect {target} --job")).exits(0, &[]).stdout);
        folder.run("run job.toml").exits(0, &[]).says(&[" = ["]);
    }
}

#[test]
fn what_is_not_a_kernel_module_is_recognised() {
    let folder = Folder::new();
    folder.write("text.spv", folder.read("kernels.cl"));
    folder.write("bitcode.spv", b"BC\xc0\xde\x35\x14\0\0\x05\0\0\0\x62\x0c\x30\x24\0\0\0\0\0\0\0\0");
    // A header, OpCapability Shader, OpMemoryModel Logical GLSL450 and OpEntryPoint Vertex.
    let shader = [0x0723_0203, 0x1_0000, 0, 2, 0, 0x2_0011, 1, 0x3_000e, 0, 1, 0x4_000f, 0, 1, u32::from(b'v')];
    folder.write("shader.spv", shader.map(u32::to_le_bytes).concat());
    folder.run("inspect text.spv").exits(2, &["text"]);
    folder.run("inspect bitcode.spv --disassemble").exits(2, &["LLVM bitcode"]);
    folder.run("run shader.spv -g 1").exits(2, &["`v` is a vertex shader"]);
    folder.run("inspect examples/add.toml").exits(2, &["is a job, not a module"]);
    folder.run("inspect kernels.spv --job --json").exits(2, &["cannot be used with"]);
}

#[test]
fn info_needs_no_environment() {
    let folder = Folder::new();
    crate::Ran::of(folder.command("info").env_clear()).exits(0, &[]).says(&[
        "1.0 to 1.6",
        "Vector widths",
        "cl_khr_fp64",
    ]);
    let info = folder.run("info --json").json();
    assert_eq!((&info["max_work_group_size"], &info["spirv_versions"]), (&json!(1024), &json!(["1.0", "1.6"])));
}

#[test]
fn the_self_test_passes() {
    let folder = Folder::new();
    folder.run("self-test").exits(0, &[]).says(&["(3, 7, 5) + (5, 7, 3)", "passed, 0 failed"]);
    let report = folder.run("self-test --json --no-simd").json();
    assert_eq!((&report["tests"][0]["passed"], &report["failed"]), (&json!(true), &json!(0)));
}

#[test]
fn completions_know_the_flags() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        folder.run(&format!("completions {shell}")).exits(0, &[]).says(&["self-test", "timeout"]);
    }
}
