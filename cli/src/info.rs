//! `spirloom info` and `spirloom self-test`: what the device is, and whether it works on this machine.

use indicatif::HumanBytes;
use serde_json::{Map, Value, json};
use spirloom::{Limit, Platform, Scalar};
use spirloom_job::Result;

use crate::engine::Engine;
use crate::status::Status;
use crate::stdout::say;

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: Engine,
}

const SCALARS: [(&str, Scalar); 7] = [
    ("char", Scalar::Int8),
    ("short", Scalar::Int16),
    ("int", Scalar::Int32),
    ("long", Scalar::Int64),
    ("half", Scalar::Float16),
    ("float", Scalar::Float32),
    ("double", Scalar::Float64),
];

pub fn info(args: &Args) -> Result<Status> {
    let (platform, context) = (Platform::get(), args.engine.context());
    let device = context.device();
    let versions = device.spirv_versions();
    let versions = [versions.start(), versions.end()].map(|(major, minor)| format!("{major}.{minor}"));
    let widths = SCALARS.map(|(name, scalar)| (name, device.vector_width(scalar)));
    let extensions: Vec<&str> = device.extensions().collect();
    let limits = || Limit::ALL.iter().map(|&limit| (limit.name(), device.limit(limit)));
    let listed: Vec<String> = limits().map(|(name, value)| format!("{name}={value}")).collect();
    let next_line = format!("\n{:21}", "");

    let plain = |text: String| (json!(text), text);
    let count = |count: usize| (json!(count), count.to_string());
    let size = |bytes: u64| (json!(bytes), HumanBytes(bytes).to_string());
    let rows = [
        ("Platform", plain(platform.name().to_owned())),
        ("Version", plain(platform.version().to_owned())),
        ("Device", plain(device.name().to_owned())),
        ("SIMD", plain(device.simd().to_string())),
        ("Compute units", count(device.compute_units())),
        ("Threads", count(context.threads())),
        ("SPIR-V versions", (json!(versions), versions.join(" to "))),
        ("Max work-group size", count(device.max_work_group_size())),
        ("Sub-group size", count(device.sub_group_size())),
        ("Max buffer size", size(device.max_buffer_size())),
        ("Local memory", size(device.local_memory_size())),
        ("Private memory", size(device.private_memory_size())),
        ("Vector widths", (Value::from_iter(widths), widths.map(|(name, width)| format!("{name} {width}")).join(", "))),
        ("Limits", (Value::from_iter(limits()), listed.join(&next_line))),
        ("Extensions", (json!(extensions), extensions.join(&next_line))),
    ];
    if args.json {
        let key = |title: &str| title.to_lowercase().replace("spir-v", "spirv").replace([' ', '-'], "_");
        say!("{:#}", Value::Object(Map::from_iter(rows.map(|(title, (value, _))| (key(title), value)))));
    } else {
        rows.iter().for_each(|(title, (_, text))| say!("{title:21}{text}"));
    }
    Ok(Status::Passed)
}

pub fn self_test(args: &Args) -> Result<Status> {
    let tests = spirloom::self_test(&args.engine.context());
    let failed = tests.iter().filter(|test| !test.passed()).count();
    let passed = tests.len() - failed;
    if args.json {
        let tests =
            tests.iter().map(|test| json!({ "name": test.name(), "passed": test.passed(), "detail": test.detail() }));
        say!("{:#}", json!({ "tests": Value::from_iter(tests), "passed": passed, "failed": failed }));
    } else {
        for test in &tests {
            say!("{:7}{}: {}", if test.passed() { "ok" } else { "FAILED" }, test.name(), test.detail());
        }
        say!("{passed} passed, {failed} failed");
    }
    Ok(if failed == 0 { Status::Passed } else { Status::Failed })
}
