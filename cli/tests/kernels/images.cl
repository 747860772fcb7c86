// Moves a picture one pixel to the left and swaps its red and blue.
kernel void shift(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 beside = (convert_float2(at) + (float2)(1.5f, 0.5f)) / convert_float2(get_image_dim(from));
    write_imagef(to, at, read_imagef(from, sampler, beside).zyxw);
}
