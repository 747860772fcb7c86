#define TILE 8

float nearest(global const float *matrix, int y, int x,
              int height, int width) {
    return matrix[min(y, height - 1) * width + min(x, width - 1)];
}

kernel void multiply(global const float *a,
                     global const float *b, global float *c,
                     int m, int k, int n) {
    local float left[TILE * TILE], right[TILE * TILE];
    int column = get_global_id(0), row = get_global_id(1);
    int lx = get_local_id(0), ly = get_local_id(1);
    float total = 0;
    for (int step = (k - 1) / TILE; step >= 0; step--) {
        barrier(CLK_LOCAL_MEM_FENCE);
        left[ly * TILE + lx] = nearest(a, row, step * TILE + lx, m, k);
        right[lx * TILE + ly] = nearest(b, step * TILE + ly, column, k, n);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = min(TILE, k - step * TILE) - 1; i >= 0; i--)
            total = fma(left[ly * TILE + i], right[lx * TILE + i], total);
    }
    if (row < m && column < n)
        c[row * n + column] = total;
}
