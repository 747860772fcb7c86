//! `exec` and `icd`, with an empty file as the driver. `scripts/clients` runs real programs through `exec`.

#![cfg(target_os = "linux")]

use crate::{Folder, Ran};

fn with_driver(folder: &Folder, words: &str) -> Ran {
    folder.write("lib/driver.so", "");
    Ran::of(folder.command(words).env("SPIRLOOM_DRIVER", "lib/driver.so").env_remove("LD_LIBRARY_PATH"))
}

fn driver_line(folder: &Folder) -> String {
    format!("{}\n", folder.path("lib/driver.so").canonicalize().unwrap().display())
}

#[test]
fn exec_points_the_loader_at_the_driver_and_keeps_the_exit_status() {
    let folder = Folder::new();
    with_driver(&folder, "exec -- printenv OCL_ICD_VENDORS").prints(&driver_line(&folder));
    folder.write("fail.sh", "exit 7");
    with_driver(&folder, "exec sh -e fail.sh").exits(7, &[]);
    with_driver(&folder, "exec -- no-such-program").exits(2, &["cannot run no-such-program"]);
}

#[test]
fn exec_can_stand_in_for_the_loader() {
    let folder = Folder::new();
    folder.write("find.sh", "readlink \"$LD_LIBRARY_PATH/libOpenCL.so.1\"");
    with_driver(&folder, "exec --no-loader -- sh find.sh").prints(&driver_line(&folder));
}

#[test]
fn without_the_driver_exec_says_how_to_get_it() {
    Ran::of(Folder::new().command("exec -- true").env("SPIRLOOM_DRIVER", "gone.so"))
        .exits(2, &["gone.so", "scripts/install"]);
}

#[test]
fn the_driver_is_registered_and_removed() {
    let folder = Folder::new();
    with_driver(&folder, "icd install --vendors vendors").exits(0, &[]);
    assert_eq!(folder.read("vendors/spirloom.icd"), driver_line(&folder).as_bytes());
    with_driver(&folder, "icd uninstall --vendors vendors").exits(0, &[]);
    assert!(!folder.path("vendors/spirloom.icd").exists());
    with_driver(&folder, "icd install --vendors lib/driver.so").exits(2, &["cannot write", "spirloom exec"]);
}

#[test]
fn exec_passes_settings_on_and_fails_a_program_that_has_findings() {
    let folder = Folder::new();
    let words =
        "exec --check --allow leak --local-memory 64 -- printenv SPIRLOOM_CHECK SPIRLOOM_ALLOW SPIRLOOM_LOCAL_MEMORY";
    with_driver(&folder, words).prints("1\nleak\n64\n");
    with_driver(&folder, "exec --limit id-bound=9 --limit type-depth=8 -- printenv SPIRLOOM_LIMITS")
        .prints("id-bound=9,type-depth=8\n");
    folder.write("finds.sh", "echo error >> \"$SPIRLOOM_EXEC_FINDINGS\"; exit $1");
    with_driver(&folder, "exec --check -- sh finds.sh 0").exits(1, &[]);
    with_driver(&folder, "exec --check -- sh finds.sh 7").exits(7, &[]);
    with_driver(&folder, "exec --check --profile -- true").exits(2, &["cannot be used with"]);
}

#[test]
fn exec_gives_findings_as_json_and_nothing_else_on_standard_output() {
    let folder = Folder::new();
    let finding = r#"{"severity": "warning", "message": "a leak", "marks": [{"line": 3}]}"#;
    let lines =
        format!(r#"{{"rendered": "", "finding": {finding}}}\n{{"rendered": "error: a fault", "finding": null}}"#);
    folder.write("lines", lines.replace("\\n", "\n"));
    folder.write("finds.sh", "echo chatter; cat lines >> \"$SPIRLOOM_EXEC_FINDINGS\"; exit 7");
    let ran = with_driver(&folder, "exec --check --json -- sh finds.sh");
    let report: serde_json::Value = serde_json::from_str(&ran.exits(7, &["chatter"]).stdout).unwrap();
    let [first, second] = [0, 1].map(|index| &report["diagnostics"][index]);
    assert_eq!([&report["status"], &first["severity"], &second["message"]], ["failed", "warning", "a fault"]);
    assert_eq!([&report["exit_code"], &first["line"]], [7, 3]);
    assert_eq!(with_driver(&folder, "exec --check --json -- true").json()["status"], "passed");
}

#[test]
fn exec_adds_up_the_profiles_of_all_processes() {
    let folder = Folder::new();
    let part =
        |used| format!(r#"{{"terms": {{"bytes-used": [{used}, 0], "used-share": [{used}, 128]}}, "kernels": [1]}}"#);
    folder.write("lines", [part(4), part(60)].join("\n"));
    folder.write("counts.sh", "cat lines >> \"$SPIRLOOM_EXEC_PROFILES\"");
    let profile = with_driver(&folder, "exec --profile --json -- sh counts.sh").json()["profile"].take();
    assert!(profile["totals"]["bytes-used"] == 64 && profile["totals"]["used-share"] == 0.25, "{profile}");
    assert!(profile["totals"]["active-share"].is_null() && profile["kernels"][1] == 1, "{profile}");
    with_driver(&folder, "exec --debug --json -- true").exits(2, &["cannot be used with"]);
}

#[test]
fn exec_fails_if_any_descendant_met_a_fault() {
    let folder = Folder::new();
    folder.write("faults.sh", "echo fault >> \"$SPIRLOOM_EXEC_FINDINGS\"");
    folder.write("parent.sh", "sh faults.sh; true");
    folder.write("nested.sh", format!("'{}' exec sh faults.sh; true", env!("CARGO_BIN_EXE_spirloom")));
    for script in ["faults.sh", "parent.sh", "nested.sh"] {
        with_driver(&folder, &format!("exec sh {script}")).exits(1, &["a kernel faulted"]);
    }
}

#[test]
fn exec_and_its_program_take_signals_as_one() {
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    folder.write("lib/driver.so", "");
    folder.write("waits.sh", "trap 'exit 9' USR1; echo ready; for i in $(seq 300); do sleep 0.1; done; echo survived");
    for (signal, expected) in [("USR1", (Some(9), None)), ("TERM", (None, Some(15))), ("KILL", (None, Some(9)))] {
        let mut command = folder.command("exec sh waits.sh");
        command.env("SPIRLOOM_DRIVER", "lib/driver.so").env("TMPDIR", folder.path("lib"));
        let mut exec = command.stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, mut text) = (BufReader::new(exec.stdout.take().unwrap()), String::new());
        output.read_line(&mut text).unwrap();
        assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", exec.id())]).status().unwrap().success());
        output.read_to_string(&mut text).unwrap();
        let ending = exec.wait().unwrap();
        assert_eq!((text.as_str(), (ending.code(), ending.signal())), ("ready\n", expected), "{signal}");
    }
}
