// Lesson 5: each pixel of a grey picture becomes the mean of the nine around it.

int pixel(global const uchar *picture, int x, int y) {
    int width = get_global_size(0), height = get_global_size(1);
    return picture[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

kernel void blur(global uchar *picture) {
    int x = get_global_id(0), y = get_global_id(1);
    int sum;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += pixel(picture, x + dx, y + dy);
    picture[y * get_global_size(0) + x] = sum / 9;
}

kernel void blur_into(global const uchar *picture, global uchar *blurred) {
    int x = get_global_id(0), y = get_global_id(1);
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += pixel(picture, x + dx, y + dy);
    blurred[y * get_global_size(0) + x] = sum / 9;
}

// Something to blur: a chessboard with squares of eight pixels.
kernel void draw(global uchar *picture) {
    int x = get_global_id(0), y = get_global_id(1);
    picture[y * get_global_size(0) + x] = (x / 8 + y / 8) % 2 * 180;
}
