#define TILE 32

kernel void transpose(global const int *matrix, global int *out,
                      int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    out[x * height + y] = matrix[y * width + x];
}
