// Fails with: data-race
#define TILE 32

kernel void transpose(global const int *matrix, global int *out,
                      int width, int height) {
    local int tile[TILE][TILE + 1];
    int x = get_global_id(0), y = get_global_id(1);
    int lx = get_local_id(0), ly = get_local_id(1);
    tile[ly][lx] = matrix[y * width + x];
    int row = get_group_id(0) * TILE + ly, column = get_group_id(1) * TILE + lx;
    out[row * height + column] = tile[lx][ly];
}
