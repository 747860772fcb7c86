//! `spirloom run JOB`.

use crate::Folder;

/// Four work-items that each read the element after their own, so the last reads past the end.
pub const PAST_THE_END: &str = "\
buffers.input = { type = 'float', values = [1, 2, 3, 4] }
buffers.out = { type = 'float', len = 4 }
launch = [{ kernel = 'next', global = 4, local = 2, args = ['input', 'out'] }]
";

#[test]
fn the_examples_run() {
    let folder = Folder::new();
    folder.run("run examples/add.toml").prints("sum = [8, 14, 8]\nevery expectation is met\n");
    folder.run("run examples/dot.toml -v").exits(0, &[]).says(&["ran `multiply` in", "dot = [83906", "is met"]);
}

#[test]
fn the_mandelbrot_example_writes_a_picture_and_says_where() {
    let folder = Folder::new();
    let job = String::from_utf8(folder.read("examples/mandelbrot.toml")).unwrap();
    folder.write("examples/mandelbrot.toml", job.replace("1200", "120").replace("800", "80"));
    let path = std::path::Path::new("examples").join("mandelbrot.png");
    folder.run("run examples/mandelbrot.toml").prints(&format!("wrote {}\n", path.display()));

    let keys = "buffers.a = { type = 'uchar4', file = 'examples/mandelbrot.png' }";
    let job = spirloom_job::Job::parse(&format!("module = ''\nlaunch.global = 1\n{keys}"), folder.path("j")).unwrap();
    let picture = &job.buffers()[0].data;
    assert_eq!(picture.shape(), [80, 120]);
    let pixels: &[[u8; 4]] = picture.bytes().as_chunks().0;
    assert_eq!(pixels[40 * 120 + 75], [0, 0, 0, 255], "the middle of the set is black");
    assert!(pixels.iter().collect::<std::collections::BTreeSet<_>>().len() > 200, "the rest has many colours");
}

#[test]
fn a_fault_quotes_its_line_and_saves_nothing() {
    let folder = Folder::new();
    let ran = folder.job(&format!("{PAST_THE_END}output = [{{ buffer = 'out', file = 'out.npy' }}]"));
    ran.exits(1, &[]);
    assert_eq!(
        ran.stderr,
        "\
error: read past the end of `input`
 --> kernels.cl:5:14
  |
5 |     out[i] = input[i + 1];
  |              ^ element 4 of 4, 4 bytes at offset 16 of 16
  |
  = kernel `next`, work-item (3, 0, 0) in group (1, 0, 0)
  = help: check the index and the buffer's size; `--out-of-bounds ignore` lets it pass
"
    );
    assert!(!folder.path("out.npy").exists());

    std::fs::remove_file(folder.path("kernels.cl")).unwrap();
    folder.run("run job.toml").exits(1, &["kernels.cl:5:14", "= element 4 of 4"]);
}

#[test]
fn an_unknown_key_quotes_its_line() {
    let ran = Folder::new().job("[[launch]]\nglobl = 3\n");
    ran.exits(2, &[]);
    assert_eq!(
        ran.stderr,
        "error: unknown key `globl`\n --> job.toml:3:1\n  |\n3 | globl = 3\n  | ^^^^^\n  |\n  = help: did you mean `global`?\n"
    );
}

#[test]
fn faults_can_be_expected() {
    let folder = Folder::new();
    let expect = |keys: &str| folder.job(&format!("{PAST_THE_END}[[expect]]\n{keys}"));
    expect("fault = 'out-of-bounds'\ncontains = ['`input`']\nwork_item = [3]\nline = 5").meets_expectations();
    expect("fault = 'out-of-bounds'\nline = 6").exits(1, &["on line 6, but it was on line 5"]);
    expect("fault = 'out-of-bounds'\nwork_item = 2").exits(1, &["but it was in [3, 0, 0]"]);
    expect("fault = 'out-of-bounds'\ncontains = 'output'").exits(1, &["does not contain \"output\""]);
    expect("fault = 'unreachable'").exits(1, &["read past the end", "expected the fault unreachable"]);
    expect("build_error = 'x'").exits(1, &["expected the build to fail"]);

    let fine = PAST_THE_END.replace("global = 4", "global = 2") + "expect = [{ fault = 'read-only' }]";
    folder.job(&fine).exits(1, &["every launch completed"]);
    folder.job(&fine.replace("len = 4", "len = 4, read_only = true")).meets_expectations();
}

