// Pixels converted on the way in and out, and queries.

kernel void convert_real(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, read_imagef(from, at));
}

kernel void convert_unsigned(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x != at.y) write_imageui(to, at, read_imageui(from, at));
}

kernel void queries(read_only image2d_t plane, read_only image3d_t volume, read_only image2d_array_t layers,
                    global int *out) {
    vstore2(get_image_dim(plane), 0, out);
    vstore4(get_image_dim(volume), 0, out + 2);
    out[6] = get_image_height(layers);
    out[7] = get_image_array_size(layers);
    out[8] = get_image_channel_order(plane) == CLK_RGBA;
}
