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
    let folder = Folder::new();
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let (ran, later_lines) = signalled(&folder, signal, libc::SIG_DFL, "1h");
        ran.exits(130, &[]);
        assert!(!later_lines.contains("dot.toml") && !folder.path("i.csv").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_signal_that_the_caller_ignores_stays_ignored() {
    let (ran, later_lines) = signalled(&Folder::new(), libc::SIGHUP, libc::SIG_IGN, "1");
    ran.exits(1, &["timed out"]);
    assert!(later_lines.contains("dot.toml"));
}

/// Sends a signal to a batch in an endless job, having started the command with `action` for it.
#[cfg(unix)]
#[allow(unsafe_code)]
fn signalled(folder: &Folder, signal: i32, action: libc::sighandler_t, timeout: &str) -> (crate::Ran, String) {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let job = "buffers.i = { type = 'int', len = 1 }\nlaunch = [{ kernel = 'spin', global = 1, args = ['i'] }]";
    folder.write("job.toml", format!("module = 'kernels.spv'\n{job}\noutput = [{{ buffer = 'i', file = 'i.csv' }}]"));
    let before = folder.names();
    let mut command = folder.command(&format!("run examples/add.toml job.toml examples/dot.toml --timeout {timeout}"));
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, action);
            Ok(())
        })
    };
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The first job's line shows that the handler is in place.
    let mut stdout = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(stdout.next().unwrap().starts_with("passed"));
    // SAFETY: it takes no pointer, and the child has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
    let later_lines = stdout.collect();
    let ran = child.wait_with_output().unwrap().into();
    assert_eq!(folder.names(), before);
    (ran, later_lines)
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
