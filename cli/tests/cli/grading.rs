//! `spirloom grade`.

use std::path::Path;

use serde_json::Value;

use crate::submissions::course;
use crate::{Folder, Ran};

const RIGHT: &str = "kernel void fill(global int *a) { a[get_global_id(0)] = 7; }";

/// The course, with only these submissions in `class/`.
fn class(submissions: &[(&str, &str)]) -> Folder {
    let folder = course();
    submissions.iter().for_each(|(name, text)| folder.write(&format!("class/{name}"), text));
    folder
}

/// Each submission's mark, and the message of its first job.
fn marks(report: &Value) -> Vec<(u64, &str)> {
    let submissions = report["submissions"].as_array().unwrap().iter();
    submissions.map(|it| (it["mark"].as_u64().unwrap(), it["jobs"][0]["message"].as_str().unwrap())).collect()
}

#[test]
#[cfg_attr(windows, ignore = "paths are printed with backslashes")]
fn the_example_is_graded_as_the_manual_shows() {
    let (folder, example) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/grading"));
    let mut command = folder.command("grade jobs --submissions submissions");
    command
        .current_dir(&example)
        .arg("--junit")
        .arg(folder.path("report.xml"))
        .arg("--csv")
        .arg(folder.path("marks.csv"));
    let ran = Ran::of(&mut command);
    let table = ran.exits(0, &[]).stdout.split("wrote ").next().unwrap();
    assert!(include_str!("../../../docs/grading.md").contains(table), "{table}");

    let csv = String::from_utf8(folder.read("marks.csv")).unwrap();
    let rows = [
        r#""broken.cl",0,10,0,0,0,0"#,
        r#""endless.cl",0,10,0,0,0,0"#,
        r#""prying.cl",0,10,0,0,0,0"#,
        r#""racy.cl",7,10,2,3,0,2"#,
        r#""right",10,10,2,3,3,2"#,
        r#""slow.cl",8,10,2,3,3,0"#,
        r#""wrong.cl",0,10,0,0,0,0"#,
    ];
    assert_eq!(csv.lines().skip(1).collect::<Vec<_>>(), rows);
    let xml = String::from_utf8(folder.read("report.xml")).unwrap();
    for part in [
        r#"<testsuites name="spirloom" tests="28" failures="10" errors="8""#,
        r#"<testsuite name="racy.cl" tests="4" failures="1" errors="0""#,
        r#"<property name="mark" value="7"/>"#,
        r#"<testcase classname="slow.cl" name="jobs/4-traffic.toml""#,
        "sum += tile[l + k];",
    ] {
        assert!(xml.contains(part), "no {part:?} in:\n{xml}");
    }
    Ran::of(folder.command("check jobs").current_dir(&example)).exits(0, &[]).says(&["4 passed"]);
}

#[test]
fn a_submission_that_never_ends_costs_only_its_own_mark() {
    let doubling = (0..16).map(|n| format!("int f{}(int x) {{ return f{n}(x) + f{n}(x + 1); }}\n", n + 1));
    let kernels = (0..5).map(|n| format!("kernel void k{n}(global int *a) {{ *a = f16(*a + {n}); }}\n"));
    let long =
        format!("int f0(int x) {{ return x % 3 ? x / 7 : 5; }}\n{}", doubling.chain(kernels).collect::<String>());
    let folder = class(&[
        ("1.cl", &long),
        ("2.cl", "kernel void fill(volatile global int *a) { while (*a == 0); }"),
        ("3.cl", "kernel void fill(volatile global int *a) { while (*a == 0) printf(\"%99d\", 1); }"),
        ("4.cl", RIGHT),
    ]);
    let ran = folder.run("grade jobs -s class --timeout 300ms --threads 3 --json");
    let report = ran.exits(0, &[]).json();
    let marks = marks(&report);
    assert_eq!([marks[0], marks[3]], [(0, "timed out after 1.6s in all, builds included"), (1, "")]);
    assert!(marks[1..3].iter().all(|(mark, message)| *mark == 0 && message.starts_with("timed out")), "{marks:?}");
    assert!(ran.stdout.len() < 40_000);
}

