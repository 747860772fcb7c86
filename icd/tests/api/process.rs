//! What depends on the environment or concerns the whole process. Each test runs again as a child of itself.

use std::ffi::OsString;

use crate::client::*;

const MARK: &str = "IS_TEST_CHILD";

pub fn is_child() -> bool {
    std::env::var_os(MARK).is_some()
}

/// Runs `body` in a process that has only these variables, and returns its standard error. The child gets `None`.
pub fn in_child(variables: &[(&str, &str)], body: fn()) -> Option<String> {
    output_of_child(variables, body).map(|[_, stderr]| stderr)
}

/// The same, with its standard output first.
pub fn output_of_child(variables: &[(&str, &str)], body: fn()) -> Option<[String; 2]> {
    const KEPT: [&str; 4] = ["ASAN_OPTIONS", "TSAN_OPTIONS", "TEST_EMULATOR", "SystemRoot"];
    if is_child() {
        body();
        return None;
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let mut words: Vec<OsString> = EMULATOR.iter().flat_map(|words| words.split(' ')).map(Into::into).collect();
    words.push(std::env::current_exe().unwrap().into());
    let mut child = std::process::Command::new(&words[0]);
    child.args(&words[1..]);
    child.args([&test, "--exact", "--include-ignored", "--nocapture"]).env_clear().env(MARK, "1");
    child.envs(std::env::vars_os().filter(|(name, _)| KEPT.iter().any(|kept| name.eq_ignore_ascii_case(kept))));
    let output = child.envs(variables.iter().copied()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success() && stdout.contains("1 passed"), "{}\n{stdout}{stderr}", output.status);
    Some([stdout, stderr])
}

/// One of the numbers that Linux gives about this process.
#[cfg(target_os = "linux")]
pub fn figure(name: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')).unwrap();
    line.split_whitespace().next().unwrap().parse().unwrap()
}

/// Enough work-items to keep several threads busy.
pub fn runs_spirv() {
    let client = Client::new();
    let buffer = client.buffer(&vec![1; many(1 << 20)]);
    let kernel = client.kernel(c"add", buffer);
    set(kernel, 1, 2);
    assert_eq!(ending(client.launch(kernel, many(1 << 20), &[])), CL_COMPLETE);
    client.expect(buffer, [3; 100]);
}

#[test]
fn an_empty_environment_has_one_platform_and_one_device() {
    in_child(&[], || {
        let (mut platforms, mut devices) = (0, 0);
        ok!(clGetPlatformIDs(0, null_mut(), &mut platforms));
        ok!(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, null_mut(), &mut devices));
        assert_eq!((platforms, devices), (1, 1));
        runs_spirv();
    });
}

#[test]
fn source_builds_with_no_other_program_and_nowhere_to_write() {
    in_child(&[("PATH", "/nonexistent"), ("HOME", "/dev/null"), ("TMPDIR", "/dev/null")], || {
        assert_eq!(query!(clGetDeviceInfo(device(), CL_DEVICE_COMPILER_AVAILABLE)), Ok(vec![CL_TRUE]));
        let client = Client::new();
        assert_eq!(build(client.source("kernel void k(void) {}"), c""), CL_SUCCESS);
        assert_eq!(build(client.source("nonsense"), c""), CL_BUILD_PROGRAM_FAILURE);
    });
}

#[test]
fn settings_choose_the_type_and_the_workers() {
    in_child(&[("SPIRLOOM_DEVICE_TYPE", "gpu"), ("SPIRLOOM_THREADS", "3")], || {
        assert!(create!(clCreateContextFromType(null(), CL_DEVICE_TYPE_GPU, None, null_mut())).is_ok());
        assert_eq!(
            create!(clCreateContextFromType(null(), CL_DEVICE_TYPE_CPU, None, null_mut())),
            Err(CL_DEVICE_NOT_FOUND)
        );
        assert_eq!(query!(clGetDeviceInfo(device(), CL_DEVICE_MAX_COMPUTE_UNITS)), Ok(vec![3u32]));
    });
}

#[test]
fn a_bad_setting_is_reported_and_does_no_harm() {
    let Some(stderr) = in_child(&[("SPIRLOOM_THREADS", "many")], runs_spirv) else { return };
    assert!(stderr.contains("SPIRLOOM_THREADS=many"), "{stderr}");
}

/// What `reverse` makes of four values when its local memory has room for one.
fn reverses_with_too_little_local_memory() -> (cl_int, [i32; 4]) {
    let client = Client::new();
    let buffer = client.buffer(&[1, 2, 3, 4]);
    let kernel = client.kernel(c"reverse", buffer);
    ok!(clSetKernelArg(kernel, 1, 4, null()));
    client.launch(kernel, 4, &[]);
    (cl!(clFinish(client.queue)), client.read(buffer))
}

#[test]
fn a_short_local_argument_is_a_fault() {
    in_child(&[], || assert_eq!(reverses_with_too_little_local_memory().0, CL_OUT_OF_RESOURCES));
}

#[test]
fn a_short_local_argument_is_padded_when_overruns_are_ignored() {
    let body = || assert_eq!(reverses_with_too_little_local_memory(), (CL_SUCCESS, [4, 3, 2, 1]));
    in_child(&[("SPIRLOOM_OUT_OF_BOUNDS", "ignore")], body);
}

fn local_memory_can_be_filled(limit: usize) {
    let client = Client::new();
    assert_eq!(query!(clGetDeviceInfo(device(), CL_DEVICE_LOCAL_MEM_SIZE)), Ok(vec![limit as u64]));
    let kernel = client.kernel(c"reverse", client.buffer(&[1, 2, 3, 4]));
    for (size, expected) in [(limit, CL_SUCCESS), (limit + 1, CL_OUT_OF_RESOURCES)] {
        ok!(clSetKernelArg(kernel, 1, size, null()));
        assert_eq!(
            cl!(clEnqueueNDRangeKernel(client.queue, kernel, 1, null(), &4, &4, 0, null(), null_mut())),
            expected
        );
        ok!(clFinish(client.queue));
    }
}

#[test]
fn the_size_of_local_memory_may_have_a_unit() {
    in_child(&[("SPIRLOOM_LOCAL_MEMORY", "48K")], || local_memory_can_be_filled(48 << 10));
}

#[test]
fn a_local_argument_is_not_refused_for_its_padding() {
    let variables = [("SPIRLOOM_LOCAL_MEMORY", "1008"), ("SPIRLOOM_OUT_OF_BOUNDS", "ignore")];
    in_child(&variables, || local_memory_can_be_filled(1008));
}

#[test]
#[cfg(target_os = "linux")]
fn a_context_starts_no_thread_and_handles_no_signal_and_a_fork_can_launch() {
    in_child(&[("SPIRLOOM_THREADS", "4")], || {
        let threads_and_handlers = || {
            let status = std::fs::read_to_string("/proc/self/status").unwrap();
            status.lines().filter(|line| line.starts_with("Threads") || line.starts_with("SigCgt")).collect::<String>()
        };
        let before = threads_and_handlers();
        let _client = Client::new();
        assert_eq!(threads_and_handlers(), before);
        crate::forks::in_fork(runs_spirv);
        // The parent's workers do not exist in a child.
        runs_spirv();
        crate::forks::in_fork(runs_spirv);
    });
}
