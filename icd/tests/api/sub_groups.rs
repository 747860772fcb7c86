//! Sub-groups of the size that a kernel requires or the setting asks for.

use crate::client::*;
use crate::process::in_child;

const COUNT: &str = "kernel void k(global uint *out) { out[get_global_id(0) / 64] = sub_group_reduce_add(1); }";

fn ask_about(kernel: cl_kernel, name: cl_kernel_sub_group_info, input: usize) -> Vec<usize> {
    let mut answer = vec![usize::MAX; if name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT { 2 } else { 1 }];
    let (size, into) = (size_of_val(&answer[..]), answer.as_mut_ptr().cast());
    ok!(clGetKernelSubGroupInfo(kernel, device(), name, size_of::<usize>(), to_c(&input), size, into, null_mut()));
    answer
}

/// Runs and asks about a kernel with this attribute, whose sub-groups must have `size`.
fn has_size(attribute: &str, size: usize) -> cl_kernel {
    let client = Client::new();
    let buffer = client.buffer(&[0u32]);
    let kernel = client.compiled(&format!("{attribute} {COUNT}"), buffer);
    client.launch(kernel, 64, &[]);
    client.expect(buffer, [size as u32]);
    assert_eq!(ask_about(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 100), [size]);
    assert_eq!(ask_about(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 100), [100usize.div_ceil(size)]);
    assert_eq!(ask_about(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3), [3 * size, 1]);
    assert_eq!(ask_about(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 1024 / size + 1), [0, 0]);
    assert_eq!(ask_about(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0), [1024 / size]);
    kernel
}

#[test]
fn a_kernel_gets_the_size_that_it_requires() {
    assert_eq!(query!(clGetDeviceInfo(device(), CL_DEVICE_SUB_GROUP_SIZES_INTEL)), Ok(vec![8usize, 16, 32, 64]));
    assert_eq!(ask_about(has_size("", 16), CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0), [0]);
    for size in [8, 16, 32, 64] {
        let attribute = format!("intel_reqd_sub_group_size({size})");
        let kernel = has_size(&format!("__attribute__(({attribute}))"), size);
        assert_eq!(ask_about(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0), [size]);
        assert_eq!(text(query!(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES))), attribute);
    }
}

#[test]
fn the_setting_holds_for_the_other_kernels() {
    in_child(&[("SPIRLOOM_SUB_GROUP_SIZE", "64")], || {
        has_size("", 64);
        has_size("__attribute__((intel_reqd_sub_group_size(8)))", 8);
    });
}
