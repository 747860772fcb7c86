// Fails with: past the end
kernel void mirror(global const float *picture,
                   global float *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width)
        out[y * width + x] = picture[y * width + width - 1 - x];
}
