//! `--module`, and what a submission can reach.

use crate::Folder;

const SECRET: &str = "the_answer_is_42";
const FILL: &str = "kernel void fill(global int *a) { a[get_global_id(0)] = VALUE; }\n";
/// Its store is on line 1 of whatever file it says that it is in, and goes astray.
const STRAY: &str = "kernel void fill(global int *a) { a[get_global_id(0) + 9] = 1; }\n";
const TOOLS: [&str; 4] = ["run", "check", "profile", "debug"];

/// A job whose own module passes, with secrets beside it, in its `-I` folder, in the current one and among the submissions.
pub fn course() -> Folder {
    let folder = Folder::new();
    folder.write(
        "jobs/fill.toml",
        "module = 'fill.cl'\noptions = '-I jobs/include -I jobs'\nheaders = ['include/course/shared.h']
        buffers.a = { type = 'int', len = 4 }
        launch = { global = 4, args = ['a'] }
        expect = { buffer = 'a', fill = 7 }",
    );
    folder.write("jobs/include/course/shared.h", "#define VALUE 7\nvoid stray(global int *a) { a[77] = 1; }\n");
    for file in ["jobs/fill.cl", "jobs/include/secret.h", "secret.h", "in/other.cl", "in/folder/other.cl"] {
        folder.write(file, format!("/* {SECRET} */ constant int {SECRET} = 1;\n#include \"shared.h\"\n{FILL}"));
    }
    folder
}

#[test]
fn every_tool_takes_a_submission_with_the_shared_header() {
    let folder = course();
    folder.run("run jobs/fill.toml").meets_expectations();
    folder.write("in/wrong.cl", format!("#define VALUE 8\n{FILL}"));
    folder.write("in/right.cl", format!("#include <course/shared.h>\n{FILL}"));
    for tool in TOOLS {
        let run = |module| {
            folder.write("typed", "run\ncontinue\n");
            let script = if tool == "debug" { "-x typed" } else { "" };
            folder.run(&format!("{tool} jobs/fill.toml --module in/{module}.cl {script}"))
        };
        run("right").exits(0, &[]);
        run("wrong").exits(1, &["[0] is 8, expected 7"]);
    }
    folder.run("compile in/wrong.cl").exits(0, &[]);
    folder.run("run jobs --module in/wrong.spv").exits(1, &["[0] is 8, expected 7"]);
    folder.run("run in/right.cl --module in/wrong.cl").exits(2, &["`--module` goes with job files"]);
    folder.run("run jobs --module in/none.cl").exits(2, &["cannot read", "none.cl"]);
    folder.run("run jobs --module in/right.cl --junit in/right.cl").exits(2, &["a place for submissions"]);
    folder.run("run jobs --module in/right.cl --junit jobs/fill.cl").exits(2, &["the report would replace it"]);
}

#[test]
fn no_other_file_is_included_or_seen_to_exist() {
    let folder = course();
    let absolute = folder.path("jobs/fill.cl").display().to_string();
    let names = ["../jobs/fill.cl", "jobs/fill.cl", &absolute, "fill.cl", "secret.h", "../secret.h", "other.cl"];
    for name in names.into_iter().chain(["course/../secret.h", "../jobs/fill.toml", "folder/other.cl"]) {
        folder.write("in/pry.cl", format!("#include \"{name}\"\n"));
        let ran = folder.run("run jobs --module in/pry.cl");
        ran.exits(2, &["cannot find the header", "a submission can include only the job's `headers`"]);
        assert!(!ran.stderr.contains(SECRET), "{}", ran.stderr);

        let tests = format!("__has_include(\"{name}\") || __has_include(<{name}>) || !__has_include(<shared.h>)");
        folder.write("in/pry.cl", format!("#if {tests}\n#error seen\n#endif\n#define VALUE 7\n{FILL}"));
        folder.run("run jobs/fill.toml --module in/pry.cl").meets_expectations();
    }
}

