//! `spirloom check`, and the settings that imitate a smaller device.

use serde_json::{Value, json};

use crate::{Folder, Ran};

const LAUNCH: &str = "-g 128 -l 64 -a range:128 -a range:128";

/// The class, line and count of each finding.
type Findings = Vec<(String, u64, Option<u64>)>;

/// Each kernel of mistakes.cl, with what its comments say is to be found in it.
fn annotated(source: &str) -> Vec<(&str, Findings)> {
    let mut kernels: Vec<(&str, Findings)> = Vec::new();
    for (number, line) in (1..).zip(source.lines()) {
        kernels
            .extend(line.strip_prefix("KERNEL(").and_then(|rest| rest.split_once(')')).map(|(name, _)| (name, vec![])));
        if let Some((class, count)) =
            line.split_once("; // ! ").or(line.split_once("} // ! ")).and_then(|it| it.1.split_once(' '))
        {
            kernels.last_mut().unwrap().1.push((class.to_owned(), number, count.parse().ok()));
        }
    }
    kernels
}

/// Whether a kernel's diagnostics are the findings that are expected. With no count, any mark may be on the line.
fn agree(diagnostics: &[&Value], expected: &Findings) -> bool {
    let agrees = |(diagnostic, (class, line, count)): (&&Value, &(String, u64, Option<u64>))| {
        let (finding, marks) = (&diagnostic["finding"], diagnostic["finding"]["marks"].as_array().unwrap());
        finding["class"] == *class
            && match count {
                Some(count) => diagnostic["line"] == *line && finding["count"] == *count,
                None => marks.iter().any(|mark| mark["line"] == *line),
            }
    };
    diagnostics.len() == expected.len() && diagnostics.iter().zip(expected).all(agrees)
}

