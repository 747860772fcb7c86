//! Commands run beside the client, on the driver's threads.

use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::SeqCst};
use std::thread::ThreadId;

use crate::client::*;
use crate::process::{in_child, output_of_child};

/// A launch that runs until it is let go.
pub struct Spinner {
    pub event: cl_event,
    pub stop: &'static AtomicI32,
}

impl Spinner {
    /// Returns once the kernel is running.
    pub fn start(client: &Client) -> Spinner {
        let flags = lasting(<[AtomicI32; 2]>::default());
        let buffer = create!(clCreateBuffer(client.context, CL_MEM_USE_HOST_PTR, 8, to_c(flags))).unwrap();
        // Atomic operations are atomic with the host's only in SVM. Here even a load could undo the host's store.
        let source = "kernel void k(global volatile int *f) { f[0] = 1; while (!f[1]); }";
        let event = client.launch(client.compiled(source, buffer), 1, &[]);
        eventually(|| flags[0].load(SeqCst) == 1);
        Spinner { event, stop: &flags[1] }
    }

    pub fn stop(self) {
        assert_eq!(status(self.event), CL_RUNNING);
        self.stop.store(1, SeqCst);
        assert_eq!(ending(self.event), CL_COMPLETE);
    }
}

#[test]
fn independent_commands_run_side_by_side_with_no_further_call() {
    in_child(&[("SPIRLOOM_THREADS", "3")], || {
        let client = Client::with_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        [&client, &client, &client.beside()].map(Spinner::start).into_iter().for_each(Spinner::stop);
    });
}

#[test]
fn a_caller_runs_what_it_waits_for_while_every_thread_is_busy() {
    in_child(&[("SPIRLOOM_THREADS", "2")], || {
        let client = Client::new();
        let spinners = [(); 2].map(|()| Spinner::start(&client.beside()));
        let buffer = client.buffer(&vec![1; many(1 << 20)]);
        let kernel = client.kernel(c"add", buffer);
        set(kernel, 1, 2);
        marker(client.queue, &[client.beside().launch(kernel, many(1 << 20), &[])]);
        client.expect(buffer, [3; 100]);
        spinners.into_iter().for_each(Spinner::stop);
    });
}

#[test]
fn a_callback_comes_from_another_thread_and_may_wait_for_the_callers_lock() {
    extern "C" fn note(_: cl_event, _: cl_int, callers: *mut c_void) {
        from_c::<Mutex<Vec<ThreadId>>>(callers).lock().unwrap().push(std::thread::current().id());
    }
    in_child(&[], || {
        let (client, callers) = (Client::new(), lasting(Mutex::new(Vec::<ThreadId>::new())));
        let held = callers.lock().unwrap();
        for _ in 0..1000 {
            let event = marker(client.queue, &[]);
            ok!(clSetEventCallback(event, CL_COMPLETE, Some(note), to_c(callers)));
            ok!(clFinish(client.queue));
            ok!(clSetEventCallback(event, CL_COMPLETE, Some(note), to_c(callers)));
        }
        drop(held);
        eventually(|| callers.lock().unwrap().len() == 2000);
        assert!(!callers.lock().unwrap().contains(&std::thread::current().id()));
    });
}

#[test]
fn a_destructor_and_a_report_may_wait_for_a_lock_that_is_held_across_a_wait() {
    extern "C" fn note(_: cl_mem, is_freed: *mut c_void) {
        *from_c::<Mutex<bool>>(is_freed).lock().unwrap() = true;
    }
    // With the pool's threads busy, the commands can run only on this one.
    in_child(&[("SPIRLOOM_THREADS", "2")], || {
        let (client, is_freed) = (Client::new(), lasting(Mutex::new(false)));
        let spinners = [(); 2].map(|()| Spinner::start(&client.beside()));
        let (buffer, held) = (client.buffer(&[0u8]), (is_freed.lock().unwrap(), client.reports.lock().unwrap()));
        ok!(clSetMemObjectDestructorCallback(buffer, Some(note), to_c(is_freed)));
        ok!(clEnqueueFillBuffer(client.queue, buffer, to_c(&1u8), 1, 0, 1, 0, null(), null_mut()));
        ok!(clReleaseMemObject(buffer));
        crate::faults::fault(&client, &[]);
        assert_eq!(cl!(clFinish(client.queue)), CL_OUT_OF_RESOURCES);
        drop(held);
        eventually(|| *is_freed.lock().unwrap());
        assert!(client.take_report().contains("shift_left"));
        spinners.into_iter().for_each(Spinner::stop);
    });
}

