//! A job needs no file system, as in a browser. This also runs without the `system` feature.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use spirloom::Context;
use spirloom::check::debug::{Motion, Session};
use spirloom::check::{Checker, Class};
use spirloom_job::{Error, Job, Monitor, Outcome};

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

#[test]
fn a_session_can_go_back_from_a_fault_between_slices() {
    struct Mender(usize);

    impl Monitor for Mender {
        fn after_slice(&mut self, launch: &mut spirloom::Launch<'_>) -> Poll<()> {
            if let Some(mut stop) = launch.stop() {
                self.0 += 1;
                match self.0 {
                    2 => stop.go_back(Motion::Step(1)).unwrap(),
                    3 => _ = stop.assign("i", "1").unwrap(),
                    _ => {}
                }
            }
            Poll::Ready(())
        }
    }

    let text = "module = 'k.cl'\nbuffers.a = { type = 'int', len = 2 }\nlaunch = { global = 1, args = ['a'] }
        expect = { buffer = 'a', values = [1, 5] }";
    let source = "kernel void k(global int *a) { int i = 2; a[0]++;\na[i] = 5; }";
    let files = Arc::new(BTreeMap::from([(PathBuf::from("k.cl"), source.into())]));
    let job = Job::parse_in(files, text, Path::new("job.toml")).unwrap();
    assert!(job.run_observed(&Context::default(), &mut Mender(0), &mut Session::new()).unwrap().passed());
}

/// In `own`, 64 work-items each read `a` twice and write it once. In `shared` they race.
fn judged(kernel: &str, expectations: &str) -> Result<Outcome, Error> {
    let source = r#"
        kernel void own(global int *a) { int i = get_global_id(0); a[i] = a[i] + a[i]; if (i == 0) printf("once"); }
        kernel void shared(global int *a) { a[0] = get_global_id(0); }"#;
    let text = format!(
        "module = 'k.cl'
        buffers.a = {{ type = 'int', len = 64, fill = 1 }}
        launch = {{ kernel = '{kernel}', global = 64, args = ['a'], budget = 5000 }}
        expect = [{expectations}]"
    );
    let files = BTreeMap::from([(PathBuf::from("k.cl"), source.into())]);
    Job::parse_in(Arc::new(files), &text, Path::new("job.toml"))?.run(&Context::default())
}

fn unmet(kernel: &str, expectations: &str) -> Vec<String> {
    let outcome = judged(kernel, expectations).unwrap();
    assert!(outcome.fault.is_none());
    outcome.unmet.iter().map(|error| error.message().lines().next().unwrap().to_owned()).collect()
}

#[test]
fn each_further_run_starts_afresh_and_prints_nothing() {
    let all = "{ findings = [] }, { count = 'global-reads', min = 128, max = 128 }, { buffer = 'a', fill = 2 }";
    let outcome = judged("own", all).unwrap();
    assert!(outcome.passed(), "{:?}", outcome.unmet);
    assert_eq!((&*outcome.printed, outcome.launches.len(), outcome.counts[0].value), (&b"once"[..], 1, 128.0));
}

#[test]
fn findings_are_expected_allowed_or_unwanted() {
    assert_eq!(unmet("shared", "{ findings = [] }"), ["the checker has 1 unexpected finding"]);
    assert_eq!(judged("shared", "{ findings = [] }").unwrap().findings[0].class(), Class::DataRace);
    assert!(unmet("shared", "{ findings = ['data-race'] }, { findings = [], allow = ['data-race'] }").is_empty());
    assert_eq!(unmet("own", "{ findings = ['data-race'] }"), ["expected the checker to find `data-race`"]);
}

#[test]
fn a_count_must_have_a_value_within_its_bounds() {
    let bounds = "{ count = 'global-writes', max = 63 }, { count = 'global-bytes', min = 769, kernel = 'own' },
        { count = 'global-reads', max = 0, kernel = 'shared' }, { count = 'bank-conflicts', max = 0 }";
    let expected = [
        "`global-writes` is 64, expected at most 63",
        "`global-bytes` of `own` is 768, expected at least 769",
        "`global-reads` of `shared` has no value, because no launch runs that kernel",
    ];
    assert_eq!(unmet("own", bounds), expected);
}

#[test]
fn a_misspelt_expectation_is_refused() {
    for (expectation, reason) in [
        ("{ count = 'global-read', max = 1 }", "did you mean `global-reads`?"),
        ("{ count = 'barriers' }", "has no bound"),
        ("{ count = 'barriers', min = 2, max = 1 }", "`min` is more than `max`"),
        ("{ count = 'barriers', max = nan }", "a limit of 0 or more"),
        ("{ findings = 0 }", "`findings = []` expects none"),
        ("{ findings = [], allow = ['datarace'] }", "did you mean `data-race`?"),
        ("{ findings = [], max = 0 }", "`max` goes with `count`"),
    ] {
        let error = judged("own", expectation).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
