#define TILE 8

// A pixel, or the nearest one if (x, y) is outside the picture.
float pixel(global const float *picture, int x, int y,
            int width, int height) {
    return picture[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

kernel void blur(global const float *picture, global float *out,
                 int width, int height) {
    local float rows[TILE + 2][TILE];
    int x = get_global_id(0), y = get_global_id(1);
    int lx = get_local_id(0), ly = get_local_id(1);
    for (int row = ly; row < TILE + 2; row += TILE) {
        rows[row][lx] = 0;
        for (int dx = 1; dx >= -1; dx--)
            rows[row][lx] += pixel(picture, x + dx, y - ly - 1 + row, width, height) * (1.0f / 9);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x < width && y < height)
        out[y * width + x] = rows[ly][lx] + rows[ly + 1][lx] + rows[ly + 2][lx];
}
