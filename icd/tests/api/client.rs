//! What every test needs: a context with a queue, and short forms of the common calls.

use std::ffi::{CStr, CString, c_char, c_void};
pub use std::ptr::{null, null_mut};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

use bytemuck::Pod;
use opencl_sys::cl_icd::_cl_icd_dispatch;
pub use opencl_sys::*;

unsafe extern "C" {
    safe fn clIcdGetPlatformIDsKHR(room: cl_uint, platform: &mut cl_platform_id, count: Option<&mut cl_uint>)
    -> cl_int;
}

pub type ListPlatforms = extern "C" fn(cl_uint, &mut cl_platform_id, Option<&mut cl_uint>) -> cl_int;

/// The way into the driver: the one that is linked in, unless a test has first put another here.
pub static DRIVER: OnceLock<ListPlatforms> = OnceLock::new();

pub const KERNELS: &[u8] = include_bytes!("../kernels/kernels.spv");
pub const CALLER: &[u8] = include_bytes!("../kernels/caller.spv");

/// The command that `scripts/hosts` runs these tests under, if the system cannot start them by itself.
pub static EMULATOR: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("TEST_EMULATOR").ok());

/// A count that is there to make work. An emulator takes as long over fewer.
pub fn many(count: usize) -> usize {
    if EMULATOR.is_some() { count / 16 } else { count }
}

pub fn platform() -> cl_platform_id {
    let mut platform = null_mut();
    assert_eq!(DRIVER.get_or_init(|| clIcdGetPlatformIDsKHR)(1, &mut platform, None), CL_SUCCESS);
    platform
}

pub fn dispatch() -> &'static _cl_icd_dispatch {
    // SAFETY: cl_khr_icd puts a pointer to the table first in every object.
    unsafe { *platform().cast() }
}

pub fn device() -> cl_device_id {
    let mut device = null_mut();
    ok!(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()));
    device
}

/// Also checks that too little room is refused.
pub fn ask<T: Pod>(call: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> Result<Vec<T>, cl_int> {
    let mut size = usize::MAX;
    match call(0, null_mut(), &mut size) {
        CL_SUCCESS => assert_eq!(size % size_of::<T>(), 0),
        error => return Err(error),
    }
    let mut answer = vec![T::zeroed(); size / size_of::<T>()];
    if size > 0 {
        assert_eq!(call(size - 1, answer.as_mut_ptr().cast(), null_mut()), CL_INVALID_VALUE);
    }
    assert_eq!(call(size, answer.as_mut_ptr().cast(), null_mut()), CL_SUCCESS);
    Ok(answer)
}

pub fn text(answer: Result<Vec<u8>, cl_int>) -> String {
    CString::from_vec_with_nul(answer.unwrap()).unwrap().into_string().unwrap()
}

pub fn to_c<T: ?Sized>(value: &T) -> *mut c_void {
    std::ptr::from_ref(value).cast_mut().cast()
}

/// A callback's user data, which `to_c` made from a `T` that outlives the callback.
pub fn from_c<'a, T>(pointer: *mut c_void) -> &'a T {
    // SAFETY: as said above.
    unsafe { &*pointer.cast() }
}

pub fn status(event: cl_event) -> cl_int {
    query!(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS)).unwrap()[0]
}

/// The status that an event ends with. It makes no blocking call, so one of the driver's threads must do the work.
pub fn ending(event: cl_event) -> cl_int {
    eventually(|| status(event) <= CL_COMPLETE);
    status(event)
}

#[track_caller]
pub fn eventually(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_micros(200));
    }
}

/// Something for callbacks, which may outlive the test.
pub fn lasting<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub fn marker(queue: cl_command_queue, after: &[cl_event]) -> cl_event {
    let (mut event, list) = (null_mut(), if after.is_empty() { null() } else { after.as_ptr() });
    ok!(clEnqueueMarkerWithWaitList(queue, after.len() as cl_uint, list, &mut event));
    event
}

pub fn log(program: cl_program) -> String {
    text(query!(clGetProgramBuildInfo(program, device(), CL_PROGRAM_BUILD_LOG)))
}

pub fn build(program: cl_program, options: &CStr) -> cl_int {
    cl!(clBuildProgram(program, 0, null(), options.as_ptr(), None, null_mut()))
}

pub fn kernel_of(program: cl_program, name: &CStr) -> cl_kernel {
    create!(clCreateKernel(program, name.as_ptr())).unwrap()
}

pub fn set<T>(kernel: cl_kernel, index: cl_uint, value: T) {
    ok!(clSetKernelArg(kernel, index, size_of::<T>(), to_c(&value)));
}

