//! No output takes the place of a file that is still wanted.

use crate::Folder;

const ADD: &str = "run examples/add.spv -g 1 -a 1 -a 2 -a 0";

#[test]
fn an_output_with_nowhere_to_go_is_refused_before_the_run() {
    let job = "buffers.i = { type = 'int', len = 1 }\nlaunch = [{ kernel = 'spin', global = 1, args = ['i'] }]";
    Folder::new()
        .job(&format!("{job}\noutput = [{{ buffer = 'i', file = 'absent/i.csv' }}]"))
        .exits(2, &["there is no folder absent"]);
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("real.csv", "old");
    std::fs::set_permissions(folder.path("real.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.csv", folder.path("link.csv")).unwrap();
    folder.run("run examples/add.spv -g 1 -a 1 -a 2 -a 0 -o sum=link.csv").prints("wrote link.csv\n");
    assert_eq!(folder.read("real.csv"), b"3\n");
    assert_eq!(folder.path("real.csv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn saving_keeps_the_owner() {
    use std::os::unix::fs::{MetadataExt, chown};
    let folder = Folder::new();
    folder.write("sum.csv", "old");
    // Only the superuser can give a file away. For anyone else the owner to keep is their own.
    _ = chown(folder.path("sum.csv"), Some(1234), Some(5678));
    let owner = || folder.path("sum.csv").metadata().map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner();
    folder.run(&format!("{ADD} -o sum=sum.csv")).exits(0, &[]);
    assert_eq!((owner(), folder.read("sum.csv")), (before, b"3\n".to_vec()));
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_a_file_that_is_not_there_yet() {
    let folder = Folder::new();
    let links = [("a.csv", "examples/b.csv"), ("examples/b.csv", "c.csv"), ("o.csv", "o.csv"), ("x.csv", "no/x.csv")];
    links.iter().for_each(|(link, target)| std::os::unix::fs::symlink(target, folder.path(link)).unwrap());
    folder.run(&format!("{ADD} -o sum=a.csv -o b=examples/c.csv")).exits(2, &["both `sum` and `b`"]);
    folder.run(&format!("{ADD} -o sum=a.csv")).exits(0, &[]);
    assert!(folder.path("a.csv").is_symlink() && folder.read("examples/c.csv") == b"3\n");
    folder.run(&format!("{ADD} -o sum=o.csv")).exits(2, &["circle"]);
    folder.run(&format!("{ADD} -o sum=x.csv")).exits(2, &["there is no folder no"]);
}

#[test]
fn two_things_are_not_written_to_one_file() {
    let folder = Folder::new();
    folder.write("in.csv", "7");
    let before = folder.names();
    folder.run(&format!("{ADD} -o a=s.csv -o sum=examples/../s.csv")).exits(2, &["both `a` and `sum`"]);
    folder.run(&format!("{ADD} -o sum=s.txt --junit ./s.txt")).exits(2, &["the run writes that file"]);
    folder.run(&format!("{ADD} -e sum=@in.csv --junit in.csv")).exits(2, &["the run reads that file"]);
    folder.run("run examples/add.toml --junit examples/add.toml").exits(2, &["the run reads that file"]);
    assert_eq!((folder.names(), folder.read("in.csv")), (before, b"7".to_vec()));

    for (name, contents) in [("1", "values = [1]"), ("2", "values = [2]"), ("3", "file = 's.csv'")] {
        let launch = "launch = { kernel = 'add', global = 1, args = ['a', 'a', 'a'] }";
        let rest = format!("buffers.a = {{ type = 'int', {contents} }}\noutput = {{ buffer = 'a', file = 's.csv' }}");
        folder.write(&format!("{name}.toml"), format!("module = 'examples/add.spv'\n{launch}\n{rest}"));
    }
    folder.run("run 1.toml 2.toml 3.toml").exits(2, &["1.toml has just saved"]).says(&["2 passed"]);
    assert_eq!(folder.read("s.csv"), b"4\n");
}

#[test]
fn a_failing_run_keeps_the_files_that_it_reads() {
    let folder = Folder::new();
    folder.write("gold.csv", "7");
    folder
        .run(&format!("{ADD} -e sum=@gold.csv -o sum=./gold.csv -o b=b.csv"))
        .exits(1, &["gold.csv is left as it was"]);
    assert_eq!([folder.read("gold.csv"), folder.read("b.csv")], [&b"7"[..], b"2\n"]);
    folder.run("run examples/add.spv -g 1 -a @gold.csv -a 1 -a 0 -e sum=8 -o sum=gold.csv").exits(0, &[]);
    assert_eq!(folder.read("gold.csv"), b"8\n");
}
