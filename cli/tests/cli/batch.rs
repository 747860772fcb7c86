//! Several jobs at once, and the reports for scripts.

use serde_json::json;

use crate::Folder;
use crate::jobs::PAST_THE_END;

/// A job that cannot be read, one that faults, one that passes, and TOML that is no job.
fn mixed() -> Folder {
    let folder = Folder::new();
    folder.write("jobs/a.toml", "module = ");
    folder.write("jobs/b.toml", format!("module = '../kernels.spv'\n{PAST_THE_END}"));
    folder.write("jobs/more/c&d.toml", "module = '../../hello.spv'\nlaunch = [{ global = 1 }]");
    folder.write("jobs/Cargo.toml", "[package]");
    folder.write("jobs/.hidden/e.toml", "module = ");
    folder
}

#[test]
fn a_batch_goes_on_after_a_failure_and_ends_as_its_worst_job() {
    let folder = mixed();
    let ran = folder.run("run jobs");
    ran.exits(2, &["invalid TOML", "read past the end"]).says(&["item 0", "3 jobs: 1 passed, 1 failed, 1 error\n"]);
    folder
        .run("run jobs/b.toml examples/add.toml")
        .exits(1, &[])
        .says(&["2 jobs: 1 passed, 1 failed, 0 errors\nfailed  jobs/b.toml\n"]);
    folder.run("run jobs/more").exits(0, &[]).says(&["1 job: 1 passed"]);

    folder.write("empty/notes.txt", "");
    folder.run("run empty").exits(2, &["no job files in empty"]);
}

#[test]
fn json_has_every_job() {
    let ran = mixed().run("run jobs --json");
    let report = ran.exits(2, &[]).json();
    assert_eq!([&report["passed"], &report["failed"], &report["errors"]], [1, 1, 1]);
    let jobs = &report["jobs"];
    assert_eq!([0, 1, 2].map(|job| &jobs[job]["status"]), ["error", "failed", "passed"]);
    assert_eq!(jobs[0]["diagnostics"][0]["line"], 1);
    let access = json!({ "name": "input", "argument": 0, "offset": 16, "size": 4, "region_size": 16, "write": false });
    assert_eq!(
        jobs[1]["diagnostics"][0]["fault"],
        json!({ "kind": "out-of-bounds", "kernel": "next", "work_item": [3, 0, 0], "group": [1, 0, 0], "access": access })
    );
    assert_eq!(jobs[2]["printf"], "item 0 <\u{1}>\n");
    assert_eq!(jobs[2]["launches"][0]["kernel"], "hello");
}

#[test]
fn json_keeps_numbers_exact() {
    let folder = Folder::new();
    let words = "run kernels.spv -k copy -g 0 -a float:0.1,nan,-inf -a ulong:0xffffffffffffffff -o from -o to -o to=t.bin --json";
    let job = &folder.run(words).json()["jobs"][0];
    assert_eq!(job["outputs"]["from"], json!({ "type": "float", "shape": [3], "values": [0.1, "nan", "-inf"] }));
    assert_eq!(job["outputs"]["to"]["values"], json!([u64::MAX]));
    assert_eq!(job["files"], json!(["t.bin"]));
}

#[test]
fn junit_has_every_job() {
    let folder = mixed();
    folder.run("run jobs --junit report.xml").exits(2, &[]);
    let xml = String::from_utf8(folder.read("report.xml")).unwrap();
    for part in [
        r#"<testsuite name="spirloom" tests="3" failures="1" errors="1""#,
        r#"<error message="invalid TOML"#,
        r#"<failure message="read past the end of `input`">"#,
        "c&amp;d.toml",
        "<system-out>item 0 &lt;\u{fffd}&gt;",
    ] {
        assert!(xml.contains(part), "no {part:?} in:\n{xml}");
    }
}