#[test]
fn the_destructor_of_a_part_comes_before_that_of_its_buffer_however_late() {
    extern "C" fn note<const N: u8>(_: cl_mem, order: *mut c_void) {
        from_c::<Mutex<Vec<u8>>>(order).lock().unwrap().push(N);
    }
    extern "C" fn hold_up(_: cl_event, _: cl_int, gate: *mut c_void) {
        drop(from_c::<Mutex<()>>(gate).lock());
    }
    in_child(&[], || {
        let (client, order, gate) = (Client::new(), lasting(Mutex::new(Vec::<u8>::new())), lasting(Mutex::new(())));
        let (whole, region, closed) = (client.buffer(&[0u8; 256]), [0usize, 128], gate.lock().unwrap());
        let part = create!(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, to_c(&region))).unwrap();
        ok!(clSetMemObjectDestructorCallback(part, Some(note::<1>), to_c(order)));
        ok!(clSetMemObjectDestructorCallback(whole, Some(note::<2>), to_c(order)));
        let start = create!(clCreateUserEvent(client.context)).unwrap();
        ok!(clSetEventCallback(start, CL_COMPLETE, Some(hold_up), to_c(gate)));
        ok!(clEnqueueFillBuffer(client.queue, part, to_c(&1u8), 1, 0, 1, 1, &raw const start, null_mut()));
        ok!(clReleaseMemObject(part));
        ok!(clSetUserEventStatus(start, CL_COMPLETE));
        ok!(clFinish(client.queue));
        ok!(clReleaseMemObject(whole));
        drop(closed);
        eventually(|| order.lock().unwrap().len() == 2);
        assert_eq!(*order.lock().unwrap(), [1, 2]);
    });
}

#[test]
fn a_callback_may_make_a_blocking_call() {
    extern "C" fn read(_: cl_event, _: cl_int, shared: *mut c_void) {
        let (client, seen) = from_c::<(Client, AtomicI32)>(shared);
        seen.store(client.read::<i32, 1>(client.buffer(&[7]))[0], SeqCst);
    }
    let shared = lasting((Client::new(), AtomicI32::new(0)));
    ok!(clSetEventCallback(marker(shared.0.queue, &[]), CL_COMPLETE, Some(read), to_c(shared)));
    eventually(|| shared.1.load(SeqCst) == 7);
}

