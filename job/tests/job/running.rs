//! What tools other than the command need: another module for the same job, and a job as plain data.

use spirloom::Context;
use spirloom_job::{Argument, Job};

use crate::refused;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");

fn add_with(from: &str, to: &str) -> Job {
    let path = format!("{EXAMPLES}/add.toml");
    Job::parse(&spirloom_job::read_text(path.as_ref()).unwrap().replace(from, to), path).unwrap()
}

#[test]
fn the_module_can_be_replaced() {
    let mut job = add_with("add.cl", "absent.spv");
    refused(job.run(&Context::default()), "cannot read");
    job.set_module(std::fs::read(format!("{EXAMPLES}/add.spv")).unwrap());
    assert!(job.run(&Context::default()).unwrap().passed());
}

#[test]
fn an_unmet_expectation_is_an_outcome_and_leaves_the_job_as_it_was() {
    let job = add_with("[8, 14, 8]", "[8, 15, 8]");
    let outcome = job.run(&Context::default()).unwrap();
    assert!(!outcome.passed());
    assert_eq!(outcome.unmet[0].message(), "`sum` is not as expected: 1 of 3 numbers differs\n[1] is 14, expected 15");
    assert_eq!(outcome.buffer("sum").unwrap().data.bytes(), [8, 0, 0, 0, 14, 0, 0, 0, 8, 0, 0, 0]);
    assert_eq!(job.buffers()[2].data.bytes(), [0; 12]);
}

#[test]
fn a_plan_has_every_argument_in_order_and_as_bytes() {
    let plan = Job::load(format!("{EXAMPLES}/mandelbrot.toml")).unwrap().resolve(&Context::default()).unwrap();
    assert!(spirloom::Program::build(&Context::default(), &plan.module).unwrap().kernel("mandelbrot").is_ok());
    let [launch] = &plan.launches[..] else { panic!("{:?}", plan.launches) };
    assert_eq!((launch.kernel.as_str(), &launch.global[..]), ("mandelbrot", &[1200, 800][..]));
    let [Argument::Buffer(0), Argument::Value(centre), Argument::Value(span), Argument::Value(limit)] =
        &launch.args[..]
    else {
        panic!("{:?}", launch.args)
    };
    assert_eq!(*centre, [(-0.65f32).to_le_bytes(), [0; 4]].concat());
    assert_eq!((&span[..], &limit[..]), (&3.6f32.to_le_bytes()[..], &400i32.to_le_bytes()[..]));
}

#[test]
fn a_kernel_decides_its_sub_groups_before_the_job_and_the_job_before_the_device() {
    let folder = tempfile::tempdir().unwrap();
    let body = "(global uint *out) { *out = sub_group_reduce_add(1); }";
    let source = format!("kernel void any{body} __attribute__((intel_reqd_sub_group_size(8))) kernel void eight{body}");
    std::fs::write(folder.path().join("k.cl"), source).unwrap();
    let context = Context::new(spirloom::Device::default().with_sub_group_size(32).unwrap());
    let size = |setting: &str, kernel: &str| {
        let text = format!(
            "module = 'k.cl'\n{setting}\nbuffers.out = {{ type = 'uint', len = 1 }}\n\
             launch = [{{ kernel = '{kernel}', global = 64, local = 64, args = ['out'] }}]"
        );
        let outcome = Job::parse(&text, folder.path().join("job.toml"))?.run(&context)?;
        Ok(outcome.buffer("out").unwrap().data.bytes()[0])
    };
    assert_eq!(size("", "any").unwrap(), 32);
    assert_eq!(size("sub_group_size = 64", "any").unwrap(), 64);
    assert_eq!(size("sub_group_size = 64", "eight").unwrap(), 8);
    refused(size("sub_group_size = 128", "any"), "a power of two up to 64");
}
