//! Programs from OpenCL C.

use crate::client::*;
use crate::programs::{compiled, link};

#[test]
#[ignore = "needs clang"]
fn a_long_source_and_a_long_log_are_whole() {
    let client = Client::new();
    let statements = "    values[0] += STEP; /* padding */\n".repeat(1000);
    let text_given = format!("kernel void count(global int* values) {{\n{statements}}}");
    let program = client.source(&text_given);
    assert!(text_given.len() > 16 << 10);
    assert_eq!(text(query!(clGetProgramInfo(program, CL_PROGRAM_SOURCE))), text_given);
    assert_eq!(build(program, c""), CL_BUILD_PROGRAM_FAILURE);
    assert!(log(program).len() > 4 << 10 && log(program).contains(":1001:"));
    assert_eq!(build(program, c"-D STEP=3"), CL_SUCCESS);
    assert_eq!(client.apply(program, c"count", [0]), [3000]);
}

#[test]
#[ignore = "needs clang"]
fn embedded_headers_and_separate_compilation_work() {
    let client = Client::new();
    let header = client.source("int triple(int x);");
    let caller = client.source("#include \"lib/triple.h\"\nkernel void apply(global int* x) { *x = triple(*x); }");
    assert_eq!(build(client.source(include_str!("../kernels/caller.cl")), c""), CL_BUILD_PROGRAM_FAILURE);
    ok!(clCompileProgram(caller, 0, null(), null(), 1, &header, &mut c"lib/triple.h".as_ptr(), None, null_mut()));
    let callee = compiled(client.source(include_str!("../kernels/callee.cl")));
    assert_eq!(client.apply(link(&client, c"", &[caller, callee]).0, c"apply", [5]), [15]);
}

#[test]
#[ignore = "needs clang"]
fn each_extension_and_feature_that_the_device_reports_has_its_macro() {
    let features: Vec<[u8; 68]> = query!(clGetDeviceInfo(device(), CL_DEVICE_OPENCL_C_FEATURES)).unwrap();
    let features =
        features.iter().map(|entry| std::ffi::CStr::from_bytes_until_nul(&entry[4..]).unwrap().to_str().unwrap());
    let extensions = text(query!(clGetDeviceInfo(device(), CL_DEVICE_EXTENSIONS)));
    let checks: String =
        features.chain(extensions.split(' ')).map(|name| format!("#ifndef {name}\n#error {name}\n#endif\n")).collect();
    let program =
        Client::new().source(&(checks + "#if __opencl_c_pipes || cl_khr_gl_msaa_sharing\n#error unearned\n#endif"));
    assert_eq!(build(program, c"-cl-std=CL3.0"), CL_SUCCESS, "{}", log(program));
}

#[test]
#[ignore = "needs clang"]
fn a_kernel_reports_its_attributes() {
    let program = Client::new()
        .source("kernel __attribute__((vec_type_hint(uint4), reqd_work_group_size(2, 3, 4))) void k(void) {}");
    assert_eq!(build(program, c""), CL_SUCCESS);
    let attributes = text(query!(clGetKernelInfo(kernel_of(program, c"k"), CL_KERNEL_ATTRIBUTES)));
    assert_eq!(attributes, "reqd_work_group_size(2,3,4) vec_type_hint(uint4)");
}