#[test]
fn an_unmet_expectation_lists_differences_and_keeps_the_output() {
    let folder = Folder::new();
    let job = PAST_THE_END.replace("global = 4", "global = 2") + "output = [{ buffer = 'out', file = 'out.csv' }]\n";
    let expect = |keys: &str| folder.job(&format!("{job}[[expect]]\nbuffer = 'out'\n{keys}"));
    expect("values = [2, 3.01, 0, 1]").exits(1, &["2 of 4 numbers differ", "[1] is 3.0, expected 3.01", "job.toml:7"]);
    assert_eq!(folder.read("out.csv"), b"2.0\n3.0\n0.0\n0.0\n");
    expect("at = 1\nvalues = [3.01]\ntolerance.absolute = 0.02").exits(0, &[]);
    expect("at = 1\nfill = 0").exits(1, &["[1] is 3.0, expected 0.0"]);
}

#[test]
fn a_failed_build_names_everything_and_can_be_expected() {
    let folder = Folder::new();
    let run = |rest: &str| {
        folder.write("job.toml", format!("module = 'undefined.spv'\n{rest}"));
        folder.run("run job.toml")
    };
    run("launch = [{ global = 1 }]")
        .exits(2, &["cannot build undefined.spv", "`first_missing`", "`second_missing`", "5 |     out[0] = first"]);
    run("expect = [{ build_error = ['first_missing', 'second_missing'] }]").meets_expectations();
    run("expect = [{ build_error = 'undefined.spv' }]").exits(1, &["the build log does not contain"]);
}

