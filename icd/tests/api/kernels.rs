//! Arguments, ranges and faults.

use crate::client::*;

#[test]
fn a_remainder_by_zero_completes() {
    let client = Client::new();
    let buffer = client.buffer(&[7, i32::MIN]);
    let kernel = client.kernel(c"remainder_by", buffer);
    set(kernel, 1, 0);
    assert_eq!(ending(client.launch(kernel, 2, &[])), CL_COMPLETE);
    client.expect(buffer, [7, i32::MIN]);
}

#[test]
fn bad_arguments_and_ranges_get_their_codes() {
    let client = Client::new();
    let buffer = client.buffer(&[0, 1, 2, 3, 4, 5, 6, 7]);
    let (add, reverse) = (client.kernel(c"add", buffer), client.kernel(c"reverse", buffer));
    assert_eq!(cl!(clSetKernelArg(add, 2, 4, to_c(&0))), CL_INVALID_ARG_INDEX);
    assert_eq!(cl!(clSetKernelArg(add, 1, 8, to_c(&0u64))), CL_INVALID_ARG_SIZE);
    assert_eq!(cl!(clSetKernelArg(add, 1, 4, null())), CL_INVALID_ARG_VALUE);
    assert_eq!(cl!(clSetKernelArg(add, 0, size_of::<cl_mem>(), to_c(&12345usize))), CL_INVALID_MEM_OBJECT);
    assert_eq!(cl!(clSetKernelArg(reverse, 1, 0, null())), CL_INVALID_ARG_SIZE);

    let run = |kernel, dimensions, offset: usize, global: usize, local: usize| {
        cl!(clEnqueueNDRangeKernel(client.queue, kernel, dimensions, &offset, &global, &local, 0, null(), null_mut()))
    };
    assert_eq!(run(reverse, 1, 0, 8, 4), CL_INVALID_KERNEL_ARGS);
    ok!(clSetKernelArg(reverse, 1, 1 << 30, null()));
    assert_eq!(run(reverse, 1, 0, 8, 4), CL_OUT_OF_RESOURCES);
    ok!(clSetKernelArg(reverse, 1, 16, null()));
    assert_eq!(run(reverse, 0, 0, 8, 4), CL_INVALID_WORK_DIMENSION);
    assert_eq!(run(reverse, 1, usize::MAX, 8, 4), CL_INVALID_GLOBAL_OFFSET);
    assert_eq!(run(reverse, 1, 0, 8, 2), CL_INVALID_WORK_GROUP_SIZE);
    assert_eq!(run(reverse, 1, 0, 1 << 20, 1 << 20), CL_INVALID_WORK_ITEM_SIZE);
    assert_eq!(run(reverse, 1, 0, 0, 4), CL_SUCCESS);
    assert_eq!(run(reverse, 1, 4, 4, 4), CL_SUCCESS);
    client.expect(buffer, [0, 1, 2, 3, 7, 6, 5, 4]);
}

#[test]
fn groups_may_be_uneven_unless_the_build_forbids_it() {
    let client = Client::new();
    let buffer = client.buffer(&[0; 8]);
    for (options, expected) in [(c"-cl-uniform-work-group-size", CL_INVALID_WORK_GROUP_SIZE), (c"", CL_SUCCESS)] {
        let program = client.il(KERNELS);
        assert_eq!(build(program, options), CL_SUCCESS);
        let kernel = kernel_of(program, c"add");
        set(kernel, 0, buffer);
        set(kernel, 1, 1);
        assert_eq!(
            cl!(clEnqueueNDRangeKernel(client.queue, kernel, 1, null(), &7, &4, 0, null(), null_mut())),
            expected
        );
    }
    client.expect(buffer, [1, 1, 1, 1, 1, 1, 1, 0]);
}

#[test]
fn arguments_describe_themselves() {
    let client = Client::new();
    let kernel = client.kernel(c"reverse", null_mut());
    assert_eq!(text(query!(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME))), "staging");
    assert_eq!(text(query!(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_TYPE_NAME))), "int*");
    assert_eq!(
        query!(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER)),
        Ok(vec![CL_KERNEL_ARG_ADDRESS_LOCAL])
    );
    assert_eq!(
        query!(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER)),
        Ok(vec![u64::from(CL_KERNEL_ARG_TYPE_RESTRICT)])
    );
    let size = query!(clGetKernelWorkGroupInfo(kernel, null_mut(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE));
    assert_eq!(size, Ok(vec![4usize, 1, 1]));
    assert_eq!(query!(clGetKernelWorkGroupInfo(kernel, null_mut(), CL_KERNEL_WORK_GROUP_SIZE)), Ok(vec![4usize]));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_clients_flush_to_zero_mode_does_not_reach_kernels() {
    let load = |mode: u32| {
        // SAFETY: this thread does no floating-point arithmetic of its own while the mode is changed.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const mode) }
    };
    let client = Client::new();
    let buffer = client.buffer(&[f32::MIN_POSITIVE]);
    let kernel = client.kernel(c"halve", buffer);
    load(0x9fc0);
    // First on a thread that this one has started, and then most likely on this one.
    ending(client.launch(kernel, 1, &[]));
    ok!(clWaitForEvents(1, &client.launch(kernel, 1, &[])));
    load(0x1f80);
    client.expect(buffer, [0x0020_0000u32]);
}
