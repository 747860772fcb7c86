//! A kernel that never ends: budgets, timeouts and Ctrl-C.

use crate::Folder;

const ENDLESS: &str = "run kernels.spv -k spin -g 64 -a 0 -o flag=flag.csv";

#[test]
fn a_budget_or_a_timeout_stops_it_and_leaves_old_files_alone() {
    let folder = Folder::new();
    folder.write("flag.csv", "old");
    let before = folder.names();
    folder.run(&format!("{ENDLESS} --budget 100000")).exits(1, &["budget", "kernels.cl:9", "kernel `spin`"]);
    folder.run(&format!("{ENDLESS} --timeout 100ms")).exits(1, &["timed out after 100ms", "kernels.cl:9"]);
    assert_eq!((folder.names(), folder.read("flag.csv")), (before, b"old".to_vec()));
}

#[test]
fn each_job_of_a_batch_has_its_own_timeout() {
    let folder = Folder::new();
    let job = "buffers.i = { type = 'int', len = 1 }\nlaunch = [{ kernel = 'spin', global = 1, args = ['i'] }]";
    folder.write("job.toml", format!("module = 'kernels.spv'\n{job}"));
    folder.run("run job.toml examples/add.toml --timeout 1").exits(1, &["timed out"]).says(&["1 passed, 1 failed"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_batch_and_leaves_no_file() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    let job = "buffers.i = { type = 'int', len = 1 }\nlaunch = [{ kernel = 'spin', global = 1, args = ['i'] }]";
    folder.write("job.toml", format!("module = 'kernels.spv'\n{job}\noutput = [{{ buffer = 'i', file = 'i.csv' }}]"));
    let before = folder.names();
    let mut command = folder.command("run examples/add.toml job.toml examples/dot.toml");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The first job's line shows that the handler is in place.
    let mut stdout = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(stdout.next().unwrap().starts_with("passed"));
    assert!(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success());
    assert!(!stdout.any(|line| line.contains("dot.toml")));
    crate::Ran::from(child.wait_with_output().unwrap()).exits(130, &[]);
    assert_eq!(folder.names(), before);
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    // The output is more than a pipe holds, in case another test's child has the reader for a moment.
    let folder = Folder::new();
    let ran = crate::Ran::of(folder.command("run kernels.spv -k ids -g 1 -a zeros:500000").stdout(writer));
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(141), ""));
}
