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

fn format(image_channel_order: cl_channel_order, image_channel_data_type: cl_channel_type) -> cl_image_format {
    cl_image_format { image_channel_order, image_channel_data_type }
}

/// An image of 2 x 2, or as much of that as its type has, over a buffer or another image unless that is null.
fn over(
    client: &Client,
    (image_type, format): (cl_mem_object_type, cl_image_format),
    buffer: cl_mem,
    image_row_pitch: usize,
) -> Result<cl_mem, cl_int> {
    let [image_width, image_height, image_depth, image_array_size] = [2; 4];
    let desc = cl_image_desc {
        image_type,
        image_width,
        image_height,
        image_depth,
        image_array_size,
        image_row_pitch,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer,
    };
    create!(clCreateImage(client.context, 0, &format, &desc, null_mut()))
}

#[test]
fn a_fill_takes_the_channels_that_the_order_has() {
    let client = Client::new();
    let color = [0.2f32, 0.4, 1.0, 0.6];
    // In sRGB, 0.2 is 123.55 and 0.4 is 169.62.
    let cases: [(_, _, &[u8]); 8] = [
        (CL_A, CL_UNORM_INT8, &[153]),
        (CL_LUMINANCE, CL_UNORM_INT8, &[51]),
        (CL_INTENSITY, CL_FLOAT, &color[0].to_ne_bytes()),
        (CL_DEPTH, CL_UNORM_INT16, &13107u16.to_ne_bytes()),
        (CL_RA, CL_UNORM_INT8, &[51, 153]),
        (CL_ARGB, CL_UNORM_INT8, &[153, 51, 102, 255]),
        (CL_sRGBA, CL_UNORM_INT8, &[124, 170, 255, 153]),
        (CL_sBGRA, CL_UNORM_INT8, &[255, 170, 124, 153]),
    ];
    for (order, data_type, pixel) in cases {
        let image = image(&client, format(order, data_type), [2, 2, 0], null_mut()).unwrap();
        // On the heap, where a sanitizer sees a read beyond the one number of a depth.
        let color = color[..if order == CL_DEPTH { 1 } else { 4 }].to_vec();
        let (origin, region) = ([0usize; 3], [2usize, 2, 1]);
        ok!(clEnqueueFillImage(client.queue, image, to_c(&color[..]), &origin[0], &region[0], 0, null(), null_mut()));
        assert_eq!(pixels(&client, image).as_flattened()[..4 * pixel.len()], pixel.repeat(4), "{order:#x}");
    }
}

#[test]
fn an_image_can_view_another_as_srgb_or_as_depths() {
    let client = Client::new();
    let view = |order, data_type, other| over(&client, (CL_MEM_OBJECT_IMAGE2D, format(order, data_type)), other, 0);
    let colours = image(&client, RGBA8, [2, 2, 0], to_c(&[[0u8, 10, 255, 51]; 4])).unwrap();
    let reds = image(&client, format(CL_R, CL_FLOAT), [2, 2, 0], to_c(&[1f32, 2.0, 3.0, 4.0])).unwrap();
    assert_eq!(view(CL_sBGRA, CL_UNORM_INT8, colours), Err(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR));
    assert_eq!(view(CL_DEPTH, CL_UNORM_INT16, reds), Err(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR));
    assert_eq!(over(&client, (CL_MEM_OBJECT_IMAGE2D, RGBA8), colours, 12), Err(CL_INVALID_IMAGE_DESCRIPTOR));

    let out = client.buffer(&[0f32; 4]);
    let source = "kernel void k(global float4 *out, image2d_t colours, image2d_depth_t depths) {
        *out = read_imagef(colours, (int2)0) + (float4)(read_imagef(depths, (int2)(0, 1)), 0, 0, 0);
    }";
    let kernel = client.compiled(source, out);
    set(kernel, 1, view(CL_sRGBA, CL_UNORM_INT8, colours).unwrap());
    assert_eq!(cl!(clSetKernelArg(kernel, 2, size_of::<cl_mem>(), to_c(&reds))), CL_INVALID_MEM_OBJECT);
    set(kernel, 2, view(CL_DEPTH, CL_FLOAT, reds).unwrap());
    client.launch(kernel, 1, &[]);
    client.expect(out, [3.0, (10.0f64 / 255.0 / 12.92) as f32, 1.0, 0.2]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn only_a_buffer_says_that_it_uses_shared_memory() {
    let client = Client::new();
    let shared = cl!(clSVMAlloc(client.context, 0, 16, 0));
    let buffer = create!(clCreateBuffer(client.context, CL_MEM_USE_HOST_PTR, 16, shared)).unwrap();
    let image = over(&client, (CL_MEM_OBJECT_IMAGE2D, RGBA8), buffer, 0).unwrap();
    assert_eq!(query!(clGetMemObjectInfo(image, CL_MEM_USES_SVM_POINTER)), Ok(vec![CL_FALSE]));
}

#[test]
fn only_2d_images_and_their_arrays_have_depths() {
    let client = Client::new();
    for (kind, has_depths) in
        [(CL_MEM_OBJECT_IMAGE1D, false), (CL_MEM_OBJECT_IMAGE2D_ARRAY, true), (CL_MEM_OBJECT_IMAGE3D, false)]
    {
        let mut listed = [[0u32; 2]; 128];
        ok!(clGetSupportedImageFormats(client.context, 0, kind, 128, listed.as_mut_ptr().cast(), null_mut()));
        assert_eq!(listed.contains(&[CL_DEPTH, CL_FLOAT]), has_depths);
        let refusal = over(&client, (kind, format(CL_DEPTH, CL_FLOAT)), null_mut(), 0).err();
        assert_eq!(refusal, (!has_depths).then_some(CL_IMAGE_FORMAT_NOT_SUPPORTED));
    }
}

#[test]
fn bad_images_and_samplers_get_their_codes() {
    let client = Client::new();
    let with_order =
        |image_channel_order| image(&client, cl_image_format { image_channel_order, ..RGBA8 }, [2, 2, 0], null_mut());
    assert_eq!(with_order(0), Err(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR));
    assert_eq!(with_order(CL_RGx), Err(CL_IMAGE_FORMAT_NOT_SUPPORTED));
    let plane = |format, buffer, pitch| over(&client, (CL_MEM_OBJECT_IMAGE2D, format), buffer, pitch);
    assert_eq!(plane(format(CL_R, CL_UNORM_INT_101010_2), null_mut(), 0), Err(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR));
    assert_eq!(plane(RGBA8, client.buffer(&[0u8; 64]), 9), Err(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR));
    let (format, pixels) = (to_c(&RGBA8).cast(), to_c(&[0u8; 64]));
    let volume =
        |slice| create!(clCreateImage3D(client.context, CL_MEM_COPY_HOST_PTR, format, 2, 2, 2, 0, slice, pixels));
    assert_eq!([volume(20).err(), volume(24).err()], [Some(CL_INVALID_IMAGE_SIZE), None]);
    for size in [[0, 2, 0], [2, usize::MAX, 0], [2, 2, 8]] {
        assert_eq!(image(&client, RGBA8, size, null_mut()), Err(CL_INVALID_IMAGE_SIZE));
    }
    assert_eq!(create!(clCreateSampler(client.context, CL_TRUE, 0, CL_FILTER_LINEAR)), Err(CL_INVALID_VALUE));
}
