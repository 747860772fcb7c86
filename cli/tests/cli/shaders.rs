//! Vulkan shaders in the command. What they compute is for the corpus.

use crate::Folder;

const FADE: &str = "run examples/shader/fade.spv -a values=1,2,3 -a faded=zeros:3 -a count=3 -a gain=0.5";

/// `shader.toml` with other arguments.
fn with_args(folder: &Folder, args: &str) -> crate::Ran {
    let job = String::from_utf8(folder.read("shader.toml")).unwrap();
    folder.write("other.toml", format!("{}args = {args}", job.split_once("args = ").unwrap().0));
    folder.run("run other.toml")
}

#[test]
fn the_example_runs_as_a_job_and_from_flags() {
    let folder = Folder::new();
    folder.run("run examples/shader/fade.toml").says(&["every expectation is met"]);
    folder.run(&format!("{FADE} --groups 1")).prints("faded = [0.5, 1.0, 1.5]\n");
    folder.run(&format!("{FADE} --global 3 --constant 0=3 --constant FLOOR=1")).prints("faded = [1.0, 1.0, 1.5]\n");
    folder.run(&format!("{FADE} --global 100")).exits(2, &["not a multiple of the shader's work-group size 64", "128"]);
    folder.run(&format!("{FADE} --groups 1 --constant 0=0")).exits(2, &["0 x 1 x 1", "specialisation constants"]);
    folder.run(&format!("{FADE} --groups 1 --offset 64")).exits(2, &["no global offset"]);
    let past_the_end = FADE.replace("count=3", "count=4") + " --groups 1";
    folder.run(&past_the_end).exits(1, &["read past the end of `values`", "faded[i] = max(values[i] * gain, FLOOR);"]);
    folder.run(&format!("{past_the_end} --out-of-bounds ignore")).exits(0, &[]);
}

#[test]
fn arguments_go_by_position_or_by_any_name() {
    let folder = Folder::new();
    folder.run("run shader.toml").meets_expectations();
    let unused = "{ image = 'picture' }, { sampler = {} }";
    folder.write(
        "shader.toml",
        String::from_utf8(folder.read("shader.toml"))
            .unwrap()
            .replace("[buffers]", "[buffers]\npicture = { type = 'uchar4', shape = [1, 1] }"),
    );
    for args in [
        format!("['settings', 'scene', 'first', 'second', {unused}, 1000, [5, 7]]"),
        format!("['settings', 'scene', ['first', 'second'], {unused}, [1000, 5, 7]]"),
        format!("['settings', 'scene', 'first', 'second', {unused}, {{ hex = 'e8030000 00000000 0000a040 0000e040' }}]"),
        "{ '0.0' = 'settings', bodies = 'scene', 'lists[0]' = 'first', '0.2[1]' = 'second', pushed.offset = 1000, pushed.pair = [5, 7] }".into(),
        "{ Settings = 'settings', 0.1 = 'scene', Lists = ['first', 'second'], push_constants = [1000, [5, 7]] }".into(),
    ] {
        with_args(&folder, &args).meets_expectations();
    }
    let rest = "settings = 'settings', Scene = 'scene'";
    for (args, message) in [
        ("['settings']".into(), "takes 8 arguments, not 1"),
        (format!("{{ {rest}, lists = ['first'], pushed = [1, 2, 3] }}"), "no argument is given for `lists[1]`"),
        (format!("{{ {rest}, lists = ['first', 'first', 'first'] }}"), "at most 2, not 3"),
        (format!("{{ {rest}, frame = 'scene' }}"), "given twice"),
        (format!("{{ {rest}, pushed = [1, 2] }}"), "are 3 numbers, not 2"),
        (format!("{{ {rest}, pushed = {{ hex = '00' }} }}"), "take 16 bytes, not 1"),
        (format!("{{ {rest}, lists = ['first', 'second'], ofset = 1 }}"), "did you mean `offset`?"),
    ] {
        with_args(&folder, &args).exits(2, &[message]);
    }
}

#[test]
fn inspect_gives_layouts_and_a_job_that_runs() {
    let folder = Folder::new();
    folder.run("inspect shader.spv").says(&[
        "0: uniform Settings settings  (set 0, binding 0)",
        "16  mat2 turn, columns 16 bytes apart",
        "0  mat2x3 frame, rows 8 bytes apart",
        "44  uint bodies[].count",
        "4: texture2D unused  (set 0, binding 3; may be left out)",
        "7: vec2 pair  (push constant at 8)",
    ]);
    let params = &folder.run("inspect shader.spv --json").json()["kernels"][0]["params"];
    assert_eq!([&params[3]["binding"], &params[3]["element"], &params[1]["members"][1]["array_stride"]], [2, 1, 16]);
    for module in ["shader.spv", "examples/shader/fade.spv"] {
        folder.write("fresh.toml", folder.run(&format!("inspect {module} --job")).stdout);
        folder.run("run fresh.toml").exits(0, &[]);
    }
}

