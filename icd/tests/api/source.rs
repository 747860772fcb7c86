//! Programs from OpenCL C.

use crate::client::*;
use crate::process::in_child;
use crate::programs::{compiled, link};

#[test]
fn a_long_source_and_a_long_log_are_whole() {
    let client = Client::new();
    let statements = "    values[0] += STEP; /* padding */\n".repeat(1000);
    let text_given = format!("kernel void count(global int* values) {{\n{statements}}}");
    let program = client.source(&text_given);
    assert!(text_given.len() > 16 << 10);
    assert_eq!(text(query!(clGetProgramInfo(program, CL_PROGRAM_SOURCE))), text_given);
    assert_eq!(build(program, c"-D STEP=values"), CL_BUILD_PROGRAM_FAILURE);
    assert!(log(program).len() > 4 << 10 && log(program).contains(":1001:"));
    assert_eq!(build(program, c"-D STEP=3"), CL_SUCCESS);
    assert_eq!(client.apply(program, c"count", [0]), [3000]);
}

#[test]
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
fn a_kernel_reports_its_attributes() {
    let program = Client::new()
        .source("kernel __attribute__((vec_type_hint(uint4), reqd_work_group_size(2, 3, 4))) void k(void) {}");
    assert_eq!(build(program, c""), CL_SUCCESS);
    let attributes = text(query!(clGetKernelInfo(kernel_of(program, c"k"), CL_KERNEL_ATTRIBUTES)));
    assert_eq!(attributes, "reqd_work_group_size(2,3,4) vec_type_hint(uint4)");
}

#[test]
fn argument_names_come_with_their_option() {
    for (options, expected) in
        [(c"-w", Err(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)), (c"-cl-kernel-arg-info", Ok(b"n\0".to_vec()))]
    {
        let program = Client::new().source("kernel void k(int n) {}");
        assert_eq!(build(program, options), CL_SUCCESS);
        let kernel = kernel_of(program, c"k");
        assert_eq!(query!(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME)), expected);
    }
}

#[test]
fn optional_features_compile_and_run() {
    let client = Client::new();
    for (expression, expected) in [
        ("work_group_broadcast(*x, 0) + work_group_reduce_add(*x)", 10),
        ("atomic_fetch_add(&counter, *x) + atomic_load(&counter)", 3 + 8),
        ("(atomic_fetch_sub(&real, *x), atomic_fetch_max(&real, -9.0f), atomic_fetch_add(&real, 1.0f))", -5),
        ("intel_sub_group_shuffle_down((float3)*x, (float3)7, 16).z + intel_sub_group_shuffle_xor((long)*x, 0)", 12),
        ("get_global_size(3) + 2 * get_num_groups(4) + 4 * get_local_size(9) + 8 * get_local_id(3)", 7),
        ("*to_global((int*)x)", 5),
        ("bit_reverse(*x) >> 29 & 7", 0b101),
        ("dot((uchar4)(1, 2, 3, 4), (uchar4)(*x))", 50),
        ("dot_4x8packed_uu_uint(0x0102, *x)", 10),
        ("dot_acc_sat_4x8packed_us_int(*x, 0xff, 100)", 95),
    ] {
        let text = format!(
            "global atomic_int counter = ATOMIC_VAR_INIT(3);\nglobal atomic_float real;\n\
             kernel void k(global int* x) {{ *x = {expression}; }}"
        );
        let program = client.source(&text);
        assert_eq!(build(program, c"-cl-std=CL3.0"), CL_SUCCESS, "{expression}: {}", log(program));
        assert_eq!(client.apply(program, c"k", [5]), [expected], "{expression}");
    }
}

#[test]
fn a_pointer_lasts_from_launch_to_launch_and_from_a_sub_buffer_to_its_parent() {
    let client = Client::new();
    let program = client.source(
        "kernel void keep(global long* place, global long* part) { *place = (long)(part + 1); }
         kernel void use(global long* whole, global long* place) { *(global long*)*place = (global long*)*place - whole; }",
    );
    assert_eq!(build(program, c""), CL_SUCCESS);
    let (place, whole) = (client.buffer(&[0i64]), client.buffer(&[0i64; 32]));
    let region = cl_buffer_region { origin: 128, size: 128 };
    let part = create!(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, to_c(&region))).unwrap();
    let run = |name, arguments: [cl_mem; 2]| {
        let kernel = kernel_of(program, name);
        (0..).zip(arguments).for_each(|(index, buffer)| set(kernel, index, buffer));
        client.launch(kernel, 1, &[]);
        cl!(clFinish(client.queue))
    };
    assert_eq!([run(c"keep", [place, part]), run(c"use", [whole, place])], [CL_SUCCESS; 2]);
    client.expect(part, [0i64, 17]);
    assert_eq!(run(c"use", [client.buffer(&[0i64; 32]), place]), CL_OUT_OF_RESOURCES);
}

#[test]
fn text_beyond_a_limit_on_printf_is_reported() {
    let body = || {
        let client = Client::new();
        let program = client.source(r#"kernel void k(global int* x) { printf("0123456789"); }"#);
        assert_eq!(build(program, c""), CL_SUCCESS);
        client.apply(program, c"k", [0; 3]);
    };
    let Some(stderr) = in_child(&[("SPIRLOOM_LIMITS", "printf-output=16")], body) else { return };
    assert!(stderr.contains("14 bytes beyond the limit of 16"), "{stderr}");
}

#[test]
fn the_device_has_the_hosts_byte_order_and_size_t() {
    let (client, is_little) = (Client::new(), cfg!(target_endian = "little"));
    assert_eq!(query!(clGetDeviceInfo(device(), CL_DEVICE_ENDIAN_LITTLE)), Ok(vec![cl_bool::from(is_little)]));
    assert_eq!(query!(clGetDeviceInfo(device(), CL_DEVICE_ADDRESS_BITS)), Ok(vec![usize::BITS]));
    let source = "kernel void k(global uint *x) {
            x[1] = as_uchar4(*x).x;
            x[2] = as_uchar4(0x01020304).x;
            x[3] = sizeof(size_t);
            #ifdef __ENDIAN_LITTLE__
            x[4] = 1;
            #endif
            atomic_add(x, 0xff);
        }";
    let (buffer, first) = (client.buffer(&[0x0102_0304u32, 0, 0, 0, 0]), 0x0102_0304u32.to_ne_bytes()[0].into());
    client.launch(client.compiled(source, buffer), 1, &[]);
    client.expect(buffer, [0x0102_0403, first, first, usize::BITS / 8, is_little.into()]);
}
