// Lesson 4: the rows of a square matrix become its columns.

kernel void transpose(global const float *in, global float *out, int side) {
    int x = get_global_id(0), y = get_global_id(1);
    float value = in[y * side + x];
    out[x * side + y] = value;
}

kernel void transpose_tiled(global const float *in, global float *out, int side) {
    local float tile[16][17];
    int x = get_local_id(0), y = get_local_id(1);
    int left = 16 * get_group_id(0), top = 16 * get_group_id(1);
    tile[y][x] = in[(top + y) * side + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * side + top + x] = tile[x][y];
}
