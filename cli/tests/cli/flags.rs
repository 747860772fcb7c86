//! `spirloom run MODULE`, and the flags of the engine.

use crate::{Folder, Ran};

const ADD: &str = "run examples/add.spv --global 3";

#[test]
fn a_module_runs_without_a_job() {
    let folder = Folder::new();
    for rest in [
        "--kernel add --arg 3,7,5 --arg 5,7,3 --arg zeros:3",
        "-a sum=zeros:3 -a 3,7,5 -a b=int:5,7,3 --output sum",
        "-a -1,5,-1 -a fill:3:9 -a range:3 --threads 3 --chunk-width 2 --no-simd --no-optimizer",
    ] {
        folder.run(&format!("{ADD} {rest}")).prints("sum = [8, 14, 8]\n");
    }
    folder.run(&format!("{ADD} -a range:3:10:-2 -a random:3:1:5:5 -a zeros:3")).prints("sum = [15, 13, 11]\n");
}

#[test]
fn every_kind_of_argument_has_a_spelling() {
    let folder = Folder::new();
    let run = |rest: &str| folder.run(&format!("run kernels.spv {rest}"));
    run("-k by_value -g 1 -a zeros:4 -a 255 -a 1,2,3 -a -1,50,2,3 -a -0.5").prints("out = [255, 321, 55, -2]\n");
    run("-k reverse -g 4 -l 4 -a 1,2,3,4 -a local:16").prints("data = [104, 103, 102, 101]\n");
    run("-k is_null -g 1 -a null -a 7").prints("out = [1]\n");
    run("-k copy -g 4 -a float:1 -a uint:0").prints("to = [1065353216]\n");
    run("-k ids -g 2x2 --local 1,2 --offset 3,1 -a zeros:2x2").prints("out = [\n    [13, 114],\n    [23, 124],\n]\n");
}

#[test]
fn images_come_from_and_go_to_pictures() {
    let folder = Folder::new();
    let pixels = "uchar4:1,2,3,4,5,6,7,8";
    folder.run(&format!("run kernels.spv -k copy -g 8 -a {pixels} -a uchar4:zeros:1x2 -o to=in.png")).exits(0, &[]);
    let shift = |rest: &str| folder.run(&format!("run images.spv -g 2,1 -a @in.png -a to=zeros:1x2 {rest}"));
    shift("-a normalized,repeat").prints("to = [\n    [[7, 6, 5, 8], [3, 2, 1, 4]],\n]\n");
    shift("-a normalized,clamp,nearest -o to=out.png").prints("wrote out.png\n");
    folder.run("run kernels.spv -k copy -g 8 -a uchar4:@out.png -a zeros:8").prints("to = [7, 6, 5, 8, 0, 0, 0, 0]\n");
    shift("-a mirror").exits(2, &["unknown addressing mode `mirror`", "in `--arg mirror`"]);
}

#[test]
fn constants_are_specialised() {
    let folder = Folder::new();
    let run = |rest: &str| folder.run(&format!("run constants.spv -g 1 -a 0 {rest}"));
    run("").prints("out = [3.0]\n");
    run("--constant 1=-3 --constant 7=0.25").prints("out = [-0.75]\n");
    run("--constant 2=1").exits(2, &["unknown specialisation constant `2`", "in `--constant 2=1`"]);
}

#[test]
fn files_and_expectations_have_flags() {
    let folder = Folder::new();
    folder.write("a=b.csv", "a\r\n3\r\n7\r\n5\r\n");
    let run = |rest: &str| folder.run(&format!("{ADD} -a @a=b.csv -a 5,7,3 -a zeros:3 {rest}"));
    run("-o sum=sum.npy -o a").prints("a = [3, 7, 5]\nwrote sum.npy\n");
    run("--expect sum=@sum.npy").meets_expectations();
    run("--expect sum=8,15,8").exits(1, &["[1] is 14, expected 15", "in `--expect sum=8,15,8`"]);
    run("--expect sum=8,15,8 --tolerance absolute=1,ulp=0").meets_expectations();
}

