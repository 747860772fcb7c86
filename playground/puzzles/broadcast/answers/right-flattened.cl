kernel void outer(global const float *across,
                  global const float *down, global float *out,
                  int width, int height) {
    int cell = get_global_id(1) * get_global_size(0) + get_global_id(0);
    if (cell < width * height)
        out[cell] = across[cell % width] * down[cell / width];
}