#[test]
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
fn a_submission_that_takes_too_much_memory_costs_only_its_own_mark() {
    let greedy = "kernel void fill(global int *a) { int b[1000000]; for (int i = 0; i < 1000000; i++) b[i] = i;
        barrier(CLK_LOCAL_MEM_FENCE); while (b[*(volatile global int *)a] == 0); }";
    let folder = class(&[("1.cl", greedy), ("2.cl", RIGHT)]);
    let job = String::from_utf8(folder.read("jobs/fill.toml")).unwrap();
    folder.write("jobs/fill.toml", job.replace("len = 4", "len = 64").replace("global = 4", "global = 64, local = 64"));
    let report = folder.run("grade jobs -s class --max-memory 150 --json").exits(0, &[]).json();
    assert_eq!(marks(&report), [(0, "took more than 150 MiB of memory"), (1, "")]);
}

#[test]
#[cfg(target_os = "linux")]
fn whatever_is_handed_in_gets_a_mark_and_stays_text() {
    use std::os::unix::ffi::OsStrExt;

    let loud = r#"kernel void fill(global int *a) { printf("]]></system-out><a>&\x1b[2J\xc2\x9b\xff\n"); }"#;
    let folder = class(&[
        ("-dash.cl", RIGHT),
        (".hidden", ""),
        ("<b>&\"\x1b[2J\n.cl", "#error </error>\x1b[2J\u{9b}"),
        ("=1+1.cl", loud),
        ("essay.pdf", ""),
    ]);
    std::os::unix::fs::symlink(folder.path("jobs/fill.cl"), folder.path("class/link.cl")).unwrap();
    std::fs::write(folder.path("class").join(std::ffi::OsStr::from_bytes(b"z\xe9.cl")), RIGHT).unwrap();
    let ran = folder.run("grade jobs -s class --junit report.xml --csv marks.csv");
    ran.exits(0, &[]).says(&["6 submissions, 2 with full marks", "is a symbolic link", "is not named as a module is"]);
    let [xml, csv] = ["report.xml", "marks.csv"].map(|name| String::from_utf8(folder.read(name)).unwrap());
    assert!([&ran.stdout, &xml, &csv].iter().all(|text| !text.contains(['\x1b', '\u{9b}'])));
    assert!(csv.contains("\n\"'=1+1.cl\",0,1,0\n") && csv.contains("\n\"'-dash.cl\",1,1,1\n"), "{csv}");

    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&xml), std::collections::BTreeSet::new());
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(tag) => {
                _ = elements.insert(String::from_utf8(tag.name().0.into()).unwrap())
            }
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    let expected = ["error", "failure", "properties", "system-out", "testcase", "testsuite", "testsuites"];
    assert_eq!(Vec::from_iter(elements), expected);
}

#[test]
fn a_mistake_of_the_instructor_s_gives_no_marks_and_no_file_is_written_for_a_job() {
    let folder = class(&[("right.cl", RIGHT)]);
    for (flags, reason) in [
        ("-s none", "cannot read none"),
        ("-s .", "lies among the submissions"),
        ("-s class --junit class/report.xml", "a place for submissions"),
        ("-s class --csv jobs/include/course/shared.h", "the report would replace it"),
        ("-s class --csv same --junit ./same", "name one file"),
    ] {
        folder.run(&format!("grade jobs {flags}")).exits(2, &[reason]);
    }
    let job = String::from_utf8(folder.read("jobs/fill.toml")).unwrap();
    folder.write("jobs/fill.toml", job + "\noutput = { buffer = 'a', file = 'a.csv' }");
    folder.run("grade jobs -s class").exits(0, &[]).says(&["right.cl  1 of 1"]);
    folder.run("grade jobs -s class --limit module-size=1").exits(0, &[]).says(&["0 of 1"]);
    folder.write("jobs/typo.toml", "module = ");
    folder.run("grade jobs -s class --csv marks.csv").exits(2, &["invalid TOML"]);
    assert!(!folder.path("jobs/a.csv").exists() && !folder.path("marks.csv").exists());
}
