//! The platform, the device, contexts, queues and handles.

use std::ffi::c_void;
use std::sync::Mutex;

use crate::client::*;

#[test]
fn no_dispatch_slot_is_null() {
    // The table ends with clSetContextDestructorCallback in OpenCL 3.0.
    let slots = std::mem::offset_of!(cl_icd::_cl_icd_dispatch, clSetContextDestructorCallback) / size_of::<usize>() + 1;
    // SAFETY: the table is that many pointers.
    let table: &[usize] = unsafe { std::slice::from_raw_parts(to_c(dispatch()).cast(), slots) };
    assert!(!table.contains(&0));
}

#[test]
fn every_core_query_answers_and_gives_its_size_first() {
    // The gaps are codes that belong to extensions.
    let names = (CL_DEVICE_TYPE..=CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED)
        .filter(|name| !matches!(name, 0x105f | 0x106a..=0x106f));
    for name in names {
        let answer: Result<Vec<u8>, _> = query!(clGetDeviceInfo(device(), name));
        assert!(answer.is_ok(), "{name:#x}");
    }
    for name in CL_PLATFORM_PROFILE..=CL_PLATFORM_EXTENSIONS_WITH_VERSION {
        let answer: Result<Vec<u8>, _> = query!(clGetPlatformInfo(platform(), name));
        assert!(answer.is_ok(), "{name:#x}");
    }
    assert_eq!(query!(clGetDeviceInfo(device(), 0)), Err::<Vec<u8>, _>(CL_INVALID_VALUE));
    assert!(text(query!(clGetPlatformInfo(platform(), CL_PLATFORM_VERSION))).starts_with("OpenCL 3.0 "));
    assert_eq!(
        text(query!(clGetPlatformInfo(platform(), CL_PLATFORM_EXTENSIONS))),
        text(query!(clGetDeviceInfo(device(), CL_DEVICE_EXTENSIONS)))
    );
}

#[test]
fn bad_requests_for_devices_and_contexts_get_their_codes() {
    let mut count = 9;
    assert_eq!(cl!(clGetDeviceIDs(platform(), 0, 0, null_mut(), &mut count)), CL_INVALID_DEVICE_TYPE);
    assert_eq!(cl!(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_CUSTOM, 0, null_mut(), &mut count)), CL_DEVICE_NOT_FOUND);
    assert_eq!(cl!(clGetDeviceIDs(device(), CL_DEVICE_TYPE_ALL, 0, null_mut(), &mut count)), CL_INVALID_PLATFORM);
    assert_eq!(cl!(clGetPlatformIDs(0, null_mut(), null_mut())), CL_INVALID_VALUE);

    let context = |properties: &[isize]| create!(clCreateContext(properties.as_ptr(), 1, &device(), None, null_mut()));
    let ours = platform() as isize;
    assert_eq!(context(&[CL_CONTEXT_PLATFORM, 8, 0]), Err(CL_INVALID_PLATFORM));
    assert_eq!(context(&[CL_CONTEXT_PLATFORM, ours, CL_CONTEXT_PLATFORM, ours, 0]), Err(CL_INVALID_PROPERTY));
    let good = context(&[CL_CONTEXT_PLATFORM, ours, 0]).unwrap();
    assert_eq!(query!(clGetContextInfo(good, CL_CONTEXT_PROPERTIES)), Ok(vec![CL_CONTEXT_PLATFORM, ours, 0]));
    assert_eq!(create!(clCreateCommandQueue(good, device(), 1 << 40)), Err(CL_INVALID_VALUE));
}

#[test]
fn a_wrong_handle_is_an_error_and_not_a_crash() {
    let client = Client::new();
    for wrong in [null_mut(), std::ptr::without_provenance_mut(0x1234), client.queue, device()] {
        assert_eq!(cl!(clRetainContext(wrong)), CL_INVALID_CONTEXT);
        assert_eq!(cl!(clReleaseMemObject(wrong)), CL_INVALID_MEM_OBJECT);
    }
    // The queue keeps the context alive, however often the client lets go of it.
    ok!(clReleaseContext(client.context));
    assert_eq!(cl!(clReleaseContext(client.context)), CL_INVALID_CONTEXT);
    client.expect(client.buffer(&[5]), [5]);
}

#[test]
fn destructors_run_newest_first_when_the_last_user_goes() {
    extern "C" fn note<const N: u8>(_: cl_context, order: *mut c_void) {
        from_c::<Mutex<Vec<u8>>>(order).lock().unwrap().push(N);
    }
    let (client, order) = (Client::new(), Mutex::new(Vec::<u8>::new()));
    ok!(clSetContextDestructorCallback(client.context, Some(note::<1>), to_c(&order)));
    ok!(clSetContextDestructorCallback(client.context, Some(note::<2>), to_c(&order)));
    ok!(clReleaseContext(client.context));
    assert_eq!(*order.lock().unwrap(), [0u8; 0]);
    ok!(clReleaseCommandQueue(client.queue));
    assert_eq!(*order.lock().unwrap(), [2, 1]);
}

#[test]
fn absent_features_say_so() {
    let client = Client::new();
    assert_eq!(query!(clGetDeviceInfo(device(), CL_DEVICE_PIPE_SUPPORT)), Ok(vec![CL_FALSE]));
    assert_eq!(create!(clCreatePipe(client.context, 0, 4, 4, null())), Err(CL_INVALID_OPERATION));
    let on_device = [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0];
    let queue = create!(clCreateCommandQueueWithProperties(client.context, device(), on_device.as_ptr()));
    assert_eq!(queue, Err(CL_INVALID_QUEUE_PROPERTIES));
    // No device has such a queue in order, or from the older call.
    let in_order = [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_ON_DEVICE, 0];
    let queue = create!(clCreateCommandQueueWithProperties(client.context, device(), in_order.as_ptr()));
    assert_eq!(
        [queue, create!(clCreateCommandQueue(client.context, device(), on_device[1]))],
        [Err(CL_INVALID_VALUE); 2]
    );
}
