// Fails with: bytes-fetched
#define TILE 32

kernel void transpose(global const int *matrix, global int *out,
                      int width, int height) {
    local int tile[TILE][TILE + 1];
    int x = get_global_id(0), y = get_global_id(1);
    int lx = get_local_id(0), ly = get_local_id(1);
    tile[ly][lx] = matrix[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[x * height + y] = tile[ly][lx];
}
