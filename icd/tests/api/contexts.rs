//! An object belongs to one context, and is refused in another.

use crate::client::*;

#[test]
fn a_kernel_takes_no_argument_from_another_context() {
    let (own, other) = (Client::new(), Client::new());
    let kernel = own.compiled("kernel void k(global int *p, image2d_t image, sampler_t sampler) {}", null_mut());
    for (client, code) in [(&other, CL_INVALID_CONTEXT), (&own, CL_SUCCESS)] {
        let format = [CL_R, CL_FLOAT];
        let image = create!(clCreateImage2D(client.context, 0, to_c(&format).cast(), 1, 1, 0, null_mut()));
        let sampler = create!(clCreateSampler(client.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST));
        for (index, object) in (0..).zip([client.buffer(&[0]), image.unwrap(), sampler.unwrap()]) {
            assert_eq!(cl!(clSetKernelArg(kernel, index, size_of::<cl_mem>(), to_c(&object))), code);
        }
    }
}

#[test]
fn a_program_takes_no_header_and_no_input_from_another_context() {
    let (own, other) = (Client::new(), Client::new());
    let program = own.source("#include \"k.h\"");
    let compile = |client: &Client| {
        let (header, mut name) = (client.source("kernel void k() {}"), c"k.h".as_ptr());
        cl!(clCompileProgram(program, 0, null(), null(), 1, &header, &mut name, None, null_mut()))
    };
    assert_eq!([compile(&other), compile(&own)], [CL_INVALID_CONTEXT, CL_SUCCESS]);
    let link =
        |client: &Client| create!(clLinkProgram(client.context, 0, null(), null(), 1, &program, None, null_mut()));
    assert_eq!([link(&other).err(), link(&own).err()], [Some(CL_INVALID_CONTEXT), None]);
}
