//! The committed files agree with one another.

use std::collections::BTreeSet;
use std::process::Command;

#[test]
fn every_module_is_run() {
    let compiled = spirloom_tests::cases().unwrap().into_iter().filter(|case| !case.route.starts_with("source"));
    let run: BTreeSet<_> = compiled.map(|case| case.module).collect();
    assert!(!run.is_empty());
    for folder in run.iter().filter_map(|module| module.parent()).collect::<BTreeSet<_>>() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            assert!(run.contains(&path) || path.ends_with("routes.toml"), "no job runs {}", path.display());
        }
    }
}

#[test]
#[ignore = "needs clang-15, llvm-spirv-15, clang-22, spirv-tools, glslang-tools, glslc, python3-numpy and python3-mpmath"]
fn modules_and_jobs_match_their_sources() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/regenerate");
    let status = Command::new(script).arg("--check").status().unwrap();
    assert!(status.success(), "run scripts/regenerate --force, and commit what it changes");
}
