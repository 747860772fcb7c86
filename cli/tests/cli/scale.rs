//! Large inputs and long output take memory in proportion, or none.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::Folder;

const PRINTING: &[u8] = include_bytes!("../../../tests/printf/kernels.spv");

/// Runs the command in an address space of this many MiB.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn within(mebibytes: libc::rlim_t, folder: &Folder, words: &str) -> crate::Ran {
    use std::os::unix::process::CommandExt;
    let (mut command, bytes) = (folder.command(words), mebibytes << 20);
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
    let apply = move || {
        // SAFETY: the pointer is to a live value.
        if unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) } == 0 {
            Ok(())
        } else {
            Err(std::io::Error::last_os_error())
        }
    };
    // SAFETY: `setrlimit` may be called between `fork` and `exec`.
    crate::Ran::of(unsafe { command.pre_exec(apply) }.env("MALLOC_ARENA_MAX", "1"))
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_takes_a_few_times_its_size() {
    let folder = Folder::new();
    folder.write("a.csv", "7\n".repeat(400_000));
    within(64, &folder, "run examples/add.spv -g 1 -a @a.csv -a 1 -a 0 -e sum=8").meets_expectations();
}

#[cfg(target_os = "linux")]
#[test]
fn unmet_expectations_do_not_each_keep_the_job() {
    let (folder, expectation) = (Folder::new(), "{ buffer = 'a', fill = 2 },");
    for separator in ["\n", " "] {
        let job =
            "buffers.a = { type = 'int', len = 1 }\nlaunch = { kernel = 'add', global = 1, args = ['a', 'a', 'a'] }";
        let expectations = format!("{expectation}{separator}").repeat(2000);
        folder.write("job.toml", format!("module = 'examples/add.spv'\n{job}\nexpect = [{expectations}]"));
        assert_eq!(
            within(64, &folder, "run job.toml").exits(1, &[]).stderr.matches("is not as expected").count(),
            2000
        );
    }
}

#[test]
fn a_work_item_that_prints_without_end_can_be_read_as_it_goes() {
    let folder = Folder::new();
    folder.write("printing.spv", PRINTING);
    let mut command = folder.command("run printing.spv -k endless -g 100 -a zeros:100 -a 7 --timeout 10m");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(|line| line.unwrap().parse::<u32>().unwrap());
    assert!(lines.take(200_000).eq(0..200_000));
    assert_eq!(child.wait().unwrap().code(), Some(141));
}

#[test]
fn text_that_is_not_kept_is_accounted_for() {
    let folder = Folder::new();
    folder.write("printing.spv", PRINTING);
    let limited = folder.run("run printing.spv -k lines -g 2 -a 2 --limit printf-output=8");
    assert_eq!(limited.exits(0, &["at least 8 bytes", "`printf-output`"]).stdout, "0 0\n0 1\n");

    let launch = "launch = { kernel = 'lines', global = 1, args = [150_000] }";
    folder.write(
        "job.toml",
        format!(
            "module = 'printing.spv'\n{launch}\nexpect = [{{ printf_lines = ['0 0'] }}, {{ printf = \"0 0\\n\" }}]"
        ),
    );
    let bytes: usize = (0..150_000).map(|line| format!("0 {line}\n").len()).sum();
    let ran = folder.run("run job.toml");
    assert_eq!(ran.exits(1, &[&format!("it has {bytes} bytes"), "line 2 is \"0 1\\n\""]).stdout.len(), bytes);
}
