// Fails with: is not as expected
kernel void mirror(global const float *picture,
                   global float *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        out[y * width + x] = picture[(height - 1 - y) * width + x];
}
