// Every image function on every kind of image. tests/images/ runs these with every format and sampler.
// cl-std: CL2.0
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

// Images and samplers pass through a call. In unoptimised code, llvm-spirv 15 fails an assertion on that.
#ifdef __OPTIMIZE__
#define CALLED __attribute__((noinline))
#else
#define CALLED static __attribute__((always_inline))
#endif

#define SAMPLE(kind, axes)                                                                                      \
    CALLED float4 real_##kind(read_only image##kind##_t image, sampler_t s, float4 at) {                        \
        return read_imagef(image, s, at.axes);                                                                  \
    }                                                                                                           \
    kernel void sample_##kind(read_only image##kind##_t image, sampler_t s, int how, global const float4 *points, \
                              global int4 *out) {                                                               \
        size_t i = get_global_id(0);                                                                            \
        float4 at = points[i];                                                                                  \
        if (how == 0) out[i] = as_int4(real_##kind(image, s, at));                                              \
        if (how == 1) out[i] = read_imagei(image, s, at.axes);                                                  \
        if (how == 2) out[i] = as_int4(convert_float4(read_imageh(image, s, at.axes)));                         \
        if (how == 3) out[i] = as_int4(read_imagef(image, s, as_int4(at).axes));                                \
        if (how == 4) out[i] = as_int4(read_imageui(image, s, as_int4(at).axes));                               \
    }

// Exchanges each pixel with a colour.
#define SWAP(kind, axes)                                                                                        \
    kernel void swap_##kind(read_write image##kind##_t image, int how, global const int4 *points,               \
                            global int4 *colours) {                                                             \
        size_t i = get_global_id(0);                                                                            \
        int4 at = points[i], new = colours[i];                                                                  \
        if (how == 0) {                                                                                         \
            colours[i] = as_int4(read_imagef(image, at.axes));                                                  \
            write_imagef(image, at.axes, as_float4(new));                                                       \
        } else if (how == 1) {                                                                                  \
            colours[i] = read_imagei(image, at.axes);                                                           \
            write_imagei(image, at.axes, new);                                                                  \
        } else if (how == 2) {                                                                                  \
            colours[i] = as_int4(convert_float4(read_imageh(image, at.axes)));                                  \
            write_imageh(image, at.axes, convert_half4(as_float4(new)));                                        \
        } else {                                                                                                \
            colours[i] = as_int4(read_imageui(image, at.axes));                                                 \
            write_imageui(image, at.axes, as_uint4(new));                                                       \
        }                                                                                                       \
    }

#define QUERY(kind, second, third)                                                                              \
    kernel void query_##kind(write_only image##kind##_t image, global int *out) {                               \
        out[0] = get_image_width(image);                                                                        \
        out[1] = second;                                                                                        \
        out[2] = third;                                                                                         \
        out[3] = get_image_channel_order(image);                                                                \
        out[4] = get_image_channel_data_type(image);                                                            \
    }

SAMPLE(1d, x) SAMPLE(1d_array, xy) SAMPLE(2d, xy) SAMPLE(2d_array, xyzw) SAMPLE(3d, xyzw)
SWAP(1d, x) SWAP(1d_buffer, x) SWAP(1d_array, xy) SWAP(2d, xy) SWAP(2d_array, xyzw) SWAP(3d, xyzw)

QUERY(1d, 1, 1)
QUERY(1d_buffer, 1, 1)
QUERY(1d_array, get_image_array_size(image), 1)
QUERY(2d, get_image_dim(image).y, 1)
QUERY(2d_array, get_image_height(image), get_image_array_size(image))
QUERY(3d, get_image_dim(image).y, get_image_depth(image))

constant sampler_t mirrored = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;
constant sampler_t repeated = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

kernel void literals(read_only image2d_t image, global const float4 *points, global float4 *out) {
    size_t i = get_global_id(0);
    float4 at = points[i];
    out[4 * i] = real_2d(image, mirrored, at);
    out[4 * i + 1] = real_2d(image, repeated, at);
    out[4 * i + 2] = read_imagef(image, CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, at.xy);
    out[4 * i + 3] = read_imagef(image, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, at.xy);
}
