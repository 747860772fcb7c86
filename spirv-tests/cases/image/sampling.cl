// Reads through samplers, at coordinates inside and outside the image.
constant sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void plane(read_only image2d_t image, sampler_t sampler, global const float2 *at, global float4 *out) {
    out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)]);
}

kernel void volume(read_only image3d_t image, sampler_t sampler, global const float4 *at, global float4 *out) {
    out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)]);
}

kernel void line(read_only image1d_t image, sampler_t sampler, global const float *at, global float4 *out) {
    out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)]);
}

// The layer is rounded and clamped, never filtered.
kernel void layers(read_only image2d_array_t image, sampler_t sampler, global const float4 *at, global float4 *out) {
    out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)]);
}

kernel void literal(read_only image2d_t image, global int4 *out) {
    int x = get_global_id(0), y = get_global_id(1);
    out[y * get_global_size(0) + x] = read_imagei(image, bordered, (int2)(x - 1, y - 1));
}
