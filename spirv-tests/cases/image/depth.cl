// cl-std: CL2.0
// Images of depths, whose pixels are scalars.

kernel void sampled(read_only image2d_depth_t image, sampler_t sampler, global const float2 *at, global float *out) {
    out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)]);
}

// Keeps the nearer of two depths, in each layer.
kernel void nearer(read_only image2d_depth_t plane, read_write image2d_array_depth_t layers, global int *out) {
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(layers, at, min(read_imagef(plane, at.xy), read_imagef(layers, at)));
    if (at.x + at.y + at.z > 0) return;
    vstore2(get_image_dim(plane), 0, out);
    out[2] = get_image_height(layers), out[3] = get_image_array_size(layers);
    out[4] = get_image_channel_order(plane) == CLK_DEPTH;
}
