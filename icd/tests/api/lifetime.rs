//! A process that ends, or loads or unloads libraries, with work in flight.

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use libloading::Library;

use crate::client::*;
use crate::faults::fault;
use crate::process::in_child;
use crate::queues::Spinner;

const UNFINISHED: &str = "some were left unfinished";

/// Starts a launch that runs until a moment after the program has ended.
fn dawdle(client: &Client) -> cl_event {
    static HAS_ENDED: AtomicBool = AtomicBool::new(false);
    extern "C" fn note() {
        HAS_ENDED.store(true, SeqCst);
    }
    let Spinner { event, stop } = Spinner::start(client);
    // SAFETY: the function may be called at any time.
    unsafe { libc::atexit(note) };
    std::thread::spawn(move || {
        eventually(|| HAS_ENDED.load(SeqCst));
        std::thread::sleep(std::time::Duration::from_millis(500));
        stop.store(1, SeqCst);
    });
    event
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

#[cfg(target_os = "linux")]
extern "C" fn note(_: cl_event, _: cl_int, called: *mut c_void) {
    from_c::<AtomicBool>(called).store(true, SeqCst);
}

#[test]
#[cfg(target_os = "linux")]
fn commands_run_where_no_thread_can_be_started() {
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

/// Makes the tests use the driver as a shared library, in place of the one that is linked in.
fn load_driver() -> Library {
    let path = std::env::current_exe().unwrap().with_file_name(libloading::library_filename("spirloom_icd"));
    // SAFETY: the library is this driver, whose function has this type.
    unsafe {
        let library = Library::new(path).unwrap();
        DRIVER.set(*library.get::<ListPlatforms>(b"clIcdGetPlatformIDsKHR").unwrap()).unwrap();
        library
    }
}

#[test]
fn the_driver_may_be_unloaded_with_work_in_flight() {
    let body = || {
        let (library, client) = (load_driver(), Client::new());
        dawdle(&client);
        fault(&client, &[]);
        library.close().unwrap();
    };
    let Some(stderr) = in_child(&[], body) else { return };
    assert!(stderr.contains("kernels.cl:7"), "{stderr}");
}

/// On Windows, `process::exit` kills the other threads before a DLL hears of it.
#[test]
fn a_sudden_exit_leaves_an_endless_kernel_with_a_warning() {
    let body = || {
        let _library = load_driver();
        Spinner::start(&Client::new());
        println!("1 passed");
        std::process::exit(0);
    };
    let Some(stderr) = in_child(&[], body) else { return };
    assert!(stderr.contains(UNFINISHED), "{stderr}");
}

/// A constructor runs under the dynamic loader's lock. This library's calls the function at an address that it is told.
#[test]
#[cfg(target_os = "linux")]
fn a_librarys_constructor_may_poll_an_event_and_wait_for_a_callback() {
    const LIBRARY: &str = r#"
        extern "C" fn construct() {
            let address: usize = std::env::var("ADDRESS").unwrap().parse().unwrap();
            unsafe { std::mem::transmute::<usize, extern "C" fn()>(address)() }
        }
        #[used]
        #[link_section = ".init_array"]
        static CONSTRUCTOR: extern "C" fn() = construct;"#;
    static CALLED: AtomicBool = AtomicBool::new(false);
    extern "C" fn construct() {
        let client = Client::new();
        let event = fault(&client, &[]);
        ok!(clSetEventCallback(event, CL_COMPLETE, Some(note), to_c(&CALLED)));
        assert_eq!(ending(event), CL_OUT_OF_RESOURCES);
        eventually(|| CALLED.load(SeqCst));
    }
    let body = || {
        // SAFETY: no other thread reads the environment, and the library is the one above.
        unsafe {
            std::env::set_var("ADDRESS", (construct as extern "C" fn() as usize).to_string());
            let _libraries = [load_driver(), Library::new(std::env::var_os("LIBRARY").unwrap()).unwrap()];
        }
        assert!(CALLED.load(SeqCst));
    };
    if crate::process::is_child() {
        return body();
    }
    let folder = tempfile::tempdir().unwrap();
    let [source, library] = ["library.rs", "library.so"].map(|name| folder.path().join(name));
    std::fs::write(&source, LIBRARY).unwrap();
    let mut rustc = std::process::Command::new("rustc");
    assert!(rustc.args(["--crate-type=cdylib", "-o"]).args([&library, &source]).status().unwrap().success());
    in_child(&[("LIBRARY", library.to_str().unwrap())], body);
}
