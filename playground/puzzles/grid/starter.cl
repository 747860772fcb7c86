kernel void mirror(global const float *picture,
                   global float *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    // Guard both dimensions, and copy one pixel.
}
