//! The checker, the profiler and the debugger on an unmodified client, and a device that imitates a smaller one.

use crate::client::*;
use crate::process::in_child;

pub const CHECK: (&str, &str) = ("SPIRLOOM_CHECK", "1");

/// Launches `shift_left` twice over four work-items, and releases everything but `kept` buffers.
fn shift(flags: [cl_mem_flags; 2], len: usize, kept: usize) {
    let client = Client::new();
    let zeros = vec![0; len];
    let buffers = flags.map(|it| {
        create!(clCreateBuffer(client.context, it | CL_MEM_COPY_HOST_PTR, 4 * len, to_c(&zeros[..]))).unwrap()
    });
    let kernel = client.kernel(c"shift_left", buffers[0]);
    set(kernel, 1, buffers[1]);
    for event in [(); 2].map(|()| client.launch(kernel, 4, &[])) {
        assert_eq!(ending(event), CL_COMPLETE);
        ok!(clReleaseEvent(event));
    }
    buffers[kept..].iter().for_each(|&buffer| ok!(clReleaseMemObject(buffer)));
    ok!(clReleaseKernel(kernel));
    ok!(clReleaseCommandQueue(client.queue));
    ok!(clReleaseContext(client.context));
}

#[test]
fn a_correct_program_gets_no_report() {
    let Some(stderr) = in_child(&[CHECK], || shift([CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY], 5, 0)) else { return };
    assert_eq!(stderr, "");
}

#[test]
fn each_mistake_is_reported_once_and_leaks_at_the_end() {
    let Some(stderr) = in_child(&[CHECK], || shift([CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY], 4, 2)) else { return };
    let reports: Vec<&str> = stderr.lines().filter_map(|line| line.strip_prefix("spirloom: ")).collect();
    let expected = [
        "error[out-of-bounds]: read past the end of `input`",
        "error[write-only]: read from `input`, which is write-only",
        "error[read-only]: write to `output`, which is read-only",
        "warning[leak]: OpenCL objects were never released: 2 `cl_mem`",
    ];
    assert_eq!(reports, expected, "{stderr}");
}

#[test]
fn classes_can_be_allowed() {
    let variables = [CHECK, ("SPIRLOOM_ALLOW", "leak, out-of-bounds")];
    let Some(stderr) = in_child(&variables, || shift([0; 2], 4, 2)) else { return };
    assert_eq!(stderr, "");
}

#[test]
fn a_report_quotes_source_that_is_in_no_file() {
    let body = || {
        let client = Client::new();
        let program = client.source("kernel void k(global int *out) {\n    int total;\n    *out = total + 1;\n}");
        assert_eq!(build(program, c""), CL_SUCCESS);
        client.apply(program, c"k", [0]);
    };
    let Some(stderr) = in_child(&[CHECK], body) else { return };
    assert!(
        stderr.contains("from `total` is stored to `out`") && stderr.contains("3 |     *out = total + 1;"),
        "{stderr}"
    );
}

#[test]
fn the_profile_of_every_launch_comes_at_the_end() {
    let Some(stderr) = in_child(&[("SPIRLOOM_PROFILE", "1")], || shift([0; 2], 5, 0)) else { return };
    assert!(stderr.contains("`shift_left`: 2 launches, 8 work-items") && stderr.contains("contiguous"), "{stderr}");
}

#[test]
fn the_debugger_takes_commands_and_then_lets_the_program_go() {
    let commands = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&commands, "break 7 item 2\ncontinue\nprint input[4]\n").unwrap();
    let variables = [("SPIRLOOM_DEBUG", "1"), ("SPIRLOOM_DEBUG_COMMANDS", commands.path().to_str().unwrap())];
    let Some(stderr) = in_child(&variables, || shift([0; 2], 5, 0)) else { return };
    assert!(
        stderr.contains("Work-item (2, 0, 0)") && stderr.ends_with("input[4] = 0\n(spirloom) detach\n"),
        "{stderr}"
    );
}

#[test]
fn the_debugger_goes_back_as_far_as_the_start_of_a_launch() {
    let commands = tempfile::NamedTempFile::new().unwrap();
    let script = "break 3\ncontinue\ncontinue\nreverse-continue\nprint *out\nset *out += 100\n";
    std::fs::write(&commands, script).unwrap();
    let variables = [("SPIRLOOM_DEBUG", "1"), ("SPIRLOOM_DEBUG_COMMANDS", commands.path().to_str().unwrap())];
    let body = || {
        let client = Client::new();
        let program = client.source("kernel void k(global uint *out) {\n    *out *= 2;\n    *out -= 3;\n}");
        assert_eq!(build(program, c""), CL_SUCCESS);
        assert_eq!(client.apply(program, c"k", [5]), [7]);
        assert_eq!(client.apply(program, c"k", [-1]), [(99 * 2) - 3]);
    };
    let Some(stderr) = in_child(&variables, body) else { return };
    assert!(stderr.contains("no way further back") && stderr.contains("*out = 4294967295\n"), "{stderr}");
}

#[test]
fn the_device_imitates_a_smaller_one() {
    in_child(
        &[("SPIRLOOM_MAX_GROUP_SIZE", "8"), ("SPIRLOOM_LOCAL_MEMORY", "1024"), ("SPIRLOOM_LIMITS", "printf-output=2M")],
        || {
            assert_eq!(query!(clGetDeviceInfo(device(), CL_DEVICE_MAX_WORK_GROUP_SIZE)), Ok(vec![8usize]));
            assert_eq!(query!(clGetDeviceInfo(device(), CL_DEVICE_LOCAL_MEM_SIZE)), Ok(vec![1024u64]));
            assert_eq!(query!(clGetDeviceInfo(device(), CL_DEVICE_PRINTF_BUFFER_SIZE)), Ok(vec![2usize << 20]));
            let client = Client::new();
            let kernel = client.kernel(c"halve", client.buffer(&[1f32]));
            let launch = |local| {
                cl!(clEnqueueNDRangeKernel(client.queue, kernel, 1, null(), &16, &local, 0, null(), null_mut()))
            };
            assert_eq!([8, 16].map(launch), [CL_SUCCESS, CL_INVALID_WORK_ITEM_SIZE]);
        },
    );
}

#[test]
fn exec_is_told_of_each_finding_in_a_line_of_json() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let variables = [CHECK, ("SPIRLOOM_EXEC_FINDINGS", file.path().to_str().unwrap())];
    let Some(stderr) = in_child(&variables, || shift([0; 2], 4, 1)) else { return };
    let lines = std::fs::read_to_string(&file).unwrap();
    let reports: Vec<serde_json::Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(reports.iter().map(|it| &it["finding"]["class"]).collect::<Vec<_>>(), ["out-of-bounds", "leak"]);
    assert!(reports.iter().all(|report| stderr.contains(report["rendered"].as_str().unwrap())));
}
