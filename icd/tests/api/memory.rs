//! Buffers and the commands on them.

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::client::*;

fn sub_buffer(parent: cl_mem, flags: cl_mem_flags, origin: usize, size: usize) -> Result<cl_mem, cl_int> {
    create!(clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, to_c(&cl_buffer_region { origin, size })))
}

fn map(client: &Client, buffer: cl_mem, flags: cl_map_flags, offset: usize) -> Result<*mut c_void, cl_int> {
    create!(clEnqueueMapBuffer(client.queue, buffer, CL_TRUE, flags, offset, 1, 0, null(), null_mut()))
}

#[test]
fn bad_buffers_get_their_codes() {
    let client = Client::new();
    let buffer = |flags, size, host| create!(clCreateBuffer(client.context, flags, size, host));
    assert_eq!(buffer(0, 0, null_mut()), Err(CL_INVALID_BUFFER_SIZE));
    assert_eq!(buffer(0, usize::MAX, null_mut()), Err(CL_INVALID_BUFFER_SIZE));
    assert_eq!(buffer(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, null_mut()), Err(CL_INVALID_VALUE));
    assert_eq!(buffer(CL_MEM_USE_HOST_PTR, 4, null_mut()), Err(CL_INVALID_HOST_PTR));
    assert_eq!(buffer(0, 4, to_c(&0)), Err(CL_INVALID_HOST_PTR));

    let parent = buffer(CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY, 512, null_mut()).unwrap();
    assert_eq!(sub_buffer(parent, 0, 4, 4), Err(CL_MISALIGNED_SUB_BUFFER_OFFSET));
    assert_eq!(sub_buffer(parent, 0, 384, 129), Err(CL_INVALID_VALUE));
    assert_eq!(sub_buffer(parent, CL_MEM_READ_WRITE, 0, 4), Err(CL_INVALID_VALUE));
    assert_eq!(map(&client, sub_buffer(parent, 0, 128, 4).unwrap(), CL_MAP_WRITE, 0), Err(CL_INVALID_OPERATION));
    assert_eq!(map(&client, parent, CL_MAP_READ, usize::MAX), Err(CL_INVALID_VALUE));
    assert_eq!(map(&Client::new(), parent, CL_MAP_READ, 0), Err(CL_INVALID_CONTEXT));
}

#[test]
fn buffers_are_aligned_and_mappings_are_counted() {
    let client = Client::new();
    for size in 1..20 {
        let buffer = client.buffer(&vec![0u8; size]);
        let pointer = map(&client, buffer, CL_MAP_READ, 0).unwrap();
        assert_eq!(pointer.addr() % 128, 0);
        assert_eq!(query!(clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT)), Ok(vec![1u32]));
        let unmap = || cl!(clEnqueueUnmapMemObject(client.queue, buffer, pointer, 0, null(), null_mut()));
        assert_eq!([unmap(), unmap()], [CL_SUCCESS, CL_INVALID_VALUE]);
    }
}

#[test]
fn a_kernel_writes_the_clients_own_memory_through_a_sub_buffer() {
    let client = Client::new();
    let mut values = [1i32; 36];
    let host = values.as_mut_ptr().cast();
    let parent = create!(clCreateBuffer(client.context, CL_MEM_USE_HOST_PTR, size_of_val(&values), host)).unwrap();
    let kernel = client.kernel(c"add", sub_buffer(parent, 0, 128, 8).unwrap());
    set(kernel, 1, 6);
    client.launch(kernel, 2, &[]);
    assert_eq!(map(&client, parent, CL_MAP_READ, 128), Ok(host.wrapping_byte_add(128)));
    assert_eq!(values[31..], [1, 7, 7, 1, 1]);
}

#[test]
fn rectangles_copy_by_their_pitches_and_may_interleave() {
    let client = Client::new();
    let buffer = client.buffer::<u8>(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
    let copy = |to: [usize; 3]| {
        let (from, region) = ([0usize; 3], [2usize, 2, 1]);
        let (from, to, region) = (from.as_ptr(), to.as_ptr(), region.as_ptr());
        cl!(clEnqueueCopyBufferRect(client.queue, buffer, buffer, from, to, region, 4, 0, 4, 0, 0, null(), null_mut()))
    };
    assert_eq!(copy([1, 1, 0]), CL_MEM_COPY_OVERLAP);
    assert_eq!(copy([2, 2, 0]), CL_INVALID_VALUE);
    assert_eq!(copy([0, usize::MAX / 2, 0]), CL_INVALID_VALUE);
    assert_eq!(copy([2, 1, 0]), CL_SUCCESS);
    client.expect(buffer, [0u8, 1, 2, 3, 4, 5, 0, 1, 8, 9, 4, 5]);

    let mut column = [99u8; 6];
    let [from, to, region] = [[1usize, 0, 0], [1, 0, 0], [1, 3, 1]];
    let (from, to, region, host) = (from.as_ptr(), to.as_ptr(), region.as_ptr(), column.as_mut_ptr().cast());
    ok!(clEnqueueReadBufferRect(
        client.queue,
        buffer,
        CL_TRUE,
        from,
        to,
        region,
        4,
        0,
        2,
        0,
        host,
        0,
        null(),
        null_mut()
    ));
    assert_eq!(column, [99, 1, 99, 5, 99, 9]);
}

#[test]
fn a_fill_covers_its_range_and_no_more() {
    const COUNT: usize = 20_001;
    let client = Client::new();
    let buffer = client.buffer(&[0u32; COUNT + 2]);
    let fill = |offset| {
        cl!(clEnqueueFillBuffer(client.queue, buffer, to_c(&0x0102_0304), 4, offset, 4 * COUNT, 0, null(), null_mut()))
    };
    assert_eq!([fill(2), fill(12), fill(4)], [CL_INVALID_VALUE, CL_INVALID_VALUE, CL_SUCCESS]);
    let [first, filled @ .., last] = client.read::<u32, { COUNT + 2 }>(buffer);
    assert!(first == 0 && last == 0 && filled == [0x0102_0304; COUNT]);
}

#[test]
fn a_released_buffer_lives_until_its_command_has_run() {
    extern "C" fn note(_: cl_mem, freed: *mut c_void) {
        from_c::<AtomicBool>(freed).store(true, SeqCst);
    }
    let (client, freed) = (Client::new(), lasting(AtomicBool::new(false)));
    let (buffer, gate) = (client.buffer(&[0u8]), client.user_event());
    ok!(clSetMemObjectDestructorCallback(buffer, Some(note), to_c(freed)));
    ok!(clEnqueueFillBuffer(client.queue, buffer, to_c(&1u8), 1, 0, 1, 1, &gate, null_mut()));
    ok!(clReleaseMemObject(buffer));
    assert!(!freed.load(SeqCst));
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    ok!(clFinish(client.queue));
    eventually(|| freed.load(SeqCst));
}

#[test]
fn a_kernel_cannot_write_to_the_clients_constants() {
    static TABLE: [i32; 4] = [1, 2, 3, 4];
    let client = Client::new();
    let flags = CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR;
    let kernel = client.kernel(c"add", create!(clCreateBuffer(client.context, flags, 16, to_c(&TABLE))).unwrap());
    set(kernel, 1, 1);
    assert_eq!(ending(client.launch(kernel, 4, &[])), CL_OUT_OF_RESOURCES);
    assert!(client.take_report().contains("read-only"));
}