#[test]
fn each_mistake_is_found_once_and_nothing_else_is() {
    let folder = Folder::new();
    let source = String::from_utf8(folder.read("mistakes.cl")).unwrap();
    let mut kernels = annotated(&source);
    assert!(kernels.len() > 70);
    // It ends the job.
    kernels.sort_by_key(|&(name, _)| name == "divergent_barrier");
    let mut job = String::from("module = 'mistakes.spv'\n");
    for (name, _) in &kernels {
        job.extend(["a", "b"].map(|it| format!("[buffers.{name}_{it}]\ntype = 'int'\nlen = 128\nrange = {{}}\n")));
        job += &format!("[[launch]]\nkernel = '{name}'\nglobal = 128\nlocal = 64\nargs = ['{name}_a', '{name}_b']\n");
    }
    folder.write("job.toml", job);
    folder.run("compile mistakes.cl -g -o own.spv --options=-cl-std=CL2.0").exits(0, &[]);
    let mut wrong = Vec::new();
    for settings in ["", "--chunk-width 16 --no-optimizer", "--module own.spv", "--module own.spv --chunk-width 16"] {
        let report = folder.run(&format!("check job.toml --json {settings}")).exits(1, &[]).json();
        let all = report["jobs"][0]["diagnostics"].as_array().unwrap();
        assert!(all.iter().all(|diagnostic| diagnostic["finding"].is_object()), "{all:?}");
        for (name, expected) in &kernels {
            let found: Vec<&Value> = all.iter().filter(|it| it["finding"]["kernel"] == *name).collect();
            if !agree(&found, expected) {
                wrong.push(format!("{name} [{settings}] should have {expected:?}"));
                wrong.extend(found.iter().map(|it| it["rendered"].as_str().unwrap().to_owned()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn check(kernel: &str, flags: &str) -> Ran {
    Folder::new().run(&format!("check mistakes.spv -k {kernel} {LAUNCH} {flags}"))
}

#[test]
fn a_race_shows_both_accesses_and_its_cure() {
    check("wrong_fence", "")
        .exits(1, &["error[data-race]: data race on `b` in global memory", "b[I] = 1000;", "a[I] = b[I ^ 1];"])
        .exits(
            1,
            &["work-item (0, 0, 0) reads element 1", "work-item (1, 0, 0) writes it", "add `CLK_GLOBAL_MEM_FENCE`"],
        )
        .says(&["1 finding\n"]);
}

#[test]
fn a_race_gives_both_work_items_and_their_memory_as_data() {
    let finding = check("between_groups", "--json").json()["jobs"][0]["diagnostics"][0]["finding"].take();
    let item = |global, group, action| json!({ "global": [global, 0, 0], "local": [0, 0, 0], "group": [group, 0, 0], "action": action, "copy": false });
    assert_eq!(finding["work_items"], json!([item(64, 1, "read"), item(0, 0, "write")]));
    let memory = json!({
        "name": "b", "space": "global", "offset": 0, "size": 4, "region_size": 512,
        "element": 0, "elements": 128, "element_size": 4,
    });
    assert_eq!((&finding["memory"], &finding["severity"]), (&memory, &json!("error")));
}

#[test]
fn an_unset_value_is_traced_to_its_variable() {
    check("unset_through_a_loop", "").exits(1, &["an unset value from `sum` is stored to `b`", "float sum;"]);
    let finding = check("unset_local", "--json").json()["jobs"][0]["diagnostics"][0]["finding"].take();
    assert_eq!((&finding["variable"], &finding["work_item"]), (&json!("tile"), &json!([60, 0, 0])));
    assert_eq!(finding["marks"][1]["label"], "element 3 of `tile` is read before anything is written to it");
}

#[test]
fn a_class_can_be_allowed_without_hiding_another() {
    check("all_write_one_value", "--allow same-value-race,atomic-race").prints("no findings\n");
    check("all_write_one_place", "--allow same-value-race").exits(1, &["error[data-race]"]);
    check("division_by_zero", "").exits(1, &["warning[division-by-zero]"]);
    check("division_by_zero", "--allow races").exits(2, &["possible values", "data-race"]);
}

#[test]
fn the_advice_fits_the_race() {
    check("lost_update", "")
        .exits(1, &["error[data-race]", "each overwrites the other's update"])
        .says(&["1 finding\n"]);
    check("lost_update", "--allow data-race").prints("no findings\n");
    check("all_write_one_value", "").exits(1, &["warning[same-value-race]"]);
    check("a_loop_needs_a_second_barrier", "").exits(1, &["add a second `barrier(CLK_LOCAL_MEM_FENCE)` at the end"]);
    check("one_missing_barrier", "").exits(1, &["data race on `left`", "likewise, data race on `right`"]);
}

#[test]
fn what_no_launch_has_written_is_unset_if_the_job_says_so() {
    let folder = Folder::new();
    folder.write(
        "k.cl",
        "typedef struct { char tag; int value; } Padded;
        kernel void fill(global Padded *p) { p[get_global_id(0)].tag = 1, p[get_global_id(0)].value = 2; }
        kernel void copy(global Padded *p, global Padded *out) { out[get_global_id(0)] = p[get_global_id(0)]; }
        kernel void skip(global Padded *p, global Padded *out) { int x = p[7].value; out->value = p->tag ? 0 : x; }
        kernel void count(global Padded *p, global Padded *out) { atomic_inc(&p[7].value); }",
    );
    let job = |keys: &str, kernel: &str, size: u32| {
        let ty = "type = ['char', 'int'], len = 8";
        let first = "kernel = 'fill'\nglobal = 6\nargs = ['p']";
        let second = format!("kernel = '{kernel}'\nglobal = {size}\nargs = ['p', 'out']");
        let buffers = format!("p = {{ {ty}, {keys} }}\nout = {{ {ty} }}");
        folder.write(
            "job.toml",
            format!("module = 'k.cl'\n[buffers]\n{buffers}\n[[launch]]\n{first}\n[[launch]]\n{second}"),
        );
        folder.run("check job.toml")
    };
    job("unset = false", "copy", 8).prints("no findings\n");
    job("unset = true", "copy", 6).prints("no findings\n");
    job("unset = true", "skip", 1).prints("no findings\n");
    job("unset = true", "copy", 8)
        .exits(1, &["an unset value from `p` is stored to `out`", "element 6 of `p`", "one of 2"]);
    job("unset = true", "count", 1).exits(1, &["an atomic operation updates an unset value in `p`"]);
    job("unset = true, fill = 1", "copy", 8).exits(2, &["takes no `fill`"]);
    folder.run("check examples/add.cl -g 2 -a unset:2 -a 1,2 -a unset:2").exits(1, &["an unset value from `a`"]);
}

#[test]
fn an_image_is_not_to_be_used_outside_itself_unless_a_sampler_says_how() {
    let folder = Folder::new();
    folder.write(
        "k.cl",
        "kernel void k(read_only image2d_t in, sampler_t s, write_only image2d_t out, float x, int y) {
            write_imagef(out, (int2)(0, y), read_imagef(in, s, (float2)(x, 0.5f)));
        }",
    );
    let run = |sampler: &str, x: f32, y: i32| {
        folder.run(&format!("check k.cl -g 1 -a float4:zeros:2x4 -a {sampler} -a float4:zeros:2x4 -a {x} -a {y}"))
    };
    run("unnormalized,none", 3.9, 1).prints("no findings\n");
    run("unnormalized,clamp", 4.0, 1).prints("no findings\n");
    run("normalized,none,linear", 1.0, 1).prints("no findings\n");
    run("unnormalized,none", 4.0, 1).exits(1, &["read outside the image `in`", "(4.0, 0.5) in an image of 4 x 2"]);
    run("normalized,none", 1.5, 1).exits(1, &["read outside the image `in`"]);
    run("unnormalized,clamp", 0.0, 2).exits(1, &["write outside the image `out`", "(0, 2) in an image of 4 x 2"]);
}

#[test]
fn a_lock_still_orders_once_there_is_too_much_to_tell_addresses_apart() {
    let folder = Folder::new();
    folder.write(
        "k.cl",
        "kernel void k(global atomic_int *bins, global int *out) {
            uint i = get_global_id(0);
            out[1 + i] = atomic_fetch_add(bins + i % 251, 1) + atomic_fetch_add(bins + i * i / 8 % 251, 1);
            if (i % 64 != 0) return;
            while (atomic_exchange(bins + 255, 1)) {}
            ++*out;
            atomic_store(bins + 255, 0);
            if (i == get_global_size(0) - 64) out[2 + i] = -1;
        }",
    );
    let ran = folder.run("check k.cl --options=-cl-std=CL2.0 -g 32768 -l 64 -a zeros:256 -a zeros:32769 --timeout 20");
    ran.exits(1, &["out[2 + i] = -1", "writes element 32706"]).says(&["1 finding\n"]);
}

#[test]
fn renumbered_lines_are_quoted() {
    let folder = Folder::new();
    let helper = "int first(global int *p) { return p[5]; }";
    for (directive, place) in [("#line 1", "k.cl:1:"), ("#line 70 \"made/up.cl\"", "made/up.cl:70:")] {
        folder.write("k.cl", format!("{helper}\n{directive}\nkernel void k(global int *p) {{ p[-1] = first(p); }}"));
        folder.run("check k.cl -g 1 -a 0").exits(1, &[helper, place, "{ p[-1] = first(p); }"]);
    }
}

#[test]
fn many_work_items_make_one_report() {
    let ran = Folder::new().run("check examples/add.spv -g 100001 -a zeros:100001 -a zeros:100001 -a 0");
    ran.exits(1, &["write past the end of `sum`", "one of 100000 work-items"]).says(&["1 finding\n"]);
}

#[test]
fn flags_and_aliases_are_held_against_a_kernel() {
    let folder = Folder::new();
    let job = |keys: &str, kernel: &str, args: &str| {
        let buffers = format!("a = {{ type = 'int', len = 128, {keys} }}\nb = {{ type = 'int', len = 128 }}");
        let launch = format!("kernel = '{kernel}'\nglobal = 64\nargs = {args}");
        folder.write("job.toml", format!("module = 'mistakes.spv'\n[buffers]\n{buffers}\n[[launch]]\n{launch}"));
        folder.run("check job.toml --junit report.xml")
    };
    job("read_only = true", "past_a_buffer", "['a', 'b']").prints("no findings\n");
    job("write_only = true", "past_a_buffer", "['b', 'a']").prints("no findings\n");
    job("read_only = true", "past_a_buffer", "['b', 'a']").exits(1, &["[read-only]: write to `b`", "one of 64"]);
    job("write_only = true", "past_a_buffer", "['a', 'b']").exits(1, &["[write-only]: read from `a`", "one of 64"]);
    job("fill = 0", "past_a_buffer", "['a', 'a']").exits(1, &["[data-race]", "one of 61"]);
    assert!(String::from_utf8(folder.read("report.xml")).unwrap().contains("<failure message=\"data race on"));
}

#[test]
fn a_module_without_lines_is_quoted_as_a_listing() {
    let folder = Folder::new();
    folder.write("bare.spv", crate::without_lines(&folder.read("examples/add.spv")));
    folder.run("check bare.spv -g 2 -a 1,2 -a 1,2 -a 0").exits(1, &["--> <SPIR-V>:", "OpStore %"]);
}

#[test]
fn the_device_imitates_a_smaller_one() {
    let folder = Folder::new();
    let info = folder.run("info --json --max-group-size 32 --local-memory 100 --sub-group-size 4").json();
    assert_eq!([&info["max_work_group_size"], &info["local_memory"], &info["sub_group_size"]], [32, 100, 4]);
    folder.run("info --sub-group-size 3").exits(2, &["a power of two up to 64"]);
    folder.run("info --max-group-size 2048").exits(2, &["1 to 1024"]);
    let reduce = "run examples/tutorial/reduce-cured.toml";
    folder.run(&format!("{reduce} --max-group-size 64 --local-memory 256")).meets_expectations();
    folder.run(&format!("{reduce} --max-group-size 32")).exits(2, &["64", "32"]);
    Ran::of(folder.command(reduce).env("SPIRLOOM_LOCAL_MEMORY", "255")).exits(2, &["local memory", "255"]);
}

#[test]
fn sub_groups_of_any_size_keep_to_themselves() {
    let folder = Folder::new();
    for size in [1, 4, 8, 16, 32] {
        // A group of 22 ends in a partial sub-group.
        let ran = folder.run(&format!("run sub_groups.spv -g 22 -l 22 -a zeros:22 --json --sub-group-size {size}"));
        let expected = (0..22).flat_map(|i: u32| {
            let (first, end) = (i / size * size, (i / size * size + size).min(22));
            let odd = (first..end).filter(|j| j % 2 == 1).map(|j| 1 << (j - first)).sum();
            [size, i / size, i - first, end - first, (first..end).sum(), (first..=i).sum(), first, odd]
        });
        assert_eq!(ran.json()["jobs"][0]["outputs"]["out"]["values"], Value::from_iter(expected), "{size}");
    }
}

#[test]
fn the_tools_take_the_size_of_sub_group_that_a_kernel_has() {
    let folder = Folder::new();
    let body = "(global int *out) {
        local int cells[64];
        int me = get_local_id(0), unset;
        cells[me] = me;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        if (me < 32) unset = cells[me ^ 16];
        out[me] = sub_group_shuffle(unset, SOURCE);
    }";
    folder.write(
        "k.cl",
        format!("kernel void any{body}\n__attribute__((intel_reqd_sub_group_size(64))) kernel void wide{body}"),
    );
    let run = |tool: &str, rest: &str| folder.run(&format!("{tool} k.cl -g 64 -l 64 -a zeros:64 {rest}"));
    run("check", "-k wide --options=-DSOURCE=31").exits(0, &[]);
    run("check", "-k wide --options=-DSOURCE=40").exits(1, &["an unset value from `unset`"]);
    run("check", "-k any --options=-DSOURCE=31 --sub-group-size 64").exits(0, &[]);
    run("check", "-k any --options=-DSOURCE=0").exits(1, &["race", "`cells`"]);
}

#[test]
fn source_is_compiled_with_the_names_of_its_variables() {
    let folder = Folder::new();
    folder.write("k.cl", "kernel void k(global int *out) {\n    int total;\n    *out = total;\n}");
    folder.run("check k.cl -g 1 -a 0").exits(1, &["an unset value from `total` is stored to `out`", "int total;"]);
}
