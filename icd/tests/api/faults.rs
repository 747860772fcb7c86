//! How a client learns of a fault.

use crate::client::*;
use crate::process::in_child;

/// Launches a kernel that writes past the end of a buffer.
pub fn fault(client: &Client, after: &[cl_event]) -> cl_event {
    let kernel = client.kernel(c"shift_left", client.buffer(&[0]));
    set(kernel, 1, client.buffer(&[1, 2, 3]));
    client.launch(kernel, 2, after)
}

#[test]
fn a_fault_fails_its_event_and_reaches_the_callback() {
    let client = Client::new();
    let event = fault(&client, &[]);
    assert_eq!(cl!(clWaitForEvents(1, &event)), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_eq!(status(event), CL_OUT_OF_RESOURCES);
    let report = client.take_report();
    for part in ["shift_left", "write past the end of `output`", "kernels.cl:7"] {
        assert!(report.contains(part), "{report}");
    }
    ok!(clFinish(client.queue));
}

#[test]
fn faults_fail_the_next_blocking_call_once() {
    for properties in [0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE] {
        let client = Client::with_queue(properties);
        let (queue, buffer, mut value) = (client.queue, client.buffer(&[5]), 5);
        let host = (&raw mut value).cast();
        let map = || create!(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, 0, null(), null_mut()));
        let calls: [&dyn Fn() -> cl_int; 5] = [
            &|| cl!(clFinish(queue)),
            &|| cl!(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, host, 0, null(), null_mut())),
            &|| cl!(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, host, 0, null(), null_mut())),
            &|| map().err().unwrap_or(CL_SUCCESS),
            &|| cl!(clWaitForEvents(1, &marker(queue, &[]))),
        ];
        for (index, call) in calls.into_iter().enumerate() {
            let faults = [(); 2].map(|()| fault(&client, &[]));
            // Out of order, a blocking call answers only for the faults that have happened.
            assert!(properties == 0 || faults.map(ending) == [CL_OUT_OF_RESOURCES; 2]);
            ok!(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, host, 0, null(), null_mut()));
            ok!(clFinish(Client::new().queue));
            let error = if index == 0 { CL_OUT_OF_RESOURCES } else { CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST };
            assert_eq!([call(), call()], [error, CL_SUCCESS]);
        }
        ok!(clFinish(queue));
        assert_eq!(query!(clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT)), Ok(vec![1u32]));
    }
}

#[test]
fn waiting_for_an_earlier_command_leaves_the_fault_for_later() {
    let client = Client::new();
    let earlier = marker(client.queue, &[]);
    fault(&client, &[]);
    ok!(clWaitForEvents(1, &earlier));
    assert_eq!(cl!(clFinish(client.queue)), CL_OUT_OF_RESOURCES);
}

#[test]
fn a_fault_reaches_another_queue_whose_command_it_stops() {
    let client = Client::new();
    let other = create!(clCreateCommandQueue(client.context, device(), 0)).unwrap();
    let gate = client.user_event();
    let failed = marker(client.queue, &[fault(&client, &[gate])]);
    marker(other, &[failed]);
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_eq!([(); 2].map(|()| cl!(clFinish(other))), [CL_OUT_OF_RESOURCES, CL_SUCCESS]);
    marker(other, &[failed]);
    assert_eq!(cl!(clFinish(other)), CL_OUT_OF_RESOURCES);
}

#[test]
fn a_fault_is_printed_and_noted_for_exec() {
    let findings = tempfile::NamedTempFile::new().unwrap();
    let variables = [("SPIRLOOM_EXEC_FINDINGS", findings.path().to_str().unwrap())];
    let Some(stderr) = in_child(&variables, || _ = fault(&Client::new(), &[])) else { return };
    assert!(stderr.contains("kernels.cl:7"), "{stderr}");
    assert_ne!(findings.as_file().metadata().unwrap().len(), 0);
}

#[test]
fn names_from_a_module_reach_the_terminal_as_text() {
    let body = || {
        let client = Client::new();
        let mut module = KERNELS.to_vec();
        while let Some(start) = module.windows(7).position(|name| name == b"kernels") {
            module[start..][..7].copy_from_slice("\x1b[2J\u{9b}\r".as_bytes());
        }
        let program = client.il(&module);
        assert_eq!(build(program, c""), CL_SUCCESS);
        let kernel = kernel_of(program, c"halve");
        set(kernel, 0, null_mut::<u8>());
        ending(client.launch(kernel, 1, &[]));
        eprintln!("{}", client.take_report());
    };
    let Some(stderr) = in_child(&[("SPIRLOOM_THREADS", "\x1b[2J")], body) else { return };
    assert_eq!(stderr.to_lowercase().matches("[2j").count(), 3, "{stderr}");
    assert!(!stderr.contains(['\x1b', '\u{9b}', '\r']), "{stderr:?}");
}

const FIRST_HALF: i32 = i32::from_ne_bytes([3, 4, 0, 0]);

/// Launches `shift_left`, whose last work-item finds only the first half of an integer, through two kernel objects.
fn read_past_the_end(client: &Client) -> (cl_int, [i32; 2]) {
    let input = client.buffer(&bytemuck::bytes_of(&[1, 2, FIRST_HALF])[..10]);
    let (program, output) = (client.il(KERNELS), client.buffer(&[9, 9]));
    assert_eq!(build(program, c""), CL_SUCCESS);
    for kernel in [(); 2].map(|()| kernel_of(program, c"shift_left")) {
        set(kernel, 0, output);
        set(kernel, 1, input);
        client.launch(kernel, 2, &[]);
    }
    (cl!(clFinish(client.queue)), client.read(output))
}

#[test]
fn a_stray_read_gives_what_is_in_range_and_warns_once_for_each_kernel() {
    let body = || (0..2).for_each(|_| assert_eq!(read_past_the_end(&Client::new()), (CL_SUCCESS, [2, FIRST_HALF])));
    let Some(stderr) = in_child(&[], body) else { return };
    let counts =
        ["warning: read past the end of `input`", "kernels.cl:7", "error"].map(|it| stderr.matches(it).count());
    assert_eq!(counts, [2, 2, 0], "{stderr}");
}

#[test]
fn a_stray_read_is_a_fault_on_request() {
    let body = || assert_eq!(read_past_the_end(&Client::new()).0, CL_OUT_OF_RESOURCES);
    in_child(&[("SPIRLOOM_OUT_OF_BOUNDS", "fault")], body);
}

#[test]
fn a_stray_write_is_dropped_on_request() {
    let body = || {
        let client = Client::new();
        fault(&client, &[]);
        assert_eq!(read_past_the_end(&client), (CL_SUCCESS, [2, FIRST_HALF]));
    };
    let Some(stderr) = in_child(&[("SPIRLOOM_OUT_OF_BOUNDS", "ignore")], body) else { return };
    assert!(stderr.contains("warning: write past the end") && !stderr.contains("error"), "{stderr}");
}

#[test]
fn a_read_through_null_is_a_fault() {
    let client = Client::new();
    let kernel = client.kernel(c"shift_left", client.buffer(&[0]));
    set(kernel, 1, null_mut::<u8>());
    client.launch(kernel, 1, &[]);
    assert_eq!(cl!(clFinish(client.queue)), CL_OUT_OF_RESOURCES);
}
