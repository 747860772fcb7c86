// Fails with: data-race
#define TILE 8

// A pixel, or the nearest one if (x, y) is outside the picture.
float pixel(global const float *picture, int x, int y,
            int width, int height) {
    return picture[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

kernel void blur(global const float *picture, global float *out,
                 int width, int height) {
    local float tile[10][10];
    int x = get_global_id(0), y = get_global_id(1);
    int lx = get_local_id(0), ly = get_local_id(1);
    for (int k = ly * TILE + lx; k < 100; k += TILE * TILE)
        tile[k / 10][k % 10] = pixel(picture, x - lx - 1 + k % 10, y - ly - 1 + k / 10, width, height);
    float sum = 0;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++)
            sum += tile[ly + dy][lx + dx];
    if (x < width && y < height)
        out[y * width + x] = sum / 9;
}
