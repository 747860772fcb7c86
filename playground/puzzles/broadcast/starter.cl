kernel void outer(global const float *across,
                  global const float *down, global float *out,
                  int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        out[y * width + x] = 0;
}
