//! Ordering, user events, callbacks and profiling.

use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use crate::client::*;

extern "C" fn note(_: cl_event, status: cl_int, seen: *mut c_void) {
    from_c::<Mutex<Vec<cl_int>>>(seen).lock().unwrap().push(status);
}

#[test]
fn commands_wait_in_order_with_the_arguments_that_they_were_given() {
    let client = Client::new();
    let (buffer, gate) = (client.buffer(&[5]), client.user_event());
    let (add, remainder) = (client.kernel(c"add", buffer), client.kernel(c"remainder_by", buffer));
    set(add, 1, 10);
    set(remainder, 1, 4);
    let events = [client.launch(add, 1, &[gate]), client.launch(remainder, 1, &[])];
    set(add, 1, 1000);
    assert!(events.iter().all(|&event| status(event) > CL_RUNNING));
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_eq!(cl!(clSetUserEventStatus(gate, CL_COMPLETE)), CL_INVALID_OPERATION);
    client.expect(buffer, [(5 + 10) % 4]);
}

#[test]
fn an_out_of_order_queue_waits_only_at_barriers() {
    let client = Client::with_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    let (kernel, gate) = (client.kernel(c"halve", client.buffer(&[0f32])), client.user_event());
    marker(client.queue, &[gate]);
    assert_eq!(ending(client.launch(kernel, 1, &[])), CL_COMPLETE);
    ok!(clEnqueueBarrier(client.queue));
    let behind = client.launch(kernel, 1, &[]);
    assert_eq!(status(behind), CL_QUEUED);
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_eq!(ending(behind), CL_COMPLETE);
}

#[test]
fn a_failure_reaches_its_waiters_and_their_callbacks_and_spares_the_queue() {
    let (client, seen) = (Client::new(), lasting(Mutex::new(Vec::<cl_int>::new())));
    let (buffer, gate) = (client.buffer(&[8f32]), client.user_event());
    let event = client.launch(client.kernel(c"halve", buffer), 1, &[gate]);
    ok!(clSetEventCallback(event, CL_COMPLETE, Some(note), to_c(seen)));
    ok!(clSetUserEventStatus(gate, -1));
    ok!(clSetEventCallback(event, CL_RUNNING, Some(note), to_c(seen)));
    eventually(|| seen.lock().unwrap().len() == 2);
    assert_eq!(*seen.lock().unwrap(), [CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST; 2]);
    assert_eq!(cl!(clWaitForEvents(1, &event)), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    client.expect(buffer, [8f32]);
}

#[test]
fn callbacks_fire_for_each_status_in_order() {
    let (client, seen) = (Client::new(), lasting(Mutex::new(Vec::<cl_int>::new())));
    let gate = client.user_event();
    let event = marker(client.queue, &[gate]);
    for on in [CL_COMPLETE, CL_RUNNING, CL_SUBMITTED] {
        ok!(clSetEventCallback(event, on, Some(note), to_c(seen)));
    }
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    eventually(|| seen.lock().unwrap().len() == 3);
    assert_eq!(*seen.lock().unwrap(), [CL_SUBMITTED, CL_RUNNING, CL_COMPLETE]);
}

#[test]
fn a_callback_may_release_its_event_and_enqueue_the_next_step_without_end() {
    const STEPS: usize = 100_000;
    extern "C" fn step(event: cl_event, _: cl_int, shared: *mut c_void) {
        let (client, count) = from_c::<(Client, AtomicUsize)>(shared);
        assert_eq!(status(event), CL_COMPLETE);
        ok!(clReleaseEvent(event));
        if count.fetch_add(1, SeqCst) + 1 < many(STEPS) {
            ok!(clSetEventCallback(marker(client.queue, &[]), CL_COMPLETE, Some(step), shared));
        }
    }
    let shared = lasting((Client::new(), AtomicUsize::new(0)));
    let gate = shared.0.user_event();
    ok!(clSetEventCallback(marker(shared.0.queue, &[gate]), CL_COMPLETE, Some(step), to_c(shared)));
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    (0..=many(STEPS)).step_by(many(STEPS) / 10).for_each(|steps| eventually(|| shared.1.load(SeqCst) >= steps));
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let client = Client::new();
    let gate = client.user_event();
    let last = (0..many(100_000)).fold(gate, |previous, _| marker(client.queue, &[previous]));
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    ok!(clWaitForEvents(1, &last));
    assert_eq!(status(last), CL_COMPLETE);
}

#[test]
fn profiling_times_ascend_on_the_hosts_clock() {
    let time = |event, name| query!(clGetEventProfilingInfo(event, name)).map(|times: Vec<u64>| times[0]);
    let unprofiled = marker(Client::new().queue, &[]);
    ok!(clWaitForEvents(1, &unprofiled));
    assert_eq!(time(unprofiled, CL_PROFILING_COMMAND_END), Err(CL_PROFILING_INFO_NOT_AVAILABLE));
    let client = Client::with_queue(CL_QUEUE_PROFILING_ENABLE);
    let mut times = [0; 7];
    ok!(clGetHostTimer(device(), &mut times[0]));
    let event = marker(client.queue, &[]);
    ok!(clWaitForEvents(1, &event));
    ok!(clGetHostTimer(device(), &mut times[6]));
    (1..6).zip(CL_PROFILING_COMMAND_QUEUED..).for_each(|(index, name)| times[index] = time(event, name).unwrap());
    assert!(times.is_sorted(), "{times:?}");
}
