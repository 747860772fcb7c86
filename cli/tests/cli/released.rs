//! The job files of every released format still run.

use std::fs;
use std::path::Path;

use crate::Folder;

/// Copies a tree into `folder`, since jobs save files beside themselves, and gives how many jobs it has.
fn copy(from: &Path, folder: &Folder, to: &str) -> usize {
    if from.is_file() {
        folder.write(to, fs::read(from).unwrap());
        return usize::from(to.ends_with(".toml"));
    }
    let names = from.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| copy(&from.join(&name), folder, &format!("{to}/{}", name.display()))).sum()
}

/// Runs the jobs of one kind in every format.
fn run_all(kind: &str) -> Folder {
    let (folder, formats) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../released/jobs"));
    let names = formats.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let jobs: usize =
        names.map(|it| copy(&formats.join(&it).join(kind), &folder, &format!("old/{}", it.display()))).sum();
    let ran = folder.run("run old");
    ran.exits(0, &[]).says(&[&format!(": {jobs} passed")]);
    assert_eq!(ran.stderr, "");
    folder
}

#[test]
fn jobs_with_compiled_modules_pass_and_save_what_they_did() {
    let folder = run_all("compiled");
    for name in ["saved.npy", "saved.csv", "saved.tsv", "saved.bin"] {
        assert_eq!(folder.read(&format!("old/format-1/{name}")), folder.read(&format!("old/format-1/data/{name}")));
    }
}

#[test]
#[ignore = "needs spirv-as"]
fn jobs_with_source_pass() {
    run_all("source");
}
