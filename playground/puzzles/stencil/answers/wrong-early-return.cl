// Fails with: barrier
#define GROUP 16
#define RADIUS 2

kernel void five_points(global const float *a,
                        global float *out, int n) {
    local float tile[GROUP + 2 * RADIUS];
    int i = get_global_id(0), l = get_local_id(0);
    if (i >= n)
        return;
    for (int k = l; k < GROUP + 2 * RADIUS; k += GROUP) {
        int from = i - l - RADIUS + k;
        tile[k] = from >= 0 && from < n ? a[from] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++)
        sum += tile[l + k];
    if (i < n)
        out[i] = sum;
}
