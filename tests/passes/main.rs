//! Holds each pass of the compiler to a snapshot: the IR of a small kernel before and after it. `UPDATE_SNAPSHOTS=1`
//! rewrites them, after which the difference has to be read.

#![cfg(not(feature = "small"))]

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

use spirloom::Context;

#[test]
fn each_pass_does_what_its_snapshot_shows() {
    let (mut passes, mut snapshots, mut before) = (BTreeSet::new(), BTreeMap::new(), String::new());
    let trace = |kernel: &str, pass: &str, ir: &dyn std::fmt::Display| {
        let after = ir.to_string();
        if kernel == pass && after != before {
            snapshots.entry(pass.to_owned()).or_insert(format!("; before\n{before}\n; after\n{after}"));
        }
        passes.extend((pass != "read").then(|| pass.to_owned()));
        before = after;
    };
    spirloom::trace_passes(&Context::default(), include_bytes!("kernels.spv"), trace).unwrap();
    for (pass, found) in &snapshots {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/passes/{pass}.txt"));
        if env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(&file, found).unwrap();
        }
        assert!(fs::read_to_string(&file).unwrap().lines().eq(found.lines()), "`{pass}` now gives\n{found}");
    }
    assert_eq!(snapshots.into_keys().collect::<BTreeSet<_>>(), passes, "each pass must change the kernel of its name");
}
