// Filtered reads of an image.
kernel void enlarge(read_only image2d_t image, global float4 *out) {
    const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    int x = get_global_id(0), y = get_global_id(1);
    out[y * get_global_size(0) + x] = read_imagef(image, smooth, ((float2)(x, y) + 0.5f) * 0.5f);
}
