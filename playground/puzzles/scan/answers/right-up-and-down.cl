#define GROUP 128

kernel void running_sums(global const int *a, global int *out,
                         int n) {
    local int sums[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    sums[l] = i < n ? a[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 1; gap < GROUP; gap *= 2) {
        if ((l + 1) % (2 * gap) == 0)
            sums[l] += sums[l - gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int gap = GROUP / 4; gap > 0; gap /= 2) {
        if ((l + 1) % (2 * gap) == 0 && l + gap < GROUP)
            sums[l + gap] += sums[l];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        out[i] = sums[l];
}