#[test]
fn a_wait_ends_although_callbacks_keep_the_queue_full() {
    extern "C" fn feed(event: cl_event, _: cl_int, shared: *mut c_void) {
        let (client, fed, stop) = from_c::<(Client, AtomicUsize, AtomicUsize)>(shared);
        ok!(clReleaseEvent(event));
        if stop.load(SeqCst) == 0 {
            fed.fetch_add(1, SeqCst);
            ok!(clSetEventCallback(marker(client.queue, &[]), CL_COMPLETE, Some(feed), shared));
        }
    }
    let shared = lasting((Client::new(), AtomicUsize::new(0), AtomicUsize::new(0)));
    (0..3).for_each(|_| feed(marker(shared.0.queue, &[]), CL_COMPLETE, to_c(shared)));
    ok!(clFinish(shared.0.queue));
    let before = shared.1.load(SeqCst);
    eventually(|| shared.1.load(SeqCst) > before + 10);
    shared.2.store(1, SeqCst);
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_barriers_take_memory_in_proportion() {
    in_child(&[], || {
        const COMMANDS: usize = 20_000;
        let client = Client::with_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let (gate, before) = (client.user_event(), crate::process::figure("VmHWM"));
        for _ in 0..many(COMMANDS) / 4 {
            ok!(clEnqueueMarkerWithWaitList(client.queue, 1, &gate, null_mut()));
            ok!(clEnqueueMarkerWithWaitList(client.queue, 0, null(), null_mut()));
            ok!(clEnqueueBarrierWithWaitList(client.queue, 1, &gate, null_mut()));
            ok!(clEnqueueBarrier(client.queue));
        }
        ok!(clSetUserEventStatus(gate, CL_COMPLETE));
        ok!(clFinish(client.queue));
        let kibibytes = crate::process::figure("VmHWM") - before;
        assert!(kibibytes < 3 * COMMANDS, "{kibibytes}");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn large_launches_share_the_pools_threads_which_take_no_signal_and_retire() {
    fn deaf_threads() -> usize {
        let tasks = std::fs::read_dir("/proc/self/task").unwrap().map(|task| task.unwrap().path().join("status"));
        // Only the driver's count: any other thread is deaf for a moment while it starts one.
        let all = tasks.filter_map(|task| std::fs::read_to_string(task).ok());
        let masks = all.filter(|status| status.starts_with("Name:\tspirloom\n")).filter_map(|status| {
            u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigBlk:\t"))?, 16).ok()
        });
        masks.filter(|mask| mask >> (libc::SIGINT - 1) & 1 == 1).count()
    }
    in_child(&[("SPIRLOOM_THREADS", "3")], || {
        let before = crate::process::figure("Threads");
        let (client, (size, launches)) = (Client::new(), if EMULATOR.is_some() { (1 << 19, 2) } else { (1 << 21, 8) });
        let buffer = client.buffer(&vec![0; size]);
        let kernel = client.kernel(c"add", buffer);
        set(kernel, 1, 1);
        (0..launches).for_each(|_| _ = client.launch(kernel, size, &[]));
        client.expect(buffer, [launches; 100]);
        // A thread may start between the two counts.
        eventually(|| {
            let deaf = deaf_threads();
            (2..=3).contains(&deaf) && crate::process::figure("Threads") == before + deaf
        });
        eventually(|| crate::process::figure("Threads") == before);
        assert_eq!(ending(client.launch(kernel, 1, &[])), CL_COMPLETE);
    });
}

fn launches_count_together() {
    let client = Client::new();
    let (buffer, gate) = (client.buffer(&[0]), client.user_event());
    let kernel = client.compiled("kernel void k(global int *n, int turns) { while (turns--) atomic_inc(n); }", buffer);
    let turns = many(20_000) as i32;
    set(kernel, 1, turns);
    let events = [(); 8].map(|()| client.beside().launch(kernel, 8, &[gate]));
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    events.iter().rev().for_each(|event| ok!(clWaitForEvents(1, event)));
    client.expect(buffer, [8 * 8 * turns]);
}

#[test]
fn atomics_hold_between_launches() {
    in_child(&[("SPIRLOOM_THREADS", "4")], launches_count_together);
}

#[test]
fn atomics_hold_between_launches_on_one_core() {
    in_child(&[("SPIRLOOM_THREADS", "1")], launches_count_together);
}

#[test]
fn launches_print_whole_lines_in_their_own_order() {
    const LINES: usize = 5000;
    let body = || {
        let client = Client::new();
        let source =
            r#"kernel void k(global int *tag) { printf("@%d", *tag); printf(" %d\n", (int)get_global_id(0)); }"#;
        let (kernels, gate) =
            ([0, 1, 2].map(|tag| client.compiled(source, client.buffer(&[tag]))), client.user_event());
        let events = kernels.map(|kernel| client.beside().launch(kernel, many(LINES), &[gate]));
        println!();
        ok!(clSetUserEventStatus(gate, CL_COMPLETE));
        ok!(clWaitForEvents(3, events.as_ptr()));
    };
    let Some([stdout, _]) = output_of_child(&[("SPIRLOOM_THREADS", "4")], body) else { return };
    for tag in ["@0 ", "@1 ", "@2 "] {
        assert!(stdout.lines().filter_map(|line| line.strip_prefix(tag)?.parse::<usize>().ok()).eq(0..many(LINES)));
    }
}