#[test]
fn printed_text_is_passed_on_and_can_be_expected() {
    let folder = Folder::new();
    let run = |expect: &str| {
        folder
            .write("job.toml", format!("module = 'hello.spv'\nlaunch = [{{ global = 2 }}]\nexpect = [{{ {expect} }}]"));
        folder.run("run job.toml")
    };
    run(r#"printf_lines = ["item 1 <\u0001>", "item 0 <\u0001>"]"#).exits(0, &[]).says(&["item 1 <\u{1}>\n"]);
    run(r#"printf = "item 0 <\u0001>\nitem 1 <\u0001>\n""#).exits(0, &[]);
    run(r#"printf = "item 0 <\u0001>\n""#).exits(1, &["line 2 is \"item 1", "expected nothing"]);
}

#[test]
fn structs_vectors_and_names_reach_the_kernel() {
    Folder::new()
        .job(
            "buffers.out = { type = 'long', len = 4 }
            buffers.items = { type = ['char', 'long', 'short2'], values = [[2, 10, [0, 3]], [-1, 20, [0, 4]]] }
            output = [{ buffer = 'out' }, { buffer = 'items' }]
            [[launch]]
            kernel = 'by_value'
            global = 1
            args = { real = { hex = '00002040' }, out = 'out', small = 200, vector = [1, 2, 3], item = [-1, 5000000000, [2, 3]] }
            [[launch]]
            kernel = 'weigh'
            global = 2
            args = ['items']",
        )
        .prints("out = [200, 321, 5000000005, 10]\nitems = [[2, 16, 0, 3], [-1, 16, 0, 4]]\n");
}

#[test]
fn an_image_takes_its_format_from_its_argument_and_its_buffer() {
    let folder = Folder::new();
    let run = |buffer: &str, image: &str| {
        let job = format!(
            "module = 'images.spv'
            buffers.from = {{ {buffer}, range = {{}} }}
            buffers.to = {{ type = 'uchar4', shape = [1, 2] }}
            output = [{{ buffer = 'to' }}]
            [[launch]]
            global = [2, 1]
            args = [{{ image = 'from', {image} }}, {{ sampler.normalized = true }}, {{ image = 'to', channel = 'unorm8' }}]"
        );
        folder.write("job.toml", job);
        folder.run("run job.toml")
    };
    let pixels = "type = 'uchar4', shape = [1, 2]";
    run(pixels, "channel = 'unorm8', order = 'bgra'").prints("to = [\n    [[4, 5, 6, 7], [4, 5, 6, 7]],\n]\n");
    run("type = 'float', shape = [1, 2]", "order = 'r'").says(&["[[0, 0, 255, 255], [0, 0, 255, 255]]"]);
    run(pixels, "order = 'rgba'").exits(2, &[r#"needs `channel = "unorm8"` or `channel = "uint8"`"#]);
    run(pixels, "channel = 'half'").exits(2, &["is not the `half` of this channel type"]);
    run(pixels, "channel = 'unorm8', order = 'rg'").exits(2, &["this order's 2 channels"]);
    run("type = 'float4', len = 2", "order = 'rgba'").exits(2, &["shape = [height, width]"]);
}

#[test]
fn wrong_launches_are_refused_before_any_runs() {
    let folder = Folder::new();
    for (launch, parts) in [
        ("kernel = 'nxt', global = 1", &["unknown kernel `nxt`", "did you mean `next`?"][..]),
        ("global = 1", &["the module has 8 kernels"]),
        ("kernel = 'next', global = 1, args = ['f']", &["takes 2 arguments, not 1", "the kernel is next("]),
        ("kernel = 'next', global = 1, args = { input = 'f' }", &["no argument is given for `out`"]),
        ("kernel = 'next', global = 1, args = { inptu = 'f' }", &["did you mean `input`?"]),
        ("kernel = 'next', global = 1, args = ['f', 'i']", &["buffer `i` holds `int`", "make its type `float`"]),
        ("kernel = 'next', global = 1, args = ['f', 3]", &["expected the name of a buffer, found 3"]),
        ("kernel = 'reverse', global = 4, args = ['i', 'i']", &["{ local = 1024 }"]),
        ("kernel = 'reverse', global = 4, args = ['i', { local = 999999999 }]", &["local memory"]),
        ("kernel = 'next', global = 3, local = 2, args = ['f', 'f']", &["job.toml:6"]),
        ("kernel = 'next', global = [1, 1, 1, 1], args = ['f', 'f']", &["job.toml:6"]),
    ] {
        // The first launch would never end.
        let buffers = "buffers.f = { type = 'float', len = 4 }\nbuffers.i = { type = 'int', len = 4 }";
        let endless = "{ kernel = 'spin', global = 1, args = ['i'] }";
        folder.job(&format!("{buffers}\nlaunch = [\n{endless},\n{{ {launch} }}]")).exits(2, parts);
    }
}

#[test]
fn every_kind_of_file_is_written_and_read_beside_the_job() {
    let folder = Folder::new();
    for file in ["a b.npy", "é.csv", "a.tsv", "a.png", "a.bin"] {
        let buffer = "type = 'uchar', shape = [2, 3]";
        let job = |from: &str, rest: &str| {
            let buffers = format!("buffers.from = {{ {buffer}, {from} }}\nbuffers.to = {{ {buffer} }}");
            let launch = "launch = [{ kernel = 'copy', global = 6, args = ['from', 'to'] }]";
            folder.write("sub/job.toml", format!("module = '../kernels.spv'\n{buffers}\n{launch}\n{rest}"));
            folder.run("run sub/job.toml")
        };
        job("range.step = 50", &format!("output = [{{ buffer = 'to', file = '{file}' }}]")).says(&["wrote sub", file]);
        job(&format!("file = '{file}'"), "output.buffer = 'to'")
            .prints("to = [\n    [0, 50, 100],\n    [150, 200, 250],\n]\n");
        job("range.step = 50", &format!("expect = [{{ buffer = 'to', file = '{file}' }}]")).meets_expectations();
    }
}
