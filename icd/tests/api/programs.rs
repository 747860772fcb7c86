//! Building, linking and saving SPIR-V programs.

use std::ffi::CStr;

use crate::client::*;

pub const CALLEE: &[u8] = include_bytes!("../kernels/callee.spv");

pub fn link(client: &Client, options: &CStr, inputs: &[cl_program]) -> (cl_program, cl_int) {
    let (count, mut error) = (inputs.len() as cl_uint, 1);
    let program = cl!(clLinkProgram(
        client.context,
        0,
        null(),
        options.as_ptr(),
        count,
        inputs.as_ptr(),
        None,
        null_mut(),
        &mut error
    ));
    (program, error)
}

pub fn compiled(program: cl_program) -> cl_program {
    ok!(clCompileProgram(program, 0, null(), null(), 0, null(), null_mut(), None, null_mut()));
    program
}

pub fn binary_of(program: cl_program) -> Vec<u8> {
    let size: usize = query!(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES)).unwrap()[0];
    let mut binary = vec![0u8; size];
    ok!(clGetProgramInfo(program, CL_PROGRAM_BINARIES, size_of::<usize>(), to_c(&binary.as_mut_ptr()), null_mut()));
    assert_eq!(binary[..4], 0x0723_0203u32.to_ne_bytes());
    binary
}

pub fn loaded(client: &Client, binary: &[u8]) -> cl_program {
    create!(clCreateProgramWithBinary(client.context, 1, &device(), &binary.len(), &mut binary.as_ptr(), null_mut()))
        .unwrap()
}

/// A new program from the binary of this one.
pub fn reloaded(client: &Client, program: cl_program) -> cl_program {
    loaded(client, &binary_of(program))
}

#[test]
fn an_undefined_function_fails_the_build_and_is_named() {
    let program = Client::new().il(CALLER);
    assert_eq!(build(program, c""), CL_BUILD_PROGRAM_FAILURE);
    assert!(log(program).contains("triple"), "{}", log(program));
    assert_eq!(query!(clGetProgramBuildInfo(program, device(), CL_PROGRAM_BUILD_STATUS)), Ok(vec![CL_BUILD_ERROR]));
    assert_eq!(create!(clCreateKernel(program, c"apply".as_ptr())), Err(CL_INVALID_PROGRAM_EXECUTABLE));
}

#[test]
fn a_vulkan_shader_is_no_program() {
    let program = Client::new().il(include_bytes!("../../../examples/shader/fade.spv"));
    assert_eq!(build(program, c""), CL_BUILD_PROGRAM_FAILURE);
    assert!(log(program).contains("this is a Vulkan shader"), "{}", log(program));
}

#[test]
fn objects_and_libraries_keep_their_kind_as_binaries_and_link() {
    let client = Client::new();
    let kind = |program| query!(clGetProgramBuildInfo(program, device(), CL_PROGRAM_BINARY_TYPE));
    let object = reloaded(&client, compiled(client.il(CALLER)));
    let library = reloaded(&client, link(&client, c"-create-library", &[compiled(client.il(CALLEE))]).0);
    assert_eq!(kind(object), Ok(vec![CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT]));
    assert_eq!(kind(library), Ok(vec![CL_PROGRAM_BINARY_TYPE_LIBRARY]));
    let (linked, error) = link(&client, c"", &[object, library]);
    assert_eq!(error, CL_SUCCESS, "{}", log(linked));
    assert_eq!(client.apply(linked, c"apply", [1, 20]), [3, 60]);

    for inputs in [&[object][..], &[object, library, library]] {
        let (failed, error) = link(&client, c"", inputs);
        assert_eq!(error, CL_LINK_PROGRAM_FAILURE);
        assert!(log(failed).contains("triple"), "{}", log(failed));
    }
    assert_eq!(link(&client, c"-nonsense", &[object]), (null_mut(), CL_INVALID_LINKER_OPTIONS));
    assert_eq!(link(&client, c"", &[client.il(CALLER)]), (null_mut(), CL_INVALID_OPERATION));
}

#[test]
fn a_specialisation_constant_takes_effect_and_survives_in_the_binary() {
    let client = Client::new();
    let program = client.il(include_bytes!("../kernels/constant.spv"));
    assert_eq!(build(program, c""), CL_SUCCESS);
    assert_eq!(client.apply(program, c"store", [0]), [1]);
    let specialize = |id, size| cl!(clSetProgramSpecializationConstant(program, id, size, to_c(&42)));
    assert_eq!(
        [specialize(8, 4), specialize(7, 2), specialize(7, 4)],
        [CL_INVALID_SPEC_ID, CL_INVALID_VALUE, CL_SUCCESS]
    );
    assert_eq!(build(program, c""), CL_SUCCESS);
    let copy = reloaded(&client, program);
    assert_eq!(build(copy, c""), CL_SUCCESS);
    assert_eq!([client.apply(program, c"store", [0]), client.apply(copy, c"store", [0])], [[42]; 2]);
}

#[test]
fn bad_programs_get_their_codes() {
    let client = Client::new();
    for bytes in [&b"not SPIR-V at all, no"[..], &KERNELS[..24], &KERNELS[..0]] {
        assert_eq!(create!(clCreateProgramWithIL(client.context, to_c(bytes), bytes.len())), Err(CL_INVALID_VALUE));
    }
    let mut status = 0;
    let program =
        create!(clCreateProgramWithBinary(client.context, 1, &device(), &3, &mut b"abc".as_ptr(), &mut status));
    assert_eq!((program, status), (Err(CL_INVALID_BINARY), CL_INVALID_BINARY));

    let program = client.il(KERNELS);
    assert_eq!(build(program, c"-nonsense"), CL_INVALID_BUILD_OPTIONS);
    assert_eq!(build(program, c""), CL_SUCCESS);
    assert_eq!(create!(clCreateKernel(program, c"missing".as_ptr())), Err(CL_INVALID_KERNEL_NAME));
    kernel_of(program, c"add");
    assert_eq!(build(program, c""), CL_INVALID_OPERATION);
}

#[test]
fn subnormal_results_are_flushed_only_when_asked() {
    let (client, smallest, sign) = (Client::new(), f32::MIN_POSITIVE.to_bits() as i32, i32::MIN);
    let halved = |options, bits| {
        let program = client.il(KERNELS);
        assert_eq!(build(program, options), CL_SUCCESS);
        client.apply(program, c"halve", [bits])[0]
    };
    assert_eq!(halved(c"", smallest), smallest / 2);
    for (given, expected) in [(smallest, 0), (sign | smallest, sign), (2 * smallest, smallest)] {
        assert_eq!(halved(c"-cl-denorms-are-zero", given), expected);
    }
}