#[test]
fn a_shading_language_gets_the_command_that_compiles_it() {
    let folder = Folder::new();
    for (name, command) in
        [("a.comp", "glslangValidator -V"), ("a.wgsl", "naga -g a.wgsl a.spv"), ("$a.HLSL", "'$a.HLSL' -o '$a.spv'")]
    {
        folder.write(name, "void main() {}");
        for verb in ["run --groups 1", "inspect", "compile"] {
            folder.run(&format!("{verb} {name}")).exits(2, &["takes shaders as SPIR-V", command]);
        }
    }
}

/// The source is in the module, and not in the folder.
#[test]
fn the_tools_show_a_shaders_source_and_variables() {
    let folder = Folder::new();
    std::fs::remove_file(folder.path("shader.comp")).unwrap();
    let commands = "break twice item 1\ncontinue\nprint x\nbacktrace\ndelete\nbreak 22\ncontinue\nprint i\nprint tile\nprint frame\n\
                    print bodies[1].place\nprint settings.turn[1]\nprint pushed\nprint bodies\n";
    folder.write("commands", commands);
    folder.run("debug shader.toml -x commands --batch").says(&[
        "return 2.0 * x;",
        "= 7.0",
        "main",
        "= {5.0, 7.0, 5.0, 7.0}",
        "= {{0.0, 0.0, 0.0}, {10.0, 20.0, 30.0}}",
        "= {15.0, 25.0, 35.0}",
        "= {3.0, 4.0}",
        "= {offset = 1000, pair = {5.0, 7.0}}",
        "{place = {15.0, 25.0, 35.0}, count = 0}}",
    ]);
    folder.write("commands", "set var pushed.offset = 2000\nwatch bodies[0].count\ncontinue\n");
    folder.run("debug shader.toml -x commands --batch").says(&["2111"]);
    folder.run("profile shader.toml").says(&["tile[i] = twice"]);
    folder.run("check shader.toml").exits(0, &[]);
    folder.write(
        "twice.toml",
        String::from_utf8(folder.read("shader.toml")).unwrap().replace("groups = 1", "groups = 2"),
    );
    folder.run("check twice.toml").exits(1, &["race", "bodies[i].place = frame[1]"]);
}

#[test]
fn a_cube_has_six_square_faces_and_an_index_past_an_array_of_them_faults() {
    let folder = Folder::new();
    let run = |shape: &str, which: u32, flags: &str| {
        let cube = format!("float:range:{shape}");
        let cubes = format!("-a {cube} -a nearest -a {cube} -a nearest");
        folder.run(&format!("run cubes.spv --groups 1 {cubes} -a uint:{which} {flags}"))
    };
    // The fourth face is -y, and 3.0 has these bits.
    run("6x1x1", 1, "").exits(0, &["`Found` and `Which` are both on binding 0.1"]).says(&["[1077936128]"]);
    run("6x1x2", 1, "").exits(2, &["no cube"]);
    run("4x1x1", 1, "").exits(2, &["no cube"]);
    run("6x1x1", 2, "").exits(1, &["read past the end of `cubes[2]`"]);
    std::fs::remove_file(folder.path("cubes.comp")).unwrap();
    run("6x1x1", 2, "").exits(1, &["found = textureLod("]);
    run("6x1x1", 2, "--out-of-bounds ignore").says(&["[0]"]);
    folder.write("fresh.toml", folder.run("inspect cubes.spv --job").stdout);
    folder.run("run fresh.toml").exits(0, &[]);
}

#[test]
fn an_address_may_be_any_64_bit_part_of_a_value() {
    let folder = Folder::new();
    folder.write("k.cl", "kernel void k(global long *out, long2 ends) { *out = ends.y - ends.x; }");
    let job = "module = 'k.cl'\nbuffers.a = { type = 'long', len = 1 }\nexpect = [{ buffer = 'a', values = [8] }]\n\
               launch = [{ global = 1, args = ['a', [{ address = 'a' }, { address = 'a', offset = 8 }]] }]";
    folder.write("job.toml", job);
    folder.run("run job.toml").meets_expectations();
    folder.write("job.toml", job.replace("offset = 8", "offset = 9"));
    folder.run("run job.toml").exits(2, &["the offset 9 is past the end"]);
}
