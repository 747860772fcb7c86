// Fails with: global-bytes
#define TILE 8

kernel void multiply(global const float *a,
                     global const float *b, global float *c,
                     int m, int k, int n) {
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int column = get_global_id(0), row = get_global_id(1);
    int lx = get_local_id(0), ly = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < k; start += TILE) {
        tile_a[ly][lx] = row < m && start + lx < k ? a[row * k + start + lx] : 0;
        tile_b[ly][lx] = start + ly < k && column < n ? b[(start + ly) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE; i++)
            sum += tile_a[ly][i] * (start + i < k && column < n ? b[(start + i) * n + column] : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
