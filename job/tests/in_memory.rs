//! A job needs no file system, as in a browser. This also runs without the `system` feature.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use spirloom::Context;
use spirloom::check::Checker;
use spirloom_job::{Error, Job};

fn job(module: &str, global: usize) -> Result<Job, Error> {
    let text = format!(
        "module = '{module}'
        buffers.a = {{ type = 'int', file = './data/a.csv' }}
        launch = {{ global = {global}, args = ['a', 'a', 'a'] }}
        expect = {{ buffer = 'a', values = [6, 14] }}"
    );
    let files: [(&str, &[u8]); 6] = [
        ("nowhere/job.toml", text.as_bytes()),
        ("nowhere/data/a.csv", b"a\r\n3\r\n7\r\n"),
        ("nowhere/add.spv", include_bytes!("../../examples/add.spv")),
        ("nowhere/add.cl", include_bytes!("../../examples/add.cl")),
        ("nowhere/near.cl", b"#include \"add.cl\""),
        ("nowhere/far.cl", concat!("#include \"", env!("CARGO_MANIFEST_DIR"), "/../examples/add.cl\"").as_bytes()),
    ];
    let files = BTreeMap::from(files.map(|(path, bytes)| (PathBuf::from(path), bytes.to_vec())));
    Job::load_in(Arc::new(files), Path::new("nowhere/job.toml"))
}

#[test]
fn a_job_is_read_run_and_saved_in_memory_by_the_clock_that_it_is_given() {
    let outcome = job("near.cl", 2).unwrap().run(&Context::default().with_clock(|| Duration::ZERO)).unwrap();
    assert!(outcome.passed());
    assert_eq!(outcome.launches[0].elapsed, Duration::ZERO);
    assert_eq!(*outcome.buffers[0].data.encode(Path::new("a.csv")).unwrap(), *b"6\n14\n");
}

#[test]
fn a_finding_quotes_source_from_memory() {
    let mut checker = Checker::new();
    job("add.spv", 3).unwrap().run_observed(&Context::default(), &mut (), &mut checker).unwrap();
    let mark = checker.take_findings()[0].marks()[0].clone();
    assert!(mark.source.is_some_and(|line| line.contains("sum[")), "{}", mark.file);
}

#[test]
fn what_is_not_in_memory_is_not_looked_for_elsewhere() {
    let error = |module| job(module, 2).unwrap().run(&Context::default()).unwrap_err().to_string();
    assert!(error(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/add.spv")).contains("cannot read"));
    assert!(error("far.cl").contains("cannot find the header"));
}
