//! A process that forks, ends or unloads the driver with work in flight.

#![cfg(target_os = "linux")]

use std::ffi::{CString, c_void};
use std::os::unix::ffi::OsStringExt;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};

use crate::client::*;
use crate::faults::fault;
use crate::process::{in_child, runs_spirv};
use crate::queues::Spinner;

const UNFINISHED: &str = "some were left unfinished";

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

/// Starts a launch that runs until a moment after the program has ended.
fn dawdle(client: &Client) -> cl_event {
    static HAS_ENDED: AtomicBool = AtomicBool::new(false);
    extern "C" fn note() {
        HAS_ENDED.store(true, SeqCst);
    }
    // SAFETY: the function may be called at any time.
    unsafe { libc::atexit(note) };
    let Spinner { event, stop } = Spinner::start(client);
    std::thread::spawn(move || {
        eventually(|| HAS_ENDED.load(SeqCst));
        std::thread::sleep(std::time::Duration::from_millis(500));
        stop.store(1, SeqCst);
    });
    event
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
        let source = "kernel void k(global atomic_int *f) { atomic_fetch_add(f, 1); while (!atomic_load(f + 1)); }";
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

#[test]
fn kernels_that_nobody_waits_for_still_fault() {
    extern "C" fn never(_: cl_event, _: cl_int, _: *mut c_void) {
        std::process::abort();
    }
    let body = || {
        let client = Client::new();
        let (buffer, _endless) = (client.buffer(&[0]), Spinner::start(&client.beside()));
        ok!(clSetEventCallback(dawdle(&client), CL_COMPLETE, Some(never), null_mut()));
        ok!(clEnqueueWriteBuffer(client.queue, buffer, CL_FALSE, 0, 4, to_c(&1), 0, null(), null_mut()));
        fault(&client, &[]);
    };
    let Some(stderr) = in_child(&[("SPIRLOOM_THREADS", "2")], body) else { return };
    assert!(stderr.contains("kernels.cl:7") && stderr.contains(UNFINISHED), "{stderr}");
}

#[test]
fn memory_that_went_with_the_program_is_left_alone() {
    let body = || {
        let client = Client::new();
        let (buffer, slow) = (client.buffer(&[0]), dawdle(&client));
        // Nothing is ever mapped here.
        let gone = std::ptr::without_provenance_mut(4096);
        ok!(clEnqueueReadBuffer(client.beside().queue, buffer, CL_FALSE, 0, 4, gone, 1, &slow, null_mut()));
        ok!(clEnqueueWriteBuffer(client.beside().queue, buffer, CL_FALSE, 0, 4, gone, 1, &slow, null_mut()));
    };
    let Some(stderr) = in_child(&[], body) else { return };
    assert!(stderr.contains(UNFINISHED), "{stderr}");
}

#[test]
fn a_program_that_leaves_only_kernels_ends_quietly() {
    let Some(stderr) = in_child(&[], || _ = dawdle(&Client::new())) else { return };
    assert_eq!(stderr, "");
}

#[test]
fn commands_run_where_no_thread_can_be_started() {
    extern "C" fn note(_: cl_event, _: cl_int, called: *mut c_void) {
        from_c::<AtomicBool>(called).store(true, SeqCst);
    }
    in_child(&[], || {
        let (client, called) = (Client::new(), lasting(AtomicBool::new(false)));
        let (kernel, before) = (client.kernel(c"halve", client.buffer(&[1f32])), crate::process::figure("Threads"));
        // Too little is left for a thread's stack.
        let room = (crate::process::figure("VmSize") as libc::rlim_t + 4096) << 10;
        // SAFETY: the pointer is to a live value.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: room, rlim_max: room }) }, 0);
        ok!(clSetEventCallback(client.launch(kernel, 1, &[]), CL_COMPLETE, Some(note), to_c(called)));
        assert!(called.load(SeqCst) && crate::process::figure("Threads") == before);
    });
}

#[test]
fn the_driver_may_be_unloaded_with_work_in_flight() {
    let body = || {
        let path = std::env::current_exe().unwrap().with_file_name("libspirloom_icd.so");
        let path = CString::new(path.into_os_string().into_vec()).unwrap();
        // SAFETY: the library is this driver, whose function has this type.
        unsafe {
            let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW);
            assert!(!library.is_null());
            let found = libc::dlsym(library, c"clIcdGetPlatformIDsKHR".as_ptr());
            DRIVER.set(std::mem::transmute::<*mut c_void, ListPlatforms>(found)).unwrap();
            let client = Client::new();
            dawdle(&client);
            fault(&client, &[]);
            assert_eq!(libc::dlclose(library), 0);
        }
    };
    let Some(stderr) = in_child(&[], body) else { return };
    assert!(stderr.contains("kernels.cl:7"), "{stderr}");
}
