kernel void mirror(read_only image2d_t input, sampler_t sampler, write_only image2d_t output) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(output, at, read_imagef(input, sampler, (int2)(get_image_width(input) - 1 - at.x, at.y)));
}
