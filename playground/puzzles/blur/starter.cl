#define TILE 8

// The pixel of the picture that is nearest to (x, y).
float pixel(global const float *picture, int x, int y,
            int width, int height) {
    int row = clamp(y, 0, height - 1);
    return picture[row * width + clamp(x, 0, width - 1)];
}

kernel void blur(global const float *picture, global float *out,
                 int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += pixel(picture, x + dx, y + dy, width, height);
    out[y * width + x] = sum / 9;
}
