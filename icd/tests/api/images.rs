//! Images and samplers.

use std::ffi::c_void;

use crate::client::*;

const RGBA8: cl_image_format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };

fn image(
    client: &Client,
    format: cl_image_format,
    [width, height, pitch]: [usize; 3],
    host: *mut c_void,
) -> Result<cl_mem, cl_int> {
    let flags = if host.is_null() { 0 } else { CL_MEM_COPY_HOST_PTR };
    create!(clCreateImage2D(client.context, flags, to_c(&format).cast(), width, height, pitch, host))
}

fn pixels(client: &Client, image: cl_mem) -> [[u8; 4]; 4] {
    let mut pixels = [[0; 4]; 4];
    let (origin, region, host) = ([0usize; 3], [2usize, 2, 1], pixels.as_mut_ptr().cast());
    ok!(clEnqueueReadImage(
        client.queue,
        image,
        CL_TRUE,
        origin.as_ptr(),
        region.as_ptr(),
        0,
        0,
        host,
        0,
        null(),
        null_mut()
    ));
    pixels
}

#[test]
fn write_imagef_runs() {
    let client = Client::new();
    let program = client.il(include_bytes!("../kernels/images.spv"));
    assert_eq!(build(program, c""), CL_SUCCESS, "{}", log(program));
    let [a, b, c, d, gap] = [[1u8, 2, 3, 4], [50, 60, 70, 80], [255, 0, 128, 127], [9, 9, 9, 9], [77; 4]];
    let (kernel, output) = (kernel_of(program, c"mirror"), image(&client, RGBA8, [2, 2, 0], null_mut()).unwrap());
    set(kernel, 0, image(&client, RGBA8, [2, 2, 12], to_c(&[a, b, gap, c, d, gap])).unwrap());
    set(kernel, 1, create!(clCreateSampler(client.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST)).unwrap());
    assert_eq!(cl!(clSetKernelArg(kernel, 2, size_of::<cl_mem>(), to_c(&client.buffer(&[0])))), CL_INVALID_MEM_OBJECT);
    set(kernel, 2, output);
    ok!(clEnqueueNDRangeKernel(client.queue, kernel, 2, null(), [2usize, 2].as_ptr(), null(), 0, null(), null_mut()));
    assert_eq!(pixels(&client, output), [b, a, d, c]);
}

#[test]
fn a_fill_converts_its_colour_and_stays_in_its_region() {
    let client = Client::new();
    let image =
        image(&client, cl_image_format { image_channel_order: CL_BGRA, ..RGBA8 }, [2, 2, 0], null_mut()).unwrap();
    let fill = |origin: [usize; 3]| {
        let (color, region) = ([2.0f32, 0.2, -1.0, 0.6], [1usize, 2, 1]);
        cl!(clEnqueueFillImage(
            client.queue,
            image,
            to_c(&color),
            origin.as_ptr(),
            region.as_ptr(),
            0,
            null(),
            null_mut()
        ))
    };
    assert_eq!([fill([0, 1, 0]), fill([0, 0, 1]), fill([1, 0, 0])], [CL_INVALID_VALUE, CL_INVALID_VALUE, CL_SUCCESS]);
    assert_eq!(pixels(&client, image), [[0; 4], [0, 51, 255, 153], [0; 4], [0, 51, 255, 153]]);
}

#[test]
fn bad_images_and_samplers_get_their_codes() {
    let client = Client::new();
    let with_order =
        |image_channel_order| image(&client, cl_image_format { image_channel_order, ..RGBA8 }, [2, 2, 0], null_mut());
    assert_eq!(with_order(0), Err(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR));
    assert_eq!(with_order(CL_LUMINANCE), Err(CL_IMAGE_FORMAT_NOT_SUPPORTED));
    for size in [[0, 2, 0], [2, usize::MAX, 0], [2, 2, 8]] {
        assert_eq!(image(&client, RGBA8, size, null_mut()), Err(CL_INVALID_IMAGE_SIZE));
    }
    assert_eq!(create!(clCreateSampler(client.context, CL_TRUE, 0, CL_FILTER_LINEAR)), Err(CL_INVALID_VALUE));
}
