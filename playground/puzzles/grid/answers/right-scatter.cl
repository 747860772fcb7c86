kernel void mirror(global const float *picture,
                   global float *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    global float *last = out + (y + 1) * width - 1;
    last[-x] = picture[x + width * y];
}