#[test]
fn no_report_quotes_a_file_that_a_submission_names() {
    let folder = course();
    folder.write("typed", "run\nlist\ncontinue\nlist\nquit\n");
    let absolute = folder.path("secret.h").display().to_string().replace('\\', "/");
    for name in ["other.cl", "fill.cl", &absolute] {
        let line = format!("#line 1 \"{name}\"\n");
        folder.write("in/stray.cl", format!("{line}{STRAY}"));
        folder.write("in/syntax.cl", format!("{line}not C"));
        folder.write(
            "in/late.cl",
            format!("{line}kernel void fill(global int *a) {{ local int b[1 << 20]; *a = b[*a]; }}"),
        );
        folder.run("compile -g in/stray.cl").exits(0, &[]);
        for words in [
            "run jobs --module in/stray.cl",
            "run jobs --module in/stray.spv",
            "run jobs --module in/syntax.cl",
            "run jobs --module in/late.cl",
            "check jobs --module in/stray.spv --json",
            "profile jobs/fill.toml --module in/stray.spv --html page.html",
            "debug jobs/fill.toml --module in/stray.spv -x typed",
        ] {
            let ran = folder.run(words);
            let shown = ran.stdout + &ran.stderr;
            assert!(ran.status != Some(0) || words.starts_with("debug"), "{words}: {shown}");
            assert!(!shown.contains(SECRET), "{words}: {shown}");
        }
        assert!(!String::from_utf8(folder.read("page.html")).unwrap().contains(SECRET));
    }
    // A module that is no submission may name its source so.
    folder.write("in/own.cl", format!("#line 1 \"other.cl\"\n{STRAY}"));
    folder.run("compile in/own.cl").exits(0, &[]);
    folder.run("run in/own.spv -g 1 -a 0").exits(1, &[SECRET]);
}

#[test]
fn reports_quote_the_submission_and_the_shared_header() {
    let folder = course();
    folder.write("in/own.cl", STRAY);
    folder.write("in/shared.cl", "#include \"shared.h\"\nkernel void fill(global int *a) { stray(a); }");
    for tool in ["run", "check"] {
        folder.run(&format!("{tool} jobs --module in/own.cl")).exits(1, &["own.cl:1:", "+ 9] = 1;"]);
        folder.run(&format!("{tool} jobs --module in/shared.cl")).exits(1, &["shared.h:2:", "a[77] = 1;"]);
    }
}

#[test]
fn a_folder_has_its_own_headers_but_the_job_s_come_first() {
    let folder = course();
    folder.write("in/one/work/fill.cl", "#include \"shared.h\"\n#include \"../lib/body.h\"");
    folder.write("in/one/work/shared.h", "#define VALUE 8");
    folder.write("in/one/work/old/fill.cl", "not C");
    folder.write("in/one/__MACOSX/fill.cl", "not C");
    folder.write("in/one/lib/body.h", FILL);
    folder.run("run jobs/fill.toml --module in/one/").meets_expectations();
    folder.run("run jobs --module in/one/work/fill.cl").exits(2, &["cannot find the header `../lib/body.h`"]);

    folder.write("in/two/any.cl", "#include \"../one/lib/body.h\"");
    folder.run("run jobs --module in/two").exits(2, &["cannot find the header"]);
    folder.write("in/two/more.cl", "");
    folder.run("run jobs --module in/two").exits(2, &["there are 2 modules", "called `fill.cl`"]);
    folder.run("run jobs --module jobs").exits(2, &["has the job's own files in it"]);
}

#[test]
#[cfg(unix)]
fn no_link_is_followed() {
    let folder = course();
    folder.write("in/one/fill.cl", "#include \"link.h\"");
    folder.write("in/two/fill.cl", "#include \"up/fill.cl\"");
    folder.write("in/three/notes.txt", "");
    for (link, target) in [
        ("in/link.cl", "jobs/fill.cl"),
        ("in/linked", "jobs"),
        ("in/one/link.h", "jobs/fill.cl"),
        ("in/two/up", "jobs"),
        ("in/three/fill.cl", "jobs/fill.cl"),
    ] {
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
    }
    for (module, reason) in [
        ("link.cl", "is a symbolic link"),
        ("linked", "is a symbolic link"),
        ("linked/", "is a symbolic link"),
        ("linked/.", "is a symbolic link"),
        ("linked/fill.cl", "is a symbolic link"),
        ("one", "cannot find the header"),
        ("two", "cannot find the header"),
        ("three", "there is no .cl or .spv file"),
    ] {
        folder.run(&format!("run jobs --module in/{module}")).exits(2, &[reason]);
    }
}

#[test]
fn what_a_submission_prints_is_bounded_and_stays_text() {
    let folder = course();
    let body = r#"for (int i = 0; i < 2000; i++) printf("\x1b[2J%200d\n", i); a[get_global_id(0)] = 7;"#;
    folder.write("in/loud.cl", format!("kernel void fill(global int *a) {{ {body} }}"));
    let ran = folder.run("run jobs --module in/loud.cl");
    ran.exits(0, &["beyond the limit `printf-output`"]).says(&["?[2J"]);
    assert!(!ran.stdout.contains('\x1b') && ran.stdout.len() < (1 << 20) + 1000);
}