pub struct Client {
    pub context: cl_context,
    pub queue: cl_command_queue,
    /// What the context's callback was told.
    pub reports: &'static Mutex<String>,
}

// SAFETY: OpenCL's handles may be used from any thread.
unsafe impl Sync for Client {}

extern "C" fn record(message: *const c_char, _: *const c_void, _: usize, reports: *mut c_void) {
    // SAFETY: the driver passes a terminated string.
    *from_c::<Mutex<String>>(reports).lock().unwrap() += unsafe { CStr::from_ptr(message) }.to_str().unwrap();
}

impl Client {
    pub fn new() -> Client {
        Client::with_queue(0)
    }

    pub fn with_queue(properties: cl_command_queue_properties) -> Client {
        let reports = lasting(Mutex::default());
        let context = create!(clCreateContext(null(), 1, &device(), Some(record), to_c(reports))).unwrap();
        Client { context, queue: create!(clCreateCommandQueue(context, device(), properties)).unwrap(), reports }
    }

    pub fn buffer<T: Pod>(&self, values: &[T]) -> cl_mem {
        create!(clCreateBuffer(self.context, CL_MEM_COPY_HOST_PTR, size_of_val(values), to_c(values))).unwrap()
    }

    pub fn read<T: Pod, const N: usize>(&self, buffer: cl_mem) -> [T; N] {
        let mut values = [T::zeroed(); N];
        let (size, into) = (size_of_val(&values), values.as_mut_ptr().cast());
        ok!(clEnqueueReadBuffer(self.queue, buffer, CL_TRUE, 0, size, into, 0, null(), null_mut()));
        values
    }

    #[track_caller]
    pub fn expect<T: Pod + PartialEq + std::fmt::Debug, const N: usize>(&self, buffer: cl_mem, start: [T; N]) {
        assert_eq!(self.read::<T, N>(buffer), start);
    }

    /// Waits until the context's callback has been told something, and takes that.
    pub fn take_report(&self) -> String {
        eventually(|| !self.reports.lock().unwrap().is_empty());
        std::mem::take(&mut self.reports.lock().unwrap())
    }

    pub fn user_event(&self) -> cl_event {
        create!(clCreateUserEvent(self.context)).unwrap()
    }

    pub fn il(&self, spirv: &[u8]) -> cl_program {
        create!(clCreateProgramWithIL(self.context, to_c(spirv), spirv.len())).unwrap()
    }

    pub fn source(&self, text: &str) -> cl_program {
        create!(clCreateProgramWithSource(self.context, 1, &mut text.as_ptr().cast(), &text.len())).unwrap()
    }

    /// One of kernels.cl, with `buffer` as its first argument.
    pub fn kernel(&self, name: &CStr, buffer: cl_mem) -> cl_kernel {
        let program = self.il(KERNELS);
        assert_eq!(build(program, c""), CL_SUCCESS, "{}", log(program));
        let kernel = kernel_of(program, name);
        ok!(clReleaseProgram(program));
        set(kernel, 0, buffer);
        kernel
    }

    /// The kernel `k` of this source, with `buffer` as its first argument.
    pub fn compiled(&self, text: &str, buffer: cl_mem) -> cl_kernel {
        let program = self.source(text);
        assert_eq!(build(program, c"-cl-std=CL3.0"), CL_SUCCESS, "{}", log(program));
        let kernel = kernel_of(program, c"k");
        set(kernel, 0, buffer);
        kernel
    }

    /// The same context with a new queue.
    pub fn beside(&self) -> Client {
        Client { queue: create!(clCreateCommandQueue(self.context, device(), 0)).unwrap(), ..*self }
    }

    /// Enqueues a kernel over `size` work-items, after some events.
    pub fn launch(&self, kernel: cl_kernel, size: usize, after: &[cl_event]) -> cl_event {
        let (count, list) = (after.len() as cl_uint, if after.is_empty() { null() } else { after.as_ptr() });
        let mut event = null_mut();
        ok!(clEnqueueNDRangeKernel(self.queue, kernel, 1, null(), &size, null(), count, list, &mut event));
        event
    }

    /// What a built program's kernel, whose one argument is a buffer, makes of `values`.
    pub fn apply<const N: usize>(&self, program: cl_program, name: &CStr, values: [i32; N]) -> [i32; N] {
        let (kernel, buffer) = (kernel_of(program, name), self.buffer(&values));
        set(kernel, 0, buffer);
        self.launch(kernel, N, &[]);
        ok!(clReleaseKernel(kernel));
        self.read(buffer)
    }
}
