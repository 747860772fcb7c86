#define GROUP 128

kernel void running_sums(global const int *a, global int *out,
                         int n) {
    local int sums[2][GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    int from = 0;
    sums[0][l] = i < n ? a[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 1; gap < GROUP; gap <<= 1, from ^= 1) {
        sums[!from][l] = sums[from][l];
        if (l >= gap)
            sums[!from][l] += sums[from][l - gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        out[i] = sums[from][l];
}