#[test]
fn mistakes_name_their_flag() {
    let folder = Folder::new();
    for (words, parts) in [
        ("run", &["Usage"][..]),
        ("run absent.spv -g 1", &["cannot read absent.spv"]),
        ("run absent.toml", &["cannot read absent.toml"]),
        ("run examples/add.spv", &["needs `--global`"]),
        ("run examples/add.toml -g 1", &["go with a module"]),
        ("run examples/add.spv 1,2", &["follow `--arg`"]),
        ("run examples/add.spv -g 1 --options -DN=1", &["compiled already"]),
        ("run examples/add.spv -g many -a 1 -a 1 -a 1", &["expected a whole number", "in `--global many`"]),
        ("run examples/add.spv -g 1 -a 1", &["no `--arg` is given for `b`", "the kernel is add("]),
        ("run examples/add.spv -g 1 -a 1 -a 1 -a 1 -a 1", &["takes 3 arguments, not 4"]),
        ("run examples/add.spv -g 1 -a a=1 -a a=2", &["`a` is given twice"]),
        ("run examples/add.spv -g 1 -a summ=1", &["did you mean `sum`?"]),
        ("run examples/add.spv -g 1 -a 1 -a 1.5 -a 1", &["1.5 is not a whole number", "in `--arg 1.5`"]),
        ("run examples/add.spv -g 1 -a 1 -a float:1 -a 1", &["holds `float`", "in `--arg float:1`"]),
        ("run examples/add.spv -g 1 -a 1 -a ones:3 -a 1", &["does not describe a buffer"]),
        ("run examples/add.spv -g 1 -a 1 -a kernels.spv -a 1", &["write `@kernels.spv`"]),
        ("run examples/add.spv -g 1 -a 1 -a 1 -a 1 -o c", &["unknown buffer `c`", "in `--output c`"]),
        ("run kernels.spv -k by_value -g 1 -a 0 -a -1 -a 1,2,3 -a 1,2,3,4 -a 0", &["-1 does not fit in `uchar`"]),
        ("run kernels.spv -k by_value -g 1 -a 0 -a 1 -a 1,2 -a 1,2,3,4 -a 0", &["expected 3 numbers, found 2"]),
        ("run examples/add.spv -g 3 -l 2 -a 1 -a 1 -a 1", &["does not divide", "in `--local 2`"]),
        ("run examples/add.toml --timeout soon", &["such as 10"]),
    ] {
        folder.run(words).exits(2, parts);
    }
}

#[cfg(unix)]
#[test]
fn source_is_found_beside_the_module() {
    Folder::new()
        .run(&format!("{ADD} -a 1,2 -a 1,2,3 -a zeros:3"))
        .exits(1, &["--> examples/add.cl:4:14", "a[i] + b[i]"]);
}

#[test]
fn an_access_out_of_bounds_can_be_let_pass() {
    let folder = Folder::new();
    let words = "run kernels.spv -k next -g 2 -a 1,2 -a 9,9";
    folder.run(words).exits(1, &["error: read past the end of `input`"]);
    for ran in [
        folder.run(&format!("{words} --out-of-bounds ignore")),
        Ran::of(folder.command(words).env("SPIRLOOM_OUT_OF_BOUNDS", "ignore")),
    ] {
        ran.exits(0, &["warning: read past the end of `input`"]).says(&["out = [2.0, 0.0]"]);
    }
}

#[test]
fn threads_come_from_the_flag_before_the_environment() {
    let folder = Folder::new();
    let info = |words: &str, threads: &str| Ran::of(folder.command(words).env("SPIRLOOM_THREADS", threads));
    assert_eq!(info("info --json", "3").json()["threads"], 3);
    assert_eq!(info("info --json --threads 5", "3").json()["threads"], 5);
    info("info", "").exits(0, &[]);
    info("info", "lots").exits(2, &["SPIRLOOM_THREADS"]);
}

#[test]
fn limits_are_listed_and_changed_and_a_refusal_says_how() {
    let folder = Folder::new();
    let info = folder.run("info --json --limit local-memory=1M,type-depth=100 --limit id-bound=7").json();
    assert_eq!([&info["local_memory"], &info["limits"]["type-depth"], &info["limits"]["id-bound"]], [1 << 20, 100, 7]);
    let too_small = ["over the limit of 100 (`module-size`)", "`--limit module-size=N`"];
    crate::Ran::of(folder.command("run examples/add.toml").env("SPIRLOOM_LIMITS", "module-size=100"))
        .exits(2, &too_small);
    folder.run("info --limit depth=3").exits(2, &["no limit `depth`", "type-depth"]);
    folder.run("info --limit type-depth=1K").exits(2, &["from 0 to 255"]);
}

#[test]
fn a_size_in_bytes_is_spelled_alike_everywhere() {
    let folder = Folder::new();
    assert_eq!(folder.run("info --json --local-memory 48K").json()["local_memory"], 48 << 10);
    folder.run("info --local-memory 48KB").exits(2, &["may end in K, M or G"]);
    let run = |size: &str| {
        folder.run(&format!("run examples/dot.cl -k sum -g 1 --local-memory 8k -a 1 -a 0 -a local:{size}"))
    };
    run("4K").exits(0, &[]);
    run("9K").exits(2, &["local memory", "8192"]);
}

#[test]
fn stray_reads_can_be_let_pass_as_in_the_driver() {
    let folder = Folder::new();
    let run =
        |out: &str| folder.run(&format!("run kernels.spv -k next -g 2 -a 1,2 -a {out} --out-of-bounds zero-reads"));
    run("9,9").exits(0, &["warning: read past the end"]).says(&["out = [2.0, 0.0]"]);
    run("9").exits(1, &["write past the end"]);
}
