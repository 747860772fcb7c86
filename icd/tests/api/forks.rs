//! A process that forks with work in flight.

#![cfg(unix)]

use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

use crate::client::*;
use crate::process::{in_child, runs_spirv};
use crate::queues::Spinner;

pub fn in_fork(body: impl FnOnce()) {
    // SAFETY: the other threads are the driver's, or hold no lock that `body` needs. The child ends without unwinding.
    let exit_status = unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(60);
            libc::_exit(std::panic::catch_unwind(std::panic::AssertUnwindSafe(body)).is_err().into());
        }
        let mut exit_status = -1;
        libc::waitpid(child, &mut exit_status, 0);
        exit_status
    };
    assert_eq!(exit_status, 0);
}

#[test]
fn parent_and_child_each_finish_the_commands_that_were_waiting() {
    in_child(&[("SPIRLOOM_THREADS", "4")], || {
        let client = Client::new();
        let buffer = client.buffer(&vec![0; 1 << 18]);
        let kernel = client.kernel(c"add", buffer);
        set(kernel, 1, 1);
        for round in 1..=10 {
            let events = [(); 20].map(|()| client.launch(kernel, 1 << 18, &[]));
            ending(events[0]);
            in_fork(|| {
                assert_eq!(ending(events[19]), CL_COMPLETE);
                client.expect(buffer, [20 * round; 100]);
            });
        }
        client.expect(buffer, [200; 100]);
    });
}

#[test]
fn a_kernel_that_outlasts_a_fork_fails_in_the_child_alone() {
    let body = || {
        let client = Client::new();
        let spinner = Spinner::start(&client);
        in_fork(|| {
            assert_eq!([(); 2].map(|()| cl!(clFinish(client.queue))), [CL_OUT_OF_RESOURCES, CL_SUCCESS]);
            runs_spirv();
        });
        spinner.stop();
    };
    let Some(stderr) = in_child(&[("SPIRLOOM_THREADS", "1")], body) else { return };
    assert_eq!(stderr.matches("still running when the process forked").count(), 1, "{stderr}");
}

#[test]
fn a_child_takes_no_share_of_a_launch_whose_leader_it_lacks() {
    in_child(&[("SPIRLOOM_THREADS", "2")], || {
        let (first, [begun, stop]) = (Client::new(), lasting(<[AtomicI32; 2]>::default()));
        let (second, spinner) = (first.beside(), Spinner::start(&first));
        let buffer = create!(clCreateBuffer(first.context, CL_MEM_USE_HOST_PTR, 8, to_c(begun))).unwrap();
        let source = "kernel void k(global volatile int *f) { atomic_inc(f); while (!f[1]); }";
        second.launch(second.compiled(source, buffer), 1 << 20, &[]);
        eventually(|| begun.load(SeqCst) > 0);
        in_fork(|| {
            let before = begun.load(SeqCst);
            stop.store(1, SeqCst);
            assert_eq!(cl!(clFinish(second.queue)), CL_OUT_OF_RESOURCES);
            std::thread::sleep(std::time::Duration::from_millis(200));
            assert_eq!(begun.load(SeqCst), before);
        });
        stop.store(1, SeqCst);
        ok!(clFinish(second.queue));
        spinner.stop();
    });
}
